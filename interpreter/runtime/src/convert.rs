//! Conversions between values and the Rust types that built-ins take and return.

use crate::{Error, Handle, List, Native, Net, Result, Symbol, Table, Text, Value, Vm};
use rug::{Complex, Float, Integer, Rational};
use std::rc::Rc;

pub trait FromValue: Sized {
    /// Completes "expected …".
    const EXPECTED: &'static str;
    /// The parameter takes the options of a method rather than an argument.
    const IS_OPTIONS: bool = false;

    fn from_value(value: &Value) -> Option<Self>;
}

impl Value {
    /// The value as a `T`, or an error that says what was expected.
    pub fn to<T: FromValue>(&self) -> Result<T> {
        T::from_value(self).ok_or_else(|| Error::new(format!("expected {}", T::EXPECTED)))
    }
}

/// As a built-in's only parameter: all its arguments, however many.
pub struct Arguments(pub List);

/// As a method's first parameter: its options.
#[derive(Clone)]
pub struct Options(pub Table);

impl Options {
    pub fn get<T: FromValue>(&self, vm: &Vm, name: &str) -> Result<T> {
        let value = self.0.get(&vm.key(name)).unwrap_or_default();
        T::from_value(&value).ok_or_else(|| Error::new(format!("expected option {name} to be {}", T::EXPECTED)))
    }
}

impl FromValue for Options {
    const EXPECTED: &'static str = "a table of options";
    const IS_OPTIONS: bool = true;

    fn from_value(value: &Value) -> Option<Options> {
        value.as_table().cloned().map(Options)
    }
}

macro_rules! from_value {
    ($($type:ty, $expected:literal, { $($pattern:pat => $result:expr),+ })*) => {$(
        impl FromValue for $type {
            const EXPECTED: &'static str = $expected;

            #[inline]
            fn from_value(value: &Value) -> Option<$type> {
                #[allow(unreachable_patterns)]
                match value {
                    $($pattern => $result,)+
                    _ => None,
                }
            }
        }
    )*};
}

from_value! {
    Value, "a value", { value => Some(value.duplicate()) }
    bool, "true or false", { value => value.as_bool() }
    i64, "a small integer", { Value::Int(integer) => Some(*integer) }
    i32, "a small integer", { Value::Int(integer) => (*integer).try_into().ok() }
    u32, "a small non-negative integer", { Value::Int(integer) => (*integer).try_into().ok() }
    usize, "a small non-negative integer", { Value::Int(integer) => (*integer).try_into().ok() }
    Integer, "an integer", { Value::Int(integer) => Some((*integer).into()), Value::Big(integer) => Some((**integer).clone()) }
    Rational, "a rational number", {
        Value::Rational(fraction) => Some((**fraction).clone()),
        other => Integer::from_value(other).map(Rational::from)
    }
    Rc<Rational>, "a rational number", { Value::Rational(fraction) => Some(fraction.clone()) }
    Rc<Float>, "a real number", {
        Value::Double(number) => Some(Rc::new(number.to_float())),
        Value::Real(float) => Some(float.clone())
    }
    Rc<Complex>, "a complex number", { Value::Complex(complex) => Some(complex.clone()) }
    Text, "a string", { Value::String(text) => Some(text.clone()) }
    String, "a string", { Value::String(text) => Some(text.as_str().into_owned()) }
    Rc<Net>, "a net", { Value::Net(net) => Some(net.clone()), Value::String(text) => Some(Net::from_text(&**text).into()) }
    Net, "a net", { value => Rc::from_value(value).map(Rc::unwrap_or_clone) }
    Symbol, "a symbol", { Value::Symbol(symbol) => Some(symbol.clone()) }
    Table, "a hash table", { Value::Table(table) => Some(table.clone()) }
    List, "a list or sequence", {
        Value::List(items) | Value::Sequence(items) => Some(items.clone()),
        Value::MutableList(list) => Some(List::new(list.items().clone()))
    }
    Arguments, "arguments", {
        Value::Sequence(items) => Some(Arguments(items.clone())),
        single => Some(Arguments(List::new(vec![single.clone()])))
    }
}

/// Null is `None`.
impl<T: FromValue> FromValue for Option<T> {
    const EXPECTED: &'static str = T::EXPECTED;

    fn from_value(value: &Value) -> Option<Option<T>> {
        if value.is_null() { Some(None) } else { T::from_value(value).map(Some) }
    }
}

impl<T: FromValue> FromValue for Vec<T> {
    const EXPECTED: &'static str = "a list with suitable items";

    fn from_value(value: &Value) -> Option<Vec<T>> {
        List::from_value(value)?.iter().map(T::from_value).collect()
    }
}

impl<A: FromValue, B: FromValue> FromValue for (A, B) {
    const EXPECTED: &'static str = "a suitable pair";

    fn from_value(value: &Value) -> Option<(A, B)> {
        let [first, second] = value.items()? else { return None };
        Some((A::from_value(first)?, B::from_value(second)?))
    }
}

impl<T: Native> FromValue for Handle<T> {
    const EXPECTED: &'static str = "an object of another type";

    fn from_value(value: &Value) -> Option<Handle<T>> {
        let Value::Object(object) = value else { return None };
        Handle::of(object)
    }
}

macro_rules! into_value {
    ($($name:ident: $type:ty => $result:expr,)*) => {$(
        impl From<$type> for Value {
            #[inline]
            fn from($name: $type) -> Value {
                $result
            }
        }
    )*};
}

into_value! {
    _unit: () => Value::Null,
    truth: bool => if truth { Value::True } else { Value::False },
    integer: i64 => Value::Int(integer),
    integer: i32 => Value::Int(integer.into()),
    integer: u32 => Value::Int(integer.into()),
    integer: usize => (integer as u64).into(),
    integer: u64 => i64::try_from(integer).map_or_else(|_| Integer::from(integer).into(), Value::Int),
    integer: Integer => integer.to_i64().map_or_else(|| Value::Big(Rc::new(integer)), Value::Int),
    fraction: Rational => Value::Rational(Rc::new(fraction)),
    float: f64 => Float::with_val(53, float).into(),
    float: Float => crate::Double::of_float(&float).map_or_else(|| Value::Real(Rc::new(float)), Value::Double),
    complex: Complex => Value::Complex(Rc::new(complex)),
    text: &str => Value::string(text),
    text: String => Value::String(text.into_bytes().into()),
    text: Text => Value::String(text),
    net: Rc<Net> => Value::Net(net),
    symbol: Symbol => Value::Symbol(symbol),
    table: Table => Value::Table(table),
    table: &Table => Value::Table(table.clone()),
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(option: Option<T>) -> Value {
        option.map_or(Value::Null, T::into)
    }
}

/// A vector becomes a `List`, and a pair a `Sequence`.
impl<T: Into<Value>> From<Vec<T>> for Value {
    fn from(items: Vec<T>) -> Value {
        items.into_iter().collect()
    }
}

impl<T: Into<Value>> FromIterator<T> for Value {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Value {
        Value::List(List::new(items.into_iter().map(T::into).collect()))
    }
}

impl<A: Into<Value>, B: Into<Value>> From<(A, B)> for Value {
    fn from((first, second): (A, B)) -> Value {
        Value::sequence([first.into(), second.into()])
    }
}
