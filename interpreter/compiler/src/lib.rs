//! Binds a statement's names and converts it to bytecode for a register machine.
//!
//! Names that the statement does not declare stay symbolic: the runtime links them just before it runs.

mod assignment;
mod bytecode;
mod control;
mod emitter;
mod expression;
mod function;
mod listing;
mod loops;
mod scope;

pub use bytecode::*;
pub use listing::{bindings, listing};

use emitter::{Compiler, Survey};
use m2k_syntax::{Expr, SyntaxError};

type Result<T = ()> = std::result::Result<T, SyntaxError>;

/// Compiles one top-level statement.
pub fn compile(statement: &Expr) -> Result<Unit> {
    compile_as(statement, false)
}

/// The library's `try` and `??` catch less than a program's, so that a fallback cannot hide a failed computation.
pub fn compile_for_library(statement: &Expr) -> Result<Unit> {
    compile_as(statement, true)
}

fn compile_as(statement: &Expr, is_library: bool) -> Result<Unit> {
    // Which locals are captured, and how many registers they take, is known only after a first pass.
    let (unit, survey) = Compiler::new(Survey::default(), is_library).statement(statement)?;
    if survey.is_empty() {
        return Ok(unit);
    }
    Ok(Compiler::new(survey, is_library).statement(statement)?.0)
}
