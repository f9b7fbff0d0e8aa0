//! The read-evaluate-print loop, for a terminal, a transcript and a notebook's cell.

use super::break_loop;
use super::console::release_lines;
use super::symbols::with_setting;
use super::{Reader, capture_output, report, write_output};
use m2k_runtime::{Dictionary, FromValue, Handle, Output, Result, Source, Symbol, Unwind, Value, Vm};
use m2k_syntax::Statement;
use std::cell::Cell;
use std::rc::Rc;
use std::sync::atomic::Ordering;

/// A cell's value that prints more bytes than this is clipped, whatever its class.
const LONGEST_SHOWN: usize = 200_000;

struct TopLevel {
    /// Cells share their locals, as the lines of a terminal do.
    cell_locals: Handle<Dictionary>,
    /// Lines from the host are written back, since it is not a terminal.
    echo: Cell<bool>,
}

pub fn register(vm: &mut Vm) {
    let cell_locals = Handle::new(&vm.classes.local_dictionary, Dictionary::local());
    vm.set_state(TopLevel { cell_locals, echo: false.into() });
    for name in "Standard BeforeEval AfterEval BeforePrint Print AfterPrint NoPrint AfterNoPrint".split(' ') {
        vm.export(name);
    }
    vm.define_variable("topLevelMode", vm.key("Standard"));
    vm.define_variable("lineNumber", 0);
    vm.define_variable("interpreterDepth", 1);
    vm.define_variable("printWidth", 0);
    vm.define_variable("stopIfError", false);
    vm.define_variable("debuggingMode", true);
    for name in ["oo", "ooo", "oooo"] {
        vm.define_variable(name, ());
    }
    vm.define("OutputDictionary", Value::object(&vm.classes.global_dictionary, Dictionary::default()));
    vm.private_function("echoInput", |vm: &mut Vm, echo: bool| vm.state::<TopLevel>().echo.set(echo));
    vm.private_function("exitWith", |status: i32| -> Result { Err(Unwind::Exit(status).into()) });
    vm.private_function("restartSession", || -> Result { Err(Unwind::Restart.into()) });
    vm.private_function("captureTranscript", capture);
    vm.private_function("interactWith", |vm: &mut Vm, symbols: Vec<Symbol>| nested_prompt(vm, &symbols));
}

/// Where a loop gets its lines: it is shown the prompt, and gives `None` at the end.
type Lines<'a> = &'a mut dyn FnMut(&mut Vm, &str) -> Option<String>;

fn label(vm: &Vm, letter: &str, number: i64) -> Result<String> {
    Ok(format!("{}{number}", letter.repeat(vm.setting::<usize>("interpreterDepth")?.min(100))))
}

fn line_number(vm: &Vm) -> i64 {
    vm.setting("lineNumber").unwrap_or(0)
}

/// The loop at the `i1 :` prompt.
pub fn interact(vm: &mut Vm, echo: bool) -> Result<()> {
    vm.state::<TopLevel>().echo.set(echo);
    vm.debugger = Some(break_loop::after_error);
    let reader = Reader::new(vm, Source::new("stdio", ""));
    converse(vm, reader, &mut host_line, false)
}

fn host_line(vm: &mut Vm, prompt: &str) -> Option<String> {
    vm.pending_alarm = None;
    let path = vm.dictionary_path().unwrap_or_default();
    let line = vm.host.read_line(prompt, &|prefix| super::completions(&path, prefix));
    let line = line.map(|line| String::from_utf8_lossy(&line).into_owned());
    if let (Some(line), true) = (&line, vm.state::<TopLevel>().echo.get()) {
        write_output(vm, format!("{}\n", line.trim_end_matches(['\n', '\r'])).as_bytes()).ok()?;
    }
    line
}

