//! Building, cutting and comparing strings.

use m2k_runtime::{FromValue, List, Result, Symbol, Text, Value, Vm, bail, checked_size};
use rug::Integer;
use std::cmp::Ordering;

pub fn register(vm: &mut Vm) {
    vm.function("concatenate", |vm: &mut Vm, parts: &[Value]| concatenate(vm, parts));
    vm.install("|", "String String", |left: Text, right: Text| {
        checked_size((left.len() + right.len()) as i64).map(|_| Text::from([&*left, &*right].concat()))
    });
    vm.install("|", "String ZZ", |left: Text, right: Integer| {
        Text::from([&left, right.to_string().as_bytes()].concat())
    });
    vm.install("|", "ZZ String", |left: Integer, right: Text| {
        Text::from([left.to_string().as_bytes(), &right].concat())
    });
    vm.closure_function("demark", |vm: &mut Vm, separator: Value, items: List| {
        concatenate(vm, &items.iter().flat_map(|item| [separator.clone(), item.clone()]).skip(1).collect::<Vec<_>>())
    });
    vm.define("newline", "\n");
    vm.install("==", "String String", |left: Text, right: Text| *left == *right);
    vm.install("?", "String String", |vm: &mut Vm, left: Text, right: Text| {
        vm.ordering_symbol(Some(compare_text(&left, &right)))
    });
    vm.install("?", "Symbol Symbol", |vm: &mut Vm, left: Symbol, right: Symbol| {
        let by_name = compare_text(left.name().as_bytes(), right.name().as_bytes());
        vm.ordering_symbol(Some(by_name.then(left.body().serial.cmp(&right.body().serial))))
    });
    vm.install("length", "String", |text: Text| text.as_str().chars().count());

    vm.compiled_methods("substring");
    vm.install("substring", "ZZ ZZ String", |start: i64, length: i64, text: Text| substring(&text, start, length));
    vm.install("substring", "String ZZ ZZ", |text: Text, start: i64, length: i64| substring(&text, start, length));
    vm.install("substring", "ZZ String", |start: i64, text: Text| substring(&text, start, i64::MAX));
    vm.install("substring", "String ZZ", |text: Text, start: i64| substring(&text, start, i64::MAX));
    vm.install("substring", "Sequence String", |(start, length): (i64, i64), text: Text| {
        substring(&text, start, length)
    });
    vm.install("_", "String Sequence", |text: Text, (start, length): (i64, i64)| substring(&text, start, length));
    vm.install("_", "String ZZ", |text: Value, index: Value| text.index(&index));
    vm.install("_", "String List", |vm: &mut Vm, text: Value, indices: List| {
        concatenate(
            vm,
            &indices.iter().flat_map(Value::spread).map(|index| text.index(index)).collect::<Result<Vec<_>>>()?,
        )
    });
    vm.function("utf8substring", |text: Text, start: i64, length: i64| {
        let characters: Vec<char> = text.as_str().chars().collect();
        part(&characters, start, length).iter().collect::<String>()
    });

    vm.function("characters", |text: Text| text.as_str().chars().map(String::from).collect::<Value>());
    vm.function("ascii", |value: Value| match &value {
        Value::String(text) => Ok(text.iter().map(|byte| u32::from(*byte)).collect()),
        _ => Ok(Value::string(codes(&value)?.into_iter().map(|code| code as u8).collect::<Vec<_>>())),
    });
    vm.function("utf8", |value: Value| match &value {
        Value::String(text) => Ok(str::from_utf8(text)?.chars().map(u32::from).collect()),
        _ => Ok(Value::from(
            codes(&value)?
                .into_iter()
                .map(|code| char::try_from(code as u32))
                .collect::<std::result::Result<String, _>>()?,
        )),
    });
    vm.function("utf8check", |text: Text| Ok(str::from_utf8(&text).map(drop)?));
    vm.closure_function("toUpper", |text: Text| Text::from(text.to_ascii_uppercase()));
    vm.closure_function("toLower", |text: Text| Text::from(text.to_ascii_lowercase()));
}

fn codes(value: &Value) -> Result<Vec<i64>> {
    Vec::from_value(value).map_or_else(|| Ok(vec![value.to()?]), Ok)
}

/// Joins strings and the names of symbols, at any depth in lists. An integer stands for that many spaces.
pub fn concatenate(vm: &Vm, parts: &[Value]) -> Result<Text> {
    fn append(vm: &Vm, bytes: &mut Vec<u8>, parts: &[Value]) -> Result<()> {
        vm.check_stack()?;
        for part in parts {
            match part {
                Value::Null => {}
                Value::String(text) => bytes.extend_from_slice(text),
                Value::Symbol(symbol) => bytes.extend_from_slice(symbol.name().as_bytes()),
                Value::Int(count) => bytes.resize(bytes.len() + checked_size(*count)?, b' '),
                _ if let Some(items) = List::from_value(part) => append(vm, bytes, &items)?,
                _ => bail!("expected a list or sequence of strings, integers, or symbols"),
            }
            vm.poll()?;
            if bytes.len() > m2k_runtime::MAX_LENGTH {
                checked_size(bytes.len() as i64)?;
            }
        }
        Ok(())
    }
    let mut bytes = Vec::with_capacity(64);
    append(vm, &mut bytes, parts)?;
    Ok(if bytes.len() <= 64 { Text::new(&bytes) } else { bytes.into() })
}

/// A negative `start` counts from the end. What lies outside is left out.
fn part<T>(items: &[T], start: i64, length: i64) -> &[T] {
    let start = if start < 0 { start + items.len() as i64 } else { start };
    let clamp = |index: i64| index.clamp(0, items.len() as i64) as usize;
    &items[clamp(start)..clamp(start.saturating_add(length.max(0)))]
}

fn substring(text: &[u8], start: i64, length: i64) -> Text {
    Text::new(part(text, start, length))
}

/// Signs come before digits and digits before letters; numbers go by length first, and case only breaks ties.
pub fn compare_text(left: &[u8], right: &[u8]) -> Ordering {
    let rank =
        |byte: u8| (byte.is_ascii_alphabetic() || !byte.is_ascii(), byte.is_ascii_digit(), byte.to_ascii_uppercase());
    let digits = |text: &[u8]| text.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let Some(index) = left.iter().zip(right).position(|(left, right)| !left.eq_ignore_ascii_case(right)) else {
        return left.len().cmp(&right.len()).then_with(|| left.cmp(right));
    };
    let (left_digits, right_digits) = (digits(&left[index..]), digits(&right[index..]));
    let in_number = left_digits.min(right_digits) > 0 || index > 0 && left[index - 1].is_ascii_digit();
    let by_length = if in_number { left_digits.cmp(&right_digits) } else { Ordering::Equal };
    by_length.then(rank(left[index]).cmp(&rank(right[index])))
}
