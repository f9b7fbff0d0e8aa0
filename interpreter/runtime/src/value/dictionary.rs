//! Dictionaries, which map names to symbols.

use super::{Native, Source, Symbol, SymbolBody, Text, Value};
use crate::{FromValue, Result, bail};
use indexmap::IndexMap;
use m2k_syntax::Span;
use rustc_hash::FxBuildHasher;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

#[derive(Default)]
pub struct Dictionary {
    symbols: RefCell<IndexMap<Rc<str>, Symbol, FxBuildHasher>>,
    pub local: bool,
    /// New symbols are not made in it.
    pub protected: Cell<bool>,
}

impl Dictionary {
    pub fn local() -> Dictionary {
        Dictionary { local: true, ..Dictionary::default() }
    }

    pub fn find(&self, name: &str) -> Option<Symbol> {
        self.symbols.borrow().get(name).cloned()
    }

    pub fn insert(&self, name: &str, symbol: &Symbol) {
        let name = if name == symbol.name() { symbol.body().name.clone() } else { name.into() };
        self.symbols.borrow_mut().insert(name, symbol.clone());
    }

    /// Makes a symbol, which hides any other of that name here.
    pub fn declare(&self, name: &str, origin: Option<(Rc<Source>, Span)>) -> Symbol {
        let symbol = Symbol::new(SymbolBody::new(name, self.local, origin));
        self.insert(name, &symbol);
        symbol
    }

    pub fn find_or_declare(&self, name: &str) -> Symbol {
        self.find(name).unwrap_or_else(|| self.declare(name, None))
    }

    pub fn remove(&self, name: &str) -> Option<Symbol> {
        self.symbols.borrow_mut().swap_remove(name)
    }

    /// Removes the symbol under all its names.
    pub fn erase(&self, symbol: &Symbol) {
        self.symbols.borrow_mut().retain(|_, other| other != symbol);
    }

    pub fn entries(&self) -> Vec<(Rc<str>, Symbol)> {
        self.symbols.borrow().iter().map(|(name, symbol)| (name.clone(), symbol.clone())).collect()
    }
}

impl Native for Dictionary {
    fn length(&self) -> Option<usize> {
        Some(self.symbols.borrow().len())
    }

    fn lookup(&self, key: &Value) -> Result<Option<Value>> {
        let Some(name) = Text::from_value(key) else { bail!("expected key for dictionary to be a string") };
        Ok(self.find(&name.as_str()).map(Value::Symbol))
    }

    fn store(&self, key: &Value, value: &Value) -> Result<()> {
        let (Value::String(name), Value::Symbol(symbol)) = (key, value) else {
            bail!("expected a string and a symbol for an entry of a dictionary")
        };
        if self.protected.get() {
            bail!("attempted to create symbol in protected dictionary");
        }
        self.insert(&name.as_str(), symbol);
        Ok(())
    }
}
