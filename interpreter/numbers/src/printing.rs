//! The text of numbers, under the control of `printingPrecision` and its kin.

use crate::operand::{Raise, operand, to_number};
use m2k_arith::stoppable;
use m2k_numeric::{Format, Number, exact_text};
use m2k_runtime::{Arguments, Result, Value, Vm, bail};
use rug::{Float, Rational};
use std::rc::Rc;

const SLOW_BITS: u32 = 1 << 20;

/// In the order of the arguments of `format`.
const SETTINGS: [&str; 5] =
    ["printingPrecision", "printingAccuracy", "printingLeadLimit", "printingTrailLimit", "printingSeparator"];

pub fn register(vm: &mut Vm) {
    for (name, value) in SETTINGS.into_iter().zip([6.into(), (-1).into(), 5.into(), 5.into(), Value::from("e")]) {
        vm.define_variable(name, value);
    }
    for name in ["toString", "net"] {
        vm.install(name, "InexactNumber", |vm: &mut Vm, x: Value| Ok(number_format(vm)?.number(&operand(vm, &x)?)));
    }
    vm.install("toString", "QQ", |q: Rc<Rational>| fraction_text(&q));
    vm.install("toExternalString", "QQ|InexactNumber", |vm: &mut Vm, x: Value| external(&operand(vm, &x)?));
    vm.install("format", "RR|CC|Sequence", |vm: &mut Vm, Arguments(arguments): Arguments| {
        let Some((x, settings)) = arguments.split_last().and_then(|(x, settings)| Some((to_number(x)?, settings)))
        else {
            bail!("expected a string, or a number after up to five printing parameters");
        };
        Ok(format_with(vm, settings)?.number(&x))
    });
}

/// How numbers inside other values are printed at present.
pub fn number_format(vm: &Vm) -> Result<Format> {
    format_with(vm, &[])
}

/// `given` overrides the first few settings.
fn format_with(vm: &Vm, given: &[Value]) -> Result<Format> {
    if given.len() > SETTINGS.len() {
        bail!("expected at most five printing parameters");
    }
    let integer = |index: usize| given.get(index).map_or_else(|| vm.setting::<i32>(SETTINGS[index]), Value::to);
    Ok(Format {
        digits: usize::try_from(integer(0)?).ok().filter(|&digits| digits > 0),
        accuracy: Some(integer(1)?.into()).filter(|&accuracy| accuracy != -1),
        leading_zeros: integer(2)?.into(),
        trailing_zeros: integer(3)?.into(),
        separator: given.get(4).map_or_else(|| vm.setting(SETTINGS[4]), Value::to)?,
    })
}

fn fraction_text(q: &Rational) -> Result<String> {
    let limbs = q.numer().as_limbs().len() + q.denom().as_limbs().len();
    stoppable(64 * limbs > SLOW_BITS as usize, || q.to_string()).raise()
}

/// Input that gives the number back.
fn external(x: &Number) -> Result<String> {
    let real = |x: &Float| match x.prec() {
        _ if x.is_finite() => exact_text(x),
        bits if x.is_nan() => format!("numeric({bits}, indeterminate)"),
        bits => format!("numeric({bits}, {}infinity)", if x.is_sign_negative() { "-" } else { "" }),
    };
    let complex = |a, b| format!("toCC({},{})", real(a), real(b));
    Ok(match x {
        Number::Integer(n) => n.to_string(),
        Number::Rational(q) => fraction_text(q)? + if q.is_integer() { "/1" } else { "" },
        Number::Real(x) => {
            let x = &**x;
            stoppable(x.prec() > SLOW_BITS, || real(x)).raise()?
        }
        Number::Complex(z) => complex(z.real(), z.imag()),
        Number::Interval(x) => format!("interval({},{})", real(&x.low), real(&x.high)),
        Number::ComplexInterval(z) => {
            format!("interval({},{})", complex(&z.real.low, &z.imaginary.low), complex(&z.real.high, &z.imaginary.high))
        }
    })
}
