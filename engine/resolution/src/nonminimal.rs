//! Schreyer's resolution over a prime field: a whole frame, whose maps are found a level at a time on demand.

use crate::Extent;
use crate::betti::{has_frames, is_positively_graded};
use crate::differentials::{Step, Tails, first_tails};
use crate::frame::{Frame, Purpose};
use crate::monomials::Monomials;
use m2k_arith::{Domain, Error, Result, Scalar};
use m2k_groebner::linear::{Field, Modulus};
use m2k_poly::{FreeModule, Matrix, Ring, Vector};
use std::collections::BTreeMap;
use std::sync::Arc;

pub struct FrameMaps {
    ring: Arc<Ring>,
    modulus: Modulus,
    length: usize,
    frame: Frame,
    monomials: Monomials,
    /// Those of the levels from one on that are known.
    tails: Vec<Tails>,
}

impl FrameMaps {
    /// None for rings and limits that frames do not cover.
    pub fn new(presentation: &Matrix, extent: Extent, is_basis: bool) -> Result<Option<Self>> {
        let ring = presentation.ring();
        let Domain::Prime(field) = ring.domain() else { return Ok(None) };
        let is_cut = extent.slanted_degree.is_some() && is_positively_graded(presentation);
        if !has_frames(ring) || !ring.monoid().is_global() || is_cut {
            return Ok(None);
        }
        let basis = if is_basis { presentation.clone() } else { m2k_groebner::basis(presentation)? };
        let (modulus, length) = (Modulus::new(field.prime()), extent.length.unwrap_or(usize::MAX));
        let frame = Frame::new(&basis, length, i64::MAX, Purpose::Maps)?;
        let first = first_tails(&frame, &modulus).ok_or(Error::invalid("a lead coefficient is zero"))?;
        Ok(Some(Self {
            ring: ring.clone(),
            modulus,
            length,
            monomials: frame.monomials.clone(),
            frame,
            tails: vec![first],
        }))
    }

    /// Those after the first.
    pub fn modules(&self) -> impl Iterator<Item = FreeModule> {
        let levels = self.frame.levels[1..].iter().take(self.length).take_while(|level| !level.leads.is_empty());
        levels.map(|level| FreeModule::new(level.degrees.iter().cloned()))
    }

    pub fn differential(&mut self, index: usize, modules: &[FreeModule]) -> Result<Matrix> {
        while self.tails.len() < index {
            let known = self.tails.len();
            let step = Step::new(&self.frame, known + 1, &self.tails[known - 1], Field::of(&self.ring, &self.modulus));
            self.tails.push(step.images(&mut self.monomials, |_| true)?);
        }
        let columns = (0..self.frame.levels[index].leads.len()).map(|element| self.image(index, element));
        let columns = columns.collect::<Result<_>>()?;
        Ok(Matrix::new(self.ring.clone(), modules[index - 1].clone(), modules[index].clone(), columns))
    }

    fn image(&self, level: usize, element: usize) -> Result<Vector> {
        self.ring.interrupt().check()?;
        let lead = [(self.frame.levels[level].leads[element], 1)];
        let mut rows = BTreeMap::new();
        for (term, coefficient) in lead.iter().chain(self.tails[level - 1].of(element as u32)) {
            let monomial = self.ring.monoid().encode(self.monomials.exponents(term.monomial))?;
            let row = rows.entry(term.component as usize).or_insert_with(|| self.ring.terms(1));
            row.push(Scalar::from(i64::from(*coefficient)), &monomial);
        }
        Ok(rows.into_iter().map(|(row, terms)| (row, self.ring.collect(terms))).collect())
    }
}
