//! A matrix of F4 without its coefficients, so that it serves for any prime.

use super::noncommutative::Recipe;
use crate::linear::{self, Arithmetic, Certainty, Echelon, Field, Matrix, NONE, Row, SparseRow};
use crate::parallel;
use m2k_arith::Result;
use smallvec::SmallVec;

#[derive(Clone, Copy)]
pub struct PlannedRow {
    pub polynomial: u32,
    pub lead: u32,
    pub list: u32,
    pub length: u32,
    /// With skew variables: whether the multiplier changed the sign of the lead term.
    pub is_negated: bool,
}

/// The columns of a multiple of a support.
#[derive(Default)]
pub struct List {
    pub columns: SmallVec<u32, 4>,
    /// None where the coefficients are those of the polynomial.
    pub recipe: Option<Box<Recipe>>,
}

#[derive(Default)]
pub struct Plan {
    pub width: usize,
    pub lists: Vec<List>,
    /// Highest lead first.
    pub reducers: Vec<PlannedRow>,
    pub rows: Vec<PlannedRow>,
}

impl Plan {
    pub fn terms(&self) -> usize {
        self.reducers.iter().chain(&self.rows).map(|row| row.length as usize).sum()
    }

    pub fn echelon<A: Arithmetic>(
        &self,
        field: Field<A>,
        coefficients: &[Vec<A::Value>],
        certainty: Certainty,
        likely_rank: usize,
    ) -> Result<Echelon<A::Value>> {
        self.with_matrix(field, coefficients, |matrix| linear::echelon(field, matrix, certainty, likely_rank))
    }

    pub fn remainders<A: Arithmetic>(
        &self,
        field: Field<A>,
        coefficients: &[Vec<A::Value>],
    ) -> Result<Vec<SparseRow<A::Value>>> {
        self.with_matrix(field, coefficients, |matrix| linear::remainders(field, matrix))
    }

    /// Hands `work` the matrix in which each polynomial has these coefficients.
    fn with_matrix<A: Arithmetic, T>(
        &self,
        field: Field<A>,
        coefficients: &[Vec<A::Value>],
        work: impl FnOnce(&Matrix<A::Value>) -> Result<T>,
    ) -> Result<T> {
        let all_rows = || self.reducers.iter().chain(&self.rows);
        let recipe = |row: &PlannedRow| self.lists[row.list as usize].recipe.as_deref();
        let special: Vec<_> = all_rows().filter_map(|row| Some((row, recipe(row)?))).collect();
        let is_parallel = !special.is_empty() && field.threads_for(4 * self.terms()) > 1;
        let made = parallel::map(is_parallel, special, |(row, recipe)| {
            field.interrupt.check()?;
            Ok(recipe.coefficients(field.arithmetic, &coefficients[row.polynomial as usize], row))
        })?;
        let mut made = made.iter();
        let mut fill = |row: &PlannedRow| {
            let values = recipe(row).and_then(|_| made.next()).unwrap_or(&coefficients[row.polynomial as usize]);
            let columns = &self.lists[row.list as usize].columns[..row.length as usize];
            Row { lead: row.lead, list: row.list, columns, coefficients: &values[..columns.len()] }
        };
        let reducers = self.reducers.iter().map(&mut fill).collect();
        work(&Matrix { width: self.width, reducers, rows: self.rows.iter().map(fill).collect() })
    }

    /// Keeps only these rows, and the reducers and column lists that they can reach.
    pub fn keep_rows(&mut self, indices: &[u32]) {
        self.rows = indices.iter().map(|&index| self.rows[index as usize]).collect();
        let mut is_reached = vec![false; self.width];
        let mut used = vec![0; self.lists.len()];
        let mut reach = |row: &PlannedRow, is_reached: &mut [bool]| {
            let (columns, used) = (&self.lists[row.list as usize].columns, &mut used[row.list as usize]);
            let end = (*used).max(row.length as usize);
            columns[*used..end].iter().for_each(|&column| is_reached[column as usize] = true);
            *used = end;
        };
        for row in &self.rows {
            reach(row, &mut is_reached);
            if row.lead != NONE {
                is_reached[row.lead as usize] = true;
            }
        }
        self.reducers.retain(|row| is_reached[row.lead as usize].then(|| reach(row, &mut is_reached)).is_some());
        self.reducers.shrink_to_fit();
        let (mut old, mut places) = (std::mem::take(&mut self.lists), vec![NONE; used.len()]);
        for row in self.reducers.iter_mut().chain(&mut self.rows) {
            let list = row.list as usize;
            if places[list] == NONE {
                places[list] = self.lists.len() as u32;
                old[list].columns.truncate(used[list]);
                old[list].columns.shrink_to_fit();
                self.lists.push(std::mem::take(&mut old[list]));
            }
            row.list = places[list];
        }
    }
}
