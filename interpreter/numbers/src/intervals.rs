//! Making intervals, and taking them apart.

use crate::FINITE;
use crate::conversion::with_precision;
use crate::operand::{Precision, Raise, evaluate, has_interval, install_unary, operand, operands, to_value};
use m2k_numeric::{ComplexInterval, Interval, Kind, Number};
use m2k_runtime::{Arguments, List, Method, MethodOptions, Options, Result, Value, Vm, bail};
use rug::float::Round;

pub fn register(vm: &mut Vm) {
    let options = [("Precision", Value::Int(-1))];
    vm.method_with_options("interval", &options);
    for signature in ["Number", "Number Number", "Array"] {
        vm.install("interval", signature, |vm: &mut Vm, options: Options, arguments: Value| {
            let has_interval = has_interval(arguments.items().unwrap_or_default());
            let (precision, x) = with_option(vm, &options, arguments)?;
            between(&x, has_interval, precision).map(|x| to_value(vm, x))
        });
    }
    let defaults = MethodOptions::Defaults(vm.option_table(&options));
    vm.method("span", Method { binary: true, options: defaults, ..Method::default() });
    if vm.symbol("intersect").is_unassigned() {
        vm.method("intersect", Method { binary: true, options: MethodOptions::Any, ..Method::default() });
    }
    for (name, types, merge) in [
        ("span", "Number", Interval::hull as fn(&Interval, &Interval) -> Interval),
        ("intersect", "RRi|CCi", Interval::intersection),
    ] {
        let method = move |vm: &mut Vm, options: Options, arguments: Value| {
            let (precision, x) = with_option(vm, &options, arguments)?;
            let rectangles = x.iter().map(|x| x.to_complex_interval(precision));
            let Some(merged) = rectangles.reduce(|a, b| ComplexInterval {
                real: merge(&a.real, &b.real),
                imaginary: merge(&a.imaginary, &b.imaginary),
            }) else {
                bail!("expected at least one number");
            };
            Ok(to_value(vm, if x.iter().any(|x| x.kind().is_complex()) { merged.into() } else { merged.real.into() }))
        };
        vm.install(name, types, method);
        vm.install(name, &format!("{types} {types}"), method);
    }
    vm.function("toRRi", |vm: &mut Vm, Arguments(arguments): Arguments| {
        let (precision, x) = with_precision(vm, &arguments, arguments.len() == 3, true)?;
        match between(&x, has_interval(&arguments), precision)? {
            interval @ Number::Interval(_) => Ok(to_value(vm, interval)),
            _ => bail!("expected real numbers"),
        }
    });
    vm.function("toCCi", |vm: &mut Vm, Arguments(arguments): Arguments| {
        let (precision, x) = with_precision(vm, &arguments, arguments.len() == 3, true)?;
        Ok(to_value(
            vm,
            match &x[..] {
                [z] => z.to_complex_interval(precision).into(),
                [a, b] if !a.kind().join(b.kind()).is_complex() => Number::from_parts(a, b, Kind::Interval, precision),
                _ => bail!("expected a number, or a real and an imaginary part"),
            },
        ))
    });
    vm.install("numericInterval", "Constant", |vm: &mut Vm, x: Value| {
        with_precision(vm, &[x], false, true).map(|(_, x)| to_value(vm, x[0].clone()))
    });
    vm.install("numericInterval", "ZZ Constant", |vm: &mut Vm, bits: Precision, x: Value| {
        evaluate(vm, &x, bits.0, true).map(|x| to_value(vm, x))
    });

    let (down, up) = (Round::Down, Round::Up);
    for (name, across, upward) in [
        ("lowerLeft", down, down),
        ("lowerRight", up, down),
        ("upperLeft", down, up),
        ("upperRight", up, up),
        ("midpoint", Round::Nearest, Round::Nearest),
    ] {
        vm.install(name, "Number", |x: Value| x);
        install_unary(vm, name, "RRi|CCi", move |x| Ok(point(x, across, upward)));
    }
    for (name, side, advice) in
        [("left", down, "use lowerLeft or upperLeft"), ("right", up, "use lowerRight or upperRight")]
    {
        vm.install(name, "Number", |x: Value| x);
        install_unary(vm, name, "RRi", move |x| Ok(point(x, side, side)));
        install_unary(vm, name, "CCi", move |_| Err(m2k_arith::Error::invalid(advice)));
    }
    install_unary(vm, "diameter", "RRi|CCi", move |x| {
        let diagonal = point(x, up, up).minus(&point(x, down, down))?;
        Ok(if x.kind().is_complex() { diagonal.abs() } else { diagonal })
    });
    vm.private_function("isEmptyInterval", |vm: &mut Vm, x: Value| operand(vm, &x).map(|x| x.is_empty()));
    for (name, types) in [("isMember", FINITE), ("isSubset", "RRi|CCi")] {
        vm.install(name, &format!("{types} RRi|CCi"), |vm: &mut Vm, x: Value, interval: Value| {
            operands(vm, &[x, interval]).map(|x| x[0].is_within(&x[1]))
        });
    }
}

/// The numbers in `arguments`, and the precision that the option or else they ask for.
fn with_option(vm: &mut Vm, options: &Options, arguments: Value) -> Result<(u32, Vec<Number>)> {
    let items =
        if vm.is_instance(&arguments, &vm.classes.visible_list) { arguments.to()? } else { List::new(vec![arguments]) };
    match options.get(vm, "Precision")? {
        Value::Int(-1) | Value::Null => with_precision(vm, &items, false, true),
        bits => with_precision(vm, &[&[bits], &items[..]].concat(), true, true),
    }
}

/// Two points are opposite ends or corners; two real intervals are a real and an imaginary part.
fn between(x: &[Number], has_interval: bool, precision: u32) -> Result<Number> {
    let from_ends = |low: &Number, high: &Number| {
        Interval::new(low.rounded(precision, Round::Down), high.rounded(precision, Round::Up))
    };
    Ok(match x {
        [x] => x.convert(x.kind().join(Kind::Interval), precision).raise()?,
        [a, b] => match (a.kind().join(b.kind()).is_complex(), has_interval) {
            (true, false) => ComplexInterval {
                real: from_ends(a, b),
                imaginary: from_ends(&a.imaginary_part(), &b.imaginary_part()),
            }
            .into(),
            (false, true) => Number::from_parts(a, b, Kind::Interval, precision),
            (true, true) => bail!("expected two numbers, or two real intervals"),
            (false, false) => from_ends(a, b).into(),
        },
        _ => bail!("expected one or two numbers"),
    })
}

fn point(interval: &Number, across: Round, upward: Round) -> Number {
    let precision = interval.precision().unwrap_or(1);
    let real = interval.rounded(precision, across);
    match interval.kind() {
        Kind::ComplexInterval => {
            rug::Complex::from((real, interval.imaginary_part().rounded(precision, upward))).into()
        }
        _ => real.into(),
    }
}
