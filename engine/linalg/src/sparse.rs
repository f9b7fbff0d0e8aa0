//! Elimination that keeps a sparse matrix sparse.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use m2k_arith::{Domain, Result, Scalar};
use m2k_poly::Matrix;

use crate::dense::constant;

/// What an operation on numbers beyond a word costs, in operations on words.
const LONG_COST: usize = 50;

/// The first columns that span the column space over the exact `field`, unless finding them takes more than `budget`
/// operations.
pub(crate) fn pivot_columns(matrix: &Matrix, field: &Domain, mut budget: usize) -> Result<Option<Vec<usize>>> {
    let mut populations = vec![0usize; matrix.row_count()];
    matrix.columns().iter().flat_map(|column| column.entries()).for_each(|(row, _)| populations[*row] += 1);
    // A reducer has a row of its own, and says what that row's unit vector equals in the rows that had none before.
    let mut reducers: Vec<(usize, Vec<(usize, Scalar)>)> = Vec::new();
    let mut reducer_of: Vec<Option<usize>> = vec![None; matrix.row_count()];
    let (mut line, mut pivots) = (vec![Scalar::ZERO; matrix.row_count()], Vec::new());
    for (index, column) in matrix.columns().iter().enumerate() {
        matrix.ring().interrupt().check()?;
        let (mut due, mut free) = (BinaryHeap::new(), Vec::new());
        let mut note = |row: usize, due: &mut BinaryHeap<_>| match reducer_of[row] {
            Some(reducer) => due.push(Reverse(reducer)),
            None => free.push(row),
        };
        for (row, entry) in column.entries() {
            line[*row] = constant(entry)?;
            populations[*row] -= 1;
            note(*row, &mut due);
        }
        while let Some(Reverse(reducer)) = due.pop() {
            let (own_row, rest) = &reducers[reducer];
            let factor = std::mem::take(&mut line[*own_row]);
            if factor.is_zero() {
                continue;
            }
            let cost = rest.len() * if matches!(factor, Scalar::Small(_)) { 1 } else { LONG_COST };
            let Some(left) = budget.checked_sub(cost) else { return Ok(None) };
            budget = left;
            for (row, c) in rest {
                if line[*row].is_zero() {
                    note(*row, &mut due);
                }
                field.add_product(&mut line[*row], &factor, c);
            }
        }
        let left = free.into_iter().map(|row| (row, std::mem::take(&mut line[row])));
        let mut rest: Vec<_> = left.filter(|(_, c)| !c.is_zero()).collect();
        // The row that the fewest later columns meet causes the least fill.
        let Some(best) = (0..rest.len()).min_by_key(|&i| populations[rest[i].0]) else { continue };
        let (own_row, pivot) = rest.swap_remove(best);
        let scale = field.neg(&field.inverse(&pivot)?);
        rest.iter_mut().for_each(|(_, c)| *c = field.mul(c, &scale));
        reducer_of[own_row] = Some(reducers.len());
        reducers.push((own_row, rest));
        pivots.push(index);
    }
    Ok(Some(pivots))
}

/// The rows and the columns, ascending, of each connected set of nonzero entries.
pub(crate) fn blocks(matrix: &Matrix) -> Vec<(Vec<usize>, Vec<usize>)> {
    let mut leaders: Vec<usize> = (0..matrix.row_count()).collect();
    let leader = |leaders: &mut [usize], mut row: usize| {
        while leaders[row] != row {
            leaders[row] = leaders[leaders[row]];
            row = leaders[row];
        }
        row
    };
    for pair in matrix.columns().iter().flat_map(|column| column.entries().windows(2)) {
        let [a, b] = [0, 1].map(|side| leader(&mut leaders, pair[side].0));
        leaders[b] = a;
    }
    let mut blocks = vec![(Vec::new(), Vec::new()); matrix.row_count()];
    (0..matrix.row_count()).for_each(|row| blocks[leader(&mut leaders, row)].0.push(row));
    for (index, column) in matrix.columns().iter().enumerate() {
        column.entries().first().inspect(|(row, _)| blocks[leader(&mut leaders, *row)].1.push(index));
    }
    blocks.retain(|(_, columns)| !columns.is_empty());
    blocks
}
