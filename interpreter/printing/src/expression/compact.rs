//! The terse form that the entries of a matrix have: `3x2y` for `3*x^2*y`.

use super::plain::Notation;
use super::precedence::{PRODUCT, SCRIPT};
use super::{Kind, is_one, view_of};
use crate::view::{each, expression, plain, text};
use m2k_runtime::{Net, Result, Value, Vm, display_width};

const COMPACT: Notation = Notation { show, open: "(", close: ")" };

pub fn entry(vm: &mut Vm, value: &Value) -> Result<Net> {
    match value {
        Value::Net(_) => value.to(),
        _ => show(vm, value).map(Net::from_text),
    }
}

fn show(vm: &mut Vm, value: &Value) -> Result<Vec<u8>> {
    let formula = match value {
        Value::Int(_) | Value::Symbol(_) => return plain(vm, value),
        _ => expression(vm, value)?,
    };
    match view_of(vm, &formula) {
        (Some(Kind::Sum), terms) => COMPACT.sum(vm, terms),
        (Some(Kind::Minus), [term]) => Ok(text!("-", sum_guarded(vm, term)?)),
        (Some(Kind::Product), factors @ [_, ..]) => {
            Ok(each(vm, factors, |vm, factor| COMPACT.operand(vm, factor, PRODUCT - 1))?.concat())
        }
        (Some(Kind::Divide), [above, below]) => Ok(text!(sum_guarded(vm, above)?, "/", sum_guarded(vm, below)?)),
        (Some(Kind::Power), [base, exponent]) if is_one(vm, exponent) => show(vm, base),
        (Some(Kind::Power), [base, exponent]) => {
            let base = COMPACT.operand(vm, base, SCRIPT - 1)?;
            Ok(text!(base, if display_width(&base) == 1 { "" } else { "^" }, show(vm, exponent)?))
        }
        _ => plain(vm, &formula),
    }
}

fn sum_guarded(vm: &mut Vm, value: &Value) -> Result<Vec<u8>> {
    let is_sum = view_of(vm, value).0 == Some(Kind::Sum);
    COMPACT.guarded(vm, value, is_sum)
}
