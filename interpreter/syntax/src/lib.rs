//! Reads Macaulay2 source, one statement at a time, into trees.

mod lexer;
mod operator;
mod parser;
mod tree;

pub use lexer::MoreInput;
pub use operator::{Operator, SYNONYMS};
pub use parser::Parser;
pub use tree::*;
