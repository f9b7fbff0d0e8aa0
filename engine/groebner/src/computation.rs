//! One resumable computation in front of all algorithms.

use crate::buchberger::Buchberger;
use crate::f4::{F4, Settings};
use crate::linear::{Arithmetic, InAnyField, VectorPath, has_arithmetic, in_field};
use crate::modular::Modular;
use crate::normalization::{canonical_factor, scaled, sort_by_degree, sort_by_lead};
use crate::options::{Algorithm, Limits, Options};
use crate::pairs::{Horizon, Pairs};
use crate::problem::{Part, Problem};
use crate::progress::{self, Activity};
use crate::term_count;
use m2k_arith::{Domain, Error, Result, Scalar};
use m2k_poly::{Commutation, FreeModule, Matrix, Poly, Vector};
use std::sync::Arc;

/// The term operations that Buchberger's algorithm gets before F4 takes over: about what F4 needs to start.
const TRIAL_OVER_FINITE_FIELD: u64 = 1_500;
const TRIAL_OVER_RATIONALS: u64 = 6_000;
/// Those that it gets over ZZ before it takes measures against large coefficients.
const TRIAL_OVER_INTEGERS: u64 = 100_000;
/// Those that division over QQ gets before it is done modulo primes, apart from some for each term of the basis.
const TRIAL_OF_DIVISION: u64 = 100_000;
/// The primes that a basis over QQ gets when only its lead terms are wanted.
const TRIAL_OF_PRIMES: usize = 40;

enum Engine {
    Buchberger(Box<Buchberger>),
    F4(Box<dyn AnyF4>),
    Modular(Box<Modular>),
}

/// F4 over some finite field.
trait AnyF4: Send {
    fn run(&mut self, horizon: Horizon) -> Result<()>;
    /// None until the run is complete.
    fn final_pairs(&self) -> Option<&Pairs>;
    fn extract(&mut self, part: Part) -> Result<Vec<Vector>>;
    fn remainders(&mut self, vectors: &[Vector]) -> Result<Vec<Vector>>;
}

impl<A: Arithmetic> AnyF4 for F4<A> {
    fn run(&mut self, horizon: Horizon) -> Result<()> {
        self.run(horizon)
    }

    fn final_pairs(&self) -> Option<&Pairs> {
        self.is_complete().then_some(&self.pairs)
    }

    fn extract(&mut self, part: Part) -> Result<Vec<Vector>> {
        self.extract(part, A::scalar)
    }

    fn remainders(&mut self, vectors: &[Vector]) -> Result<Vec<Vector>> {
        self.remainders(vectors)
    }
}

struct StartF4(Arc<Problem>, VectorPath);

impl InAnyField for StartF4 {
    type Output = Result<Engine>;

    fn run<A: Arithmetic>(self, arithmetic: A) -> Result<Engine> {
        let settings = Settings { arithmetic, path: self.1, parallel: true, records: false };
        Ok(Engine::F4(Box::new(F4::new(self.0, settings)?)))
    }
}

/// The Gröbner basis of the columns of a matrix, as far as it has been computed.
///
/// An error, such as an interrupt, leaves it valid, and [`Computation::run`] goes on from there. Results describe
/// the work done so far.
pub struct Computation {
    generators: Matrix,
    options: Options,
    problem: Arc<Problem>,
    engine: Engine,
    reached: Vec<Horizon>,
    results: Results,
}

#[derive(Default)]
struct Results {
    /// The basis and its change matrix.
    basis: Option<(Matrix, Matrix)>,
    minimal_generators: Option<Matrix>,
    syzygies: Option<Matrix>,
    has_confirmed_leads: bool,
    /// Divides by the basis where F4 does not: over QQ, and in a local order.
    divider: Option<Buchberger>,
}

impl Computation {
    /// Prepares the computation; [`Computation::run`] does the work.
    pub fn new(generators: &Matrix, options: Options) -> Result<Self> {
        Self::modulo(generators, generators.column_count(), options)
    }

