//! Fractions short enough to be worked on in machine words.

use m2k_numeric::Operation;
use m2k_runtime::Value;
use rug::Rational;
use std::cmp::Ordering;

/// The numerator and the denominator, which fit 32 bits.
pub fn parts(value: &Value) -> Option<(i64, i64)> {
    let (numerator, denominator) = match value {
        Value::Int(n) => (i32::try_from(*n).ok()?, 1),
        Value::Rational(q) => (q.numer().to_i32()?, q.denom().to_i32()?),
        _ => return None,
    };
    Some((numerator.into(), denominator.into()))
}

/// `None` also for a division by zero.
pub fn combine(operation: Operation, x: &Value, y: &Value) -> Option<Rational> {
    let ((a, b), (c, d)) = (parts(x)?, parts(y)?);
    let (numerator, denominator) = match operation {
        Operation::Add => (a * d + c * b, b * d),
        Operation::Subtract => (a * d - c * b, b * d),
        Operation::Multiply => (a * c, b * d),
        Operation::Divide if c == 0 => return None,
        Operation::Divide => (a * d * c.signum(), b * c.abs()),
    };
    let common = num_integer::gcd(numerator % denominator, denominator);
    // SAFETY: the two are coprime, and the denominator is positive.
    Some(unsafe { Rational::from_canonical(numerator / common, denominator / common) })
}

pub fn compare(x: &Value, y: &Value) -> Option<Ordering> {
    let ((a, b), (c, d)) = (parts(x)?, parts(y)?);
    Some((a * d).cmp(&(c * b)))
}
