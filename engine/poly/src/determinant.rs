//! Determinants, minors and Pfaffians over any commutative ring.

use m2k_arith::{Error, Result};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::{FreeModule, Matrix, Poly, Vector, add_degrees};

type Indices = SmallVec<u32, 8>;

/// The subsets of `0..n` with `size` elements, in colexicographic order.
pub fn subsets(n: usize, size: usize) -> impl Iterator<Item = Vec<usize>> {
    std::iter::successors((size <= n).then(|| (0..size).collect::<Vec<_>>()), move |subset| {
        let free = (0..size).find(|&i| subset[i] + 1 < subset.get(i + 1).copied().unwrap_or(n))?;
        Some((0..free).chain([subset[free] + 1]).chain(subset[free + 1..].iter().copied()).collect())
    })
}

/// Laplace expansion that remembers its subdeterminants.
struct Expansion<'a> {
    matrix: &'a Matrix,
    known: FxHashMap<(Indices, Indices), Poly>,
}

fn without(indices: &[u32], position: usize) -> Indices {
    indices.iter().enumerate().filter(|(i, _)| *i != position).map(|(_, &index)| index).collect()
}

fn narrow(indices: &[usize]) -> Indices {
    indices.iter().map(|&index| index as u32).collect()
}

impl<'a> Expansion<'a> {
    fn new(matrix: &'a Matrix) -> Self {
        Self { matrix, known: FxHashMap::default() }
    }

    /// The alternating sum, over `rows`, of the entry in `column` times the smaller value that `rest` names.
    fn expand(&mut self, rows: &[u32], column: u32, rest: impl Fn(Indices) -> (Indices, Indices)) -> Result<Poly> {
        let ring = self.matrix.ring();
        ring.interrupt().check()?;
        let mut pairs = SmallVec::<[Poly; 2], 8>::new();
        for (position, &row) in rows.iter().enumerate() {
            let entry = self.matrix.entry(row as usize, column as usize);
            if entry.is_zero() {
                continue;
            }
            let key = rest(without(rows, position));
            let smaller = match self.known.get(&key) {
                Some(known) => known.clone(),
                None => {
                    let value = if key.1.is_empty() { self.pfaffian(&key.0)? } else { self.minor(&key.0, &key.1)? };
                    self.known.entry(key).or_insert(value).clone()
                }
            };
            pairs.push([if position % 2 == 0 { entry } else { ring.neg(&entry) }, smaller]);
        }
        ring.reduce(ring.sum_of_products(pairs.iter().map(|pair| pair.each_ref()))?)
    }

    fn minor(&mut self, rows: &[u32], columns: &[u32]) -> Result<Poly> {
        match columns {
            [] => self.pfaffian(&[]),
            [column] => Ok(self.matrix.entry(rows[0] as usize, *column as usize)),
            [column, rest @ ..] => self.expand(rows, *column, |rows| (rows, rest.into())),
        }
    }

    fn pfaffian(&mut self, indices: &[u32]) -> Result<Poly> {
        match indices {
            [] => self.matrix.ring().reduce(self.matrix.ring().one()),
            [rest @ .., last] => self.expand(rest, *last, |rest| (rest, Indices::new())),
        }
    }
}

impl Matrix {
    /// The determinant, by expansion along columns.
    pub fn cofactor_determinant(&self) -> Result<Poly> {
        self.require_square()?;
        let all: Indices = (0..self.row_count() as u32).collect();
        Expansion::new(self).minor(&all, &all)
    }

    pub fn require_square(&self) -> Result<()> {
        if self.row_count() == self.column_count() { Ok(()) } else { Err(Error::invalid("expected a square matrix")) }
    }

    /// Fraction-free elimination (Bareiss) over a polynomial ring without relations: the rank, and the
    /// last pivot, which for a square matrix of full rank is the determinant.
    pub fn bareiss(&self) -> Result<(usize, Poly)> {
        let (ring, mut rows) = (self.ring(), self.rows());
        let (mut rank, mut previous, mut negated) = (0, ring.one(), false);
        for column in 0..self.column_count() {
            let candidates = (rank..rows.len()).filter(|&row| !rows[row][column].is_zero());
            let Some(best) = candidates.min_by_key(|&row| rows[row][column].len()) else { continue };
            rows.swap(rank, best);
            negated ^= best != rank;
            let (above, below) = rows.split_at_mut(rank + 1);
            let pivot_row = &above[rank];
            for row in below {
                ring.interrupt().check()?;
                let factor = ring.neg(&row[column]);
                for j in column + 1..row.len() {
                    let cross = ring.sum_of_products([[&pivot_row[column], &row[j]], [&factor, &pivot_row[j]]])?;
                    row[j] = ring.divide_by_factor(&cross, &previous)?;
                }
            }
            (rank, previous) = (rank + 1, pivot_row[column].clone());
        }
        Ok((rank, if negated { ring.neg(&previous) } else { previous }))
    }

    /// The first `limit` nonzero minors from `first` (rows, columns) on; the rows vary faster.
    pub fn minors(&self, size: usize, first: Option<(&[usize], &[usize])>, limit: usize) -> Result<Vec<Poly>> {
        let (mut expansion, mut found) = (Expansion::new(self), Vec::new());
        let mut started = first.is_none();
        for columns in subsets(self.column_count(), size) {
            for rows in subsets(self.row_count(), size) {
                started |= first == Some((&rows, &columns));
                if found.len() >= limit {
                    return Ok(found);
                }
                self.ring().interrupt().check()?;
                if started {
                    found.extend(Some(expansion.minor(&narrow(&rows), &narrow(&columns))?).filter(|f| !f.is_zero()));
                }
            }
        }
        Ok(found)
    }

    /// The nonzero Pfaffians of the principal submatrices, read from above the diagonal.
    pub fn pfaffians(&self, size: usize) -> Result<Vec<Poly>> {
        self.require_square()?;
        let mut expansion = Expansion::new(self);
        let each = subsets(self.row_count(), size).map(|indices| expansion.pfaffian(&narrow(&indices)));
        each.filter(|pfaffian| !pfaffian.as_ref().is_ok_and(Poly::is_zero)).collect()
    }

    pub fn exterior_power(&self, size: usize) -> Result<Self> {
        let mut expansion = Expansion::new(self);
        let row_sets: Vec<Indices> = subsets(self.row_count(), size).map(|rows| narrow(&rows)).collect();
        let column = |columns: Vec<usize>| -> Result<Vector> {
            self.ring().interrupt().check()?;
            let columns = narrow(&columns);
            row_sets.iter().enumerate().map(|(row, rows)| Ok((row, expansion.minor(rows, &columns)?))).collect()
        };
        let columns = subsets(self.column_count(), size).map(column).collect::<Result<_>>()?;
        let zero = self.ring().monoid().zero_degree();
        let [target, source] = [self.target(), self.source()].map(|module| module.exterior_power(size, &zero));
        let degree = self.degree().iter().map(|d| d * size as i64).collect();
        Ok(Self::new(self.ring().clone(), target, source, columns).with_degree(degree))
    }
}

impl FreeModule {
    pub fn exterior_power(&self, size: usize, zero: &[i64]) -> Self {
        let degree = |subset: Vec<usize>| {
            subset.iter().fold(zero.into(), |sum: crate::Degree, &i| add_degrees(&sum, &self.degrees()[i]))
        };
        Self::new(subsets(self.rank(), size).map(degree))
    }
}
