//! Buchberger's algorithm with the sugar strategy, over ZZ (for a strong basis) or any field, in any ring.

mod accumulator;
mod growth;
mod reduction;

use crate::normalization::primitive_factor;
use crate::packing::{Packed, Packing, Repack, Words};
use crate::pairs::{Horizon, LeadTerm, Origin, Pairs, Round, Stage, Task};
use crate::problem::{Part, Problem};
use m2k_arith::{Domain, Error, Result, Scalar};
use m2k_poly::Vector;
use reduction::Reduction;
use rug::Integer;
use std::cell::Cell;
use std::sync::Arc;

pub struct Buchberger {
    problem: Arc<Problem>,
    packing: Packing,
    pub pairs: Pairs,
    elements: Vec<Packed>,
    /// The round whose tasks are in order, and how many of them were left.
    sorted: Option<(Round, usize)>,
    /// Generators count as pairs.
    pub pairs_reduced: usize,
    /// How many more term operations `step` may spend before it fails with `Error::TooLarge`.
    pub budget: u64,
    /// While remainders are found: the element that reduced last, if any. Macaulay2 tries it first, and quotients
    /// depend on that.
    last_reducer: Cell<Option<Option<u32>>>,
    /// Once coefficients over ZZ are restrained: how many elements there were when the tails were last reduced.
    tidied: Option<usize>,
}

impl Repack for Buchberger {
    fn widen(&mut self) -> Result<()> {
        let wider = self.packing.wider()?;
        let repacked = self.elements.iter().map(|element| wider.repack(&self.packing, &element.monomials));
        let repacked: Vec<_> = repacked.collect::<Result<_>>()?;
        self.elements.iter_mut().zip(repacked).for_each(|(element, monomials)| element.monomials = monomials);
        self.packing = wider;
        Ok(())
    }
}

impl Buchberger {
    pub fn new(problem: Arc<Problem>) -> Result<Self> {
        let mut buchberger = Self::with_basis(problem, &[])?;
        buchberger.pairs.queue_generators();
        Ok(buchberger)
    }

    /// A finished computation with a basis that is taken on trust.
    pub fn with_basis(problem: Arc<Problem>, basis: &[Vector]) -> Result<Self> {
        if problem.is_local() && !problem.ring.domain().is_field() {
            return Err(Error::unsupported("Gröbner bases over ZZ in a local order"));
        }
        let mut buchberger = Self {
            packing: Packing::new(&problem),
            pairs: Pairs::new(problem.clone(), false),
            problem: problem.clone(),
            elements: Vec::new(),
            sorted: None,
            pairs_reduced: 0,
            budget: u64::MAX,
            last_reducer: Cell::new(None),
            tidied: None,
        };
        for (vector, origin) in problem.known_elements(basis) {
            let packed = buchberger.widening(|this| this.packing.pack_vector(&vector))?;
            let (packed, lead) = buchberger.normalize(packed)?;
            buchberger.pairs.insert(lead, problem.sugar(&vector), origin);
            buchberger.elements.push(packed);
        }
        Ok(buchberger)
    }

    /// Gives a nonzero element coprime integer coefficients over QQ, coprime polynomials over a fraction field, and
    /// makes it monic over other fields. Its lead coefficient becomes positive.
    fn normalize(&self, mut packed: Packed) -> Result<(Packed, LeadTerm)> {
        let (domain, lead) = (self.problem.ring.domain(), packed.coefficients[0].clone());
        let sign = || Scalar::from(1 - 2 * i64::from(lead.is_negative()));
        let unit = match domain {
            Domain::Integers => sign(),
            Domain::Rationals => domain.mul(&sign(), &primitive_factor(packed.coefficients.iter())),
            Domain::Extension(field) if let Some(unit) = field.primitive_factor(&packed.coefficients)? => unit,
            _ => domain.inverse(&lead)?,
        };
        if !unit.is_one() {
            packed.coefficients.iter_mut().for_each(|coefficient| *coefficient = domain.mul(coefficient, &unit));
        }
        if !domain.is_exact() {
            packed.coefficients[0] = Scalar::ONE;
        }
        let coefficient = (!domain.is_field()).then(|| packed.coefficients[0].numerator().into_owned());
        let (component, exponents) = self.packing.exponents(&packed.monomials[..self.packing.words()])?;
        Ok((packed, LeadTerm { component, exponents, coefficient }))
    }

    /// Does one task within the horizon, if there is one. After an error it can go on from where it was.
    pub fn step(&mut self, horizon: Horizon) -> Result<bool> {
        let Some(round) = self.pairs.next_round(horizon)? else { return Ok(false) };
        let count = self.pairs.tasks(round).len();
        if self.sorted.is_none_or(|(sorted, left)| sorted != round || left < count) {
            self.tidy_tails()?;
            self.widening(|this| this.sort_tasks(round))?;
            self.sorted = Some((round, count));
            return Ok(true);
        }
        let task = self.pairs.tasks(round)[count - 1];
        let (remainder, sugar, work) = self.widening(|this| this.reduce_task(task, round.degree))?;
        let element = (!remainder.coefficients.is_empty()).then(|| self.normalize(remainder)).transpose()?;
        self.budget = self.budget.saturating_sub(work);
        self.pairs_reduced += usize::from(round.stage != Stage::PairsOfSyzygies);
        self.pairs.finish_tasks(round, 1);
        self.sorted = Some((round, count - 1));
        element.map_or(Ok(()), |element| self.adopt(element, sugar, round.stage)).map(|()| true)
    }

