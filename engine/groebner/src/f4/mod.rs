//! Faugère's F4 ("A new efficient algorithm for computing Gröbner bases", 1999), over a finite field.

mod export;
mod fglm;
mod noncommutative;
mod plan;
mod results;
mod rounds;
mod staircase;
mod store;
mod symbolic;
mod trace;

use crate::grading::FineGrading;
use crate::linear::{self, Arithmetic, Field, Modulus, VectorPath};
use crate::packing::{Packed, Repack, Words};
use crate::pairs::{Horizon, LeadTerm, Origin, Pairs, Round, Task};
use crate::parallel;
use crate::problem::Problem;
use m2k_arith::{Error, Result};
use m2k_poly::{Exponents, MonomialBuf, Vector};
use plan::Plan;
use smallvec::SmallVec;
use std::collections::VecDeque;
use std::sync::Arc;
use store::{Store, monic_tail};
use symbolic::{Builder, Columns, Divisors};
use trace::Trace;
pub use trace::{Tails, Witness};

#[derive(Clone)]
pub struct Settings<A> {
    pub arithmetic: A,
    pub path: VectorPath,
    pub parallel: bool,
    /// Whether to keep a trace. The linear algebra is then exact, to learn which rows matter.
    pub records: bool,
}

impl<A> Settings<A> {
    fn field<'a>(&'a self, problem: &'a Problem) -> Field<'a, A> {
        Field {
            arithmetic: &self.arithmetic,
            path: self.path,
            parallel: self.parallel,
            interrupt: problem.ring.interrupt(),
        }
    }
}

pub struct F4<A: Arithmetic = Modulus> {
    problem: Arc<Problem>,
    settings: Settings<A>,
    pub store: Store,
    /// For each polynomial of the store, the coefficients of its tail. Its lead coefficient is one.
    pub coefficients: Vec<Vec<A::Value>>,
    pub pairs: Pairs,
    /// The polynomial of each generator and of each element of `pairs`.
    generators: Vec<u32>,
    elements: Vec<u32>,
    /// Polynomials that are not yet among the elements.
    arrivals: VecDeque<(u32, Round)>,
    uses_sugar: bool,
    matrices: u32,
    /// Once it has been looked for.
    grading: Option<Option<FineGrading>>,
    /// The share of the rows of the last matrix of pairs that did not reduce to zero.
    yield_of_pairs: f64,
    pub trace: Trace,
    /// A run in a cheaper order, from which the basis may follow by linear algebra.
    detour: Option<Box<Self>>,
    /// In a local order, a monomial below which all terms are left out.
    corner: Option<MonomialBuf>,
}

impl<A: Arithmetic> Repack for F4<A> {
    fn widen(&mut self) -> Result<()> {
        self.store.widen()
    }
}

impl<A: Arithmetic> F4<A> {
    /// Coefficients are integers. It is a division by zero if the prime divides a lead coefficient.
    pub fn new(problem: Arc<Problem>, settings: Settings<A>) -> Result<Self> {
        let mut f4 = Self::with_basis(problem.clone(), settings.clone(), &[])?;
        f4.detour = problem.detour()?.map(|graded| Self::new(Arc::new(graded), settings)).transpose()?.map(Box::new);
        for generator in &problem.generators {
            let polynomial = if generator.is_zero() { linear::NONE } else { f4.import(generator)? };
            f4.generators.push(polynomial);
        }
        f4.pairs.queue_generators();
        Ok(f4)
    }

    /// A finished run with a basis that is taken on trust.
    pub fn with_basis(problem: Arc<Problem>, settings: Settings<A>, basis: &[Vector]) -> Result<Self> {
        let homogenizes = problem.needs_homogenizing();
        let mut f4 = Self {
            store: Store::new(crate::packing::Packing::new(&problem)),
            pairs: Pairs::new(problem.clone(), homogenizes),
            uses_sugar: !problem.order_refines_degree() && !homogenizes,
            problem: problem.clone(),
            settings,
            corner: None,
            coefficients: Vec::new(),
            generators: Vec::new(),
            elements: Vec::new(),
            arrivals: VecDeque::new(),
            matrices: 0,
            grading: None,
            yield_of_pairs: 0.0,
            trace: Trace::default(),
            detour: None,
        };
        for (vector, origin) in problem.known_elements(basis) {
            let polynomial = f4.import(&vector)?;
            f4.enlist(polynomial, problem.sugar(&vector), origin)?;
        }
        Ok(f4)
    }

