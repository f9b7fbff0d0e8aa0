//! Showing what has no parts: integers, strings, nets, symbols, functions and dictionaries.

use crate::view::{install_text, plain, text};
use m2k_runtime::{Code, Dictionary, Failure, Net, Result, Symbol, SymbolBody, Text, Value, Vm, bail};
use std::rc::Rc;

pub fn register(vm: &mut Vm) {
    install_text(vm, "toString", "Thing", name_or_description);
    install_text(vm, "net", "Thing", plain);
    install_text(vm, "texMath", "ZZ", |vm, integer| name_or_description(vm, integer).map(|digits| in_threes(&digits)));
    vm.private_function("texInThrees", |digits: Text| Text::from(in_threes(&digits)));
    for name in ["toString", "net"] {
        install_text(vm, name, "ZZ|Symbol|Function", name_or_description);
    }
    vm.install("net", "Net", |net: Rc<Net>| net);
    vm.install("toString", "Net", |net: Rc<Net>| Text::from(net.to_bytes()));
    vm.install("toString", "String", |text: Text| text);
    vm.install("format", "String", |text: Text| Text::from(quoted(&text)));
    vm.install("toExternalString", "String", |text: Text| Text::from(quoted(&text)));
    vm.install("toExternalString", "Net", |net: Rc<Net>| match net.rows.len() {
        0 => Text::from(text!("(horizontalJoin())^", net.height.to_string())),
        _ => Text::from(text!(quoted(&net.to_bytes()), "^", (net.height - 1).to_string())),
    });
    install_text(vm, "toExternalString", "ZZ|Boolean|Nothing", name_or_description);
    install_text(vm, "toExternalString", "Thing", external_name);
    vm.install("toExternalString", "Symbol", external_symbol);
}

/// Thin spaces between the thousands. As in Macaulay2, a sign counts as a digit.
fn in_threes(number: &[u8]) -> Vec<u8> {
    let (whole, fraction) = number.split_at(number.iter().position(|&byte| byte == b'.').unwrap_or(number.len()));
    text!(whole.rchunks(3).rev().collect::<Vec<_>>().join(&b"\\,"[..]), fraction)
}

/// The string as source code would have it.
pub fn quoted(text: &[u8]) -> Vec<u8> {
    let mut quoted = vec![b'"'];
    for &byte in text {
        match byte {
            b'"' | b'\\' => quoted.extend([b'\\', byte]),
            b'\n' => quoted.extend(b"\\n"),
            b'\r' => quoted.extend(b"\\r"),
            b'\t' => quoted.extend(b"\\t"),
            8 => quoted.extend(b"\\b"),
            12 => quoted.extend(b"\\f"),
            ..32 => quoted.extend(format!("\\u{byte:04x}").bytes()),
            _ => quoted.push(byte),
        }
    }
    quoted.push(b'"');
    quoted
}

/// The name of the variable that the value is named after.
pub fn name_of(value: &Value) -> Option<Vec<u8>> {
    value.name().map(|name| name.name().into())
}

pub fn class_name(vm: &mut Vm, value: &Value) -> Result<Vec<u8>> {
    plain(vm, &vm.class_of(value).into())
}

fn name_or_description(vm: &mut Vm, value: &Value) -> Result<Vec<u8>> {
    let text = match value {
        Value::Null => "null".into(),
        Value::False => "false".into(),
        Value::True => "true".into(),
        Value::Int(integer) => integer.to_string(),
        Value::Big(integer) if integer.as_limbs().len() > 1 << 15 => {
            let integer = (**integer).clone();
            vm.stoppably(move || integer.to_string())?
        }
        Value::Big(integer) => integer.to_string(),
        Value::Symbol(symbol) => symbol.name().into(),
        _ => return name_of(value).map_or_else(|| description(vm, value), Ok),
    };
    Ok(text.into_bytes())
}

fn description(vm: &mut Vm, value: &Value) -> Result<Vec<u8>> {
    if let Some(failure) = value.native::<Failure>() {
        return Ok(vm.message(&failure.reason).into_bytes());
    }
    if let Some(body) = value.native::<Rc<SymbolBody>>() {
        return Ok(text!(*body.name));
    }
    let class = class_name(vm, value)?;
    if value.native::<Dictionary>().is_some() {
        return Ok(dictionary_name(vm, value)?.unwrap_or(text!(class, "{", summary(value.length()?), "}")));
    }
    if value.is_function() || value.native::<Rc<Code>>().is_some() {
        let place = vm.call_named("locate", std::slice::from_ref(value)).unwrap_or_default();
        return Ok(text!(class, "[", if place.is_null() { Vec::new() } else { plain(vm, &place)? }, "]"));
    }
    Ok(text!("<<", class, ">>"))
}

/// What stands for the contents of something mutable.
pub fn summary(length: usize) -> String {
    if length == 0 { String::new() } else { format!("...{length}...") }
}

fn dictionary_name(vm: &mut Vm, dictionary: &Value) -> Result<Option<Vec<u8>>> {
    vm.call_named("dictionaryName", std::slice::from_ref(dictionary))?
        .to::<Option<String>>()
        .map(|name| name.map(Into::into))
}

/// Only a name can stand for something whose identity matters.
pub fn external_name(vm: &mut Vm, value: &Value) -> Result<Vec<u8>> {
    match name_of(value) {
        Some(name) => Ok(name),
        None if value.is_function() => bail!("can't convert anonymous function to external string"),
        None => {
            let class = String::from_utf8_lossy(&class_name(vm, value)?).into_owned();
            bail!("can't convert anonymous object of class {class} to external string")
        }
    }
}

fn external_symbol(vm: &mut Vm, symbol: Symbol) -> Result<String> {
    let name = symbol.name();
    if symbol.body().keyword {
        return Ok(format!("symbol {name}"));
    }
    if vm.find_global(name)?.is_none_or(|global| global != symbol) {
        bail!("can't convert local variable or shadowed or invisible global variable '{name}' to external string");
    }
    Ok(if symbol.is_unassigned() { name.into() } else { format!("symbol {name}") })
}
