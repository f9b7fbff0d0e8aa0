//! Symbolic preprocessing: from the rows to reduce to a matrix with a reducer for every reducible column.
//!
//! It goes in batches, so that all cores can search for divisors and look up products. Only choosing among divisors
//! and numbering new monomials are serial, and the result does not depend on the number of threads.

use super::noncommutative::{Derivatives, Recipe, SkewFactor, multiplier};
use super::plan::{List, Plan, PlannedRow};
use super::store::Store;
use crate::linear::NONE;
use crate::packing::{Words, difference};
use crate::parallel;
use crate::table::{Misses, MonomialTable};
use m2k_arith::Result;
use m2k_poly::{Commutation, Ring};
use smallvec::SmallVec;
use std::borrow::Cow;

/// A row with a new column list costs about this much more than one that joins a list.
const NEW_LIST_COST: u32 = 4;
/// Monomials whose divisors are found side by side.
const SEARCH_BATCH: usize = 8192;
/// A batch of products has this many terms, or more in a large matrix. A monomial that is new in a batch is looked
/// up again wherever it occurs in it, so the first batches are small.
const PRODUCT_BATCH: usize = 1 << 15;
/// A shorter multiple is not worth putting off.
const SHORTEST_JOB: usize = 8;

/// What may clear the column of a monomial.
pub enum Divisors {
    /// Polynomials whose lead divides it, among which the cheapest is taken.
    Polynomials(SmallVec<u32, 4>),
    /// It lies in the module by itself.
    Itself,
}

/// Is asked about each term, with its component and exponents.
type FindDivisors<'a> = &'a (dyn Fn(&[u64], usize, &[i32]) -> Divisors + Sync);

/// The terms of a polynomial from place `first` on, to be multiplied and added to a list.
struct Job {
    list: u32,
    polynomial: u32,
    first: u32,
    shift: Words,
    factor: Factor,
}

enum Factor {
    Central,
    Skew(Box<SkewFactor>),
    Weyl(Box<Derivatives>),
}

#[derive(Clone, Copy)]
struct Progress {
    /// How much of the support is in the list or in a job.
    read: u32,
    job: u32,
}

pub struct Builder<'a> {
    ring: &'a Ring,
    store: &'a Store,
    parallel: bool,
    /// Until `finish`, columns are numbers in this table.
    table: MonomialTable,
    has_reducer: Vec<bool>,
    /// Pairs of a multiplier and a shared support, and the column list of each.
    multiples: MonomialTable,
    list_of_multiple: Vec<u32>,
    progress: Vec<Progress>,
    jobs: Vec<Job>,
    terms_waiting: usize,
    terms_done: usize,
    plan: Plan,
}

/// The monomial of each column.
pub struct Columns {
    monomials: Vec<u64>,
    words: usize,
    ascending: Vec<u32>,
}

impl Columns {
    pub fn monomial(&self, column: u32) -> &[u64] {
        &self.monomials[self.ascending[column as usize] as usize * self.words..][..self.words]
    }
}

impl<'a> Builder<'a> {
    pub fn new(ring: &'a Ring, store: &'a Store, parallel: bool) -> Self {
        let words = store.packing.words();
        Self {
            ring,
            store,
            parallel,
            table: MonomialTable::new(words),
            has_reducer: Vec::new(),
            multiples: MonomialTable::new(words + 1),
            list_of_multiple: Vec::new(),
            progress: Vec::new(),
            jobs: Vec::new(),
            terms_waiting: 0,
            terms_done: 0,
            plan: Plan::default(),
        }
    }

    fn is_parallel(&self, cycles: usize) -> bool {
        self.parallel && parallel::threads_for(cycles) > 1
    }

    /// Adds the multiple of a polynomial that has the given lead, as a row to reduce.
    pub fn add_row(&mut self, polynomial: u32, lead: &[u64]) -> Result<()> {
        let row = PlannedRow { lead: self.table.insert(lead), ..self.multiple(polynomial, lead)? };
        self.plan.rows.push(row);
        Ok(())
    }

