//! Operators on real numbers of 53 bits, wherever the machine's result is the one that MPFR gives.

use super::operator::operators::*;
use crate::{Double, Value};
use m2k_syntax::Operator;

/// A `Double` and another number that is exactly one.
#[inline(always)]
pub(super) fn operands(left: &Value, right: &Value) -> Option<(f64, f64)> {
    let exact = |integer: i64| (integer.unsigned_abs() <= 1 << f64::MANTISSA_DIGITS).then_some(integer as f64);
    match (left, right) {
        (Value::Double(left), Value::Double(right)) => Some((left.get(), right.get())),
        (Value::Double(left), Value::Int(right)) => Some((left.get(), exact(*right)?)),
        (Value::Int(left), Value::Double(right)) => Some((exact(*left)?, right.get())),
        _ => None,
    }
}

#[inline(always)]
pub(super) fn binary(operator: Operator, left: &Value, right: &Value) -> Option<Value> {
    let (x, y) = operands(left, right)?;
    let number = match operator {
        PLUS => x + y,
        MINUS => x - y,
        TIMES => x * y,
        DIVIDE => x / y,
        POWER if matches!(right, Value::Int(2)) => x * x,
        EQUAL => return Some((x == y).into()),
        LESS => return Some((x < y).into()),
        GREATER => return Some((x > y).into()),
        AT_MOST => return Some((x <= y).into()),
        AT_LEAST => return Some((x >= y).into()),
        _ => return None,
    };
    Double::normal(number).map(Value::Double)
}
