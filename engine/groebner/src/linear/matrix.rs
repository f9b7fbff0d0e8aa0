//! The matrices of F4.
//!
//! Columns are numbered in ascending monomial order, so a row's lead is its highest column. Rows that are the
//! same multiple of polynomials with a common support share one column list, of which each uses a prefix.

use super::Arithmetic;

pub const NONE: u32 = u32::MAX;

/// A row whose lead coefficient is one.
#[derive(Clone, Copy)]
pub struct Row<'a, T = u32> {
    /// `NONE` in a row that consists of its tail alone.
    pub lead: u32,
    /// Rows with the same `list` have `columns` that are prefixes of one another.
    pub list: u32,
    pub columns: &'a [u32],
    pub coefficients: &'a [T],
}

pub struct Matrix<'a, T = u32> {
    pub width: usize,
    /// Rows with distinct leads, highest first.
    pub reducers: Vec<Row<'a, T>>,
    /// The rows to reduce.
    pub rows: Vec<Row<'a, T>>,
}

impl<T> Matrix<'_, T> {
    /// Roughly the cycles that one pass of a vector kernel over the whole matrix takes.
    pub fn pass_cost(&self) -> usize {
        self.reducers.iter().chain(&self.rows).map(|row| row.columns.len()).sum::<usize>() + 12 * self.width
    }
}

/// Nonzero entries in ascending columns.
#[derive(Clone, Default, PartialEq, Eq, Debug)]
pub struct SparseRow<T = u32> {
    pub columns: Vec<u32>,
    pub coefficients: Vec<T>,
}

impl<T: Copy + Default + PartialEq> SparseRow<T> {
    pub fn from_dense(columns: &[u32], values: &[T]) -> Self {
        let count = values.iter().filter(|&&value| value != T::default()).count();
        let mut row = Self { columns: vec![0; count], coefficients: vec![T::default(); count] };
        // Writing a zero and then writing over it is faster than a branch.
        let mut written = 0;
        for (&column, &value) in columns.iter().zip(values) {
            if written == count {
                break;
            }
            (row.columns[written], row.coefficients[written]) = (column, value);
            written += usize::from(value != T::default());
        }
        row
    }

    /// Divides by the lead coefficient, if there is one.
    pub fn make_monic(&mut self, arithmetic: &impl Arithmetic<Value = T>) {
        if let Some(&unit) = self.coefficients.last() {
            arithmetic.divide_all(&mut self.coefficients, unit);
        }
    }

    pub fn lead(&self) -> Option<u32> {
        self.columns.last().copied()
    }

    /// This row, which is nonzero and monic, as a reducer.
    pub fn as_row(&self) -> Row<'_, T> {
        let tail = self.columns.len() - 1;
        let (columns, coefficients) = (&self.columns[..tail], &self.coefficients[..tail]);
        Row { lead: self.columns[tail], list: NONE, columns, coefficients }
    }
}

/// A reduced row echelon form of the rows modulo the reducers.
#[derive(Default)]
pub struct Echelon<T = u32> {
    /// Monic, highest lead first.
    pub rows: Vec<SparseRow<T>>,
    /// Indices of input rows that span the same space, unless random combinations were used.
    pub independent: Vec<u32>,
}
