use std::any::Any;
use std::cmp::Ordering;
use std::fmt::Debug;
use std::sync::Arc;

use rug::integer::IsPrime;
use rug::ops::RemRounding;
use rug::{Integer, Rational};

use crate::{Error, GaloisField, Result, Scalar, Zp};

/// GMP aborts the process on a number of 2^37 bits; refuse well before that.
const LARGEST_BITS: u64 = 1 << 33;

/// A field built from polynomials, such as a fraction field or a number field.
///
/// Elements of its prime field keep the form that they have there. A ring can stand in for a field by refusing to
/// invert what is no unit.
pub trait Field: Any + Debug + Send + Sync {
    fn prime_field(&self) -> Domain;
    fn is_exact(&self) -> bool {
        true
    }
    fn add(&self, a: &Scalar, b: &Scalar) -> Scalar;
    fn neg(&self, a: &Scalar) -> Scalar;
    fn mul(&self, a: &Scalar, b: &Scalar) -> Scalar;
    fn inverse(&self, a: &Scalar) -> Result<Scalar>;
    fn compare(&self, a: &Scalar, b: &Scalar) -> Ordering;

    /// In the field of fractions of a polynomial ring, the numerator and the denominator.
    fn split(&self, a: &Scalar) -> (Scalar, Scalar) {
        (a.clone(), Scalar::ONE)
    }

    /// In such a field, what to multiply some elements by for coprime polynomials. The first is not zero.
    fn primitive_factor(&self, _elements: &[Scalar]) -> Result<Option<Scalar>> {
        Ok(None)
    }

    /// In a field that one algebraic element generates over its prime field, the coefficients of that element's
    /// minimal polynomial, from the constant to the leading one.
    fn minimal_polynomial(&self) -> Option<Vec<Scalar>> {
        None
    }

    /// In such a field, an element as a polynomial in the generator, constant term first.
    fn coordinates(&self, a: &Scalar) -> Vec<Scalar> {
        vec![a.clone()]
    }

    /// The inverse of `coordinates`.
    fn with_coordinates(&self, coordinates: &[Scalar]) -> Scalar {
        coordinates.first().cloned().unwrap_or_default()
    }
}

/// The operations of a [`Field`] return no errors, so a rare one unwinds, as payload, to the caller of the engine.
pub fn or_unwind<T>(result: Result<T>) -> T {
    result.unwrap_or_else(|error| std::panic::resume_unwind(Box::new(error)))
}

/// A ring of coefficients: ZZ or a field.
#[derive(Clone, Debug)]
pub enum Domain {
    Integers,
    Rationals,
    /// ZZ/p for p below 2^31.
    Prime(Zp),
    LargePrime(Arc<Integer>),
    Galois(Arc<GaloisField>),
    /// Floating-point numbers with this many bits.
    Reals(u32),
    Complexes(u32),
    Extension(Arc<dyn Field>),
}

impl PartialEq for Domain {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Integers, Self::Integers) | (Self::Rationals, Self::Rationals) => true,
            (Self::Prime(a), Self::Prime(b)) => a == b,
            (Self::LargePrime(a), Self::LargePrime(b)) => a == b,
            (Self::Galois(a), Self::Galois(b)) => Arc::ptr_eq(a, b),
            (Self::Reals(a), Self::Reals(b)) | (Self::Complexes(a), Self::Complexes(b)) => a == b,
            (Self::Extension(a), Self::Extension(b)) => Arc::ptr_eq(a, b),
            _ => false,
        }
    }
}

/// Applies an arithmetic operator to two elements of ZZ or QQ.
macro_rules! exact {
    ($a:ident $operator:tt $b:ident) => {
        match ($a, $b) {
            (Scalar::Small(a), Scalar::Small(b)) => Scalar::from(i128::from(*a) $operator i128::from(*b)),
            (Scalar::Small(a), Scalar::Integer(b)) => Integer::from(*a $operator &**b).into(),
            (Scalar::Integer(a), Scalar::Small(b)) => Integer::from(&**a $operator *b).into(),
            (Scalar::Integer(a), Scalar::Integer(b)) => Integer::from(&**a $operator &**b).into(),
            (Scalar::Rational(a), Scalar::Rational(b)) => Rational::from(&**a $operator &**b).into(),
            (Scalar::Rational(a), b) => Rational::from(&**a $operator &*b.numerator()).into(),
            (a, b) => Rational::from(&*a.numerator() $operator &*b.as_rational().unwrap_or_default()).into(),
        }
    };
}

