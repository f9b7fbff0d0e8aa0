//! The forms in which a packed product keeps its partial sums.

use m2k_arith::{Domain, Scalar, Zp};
use rug::Integer;

/// Sums of products of coefficients, with any reduction delayed to the end.
pub(crate) trait Accumulator {
    type Factor;
    type Sum: Default + Clone + PartialEq;
    fn add_product(&self, sum: &mut Self::Sum, a: &Self::Factor, b: &Self::Factor);
    fn finish(&self, sum: Self::Sum) -> Scalar;
}

/// Residues, for primes so small that no sum leaves a word.
pub(crate) struct Words(pub Zp);

impl Accumulator for Words {
    type Factor = u32;
    type Sum = u64;

    fn add_product(&self, sum: &mut u64, a: &u32, b: &u32) {
        *sum += u64::from(*a) * u64::from(*b);
    }

    fn finish(&self, sum: u64) -> Scalar {
        self.0.reduce(sum).into()
    }
}

pub(crate) struct DoubleWords<'a>(pub &'a dyn Fn(Scalar) -> Scalar);

impl Accumulator for DoubleWords<'_> {
    type Factor = i64;
    type Sum = i128;

    fn add_product(&self, sum: &mut i128, a: &i64, b: &i64) {
        *sum += i128::from(*a) * i128::from(*b);
    }

    fn finish(&self, sum: i128) -> Scalar {
        self.0(sum.into())
    }
}

pub(crate) struct BigIntegers<'a>(pub &'a dyn Fn(Scalar) -> Scalar);

impl Accumulator for BigIntegers<'_> {
    type Factor = Integer;
    type Sum = Integer;

    fn add_product(&self, sum: &mut Integer, a: &Integer, b: &Integer) {
        *sum += a * b;
    }

    fn finish(&self, sum: Integer) -> Scalar {
        self.0(sum.into())
    }
}

impl Accumulator for Domain {
    type Factor = Scalar;
    type Sum = Scalar;

    fn add_product(&self, sum: &mut Scalar, a: &Scalar, b: &Scalar) {
        Domain::add_product(self, sum, a, b);
    }

    fn finish(&self, sum: Scalar) -> Scalar {
        sum
    }
}