    /// Adds that multiple without its lead term.
    pub fn add_tail(&mut self, polynomial: u32, lead: &[u64]) -> Result<()> {
        let row = self.multiple(polynomial, lead)?;
        self.plan.rows.push(row);
        Ok(())
    }

    /// Adds that multiple as the reducer of its lead, which has none yet.
    pub fn add_reducer(&mut self, polynomial: u32, lead: &[u64]) -> Result<()> {
        let number = self.table.insert(lead);
        self.has_reducer.resize(self.table.len(), false);
        self.has_reducer[number as usize] = true;
        let row = PlannedRow { lead: number, ..self.multiple(polynomial, lead)? };
        self.plan.reducers.push(row);
        Ok(())
    }

    fn multiple(&mut self, polynomial: u32, lead: &[u64]) -> Result<PlannedRow> {
        self.ring.interrupt().check()?;
        let (store, packing) = (self.store, &self.store.packing);
        let (shape, shift) = (store.shapes[polynomial as usize], difference(lead, store.lead(polynomial)));
        let exponents = || multiplier(packing, lead, store.lead(polynomial));
        let (factor, is_negated) = match self.ring.commutation() {
            Commutation::Weyl { pairs, homogenizer } => {
                let derivatives = Derivatives::new(packing, pairs, *homogenizer, &exponents()?);
                (derivatives.map_or(Factor::Central, |derivatives| Factor::Weyl(derivatives.into())), false)
            }
            Commutation::Skew(variables) if !variables.is_empty() => {
                let factor = SkewFactor::new(self.ring, &exponents()?);
                let is_negated = factor.negates(self.ring, packing, store.lead(polynomial))?;
                (Factor::Skew(factor.into()), is_negated)
            }
            _ => (Factor::Central, false),
        };
        let is_weyl = matches!(factor, Factor::Weyl(_));
        let list = if is_weyl { self.new_list() } else { self.list(shape.support, &shift) };
        let first = self.progress[list as usize].read;
        if shape.length > first || is_weyl {
            self.extend(Job { list, polynomial, first, shift, factor })?;
        }
        Ok(PlannedRow { polynomial, lead: NONE, list, length: shape.length, is_negated })
    }

    /// The column list of a multiple of a support.
    fn list(&mut self, support: u32, shift: &Words) -> u32 {
        if self.store.supports[support as usize].is_shared {
            if let Some(&list) = self.list_of_multiple.get(self.multiples.insert(&key(shift, support)) as usize) {
                return list;
            }
            self.list_of_multiple.push(self.progress.len() as u32);
        }
        self.new_list()
    }

    fn new_list(&mut self) -> u32 {
        self.plan.lists.push(List::default());
        self.progress.push(Progress { read: 0, job: NONE });
        self.progress.len() as u32 - 1
    }

    /// Sees to it that a list gets longer, now or with the next batch.
    fn extend(&mut self, job: Job) -> Result<()> {
        let (progress, length) =
            (&mut self.progress[job.list as usize], self.store.shapes[job.polynomial as usize].length);
        let count = (length - job.first) as usize;
        progress.read = length;
        if let Some(waiting) = self.jobs.get_mut(progress.job as usize) {
            waiting.polynomial = job.polynomial;
        } else if count < SHORTEST_JOB {
            return self.do_now(&job);
        } else {
            progress.job = self.jobs.len() as u32;
            self.jobs.push(job);
        }
        self.terms_waiting += count;
        if self.terms_waiting > (self.terms_done / 8).clamp(PRODUCT_BATCH, 32 * PRODUCT_BATCH) {
            self.do_jobs()
        } else {
            Ok(())
        }
    }

