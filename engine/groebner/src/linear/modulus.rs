//! Arithmetic modulo a prime below 2^31, with reduction delayed.
//!
//! Sums of products are kept below `wrap`, a multiple of p·2^32 that is at most 2^63. Eight products fit
//! under `wrap` if p < 2^30 and two otherwise, so one conditional subtraction after that many restores it.
//! In narrow lanes `wrap` is a multiple of p just below 2^31, under which two products fit.

use super::block::{self, BlockReducer, Load, Scratch};
use super::dense::{Sweep, Term};
use super::lanes::{Lanes, MOST_LANES};
use super::{Arithmetic, Field};
use m2k_arith::{Domain, Result, Scalar, Zp};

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
}

impl Arithmetic for Modulus {
    type Value = u32;
    type Sum = u64;
    const ONE: u32 = 1;
    const BLOCK_COST: usize = 1;

    #[inline]
    fn value(&self, scalar: &Scalar) -> u32 {
        Domain::Prime(self.zp).reduce(scalar).residue()
    }

    #[inline]
    fn scalar(&self, value: u32) -> Scalar {
        value.into()
    }

    #[inline]
    fn accumulate(&self, sum: u64, a: u32, b: u32) -> u64 {
        let sum = sum + u64::from(a) * u64::from(b);
        sum.min(sum.wrapping_sub(self.wrap))
    }

    #[inline]
    fn settle(&self, sum: u64) -> u32 {
        self.zp.reduce(sum)
    }

    #[inline]
    fn mul(&self, a: u32, b: u32) -> u32 {
        self.zp.mul(a, b)
    }

    #[inline]
    fn neg(&self, value: u32) -> u32 {
        self.zp.neg(value)
    }

    fn inverse(&self, value: u32) -> u32 {
        self.zp.inverse(value)
    }

    #[inline]
    fn random(&self, random: &mut fastrand::Rng) -> u32 {
        random.u32(..self.zp.prime())
    }

    fn order(&self) -> u64 {
        self.zp.prime().into()
    }

    fn lanes(&self) -> usize {
        if self.zp.prime() < 1 << 15 { MOST_LANES } else { MOST_LANES / 2 }
    }

    fn reduce_block(
        reducer: &BlockReducer<Self>,
        load: Load,
        length: usize,
        scratch: &mut Scratch<Self>,
    ) -> Result<Vec<Vec<u32>>> {
        block::reduce(reducer, load, length, &mut scratch.cells)
    }

    fn sweep<const ROWS: usize>(
        field: Field<Self>,
        targets: &mut [Vec<u32>; ROWS],
        terms: &[Term<u32, ROWS>],
        tiles: usize,
    ) {
        field.path.run(*field.arithmetic, Sweep { modulus: *field.arithmetic, targets, terms, tiles });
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
