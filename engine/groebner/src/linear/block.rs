//! Reduces a block of rows at once, one a vector lane.
//!
//! Reducers that share a column list are applied up to eight at a time, so that a cell of the accumulator is
//! loaded and stored once for eight vector products. That is sound for the columns below the lowest lead among
//! them; the few entries above it are applied as soon as their row's multiplier is known.

use super::lanes::{Cell, Kernel, Lanes, MOST_LANES, prefetch};
use super::matrix::{Matrix, NONE, Row};
use super::modulus::LaneModulus;
use super::{Arithmetic, Field, Modulus, Outcome, scalar_block};
use m2k_arith::Result;
use std::ops::Range;

const BUNDLE: usize = 8;
/// Rows lie all over memory, so each is asked for this many rows ahead.
const FORESIGHT: usize = 4;

/// Rows with a common column list, whose first `shared` entries are applied together.
#[derive(Clone, Copy)]
struct Bundle {
    members: [u32; BUNDLE],
    size: usize,
    shared: usize,
}

/// An order in which to apply rows.
struct Schedule {
    bundles: Vec<Bundle>,
    /// `NONE` for a row that has its list to itself.
    bundle_of_row: Vec<u32>,
}

impl Schedule {
    fn new<T>(rows: &[Row<T>]) -> Self {
        let lists = rows.iter().map(|row| row.list as usize + 1).max().unwrap_or(0);
        let (mut open, mut users) = (vec![NONE; lists], vec![0u8; lists]);
        rows.iter().for_each(|row| users[row.list as usize] = users[row.list as usize].saturating_add(1));
        let mut bundles: Vec<Bundle> = Vec::new();
        let mut bundle_of_row = Vec::with_capacity(rows.len());
        for (index, row) in rows.iter().enumerate() {
            if users[row.list as usize] == 1 {
                bundle_of_row.push(NONE);
                continue;
            }
            let length = row.columns.len();
            let slot = &mut open[row.list as usize];
            // A short row would push too much of the others out of the shared part.
            let fits = |bundle: &Bundle| {
                let lost = bundle.shared.saturating_sub(length) * bundle.size;
                bundle.size < BUNDLE && lost < length.min(bundle.shared)
            };
            if !bundles.get(*slot as usize).is_some_and(fits) {
                *slot = bundles.len() as u32;
                bundles.push(Bundle { members: [0; BUNDLE], size: 0, shared: length });
            }
            let bundle = &mut bundles[*slot as usize];
            bundle.members[bundle.size] = index as u32;
            bundle.size += 1;
            bundle.shared = bundle.shared.min(length);
            bundle_of_row.push(*slot);
        }
        Self { bundles, bundle_of_row }
    }
}

/// What to put in the lanes.
#[derive(Clone)]
pub enum Load {
    Rows(Range<usize>),
    /// Uniformly random combinations of all rows, from this seed.
    Random(u64),
}

/// The sums of a block, in the form that the field's kernel wants.
pub struct Scratch<A: Arithmetic> {
    pub cells: Vec<Cell>,
    pub sums: Vec<[A::Sum; scalar_block::LANES]>,
}

impl<A: Arithmetic> Default for Scratch<A> {
    fn default() -> Self {
        Self { cells: Vec::new(), sums: Vec::new() }
    }
}

pub struct BlockReducer<'a, A: Arithmetic = Modulus> {
    pub field: Field<'a, A>,
    pub matrix: &'a Matrix<'a, A::Value>,
    reducers: Schedule,
    rows: Schedule,
    /// The columns to read at the end, ascending: those with a reducer for multipliers, and else the others.
    pub outputs: Vec<u32>,
}

impl<'a, A: Arithmetic> BlockReducer<'a, A> {
    pub(super) fn new(field: Field<'a, A>, matrix: &'a Matrix<'a, A::Value>, outcome: Outcome) -> Self {
        let mut leads = matrix.reducers.iter().rev().map(|row| row.lead).peekable();
        let outputs = (0..matrix.width as u32)
            .filter(|column| leads.next_if_eq(column).is_some() == (outcome == Outcome::Multipliers))
            .collect();
        let (reducers, rows) = (Schedule::new(&matrix.reducers), Schedule::new(&matrix.rows));
        Self { field, matrix, reducers, rows, outputs }
    }
}

