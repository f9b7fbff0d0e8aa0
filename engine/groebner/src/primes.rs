//! Random primes for modular methods.

use crate::linear::fresh_generator;
use m2k_arith::Zp;
use std::collections::HashSet;

/// Primes come from this range, the largest in which eight products can be added up at once.
const PRIMES: std::ops::Range<u32> = 1 << 29..1 << 30;
/// There are more than 2^24.6 primes in the range, and a number of B bits is divisible by at most B/29 of them.
const PRIME_SECURITY_BITS: f64 = 29.4;
const CERTAINTY_BITS: f64 = 61.0;

/// Random primes, none of them twice.
pub struct Primes {
    random: fastrand::Rng,
    used: HashSet<u32>,
}

impl Default for Primes {
    fn default() -> Self {
        Self { random: fresh_generator(), used: HashSet::new() }
    }
}

impl Primes {
    /// How many primes to draw so that they all divide a nonzero number of so many bits with probability below
    /// 2^-61.
    pub fn witnesses(bits: f64) -> usize {
        (CERTAINTY_BITS / (PRIME_SECURITY_BITS - bits.max(512.0).log2()).max(1.0)).ceil() as usize
    }

    /// How many must agree with a result, if the longest coefficients of input and output have so many bits together.
    ///
    /// A wrong result passes only if the prime divides a fixed nonzero integer, which is taken to be at most four
    /// times as long.
    pub fn confirmations(height: u32) -> usize {
        Self::witnesses(4.0 * f64::from(height))
    }

    pub fn draw(&mut self) -> u32 {
        loop {
            let candidate = self.random.u32(PRIMES) | 1;
            if is_prime(candidate) && self.used.insert(candidate) {
                return candidate;
            }
        }
    }
}

/// Miller and Rabin's test, with bases that decide every odd number from 63 to 2^32.
fn is_prime(n: u32) -> bool {
    let (ring, twos) = (Zp::new(n), (n - 1).trailing_zeros());
    let passes = |base| {
        let first = ring.pow(base, u64::from(n - 1) >> twos);
        first == 1
            || std::iter::successors(Some(first), |&x| Some(ring.mul(x, x))).take(twos as usize).any(|x| x == n - 1)
    };
    [3, 5, 7, 11, 13].iter().all(|&small| !n.is_multiple_of(small)) && [2, 7, 61].into_iter().all(passes)
}
