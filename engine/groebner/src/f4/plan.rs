//! A matrix of F4 without its coefficients, so that it serves for any prime.

use crate::linear::{self, Certainty, Echelon, Field, Matrix, Modulus, NONE, Row, SparseRow};
use m2k_arith::Result;

#[derive(Clone, Copy)]
pub struct PlannedRow {
    pub polynomial: u32,
    pub lead: u32,
    pub list: u32,
    pub length: u32,
    /// With skew variables: whether the multiplier changed the sign of the lead term.
    pub is_negated: bool,
}

#[derive(Default)]
pub struct Plan {
    pub width: usize,
    /// The column lists, one after another, and where each starts.
    pub columns: Vec<u32>,
    pub starts: Vec<usize>,
    /// With skew variables, terms vanish or change sign. For each entry of `columns`, this is twice the place
    /// of its coefficient, plus one if the sign changed. It is empty in a commutative ring.
    pub picks: Vec<u32>,
    /// Highest lead first.
    pub reducers: Vec<PlannedRow>,
    pub rows: Vec<PlannedRow>,
}

impl Plan {
    fn range(&self, row: &PlannedRow) -> std::ops::Range<usize> {
        let start = self.starts[row.list as usize];
        start..start + row.length as usize
    }

    pub fn echelon(&self, field: Field, coefficients: &[Vec<u32>], certainty: Certainty) -> Result<Echelon> {
        self.with_matrix(coefficients, field.modulus, |matrix| linear::echelon(field, matrix, certainty))
    }

    pub fn remainders(&self, field: Field, coefficients: &[Vec<u32>]) -> Result<Vec<SparseRow>> {
        self.with_matrix(coefficients, field.modulus, |matrix| linear::remainders(field, matrix))
    }

    /// Hands `work` the matrix in which each polynomial has these coefficients.
    fn with_matrix<T>(&self, coefficients: &[Vec<u32>], modulus: Modulus, work: impl FnOnce(&Matrix) -> T) -> T {
        let all_rows = || self.reducers.iter().chain(&self.rows);
        let pick = |row: &PlannedRow| -> Vec<u32> {
            let signed = |pick: &u32| {
                let value = coefficients[row.polynomial as usize][*pick as usize / 2];
                if (pick % 2 == 1) == row.is_negated { value } else { modulus.zp.neg(value) }
            };
            self.picks[self.range(row)].iter().map(signed).collect()
        };
        let picked: Vec<Vec<u32>> = if self.picks.is_empty() { Vec::new() } else { all_rows().map(pick).collect() };
        let fill = |(index, row): (usize, &PlannedRow)| Row {
            lead: row.lead,
            list: row.list,
            columns: &self.columns[self.range(row)],
            coefficients: &picked.get(index).unwrap_or(&coefficients[row.polynomial as usize])[..row.length as usize],
        };
        let mut reducers: Vec<Row> = all_rows().enumerate().map(fill).collect();
        let rows = reducers.split_off(self.reducers.len());
        work(&Matrix { width: self.width, reducers, rows })
    }

    /// Keeps only these rows, and the reducers and column lists that they can reach.
    pub fn keep_rows(&mut self, indices: &[u32]) {
        self.rows = indices.iter().map(|&index| self.rows[index as usize]).collect();
        let mut is_reached = vec![false; self.width];
        let mut used = vec![0; self.starts.len()];
        let mut reach = |row: &PlannedRow, is_reached: &mut [bool]| {
            let (start, used) = (self.starts[row.list as usize], &mut used[row.list as usize]);
            let end = (*used).max(row.length as usize);
            self.columns[start + *used..start + end].iter().for_each(|&column| is_reached[column as usize] = true);
            *used = end;
        };
        for row in &self.rows {
            reach(row, &mut is_reached);
            if row.lead != NONE {
                is_reached[row.lead as usize] = true;
            }
        }
        self.reducers.retain(|row| is_reached[row.lead as usize].then(|| reach(row, &mut is_reached)).is_some());
        let (mut columns, mut picks) = (Vec::with_capacity(used.iter().sum()), Vec::new());
        for (start, used) in self.starts.iter_mut().zip(used) {
            let range = *start..*start + used;
            *start = columns.len();
            picks.extend_from_slice(self.picks.get(range.clone()).unwrap_or_default());
            columns.extend_from_slice(&self.columns[range]);
        }
        (self.columns, self.picks) = (columns, picks);
    }
}
