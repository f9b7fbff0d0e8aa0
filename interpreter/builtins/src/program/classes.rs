//! Classes, parents and the identity of things.

use m2k_runtime::{Arguments, Result, Table, Value, Vm, bail};

pub fn register(vm: &mut Vm) {
    vm.function("class", |vm: &mut Vm, value: Value| vm.class_of(&value).clone());
    vm.function("parent", |vm: &mut Vm, value: Value| {
        value.as_table().map_or(&vm.classes.nothing, Table::parent).clone()
    });
    vm.function("instance", |vm: &mut Vm, value: Value, class: Table| vm.is_instance(&value, &class));
    vm.function("ancestor", |ancestor: Table, class: Table| class.descends_from(&ancestor));
    vm.function("newClass", |vm: &mut Vm, arguments: &[Value]| match arguments {
        [class, value] => vm.reclassify(value.clone(), &class.to()?, None),
        [class, parent, value] => vm.reclassify(value.clone(), &class.to()?, Some(&parent.to()?)),
        _ => bail!("expected 2 or 3 arguments"),
    });
    vm.function("hash", |value: Value| value.hash_code());
    vm.function("serialNumber", serial_number);
    vm.function("youngest", |arguments: Arguments| {
        arguments
            .0
            .iter()
            .filter_map(Value::as_table)
            .filter(|table| table.is_mutable())
            .max_by_key(|table| table.serial())
            .cloned()
    });
    vm.function("isMutable", |value: Value| match value {
        Value::MutableList(_) => true,
        Value::Table(table) => table.is_mutable(),
        Value::Symbol(symbol) => !symbol.is_protected(),
        _ => value.native::<m2k_runtime::Dictionary>().is_some_and(|dictionary| !dictionary.protected.get()),
    });
    vm.define_synonym("mutable", "isMutable");
    vm.install("SPACE", "SelfInitializingType Thing", |vm: &mut Vm, class: Value, source: Value| {
        vm.construct(&class, None, Some(&source))
    });
    vm.install("xor", "Boolean Boolean", |left: bool, right: bool| left != right);
}

fn serial_number(value: Value) -> Result<u64> {
    match &value {
        Value::Symbol(symbol) => Ok(symbol.body().serial),
        Value::Table(table) if table.is_mutable() => Ok(table.serial()),
        Value::MutableList(list) => Ok(list.serial),
        Value::Object(object) => Ok(object.serial),
        _ => bail!("expected a symbol, or a mutable hash table or list"),
    }
}
