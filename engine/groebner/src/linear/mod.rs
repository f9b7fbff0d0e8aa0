//! Linear algebra over a finite field, on the matrices of F4.

mod arithmetic;
mod block;
mod dense;
mod galois;
mod lanes;
mod long_modulus;
mod matrix;
mod modulus;
mod scalar_block;
mod sparse;

pub use arithmetic::{Arithmetic, InAnyField, has_arithmetic, in_field};
pub use dense::{Span, add_multiples, padded};
pub use lanes::VectorPath;
pub use matrix::{Echelon, Matrix, NONE, Row, SparseRow};
pub use modulus::Modulus;

use crate::parallel;
use block::{BlockReducer, Load};
use dense::DenseEchelon;
use lanes::MOST_LANES;
use m2k_arith::{Interrupt, Result};
use rayon::prelude::*;
use sparse::SparseReducer;
use std::hash::{BuildHasher, RandomState};
use std::sync::atomic::{AtomicUsize, Ordering};

/// A finite field and the means to compute in it.
pub struct Field<'a, A = Modulus> {
    pub arithmetic: &'a A,
    pub path: VectorPath,
    pub interrupt: &'a Interrupt,
    /// False where the caller already keeps every core busy.
    pub parallel: bool,
}

impl<A> Clone for Field<'_, A> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<A> Copy for Field<'_, A> {}

impl<'a, A> Field<'a, A> {
    /// With every core and the fastest instructions.
    pub fn of(ring: &'a m2k_poly::Ring, arithmetic: &'a A) -> Self {
        Self { arithmetic, path: VectorPath::default(), interrupt: ring.interrupt(), parallel: true }
    }

