//! The operating system as the language sees it: files, directories, programs, sockets, databases, time and tasks.

mod atomics;
mod database;
mod directories;
mod files;
mod paths;
mod processes;
mod scheduler;
mod sockets;
mod stream;
mod tasks;
mod time;
mod waiting;
mod xml;

use m2k_runtime::{Error, Result, Vm};

pub fn register(vm: &mut Vm) {
    waiting::register(vm);
    files::register(vm);
    database::register(vm);
    paths::register(vm);
    xml::register(vm);
    directories::register(vm);
    processes::register(vm);
    time::register(vm);
    tasks::register(vm);
    atomics::register(vm);
}

/// Writes out the files that are still open, and removes the temporary ones.
pub fn finish(vm: &mut Vm) -> Result<()> {
    let flushed = files::flush_all(vm);
    directories::remove_temporary_files(vm);
    flushed
}

/// Puts what was attempted in front of the system's reason for failing.
trait Attempt<T> {
    fn attempt(self, what: impl std::fmt::Display) -> Result<T>;
}

impl<T, E: Into<std::io::Error>> Attempt<T> for std::result::Result<T, E> {
    fn attempt(self, what: impl std::fmt::Display) -> Result<T> {
        self.map_err(|error| {
            let reason = error.into().to_string();
            Error::new(format!("{what} failed: {}", reason.split(" (os error").next().unwrap_or_default()))
        })
    }
}
