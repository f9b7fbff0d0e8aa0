//! The six kinds of number, and conversions upward among them.

use crate::{ComplexInterval, Interval};
use m2k_arith::{Error, Result};
use rug::float::Round;
use rug::{Complex, Float, Integer, Rational};
use std::cmp::Ordering;
use std::rc::Rc;

pub const MAX_PRECISION: u32 = 1 << 30;

#[derive(Clone, Debug)]
pub enum Number {
    Integer(Rc<Integer>),
    Rational(Rc<Rational>),
    Real(Rc<Float>),
    Complex(Rc<Complex>),
    Interval(Rc<Interval>),
    ComplexInterval(Rc<ComplexInterval>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    Integer,
    Rational,
    Real,
    Complex,
    Interval,
    ComplexInterval,
}

impl Kind {
    /// The least kind that holds both.
    pub fn join(self, other: Kind) -> Kind {
        match (self.min(other), self.max(other)) {
            (Kind::Complex, Kind::Interval) => Kind::ComplexInterval,
            (_, larger) => larger,
        }
    }

    pub fn is_exact(self) -> bool {
        self <= Kind::Rational
    }

    pub fn is_complex(self) -> bool {
        matches!(self, Kind::Complex | Kind::ComplexInterval)
    }

    pub fn is_interval(self) -> bool {
        self >= Kind::Interval
    }
}

macro_rules! from {
    ($($type:ty => $variant:ident),*) => {$(
        impl From<$type> for Number {
            fn from(number: $type) -> Number {
                Number::$variant(Rc::new(number))
            }
        }
    )*};
}

from!(Integer => Integer, Rational => Rational, Float => Real, Complex => Complex, Interval => Interval,
      ComplexInterval => ComplexInterval);

impl From<i32> for Number {
    fn from(small: i32) -> Number {
        Integer::from(small).into()
    }
}

/// The precision of a result: the least among the inexact arguments.
pub fn least_precision<'a>(numbers: impl IntoIterator<Item = &'a Number>) -> Option<u32> {
    numbers.into_iter().filter_map(Number::precision).min()
}

impl Number {
    pub fn kind(&self) -> Kind {
        match self {
            Number::Integer(_) => Kind::Integer,
            Number::Rational(_) => Kind::Rational,
            Number::Real(_) => Kind::Real,
            Number::Complex(_) => Kind::Complex,
            Number::Interval(_) => Kind::Interval,
            Number::ComplexInterval(_) => Kind::ComplexInterval,
        }
    }

    /// `None` for an exact number.
    pub fn precision(&self) -> Option<u32> {
        match self {
            Number::Integer(_) | Number::Rational(_) => None,
            Number::Real(x) => Some(x.prec()),
            Number::Complex(z) => Some(z.real().prec()),
            Number::Interval(x) => Some(x.precision()),
            Number::ComplexInterval(z) => Some(z.real.precision()),
        }
    }

    pub fn real_part(&self) -> Number {
        match self {
            Number::Complex(z) => z.real().clone().into(),
            Number::ComplexInterval(z) => z.real.clone().into(),
            real => real.clone(),
        }
    }

    pub fn imaginary_part(&self) -> Number {
        match self {
            Number::Complex(z) => z.imag().clone().into(),
            Number::ComplexInterval(z) => z.imaginary.clone().into(),
            _ => 0.into(),
        }
    }

    /// The real part, rounded. Of an interval, its lower end, midpoint or upper end, according to `round`.
    pub fn rounded(&self, precision: u32, round: Round) -> Float {
        match self {
            Number::Integer(n) => Float::with_val_round(precision, &**n, round).0,
            Number::Rational(q) => Float::with_val_round(precision, &**q, round).0,
            Number::Real(x) => Float::with_val_round(precision, &**x, round).0,
            Number::Interval(x) => match round {
                Round::Down => Float::with_val_round(precision, &x.low, round).0,
                Round::Up => Float::with_val_round(precision, &x.high, round).0,
                _ => Float::with_val(precision, &x.low + &x.high) >> 1u32,
            },
            complex => complex.real_part().rounded(precision, round),
        }
    }

    pub fn to_real(&self, precision: u32) -> Float {
        self.rounded(precision, Round::Nearest)
    }

    pub fn to_complex(&self, precision: u32) -> Complex {
        (self.to_real(precision), self.imaginary_part().to_real(precision)).into()
    }

    pub fn to_interval(&self, precision: u32) -> Interval {
        Interval::new(self.rounded(precision, Round::Down), self.rounded(precision, Round::Up))
    }

    pub fn to_complex_interval(&self, precision: u32) -> ComplexInterval {
        ComplexInterval { real: self.to_interval(precision), imaginary: self.imaginary_part().to_interval(precision) }
    }