    /// As `new`, but minimal generators are chosen among the first `counted` columns, modulo the others.
    pub fn modulo(generators: &Matrix, counted: usize, options: Options) -> Result<Self> {
        let columns = generators.column_count();
        let tracked =
            if options.change_matrix || options.syzygies { options.syzygy_rows.unwrap_or(columns) } else { 0 };
        let problem =
            Arc::new(Problem { counted, ..Problem::new(generators, tracked.min(columns), options.syzygies)? });
        let engine = match (options.algorithm, fast_trial(&problem)) {
            (Algorithm::F4, _) => fast_engine(&problem, options.vector_path)?,
            (algorithm, trial) => {
                let mut buchberger = Buchberger::new(problem.clone())?;
                let trial = trial.or((*problem.ring.domain() == Domain::Integers).then_some(TRIAL_OVER_INTEGERS));
                buchberger.budget = trial.filter(|_| algorithm == Algorithm::Automatic).unwrap_or(u64::MAX);
                Engine::Buchberger(Box::new(buchberger))
            }
        };
        Ok(Self {
            generators: generators.clone(),
            options,
            problem,
            engine,
            reached: Vec::new(),
            results: Results::default(),
        })
    }

    /// The finished computation for the columns of `generators`.
    pub fn complete(generators: &Matrix, options: Options) -> Result<Self> {
        let mut computation = Self::new(generators, options)?;
        computation.run(&Limits::default())?;
        Ok(computation)
    }

    /// Takes on trust that the columns of `basis` are a Gröbner basis. `change` expresses them in the original
    /// generators, and is the identity if absent.
    pub fn forced(
        basis: &Matrix,
        change: Option<&Matrix>,
        minimal_generators: Option<&Matrix>,
        syzygies: Option<&Matrix>,
    ) -> Result<Self> {
        let ring = basis.ring();
        let change = change.cloned().map_or_else(|| Matrix::identity(ring.clone(), basis.source().clone()), Ok)?;
        if change.column_count() != basis.column_count() {
            return Err(Error::invalid("expected a change matrix with a column for each element of the basis"));
        }
        let generators = Matrix::zero(ring.clone(), basis.target().clone(), change.target().clone());
        let mut problem = Problem::new(&generators, change.row_count(), false)?;
        problem.set_generators(stacked(basis, &change))?;
        let problem = Arc::new(problem);
        let engine = Engine::Buchberger(Box::new(Buchberger::with_basis(problem.clone(), &problem.generators)?));
        let results = Results {
            basis: Some((basis.clone(), change)),
            minimal_generators: Some(minimal_generators.unwrap_or(basis).clone()),
            syzygies: syzygies.cloned(),
            ..Results::default()
        };
        let options = Options { change_matrix: true, ..Options::default() };
        Ok(Self { generators, options, problem, engine, reached: vec![Horizon::default()], results })
    }

    pub fn options(&self) -> &Options {
        &self.options
    }

    pub fn is_complete(&self) -> bool {
        match &self.engine {
            Engine::Buchberger(buchberger) => buchberger.pairs.is_complete(),
            Engine::F4(f4) => f4.final_pairs().is_some(),
            Engine::Modular(modular) => modular.guide.is_complete(),
        }
    }

    /// Works until the basis is complete or a limit is met.
    pub fn run(&mut self, limits: &Limits) -> Result<()> {
        // The minimal generators of a lattice are its whole basis.
        let generators_only = limits.minimal_generators && self.problem.ring.variables() > 0;
        let horizon = Horizon { degree: limits.degree, generators_only };
        if self.reached.iter().any(|reached| reached.includes(horizon)) {
            return Ok(());
        }
        let _activity = Activity::basis();
        if self.reached.is_empty() {
            progress::note_new_basis();
        }
        if !matches!(self.engine, Engine::Buchberger(_)) && limits.counts() && !self.is_complete() {
            // F4 takes a whole degree at a time, and so cannot stop at a count.
            self.engine = Engine::Buchberger(Box::new(Buchberger::new(self.problem.clone())?));
            self.reached.clear();
        }
        if !self.is_complete() || matches!(self.engine, Engine::Modular(_)) {
            self.results = Results::default();
        }
        if let Engine::Buchberger(buchberger) = &mut self.engine {
            match step_within(buchberger, &self.problem, horizon, limits) {
                Err(Error::TooLarge) if fast_trial(&self.problem).is_some() => {
                    self.engine = fast_engine(&self.problem, self.options.vector_path)?;
                }
                Err(Error::TooLarge) if *self.problem.ring.domain() == Domain::Integers => {
                    let is_whole = horizon == Horizon::default();
                    buchberger.restrain_growth(horizon, is_whole.then_some(&self.generators))?;
                    step_within(buchberger, &self.problem, horizon, limits)?;
                }
                result => result?,
            }
        }
        // An engine that has just taken over has the earlier horizons to reach too.
        for &horizon in self.reached.iter().chain([&horizon]) {
            match &mut self.engine {
                Engine::Buchberger(_) => {}
                Engine::F4(f4) => f4.run(horizon)?,
                Engine::Modular(modular) => modular.run(horizon)?,
            }
        }
        self.reached.extend((!limits.counts()).then_some(horizon));
        Ok(())
    }

