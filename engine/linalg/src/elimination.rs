//! Gaussian elimination over a field. Matrices over ZZ are taken over QQ.

use m2k_arith::{Domain, Error, Result, Scalar};
use m2k_flint::interruptibly;
use m2k_flint::matrix::Dense;
use m2k_poly::{Matrix, add_degrees};
use rug::Float;

use crate::dense::{Lines, build, dense, rows, subtract_multiple};

/// Matrices with more entries may keep FLINT busy for a noticeable time.
const QUICK_ENTRIES: usize = 1000;

/// FLINT's name for the domain, if it has one: a prime, or none for QQ.
fn flint_field(domain: &Domain) -> Option<Option<u32>> {
    match domain {
        Domain::Integers | Domain::Rationals => Some(None),
        Domain::Prime(field) => Some(Some(field.prime())),
        _ => None,
    }
}

fn field_of(matrix: &Matrix) -> &Domain {
    Some(matrix.ring().domain()).filter(|domain| domain.is_field()).unwrap_or(&Domain::Rationals)
}

fn in_flint<T: Send + 'static>(matrix: &Matrix, call: impl FnOnce(Dense) -> T + Send + 'static) -> Result<T> {
    let dense = dense(matrix)?;
    interruptibly(matrix.ring().interrupt(), dense.entries.len() > QUICK_ENTRIES, move || call(dense))
}

/// `permutation[i]` is the row of the matrix that row `i` of `lower * upper` holds.
pub struct Decomposition {
    pub permutation: Vec<usize>,
    pub lower: Matrix,
    pub upper: Matrix,
}

/// A row echelon form, with the multipliers that led to it.
struct Elimination {
    rows: Lines,
    multipliers: Lines,
    permutation: Vec<usize>,
    pivots: Vec<usize>,
    negated: bool,
}

/// With `rounding`, floating-point entries that are within rounding error of zero count as zero.
fn eliminate(matrix: &Matrix, rounding: bool) -> Result<Elimination> {
    let (domain, mut rows) = (field_of(matrix), rows(matrix)?);
    let bits = if let Domain::Reals(bits) | Domain::Complexes(bits) = domain { Some(*bits) } else { None };
    let size = |c: &Scalar| match bits {
        Some(bits) => c.to_complex(bits).abs().into_real_imag().0,
        None => Float::with_val(2, u8::from(!c.is_zero())),
    };
    // For each entry, a bound on the numbers that were added to make it, which its error is relative to.
    let mut scales: Vec<Vec<Float>> =
        rows.iter().map(|row| bits.iter().flat_map(|_| row.iter().map(size)).collect()).collect();
    let (mut multipliers, mut permutation) = (vec![Vec::new(); rows.len()], (0..rows.len()).collect::<Vec<_>>());
    let (mut pivots, mut negated) = (Vec::new(), false);
    for column in 0..matrix.column_count() {
        let rank = pivots.len();
        if let Some(bits) = bits.filter(|_| rounding) {
            for (row, scale) in rows.iter_mut().zip(&scales).skip(rank) {
                if size(&row[column]) << (bits.saturating_sub(3)) <= scale[column].clone() * (rank as u32 + 1) {
                    row[column] = Scalar::ZERO;
                }
            }
        }
        let candidates = (rank..rows.len()).rev().filter(|&row| !rows[row][column].is_zero());
        let Some(best) = candidates.max_by(|&a, &b| size(&rows[a][column]).total_cmp(&size(&rows[b][column]))) else {
            continue;
        };
        rows.swap(rank, best);
        scales.swap(rank, best);
        multipliers.swap(rank, best);
        permutation.swap(rank, best);
        negated ^= best != rank;
        let (above, below) = rows.split_at_mut(rank + 1);
        for (index, row) in (rank + 1..).zip(below) {
            matrix.ring().interrupt().check()?;
            let factor = domain.div_rem(&std::mem::take(&mut row[column]), &above[rank][column])?.0;
            subtract_multiple(domain, &mut row[column + 1..], &factor, &above[rank][column + 1..]);
            for j in column + 1..scales[index].len() {
                scales[index][j] += size(&factor) * size(&above[rank][j]);
            }
            multipliers[index].push(factor);
        }
        pivots.push(column);
    }
    Ok(Elimination { rows, multipliers, permutation, pivots, negated })
}

