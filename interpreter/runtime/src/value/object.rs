//! Rust values as values of the language: files, dictionaries, ring elements and so on.

use super::{NameSlot, Table, Value, next_serial};
use crate::{Result, bail};
use std::any::Any;
use std::marker::PhantomData;
use std::rc::Rc;

/// By default an object equals only itself and is no container.
pub trait Native: Any {
    /// For a type with `equals`.
    fn hash_code(&self) -> Option<u64> {
        None
    }

    /// `===`, asked only of objects of one class.
    fn equals(&self, _other: &dyn Native) -> bool {
        false
    }

    /// Shows the cycle collector each value that this object alone holds a reference to.
    fn trace(&self, _visit: &mut dyn FnMut(&Value)) {}

    /// `#x`.
    fn length(&self) -> Option<usize> {
        None
    }

    /// `x#key` and `x#?key`.
    fn lookup(&self, _key: &Value) -> Result<Option<Value>> {
        bail!("expected a list, sequence, string, net, hash table, database, or dictionary")
    }

    /// `x#key = value`.
    fn store(&self, _key: &Value, _value: &Value) -> Result<()> {
        bail!("expected a list, hash table, database, or dictionary")
    }
}

impl dyn Native {
    pub fn downcast<T: Native>(&self) -> Option<&T> {
        (self as &dyn Any).downcast_ref()
    }
}

pub struct Object {
    pub class: Table,
    pub serial: u64,
    pub name: NameSlot,
    pub data: Box<dyn Native>,
}

impl Object {
    pub fn get<T: Native>(&self) -> Option<&T> {
        self.data.downcast()
    }
}

/// An object that is known to hold a `T`.
pub struct Handle<T>(Rc<Object>, PhantomData<T>);

impl<T: Native> Handle<T> {
    pub fn new(class: &Table, data: T) -> Handle<T> {
        let object =
            Object { class: class.clone(), serial: next_serial(), name: NameSlot::default(), data: Box::new(data) };
        Handle(Rc::new(object), PhantomData)
    }

    pub fn of(object: &Rc<Object>) -> Option<Handle<T>> {
        object.get::<T>().map(|_| Handle(object.clone(), PhantomData))
    }

    pub fn class(&self) -> &Table {
        &self.0.class
    }
}

impl<T> Clone for Handle<T> {
    fn clone(&self) -> Handle<T> {
        Handle(self.0.clone(), PhantomData)
    }
}

impl<T: Native> std::ops::Deref for Handle<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.0.get().expect("checked when the handle was made")
    }
}

impl<T> From<Handle<T>> for Value {
    fn from(handle: Handle<T>) -> Value {
        Value::Object(handle.0)
    }
}

impl Value {
    pub fn object(class: &Table, data: impl Native) -> Value {
        Handle::new(class, data).into()
    }
}
