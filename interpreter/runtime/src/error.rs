//! Errors, and the other ways in which evaluation unwinds.

use crate::{Native, Source, Value};
use m2k_syntax::{Operator, Position, SyntaxError};
use std::rc::Rc;

pub type Result<T = Value> = std::result::Result<T, Error>;

/// Returns an error with a formatted message.
#[macro_export]
macro_rules! bail {
    ($($message:tt)+) => { return Err($crate::Error::new(format!($($message)+))) };
}

/// Boxed, so that a `Result` fits in two machine registers.
pub struct Error(pub Box<Unwind>);

pub enum Unwind {
    Failure(Failure),
    /// `try` does not catch it, unless an alarm raised it.
    Interrupt,
    Break(Value),
    Continue(Option<Value>),
    Throw(Value),
    /// `return` outside any function.
    Return(Value),
    /// `step`, with its count, or with `None` `finish`.
    Step(Option<Value>),
    Exit(i32),
    Restart,
}

#[derive(Clone)]
pub struct Location {
    pub source: Rc<Source>,
    pub position: Position,
}

#[derive(Clone)]
pub struct Failure {
    pub reason: Reason,
    /// The calls that were under way outside the library, innermost first.
    pub trace: Vec<Location>,
    /// Its message has been shown, as happens on entering the break loop.
    pub reported: bool,
}

/// Operands stay values until the message is wanted: most such errors are caught, and operands can be huge.
#[derive(Clone)]
pub enum Reason {
    Message(String),
    /// An alarm or a lack of stack, which says nothing about the operands.
    Circumstance(String),
    /// An instance of `Error`.
    Raised(Value),
    MissingKey(Value),
    NoOperatorMethod {
        operator: Operator,
        operands: Vec<Value>,
        assignment: bool,
    },
    NoMethod {
        function: Value,
        arguments: Vec<Value>,
    },
}

impl Native for Failure {}

impl Failure {
    pub fn is_lasting(&self) -> bool {
        match &self.reason {
            Reason::Circumstance(_) => false,
            Reason::Raised(value) => value.native::<Failure>().is_none_or(Failure::is_lasting),
            _ => true,
        }
    }
}

impl Error {
    #[cold]
    pub fn new(message: impl Into<String>) -> Error {
        Reason::Message(message.into()).into()
    }

    #[cold]
    pub fn circumstance(message: impl Into<String>) -> Error {
        Reason::Circumstance(message.into()).into()
    }

    pub fn interrupt() -> Error {
        Unwind::Interrupt.into()
    }

    #[cold]
    pub fn out_of_memory() -> Error {
        let megabytes = m2k_resources::memory::limit() >> 20;
        Error::new(format!("out of memory: the limit is {megabytes} MB; --memory-limit or M2K_MEMORY_LIMIT sets it"))
    }

    pub fn syntax(error: SyntaxError, source: &Rc<Source>) -> Error {
        let trace = vec![Location { source: source.clone(), position: error.position }];
        Unwind::Failure(Failure { reason: Reason::Message(error.message), trace, reported: false }).into()
    }
}

impl From<Unwind> for Error {
    #[cold]
    fn from(unwind: Unwind) -> Error {
        Error(Box::new(unwind))
    }
}

impl From<Reason> for Error {
    #[cold]
    fn from(reason: Reason) -> Error {
        Unwind::Failure(Failure { reason, trace: Vec::new(), reported: false }).into()
    }
}

/// Lets `?` turn the errors of libraries into errors of the language.
impl<E: std::error::Error> From<E> for Error {
    fn from(error: E) -> Error {
        Error::new(error.to_string())
    }
}

impl std::fmt::Debug for Error {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match &*self.0 {
            Unwind::Failure(Failure { reason: Reason::Message(message) | Reason::Circumstance(message), .. }) => {
                formatter.write_str(message)
            }
            _ => formatter.write_str("an error whose message needs the interpreter"),
        }
    }
}

impl std::fmt::Display for Location {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{}:{}:{}", self.source.name, self.position.line, self.position.column)
    }
}
