//! Real numbers that the machine can compute with.

use rug::Float;

/// A real number of 53 bits that is zero or in the machine's normal range, where it rounds as MPFR does.
/// It is kept as bits, so that a value's payload always goes in the same register.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Double(u64);

impl Double {
    /// For the result of an operation, where a zero or the least normal number could come from an underflow.
    #[inline(always)]
    pub fn normal(number: f64) -> Option<Double> {
        (number.abs() > f64::MIN_POSITIVE && number.is_finite()).then_some(Double(number.to_bits()))
    }

    pub fn of_float(float: &Float) -> Option<Double> {
        let number = (float.prec() == f64::MANTISSA_DIGITS).then(|| float.to_f64())?;
        ((number.is_normal() || number == 0.0) && *float == number).then_some(Double(number.to_bits()))
    }

    #[inline(always)]
    pub fn get(self) -> f64 {
        f64::from_bits(self.0)
    }

    pub fn to_float(self) -> Float {
        Float::with_val(f64::MANTISSA_DIGITS, self.get())
    }
}