    /// The same means, for another field.
    pub fn over<B>(self, arithmetic: &'a B) -> Field<'a, B> {
        Field { arithmetic, path: self.path, interrupt: self.interrupt, parallel: self.parallel }
    }

    pub fn threads_for(&self, cycles: usize) -> usize {
        if self.parallel { parallel::threads_for(cycles) } else { 1 }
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

/// The reduced echelon form of the rows modulo the reducers. A good guess of its rank saves time.
pub fn echelon<A: Arithmetic>(
    field: Field<A>,
    matrix: &Matrix<A::Value>,
    certainty: Certainty,
    likely_rank: usize,
) -> Result<Echelon<A::Value>> {
    let pass = matrix.pass_cost() * A::BLOCK_COST;
    let sparse = || SparseReducer::new(field, matrix, Outcome::Remainder);
    let mut budget = sparse().estimate_cost(sparse_row_limit(field, matrix, pass))?.unwrap_or(usize::MAX);
    // The rank and the fill-in decide which way is cheaper, and both are unknown. So the two take turns.
    let is_promising = pass.saturating_mul(likely_rank / field.arithmetic.lanes()) < budget / 2;
    let mut block_budget = if is_promising { budget / 2 } else { 0 };
    let mut echelon = loop {
        if let Some(echelon) = block_echelon(field, matrix, (certainty, likely_rank), block_budget)? {
            break echelon;
        }
        budget = budget.saturating_mul(3).max(1000);
        if let Some(echelon) = sparse().echelon(&mut scratch(field.threads_for(budget / 3)), budget)? {
            break echelon;
        }
        block_budget = budget.saturating_mul(4);
    };
    echelon.rows.sort_unstable_by_key(|row| std::cmp::Reverse(row.lead()));
    Ok(echelon)
}

/// What is left of each row modulo the reducers.
pub fn remainders<A: Arithmetic>(field: Field<A>, matrix: &Matrix<A::Value>) -> Result<Vec<SparseRow<A::Value>>> {
    divide(field, matrix, Outcome::Remainder)
}

/// For each row, the multiples of the reducers that are added in reducing it, each at its reducer's lead. The
/// columns of a row need not ascend here, provided that no two rows share a list.
pub fn multipliers<A: Arithmetic>(field: Field<A>, matrix: &Matrix<A::Value>) -> Result<Vec<SparseRow<A::Value>>> {
    divide(field, matrix, Outcome::Multipliers)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Outcome {
    Remainder,
    Multipliers,
}

fn divide<A: Arithmetic>(
    field: Field<A>,
    matrix: &Matrix<A::Value>,
    outcome: Outcome,
) -> Result<Vec<SparseRow<A::Value>>> {
    let pass = matrix.pass_cost() * A::BLOCK_COST;
    let sparse = SparseReducer::new(field, matrix, outcome);
    if let Some(cost) = sparse.estimate_cost(sparse_row_limit(field, matrix, pass))? {
        return sparse.remainders(&matrix.rows, &mut scratch(field.threads_for(cost)));
    }
    let reducer = BlockReducer::new(field, matrix, outcome);
    let loads: Vec<Load> = row_blocks(matrix.rows.len(), field.arithmetic.lanes()).collect();
    let mut cells = scratch(field.threads_for(pass * loads.len()).min(loads.len()));
    let blocks = map_with_scratch(&loads, &mut cells, |load, cells| {
        let block = A::reduce_block(&reducer, load.clone(), reducer.outputs.len(), cells)?;
        Ok(block.iter().map(|row| SparseRow::from_dense(&reducer.outputs, row)).collect::<Vec<_>>())
    })?;
    Ok(blocks.into_iter().flatten().collect())
}

/// A row that costs more than this alone is cheaper as a lane of a block.
fn sparse_row_limit<A: Arithmetic>(field: Field<A>, matrix: &Matrix<A::Value>, pass: usize) -> usize {
    (pass + 4000) / matrix.rows.len().clamp(1, field.arithmetic.lanes())
}

fn row_blocks(count: usize, lanes: usize) -> impl Iterator<Item = Load> {
    (0..count).step_by(lanes).map(move |first| Load::Rows(first..count.min(first + lanes)))
}

/// Gives up, with `None`, rather than spend more than `budget` cycles.
fn block_echelon<A: Arithmetic>(
    field: Field<A>,
    matrix: &Matrix<A::Value>,
    (certainty, likely_rank): (Certainty, usize),
    budget: usize,
) -> Result<Option<Echelon<A::Value>>> {
    let (pass, lanes) = (matrix.pass_cost() * A::BLOCK_COST, field.arithmetic.lanes());
    // Random vectors of a space fall into the span of the earlier ones this often, before they span it all,
    // with probability at most 2/q^surplus in a field of q elements.
    let surplus = match certainty {
        Certainty::Bits(bits) => Some((f64::from(bits + 1) / (field.arithmetic.order() as f64).log2()).ceil() as usize),
        Certainty::Exact => None,
    };
    let surplus = surplus.filter(|&surplus| matrix.rows.len() > 2 * (surplus + lanes));
    if pass * surplus.unwrap_or(matrix.rows.len()).div_ceil(lanes) > budget {
        return Ok(None);
    }
    let reducer = BlockReducer::new(field, matrix, Outcome::Remainder);
    let mut dense = DenseEchelon::new(field, reducer.outputs.len());
    let mut cells = scratch(field.threads_for(2 * pass).min(matrix.rows.len().div_ceil(lanes)));
    let (mut random, mut blocks) = (fresh_generator(), row_blocks(matrix.rows.len(), field.arithmetic.lanes()));
    let (mut independent, mut tried, mut spent) = (Vec::new(), 0, 0usize);
    while dense.rows.len() < reducer.outputs.len().min(matrix.rows.len()) {
        let rank = dense.rows.len();
        let loads: Vec<Load> = match surplus {
            Some(surplus) if tried >= rank + surplus => break,
            // A second block would take as much memory again, for nothing.
            Some(surplus) if tried == 0 && likely_rank + surplus <= lanes / 2 => vec![Load::Random(random.u64(..))],
            Some(_) => cells.iter().map(|_| Load::Random(random.u64(..))).collect(),
            None if tried == matrix.rows.len() => break,
            None => blocks.by_ref().take(cells.len()).collect(),
        };
        spent += loads.len() * (pass + 2 * rank * dense.length * A::BLOCK_COST);
        if spent > budget {
            return Ok(None);
        }
        let reduced = map_with_scratch(&loads, &mut cells, |load, cells| {
            let mut block = A::reduce_block(&reducer, load.clone(), dense.length, cells)?;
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
    let is_parallel = field.threads_for(4 * dense.rows.len() * dense.length) > 1;
    let sparse = |row: Vec<_>| field.interrupt.check().map(|()| SparseRow::from_dense(&reducer.outputs, &row));
    Ok(Some(Echelon { rows: parallel::map(is_parallel, dense.rows, sparse)?, independent }))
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
pub fn rank<A: Arithmetic>(
    field: Field<A>,
    width: usize,
    mut rows: Vec<SparseRow<A::Value>>,
    certainty: Certainty,
) -> Result<usize> {
    rows.iter_mut().for_each(|row| row.make_monic(field.arithmetic));
    // The shortest row with each lead is a pivot as it stands.
    rows.sort_by_key(|row| (std::cmp::Reverse(row.lead()), row.columns.len()));
    let mut matrix = Matrix { width, reducers: Vec::new(), rows: Vec::new() };
    for (row, list) in rows.iter().zip(0..) {
        let is_pivot = matrix.reducers.last().map(|pivot| pivot.lead) != row.lead();
        if is_pivot { &mut matrix.reducers } else { &mut matrix.rows }.push(Row { list, ..row.as_row() });
    }
    Ok(matrix.reducers.len() + echelon(field, &matrix, certainty, matrix.rows.len().min(MOST_LANES))?.rows.len())
}
