//! Kronecker's substitution: a product of dense polynomials as one product of integers.

use m2k_arith::{Result, stoppable};
use rug::Integer;
use rug::integer::Order;

/// The longest result for which to use it.
pub(crate) const MOST_LIMBS: u64 = 1 << 26;

/// The nonzero terms of the product, by ascending exponent, of two polynomials in one variable whose exponents descend.
/// `limbs` hold any coefficient of the product with its sign.
pub(crate) fn product(factors: [(&[u64], &[Integer]); 2], limbs: usize) -> Result<Vec<(u64, Integer)>> {
    let [a, b] = factors.map(|(exponents, coefficients)| evaluate(exponents, coefficients, limbs));
    let value = stoppable(a.significant_digits::<u64>() > 1 << 16, || a * b)?;
    let (base, mut carry) = (Integer::from(1) << (64 * limbs), false);
    let digits = value.as_limbs().chunks(limbs).chain([&[][..]]).map(|digit| {
        let mut digit = Integer::from_digits(digit, Order::Lsf) + u32::from(carry);
        carry = digit.significant_bits() as usize >= 64 * limbs;
        if carry {
            digit -= &base;
        }
        if value.is_negative() { -digit } else { digit }
    });
    Ok((0..).zip(digits).filter(|(_, digit)| !digit.is_zero()).collect())
}

/// The value at 2^(64 limbs).
fn evaluate(exponents: &[u64], coefficients: &[Integer], limbs: usize) -> Integer {
    let [positive, negative] = [false, true].map(|is_negative| {
        let mut digits = vec![0u64; (exponents[0] as usize + 1) * limbs];
        for (&exponent, c) in exponents.iter().zip(coefficients).filter(|(_, c)| c.is_negative() == is_negative) {
            c.write_digits(&mut digits[exponent as usize * limbs..][..limbs], Order::Lsf);
        }
        Integer::from_digits(&digits, Order::Lsf)
    });
    positive - negative
}
