//! Sets and tallies. The library has the rest of their arithmetic.

use super::mapping::each;
use super::tables::{empty_like, merge};
use m2k_runtime::{List, Method, Result, Table, Value, Vm, checked_length};

pub fn register(vm: &mut Vm) {
    vm.install("set", "VisibleList", |vm: &mut Vm, items: List| {
        let set = make_set(vm, items.iter().take_while(|_| vm.poll().is_ok()).cloned());
        vm.poll().map(|()| set)
    });
    vm.install("set", "HashTable", |vm: &mut Vm, table: Table| make_set(vm, table.keys()));
    vm.install("set", "Set", |set: Table| set);
    vm.install("NewFromMethod", "Set VisibleList", |vm: &mut Vm, class: Table, items: List| {
        vm.table_from(&class, items.iter().map(|item| (item.clone(), Value::Int(1))))
    });
    vm.function("tally", tally);
    vm.install("_", "VirtualTally Thing", |tally: Table, key: Value| tally.get(&key).unwrap_or(Value::Int(0)));
    for name in ["toList", "elements"] {
        vm.install(name, "Tally", elements);
    }
    vm.install("isMember", "Thing Set", |item: Value, set: Table| set.contains(&item));

    for name in ["union", "intersect"] {
        vm.method(name, Method { binary: true, options: m2k_runtime::MethodOptions::Any, ..Method::default() });
    }
    vm.define_synonym("intersection", "intersect");
    for name in ["+", "union"] {
        vm.install(name, "Set Set", |vm: &mut Vm, left: Table, right: Table| {
            merge(vm, &left, &right, |_, one, _| Ok(Some(one)))
        });
    }
    for name in ["*", "intersect"] {
        vm.install(name, "Set Set", |left: Table, right: Table| {
            let (smaller, larger) = if left.len() < right.len() { (left, right) } else { (right, left) };
            filter(&smaller, |key| larger.contains(key))
        });
    }
    vm.install("-", "Set Set|VisibleList", |vm: &mut Vm, left: Table, right: Value| {
        as_set(vm, &right).map(|right| filter(&left, |key| !right.contains(key)))
    });
    vm.install("-", "VisibleList Set", |vm: &mut Vm, list: Value, set: Table| {
        super::lists::rebuild(vm, &list, |items| Ok(items.iter().filter(|item| !set.contains(item)).cloned().collect()))
    });
    vm.install("isSubset", "Set|VisibleList Set|VisibleList", |vm: &mut Vm, left: Value, right: Value| {
        let right = as_set(vm, &right)?;
        Ok(left.as_table().map_or_else(|| left.to(), |set| Ok(set.keys()))?.iter().all(|item| right.contains(item)))
    });
}

pub fn make_set(vm: &Vm, items: impl IntoIterator<Item = Value>) -> Table {
    vm.table_from(&vm.classes.set, items.into_iter().map(|item| (item, Value::Int(1))))
}

fn as_set(vm: &Vm, value: &Value) -> Result<Table> {
    value.as_table().cloned().map_or_else(|| Ok(make_set(vm, value.to::<Vec<Value>>()?)), Ok)
}

fn filter(set: &Table, keep: impl Fn(&Value) -> bool) -> Table {
    let result = empty_like(set);
    set.keys().into_iter().filter(keep).for_each(|key| result.insert(key, Value::Int(1)));
    result
}

fn tally(vm: &mut Vm, items: Value) -> Result<Table> {
    let (tally, items) = (vm.new_table(&vm.classes.tally), vm.items_of(&items)?);
    each(vm, &Value::Sequence(items), |_, item| {
        let count: i64 = tally.get(item).map_or(Ok(0), |count| count.to())?;
        tally.insert(item.clone(), Value::Int(count + 1));
        Ok(None)
    })?;
    Ok(tally)
}

fn elements(tally: Table) -> Result {
    let mut items = Vec::with_capacity(tally.len());
    for (item, count) in tally.pairs() {
        items.extend(std::iter::repeat_n(item, checked_length(count.to()?)?));
    }
    Ok(Value::list(items))
}