/// Defines a binary operation, with the word-sized cases inline and the rest out of line.
macro_rules! operation {
    ($name:ident, $general:ident, $operator:tt, $on_doubles:ident) => {
        #[inline]
        pub fn $name(&self, a: &Scalar, b: &Scalar) -> Scalar {
            match (self, a, b) {
                (Self::Prime(field), _, _) => field.$name(a.residue(), b.residue()).into(),
                (Self::Integers | Self::Rationals, Scalar::Small(a), Scalar::Small(b)) => {
                    Scalar::from(i128::from(*a) $operator i128::from(*b))
                }
                _ => self.$general(a, b),
            }
        }

        fn $general(&self, a: &Scalar, b: &Scalar) -> Scalar {
            match self {
                Self::Integers | Self::Rationals => exact!(a $operator b),
                Self::LargePrime(p) if let (Some(p), Scalar::Small(a), Scalar::Small(b)) = (p.to_i64(), a, b) => {
                    Scalar::from((i128::from(*a) $operator i128::from(*b)).rem_euclid(p.into()))
                }
                Self::Prime(_) | Self::LargePrime(_) => self.reduce(&exact!(a $operator b)),
                Self::Galois(field) => field.$name(a.residue(), b.residue()).into(),
                Self::Reals(53) | Self::Complexes(53)
                    if let (Some(a), Some(b)) = (a.as_doubles(), b.as_doubles())
                        && let Some(result) = Scalar::from_doubles($on_doubles(a, b)) =>
                {
                    result
                }
                Self::Reals(bits) => (a.to_real(*bits) $operator b.to_real(*bits)).into(),
                Self::Complexes(bits) => (a.to_complex(*bits) $operator b.to_complex(*bits)).into(),
                Self::Extension(field) => field.$name(a, b),
            }
        }
    };
}

/// Does nothing, and returns false, unless both factors are integers.
fn add_integer_product(sum: &mut Integer, a: &Scalar, b: &Scalar) -> bool {
    match (a, b) {
        (Scalar::Integer(a), Scalar::Integer(b)) => *sum += &**a * &**b,
        (Scalar::Integer(a), Scalar::Small(b)) | (Scalar::Small(b), Scalar::Integer(a)) => *sum += &**a * *b,
        (Scalar::Small(a), Scalar::Small(b)) => *sum += i128::from(*a) * i128::from(*b),
        _ => return false,
    }
    true
}

fn add_doubles([a, b]: [f64; 2], [c, d]: [f64; 2]) -> [f64; 2] {
    [a + c, b + d]
}

fn mul_doubles([a, b]: [f64; 2], [c, d]: [f64; 2]) -> [f64; 2] {
    [a * c - b * d, a * d + b * c]
}

impl Domain {
    /// The field with a prime number of elements.
    pub fn modulo(p: &Integer) -> Result<Self> {
        if *p < 2 || p.is_probably_prime(30) == IsPrime::No {
            return Err(Error::invalid("expected a prime modulus"));
        }
        Ok(p.to_i32().map_or_else(|| Self::LargePrime(Arc::new(p.clone())), |p| Self::Prime(Zp::new(p as u32))))
    }

    pub fn is_field(&self) -> bool {
        !matches!(self, Self::Integers)
    }

    pub fn is_exact(&self) -> bool {
        match self {
            Self::Reals(_) | Self::Complexes(_) => false,
            Self::Extension(field) => field.is_exact(),
            _ => true,
        }
    }

    /// That of the field of fractions.
    pub fn prime_field(&self) -> Domain {
        match self {
            Self::Integers => Self::Rationals,
            Self::Galois(field) => Self::Prime(field.prime_field()),
            Self::Extension(field) => field.prime_field(),
            _ => self.clone(),
        }
    }

    pub fn is_in_prime_field(&self, a: &Scalar) -> bool {
        match self {
            Self::Galois(field) => a.residue() < field.prime_field().prime(),
            _ => !matches!(a, Scalar::Element(_)),
        }
    }

