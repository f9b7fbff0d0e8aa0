//! Reads Macaulay2 source, one statement at a time, into trees.

mod lexer;
mod operator;
mod parser;
mod tree;

pub use lexer::{MAX_PRECISION, MoreInput, tokens};
pub use operator::{Operator, SYNONYMS};
pub use parser::Parser;
pub use tree::*;
