//! Determinants of matrices of polynomials in one variable.

use m2k_arith::{Domain, Result, Scalar};
use m2k_flint::{interruptibly, univariate};
use m2k_poly::{Matrix, Poly};

use crate::bridge::{from_coefficients, to_coefficients};

/// In the ambient ring, for a square matrix. None unless the entries are dense enough, over ZZ, QQ or ZZ/p.
pub fn univariate_determinant(matrix: &Matrix) -> Result<Option<Poly>> {
    let (ring, size) = (matrix.ring(), matrix.row_count());
    let prime = match ring.domain() {
        Domain::Prime(field) => Some(field.prime()),
        Domain::Integers | Domain::Rationals => None,
        _ => return Ok(None),
    };
    let entries = || matrix.columns().iter().flat_map(|column| column.entries()).map(|(_, f)| f);
    let mut variables = entries().flat_map(|f| ring.support(f));
    let Some(variable) = variables.next() else { return Ok(None) };
    let is_dense = |f: &Poly| ring.degree_in(f, variable).is_none_or(|degree| degree as usize <= 8 * f.len());
    let is_plain = ring.is_commutative() && !ring.monoid().has_inverses();
    if !is_plain || variables.any(|other| other != variable) || !entries().all(is_dense) {
        return Ok(None);
    }
    let at = |place: usize| to_coefficients(ring, &matrix.entry(place / size, place % size), variable);
    let entries: Vec<Vec<Scalar>> = (0..size * size).map(at).collect();
    let found = interruptibly(ring.interrupt(), size > 20, move || univariate::determinant(&entries, prime))?;
    from_coefficients(ring, variable, found).map(Some)
}