    pub fn characteristic(&self) -> Integer {
        match self {
            Self::Prime(field) => field.prime().into(),
            Self::LargePrime(p) => (**p).clone(),
            Self::Galois(field) => field.prime_field().prime().into(),
            Self::Extension(field) => field.prime_field().characteristic(),
            _ => Integer::new(),
        }
    }

    /// The concrete type behind an [`Domain::Extension`].
    pub fn extension<T: Field>(&self) -> Option<&T> {
        let Self::Extension(field) = self else { return None };
        (&**field as &dyn Any).downcast_ref()
    }

    /// The image of an element of ZZ.
    #[inline]
    pub fn reduce(&self, n: &Scalar) -> Scalar {
        match (self, n) {
            (Self::Integers | Self::Rationals, _) => n.clone(),
            (Self::Prime(field), Scalar::Small(n)) => field.reduce_signed(*n).into(),
            (Self::Prime(field), _) => n.numerator().mod_u(field.prime()).into(),
            (Self::LargePrime(p), Scalar::Small(n)) if let Some(p) = p.to_i64() => n.rem_euclid(p).into(),
            (Self::LargePrime(p), _) => n.numerator().into_owned().rem_euc(&**p).into(),
            (Self::Galois(field), _) => n.numerator().mod_u(field.prime_field().prime()).into(),
            (Self::Reals(bits) | Self::Complexes(bits), _) => n.to_real(*bits).into(),
            (Self::Extension(field), _) => field.prime_field().reduce(n),
        }
    }

    pub fn integer(&self, n: i64) -> Scalar {
        self.reduce(&Scalar::Small(n))
    }

    /// The integer of least magnitude that a residue stands for. Other values are unchanged.
    pub fn balanced(&self, a: &Scalar) -> Scalar {
        match self {
            Self::Prime(field) => field.balanced(a.residue()).into(),
            Self::LargePrime(p) if Integer::from(&*a.numerator() * 2) > **p => {
                Integer::from(&*a.numerator() - &**p).into()
            }
            _ => a.clone(),
        }
    }

    /// Carries a number of `source` here. Residues go by way of their balanced representatives.
    pub fn convert(&self, source: &Domain, a: &Scalar) -> Result<Scalar> {
        let impossible = || Error::invalid("cannot map the coefficient into the target ring");
        match (source, self) {
            _ if self == source => Ok(a.clone()),
            (Self::Integers, _) => Ok(self.reduce(a)),
            (Self::Prime(_) | Self::LargePrime(_), _) => Ok(self.reduce(&source.balanced(a))),
            (Self::Rationals | Self::Reals(_) | Self::Complexes(_), Self::Complexes(bits)) => {
                Ok(a.to_complex(*bits).into())
            }
            (Self::Rationals | Self::Reals(_) | Self::Complexes(_), Self::Reals(bits)) if a.sign().is_some() => {
                Ok(a.to_real(*bits).into())
            }
            (Self::Rationals, _) => {
                let denominator = self.reduce(&a.denominator().clone().into());
                self.divide(&self.reduce(&a.numerator().into_owned().into()), &denominator)?.ok_or_else(impossible)
            }
            (Self::Reals(bits) | Self::Complexes(bits), Self::Integers | Self::Rationals) if a.sign().is_some() => {
                self.convert(&Self::Rationals, &a.to_real(*bits).to_rational().ok_or_else(impossible)?.into())
            }
            (Self::Galois(field), _) if a.residue() < field.prime_field().prime() => {
                self.convert(&Self::Prime(field.prime_field()), a)
            }
            (Self::Extension(field), _) if a.as_rational().is_some() => self.convert(&field.prime_field(), a),
            _ => Err(impossible()),
        }
    }

    operation!(add, add_general, +, add_doubles);
    operation!(mul, mul_general, *, mul_doubles);

