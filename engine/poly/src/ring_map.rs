use std::sync::Arc;

use m2k_arith::{Error, Result, Scalar};
use rustc_hash::FxHashMap;

use crate::monoid::multiply_in_place;
use crate::{Monomial, Poly, Ring};

/// A substitution of polynomials for the variables of a ring. It keeps the powers that it has computed.
pub struct RingMap {
    source: Arc<Ring>,
    target: Arc<Ring>,
    images: Vec<Poly>,
    /// Variables whose images are single terms or zero, which are substituted term by term.
    simple: Vec<usize>,
    /// The others, which are substituted by Horner's rule.
    general: Vec<usize>,
    /// For each simple variable, the first powers of the coefficient of its image.
    scalar_powers: Vec<Vec<Scalar>>,
    powers: FxHashMap<(usize, i64), Poly>,
}

const TABULATED_POWERS: usize = 64;

impl RingMap {
    pub fn new(source: Arc<Ring>, target: Arc<Ring>, images: Vec<Poly>) -> Self {
        debug_assert_eq!(images.len(), source.variables());
        let is_simple = |&variable: &usize| {
            let image = &images[variable];
            let commutes = target.is_commutative() || image.as_constant().is_some();
            image.len() <= 1 && commutes && !source.monoid().is_invertible(variable)
        };
        let (simple, general) = (0..images.len()).partition(is_simple);
        let scalar_powers = vec![Vec::new(); images.len()];
        Self { source, target, images, simple, general, scalar_powers, powers: FxHashMap::default() }
    }

    /// The image of `f`, with its coefficients carried over as numbers.
    pub fn apply(&mut self, f: &Poly) -> Result<Poly> {
        let (from, to) = (self.source.domain(), self.target.domain());
        if from == to {
            return self.horner(&mut f.terms().collect::<Vec<_>>(), 0);
        }
        let coefficients = f.coefficients().iter().map(|c| to.convert(from, c)).collect::<Result<Vec<_>>>()?;
        self.horner(&mut coefficients.iter().zip(f.monomials()).collect::<Vec<_>>(), 0)
    }

    /// The image of `f`, given the images of its coefficients.
    pub fn apply_with_coefficients(&mut self, f: &Poly, coefficients: &[Poly]) -> Result<Poly> {
        let mut summands = Vec::new();
        for (c, monomial) in coefficients.iter().zip(f.monomials()) {
            let image = self.horner(&mut [(&Scalar::ONE, monomial)], 0)?;
            summands.push(self.target.mul(c, &image)?);
        }
        self.target.reduce(self.target.sum(&summands)?)
    }

    /// Substitutes for the general variables from `level` on, and for the simple ones.
    fn horner(&mut self, terms: &mut [(&Scalar, &Monomial)], level: usize) -> Result<Poly> {
        let (source, target) = (self.source.clone(), self.target.clone());
        target.interrupt().check()?;
        let occurs = |&variable: &usize| terms.iter().any(|term| source.monoid().exponent(term.1, variable) != 0);
        let Some(skipped) = self.general[level..].iter().position(occurs) else { return self.substitute_simple(terms) };
        let variable = self.general[level + skipped];
        let exponent = |term: &(&Scalar, &Monomial)| i64::from(source.monoid().exponent(term.1, variable));
        terms.sort_by_key(|term| -exponent(term));
        let (mut sum, mut previous) = (Poly::ZERO, 0);
        for run in terms.chunk_by_mut(|a, b| exponent(a) == exponent(b)) {
            let current = exponent(&run[0]);
            let raised = self.raise(sum, variable, previous - current)?;
            (sum, previous) = (target.add(&raised, &self.horner(run, level + skipped + 1)?), current);
        }
        target.reduce(self.raise(sum, variable, previous)?)
    }

    /// Multiplies on the left by a power of the image of `variable`.
    fn raise(&mut self, f: Poly, variable: usize, exponent: i64) -> Result<Poly> {
        if exponent == 0 || f.is_zero() {
            return Ok(f);
        }
        if !self.powers.contains_key(&(variable, exponent)) {
            let image = &self.images[variable];
            let base = if exponent < 0 { self.target.invert_term(image)? } else { image.clone() };
            self.powers.insert((variable, exponent), self.target.pow(&base, exponent.unsigned_abs())?);
        }
        self.target.mul(&self.powers[&(variable, exponent)], &f)
    }

    fn substitute_simple(&mut self, terms: &[(&Scalar, &Monomial)]) -> Result<Poly> {
        let (domain, monoid) = (self.target.domain(), self.target.monoid());
        let (mut result, mut constant) = (self.target.terms(0), Scalar::ZERO);
        let mut image = monoid.one();
        'terms: for &(c, monomial) in terms {
            let (mut c, mut is_constant) = (c.clone(), true);
            image.fill(0);
            for &variable in &self.simple {
                let exponent = self.source.monoid().exponent(monomial, variable) as usize;
                if exponent == 0 {
                    continue;
                }
                let Some((factor, base)) = self.images[variable].lead() else { continue 'terms };
                if exponent > TABULATED_POWERS {
                    c = domain.mul(&c, &domain.pow(factor, exponent as u64)?);
                } else if !factor.is_one() {
                    let powers = &mut self.scalar_powers[variable];
                    while powers.len() < exponent {
                        powers.push(powers.last().map_or_else(|| factor.clone(), |last| domain.mul(last, factor)));
                    }
                    c = domain.mul(&c, &powers[exponent - 1]);
                }
                if base.iter().any(|&slot| slot != 0) {
                    is_constant = false;
                    match exponent {
                        1 => multiply_in_place(&mut image, base)?,
                        _ => multiply_in_place(&mut image, &monoid.power(base, exponent as i64)?)?,
                    }
                }
            }
            if is_constant { constant = domain.add(&constant, &c) } else { result.push(c, &image) }
        }
        result.push(constant, &monoid.one());
        self.target.reduce(self.target.collect(result))
    }
}

impl Ring {
    /// The inverse of a term whose coefficient and variables have inverses.
    pub fn invert_term(&self, f: &Poly) -> Result<Poly> {
        let (c, monomial) = f.lead().ok_or(Error::DivisionByZero)?;
        let mut exponents = self.monoid().decode(monomial).enumerate();
        if f.len() > 1 || exponents.any(|(variable, e)| e != 0 && !self.monoid().is_invertible(variable)) {
            return Err(Error::invalid("expected a unit"));
        }
        Ok(Poly::term(self.domain().inverse(c)?, &self.monoid().power(monomial, -1)?))
    }

    /// Carries `f` from `source`, with the same coefficients, by sending its variable `i` to `places[i]`.
    ///
    /// The variables that occur must have places, in an order that does not matter to their product.
    pub fn rename(&self, source: &Ring, f: &Poly, places: impl Fn(usize) -> Option<usize>) -> Result<Option<Poly>> {
        let mut terms = self.terms(f.len());
        let (mut exponents, mut image) = (vec![0; self.variables()], self.monoid().one());
        for (c, monomial) in f.terms() {
            exponents.fill(0);
            for (variable, exponent) in source.monoid().decode(monomial).enumerate().filter(|(_, e)| *e != 0) {
                let Some(place) = places(variable) else { return Ok(None) };
                exponents[place] = exponent;
            }
            self.monoid().encode_into(&exponents, &mut image)?;
            terms.push(c.clone(), &image);
        }
        self.reduce(self.collect(terms)).map(Some)
    }
}
