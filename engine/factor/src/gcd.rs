use m2k_arith::{Error, Result, Scalar};
use m2k_flint::multivariate::Operation;
use m2k_poly::{Poly, Ring};

use crate::bridge::{Flint, OverField, Unfolded};
use crate::{Fractions, interpolation, number_fields, pseudo_remainder};

pub(crate) fn require_exact_commutative(ring: &Ring) -> Result<()> {
    let usable = ring.is_commutative() && ring.domain().is_exact();
    if usable { Ok(()) } else { Err(Error::unsupported("factors and gcds over noncommutative or inexact rings")) }
}

/// The greatest common divisor: over QQ primitive, over ZZ with a positive lead coefficient, else monic.
pub fn gcd(ring: &Ring, f: &Poly, g: &Poly) -> Result<Poly> {
    require_exact_commutative(ring)?;
    if !ring.relations().is_empty() {
        let over = OverField::new(ring)?;
        return over.unfold(&gcd(&over.folded, &over.fold(f)?, &over.fold(g)?)?);
    }
    let divisor = ring.normalize(&associate_of_gcd(ring, f, g)?)?;
    if ring.domain().is_field() {
        return Ok(divisor);
    }
    let content =
        f.coefficients().iter().chain(g.coefficients()).fold(rug::Integer::new(), |d, c| d.gcd(&c.numerator()));
    Ok(ring.scale(&content.into(), &divisor))
}

fn associate_of_gcd(ring: &Ring, f: &Poly, g: &Poly) -> Result<Poly> {
    if f.is_zero() || g.is_zero() {
        return Ok(ring.add(f, g));
    }
    let ((a, f), (b, g)) = (ring.monomial_content(f)?, ring.monomial_content(g)?);
    let rest = if f.len() == 1 || g.len() == 1 {
        ring.one()
    } else if let Some(divisor) = interpolation::gcd(ring, &f, &g)? {
        divisor
    } else if let Some(flint) = Flint::new(ring) {
        flint.combine(Operation::Gcd, &f, &g)?.ok_or(Error::TooLarge)?
    } else if let Some(field) =
        ring.domain().extension::<Fractions>().filter(|field| field.ring().relations().is_empty())
    {
        let unfolded = Unfolded::new(ring, field.ring());
        let divisor =
            gcd(&unfolded.flat, &unfolded.clear_denominators(field, &f)?, &unfolded.clear_denominators(field, &g)?)?;
        unfolded.fold(&divisor, |c| field.fraction(&c, &field.ring().one()))?
    } else if let Some(divisor) = number_fields::gcd(ring, &f, &g)? {
        divisor
    } else {
        remainder_sequence(ring, &f, &g)?
    };
    ring.mul_term(&Scalar::ONE, &ring.monoid().gcd(&a, &b)?, &rest)
}

/// The gcd of the coefficients of the powers of a variable, and `f` divided by it.
pub(crate) fn split_content(ring: &Ring, f: &Poly, variable: usize) -> Result<(Poly, Poly)> {
    let content = ring.powers_of(f, variable)?.iter().try_fold(Poly::ZERO, |d, (_, c)| gcd(ring, &d, c))?;
    let primitive = if f.is_zero() { Poly::ZERO } else { ring.normalize(&ring.divide_by_factor(f, &content)?)? };
    Ok((content, primitive))
}

/// The primitive remainder sequence, which works over any field.
fn remainder_sequence(ring: &Ring, f: &Poly, g: &Poly) -> Result<Poly> {
    let Some(&variable) = ring.support(f).first() else { return Ok(ring.one()) };
    let ((a, mut f), (b, mut g)) = (split_content(ring, f, variable)?, split_content(ring, g, variable)?);
    while !g.is_zero() {
        let remainder = split_content(ring, &pseudo_remainder(ring, &f, &g, variable)?, variable)?.1;
        f = std::mem::replace(&mut g, remainder);
    }
    ring.mul(&gcd(ring, &a, &b)?, &f)
}
