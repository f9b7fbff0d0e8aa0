//! `#` in its forms, and iteration.

use super::Vm;
use crate::{Body, Error, FromValue, List, Reason, Result, Value, bail};

/// The most items that a list, or bytes that a string, may have.
pub const MAX_LENGTH: usize = i32::MAX as usize;

/// The length of a list that is about to be allocated; a negative one is zero.
pub fn checked_length(length: i64) -> Result<usize> {
    let length = checked_size(length)?;
    check_room(length * size_of::<Value>()).map(|()| length)
}

/// A refusal unwinds as passing the limit would.
#[inline]
pub fn check_room(bytes: usize) -> Result<()> {
    if m2k_resources::memory::ask_for_room(bytes) { Ok(()) } else { Err(Error::interrupt()) }
}

/// The same for a string.
pub fn checked_size(length: i64) -> Result<usize> {
    if length > MAX_LENGTH as i64 {
        bail!("a length of {length} is past the limit of {MAX_LENGTH}");
    }
    check_room(length.max(0) as usize).map(|()| length.max(0) as usize)
}

/// A negative index counts from the end.
pub fn resolve_index(index: i64, length: usize) -> Result<usize> {
    position(index, length)
        .ok_or_else(|| Error::new(format!("array index {index} out of bounds 0 .. {}", length as i64 - 1)))
}

fn position(index: i64, length: usize) -> Option<usize> {
    usize::try_from(if index < 0 { index + length as i64 } else { index }).ok().filter(|index| *index < length)
}

fn integer_index(key: &Value) -> Result<i64> {
    match key {
        Value::Int(index) => Ok(*index),
        Value::Big(_) => bail!("array index out of bounds"),
        _ => bail!("array index not an integer"),
    }
}

impl Value {
    /// `#x`.
    #[inline]
    pub fn length(&self) -> Result<usize> {
        match self {
            Value::List(items) | Value::Sequence(items) => Ok(items.len()),
            Value::MutableList(list) => Ok(list.items().len()),
            Value::Table(table) => Ok(table.len()),
            Value::String(text) => Ok(text.len()),
            Value::Net(net) => Ok(net.rows.len()),
            Value::Object(object) if let Some(length) = object.data.length() => Ok(length),
            _ => bail!("expected a list, sequence, string, net, hash table, or dictionary"),
        }
    }

    /// `x#key`.
    pub fn index(&self, key: &Value) -> Result {
        let item = |items: &[Value]| Ok(items[resolve_index(integer_index(key)?, items.len())?].clone());
        let found = match self {
            Value::List(items) | Value::Sequence(items) => return item(items),
            Value::MutableList(list) => return item(&list.items()),
            Value::Table(table) => table.get(key),
            Value::Object(object) => object.data.lookup(key)?,
            Value::String(text) => match position(integer_index(key)?, text.len()) {
                Some(index) => Some(Value::string([text[index]])),
                None => bail!("string index out of bounds"),
            },
            Value::Net(net) => Some(Value::string(&net.rows[resolve_index(integer_index(key)?, net.rows.len())?])),
            _ if matches!(key, Value::Symbol(_)) => bail!("expected argument 1 to be a hash table"),
            _ => bail!("expected a list, sequence, string, net, hash table, database, or dictionary"),
        };
        found.ok_or_else(|| Reason::MissingKey(key.clone()).into())
    }

    /// `x#?key`.
    pub fn has(&self, key: &Value) -> Result<bool> {
        match (self, key) {
            (Value::Table(table), _) => Ok(table.contains(key)),
            (Value::Object(object), Value::Symbol(_)) => Ok(object.data.lookup(key).is_ok_and(|found| found.is_some())),
            (Value::Object(object), _) => Ok(object.data.lookup(key)?.is_some()),
            (Value::Null, _) | (_, Value::Symbol(_)) => Ok(false),
            _ => self.length().map(|length| matches!(key, Value::Int(index) if position(*index, length).is_some())),
        }
    }
}

/// A place in a list, or in whatever has an `iterator` method.
pub struct Items {
    source: Value,
    index: Value,
}

impl Items {
    pub fn next(&mut self, vm: &mut Vm) -> Result<Option<Value>> {
        vm.poll()?;
        vm.next_item(&self.source, &mut self.index)
    }
}

impl Vm {
    /// A type's method `supplyEntry` can give an entry that its instances compute only when it is read.
    #[cold]
    pub(super) fn supply(&mut self, container: &Value, key: &Value, missing: crate::Error) -> Result {
        let Value::Table(table) = container else { return Err(missing) };
        let Some(method) = self.lookup(&self.key("supplyEntry"), &[table.class()]) else { return Err(missing) };
        let entry = self.apply(&method, &(container.clone(), key.clone()).into())?;
        if entry == Value::Null { Err(missing) } else { Ok(entry) }
    }

    /// `container#key = value`.
    pub fn store(&self, container: &Value, key: &Value, value: &Value) -> Result<()> {
        match container {
            Value::Table(table) if table.is_mutable() => {
                self.note_hooked_variable(table, key);
                table.insert(key.clone(), value.clone());
            }
            Value::MutableList(list) => {
                let index = match integer_index(key)? {
                    index @ 0.. => checked_length(index)?,
                    index => resolve_index(index, list.items().len())?,
                };
                list.set(index, value.clone());
            }
            Value::Object(object) => object.data.store(key, value)?,
            Value::Table(_) => bail!("attempted to modify an immutable hash table"),
            Value::List(_) | Value::Sequence(_) => bail!("assignment attempted to element of immutable list"),
            _ => bail!("expected a list, hash table, database, or dictionary"),
        }
        Ok(())
    }

    pub fn iterate(&mut self, iterable: &Value) -> Result<Items> {
        Ok(Items { source: self.start_iteration(iterable)?, index: Value::Int(0) })
    }

    /// All the items of a list, or of whatever has an `iterator` method.
    pub fn items_of(&mut self, iterable: &Value) -> Result<List> {
        if let Some(list) = List::from_value(iterable) {
            return Ok(list);
        }
        let (mut items, mut found) = (self.iterate(iterable)?, Vec::new());
        while let Some(item) = items.next(self)? {
            found.push(item);
        }
        Ok(List::new(found))
    }

    /// A sequence of the items, or a function that gives the next one.
    pub(super) fn start_iteration(&mut self, iterable: &Value) -> Result {
        if let Some(list) = List::from_value(iterable) {
            return Ok(Value::Sequence(list));
        }
        let Some(method) = self.lookup(&self.global("iterator"), &[self.class_of(iterable)]) else {
            bail!("expected a list, sequence, or iterable object")
        };
        let iterator = self.apply(&method, iterable)?;
        let advance = Body::Bound(|vm, bound, _| vm.apply(&bound[0], &bound[1]), vec![self.global("next"), iterator]);
        Ok(self.native(advance))
    }

    #[inline]
    pub(super) fn next_item(&mut self, source: &Value, index: &mut Value) -> Result<Option<Value>> {
        if let (Value::Sequence(items), Value::Int(index)) = (source, index) {
            *index += 1;
            return Ok(items.get(*index as usize - 1).cloned());
        }
        let item = self.call(source, &[])?;
        Ok(Some(item).filter(|item| !matches!(item, Value::Symbol(symbol) if *symbol == self.symbol("StopIteration"))))
    }
}
