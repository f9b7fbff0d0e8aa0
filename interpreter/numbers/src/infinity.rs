//! `infinity`, `-infinity` and `indeterminate`.

use crate::FINITE;
use crate::operand::{Raise, Types, evaluator, operand, operands, to_value};
use m2k_arith::Error;
use m2k_numeric::{Kind, Number, Operation};
use m2k_runtime::{Result, Value, Vm};
use rug::{Float, Rational};
use std::cmp::Ordering;

pub fn register(vm: &mut Vm) {
    vm.define("infinity", infinity(vm, 1));
    vm.define_synonym("∞", "infinity");
    vm.define("indeterminate", indeterminate(vm));
    vm.install("-", "InfiniteNumber", |vm: &mut Vm, x: Value| infinity(vm, -infinite_sign(vm, &x).unwrap_or(0)));
    vm.install("abs", "InfiniteNumber", |vm: &mut Vm, _: Value| infinity(vm, 1));
    for signature in &[format!("InfiniteNumber {FINITE}|InfiniteNumber"), format!("{FINITE} InfiniteNumber")] {
        use Operation::*;
        for (operator, operation) in [("+", Add), ("-", Subtract), ("*", Multiply), ("/", Divide), ("//", Divide)] {
            vm.install(operator, signature, move |vm: &mut Vm, x: Value, y: Value| combine(vm, operation, [x, y]));
        }
        vm.install("==", signature, |vm: &mut Vm, x: Value, y: Value| compare(vm, &x, &y) == Some(Ordering::Equal));
    }
    for signature in ["InfiniteNumber ZZ|QQ|RR|InfiniteNumber", "ZZ|QQ|RR InfiniteNumber"] {
        vm.install("^", signature, power);
    }
    for signature in ["InfiniteNumber Thing", "Thing InfiniteNumber"] {
        vm.install("?", signature, |vm: &mut Vm, x: Value, y: Value| vm.ordering_symbol(compare(vm, &x, &y)));
    }
}

/// `infinity` for the sign 1, and `-infinity` for -1.
pub fn infinity(vm: &Vm, sign: i32) -> Value {
    vm.list_of_class(&vm.state::<Types>().infinite, vec![sign.into()])
}

fn indeterminate(vm: &Vm) -> Value {
    vm.list_of_class(&vm.state::<Types>().indeterminate, Vec::new())
}

pub(crate) fn infinite_sign(vm: &Vm, value: &Value) -> Option<i32> {
    match value.items()? {
        [Value::Int(sign)] if vm.is_instance(value, &vm.state::<Types>().infinite) => Some(sign.signum() as i32),
        _ => None,
    }
}

/// Whatever is not infinite lies between the infinities, apart from complex numbers and NaN.
fn compare(vm: &Vm, x: &Value, y: &Value) -> Option<Ordering> {
    let rank = |value: &Value| match value {
        Value::Real(x) if x.is_infinite() => Some(if x.is_sign_positive() { 1 } else { -1 }),
        Value::Real(x) if x.is_nan() => None,
        Value::Complex(z) if !z.imag().is_zero() => None,
        _ => Some(infinite_sign(vm, value).unwrap_or(0)),
    };
    Some(rank(x)?.cmp(&rank(y)?))
}

/// The symbolic counterpart of a floating-point result.
fn symbolic(vm: &Vm, result: Number) -> Result {
    Ok(match &result {
        Number::Real(x) if x.is_nan() => indeterminate(vm),
        Number::Real(x) if x.is_infinite() => infinity(vm, if x.is_sign_positive() { 1 } else { -1 }),
        Number::Real(_) => to_value(vm, result.convert(Kind::Integer, 1).raise()?),
        _ => to_value(vm, result),
    })
}

fn combine(vm: &mut Vm, operation: Operation, values: [Value; 2]) -> Result {
    let x = operands(vm, &values)?;
    match x[0].combine(operation, &x[1]) {
        Err(Error::DivisionByZero) => Ok(indeterminate(vm)),
        Ok(sum @ Number::Complex(_)) if matches!(operation, Operation::Add | Operation::Subtract) => {
            symbolic(vm, sum.real_part())
        }
        result => symbolic(vm, result.raise()?),
    }
}

fn power(vm: &mut Vm, base: Value, exponent: Value) -> Result {
    let (x, n) = (operand(vm, &base)?, operand(vm, &exponent)?);
    let is_whole = n.to_rational().is_ok_and(|n| n.is_integer());
    if n.is_zero() || x.is_negative() && !is_whole || x.is_zero() && n.is_negative() {
        return Ok(indeterminate(vm));
    }
    // Only its side of 1 matters, and rounding an exact base could change that.
    let x = match x.compare(&1.into()) {
        Some(side) if x.kind().is_exact() => Float::with_val(53, Rational::from((side as i32 + 2, 2))).into(),
        _ => x,
    };
    match evaluator(vm)?.power(&x, &n).raise()? {
        Number::Real(x) if x.is_finite() && matches!(base, Value::Double(_) | Value::Real(_)) => {
            Ok(Float::clone(&x).into())
        }
        result => symbolic(vm, result),
    }
}
