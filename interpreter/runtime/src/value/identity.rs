//! Hash codes and strict equality. The codes are Macaulay2's, since they decide the order of keys.

use super::depth::descend;
use super::{List, Table, Value};
use crate::classes::{CACHE_TABLE_SERIAL, LIST_SERIAL};
use rug::{Float, Integer};
use std::rc::Rc;

const LOW_BITS: u64 = 0x7FFF_FFFF;

fn horner(start: u64, multiplier: u64, terms: impl Iterator<Item = u64>) -> u64 {
    terms.fold(start, |sum, term| sum.wrapping_mul(multiplier).wrapping_add(term))
}

pub(super) fn hash_bytes(bytes: &[u8]) -> u64 {
    horner(0, 31, bytes.iter().map(|byte| *byte as i8 as u64)) & LOW_BITS
}

/// `magnitude` has its most significant byte first.
fn hash_magnitude(magnitude: &[u8], negative: bool) -> u64 {
    horner(0, 3737, magnitude.iter().map(|byte| u64::from(*byte))).wrapping_add_signed(if negative {
        -6701
    } else {
        6701
    })
}

#[inline]
fn hash_small(integer: i64) -> u64 {
    match i32::try_from(integer) {
        Ok(_) => integer as u64 & LOW_BITS,
        Err(_) => hash_magnitude(&integer.unsigned_abs().to_be_bytes(), integer < 0),
    }
}

fn hash_integer(integer: &Integer) -> u64 {
    let large = || hash_magnitude(&integer.to_digits::<u8>(rug::integer::Order::Msf), integer.is_negative());
    integer.to_i64().map_or_else(large, hash_small)
}

fn hash_float(float: &Float) -> u64 {
    hash_double(float.to_f64())
}

fn hash_double(number: f64) -> u64 {
    let bits = if number == 0.0 || number.is_nan() { 0 } else { number.to_bits() };
    (bits ^ (bits >> 32)).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(32)
}

fn same_float(left: &Float, right: &Float) -> bool {
    left.prec() == right.prec() && (left.as_ord() == right.as_ord() || left.is_nan() && right.is_nan())
}

impl Table {
    /// Cache tables are invisible to `===`.
    fn is_cache(&self) -> bool {
        self.class().serial() == CACHE_TABLE_SERIAL
    }

    pub fn hash_code(&self) -> u64 {
        if self.is_mutable() {
            return if self.is_cache() { 0 } else { self.serial() };
        }
        let hash = self.0.hash.get().unwrap_or_else(|| {
            let start = horner(self.class().hash_code(), 231, [self.parent().hash_code()].into_iter());
            let hidden = self.0.handle.get().and_then(|handle| handle.hash_code()).unwrap_or(0);
            self.0.buckets.borrow().entries.iter().fold(start.wrapping_add(32455).wrapping_add(hidden), |sum, entry| {
                let weight = entry.hash.wrapping_add(48892373);
                sum.wrapping_add(weight.wrapping_mul(weight).wrapping_mul(entry.value.hash_code()))
            })
        });
        self.0.hash.set(Some(hash));
        hash
    }

    fn same_contents(&self, other: &Table) -> bool {
        let same_handle = match (self.0.handle.get(), other.0.handle.get()) {
            (Some(left), Some(right)) => left.hash_code().is_none() || left.equals(&**right),
            (Some(only), None) | (None, Some(only)) => only.hash_code().is_none(),
            (None, None) => true,
        };
        let (left, right) = (self.0.buckets.borrow(), other.0.buckets.borrow());
        same_handle
            && left.entries.len() == right.entries.len()
            && left.entries.iter().all(|entry| {
                right.find(&entry.key, entry.hash).is_some_and(|index| right.entries[index].value == entry.value)
            })
    }
}

impl PartialEq for Table {
    fn eq(&self, other: &Table) -> bool {
        if self.is(other) {
            return true;
        }
        if self.is_mutable() || other.is_mutable() {
            return self.is_cache() && other.is_cache();
        }
        self.class() == other.class()
            && self.parent() == other.parent()
            && self.hash_code() == other.hash_code()
            && descend(|| self.same_contents(other))
    }
}

