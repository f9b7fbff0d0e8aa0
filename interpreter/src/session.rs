//! What a terminal or a notebook can ask of the interpreter.

use crate::advice;
use crate::debugger::{self, Debugger, Inspector};
use m2k_builtins as builtins;
use m2k_runtime::{Error, Host, Location, Result as Outcome, Source, Symbol, Unwind, Value, Vm};
use m2k_syntax::Parser;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

#[derive(Clone)]
pub struct Options {
    pub print_width: Option<usize>,
    pub stop_on_error: bool,
    /// An error inside a call enters the break loop.
    pub debug: bool,
    pub backtrace: bool,
    pub randomize: bool,
    pub load_init_file: bool,
    /// The folders in `~/.Macaulay2` are on the `path`.
    pub personal: bool,
    pub command_line: Vec<String>,
    pub script_command_line: Vec<String>,
    /// Where to read the library from, instead of the embedded image.
    pub library_dir: Option<PathBuf>,
    /// Input is written back after its prompt, since it does not come from a terminal.
    pub echo_input: bool,
    /// In a bundle: the folders to search, and the files that stand for those which it names by their whole path.
    pub bundled: Option<(Vec<PathBuf>, HashMap<PathBuf, PathBuf>)>,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            print_width: None,
            stop_on_error: false,
            debug: true,
            backtrace: true,
            randomize: true,
            load_init_file: true,
            personal: true,
            command_line: Vec::new(),
            script_command_line: Vec::new(),
            library_dir: None,
            echo_input: false,
            bundled: None,
        }
    }
}

/// Why a request did not run to its end.
#[derive(Debug)]
pub enum Stop {
    Error(Failure),
    Exit(i32),
    Restart,
}

#[derive(Debug, Default)]
pub struct Failure {
    pub message: String,
    pub interrupted: bool,
    /// The line and column in the cell, from 1.
    pub position: Option<(u32, u32)>,
    /// A line for each call that led to the error, innermost first.
    pub traceback: Vec<String>,
    /// For an error in a cell, lines that suggest what was meant.
    pub hints: Vec<String>,
}

pub enum Completeness {
    Complete,
    Incomplete,
    Invalid,
}

/// It must stay on one thread, whose stack should be large: deep values are walked recursively.
pub struct Session {
    /// Paused tasks refer to it, so it must not move.
    vm: Box<Vm>,
    echo_input: bool,
}

impl Session {
    pub fn new(options: Options, host: Box<dyn Host>, interrupt: Arc<AtomicBool>) -> Result<Session, Stop> {
        let mut session = Session { vm: Box::new(Vm::new(host, interrupt)), echo_input: options.echo_input };
        crate::register_builtins(&mut session.vm);
        session.reporting(|vm| start(vm, &options))?;
        if options.load_init_file {
            match session.reporting(|vm| vm.call_named("loadInitFile", &[]).map(drop)) {
                Err(Stop::Error(_)) if !options.stop_on_error => {}
                result => result?,
            }
        }
        Ok(session)
    }

    /// Errors are returned, not printed. Positions in the cell will carry `name`.
    pub fn execute_cell(&mut self, name: &str, code: &str, debugger: Option<Rc<dyn Debugger>>) -> Result<(), Stop> {
        let source = Source::new(name, code.to_owned());
        debugger::attach(&mut self.vm, debugger);
        let result = self.vm.catch_panics(|vm| builtins::run_cell(vm, source.clone()));
        debugger::attach(&mut self.vm, None);
        self.vm.pending_alarm = None;
        let result = builtins::flush_console(&mut self.vm).and(result);
        result.map_err(|error| self.stop(error, Some(&source), builtins::as_failure))
    }

