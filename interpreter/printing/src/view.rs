//! The method functions that show a value, and quick ways to call them.

use m2k_runtime::{Dispatch, Method, Net, Result, Text, Value, Vm};

/// The method functions, kept so that each part of a large value costs no lookup by name.
pub struct Views {
    net: Value,
    plain: Value,
    external: Value,
    tex: Value,
    expression: Value,
    precedence: Value,
}

pub fn register(vm: &mut Vm) {
    for name in "net toString toExternalString expression describe texMath tex html mathML info format".split(' ') {
        vm.single_method(name);
    }
    let whole = Method { dispatch: Dispatch::Whole { as_type: false }, ..Method::default() };
    let views = Views {
        net: vm.global("net"),
        plain: vm.global("toString"),
        external: vm.global("toExternalString"),
        tex: vm.global("texMath"),
        expression: vm.global("expression"),
        precedence: vm.define_private("precedence", vm.method_function(whole)),
    };
    vm.set_state(views);
}

fn show(vm: &mut Vm, view: fn(&Views) -> &Value, value: &Value) -> Result {
    vm.poll()?;
    vm.apply(view(&vm.state::<Views>()), value)
}

fn bytes(value: Value) -> Result<Vec<u8>> {
    match value {
        Value::Net(net) => Ok(net.to_bytes()),
        _ => Ok(value.to::<Text>()?.to_vec()),
    }
}

/// `net`, which may give a string.
pub(crate) fn net_or_string(vm: &mut Vm, value: &Value) -> Result {
    show(vm, |views| &views.net, value)
}

pub fn net(vm: &mut Vm, value: &Value) -> Result<Net> {
    match net_or_string(vm, value)? {
        Value::Net(net) => Ok(std::rc::Rc::unwrap_or_clone(net)),
        other => other.to(),
    }
}

/// `toString`.
pub fn plain(vm: &mut Vm, value: &Value) -> Result<Vec<u8>> {
    show(vm, |views| &views.plain, value).and_then(bytes)
}

/// `toExternalString`.
pub(crate) fn external(vm: &mut Vm, value: &Value) -> Result<Vec<u8>> {
    show(vm, |views| &views.external, value).and_then(bytes)
}

/// `texMath`.
pub fn tex(vm: &mut Vm, value: &Value) -> Result<Vec<u8>> {
    show(vm, |views| &views.tex, value).and_then(bytes)
}

pub fn expression(vm: &mut Vm, value: &Value) -> Result {
    show(vm, |views| &views.expression, value)
}

/// How tightly the printed form holds together, on the parser's scale.
pub(crate) fn precedence(vm: &mut Vm, value: &Value) -> Result<i64> {
    show(vm, |views| &views.precedence, value)?.to()
}

/// One of `plain`, `external` and `tex`.
pub(crate) type Linear = fn(&mut Vm, &Value) -> Result<Vec<u8>>;

pub(crate) fn each<T>(
    vm: &mut Vm,
    items: &[Value],
    mut show: impl FnMut(&mut Vm, &Value) -> Result<T>,
) -> Result<Vec<T>> {
    items.iter().map(|item| show(vm, item)).collect()
}

pub(crate) fn joined(vm: &mut Vm, items: &[Value], separator: &str, show: Linear) -> Result<Vec<u8>> {
    Ok(each(vm, items, show)?.join(separator.as_bytes()))
}

/// Concatenates strings of bytes of any kind.
macro_rules! text {
    ($($part:expr),* $(,)?) => { [$(AsRef::<[u8]>::as_ref(&$part)),*].concat() };
}
pub(crate) use text;

/// Installs a method whose result is the bytes of a string.
pub(crate) fn install_text(vm: &Vm, name: &str, types: &str, show: Linear) {
    vm.install(name, types, move |vm: &mut Vm, value: Value| show(vm, &value).map(Text::from));
}
