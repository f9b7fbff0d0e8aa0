//! Linear algebra modulo a prime below 2^31, on the matrices of F4.

mod block;
mod dense;
mod lanes;
mod matrix;
mod modulus;
mod sparse;

pub(crate) use dense::{Span, add_multiples, padded};
pub use lanes::VectorPath;
pub use matrix::{Echelon, Matrix, NONE, Row, SparseRow};
pub use modulus::Modulus;

use block::{BlockReducer, Load};
use dense::DenseEchelon;
use m2k_arith::Interrupt;
use m2k_arith::Result;
use rayon::prelude::*;
use sparse::{Accumulator, SparseReducer};
use std::hash::{BuildHasher, RandomState};
use std::sync::atomic::{AtomicUsize, Ordering};

/// Below this many cycles, waking other threads costs more than it saves.
const PARALLEL_WORK: usize = 300_000;

/// A prime field and the means to compute in it.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    pub modulus: Modulus,
    pub path: VectorPath,
    pub interrupt: &'a Interrupt,
    /// False where the caller already keeps every core busy.
    pub parallel: bool,
}

impl Field<'_> {
    pub fn threads_for(&self, cycles: usize) -> usize {
        if self.parallel && cycles >= PARALLEL_WORK { rayon::current_num_threads() } else { 1 }
    }
}

/// A generator that the operating system has seeded.
pub(crate) fn fresh_generator() -> fastrand::Rng {
    fastrand::Rng::with_seed(RandomState::new().hash_one(()))
}

#[derive(Clone, Copy)]
pub enum Certainty {
    Exact,
    /// The echelon form may miss rows, with probability below 2^-bits.
    Bits(u32),
}

/// The reduced echelon form of the rows modulo the reducers.
pub fn echelon(field: Field, matrix: &Matrix, certainty: Certainty) -> Result<Echelon> {
    let pass = matrix.pass_cost();
    let sparse = || SparseReducer::new(field, matrix, Outcome::Remainder);
    let mut budget = sparse().estimate_cost(sparse_row_limit(field, matrix, pass))?.unwrap_or(usize::MAX);
    // The rank and the fill-in decide which way is cheaper, and both are unknown. So the two take turns.
    let mut block_budget = budget / 2;
    let mut echelon = loop {
        if let Some(echelon) = block_echelon(field, matrix, certainty, block_budget)? {
            break echelon;
        }
        budget = budget.saturating_mul(3).max(1000);
        if let Some(echelon) = sparse().echelon(&mut scratch::<Accumulator>(field.threads_for(budget / 3)), budget)? {
            break echelon;
        }
        block_budget = budget.saturating_mul(4);
    };
    echelon.rows.sort_unstable_by_key(|row| std::cmp::Reverse(row.lead()));
    Ok(echelon)
}

/// What is left of each row modulo the reducers.
pub fn remainders(field: Field, matrix: &Matrix) -> Result<Vec<SparseRow>> {
    divide(field, matrix, Outcome::Remainder)
}