    /// `sum += a * b`, in place where the sum is not shared.
    #[inline(always)]
    pub fn add_product(&self, sum: &mut Scalar, a: &Scalar, b: &Scalar) {
        match (self, &mut *sum, a, b) {
            (Self::Prime(field), Scalar::Small(sum), Scalar::Small(a), Scalar::Small(b)) => {
                *sum = field.reduce((*sum + a * b) as u64).into();
            }
            (Self::Integers | Self::Rationals, Scalar::Small(sum), Scalar::Small(a), Scalar::Small(b))
                if let Some(total) = a.checked_mul(*b).and_then(|product| product.checked_add(*sum)) =>
            {
                *sum = total;
            }
            (Self::Galois(field), Scalar::Small(sum), Scalar::Small(a), Scalar::Small(b)) => {
                *sum = field.add(*sum as u32, field.mul(*a as u32, *b as u32)).into();
            }
            _ => self.add_product_general(sum, a, b),
        }
    }

    fn add_product_general(&self, sum: &mut Scalar, a: &Scalar, b: &Scalar) {
        match self {
            Self::Integers | Self::Rationals
                if let Scalar::Integer(total) = sum
                    && let Some(total) = Arc::get_mut(total)
                    && add_integer_product(total, a, b) =>
            {
                if let Some(small) = total.to_i64() {
                    *sum = small.into();
                }
            }
            Self::Reals(53) | Self::Complexes(53)
                if let [Some(old), Some(a), Some(b)] = [&*sum, a, b].map(Scalar::as_doubles)
                    && let Some(total) = Scalar::from_doubles(add_doubles(old, mul_doubles(a, b))) =>
            {
                *sum = total;
            }
            _ if sum.is_zero() => *sum = self.mul(a, b),
            _ => *sum = self.add(sum, &self.mul(a, b)),
        }
    }

    #[inline]
    pub fn sub(&self, a: &Scalar, b: &Scalar) -> Scalar {
        match self {
            Self::Integers | Self::Rationals => exact!(a - b),
            _ => self.add(a, &self.neg(b)),
        }
    }

    #[inline]
    pub fn neg(&self, a: &Scalar) -> Scalar {
        match self {
            Self::Prime(field) => field.neg(a.residue()).into(),
            Self::Reals(_) | Self::Complexes(_)
                if let Scalar::Double(x) = a
                    && *x != -1.0 =>
            {
                Scalar::Double(-x)
            }
            Self::Extension(field) => field.neg(a),
            _ => self.mul(a, &self.integer(-1)),
        }
    }

    /// The numerator and denominator in QQ or a field of rational functions. Elsewhere the denominator is one.
    pub fn split(&self, a: &Scalar) -> (Scalar, Scalar) {
        match (self, a) {
            (Self::Rationals, Scalar::Rational(q)) => (q.numer().clone().into(), q.denom().clone().into()),
            (Self::Extension(field), _) => field.split(a),
            _ => (a.clone(), Scalar::ONE),
        }
    }

    pub fn is_unit(&self, a: &Scalar) -> bool {
        if self.is_field() { !a.is_zero() } else { matches!(a, Scalar::Small(1 | -1)) }
    }

    pub fn inverse(&self, a: &Scalar) -> Result<Scalar> {
        match self {
            _ if a.is_zero() => Err(Error::DivisionByZero),
            Self::Integers if self.is_unit(a) => Ok(a.clone()),
            Self::Integers => Err(Error::invalid("expected a unit")),
            Self::Rationals => Ok(a.as_rational().unwrap_or_default().into_owned().recip().into()),
            Self::Prime(field) => Ok(field.inverse(a.residue()).into()),
            Self::LargePrime(p) => Ok(a.numerator().into_owned().invert(p).map_err(|_| Error::DivisionByZero)?.into()),
            Self::Galois(field) => Ok(field.inverse(a.residue()).into()),
            Self::Reals(bits) => Ok(a.to_real(*bits).recip().into()),
            Self::Complexes(bits) => Ok(a.to_complex(*bits).recip().into()),
            Self::Extension(field) => field.inverse(a),
        }
    }

    /// The exact quotient, which over ZZ need not exist.
    pub fn divide(&self, a: &Scalar, b: &Scalar) -> Result<Option<Scalar>> {
        let (quotient, remainder) = self.div_rem(a, b)?;
        Ok(remainder.is_zero().then_some(quotient))
    }

