use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use m2k_arith::{Error, Interrupt, Result};

const POLLING_INTERVAL: Duration = Duration::from_millis(20);
const STACK_SIZE: usize = 64 << 20;

/// Runs a call that never polls. A large one gets a thread, which an interrupt leaves to finish unheard.
pub fn interruptibly<T: Send + 'static>(
    interrupt: &Interrupt,
    is_large: bool,
    call: impl FnOnce() -> T + Send + 'static,
) -> Result<T> {
    interrupt.check()?;
    if !is_large {
        return Ok(call());
    }
    let (sender, receiver) = channel();
    let work = move || {
        let _ = sender.send(call());
        // SAFETY: frees this thread's caches, after its last use of FLINT.
        unsafe { flint3_sys::flint_cleanup() };
    };
    let started = std::thread::Builder::new().stack_size(STACK_SIZE).spawn(work);
    started.map_err(|error| Error::invalid(format!("cannot start a thread: {error}")))?;
    loop {
        match receiver.recv_timeout(POLLING_INTERVAL) {
            Ok(result) => return Ok(result),
            Err(RecvTimeoutError::Timeout) => interrupt.check()?,
            Err(RecvTimeoutError::Disconnected) => return Err(Error::invalid("a FLINT computation failed")),
        }
    }
}
