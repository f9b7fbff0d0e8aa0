//! Arithmetic in a Galois field: factors are logarithms, and sums are coefficients side by side in a word.

use super::Arithmetic;
use m2k_arith::{Domain, GaloisField, Scalar};
use std::sync::{Arc, Mutex, PoisonError};

#[derive(Clone, Copy, PartialEq)]
pub struct Logarithm(u32);

/// That of zero, which exceeds the sum of any two others.
impl Default for Logarithm {
    fn default() -> Self {
        Self(1 << 30)
    }
}

#[derive(Clone)]
pub struct Logarithms {
    field: Arc<GaloisField>,
    units: u32,
    prime: u64,
    /// A coefficient takes this many bits, and one more as a guard.
    bits: u32,
    /// A one in each coefficient, and what carries a coefficient into its guard once it reaches the prime.
    ones: u64,
    bias: u64,
    /// The coefficients of each power of the primitive element, twice over, and then of zero.
    powers: Arc<[u64]>,
}

impl Logarithms {
    /// The table of the latest field is kept, as it can take longer to make than a computation does.
    pub fn of(field: &Arc<GaloisField>) -> Self {
        static LATEST: Mutex<Option<Logarithms>> = Mutex::new(None);
        let mut latest = LATEST.lock().unwrap_or_else(PoisonError::into_inner);
        latest.take_if(|known| !Arc::ptr_eq(&known.field, field));
        latest.get_or_insert_with(|| Self::new(field)).clone()
    }

    fn new(field: &Arc<GaloisField>) -> Self {
        let (prime, units) = (field.prime_field().prime(), field.order() - 1);
        let bits = prime.next_power_of_two().ilog2();
        let spread = |digits: &[u32]| digits.iter().rev().fold(0, |word, &digit| word << (bits + 1) | u64::from(digit));
        let once: Vec<u64> =
            (0..units).map(|power| spread(&field.coefficients(field.primitive_power(power)))).collect();
        let (ones, powers) = (spread(&vec![1; field.degree()]), [&once[..], &once, &[0]].concat().into());
        let (prime, bias) = (prime.into(), ones * u64::from((1 << bits) - prime));
        Self { field: field.clone(), units, prime, bits, ones, bias, powers }
    }

    fn logarithm(&self, element: u32) -> Logarithm {
        if element == 0 { Logarithm::default() } else { Logarithm(self.field.logarithm(element)) }
    }
}

impl Arithmetic for Logarithms {
    type Value = Logarithm;
    type Sum = u64;
    const ONE: Logarithm = Logarithm(0);

    fn value(&self, scalar: &Scalar) -> Logarithm {
        self.logarithm(scalar.residue())
    }

    fn integer(&self, integer: &Scalar) -> Logarithm {
        self.value(&Domain::Prime(self.field.prime_field()).reduce(integer))
    }

    fn scalar(&self, value: Logarithm) -> Scalar {
        if Self::is_zero(value) { Scalar::ZERO } else { self.field.primitive_power(value.0).into() }
    }

    #[inline]
    fn accumulate(&self, sum: u64, a: Logarithm, b: Logarithm) -> u64 {
        let product = self.powers[((a.0 + b.0) as usize).min(self.powers.len() - 1)];
        if self.prime == 2 {
            return sum ^ product;
        }
        let sum = sum + product;
        sum - ((sum + self.bias) >> self.bits & self.ones) * self.prime
    }

    #[inline]
    fn settle(&self, sum: u64) -> Logarithm {
        let digit = |place: u32| sum >> (place * (self.bits + 1)) & ((1 << self.bits) - 1);
        let places = (0..self.field.degree() as u32).rev();
        self.logarithm(places.fold(0, |element, place| element * self.prime + digit(place)) as u32)
    }

    #[inline]
    fn mul(&self, a: Logarithm, b: Logarithm) -> Logarithm {
        let sum = a.0 + b.0;
        if sum < 2 * self.units { Logarithm(sum.min(sum.wrapping_sub(self.units))) } else { Logarithm::default() }
    }

    #[inline]
    fn neg(&self, value: Logarithm) -> Logarithm {
        if self.prime == 2 { value } else { self.mul(value, Logarithm(self.units / 2)) }
    }

    fn inverse(&self, value: Logarithm) -> Logarithm {
        Logarithm((self.units - value.0) % self.units)
    }

    fn random(&self, random: &mut fastrand::Rng) -> Logarithm {
        self.logarithm(random.u32(..=self.units))
    }

    fn order(&self) -> u64 {
        self.field.order().into()
    }
}
