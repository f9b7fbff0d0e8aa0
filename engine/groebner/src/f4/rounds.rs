//! One round of F4: its tasks are dealt to matrices, which are reduced side by side.

use super::F4;
use super::plan::Plan;
use super::store::Layout;
use super::trace::{Tails, behead};
use crate::grading::FineGrading;
use crate::linear::{Arithmetic, Certainty};
use crate::packing::Repack;
use crate::pairs::{Round, Stage, Task};
use crate::{parallel, progress};
use m2k_arith::Result;

/// The chance that any matrix of a computation loses a row is below 2^-this.
const CERTAINTY_BITS: u32 = 62;

/// Rows of short polynomials share little, so a matrix of them takes only so many tasks, which keeps it in the cache.
const SHORT_TAIL: usize = 16;
const SHORT_TASKS: usize = 8192;

/// Degrees of the fine grading share a matrix until it has this many tasks.
const FEWEST_TASKS: usize = 16;
/// The results of so many matrices are held before they are stored.
const MATRICES_AT_ONCE: usize = 256;
/// Roughly the least cycles that a task takes.
const TASK_COST: usize = 2000;

/// The new polynomials that a matrix gives.
struct Found<T> {
    leads: Vec<u64>,
    layout: Layout,
    /// The monomials of each support of the layout.
    supports: Vec<Vec<u64>>,
    coefficients: Vec<Vec<T>>,
    rows: usize,
    /// For the trace: the part of the matrix that matters, its lead columns, and what the witnesses found.
    record: Option<(Plan, Vec<u32>, Option<Vec<Tails>>)>,
}

impl<A: Arithmetic> F4<A> {
    /// Does all the tasks of a round, or the first of them.
    pub(super) fn work_on(&mut self, round: Round) -> Result<()> {
        for sizes in self.deal(round)?.chunks(MATRICES_AT_ONCE) {
            self.trace.bring_up_to_date(self.settings.field(&self.problem))?;
            let (count, first) = (sizes.iter().sum::<usize>(), self.coefficients.len() as u32);
            let is_parallel = sizes.len() > 1 && self.field().threads_for(TASK_COST * count) > 1;
            let found = self.widening(|f4| {
                let mut tasks = f4.pairs.tasks(round);
                let shares = sizes.iter().filter_map(|&size| tasks.split_off(tasks.len() - size..));
                parallel::map(is_parallel, shares.zip(f4.matrices..).collect(), |(tasks, number)| {
                    f4.reduce(tasks, round, number)
                })
            })?;
            let rows: usize = found.iter().map(|found| found.rows).sum();
            found.into_iter().for_each(|found| self.adopt_found(found));
            self.matrices += sizes.len() as u32;
            self.pairs.finish_tasks(round, count);
            let mut fresh: Vec<u32> = (first..self.coefficients.len() as u32).collect();
            if round.stage != Stage::Generators {
                self.yield_of_pairs = fresh.len() as f64 / rows.max(1) as f64;
            }
            fresh.sort_by(|&a, &b| self.store.lead(b).cmp(self.store.lead(a)));
            self.arrivals.extend(fresh.into_iter().map(|polynomial| (polynomial, round)));
        }
        Ok(())
    }

    /// Orders the tasks of a round, and says how many of them each matrix takes. No two matrices share a monomial.
    fn deal(&mut self, round: Round) -> Result<Vec<usize>> {
        let (tasks, shapes) = (self.pairs.tasks(round), &self.store.shapes);
        if tasks.len() >= 4 * FEWEST_TASKS && self.grading.is_none() {
            self.grading = Some(FineGrading::find(&self.problem)?);
        }
        let Some(Some(grading)) = self.grading.as_ref().filter(|_| tasks.len() >= 4 * FEWEST_TASKS) else {
            let length = || shapes.iter().map(|shape| shape.length as usize).sum::<usize>();
            let is_long_run = tasks.len() > SHORT_TASKS && length() < SHORT_TAIL * shapes.len();
            return Ok(vec![if is_long_run { SHORT_TASKS } else { tasks.len() }]);
        };
        let interrupt = self.problem.ring.interrupt();
        let classify = |&task: &Task| {
            interrupt.check()?;
            let (component, exponents) = match task {
                Task::Pair(a, b) | Task::Gcd(a, b) => (self.pairs.leads.component(a), self.pairs.lcm(a, b)),
                Task::Skew(a, variable) => (self.pairs.leads.component(a), self.pairs.times_variable(a, variable)),
                Task::Generator(index) => {
                    self.store.packing.exponents(self.store.lead(self.generators[index as usize]))?
                }
            };
            Ok((grading.class(component, &exponents), task))
        };
        let is_parallel = self.field().threads_for(100 * tasks.len()) > 1;
        let mut classified = parallel::map(is_parallel, tasks.iter().collect(), classify)?;
        classified.sort_by_key(|(class, _)| *class);
        let mut sizes: Vec<usize> = Vec::new();
        for class in classified.chunk_by(|a, b| a.0 == b.0).rev() {
            match sizes.last_mut() {
                Some(size) if *size < FEWEST_TASKS => *size += class.len(),
                _ => sizes.push(class.len()),
            }
        }
        self.pairs.reorder(round, classified.into_iter().map(|(_, task)| task).collect());
        Ok(sizes)
    }

    /// The echelon form of the matrix of some tasks, which is the one with this number in the whole computation.
    fn reduce(&self, tasks: &[Task], round: Round, number: u32) -> Result<Found<A::Value>> {
        let (mut plan, columns) = self.select(tasks, round)?;
        progress::note_matrix(plan.reducers.len() + plan.rows.len(), plan.width);
        // The sum of 1/k² over the matrices is below 2.
        let sampled = Certainty::Bits(CERTAINTY_BITS + 1 + 2 * (number + 1).next_power_of_two().ilog2());
        let certainty = if self.settings.records { Certainty::Exact } else { sampled };
        // The yield tends to fall.
        let (rows, share) = (plan.rows.len(), 0.7 * self.yield_of_pairs);
        let mut echelon = plan.echelon(self.field(), &self.coefficients, certainty, (share * rows as f64) as usize)?;
        let leads = behead(&mut echelon.rows);
        let is_wanted = |&lead: &u32| {
            let component = self.store.packing.component(columns.monomial(lead));
            self.problem.keeps_syzygies || !self.problem.is_tracking(component)
        };
        let wanted = leads.partition_point(is_wanted);
        echelon.rows.truncate(wanted);
        let packed_leads = leads[..wanted].iter().flat_map(|&lead| columns.monomial(lead)).copied().collect();
        let layout = Layout::new(&echelon.rows);
        let record = if self.settings.records {
            let testimony = self.trace.testimony(self.field(), sampled, (&plan, &leads), &layout)?;
            plan.keep_rows(&echelon.independent);
            Some((plan, leads, testimony))
        } else {
            drop(plan);
            None
        };
        let (supports, coefficients) = (layout.monomials(|column| columns.monomial(column)), layout.fit(echelon.rows));
        Ok(Found { leads: packed_leads, layout, supports, coefficients, rows, record })
    }

    fn adopt_found(&mut self, found: Found<A::Value>) {
        self.store.extend(&found.layout, &found.leads, found.supports);
        self.coefficients.extend(found.coefficients);
        if let Some((plan, leads, testimony)) = found.record {
            self.trace.record_echelon((plan, leads), found.layout, testimony);
        }
    }
}
