//! Arithmetic modulo a prime below 2^64.

use super::Arithmetic;
use m2k_arith::Scalar;
use rug::Integer;
use rug::ops::RemRounding;

#[derive(Clone, Copy)]
pub struct LongModulus {
    prime: u64,
}

impl LongModulus {
    pub fn new(prime: u64) -> Self {
        Self { prime }
    }

    #[inline]
    fn reduce(&self, high: u64, low: u64) -> u64 {
        ((u128::from(high) << 64 | u128::from(low)) % u128::from(self.prime)) as u64
    }
}

impl Arithmetic for LongModulus {
    type Value = u64;
    /// Three words, the lowest first.
    type Sum = [u64; 3];
    const ONE: u64 = 1;

    fn value(&self, scalar: &Scalar) -> u64 {
        match *scalar {
            Scalar::Small(n) if n >= 0 => n as u64 % self.prime,
            _ => scalar.numerator().into_owned().rem_euc(Integer::from(self.prime)).to_u64_wrapping(),
        }
    }

    fn scalar(&self, value: u64) -> Scalar {
        i128::from(value).into()
    }

    #[inline]
    fn accumulate(&self, [low, middle, high]: [u64; 3], a: u64, b: u64) -> [u64; 3] {
        let (sum, carry) = (u128::from(middle) << 64 | u128::from(low)).overflowing_add(u128::from(a) * u128::from(b));
        [sum as u64, (sum >> 64) as u64, high + u64::from(carry)]
    }

    #[inline]
    fn settle(&self, [low, middle, high]: [u64; 3]) -> u64 {
        self.reduce(if high == 0 { middle } else { self.reduce(high, middle) }, low)
    }

    #[inline]
    fn neg(&self, value: u64) -> u64 {
        if value == 0 { 0 } else { self.prime - value }
    }

    fn inverse(&self, value: u64) -> u64 {
        Integer::from(value).invert(&self.prime.into()).map_or(0, |inverse| inverse.to_u64_wrapping())
    }

    fn random(&self, random: &mut fastrand::Rng) -> u64 {
        random.u64(..self.prime)
    }

    fn order(&self) -> u64 {
        self.prime
    }
}