    pub fn inspector(&mut self) -> Inspector<'_> {
        Inspector(&mut self.vm)
    }

    /// Whether the values of cells come with LaTeX and HTML.
    pub fn set_typesetting(&mut self, typeset: bool) {
        self.vm.symbol("notebookTypesets").set(typeset.into());
    }

    /// The text of an expression's value. It takes no output number, and errors are returned, not printed.
    pub fn text_of(&mut self, code: &str) -> Result<String, Stop> {
        let result = self.vm.catch_panics(|vm| builtins::evaluate(vm, code).and_then(|value| vm.net(&value)));
        let result = builtins::flush_console(&mut self.vm).and(result);
        result.map(|net| net.to_string()).map_err(|error| self.stop(error, None, builtins::as_failure))
    }

    pub fn evaluate(&mut self, code: &str) -> Result<(), Stop> {
        self.reporting(|vm| builtins::evaluate(vm, code).map(drop))
    }

    pub fn load(&mut self, path: &Path) -> Result<(), Stop> {
        self.reporting(|vm| builtins::load_file(vm, path))
    }

    /// The loop at the `i1 :` prompt, over the host's lines.
    pub fn interact(&mut self) -> Result<(), Stop> {
        let echo = self.echo_input;
        self.reporting(|vm| builtins::interact(vm, echo))
    }

    pub fn complete(&mut self, prefix: &str) -> Vec<String> {
        let mut dictionaries = self.vm.dictionary_path().unwrap_or_default();
        dictionaries.push(builtins::cell_locals(&self.vm));
        builtins::completions(&dictionaries, prefix)
    }

    /// What a name means in a cell.
    fn visible(&self, name: &str) -> Option<Symbol> {
        builtins::cell_locals(&self.vm).find(name).or_else(|| self.vm.find_global(name).ok()?)
    }

    pub fn package_names(&self) -> Vec<String> {
        crate::packages::names(&self.vm).into_iter().collect()
    }

    pub fn search_path(&self) -> Vec<PathBuf> {
        self.vm.setting::<Vec<String>>("path").unwrap_or_default().into_iter().map(PathBuf::from).collect()
    }

    /// Those that need no file.
    pub fn built_in_packages(&mut self) -> Vec<String> {
        let bundled = crate::library::bundled_packages(&self.vm).into_iter().map(|(name, _)| name);
        self.lines_about("packagesOfCore", Value::Null).into_iter().chain(bundled).collect()
    }

    /// The options of the function that a variable holds.
    pub fn option_names(&mut self, function: &str) -> Vec<String> {
        let Some(symbol) = self.visible(function) else { return Vec::new() };
        self.lines_about("optionNames", symbol.get())
    }

    /// Asks a function of the library. If it fails there is nothing to tell.
    fn lines_about(&mut self, question: &str, value: Value) -> Vec<String> {
        self.vm.catch_panics(|vm| vm.call_named(question, &[value])?.to()).unwrap_or_default()
    }

    /// Markdown about a name: its page in the manual, or else the class and beginning of its value.
    pub fn inspect(&mut self, name: &str) -> Option<String> {
        let symbol = self.visible(name)?;
        let page = m2k_printing::manual_page(symbol.name()).filter(|_| self.vm.symbol(symbol.name()) == symbol);
        let usage = self.lines_about("usageLines", symbol.get()).join("\n    ");
        let usage = if usage.is_empty() { usage } else { format!("\n\nSignatures and options:\n\n    {usage}") };
        let text = page.map(str::to_owned).or_else(|| {
            let class = self.vm.class_of(&symbol.get()).into();
            let class = self.vm.catch_panics(|vm| vm.to_string(&class)).ok()?;
            // Indented lines are code in Markdown, whatever they hold.
            let summary = self.lines_about("summaryLines", symbol.get()).join("\n    ");
            Some(format!("`{name}` : `{class}`\n\n    {summary}"))
        })?;
        Some(text + &usage)
    }

    pub fn is_complete(code: &str) -> Completeness {
        let mut parser = Parser::new(code);
        loop {
            match parser.next_statement(&mut || None) {
                Ok(Some(statement)) if statement.expr.name() != Some("end") => {}
                Ok(_) => return Completeness::Complete,
                Err(error) if error.incomplete => return Completeness::Incomplete,
                Err(_) => return Completeness::Invalid,
            }
        }
    }

    /// Runs the functions given to `addEndFunction`. Their errors are printed, and there is nothing left to stop.
    /// Before a restart all values are freed too; before an exit that would only take time.
    pub fn finish(mut self, restarting: bool) {
        let _ = self.reporting(|vm| vm.call_named("runEndFunctions", &[]).map(drop));
        let _ = self.reporting(m2k_system::finish);
        if restarting {
            drop(self);
            m2k_runtime::free_all_values();
        }
    }

    fn reporting(&mut self, run: impl FnOnce(&mut Vm) -> Outcome<()>) -> Result<(), Stop> {
        let result = self.vm.catch_panics(run).map_err(|error| self.stop(error, None, builtins::report));
        let _ = builtins::flush_console(&mut self.vm);
        result
    }

    fn stop(
        &mut self,
        error: Error,
        cell: Option<&Rc<Source>>,
        settle: fn(&mut Vm, Error) -> Outcome<m2k_runtime::Failure>,
    ) -> Stop {
        let error = self.vm.settle_interrupt(error);
        let interrupted = matches!(*error.0, Unwind::Interrupt);
        let failure = match settle(&mut self.vm, error).map_err(|error| *error.0) {
            Ok(failure) => failure,
            Err(Unwind::Exit(status)) => return Stop::Exit(status),
            Err(_) => return Stop::Restart,
        };
        let in_cell = failure.trace.iter().find(|location| cell.is_some_and(|cell| Rc::ptr_eq(cell, &location.source)));
        let mut traceback: Vec<String> =
            failure.trace.iter().filter(|_| failure.trace.len() > 1).map(describe_call).collect();
        traceback.dedup();
        let (hints, reason) = match cell {
            Some(_) => (advice::hints(&mut self.vm, &failure.reason), advice::abridged(&mut self.vm, failure.reason)),
            None => (Vec::new(), failure.reason),
        };
        Stop::Error(Failure {
            message: self.vm.message(&reason),
            hints,
            interrupted,
            position: in_cell.map(|location| (location.position.line, location.position.column + 1)),
            traceback,
        })
    }
}

