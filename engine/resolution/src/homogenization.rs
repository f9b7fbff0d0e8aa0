//! Inhomogeneous modules are resolved as homogeneous ones, whose minimal resolutions are short.

use m2k_arith::{Error, Result};
use m2k_groebner::{transport, with_graded_order};
use m2k_poly::{Degree, FreeModule, Matrix, Monoid, MonomialOrder, Ring, Vector};
use std::sync::Arc;

/// A Gröbner basis of the columns, made homogeneous for the total degree with one more variable. The ring is a
/// commutative polynomial ring without relations.
pub fn homogenize(matrix: &Matrix) -> Result<Matrix> {
    let old = matrix.ring();
    let shift = |degree: &Degree| Degree::from([old.monoid().heft_of(degree)]);
    let target = FreeModule::new(matrix.target().degrees().iter().map(shift));
    let [affine, projective] = [0, 1].map(|extra| {
        let monoid = Monoid::new(MonomialOrder::grevlex(old.variables() + extra));
        Arc::new(Ring::new(old.domain().clone(), monoid, old.interrupt().clone()))
    });
    let columns =
        matrix.columns().iter().map(|column| transport(column, old, &affine, |_, _| {})).collect::<Result<_>>()?;
    let basis =
        m2k_groebner::basis(&Matrix::from_columns(affine.clone(), with_graded_order(&affine, &target)?, columns))?;
    let lowest = target.degrees().iter().map(|degree| degree[0]).min().unwrap_or(0);
    let homogenized = |(column, degree): (&Vector, &Degree)| {
        i32::try_from(degree[0] - lowest).map_err(|_| Error::MonomialOverflow)?;
        transport(column, &affine, &projective, |row, exponents| {
            exponents.push((degree[0] - target.degrees()[row][0]) as i32 - exponents.iter().sum::<i32>());
        })
    };
    let columns = basis.columns().iter().zip(basis.source().degrees()).map(homogenized).collect::<Result<_>>()?;
    Ok(Matrix::from_columns(projective, target, columns))
}

/// Sets the last variable to one.
pub fn dehomogenize(matrix: &Matrix, ring: &Arc<Ring>, target: &FreeModule) -> Result<Matrix> {
    let column = |column| transport(column, matrix.ring(), ring, |_, exponents| exponents.truncate(ring.variables()));
    Ok(Matrix::from_columns(ring.clone(), target.clone(), matrix.columns().iter().map(column).collect::<Result<_>>()?))
}
