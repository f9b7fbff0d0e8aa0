//! Taking lists apart and putting them together.

use super::collect;
use m2k_runtime::{Arguments, List, Result, Table, Text, Value, Vm, bail, checked_length, resolve_index};
use rustc_hash::FxHashSet;
use std::ops::Range;

pub fn register(vm: &mut Vm) {
    vm.install("length", "VisibleList|Dictionary", |list: Value| list.length());
    vm.closure_function("first", |list: Value| list.index(&Value::Int(0)));
    vm.closure_function("last", |list: Value| list.index(&Value::Int(-1)));
    vm.install("_", "VisibleList ZZ", |list: Value, index: Value| list.index(&index));
    vm.install("_", "VisibleList List", |vm: &mut Vm, list: Value, indices: List| {
        let items = collect(vm, splice(&indices), |_, index| list.index(&index))?;
        Ok(vm.list_like(&list, items))
    });
    vm.install("toList", "Thing", |vm: &mut Vm, iterable: Value| Ok(Value::list(&*vm.items_of(&iterable)?)));
    vm.function("toSequence", |vm: &mut Vm, iterable: Value| Ok(Value::sequence(&*vm.items_of(&iterable)?)));
    vm.function("sequence", |arguments: Arguments| Value::Sequence(arguments.0));
    vm.function("unsequence", |arguments: Arguments| Value::pack(&arguments.0));
    vm.install("NewFromMethod", "MutableList ZZ", |vm: &mut Vm, class: Table, length: i64| {
        Ok(vm.list_of_class(&class, vec![Value::Null; checked_length(length)?]))
    });
    vm.install("remove", "MutableList ZZ", |list: Value, index: i64| match list {
        Value::MutableList(ref items) => Ok(items.remove(resolve_index(index, list.length()?)?)),
        _ => bail!("expected a mutable list"),
    });

    vm.function("append", |vm: &mut Vm, list: Value, item: Value| {
        rebuild(vm, &list, |items| Ok([items, &[item]].concat()))
    });
    vm.function("prepend", |vm: &mut Vm, item: Value, list: Value| {
        rebuild(vm, &list, |items| Ok([&[item], items].concat()))
    });
    vm.function("join", join);
    for signature in ["List List", "Sequence Sequence", "Array Array"] {
        vm.install("|", signature, join);
    }
    vm.function("reverse", |vm: &mut Vm, list: Value| match &list {
        Value::String(text) => Ok(Value::String(text.iter().rev().copied().collect::<Vec<u8>>().into())),
        _ => rebuild(vm, &list, |items| Ok(items.iter().rev().cloned().collect())),
    });
    vm.function("splice", |vm: &mut Vm, list: Value| rebuild(vm, &list, |items| Ok(splice(items))).or(Ok(list)));
    vm.function("deepSplice", |vm: &mut Vm, list: Value| {
        if list.to::<List>().is_ok() { rebuild(vm, &list, |items| deep_splice(vm, items)) } else { Ok(list) }
    });
    vm.install("flatten", "VisibleList", flatten);
    vm.install("unique", "VisibleList", |vm: &mut Vm, list: Value| rebuild(vm, &list, |items| unique(vm, items)));
    vm.install("delete", "Thing BasicList", |vm: &mut Vm, unwanted: Value, list: Value| {
        rebuild(vm, &list, |items| Ok(items.iter().filter(|item| **item != unwanted).cloned().collect()))
    });
    vm.install("insert", "ZZ Thing BasicList", |vm: &mut Vm, index: i64, item: Value, list: Value| {
        rebuild(vm, &list, |items| {
            let (before, after) = items.split_at(resolve_index(index, items.len() + 1)?);
            Ok([before, &[item], after].concat())
        })
    });
    vm.install("replace", "ZZ Thing BasicList", |vm: &mut Vm, index: i64, item: Value, list: Value| {
        rebuild(vm, &list, |items| {
            let index = resolve_index(index, items.len())?;
            Ok([&items[..index], &[item], &items[index + 1..]].concat())
        })
    });
    vm.install("switch", "ZZ ZZ BasicList", |vm: &mut Vm, first: i64, second: i64, list: Value| {
        rebuild(vm, &list, |items| {
            let mut switched = items.to_vec();
            switched.swap(resolve_index(first, items.len())?, resolve_index(second, items.len())?);
            Ok(switched)
        })
    });
    vm.install("rotate", "ZZ VisibleList", |vm: &mut Vm, steps: i64, list: Value| {
        rebuild(vm, &list, |items| {
            let (front, back) = items.split_at(steps.checked_rem_euclid(items.len() as i64).unwrap_or(0) as usize);
            Ok([back, front].concat())
        })
    });

    vm.install("take", "BasicList ZZ|List", |vm: &mut Vm, list: Value, part: Value| {
        rebuild(vm, &list, |items| Ok(items[stretch(&part, items.len())?].to_vec()))
    });
    vm.install("drop", "BasicList ZZ|List", |vm: &mut Vm, list: Value, part: Value| {
        rebuild(vm, &list, |items| {
            stretch(&part, items.len()).map(|gap| [&items[..gap.start], &items[gap.end..]].concat())
        })
    });
    vm.install("take", "Thing ZZ|List", take_from_iterable);

    vm.install("pack", "ZZ BasicList|String", pack);
    vm.install("pack", "BasicList|String ZZ", |list: Value, size: usize| pack(size, list));
    vm.function("mingle", |lists: Vec<List>| {
        let rounds = lists.iter().map(|list| list.len()).max().unwrap_or(0);
        (0..rounds).flat_map(|round| lists.iter().filter_map(move |list| list.get(round).cloned())).collect::<Value>()
    });
    vm.install("between", "Thing VisibleList", |separator: Value, items: List| {
        items.iter().flat_map(|item| [separator.clone(), item.clone()]).skip(1).collect::<Value>()
    });
    vm.install("transpose", "List", transpose);
}

