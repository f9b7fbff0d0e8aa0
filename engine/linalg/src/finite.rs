//! Echelon forms over finite fields, by the kernels of F4, and pivots over QQ from those modulo primes.

use std::cmp::Reverse;

use m2k_arith::{Domain, Result, Scalar, Zp};
use m2k_groebner::Primes;
use m2k_groebner::linear::{self, Arithmetic, Certainty, Field, InAnyField, NONE, Row, SparseRow, in_field};
use m2k_poly::{Matrix, Ring};

use crate::dense::{Lines, constant};

/// With fewer rows or columns, the kernels do not repay their setting up.
const LEAST_SIZE: usize = 16;

/// The nonzero rows of a reduced row echelon form, if they were asked for, and the column in which each begins.
pub(crate) type Echelon = (Lines, Vec<usize>);

struct Elimination<'a, Entries> {
    ring: &'a Ring,
    shape: (usize, usize),
    /// Each with its row and its column. Within a row, the columns descend.
    entries: Entries,
    field: &'a Domain,
    wants_rows: bool,
}

impl<Entries: Iterator<Item = (usize, usize, Result<Scalar>)>> InAnyField for Elimination<'_, Entries> {
    /// None if the characteristic divides a denominator.
    type Output = Result<Option<Echelon>>;

    fn run<A: Arithmetic>(self, arithmetic: A) -> Self::Output {
        let (ring, (height, width)) = (self.ring, self.shape);
        // The kernels take the highest column for the lead.
        let mirrored = |column: u32| width - 1 - column as usize;
        let mut rows = vec![SparseRow::default(); height];
        for (row, column, entry) in self.entries {
            ring.interrupt().check()?;
            let Ok(scalar) = self.field.convert(ring.domain(), &entry?) else { return Ok(None) };
            rows[row].columns.push((width - 1 - column) as u32);
            rows[row].coefficients.push(arithmetic.value(&scalar));
        }
        let rows = rows.iter().zip(0..);
        let rows =
            rows.map(|(row, list)| Row { lead: NONE, list, columns: &row.columns, coefficients: &row.coefficients });
        let matrix = linear::Matrix { width, reducers: Vec::new(), rows: rows.collect() };
        let found = linear::echelon(Field::of(ring, &arithmetic), &matrix, Certainty::Exact, 0)?.rows;
        let line = |row: &SparseRow<A::Value>| {
            let mut line = vec![Scalar::ZERO; width];
            row.columns.iter().zip(&row.coefficients).for_each(|(&at, &c)| line[mirrored(at)] = arithmetic.scalar(c));
            line
        };
        let lines = found.iter().filter(|_| self.wants_rows).map(line).collect();
        Ok(Some((lines, found.iter().filter_map(SparseRow::lead).map(mirrored).collect())))
    }
}

fn shape(matrix: &Matrix) -> (usize, usize) {
    (matrix.row_count(), matrix.column_count())
}

fn is_large((height, width): (usize, usize)) -> bool {
    height.min(width) >= LEAST_SIZE
}

fn eliminate(matrix: &Matrix, field: &Domain, wants_rows: bool) -> Result<Option<Echelon>> {
    let (ring, shape) = (matrix.ring(), shape(matrix));
    let columns = matrix.columns().iter().enumerate().rev();
    let entries = columns.flat_map(|(j, column)| column.entries().iter().map(move |(i, f)| (*i, j, constant(f))));
    in_field(field, Elimination { ring, shape, entries, field, wants_rows }).unwrap_or(Ok(None))
}

/// For entries that lie row by row. None unless they are many, and the kernels cover the ring's field.
pub(crate) fn rank_of_scalars(ring: &Ring, shape: (usize, usize), scalars: &[Scalar]) -> Result<Option<usize>> {
    if !is_large(shape) {
        return Ok(None);
    }
    let rows = scalars.chunks(shape.1).enumerate();
    let entries = rows.flat_map(|(i, row)| {
        row.iter().enumerate().rev().filter(|(_, c)| !c.is_zero()).map(move |(j, c)| (i, j, Ok(c.clone())))
    });
    let work = Elimination { ring, shape, entries, field: ring.domain(), wants_rows: false };
    Ok(in_field(ring.domain(), work).unwrap_or(Ok(None))?.map(|(_, pivots)| pivots.len()))
}

/// None unless the matrix is large, and over a finite field that the kernels cover.
pub(crate) fn reduced_rows(matrix: &Matrix) -> Result<Option<Echelon>> {
    if is_large(shape(matrix)) { eliminate(matrix, matrix.ring().domain(), true) } else { Ok(None) }
}

/// The same, but ZZ and QQ are covered too. There it errs with probability below 2^-60, and never if it finds the
/// first columns independent.
pub(crate) fn pivot_columns(matrix: &Matrix) -> Result<Option<Vec<usize>>> {
    let domain = matrix.ring().domain();
    if !is_large(shape(matrix)) {
        return Ok(None);
    } else if !matches!(domain, Domain::Integers | Domain::Rationals) {
        return Ok(eliminate(matrix, domain, false)?.map(|(_, pivots)| pivots));
    }
    let full = matrix.row_count().min(matrix.column_count());
    let (mut primes, mut best, mut left) = (Primes::default(), Vec::new(), Primes::witnesses(minor_bits(matrix)));
    while left > 0 && !best.iter().copied().eq(0..full) {
        if let Some((_, pivots)) = eliminate(matrix, &Domain::Prime(Zp::new(primes.draw())), false)? {
            // An unlucky prime loses a pivot, or finds a later one.
            best = std::cmp::min_by_key(best, pivots, |pivots| (Reverse(pivots.len()), pivots.iter().sum::<usize>()));
            left -= 1;
        }
    }
    Ok(Some(best))
}

/// Hadamard's bound on the numerator of a minor.
fn minor_bits(matrix: &Matrix) -> f64 {
    let column_bits = |column: &m2k_poly::Vector| {
        let entries = || column.terms().map(|term| term.coefficient);
        let common = entries().fold(rug::Integer::from(1), |common, c| common.lcm(c.denominator()));
        let longest = entries().map(|c| c.numerator().significant_bits()).max().unwrap_or(0);
        f64::from(longest) + f64::from(common.significant_bits()) + (1.0 + column.entries().len() as f64).log2() / 2.0
    };
    matrix.columns().iter().map(column_bits).sum()
}