    fn do_now(&mut self, job: &Job) -> Result<()> {
        let list = &mut self.plan.lists[job.list as usize];
        let (monomials, start) = job.prepare(self.ring, self.store, list)?;
        self.table.insert_shifted(&monomials, &job.shift, self.store.packing.guards(), &mut list.columns[start..])
    }

    fn do_jobs(&mut self) -> Result<()> {
        let (jobs, terms) = (std::mem::take(&mut self.jobs), std::mem::take(&mut self.terms_waiting));
        self.terms_done += terms;
        jobs.iter().for_each(|job| self.progress[job.list as usize].job = NONE);
        if !self.is_parallel(terms * if self.ring.is_commutative() { 15 } else { 50 }) {
            return jobs.iter().try_for_each(|job| self.do_now(job));
        }
        let jobs = jobs.into_iter().map(|job| (std::mem::take(&mut self.plan.lists[job.list as usize]), job)).collect();
        let search = |(mut list, job): (List, Job)| -> Result<(u32, List, usize, Misses)> {
            let ((monomials, start), guards) =
                (job.prepare(self.ring, self.store, &mut list)?, self.store.packing.guards());
            let misses = self.table.find_shifted(&monomials, &job.shift, guards, &mut list.columns[start..])?;
            Ok((job.list, list, start, misses))
        };
        for (index, mut list, start, misses) in parallel::map(true, jobs, search)? {
            self.table.insert_misses(&misses, &mut list.columns[start..]);
            self.plan.lists[index as usize] = list;
        }
        Ok(())
    }

    /// Adds the reducers.
    pub fn finish(mut self, divisors: FindDivisors) -> Result<(Plan, Columns)> {
        let mut next = 0;
        loop {
            if self.table.len() < next + SEARCH_BATCH {
                self.do_jobs()?;
            }
            let end = self.table.len().min(next + SEARCH_BATCH);
            if next == end {
                return self.sort_columns();
            }
            let pieces = (next..end).step_by(128).map(|first| first..end.min(first + 128)).collect();
            let is_parallel = self.is_parallel(600 * (end - next));
            let found = parallel::map(is_parallel, pieces, |numbers| self.search(numbers, divisors))?;
            for (number, divisors) in found.into_iter().flatten() {
                let row = match divisors {
                    Divisors::Polynomials(polynomials) => {
                        let lead = Words::from(self.table.get(number));
                        self.multiple(self.cheapest(&polynomials, &lead), &lead)?
                    }
                    Divisors::Itself => {
                        PlannedRow { polynomial: 0, lead: NONE, list: self.new_list(), length: 0, is_negated: false }
                    }
                };
                self.plan.reducers.push(PlannedRow { lead: number, ..row });
            }
            next = end;
        }
    }

    /// The reducible monomials among these. Of their divisors it keeps the shortest, followed by those that would be
    /// cheaper still if they had a list.
    fn search(&self, numbers: std::ops::Range<usize>, divisors: FindDivisors) -> Result<Vec<(u32, Divisors)>> {
        self.ring.interrupt().check()?;
        let (mut found, mut exponents) = (Vec::with_capacity(numbers.len()), vec![0; self.ring.variables()]);
        let shape = |polynomial: u32| self.store.shapes[polynomial as usize];
        for number in numbers.filter(|&number| self.has_reducer.get(number) != Some(&true)) {
            let term = self.table.get(number as u32);
            let mut divisors = divisors(term, self.store.packing.exponents_into(term, &mut exponents)?, &exponents);
            if let Divisors::Polynomials(polynomials) = &mut divisors {
                let Some(shortest) = polynomials.iter().copied().min_by_key(|&p| shape(p).length) else { continue };
                let limit = shape(shortest).length.saturating_mul(NEW_LIST_COST);
                let is_shared = |polynomial: u32| self.store.supports[shape(polynomial).support as usize].is_shared;
                polynomials.retain(|&p| p == shortest || (shape(p).length < limit && is_shared(p)));
                polynomials.sort_unstable_by_key(|&polynomial| (shape(polynomial).length, polynomial));
            }
            found.push((number as u32, divisors));
        }
        Ok(found)
    }

