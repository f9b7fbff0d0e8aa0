use std::collections::BinaryHeap;

use m2k_arith::{Error, Result, Scalar};

use crate::sums::{Hashed, Sums};
use crate::univariate_division::Halving;
use crate::{Monoid, MonomialBuf, MonomialOrder, Poly, Ring};

impl Ring {
    /// The normal form modulo the relations of the ring.
    #[inline]
    pub fn reduce(&self, f: Poly) -> Result<Poly> {
        if self.relations().is_empty() { Ok(f) } else { self.remainder(&f, self.relations()) }
    }

    /// The remainder of the division algorithm in the ambient ring.
    pub fn remainder(&self, f: &Poly, divisors: &[Poly]) -> Result<Poly> {
        let leads = || divisors.iter().filter_map(Poly::lead);
        if !f.monomials().any(|monomial| leads().any(|(_, lead)| self.monoid().divides(lead, monomial))) {
            return Ok(f.clone());
        }
        if let [g] = divisors
            && let Some(halving) = Halving::new(self, f, g)
        {
            return Ok(halving.div_rem(f, g)?.1);
        }
        self.divide_terms(f, divisors, |_, _| {})
    }

    /// `(q, r)` with `f = q * g + r` in the ambient ring, and no term of `r` reducible by `g`.
    ///
    /// Where the order would not let the division end, it is done on polynomials in GRevLex, after the variables
    /// that have inverses are factored out. Either way `r` is zero exactly if `g` divides `f`.
    pub fn div_rem(&self, f: &Poly, g: &Poly) -> Result<(Poly, Poly)> {
        let monoid = self.monoid();
        if monoid.is_global() && !monoid.has_inverses() {
            return Halving::new(self, f, g)
                .map_or_else(|| self.div_rem_by_terms(f, g), |halving| halving.div_rem(f, g));
        }
        let global = Monoid::new(MonomialOrder::grevlex(self.variables()));
        let global = Self::new(self.domain().clone(), global, self.interrupt().clone());
        let global = global.with_commutation(self.commutation().clone());
        let unit_and_rest = |f: &Poly| {
            let content = monoid.exponents(&self.monomial_content(f)?.0);
            let exponents = content.iter().enumerate().map(|(v, &e)| if monoid.is_invertible(v) { e } else { 0 });
            let unit = monoid.encode(&exponents.collect::<Vec<_>>())?;
            let rest = self.mul_term(&Scalar::ONE, &monoid.power(&unit, -1)?, f)?;
            Ok((unit, global.rename(self, &rest, Some)?.unwrap_or_default()))
        };
        let ((a, f), (b, g)) = (unit_and_rest(f)?, unit_and_rest(g)?);
        let (quotient, remainder) = global.div_rem(&f, &g)?;
        let ambient = self.ambient();
        let back =
            |f, unit: &[i32]| self.mul_term(&Scalar::ONE, unit, &ambient.rename(&global, f, Some)?.unwrap_or_default());
        Ok((back(&quotient, &monoid.multiply(&a, &monoid.power(&b, -1)?)?)?, back(&remainder, &a)?))
    }

    pub(crate) fn div_rem_by_terms(&self, f: &Poly, g: &Poly) -> Result<(Poly, Poly)> {
        let mut quotient = self.terms(0);
        let remainder = self.divide_terms(f, std::slice::from_ref(g), |c, monomial| quotient.push(c, monomial))?;
        Ok((self.collect(quotient), remainder))
    }

    /// `f / g` in the ambient ring, if `g` divides `f`.
    pub fn exact_quotient(&self, f: &Poly, g: &Poly) -> Result<Option<Poly>> {
        if let Some(constant) = g.as_constant().filter(|c| c.is_zero() || self.domain().is_unit(c)) {
            return self.divide_by_constant(f, &constant).map(Some);
        }
        let (quotient, remainder) = self.div_rem(f, g)?;
        Ok(remainder.is_zero().then_some(quotient))
    }

    /// `f / g` in the ambient ring, where `g` is known to divide `f`.
    pub fn divide_by_factor(&self, f: &Poly, g: &Poly) -> Result<Poly> {
        self.exact_quotient(f, g)?.ok_or_else(|| Error::invalid("expected an exact division"))
    }

    /// The greatest monomial that divides every term without negative exponents, and `f` divided by it.
    pub fn monomial_content(&self, f: &Poly) -> Result<(MonomialBuf, Poly)> {
        let monoid = self.monoid();
        let least = |variable| f.monomials().map(|monomial| monoid.exponent(monomial, variable)).min().unwrap_or(0);
        let content = monoid.encode(&(0..self.variables()).map(least).collect::<Vec<_>>())?;
        if content.iter().all(|&slot| slot == 0) {
            return Ok((content, f.clone()));
        }
        let inverse = monoid.power(&content, -1)?;
        Ok((content, self.map_monomials(f, |monomial| monoid.multiply(monomial, &inverse))?))
    }

    /// Divides from the greatest term down, and tells `record` of each term of a quotient.
    fn divide_terms(&self, f: &Poly, divisors: &[Poly], mut record: impl FnMut(Scalar, &[i32])) -> Result<Poly> {
        let (domain, monoid) = (self.domain(), self.monoid());
        if !monoid.is_global() && !divisors.iter().all(|g| g.len() <= 1 || self.has_positive_degree_form(g)) {
            return Err(Error::unsupported("division by an inhomogeneous polynomial in a local order"));
        }
        let support =
            |m: &[i32]| monoid.decode(m).zip(0..).fold(0u64, |bits, (e, v)| bits | u64::from(e > 0) << (v % 64));
        let leads: Vec<_> = divisors.iter().filter_map(|g| Some((g, g.lead()?, support(g.lead()?.1)))).collect();
        let mut hashed: Vec<Option<Hashed>> = leads.iter().map(|_| None).collect();
        let (mut pending, mut queue) = (Sums::new(self), BinaryHeap::<MonomialBuf>::new());
        pending.add(f, &mut |monomial| queue.push(monomial.into()))?;
        let mut remainder = self.terms(0);
        while let Some(monomial) = queue.pop() {
            let (mut coefficient, absent) = (pending.take(&monomial), !support(&monomial));
            for (&(divisor, (lead_coefficient, lead), needed), hashed) in leads.iter().zip(&mut hashed) {
                if coefficient.is_zero() {
                    break;
                }
                if needed & absent != 0 || !monoid.divides(lead, &monomial) {
                    continue;
                }
                let shift = monoid.quotient(&monomial, lead);
                let (quotient, rest) = domain.div_rem(&coefficient, lead_coefficient)?;
                if quotient.is_zero() {
                    continue;
                }
                let mut factors = [domain.neg(&quotient), quotient];
                if self.skew_sign(&shift, lead) < 0 {
                    factors.reverse();
                }
                let ([negated, factor], divisor) = (factors, hashed.get_or_insert_with(|| Hashed::new(divisor)));
                pending.add_multiple((&negated, &shift), divisor, 1, &mut |monomial| queue.push(monomial.into()))?;
                record(factor, &shift);
                coefficient = rest;
            }
            remainder.push(coefficient, &monomial);
        }
        Ok(remainder.finish())
    }

    /// Whether all terms have one total degree, or one degree of a positive grading, so that division ends.
    fn has_positive_degree_form(&self, f: &Poly) -> bool {
        let mut totals = f.monomials().map(|monomial| self.monoid().decode(monomial).map(i64::from).sum::<i64>());
        let first = totals.next();
        totals.all(|total| Some(total) == first) || (self.monoid().heft().is_some() && self.is_homogeneous(f))
    }
}