/// The values on the output columns, padded with zeros to `length`. `cells` is scratch space.
pub fn reduce(reducer: &BlockReducer, load: Load, length: usize, cells: &mut Vec<Cell>) -> Result<Vec<Vec<u32>>> {
    cells.clear();
    cells.resize(reducer.matrix.width, Cell::default());
    reducer.field.path.run(*reducer.field.arithmetic, Block { reducer, load, length, cells })
}

struct Block<'a> {
    reducer: &'a BlockReducer<'a>,
    load: Load,
    length: usize,
    cells: &'a mut [Cell],
}

impl Kernel for Block<'_> {
    type Output = Result<Vec<Vec<u32>>>;

    #[inline(always)]
    fn run<V: Lanes, const RUN: usize>(self) -> Self::Output {
        let modulus = LaneModulus::<V>::new(*self.reducer.field.arithmetic);
        let mut pass = Pass::<RUN> { reducer: self.reducer, cells: self.cells };
        let used = match self.load {
            Load::Rows(range) => pass.load_rows(range, V::STRIDE),
            Load::Random(seed) => pass.load_combinations(seed, modulus.wrap)?,
        };
        pass.eliminate(&modulus)?;
        let (mut remainders, mut values) = (vec![vec![0; self.length]; used], [0; MOST_LANES]);
        for (position, &column) in self.reducer.outputs.iter().enumerate() {
            let sums = V::load(&pass.cells[column as usize]);
            if !sums.is_zero() {
                modulus.reduce(sums).write(&mut values);
                remainders.iter_mut().zip(values).for_each(|(remainder, value)| remainder[position] = value);
            }
        }
        Ok(remainders)
    }
}

/// One block's way through the matrix. Sums are folded after `RUN` products.
struct Pass<'a, const RUN: usize> {
    reducer: &'a BlockReducer<'a>,
    cells: &'a mut [Cell],
}

