//! Symbols, dictionaries, and the names that values take from variables.

use m2k_runtime::{Dictionary, Handle, Method, Result, Symbol, Table, Value, Vm, bail};

pub fn register(vm: &mut Vm) {
    vm.method("value", Method::default());
    vm.install("value", "Symbol", |symbol: Symbol| symbol.get());
    vm.install("value", "Nothing", |nothing: Value| nothing);
    vm.function("protect", protect);
    vm.function("erase", |vm: &mut Vm, symbol: Symbol| {
        vm.dictionary_path().map(|path| path.iter().for_each(|dictionary| dictionary.erase(&symbol)))
    });
    vm.function("isGlobalSymbol", |vm: &mut Vm, name: String| vm.find_global(&name).map(|symbol| symbol.is_some()));
    vm.function("getGlobalSymbol", |vm: &mut Vm, arguments: &[Value]| match arguments {
        [Value::String(name)] => vm.global_symbol(&name.as_str()),
        _ => Value::pack(arguments)
            .to()
            .and_then(|(dictionary, name): (Handle<Dictionary>, String)| symbol_in(&dictionary, &name)),
    });
    vm.function("symbolBody", |vm: &mut Vm, symbol: Symbol| {
        Value::object(&vm.classes.symbol_body, symbol.body().clone())
    });
    vm.install("NewMethod", "Dictionary", |vm: &mut Vm, _: Table| {
        Value::object(&vm.classes.global_dictionary, Dictionary::default())
    });
    vm.compiled_methods("keys values remove");
    vm.install("remove", "Dictionary String", |dictionary: Handle<Dictionary>, name: String| {
        match dictionary.protected.get() {
            true => bail!("attempted to modify a protected dictionary"),
            false => Ok(dictionary.remove(&name)),
        }
    });
    vm.install("keys", "Dictionary", |dictionary: Handle<Dictionary>| {
        dictionary.entries().iter().map(|entry| &*entry.0).collect::<Value>()
    });
    vm.install("values", "Dictionary", |dictionary: Handle<Dictionary>| {
        dictionary.entries().into_iter().map(|entry| entry.1).collect::<Value>()
    });

    vm.closure_function("globalAssignFunction", |symbol: Symbol, value: Value| value.adopt_name(&symbol));
    vm.closure_function("globalReleaseFunction", release_name);
    vm.private_function("variableNaming", |value: Value| value.name());
    vm.private_function("setVariableNaming", |value: Value, symbol: Option<Symbol>| {
        value.name_slot().map(|slot| slot.replace(symbol)).is_some()
    });
    for class in ["Type", "Function"] {
        vm.install_value("GlobalAssignHook", class, vm.global("globalAssignFunction"));
        vm.install_value("GlobalReleaseHook", class, vm.global("globalReleaseFunction"));
    }
    let path = vm.symbol("dictionaryPath");
    path.watch();
    vm.type_named("globalAssignmentHooks").insert(path.into(), vm.native(check_dictionary_path));
}

fn symbol_in(dictionary: &Dictionary, name: &str) -> Result<Symbol> {
    match dictionary.find(name) {
        None if dictionary.protected.get() => bail!("attempted to create symbol in protected dictionary"),
        found => Ok(found.unwrap_or_else(|| dictionary.declare(name, None))),
    }
}

fn protect(value: Value) -> Result {
    match (&value, value.native::<Dictionary>()) {
        (Value::Symbol(symbol), _) => symbol.protect(),
        (_, Some(dictionary)) => dictionary.protected.set(true),
        _ => bail!("expected a symbol or a dictionary"),
    }
    Ok(value)
}

fn release_name(symbol: Symbol, value: Value) {
    if let Some(slot) = value.name_slot() {
        slot.borrow_mut().take_if(|name| *name == symbol);
    }
}

/// With a spoilt path no statement could be read again, not even one to mend it.
fn check_dictionary_path(_: Symbol, path: Value) -> Result<()> {
    match path.to::<Vec<Handle<Dictionary>>>() {
        Ok(path) if path.iter().all(|dictionary| dictionary.protected.get()) => {
            bail!("expected one dictionary that is not protected")
        }
        Ok(path) if path.iter().all(|dictionary| !dictionary.local) => Ok(()),
        _ => bail!("expected a list of global dictionaries"),
    }
}

/// The global names that start with `prefix`, sorted.
pub fn completions(path: &[Handle<Dictionary>], prefix: &str) -> Vec<String> {
    let names = path.iter().flat_map(|dictionary| dictionary.entries()).map(|(name, _)| name.to_string());
    names.filter(|name| name.starts_with(prefix)).collect::<std::collections::BTreeSet<_>>().into_iter().collect()
}

/// Runs `body` while one of Core's variables has another value.
pub(super) fn with_setting<T>(vm: &mut Vm, name: &str, value: Value, body: impl FnOnce(&mut Vm) -> T) -> T {
    let (symbol, old) = (vm.symbol(name), vm.global(name));
    symbol.set(value);
    let result = body(vm);
    symbol.set(old);
    result
}
