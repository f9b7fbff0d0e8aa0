//! From one kind of number to another: `promote`, `lift`, `numeric`, `toRR` and `toCC`.

use crate::fields::NumberRing;
use crate::operand::{Precision, Raise, common_precision, evaluate, interrupt, operand, to_value};
use m2k_numeric::{Kind, Number, simple_fraction};
use m2k_runtime::{Arguments, Dispatch, List, Method, MethodOptions, Options, Result, Table, Value, Vm, bail};

/// The types of number and the types that stand for their rings, in the order of `Kind`.
const KINDS: [(Kind, &str, &str); 6] = [
    (Kind::Integer, "ZZ", "ZZ"),
    (Kind::Rational, "QQ", "QQ"),
    (Kind::Real, "RR", "RR'|RR"),
    (Kind::Complex, "CC", "CC'|CC"),
    (Kind::Interval, "RRi", "RRi'|RRi"),
    (Kind::ComplexInterval, "CCi", "CCi'|CCi"),
];

pub fn register(vm: &mut Vm) {
    let on_rings = Method { dispatch: Dispatch::Each { as_types: 0b110 }, ..Method::default() };
    let verify = MethodOptions::Defaults(vm.option_table(&[("Verify", Value::True)]));
    vm.method("promote", on_rings.clone());
    vm.method("liftable", on_rings.clone());
    vm.method("lift", Method { options: verify, ..on_rings });
    for (kind, class, rings) in KINDS {
        for (larger, larger_class, larger_rings) in KINDS.into_iter().filter(|larger| larger.0.join(kind) == larger.0) {
            vm.install("promote", &format!("{class} {larger_rings}"), promote);
            vm.install(
                "promote",
                &format!("List {rings} {larger_rings}"),
                |vm: &mut Vm, items: List, _: Value, ring: Table| {
                    items.iter().map(|item| promote(vm, item.clone(), ring.clone())).collect::<Result>()
                },
            );
            let constant = if larger == Kind::Complex || kind == Kind::Interval { "|Constant" } else { "" };
            let signature = format!("{larger_class}{constant} {rings}");
            vm.install("lift", &signature, lift);
            vm.install("liftable", &signature, |vm: &mut Vm, x: Value, ring: Table| {
                lowered(vm, &x, &ring).map(|x| x.is_ok())
            });
        }
    }
    vm.install("promote", "Constant InexactNumber'|InexactNumber", promote);
    for (operator, name) in [("_", "promote"), ("^", "lift")] {
        let method = move |vm: &mut Vm, x: Value, ring: Value| vm.call_named(name, &[x, ring]);
        vm.install(operator, "Number Ring|RingFamily", method);
    }

    vm.install("numeric", "Number", |vm: &mut Vm, x: Value| {
        numeric(vm, common_precision(vm, std::slice::from_ref(&x))?, &x)
    });
    vm.install("numeric", "ZZ Number", |vm: &mut Vm, bits: Precision, x: Value| numeric(vm, bits.0, &x));
    vm.function("toRR", |vm: &mut Vm, Arguments(arguments): Arguments| {
        let (precision, x) = with_precision(vm, &arguments, arguments.len() == 2, false)?;
        match &x[..] {
            [x] if x.kind() <= Kind::Real => Ok(x.to_real(precision)),
            _ => bail!("expected an integral, rational, or real number, or a precision and such a number"),
        }
    });
    vm.compiled_methods("toCC");
    for (signature, has_precision) in
        [("ZZ|QQ|RR|CC", false), ("RR RR", false), ("ZZ ZZ|QQ|RR|CC", true), ("ZZ ZZ|QQ|RR ZZ|QQ|RR", true)]
    {
        vm.install("toCC", signature, move |vm: &mut Vm, Arguments(arguments): Arguments| {
            let (precision, x) = with_precision(vm, &arguments, has_precision, false)?;
            Ok(to_value(
                vm,
                match &x[..] {
                    [real, imaginary] => Number::from_parts(real, imaginary, Kind::Complex, precision),
                    [z] => z.to_complex(precision).into(),
                    _ => bail!("expected one or two numbers"),
                },
            ))
        });
    }
}

/// Splits off a leading precision, or else finds the precision of the numbers.
pub(crate) fn with_precision(
    vm: &mut Vm,
    arguments: &[Value],
    has_precision: bool,
    enclosed: bool,
) -> Result<(u32, Vec<Number>)> {
    let (precision, numbers) = match arguments {
        [bits, rest @ ..] if has_precision => (bits.to::<Precision>()?.0, rest),
        _ => (common_precision(vm, arguments)?, arguments),
    };
    Ok((precision, numbers.iter().map(|x| evaluate(vm, x, precision, enclosed)).collect::<Result<_>>()?))
}

fn numeric(vm: &mut Vm, precision: u32, x: &Value) -> Result {
    let x = evaluate(vm, x, precision, false)?;
    Ok(to_value(vm, x.convert(x.kind().join(Kind::Real), precision).raise()?))
}

fn promote(vm: &mut Vm, x: Value, ring: Table) -> Result {
    let NumberRing { kind, precision } = NumberRing::of(vm, &ring)?;
    let x = evaluate(vm, &x, precision, kind.is_interval())?;
    if x.kind().join(kind) != kind {
        bail!("cannot promote the number to a ring that does not contain it");
    }
    Ok(to_value(vm, x.convert(kind, precision).raise()?))
}

fn lift(vm: &mut Vm, options: Options, x: Value, ring: Table) -> Result {
    match lowered(vm, &x, &ring)? {
        Ok(lifted) => Ok(to_value(vm, lifted)),
        Err(obstacle) if options.get(vm, "Verify")? => bail!("{obstacle}"),
        Err(_) => Ok(Value::Null),
    }
}

/// The number in a smaller ring, or the reason why it is not there.
fn lowered(vm: &mut Vm, x: &Value, ring: &Table) -> Result<std::result::Result<Number, &'static str>> {
    let NumberRing { kind, precision } = NumberRing::of(vm, ring)?;
    let x = if kind.is_exact() { operand(vm, x)? } else { evaluate(vm, x, precision, kind.is_interval())? };
    let is_point = |[low, high]: [Number; 2]| high.is_at_most(&low) && low.is_at_most(&high);
    Ok(match x.ends() {
        _ if !kind.is_complex() && !x.imaginary_part().is_zero() => Err("lift: complex number is not real"),
        ends if x.kind().is_interval()
            && !kind.is_interval()
            && !(is_point(ends.clone()) && is_point(x.imaginary_part().ends())) =>
        {
            Err("lift: interval has positive diameter")
        }
        [Number::Real(x), _] if kind.is_exact() && !x.is_finite() => Err("lift: real number is not finite"),
        [Number::Real(x), _] if kind == Kind::Rational => Ok(simple_fraction(&x, &interrupt(vm)).raise()?.into()),
        [Number::Real(x), _] if kind == Kind::Integer && !x.is_integer() => Err("lift: real number is not integer"),
        [Number::Rational(q), _] if kind == Kind::Integer && !q.is_integer() => {
            Err("rational number is not an integer")
        }
        _ => Ok(x.convert(kind, precision).raise()?),
    })
}
