//! Applying a function to each item.

use super::collect;
use m2k_runtime::{List, Result, Unwind, Value, Vm, bail, checked_length};

pub fn register(vm: &mut Vm) {
    vm.install("apply", "BasicList|String Function", |vm: &mut Vm, list: Value, function: Value| {
        apply(vm, &list, &function)
    });
    vm.install("apply", "ZZ Function", |vm: &mut Vm, count: i64, function: Value| {
        let indices = 0..checked_length(count)? as i64;
        breakable(collect(vm, indices, |vm, index| vm.apply(&function, &Value::Int(index))).map(Value::list))
    });
    vm.install("apply", "BasicList|String BasicList|String Function", apply_to_pairs);
    vm.install("scan", "Thing Function", |vm: &mut Vm, iterable: Value, function: Value| {
        breakable(each(vm, &iterable, |vm, item| vm.apply(&function, item).map(|_| None)).map(Value::from))
    });
    vm.install("scan", "BasicList BasicList Function", |vm: &mut Vm, left: List, right: List, function: Value| {
        breakable(zip(&left, &right)?.try_for_each(|pair| vm.call(&function, &pair).map(drop)).map(Value::from))
    });
    for name in ["apply", "scan"] {
        vm.install(name, "Thing Thing", || -> Result { bail!("expected argument 2 to be a function") });
    }
    vm.install("/", "VisibleList|String Function", |vm: &mut Vm, list: Value, function: Value| {
        apply(vm, &list, &function)
    });
    vm.install("\\", "Function VisibleList|String", |vm: &mut Vm, function: Value, list: Value| {
        apply(vm, &list, &function)
    });
    vm.closure_function("table", table);
}

/// Turns a `break` out of the function into the result.
fn breakable(result: Result) -> Result {
    result.or_else(|error| match *error.0 {
        Unwind::Break(value) => Ok(value),
        _ => Err(error),
    })
}

/// Visits the items of a list or other iterable, or the integers below a count, until `visit` gives something.
pub(super) fn each(
    vm: &mut Vm,
    iterable: &Value,
    mut visit: impl FnMut(&mut Vm, &Value) -> Result<Option<Value>>,
) -> Result<Option<Value>> {
    let mut items = if matches!(iterable, Value::Int(_)) || iterable.items().is_some() {
        None
    } else {
        Some(vm.iterate(iterable)?)
    };
    for index in 0.. {
        vm.poll()?;
        let found = match (iterable, &mut items) {
            (Value::List(list) | Value::Sequence(list), _) if let Some(item) = list.get(index) => visit(vm, item)?,
            (Value::Int(count), _) if (index as i64) < *count => visit(vm, &Value::Int(index as i64))?,
            (_, Some(items)) => match items.next(vm)? {
                Some(item) => visit(vm, &item)?,
                None => break,
            },
            _ => break,
        };
        if found.is_some() {
            return Ok(found);
        }
    }
    Ok(None)
}

pub(super) fn zip<'a>(
    left: &'a [Value],
    right: &'a [Value],
) -> Result<impl DoubleEndedIterator<Item = [Value; 2]> + ExactSizeIterator> {
    if left.len() != right.len() {
        bail!("expected lists of the same length");
    }
    Ok(left.iter().zip(right).map(|(left, right)| [left.clone(), right.clone()]))
}

pub(super) fn apply(vm: &mut Vm, list: &Value, function: &Value) -> Result {
    let items = vm.items_of(list)?;
    let results = collect(vm, items.iter(), |vm, item| vm.apply(function, item));
    breakable(results.map(|results| {
        if matches!(list, Value::String(_)) { Value::sequence(results) } else { vm.list_like(list, results) }
    }))
}

fn apply_to_pairs(vm: &mut Vm, left: Value, right: Value, function: Value) -> Result {
    let (left_items, right_items) = (vm.items_of(&left)?, vm.items_of(&right)?);
    let results = collect(vm, zip(&left_items, &right_items)?, |vm, pair| vm.call(&function, &pair));
    breakable(results.map(|results| match (&left, &right) {
        (Value::String(_), _) | (_, Value::String(_)) => Value::sequence(results),
        _ if vm.class_of(&left).is(vm.class_of(&right)) => vm.list_like(&left, results),
        _ => Value::list(results),
    }))
}

fn table(vm: &mut Vm, rows: Value, columns: Value, function: Value) -> Result {
    let row = vm.bound([columns, function], |vm, bound, row| {
        let entry = vm.bound([bound[1].clone(), Value::pack(row)], |vm, bound, column| {
            vm.call(&bound[0], &[bound[1].clone(), Value::pack(column)])
        });
        vm.call_named("apply", &[bound[0].clone(), entry])
    });
    vm.call_named("apply", &[rows, row])
}
