//! The parts of a running program: symbols, types, functions, errors, output, and reading and running source.

mod break_loop;
mod classes;
mod clock;
mod console;
mod errors;
mod evaluation;
mod finalizers;
mod functions;
mod indexed_variables;
mod loading;
mod operator_defaults;
mod output;
mod packages;
mod profiler;
mod reflection;
mod symbols;
mod syntax;
mod top_level;

pub use break_loop::{OuterDebugger, debug_with};
pub use console::{Console, capture_output, flush_console, write_error, write_output};
pub use errors::{as_failure, report, warn};
pub use evaluation::{Reader, evaluate, statements_under_way};
pub use loading::{BundledPackages, Substitutes, find_in, load_file};
pub use output::{Channel, File};
pub use packages::finish_core;
pub use symbols::completions;
pub use top_level::{cell_locals, interact, run_cell};

pub fn register(vm: &mut m2k_runtime::Vm) {
    vm.single_method("options");
    vm.single_method("use");
    operator_defaults::register(vm);
    symbols::register(vm);
    classes::register(vm);
    functions::register(vm);
    errors::register(vm);
    output::register(vm);
    console::register(vm);
    clock::register(vm);
    evaluation::register(vm);
    loading::register(vm);
    top_level::register(vm);
    break_loop::register(vm);
    profiler::register(vm);
    indexed_variables::register(vm);
    packages::register(vm);
    reflection::register(vm);
    syntax::register(vm);
    finalizers::register(vm);
}