impl<const RUN: usize> Pass<'_, RUN> {
    fn load_rows(&mut self, range: Range<usize>, stride: usize) -> usize {
        let rows = &self.reducer.matrix.rows[range];
        for (lane, row) in rows.iter().enumerate() {
            for (&column, &coefficient) in row.columns.iter().zip(row.coefficients) {
                self.cells[column as usize].0[lane * stride] = coefficient;
            }
            if row.lead != NONE {
                self.cells[row.lead as usize].0[lane * stride] = 1;
            }
        }
        rows.len()
    }

    #[inline(always)]
    fn load_combinations<V: Lanes>(&mut self, seed: u64, wrap: V) -> Result<usize> {
        let (rows, field) = (&self.reducer.matrix.rows, self.reducer.field);
        let (mut random, mut draws) = (fastrand::Rng::with_seed(seed), [0; MOST_LANES]);
        let schedule = &self.reducer.rows;
        let singles = (0..rows.len() as u32).filter(|&index| schedule.bundle_of_row[index as usize] == NONE);
        let singles = singles.map(|index| Bundle { members: [index; BUNDLE], size: 1, shared: 0 });
        for bundle in schedule.bundles.iter().copied().chain(singles) {
            field.interrupt.check()?;
            let mut terms = Terms::<V>::new();
            for &member in &bundle.members[..bundle.size] {
                let row = &rows[member as usize];
                draws[..V::COUNT].fill_with(|| field.arithmetic.random(&mut random));
                let multiplier = V::read(&draws);
                if let Some(lead) = self.cells.get_mut(row.lead as usize) {
                    *lead = V::load(lead).add(multiplier).fold(wrap).cell();
                }
                self.add_unshared(row, bundle.shared, multiplier, wrap);
                terms.push(multiplier, row);
            }
            self.add_shared(&terms, bundle.shared, wrap);
        }
        Ok(V::COUNT)
    }

    /// Clears the reducers' lead columns, and leaves in each the multiplier that did it.
    #[inline(always)]
    fn eliminate<V: Lanes>(&mut self, modulus: &LaneModulus<V>) -> Result<()> {
        let (rows, schedule) = (&self.reducer.matrix.reducers, &self.reducer.reducers);
        for (index, (row, &bundle)) in rows.iter().zip(&schedule.bundle_of_row).enumerate() {
            if let Some(later) = rows.get(index + FORESIGHT) {
                prefetch(later.columns);
                prefetch(later.coefficients);
            }
            let bundle = schedule.bundles.get(bundle as usize).filter(|bundle| bundle.size > 1);
            let sums = V::load(&self.cells[row.lead as usize]);
            if !sums.is_zero() {
                self.reducer.field.interrupt.check()?;
                let multiplier = modulus.prime.subtract(modulus.reduce(sums)).fold(modulus.prime);
                self.cells[row.lead as usize] = multiplier.cell();
                self.add_unshared(row, bundle.map_or(0, |bundle| bundle.shared), multiplier, modulus.wrap);
            }
            if let Some(bundle) = bundle.filter(|bundle| bundle.members[bundle.size - 1] == index as u32) {
                let mut terms = Terms::<V>::new();
                for &member in &bundle.members[..bundle.size] {
                    let row = &rows[member as usize];
                    let multiplier = V::load(&self.cells[row.lead as usize]);
                    if !multiplier.is_zero() {
                        terms.push(multiplier, row);
                    }
                }
                self.add_shared(&terms, bundle.shared, modulus.wrap);
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn add_unshared<V: Lanes>(&mut self, row: &Row, shared: usize, multiplier: V, wrap: V) {
        for (&column, &coefficient) in row.columns[shared..].iter().zip(&row.coefficients[shared..]) {
            let cell = &mut self.cells[column as usize];
            *cell = V::load(cell).add(multiplier.scale(coefficient)).fold(wrap).cell();
        }
    }

    #[inline(always)]
    fn add_shared<V: Lanes>(&mut self, terms: &Terms<V>, shared: usize, wrap: V) {
        match terms.size {
            0 => {}
            1 => self.add_terms::<V, 1>(terms, shared, wrap),
            2 => self.add_terms::<V, 2>(terms, shared, wrap),
            3 => self.add_terms::<V, 3>(terms, shared, wrap),
            4 => self.add_terms::<V, 4>(terms, shared, wrap),
            5 => self.add_terms::<V, 5>(terms, shared, wrap),
            6 => self.add_terms::<V, 6>(terms, shared, wrap),
            7 => self.add_terms::<V, 7>(terms, shared, wrap),
            _ => self.add_terms::<V, BUNDLE>(terms, shared, wrap),
        }
    }

    #[inline(always)]
    fn add_terms<V: Lanes, const SIZE: usize>(&mut self, terms: &Terms<V>, shared: usize, wrap: V) {
        let columns = &terms.columns[..shared];
        let multipliers = terms.multipliers;
        let mut coefficients = [columns; SIZE];
        for (slice, whole) in coefficients.iter_mut().zip(terms.coefficients) {
            *slice = &whole[..shared];
        }
        let cells = &mut *self.cells;
        for (position, &column) in columns.iter().enumerate() {
            let cell = &mut cells[column as usize];
            let mut sum = V::load(cell);
            for term in 0..SIZE {
                // SAFETY: every slice was cut to the length of `columns` above. This is the hottest loop.
                let coefficient = unsafe { *coefficients[term].get_unchecked(position) };
                sum = sum.add(multipliers[term].scale(coefficient));
                if (term + 1) % RUN == 0 || term + 1 == SIZE {
                    sum = sum.fold(wrap);
                }
            }
            *cell = sum.cell();
        }
    }
}

/// Multiples of rows of one bundle.
struct Terms<'a, V> {
    columns: &'a [u32],
    multipliers: [V; BUNDLE],
    coefficients: [&'a [u32]; BUNDLE],
    size: usize,
}

impl<'a, V: Lanes> Terms<'a, V> {
    #[inline(always)]
    fn new() -> Self {
        Self { columns: &[], multipliers: [V::splat(0); BUNDLE], coefficients: [&[]; BUNDLE], size: 0 }
    }

    #[inline(always)]
    fn push(&mut self, multiplier: V, row: &Row<'a>) {
        self.columns = row.columns;
        self.multipliers[self.size] = multiplier;
        self.coefficients[self.size] = row.coefficients;
        self.size += 1;
    }
}
