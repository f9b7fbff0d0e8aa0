//! Expressions in TeX: `texMath`.

use super::plain::Notation;
use super::precedence::*;
use super::{Kind, dissect, is_one, matrices, view_of};
use crate::view::{each, joined, precedence, tex, text};
use m2k_runtime::{Result, Value, Vm};

const TEX: Notation = Notation { show: tex, open: r"\left(", close: r"\right)" };

pub fn show(vm: &mut Vm, formula: &Value) -> Result<Vec<u8>> {
    use Kind::*;
    let (kind, parts) = dissect(vm, formula)?;
    match (kind, parts) {
        (_, [inner]) if kind.is_holder() => tex(vm, inner),
        (Power, [base, exponent]) if is_one(vm, exponent) => tex(vm, base),
        (Sum, _) => TEX.sum(vm, parts),
        (Minus, _) => TEX.sum(vm, std::slice::from_ref(formula)),
        (Product | DirectSum | TensorProduct | Equation, []) => Ok(text!(associative_form(kind).1)),
        (Product, _) => product(vm, parts),
        (DirectSum, _) => associative(vm, parts, r"\oplus ", SUM),
        (TensorProduct, _) => associative(vm, parts, r"\otimes ", TENSOR),
        (Equation, _) => associative(vm, parts, r"=\!=", EQUATION),
        (Divide, [above, below]) => Ok(text!(r"\frac{", tex(vm, above)?, "}{", tex(vm, below)?, "}")),
        (Superscript, [_, script]) if super::is_rank_zero(vm, script) => Ok("0".into()),
        (Power | Superscript, [base, script]) => {
            Ok(text!(scripted(vm, base, &[Power, Superscript])?, "^{", tex(vm, script)?, "}"))
        }
        (Subscript, [base, script]) => {
            let indices = match view_of(vm, script) {
                (None, [Value::Sequence(indices)]) => indices,
                _ => std::slice::from_ref(script),
            };
            // A prime is a superscript, which an empty group keeps apart from the next one.
            let base = scripted(vm, base, &[Subscript])?;
            Ok(text!(base, "_{", joined(vm, indices, ",", tex)?, if base.ends_with(b"'") { "}{}" } else { "}" }))
        }
        (Adjacent | FunctionApplication, [function, argument]) => application(vm, function, argument),
        (BinaryOperation, [operator, ..]) => {
            let space = if is_spaced(operator_named(operator)?) { r"\ " } else { "" };
            let sign = text!(space, tex(vm, operator)?, space);
            TEX.binary(vm, parts, &sign)
        }
        (RowExpression, _) => joined(vm, parts, "", tex),
        (MapExpression, [target, source, map]) => {
            Ok(text!(tex(vm, target)?, r"\,\xleftarrow{", tex(vm, map)?, r"}\,", tex(vm, source)?))
        }
        _ => matrices::typeset(vm, kind, parts),
    }
}

fn associative(vm: &mut Vm, parts: &[Value], sign: &str, strength: i64) -> Result<Vec<u8>> {
    Ok(each(vm, parts, |vm, part| Ok(text!("{", TEX.operand(vm, part, strength)?, "}")))?.join(sign.as_bytes()))
}

/// TeX refuses two scripts in one place.
fn scripted(vm: &mut Vm, base: &Value, clashing: &[Kind]) -> Result<Vec<u8>> {
    let clashes = view_of(vm, base).0.is_some_and(|kind| clashing.contains(&kind));
    let parentheses = clashes || precedence(vm, base)? < SCRIPT;
    TEX.guarded(vm, base, parentheses)
}

fn product(vm: &mut Vm, factors: &[Value]) -> Result<Vec<u8>> {
    let (mut product, mut closed) = (Vec::new(), false);
    for (index, factor) in factors.iter().enumerate() {
        let parentheses = factor_needs_parentheses(vm, factor)?;
        let delimited = parentheses || view_of(vm, factor).0 == Some(Kind::Divide);
        let sign = match factors[..index].last() {
            None => "",
            Some(_) if starts_with_number(vm, factor) => r"\times ",
            Some(_) if closed || delimited => "",
            Some(previous) if starts_with_number(vm, previous) || starts_with_symbol(vm, previous) => r"\,",
            Some(_) => r"\ ",
        };
        product.extend(text!(sign, TEX.guarded(vm, factor, parentheses)?));
        closed = delimited || ends_in_script(vm, factor);
    }
    Ok(product)
}

fn application(vm: &mut Vm, function: &Value, argument: &Value) -> Result<Vec<u8>> {
    let strength = precedence(vm, function)?;
    let closed = strength < APPLICATION && view_of(vm, function).0 != Some(Kind::Divide);
    let opened = precedence(vm, argument)? <= APPLICATION;
    let space = match view_of(vm, argument) {
        _ if closed || opened => "",
        _ if strength < APPLICATION || is_array(vm, argument) => r"\mathopen{}",
        (None, [list]) if vm.is_instance(list, &vm.classes.visible_list) => "{}",
        _ => r"\ ",
    };
    Ok(text!(TEX.guarded(vm, function, closed)?, space, TEX.guarded(vm, argument, opened)?))
}
