//! Numbered monomials. A frame has few different ones, so their products and quotients are remembered.

use m2k_arith::{Error, Result};
use m2k_poly::Exponents;
use rustc_hash::FxHashMap;
use std::iter::repeat_n;

pub type Monomial = u32;

pub const ONE: Monomial = 0;
/// Set in every mask, so that even the mask of 1 meets all others.
const ALWAYS: u64 = 1 << 63;

#[derive(Clone)]
pub struct Monomials {
    exponents: Vec<Exponents>,
    /// A bit for each variable that occurs, modulo 63.
    masks: Vec<u64>,
    numbers: FxHashMap<Exponents, Monomial>,
    products: FxHashMap<u64, Monomial>,
    quotients: FxHashMap<u64, Monomial>,
}

#[inline]
pub fn key(a: u32, b: u32) -> u64 {
    u64::from(a) << 32 | u64::from(b)
}

impl Monomials {
    pub fn new(variables: usize) -> Self {
        let (numbers, products, quotients) = Default::default();
        let mut monomials = Self { exponents: Vec::new(), masks: Vec::new(), numbers, products, quotients };
        monomials.number(Exponents::from_iter(repeat_n(0, variables)));
        monomials
    }

    pub fn number(&mut self, exponents: Exponents) -> Monomial {
        *self.numbers.entry(exponents).or_insert_with_key(|exponents| {
            let bits = exponents.iter().enumerate().map(|(variable, &e)| u64::from(e > 0) << (variable % 63));
            self.masks.push(bits.fold(ALWAYS, |mask, bit| mask | bit));
            self.exponents.push(exponents.clone());
            self.exponents.len() as Monomial - 1
        })
    }

    pub fn exponents(&self, monomial: Monomial) -> &[i32] {
        &self.exponents[monomial as usize]
    }

    #[inline]
    pub fn mask(&self, monomial: Monomial) -> u64 {
        self.masks[monomial as usize]
    }

    /// One bit that the mask of every multiple has.
    pub fn telling_bit(&self, monomial: Monomial) -> u64 {
        1 << self.mask(monomial).trailing_zeros()
    }

    #[inline]
    pub fn divides(&self, a: Monomial, b: Monomial) -> bool {
        self.mask(a) & !self.mask(b) == 0 && self.exponents(a).iter().zip(self.exponents(b)).all(|(a, b)| a <= b)
    }

    #[inline]
    pub fn product(&mut self, a: Monomial, b: Monomial) -> Result<Monomial> {
        if let Some(&known) = self.products.get(&key(a, b)) {
            return Ok(known);
        }
        let sums = self.exponents(a).iter().zip(self.exponents(b)).map(|(a, b)| a.checked_add(*b));
        let product = self.number(sums.collect::<Option<_>>().ok_or(Error::MonomialOverflow)?);
        self.products.insert(key(a, b), product);
        Ok(product)
    }

    /// `a` divided by the gcd of `a` and `b`.
    #[inline]
    pub fn quotient(&mut self, a: Monomial, b: Monomial) -> Monomial {
        if let Some(&known) = self.quotients.get(&key(a, b)) {
            return known;
        }
        let quotient =
            self.number(self.exponents(a).iter().zip(self.exponents(b)).map(|(a, b)| (a - b).max(0)).collect());
        self.quotients.insert(key(a, b), quotient);
        quotient
    }

    /// Sorts by ascending total degree, and within a degree by descending reverse lexicographic order.
    pub fn sort<T>(&self, items: &mut [T], monomial: impl Fn(&T) -> Monomial) {
        let degree = |item: &T| self.exponents(monomial(item)).iter().copied().map(i64::from).sum::<i64>();
        let reversed = |item: &T| self.exponents(monomial(item)).iter().rev();
        items.sort_by(|a, b| degree(a).cmp(&degree(b)).then_with(|| reversed(a).cmp(reversed(b))));
    }
}
