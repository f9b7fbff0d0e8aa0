//! Raising errors, and showing those that nothing catches.

use super::write_error;
use m2k_runtime::{Arguments, Error, Failure, Reason, Result, Table, Unwind, Value, Vm, bail};
use std::fmt::Write;
use std::sync::atomic::Ordering;

pub fn register(vm: &mut Vm) {
    vm.define_variable("backtrace", true);
    vm.define_variable("errorDepth", 3);
    vm.define_variable("loadDepth", 3);
    vm.function("error", |vm: &mut Vm, arguments: Arguments| -> Result {
        Err(match &arguments.0[..] {
            [error] if let Some(failure) = error.native::<Failure>() => Unwind::Failure(Failure {
                reason: Reason::Raised(error.clone()),
                trace: failure.trace.clone(),
                reported: false,
            })
            .into(),
            parts => Error::new(message(vm, parts)?),
        })
    });
    vm.install("NewFromMethod", "Error Thing", |vm: &mut Vm, class: Table, parts: Value| {
        let reason = Reason::Message(message(vm, parts.spread())?);
        Ok(Value::object(&class, Failure { reason, trace: vm.call_locations().take(1).collect(), reported: false }))
    });
    vm.function("stacktrace", |vm: &mut Vm| {
        let calls: String = vm.call_locations().map(|location| format!("{location}\n")).collect();
        write_error(vm, &calls)
    });
    vm.private_function("warningMessage", |vm: &mut Vm, parts: Arguments| {
        message(vm, &parts.0).and_then(|message| warn(vm, &message))
    });
    vm.private_function("withCleanup", |vm: &mut Vm, body: Value, cleanup: Value| {
        let result = vm.call(&body, &[]);
        clean_up(vm, result, |vm| vm.call(&cleanup, &[]).map(drop))
    });
    vm.install("assert", "Thing", |truth: Value| match truth.as_bool() {
        Some(true) => Ok(()),
        Some(false) => bail!("assertion failed"),
        None => bail!("'assert' expected true or false"),
    });
    vm.closure_function("notImplemented", |_: Value| -> Result { bail!("not implemented yet") });
}

/// Runs `cleanup` whatever `result` is. It restores the session's state, so it must get to run after an interrupt too.
pub(super) fn clean_up<T>(vm: &mut Vm, result: Result<T>, cleanup: impl FnOnce(&mut Vm) -> Result<()>) -> Result<T> {
    let interrupted = vm.interrupt.swap(false, Ordering::Relaxed);
    let cleaned = vm.cleaning_up(cleanup);
    vm.interrupt.fetch_or(interrupted, Ordering::Relaxed);
    result.and_then(|value| cleaned.map(|()| value))
}

fn message(vm: &mut Vm, parts: &[Value]) -> Result<String> {
    let texts = parts.iter().map(|part| match part {
        Value::String(text) => Ok(text.to_string()),
        Value::Symbol(symbol) => Ok(format!("'{}'", symbol.name())),
        _ => vm.net(part).map(|net| net.to_string()),
    });
    texts.collect()
}

/// What to tell the user of an error, a stray `break` and the like. Leaving and restarting are not failures.
pub fn as_failure(vm: &mut Vm, error: Error) -> Result<Failure> {
    let error = vm.settle_interrupt(error);
    let message = match *error.0 {
        Unwind::Failure(failure) => return Ok(failure),
        Unwind::Exit(_) | Unwind::Restart => return Err(error),
        Unwind::Interrupt => "interrupted",
        Unwind::Break(_) => "unhandled break command",
        Unwind::Continue(_) => "unhandled continue command",
        Unwind::Throw(_) => "unhandled throw command",
        Unwind::Return(_) => "unhandled return command",
        Unwind::Step(_) => "unhandled step command",
    };
    vm.interrupt.store(false, Ordering::Relaxed);
    Ok(Failure { reason: Reason::Message(message.into()), trace: Vec::new(), reported: false })
}

/// The message with its position, then a line for each call that led there, apart from the statement itself.
pub(super) fn describe(vm: &mut Vm, failure: &Failure) -> String {
    let depth = failure.trace.len();
    let position = failure.trace.first().map(|location| format!("{location}:(3):[{depth}]: ")).unwrap_or_default();
    let mut text = format!("{position}error: {}\n", vm.message(&failure.reason));
    if vm.global("backtrace") == Value::True {
        let mut previous = String::new();
        for (index, location) in
            failure.trace.iter().enumerate().skip(1).filter(|(_, location)| location.source.name != "stdio")
        {
            if std::mem::replace(&mut previous, location.to_string()) != previous {
                let _ = writeln!(text, "{location}:(3):[{}]: --back trace--", depth - index);
            }
        }
    }
    text
}

/// Prints an error that nothing has caught. Leaving and restarting come back as `Err`.
pub fn report(vm: &mut Vm, error: Error) -> Result<Failure> {
    let failure = as_failure(vm, error)?;
    if !failure.reported {
        let text = describe(vm, &failure);
        write_error(vm, &text)?;
    }
    Ok(Failure { reported: true, ..failure })
}

/// Prints a warning with a code. After `debug code`, that warning is an error, so that its cause can be found.
pub fn warn(vm: &mut Vm, message: &str) -> Result<()> {
    let code = Value::from(message).hash_code() % 10_000;
    if vm.global("fatalWarningCode") == code.into() {
        bail!("{message}");
    }
    let advice = format!("debug with expression   debug {code}   or with command line option   --debug {code}");
    write_error(vm, &format!("warning: {message}\n       : {advice}\n"))
}
