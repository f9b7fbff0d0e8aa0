//! A recorded run of F4, to replay modulo other primes without pairs, hashing or rows that reduce to zero.

use super::fglm::Change;
use super::plan::Plan;
use super::store::{Layout, monic_tail};
use crate::linear::{Certainty, Field, Modulus, SparseRow};
use crate::parallel;
use m2k_arith::{Result, Scalar};

/// The tail of each polynomial of the store.
pub type Tails = Vec<Vec<u32>>;

/// A way to find the tails of new polynomials.
pub enum Step {
    /// The echelon form of a matrix, with its lead columns.
    Echelon(Plan, Vec<u32>),
    Remainders(Plan),
    Change(Change),
}

/// A run modulo another prime that keeps in step with the recorded one. It reduces whole matrices, and so is as
/// good a check as a run of its own, without the work on monomials.
#[derive(Clone)]
pub struct Witness {
    pub modulus: Modulus,
    tails: Tails,
    steps: usize,
}

impl Witness {
    pub fn new(modulus: Modulus) -> Self {
        Self { modulus, tails: Tails::new(), steps: 0 }
    }
}

#[derive(Default)]
pub struct Trace {
    /// The integer coefficients of the first polynomials of the store.
    pub inputs: Vec<Vec<Scalar>>,
    pub steps: Vec<(Step, Layout)>,
    /// There are none once one of them has disagreed.
    pub witnesses: Vec<Witness>,
}

/// Takes the lead terms off monic rows, and returns their columns.
pub fn behead<T>(rows: &mut [SparseRow<T>]) -> Vec<u32> {
    rows.iter_mut().filter_map(|row| row.coefficients.pop().and(row.columns.pop())).collect()
}

/// The tails of the echelon form, if it has these leads.
fn echelon_tails(
    field: Field,
    (plan, leads): (&Plan, &[u32]),
    tails: &Tails,
    certainty: Certainty,
) -> Result<Option<Vec<SparseRow>>> {
    let mut rows = plan.echelon(field, tails, certainty, leads.len())?.rows;
    Ok((behead(&mut rows) == leads).then_some(rows))
}

impl Trace {
    /// The tails modulo the witness's prime; none if the run goes otherwise with that.
    pub fn replay<A>(&self, setting: Field<A>, mut witness: Witness) -> Result<Option<Tails>> {
        Ok(self.catch_up(setting, &mut witness)?.then_some(witness.tails))
    }

    fn catch_up<A>(&self, setting: Field<A>, witness: &mut Witness) -> Result<bool> {
        let (field, tails) = (setting.over(&witness.modulus), &mut witness.tails);
        for input in self.inputs.iter().skip(tails.len()) {
            let Some(tail) = monic_tail(input, field.arithmetic) else { return Ok(false) };
            tails.push(tail);
        }
        for (step, layout) in &self.steps[witness.steps..] {
            let rows = match step {
                Step::Echelon(plan, leads) => echelon_tails(field, (plan, leads), tails, Certainty::Exact)?,
                Step::Remainders(plan) => Some(plan.remainders(field, tails)?),
                Step::Change(change) => change.replay(field, tails)?,
            };
            let Some(found) = rows.and_then(|rows| layout.spread(rows)) else { return Ok(false) };
            tails.extend(found);
            witness.steps += 1;
        }
        Ok(true)
    }

    /// Has the witnesses do the steps that they have not seen. If one of them cannot, all are dismissed.
    pub fn bring_up_to_date<A>(&mut self, setting: Field<A>) -> Result<()> {
        let mut witnesses = std::mem::take(&mut self.witnesses);
        let all_agree = witnesses.iter_mut().try_fold(true, |all, witness| Ok(all && self.catch_up(setting, witness)?));
        self.witnesses = if all_agree == Ok(false) { Vec::new() } else { witnesses };
        all_agree.map(drop)
    }

    /// What each witness, which is up to date, makes of a whole matrix; none if one of them finds another shape.
    pub fn testimony<A: Sync>(
        &self,
        setting: Field<A>,
        certainty: Certainty,
        (plan, leads): (&Plan, &[u32]),
        layout: &Layout,
    ) -> Result<Option<Vec<Tails>>> {
        let is_parallel = setting.threads_for(6 * plan.terms() + 100 * plan.width) > 1;
        let found = parallel::map(is_parallel, self.witnesses.iter().collect(), |witness| {
            let rows = echelon_tails(setting.over(&witness.modulus), (plan, leads), &witness.tails, certainty)?;
            Ok(rows.and_then(|rows| layout.spread(rows)))
        })?;
        Ok(found.into_iter().collect())
    }

    /// Records the independent rows of a matrix, and the testimony about it.
    pub fn record_echelon(&mut self, (plan, leads): (Plan, Vec<u32>), layout: Layout, testimony: Option<Vec<Tails>>) {
        if !layout.is_empty() {
            self.steps.push((Step::Echelon(plan, leads), layout));
        }
        self.witnesses.truncate(testimony.as_ref().map_or(0, Vec::len));
        for (witness, tails) in self.witnesses.iter_mut().zip(testimony.into_iter().flatten()) {
            witness.tails.extend(tails);
            witness.steps = self.steps.len();
        }
    }
}
