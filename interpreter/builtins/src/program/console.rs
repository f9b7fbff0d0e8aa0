//! `stdio` and `stderr`, which write to the host unless their output is being captured.

use super::{Channel, File};
use m2k_runtime::{Handle, Operator, Result, Stream, Value, Vm};
use std::cell::RefCell;

/// The channel of `stdio` and `stderr`.
pub struct Console(pub Stream);

struct Streams {
    output: Handle<File>,
    errors: Handle<File>,
    /// The innermost capture is last; each says whether it takes errors too.
    captures: RefCell<Vec<(bool, Vec<u8>)>>,
}

impl Channel for Console {
    fn write(&self, vm: &mut Vm, bytes: &[u8]) -> Result<()> {
        let streams = vm.state::<Streams>();
        match streams
            .captures
            .borrow_mut()
            .iter_mut()
            .rfind(|(with_errors, _)| *with_errors || self.0 == Stream::Stdout)
        {
            Some((_, captured)) => captured.extend_from_slice(bytes),
            None => vm.host.write(self.0, bytes),
        }
        Ok(())
    }

    fn flush(&self, vm: &mut Vm) -> Result<()> {
        vm.host.flush();
        Ok(())
    }
}

pub fn register(vm: &mut Vm) {
    let [output, errors] = [("stdio", Stream::Stdout), ("stderr", Stream::Stderr)].map(|(name, stream)| {
        let file = File::open(&vm.classes.file, name, Console(stream));
        vm.define(name, file.clone());
        file
    });
    vm.set_state(Streams { output, errors, captures: RefCell::default() });
    vm.install("<<", "Thing", |vm: &mut Vm, value: Value| {
        vm.binary(const { Operator::named("<<") }, &vm.global("stdio"), &value)
    });
    vm.closure_function("print", |vm: &mut Vm, value: Value| {
        let output = &vm.state::<Streams>().output;
        output.print(vm, &value)?;
        output.end_line(vm)
    });
}

pub fn write_output(vm: &mut Vm, text: &[u8]) -> Result<()> {
    let output = &vm.state::<Streams>().output;
    output.release_line(vm)?;
    Console(Stream::Stdout).write(vm, text)
}

pub fn write_error(vm: &mut Vm, text: &str) -> Result<()> {
    release_lines(vm)?;
    Console(Stream::Stderr).write(vm, text.as_bytes())
}

pub(super) fn release_lines(vm: &mut Vm) -> Result<()> {
    let streams = vm.state::<Streams>();
    streams.output.release_line(vm)?;
    streams.errors.release_line(vm)
}

pub fn flush_console(vm: &mut Vm) -> Result<()> {
    release_lines(vm).map(|()| vm.host.flush())
}

/// Runs `body`, and gives what it wrote to `stdio`, and to `stderr` too if `with_errors`.
pub fn capture_output<T>(
    vm: &mut Vm,
    with_errors: bool,
    body: impl FnOnce(&mut Vm) -> Result<T>,
) -> (Result<T>, Vec<u8>) {
    let streams = vm.state::<Streams>();
    let released = release_lines(vm);
    streams.captures.borrow_mut().push((with_errors, Vec::new()));
    let result = released.and_then(|()| vm.catch_panics(body));
    let result = release_lines(vm).and(result);
    (result, streams.captures.borrow_mut().pop().unwrap_or_default().1)
}