    /// Has runs modulo these primes keep in step with this one, which has not begun.
    pub fn call_witnesses(&mut self, witnesses: Vec<Witness>) {
        if let Some(detour) = &mut self.detour {
            detour.call_witnesses(witnesses.clone());
        }
        self.trace.witnesses = witnesses;
    }

    fn builder(&self) -> Builder<'_> {
        Builder::new(&self.problem.ring, &self.store, self.settings.parallel)
    }

    pub fn field(&self) -> Field<'_, A> {
        self.settings.field(&self.problem)
    }

    /// Stores a nonzero vector, made monic.
    fn import(&mut self, vector: &Vector) -> Result<u32> {
        let packed: Packed = self.widening(|f4| f4.store.packing.pack_vector(vector))?;
        self.coefficients
            .push(monic_tail(&packed.coefficients, &self.settings.arithmetic).ok_or(Error::DivisionByZero)?);
        self.store.push(&packed);
        if self.settings.records {
            self.trace.inputs.push(packed.coefficients);
        }
        Ok(self.coefficients.len() as u32 - 1)
    }

    fn enlist(&mut self, polynomial: u32, sugar: Option<i64>, origin: Origin) -> Result<()> {
        let (component, mut exponents) = self.store.packing.exponents(self.store.lead(polynomial))?;
        if self.pairs.homogenized {
            let excess = self.top_degree(polynomial)? - self.problem.degree(component, &exponents);
            exponents.push(excess.try_into().map_err(|_| Error::MonomialOverflow)?);
        }
        let sugar = sugar.filter(|_| self.uses_sugar);
        self.pairs.insert(LeadTerm { component, exponents, coefficient: None }, sugar, origin);
        self.elements.push(polynomial);
        Ok(())
    }

    /// The greatest degree of a term.
    fn top_degree(&self, polynomial: u32) -> Result<i64> {
        let tail = self.store.tail(polynomial).zip(&self.coefficients[polynomial as usize]);
        let terms = tail.filter(|term| !A::is_zero(*term.1)).map(|term| term.0).chain([self.store.lead(polynomial)]);
        let mut exponents = vec![0; self.problem.ring.variables()];
        terms.into_iter().try_fold(i64::MIN, |top, monomial| {
            let component = self.store.packing.exponents_into(monomial, &mut exponents)?;
            Ok(top.max(self.problem.degree(component, &exponents)))
        })
    }

    /// Works up to the horizon. After an error it can go on from where it was.
    pub fn run(&mut self, horizon: Horizon) -> Result<()> {
        if let Some(mut detour) = self.detour.take().filter(|_| horizon == Horizon::default()) {
            detour
                .run(horizon)
                .and_then(|()| self.convert_from(&mut detour))
                .inspect_err(|_| self.detour = Some(detour))?;
        }
        loop {
            let has_grown = !self.arrivals.is_empty();
            self.enlist_arrivals()?;
            if has_grown {
                self.corner = self.highest_corner()?;
            }
            let Some(round) = self.pairs.next_round(horizon)? else { return Ok(()) };
            self.work_on(round)?;
        }
    }

    /// Greater leads come first, so that a lead that divides another of the same round retires it.
    fn enlist_arrivals(&mut self) -> Result<()> {
        while let Some(&(polynomial, round)) = self.arrivals.front() {
            self.problem.ring.interrupt().check()?;
            self.enlist(polynomial, Some(round.degree), Origin::Found(round.stage))?;
            self.arrivals.pop_front();
        }
        Ok(())
    }

    pub fn is_complete(&self) -> bool {
        self.arrivals.is_empty() && self.pairs.is_complete()
    }

    /// The matrix of some tasks of a round.
    fn select(&self, tasks: &[Task], round: Round) -> Result<(Plan, Columns)> {
        let (packing, leads) = (&self.store.packing, &self.pairs.leads);
        let mut builder = self.builder();
        for &task in tasks {
            match task {
                Task::Pair(..) | Task::Gcd(..) => {}
                Task::Skew(element, variable) => {
                    let exponents = self.pairs.times_variable(element, variable);
                    let vanishing_lead = packing.pack_exponents(leads.component(element), &exponents)?;
                    builder.add_tail(self.elements[element as usize], &vanishing_lead)?;
                }
                Task::Generator(index) => {
                    let polynomial = self.generators[index as usize];
                    builder.add_row(polynomial, self.store.lead(polynomial))?;
                }
            }
        }
        for same_lcm in self.needed_pairs(tasks)?.chunk_by(|a, b| a.0 == b.0) {
            let (lcm, mut halves) =
                (&same_lcm[0].0, same_lcm.iter().flat_map(|pair| pair.1).collect::<SmallVec<_, 8>>());
            halves.sort_unstable();
            halves.dedup();
            builder.add_reducer(halves[0], lcm)?;
            halves[1..].iter().try_for_each(|&polynomial| builder.add_row(polynomial, lcm))?;
        }
        self.complete(builder, Some(round.degree))
    }

    /// The lcm and the two polynomials of each pair that is still needed, by ascending lcm.
    fn needed_pairs(&self, tasks: &[Task]) -> Result<Vec<(Words, [u32; 2])>> {
        let interrupt = self.problem.ring.interrupt();
        let (is_parallel, corner) = (self.field().threads_for(600 * tasks.len()) > 1, self.packed_corner()?);
        let needed = |tasks: &[Task]| {
            let mut pairs = Vec::new();
            for &task in tasks {
                if let Task::Pair(a, b) = task
                    && !self.pairs.is_redundant(task)
                {
                    let lcm =
                        self.store.packing.pack_exponents(self.pairs.leads.component(a), &self.pairs.lcm(a, b))?;
                    pairs.extend((lcm >= corner).then(|| (lcm, [a, b].map(|element| self.elements[element as usize]))));
                }
            }
            interrupt.check().map(|()| pairs)
        };
        let mut pairs: Vec<_> =
            parallel::map(is_parallel, tasks.chunks(128).collect(), needed)?.into_iter().flatten().collect();
        parallel::sort(is_parallel, &mut pairs, interrupt, &|a, b| a.0.cmp(&b.0))?;
        Ok(pairs)
    }

    /// Without a corner, words below every term.
    fn packed_corner(&self) -> Result<Words> {
        self.corner.as_ref().map_or(Ok(Words::new()), |corner| self.store.packing.pack(0, corner))
    }

    /// Adds reducers. In a homogenized run they stay within `degree`, unless a corner leaves only finitely many terms.
    fn complete(&self, builder: Builder, degree: Option<i64>) -> Result<(Plan, Columns)> {
        let (corner, degree) = (self.packed_corner()?, degree.filter(|_| self.corner.is_none()));
        builder.finish(&|term, component, exponents| {
            let polynomial = |element: u32| self.elements[element as usize];
            if term < &corner[..] {
                return Divisors::Itself;
            }
            if !self.pairs.homogenized {
                return Divisors::Polynomials(self.pairs.reducers(component, exponents).map(polynomial).collect());
            }
            let extended = self.extended(component, exponents, degree);
            let mut reducers = self.pairs.reducers(component, &extended);
            let excess = |&element: &u32| self.pairs.leads.exponents(element).last();
            let chosen = if degree.is_some() { reducers.next() } else { reducers.min_by_key(excess) };
            Divisors::Polynomials(chosen.map(polynomial).into_iter().collect())
        })
    }

    /// Exponents as `pairs` wants them: with the power of the homogenizing variable that makes up `degree`.
    fn extended(&self, component: usize, exponents: &[i32], degree: Option<i64>) -> Exponents {
        let mut extended = Exponents::from(exponents);
        if self.pairs.homogenized {
            let room = degree.map_or(i64::MAX, |degree| degree - self.problem.degree(component, exponents));
            extended.push(room.clamp(0, i32::MAX.into()) as i32);
        }
        extended
    }
}
