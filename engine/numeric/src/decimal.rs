//! Decimal text of approximate numbers.

use crate::{Interval, Number};
use rug::{Complex, Float};
use std::f64::consts::LOG10_2;

#[derive(Clone, Debug)]
pub struct Format {
    /// Significant digits; `None` for all that the precision supports.
    pub digits: Option<usize>,
    /// Digits after the point.
    pub accuracy: Option<i64>,
    /// The zeros that may stand before and after the digits, beyond which an exponent is written.
    pub leading_zeros: i64,
    pub trailing_zeros: i64,
    pub separator: String,
}

/// The number 0.`digits` · 10^`exponent`.
struct Decimal {
    digits: String,
    exponent: i64,
}

impl Decimal {
    /// Of a finite number's absolute value. Without a `count`, with enough digits to read it back.
    fn new(x: &Float, count: Option<usize>) -> Decimal {
        let (_, digits, exponent) = x.to_sign_string_exp(10, count);
        Decimal { digits: digits.trim_end_matches('0').into(), exponent: exponent.unwrap_or(0).into() }
    }

    /// Rounds half up.
    fn round_to(&mut self, accuracy: i64) {
        let Ok(kept) = usize::try_from(self.exponent.saturating_add(accuracy)) else { return self.digits.clear() };
        let Some(&first_dropped) = self.digits.as_bytes().get(kept) else { return };
        self.digits.truncate(kept);
        if first_dropped >= b'5' {
            self.digits.truncate(self.digits.trim_end_matches('9').len());
            let last = self.digits.pop();
            self.exponent += i64::from(last.is_none());
            self.digits.push(last.map_or('1', |digit| (digit as u8 + 1).into()));
        }
    }
}

/// Input that gives the finite number `x` back, precision included.
pub fn exact_text(x: &Float) -> String {
    let Decimal { digits, exponent } = Decimal::new(x, None);
    let sign = if x.is_sign_negative() { "-" } else { "" };
    let exponent = if exponent == 0 { String::new() } else { format!("e{exponent}") };
    format!("{sign}.{digits:0>1}p{}{exponent}", x.prec())
}

impl Format {
    pub fn number(&self, number: &Number) -> String {
        let text = match number {
            Number::Integer(n) => n.to_string(),
            Number::Rational(q) => q.to_string(),
            Number::Real(x) => return self.real(x),
            Number::Complex(z) => return self.complex(z),
            Number::Interval(x) => self.interval(x),
            Number::ComplexInterval(z) if number.real_part().is_zero() => format!("{}*ii", self.interval(&z.imaginary)),
            Number::ComplexInterval(z) => format!("{}+{}*ii", self.interval(&z.real), self.interval(&z.imaginary)),
        };
        if number.kind().is_interval() && number.is_empty() { text + " (an empty interval)" } else { text }
    }

    fn interval(&self, x: &Interval) -> String {
        format!("[{},{}]", self.real(&x.low), self.real(&x.high))
    }

    pub fn real(&self, x: &Float) -> String {
        let sign = if x.is_sign_negative() { "-" } else { "" };
        if x.is_nan() {
            return "NotANumber".into();
        } else if !x.is_normal() {
            return format!("{sign}{}", if x.is_zero() { "0" } else { "infinity" });
        }
        let meaningful = (f64::from(x.prec()) * LOG10_2).ceil() as usize;
        let mut decimal = Decimal::new(x, Some(self.digits.map_or(meaningful, |digits| digits.clamp(1, meaningful))));
        if let Some(accuracy) = self.accuracy {
            decimal.round_to(accuracy);
        }
        let Decimal { digits, exponent } = decimal;
        let (length, zeros) = (digits.len() as i64, |count: i64| "0".repeat(count as usize));
        if digits.is_empty() {
            "0".into()
        } else if exponent <= 0 && -exponent <= self.leading_zeros {
            format!("{sign}.{}{digits}", zeros(-exponent))
        } else if exponent > 0 && exponent < length {
            format!("{sign}{}.{}", &digits[..exponent as usize], &digits[exponent as usize..])
        } else if exponent >= length && exponent - length <= self.trailing_zeros {
            format!("{sign}{digits}{}", zeros(exponent - length))
        } else {
            let point = if length > 1 { "." } else { "" };
            format!("{sign}{}{point}{}{}{}", &digits[..1], &digits[1..], self.separator, exponent - 1)
        }
    }

    /// The smaller part gets no digits that the larger one's rounding would swamp.
    fn complex(&self, z: &Complex) -> String {
        let parts = [z.real(), z.imag()];
        if parts.iter().any(|part| part.is_infinite()) {
            return "infinity".into();
        } else if parts.iter().any(|part| part.is_nan()) {
            return "NotANumber".into();
        }
        let Some(exponent) = parts.iter().filter_map(|part| part.get_exp()).max() else { return "0".into() };
        let shared = self.digits.map(|digits| digits as i64 - (f64::from(exponent) * LOG10_2).floor() as i64);
        let format = Format { accuracy: self.accuracy.or(shared.filter(|&accuracy| accuracy != -1)), ..self.clone() };
        let [real, imaginary] = parts.map(|part| if part.is_zero() { "0".into() } else { format.real(part) });
        let imaginary = match imaginary.as_str() {
            "0" => return real,
            "1" => "ii".into(),
            "-1" => "-ii".into(),
            factor => format!("{factor}*ii"),
        };
        match (real.as_str(), imaginary.starts_with('-')) {
            ("0", _) => imaginary,
            (_, true) => real + &imaginary,
            (_, false) => format!("{real}+{imaginary}"),
        }
    }
}
