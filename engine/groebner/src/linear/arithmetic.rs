//! The finite fields in which F4 computes.

use super::block::{BlockReducer, Load, Scratch};
use super::dense::{self, Term};
use super::galois::Logarithms;
use super::long_modulus::LongModulus;
use super::{Field, Modulus, scalar_block};
use m2k_arith::{Domain, Result, Scalar};

/// A finite field in which sums of products are reduced only when they are read. The default value is zero.
pub trait Arithmetic: Clone + Send + Sync + 'static {
    type Value: Copy + Default + PartialEq + Send + Sync;
    type Sum: Copy + Default + PartialEq + Send;
    const ONE: Self::Value;
    /// Roughly the cycles that adding a term to a block of rows takes.
    const BLOCK_COST: usize = 2 * scalar_block::LANES;

    fn value(&self, scalar: &Scalar) -> Self::Value;
    fn scalar(&self, value: Self::Value) -> Scalar;
    /// `sum + a·b`.
    fn accumulate(&self, sum: Self::Sum, a: Self::Value, b: Self::Value) -> Self::Sum;
    fn settle(&self, sum: Self::Sum) -> Self::Value;
    fn neg(&self, value: Self::Value) -> Self::Value;
    /// `value` is not zero.
    fn inverse(&self, value: Self::Value) -> Self::Value;
    /// Each element is as likely as any other.
    fn random(&self, random: &mut fastrand::Rng) -> Self::Value;
    /// The number of elements.
    fn order(&self) -> u64;

    /// The image of an element of ZZ.
    fn integer(&self, integer: &Scalar) -> Self::Value {
        self.value(integer)
    }

    #[inline]
    fn is_zero(value: Self::Value) -> bool {
        value == Self::Value::default()
    }

    #[inline]
    fn mul(&self, a: Self::Value, b: Self::Value) -> Self::Value {
        self.settle(self.accumulate(Self::Sum::default(), a, b))
    }

    fn divide_all(&self, values: &mut [Self::Value], unit: Self::Value) {
        if unit != Self::ONE {
            let inverse = self.inverse(unit);
            values.iter_mut().for_each(|value| *value = self.mul(*value, inverse));
        }
    }

    /// How many rows a block has. A field with vector kernels replaces this and the next two.
    fn lanes(&self) -> usize {
        scalar_block::LANES
    }

    fn reduce_block(
        reducer: &BlockReducer<Self>,
        load: Load,
        length: usize,
        scratch: &mut Scratch<Self>,
    ) -> Result<Vec<Vec<Self::Value>>> {
        scalar_block::reduce(reducer, load, length, &mut scratch.sums)
    }

    /// Adds multiples of sources to the first `tiles` tiles of the targets.
    fn sweep<const ROWS: usize>(
        field: Field<Self>,
        targets: &mut [Vec<Self::Value>; ROWS],
        terms: &[Term<Self::Value, ROWS>],
        tiles: usize,
    ) {
        dense::scalar_sweep(field.arithmetic, targets, terms, tiles);
    }
}

/// Work that can be done in any arithmetic.
pub trait InAnyField {
    type Output;
    fn run<A: Arithmetic>(self, arithmetic: A) -> Self::Output;
}

/// Whether the domain is a finite field with an [`Arithmetic`].
pub fn has_arithmetic(domain: &Domain) -> bool {
    match domain {
        Domain::Prime(_) | Domain::Galois(_) => true,
        Domain::LargePrime(prime) => prime.to_u64().is_some(),
        _ => false,
    }
}

/// None unless [`has_arithmetic`] holds.
pub fn in_field<W: InAnyField>(domain: &Domain, work: W) -> Option<W::Output> {
    match domain {
        Domain::Prime(field) => Some(work.run(Modulus::new(field.prime()))),
        Domain::LargePrime(prime) => prime.to_u64().map(|prime| work.run(LongModulus::new(prime))),
        Domain::Galois(field) => Some(work.run(Logarithms::of(field))),
        _ => None,
    }
}
