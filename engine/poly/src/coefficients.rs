//! Polynomials seen as polynomials in some of their variables.

use std::collections::BTreeMap;

use m2k_arith::{Error, Result};
use rustc_hash::FxHashMap;

use crate::{FreeModule, Matrix, MonomialBuf, Poly, Ring, Terms, Vector};

impl Ring {
    /// Pairs (m, c), by descending m, whose products c * m add up to `f`: each m is a monomial in
    /// `variables`, and none of those occurs in any c.
    pub fn split(&self, f: &Poly, variables: &[usize]) -> Result<Vec<(MonomialBuf, Poly)>> {
        let monoid = self.monoid();
        let mut groups = BTreeMap::<MonomialBuf, Terms>::new();
        let mut exponents = vec![0; self.variables()];
        for (c, monomial) in f.terms() {
            self.interrupt().check()?;
            variables.iter().for_each(|&variable| exponents[variable] = monoid.exponent(monomial, variable));
            let outer = monoid.encode(&exponents)?;
            let inner = monoid.quotient(monomial, &outer);
            let c = if self.skew_sign(&inner, &outer) < 0 { self.domain().neg(c) } else { c.clone() };
            groups.entry(outer).or_insert_with(|| self.terms(1)).push(c, &inner);
        }
        Ok(groups.into_iter().rev().map(|(outer, terms)| (outer, terms.finish())).collect())
    }

    /// The nonzero coefficients of the powers of one variable, by descending exponent.
    pub fn powers_of(&self, f: &Poly, variable: usize) -> Result<Vec<(i32, Poly)>> {
        let parts = self.split(f, &[variable])?.into_iter();
        let mut powers: Vec<_> = parts.map(|(monomial, c)| (self.monoid().exponent(&monomial, variable), c)).collect();
        powers.sort_by_key(|(exponent, _)| std::cmp::Reverse(*exponent));
        Ok(powers)
    }
}

impl Matrix {
    /// The distinct monomial vectors in `variables` that occur, in descending order, the last row first.
    pub fn monomials(&self, variables: &[usize]) -> Result<Self> {
        let ring = self.ring();
        let mut found = Vec::new();
        for (row, entry) in self.columns().iter().flat_map(Vector::entries) {
            found.extend(ring.split(entry, variables)?.into_iter().map(|(monomial, _)| (*row, monomial)));
        }
        found.sort_by(|a, b| b.cmp(a));
        found.dedup();
        let column = |(row, monomial): &(usize, MonomialBuf)| Vector::single(*row, Poly::term(1i64.into(), monomial));
        Ok(Self::from_columns(ring.clone(), self.target().clone(), found.iter().map(column).collect()))
    }

    /// The matrix C, free of `variables`, for which `monomials * C` has the terms of `self` on those monomials.
    pub fn coefficients(&self, variables: &[usize], monomials: &Self) -> Result<Self> {
        let ring = self.ring();
        let mut places = FxHashMap::default();
        for (index, column) in monomials.columns().iter().enumerate() {
            let mut terms = column.terms();
            match (terms.next(), terms.next()) {
                (Some(term), None) => {
                    places.entry((term.row, MonomialBuf::from(term.monomial))).or_insert((index, term))
                }
                (None, _) => continue,
                _ => return Err(Error::invalid("expected a matrix of monomials")),
            };
        }
        let convert = |column: &Vector| {
            ring.interrupt().check()?;
            let mut entries = Vec::new();
            for (row, entry) in column.entries() {
                for (monomial, c) in ring.split(entry, variables)? {
                    entries.extend(places.get(&(*row, monomial)).map(|(index, _)| (*index, c)));
                }
            }
            Ok(entries.into_iter().collect())
        };
        let columns = self.columns().iter().map(convert).collect::<Result<_>>()?;
        let target = FreeModule::new(monomials.source().degrees().iter().cloned());
        Ok(Self::new(ring.clone(), target, self.source().clone(), columns))
    }
}
