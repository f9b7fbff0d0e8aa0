//! Powers.

use crate::{Evaluator, Function, Interval, Kind, Number};
use m2k_arith::{Error, Result, stoppable};
use m2k_flint::interruptibly;
use rug::integer::IntegerExt64;
use rug::ops::{Pow, PowAssignRound};
use rug::{Complex, Float, Integer, Rational};

/// GMP aborts when it cannot allocate, so no integer may pass 1 GB.
const MAX_BITS: f64 = (1u64 << 33) as f64;
/// A result of this size takes some milliseconds.
const QUICK_BITS: f64 = 1e6;
const SLOW_PRECISION: u32 = 100_000;
const GUARD_BITS: u32 = 64;

/// Refuses an exact result of about this many bits if it is too large, and otherwise tells whether it is slow.
pub fn check_size(bits: f64) -> Result<bool> {
    if bits > MAX_BITS { Err(Error::TooLarge) } else { Ok(bits > QUICK_BITS) }
}

impl Evaluator {
    pub fn power(&self, base: &Number, exponent: &Number) -> Result<Number> {
        let precision = self.precision_of(&[base.clone(), exponent.clone()]);
        match (base.kind().join(exponent.kind()), exponent) {
            (_, Number::Integer(n)) => self.integer_power(base, n),
            (_, Number::Rational(q)) if q.is_integer() => self.integer_power(base, q.numer()),
            (kind, Number::Rational(q)) if !kind.is_complex() && q.denom().is_odd() && base.is_negative() => {
                let size = self.power(&base.negated(), exponent)?;
                Ok(if q.numer().is_odd() { size.negated() } else { size })
            }
            (kind, _) if kind.is_complex() || base.ends()[0].is_negative() => {
                let kind = kind.join(Kind::Complex);
                self.by_balls(Function::Power, &[base.clone(), exponent.clone()])?.convert(kind, precision)
            }
            (Kind::Interval, _) => {
                let [base, exponent] = [base, exponent].map(|x| x.to_interval(precision));
                Ok(Interval::corners(&base, &exponent, |x, y, round| x.pow_assign_round(y, round)).into())
            }
            _ => {
                let [base, exponent] =
                    [base, exponent].map(|x| x.to_real(x.precision().unwrap_or(precision + GUARD_BITS)));
                Ok(stoppable(precision > SLOW_PRECISION, || Float::with_val(precision, (&base).pow(&exponent)))?.into())
            }
        }
    }

    fn integer_power(&self, base: &Number, n: &Integer) -> Result<Number> {
        Ok(match base {
            Number::Real(x) => {
                let x = &**x;
                stoppable(x.prec() > SLOW_PRECISION, || Float::with_val(x.prec(), x.pow(n)))?.into()
            }
            // MPC rounds exactly, at a cost that grows with the exponent.
            Number::Complex(_) if *n.as_abs() > 1000 => {
                self.by_balls(Function::Power, &[base.clone(), n.clone().into()])?
            }
            Number::Complex(z) => Complex::with_val(z.prec(), (&**z).pow(n)).into(),
            Number::Integer(x) if *n >= 0 || *x.as_abs() == 1 => self.exact_power(x, n)?.into(),
            _ if *n < 0 => Number::from(1).over(&self.integer_power(base, &n.as_neg())?)?,
            Number::Rational(q) => {
                Rational::from((self.exact_power(q.numer(), n)?, self.exact_power(q.denom(), n)?)).into()
            }
            Number::Interval(x) => {
                let x = if n.is_even() { &x.abs() } else { &**x };
                x.increasing(|end, round| end.pow_assign_round(n, round)).into()
            }
            _ => {
                let mut result = Number::from(1).convert(base.kind(), self.precision_of(std::slice::from_ref(base)))?;
                for bit in (0..n.significant_bits()).rev() {
                    self.interrupt.check()?;
                    result = result.times(&result)?;
                    if n.get_bit(bit) {
                        result = result.times(base)?;
                    }
                }
                result
            }
        })
    }

    /// The sign of `n` is ignored.
    fn exact_power(&self, base: &Integer, n: &Integer) -> Result<Integer> {
        if *base.as_abs() <= 1 {
            return Ok(if n.is_zero() {
                1.into()
            } else if n.is_even() {
                base.clone().abs()
            } else {
                base.clone()
            });
        }
        let is_slow = check_size(base.significant_bits_64() as f64 * n.to_f64())?;
        let (base, n) = (base.clone(), n.to_u32().ok_or(Error::TooLarge)?);
        interruptibly(&self.interrupt, is_slow, move || base.pow(n))
    }
}
