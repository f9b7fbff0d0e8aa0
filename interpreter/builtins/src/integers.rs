//! The arithmetic of `ZZ`. The machine handles small integers itself.

use m2k_runtime::{Result, Value, Vm, bail, check_room, operators};
use rug::integer::MiniInteger;
use rug::ops::{DivRounding, Pow, RemRounding};
use rug::{Complete, Integer};
use std::borrow::Cow;

/// GMP aborts the process on a result that is too large, so sizes are checked first.
const MAX_BITS: u64 = 1 << 34;
/// From here on one operation can take longer than an interrupt may wait.
const SLOW_BITS: u64 = 1 << 24;

pub fn register(vm: &mut Vm) {
    install(vm, "+", |_, left, right| Ok((left + right).complete().into()));
    install(vm, "-", |_, left, right| Ok((left - right).complete().into()));
    install(vm, "*", |vm, left, right| {
        compute(vm, bits(left) + bits(right), left, right, |left, right| (left * right).complete())
    });
    install(vm, "//", |vm, left, right| match right.is_zero() {
        true => Ok(Value::Int(0)),
        false => compute(vm, bits(left), left, right, |left, right| left.div_euc(right).into()),
    });
    install(vm, "%", |vm, left, right| match right.is_zero() {
        true => Ok(left.clone().into()),
        false => compute(vm, bits(left), left, right, |left, right| left.rem_euc(right).into()),
    });
    install(vm, "==", |_, left, right| Ok((left == right).into()));
    vm.install("?", "ZZ ZZ", |vm: &mut Vm, left: Value, right: Value| {
        Ok(vm.ordering_symbol(Some(integer(&left)?.cmp(&integer(&right)?))))
    });
    vm.install("^", "ZZ ZZ", power);
    vm.install("-", "ZZ", |operand: Integer| -operand);
    vm.install("+", "ZZ", |operand: Value| operand);
}

fn install(vm: &mut Vm, operator: &str, operation: fn(&Vm, &Integer, &Integer) -> Result) {
    vm.install(operator, "ZZ ZZ", move |vm: &mut Vm, left: Value, right: Value| match (&left, &right) {
        (Value::Int(left), Value::Big(right)) => operation(vm, &MiniInteger::from(*left).borrow(), right),
        (Value::Big(left), Value::Int(right)) => operation(vm, left, &MiniInteger::from(*right).borrow()),
        (Value::Int(left), Value::Int(right)) => {
            operation(vm, &MiniInteger::from(*left).borrow(), &MiniInteger::from(*right).borrow())
        }
        _ => operation(vm, &*integer(&left)?, &*integer(&right)?),
    });
}

fn integer(value: &Value) -> Result<Cow<'_, Integer>> {
    match value {
        Value::Big(integer) => Ok(Cow::Borrowed(integer)),
        _ => value.to().map(Cow::Owned),
    }
}

fn bits(integer: &Integer) -> u64 {
    integer.as_limbs().last().map_or(0, |top| 64 * integer.as_limbs().len() as u64 - u64::from(top.leading_zeros()))
}

/// An operation on numbers of up to so many bits.
fn compute(
    vm: &Vm,
    bits: u64,
    left: &Integer,
    right: &Integer,
    operation: fn(&Integer, &Integer) -> Integer,
) -> Result {
    if bits < SLOW_BITS {
        return Ok(operation(left, right).into());
    }
    if bits > MAX_BITS {
        bail!("integer too large: the limit is 2^34 bits");
    }
    check_room(bits as usize / 8)?;
    vm.stoppably(|| operation(left, right)).map(Value::from)
}

fn power(vm: &mut Vm, base: Value, exponent: Value) -> Result {
    if let (Value::Int(base), Value::Int(exponent)) = (&base, &exponent)
        && let Some(result) = u32::try_from(*exponent).ok().and_then(|exponent| i128::from(*base).checked_pow(exponent))
    {
        return Ok(i64::try_from(result).map_or_else(|_| Integer::from(result).into(), Value::Int));
    }
    let exponent: Integer = exponent.to()?;
    match base {
        Value::Int(-1) if exponent.is_even() => Ok(Value::Int(1)),
        Value::Int(-1 | 1) => Ok(base),
        _ if exponent.is_negative() => {
            let denominator = power(vm, base, (-exponent).into())?;
            vm.binary(operators::DIVIDE, &Value::Int(1), &denominator)
        }
        Value::Int(0) => Ok(base),
        _ => {
            let base = integer(&base)?;
            let size = exponent.to_u32().map_or(u64::MAX, |exponent| bits(&base).saturating_mul(exponent.into()));
            compute(vm, size, &base, &exponent, |base, exponent| base.pow(exponent.to_u32_wrapping()).complete())
        }
    }
}
