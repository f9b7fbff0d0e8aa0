//! A sum of many polynomials that gives up its terms from the greatest down.

use crate::packing::{Packed, Packing, Words};
use crate::table::MonomialTable;
use m2k_arith::{Domain, Result, Scalar};
use std::collections::BinaryHeap;

pub struct Accumulator<'a> {
    domain: &'a Domain,
    packing: &'a Packing,
    table: MonomialTable,
    /// For each monomial of the table, its coefficient while it is in the heap.
    values: Vec<Option<Scalar>>,
    heap: BinaryHeap<(Words, u32)>,
    numbers: Vec<u32>,
    /// The number of terms added, weighted by the size of their coefficients.
    pub work: u64,
}

impl<'a> Accumulator<'a> {
    pub fn new(domain: &'a Domain, packing: &'a Packing) -> Self {
        let table = MonomialTable::new(packing.words());
        Self { domain, packing, table, values: Vec::new(), heap: BinaryHeap::new(), numbers: Vec::new(), work: 0 }
    }

    /// Adds `factor` times the terms of `packed` from number `first` on, each moved by `shift`.
    pub fn add(&mut self, factor: &Scalar, shift: &[u64], packed: &Packed, first: usize) -> Result<()> {
        let coefficients = &packed.coefficients[first..];
        self.work += (coefficients.len() as u64 + 2) * size(factor).max(coefficients.first().map_or(0, size));
        self.numbers.resize(coefficients.len(), 0);
        let monomials = &packed.monomials[first * shift.len()..];
        self.table.insert_shifted(monomials, shift, self.packing.guards(), &mut self.numbers)?;
        self.values.resize(self.table.len(), None);
        for (&number, coefficient) in self.numbers.iter().zip(coefficients) {
            let product = if factor.is_one() { coefficient.clone() } else { self.domain.mul(factor, coefficient) };
            match &mut self.values[number as usize] {
                Some(value) => *value = self.domain.add(value, &product),
                absent => {
                    *absent = Some(product);
                    self.heap.push((Words::from(self.table.get(number)), number));
                }
            }
        }
        Ok(())
    }

    pub fn scale(&mut self, factor: &Scalar) {
        self.work += self.heap.len() as u64 * size(factor);
        for (_, number) in &self.heap {
            self.values[*number as usize].iter_mut().for_each(|value| *value = self.domain.mul(value, factor));
        }
    }

    /// Removes the greatest term.
    pub fn pop(&mut self) -> Option<(Words, Scalar)> {
        loop {
            let (monomial, number) = self.heap.pop()?;
            if let Some(value) = self.values[number as usize].take().filter(|value| !value.is_zero()) {
                return Some((monomial, value));
            }
        }
    }

    /// Appends the terms to `packed`, and keeps them.
    pub fn copy_to(&self, packed: &mut Packed) {
        for (monomial, number) in self.heap.clone().into_sorted_vec().into_iter().rev() {
            if let Some(value) = self.values[number as usize].clone().filter(|value| !value.is_zero()) {
                packed.push(&monomial, value);
            }
        }
    }
}

fn size(scalar: &Scalar) -> u64 {
    match scalar {
        Scalar::Integer(n) => 3 + u64::from(n.significant_bits() / 64),
        Scalar::Rational(q) => 4 + u64::from((q.numer().significant_bits() + q.denom().significant_bits()) / 16),
        _ => 1,
    }
}
