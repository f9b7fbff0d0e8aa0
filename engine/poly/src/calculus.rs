//! Operations that act on each term of a polynomial by itself.

use m2k_arith::{Error, Result, Scalar};
use rug::Integer;

use crate::monoid::slot;
use crate::{Exponents, Monomial, MonomialBuf, Poly, Ring};

impl Ring {
    /// Replaces each monomial, and adds up the terms that meet.
    pub fn map_monomials(&self, f: &Poly, mut change: impl FnMut(&Monomial) -> Result<MonomialBuf>) -> Result<Poly> {
        let mut terms = self.terms(f.len());
        for (c, monomial) in f.terms() {
            terms.push(c.clone(), &change(monomial)?);
        }
        Ok(self.collect(terms))
    }

    /// The variables that occur, in ascending order.
    pub fn support(&self, f: &Poly) -> Vec<usize> {
        let occurs = |&variable: &usize| f.monomials().any(|monomial| self.monoid().exponent(monomial, variable) != 0);
        (0..self.variables()).filter(occurs).collect()
    }

    /// The index of the variable that `f` is.
    pub fn variable_index(&self, f: &Poly) -> Option<usize> {
        let (_, monomial) = f.lead().filter(|(c, _)| f.len() == 1 && c.is_one())?;
        let mut occurring = self.monoid().decode(monomial).enumerate().filter(|(_, exponent)| *exponent != 0);
        match (occurring.next(), occurring.next()) {
            (Some((variable, 1)), None) => Some(variable),
            _ => None,
        }
    }

    /// The greatest exponent of a variable; none for zero.
    pub fn degree_in(&self, f: &Poly, variable: usize) -> Option<i32> {
        f.monomials().map(|monomial| self.monoid().exponent(monomial, variable)).max()
    }

    /// Applies `operator` to `f` as a differential operator.
    pub fn differentiate(&self, operator: &Poly, f: &Poly) -> Result<Poly> {
        self.lower_exponents(operator, f, true)
    }

    /// Divides each term of `f` by each term of `operator` that divides it, and adds up.
    pub fn contract(&self, operator: &Poly, f: &Poly) -> Result<Poly> {
        self.lower_exponents(operator, f, false)
    }

    fn lower_exponents(&self, operator: &Poly, f: &Poly, with_factorials: bool) -> Result<Poly> {
        let (domain, monoid) = (self.domain(), self.monoid());
        let mut terms = self.terms(f.len());
        for (a, lowering) in operator.terms() {
            self.interrupt().check()?;
            let orders = monoid.exponents(lowering);
            for (b, monomial) in f.terms() {
                let fits =
                    |(v, &order): (usize, &i32)| monoid.is_invertible(v) || order <= monoid.exponent(monomial, v);
                if !orders.iter().enumerate().all(fits) {
                    continue;
                }
                let rest = monoid.multiply(monomial, &monoid.power(lowering, -1)?)?;
                let mut c = domain.mul(a, b);
                if with_factorials {
                    for (exponent, &order) in monoid.decode(monomial).zip(&orders) {
                        for step in 0..order {
                            c = domain.mul(&c, &domain.integer(i64::from(exponent) - i64::from(step)));
                        }
                    }
                }
                terms.push(
                    if with_factorials && self.skew_sign(&rest, lowering) < 0 { domain.neg(&c) } else { c },
                    &rest,
                );
            }
        }
        self.reduce(self.collect(terms))
    }

    /// The least and greatest weights of the terms; none for zero.
    pub fn weight_range(&self, f: &Poly, weights: &[i64]) -> Option<(i64, i64)> {
        let each = f.monomials().map(|monomial| self.monoid().weight(monomial, weights));
        each.map(|weight| (weight, weight)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
    }

    /// Brings each term to the weight `goal` with a power of `variable`.
    pub fn homogenize(&self, f: &Poly, variable: usize, weights: &[i64], goal: i64) -> Result<Poly> {
        let step = weights.get(variable).copied().filter(|&step| step != 0);
        let step = step.ok_or_else(|| Error::invalid("homogenization: the variable's weight is zero"))?;
        let raise = |monomial: &Monomial| {
            let missing = goal - self.monoid().weight(monomial, weights);
            if missing % step != 0 {
                return Err(Error::invalid("homogenization impossible"));
            }
            let mut exponents = self.monoid().exponents(monomial);
            exponents[variable] = slot(i64::from(exponents[variable]) + missing / step)?;
            self.monoid().encode(&exponents)
        };
        self.reduce(self.map_monomials(f, raise)?)
    }

    /// Reverses the order of the skew variables in each term.
    pub fn antipode(&self, f: &Poly) -> Poly {
        let signed = |(c, monomial): (&Scalar, &Monomial)| {
            let count: i32 = self.skew_variables().iter().map(|&v| self.monoid().exponent(monomial, v)).sum();
            if count % 4 >= 2 { self.domain().neg(c) } else { c.clone() }
        };
        f.with_coefficients(f.terms().map(signed).collect())
    }

    /// The term with these exponents, in normal form.
    pub fn term(&self, coefficient: Scalar, exponents: &[i32]) -> Result<Poly> {
        if self.skew_variables().iter().any(|&variable| exponents.get(variable).is_some_and(|&e| e > 1)) {
            return Ok(Poly::ZERO);
        }
        let mut padded = Exponents::from(exponents);
        padded.resize(self.variables(), 0);
        self.reduce(Poly::term(coefficient, &self.monoid().encode(&padded)?))
    }

    /// A constant `c` such that `f / c` is primitive with a positive lead coefficient over ZZ and QQ, else monic.
    pub fn content(&self, f: &Poly) -> Scalar {
        let Some((lead, _)) = f.lead() else { return Scalar::ONE };
        if !matches!(self.domain(), m2k_arith::Domain::Integers | m2k_arith::Domain::Rationals) {
            return lead.clone();
        }
        let (numerators, denominator) = crate::clear_denominators(f.coefficients());
        let divisor = numerators.iter().fold(Integer::new(), |divisor, n| divisor.gcd(n));
        rug::Rational::from((if lead.is_negative() { -divisor } else { divisor }, denominator)).into()
    }

    /// `f` divided by a constant that divides each coefficient.
    pub fn divide_by_constant(&self, f: &Poly, divisor: &Scalar) -> Result<Poly> {
        if self.domain().is_field() {
            return Ok(self.scale(&self.domain().inverse(divisor)?, f));
        }
        let quotients = f.coefficients().iter().map(|c| Ok(self.domain().div_rem(c, divisor)?.0));
        Ok(f.with_coefficients(quotients.collect::<Result<_>>()?))
    }

    /// `f` divided by its content.
    pub fn normalize(&self, f: &Poly) -> Result<Poly> {
        self.divide_by_constant(f, &self.content(f))
    }
}
