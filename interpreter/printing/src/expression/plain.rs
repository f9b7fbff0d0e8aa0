//! Expressions on one line: `toString`.

use super::precedence::*;
use super::{Kind, dissect, matrices, view_of};
use crate::view::{Linear, each, joined, plain, precedence, text};
use m2k_runtime::{Result, Value, Vm};

/// A way to write on one line.
#[derive(Clone, Copy)]
pub struct Notation {
    pub show: Linear,
    pub open: &'static str,
    pub close: &'static str,
}

const PLAIN: Notation = Notation { show: plain, open: "(", close: ")" };

impl Notation {
    pub fn guarded(self, vm: &mut Vm, value: &Value, parentheses: bool) -> Result<Vec<u8>> {
        (self.show)(vm, value).map(|text| if parentheses { text!(self.open, text, self.close) } else { text })
    }

    /// In parentheses unless it binds more tightly than `strength`.
    pub fn operand(self, vm: &mut Vm, value: &Value, strength: i64) -> Result<Vec<u8>> {
        let parentheses = precedence(vm, value)? <= strength;
        self.guarded(vm, value, parentheses)
    }

    pub fn sum(self, vm: &mut Vm, terms: &[Value]) -> Result<Vec<u8>> {
        let mut sum = if terms.is_empty() { text!("0") } else { Vec::new() };
        for (index, term) in terms.iter().enumerate() {
            let (negative, term) = signed(vm, term);
            sum.extend(if negative { Some(b'-') } else { (index > 0).then_some(b'+') });
            sum.extend(self.operand(vm, term, SUM)?);
        }
        Ok(sum)
    }

    /// `sign` is the operator as it is to be written.
    pub fn binary(self, vm: &mut Vm, parts: &[Value], sign: &[u8]) -> Result<Vec<u8>> {
        let (left, right) = operand_parentheses(vm, operator_named(&parts[0])?, &parts[1], &parts[2])?;
        Ok(text!(self.guarded(vm, &parts[1], left)?, sign, self.guarded(vm, &parts[2], right)?))
    }
}

pub fn show(vm: &mut Vm, formula: &Value) -> Result<Vec<u8>> {
    use Kind::*;
    let (kind, parts) = dissect(vm, formula)?;
    match (kind, parts) {
        (_, [inner]) if kind.is_holder() => plain(vm, inner),
        (Power, [base, Value::Int(1)]) => plain(vm, base),
        (Sum, _) => PLAIN.sum(vm, parts),
        (Minus, _) => PLAIN.sum(vm, std::slice::from_ref(formula)),
        (Product | DirectSum | TensorProduct | Equation, _) => {
            let (sign, empty, strength) = associative_form(kind);
            let operands = each(vm, parts, |vm, part| PLAIN.operand(vm, part, strength))?;
            Ok(if parts.is_empty() { text!(empty) } else { operands.join(sign.as_bytes()) })
        }
        (Divide, [above, below]) => infix(vm, above, "/", below, PRODUCT),
        (Power | Superscript, [base, script]) => infix(vm, base, "^", script, SCRIPT),
        (Subscript, [base, script]) => infix(vm, base, "_", script, SCRIPT),
        (Adjacent | FunctionApplication, [function, argument]) => application(vm, function, argument),
        (BinaryOperation, _) => {
            let operator = operator_named(&parts[0])?;
            let space = if is_spaced(operator) { " " } else { "" };
            PLAIN.binary(vm, parts, &text!(space, operator.name(), space))
        }
        (RowExpression, _) => joined(vm, parts, "", plain),
        (MapExpression, _) => Ok(text!("map(", joined(vm, parts, ",", plain)?, ")")),
        _ => matrices::on_one_line(vm, kind, parts),
    }
}

/// For operators that group to the left.
fn infix(vm: &mut Vm, left: &Value, sign: &str, right: &Value, strength: i64) -> Result<Vec<u8>> {
    Ok(text!(PLAIN.operand(vm, left, strength - 1)?, sign, PLAIN.operand(vm, right, strength)?))
}

fn application(vm: &mut Vm, function: &Value, argument: &Value) -> Result<Vec<u8>> {
    let closed = precedence(vm, function)? <= APPLICATION;
    let function = PLAIN.guarded(vm, function, closed)?;
    match view_of(vm, argument) {
        (None, [Value::Sequence(only)]) if only.len() == 1 => Ok(text!(function, PLAIN.guarded(vm, &only[0], true)?)),
        (None, [Value::Sequence(_)]) => Ok(text!(function, plain(vm, argument)?)),
        _ => {
            let opened = precedence(vm, argument)? <= APPLICATION;
            let space = if closed || opened || is_array(vm, argument) { "" } else { " " };
            Ok(text!(function, space, PLAIN.guarded(vm, argument, opened)?))
        }
    }
}
