//! A polynomial that is being added up, as a hash table of its terms.
//!
//! The hash is linear in the slots, so a product is looked up before its monomial is written out.

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use m2k_arith::{Result, Scalar};

use crate::monoid::multiply_in_place;
use crate::{Commutation, Monomial, Poly, Ring};

pub(crate) struct Sums<'a> {
    ring: &'a Ring,
    /// A hash, and the index of the term that has it.
    table: HashTable<(u64, usize)>,
    slots: Vec<i32>,
    coefficients: Vec<Scalar>,
    /// Indices of terms that were taken out.
    vacant: Vec<usize>,
}

/// A polynomial that is about to be multiplied by terms.
pub(crate) struct Hashed<'a> {
    poly: &'a Poly,
    hashes: Vec<u64>,
}

impl<'a> Hashed<'a> {
    pub fn new(poly: &'a Poly) -> Self {
        Self { poly, hashes: poly.monomials().map(hash).collect() }
    }
}

fn hash(monomial: &Monomial) -> u64 {
    monomial.iter().fold(0, |sum: u64, &slot| sum.wrapping_add(slot as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15))
}

/// The table goes by the lowest bits, which a product mixes least.
fn spread(hash: u64) -> u64 {
    hash ^ (hash >> 32)
}

impl<'a> Sums<'a> {
    pub fn new(ring: &'a Ring) -> Self {
        Self { ring, table: HashTable::new(), slots: Vec::new(), coefficients: Vec::new(), vacant: Vec::new() }
    }

    fn monomial(&self, index: usize) -> &Monomial {
        let width = self.ring.monoid().width();
        &self.slots[index * width..][..width]
    }

    /// The coefficient of `left * right`. `on_new` hears of a monomial that was not there yet.
    #[inline(always)]
    fn coefficient(
        &mut self,
        key: u64,
        (left, right): (&Monomial, &Monomial),
        on_new: &mut impl FnMut(&Monomial),
    ) -> Result<&mut Scalar> {
        let (width, slots) = (left.len(), &mut self.slots);
        let is_product = |&(other, index): &(u64, usize)| {
            let parts = slots[index * width..][..width].iter().zip(left.iter().zip(right));
            other == key && parts.fold(true, |same, (&sum, (&a, &b))| same & (sum == a.saturating_add(b)))
        };
        let index = match self.table.entry(spread(key), is_product, |entry| spread(entry.0)) {
            Entry::Occupied(known) => known.get().1,
            Entry::Vacant(place) => {
                let index = self.vacant.pop().unwrap_or(self.coefficients.len());
                if index == self.coefficients.len() {
                    self.coefficients.push(Scalar::ZERO);
                    slots.resize(slots.len() + width, 0);
                }
                let monomial = &mut slots[index * width..][..width];
                monomial.copy_from_slice(left);
                multiply_in_place(monomial, right)?;
                on_new(monomial);
                place.insert((key, index));
                index
            }
        };
        Ok(&mut self.coefficients[index])
    }

    pub fn add(&mut self, f: &Poly, on_new: &mut impl FnMut(&Monomial)) -> Result<()> {
        let (domain, one) = (self.ring.domain(), self.ring.monoid().one());
        for (c, monomial) in f.terms() {
            let sum = self.coefficient(hash(monomial), (monomial, &one), on_new)?;
            *sum = if sum.is_zero() { c.clone() } else { domain.add(sum, c) };
        }
        Ok(())
    }

    /// Adds the product of a term, on the left, and `f`, but for its first `skipped` terms.
    pub fn add_multiple(
        &mut self,
        (coefficient, left): (&Scalar, &Monomial),
        f: &Hashed,
        skipped: usize,
        on_new: &mut impl FnMut(&Monomial),
    ) -> Result<()> {
        let (ring, domain) = (self.ring, self.ring.domain());
        ring.interrupt().check()?;
        if let Commutation::Weyl { .. } = ring.commutation() {
            let product = ring.mul_term(coefficient, left, f.poly)?;
            let mut position = 0..;
            return self.add(&product.filter(|_| position.next() >= Some(skipped)), on_new);
        }
        let shift = hash(left);
        let negated = if ring.is_commutative() { Scalar::ZERO } else { domain.neg(coefficient) };
        for ((c, right), key) in f.poly.terms().zip(&f.hashes).skip(skipped) {
            let factor = match ring.skew_sign(left, right) {
                0 => continue,
                1 => coefficient,
                _ => &negated,
            };
            domain.add_product(self.coefficient(shift.wrapping_add(*key), (left, right), on_new)?, factor, c);
        }
        Ok(())
    }

    /// Removes a term and returns its coefficient.
    pub fn take(&mut self, monomial: &Monomial) -> Scalar {
        let (key, width, slots) = (hash(monomial), monomial.len(), &self.slots);
        let is_wanted = |&(other, index): &(u64, usize)| other == key && slots[index * width..][..width] == *monomial;
        let Ok(entry) = self.table.find_entry(spread(key), is_wanted) else { return Scalar::ZERO };
        let ((_, index), _) = entry.remove();
        self.vacant.push(index);
        std::mem::take(&mut self.coefficients[index])
    }

    pub fn finish(mut self) -> Result<Poly> {
        let mut order: Vec<usize> = (0..self.coefficients.len()).filter(|&i| !self.coefficients[i].is_zero()).collect();
        self.ring.interrupt().sort_by(&mut order, |&i, &j| self.monomial(j).cmp(self.monomial(i)))?;
        let mut terms = self.ring.terms(order.len());
        for index in order {
            terms.push(std::mem::take(&mut self.coefficients[index]), self.monomial(index));
        }
        Ok(terms.finish())
    }
}
