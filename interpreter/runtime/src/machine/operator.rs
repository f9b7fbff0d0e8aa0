//! Operators: the few that the language fixes, and dispatch for the rest.

use super::{Vm, doubles};
use crate::{Double, Reason, Result, Value};
use m2k_syntax::Operator;
use operators::*;
use std::cmp::Ordering;

/// The operators that Rust code applies most. `const { Operator::named("**") }` gives any other.
pub mod operators {
    use m2k_syntax::Operator;

    pub const PLUS: Operator = Operator::named("+");
    pub const MINUS: Operator = Operator::named("-");
    pub const TIMES: Operator = Operator::named("*");
    pub const DIVIDE: Operator = Operator::named("/");
    pub const POWER: Operator = Operator::named("^");
    pub const QUOTIENT: Operator = Operator::named("//");
    pub const REMAINDER: Operator = Operator::named("%");
    pub const UNDERSCORE: Operator = Operator::named("_");
    pub const EQUAL: Operator = Operator::named("==");
    pub const COMPARE: Operator = Operator::named("?");
    pub const LESS: Operator = Operator::named("<");
    pub const GREATER: Operator = Operator::named(">");
    pub const AT_MOST: Operator = Operator::named("<=");
    pub const AT_LEAST: Operator = Operator::named(">=");
    pub(super) const UNEQUAL: Operator = Operator::named("!=");
    pub(super) const IDENTICAL: Operator = Operator::named("===");
    pub(super) const DISTINCT: Operator = Operator::named("=!=");
    pub(super) const OPTION: Operator = Operator::named("=>");
    pub(super) const AND: Operator = Operator::named("and");
    pub(super) const OR: Operator = Operator::named("or");
    pub(super) const NOT: Operator = Operator::named("not");
}

/// `//` on small integers, which leaves a remainder that is never negative. `None` on overflow.
#[inline(always)]
pub fn floor_quotient(dividend: i64, divisor: i64) -> Option<i64> {
    if divisor == 0 { Some(0) } else { dividend.checked_div_euclid(divisor) }
}

#[inline(always)]
pub fn floor_remainder(dividend: i64, divisor: i64) -> Option<i64> {
    if divisor == 0 { Some(dividend) } else { dividend.checked_rem_euclid(divisor) }
}

impl Vm {
    #[inline]
    pub fn operator_key(&self, operator: Operator) -> &Value {
        &self.operators[operator.index()]
    }

    #[inline]
    pub fn binary(&mut self, operator: Operator, left: &Value, right: &Value) -> Result {
        if let (Value::Int(left), Value::Int(right)) = (left, right) {
            let small = match operator {
                PLUS => left.checked_add(*right),
                MINUS => left.checked_sub(*right),
                TIMES => left.checked_mul(*right),
                EQUAL => return Ok((left == right).into()),
                _ => None,
            };
            if let Some(result) = small {
                return Ok(Value::Int(result));
            }
        }
        self.general_binary(operator, left, right)
    }

    fn general_binary(&mut self, operator: Operator, left: &Value, right: &Value) -> Result {
        match operator {
            IDENTICAL => Ok((left == right).into()),
            DISTINCT => Ok((left != right).into()),
            OPTION => Ok(self.option(left.clone(), right.clone())),
            Operator::SPACE => self.apply(left, right),
            UNEQUAL => {
                let equal = self.binary(EQUAL, left, right)?;
                self.unary(NOT, &equal)
            }
            AND | OR if let (Some(left), Some(right)) = (left.as_bool(), right.as_bool()) => {
                Ok(if operator == AND { left && right } else { left || right }.into())
            }
            _ => self.dispatch_binary(operator, left, right),
        }
    }

    /// An operator whose result must be true or false.
    pub fn relation(&mut self, operator: Operator, left: &Value, right: &Value) -> Result<bool> {
        self.binary(operator, left, right)?.to()
    }

    /// `left ? right`; `None` is `incomparable`.
    pub fn compare(&mut self, left: &Value, right: &Value) -> Result<Option<Ordering>> {
        if let (Value::Int(left), Value::Int(right)) = (left, right) {
            return Ok(Some(left.cmp(right)));
        }
        if let Some((left, right)) = doubles::operands(left, right) {
            return Ok(left.partial_cmp(&right));
        }
        let symbol = self.dispatch_binary(COMPARE, left, right)?;
        let position = self.known.orderings.iter().position(|known| *known == symbol);
        Ok(position.and_then(|position| [Ordering::Less, Ordering::Equal, Ordering::Greater].get(position).copied()))
    }

    /// The symbol that `?` gives for an ordering.
    pub fn ordering_symbol(&self, ordering: Option<Ordering>) -> Value {
        self.known.orderings[ordering.map_or(3, |ordering| (ordering as i8 + 1) as usize)].clone()
    }

    pub fn unary(&mut self, operator: Operator, operand: &Value) -> Result {
        match (operator, operand) {
            (NOT, Value::True) => Ok(Value::False),
            (NOT, Value::False) => Ok(Value::True),
            (MINUS, Value::Int(integer)) if *integer != i64::MIN => Ok(Value::Int(-integer)),
            (MINUS, Value::Double(number)) if let Some(negated) = Double::normal(-number.get()) => {
                Ok(Value::Double(negated))
            }
            _ => self.dispatch_operator(operator, std::slice::from_ref(operand)),
        }
    }

    fn binary_method(&self, operator: Operator, left: &Value, right: &Value) -> Option<Value> {
        self.lookup(self.operator_key(operator), &[self.class_of(left), self.class_of(right)])
    }

    #[inline(never)]
    pub(super) fn dispatch_binary(&mut self, operator: Operator, left: &Value, right: &Value) -> Result {
        if let Some(result) = doubles::binary(operator, left, right) {
            return Ok(result);
        }
        self.dispatch_operator(operator, &[left.clone(), right.clone()])
    }

    #[inline]
    pub(super) fn dispatch_operator(&mut self, operator: Operator, operands: &[Value]) -> Result {
        let method = match operands {
            [left, right] => self.binary_method(operator, left, right),
            _ => self.lookup(self.operator_key(operator), &[self.class_of(&operands[0])]),
        };
        match method {
            Some(method) => self.call(&method, operands),
            None => Err(Reason::NoOperatorMethod { operator, operands: operands.to_vec(), assignment: false }.into()),
        }
    }

    /// The result of the left side's own method for `+=` and the like, unless it has none or asks for the default.
    pub(super) fn augmented_method(
        &mut self,
        operator: Operator,
        left: &Value,
        right: &Value,
    ) -> Result<Option<Value>> {
        let Some(method) = self.lookup(self.operator_key(operator), &[self.class_of(left)]) else { return Ok(None) };
        let result = self.call(&method, &[left.clone(), right.clone()])?;
        Ok(Some(result).filter(|result| *result != self.key("Default")))
    }
}
