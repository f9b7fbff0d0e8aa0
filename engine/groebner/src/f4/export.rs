//! From the store to vectors. Long polynomials have mostly the same monomials, and get one list of them to share.

use super::store::Store;
use crate::table::MonomialTable;
use m2k_arith::{Result, Scalar};
use m2k_poly::{Ring, SharedMonomials, Vector};
use std::collections::BTreeMap;

/// A shorter tail keeps monomials of its own.
const SHORTEST_SHARED: u32 = 32;

pub struct Exporter<'a> {
    ring: &'a Ring,
    store: &'a Store,
    /// For each support that is shared, the numbers of its monomials.
    numbers: Vec<Vec<u32>>,
    /// For each number, a row, and a place in that row's list, counted from its end.
    spots: Vec<(u32, u32)>,
    lists: BTreeMap<u32, SharedMonomials>,
}

impl<'a> Exporter<'a> {
    pub fn new(ring: &'a Ring, store: &'a Store, polynomials: &[u32]) -> Result<Self> {
        let packing = &store.packing;
        let (mut table, mut numbers) = (MonomialTable::new(packing.words()), vec![Vec::new(); store.supports.len()]);
        for &polynomial in polynomials {
            ring.interrupt().check()?;
            let shape = store.shapes[polynomial as usize];
            if shape.length >= SHORTEST_SHARED {
                let known = &mut numbers[shape.support as usize];
                known.extend(store.tail(polynomial).skip(known.len()).map(|monomial| table.insert(monomial)));
            }
        }
        let (mut spots, mut monomial) = (vec![(0, 0); table.len()], ring.monoid().one());
        let mut rows = BTreeMap::<u32, Vec<u32>>::new();
        for number in table.sorted(false, ring.interrupt())? {
            let row = packing.component(table.get(number)) as u32;
            let ascending = rows.entry(row).or_default();
            ascending.push(number);
            spots[number as usize] = (row, ascending.len() as u32);
        }
        let mut lists = BTreeMap::new();
        for (row, ascending) in rows {
            let mut slots = Vec::with_capacity(ascending.len() * monomial.len());
            for &number in ascending.iter().rev() {
                packing.unpack_into(table.get(number), &mut monomial)?;
                slots.extend_from_slice(&monomial);
            }
            lists.insert(row, slots.into());
        }
        Ok(Self { ring, store, numbers, spots, lists })
    }

    /// The polynomial with this lead coefficient, whose tail has the coefficient that `take` gives for each place.
    pub fn vector(&self, polynomial: u32, lead: Scalar, mut take: impl FnMut(usize) -> Scalar) -> Result<Vector> {
        let (store, shape) = (self.store, self.store.shapes[polynomial as usize]);
        if shape.length < SHORTEST_SHARED {
            let tail = store.tail(polynomial).enumerate().rev().map(|(place, monomial)| (monomial, take(place)));
            return store.packing.unpack_vector(std::iter::once((store.lead(polynomial), lead)).chain(tail));
        }
        self.ring.interrupt().check()?;
        let numbers = &self.numbers[shape.support as usize][..shape.length as usize];
        let mut tail: Vec<_> = numbers.iter().map(|&number| self.spots[number as usize]).enumerate().rev().collect();
        tail.sort_by_key(|(_, (row, _))| *row);
        let (lead_row, monomial) = store.packing.unpack(store.lead(polynomial))?;
        let mut head = self.ring.terms(1);
        head.push(lead, &monomial);
        let (mut head, mut entries) = (Some(head), Vec::new());
        for terms in tail.chunk_by(|(_, (a, _)), (_, (b, _))| a == b) {
            let (_, (row, _)) = terms[0];
            let first = head.take_if(|_| row as usize == lead_row).unwrap_or_else(|| self.ring.terms(0));
            let terms = terms.iter().map(|&(place, (_, pick))| (take(place), pick));
            entries.push((row as usize, first.finish_with(&self.lists[&row], terms)));
        }
        Ok(entries.into_iter().chain(head.map(|head| (lead_row, head.finish()))).collect())
    }
}
