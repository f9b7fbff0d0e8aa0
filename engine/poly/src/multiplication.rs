use m2k_arith::{Domain, Result, Scalar};
use smallvec::SmallVec;

use crate::monoid::multiply_in_place;
use crate::sums::{Hashed, Sums};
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
        let [f, g] = self.shorter_first([f, g]);
        match f.lead() {
            None => Ok(Poly::ZERO),
            Some((c, monomial)) if f.len() == 1 => self.mul_term(c, monomial, g),
            _ => self.sum_of_products([[f, g]]),
        }
    }

    fn shorter_first<'a>(&self, [f, g]: [&'a Poly; 2]) -> [&'a Poly; 2] {
        if f.len() > g.len() && self.is_commutative() { [g, f] } else { [f, g] }
    }

    /// The sum of the products of pairs, in the ambient ring.
    pub fn sum_of_products<'a>(&self, pairs: impl IntoIterator<Item = [&'a Poly; 2]>) -> Result<Poly> {
        let pairs = pairs.into_iter().filter(|[f, g]| !f.is_zero() && !g.is_zero());
        if self.monoid().width() == 0 {
            let mut sum = Scalar::ZERO;
            pairs.for_each(|[f, g]| self.domain().add_product(&mut sum, &f.coefficients()[0], &g.coefficients()[0]));
            return Ok(self.constant(sum));
        }
        let pairs: SmallVec<_, 4> = pairs.map(|pair| self.shorter_first(pair)).collect();
        let total = |size: fn(&[&Poly; 2]) -> usize| pairs.iter().map(size).sum::<usize>();
        let (multiples, work) = (total(|[f, _]| f.len()), total(|[f, g]| f.len() * g.len()));
        if multiples <= 2 || (multiples <= 4 && work <= SMALL_PRODUCT) {
            let mut terms = pairs.iter().flat_map(|[f, g]| f.terms().map(move |term| (term, g)));
            return terms.try_fold(Poly::ZERO, |sum, ((c, m), g)| Ok(self.add(&sum, &self.mul_term(c, m, g)?)));
        }
        let repays_packing = work > SMALL_PRODUCT && work > 2 * total(|[_, g]| g.len());
        if repays_packing
            && self.is_commutative()
            && let Some(sum) = self.packed_products(&pairs)?
        {
            return Ok(sum);
        }
        let mut sums = Sums::new(self);
        for [f, g] in pairs {
            let g = Hashed::new(g);
            f.terms().try_for_each(|term| sums.add_multiple(term, &g, 0, &mut |_| {}))?;
        }
        sums.finish()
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
    #[inline]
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

    /// The binomial theorem, for an exponent below a positive characteristic.
    fn binomial_power(&self, f: &Poly, exponent: u64) -> Result<Poly> {
        let (domain, monoid) = (self.domain(), self.monoid());
        let ([a, b], step) = ([0, 1].map(|i| &f.coefficients()[i]), monoid.quotient(f.monomial(1), f.monomial(0)));
        let (mut c, mut monomial) = (domain.pow(a, exponent)?, monoid.power(f.monomial(0), exponent as i64)?);
        let mut power = self.terms(0);
        for k in 0..exponent as i64 {
            self.interrupt().check()?;
            let [above, below] = [(b, exponent as i64 - k), (a, k + 1)].map(|(c, n)| domain.mul(c, &domain.integer(n)));
            let next = domain.div_rem(&domain.mul(&c, &above), &below)?.0;
            power.push(std::mem::replace(&mut c, next), &monomial);
            multiply_in_place(&mut monomial, &step)?;
        }
        power.push(c, &monomial);
        Ok(power.finish())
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
            let are_numbers = prime.is_some() || matches!(self.domain(), Domain::Integers | Domain::Rationals);
            if are_numbers && f.len() == 2 {
                return self.binomial_power(f, exponent);
            }
            // Unless GMP can take it as one product, a square costs more than all the steps up to it.
            if !are_numbers || self.support(f).len() > 1 {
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
