//! The four operations on any two numbers.

use crate::{ComplexInterval, Interval, Kind, Number, check_size, least_precision};
use m2k_arith::{Error, Result, stoppable};
use rug::float::Special;
use rug::integer::IntegerExt64;
use rug::{Complex, Float, Integer, Rational};

const SLOW_PRECISION: u32 = 1 << 22;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Add,
    Subtract,
    Multiply,
    Divide,
}

/// Applies `$finish` to one of rug's incomplete results, whose type depends on the operation.
macro_rules! operate {
    ($operation:expr, $is_slow:expr, $a:expr, $b:expr, |$result:ident| $finish:expr) => {
        match $operation {
            Operation::Add => operate!($result = $a + $b, $is_slow, $finish),
            Operation::Subtract => operate!($result = $a - $b, $is_slow, $finish),
            Operation::Multiply => operate!($result = $a * $b, $is_slow, $finish),
            Operation::Divide => operate!($result = $a / $b, $is_slow, $finish),
        }
    };
    ($result:ident = $value:expr, $is_slow:expr, $finish:expr) => {{
        let $result = $value;
        stoppable($is_slow, move || $finish)?.into()
    }};
}

impl Number {
    /// The result has the least kind that holds both operands, and the lesser of their precisions.
    pub fn combine(&self, operation: Operation, other: &Number) -> Result<Number> {
        use Number::{Complex as C, Integer as Z, Rational as Q, Real as R};
        if operation == Operation::Divide && other.kind().is_exact() && other.is_zero() {
            return Err(Error::DivisionByZero);
        }
        let Some(precision) = least_precision([self, other]) else {
            let is_slow = check_size((self.exact_bits() + other.exact_bits()) as f64)?;
            return Ok(match (self, other) {
                (Z(a), Z(b)) if operation == Operation::Divide => {
                    operate!(pair = (&**a, &**b), is_slow, Rational::from(pair))
                }
                (Z(a), Z(b)) => operate!(operation, is_slow, &**a, &**b, |n| Integer::from(n)),
                (Q(a), Z(b)) => operate!(operation, is_slow, &**a, &**b, |q| Rational::from(q)),
                (Z(a), Q(b)) => operate!(operation, is_slow, &**a, &**b, |q| Rational::from(q)),
                (Q(a), Q(b)) => operate!(operation, is_slow, &**a, &**b, |q| Rational::from(q)),
                _ => unreachable!("only integers and fractions have no precision"),
            });
        };
        let is_slow = precision > SLOW_PRECISION;
        Ok(match (self, other) {
            (R(a), R(b)) => operate!(operation, is_slow, &**a, &**b, |x| Float::with_val(precision, x)),
            (R(a), Z(b)) => operate!(operation, is_slow, &**a, &**b, |x| Float::with_val(precision, x)),
            (Z(a), R(b)) => operate!(operation, is_slow, &**a, &**b, |x| Float::with_val(precision, x)),
            (R(a), Q(b)) => operate!(operation, is_slow, &**a, &**b, |x| Float::with_val(precision, x)),
            (Q(a), R(b)) => operate!(operation, is_slow, &**a, &**b, |x| Float::with_val(precision, x)),
            (C(a), C(b)) if operation != Operation::Divide && a.prec() == b.prec() && !is_slow => {
                let product = |x: &Float, y: &Float| Float::with_val(precision, x * y);
                let ((re, im), (other_re, other_im)) = ((a.real(), a.imag()), (b.real(), b.imag()));
                match operation {
                    Operation::Add => Complex::with_val(precision, &**a + &**b),
                    Operation::Subtract => Complex::with_val(precision, &**a - &**b),
                    _ => (product(re, other_re) - product(im, other_im), product(re, other_im) + product(im, other_re))
                        .into(),
                }
                .into()
            }
            _ => match self.kind().join(other.kind()) {
                Kind::Interval => self.to_interval(precision).combine(operation, &other.to_interval(precision)).into(),
                _ => self.combine_complex(operation, other, precision)?,
            },
        })
    }

