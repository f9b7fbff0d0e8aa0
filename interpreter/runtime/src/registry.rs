//! Defining Core's names, types and methods from Rust, and finding them again.

use crate::{Body, Builtin, Dispatch, FromValue, Method, MethodOptions, Result, Symbol, Table, Value, Vm};
use std::any::{Any, TypeId};
use std::rc::Rc;

impl Vm {
    /// Core's symbol of that name, made private if there is none.
    pub fn symbol(&self, name: &str) -> Symbol {
        self.core_private.find_or_declare(name)
    }

    /// Core's symbol of that name, as a key for a table.
    pub fn key(&self, name: &str) -> Value {
        self.symbol(name).into()
    }

    /// The value of a name in Core, whether Rust or the library defines it.
    pub fn global(&self, name: &str) -> Value {
        self.symbol(name).get()
    }

    /// The value of a variable such as `printWidth`, with an error that names it if the user has spoilt it.
    pub fn setting<T: FromValue>(&self, name: &str) -> Result<T> {
        T::from_value(&self.global(name))
            .ok_or_else(|| crate::Error::new(format!("expected {name} to be {}", T::EXPECTED)))
    }

    /// # Panics
    /// If Core has no such type yet.
    pub fn type_named(&self, name: &str) -> Table {
        Table::from_value(&self.global(name)).unwrap_or_else(|| panic!("{name} is not a type"))
    }

    pub fn call_named(&mut self, name: &str, arguments: &[Value]) -> Result {
        self.call(&self.global(name), arguments)
    }

    /// Makes a name visible to users. It is protected once the library has loaded.
    pub fn export(&self, name: &str) -> Symbol {
        let symbol = self.symbol(name);
        self.core.insert(name, &symbol);
        symbol
    }

    pub fn define(&self, name: &str, value: impl Into<Value>) -> Value {
        self.export(name);
        self.define_private(name, value)
    }

    /// For what only the library uses.
    pub fn define_private(&self, name: &str, value: impl Into<Value>) -> Value {
        let (symbol, value) = (self.symbol(name), value.into());
        value.adopt_name(&symbol);
        symbol.set(value.clone());
        value
    }

    /// An exported name that users may assign to.
    pub fn define_variable(&mut self, name: &str, value: impl Into<Value>) -> Symbol {
        let symbol = self.export(name);
        symbol.set(value.into());
        self.assignable.push(symbol.clone());
        symbol
    }

    /// Another exported name for the same symbol.
    pub fn define_synonym(&self, synonym: &str, name: &str) {
        let symbol = self.symbol(name);
        self.core_private.insert(synonym, &symbol);
        self.core.insert(synonym, &symbol);
    }

    pub fn define_type(&self, name: &str, parent: &str) -> Table {
        self.define_type_of_class(name, parent, "Type")
    }

    pub fn define_type_of_class(&self, name: &str, parent: &str, class: &str) -> Table {
        let table = Table::new(&self.type_named(class), &self.type_named(parent), true);
        self.define(name, &table);
        table
    }

    pub fn native<Shape>(&self, function: impl Builtin<Shape>) -> Value {
        Value::function(&self.classes.compiled_function, function.into_body())
    }

    /// A function that remembers `values`, and passes them to `code` before its arguments.
    pub fn bound(&self, values: impl Into<Vec<Value>>, code: fn(&mut Vm, &[Value], &[Value]) -> Result) -> Value {
        Value::function(&self.classes.function_closure, Body::Bound(code, values.into()))
    }

    /// Like `function`, for one that Macaulay2 shows as having the class `FunctionClosure`.
    pub fn closure_function<Shape>(&self, name: &str, function: impl Builtin<Shape>) {
        self.define(name, Value::function(&self.classes.function_closure, function.into_body()));
    }

    /// An exported function that does not dispatch.
    pub fn function<Shape>(&self, name: &str, function: impl Builtin<Shape>) {
        self.define(name, self.native(function));
    }

    pub fn private_function<Shape>(&self, name: &str, function: impl Builtin<Shape>) {
        self.define_private(name, self.native(function));
    }

    /// Declares a method function. `install` declares the ordinary kind by itself.
    pub fn method(&self, name: &str, method: Method) -> Value {
        self.define(name, self.method_function(method))
    }

    /// A method function that dispatches on all its arguments as one value, as `net` does.
    pub fn single_method(&self, name: &str) {
        self.method(name, Method { dispatch: Dispatch::Whole { as_type: false }, ..Method::default() });
    }

    /// A method function whose methods take `Options` first.
    pub fn method_with_options(&self, name: &str, defaults: &[(&str, Value)]) {
        let defaults = self.option_table(defaults);
        self.method(name, Method { options: MethodOptions::Defaults(defaults), ..Method::default() });
    }

    /// Declares method functions that Macaulay2 shows as having the class `CompiledFunction`.
    pub fn compiled_methods(&self, names: &str) {
        for name in names.split_whitespace() {
            self.define(name, self.native(Body::Method(Method::default())));
        }
    }

    pub fn option_table(&self, options: &[(&str, Value)]) -> Table {
        self.table_from(&self.classes.option_table, options.iter().map(|(name, value)| (self.key(name), value.clone())))
    }

    /// Installs a method for an operator or a method function.
    ///
    /// `signature` has type names separated by spaces, and `A|B` installs for both. `"_ ="` names the
    /// assignment form of an operator, whose method gets the value last, and `SPACE` is application.
    pub fn install<Shape>(&self, name: &str, signature: &str, function: impl Builtin<Shape>) {
        self.install_value(name, signature, self.native(function));
    }

    pub fn install_value(&self, name: &str, signature: &str, function: Value) {
        let key = match name.strip_suffix(" =") {
            Some(operator) => (self.key(operator), self.key("=")).into(),
            None => self.method_key(name),
        };
        let mut signatures = vec![Vec::new()];
        for choices in signature.split_whitespace() {
            let extended =
                |class| signatures.iter().map(move |start: &Vec<Table>| [start, std::slice::from_ref(&class)].concat());
            signatures = choices.split('|').map(|name| self.type_named(name)).flat_map(extended).collect();
        }
        for classes in signatures {
            self.install_method(&key, &classes, function.clone());
        }
    }

    /// Operators, and hooks such as `NewFromMethod`, are keyed by their symbol.
    fn method_key(&self, name: &str) -> Value {
        let symbol = self.symbol(name);
        if symbol.is_unassigned() && !symbol.is_protected() {
            self.method(name, Method::default())
        } else {
            symbol.get()
        }
    }

    /// Keeps one value of a crate's own type, such as the classes that it has defined.
    pub fn set_state<T: Any>(&mut self, state: T) {
        self.state.insert(TypeId::of::<T>(), Rc::new(state));
    }

    /// # Panics
    /// If `set_state` has not been given a `T`.
    pub fn state<T: Any>(&self) -> Rc<T> {
        let state = self.state.get(&TypeId::of::<T>()).and_then(|state| state.clone().downcast().ok());
        state.unwrap_or_else(|| panic!("no state of type {}", std::any::type_name::<T>()))
    }
}
