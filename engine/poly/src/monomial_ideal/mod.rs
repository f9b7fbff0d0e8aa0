mod covers;
mod divisors;
mod duality;

use std::iter::repeat_n;

use m2k_arith::{Interrupt, Result};

use crate::{Exponents, Matrix, Ring};
use divisors::Divisors;

/// A monomial ideal, as the exponents of its minimal generators.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MonomialIdeal {
    variables: usize,
    generators: Vec<Exponents>,
}

#[inline]
pub(crate) fn divides(a: &[i32], b: &[i32]) -> bool {
    a.iter().zip(b).all(|(a, b)| a <= b)
}

/// A bit for each variable that occurs: a quick way to rule out divisibility.
#[inline]
pub(crate) fn support_mask(exponents: &[i32]) -> u64 {
    exponents.iter().enumerate().fold(0, |mask, (variable, &e)| mask | u64::from(e > 0) << (variable % 64))
}

impl MonomialIdeal {
    pub fn new(variables: usize, monomials: impl IntoIterator<Item = Exponents>) -> Self {
        Self::minimized(variables, monomials, || false)
    }

    /// Once `gives_up` holds, the remaining monomials are left out.
    fn minimized(
        variables: usize,
        monomials: impl IntoIterator<Item = Exponents>,
        gives_up: impl Fn() -> bool,
    ) -> Self {
        let monomials: Vec<Exponents> = monomials.into_iter().collect();
        let degree = |monomial: &Exponents| monomial.iter().map(|&e| i64::from(e)).sum::<i64>();
        let mut order: Vec<(i64, usize)> = monomials.iter().map(degree).zip(0..).collect();
        order.sort_unstable();
        let (mut lower, mut generators) = (Divisors::suiting(variables, &monomials), Vec::new());
        for run in order.chunk_by(|a, b| a.0 == b.0) {
            let mut seen = rustc_hash::FxHashSet::default();
            let candidates = run.iter().take_while(|_| !gives_up()).map(|&(_, index)| &monomials[index]);
            let kept: Vec<_> =
                candidates.filter(|m| !lower.has_divisor_of(m) && (run.len() == 1 || seen.insert(*m))).collect();
            kept.iter().for_each(|monomial| lower.insert(monomial));
            generators.extend(kept.into_iter().cloned());
        }
        Self { variables, generators }
    }

    /// The monomials that vanish in `ring`, or lead its relations.
    fn relations_of(ring: &Ring) -> Vec<Exponents> {
        let leads = ring.relations().iter().filter_map(|f| Some(ring.monoid().exponents(f.lead()?.1)));
        leads.chain(ring.skew_variables().iter().map(|&variable| pure_power(ring.variables(), variable, 2))).collect()
    }

    /// For each row, the ideal of the columns' lead monomials in that row and of the ring's relations.
    pub fn of_lead_terms(matrix: &Matrix) -> Vec<Self> {
        let ring = matrix.ring();
        let mut rows = vec![Self::relations_of(ring); matrix.row_count()];
        for term in matrix.columns().iter().filter_map(|column| column.lead(ring, matrix.target())) {
            rows[term.row].push(ring.monoid().exponents(term.monomial));
        }
        rows.into_iter().map(|monomials| Self::new(ring.variables(), monomials)).collect()
    }

    pub fn variables(&self) -> usize {
        self.variables
    }

    pub fn generators(&self) -> &[Exponents] {
        &self.generators
    }

    pub fn contains(&self, monomial: &[i32]) -> bool {
        self.generators.iter().any(|generator| divides(generator, monomial))
    }

    pub fn radical(&self) -> Self {
        Self::new(self.variables, self.generators.iter().map(|g| g.iter().map(|&e| e.min(1)).collect()))
    }

    pub fn intersect(&self, other: &Self, interrupt: &Interrupt) -> Result<Self> {
        let split = |ideal: &Self, by: &Self| {
            let index = Divisors::of(by.variables, &by.generators);
            ideal.generators.iter().cloned().partition::<Vec<_>, _>(|g| index.has_divisor_of(g))
        };
        let ((mut monomials, own), (shared, others)) = (split(self, other), split(other, self));
        monomials.extend(shared);
        let (few, many) = if own.len() < others.len() { (own, others) } else { (others, own) };
        for a in &few {
            interrupt.check()?;
            monomials.extend(least_multiples(a, &many));
        }
        let intersection = Self::minimized(self.variables, monomials, || interrupt.is_set());
        interrupt.check().map(|()| intersection)
    }

    pub fn product(&self, other: &Self, interrupt: &Interrupt) -> Result<Self> {
        let mut monomials = rustc_hash::FxHashSet::<Exponents>::default();
        for a in &self.generators {
            interrupt.check()?;
            for b in &other.generators {
                let product: Option<Exponents> = a.iter().zip(b).map(|(a, b)| a.checked_add(*b)).collect();
                monomials.insert(product.ok_or(m2k_arith::Error::MonomialOverflow)?);
            }
        }
        let product = Self::minimized(self.variables, monomials, || interrupt.is_set());
        interrupt.check().map(|()| product)
    }

    /// The colon ideal by a monomial.
    pub fn quotient(&self, monomial: &[i32]) -> Self {
        let lower = |g: &Exponents| g.iter().zip(monomial).map(|(a, b)| a.saturating_sub(*b).max(0)).collect();
        Self::new(self.variables, self.generators.iter().map(lower))
    }
}

pub(crate) fn pure_power(variables: usize, variable: usize, exponent: i32) -> Exponents {
    let mut exponents = Exponents::from_iter(repeat_n(0, variables));
    exponents[variable] = exponent;
    exponents
}

/// The minimal ones among the least common multiples of `a` with the `others`.
fn least_multiples(a: &[i32], others: &[Exponents]) -> Vec<Exponents> {
    // Most of them are multiples of one that exceeds `a` in a single variable, and need not be written down.
    let (mut caps, mut rest) = (Exponents::from_iter(repeat_n(i32::MAX, a.len())), Vec::new());
    let mut singles = vec![None; a.len()];
    for b in others {
        let mut excess = (0..a.len()).filter(|&v| b[v] > a[v]);
        match (excess.next(), excess.next()) {
            (Some(v), None) if b[v] - 1 < caps[v] => (caps[v], singles[v]) = (b[v] - 1, Some(b)),
            (Some(_), None) => {}
            _ => rest.push(b),
        }
    }
    let kept = rest.into_iter().filter(|b| divides(b, &caps)).chain(singles.into_iter().flatten());
    MonomialIdeal::new(a.len(), kept.map(|b| a.iter().zip(b).map(|(a, b)| *a.max(b)).collect())).generators
}
