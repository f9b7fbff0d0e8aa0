use std::sync::Arc;

use m2k_arith::{Error, Result};

use crate::{Degree, FreeModule, Poly, Ring, SchreyerOrder, Vector, add_degrees};

/// A map of graded free modules, as sparse columns. Clones share their storage.
#[derive(Clone, Debug)]
pub struct Matrix {
    ring: Arc<Ring>,
    target: FreeModule,
    source: FreeModule,
    columns: Arc<[Vector]>,
    degree: Degree,
}

impl Matrix {
    /// A map of degree zero. The columns are in normal form and lie in `target`.
    pub fn new(ring: Arc<Ring>, target: FreeModule, source: FreeModule, columns: Vec<Vector>) -> Self {
        debug_assert_eq!(source.rank(), columns.len());
        debug_assert!(columns.iter().flat_map(Vector::entries).all(|(row, _)| *row < target.rank()));
        Self { degree: ring.monoid().zero_degree(), ring, target, source, columns: columns.into() }
    }

    /// The map whose source has the degrees of the columns.
    pub fn from_columns(ring: Arc<Ring>, target: FreeModule, columns: Vec<Vector>) -> Self {
        let degree = |column: &Vector| column.degree(&ring, &target).unwrap_or_else(|| ring.monoid().zero_degree());
        let source = FreeModule::new(columns.iter().map(degree));
        Self::new(ring, target, source, columns)
    }

    /// The matrix with one row.
    pub fn row(ring: Arc<Ring>, entries: impl IntoIterator<Item = Poly>) -> Self {
        let target = FreeModule::of_rank(ring.monoid(), 1);
        Self::from_columns(ring, target, entries.into_iter().map(|entry| Vector::single(0, entry)).collect())
    }

    pub fn zero(ring: Arc<Ring>, target: FreeModule, source: FreeModule) -> Self {
        let columns = vec![Vector::default(); source.rank()];
        Self::new(ring, target, source, columns)
    }

    pub fn identity(ring: Arc<Ring>, module: FreeModule) -> Result<Self> {
        let one = ring.reduce(ring.one())?;
        let columns = (0..module.rank()).map(|row| Vector::single(row, one.clone())).collect();
        Ok(Self::new(ring, module.clone(), module, columns))
    }

    pub fn with_degree(self, degree: Degree) -> Self {
        Self { degree, ..self }
    }

    /// The same entries between other modules of the same ranks.
    pub fn with_modules(self, target: FreeModule, source: FreeModule) -> Self {
        debug_assert!(target.rank() == self.target.rank() && source.rank() == self.source.rank());
        Self { target, source, ..self }
    }

    /// Other entries between the same modules.
    pub fn with_columns(&self, columns: Vec<Vector>) -> Self {
        debug_assert_eq!(self.source.rank(), columns.len());
        Self { columns: columns.into(), ..self.clone() }
    }

    pub fn ring(&self) -> &Arc<Ring> {
        &self.ring
    }

    pub fn target(&self) -> &FreeModule {
        &self.target
    }

    pub fn source(&self) -> &FreeModule {
        &self.source
    }

    pub fn columns(&self) -> &[Vector] {
        &self.columns
    }

    pub fn degree(&self) -> &Degree {
        &self.degree
    }

    pub fn row_count(&self) -> usize {
        self.target.rank()
    }

    pub fn column_count(&self) -> usize {
        self.columns.len()
    }

    pub fn entry(&self, row: usize, column: usize) -> Poly {
        self.columns[column].get(row)
    }

    /// The entries as a dense list of rows.
    pub fn rows(&self) -> Vec<Vec<Poly>> {
        let mut rows = vec![vec![Poly::ZERO; self.column_count()]; self.row_count()];
        for (index, column) in self.columns.iter().enumerate() {
            column.entries().iter().for_each(|(row, entry)| rows[*row][index] = entry.clone());
        }
        rows
    }

    pub fn is_zero(&self) -> bool {
        self.columns.iter().all(Vector::is_zero)
    }

    pub fn is_homogeneous(&self) -> bool {
        let fits = |(column, degree): (&Vector, &Degree)| {
            column.has_degree(&self.ring, &self.target, &add_degrees(degree, &self.degree))
        };
        self.ring.is_graded() && self.columns.iter().zip(self.source.degrees()).all(fits)
    }

    /// Changes each nonzero entry.
    pub fn try_map(&self, mut change: impl FnMut(&Poly) -> Result<Poly>) -> Result<Self> {
        Ok(self.with_columns(self.columns.iter().map(|column| column.try_map(&mut change)).collect::<Result<_>>()?))
    }

