//! `value` of an expression, which carries out what it says.

use super::matrices::{Matrix, dense};
use super::precedence::operator_named;
use super::{Kind, dissect};
use crate::view::each;
use m2k_runtime::{Dispatch, List, Method, Operator, Result, Symbol, Value, Vm, bail};

pub fn register(vm: &mut Vm, expressions: &str) {
    let whole = Method { dispatch: Dispatch::Whole { as_type: false }, ..Method::default() };
    vm.define_private("expressionValue", vm.method_function(whole));
    vm.install("expressionValue", "Thing", |value: Value| value);
    vm.install("expressionValue", "Symbol", |symbol: Symbol| symbol.get());
    vm.install("expressionValue", "VisibleList", |vm: &mut Vm, list: Value| {
        each(vm, &list.to::<List>()?, evaluate).map(|items| vm.list_like(&list, items))
    });
    vm.install("expressionValue", expressions, |vm: &mut Vm, formula: Value| carry_out(vm, &formula));
    vm.install("value", "Expression", |vm: &mut Vm, formula: Value| evaluate(vm, &formula));
}

fn evaluate(vm: &mut Vm, value: &Value) -> Result {
    vm.call_named("expressionValue", std::slice::from_ref(value))
}

fn carry_out(vm: &mut Vm, formula: &Value) -> Result {
    use Kind::*;
    let (kind, parts) = dissect(vm, formula)?;
    match kind {
        MatrixExpression => return matrix(vm, parts),
        SparseVectorExpression => return vector(vm, &dense(parts)?),
        VectorExpression => return vector(vm, parts),
        _ => {}
    }
    let values = each(vm, parts, evaluate)?;
    match (kind, &values[..]) {
        (_, [inner]) if kind.is_holder() => Ok(inner.clone()),
        (Sum, _) => vm.call_named("sum", &[Value::list(values)]),
        (Product, _) => vm.call_named("product", &[Value::list(values)]),
        (DirectSum, _) => fold(vm, "++", &values),
        (TensorProduct, _) => fold(vm, "**", &values),
        (Equation, _) => {
            let equal = Operator::named("==");
            let chain =
                values.windows(2).try_fold(true, |holds, sides| Ok(holds && vm.relation(equal, &sides[0], &sides[1])?));
            chain.map(Value::from)
        }
        (Minus, [inner]) => vm.unary(Operator::named("-"), inner),
        (Divide, _) => fold(vm, "/", &values),
        (Power | Superscript, _) => fold(vm, "^", &values),
        (Subscript, _) => fold(vm, "_", &values),
        (Adjacent | FunctionApplication, [function, argument]) => vm.apply(function, argument),
        (BinaryOperation, [_, left, right]) => vm.binary(operator_named(&parts[0])?, left, right),
        (Table, _) => Ok(Value::list(values)),
        (MapExpression, _) => vm.call_named("map", &values),
        _ => bail!("an expression of class {kind:?} has no value"),
    }
}

fn fold(vm: &mut Vm, operator: &str, operands: &[Value]) -> Result {
    let Some((first, rest)) = operands.split_first() else { bail!("expected an operand for {operator}") };
    rest.iter().try_fold(first.clone(), |left, right| vm.binary(Operator::named(operator), &left, right))
}

fn vector(vm: &mut Vm, entries: &[Value]) -> Result {
    let entries = each(vm, entries, evaluate)?;
    vm.call_named("vector", &[Value::list(entries)])
}

fn matrix(vm: &mut Vm, parts: &[Value]) -> Result {
    let form = Matrix::read(vm, parts)?;
    let matrix = match &form.zero {
        Some(modules) => {
            let modules = each(vm, modules, evaluate)?;
            vm.call_named("map", &[modules, vec![0.into()]].concat())?
        }
        None => {
            let rows = form.rows.iter().map(|row| each(vm, row, evaluate)).collect::<Result<Vec<_>>>()?;
            vm.call_named("matrix", &[rows.into()])?
        }
    };
    let matrix = match form.degrees {
        Some((target, source)) => {
            let ring = vm.call_named("ring", std::slice::from_ref(&matrix))?;
            let modules = each(vm, &[Value::list(&target[..]), Value::list(&source[..])], |vm, degrees| {
                let twists = vm.unary(Operator::named("-"), degrees)?;
                vm.binary(Operator::named("^"), &ring, &twists)
            })?;
            vm.call_named("map", &[modules, vec![matrix]].concat())?
        }
        None => matrix,
    };
    if form.mutable { vm.call_named("mutableMatrix", &[matrix]) } else { Ok(matrix) }
}
