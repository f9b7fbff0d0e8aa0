//! Operators on expressions, which build larger ones and simplify only signs, zeros and ones.

use super::{Kind, dissect_quietly, from_integer, unhold};
use crate::view::expression;
use m2k_runtime::{Result, Value, Vm, bail};

const OTHER_OPERATORS: &str = "% & .. ..< : <== <=== <==> ===> ==> @ @@ ^** ^^ | |- || and or xor";

type Combine = fn(&mut Vm, Value, Value) -> Result;

pub fn register(vm: &mut Vm) {
    let operations: [(&str, Combine); 10] = [
        ("+", |vm, left, right| Ok(add(vm, Kind::Sum, left, right))),
        ("-", |vm, left, right| Ok(add(vm, Kind::Sum, left, Kind::Minus.of(vm, [unhold(vm, &right)])))),
        ("++", |vm, left, right| Ok(add(vm, Kind::DirectSum, left, right))),
        ("*", multiply),
        ("**", |vm, left, right| Ok(with_unit(vm, Kind::TensorProduct, Kind::OneExpression, left, right))),
        ("==", |vm, left, right| Ok(associate(vm, Kind::Equation, &left, &right))),
        ("/", |vm, left, right| {
            Ok(if is(vm, &right, Kind::OneExpression) { left } else { pair(vm, Kind::Divide, left, right) })
        }),
        ("^", |vm, base, exponent| Ok(raise(vm, base, exponent))),
        ("_", |vm, base, index| Ok(pair(vm, Kind::Subscript, base, index))),
        ("SPACE", |vm, function, argument| Ok(pair(vm, Kind::Adjacent, function, argument))),
    ];
    for (name, combine) in operations {
        install(vm, name, combine);
    }
    for name in OTHER_OPERATORS.split(' ') {
        let operator = vm.key(name);
        install(vm, name, move |vm, left, right| {
            Ok(Kind::BinaryOperation.of(vm, [operator.clone(), unhold(vm, &left), unhold(vm, &right)]))
        });
    }
    vm.install("-", "Expression", negate);
    vm.install("not", "Equation", |vm: &mut Vm, equation: Value| match equation.items() {
        Some([left, right]) => Ok(Kind::BinaryOperation.of(vm, [vm.key("!="), left.clone(), right.clone()])),
        _ => bail!("negation of an equation with other than two sides"),
    });
}

/// An operand that is no expression is made one.
fn install(vm: &Vm, name: &str, combine: impl Fn(&mut Vm, Value, Value) -> Result + 'static) {
    let method = vm.native(move |vm: &mut Vm, left: Value, right: Value| {
        let (left, right) = (expression(vm, &left)?, expression(vm, &right)?);
        combine(vm, left, right)
    });
    vm.install_value(name, "Expression Expression|Thing", method.clone());
    vm.install_value(name, "Thing Expression", method);
}

fn is(vm: &Vm, value: &Value, kind: Kind) -> bool {
    Kind::find(vm, value) == Some(kind)
}

fn pair(vm: &Vm, kind: Kind, left: Value, right: Value) -> Value {
    kind.of(vm, [unhold(vm, &left), unhold(vm, &right)])
}

fn associate(vm: &Vm, kind: Kind, left: &Value, right: &Value) -> Value {
    let operands = |side: &Value| match side.items() {
        Some(parts) if is(vm, side, kind) => parts.to_vec(),
        _ => vec![unhold(vm, side)],
    };
    kind.of(vm, [operands(left), operands(right)].concat())
}

fn with_unit(vm: &Vm, kind: Kind, unit: Kind, left: Value, right: Value) -> Value {
    match (is(vm, &left, unit), is(vm, &right, unit)) {
        (true, _) => right,
        (_, true) => left,
        _ => associate(vm, kind, &left, &right),
    }
}

fn add(vm: &Vm, kind: Kind, left: Value, right: Value) -> Value {
    with_unit(vm, kind, Kind::ZeroExpression, left, right)
}

fn negate(vm: &mut Vm, formula: Value) -> Result {
    match dissect_quietly(vm, &formula) {
        Some((Kind::ZeroExpression, _)) => Ok(formula),
        Some((Kind::Minus, [inner])) => expression(vm, inner),
        _ => Ok(Kind::Minus.of(vm, [unhold(vm, &formula)])),
    }
}

fn multiply(vm: &mut Vm, left: Value, right: Value) -> Result {
    let product = match (dissect_quietly(vm, &left), dissect_quietly(vm, &right)) {
        (Some((Kind::ZeroExpression, _)), _) | (_, Some((Kind::ZeroExpression, _))) => {
            return Ok(from_integer(vm, 0.into()));
        }
        (Some((Kind::Minus, [inner])), _) => expression(vm, inner).and_then(|left| multiply(vm, left, right.clone())),
        (_, Some((Kind::Minus, [inner]))) => expression(vm, inner).and_then(|right| multiply(vm, left.clone(), right)),
        _ => return Ok(with_unit(vm, Kind::Product, Kind::OneExpression, left, right)),
    };
    negate(vm, product?)
}

fn raise(vm: &Vm, base: Value, exponent: Value) -> Value {
    match (Kind::find(vm, &base), Kind::find(vm, &exponent)) {
        (_, Some(Kind::ZeroExpression)) => from_integer(vm, 1.into()),
        (_, Some(Kind::OneExpression)) | (Some(Kind::OneExpression | Kind::ZeroExpression), _) => base,
        _ => pair(vm, Kind::Power, base, exponent),
    }
}
