//! Factoring over finite extensions by norms (Trager, "Algebraic factoring and rational function integration").

use std::sync::Arc;

use m2k_arith::{Domain, Error, Result, Scalar};
use m2k_poly::{Matrix, Poly, Ring, RingMap};

use crate::bridge::{Unfolded, plain_ring};
use crate::gcd::split_content;
use crate::{Residues, factor, gcd, resultant};

/// In characteristic zero all but finitely many shifts work; in a small field there may be none.
const SHIFTS: i64 = 200;

pub(crate) fn irreducibles(ring: &Ring, field: &Residues, f: &Poly) -> Result<Vec<(Poly, u64)>> {
    let Some(&variable) = ring.support(f).first() else { return Ok(Vec::new()) };
    let (content, mut rest) = split_content(ring, f, variable)?;
    let mut found = irreducibles(ring, field, &content)?;
    let repeated = gcd(ring, &rest, &ring.differentiate(&ring.variable(variable), &rest)?)?;
    for irreducible in squarefree_factors(ring, field, &ring.divide_by_factor(&rest, &repeated)?, variable)? {
        let mut count = 0;
        while let Some(quotient) = ring.exact_quotient(&rest, &irreducible)? {
            (rest, count) = (quotient, count + 1);
        }
        found.push((irreducible, count));
    }
    if rest.as_constant().is_none() {
        return Err(Error::unsupported("inseparable factors over this field"));
    }
    Ok(found)
}

fn squarefree_factors(ring: &Ring, field: &Residues, f: &Poly, variable: usize) -> Result<Vec<Poly>> {
    let shared = Arc::new(ring.clone());
    let shifted = |f: &Poly, by: &Scalar| {
        let mut images: Vec<Poly> = (0..ring.variables()).map(|v| ring.variable(v)).collect();
        images[variable] = ring.add(&images[variable], &ring.constant(by.clone()));
        RingMap::new(shared.clone(), shared.clone(), images).apply(f)
    };
    let unfolded = Unfolded::new(ring, field.ring());
    // Without a shift, the norm of a polynomial over the smaller field is a power.
    let first = i64::from(f.coefficients().iter().all(|c| field.lift(c).as_constant().is_some()));
    for attempt in first..SHIFTS {
        let shift = trial_element(field, attempt)?;
        let moved = shifted(f, &shift)?;
        let norms = factor(&unfolded.flat, &norm(&unfolded, field, &moved)?)?.factors;
        if norms.iter().all(|(_, count)| *count == 1) {
            let part = |(norm, _): &(Poly, u64)| {
                let norm = unfolded.fold(norm, |c| Ok(field.element(c)))?;
                shifted(&gcd(ring, &moved, &norm)?, &ring.domain().neg(&shift))
            };
            // The last factor is what the others leave.
            let mut parts = norms.iter().take(norms.len().saturating_sub(1)).map(part).collect::<Result<Vec<_>>>()?;
            parts.push(
                ring.normalize(&parts.iter().try_fold(f.clone(), |rest, part| ring.divide_by_factor(&rest, part))?)?,
            );
            return Ok(parts.into_iter().filter(|part| part.as_constant().is_none()).collect());
        }
    }
    Err(Error::unsupported("factoring over an extension with no separating element"))
}

/// The element k t_0 + k^2 t_1 + ..., which generates a separable extension for most k.
fn trial_element(field: &Residues, k: i64) -> Result<Scalar> {
    let ring = field.ring();
    let step = ring.domain().integer(k);
    let sum =
        (0..ring.variables()).rev().fold(Poly::ZERO, |sum, v| ring.scale(&step, &ring.add(&sum, &ring.variable(v))));
    Ok(field.element(ring.reduce(sum)?))
}

/// The determinant of multiplication by `f`, up to a constant.
fn norm(unfolded: &Unfolded, field: &Residues, f: &Poly) -> Result<Poly> {
    let (inner, flat) = (field.ring(), Arc::new(unfolded.flat.clone()));
    let first = flat.variables() - inner.variables();
    if let Some(minimal) = field.minimal_polynomial() {
        let (minimal, f) =
            (flat.rename(inner, minimal, |_| Some(first))?.unwrap_or_default(), unfolded.lifted(field, f)?);
        if let Some(found) = resultant(&flat, &minimal, &f, first)? {
            return Ok(found);
        }
    }
    let basis = field.basis()?.rows().swap_remove(0);
    let multiple = |g: &Poly| {
        let coefficients = f.coefficients().iter().map(|c| inner.mul(&field.lift(c), g));
        unfolded.unfold(f, &coefficients.collect::<Result<Vec<_>>>()?)
    };
    let multiples = Matrix::row(flat.clone(), basis.iter().map(multiple).collect::<Result<Vec<_>>>()?);
    let monomials = basis.iter().map(|g| Ok(flat.rename(inner, g, |v| Some(first + v))?.unwrap_or_default()));
    let monomials = Matrix::row(flat.clone(), monomials.collect::<Result<Vec<_>>>()?);
    let (rank, determinant) =
        multiples.coefficients(&(first..flat.variables()).collect::<Vec<_>>(), &monomials)?.bareiss()?;
    if rank < basis.len() {
        Err(Error::invalid("a non unit was found in a ring declared to be a field"))
    } else {
        Ok(determinant)
    }
}

/// Whether some element is seen to have an irreducible characteristic polynomial.
pub(crate) fn is_field(field: &Arc<Residues>) -> Result<bool> {
    let ring = plain_ring(Domain::Extension(field.clone()), 1, field.ring());
    let unfolded = Unfolded::new(&ring, field.ring());
    for attempt in 1..if field.ring().variables() == 1 { 2 } else { SHIFTS } {
        let linear = ring.add(&ring.variable(0), &ring.constant(trial_element(field, attempt)?));
        match factor(&unfolded.flat, &norm(&unfolded, field, &linear)?)?.factors[..] {
            [(_, 1)] => return Ok(true),
            [_] => {}
            _ => break,
        }
    }
    Ok(false)
}
