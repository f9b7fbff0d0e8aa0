//! Operators on numbers, unless both are integers.

use crate::operand::{Raise, install_evaluated, install_unary, operand, operands, to_number, to_value};
use crate::{FINITE, FRACTIONAL, small_fractions};
use m2k_numeric::{Kind, Number, Operation, least_precision};
use m2k_runtime::{Result, Value, Vm};
use rug::Float;
use std::cmp::Ordering;

pub fn register(vm: &mut Vm) {
    for signature in &[format!("{FINITE} {FRACTIONAL}|Constant"), format!("{FRACTIONAL}|Constant ZZ")] {
        install_operation(vm, "+", signature, Operation::Add);
        install_operation(vm, "-", signature, Operation::Subtract);
        install_operation(vm, "*", signature, Operation::Multiply);
        install_operation(vm, "/", signature, Operation::Divide);
        install_evaluated(vm, "^", signature, |evaluator, x| evaluator.power(&x[0], &x[1]));
        vm.install("==", signature, |vm: &mut Vm, x: Value, y: Value| match small_fractions::compare(&x, &y) {
            Some(order) => Ok(order.is_eq()),
            None => pair(vm, x, y).map(|(x, y)| x.compare(&y) == Some(Ordering::Equal)),
        });
        vm.install("?", signature, compare);
    }
    install_operation(vm, "/", "ZZ ZZ", Operation::Divide);
    for signature in &[format!("RRi {FINITE}"), format!("{FINITE} RRi")] {
        vm.install("<=", signature, |vm: &mut Vm, x: Value, y: Value| pair(vm, x, y).map(|(x, y)| at_most(&x, &y)));
        vm.install(">=", signature, |vm: &mut Vm, x: Value, y: Value| pair(vm, x, y).map(|(x, y)| at_most(&y, &x)));
    }
    for signature in ["QQ ZZ|QQ", "RR ZZ|QQ|RR", "CC ZZ|QQ|RR|CC"] {
        install_evaluated(
            vm,
            "//",
            signature,
            |_, x| if x[1].is_zero() { x[0].times(&x[1]) } else { x[0].over(&x[1]) },
        );
        install_evaluated(vm, "%", signature, |_, x| if x[1].is_zero() { Ok(x[0].clone()) } else { zero_like(x) });
    }
    install_unary(vm, "+", &format!("{FRACTIONAL}|Constant"), |x| Ok(x.clone()));
    install_unary(vm, "-", &format!("{FRACTIONAL}|Constant"), |x| Ok(x.negated()));
    vm.install("<<", "RR|CC|RRi ZZ", |vm: &mut Vm, x: Value, places: i32| shift(vm, &x, places));
    vm.install(">>", "RR|CC|RRi ZZ", |vm: &mut Vm, x: Value, places: i32| shift(vm, &x, places.saturating_neg()));
}

fn pair(vm: &mut Vm, x: Value, y: Value) -> Result<(Number, Number)> {
    match to_number(&x).zip(to_number(&y)) {
        Some(pair) => Ok(pair),
        None => operands(vm, &[x, y]).map(|both| (both[0].clone(), both[1].clone())),
    }
}

fn install_operation(vm: &Vm, operator: &str, signature: &str, operation: Operation) {
    vm.install(operator, signature, move |vm: &mut Vm, x: Value, y: Value| {
        if let Some(result) = small_fractions::combine(operation, &x, &y) {
            return Ok(Value::Rational(result.into()));
        }
        let (x, y) = pair(vm, x, y)?;
        Ok(to_value(vm, x.combine(operation, &y).raise()?))
    });
}

/// For every pair of points of two intervals.
fn at_most(x: &Number, y: &Number) -> bool {
    if x.kind().join(y.kind()).is_complex() { x.compare(y).is_some_and(Ordering::is_le) } else { x.is_at_most(y) }
}

fn compare(vm: &mut Vm, x: Value, y: Value) -> Result {
    if let order @ Some(_) = small_fractions::compare(&x, &y) {
        return Ok(vm.ordering_symbol(order));
    }
    let (x, y) = pair(vm, x, y)?;
    Ok(match x.compare(&y) {
        None if at_most(&x, &y) => vm.key("<="),
        None if at_most(&y, &x) => vm.key(">="),
        order => vm.ordering_symbol(order),
    })
}

/// Division in a field leaves no remainder.
fn zero_like(operands: &[Number]) -> m2k_arith::Result<Number> {
    let kind = operands.iter().map(Number::kind).fold(Kind::Rational, Kind::join);
    Number::from(0).convert(kind, least_precision(operands).unwrap_or(1))
}

fn shift(vm: &mut Vm, x: &Value, places: i32) -> Result {
    let x = operand(vm, x)?;
    let scale = Float::with_val(x.precision().unwrap_or(1), 1) << places;
    Ok(to_value(vm, x.times(&scale.into()).raise()?))
}
