//! Echelon forms of large matrices over QQ. They are Gröbner bases in no variables, and so are found modulo primes.

use std::sync::Arc;

use m2k_arith::{Domain, Result, Scalar};
use m2k_groebner::{Computation, Options};
use m2k_poly::{FreeModule, Matrix, Monoid, MonomialOrder, Ring, Vector};

use crate::dense::{constant, rows};
use crate::finite::{Echelon, pivot_columns};

/// With fewer, FLINT is as fast.
const LEAST_ROWS: usize = 48;

/// None unless the matrix is large, rational, and has many columns without a pivot. With few, p-adic lifting is faster.
pub(crate) fn reduced_rows(matrix: &Matrix) -> Result<Option<Echelon>> {
    let (height, width, domain) = (matrix.row_count(), matrix.column_count(), &Domain::Rationals);
    if matrix.ring().domain() != domain || height < LEAST_ROWS {
        return Ok(None);
    }
    let has_many_free = |rank: usize| width >= rank + rank / 4;
    if !has_many_free(height) && !pivot_columns(matrix)?.is_some_and(|pivots| has_many_free(pivots.len())) {
        return Ok(None);
    }
    let ring = Ring::new(domain.clone(), Monoid::new(MonomialOrder::grevlex(0)), matrix.ring().interrupt().clone());
    // A vector's lead is its last entry.
    let mirrored = |row: Vec<Scalar>| ring.constants(row.into_iter().rev().collect());
    let vectors = rows(matrix)?.into_iter().map(mirrored).collect();
    let target = FreeModule::of_rank(ring.monoid(), width);
    let generators = Matrix::from_columns(Arc::new(ring), target, vectors);
    let basis = Computation::complete(&generators, Options::default())?.basis()?;
    let monic_row = |vector: &Vector| {
        let (place, lead) = vector.entries().last().expect("a basis has no zero");
        let (mut row, scale) = (vec![Scalar::ZERO; width], domain.inverse(&constant(lead)?)?);
        for (place, entry) in vector.entries() {
            matrix.ring().interrupt().check()?;
            row[width - 1 - place] = domain.mul(&constant(entry)?, &scale);
        }
        Ok((row, width - 1 - place))
    };
    basis.columns().iter().rev().map(monic_row).collect::<Result<_>>().map(Some)
}
