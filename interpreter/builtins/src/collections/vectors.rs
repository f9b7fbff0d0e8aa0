//! Lists as vectors.

use super::collect;
use super::mapping::zip;
use m2k_runtime::operators::{DIVIDE, MINUS, PLUS, QUOTIENT, REMAINDER, TIMES};
use m2k_runtime::{List, Result, Value, Vm};

pub fn register(vm: &mut Vm) {
    for operator in [PLUS, MINUS] {
        vm.install(operator.name(), "List List", move |vm: &mut Vm, left: Value, right: List| {
            let items =
                collect(vm, zip(&left.to::<List>()?, &right)?, |vm, [left, right]| vm.binary(operator, &left, &right))?;
            Ok(vm.list_like(&left, items))
        });
    }
    vm.install("-", "List", |vm: &mut Vm, list: Value| map(vm, &list, |vm, item| vm.unary(MINUS, item)));
    vm.install("*", "Thing List", |vm: &mut Vm, scalar: Value, list: Value| {
        map(vm, &list, |vm, item| vm.binary(TIMES, &scalar, item))
    });
    let scalars = "List Number|RingElement";
    for (operator, signature) in [(TIMES, "List Thing"), (DIVIDE, scalars), (QUOTIENT, scalars), (REMAINDER, scalars)] {
        vm.install(operator.name(), signature, move |vm: &mut Vm, list: Value, scalar: Value| {
            map(vm, &list, |vm, item| vm.binary(operator, item, &scalar))
        });
    }
    vm.install("**", "List List", |left: List, right: List| {
        left.iter().flat_map(|left| right.iter().map(|right| (left.clone(), right.clone()))).collect::<Value>()
    });
}

fn map(vm: &mut Vm, list: &Value, change: impl FnMut(&mut Vm, &Value) -> Result) -> Result {
    let items = collect(vm, list.to::<List>()?.iter(), change)?;
    Ok(vm.list_like(list, items))
}
