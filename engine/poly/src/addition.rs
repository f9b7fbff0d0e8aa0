use std::cmp::Ordering;

use m2k_arith::{Result, Scalar};

use crate::sums::Sums;
use crate::{Poly, Ring, Terms};

/// Up to this many summands are merged one by one.
const FEW_SUMMANDS: usize = 4;

/// Linear operations. Their results are in normal form if the coefficients form a field;
/// in a quotient over ZZ they need `Ring::reduce`.
impl Ring {
    pub fn add(&self, f: &Poly, g: &Poly) -> Poly {
        if f.is_zero() { g.clone() } else { self.merge(f, g, Scalar::clone) }
    }

    pub fn sub(&self, f: &Poly, g: &Poly) -> Poly {
        self.merge(f, g, |c| self.domain().neg(c))
    }

    /// `f + factor * g`.
    pub fn add_multiple(&self, f: &Poly, factor: &Scalar, g: &Poly) -> Poly {
        self.merge(f, g, |c| self.domain().mul(factor, c))
    }

    pub fn neg(&self, f: &Poly) -> Poly {
        f.map_coefficients(|c| self.domain().neg(c))
    }

    pub fn scale(&self, factor: &Scalar, f: &Poly) -> Poly {
        if factor.is_one() { f.clone() } else { f.map_coefficients(|c| self.domain().mul(factor, c)) }
    }

    fn merge(&self, f: &Poly, g: &Poly, adjust: impl Fn(&Scalar) -> Scalar) -> Poly {
        if g.is_zero() {
            return f.clone();
        }
        let (f, g): (&Terms, &Terms) = (f, g);
        let mut sum = self.terms(f.len() + g.len());
        let (mut i, mut j) = (0, 0);
        while i < f.len() && j < g.len() {
            let (m, n) = (f.monomial(i), g.monomial(j));
            let ordering = m.cmp(n);
            match ordering {
                Ordering::Greater => sum.push(f.coefficients[i].clone(), m),
                Ordering::Less => sum.push(adjust(&g.coefficients[j]), n),
                Ordering::Equal => sum.push(self.domain().add(&f.coefficients[i], &adjust(&g.coefficients[j])), m),
            }
            i += usize::from(ordering.is_ge());
            j += usize::from(ordering.is_le());
        }
        sum.extend_from(f, i);
        (j..g.len()).for_each(|j| sum.push(adjust(&g.coefficients[j]), g.monomial(j)));
        sum.finish()
    }

    /// The sum of many polynomials, in time linear in their terms.
    pub fn sum(&self, summands: &[Poly]) -> Result<Poly> {
        if summands.len() <= FEW_SUMMANDS {
            return Ok(summands.iter().fold(Poly::ZERO, |sum, f| self.add(&sum, f)));
        }
        let mut sums = Sums::new(self);
        for f in summands {
            self.interrupt().check()?;
            sums.add(f, &mut |_| {})?;
        }
        sums.finish()
    }

    /// The sum of terms that come in any order.
    pub fn collect(&self, terms: Terms) -> Poly {
        if terms.is_descending() {
            return terms.finish();
        }
        let mut sorted: Vec<_> = terms.terms().collect();
        sorted.sort_by(|a, b| b.1.cmp(a.1));
        let mut sum = self.terms(sorted.len());
        for run in sorted.chunk_by(|a, b| a.1 == b.1) {
            sum.push(run[1..].iter().fold(run[0].0.clone(), |total, (c, _)| self.domain().add(&total, c)), run[0].1);
        }
        sum.finish()
    }
}