    /// The elements of a part, as their entries in the target and in the tracking components, scaled as usual.
    fn extract(&mut self, part: Part) -> Result<Vec<(Vector, Vector)>> {
        let _activity = Activity::basis();
        let vectors = match &mut self.engine {
            Engine::Buchberger(buchberger) => buchberger.extract(part)?,
            Engine::F4(f4) => f4.extract(part)?,
            Engine::Modular(modular) => modular.extract(part)?,
        };
        let (problem, ring) = (&self.problem, &self.problem.ring);
        let normalize = |vector: Vector| {
            let (main, tracking) = problem.split(&vector);
            let factor = match part {
                Part::Syzygies if problem.may_interreduce(part) => canonical_factor(ring, &problem.tracked, &tracking)?,
                // There is no canonical form here, and this is the sign that Macaulay2 mostly has.
                Part::Syzygies => ring.domain().neg(&canonical_factor(ring, &problem.tracked, &tracking)?),
                _ => canonical_factor(ring, &problem.target, &main)?,
            };
            Ok((scaled(ring, &factor, &main), scaled(ring, &factor, &tracking)))
        };
        vectors.into_iter().map(normalize).collect()
    }

    fn matrix(&self, target: &FreeModule, columns: Vec<Vector>) -> Matrix {
        Matrix::from_columns(self.problem.ring.clone(), target.clone(), columns)
    }

    fn basis_and_change(&mut self) -> Result<(Matrix, Matrix)> {
        if let Some(known) = &self.results.basis {
            return Ok(known.clone());
        }
        let found = self.sorted_with_change(Part::Basis)?;
        Ok(self.results.basis.insert(found).clone())
    }

    fn sorted_with_change(&mut self, part: Part) -> Result<(Matrix, Matrix)> {
        let mut elements = self.extract(part)?;
        let problem = &self.problem;
        sort_by_lead(&problem.ring, &problem.target, &mut elements, |element| &element.0);
        let (basis, change): (Vec<Vector>, _) = elements.into_iter().unzip();
        let basis = Matrix::new(problem.ring.clone(), problem.target.clone(), problem.source_of(&basis), basis);
        let change = Matrix::new(problem.ring.clone(), problem.tracked.clone(), basis.source().clone(), change);
        Ok((basis, change))
    }

    /// The reduced basis, by ascending lead term. Over QQ each column has coprime integer coefficients.
    pub fn basis(&mut self) -> Result<Matrix> {
        Ok(self.basis_and_change()?.0)
    }

    /// The columns of the basis that the first block of an elimination order does not occur in. Over QQ they can be
    /// far cheaper than the others.
    pub fn subring_basis(&mut self) -> Result<Matrix> {
        let (found, _) = self.results.basis.clone().map_or_else(|| self.sorted_with_change(Part::Subring), Ok)?;
        Ok(found.select_columns(&found.columns_in_subring(1)))
    }

    /// The lead monomials of the basis, with coefficient one, in no particular order.
    pub fn lead_monomials(&mut self) -> Result<Matrix> {
        let (ring, target) = (self.problem.ring.clone(), self.problem.target.clone());
        let lead = |column: &Vector| {
            column.lead(&ring, &target).map(|lead| Vector::single(lead.row, Poly::term(Scalar::ONE, lead.monomial)))
        };
        let has_only_leads = self.confirms_leads_alone()?;
        let columns = match &self.engine {
            Engine::F4(f4) if let Some(pairs) = f4.final_pairs() => lead_columns(&self.problem, pairs)?,
            Engine::Modular(modular) if has_only_leads => lead_columns(&self.problem, &modular.guide.pairs)?,
            _ => self.basis()?.columns().iter().filter_map(lead).collect(),
        };
        Ok(Matrix::from_columns(ring, target, columns))
    }