/// The nonzero rows of the reduced row echelon form, and the column in which each begins.
fn reduced_rows(matrix: &Matrix) -> Result<(Lines, Vec<usize>)> {
    let domain = field_of(matrix);
    if let Some(prime) = flint_field(domain) {
        let reduced = in_flint(matrix, move |dense| dense.echelon_form(prime))?;
        let rows = reduced.entries.chunks(reduced.columns.max(1));
        return Ok(rows.filter_map(|row| Some((row.to_vec(), row.iter().position(|c| !c.is_zero())?))).unzip());
    }
    let Elimination { mut rows, pivots, .. } = eliminate(matrix, true)?;
    rows.truncate(pivots.len());
    for (index, &column) in pivots.iter().enumerate().rev() {
        let (above, rest) = rows.split_at_mut(index);
        let pivot = rest[0][column].clone();
        rest[0] = rest[0].iter().map(|c| Ok(domain.div_rem(c, &pivot)?.0)).collect::<Result<_>>()?;
        rest[0][column] = Scalar::ONE;
        for row in above {
            matrix.ring().interrupt().check()?;
            let factor = row[column].clone();
            subtract_multiple(domain, row, &factor, &rest[0]);
        }
    }
    Ok((rows, pivots))
}

fn require_field(matrix: &Matrix) -> Result<()> {
    if matrix.ring().domain().is_field() { Ok(()) } else { Err(Error::invalid("expected a matrix over a field")) }
}

/// The first columns that span the column space. Their number is the rank.
pub fn pivot_columns(matrix: &Matrix) -> Result<Vec<usize>> {
    Ok(reduced_rows(matrix)?.1)
}

pub fn echelon_form(matrix: &Matrix) -> Result<Matrix> {
    require_field(matrix)?;
    let rows = reduced_rows(matrix)?.0;
    let entry = |i: usize, j: usize| rows.get(i).map_or(Scalar::ZERO, |row| row[j].clone());
    Ok(build(matrix, matrix.row_count(), matrix.column_count(), entry))
}

/// A basis of the null space: a column for each free variable, with -1 in its place.
pub fn kernel(matrix: &Matrix) -> Result<Matrix> {
    require_field(matrix)?;
    let (rows, pivots) = reduced_rows(matrix)?;
    let free: Vec<usize> = (0..matrix.column_count()).filter(|column| pivots.binary_search(column).is_err()).collect();
    let entry = |i: usize, j: usize| match pivots.binary_search(&i) {
        Ok(row) => rows[row][free[j]].clone(),
        Err(_) => field_of(matrix).integer(-i64::from(i == free[j])),
    };
    Ok(build(matrix, matrix.column_count(), free.len(), entry))
}

/// A solution of `a * x = b`, with its free variables zero, if there is one.
pub fn solve(a: &Matrix, b: &Matrix) -> Result<Option<Matrix>> {
    require_field(a)?;
    let ((rows, pivots), unknowns) = (reduced_rows(&a.beside(std::slice::from_ref(b))?)?, a.column_count());
    let entry =
        |i: usize, j: usize| pivots.binary_search(&i).map_or(Scalar::ZERO, |row| rows[row][unknowns + j].clone());
    Ok(pivots.iter().all(|&column| column < unknowns).then(|| build(a, unknowns, b.column_count(), entry)))
}

pub fn determinant(matrix: &Matrix) -> Result<Scalar> {
    matrix.require_square()?;
    let domain = field_of(matrix);
    if let Some(prime) = flint_field(domain) {
        return in_flint(matrix, move |dense| dense.determinant(prime));
    }
    let Elimination { rows, negated, .. } = eliminate(matrix, false)?;
    let sign = domain.integer(if negated { -1 } else { 1 });
    Ok(rows.iter().enumerate().fold(sign, |product, (i, row)| domain.mul(&product, &row[i])))
}

pub fn lu(matrix: &Matrix) -> Result<Decomposition> {
    require_field(matrix)?;
    let Elimination { rows, multipliers, permutation, .. } = eliminate(matrix, false)?;
    let inner = matrix.row_count().min(matrix.column_count());
    let lower_entry = |i: usize, j: usize| multipliers[i].get(j).cloned().unwrap_or_else(|| i64::from(i == j).into());
    let lower = build(matrix, matrix.row_count(), inner, lower_entry);
    Ok(Decomposition {
        permutation,
        lower,
        upper: build(matrix, inner, matrix.column_count(), |i, j| rows[i][j].clone()),
    })
}

/// The composite `a ∘ b`, by a dense method where that pays.
pub fn product(a: &Matrix, b: &Matrix) -> Result<Matrix> {
    let ring = a.ring();
    let is_full = |m: &Matrix| {
        8 * m.columns().iter().map(|c| c.entries().len()).sum::<usize>() > m.row_count() * m.column_count()
    };
    let is_plain = ring.variables() == 0 && ring.relations().is_empty() && a.column_count() == b.row_count();
    let Some(prime) = flint_field(ring.domain()).filter(|_| is_plain && is_full(a) && is_full(b)) else {
        return a.mul(b);
    };
    let right = dense(b)?;
    let result = in_flint(a, move |left| left.product(&right, prime))?;
    let product = build(a, result.rows, result.columns, |i, j| result.entries[i * result.columns + j].clone());
    Ok(product.with_modules(a.target().clone(), b.source().clone()).with_degree(add_degrees(a.degree(), b.degree())))
}