/// Runs a text as if it were typed, with prompts and output. It stops at an error.
pub(super) fn transcribe(vm: &mut Vm, source: &Source, deeper: bool) -> Result<()> {
    let text = source.text.borrow();
    let mut lines = text.lines();
    let mut next_line = |vm: &mut Vm, prompt: &str| {
        let line = lines.next().map(|line| format!("{line}\n"));
        write_output(vm, format!("{prompt}{}", line.as_deref().unwrap_or_default()).as_bytes()).ok().and(line)
    };
    let reader = Reader::new(vm, Source::new(&source.name, ""));
    let depth = vm.setting::<i64>("interpreterDepth")? + i64::from(deeper);
    with_setting(vm, "interpreterDepth", depth.into(), |vm| converse(vm, reader, &mut next_line, true))
}

/// Gives whether an error ended the transcript, and its text.
fn capture(vm: &mut Vm, code: String) -> Result<(bool, Value)> {
    let debugger = vm.debugger.take();
    let source = Source::new("currentString", code);
    let (failed, text) = capture_output(vm, true, |vm| {
        let result = with_setting(vm, "lineNumber", 0.into(), |vm| transcribe(vm, &source, false));
        match result {
            Err(error) if !matches!(*error.0, Unwind::Interrupt) => report(vm, error).map(|_| true),
            _ => result.map(|()| false),
        }
    });
    vm.debugger = debugger;
    Ok((failed?, Value::string(text)))
}

/// Prompts, reads, runs and prints until the lines run out. With `fragile`, or `stopIfError`, an error ends it.
fn converse(vm: &mut Vm, mut reader: Reader, lines: Lines, fragile: bool) -> Result<()> {
    let nested = vm.recursion_depth() > 0;
    loop {
        match turn(vm, &mut reader, lines) {
            Ok(true) => {}
            Ok(false) => return Ok(()),
            Err(error)
                if fragile
                    || nested
                        && matches!(
                            *error.0,
                            Unwind::Break(_) | Unwind::Continue(_) | Unwind::Return(_) | Unwind::Step(_)
                        ) =>
            {
                return Err(error);
            }
            Err(error) => {
                let failure = report(vm, error)?;

                if vm.global("stopIfError") == Value::True {
                    return Err(Unwind::Failure(failure).into());
                }
            }
        }
    }
}

/// One statement. Gives whether there may be more.
fn turn(vm: &mut Vm, reader: &mut Reader, lines: Lines) -> Result<bool> {
    release_lines(vm)?;
    let prompt = format!("{} : ", label(vm, "i", line_number(vm) + 1).unwrap_or_default());
    let (mut fresh, mut ended, source) = (reader.parser.is_exhausted(), false, reader.source.clone());
    let statement = reader.read(&mut || {
        if ended {
            return None;
        }
        let prompt = if std::mem::take(&mut fresh) {
            write_output(vm, b"\n").map(|()| prompt.clone()).ok()?
        } else {
            " ".repeat(prompt.len())
        };
        let line = lines(vm, &prompt);
        source.text.borrow_mut().to_mut().extend(line.as_deref());
        ended = line.is_none();
        line
    });
    if ended {
        write_output(vm, b"\n")?;
        // Ctrl-C at a prompt drops what has been typed of the statement.
        if vm.interrupt.swap(false, Ordering::Relaxed) {
            return Ok(true);
        }
    }
    let Some(statement) = statement? else { return Ok(false) };
    let Some(value) = evaluate(vm, reader, &statement)? else { return Ok(false) };
    vm.catch_panics(|vm| print(vm, &value, statement.silent)).map(|()| true)
}

