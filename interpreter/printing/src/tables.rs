//! Showing hash tables, tallies and types.

use crate::atoms::{class_name, external_name, name_of, quoted, summary};
use crate::nets::{compare, enclosed, row};
use crate::view::{Linear, external, install_text, net, plain, text};
use m2k_builtins::compare_text;
use m2k_runtime::{Net, Result, Table, Value, Vm};

pub fn register(vm: &mut Vm) {
    vm.install("net", "HashTable", |vm: &mut Vm, table: Table| {
        let pairs = sorted_pairs(vm, &table)?;
        let lines = pairs.iter().map(|(key, value)| match key {
            Value::String(text) => entry(vm, row(quoted(text)), value),
            _ => net(vm, key).and_then(|key| entry(vm, key, value)),
        });
        let lines = lines.collect::<Result<_>>()?;
        titled(vm, &table, lines)
    });
    vm.install("net", "VirtualTally", |vm: &mut Vm, tally: Table| {
        let lines = tally.pairs().into_iter().map(|(key, count)| net(vm, &key).and_then(|key| entry(vm, key, &count)));
        let mut lines = lines.collect::<Result<Vec<_>>>()?;
        lines.sort_by(compare);
        titled(vm, &tally, lines)
    });
    vm.install("net", "MutableHashTable", |vm: &mut Vm, table: Value| match name_of(&table) {
        Some(name) => Ok(row(name)),
        None => Ok(row(text!(class_name(vm, &table)?, "{", summary(table.length()?), "}"))),
    });
    install_text(vm, "toString", "MutableHashTable", |vm, table| match name_of(table) {
        Some(name) => Ok(name),
        None => Ok(text!(class_name(vm, table)?, "{...", table.length()?.to_string(), "...}")),
    });
    for name in ["net", "toString"] {
        install_text(vm, name, "Type", type_name);
    }
    install_text(vm, "toString", "HashTable", |vm, table| match name_of(table) {
        Some(name) => Ok(name),
        None => construction(vm, table, table.to::<Table>()?.pairs(), plain),
    });
    install_text(vm, "toString", "VirtualTally", |vm, tally| {
        let pairs = sorted_pairs(vm, &tally.to()?)?;
        construction(vm, tally, pairs, plain)
    });
    install_text(vm, "toExternalString", "HashTable", |vm, table| {
        construction(vm, table, table.to::<Table>()?.pairs(), external)
    });
    install_text(vm, "toExternalString", "MutableHashTable", external_name);
    vm.private_function("sortedPairs", |vm: &mut Vm, table: Table| sorted_pairs(vm, &table));
}

fn entry(vm: &mut Vm, key: Net, value: &Value) -> Result<Net> {
    Ok(Net::join(&[key, row(" => "), net(vm, value)?]))
}

fn titled(vm: &mut Vm, table: &Table, lines: Vec<Net>) -> Result<Net> {
    Ok(Net::join(&[net(vm, &table.class().into())?, enclosed("{", &[Net::stack(lines)], "", "}")]))
}

/// In the order of their strings. A value is turned into one only if the keys do not decide.
fn sorted_pairs(vm: &mut Vm, table: &Table) -> Result<Vec<(Value, Value)>> {
    let named = table
        .pairs()
        .into_iter()
        .map(|pair| Ok((if pair.0.is_null() { text!(",") } else { text!(plain(vm, &pair.0)?, ",") }, pair)));
    let mut named = named.collect::<Result<Vec<_>>>()?;
    named.sort_by(|left, right| compare_text(&left.0, &right.0));
    for ties in named.chunk_by_mut(|left, right| left.0.eq_ignore_ascii_case(&right.0)).filter(|ties| ties.len() > 1) {
        for (name, (_, value)) in ties.iter_mut() {
            name.extend(plain(vm, value)?);
        }
        ties.sort_by(|left, right| compare_text(&left.0, &right.0));
    }
    Ok(named.into_iter().map(|(_, pair)| pair).collect())
}

fn type_name(vm: &mut Vm, class: &Value) -> Result<Vec<u8>> {
    match name_of(class) {
        Some(name) => Ok(name),
        None => Ok(text!(class_name(vm, class)?, " of ", plain(vm, &class.to::<Table>()?.parent().into())?)),
    }
}

/// `new Class from {key => value, …}`.
fn construction(vm: &mut Vm, table: &Value, pairs: Vec<(Value, Value)>, show: Linear) -> Result<Vec<u8>> {
    let table: Table = table.to()?;
    let mut head = text!("new ", show(vm, &table.class().into())?);
    if !table.parent().is(&vm.classes.nothing) {
        head.extend(text!(" of ", show(vm, &table.parent().into())?));
    }
    let entries = pairs.iter().map(|(key, value)| Ok(text!(show(vm, key)?, " => ", show(vm, value)?)));
    Ok(text!(head, " from {", entries.collect::<Result<Vec<_>>>()?.join(&b", "[..]), "}"))
}