/// A list of the class of `list`, with items made from its items.
pub(super) fn rebuild(vm: &Vm, list: &Value, change: impl FnOnce(&[Value]) -> Result<Vec<Value>>) -> Result {
    Ok(vm.list_like(list, change(&list.to::<List>()?)?))
}

fn join(vm: &mut Vm, arguments: &[Value]) -> Result {
    let parts = Value::unpack(arguments);
    let Some(first) = parts.first() else { return Ok(Value::sequence([])) };
    if !vm.is_instance(first, &vm.classes.basic_list) {
        return vm.call_named("joinIterators", &[Value::list(parts)]);
    }
    let mut items = Vec::with_capacity(parts.iter().filter_map(Value::items).map(<[Value]>::len).sum());
    for part in parts {
        items.extend_from_slice(&vm.items_of(part)?);
    }
    Ok(vm.list_like(first, items))
}

pub(crate) fn splice(items: &[Value]) -> Vec<Value> {
    items.iter().flat_map(Value::spread).cloned().collect()
}

fn deep_splice(vm: &Vm, items: &[Value]) -> Result<Vec<Value>> {
    let (mut pending, mut found): (Vec<&Value>, _) = (items.iter().rev().collect(), Vec::new());
    while let Some(item) = pending.pop() {
        vm.poll()?;
        match item {
            Value::Sequence(inner) => pending.extend(inner.iter().rev()),
            _ => found.push(item.clone()),
        }
    }
    Ok(found)
}

/// Only plain lists are opened.
fn flatten(vm: &mut Vm, list: Value) -> Result {
    rebuild(vm, &list, |items| {
        let mut flat = Vec::with_capacity(items.len());
        for item in items {
            match item {
                Value::List(inner) if vm.is_instance(item, &vm.classes.list) => flat.extend_from_slice(inner),
                _ => flat.push(item.clone()),
            }
        }
        Ok(flat)
    })
}

#[expect(clippy::mutable_key_type, reason = "mutable values hash by identity")]
fn unique(vm: &Vm, items: &[Value]) -> Result<Vec<Value>> {
    let mut seen = FxHashSet::default();
    items.iter().filter(|item| seen.insert(*item)).map(|item| vm.poll().map(|()| item.clone())).collect()
}

/// The first `n` indices, the last `-n`, or those from `i` to `j` for `{i,j}`; cut to fit.
fn stretch(part: &Value, length: usize) -> Result<Range<usize>> {
    let clamp = |index: i64| index.clamp(0, length as i64) as usize;
    Ok(match part {
        Value::Int(count @ 0..) => 0..clamp(*count),
        Value::Int(count) => clamp(count + length as i64)..length,
        Value::Big(_) => 0..length,
        _ => match part.to::<(i64, i64)>() {
            Ok((first, last)) => clamp(first)..clamp(last.saturating_add(1).max(first)),
            Err(_) => bail!("expected argument 2 to be an integer or a list of two integers"),
        },
    })
}

fn take_from_iterable(vm: &mut Vm, iterable: Value, part: Value) -> Result {
    if matches!(part, Value::Int(..0)) {
        bail!("expected a non-negative integer");
    }
    let wanted = stretch(&part, m2k_runtime::MAX_LENGTH)?;
    let (mut items, mut taken) = (vm.iterate(&iterable)?, Vec::new());
    for index in 0..wanted.end {
        let Some(item) = items.next(vm)? else { break };
        taken.extend(wanted.contains(&index).then_some(item));
    }
    Ok(Value::list(taken))
}

fn pack(size: usize, list: Value) -> Result {
    if size == 0 && list.length()? > 0 {
        bail!("expected a positive integer");
    }
    Ok(match list.to::<Text>() {
        Ok(text) => text.chunks(size.max(1)).map(Value::string).collect(),
        Err(_) => list.to::<List>()?.chunks(size.max(1)).map(Value::list).collect(),
    })
}

fn transpose(vm: &mut Vm, table: List) -> Result {
    let rows: Option<Vec<&[Value]>> = table.iter().map(Value::items).collect();
    let width = rows.as_ref().and_then(|rows| rows.first()).map_or(0, |row| row.len());
    let Some(rows) = rows.filter(|rows| rows.iter().all(|row| row.len() == width)) else { bail!("expected a table") };
    collect(vm, 0..width, |_, column| Ok(rows.iter().map(|row| row[column].clone()).collect())).map(Value::list)
}
