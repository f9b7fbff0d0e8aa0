//! Gaussian elimination over a field. Matrices over ZZ are taken over QQ.

use m2k_arith::{Domain, Error, Result, Scalar};
use m2k_flint::interruptibly;
use m2k_flint::matrix::Dense;
use m2k_poly::{Matrix, add_degrees};
use rug::Float;

use crate::dense::{Lines, add_multiple, build, columns, constant, dense, fills, rows, subtract_multiple};
use crate::doubles::{self, attempt, finite};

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
}

/// The absolute value of a floating-point number, to 53 bits.
fn size(c: &Scalar) -> Scalar {
    let quick = c.as_doubles().and_then(|[re, im]| Scalar::from_doubles([re.hypot(im), 0.0]));
    quick.unwrap_or_else(|| c.to_complex(53).abs().into())
}

/// With `rounding`, floating-point entries that are within rounding error of zero count as zero.
fn eliminate(matrix: &Matrix, rounding: bool) -> Result<Elimination> {
    let (domain, mut rows) = (field_of(matrix), rows(matrix)?);
    let bits = if let Domain::Reals(bits) | Domain::Complexes(bits) = domain { Some(*bits) } else { None };
    let sizes = Domain::Reals(53);
    // For each entry, a bound on the numbers that were added to make it, which its error is relative to.
    let error_bits = bits.filter(|_| rounding);
    let mut scales: Lines =
        rows.iter().map(|row| error_bits.iter().flat_map(|_| row.iter().map(size)).collect()).collect();
    let (mut multipliers, mut permutation) = (vec![Vec::new(); rows.len()], (0..rows.len()).collect::<Vec<_>>());
    let mut pivots = Vec::new();
    for column in 0..matrix.column_count() {
        let rank = pivots.len();
        if let Some(bits) = error_bits {
            let share = Scalar::from(Float::with_val(53, rank + 1) >> bits.saturating_sub(3));
            for (row, scale) in rows.iter_mut().zip(&scales).skip(rank) {
                if sizes.compare(&size(&row[column]), &sizes.mul(&scale[column], &share)).is_le() {
                    row[column] = Scalar::ZERO;
                }
            }
        }
        let mut candidates = (rank..rows.len()).filter(|&row| !rows[row][column].is_zero());
        let by_size = |&a: &usize, &b: &usize| sizes.compare(&size(&rows[a][column]), &size(&rows[b][column]));
        let Some(best) = (if bits.is_some() { candidates.rev().max_by(by_size) } else { candidates.next() }) else {
            continue;
        };
        rows.swap(rank, best);
        scales.swap(rank, best);
        multipliers.swap(rank, best);
        permutation.swap(rank, best);
        let (above, below) = rows.split_at_mut(rank + 1);
        let pivot_sizes: Vec<Scalar> = above[rank][..scales[rank].len()].iter().skip(column + 1).map(size).collect();
        let inverse = bits.is_none().then(|| domain.inverse(&above[rank][column])).transpose()?;
        for (index, row) in (rank + 1..).zip(below) {
            matrix.ring().interrupt().check()?;
            let entry = std::mem::take(&mut row[column]);
            let factor = match &inverse {
                Some(inverse) => domain.mul(&entry, inverse),
                None => domain.div_rem(&entry, &above[rank][column])?.0,
            };
            subtract_multiple(domain, &mut row[column + 1..], &factor, &above[rank][column + 1..]);
            if error_bits.is_some() {
                add_multiple(&sizes, &mut scales[index][column + 1..], &size(&factor), &pivot_sizes);
            }
            multipliers[index].push(factor);
        }
        pivots.push(column);
    }
    Ok(Elimination { rows, multipliers, permutation, pivots })
}

