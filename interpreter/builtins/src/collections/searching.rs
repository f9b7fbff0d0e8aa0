//! Finding the items for which something holds.

use super::lists::rebuild;
use super::mapping::{each, zip};
use m2k_runtime::{List, Method, MethodOptions, Options, Result, Table, Value, Vm};

pub fn register(vm: &mut Vm) {
    for (name, decisive) in [("any", true), ("all", false)] {
        vm.install(name, "BasicList|ZZ Function", move |vm: &mut Vm, items: Value, predicate: Value| {
            let found =
                each(vm, &items, |vm, item| Ok((vm.test(&predicate, item)? == decisive).then_some(Value::Null)))?;
            Ok(found.is_some() == decisive)
        });
        vm.install(
            name,
            "BasicList BasicList Function",
            move |vm: &mut Vm, left: List, right: List, predicate: Value| {
                Ok(find(vm, zip(&left, &right)?.enumerate(), &predicate, decisive)?.is_some() == decisive)
            },
        );
        vm.install(name, "HashTable Function", move |vm: &mut Vm, table: Table, predicate: Value| {
            let pairs = table.pairs().into_iter().map(<[Value; 2]>::from);
            Ok(find(vm, pairs.enumerate(), &predicate, decisive)?.is_some() == decisive)
        });
    }
    vm.install("all", "BasicList", |truths: Vec<bool>| !truths.contains(&false));

    vm.method_with_options("position", &[("Reverse", Value::False)]);
    vm.install("position", "VisibleList Function", |vm: &mut Vm, options: Options, items: List, predicate: Value| {
        position(vm, &options, items.iter().map(|item| [item.clone()]), &predicate)
    });
    vm.install("position", "ZZ Function", |vm: &mut Vm, options: Options, count: i64, predicate: Value| {
        position(vm, &options, (0..count.max(0) as usize).map(|index| [index.into()]), &predicate)
    });
    vm.install(
        "position",
        "VisibleList VisibleList Function",
        |vm: &mut Vm, options: Options, left: List, right: List, predicate: Value| {
            position(vm, &options, zip(&left, &right)?, &predicate)
        },
    );
    vm.install("positions", "VisibleList|MutableList Function", |vm: &mut Vm, items: Value, predicate: Value| {
        let mut found = Vec::new();
        matches(vm, &items, &predicate, usize::MAX, |index, _| found.push(index)).map(|_| found)
    });
    vm.closure_function("number", |vm: &mut Vm, items: Value, predicate: Value| {
        matches(vm, &items, &predicate, usize::MAX, |_, _| ())
    });

    vm.method("select", Method { options: MethodOptions::Any, ..Method::default() });
    vm.install("select", "BasicList|ZZ Function", |vm: &mut Vm, items: Value, predicate: Value| {
        select(vm, usize::MAX, items, predicate)
    });
    vm.install("select", "ZZ BasicList Function", select);
    vm.install("select", "BasicList Type", |vm: &mut Vm, list: Value, class: Table| {
        rebuild(vm, &list, |items| Ok(items.iter().filter(|item| vm.is_instance(item, &class)).cloned().collect()))
    });
    vm.install("isMember", "Thing VisibleList", |item: Value, items: List| items.contains(&item));
    vm.define_synonym("member", "isMember");
    vm.install("partition", "Function VisibleList", |vm: &mut Vm, key: Value, list: Value| {
        partition(vm, key, list, Vec::new())
    });
    vm.install("partition", "Function VisibleList VisibleList", partition);
}

/// The index of the first candidate for which `predicate` gives `wanted`.
fn find<const N: usize>(
    vm: &mut Vm,
    candidates: impl Iterator<Item = (usize, [Value; N])>,
    predicate: &Value,
    wanted: bool,
) -> Result<Option<usize>> {
    for (index, arguments) in candidates {
        vm.poll()?;
        if vm.call(predicate, &arguments)?.to::<bool>()? == wanted {
            return Ok(Some(index));
        }
    }
    Ok(None)
}

fn position<const N: usize>(
    vm: &mut Vm,
    options: &Options,
    candidates: impl DoubleEndedIterator<Item = [Value; N]> + ExactSizeIterator,
    predicate: &Value,
) -> Result<Option<usize>> {
    match options.get(vm, "Reverse")? {
        true => find(vm, candidates.enumerate().rev(), predicate, true),
        false => find(vm, candidates.enumerate(), predicate, true),
    }
}

/// Shows `found` the index and value of at most `limit` items that satisfy `predicate`, and counts them.
fn matches(
    vm: &mut Vm,
    items: &Value,
    predicate: &Value,
    limit: usize,
    mut found: impl FnMut(usize, &Value),
) -> Result<usize> {
    let (mut index, mut count) = (0, 0);
    each(vm, items, |vm, item| {
        if count < limit && vm.test(predicate, item)? {
            found(index, item);
            count += 1;
        }
        index += 1;
        Ok((count == limit).then_some(Value::Null))
    })?;
    Ok(count)
}

fn select(vm: &mut Vm, limit: usize, items: Value, predicate: Value) -> Result {
    let mut selected = Vec::new();
    matches(vm, &items, &predicate, limit, |_, item| selected.push(item.clone()))?;
    Ok(if items.is_integer() { Value::list(selected) } else { vm.list_like(&items, selected) })
}

fn partition(vm: &mut Vm, key: Value, list: Value, required: Vec<Value>) -> Result<Table> {
    let indices = vm.new_table(&vm.classes.hash_table);
    let mut parts: Vec<Vec<Value>> = Vec::new();
    let mut add = |key: Value, item: Option<Value>| -> Result<()> {
        let index = indices.get(&key).map_or(Ok(parts.len()), |index| index.to())?;
        if index == parts.len() {
            indices.insert(key, index.into());
            parts.push(Vec::new());
        }
        parts[index].extend(item);
        Ok(())
    };
    required.into_iter().try_for_each(|key| add(key, None))?;
    for item in list.to::<List>()?.iter() {
        add(vm.apply(&key, item)?, Some(item.clone()))?;
    }
    indices.map_values(|index| Ok(vm.list_like(&list, std::mem::take(&mut parts[index.to::<usize>()?]))))
}
