//! Work on programs that does not run them: what they need, their stages, bundles, and the user's packages.

pub mod bundle;
pub mod collection;
pub mod dependencies;
mod needs;
pub mod stages;

use anyhow::{Context, Result, anyhow};
use m2k_syntax::{Expr, Parser, SyntaxError};
use std::path::Path;

fn read(file: &Path) -> Result<String> {
    std::fs::read(file)
        .map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
        .with_context(|| format!("cannot read {}", file.display()))
}

fn located(file: &Path, error: SyntaxError) -> anyhow::Error {
    anyhow!("{}:{}:{}: {}", file.display(), error.position.line, error.position.column, error.message)
}

/// The statements of a text, up to an `end`.
fn statements(text: &str) -> impl Iterator<Item = Result<Expr, SyntaxError>> + use<> {
    let mut parser = Parser::new(text);
    let all = std::iter::from_fn(move || parser.next_statement(&mut || None).transpose());
    all.map(|statement| Ok(statement?.expr)).take_while(|expr| !matches!(expr, Ok(expr) if expr.name() == Some("end")))
}
