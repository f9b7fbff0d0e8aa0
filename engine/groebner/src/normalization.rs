//! The scaling and order in which results are given.

use m2k_arith::{Domain, Result, Scalar};
use m2k_poly::{FreeModule, Ring, Vector};
use rug::{Integer, Rational};

/// The positive rational by which to multiply some rationals for coprime integers.
pub fn primitive_factor<'a>(coefficients: impl Iterator<Item = &'a Scalar>) -> Scalar {
    let (mut numerator, mut denominator) = (Integer::from(1), Integer::new());
    for coefficient in coefficients {
        if matches!(coefficient, Scalar::Rational(_)) {
            numerator.lcm_mut(coefficient.denominator());
        }
        if denominator != 1 {
            denominator.gcd_mut(&coefficient.numerator());
        }
    }
    if denominator == 0 { Scalar::ONE } else { Rational::from((numerator, denominator)).into() }
}

pub fn scaled(ring: &Ring, factor: &Scalar, vector: &Vector) -> Vector {
    vector.map(|entry| ring.scale(factor, entry))
}

/// The unit that gives a vector with a positive lead coefficient its usual form: coprime integers in a polynomial
/// ring over QQ, and monic over any other field.
pub fn canonical_factor(ring: &Ring, module: &FreeModule, vector: &Vector) -> Result<Scalar> {
    ring.interrupt().check()?;
    match (ring.domain(), vector.lead(ring, module)) {
        (Domain::Rationals, _) if ring.variables() > 0 => {
            Ok(primitive_factor(vector.terms().map(|term| term.coefficient)))
        }
        (Domain::Integers, _) | (_, None) => Ok(Scalar::ONE),
        (domain, Some(lead)) => domain.inverse(lead.coefficient),
    }
}

/// Sorts items by ascending lead term of their vectors; in a local order, by its degree first.
pub fn sort_by_lead<T>(ring: &Ring, module: &FreeModule, items: &mut Vec<T>, vector: impl Fn(&T) -> &Vector) {
    let key = |item: &T| vector(item).lead(ring, module).map(|lead| (lead.row, lead.monomial.to_vec()));
    let mut keyed: Vec<_> = items.drain(..).map(|item| (key(&item).unwrap_or_default(), item)).collect();
    keyed.sort_by(|(a, _), (b, _)| module.compare(ring.monoid(), (a.0, &a.1), (b.0, &b.1)));
    if !ring.monoid().is_global() {
        keyed.sort_by_key(|((_, lead), _)| ring.monoid().heft_of(&ring.monoid().degree(lead)));
    }
    items.extend(keyed.into_iter().map(|(_, item)| item));
}

/// Sorts by degree first.
pub fn sort_by_degree(ring: &Ring, module: &FreeModule, vectors: &mut Vec<Vector>) {
    let degree = |vector: &Vector| vector.degree(ring, module).map(|degree| ring.monoid().heft_of(&degree));
    let mut keyed: Vec<_> = vectors.drain(..).map(|vector| (degree(&vector), vector)).collect();
    keyed.sort_by(|a, b| a.0.cmp(&b.0).then_with(|| ring.compare_vectors(&a.1, &b.1)));
    vectors.extend(keyed.into_iter().map(|(_, vector)| vector));
}

/// The multiple of a vector over QQ whose coefficients are coprime integers.
pub fn with_integer_coefficients(ring: &Ring, vector: &Vector) -> Vector {
    scaled(ring, &primitive_factor(vector.terms().map(|term| term.coefficient)), vector)
}