/// The nonzero rows of the reduced row echelon form, and the column in which each begins.
fn reduced_rows(matrix: &Matrix) -> Result<(Lines, Vec<usize>)> {
    let domain = field_of(matrix);
    for by_kernels in [crate::finite::reduced_rows, crate::rational::reduced_rows] {
        if let Some(found) = by_kernels(matrix)? {
            return Ok(found);
        }
    }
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

/// The same, for each summand on its own if the matrix is a direct sum up to order, as that of a graded map is.
fn reduced_rows_by_blocks(matrix: &Matrix) -> Result<(Lines, Vec<usize>)> {
    let mut found = Vec::new();
    for (rows, columns) in crate::sparse::blocks(matrix) {
        let (lines, pivots) = reduced_rows(&matrix.select_columns(&columns).select_rows(&rows))?;
        for (line, pivot) in lines.into_iter().zip(pivots) {
            let mut whole = vec![Scalar::ZERO; matrix.column_count()];
            columns.iter().zip(line).for_each(|(&column, c)| whole[column] = c);
            found.push((whole, columns[pivot]));
        }
    }
    found.sort_by_key(|(_, pivot)| *pivot);
    Ok(found.into_iter().unzip())
}

fn require_field(matrix: &Matrix) -> Result<()> {
    if matrix.ring().domain().is_field() { Ok(()) } else { Err(Error::invalid("expected a matrix over a field")) }
}

/// The first columns that span the column space. Their number is the rank.
pub fn pivot_columns(matrix: &Matrix) -> Result<Vec<usize>> {
    let (field, size) = (field_of(matrix), matrix.row_count() * matrix.column_count());
    let dense_cost = size.saturating_mul(1 + matrix.row_count().min(matrix.column_count()) / 1000);
    if field.is_exact()
        && !is_full(matrix)
        && let Some(pivots) = crate::sparse::pivot_columns(matrix, field, dense_cost)?
    {
        return Ok(pivots);
    }
    if let Some(pivots) = crate::finite::pivot_columns(matrix)? {
        return Ok(pivots);
    }
    Ok(if flint_field(field).is_some() { reduced_rows(matrix)?.1 } else { eliminate(matrix, true)?.pivots })
}

fn is_full(matrix: &Matrix) -> bool {
    let entries: usize = matrix.columns().iter().map(|column| column.entries().len()).sum();
    fills(entries, matrix.row_count() * matrix.column_count())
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
    let (rows, pivots) = reduced_rows_by_blocks(matrix)?;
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
    if a.row_count() == a.column_count()
        && a.row_count() == b.row_count()
        && let Some([x]) = attempt([a, b], |[a, b]| finite([a.solve(&b)?]))?
    {
        return Ok(Some(doubles::matrix(a, &x)));
    }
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
    let Decomposition { permutation, upper, .. } = lu(matrix)?;
    let inversions: usize =
        (0..permutation.len()).map(|i| permutation[..i].iter().filter(|&&row| row > permutation[i]).count()).sum();
    let sign = domain.integer(if inversions % 2 == 1 { -1 } else { 1 });
    (0..permutation.len()).try_fold(sign, |product, i| Ok(domain.mul(&product, &constant(&upper.entry(i, i))?)))
}

pub fn lu(matrix: &Matrix) -> Result<Decomposition> {
    require_field(matrix)?;
    if let Some((permutation, factors)) = attempt([matrix], |[a]| a.lu())? {
        let [lower, upper] = factors.map(|factor| doubles::matrix(matrix, &factor));
        return Ok(Decomposition { permutation, lower, upper });
    }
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
    let is_plain = ring.variables() == 0 && ring.relations().is_empty() && a.column_count() == b.row_count();
    if !is_plain || !is_full(a) || !is_full(b) {
        return a.mul(b);
    }
    let product = if let Some(product) = doubles::modular_product(a, b)? {
        product
    } else if let Some(prime) = flint_field(ring.domain()) {
        let right = dense(b)?;
        let result = in_flint(a, move |left| left.product(&right, prime))?;
        build(a, result.rows, result.columns, |i, j| result.entries[i * result.columns + j].clone())
    } else if let Some([result]) = attempt([a, b], |[a, b]| finite([a.product(&b)]))? {
        doubles::matrix(a, &result)
    } else {
        let (left, mut result) = (columns(a)?, vec![vec![Scalar::ZERO; a.row_count()]; b.column_count()]);
        for (sum, factors) in result.iter_mut().zip(columns(b)?) {
            ring.interrupt().check()?;
            factors.iter().zip(&left).for_each(|(factor, column)| add_multiple(ring.domain(), sum, factor, column));
        }
        build(a, a.row_count(), b.column_count(), |i, j| result[j][i].clone())
    };
    Ok(product.with_modules(a.target().clone(), b.source().clone()).with_degree(add_degrees(a.degree(), b.degree())))
}
