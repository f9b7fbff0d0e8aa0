use std::collections::BTreeMap;

use m2k_arith::{Error, Result, Scalar};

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
        self.divide_terms(f, divisors, |_, _| {})
    }

    /// `(q, r)` with `f = q * g + r` in the ambient ring, and no term of `r` reducible by `g`.
    pub fn div_rem(&self, f: &Poly, g: &Poly) -> Result<(Poly, Poly)> {
        let mut quotient = self.terms(0);
        let remainder = self.divide_terms(f, std::slice::from_ref(g), |c, monomial| quotient.push(c, monomial))?;
        Ok((self.collect(quotient), remainder))
    }

    /// Division with remainder where some variables are less than 1 or have inverses. Unless it is exact, lead terms
    /// are cancelled while the quotient's terms stay within the range of total degrees that an exact one would have.
    pub fn bounded_div_rem(&self, f: &Poly, g: &Poly) -> Result<(Poly, Poly)> {
        if let Some(quotient) = self.exact_quotient(f, g)? {
            return Ok((quotient, Poly::ZERO));
        }
        let (monoid, ones) = (self.monoid(), vec![1; self.variables()]);
        let (Some((lead_coefficient, lead)), Some(above), Some(below)) =
            (g.lead(), self.weight_range(f, &ones), self.weight_range(g, &ones))
        else {
            return Err(Error::DivisionByZero);
        };
        let spread = (above.1 - above.0) + (below.1 - below.0);
        let (mut quotient, mut remainder, inverse) = (self.terms(0), f.clone(), monoid.power(lead, -1)?);
        let start = monoid.exponents(f.monomial(0));
        while let Some((c, monomial)) = remainder.lead() {
            self.interrupt().check()?;
            let shift = monoid.multiply(monomial, &inverse)?;
            let is_near = monoid.decode(monomial).zip(&start).all(|(a, b)| i64::from(a.abs_diff(*b)) <= spread);
            let is_within = (above.0 - below.0..=above.1 - below.1).contains(&monoid.weight(&shift, &ones));
            let exists = monoid.encode(&monoid.exponents(&shift)).is_ok();
            let Some(factor) = self.domain().divide(c, lead_coefficient)?.filter(|_| exists && is_within && is_near)
            else {
                break;
            };
            remainder = self.sub(&remainder, &self.mul_term(&factor, &shift, g)?);
            quotient.push(factor, &shift);
        }
        Ok((self.collect(quotient), remainder))
    }

    /// `f / g` in the ambient ring, if `g` divides `f`. It works in any order, and with negative exponents.
    pub fn exact_quotient(&self, f: &Poly, g: &Poly) -> Result<Option<Poly>> {
        if let Some(constant) = g.as_constant().filter(|c| c.is_zero() || self.domain().is_unit(c)) {
            return self.divide_by_constant(f, &constant).map(Some);
        }
        if self.monoid().is_global() && !self.monoid().has_inverses() {
            let (quotient, remainder) = self.div_rem(f, g)?;
            return Ok(remainder.is_zero().then_some(quotient));
        }
        let ((a, f), (b, g)) = (self.monomial_content(f)?, self.monomial_content(g)?);
        let monoid = Monoid::new(MonomialOrder::grevlex(self.variables()));
        let global = Self::new(self.domain().clone(), monoid, self.interrupt().clone());
        let [f, g] = [f, g].map(|f| global.rename(self, &f, Some).map(Option::unwrap_or_default));
        let Some(quotient) = global.exact_quotient(&f?, &g?)? else { return Ok(None) };
        let quotient = self.ambient().rename(&global, &quotient, Some)?.unwrap_or_default();
        let shift = self.monoid().multiply(&a, &self.monoid().power(&b, -1)?)?;
        let exists = quotient.is_zero() || self.monoid().encode(&self.monoid().exponents(&shift)).is_ok();
        exists.then(|| self.mul_term(&Scalar::ONE, &shift, &quotient)).transpose()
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
        let mut pending: BTreeMap<MonomialBuf, Scalar> = f.terms().map(|(c, m)| (m.into(), c.clone())).collect();
        let mut remainder = self.terms(0);
        while let Some((monomial, mut coefficient)) = pending.pop_last() {
            self.interrupt().check()?;
            for divisor in divisors {
                if coefficient.is_zero() {
                    break;
                }
                let Some((lead_coefficient, lead)) = divisor.lead().filter(|(_, lead)| monoid.divides(lead, &monomial))
                else {
                    continue;
                };
                let shift = monoid.quotient(&monomial, lead);
                let (mut factor, rest) = domain.div_rem(&coefficient, lead_coefficient)?;
                if self.skew_sign(&shift, lead) < 0 {
                    factor = domain.neg(&factor);
                }
                for (c, m) in self.mul_term(&factor, &shift, divisor)?.terms().skip(1) {
                    let entry = pending.entry(m.into()).or_default();
                    *entry = domain.sub(entry, c);
                }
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
