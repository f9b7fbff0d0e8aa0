//! Lists, tables, sets and tallies.

mod combinatorics;
mod folding;
mod lists;
mod mapping;
mod ordering;
mod ranges;
mod searching;
mod sets;
mod tables;
mod vectors;

pub use ordering::sorted;
pub use sets::make_set;

use m2k_runtime::{Result, Value, Vm};

pub fn register(vm: &mut Vm) {
    for name in
        "flatten max min maxPosition minPosition toList set unique transpose length iterator commonest".split(' ')
    {
        vm.single_method(name);
    }
    vm.compiled_methods("apply scan any take drop applyPairs applyKeys scanPairs selectPairs ");
    lists::register(vm);
    ranges::register(vm);
    mapping::register(vm);
    searching::register(vm);
    folding::register(vm);
    ordering::register(vm);
    vectors::register(vm);
    tables::register(vm);
    sets::register(vm);
    combinatorics::register(vm);
}

/// Like collecting into a `Result`, but with one allocation and with interrupts.
fn collect<T>(
    vm: &mut Vm,
    items: impl IntoIterator<Item = T>,
    mut make: impl FnMut(&mut Vm, T) -> Result,
) -> Result<Vec<Value>> {
    let items = items.into_iter();
    let mut made = Vec::new();
    made.try_reserve_exact(items.size_hint().0)?;
    for item in items {
        vm.poll()?;
        made.push(make(vm, item)?);
    }
    Ok(made)
}