/// For each row, the multiples of the reducers that are added in reducing it, each at its reducer's lead. The
/// columns of a row need not ascend here, provided that no two rows share a list.
pub fn multipliers(field: Field, matrix: &Matrix) -> Result<Vec<SparseRow>> {
    divide(field, matrix, Outcome::Multipliers)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Outcome {
    Remainder,
    Multipliers,
}

fn divide(field: Field, matrix: &Matrix, outcome: Outcome) -> Result<Vec<SparseRow>> {
    let pass = matrix.pass_cost();
    let sparse = SparseReducer::new(field, matrix, outcome);
    if let Some(cost) = sparse.estimate_cost(sparse_row_limit(field, matrix, pass))? {
        return sparse.remainders(&matrix.rows, &mut scratch(field.threads_for(cost)));
    }
    let reducer = BlockReducer::new(field, matrix, outcome);
    let loads: Vec<Load> = row_blocks(matrix, field.modulus.lanes()).collect();
    let mut cells = scratch(field.threads_for(pass * loads.len()).min(loads.len()));
    let blocks = map_with_scratch(&loads, &mut cells, |load, cells| {
        let block = reducer.reduce(load.clone(), reducer.outputs.len(), cells)?;
        Ok(block.iter().map(|row| SparseRow::from_dense(&reducer.outputs, row)).collect::<Vec<_>>())
    })?;
    Ok(blocks.into_iter().flatten().collect())
}

/// A row that costs more than this alone is cheaper as a lane of a block.
fn sparse_row_limit(field: Field, matrix: &Matrix, pass: usize) -> usize {
    (pass + 4000) / matrix.rows.len().clamp(1, field.modulus.lanes())
}

fn row_blocks(matrix: &Matrix, lanes: usize) -> impl Iterator<Item = Load> + use<> {
    let count = matrix.rows.len();
    (0..count).step_by(lanes).map(move |first| Load::Rows(first..count.min(first + lanes)))
}

/// Gives up, with `None`, rather than spend more than `budget` cycles.
fn block_echelon(field: Field, matrix: &Matrix, certainty: Certainty, budget: usize) -> Result<Option<Echelon>> {
    let (pass, lanes) = (matrix.pass_cost(), field.modulus.lanes());
    // Random vectors of a space fall into the span of the earlier ones this often, before they span it all,
    // with probability at most 2/p^surplus.
    let surplus = match certainty {
        Certainty::Bits(bits) => {
            Some((f64::from(bits + 1) / f64::from(field.modulus.zp.prime()).log2()).ceil() as usize)
        }
        Certainty::Exact => None,
    };
    let surplus = surplus.filter(|&surplus| matrix.rows.len() > 2 * (surplus + lanes));
    if pass * surplus.unwrap_or(matrix.rows.len()).div_ceil(lanes) > budget {
        return Ok(None);
    }
    let reducer = BlockReducer::new(field, matrix, Outcome::Remainder);
    let mut dense = DenseEchelon::new(field, reducer.outputs.len());
    let mut cells = scratch(field.threads_for(2 * pass).min(matrix.rows.len().div_ceil(lanes)));
    let (mut random, mut blocks) = (fresh_generator(), row_blocks(matrix, field.modulus.lanes()));
    let (mut independent, mut tried, mut spent) = (Vec::new(), 0, 0usize);
    while dense.rows.len() < reducer.outputs.len().min(matrix.rows.len()) {
        let rank = dense.rows.len();
        let loads: Vec<Load> = match surplus {
            Some(surplus) if tried >= rank + surplus => break,
            Some(_) => cells.iter().map(|_| Load::Random(random.u64(..))).collect(),
            None if tried == matrix.rows.len() => break,
            None => blocks.by_ref().take(cells.len()).collect(),
        };
        spent += loads.len() * (pass + 2 * rank * dense.length);
        if spent > budget {
            return Ok(None);
        }
        let reduced = map_with_scratch(&loads, &mut cells, |load, cells| {
            let mut block = reducer.reduce(load.clone(), dense.length, cells)?;
            dense.reduce(&mut block, 0)?;
            Ok(block)
        })?;
        for block in reduced {
            let size = block.len();
            independent.extend(dense.insert(block, rank)?.into_iter().map(|position| (tried + position) as u32));
            tried += size;
        }
    }
    if surplus.is_some() {
        independent.clear();
    }
    let sparse = |row: Vec<u32>| field.interrupt.check().map(|()| SparseRow::from_dense(&reducer.outputs, &row));
    Ok(Some(Echelon { rows: dense.rows.into_iter().map(sparse).collect::<Result<_>>()?, independent }))
}

fn scratch<S: Default>(threads: usize) -> Vec<S> {
    std::iter::repeat_with(S::default).take(threads.max(1)).collect()
}

/// Maps `items` on one thread for each piece of scratch space, which outlives the call.
fn map_with_scratch<T: Sync, S: Send, U: Send>(
    items: &[T],
    scratch: &mut [S],
    work: impl Fn(&T, &mut S) -> Result<U> + Sync,
) -> Result<Vec<U>> {
    if scratch.len() == 1 || items.len() == 1 {
        return items.iter().map(|item| work(item, &mut scratch[0])).collect();
    }
    let next = AtomicUsize::new(0);
    let claim = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&index| index < items.len());
    let share = |scratch: &mut S| -> Result<Vec<(usize, U)>> {
        std::iter::from_fn(claim).map(|index| Ok((index, work(&items[index], scratch)?))).collect()
    };
    let shares: Vec<_> = scratch.par_iter_mut().map(share).collect::<Result<_>>()?;
    let mut results: Vec<_> = shares.into_iter().flatten().collect();
    results.sort_unstable_by_key(|&(index, _)| index);
    Ok(results.into_iter().map(|(_, result)| result).collect())
}

/// The rank of nonzero rows with `width` columns.
pub fn rank(field: Field, width: usize, mut rows: Vec<SparseRow>, certainty: Certainty) -> Result<usize> {
    for row in &mut rows {
        let unit = row.coefficients[row.coefficients.len() - 1];
        field.modulus.divide_all(&mut row.coefficients, unit);
    }
    // The shortest row with each lead is a pivot as it stands.
    rows.sort_by_key(|row| (std::cmp::Reverse(row.lead()), row.columns.len()));
    let mut matrix = Matrix { width, reducers: Vec::new(), rows: Vec::new() };
    for (row, list) in rows.iter().zip(0..) {
        let is_pivot = matrix.reducers.last().map(|pivot| pivot.lead) != row.lead();
        if is_pivot { &mut matrix.reducers } else { &mut matrix.rows }.push(Row { list, ..row.as_row() });
    }
    Ok(matrix.reducers.len() + echelon(field, &matrix, certainty)?.rows.len())
}
