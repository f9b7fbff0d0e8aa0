//! The monomials that no lead term divides, where there are only finitely many.

use super::F4;
use crate::linear::Arithmetic;
use m2k_arith::Result;
use m2k_poly::{Exponents, MonomialBuf};
use std::iter::repeat_n;

/// A corner is not looked for among more monomials than this.
const LARGEST_STAIRCASE: usize = 1 << 20;

pub fn times(monomial: &Exponents, variable: usize) -> Exponents {
    let mut product = monomial.clone();
    product[variable] += 1;
    product
}

impl<A: Arithmetic> F4<A> {
    /// The standard monomials of an ideal, from 1 on; none if there are more than `limit`.
    pub(super) fn standard_monomials(&self, limit: usize) -> Result<Option<Vec<Exponents>>> {
        let variables = self.problem.ring.variables();
        let is_standard =
            |monomial: &Exponents| self.pairs.reducers(0, &self.extended(0, monomial, None)).next().is_none();
        let power = |variable| (0..variables).map(|other| if other == variable { i32::MAX } else { 0 }).collect();
        if (0..variables).any(|variable| is_standard(&power(variable))) {
            return Ok(None);
        }
        let mut monomials: Vec<Exponents> =
            [Exponents::from_iter(repeat_n(0, variables))].into_iter().filter(is_standard).collect();
        let mut next = 0;
        while let Some(monomial) = monomials.get(next).filter(|_| monomials.len() <= limit).cloned() {
            self.problem.ring.interrupt().check()?;
            let last = monomial.iter().rposition(|&exponent| exponent > 0).unwrap_or(0);
            monomials.extend((last..variables).map(|variable| times(&monomial, variable)).filter(is_standard));
            next += 1;
        }
        Ok((monomials.len() <= limit).then_some(monomials))
    }

    /// The smallest standard monomial, in a local order that goes by degree first. By Nakayama's lemma, all smaller
    /// monomials lie in the localized ideal.
    pub(super) fn highest_corner(&self) -> Result<Option<MonomialBuf>> {
        let (problem, monoid) = (&self.problem, self.problem.ring.monoid());
        let goes_by_degree = monoid.forms().first().is_some_and(|form| form.iter().all(|&weight| weight < 0));
        if !problem.is_local() || !goes_by_degree || problem.components() > 1 || !problem.ring.is_commutative() {
            return Ok(None);
        }
        let Some(monomials) = self.standard_monomials(LARGEST_STAIRCASE)? else { return Ok(None) };
        monomials.iter().try_fold(monoid.one(), |corner, next| Ok(corner.min(monoid.encode(next)?))).map(Some)
    }
}
