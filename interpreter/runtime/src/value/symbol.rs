//! Symbols. A symbol is a variable: globals, a file's locals and captured locals all hold their value in one.

use super::identity::hash_bytes;
use super::{Native, Source, Value, collector, next_serial};
use m2k_syntax::Span;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

#[derive(Clone)]
pub struct Symbol(pub(super) Rc<SymbolData>);

pub(super) struct SymbolData {
    pub value: RefCell<Value>,
    body: Rc<SymbolBody>,
    protected: Cell<bool>,
    /// Assigning to it takes more than a store, whatever the values are.
    watched: Cell<bool>,
    tracked: Cell<bool>,
}

/// What the symbols for one local variable share across calls of its function.
pub struct SymbolBody {
    pub name: Rc<str>,
    pub local: bool,
    pub keyword: bool,
    pub serial: u64,
    /// Where it was first mentioned.
    pub origin: Option<(Rc<Source>, Span)>,
    hash: u64,
}

impl Native for Rc<SymbolBody> {
    fn hash_code(&self) -> Option<u64> {
        Some(self.hash)
    }

    fn equals(&self, other: &dyn Native) -> bool {
        other.downcast().is_some_and(|other| Rc::ptr_eq(self, other))
    }
}

impl SymbolBody {
    pub fn new(name: &str, local: bool, origin: Option<(Rc<Source>, Span)>) -> SymbolBody {
        let hash = hash_bytes(name.as_bytes()) + 9898989;
        SymbolBody { name: name.into(), local, keyword: false, serial: next_serial(), origin, hash }
    }
}

impl Symbol {
    #[inline]
    pub fn with_value(body: Rc<SymbolBody>, value: Value) -> Symbol {
        let (protected, watched, tracked) = Default::default();
        Symbol(Rc::new(SymbolData { value: RefCell::new(value), body, protected, watched, tracked }))
    }

    /// A global starts out with itself as its value, and a local with null.
    pub fn new(body: SymbolBody) -> Symbol {
        let symbol = Symbol::with_value(Rc::new(body), Value::Null);
        if !symbol.body().local {
            symbol.set(symbol.clone().into());
            collector::note_global(Rc::downgrade(&symbol.0));
        }
        symbol
    }

    pub fn body(&self) -> &Rc<SymbolBody> {
        &self.0.body
    }

    pub fn name(&self) -> &str {
        &self.0.body.name
    }

    #[inline]
    pub fn hash_code(&self) -> u64 {
        self.0.body.hash
    }

    #[inline(always)]
    pub fn get(&self) -> Value {
        self.0.value.borrow().duplicate()
    }

    #[inline(always)]
    pub(crate) fn exceeds(&self, bound: usize) -> bool {
        matches!(*self.0.value.borrow(), Value::Int(integer) if integer > bound as i64)
    }

    /// Stores without regard to protection or hooks; `Vm::assign` minds them.
    #[inline]
    pub fn set(&self, value: Value) {
        if self.0.body.local {
            collector::note_store(&self.0.tracked, &value, || collector::Suspect::Symbol(Rc::downgrade(&self.0)));
        }
        self.0.value.replace(value).set(Value::Null);
    }

    /// Replaces one small integer with another, if that is all there is to do.
    #[inline(always)]
    pub(crate) fn set_quickly(&self, integer: i64) -> bool {
        match &mut *self.0.value.borrow_mut() {
            Value::Int(old) if !self.0.watched.get() => *old = integer,
            _ => return false,
        }
        true
    }

    pub fn is_unassigned(&self) -> bool {
        matches!(&*self.0.value.borrow(), Value::Symbol(value) if value == self)
    }

    pub fn is_protected(&self) -> bool {
        self.0.protected.get()
    }

    pub fn protect(&self) {
        self.0.protected.set(true);
        self.watch();
    }

    /// Makes assignments consult `globalAssignmentHooks`.
    pub fn watch(&self) {
        self.0.watched.set(true);
    }

    pub(crate) fn is_watched(&self) -> bool {
        self.0.watched.get()
    }
}

impl PartialEq for Symbol {
    #[inline]
    fn eq(&self, other: &Symbol) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}
