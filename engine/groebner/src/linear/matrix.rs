//! The matrices of F4.
//!
//! Columns are numbered in ascending monomial order, so a row's lead is its highest column. Rows that are the
//! same multiple of polynomials with a common support share one column list, of which each uses a prefix.

pub const NONE: u32 = u32::MAX;

/// A row whose lead coefficient is one.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    /// `NONE` in a row that consists of its tail alone.
    pub lead: u32,
    /// Rows with the same `list` have `columns` that are prefixes of one another.
    pub list: u32,
    pub columns: &'a [u32],
    pub coefficients: &'a [u32],
}

pub struct Matrix<'a> {
    pub width: usize,
    /// Rows with distinct leads, highest first.
    pub reducers: Vec<Row<'a>>,
    /// The rows to reduce.
    pub rows: Vec<Row<'a>>,
}

impl Matrix<'_> {
    /// Roughly the cycles that one pass over the whole matrix takes.
    pub fn pass_cost(&self) -> usize {
        self.reducers.iter().chain(&self.rows).map(|row| row.columns.len()).sum::<usize>() + 12 * self.width
    }
}

/// Nonzero entries in ascending columns.
#[derive(Clone, Default, PartialEq, Eq, Debug)]
pub struct SparseRow {
    pub columns: Vec<u32>,
    pub coefficients: Vec<u32>,
}

impl SparseRow {
    pub fn from_dense(columns: &[u32], values: &[u32]) -> Self {
        let count = values.iter().filter(|&&value| value != 0).count();
        let mut row = Self { columns: Vec::with_capacity(count), coefficients: Vec::with_capacity(count) };
        for (&column, &value) in columns.iter().zip(values).filter(|&(_, &value)| value != 0) {
            row.columns.push(column);
            row.coefficients.push(value);
        }
        row
    }

    pub fn lead(&self) -> Option<u32> {
        self.columns.last().copied()
    }

    /// This row, which is nonzero and monic, as a reducer.
    pub fn as_row(&self) -> Row<'_> {
        let tail = self.columns.len() - 1;
        let (columns, coefficients) = (&self.columns[..tail], &self.coefficients[..tail]);
        Row { lead: self.columns[tail], list: NONE, columns, coefficients }
    }
}

/// A reduced row echelon form of the rows modulo the reducers.
#[derive(Default)]
pub struct Echelon {
    /// Monic, highest lead first.
    pub rows: Vec<SparseRow>,
    /// Indices of input rows that span the same space, unless random combinations were used.
    pub independent: Vec<u32>,
}
