//! Division of long, dense polynomials in one variable, by halves, so that most of the work is in products.

use m2k_arith::{Result, Scalar};

use crate::{Poly, Ring};

/// A shorter divisor, or a quotient of lower degree, is better taken a term at a time.
const SHORT: i32 = 24;

pub(crate) struct Halving<'a> {
    ring: &'a Ring,
    variable: usize,
}

impl<'a> Halving<'a> {
    /// None unless the method suits `f` and `g`.
    pub fn new(ring: &'a Ring, f: &Poly, g: &Poly) -> Option<Self> {
        let (monoid, domain) = (ring.monoid(), ring.domain());
        let is_plain = || ring.is_commutative() && domain.is_exact() && monoid.is_global() && !monoid.has_inverses();
        if g.len() < SHORT as usize || f.is_zero() || !is_plain() || !domain.is_unit(g.lead()?.0) {
            return None;
        }
        let [variable] = ring.support(g)[..] else { return None };
        let this = Self { ring, variable };
        let is_dense = |f: &Poly| this.degree(f) as usize <= 4 * f.len();
        let is_long = this.degree(f) - this.degree(g) > SHORT;
        (is_long && is_dense(f) && is_dense(g) && ring.support(f) == [variable]).then_some(this)
    }

    pub fn div_rem(&self, f: &Poly, g: &Poly) -> Result<(Poly, Poly)> {
        let quotient = self.quotient(f, g)?;
        let remainder = self.ring.sub(f, &self.ring.mul_ambient(&quotient, g)?);
        Ok((quotient, remainder))
    }

    fn degree(&self, f: &Poly) -> i32 {
        f.lead().map_or(-1, |(_, monomial)| self.ring.monoid().exponent(monomial, self.variable))
    }

    /// `f` times a power of the variable, less the terms whose exponent would be negative.
    fn shifted(&self, f: &Poly, exponent: i32) -> Result<Poly> {
        let monoid = self.ring.monoid();
        let kept = f.filter(|monomial| monoid.exponent(monomial, self.variable) >= -exponent);
        self.ring.mul_term(&Scalar::ONE, &monoid.power(&monoid.variable(self.variable), exponent.into())?, &kept)
    }

    fn quotient(&self, f: &Poly, g: &Poly) -> Result<Poly> {
        let (ring, excess) = (self.ring, self.degree(f) - self.degree(g));
        if excess < 0 {
            return Ok(Poly::ZERO);
        }
        // A quotient of degree k depends only on the first k + 1 coefficients.
        let shift = (excess - self.degree(g)).min(0);
        let (f, g) = (self.shifted(f, shift)?, self.shifted(g, shift)?);
        if excess <= SHORT {
            return Ok(ring.div_rem_by_terms(&f, &g)?.0);
        }
        let high = self.quotient(&self.shifted(&f, -excess / 2)?, &g)?;
        let high = self.shifted(&high, excess / 2)?;
        let low = self.quotient(&ring.sub(&f, &ring.mul_ambient(&high, &g)?), &g)?;
        Ok(ring.add(&high, &low))
    }
}