    /// Over QQ, whether the basis has long coefficients, and its lead terms could be confirmed without them.
    fn confirms_leads_alone(&mut self) -> Result<bool> {
        if !self.results.has_confirmed_leads && self.results.basis.is_none() && self.is_complete() {
            self.limit_primes(TRIAL_OF_PRIMES);
            let trial = matches!(self.engine, Engine::Modular(_)).then(|| self.basis_and_change());
            self.limit_primes(usize::MAX);
            match (trial, &mut self.engine) {
                (Some(Err(Error::TooLarge)), Engine::Modular(modular)) => {
                    let _activity = Activity::basis();
                    self.results.has_confirmed_leads = modular.guide.is_complete() && modular.confirm_leads()?;
                }
                (trial, _) => drop(trial.transpose()?),
            }
        }
        Ok(self.results.has_confirmed_leads && self.results.basis.is_none())
    }

    fn limit_primes(&mut self, count: usize) {
        if let Engine::Modular(modular) = &mut self.engine {
            modular.most_primes = count;
        }
    }

    /// The matrix by which to multiply the generators for the basis. It has only the rows that were asked for.
    pub fn change_matrix(&mut self) -> Result<Matrix> {
        self.expect_tracking()?;
        Ok(self.basis_and_change()?.1)
    }

    fn expect_tracking(&self) -> Result<()> {
        let is_tracked = self.options.change_matrix || self.options.syzygies;
        is_tracked.then_some(()).ok_or_else(|| Error::invalid("the change matrix was not computed"))
    }

    /// For homogeneous input over a field, the elements of the reduced basis whose lead term is not one of the
    /// module times the variables. Otherwise generators from which some that are redundant have been left out.
    pub fn minimal_generators(&mut self) -> Result<Matrix> {
        if let Some(known) = &self.results.minimal_generators {
            return Ok(known.clone());
        }
        let (elements, ring) = (self.extract(Part::MinimalGenerators)?, &self.problem.ring);
        // A homogenized run may have left terms that the relations of the ring reduce.
        let reduce = |element: (Vector, Vector)| element.0.try_map(|entry| ring.reduce(entry.clone()));
        let mut columns: Vec<Vector> = elements.into_iter().map(reduce).collect::<Result<_>>()?;
        columns.retain(|column| !column.is_zero());
        let matrix = self.sorted_matrix(&self.problem.target, columns);
        Ok(self.results.minimal_generators.insert(matrix).clone())
    }

    /// Generators of the syzygies of the generators, cut to the rows that were asked for, and minimal in the same
    /// sense. There are none unless the options asked for them.
    pub fn syzygies(&mut self) -> Result<Matrix> {
        if let Some(known) = &self.results.syzygies {
            return Ok(known.clone());
        }
        if !self.options.syzygies {
            return Ok(self.matrix(self.generators.source(), Vec::new()));
        }
        let columns = self.extract(Part::Syzygies)?.into_iter().map(|element| element.1).collect();
        let matrix = self.sorted_matrix(&self.problem.tracked, columns);
        Ok(self.results.syzygies.insert(matrix).clone())
    }

    fn sorted_matrix(&self, target: &FreeModule, mut columns: Vec<Vector>) -> Matrix {
        sort_by_degree(&self.problem.ring, target, &mut columns);
        self.matrix(target, columns)
    }

    /// Gives `finish` the remainders, with their tracking entries. Over QQ, `by_primes` takes over if they are costly.
    fn divide<T>(
        &mut self,
        matrix: &Matrix,
        finish: impl FnOnce(Vec<Vector>) -> T,
        by_primes: fn(&mut Modular, &[Vector], &[Vector]) -> Result<T>,
    ) -> Result<T> {
        if matrix.row_count() != self.problem.target.rank() {
            return Err(Error::invalid("expected matrices with the same number of rows"));
        }
        let can_divide = match self.engine {
            Engine::Buchberger(_) => true,
            Engine::F4(_) => !self.problem.is_local(),
            Engine::Modular(_) => false,
        };
        if !can_divide && self.results.divider.is_none() {
            let (basis, change) = self.basis_and_change()?;
            self.results.divider = Some(Buchberger::with_basis(self.problem.clone(), &stacked(&basis, &change))?);
        }
        let (is_plain, columns) = (self.problem.tracked.rank() == 0 && !self.problem.is_local(), matrix.columns());
        Ok(finish(match (&mut self.engine, &mut self.results.divider, &self.results.basis) {
            (Engine::Modular(modular), Some(divider), Some((basis, _))) if is_plain => {
                let budget = (TRIAL_OF_DIVISION + 4 * term_count(basis) as u64) / columns.len().max(1) as u64;
                match divider.remainders(columns, budget.max(TRIAL_OVER_RATIONALS)) {
                    Err(Error::TooLarge) => return by_primes(modular, basis.columns(), columns),
                    result => result?,
                }
            }
            (_, Some(divider), _) => divider.remainders(columns, u64::MAX)?,
            (Engine::Buchberger(buchberger), ..) => buchberger.remainders(columns, u64::MAX)?,
            (Engine::F4(f4), ..) => f4.remainders(columns)?,
            (Engine::Modular(_), None, _) => unreachable!("the divider was just made"),
        }))
    }

