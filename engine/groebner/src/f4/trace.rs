//! A recorded run of F4, to replay modulo other primes without pairs, hashing or rows that reduce to zero.

use super::fglm::Change;
use super::plan::Plan;
use super::store::{Layout, monic_tail};
use crate::linear::{Certainty, Field, SparseRow};
use m2k_arith::{Result, Scalar};

/// A way to find the tails of new polynomials.
pub enum Step {
    /// The echelon form of a matrix, with its lead columns.
    Echelon(Plan, Vec<u32>),
    Remainders(Plan),
    Change(Change),
}

#[derive(Default)]
pub struct Trace {
    /// The integer coefficients of the first polynomials of the store.
    pub inputs: Vec<Vec<Scalar>>,
    pub steps: Vec<(Step, Layout)>,
}

/// Takes the lead terms off monic rows, and returns their columns.
pub fn behead(rows: &mut [SparseRow]) -> Vec<u32> {
    rows.iter_mut().filter_map(|row| row.coefficients.pop().and(row.columns.pop())).collect()
}

impl Trace {
    /// The coefficients of every polynomial of the store; none if the run goes otherwise with this prime.
    pub fn replay(&self, field: Field) -> Result<Option<Vec<Vec<u32>>>> {
        let inputs = self.inputs.iter().map(|coefficients| monic_tail(coefficients, field.modulus));
        let Some(mut coefficients) = inputs.collect::<Option<Vec<_>>>() else { return Ok(None) };
        for (step, layout) in &self.steps {
            let rows = match step {
                Step::Echelon(plan, leads) => {
                    let mut rows = plan.echelon(field, &coefficients, Certainty::Exact)?.rows;
                    (behead(&mut rows) == *leads).then_some(rows)
                }
                Step::Remainders(plan) => Some(plan.remainders(field, &coefficients)?),
                Step::Change(change) => change.replay(field, &coefficients)?,
            };
            let Some(tails) = rows.and_then(|rows| layout.spread(rows)) else { return Ok(None) };
            coefficients.extend(tails);
        }
        Ok(Some(coefficients))
    }
}
