//! The values of the language.

mod buckets;
mod collector;
pub(crate) mod depth;
mod dictionary;
mod double;
mod function;
mod identity;
mod list;
mod net;
mod object;
mod symbol;
mod table;

pub use collector::{collect_cycles, free_all_values};
pub use dictionary::Dictionary;
pub use double::Double;
pub use function::{Body, Closure, Code, Function, NativeCode, Routine, Source};
pub use list::{List, MutableList};
pub use net::{Net, Text, display_width};
pub use object::{Handle, Native, Object};
pub use symbol::{Symbol, SymbolBody};
pub use table::Table;
pub(crate) use table::method_epoch;

use rug::{Complex, Float, Integer, Rational};
use std::cell::{Cell, RefCell};
use std::mem::forget;
use std::rc::Rc;

/// Two words. Equality and hashing are those of `===`.
///
/// Every payload is one word, so that the compiler passes values in registers, and all zeros is `Null`.
#[derive(Default)]
#[repr(u64)]
pub enum Value {
    #[default]
    Null = 0,
    False,
    True,
    Int(i64),
    Double(Double),
    /// Never fits an `i64`: make one with `Value::from`.
    Big(Rc<Integer>),
    Rational(Rc<Rational>),
    /// Never fits a `Double`: make one with `Value::from`.
    Real(Rc<Float>),
    Complex(Rc<Complex>),
    String(Text),
    Net(Rc<Net>),
    Symbol(Symbol),
    Sequence(List),
    /// Any immutable `BasicList` but a sequence.
    List(List),
    MutableList(Rc<MutableList>),
    Table(Table),
    Closure(Rc<Closure>),
    Function(Rc<Function>),
    Object(Rc<Object>),
}

/// Copying what owns nothing is inline, and needs no jump.
impl Clone for Value {
    #[inline(always)]
    fn clone(&self) -> Value {
        if !self.is_immediate() {
            self.share();
        }
        // SAFETY: the copy owns nothing, or the reference that `share` has counted.
        unsafe { std::ptr::read(self) }
    }
}

/// The variable whose name a type, function or the like prints as.
pub type NameSlot = RefCell<Option<Symbol>>;

thread_local! {
    static NEXT_SERIAL: Cell<u64> = const { Cell::new(2_000_000) };
}

/// A number that no other object has. Mutable things hash to theirs.
pub fn next_serial() -> u64 {
    NEXT_SERIAL.replace(NEXT_SERIAL.get() + 1)
}

impl Value {
    pub fn list(items: impl Into<Vec<Value>>) -> Value {
        Value::List(List::new(items.into()))
    }

    pub fn sequence(items: impl Into<Vec<Value>>) -> Value {
        Value::Sequence(List::new(items.into()))
    }

    pub fn string(bytes: impl AsRef<[u8]>) -> Value {
        Value::String(Text::new(bytes.as_ref()))
    }

    /// What a function gets as its one argument when it is called with `arguments`.
    pub fn pack(arguments: &[Value]) -> Value {
        match arguments {
            [single] => single.clone(),
            _ => Value::sequence(arguments),
        }
    }

    /// The separate arguments of a call, whether they came one by one or as a single sequence.
    #[inline]
    pub fn unpack(arguments: &[Value]) -> &[Value] {
        if let [single] = arguments { single.spread() } else { arguments }
    }

    /// The items of a sequence, or else the value alone.
    pub fn spread(&self) -> &[Value] {
        match self {
            Value::Sequence(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    /// It owns nothing, so it need not be dropped.
    #[inline(always)]
    pub fn is_immediate(&self) -> bool {
        matches!(self, Value::Null | Value::False | Value::True | Value::Int(_) | Value::Double(_))
    }

    /// Counts one more reference to what the value points to.
    #[inline(always)]
    fn share(&self) {
        match self {
            Value::Null | Value::False | Value::True | Value::Int(_) | Value::Double(_) => {}
            Value::Big(shared) => forget(shared.clone()),
            Value::Rational(shared) => forget(shared.clone()),
            Value::Real(shared) => forget(shared.clone()),
            Value::Complex(shared) => forget(shared.clone()),
            Value::String(shared) => forget(shared.clone()),
            Value::Net(shared) => forget(shared.clone()),
            Value::Symbol(shared) => forget(shared.clone()),
            Value::Sequence(shared) | Value::List(shared) => forget(shared.clone()),
            Value::MutableList(shared) => forget(shared.clone()),
            Value::Table(shared) => forget(shared.clone()),
            Value::Closure(shared) => forget(shared.clone()),
            Value::Function(shared) => forget(shared.clone()),
            Value::Object(shared) => forget(shared.clone()),
        }
    }

    /// Assigns without a call to the destructor in the common case.
    #[inline(always)]
    pub fn set(&mut self, value: Value) {
        if self.is_immediate() {
            forget(std::mem::replace(self, value));
        } else {
            *self = value;
        }
    }

    /// Moves the value out word by word: reading both at once stalls the processor just after they were written.
    #[inline(always)]
    pub fn take(&mut self) -> Value {
        if let Value::Int(integer) = self { Value::Int(*integer) } else { std::mem::take(self) }
    }

    /// `clone`, without a call for a small integer.
    #[inline(always)]
    pub fn duplicate(&self) -> Value {
        if let Value::Int(integer) = self { Value::Int(*integer) } else { self.clone() }
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Value::Null)
    }

    pub fn is_integer(&self) -> bool {
        matches!(self, Value::Int(_) | Value::Big(_))
    }

    pub fn is_function(&self) -> bool {
        matches!(self, Value::Closure(_) | Value::Function(_))
    }

    pub fn as_bool(&self) -> Option<bool> {
        match self {
            Value::True => Some(true),
            Value::False => Some(false),
            _ => None,
        }
    }

    pub fn as_table(&self) -> Option<&Table> {
        match self {
            Value::Table(table) => Some(table),
            _ => None,
        }
    }

    /// The items of a sequence or an immutable list.
    pub fn items(&self) -> Option<&[Value]> {
        match self {
            Value::List(items) | Value::Sequence(items) => Some(items),
            _ => None,
        }
    }

    /// The Rust value inside an object, or in the hidden slot of a table.
    pub fn native<T: Native>(&self) -> Option<&T> {
        match self {
            Value::Object(object) => object.get(),
            Value::Table(table) => table.handle(),
            _ => None,
        }
    }

    pub fn name_slot(&self) -> Option<&NameSlot> {
        match self {
            Value::Table(table) => Some(table.name_slot()),
            Value::Closure(closure) => Some(&closure.name),
            Value::Function(function) => Some(&function.name),
            Value::Object(object) => Some(&object.name),
            _ => None,
        }
    }

    pub fn name(&self) -> Option<Symbol> {
        self.name_slot()?.borrow().clone()
    }

    /// Gives the value a name if it can have one and has none.
    pub fn adopt_name(&self, symbol: &Symbol) {
        if let Some(slot) = self.name_slot() {
            slot.borrow_mut().get_or_insert_with(|| symbol.clone());
        }
    }
}
