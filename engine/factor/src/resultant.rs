use m2k_arith::Result;
use m2k_flint::multivariate::Operation;
use m2k_poly::{Poly, Ring};

use crate::bridge::Flint;
use crate::interpolation;

/// The determinant of Sylvester's matrix for a variable that occurs in both. None in rings that FLINT lacks.
pub fn resultant(ring: &Ring, f: &Poly, g: &Poly, variable: usize) -> Result<Option<Poly>> {
    let is_plain = ring.is_commutative() && ring.relations().is_empty() && !ring.monoid().has_inverses();
    let [m, n] = [f, g].map(|f| ring.degree_in(f, variable).unwrap_or(0) as u64);
    let Some(flint) = Flint::new(ring).filter(|_| is_plain && m > 0 && n > 0) else { return Ok(None) };
    let (domain, a, b) = (ring.domain(), ring.content(f), ring.content(g));
    let (f, g) = (ring.divide_by_constant(f, &a)?, ring.divide_by_constant(g, &b)?);
    let found = match interpolation::resultant(ring, &f, &g, variable)? {
        None => flint.combine(Operation::Resultant(variable), &f, &g)?,
        found => found,
    };
    let scale = domain.mul(&domain.pow(&a, n)?, &domain.pow(&b, m)?);
    Ok(found.map(|found| ring.scale(&scale, &found)))
}
