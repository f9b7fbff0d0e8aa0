//! Where parentheses and signs of multiplication are needed.

use super::{Kind, dissect, is_one, view_of};
use crate::view::precedence;
use m2k_runtime::{List, Operator, Result, Symbol, Value, Vm, bail};

pub const EQUATION: i64 = 36;
const REPETITION: i64 = 40;
pub const SUM: i64 = 50;
pub const TENSOR: i64 = 54;
pub const PRODUCT: i64 = 58;
pub const APPLICATION: i64 = 62;
pub const SCRIPT: i64 = 70;
const ATOM: i64 = 74;

pub fn register(vm: &mut Vm, expressions: &str) {
    let key = vm.global("precedence");
    let install = |types: &str, method: Value| {
        types.split('|').for_each(|name| vm.install_method(&key, &[vm.type_named(name)], method.clone()));
    };
    install("Thing", vm.native(|_: Value| 0));
    install(
        "Symbol|Net|Nothing|Boolean|Function|Type|RR|List|Array|AngleBarList|Expression",
        vm.native(|_: Value| ATOM),
    );
    install("ZZ", vm.native(|integer: rug::Integer| if integer < 0 { SUM } else { ATOM }));
    install("Sequence", vm.native(|items: List| if items.len() == 1 { REPETITION } else { ATOM }));
    install(expressions, vm.native(of_expression));
}

fn of_expression(vm: &mut Vm, formula: Value) -> Result<i64> {
    use Kind::*;
    Ok(match dissect(vm, &formula)? {
        (Parenthesize, _) => 0,
        (kind, [inner]) if kind.is_holder() => precedence(vm, inner)?,
        (Power, [base, Value::Int(1)]) => precedence(vm, base)?,
        (Equation, _) => EQUATION,
        (Sum | Minus | DirectSum, _) => SUM,
        (TensorProduct, _) => TENSOR,
        (Product | Divide, _) => PRODUCT,
        (Adjacent | FunctionApplication, _) => APPLICATION,
        (Power | Subscript | Superscript, _) => SCRIPT,
        (BinaryOperation, parts) => operator_named(&parts[0])?.precedence().into(),
        _ => ATOM,
    })
}

pub fn operator_named(symbol: &Value) -> Result<Operator> {
    match Operator::find(symbol.to::<Symbol>()?.name()) {
        Some(operator) => Ok(operator),
        None => bail!("expected an operator"),
    }
}

/// Whether the left and the right operand need parentheses.
pub fn operand_parentheses(vm: &mut Vm, operator: Operator, left: &Value, right: &Value) -> Result<(bool, bool)> {
    let rightwards = |operator: Operator| i64::from(operator.binary_strength().unwrap_or(operator.precedence()));
    let left = match view_of(vm, left) {
        (Some(Kind::BinaryOperation), parts) => rightwards(operator_named(&parts[0])?),
        _ => precedence(vm, left)?,
    };
    Ok((left < i64::from(operator.precedence()), precedence(vm, right)? <= rightwards(operator)))
}

/// Operators that are set off by spaces.
pub fn is_spaced(operator: Operator) -> bool {
    matches!(operator.name(), "=>" | "==" | "++" | "and" | "or" | "xor")
}

/// The sign between the operands of an associative expression, what it is without any, and its precedence.
pub fn associative_form(kind: Kind) -> (&'static str, &'static str, i64) {
    match kind {
        Kind::DirectSum => (" ++ ", "0", SUM),
        Kind::TensorProduct => ("**", "1", TENSOR),
        Kind::Product => ("*", "1", PRODUCT),
        _ => (" == ", "", EQUATION),
    }
}

/// A term of a sum: whether it is subtracted, and what is added or subtracted.
pub fn signed<'a>(vm: &Vm, term: &'a Value) -> (bool, &'a Value) {
    match (Kind::find(vm, term), term.items()) {
        (Some(Kind::Minus), Some([inner])) => (true, inner),
        _ => (false, term),
    }
}

/// In two dimensions a fraction holds together by itself.
pub fn factor_needs_parentheses(vm: &mut Vm, factor: &Value) -> Result<bool> {
    Ok(view_of(vm, factor).0 != Some(Kind::Divide) && precedence(vm, factor)? <= PRODUCT)
}

pub fn is_array(vm: &Vm, value: &Value) -> bool {
    matches!(view_of(vm, value), (None, [inner]) if vm.is_instance(inner, &vm.classes.array))
}

/// A raised or lowered end makes a sign of multiplication needless.
pub fn ends_in_script(vm: &Vm, factor: &Value) -> bool {
    match view_of(vm, factor) {
        (Some(Kind::Power), [base, exponent]) => !is_one(vm, exponent) || ends_in_script(vm, base),
        (kind, _) => kind == Some(Kind::Subscript),
    }
}

pub fn is_number(vm: &Vm, value: &Value) -> bool {
    match view_of(vm, value) {
        (Some(Kind::Divide), parts) => parts.iter().all(|part| is_number(vm, part)),
        (None, [inner]) => vm.is_instance(inner, &vm.classes.number),
        _ => false,
    }
}

pub fn starts_with_symbol(vm: &Vm, value: &Value) -> bool {
    match view_of(vm, value) {
        (Some(Kind::Product | Kind::Power | Kind::Subscript), [first, ..]) => starts_with_symbol(vm, first),
        (kind, parts) => kind.is_none() && matches!(parts, [Value::Symbol(_)]),
    }
}

pub fn starts_with_number(vm: &Vm, value: &Value) -> bool {
    match view_of(vm, value) {
        (Some(Kind::Power), [base, _]) => starts_with_number(vm, base),
        // Constants and infinities are written as letters.
        (None, [Value::List(_)]) => false,
        _ => is_number(vm, value),
    }
}