    /// The exact value of the real part; of an interval, that of its lower end.
    pub fn to_rational(&self) -> Result<Rational> {
        let exact = |x: &Float| {
            let what = if x.is_nan() { "NotANumber" } else { "infinite real number" };
            x.to_rational().ok_or_else(|| Error::invalid(format!("encountered {what} in conversion to integer")))
        };
        match self {
            Number::Integer(n) => Ok(Rational::from(&**n)),
            Number::Rational(q) => Ok((**q).clone()),
            Number::Real(x) => exact(x),
            Number::Interval(x) => exact(&x.low),
            complex => complex.real_part().to_rational(),
        }
    }

    /// As a number of `kind`, dropping what that kind cannot hold.
    pub fn convert(&self, kind: Kind, precision: u32) -> Result<Number> {
        Ok(match kind {
            Kind::Integer => self.to_rational()?.floor().into_numer_denom().0.into(),
            Kind::Rational => self.to_rational()?.into(),
            Kind::Real => self.to_real(precision).into(),
            Kind::Complex => self.to_complex(precision).into(),
            Kind::Interval => self.to_interval(precision).into(),
            Kind::ComplexInterval => self.to_complex_interval(precision).into(),
        })
    }

    /// The lower and upper end of the real part.
    pub fn ends(&self) -> [Number; 2] {
        match self.real_part() {
            Number::Interval(x) => [x.low.clone().into(), x.high.clone().into()],
            point => [point.clone(), point],
        }
    }

    /// Whether `test` holds for every floating-point number that this one is made of.
    pub fn all_floats(&self, test: impl Fn(&Float) -> bool) -> bool {
        match self {
            Number::Integer(_) | Number::Rational(_) => true,
            Number::Real(x) => test(x),
            Number::Complex(z) => test(z.real()) && test(z.imag()),
            Number::Interval(x) => test(&x.low) && test(&x.high),
            Number::ComplexInterval(z) => [&z.real, &z.imaginary].iter().all(|x| test(&x.low) && test(&x.high)),
        }
    }

    pub fn is_zero(&self) -> bool {
        match self {
            Number::Integer(n) => n.is_zero(),
            Number::Rational(q) => q.is_zero(),
            inexact => inexact.all_floats(Float::is_zero),
        }
    }

    pub fn is_negative(&self) -> bool {
        self.compare(&0.into()) == Some(Ordering::Less)
    }

    /// Exact, with no rounding of either side. Complex numbers are ordered by real and then imaginary part.
    /// Intervals are equal if their ends are, and otherwise ordered only if they are disjoint.
    pub fn compare(&self, other: &Number) -> Option<Ordering> {
        use Number::{Integer as Z, Rational as Q, Real as R};
        match (self, other) {
            (Z(a), Z(b)) => a.partial_cmp(b),
            (Q(a), Q(b)) => a.partial_cmp(b),
            (R(a), R(b)) => a.partial_cmp(b),
            (Q(a), Z(b)) => (**a).partial_cmp(&**b),
            (R(a), Z(b)) => (**a).partial_cmp(&**b),
            (R(a), Q(b)) => (**a).partial_cmp(&**b),
            (Z(_) | Q(_), Q(_) | R(_)) => other.compare(self).map(Ordering::reverse),
            _ if self.kind().join(other.kind()).is_complex() => {
                let imaginary = self.imaginary_part().compare(&other.imaginary_part());
                match self.real_part().compare(&other.real_part())? {
                    Ordering::Equal => imaginary,
                    decided => Some(decided),
                }
            }
            _ => {
                let ([low, high], [other_low, other_high]) = (self.ends(), other.ends());
                if low.compare(&other_low)?.is_eq() && high.compare(&other_high)?.is_eq() {
                    Some(Ordering::Equal)
                } else if high.compare(&other_low)?.is_lt() {
                    Some(Ordering::Less)
                } else {
                    low.compare(&other_high).filter(|order| order.is_gt())
                }
            }
        }
    }

    /// Whether no point of the real part exceeds a point of the real part of `other`.
    pub fn is_at_most(&self, other: &Number) -> bool {
        self.ends()[1].compare(&other.ends()[0]).is_some_and(Ordering::is_le)
    }

    /// An interval whose ends are out of order, or not numbers, has no points.
    pub fn is_empty(&self) -> bool {
        [self.ends(), self.imaginary_part().ends()].iter().any(|[low, high]| !low.is_at_most(high))
    }

    pub fn is_within(&self, other: &Number) -> bool {
        let within = |[low, high]: [Number; 2], [from, to]: [Number; 2]| from.is_at_most(&low) && high.is_at_most(&to);
        self.is_empty()
            || within(self.ends(), other.ends()) && within(self.imaginary_part().ends(), other.imaginary_part().ends())
    }
}