fn same_list(left: &List, right: &List) -> bool {
    Rc::ptr_eq(&left.0, &right.0) || left.special_class() == right.special_class() && descend(|| **left == **right)
}

impl Value {
    #[inline]
    pub fn hash_code(&self) -> u64 {
        match self {
            Value::Int(integer) => hash_small(*integer),
            Value::Symbol(symbol) => symbol.hash_code(),
            _ => self.computed_hash_code(),
        }
    }

    fn computed_hash_code(&self) -> u64 {
        match self {
            Value::Int(_) | Value::Symbol(_) => self.hash_code(),
            Value::Null => 333889,
            Value::False => 0,
            Value::True => 1,
            Value::Big(integer) => hash_integer(integer),
            Value::Rational(fraction) => {
                hash_integer(fraction.denom()).wrapping_mul(1299841).wrapping_add(hash_integer(fraction.numer()))
            }
            Value::Double(number) => hash_double(number.get()),
            Value::Real(float) => hash_float(float),
            Value::Complex(complex) => {
                horner(hash_float(complex.real()), 1299841, [hash_float(complex.imag())].into_iter())
            }
            Value::String(text) => hash_bytes(text),
            Value::Net(net) => horner(net.height as u64, 77, net.rows.iter().map(|row| hash_bytes(row))),
            Value::Sequence(items) => descend(|| horner(27449, 27457, items.iter().map(Value::hash_code))),
            Value::List(items) => {
                let class = items.special_class().map_or(LIST_SERIAL, Table::hash_code);
                descend(|| horner(class.wrapping_add(23407), 1299833, items.iter().map(Value::hash_code)))
            }
            Value::MutableList(list) => list.serial,
            Value::Table(table) => descend(|| table.hash_code()),
            Value::Closure(closure) => closure.serial,
            Value::Function(function) => function.serial,
            Value::Object(object) => object.data.hash_code().unwrap_or(object.serial),
        }
    }

    /// Identifies a symbol or a function, the usual keys of methods.
    #[inline]
    pub(crate) fn address(&self) -> Option<usize> {
        match self {
            Value::Symbol(symbol) => Some(Rc::as_ptr(&symbol.0).addr()),
            Value::Closure(closure) => Some(Rc::as_ptr(closure).addr()),
            Value::Function(function) => Some(Rc::as_ptr(function).addr()),
            _ => None,
        }
    }

    fn same_structure(&self, other: &Value) -> bool {
        use Value::*;
        match (self, other) {
            (Null, Null) | (False, False) | (True, True) => true,
            (Big(left), Big(right)) => left == right,
            (Rational(left), Rational(right)) => left == right,
            (Double(left), Double(right)) => left == right,
            (Real(left), Real(right)) => same_float(left, right),
            (Complex(left), Complex(right)) => {
                same_float(left.real(), right.real()) && same_float(left.imag(), right.imag())
            }
            (String(left), String(right)) => **left == **right,
            (Net(left), Net(right)) => left == right,
            (Sequence(left), Sequence(right)) | (List(left), List(right)) => same_list(left, right),
            (MutableList(left), MutableList(right)) => Rc::ptr_eq(left, right),
            (Table(left), Table(right)) => left == right,
            (Closure(left), Closure(right)) => Rc::ptr_eq(left, right),
            (Function(left), Function(right)) => Rc::ptr_eq(left, right),
            (Object(left), Object(right)) => {
                Rc::ptr_eq(left, right) || left.class == right.class && left.data.equals(&*right.data)
            }
            _ => false,
        }
    }
}

impl PartialEq for Value {
    #[inline]
    fn eq(&self, other: &Value) -> bool {
        match (self, other) {
            (Value::Int(left), Value::Int(right)) => left == right,
            (Value::Symbol(left), Value::Symbol(right)) => left == right,
            _ => self.same_structure(other),
        }
    }
}

impl Eq for Value {}

impl std::hash::Hash for Value {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        state.write_u64(self.hash_code());
    }
}
