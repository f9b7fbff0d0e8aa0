use crate::{Error, Result, Zp};

/// A finite field small enough for tables of logarithms.
///
/// An element is the number whose base-p digits are its coefficients as a polynomial in the
/// generator, so the prime field keeps its usual residues.
#[derive(Debug)]
pub struct GaloisField {
    prime_field: Zp,
    /// The monic minimal polynomial of the generator, constant term first.
    modulus: Vec<u32>,
    /// The powers of a primitive element.
    powers: Vec<u32>,
    logarithms: Vec<u32>,
    /// For each exponent, the power of the primitive element plus one.
    successors: Vec<u32>,
}

impl GaloisField {
    pub const LARGEST_ORDER: u32 = 1 << 20;

    /// The field (ZZ/p)[a]/(modulus), for a monic `modulus` given constant term first.
    pub fn new(prime_field: Zp, modulus: Vec<u32>) -> Result<Self> {
        let degree = modulus.len().saturating_sub(1) as u32;
        let order = prime_field.prime().checked_pow(degree).filter(|&q| q <= Self::LARGEST_ORDER);
        let order = order.ok_or(Error::TooLarge)?;
        let mut field = Self {
            prime_field,
            modulus,
            powers: Vec::new(),
            logarithms: vec![0; order as usize],
            successors: Vec::new(),
        };
        field.powers = field.primitive_powers(order)?;
        for (logarithm, &power) in field.powers.iter().enumerate() {
            field.logarithms[power as usize] = logarithm as u32;
        }
        // Adding one changes the lowest digit only.
        let p = prime_field.prime();
        field.successors = field.powers.iter().map(|&a| if a % p == p - 1 { a + 1 - p } else { a + 1 }).collect();
        Ok(field)
    }

    fn primitive_powers(&self, order: u32) -> Result<Vec<u32>> {
        let first = if self.degree() > 1 { self.prime_field.prime() } else { 1 };
        for candidate in first..order {
            let mut powers = vec![1];
            let mut power = candidate;
            while power != 1 && powers.len() < order as usize {
                powers.push(power);
                power = self.multiply_digits(power, candidate);
            }
            if power != 1 {
                break;
            }
            if powers.len() + 1 == order as usize {
                return Ok(powers);
            }
        }
        Err(Error::invalid("expected an irreducible polynomial"))
    }

    fn multiply_digits(&self, a: u32, mut b: u32) -> u32 {
        let field = self.prime_field;
        let mut shifted = self.coefficients(a);
        let mut product = vec![0; shifted.len()];
        while b > 0 {
            let digit = b % field.prime();
            b /= field.prime();
            let mut carried = 0;
            let top = shifted[shifted.len() - 1];
            for ((sum, entry), &m) in product.iter_mut().zip(&mut shifted).zip(&self.modulus) {
                *sum = field.add(*sum, field.mul(digit, *entry));
                carried = std::mem::replace(entry, field.sub(carried, field.mul(top, m)));
            }
        }
        self.with_coefficients(&product)
    }

    pub fn prime_field(&self) -> Zp {
        self.prime_field
    }

    pub fn modulus(&self) -> &[u32] {
        &self.modulus
    }

    pub fn degree(&self) -> usize {
        self.modulus.len() - 1
    }

    pub fn order(&self) -> u32 {
        self.logarithms.len() as u32
    }

    /// The coefficients of `a` as a polynomial in the generator, constant term first.
    pub fn coefficients(&self, mut a: u32) -> Vec<u32> {
        let p = self.prime_field.prime();
        let next_digit = |_| {
            let digit = a % p;
            a /= p;
            digit
        };
        (0..self.degree()).map(next_digit).collect()
    }

    pub fn with_coefficients(&self, coefficients: &[u32]) -> u32 {
        coefficients.iter().rev().fold(0, |a, &digit| a * self.prime_field.prime() + digit)
    }

    pub fn generator(&self) -> u32 {
        if self.degree() > 1 { self.prime_field.prime() } else { self.prime_field.neg(self.modulus[0]) }
    }

    /// A power of the primitive element, which is the generator if that is primitive.
    pub fn primitive_power(&self, exponent: u32) -> u32 {
        self.powers[exponent as usize % self.powers.len()]
    }

    #[inline]
    pub fn logarithm(&self, a: u32) -> u32 {
        self.logarithms[a as usize]
    }

    /// An exponent below twice the order of the primitive element, as an index.
    #[inline]
    fn wrap(&self, exponent: u32) -> usize {
        exponent.min(exponent.wrapping_sub(self.powers.len() as u32)) as usize
    }

    #[inline]
    pub fn add(&self, a: u32, b: u32) -> u32 {
        if self.prime_field.prime() == 2 || a == 0 || b == 0 {
            return a ^ b;
        }
        // a + b = a(1 + b/a)
        self.mul(a, self.successors[self.wrap(self.logarithm(b) + self.powers.len() as u32 - self.logarithm(a))])
    }

    pub fn neg(&self, a: u32) -> u32 {
        self.mul(a, self.prime_field.prime() - 1)
    }

    #[inline]
    pub fn mul(&self, a: u32, b: u32) -> u32 {
        if a == 0 || b == 0 { 0 } else { self.powers[self.wrap(self.logarithm(a) + self.logarithm(b))] }
    }

    pub fn inverse(&self, a: u32) -> u32 {
        self.primitive_power(self.powers.len() as u32 - self.logarithm(a))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nine_elements_form_a_field() {
        // a^2 + 1 is irreducible modulo 3, and a is not primitive.
        let field = GaloisField::new(Zp::new(3), vec![1, 0, 1]).unwrap();
        assert_eq!(field.mul(3, 3), 2);
        for a in 0..9 {
            assert_eq!(field.add(a, field.neg(a)), 0);
            assert!(a == 0 || field.mul(a, field.inverse(a)) == 1);
            for (b, c) in (0..81).map(|n| (n / 9, n % 9)) {
                assert_eq!(field.mul(a, field.add(b, c)), field.add(field.mul(a, b), field.mul(a, c)));
            }
        }
    }

    #[test]
    fn a_reducible_modulus_is_refused() {
        assert!(GaloisField::new(Zp::new(5), vec![1, 0, 1]).is_err());
    }
}