/// Runs a statement under the next number, with the hooks around it. Gives `None` for `end`.
fn evaluate(vm: &mut Vm, reader: &Reader, statement: &Statement) -> Result<Option<Value>> {
    vm.symbol("lineNumber").set((line_number(vm) + 1).into());
    hook(vm, &vm.key("BeforeEval"), &Value::Null)?;
    let Some(value) = break_loop::at_prompt(vm, |vm| reader.run(vm, statement))? else { return Ok(None) };
    let value = vm.catch_panics(|vm| hook(vm, &vm.key("AfterEval"), &value))?.unwrap_or(value);
    if !value.is_null() {
        let outputs: Handle<Dictionary> = vm.setting("OutputDictionary")?;
        outputs.find_or_declare(&label(vm, "o", line_number(vm))?).set(value.clone());
        ["oo", "ooo", "oooo"].into_iter().fold(value.clone(), |newer, name| {
            let older = vm.global(name);
            vm.symbol(name).set(newer);
            older
        });
    }
    Ok(Some(value))
}

fn hook(vm: &mut Vm, key: &Value, value: &Value) -> Result<Option<Value>> {
    vm.lookup(key, &[vm.class_of(value)]).map(|method| vm.apply(&method, value)).transpose()
}

fn print(vm: &mut Vm, value: &Value, silent: bool) -> Result<()> {
    let mut step = |name: &str, value: &Value| hook(vm, &Value::list([vm.global("topLevelMode"), vm.key(name)]), value);
    if silent {
        step("NoPrint", value)?;
        step("AfterNoPrint", value)?;
    } else if !value.is_null() {
        let shown = step("BeforePrint", value)?;
        step("Print", shown.as_ref().unwrap_or(value))?;
        step("AfterPrint", value)?;
    }
    Ok(())
}

pub fn cell_locals(vm: &Vm) -> Handle<Dictionary> {
    vm.state::<TopLevel>().cell_locals.clone()
}

/// Runs a notebook's cell up to its first error, and shows the host each value that a terminal would print.
pub fn run_cell(vm: &mut Vm, source: Rc<Source>) -> Result<()> {
    let mut reader = Reader { locals: cell_locals(vm), ..Reader::new(vm, source) };
    while let Some(statement) = reader.read(&mut || None)?
        && let Some(value) = evaluate(vm, &reader, &statement)?
    {
        if statement.silent || value.is_null() {
            release_lines(vm)?;
            continue;
        }
        let (mut printed, mut text) = capture_output(vm, false, |vm| {
            let shortened = vm.test(&vm.global("printedInShort"), &value)?;
            if shortened { Ok(()) } else { print(vm, &value, false) }
        });
        printed?;
        if text.len() > LONGEST_SHOWN {
            let arguments = [value.clone(), Value::string(text)];
            (printed, text) = capture_output(vm, false, |vm| vm.call_named("printClipped", &arguments).map(drop));
            printed?;
        }
        let arguments = [value, label(vm, "o", line_number(vm))?.into()];
        let (latex, html) = rich_form(vm, "notebookMarkup", &arguments)?.unwrap_or_default();
        let svg = rich_form(vm, "notebookSvg", &arguments)?;
        let plain = String::from_utf8_lossy(&text).trim_matches('\n').to_owned();
        vm.host.show(Output { plain, latex, html, svg, last: reader.parser.is_exhausted() });
    }
    Ok(())
}

/// The plain text is the answer; a value that cannot be typeset is no reason to fail the cell.
fn rich_form<T: FromValue>(vm: &mut Vm, function: &str, arguments: &[Value]) -> Result<Option<T>> {
    match vm.catch_panics(|vm| vm.call_named(function, arguments)?.to()) {
        Err(error) if matches!(*error.0, Unwind::Failure(_)) => Ok(None),
        result => result,
    }
}

/// A prompt one level deeper, where `symbols` are visible. `break`, `continue` and their kin leave it as errors.
pub(super) fn nested_prompt(vm: &mut Vm, symbols: &[Symbol]) -> Result<()> {
    let reader = Reader::new(vm, Source::new("stdio", ""));
    symbols.iter().for_each(|symbol| reader.locals.insert(symbol.name(), symbol));
    let depth = vm.setting::<i64>("interpreterDepth")? + 1;
    with_setting(vm, "interpreterDepth", depth.into(), |vm| converse(vm, reader, &mut host_line, false))
}