    fn cheapest(&self, polynomials: &[u32], lead: &[u64]) -> u32 {
        let has_list = |&&polynomial: &&u32| {
            let shift = difference(lead, self.store.lead(polynomial));
            self.multiples.contains(&key(&shift, self.store.shapes[polynomial as usize].support))
        };
        *polynomials.iter().filter(|_| polynomials.len() > 1).find(has_list).unwrap_or(&polynomials[0])
    }

    fn sort_columns(self) -> Result<(Plan, Columns)> {
        let (is_parallel, interrupt) = (self.is_parallel(100 * self.table.len()), self.ring.interrupt());
        let (mut plan, ascending) = (self.plan, self.table.sorted(is_parallel, interrupt)?);
        let mut column_of = vec![0; ascending.len()];
        ascending.iter().zip(0..).for_each(|(&number, column)| column_of[number as usize] = column);
        parallel::map(is_parallel, plan.lists.chunks_mut(64).collect(), |lists| {
            for list in lists {
                list.columns.iter_mut().for_each(|entry| *entry = column_of[*entry as usize]);
                list.merge_columns();
            }
            interrupt.check()
        })?;
        for row in plan.reducers.iter_mut().chain(&mut plan.rows) {
            row.length = plan.lists[row.list as usize].row_length(row.length);
            row.lead = column_of.get(row.lead as usize).copied().unwrap_or(NONE);
        }
        column_of.fill(NONE);
        plan.reducers.iter().zip(0..).for_each(|(row, index)| column_of[row.lead as usize] = index);
        let mut by_lead = Vec::with_capacity(plan.reducers.len());
        by_lead.extend(column_of.iter().rev().filter_map(|&index| plan.reducers.get(index as usize)));
        plan.reducers = by_lead;
        plan.width = ascending.len();
        Ok((plan, Columns { monomials: self.table.into_monomials(), words: self.store.packing.words(), ascending }))
    }
}

fn key(shift: &Words, support: u32) -> Words {
    let mut key = shift.clone();
    key.push(support.into());
    key
}

impl Job {
    /// Makes room in the list. Returns the monomials whose shifts go there, and where that is.
    fn prepare<'a>(&self, ring: &Ring, store: &'a Store, list: &mut List) -> Result<(Cow<'a, [u64]>, usize)> {
        ring.interrupt().check()?;
        let (shape, words) = (store.shapes[self.polynomial as usize], self.shift.len());
        let places = self.first as usize..shape.length as usize;
        let monomials = match &self.factor {
            Factor::Central => Cow::Borrowed(
                &store.supports[shape.support as usize].monomials[places.start * words..places.end * words],
            ),
            Factor::Skew(factor) => {
                let mut picks =
                    if let Some(Recipe::Signs(picks)) = list.recipe.take().map(|r| *r) { picks } else { Vec::new() };
                let survivors = factor.survivors(ring, (store, shape.support), places, &mut picks)?;
                list.recipe = Some(Recipe::Signs(picks).into());
                Cow::Owned(survivors)
            }
            Factor::Weyl(derivatives) => {
                let mut summands = Vec::new();
                let terms = derivatives.expand(ring, store, self.polynomial, &mut summands)?;
                list.recipe = Some(Recipe::Sums(summands).into());
                Cow::Owned(terms)
            }
        };
        let (start, count) = (list.columns.len(), monomials.len() / words);
        if start + count > list.columns.capacity() {
            // A list that grows once is likely to grow again, but never beyond its support.
            let whole = store.supports[shape.support as usize].monomials.len() / words;
            list.columns.grow((start + count).max((start + start / 4).min(whole)));
        }
        list.columns.resize(start + count, 0);
        Ok((monomials, start))
    }
}
