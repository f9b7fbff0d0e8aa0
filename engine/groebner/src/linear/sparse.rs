//! Reduces one row at a time, for matrices of which a row meets only a small part.

use super::matrix::{Echelon, Matrix, NONE, Row, SparseRow};
use super::{Arithmetic, Field, Outcome};
use m2k_arith::Result;

/// Rows reduced side by side before their remainders join the pivots.
const ROUND: usize = 256;

/// A dense row with a bit for each column that may be nonzero. It is all zero between reductions.
#[derive(Default)]
pub struct Accumulator<S> {
    sums: Vec<S>,
    touched: Vec<u64>,
    /// No word of `touched` below this is set.
    lowest: usize,
    /// Roughly the cycles spent so far.
    work: usize,
}

impl<S: Copy> Accumulator<S> {
    #[inline]
    fn add<A: Arithmetic<Sum = S>>(&mut self, arithmetic: &A, row: &Row<A::Value>, multiplier: A::Value) {
        let (sums, touched) = (&mut self.sums[..], &mut self.touched[..]);
        let mut lowest = u32::MAX;
        for (&column, &coefficient) in row.columns.iter().zip(row.coefficients) {
            let sum = &mut sums[column as usize];
            *sum = arithmetic.accumulate(*sum, multiplier, coefficient);
            touched[column as usize / 64] |= 1 << (column % 64);
            lowest = lowest.min(column);
        }
        self.lowest = self.lowest.min(lowest as usize / 64);
        self.work += 3 * row.columns.len() + 30;
    }
}

pub struct SparseReducer<'a, A: Arithmetic> {
    field: Field<'a, A>,
    matrix: &'a Matrix<'a, A::Value>,
    outcome: Outcome,
    /// For each column, an index into the reducers followed by `found`.
    pivots: Vec<u32>,
    found: Vec<SparseRow<A::Value>>,
}

impl<'a, A: Arithmetic> SparseReducer<'a, A> {
    pub fn new(field: Field<'a, A>, matrix: &'a Matrix<'a, A::Value>, outcome: Outcome) -> Self {
        let mut pivots = vec![NONE; matrix.width];
        for (index, row) in matrix.reducers.iter().enumerate() {
            pivots[row.lead as usize] = index as u32;
        }
        Self { field, matrix, outcome, pivots, found: Vec::new() }
    }

    /// The cycles that reducing every row would take, judged from a few. It gives up, with `None`, as soon as
    /// a row costs more than `limit`.
    pub fn estimate_cost(&self, limit: usize) -> Result<Option<usize>> {
        let rows = &self.matrix.rows;
        let mut accumulator = Accumulator::default();
        let (mut total, mut samples) = (0, 0);
        for row in rows.iter().rev().step_by(rows.len() / 8 + 1) {
            accumulator.work = 0;
            self.reduce_within(row, &mut accumulator, limit)?;
            if accumulator.work > limit {
                return Ok(None);
            }
            total += accumulator.work;
            samples += 1;
        }
        Ok(Some(total * rows.len() / samples.max(1)))
    }

    fn reduce(&self, row: &Row<A::Value>, accumulator: &mut Accumulator<A::Sum>) -> Result<SparseRow<A::Value>> {
        self.reduce_within(row, accumulator, usize::MAX)
    }

