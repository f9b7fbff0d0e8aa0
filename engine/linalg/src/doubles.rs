//! Matrices of 53 bits, to and from the machine's floating point.

use m2k_arith::{Domain, Result, Scalar, stoppable};
use m2k_doubles::Grid;
use m2k_poly::Matrix;
use rug::Complex;

use crate::dense::build;

/// Up to this many rows and columns, the general algorithms are quick, and their guard bits give cleaner results.
const TINY: usize = 3;
/// Up to this many, any decomposition is quick.
const QUICK: usize = 200;

fn grid(matrix: &Matrix) -> Option<Grid> {
    let (rows, columns) = (matrix.row_count(), matrix.column_count());
    let mut entries = vec![[0.0; 2]; rows * columns];
    for (index, column) in matrix.columns().iter().enumerate() {
        for (row, entry) in column.entries() {
            entries[index * rows + row] = entry.as_constant()?.as_doubles()?;
        }
    }
    Some(Grid { rows, columns, entries }).filter(Grid::is_moderate)
}

/// The result of `work`, unless it has none or the matrices do not suit the machine's numbers.
pub(crate) fn attempt<const N: usize, T: Send>(
    matrices: [&Matrix; N],
    work: impl FnOnce([Grid; N]) -> Option<T> + Send,
) -> Result<Option<T>> {
    let size = matrices.iter().map(|matrix| matrix.row_count().max(matrix.column_count())).max().unwrap_or(0);
    if size <= TINY || !matches!(matrices[0].ring().domain(), Domain::Reals(53) | Domain::Complexes(53)) {
        return Ok(None);
    }
    let grids = matrices.into_iter().map(grid).collect::<Option<Vec<_>>>();
    match grids.and_then(|grids| grids.try_into().ok()) {
        Some(grids) => stoppable(size > QUICK, || work(grids)),
        None => Ok(None),
    }
}

/// Over a small prime field, the machine's sums of products are exact. None for other fields and for small matrices.
pub(crate) fn modular_product(a: &Matrix, b: &Matrix) -> Result<Option<Matrix>> {
    let (Domain::Prime(field), length) = (a.ring().domain(), a.column_count()) else { return Ok(None) };
    if length < QUICK / 4 || f64::from(field.prime()).powi(2) * length as f64 >= 2f64.powi(53) {
        return Ok(None);
    }
    let Some((left, right)) = grid(a).zip(grid(b)) else { return Ok(None) };
    let sums = stoppable(true, || left.product(&right))?;
    Ok(Some(build(a, sums.rows, sums.columns, |i, j| field.reduce(sums.entry(i, j)[0] as u64).into())))
}

/// Passes results on unless one has overflowed.
pub(crate) fn finite<const N: usize>(grids: [Grid; N]) -> Option<[Grid; N]> {
    grids.iter().flat_map(|grid| grid.entries.as_flattened()).all(|part| part.is_finite()).then_some(grids)
}

fn scalar(parts: [f64; 2]) -> Scalar {
    Scalar::from_doubles(parts).unwrap_or_else(|| Complex::with_val(53, (parts[0], parts[1])).into())
}

pub(crate) fn scalars(grid: &Grid) -> Vec<Scalar> {
    grid.entries.iter().copied().map(scalar).collect()
}

pub(crate) fn matrix(like: &Matrix, grid: &Grid) -> Matrix {
    build(like, grid.rows, grid.columns, |row, column| scalar(grid.entry(row, column)))
}