    /// Quotient and remainder. Over ZZ the remainder lies in (-|b|/2, |b|/2]; over a field it is zero.
    pub fn div_rem(&self, a: &Scalar, b: &Scalar) -> Result<(Scalar, Scalar)> {
        let quotient = match self {
            _ if b.is_zero() => return Err(Error::DivisionByZero),
            _ if b.is_one() => a.clone(),
            Self::Integers
                if let (Scalar::Small(a), Scalar::Small(b)) = (a, b)
                    && a.checked_rem(*b) == Some(0) =>
            {
                (a / b).into()
            }
            Self::Integers => {
                let divisor = b.numerator();
                let (mut quotient, mut remainder) =
                    a.numerator().into_owned().div_rem_euc(divisor.clone().into_owned());
                if Integer::from(&remainder * 2).cmp_abs(&divisor).is_gt() {
                    remainder -= &*divisor.as_abs();
                    quotient += divisor.cmp0() as i32;
                }
                return Ok((quotient.into(), remainder.into()));
            }
            Self::Reals(bits) => (a.to_real(*bits) / b.to_real(*bits)).into(),
            Self::Complexes(bits) => (a.to_complex(*bits) / b.to_complex(*bits)).into(),
            _ => self.mul(a, &self.inverse(b)?),
        };
        Ok((quotient, Scalar::ZERO))
    }

    pub fn pow(&self, a: &Scalar, exponent: u64) -> Result<Scalar> {
        let mut is_slow = false;
        if matches!(self, Self::Integers | Self::Rationals) {
            let bits = a.numerator().significant_bits().max(a.denominator().significant_bits());
            if bits > 1 && u64::from(bits).saturating_mul(exponent) > LARGEST_BITS {
                return Err(Error::TooLarge);
            }
            is_slow = bits > 1 && u64::from(bits) * exponent > 1 << 20;
        }
        crate::stoppable(is_slow, || {
            let mut power = Scalar::ONE;
            for bit in (0..u64::BITS - exponent.leading_zeros()).rev() {
                power = self.mul(&power, &power);
                if exponent >> bit & 1 == 1 {
                    power = self.mul(&power, a);
                }
            }
            power
        })
    }

    /// A total order, which is the usual one on ZZ, QQ and RR. As in Macaulay2, residues descend, and the elements of a
    /// Galois field go by their logarithms.
    pub fn compare(&self, a: &Scalar, b: &Scalar) -> Ordering {
        match (self, a, b) {
            (Self::Extension(field), _, _) => field.compare(a, b),
            (Self::Reals(_), _, _) if let (Some([a, _]), Some([b, _])) = (a.as_doubles(), b.as_doubles()) => {
                a.total_cmp(&b)
            }
            (Self::Reals(bits) | Self::Complexes(bits), _, _) => a.to_complex(*bits).total_cmp(&b.to_complex(*bits)),
            (Self::Prime(_) | Self::LargePrime(_), _, _) => Self::Integers.compare(b, a),
            (Self::Galois(field), _, _) => {
                let place = |a: &Scalar| if a.is_zero() { u32::MAX } else { field.logarithm(a.residue()) };
                place(a).cmp(&place(b))
            }
            (_, Scalar::Small(a), Scalar::Small(b)) => a.cmp(b),
            _ => a.as_rational().cmp(&b.as_rational()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn operations_obey_the_ring_laws() {
        let large = Domain::modulo(&((Integer::from(1) << 89) - 1)).unwrap();
        for domain in [Domain::Integers, Domain::Rationals, Domain::Prime(Zp::new(101)), large] {
            let values = [0, 1, -1, 7, i64::MIN, i64::MAX].map(|n| domain.integer(n));
            for (a, b) in values.iter().flat_map(|a| values.iter().map(move |b| (a, b))) {
                assert_eq!(domain.sub(&domain.add(a, b), b), *a);
                if let Ok((quotient, remainder)) = domain.div_rem(a, b) {
                    assert_eq!(domain.add(&domain.mul(&quotient, b), &remainder), *a);
                }
            }
        }
    }

    #[test]
    fn a_huge_power_is_an_error() {
        assert_eq!(Domain::Integers.pow(&Scalar::Small(2), 1 << 40), Err(Error::TooLarge));
    }
}
