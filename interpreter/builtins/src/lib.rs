//! The built-ins that the language cannot do without: lists, tables, strings, functions, and running programs.

mod collections;
mod integers;
mod program;
mod text;

pub use collections::{make_set, sorted};
pub use program::*;
pub use text::{compare_text, concatenate};

use m2k_runtime::Vm;

pub fn register(vm: &mut Vm) {
    program::register(vm);
    integers::register(vm);
    collections::register(vm);
    text::register(vm);
}
