use m2k_arith::{Domain, Error, Result, Scalar};
use m2k_flint::matrix::Dense;
use m2k_poly::{FreeModule, Matrix, Poly};

/// A dense matrix as a list of rows, or of columns.
pub(crate) type Lines = Vec<Vec<Scalar>>;

pub(crate) fn constant(entry: &Poly) -> Result<Scalar> {
    entry.as_constant().ok_or_else(|| Error::invalid("expected a matrix of constants"))
}

/// Whether so many nonzero entries are enough for dense methods.
pub(crate) fn fills(entries: usize, places: usize) -> bool {
    8 * entries > places
}

pub(crate) fn dense(matrix: &Matrix) -> Result<Dense> {
    let mut dense = Dense::zero(matrix.row_count(), matrix.column_count());
    for (index, column) in matrix.columns().iter().enumerate() {
        matrix.ring().interrupt().check()?;
        for (row, entry) in column.entries() {
            dense.entries[row * dense.columns + index] = constant(entry)?;
        }
    }
    Ok(dense)
}

pub(crate) fn rows(matrix: &Matrix) -> Result<Lines> {
    let Dense { rows, columns, entries } = dense(matrix)?;
    Ok((0..rows).map(|row| entries[row * columns..][..columns].to_vec()).collect())
}

pub(crate) fn columns(matrix: &Matrix) -> Result<Lines> {
    rows(&matrix.transpose())
}

/// A matrix over the ring of `like`, between modules generated in degree zero.
pub(crate) fn build(like: &Matrix, rows: usize, columns: usize, entry: impl Fn(usize, usize) -> Scalar) -> Matrix {
    let ring = like.ring();
    let column = |j| ring.constants((0..rows).map(|i| entry(i, j)).collect());
    let [target, source] = [rows, columns].map(|rank| FreeModule::of_rank(ring.monoid(), rank));
    Matrix::new(ring.clone(), target, source, (0..columns).map(column).collect())
}

pub(crate) fn identity(size: usize) -> Lines {
    (0..size).map(|i| (0..size).map(|j| i64::from(i == j).into()).collect()).collect()
}

/// `line += factor * other`.
pub(crate) fn add_multiple(domain: &Domain, line: &mut [Scalar], factor: &Scalar, other: &[Scalar]) {
    if !factor.is_zero() {
        let pairs = line.iter_mut().zip(other).filter(|(_, c)| !c.is_zero());
        pairs.for_each(|(entry, c)| domain.add_product(entry, factor, c));
    }
}

pub(crate) fn subtract_multiple(domain: &Domain, line: &mut [Scalar], factor: &Scalar, other: &[Scalar]) {
    add_multiple(domain, line, &domain.neg(factor), other);
}
