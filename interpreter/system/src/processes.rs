//! Other programs, and this process among them.

use crate::stream::{Direction, Stream};
use crate::waiting::{relay_to, wait_for};
use crate::{Attempt, files};
use m2k_builtins::{File, flush_console};
use m2k_runtime::{Arguments, Error, FromValue, Handle, Result, Text, Value, Vm, bail};
use rustix::process::{self, Pid, Resource, Rlimit, Signal, WaitOptions};
use std::ffi::OsStr;
use std::io::IsTerminal;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, Stdio};

const SIGINT: i32 = 2;
const HANDLER_DELAY: std::time::Duration = std::time::Duration::from_millis(100);
/// What `wait` reports in a list of processes.
const WAIT_FAILED: i32 = -1;
const STILL_RUNNING: i32 = -2;

pub fn register(vm: &mut Vm) {
    vm.function("run", |vm: &mut Vm, command: Text| {
        let mut child = start(vm, &command, Stdio::inherit(), None)?;
        wait_for_child(vm, &mut child)
    });
    vm.function("exec", exec);
    vm.function("wait", wait);
    vm.install("kill", "ZZ", |id: i32| process::kill_process(pid(id)?, Signal::KILL).attempt("killing a process"));
    vm.function("GCstats", |vm: &mut Vm| {
        let status = std::fs::read_to_string("/proc/self/status").attempt("reading the use of memory")?;
        let peak =
            status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB")?.trim().parse::<u64>().ok());
        Ok(vm.table_from(&vm.classes.hash_table, peak.map(|kilobytes| ("heapSize".into(), (kilobytes << 10).into()))))
    });
    vm.function("processID", std::process::id);
    vm.function("groupID", || process::getpgrp().as_raw_pid());
    vm.function("setGroupID", |id: i32, group: i32| {
        let [id, group] = [id, group].map(|id| if id == 0 { Ok(None) } else { pid(id).map(Some) });
        process::setpgid(id?, group?).attempt("setting the process group")
    });
    for (name, resource) in [("limitFiles", Resource::Nofile), ("limitProcesses", Resource::Nproc)] {
        vm.function(name, move |limit: u32| {
            let limits = Rlimit { current: Some(limit.into()), ..process::getrlimit(resource) };
            process::setrlimit(resource, limits).attempt("setting a limit")
        });
    }
    vm.function("getenv", |name: Text| {
        Value::string(std::env::var_os(OsStr::from_bytes(&name)).unwrap_or_default().as_bytes())
    });
    let setting = |(name, value): (std::ffi::OsString, std::ffi::OsString)| {
        Value::string([name.as_bytes(), value.as_bytes()].join(&b'='))
    };
    vm.define("environment", std::env::vars_os().map(setting).collect::<Value>());
}

/// Zero and negative numbers would stand for whole groups of processes.
fn pid(id: i32) -> Result<Pid> {
    Pid::from_raw(id.max(0)).ok_or_else(|| Error::new("expected a positive process identifier"))
}

/// At a terminal the program shares it, so that it can be interactive.
fn start(vm: &mut Vm, command: &[u8], input: Stdio, output: Option<Stdio>) -> Result<Child> {
    flush_console(vm)?;
    let shown = |stream| {
        if std::io::stdin().is_terminal() { Ok(Stdio::inherit()) } else { relay_to(vm, stream).map(Stdio::from) }
    };
    let (output, errors) =
        (output.map_or_else(|| shown(m2k_runtime::Stream::Stdout), Ok)?, shown(m2k_runtime::Stream::Stderr)?);
    let mut shell = Command::new("/bin/sh");
    shell.arg("-c").arg(OsStr::from_bytes(command)).stdin(input).stdout(output).stderr(errors);
    shell.spawn().attempt("starting a program")
}

pub fn open_pipe(vm: &mut Vm, command: &[u8], direction: Direction) -> Result<Stream> {
    let input = if direction.writes() { Stdio::piped() } else { Stdio::null() };
    let mut child = start(vm, command, input, direction.reads().then(Stdio::piped))?;
    let stream = Stream::new(child.stdout.take().map(Into::into), child.stdin.take().map(Into::into));
    stream.child.replace(Some(child));
    Ok(stream)
}

/// The status as `wait(2)` gives it. An interrupt kills the child.
pub fn wait_for_child(vm: &mut Vm, child: &mut Child) -> Result<i32> {
    let status = wait_for(vm, &[], || child.try_wait().attempt("waiting for a program"));
    if status.is_err() {
        // It may have ended by itself meanwhile.
        let _ = child.kill().and_then(|()| child.wait());
    }
    let status = status?;
    // An interrupt reaches the whole process group, and may end the child before our own handler has run.
    if status.signal() == Some(SIGINT) || status.code() == Some(128 + SIGINT) {
        std::thread::sleep(HANDLER_DELAY);
    }
    vm.poll().map(|()| status.into_raw())
}

fn exec(vm: &mut Vm, Arguments(arguments): Arguments) -> Result {
    let words: Vec<Text> = match &arguments[..] {
        [list @ Value::List(_)] => list.to()?,
        words => words.iter().map(Value::to).collect::<Result<_>>()?,
    };
    let Some((program, words)) = words.split_first() else { bail!("expected the name of a program") };
    flush_console(vm)?;
    Err(Command::new(OsStr::from_bytes(program)).args(words.iter().map(|word| OsStr::from_bytes(word))).exec())
        .attempt("exec")
}

fn wait(vm: &mut Vm, target: Value) -> Result {
    let status_now = |id| -> Result<_> {
        let change = process::waitpid(Some(pid(id)?), WaitOptions::NOHANG).attempt("waiting for a process")?;
        Ok(change.map(|(_, status)| status.as_raw()))
    };
    if let Some(id) = i32::from_value(&target) {
        wait_for(vm, &[], || status_now(id)).map(Value::from)
    } else if let Some(file) = Handle::<File>::from_value(&target) {
        files::wait_for_input(vm, &[file]).map(|_| Value::Null)
    } else if let Some(files) = Vec::<Handle<File>>::from_value(&target) {
        files::wait_for_input(vm, &files).map(Value::from)
    } else if let Some(ids) = Vec::<i32>::from_value(&target) {
        Ok(ids
            .into_iter()
            .map(|id| status_now(id).map_or(WAIT_FAILED, |status| status.unwrap_or(STILL_RUNNING)))
            .collect())
    } else {
        bail!("expected an integer, an input file, or a list of either")
    }
}
