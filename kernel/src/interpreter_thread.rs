//! The thread on which a session lives, and the flag that interrupts it.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};

/// How often a wait for input looks at the interrupt flag.
pub const INTERRUPT_POLL: Duration = Duration::from_millis(20);

/// Runs `session` to its end on a new thread, so that no thread-local state outlives a restart.
pub fn run<T: Send>(session: impl FnOnce() -> T + Send) -> Result<T> {
    thread::scope(|scope| {
        let builder = thread::Builder::new().name("interpreter".into()).stack_size(m2k_resources::memory::stack_size());
        let handle = builder.spawn_scoped(scope, session).context("cannot start the interpreter's thread")?;
        handle.join().map_err(|_| anyhow!("the interpreter stopped on an internal error"))
    })
}

/// A flag that SIGINT sets from now on.
pub fn flag_set_by_sigint() -> Result<Arc<AtomicBool>> {
    let flag = Arc::default();
    signal_hook::flag::register(signal_hook::consts::SIGINT, Arc::clone(&flag)).context("cannot catch SIGINT")?;
    Ok(flag)
}
