//! Functions: closures over bytecode, and functions written in Rust.

use super::{NameSlot, Native, Symbol, SymbolBody, Table, Value, next_serial};
use crate::{Method, Result, Vm};
use m2k_compiler::{Cell, Handler, Instruction, Packed};
use m2k_syntax::{Position, Span};
use smallvec::SmallVec;
use std::borrow::Cow;
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

/// A file, cell or string of code.
pub struct Source {
    pub name: String,
    /// It grows while an interactive source is read.
    pub text: RefCell<Cow<'static, str>>,
    /// Errors inside the library are reported at the user's call.
    pub library: bool,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<Cow<'static, str>>) -> Rc<Source> {
        Rc::new(Source { name: name.into(), text: RefCell::new(text.into()), library: false })
    }
}

/// A compiled function whose names have been linked.
pub struct Code {
    pub arity: Option<u32>,
    pub source: Rc<Source>,
    pub span: Span,
    pub(crate) registers: usize,
    pub(crate) links: Rc<[Symbol]>,
    pub(crate) captures: Vec<Cell>,
    pub(crate) routine: OnceCell<Routine>,
    /// What `routine` is made from at the first call, with the precision for its real literals.
    pub(crate) packed: Option<(Packed, u32)>,
}

/// The part of [`Code`] that only a call needs.
pub struct Routine {
    pub instructions: Vec<Instruction>,
    pub(crate) positions: Vec<Position>,
    pub(crate) restarts: Vec<u32>,
    pub(crate) constants: Vec<Value>,
    pub(crate) handlers: Vec<Handler>,
    /// With each, whether its register holds a symbol rather than the value.
    pub(crate) locals: Vec<(Rc<SymbolBody>, bool)>,
    pub(crate) functions: Vec<Rc<Code>>,
}

impl Native for Rc<Code> {
    fn hash_code(&self) -> Option<u64> {
        Some(u64::from(self.span.start.line) * 1009 + u64::from(self.span.start.column))
    }

    fn equals(&self, other: &dyn Native) -> bool {
        other.downcast().is_some_and(|other| Rc::ptr_eq(self, other))
    }
}

pub struct Closure {
    pub code: Rc<Code>,
    pub captures: SmallVec<Symbol, 2>,
    pub serial: u64,
    pub name: NameSlot,
}

impl Closure {
    pub(crate) fn new(code: Rc<Code>, captures: SmallVec<Symbol, 2>) -> Rc<Closure> {
        Rc::new(Closure { code, captures, serial: next_serial(), name: NameSlot::default() })
    }
}

/// One argument is passed as it is, even a sequence; any other number stands for a sequence written out.
pub type NativeCode = Rc<dyn Fn(&mut Vm, &[Value]) -> Result>;

#[derive(Clone)]
pub enum Body {
    Native(NativeCode),
    /// Acts as `options -> arguments -> …`; the code gets the options, then the arguments.
    NativeWithOptions(NativeCode),
    /// The code gets the values, which the cycle collector can see, then the arguments.
    Bound(fn(&mut Vm, &[Value], &[Value]) -> Result, Vec<Value>),
    /// `defaults >> function`; without defaults it takes any option.
    WithOptions(Option<Table>, Value),
    Method(Method),
    /// Another function under a new class.
    Alias(Value),
}

pub struct Function {
    pub class: Table,
    pub body: Body,
    pub serial: u64,
    pub name: NameSlot,
}

impl Value {
    pub fn function(class: &Table, body: Body) -> Value {
        Value::Function(Rc::new(Function {
            class: class.clone(),
            body,
            serial: next_serial(),
            name: NameSlot::default(),
        }))
    }

    pub fn function_body(&self) -> Option<&Body> {
        match self {
            Value::Function(function) => Some(&function.body),
            _ => None,
        }
    }
}