    fn adopt(&mut self, (packed, lead): (Packed, LeadTerm), sugar: i64, stage: Stage) -> Result<()> {
        if self.problem.keeps_syzygies || !self.problem.is_tracking(lead.component) {
            self.pairs.insert(lead, Some(sugar), Origin::Found(stage));
            self.elements.push(packed);
        }
        self.pairs.queue_new_tasks()
    }

    /// Puts small lead terms first.
    fn sort_tasks(&mut self, round: Round) -> Result<()> {
        let keyed = self.pairs.tasks(round).iter().map(|&task| Ok((self.top_monomial(task)?, task)));
        let mut keyed: Vec<(Words, Task)> = keyed.collect::<Result<_>>()?;
        keyed.sort_by(|a, b| a.0.cmp(&b.0));
        self.pairs.reorder(round, keyed.into_iter().rev().map(|(_, task)| task).collect());
        Ok(())
    }

    fn top_monomial(&self, task: Task) -> Result<Words> {
        let leads = &self.pairs.leads;
        match task {
            Task::Pair(a, b) | Task::Gcd(a, b) => {
                self.packing.pack_exponents(leads.component(a), &self.pairs.lcm(a, b))
            }
            Task::Skew(element, variable) => {
                self.packing.pack_exponents(leads.component(element), &self.pairs.times_variable(element, variable))
            }
            Task::Generator(index) => {
                let entries = self.problem.generators[index as usize].entries().iter();
                let mut tops = entries.map(|(row, entry)| self.packing.pack(*row, entry.monomial(0)));
                tops.try_fold(Words::new(), |top, other| Ok(top.max(other?)))
            }
        }
    }

    /// The remainder, its sugar, and the work that it took.
    fn reduce_task(&self, task: Task, sugar: i64) -> Result<(Packed, i64, u64)> {
        let (top, domain) = (self.top_monomial(task)?, self.problem.ring.domain());
        let element = |index: u32| &self.elements[index as usize];
        let lead = |index: u32| element(index).coefficients[0].numerator().into_owned();
        let mut reduction = Reduction::new(self, sugar, self.budget);
        match task {
            Task::Pair(a, b) => {
                let field = if domain.is_field() { domain } else { &Domain::Rationals };
                let ratio = field.div_rem(&element(a).coefficients[0], &element(b).coefficients[0])?.0;
                let (above, below) = field.split(&ratio);
                reduction.add_multiple(&below, &top, element(a), 1)?;
                reduction.add_multiple(&domain.neg(&above), &top, element(b), 1)?;
            }
            Task::Gcd(a, b) => {
                let (_, s, t) = lead(a).extended_gcd(lead(b), Integer::new());
                reduction.add_multiple(&s.into(), &top, element(a), 0)?;
                reduction.add_multiple(&t.into(), &top, element(b), 0)?;
            }
            Task::Skew(index, _) => reduction.add_multiple(&Scalar::ONE, &top, element(index), 0)?,
            Task::Generator(index) => {
                let mut packed = self.packing.pack_vector(&self.problem.generators[index as usize])?;
                if matches!(domain, Domain::Extension(_))
                    && !packed.coefficients.iter().all(|c| domain.split(c).1.is_one())
                {
                    packed = self.normalize(packed)?.0;
                }
                reduction.add_multiple(&Scalar::ONE, &top, &packed, 0)?;
            }
        }
        Ok((reduction.finish()?, reduction.sugar, reduction.sum.work + 10))
    }

    /// Keeps the terms before number `first`, and reduces the others.
    fn reduce_from(&self, packed: &Packed, first: usize, sugar: i64, budget: u64) -> Result<Packed> {
        let words = self.packing.words();
        let mut reduction = Reduction::new(self, sugar, budget);
        reduction.add_multiple(&Scalar::ONE, &packed.monomials[..words], packed, first)?;
        let mut rest = reduction.finish()?;
        reduction.undo_scaling(&mut rest)?;
        rest.monomials.splice(..0, packed.monomials[..first * words].iter().copied());
        rest.coefficients.splice(..0, packed.coefficients[..first].iter().cloned());
        Ok(rest)
    }

    /// A part of the result, with tails reduced where that is allowed.
    pub fn extract(&mut self, part: Part) -> Result<Vec<Vector>> {
        let export = |this: &mut Self, element: u32| {
            let packed = &this.elements[element as usize];
            if this.problem.may_interreduce(part) {
                this.packing.unpack_packed(&this.reduce_from(packed, 1, 0, u64::MAX)?)
            } else {
                this.packing.unpack_packed(packed)
            }
        };
        self.pairs.select(part).into_iter().map(|element| self.widening(|this| export(this, element))).collect()
    }

    /// The normal forms of vectors modulo the elements found so far, unless one takes more work than `budget`.
    pub fn remainders(&mut self, vectors: &[Vector], budget: u64) -> Result<Vec<Vector>> {
        let reduce = |this: &mut Self, vector: &Vector| match this.problem.sugar(vector) {
            Some(sugar) => {
                this.packing.unpack_packed(&this.reduce_from(&this.packing.pack_vector(vector)?, 0, sugar, budget)?)
            }
            None => Ok(Vector::default()),
        };
        self.last_reducer.set(Some(None));
        let remainders = vectors.iter().map(|vector| self.widening(|this| reduce(this, vector))).collect();
        self.last_reducer.set(None);
        remainders
    }
}
