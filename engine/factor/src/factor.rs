use m2k_arith::{Error, Result};
use m2k_flint::{interruptibly, multivariate};
use m2k_poly::{Poly, Ring};

use crate::bridge::{Flint, OverField, Unfolded, exceeds};
use crate::gcd::require_exact_commutative;
use crate::{Fractions, Residues, algebraic, binomials, interpolation};

/// `unit` times the powers of `factors`, which are irreducible, normalised as by `Ring::normalize`, and ascending.
///
/// Over ZZ, `unit` is any integer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Factorization {
    pub unit: Poly,
    pub factors: Vec<(Poly, u64)>,
}

pub fn factor(ring: &Ring, f: &Poly) -> Result<Factorization> {
    require_exact_commutative(ring)?;
    let Some((lead, _)) = f.lead() else { return Ok(Factorization { unit: Poly::ZERO, factors: Vec::new() }) };
    if !ring.relations().is_empty() {
        let over = OverField::new(ring)?;
        let found = factor(&over.folded, &over.fold(f)?)?;
        let factors = found.factors.iter().map(|(f, count)| Ok((over.unfold(f)?, *count))).collect::<Result<_>>()?;
        return Ok(Factorization { unit: over.unfold(&found.unit)?, factors });
    }
    let (domain, monoid) = (ring.domain(), ring.monoid());
    let (common, rest) = ring.monomial_content(f)?;
    let (mut factors, mut unit_exponents) = (Vec::new(), monoid.exponents(&common));
    for (variable, exponent) in unit_exponents.iter_mut().enumerate() {
        if *exponent > 0 && !monoid.is_invertible(variable) {
            factors.push((ring.variable(variable), std::mem::take(exponent) as u64));
        }
    }
    let mut constant = lead.clone();
    for (factor, count) in if rest.len() > 1 { irreducibles(ring, &rest)? } else { Vec::new() } {
        let factor = ring.normalize(&factor)?;
        if factor.as_constant().is_none() {
            constant = domain.div_rem(&constant, &domain.pow(&factor.coefficients()[0], count)?)?.0;
            factors.push((factor, count));
        }
    }
    factors.sort_by(|a, b| ring.compare(&a.0, &b.0));
    Ok(Factorization { unit: ring.term(constant, &unit_exponents)?, factors })
}

/// The factors up to constants, possibly with constants among them.
fn irreducibles(ring: &Ring, f: &Poly) -> Result<Vec<(Poly, u64)>> {
    if binomials::is_evidently_irreducible(ring, f) {
        return Ok(vec![(f.clone(), 1)]);
    }
    if let Some(found) = binomials::cyclotomic_factors(ring, f)? {
        return Ok(found);
    }
    if let Some(found) = interpolation::irreducibles(ring, f)? {
        return Ok(found);
    }
    if let Some(flint) = Flint::new(ring) {
        let (coefficients, variables, terms) = (flint.coefficients.clone(), ring.variables(), flint.export(f));
        let is_large = exceeds(ring, f, 20, 20);
        let found =
            interruptibly(ring.interrupt(), is_large, move || multivariate::factor(&coefficients, variables, &terms))?;
        return found.ok_or(Error::TooLarge)?.into_iter().map(|(f, count)| Ok((flint.import(f)?, count))).collect();
    }
    if let Some(field) = ring.domain().extension::<Residues>() {
        return algebraic::irreducibles(ring, field, f);
    }
    let field = ring.domain().extension::<Fractions>().filter(|field| field.ring().relations().is_empty());
    let field = field.ok_or_else(|| Error::unsupported("factoring over the fraction field of a quotient ring"))?;
    let unfolded = Unfolded::new(ring, field.ring());
    let found = factor(&unfolded.flat, &unfolded.clear_denominators(field, f)?)?.factors;
    found
        .iter()
        .map(|(f, count)| Ok((unfolded.fold(f, |c| field.fraction(&c, &field.ring().one()))?, *count)))
        .collect()
}
