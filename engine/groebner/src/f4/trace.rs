//! A recorded run of F4, to replay modulo other primes without pairs, hashing or rows that reduce to zero.

use super::plan::Plan;
use super::store::{Layout, monic_tail};
use crate::linear::{self, Certainty, Field, SparseRow};
use m2k_arith::{Result, Scalar};

/// One matrix, and the polynomials that it added to the store.
pub struct Step {
    pub plan: Plan,
    /// The lead columns of its echelon form; none if it only reduced tails.
    pub leads: Option<Vec<u32>>,
    pub layout: Layout,
}

#[derive(Default)]
pub struct Trace {
    /// The integer coefficients of the first polynomials of the store.
    pub inputs: Vec<Vec<Scalar>>,
    pub steps: Vec<Step>,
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
        for Step { plan, leads, layout } in &self.steps {
            let mut rows = plan.with_matrix(&coefficients, field.modulus, |matrix| match leads {
                Some(_) => linear::echelon(field, matrix, Certainty::Exact).map(|echelon| echelon.rows),
                None => linear::remainders(field, matrix),
            })?;
            let has_same_leads = leads.as_ref().is_none_or(|leads| *leads == behead(&mut rows));
            let Some(tails) = has_same_leads.then(|| layout.spread(rows)).flatten() else { return Ok(None) };
            coefficients.extend(tails);
        }
        Ok(Some(coefficients))
    }
}
