//! A dense reduced row echelon form that grows by blocks of rows.

use super::Field;
use super::lanes::{Kernel, LANES, Lanes};
use super::modulus::{LaneModulus, Modulus};
use m2k_arith::Result;
use rayon::prelude::*;

/// The kernel holds this many vectors of each of this many rows in registers.
const TILE_VECTORS: usize = 4;
const TILE_ROWS: usize = 4;
const TILE: usize = TILE_VECTORS * LANES;
/// Rows read in one sweep: few enough for the caches to follow them.
const SWEEP: usize = 64;

pub struct DenseEchelon<'a> {
    field: Field<'a>,
    /// The length of every row.
    pub length: usize,
    pub rows: Vec<Vec<u32>>,
    pivots: Vec<usize>,
}

impl<'a> DenseEchelon<'a> {
    pub fn new(field: Field<'a>, width: usize) -> Self {
        Self { field, length: width.next_multiple_of(TILE), rows: Vec::new(), pivots: Vec::new() }
    }

    /// Clears, in `targets`, the pivot columns of the rows from `first` on.
    pub fn reduce(&self, targets: &mut [Vec<u32>], first: usize) -> Result<()> {
        clear_pivots(self.field, targets, &self.rows[first..], &self.pivots[first..])
    }

    /// Adds a block that is already reduced by the rows before `first`, and returns the positions in it of
    /// the rows that raised the rank.
    pub fn insert(&mut self, mut block: Vec<Vec<u32>>, first: usize) -> Result<Vec<usize>> {
        self.reduce(&mut block, first)?;
        let (mut fresh, mut pivots, mut positions) = (Vec::new(), Vec::new(), Vec::new());
        for (position, row) in block.into_iter().enumerate() {
            let mut row = [row];
            clear_pivots(self.field, &mut row, &fresh, &pivots)?;
            let Some(pivot) = row[0].iter().rposition(|&value| value != 0) else { continue };
            let unit = row[0][pivot];
            self.field.modulus.divide_all(&mut row[0][..=pivot], unit);
            clear_pivots(self.field, &mut fresh, &row, &[pivot])?;
            fresh.extend(row);
            pivots.push(pivot);
            positions.push(position);
        }
        let update = |rows: &mut [Vec<u32>]| clear_pivots(self.field, rows, &fresh, &pivots);
        if self.field.threads_for(self.rows.len() * fresh.len() * self.length / 4) > 1 {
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
fn clear_pivots(field: Field, targets: &mut [Vec<u32>], sources: &[Vec<u32>], pivots: &[usize]) -> Result<()> {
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

fn sweep<const ROWS: usize>(field: Field, targets: &mut [Vec<u32>; ROWS], sources: &[Vec<u32>], pivots: &[usize]) {
    let modulus = field.modulus;
    let mut terms = smallvec::SmallVec::<[_; SWEEP]>::new();
    let mut tiles = 0;
    for (source, &pivot) in sources.iter().zip(pivots) {
        let multipliers: [u32; ROWS] = std::array::from_fn(|row| modulus.zp.neg(targets[row][pivot]));
        if multipliers != [0; ROWS] {
            terms.push((source.as_chunks().0, multipliers));
            tiles = tiles.max(pivot / TILE + 1);
        }
    }
    if modulus.is_large() {
        field.path.run(Sweep::<ROWS, 2> { modulus, targets, terms: &terms, tiles });
    } else {
        field.path.run(Sweep::<ROWS, 8> { modulus, targets, terms: &terms, tiles });
    }
}

/// Adds multiples of sources to the first `tiles` tiles of the targets, folding after `RUN` products.
struct Sweep<'a, const ROWS: usize, const RUN: usize> {
    modulus: Modulus,
    targets: &'a mut [Vec<u32>; ROWS],
    terms: &'a [(&'a [[u32; TILE]], [u32; ROWS])],
    tiles: usize,
}

impl<const ROWS: usize, const RUN: usize> Kernel for Sweep<'_, ROWS, RUN> {
    type Output = ();

    #[inline(always)]
    #[expect(clippy::needless_range_loop, reason = "constant index ranges keep the sums in registers")]
    fn run<V: Lanes>(self) {
        let modulus = LaneModulus::<V>::new(self.modulus);
        for tile in 0..self.tiles {
            let mut sums = [[V::splat(0); TILE_VECTORS]; ROWS];
            for run in self.terms.chunks(RUN) {
                for (source, multipliers) in run {
                    let source = source[tile].as_chunks().0;
                    for vector in 0..TILE_VECTORS {
                        let values = V::widen(&source[vector]);
                        for row in 0..ROWS {
                            sums[row][vector] = sums[row][vector].add(values.multiply(V::factor(multipliers[row])));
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
                let target = self.targets[row].as_chunks_mut::<TILE>().0[tile].as_chunks_mut().0;
                for vector in 0..TILE_VECTORS {
                    target[vector] = modulus.reduce(sums[row][vector].add(V::widen(&target[vector]))).narrow();
                }
            }
        }
    }
}
