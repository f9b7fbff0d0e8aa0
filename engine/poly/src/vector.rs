use std::cmp::Ordering;

use m2k_arith::{Result, Scalar};
use smallvec::SmallVec;

use crate::{Degree, FreeModule, Monomial, Poly, Ring, add_degrees};

/// An element of a free module: its nonzero entries by ascending row.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Vector(Vec<(usize, Poly)>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ModuleTerm<'a> {
    pub row: usize,
    pub coefficient: &'a Scalar,
    pub monomial: &'a Monomial,
}

/// Collects entries with distinct rows, in any order, and drops the zeros.
impl FromIterator<(usize, Poly)> for Vector {
    fn from_iter<I: IntoIterator<Item = (usize, Poly)>>(entries: I) -> Self {
        let mut entries: Vec<_> = entries.into_iter().filter(|(_, entry)| !entry.is_zero()).collect();
        entries.sort_by_key(|(row, _)| *row);
        debug_assert!(entries.is_sorted_by(|a, b| a.0 < b.0));
        Self(entries)
    }
}

impl Vector {
    /// The vector with one entry.
    pub fn single(row: usize, entry: Poly) -> Self {
        [(row, entry)].into_iter().collect()
    }

    #[inline]
    pub fn entries(&self) -> &[(usize, Poly)] {
        &self.0
    }

    pub fn get(&self, row: usize) -> Poly {
        self.0.binary_search_by_key(&row, |(row, _)| *row).map_or(Poly::ZERO, |index| self.0[index].1.clone())
    }

    pub fn set(&mut self, row: usize, entry: Poly) {
        match (self.0.binary_search_by_key(&row, |(row, _)| *row), entry.is_zero()) {
            (Ok(index), true) => drop(self.0.remove(index)),
            (Ok(index), false) => self.0[index].1 = entry,
            (Err(index), false) => self.0.insert(index, (row, entry)),
            (Err(_), true) => {}
        }
    }

    pub fn is_zero(&self) -> bool {
        self.0.is_empty()
    }

    /// All terms, row by row.
    pub fn terms(&self) -> impl Iterator<Item = ModuleTerm<'_>> {
        self.0.iter().flat_map(|(row, entry)| {
            entry.terms().map(|(coefficient, monomial)| ModuleTerm { row: *row, coefficient, monomial })
        })
    }

    /// The greatest term in the order of `module`.
    pub fn lead(&self, ring: &Ring, module: &FreeModule) -> Option<ModuleTerm<'_>> {
        let leads = self.0.iter().filter_map(|(row, entry)| {
            entry.lead().map(|(coefficient, monomial)| ModuleTerm { row: *row, coefficient, monomial })
        });
        leads.max_by(|a, b| module.compare(ring.monoid(), (a.row, a.monomial), (b.row, b.monomial)))
    }

    /// The entrywise maximum of the degrees of the terms; none for zero.
    pub fn degree(&self, ring: &Ring, module: &FreeModule) -> Option<Degree> {
        let degrees = self.0.iter().filter_map(|(row, f)| Some(add_degrees(&ring.degree(f)?, &module.degrees()[*row])));
        degrees.reduce(|a, b| a.iter().zip(&b).map(|(a, b)| *a.max(b)).collect())
    }

    /// Whether every term has this degree.
    pub fn has_degree(&self, ring: &Ring, module: &FreeModule, degree: &[i64]) -> bool {
        self.terms()
            .all(|term| *add_degrees(&ring.monoid().degree(term.monomial), &module.degrees()[term.row]) == *degree)
    }

    pub fn map(&self, mut change: impl FnMut(&Poly) -> Poly) -> Self {
        self.0.iter().map(|(row, entry)| (*row, change(entry))).collect()
    }

    pub fn try_map(&self, mut change: impl FnMut(&Poly) -> Result<Poly>) -> Result<Self> {
        self.0.iter().map(|(row, entry)| Ok((*row, change(entry)?))).collect()
    }

    /// The entries, moved `offset` rows down.
    pub fn shifted(&self, offset: usize) -> impl Iterator<Item = (usize, Poly)> {
        self.0.iter().map(move |(row, entry)| (row + offset, entry.clone()))
    }
}

impl Ring {
    /// The vector with these entries, those of one row added up, in normal form.
    pub fn sum_entries(&self, mut entries: Vec<(usize, Poly)>) -> Result<Vector> {
        entries.sort_by_key(|(row, _)| *row);
        let total = |run: &[(usize, Poly)]| {
            let summands: SmallVec<Poly, 4> = run.iter().map(|(_, entry)| entry.clone()).collect();
            Ok((run[0].0, self.reduce(self.sum(&summands)?)?))
        };
        entries.chunk_by(|a, b| a.0 == b.0).map(total).collect()
    }

    /// The order in which Macaulay2 sorts columns: term by term from the last row up, with residues descending.
    pub fn compare_vectors(&self, v: &Vector, w: &Vector) -> Ordering {
        fn terms(vector: &Vector) -> impl Iterator<Item = ((usize, &Monomial), &Scalar)> {
            vector.0.iter().rev().flat_map(|(row, entry)| entry.terms().map(move |(c, monomial)| ((*row, monomial), c)))
        }
        let coefficients = |a, b| self.domain().compare(a, b);
        let mut orderings = terms(v).zip(terms(w)).map(|(a, b)| a.0.cmp(&b.0).then_with(|| coefficients(a.1, b.1)));
        orderings.find(|ordering| ordering.is_ne()).unwrap_or_else(|| terms(v).count().cmp(&terms(w).count()))
    }

    pub fn add_vectors(&self, v: &Vector, w: &Vector) -> Result<Vector> {
        self.sum_entries([v.entries(), w.entries()].concat())
    }

    /// `f * v`.
    pub fn scale_vector(&self, f: &Poly, v: &Vector) -> Result<Vector> {
        v.try_map(|entry| self.mul(f, entry))
    }

    /// The sum of `coefficients[i] * vectors[i]`. Modules are left modules, so coefficients go on the left.
    pub fn combine(&self, coefficients: &Vector, vectors: &[Vector]) -> Result<Vector> {
        let mut pairs = Vec::new();
        for (index, f) in coefficients.entries() {
            self.interrupt().check()?;
            pairs.extend(vectors[*index].entries().iter().map(|(row, entry)| (*row, [f, entry])));
        }
        pairs.sort_by_key(|(row, _)| *row);
        let rows = pairs.chunk_by(|a, b| a.0 == b.0);
        rows.map(|run| Ok((run[0].0, self.reduce(self.sum_of_products(run.iter().map(|pair| pair.1))?)?))).collect()
    }
}
