//! Parts, signs and sizes of numbers, and integers near them.

use crate::operand::{Raise, evaluator, install_evaluated, install_unary, operand, to_value};
use crate::{CONCRETE, FINITE, small_fractions};
use m2k_arith::Result;
use m2k_numeric::{Interval, Kind, Number};
use m2k_runtime::{Method, MethodOptions, Value, Vm};
use rug::float::Round;
use rug::integer::IntegerExt64;
use rug::{Float, Integer, Rational};
use std::rc::Rc;

pub fn register(vm: &mut Vm) {
    let [least, greatest] = [-(1 << 30), (1 << 30) - 1];
    vm.define("minExponent", least);
    vm.define("maxExponent", greatest);
    vm.install("abs", "Number", |vm: &mut Vm, x: Value| match x {
        Value::Int(small) => Ok(small.unsigned_abs().into()),
        _ => operand(vm, &x).map(|x| to_value(vm, x.abs())),
    });
    for (name, is_upward) in [("floor", false), ("ceiling", true)] {
        vm.install(name, "Number", move |vm: &mut Vm, x: Value| integer_beside(vm, &x, is_upward));
    }
    install_unary(vm, "round", "Number", nearest_integer);
    install_unary(vm, "sign", "Number", sign);
    install_unary(vm, "realPart", "Number", |x| Ok(x.real_part()));
    install_unary(vm, "imaginaryPart", "Number", |x| Ok(x.imaginary_part()));
    install_unary(vm, "conjugate", FINITE, |x| Ok(x.conjugate()));
    if vm.symbol("truncate").is_unassigned() {
        vm.method("truncate", Method { options: MethodOptions::Any, ..Method::default() });
    }
    install_unary(vm, "truncate", "Number", |x| Ok(whole(x.to_rational()?.trunc())));
    vm.install("round", "ZZ Number", |vm: &mut Vm, places: i32, x: Value| {
        let (x, evaluator) = (operand(vm, &x)?, evaluator(vm)?);
        let scale = evaluator.power(&10.into(), &places.into()).raise()?;
        let rounded = round_to_multiple(&x, &scale, evaluator.precision_of(std::slice::from_ref(&x)));
        Ok(to_value(vm, rounded.raise()?))
    });
    vm.install("numerator", "QQ", |q: Rc<Rational>| q.numer().clone());
    vm.install("denominator", "QQ", |q: Rc<Rational>| q.denom().clone());
    vm.compiled_methods("size2");
    install_evaluated(vm, "size2", &CONCRETE.replace("|QQ", ""), move |_, x| {
        let size = |end: &Number| match end {
            _ if end.is_zero() => least.into(),
            Number::Integer(n) => n.significant_bits_64() as i64,
            _ => end.rounded(1, Round::Zero).get_exp().unwrap_or(greatest).into(),
        };
        Ok(Integer::from(
            [x[0].ends(), x[0].imaginary_part().ends()].iter().flatten().map(size).fold(i64::MIN, i64::max),
        )
        .into())
    });
    install_test(vm, "isFinite", |x| x.all_floats(Float::is_finite));
    install_test(vm, "isInfinite", |x| !x.all_floats(|part| !part.is_infinite()));
    install_test(vm, "isANumber", |x| x.all_floats(|part| !part.is_nan()));
    install_test(vm, "isReal", |x| x.imaginary_part().is_zero());
    vm.install("isReal", "InfiniteNumber|IndeterminateNumber", |_: Value| false);
    install_test(vm, "isUnit", |x| if let Number::Integer(n) = x { *n.as_abs() == 1 } else { !x.is_zero() });
}

fn install_test(vm: &Vm, name: &str, test: fn(&Number) -> bool) {
    vm.install(name, "Number", move |vm: &mut Vm, x: Value| operand(vm, &x).map(|x| test(&x)));
}

fn integer_beside(vm: &mut Vm, x: &Value, is_upward: bool) -> m2k_runtime::Result {
    let sign = if is_upward { -1 } else { 1 };
    Ok(match x {
        Value::Double(x) if x.get().abs() < 1e18 => Value::Int(sign * (sign as f64 * x.get()).floor() as i64),
        _ if let Some((above, below)) = small_fractions::parts(x) => {
            Value::Int(sign * (sign * above).div_euclid(below))
        }
        _ => {
            let end = operand(vm, x)?.ends()[usize::from(is_upward)].to_rational().raise()?;
            to_value(vm, whole(if is_upward { end.ceil() } else { end.floor() }))
        }
    })
}

fn whole(integral: Rational) -> Number {
    integral.into_numer_denom().0.into()
}

/// Fractions round a tie upward, and floating-point numbers to the even side.
fn nearest_integer(x: &Number) -> Result<Number> {
    match x.precision() {
        None => Ok(whole((x.to_rational()? + Rational::from((1, 2))).floor())),
        Some(precision) => Number::from(x.to_real(precision).round_even()).convert(Kind::Integer, precision),
    }
}

/// To a multiple of 1/`scale`.
fn round_to_multiple(x: &Number, scale: &Number, precision: u32) -> Result<Number> {
    let part = |part: &Number| round_to_multiple(part, scale, precision);
    Ok(match x {
        _ if x.kind().is_complex() => {
            Number::from_parts(&part(&x.real_part())?, &part(&x.imaginary_part())?, x.kind(), precision)
        }
        Number::Interval(_) => {
            let [low, high] = x.ends();
            Interval::new(part(&low)?.to_real(precision), part(&high)?.to_real(precision)).into()
        }
        _ => {
            let scaled = x.times(scale)?.to_real(precision).round_even();
            // Adding zero turns -0 into 0.
            Number::from(scaled + Float::new(precision)).over(scale)?
        }
    })
}

fn sign(x: &Number) -> Result<Number> {
    let of_point = |x: &Number| x.compare(&0.into()).map_or(0, |order| order as i32);
    Ok(match x {
        _ if x.kind().is_complex() && x.is_zero() => x.clone(),
        _ if x.kind().is_complex() => x.over(&x.abs())?,
        Number::Interval(interval) => {
            let [low, high] = x.ends().map(|end| Float::with_val(interval.precision(), of_point(&end)));
            Interval::new(low, high).into()
        }
        _ => of_point(x).into(),
    })
}
