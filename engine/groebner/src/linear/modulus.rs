//! Arithmetic modulo a prime below 2^31, with reduction delayed.
//!
//! Sums of products are kept below `wrap`, a multiple of p·2^32 that is at most 2^63. Eight products fit
//! under `wrap` if p < 2^30 and two otherwise, so one conditional subtraction after that many restores it.
//! In narrow lanes `wrap` is a multiple of p just below 2^31, under which two products fit.

use super::lanes::{Lanes, MOST_LANES};
use m2k_arith::Zp;

#[derive(Clone, Copy)]
pub struct Modulus {
    pub zp: Zp,
    wrap: u64,
}

impl Modulus {
    /// Primes must be below this.
    pub const LIMIT: u64 = 1 << 31;

    pub fn new(prime: u32) -> Self {
        let p = u64::from(prime);
        assert!((2..Self::LIMIT).contains(&p));
        Self { zp: Zp::new(prime), wrap: (Self::LIMIT / p * p) << 32 }
    }

    /// How many rows the vector kernels take at once.
    pub fn lanes(self) -> usize {
        if self.zp.prime() < 1 << 15 { MOST_LANES } else { MOST_LANES / 2 }
    }

    /// `sum + a·b`, kept below `wrap`.
    #[inline]
    pub fn accumulate(self, sum: u64, a: u32, b: u32) -> u64 {
        let sum = sum + u64::from(a) * u64::from(b);
        sum.min(sum.wrapping_sub(self.wrap))
    }

    /// Divides `values` by `unit`.
    pub fn divide_all(self, values: &mut [u32], unit: u32) {
        if unit != 1 {
            let inverse = self.zp.inverse(unit);
            values.iter_mut().for_each(|value| *value = self.zp.mul(*value, inverse));
        }
    }
}

/// The constants of a modulus in every lane.
#[derive(Clone, Copy)]
pub struct LaneModulus<V> {
    pub prime: V,
    pub wrap: V,
    /// The base of a half lane modulo p, then Shoup's quotients for multiplying by that and by one.
    radix: V,
    radix_quotient: V,
    one_quotient: V,
}

impl<V: Lanes> LaneModulus<V> {
    #[inline(always)]
    pub fn new(modulus: Modulus) -> Self {
        let p = u64::from(modulus.zp.prime());
        let radix = u64::from(modulus.zp.reduce(1 << V::HALF));
        Self {
            prime: V::splat(p),
            wrap: V::splat(modulus.wrap >> (64 - 2 * V::HALF)),
            radix: V::splat(radix),
            radix_quotient: V::splat((radix << V::HALF) / p),
            one_quotient: V::splat((1 << V::HALF) / p),
        }
    }

    #[inline(always)]
    pub fn reduce(&self, sum: V) -> V {
        let (high, low, p) = (sum.high(), sum.low(), self.prime);
        let high = high.multiply(self.radix).subtract(high.multiply(self.radix_quotient).high().multiply(p));
        let low = low.subtract(low.multiply(self.one_quotient).high().multiply(p));
        high.fold(p).add(low.fold(p)).fold(p)
    }
}
