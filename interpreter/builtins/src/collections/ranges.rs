//! `..`, `..<` and `:`.

use super::collect;
use m2k_runtime::{List, Operator, Result, Text, Value, Vm, bail, checked_length, operators};
use rug::Integer;

const INCLUSIVE: Operator = Operator::named("..");
const EXCLUSIVE: Operator = Operator::named("..<");

pub fn register(vm: &mut Vm) {
    vm.install(":", "ZZ Thing", |vm: &mut Vm, count: i64, item: Value| {
        collect(vm, 0..checked_length(count)?, |_, _| Ok(item.clone())).map(Value::sequence)
    });
    for operator in [INCLUSIVE, EXCLUSIVE] {
        let extra = i64::from(operator == INCLUSIVE);
        vm.install(operator.name(), "ZZ ZZ", move |vm: &mut Vm, first: Value, last: Value| {
            integers(vm, first, last, extra)
        });
        vm.install(operator.name(), "String String", move |vm: &mut Vm, first: Text, last: Text| {
            strings(vm, operator, &first, &last)
        });
        for signature in ["List List", "Sequence Sequence"] {
            vm.install(operator.name(), signature, move |vm: &mut Vm, first: Value, last: List| {
                let points = grid(vm, operator, &first.to::<List>()?, &last)?;
                collect(vm, points, |vm, point| Ok(vm.list_like(&first, point))).map(Value::sequence)
            });
        }
    }
}

fn integers(vm: &mut Vm, first: Value, last: Value, extra: i64) -> Result {
    let count = match vm.binary(operators::MINUS, &last, &first)? {
        Value::Int(difference) => difference.saturating_add(extra),
        large => {
            if large.to::<Integer>()?.is_negative() {
                0
            } else {
                i64::MAX
            }
        }
    };
    let offsets = 0..checked_length(count)? as i64;
    collect(vm, offsets, |vm, offset| vm.binary(operators::PLUS, &first, &Value::Int(offset))).map(Value::sequence)
}

/// Every point whose coordinates lie in the ranges between those of two corners, the last varying fastest.
fn grid(vm: &mut Vm, operator: Operator, first: &[Value], last: &[Value]) -> Result<Vec<Vec<Value>>> {
    if first.len() != last.len() {
        bail!("expected sequences of equal length");
    }
    let axes = first.iter().zip(last).map(|(first, last)| vm.binary(operator, first, last)?.to());
    let axes = axes.collect::<Result<Vec<List>>>()?;
    let count = checked_length(axes.iter().fold(1, |count: i64, axis| count.saturating_mul(axis.len() as i64)))?;
    let point = |index: usize| {
        let mut stride = count;
        let coordinate = |axis: &List| {
            stride /= axis.len();
            axis[index / stride % axis.len()].clone()
        };
        vm.poll().map(|()| axes.iter().map(coordinate).collect())
    };
    (0..count).map(point).collect()
}

fn strings(vm: &mut Vm, operator: Operator, first: &Text, last: &Text) -> Result {
    let codes =
        |text: &Text| text.as_str().chars().map(|character| u32::from(character).into()).collect::<Vec<Value>>();
    let points = grid(vm, operator, &codes(first), &codes(last))?;
    let spell = |point: Vec<Value>| point.iter().filter_map(|code| char::from_u32(code.to().ok()?)).collect::<String>();
    collect(vm, points, |_, point| Ok(spell(point).into())).map(Value::sequence)
}