    /// Stops short, and leaves the accumulator unusable, once its work passes `limit`.
    fn reduce_within(
        &self,
        row: &Row<A::Value>,
        accumulator: &mut Accumulator<A::Sum>,
        limit: usize,
    ) -> Result<SparseRow<A::Value>> {
        let (field, arithmetic, reducers) = (&self.field, self.field.arithmetic, &self.matrix.reducers);
        field.interrupt.check()?;
        accumulator.sums.resize(self.matrix.width, A::Sum::default());
        accumulator.touched.resize(self.matrix.width.div_ceil(64), 0);
        accumulator.lowest = usize::MAX;
        accumulator.add(arithmetic, row, A::ONE);
        if row.lead != NONE {
            accumulator.add(arithmetic, &Row { columns: &[row.lead], coefficients: &[A::ONE], ..*row }, A::ONE);
        }
        let top = row.columns.iter().copied().fold(if row.lead == NONE { 0 } else { row.lead }, u32::max);
        let mut remainder = SparseRow::default();
        let mut end = top as usize / 64 + 1;
        while accumulator.lowest < end && accumulator.work <= limit {
            let Some(offset) = accumulator.touched[accumulator.lowest..end].iter().rposition(|&bits| bits != 0) else {
                break;
            };
            let word = accumulator.lowest + offset;
            accumulator.work += end - word;
            end = word + 1;
            let bit = accumulator.touched[word].ilog2();
            accumulator.touched[word] ^= 1 << bit;
            let column = 64 * word + bit as usize;
            let value = arithmetic.settle(std::mem::take(&mut accumulator.sums[column]));
            let pivot = self.pivots[column];
            if !A::is_zero(value) && (pivot == NONE) == (self.outcome == Outcome::Remainder) {
                remainder.columns.push(column as u32);
                remainder.coefficients.push(if pivot == NONE { value } else { arithmetic.neg(value) });
            }
            if !A::is_zero(value) && pivot != NONE {
                field.interrupt.check()?;
                let pivot = pivot as usize;
                let reducer = reducers.get(pivot).copied();
                let reducer = reducer.unwrap_or_else(|| self.found[pivot - reducers.len()].as_row());
                accumulator.add(arithmetic, &reducer, arithmetic.neg(value));
            }
        }
        remainder.columns.reverse();
        remainder.coefficients.reverse();
        Ok(remainder)
    }

    pub fn remainders(
        &self,
        rows: &[Row<A::Value>],
        scratch: &mut [Accumulator<A::Sum>],
    ) -> Result<Vec<SparseRow<A::Value>>> {
        super::map_with_scratch(rows, scratch, |row, accumulator| self.reduce(row, accumulator))
    }

    /// Gives up, with `None`, after about `budget` cycles.
    pub fn echelon(mut self, scratch: &mut [Accumulator<A::Sum>], budget: usize) -> Result<Option<Echelon<A::Value>>> {
        let mut independent = Vec::new();
        let round = if scratch.len() > 1 { ROUND.min(self.matrix.rows.len().div_ceil(8)).max(1) } else { 1 };
        for (rows, first) in self.matrix.rows.chunks(round).zip((0..).step_by(round)) {
            let known = self.found.len();
            for (mut row, index) in self.remainders(rows, scratch)?.into_iter().zip(first..) {
                if scratch.iter().map(|accumulator| accumulator.work).sum::<usize>() > budget {
                    return Ok(None);
                }
                if self.found.len() > known && self.is_reducible(&row.columns) {
                    let whole = Row { lead: NONE, list: NONE, columns: &row.columns, coefficients: &row.coefficients };
                    row = self.reduce(&whole, &mut scratch[0])?;
                }
                let Some(lead) = row.lead() else { continue };
                row.make_monic(self.field.arithmetic);
                self.pivots[lead as usize] = (self.matrix.reducers.len() + self.found.len()) as u32;
                self.found.push(row);
                independent.push(index);
            }
        }
        self.substitute_back(&mut scratch[0])?;
        Ok(Some(Echelon { rows: self.found, independent }))
    }

    fn is_reducible(&self, columns: &[u32]) -> bool {
        columns.iter().any(|&column| self.pivots[column as usize] != NONE)
    }

    fn substitute_back(&mut self, accumulator: &mut Accumulator<A::Sum>) -> Result<()> {
        let mut ascending: Vec<usize> = (0..self.found.len()).collect();
        ascending.sort_unstable_by_key(|&index| self.found[index].lead());
        for index in ascending {
            let row = self.found[index].as_row();
            if self.is_reducible(row.columns) {
                let mut reduced = self.reduce(&Row { lead: NONE, ..row }, accumulator)?;
                reduced.columns.push(row.lead);
                reduced.coefficients.push(A::ONE);
                self.found[index] = reduced;
            }
        }
        Ok(())
    }
}
