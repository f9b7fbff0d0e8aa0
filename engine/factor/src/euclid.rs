use m2k_arith::{Domain, Error, Result};
use m2k_flint::{interruptibly, univariate};
use m2k_poly::{Poly, Ring};

use crate::bridge::{from_coefficients, to_coefficients};

/// FLINT's polynomials are dense, and its calls do not pay for the smallest.
const FLINT_DEGREES: std::ops::Range<i32> = 4..1 << 20;

/// `(d, a, b)` with `d = a f + b g` a monic greatest common divisor, for one variable over a field.
pub fn extended_gcd(ring: &Ring, f: &Poly, g: &Poly) -> Result<(Poly, Poly, Poly)> {
    let mut variables = [ring.support(f), ring.support(g)].concat();
    variables.dedup();
    if variables.len() > 1 || !ring.domain().is_field() || !ring.relations().is_empty() {
        return Err(Error::invalid("expected polynomials in one variable over a field"));
    }
    if let Some(found) = variables.first().map(|&variable| by_flint(ring, f, g, variable)).transpose()?.flatten() {
        return Ok(found);
    }
    let (mut current, mut next) = ([f.clone(), ring.one(), Poly::ZERO], [g.clone(), Poly::ZERO, ring.one()]);
    while !next[0].is_zero() {
        let (quotient, remainder) = ring.div_rem(&current[0], &next[0])?;
        let cofactor = |i: usize| Ok(ring.sub(&current[i], &ring.mul(&quotient, &next[i])?));
        let following = [remainder, cofactor(1)?, cofactor(2)?];
        current = std::mem::replace(&mut next, following);
    }
    let scale = current[0].lead().map_or(Ok(1i64.into()), |(c, _)| ring.domain().inverse(c))?;
    Ok(current.map(|part| ring.scale(&scale, &part)).into())
}

/// None also if one polynomial divides the other, where the cofactors are not unique.
fn by_flint(ring: &Ring, f: &Poly, g: &Poly, variable: usize) -> Result<Option<(Poly, Poly, Poly)>> {
    let prime = if let Domain::Prime(field) = ring.domain() { Some(field.prime()) } else { None };
    let suits = |f: &Poly| ring.degree_in(f, variable).is_some_and(|degree| FLINT_DEGREES.contains(&degree));
    let is_known = prime.is_some() || *ring.domain() == Domain::Rationals;
    if !is_known || !suits(f) || !suits(g) || ring.monoid().has_inverses() {
        return Ok(None);
    }
    let [f, g] = [f, g].map(|f| to_coefficients(ring, f, variable));
    let (shorter, is_large) = (f.len().min(g.len()), f.len().max(g.len()) > 40);
    let found = interruptibly(ring.interrupt(), is_large, move || univariate::extended_gcd(&f, &g, prime))?;
    let is_unique = found[0].len() < shorter;
    let [d, a, b] = found.map(|part| from_coefficients(ring, variable, part));
    Ok(is_unique.then_some((d?, a?, b?)))
}

/// The remainder, in one variable, of `f` times the least power of the lead coefficient of `g` that avoids fractions.
pub fn pseudo_remainder(ring: &Ring, f: &Poly, g: &Poly, variable: usize) -> Result<Poly> {
    let top = |f: &Poly| Ok(ring.powers_of(f, variable)?.into_iter().next());
    let (divisor_degree, divisor_lead) = top(g)?.ok_or(Error::DivisionByZero)?;
    let mut remainder = f.clone();
    while let Some((degree, lead)) = top(&remainder)?.filter(|(degree, _)| *degree >= divisor_degree) {
        ring.interrupt().check()?;
        let shift = ring.mul(&lead, &ring.pow(&ring.variable(variable), (degree - divisor_degree) as u64)?)?;
        remainder = ring.sub(&ring.mul(&divisor_lead, &remainder)?, &ring.mul(&shift, g)?);
    }
    Ok(remainder)
}
