//! Comparing lists, sorting, and extremes.

use super::collect;
use crate::compare_text;
use m2k_runtime::operators::{EQUAL, GREATER, LESS};
use m2k_runtime::{List, Operator, Result, Value, Vm, bail};
use std::cmp::Ordering;

pub fn register(vm: &mut Vm) {
    vm.install("==", "VisibleList VisibleList", equal);
    vm.install("==", "Boolean Boolean", |left: bool, right: bool| left == right);
    vm.install("==", "Nothing Nothing", |left: Value, right: Value| left == right);
    vm.install("==", "Symbol Symbol", |left: Value, right: Value| left == right);
    for signature in ["List List", "Sequence Sequence", "Option Option"] {
        vm.install("?", signature, |vm: &mut Vm, left: List, right: List| {
            compare_lists(vm, &left, &right).map(|ordering| vm.ordering_symbol(ordering))
        });
    }
    for (name, order, descending) in [("sort", "Ascending", false), ("rsort", "Descending", true)] {
        vm.export(order);
        vm.method_with_options(name, &[("DegreeOrder", Value::Null), ("MonomialOrder", vm.key(order))]);
        vm.install(name, "List", move |vm: &mut Vm, list: Value| {
            let items: List = list.to()?;
            sort_by_keys(vm, &list, &items, descending)
        });
        vm.install(name, "List Function", move |vm: &mut Vm, list: Value, key: Value| {
            let keys = collect(vm, list.to::<List>()?.iter(), |vm, item| vm.apply(&key, item))?;
            sort_by_keys(vm, &list, &keys, descending)
        });
    }
    for (name, position, beats) in [("max", "maxPosition", GREATER), ("min", "minPosition", LESS)] {
        vm.install(name, "VisibleList", move |vm: &mut Vm, items: List| match extreme(vm, &items, beats)? {
            Some(index) => Ok(items[index].clone()),
            None if beats == LESS => Ok(vm.global("infinity")),
            None => vm.call_named("minus", &[vm.global("infinity")]),
        });
        vm.install(position, "BasicList", move |vm: &mut Vm, items: List| match extreme(vm, &items, beats)? {
            Some(index) => Ok(index),
            None => bail!("expected a nonempty list"),
        });
    }
}

fn equal(vm: &mut Vm, left: Value, right: Value) -> Result<bool> {
    if !vm.class_of(&left).is(vm.class_of(&right)) {
        bail!("expected lists of the same class");
    }
    let (left, right): (List, List) = (left.to()?, right.to()?);
    if left.len() != right.len() {
        return Ok(false);
    }
    for (left, right) in left.iter().zip(right.iter()) {
        if !vm.relation(EQUAL, left, right)? {
            return Ok(false);
        }
    }
    Ok(true)
}

fn compare_lists(vm: &mut Vm, left: &[Value], right: &[Value]) -> Result<Option<Ordering>> {
    for (left, right) in left.iter().zip(right) {
        match vm.compare(left, right)? {
            Some(Ordering::Equal) => {}
            decided => return Ok(decided),
        }
    }
    Ok(Some(left.len().cmp(&right.len())))
}

fn extreme(vm: &mut Vm, items: &[Value], beats: Operator) -> Result<Option<usize>> {
    let mut best = 0;
    for (index, item) in items.iter().enumerate().skip(1) {
        let better = match (item, &items[best]) {
            (Value::Int(item), Value::Int(best)) => {
                if beats == LESS {
                    item < best
                } else {
                    item > best
                }
            }
            (item, best) => vm.relation(beats, item, best)?,
        };
        if better {
            best = index;
        }
    }
    Ok((!items.is_empty()).then_some(best))
}

fn sort_by_keys(vm: &mut Vm, list: &Value, keys: &[Value], descending: bool) -> Result {
    let items: List = list.to()?;
    let mut order = sorting_order(vm, keys)?;
    if descending {
        order.reverse();
    }
    Ok(vm.list_like(list, order.into_iter().map(|index| items[index].clone()).collect()))
}

/// `items` in ascending order by `?`.
pub fn sorted(vm: &mut Vm, items: &[Value]) -> Result<Vec<Value>> {
    Ok(sorting_order(vm, items)?.into_iter().map(|index| items[index].clone()).collect())
}

/// The indices of `keys` in ascending order; equal keys keep theirs.
fn sorting_order(vm: &mut Vm, keys: &[Value]) -> Result<Vec<usize>> {
    let integers =
        keys.iter().zip(0..).map(|(key, index)| if let Value::Int(key) = key { Some((*key, index)) } else { None });
    if let Some(mut integers) = integers.collect::<Option<Vec<_>>>() {
        integers.sort_unstable();
        return Ok(integers.into_iter().map(|(_, index)| index).collect());
    }
    merge_sort(keys.len(), |left, right| {
        vm.poll()?;
        let ordering = match (&keys[left], &keys[right]) {
            (Value::String(left), Value::String(right)) => Some(compare_text(left, right)),
            (plain @ Value::List(left), other @ Value::List(right))
                if vm.class_of(plain).is(&vm.classes.list) && vm.class_of(other).is(&vm.classes.list) =>
            {
                compare_lists(vm, left, right)?
            }
            (left, right) => vm.compare(left, right)?,
        };
        Ok(ordering != Some(Ordering::Greater))
    })
}

/// The standard sorts cannot stop at an error, and may panic if a user's order is inconsistent.
fn merge_sort(length: usize, mut in_order: impl FnMut(usize, usize) -> Result<bool>) -> Result<Vec<usize>> {
    let (mut order, mut merged): (Vec<usize>, _) = ((0..length).collect(), Vec::with_capacity(length));
    let mut width = 1;
    while width < length {
        for run in order.chunks(2 * width) {
            let (mut left, mut right) = run.split_at(width.min(run.len()));
            while let ([first, ..], [second, ..]) = (left, right) {
                let side = if in_order(*first, *second)? { &mut left } else { &mut right };
                merged.extend(side.split_off_first());
            }
            merged.extend(left.iter().chain(right));
        }
        std::mem::swap(&mut order, &mut merged);
        merged.clear();
        width *= 2;
    }
    Ok(order)
}