    /// The remainders, and the negated quotients.
    fn division(&mut self, matrix: &Matrix) -> Result<(Vec<Vector>, Vec<Vector>)> {
        let vectors = self.divide(matrix, |vectors| vectors, Modular::remainders)?;
        Ok(vectors.iter().map(|vector| self.problem.split(vector)).unzip())
    }

    /// Whether every column has the remainder zero.
    pub fn contains(&mut self, matrix: &Matrix) -> Result<bool> {
        let is_zero = |vector: &Vector| vector.entries().iter().all(|(row, _)| *row >= matrix.row_count());
        self.divide(matrix, |vectors| vectors.iter().all(is_zero), Modular::contains)
    }

    /// The normal forms of the columns. In a local order, those of unit multiples, with only lead terms reduced.
    pub fn remainder(&mut self, matrix: &Matrix) -> Result<Matrix> {
        Ok(matrix.with_columns(self.division(matrix)?.0))
    }

    /// `(q, r)` with `matrix = generators * q + r`, where `r` is the remainder. It needs the change matrix.
    pub fn quotient_remainder(&mut self, matrix: &Matrix) -> Result<(Matrix, Matrix)> {
        self.expect_tracking()?;
        if self.problem.is_local() {
            return Err(Error::unsupported("quotients by inhomogeneous elements in a local order"));
        }
        let (remainders, negated) = self.division(matrix)?;
        let quotient =
            Matrix::new(matrix.ring().clone(), self.problem.tracked.clone(), matrix.source().clone(), negated);
        let degree = m2k_poly::subtract_degrees(matrix.degree(), self.generators.degree());
        Ok((quotient.neg()?.with_degree(degree), matrix.with_columns(remainders)))
    }
}

/// The columns of `top` continued by those of `bottom`.
fn stacked(top: &Matrix, bottom: &Matrix) -> Vec<Vector> {
    let stack = |(upper, lower): (&Vector, &Vector)| upper.shifted(0).chain(lower.shifted(top.row_count())).collect();
    top.columns().iter().zip(bottom.columns()).map(stack).collect()
}

fn lead_columns(problem: &Problem, pairs: &Pairs) -> Result<Vec<Vector>> {
    let column = |element: u32| {
        let monomial = problem.ring.monoid().encode(&pairs.leads.exponents(element)[..problem.ring.variables()])?;
        Ok(Vector::single(pairs.leads.component(element), Poly::term(Scalar::ONE, &monomial)))
    };
    pairs.select(Part::Basis).into_iter().map(column).collect()
}

fn step_within(buchberger: &mut Buchberger, problem: &Problem, horizon: Horizon, limits: &Limits) -> Result<()> {
    if limits.counts() {
        buchberger.budget = u64::MAX;
    }
    while !limits.is_met(problem, &buchberger.pairs, buchberger.pairs_reduced)? && buchberger.step(horizon)? {}
    Ok(())
}

/// Buchberger's budget, if F4 can take over.
fn fast_trial(problem: &Problem) -> Option<u64> {
    let is_weyl = matches!(problem.ring.commutation(), Commutation::Weyl { .. });
    match problem.ring.domain() {
        _ if problem.is_local() && (is_weyl || !problem.needs_homogenizing()) => None,
        Domain::Rationals => Some(TRIAL_OVER_RATIONALS),
        domain => has_arithmetic(domain).then_some(TRIAL_OVER_FINITE_FIELD),
    }
}

fn fast_engine(problem: &Arc<Problem>, path: VectorPath) -> Result<Engine> {
    fast_trial(problem).ok_or_else(|| Error::unsupported("F4 in this ring"))?;
    in_field(problem.ring.domain(), StartF4(problem.clone(), path))
        .unwrap_or_else(|| Ok(Engine::Modular(Box::new(Modular::new(problem, path)?))))
}
