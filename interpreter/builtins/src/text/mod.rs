//! Strings and regular expressions.

mod matching;
mod pattern;
mod strings;

pub use strings::{compare_text, concatenate};

pub fn register(vm: &mut m2k_runtime::Vm) {
    strings::register(vm);
    matching::register(vm);
}
