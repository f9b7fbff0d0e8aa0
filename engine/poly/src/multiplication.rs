use m2k_arith::{Domain, Result, Scalar};

use crate::monoid::multiply_in_place;
use crate::{Commutation, Exponents, Monomial, Poly, Ring, Terms};

/// Up to this many pairs of terms, packing costs more than it saves.
const SMALL_PRODUCT: usize = 32;

impl Ring {
    /// The product, in normal form.
    pub fn mul(&self, f: &Poly, g: &Poly) -> Result<Poly> {
        self.reduce(self.mul_ambient(f, g)?)
    }

    /// The product in the ambient ring: the relations are not applied.
    pub fn mul_ambient(&self, f: &Poly, g: &Poly) -> Result<Poly> {
        if f.len() > g.len() && self.is_commutative() {
            return self.mul_ambient(g, f);
        }
        match f.lead() {
            None => Ok(Poly::ZERO),
            Some((c, monomial)) if f.len() == 1 => self.mul_term(c, monomial, g),
            _ if self.is_commutative() && f.len() > 2 && f.len() * g.len() > SMALL_PRODUCT => {
                self.mul_packed(f, g)?.map_or_else(|| self.mul_termwise(f, g), Ok)
            }
            _ => self.mul_termwise(f, g),
        }
    }

    fn mul_termwise(&self, f: &Poly, g: &Poly) -> Result<Poly> {
        // Summing in batches bounds the memory by a multiple of the result's.
        const BATCH: usize = 64;
        let mut summands = Vec::new();
        for (c, monomial) in f.terms() {
            summands.push(self.mul_term(c, monomial, g)?);
            if summands.len() == BATCH {
                summands = vec![self.sum(&summands)?];
            }
        }
        self.sum(&summands)
    }

    /// The product in the ambient ring of a term, on the left, and a polynomial.
    pub fn mul_term(&self, coefficient: &Scalar, monomial: &Monomial, f: &Poly) -> Result<Poly> {
        if monomial.iter().all(|&slot| slot == 0) {
            return Ok(self.scale(coefficient, f));
        }
        let (domain, monoid) = (self.domain(), self.monoid());
        let mut product = self.terms(f.len());
        let mut shifted = monoid.one();
        for (c, right) in f.terms() {
            let mut c = domain.mul(coefficient, c);
            match self.commutation() {
                Commutation::Commutative => {}
                Commutation::Skew(_) => match self.skew_sign(monomial, right) {
                    0 => continue,
                    1 => {}
                    _ => c = domain.neg(&c),
                },
                Commutation::Weyl { pairs, homogenizer } => {
                    self.push_weyl_product(&mut product, c, (monomial, right), pairs, *homogenizer)?;
                    continue;
                }
            }
            shifted.copy_from_slice(right);
            multiply_in_place(&mut shifted, monomial)?;
            product.push(c, &shifted);
        }
        Ok(if matches!(self.commutation(), Commutation::Weyl { .. }) {
            self.collect(product)
        } else {
            product.finish()
        })
    }

    /// The sign of sorting the skew variables of `left * right`, or 0 if one is repeated.
    pub fn skew_sign(&self, left: &Monomial, right: &Monomial) -> i32 {
        let (mut passed, mut swaps) = (0, 0);
        for &variable in self.skew_variables() {
            match (self.monoid().exponent(left, variable) > 0, self.monoid().exponent(right, variable) > 0) {
                (true, true) => return 0,
                (true, false) => swaps += passed,
                (false, true) => passed += 1,
                (false, false) => {}
            }
        }
        if swaps % 2 == 0 { 1 } else { -1 }
    }

    /// Leibniz's rule: d^a x^b is the sum over k of k! C(a,k) C(b,k) x^(b-k) d^(a-k).
    fn push_weyl_product(
        &self,
        product: &mut Terms,
        coefficient: Scalar,
        (left, right): (&Monomial, &Monomial),
        pairs: &[(usize, usize)],
        homogenizer: Option<usize>,
    ) -> Result<()> {
        let (domain, monoid) = (self.domain(), self.monoid());
        let mut terms: Vec<(Scalar, Exponents)> = vec![(coefficient, monoid.exponents(&monoid.multiply(left, right)?))];
        for &(x, d) in pairs {
            let (a, b) = (monoid.exponent(left, d), monoid.exponent(right, x));
            let (earlier, mut multiplier) = (terms.len(), rug::Integer::from(1));
            for k in 1..=a.min(b) {
                self.interrupt().check()?;
                multiplier = multiplier * (a - k + 1) * (b - k + 1) / k;
                let factor = domain.reduce(&multiplier.clone().into());
                for i in 0..earlier {
                    let mut exponents = terms[i].1.clone();
                    exponents[x] -= k;
                    exponents[d] -= k;
                    if let Some(h) = homogenizer {
                        exponents[h] = crate::monoid::slot(i64::from(exponents[h]) + 2 * i64::from(k))?;
                    }
                    terms.push((domain.mul(&terms[i].0, &factor), exponents));
                }
            }
        }
        for (c, exponents) in terms {
            product.push(c, &monoid.encode(&exponents)?);
        }
        Ok(())
    }

    pub fn pow(&self, f: &Poly, exponent: u64) -> Result<Poly> {
        if let Some((c, monomial)) = f.lead()
            && f.len() == 1
            && self.is_commutative()
            && self.relations().is_empty()
        {
            let monomial = self.monoid().power(monomial, i64::try_from(exponent).unwrap_or(i64::MAX))?;
            return Ok(Poly::term(self.domain().pow(c, exponent)?, &monomial));
        }
        let mut power = self.reduce(self.one())?;
        if self.is_commutative() && self.relations().is_empty() && exponent > 2 && !f.is_zero() {
            // In each slot the extreme terms survive, so an overflow shows before any work is done.
            for monomial in f.monomials() {
                self.monoid().power(monomial, i64::try_from(exponent).unwrap_or(i64::MAX))?;
            }
            let prime = if let Domain::Prime(field) = self.domain() { Some(u64::from(field.prime())) } else { None };
            if let Some(p) = prime.filter(|&p| p <= exponent) {
                let frobenius = self.map_monomials(f, |monomial| self.monoid().power(monomial, p as i64))?;
                return self.mul(&self.pow(&frobenius, exponent / p)?, &self.pow(f, exponent % p)?);
            }
            // With several variables or growing coefficients, a square costs more than all the steps up to it.
            if prime.is_none() || (f.len() > 2 && self.support(f).len() > 1) {
                for _ in 0..exponent {
                    self.interrupt().check()?;
                    power = self.mul(f, &power)?;
                }
                return Ok(power);
            }
        }
        for bit in (0..u64::BITS - exponent.leading_zeros()).rev() {
            power = self.mul(&power, &power)?;
            if exponent >> bit & 1 == 1 {
                power = self.mul(&power, f)?;
            }
        }
        Ok(power)
    }
}
