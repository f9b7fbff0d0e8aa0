//! Integers that stay in a machine word while they can.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::ops::{Add, Mul, Neg, Sub};

use m2k_arith::Scalar;
use rug::Integer;
use rug::ops::DivRounding;

/// `Big` holds only what `Small` cannot, so equality is structural.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Int {
    Small(i64),
    Big(Box<Integer>),
}

impl Int {
    pub const ZERO: Self = Self::Small(0);
    pub const ONE: Self = Self::Small(1);

    pub fn big(&self) -> Cow<'_, Integer> {
        match self {
            Self::Small(n) => Cow::Owned((*n).into()),
            Self::Big(n) => Cow::Borrowed(n),
        }
    }

    #[inline]
    pub fn small(&self) -> Option<i64> {
        if let Self::Small(n) = self { Some(*n) } else { None }
    }

    #[inline]
    pub fn is_zero(&self) -> bool {
        matches!(self, Self::Small(0))
    }

    #[inline]
    pub fn sign(&self) -> Ordering {
        match self {
            Self::Small(n) => n.cmp(&0),
            Self::Big(n) => n.cmp0(),
        }
    }

    pub fn abs(&self) -> Self {
        if self.sign().is_lt() { -self } else { self.clone() }
    }

    /// The quotient, rounded down.
    #[inline]
    pub fn floor_div(&self, divisor: &Self) -> Self {
        match (self, divisor) {
            (_, Self::Small(1)) => self.clone(),
            (Self::Small(a), Self::Small(b @ 1..)) => Self::Small(a.div_euclid(*b)),
            _ => self.slowly(divisor, |a, b| a.div_floor(b).into()),
        }
    }

    pub fn gcd(&self, other: &Self) -> Self {
        let (Self::Small(a), Self::Small(b)) = (self, other) else {
            return self.slowly(other, |a, b| a.gcd_ref(b).into());
        };
        i128::from(num_integer::gcd(a.unsigned_abs(), b.unsigned_abs())).into()
    }

    #[cold]
    fn slowly(&self, other: &Self, operation: fn(&Integer, &Integer) -> Integer) -> Self {
        operation(&self.big(), &other.big()).into()
    }
}

macro_rules! operator {
    ($trait:ident, $name:ident, $checked:ident) => {
        impl $trait for &Int {
            type Output = Int;

            #[inline]
            fn $name(self, other: Self) -> Int {
                if let (Int::Small(a), Int::Small(b)) = (self, other)
                    && let Some(n) = a.$checked(*b)
                {
                    return Int::Small(n);
                }
                self.slowly(other, |a, b| a.$name(b).into())
            }
        }
    };
}

operator!(Add, add, checked_add);
operator!(Sub, sub, checked_sub);
operator!(Mul, mul, checked_mul);

impl Neg for &Int {
    type Output = Int;

    #[inline]
    fn neg(self) -> Int {
        &Int::ZERO - self
    }
}

impl Ord for Int {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Small(a), Self::Small(b)) => a.cmp(b),
            _ => self.big().cmp(&other.big()),
        }
    }
}

impl PartialOrd for Int {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl From<i128> for Int {
    #[inline]
    fn from(n: i128) -> Self {
        i64::try_from(n).map_or_else(|_| Self::Big(Box::new(n.into())), Self::Small)
    }
}

impl From<Integer> for Int {
    fn from(n: Integer) -> Self {
        n.to_i64().map_or_else(|| Self::Big(Box::new(n)), Self::Small)
    }
}

impl From<&Int> for Scalar {
    fn from(n: &Int) -> Self {
        n.small().map_or_else(|| n.big().into_owned().into(), Self::Small)
    }
}
