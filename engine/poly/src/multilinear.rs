//! Matrices made from other matrices: blocks, tensor products and Koszul maps.

use std::cmp::Ordering;

use m2k_arith::{Error, Result};
use rustc_hash::FxHashMap;

use crate::{FreeModule, Matrix, Poly, Vector, add_degrees, negate_degree, subsets, subtract_degrees};

impl Matrix {
    /// `self` and the others side by side. Their sources shift so that a homogeneous block stays so.
    pub fn beside(&self, others: &[Self]) -> Result<Self> {
        if others.iter().any(|block| block.row_count() != self.row_count()) {
            return Err(Error::invalid("matrices have different numbers of rows"));
        }
        let blocks = || std::iter::once(self).chain(others);
        let sources = blocks().map(|block| block.source().shifted(&subtract_degrees(block.degree(), self.degree())));
        let source = FreeModule::direct_sum(&sources.collect::<Vec<_>>());
        let columns = blocks().flat_map(|block| block.columns().iter().cloned()).collect();
        Ok(Self::new(self.ring().clone(), self.target().clone(), source, columns).with_degree(self.degree().clone()))
    }

    /// The block diagonal matrix of `self` and the others.
    pub fn direct_sum(&self, others: &[Self]) -> Self {
        let blocks = || std::iter::once(self).chain(others);
        let (mut columns, mut offset) = (Vec::new(), 0);
        for block in blocks() {
            columns.extend(block.columns().iter().map(|column| column.shifted(offset).collect::<Vector>()));
            offset += block.row_count();
        }
        let [target, source] = [Self::target, Self::source].map(|side| FreeModule::direct_sum(blocks().map(side)));
        let sum = Self::new(self.ring().clone(), target, source, columns);
        if others.iter().all(|block| block.degree() == self.degree()) {
            sum.with_degree(self.degree().clone())
        } else {
            sum
        }
    }

    pub fn tensor(&self, other: &Self) -> Result<Self> {
        self.kronecker(other, |f, g| self.ring().mul(f, g))
    }

    /// The same entries between the dual modules, where they lower degrees as differential operators do.
    pub fn as_operators(&self) -> Self {
        self.clone().with_modules(self.target().dual(), self.source().dual()).with_degree(negate_degree(self.degree()))
    }

    /// The tensor product, with `product` in place of multiplication.
    pub fn kronecker(&self, other: &Self, product: impl Fn(&Poly, &Poly) -> Result<Poly>) -> Result<Self> {
        let mut columns = Vec::new();
        for (v, w) in self.columns().iter().flat_map(|v| other.columns().iter().map(move |w| (v, w))) {
            self.ring().interrupt().check()?;
            let pairs = v.entries().iter().flat_map(|a| w.entries().iter().map(move |b| (a, b)));
            columns.push(
                pairs.map(|((i, f), (j, g))| Ok((i * other.row_count() + j, product(f, g)?))).collect::<Result<_>>()?,
            );
        }
        let (target, source) = (self.target().tensor(other.target()), self.source().tensor(other.source()));
        Ok(Self::new(self.ring().clone(), target, source, columns)
            .with_degree(add_degrees(self.degree(), other.degree())))
    }

    /// The same entries, read and written column by column, between other modules.
    pub fn reshape(&self, target: FreeModule, source: FreeModule) -> Result<Self> {
        if target.rank() * source.rank() != self.row_count() * self.column_count() {
            return Err(Error::invalid("reshape: ranks of the free modules do not match"));
        }
        let mut columns = vec![Vec::new(); source.rank()];
        for (index, column) in self.columns().iter().enumerate() {
            for (place, entry) in column.shifted(index * self.row_count()) {
                columns[place / target.rank()].push((place % target.rank(), entry));
            }
        }
        Ok(Self::new(self.ring().clone(), target, source, columns.into_iter().map(Vector::from_iter).collect()))
    }

    /// The map of the Koszul complex of a one-row matrix that starts from exterior power `size`.
    pub fn koszul(&self, size: usize) -> Result<Self> {
        let (ring, zero) = (self.ring(), self.ring().monoid().zero_degree());
        let source = self.source().exterior_power(size, &zero);
        let Some(smaller) = size.checked_sub(1) else {
            return Ok(Self::zero(ring.clone(), FreeModule::default(), source));
        };
        let rows: FxHashMap<Vec<usize>, usize> = subsets(self.column_count(), smaller).zip(0..).collect();
        let column = |subset: Vec<usize>| {
            ring.interrupt().check()?;
            let entry = |position: usize| {
                let f = self.entry(0, subset[position]);
                let row = rows[&[&subset[..position], &subset[position + 1..]].concat()];
                Ok((row, if position.is_multiple_of(2) { f } else { ring.reduce(ring.neg(&f))? }))
            };
            (0..size).map(entry).collect()
        };
        let columns = subsets(self.column_count(), size).map(column).collect::<Result<_>>()?;
        Ok(Self::new(ring.clone(), self.source().exterior_power(smaller, &zero), source, columns))
    }

    /// The products of `size` entries of a one-row matrix, in lexicographic order of the factors.
    pub fn products(&self, size: usize) -> Result<Vec<Poly>> {
        let mut products = vec![(0, self.ring().reduce(self.ring().one())?)];
        for _ in 0..size {
            let mut longer = Vec::new();
            for (last, product) in &products {
                self.ring().interrupt().check()?;
                for index in *last..self.column_count() {
                    longer.push((index, self.ring().mul(product, &self.entry(0, index))?));
                }
            }
            products = longer;
        }
        Ok(products.into_iter().map(|(_, product)| product).collect())
    }

    /// The indices of the columns: zero ones first, and the others by degree and then entry by entry from the last
    /// row up. Each criterion is ascending for `Less`, descending for `Greater` and ignored for `Equal`.
    pub fn column_order(&self, by_degree: Ordering, by_entries: Ordering) -> Result<Vec<usize>> {
        let (ring, columns) = (self.ring(), self.columns());
        let directed = |ordering: Ordering, direction| match direction {
            Ordering::Less => ordering,
            Ordering::Equal => Ordering::Equal,
            Ordering::Greater => ordering.reverse(),
        };
        let degree = |index: usize| ring.monoid().heft_of(&self.source().degrees()[index]);
        let mut indices: Vec<usize> = (0..self.column_count()).collect();
        ring.interrupt().sort_by(&mut indices, |&i, &j| {
            let (v, w) = (&columns[i], &columns[j]);
            w.is_zero()
                .cmp(&v.is_zero())
                .then(directed(degree(i).cmp(&degree(j)), by_degree))
                .then_with(|| directed(ring.compare_vectors(v, w), by_entries))
                .then(i.cmp(&j))
        })?;
        Ok(indices)
    }
}
