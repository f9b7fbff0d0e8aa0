//! Primes and factors of integers.

use crate::integer::Fmpz;
use crate::interruptibly;
use flint3_sys as flint;
use m2k_arith::{Interrupt, Result};
use rug::Integer;
use rug::integer::IntegerExt64;

fn test(n: &Integer, interrupt: &Interrupt, quick_bits: u64, is_prime: fn(&Fmpz) -> i32) -> Result<bool> {
    let n = n.clone();
    interruptibly(interrupt, n.significant_bits_64() > quick_bits, move || n > 1 && is_prime(&Fmpz::new(&n)) == 1)
}

/// With proof.
pub fn is_prime(n: &Integer, interrupt: &Interrupt) -> Result<bool> {
    // SAFETY: the argument is initialised.
    test(n, interrupt, 128, |n| unsafe { flint::fmpz_is_prime(&n.0) })
}

/// The Baillie-PSW test, which no composite is known to pass.
pub fn is_probable_prime(n: &Integer, interrupt: &Interrupt) -> Result<bool> {
    // SAFETY: the argument is initialised.
    test(n, interrupt, 2048, |n| unsafe { flint::fmpz_is_probabprime(&n.0) })
}

/// The primes that divide `n`, ascending, with their exponents; none for 0.
pub fn factor(n: &Integer, interrupt: &Interrupt) -> Result<Vec<(Integer, u64)>> {
    let n = n.clone();
    let mut powers: Vec<_> = interruptibly(interrupt, n.significant_bits_64() > 64, move || {
        let (n, mut factors) = (Fmpz::new(&n), flint::fmpz_factor_struct::default());
        // SAFETY: `factors` is initialised first and cleared last, and its arrays hold `num` entries.
        unsafe {
            flint::fmpz_factor_init(&mut factors);
            flint::fmpz_factor(&mut factors, &n.0);
            let powers = (0..factors.num as usize)
                .map(|i| (Fmpz::default().swap(&mut *factors.p.add(i)).to_integer(), *factors.exp.add(i)))
                .collect();
            flint::fmpz_factor_clear(&mut factors);
            powers
        }
    })?;
    // The sieve reports primes in any order, and can report one twice.
    powers.sort();
    powers.dedup_by(|later, earlier| {
        let same = later.0 == earlier.0;
        earlier.1 += if same { later.1 } else { 0 };
        same
    });
    Ok(powers)
}

/// The least root, if `n` is a square modulo `prime`.
pub fn square_root_modulo(n: &Integer, prime: &Integer) -> Option<Integer> {
    let (residue, modulus, mut root) = (Fmpz::new(&n.clone().modulo(prime)), Fmpz::new(prime), Fmpz(0));
    // SAFETY: all three are initialised.
    let found = unsafe { flint::fmpz_sqrtmod(&mut root.0, &residue.0, &modulus.0) != 0 };
    let root = found.then(|| root.to_integer())?;
    Some(Integer::from(prime - &root).min(root))
}
