//! A dense reduced row echelon form that grows by blocks of rows.

use super::lanes::{Kernel, Lanes, MOST_LANES};
use super::modulus::{LaneModulus, Modulus};
use super::{Arithmetic, Field};
use m2k_arith::Result;
use rayon::prelude::*;

/// The kernel holds this many vectors of each of this many rows in registers.
const TILE_VECTORS: usize = 4;
const TILE_ROWS: usize = 4;
const TILE: usize = TILE_VECTORS * MOST_LANES;
/// Rows read in one sweep: few enough for the caches to follow them.
const SWEEP: usize = 32;
/// The same for a single target, where memory is the limit.
const NARROW_SWEEP: usize = 16;

pub struct DenseEchelon<'a, A: Arithmetic> {
    field: Field<'a, A>,
    /// The length of every row.
    pub length: usize,
    pub rows: Vec<Vec<A::Value>>,
    pivots: Vec<usize>,
}

impl<'a, A: Arithmetic> DenseEchelon<'a, A> {
    pub fn new(field: Field<'a, A>, width: usize) -> Self {
        Self { field, length: padded(width), rows: Vec::new(), pivots: Vec::new() }
    }

    /// Clears, in `targets`, the pivot columns of the rows from `first` on.
    pub fn reduce(&self, targets: &mut [Vec<A::Value>], first: usize) -> Result<()> {
        clear_pivots(self.field, targets, &self.rows[first..], &self.pivots[first..])
    }

    /// Adds a block that is already reduced by the rows before `first`, and returns the positions in it of
    /// the rows that raised the rank.
    pub fn insert(&mut self, mut block: Vec<Vec<A::Value>>, first: usize) -> Result<Vec<usize>> {
        self.reduce(&mut block, first)?;
        let (mut fresh, mut pivots, mut positions) = (Vec::new(), Vec::new(), Vec::new());
        for (position, row) in block.into_iter().enumerate() {
            let mut row = [row];
            clear_pivots(self.field, &mut row, &fresh, &pivots)?;
            let Some(pivot) = row[0].iter().rposition(|&value| !A::is_zero(value)) else { continue };
            let unit = row[0][pivot];
            self.field.arithmetic.divide_all(&mut row[0][..=pivot], unit);
            clear_pivots(self.field, &mut fresh, &row, &[pivot])?;
            fresh.extend(row);
            pivots.push(pivot);
            positions.push(position);
        }
        let update = |rows: &mut [Vec<A::Value>]| clear_pivots(self.field, rows, &fresh, &pivots);
        if self.field.threads_for(self.rows.len() * fresh.len() * self.length * A::BLOCK_COST / 4) > 1 {
            self.rows.par_chunks_mut(4 * TILE_ROWS).try_for_each(update)?;
        } else {
            update(&mut self.rows)?;
        }
        self.rows.append(&mut fresh);
        self.pivots.append(&mut pivots);
        Ok(positions)
    }
}

/// Each source is one at its own pivot and zero at the others, so the multipliers can be read off.
fn clear_pivots<A: Arithmetic>(
    field: Field<A>,
    targets: &mut [Vec<A::Value>],
    sources: &[Vec<A::Value>],
    pivots: &[usize],
) -> Result<()> {
    for (sources, pivots) in sources.chunks(SWEEP).zip(pivots.chunks(SWEEP)) {
        let (tiles, rest) = targets.as_chunks_mut::<TILE_ROWS>();
        for targets in tiles {
            field.interrupt.check()?;
            sweep(field, targets, sources, pivots);
        }
        for target in rest {
            sweep(field, std::array::from_mut(target), sources, pivots);
        }
    }
    Ok(())
}

fn sweep<A: Arithmetic, const ROWS: usize>(
    field: Field<A>,
    targets: &mut [Vec<A::Value>; ROWS],
    sources: &[Vec<A::Value>],
    pivots: &[usize],
) {
    let mut terms = smallvec::SmallVec::<_, SWEEP>::new();
    let mut tiles = 0;
    for (source, &pivot) in sources.iter().zip(pivots) {
        let multipliers: [A::Value; ROWS] = std::array::from_fn(|row| field.arithmetic.neg(targets[row][pivot]));
        if multipliers != [A::Value::default(); ROWS] {
            terms.push((source.as_chunks().0, multipliers));
            tiles = tiles.max(pivot / TILE + 1);
        }
    }
    A::sweep(field, targets, &terms, tiles);
}

/// A source, and its multiplier for each target.
pub type Term<'a, T, const ROWS: usize> = (&'a [[T; TILE]], [T; ROWS]);