fn start(vm: &mut Vm, options: &Options) -> Outcome<()> {
    vm.define("commandLine", options.command_line.clone());
    vm.define_variable("scriptCommandLine", options.script_command_line.clone());
    vm.private_function("platformFacts", platform_facts);
    crate::library::load(vm, options.library_dir.as_deref())?;
    builtins::finish_core(vm)?;
    if options.randomize {
        m2k_numbers::randomize(vm);
    }
    let (folders, substitutes) =
        options.bundled.clone().unwrap_or_else(|| (crate::search_path::folders(options.personal), HashMap::new()));
    vm.set_state(builtins::Substitutes(substitutes));
    let folders = folders.iter().map(|folder| folder.join("").display().to_string());
    let settings: [(&str, Value); 5] = [
        ("path", ["./".to_owned()].into_iter().chain(folders).collect()),
        ("printWidth", options.print_width.unwrap_or(0).into()),
        ("stopIfError", options.stop_on_error.into()),
        ("debuggingMode", options.debug.into()),
        ("backtrace", options.backtrace.into()),
    ];
    settings.into_iter().for_each(|(name, value)| vm.symbol(name).set(value));
    Ok(())
}

fn describe_call(location: &Location) -> String {
    format!("  in {}, line {}, column {}", location.source.name, location.position.line, location.position.column + 1)
}

/// The entries of `version` that depend on how the program was built.
fn platform_facts() -> Vec<(&'static str, Value)> {
    use std::env::consts::{ARCH, EXE_SUFFIX};
    let system = if cfg!(target_os = "macos") { "Darwin" } else { "Linux" };
    vec![
        ("architecture", ARCH.into()),
        ("operating system", system.into()),
        ("machine", format!("{ARCH}-{system}").into()),
        ("endianness", if cfg!(target_endian = "little") { "dcba" } else { "abcd" }.into()),
        ("executable extension", EXE_SUFFIX.into()),
        ("pointer size", size_of::<usize>().into()),
        ("m2k version", env!("CARGO_PKG_VERSION").into()),
    ]
}
