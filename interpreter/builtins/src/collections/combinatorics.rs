//! Subsets, partitions, compositions and permutations, each in Macaulay2's order.

use super::{collect, make_set};
use m2k_runtime::{List, MAX_LENGTH, Result, Table, Value, Vm, bail, checked_length};
use rug::Integer;

pub fn register(vm: &mut Vm) {
    vm.install("subsets", "ZZ|List|Sequence|Set ZZ", |vm: &mut Vm, whole: Value, size: i64| {
        subsets_of_size(vm, &whole, size)
    });
    vm.install("subsets", "ZZ|List|Set", all_subsets);
    let partition = vm.define_type("Partition", "BasicList");
    let class = partition.clone();
    vm.install("partitions", "ZZ", move |vm: &mut Vm, total: i64| partitions(vm, &class, total, total));
    vm.install("partitions", "ZZ ZZ", move |vm: &mut Vm, total: i64, largest: i64| {
        partitions(vm, &partition, total, largest)
    });
    vm.install("_", "Partition ZZ", |partition: Value, index: Value| partition.index(&index));
    vm.install("conjugate", "Partition", conjugate);
    vm.install("compositions", "ZZ ZZ", compositions);
    vm.install("permutations", "ZZ|VisibleList", permutations);
}

/// The items of a list or set, or the integers below a number.
fn members(whole: &Value) -> Result<Vec<Value>> {
    match whole {
        Value::Int(count) => Ok((0..checked_length(*count)?).map(Value::from).collect()),
        Value::Table(set) => Ok(set.keys()),
        _ => whole.to(),
    }
}

fn subset(vm: &Vm, whole: &Value, items: impl Iterator<Item = Value>) -> Value {
    if whole.as_table().is_some() { make_set(vm, items).into() } else { items.collect() }
}

fn checked_count(count: Integer) -> Result<usize> {
    match count.to_usize() {
        Some(count @ ..=MAX_LENGTH) => Ok(count),
        _ => bail!("the result would have more than {MAX_LENGTH} items"),
    }
}

fn binomial(total: usize, chosen: usize) -> Result<usize> {
    // Past 32 factors the count is too large anyway, and working it out could take long.
    let Some(rest) = total.checked_sub(chosen) else { return Ok(0) };
    checked_count(Integer::from(total).binomial(chosen.min(rest).min(32) as u32))
}

/// Calls `make` on each increasing list of `size` indices below `total`, in colexicographic order.
fn combinations(vm: &mut Vm, total: usize, size: usize, make: impl Fn(&Vm, &[usize]) -> Value) -> Result {
    let count = binomial(total, size)?;
    let mut chosen: Vec<usize> = (0..size.min(total)).collect();
    let made = collect(vm, 0..count, |vm, _| {
        let made = make(vm, &chosen);
        for position in 0..size {
            if chosen.get(position + 1) != Some(&(chosen[position] + 1)) {
                chosen[position] += 1;
                break;
            }
            chosen[position] = position;
        }
        Ok(made)
    });
    made.map(Value::list)
}

fn subsets_of_size(vm: &mut Vm, whole: &Value, size: i64) -> Result {
    let items = members(whole)?;
    let size = usize::try_from(size).unwrap_or(usize::MAX);
    combinations(vm, items.len(), size, |vm, chosen| {
        subset(vm, whole, chosen.iter().map(|index| items[*index].clone()))
    })
}

fn all_subsets(vm: &mut Vm, whole: Value) -> Result {
    let items = members(&whole)?;
    let count = checked_count(Integer::from(1) << items.len().min(64))?;
    let chosen = |mask: usize| {
        items.iter().enumerate().filter(move |(index, _)| mask >> index & 1 == 1).map(|(_, item)| item.clone())
    };
    collect(vm, 0..count, |vm, mask| Ok(subset(vm, &whole, chosen(mask)))).map(Value::list)
}

fn partitions(vm: &mut Vm, class: &Table, total: i64, largest: i64) -> Result {
    let (mut found, mut parts) = (Vec::new(), Vec::new());
    if total < 0 || total > 0 && largest < 1 {
        return Ok(Value::list(found));
    }
    let (mut rest, mut largest) = (checked_length(total)? as i64, largest);
    loop {
        vm.poll()?;
        while rest > 0 {
            parts.push(largest.min(rest));
            rest -= largest.min(rest);
        }
        found.push(vm.list_of_class(class, parts.iter().copied().map(Value::Int).collect()));
        let Some(position) = parts.iter().rposition(|part| *part > 1) else { return Ok(Value::list(found)) };
        largest = parts[position] - 1;
        rest = parts.drain(position..).sum();
    }
}

fn conjugate(vm: &mut Vm, partition: Value) -> Result {
    let parts: Vec<i64> = partition.to()?;
    let mut height = parts.len();
    let columns = collect(vm, 0..checked_length(parts.first().copied().unwrap_or(0))?, |_, column| {
        while parts[height - 1] <= column as i64 {
            height -= 1;
        }
        Ok(height.into())
    })?;
    Ok(vm.list_like(&partition, columns))
}

fn compositions(vm: &mut Vm, length: usize, total: i64) -> Result {
    if length == 0 || total < 0 {
        return Ok(Value::list([]));
    }
    let count = binomial(length - 1 + total as usize, length - 1)?;
    let mut parts = vec![0; checked_length(length as i64)?];
    parts[0] = total;
    let made = collect(vm, 0..count, |_, _| {
        let made = parts.iter().copied().collect();
        if let Some(position) = parts[..length - 1].iter().position(|part| *part > 0) {
            parts[0] = std::mem::take(&mut parts[position]) - 1;
            parts[position + 1] += 1;
        }
        Ok(made)
    });
    made.map(Value::list)
}

fn permutations(vm: &mut Vm, whole: Value) -> Result {
    let items = List::new(members(&whole)?);
    let count = checked_count(Integer::factorial(items.len().min(20) as u32).into())?;
    let mut order: Vec<usize> = (0..items.len()).collect();
    let made = collect(vm, 0..count, |vm, _| {
        let arranged = order.iter().map(|index| items[*index].clone()).collect();
        if let Some(pivot) = order.windows(2).rposition(|pair| pair[0] < pair[1]) {
            let successor = order.iter().rposition(|index| *index > order[pivot]).unwrap_or(pivot);
            order.swap(pivot, successor);
            order[pivot + 1..].reverse();
        }
        Ok(if whole.is_integer() { Value::list(arranged) } else { vm.list_like(&whole, arranged) })
    });
    made.map(Value::list)
}