pub fn scalar_sweep<A: Arithmetic, const ROWS: usize>(
    arithmetic: &A,
    targets: &mut [Vec<A::Value>; ROWS],
    terms: &[Term<A::Value, ROWS>],
    tiles: usize,
) {
    for (tile, row) in (0..tiles).flat_map(|tile| (0..ROWS).map(move |row| (tile, row))) {
        let target = &mut targets[row].as_chunks_mut::<TILE>().0[tile];
        let mut sums = target.map(|value| arithmetic.accumulate(A::Sum::default(), value, A::ONE));
        for (source, multipliers) in terms {
            for (sum, &value) in sums.iter_mut().zip(&source[tile]) {
                *sum = arithmetic.accumulate(*sum, multipliers[row], value);
            }
        }
        *target = sums.map(|sum| arithmetic.settle(sum));
    }
}

/// The length of a dense row with `width` entries.
pub fn padded(width: usize) -> usize {
    width.next_multiple_of(TILE)
}

/// Adds multiples of rows to `target`. All have the same padded length.
pub fn add_multiples<A: Arithmetic>(
    field: Field<A>,
    target: &mut Vec<A::Value>,
    multiples: &[(&[A::Value], A::Value)],
) {
    let (terms, tiles): (Vec<Term<_, 1>>, _) =
        (multiples.iter().map(|(row, multiplier)| (row.as_chunks().0, [*multiplier])).collect(), target.len() / TILE);
    terms.chunks(NARROW_SWEEP).for_each(|terms| A::sweep(field, std::array::from_mut(target), terms, tiles));
}

/// The span of vectors that arrive one by one, which finds how a dependent one depends on the others.
pub struct Span<'a, A: Arithmetic> {
    field: Field<'a, A>,
    dimension: usize,
    /// Echelon forms, each reduced by those before it. A row is a combination, followed by its value.
    blocks: Vec<DenseEchelon<'a, A>>,
    rank: usize,
}

impl<'a, A: Arithmetic> Span<'a, A> {
    pub fn new(field: Field<'a, A>, dimension: usize) -> Self {
        Self { field, dimension, blocks: Vec::new(), rank: 0 }
    }

    /// Adds an independent vector. For a dependent one, it returns instead the coefficients of the vectors so far
    /// that add up to its negative.
    pub fn insert(&mut self, vector: &[A::Value]) -> Result<Option<Vec<A::Value>>> {
        let offset = self.dimension + 1;
        let mut row = vec![vec![A::Value::default(); padded(offset + self.dimension)]];
        row[0][self.rank] = A::ONE;
        row[0][offset..][..self.dimension].copy_from_slice(&vector[..self.dimension]);
        self.field.interrupt.check()?;
        self.blocks.iter().try_for_each(|block| block.reduce(&mut row, 0))?;
        if row[0][offset..].iter().all(|&value| A::is_zero(value)) {
            return Ok(Some(row[0][..self.rank].to_vec()));
        }
        let index = self.rank / NARROW_SWEEP;
        self.blocks.resize_with(index + 1, || DenseEchelon::new(self.field, offset + self.dimension));
        self.blocks[index].insert(row, self.rank % NARROW_SWEEP)?;
        self.rank += 1;
        Ok(None)
    }
}

/// Adds multiples of sources to the first `tiles` tiles of the targets.
pub struct Sweep<'a, const ROWS: usize> {
    pub modulus: Modulus,
    pub targets: &'a mut [Vec<u32>; ROWS],
    pub terms: &'a [Term<'a, u32, ROWS>],
    pub tiles: usize,
}

impl<const ROWS: usize> Kernel for Sweep<'_, ROWS> {
    type Output = ();

    #[inline(always)]
    #[expect(clippy::needless_range_loop, reason = "constant index ranges keep the sums in registers")]
    fn run<V: Lanes, const RUN: usize>(self) {
        let modulus = LaneModulus::<V>::new(self.modulus);
        for part in 0..self.tiles * V::STRIDE {
            let (tile, start) = (part / V::STRIDE, part % V::STRIDE * TILE_VECTORS * V::COUNT);
            let mut sums = [[V::splat(0); TILE_VECTORS]; ROWS];
            for run in self.terms.chunks(RUN) {
                for (source, multipliers) in run {
                    let source = &source[tile][start..];
                    for vector in 0..TILE_VECTORS {
                        let values = V::read(&source[vector * V::COUNT..]);
                        for row in 0..ROWS {
                            sums[row][vector] = sums[row][vector].add(values.scale(multipliers[row]));
                        }
                    }
                }
                for row in 0..ROWS {
                    for vector in 0..TILE_VECTORS {
                        sums[row][vector] = sums[row][vector].fold(modulus.wrap);
                    }
                }
            }
            for row in 0..ROWS {
                let target = &mut self.targets[row].as_chunks_mut::<TILE>().0[tile][start..];
                for vector in 0..TILE_VECTORS {
                    let target = &mut target[vector * V::COUNT..];
                    modulus.reduce(sums[row][vector].add(V::read(target))).write(target);
                }
            }
        }
    }
}