    /// By the usual formulas on the parts, which may be real numbers or intervals.
    fn combine_complex(&self, operation: Operation, other: &Number, precision: u32) -> Result<Number> {
        let kind = self.kind().join(other.kind());
        let [a, b, c, d] = [self.real_part(), self.imaginary_part(), other.real_part(), other.imaginary_part()];
        let (real, imaginary) = match operation {
            Operation::Add | Operation::Subtract => (a.combine(operation, &c)?, b.combine(operation, &d)?),
            _ if !other.kind().is_complex() => (a.combine(operation, &c)?, b.combine(operation, &c)?),
            Operation::Multiply if !self.kind().is_complex() => (a.times(&c)?, a.times(&d)?),
            Operation::Multiply => (a.times(&c)?.minus(&b.times(&d)?)?, a.times(&d)?.plus(&b.times(&c)?)?),
            Operation::Divide if kind == Kind::Complex && other.is_zero() && !self.is_zero() => {
                return Ok(Complex::with_val(precision, (Special::Infinity, Special::Infinity)).into());
            }
            Operation::Divide => {
                let (conjugate, norm) = (other.conjugate(), c.square()?.plus(&d.square()?)?);
                // Macaulay2's order of operations, which decides the last digit.
                return if kind.is_interval() {
                    self.times(&conjugate)?.over(&norm)
                } else {
                    self.times(&conjugate.over(&norm)?)
                };
            }
        };
        Ok(Number::from_parts(&real, &imaginary, kind, precision))
    }

    /// A complex number, or a complex interval if `kind` is one of intervals.
    pub fn from_parts(real: &Number, imaginary: &Number, kind: Kind, precision: u32) -> Number {
        if kind.is_interval() {
            ComplexInterval { real: real.to_interval(precision), imaginary: imaginary.to_interval(precision) }.into()
        } else {
            Complex::from((real.to_real(precision), imaginary.to_real(precision))).into()
        }
    }

    pub(crate) fn exact_bits(&self) -> u64 {
        match self {
            Number::Integer(n) => n.significant_bits_64(),
            Number::Rational(q) => q.numer().significant_bits_64() + q.denom().significant_bits_64(),
            _ => 0,
        }
    }

    fn square(&self) -> Result<Number> {
        let size = if let Number::Interval(x) = self { &x.abs().into() } else { self };
        size.times(size)
    }

    pub fn plus(&self, other: &Number) -> Result<Number> {
        self.combine(Operation::Add, other)
    }

    pub fn minus(&self, other: &Number) -> Result<Number> {
        self.combine(Operation::Subtract, other)
    }

    pub fn times(&self, other: &Number) -> Result<Number> {
        self.combine(Operation::Multiply, other)
    }

    pub fn over(&self, other: &Number) -> Result<Number> {
        self.combine(Operation::Divide, other)
    }

    pub fn negated(&self) -> Number {
        match self {
            Number::Integer(n) => Integer::from(-&**n).into(),
            Number::Rational(q) => Rational::from(-&**q).into(),
            Number::Real(x) => (-(**x).clone()).into(),
            Number::Complex(z) => (-(**z).clone()).into(),
            Number::Interval(x) => x.negated().into(),
            Number::ComplexInterval(z) => {
                ComplexInterval { real: z.real.negated(), imaginary: z.imaginary.negated() }.into()
            }
        }
    }

    pub fn conjugate(&self) -> Number {
        match self {
            Number::Complex(z) => (**z).clone().conj().into(),
            Number::ComplexInterval(z) => {
                ComplexInterval { real: z.real.clone(), imaginary: z.imaginary.negated() }.into()
            }
            real => real.clone(),
        }
    }

    pub fn abs(&self) -> Number {
        match self {
            Number::Integer(n) => Integer::from(n.abs_ref()).into(),
            Number::Rational(q) => Rational::from(q.abs_ref()).into(),
            Number::Real(x) => (**x).clone().abs().into(),
            Number::Complex(z) => z.real().clone().hypot(z.imag()).into(),
            Number::Interval(x) => x.abs().into(),
            Number::ComplexInterval(z) => {
                Interval::corners(&z.real.abs(), &z.imaginary.abs(), Float::hypot_round).into()
            }
        }
    }
}