    pub fn add(&self, other: &Self) -> Result<Self> {
        if (self.row_count(), self.column_count()) != (other.row_count(), other.column_count()) {
            return Err(Error::invalid("matrices have different shapes"));
        }
        let sums = self.columns.iter().zip(other.columns()).map(|(v, w)| self.ring.add_vectors(v, w));
        Ok(self.with_columns(sums.collect::<Result<_>>()?))
    }

    pub fn neg(&self) -> Result<Self> {
        self.try_map(|entry| self.ring.reduce(self.ring.neg(entry)))
    }

    /// The composite `self ∘ other`.
    pub fn mul(&self, other: &Self) -> Result<Self> {
        if self.column_count() != other.row_count() {
            return Err(Error::invalid("maps not composable"));
        }
        let columns = other.columns.iter().map(|column| self.ring.combine(column, &self.columns));
        let product =
            Self::new(self.ring.clone(), self.target.clone(), other.source.clone(), columns.collect::<Result<_>>()?);
        Ok(product.with_degree(add_degrees(&self.degree, &other.degree)))
    }

    pub fn transpose(&self) -> Self {
        let mut rows = vec![Vec::new(); self.row_count()];
        for (index, column) in self.columns.iter().enumerate() {
            column.entries().iter().for_each(|(row, entry)| rows[*row].push((index, entry.clone())));
        }
        let columns = rows.into_iter().map(Vector::from_iter).collect();
        Self::new(self.ring.clone(), self.source.dual(), self.target.dual(), columns).with_degree(self.degree.clone())
    }

    /// These columns, which may repeat.
    pub fn select_columns(&self, indices: &[usize]) -> Self {
        let columns = indices.iter().map(|&index| self.columns[index].clone()).collect();
        Self { source: self.source.select(indices), columns, ..self.clone() }
    }

    /// These rows, which may repeat.
    pub fn select_rows(&self, indices: &[usize]) -> Self {
        let mut places = vec![Vec::new(); self.row_count()];
        indices.iter().enumerate().for_each(|(new, &old)| places[old].push(new));
        let select = |column: &Vector| {
            column.entries().iter().flat_map(|(row, f)| places[*row].iter().map(|&new| (new, f.clone()))).collect()
        };
        Self { target: self.target.select(indices), columns: self.columns.iter().map(select).collect(), ..self.clone() }
    }

    /// The terms of each column that tie with its lead term in the first `parts` blocks of the order.
    pub fn initial_forms(&self, parts: usize) -> Self {
        let (slots, compares_rows) = self.ring.monoid().prefix(parts);
        let initial = |column: &Vector| {
            let Some(lead) = column.lead(&self.ring, &self.target) else { return Vector::default() };
            let rows = column.entries().iter().filter(|(row, _)| !compares_rows || *row == lead.row);
            rows.map(|(row, f)| (*row, f.filter(|monomial| monomial[..slots] == lead.monomial[..slots]))).collect()
        };
        self.with_columns(self.columns.iter().map(initial).collect())
    }

    /// The columns on which the first `parts` blocks of the order vanish.
    pub fn columns_in_subring(&self, parts: usize) -> Vec<usize> {
        let slots = self.ring.monoid().prefix(parts).0;
        let is_inside =
            |column: &Vector| column.terms().all(|term| term.monomial[..slots].iter().all(|&slot| slot == 0));
        (0..self.column_count()).filter(|&index| is_inside(&self.columns[index])).collect()
    }

    /// The order on the source in which a basis vector counts as the lead term of its column.
    pub fn induced_order(&self) -> Result<SchreyerOrder> {
        let (monoid, inherited) = (self.ring.monoid(), self.target.schreyer_order());
        let (mut monomials, mut keys) = (Vec::new(), Vec::new());
        for (index, column) in self.columns.iter().enumerate() {
            let (row, monomial) =
                column.lead(&self.ring, &self.target).map_or((0, monoid.one()), |t| (t.row, t.monomial.into()));
            let base = inherited.and_then(|order| Some((order.monomials.get(row)?, order.ranks[row])));
            monomials.push(base.map_or(Ok(monomial.clone()), |(base, _)| monoid.multiply(base, &monomial))?);
            keys.push((base.map_or(row, |(_, rank)| rank), index));
        }
        keys.sort_unstable();
        let mut ranks = vec![0; keys.len()];
        keys.into_iter().enumerate().for_each(|(rank, (_, index))| ranks[index] = rank);
        Ok(SchreyerOrder { monomials, ranks })
    }

    /// The lead term of each column.
    pub fn lead_terms(&self) -> Self {
        let lead = |column: &Vector| {
            let term = column.lead(&self.ring, &self.target);
            term.iter().map(|term| (term.row, Poly::term(term.coefficient.clone(), term.monomial))).collect()
        };
        self.with_columns(self.columns.iter().map(lead).collect())
    }
}
