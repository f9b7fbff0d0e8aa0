//! Matrices that are changed an entry or a line at a time.

use std::sync::Arc;

use m2k_arith::{Result, Scalar};
use m2k_poly::{FreeModule, Matrix, Poly, Ring, Vector};

/// Larger matrices are likely to be sparse.
const MOST_DENSE_ENTRIES: usize = 1 << 22;

pub struct MutableMatrix {
    ring: Arc<Ring>,
    shape: (usize, usize),
    storage: Storage,
}

enum Storage {
    /// Row by row, over a ring without variables.
    Scalars(Vec<Scalar>),
    Columns(Vec<Vector>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Line {
    Row,
    Column,
}

impl MutableMatrix {
    pub fn new(matrix: &Matrix) -> Result<Self> {
        let (ring, shape) = (matrix.ring().clone(), (matrix.row_count(), matrix.column_count()));
        let is_dense = ring.variables() == 0 && ring.relations().is_empty() && shape.0 * shape.1 <= MOST_DENSE_ENTRIES;
        let storage = match is_dense {
            true => Storage::Scalars(crate::dense::dense(matrix)?.entries),
            false => Storage::Columns(matrix.columns().to_vec()),
        };
        Ok(Self { ring, shape, storage })
    }

    /// The numbers of rows and of columns.
    pub fn shape(&self) -> (usize, usize) {
        self.shape
    }

    pub fn count(&self, kind: Line) -> usize {
        if kind == Line::Row { self.shape.0 } else { self.shape.1 }
    }

    pub fn snapshot(&self) -> Matrix {
        let columns = (0..self.shape.1).map(|column| self.line(Line::Column, column)).collect();
        Matrix::from_columns(self.ring.clone(), FreeModule::of_rank(self.ring.monoid(), self.shape.0), columns)
    }

    /// Over a field.
    pub fn rank(&self) -> Result<usize> {
        if let Storage::Scalars(entries) = &self.storage
            && crate::dense::fills(entries.iter().filter(|c| !c.is_zero()).count(), entries.len())
            && let Some(rank) = crate::finite::rank_of_scalars(&self.ring, self.shape, entries)?
        {
            return Ok(rank);
        }
        Ok(crate::pivot_columns(&self.snapshot())?.len())
    }

    pub fn get(&self, row: usize, column: usize) -> Poly {
        match &self.storage {
            Storage::Scalars(entries) => self.ring.constant(entries[row * self.shape.1 + column].clone()),
            Storage::Columns(columns) => columns[column].get(row),
        }
    }

    pub fn set(&mut self, row: usize, column: usize, entry: Poly) {
        match &mut self.storage {
            Storage::Scalars(entries) => entries[row * self.shape.1 + column] = entry.as_constant().unwrap_or_default(),
            Storage::Columns(columns) => columns[column].set(row, entry),
        }
    }

    /// Where a line's entries are among the scalars.
    fn places(&self, kind: Line, index: usize) -> impl Iterator<Item = usize> + use<> {
        let (rows, columns) = self.shape;
        let (first, step, length) =
            if kind == Line::Row { (index * columns, 1, columns) } else { (index, columns, rows) };
        (0..length).map(move |i| first + i * step)
    }

    fn line(&self, kind: Line, index: usize) -> Vector {
        match (&self.storage, kind) {
            (Storage::Columns(columns), Line::Column) => columns[index].clone(),
            (Storage::Scalars(entries), _) => {
                self.ring.constants(self.places(kind, index).map(|place| entries[place].clone()).collect())
            }
            (_, Line::Row) => (0..self.shape.1).map(|column| (column, self.get(index, column))).collect(),
        }
    }

    fn set_line(&mut self, kind: Line, index: usize, line: Vector) {
        match (&mut self.storage, kind) {
            (Storage::Columns(columns), Line::Column) => columns[index] = line,
            (_, Line::Column) => (0..self.shape.0).for_each(|row| self.set(row, index, line.get(row))),
            (_, Line::Row) => (0..self.shape.1).for_each(|column| self.set(index, column, line.get(column))),
        }
    }

    /// Each line of `to` becomes what the matching line of `from` was.
    pub fn permute(&mut self, kind: Line, to: &[usize], from: &[usize]) {
        let [sources, targets] =
            [from, to].map(|lines| lines.iter().map(|&i| self.places(kind, i)).collect::<Vec<_>>());
        if let Storage::Scalars(entries) = &mut self.storage {
            let moved: Vec<Scalar> = sources.into_iter().flatten().map(|place| entries[place].clone()).collect();
            return targets.into_iter().flatten().zip(moved).for_each(|(place, entry)| entries[place] = entry);
        }
        let lines: Vec<Vector> = from.iter().map(|&index| self.line(kind, index)).collect();
        to.iter().zip(lines).for_each(|(&index, line)| self.set_line(kind, index, line));
    }

    /// Replaces line `to` by `factor` times line `from`, added to it if `add`.
    pub fn combine(&mut self, kind: Line, to: usize, factor: &Poly, from: usize, add: bool) -> Result<()> {
        let places = self.places(kind, to).zip(self.places(kind, from));
        if let Storage::Scalars(entries) = &mut self.storage {
            let (domain, factor) = (self.ring.domain(), factor.as_constant().unwrap_or_default());
            for (to, from) in places {
                let other = entries[from].clone();
                match add {
                    true if other.is_zero() => {}
                    true => domain.add_product(&mut entries[to], &factor, &other),
                    false => entries[to] = domain.mul(&factor, &other),
                }
            }
            return Ok(());
        }
        let multiple = self.ring.scale_vector(factor, &self.line(kind, from))?;
        let line = if add { self.ring.add_vectors(&self.line(kind, to), &multiple)? } else { multiple };
        self.set_line(kind, to, line);
        Ok(())
    }
}
