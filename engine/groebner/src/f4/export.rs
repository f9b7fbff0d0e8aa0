//! From the store to vectors. Polynomials with a common support go on sharing its monomials.

use super::store::Store;
use m2k_arith::{Result, Scalar};
use m2k_poly::{Ring, SharedMonomials, Vector};
use std::collections::BTreeMap;
use std::sync::OnceLock;

/// The terms of a support that lie in one row.
struct RowTerms {
    row: usize,
    monomials: SharedMonomials,
    /// Their places in the support, ascending.
    places: Vec<u32>,
}

pub struct Exporter<'a> {
    ring: &'a Ring,
    store: &'a Store,
    supports: Vec<OnceLock<Result<Vec<RowTerms>>>>,
}

impl<'a> Exporter<'a> {
    pub fn new(ring: &'a Ring, store: &'a Store) -> Self {
        Self { ring, store, supports: store.supports.iter().map(|_| OnceLock::new()).collect() }
    }

    /// The polynomial with this lead coefficient, whose tail has the coefficient that `take` gives for each place.
    pub fn vector(&self, polynomial: u32, lead: Scalar, mut take: impl FnMut(usize) -> Scalar) -> Result<Vector> {
        let (store, shape) = (self.store, self.store.shapes[polynomial as usize]);
        if !store.supports[shape.support as usize].is_shared {
            let tail = store.tail(polynomial).enumerate().rev().map(|(place, monomial)| (monomial, take(place)));
            return store.packing.unpack_vector(std::iter::once((store.lead(polynomial), lead)).chain(tail));
        }
        self.ring.interrupt().check()?;
        let rows = self.supports[shape.support as usize].get_or_init(|| self.unpack(shape.support));
        let (lead_row, monomial) = store.packing.unpack(store.lead(polynomial))?;
        let mut head = self.ring.terms(1);
        head.push(lead, &monomial);
        let (mut head, mut entries) = (Some(head), Vec::new());
        for RowTerms { row, monomials, places } in rows.as_ref().map_err(Clone::clone)? {
            let places = &places[..places.partition_point(|&place| place < shape.length)];
            let first = head.take_if(|_| *row == lead_row).unwrap_or_else(|| self.ring.terms(0));
            entries.push((*row, first.finish_with(monomials, places.iter().rev().map(|&place| take(place as usize)))));
        }
        Ok(entries.into_iter().chain(head.map(|head| (lead_row, head.finish()))).collect())
    }

    fn unpack(&self, support: u32) -> Result<Vec<RowTerms>> {
        let (packing, mut monomial) = (&self.store.packing, self.ring.monoid().one());
        let mut rows = BTreeMap::<usize, (Vec<i32>, Vec<u32>)>::new();
        let terms = self.store.supports[support as usize].monomials.chunks_exact(packing.words());
        for (place, words) in terms.enumerate().rev() {
            let (slots, places) = rows.entry(packing.unpack_into(words, &mut monomial)?).or_default();
            slots.extend_from_slice(&monomial);
            places.push(place as u32);
        }
        let finish = |(row, (mut slots, mut places)): (usize, (Vec<i32>, Vec<u32>))| {
            slots.shrink_to_fit();
            places.reverse();
            RowTerms { row, monomials: slots.into(), places }
        };
        Ok(rows.into_iter().map(finish).collect())
    }
}
