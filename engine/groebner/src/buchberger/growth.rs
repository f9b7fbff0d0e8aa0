//! Keeping coefficients small over ZZ.
//!
//! They explode while a monomial has no reducer, or only one that has not been reduced itself. So tails are reduced
//! again between rounds. And the basis over QQ, which is cheap, gives a reducer for every monomial that will ever have
//! one: its change matrix tells a multiple of each element that lies in the module over ZZ.

use super::Buchberger;
use crate::normalization::{primitive_factor, scaled};
use crate::packing::Repack;
use crate::pairs::{Horizon, Stage};
use crate::problem::Part;
use crate::{Computation, Options};
use m2k_arith::{Domain, Result, Scalar};
use m2k_poly::{Matrix, Ring, Vector};
use std::sync::Arc;

impl Buchberger {
    /// Lifts the budget. If the whole basis of these `generators` is wanted, it takes them all and adds the multiples.
    pub fn restrain_growth(&mut self, horizon: Horizon, generators: Option<&Matrix>) -> Result<()> {
        (self.budget, self.tidied) = (u64::MAX, Some(0));
        let problem = self.problem.clone();
        let is_plain = problem.tracked.rank() == 0 && problem.ring.relations().is_empty();
        let Some(generators) = generators.filter(|_| is_plain && !problem.homogeneous) else {
            return Ok(());
        };
        // A generator that came after the multiples might seem redundant.
        while self.pairs.has_generators_left() && self.step(horizon)? {}
        for vector in multiples_of_rational_basis(generators)? {
            let sugar = problem.sugar(&vector).unwrap_or(0);
            let remainder =
                self.widening(|this| this.reduce_from(&this.packing.pack_vector(&vector)?, 0, sugar, u64::MAX))?;
            if !remainder.coefficients.is_empty() {
                self.adopt(self.normalize(remainder)?, sugar, Stage::Pairs)?;
            }
        }
        Ok(())
    }

    /// Reduces the tails of the basis, if growth is restrained and there are new elements.
    pub(super) fn tidy_tails(&mut self) -> Result<()> {
        if self.tidied.is_none_or(|count| count == self.elements.len()) {
            return Ok(());
        }
        for element in self
            .pairs
            .select(Part::Basis)
            .into_iter()
            .filter(|&element| self.pairs.may_change(element))
            .collect::<Vec<_>>()
        {
            self.elements[element as usize] =
                self.widening(|this| this.reduce_from(&this.elements[element as usize], 1, 0, u64::MAX))?;
        }
        self.tidied = Some(self.elements.len());
        Ok(())
    }
}

fn multiples_of_rational_basis(generators: &Matrix) -> Result<Vec<Vector>> {
    let old = generators.ring();
    let ring = Ring::new(Domain::Rationals, old.monoid().clone(), old.interrupt().clone());
    let ring = Arc::new(ring.with_commutation(old.commutation().clone()));
    let (target, source) = (generators.target().clone(), generators.source().clone());
    let rational = Matrix::new(ring.clone(), target, source, generators.columns().to_vec());
    let mut computation = Computation::complete(&rational, Options { change_matrix: true, ..Options::default() })?;
    let (basis, change) = (computation.basis()?, computation.change_matrix()?);
    let multiple = |(element, change): (&Vector, &Vector)| {
        let factor: Scalar = primitive_factor(change.terms().map(|term| term.coefficient));
        scaled(&ring, &factor, element)
    };
    Ok(basis.columns().iter().zip(change.columns()).map(multiple).collect())
}
