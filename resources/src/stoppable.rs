//! Long calls into GMP and FLINT, which never look at the interrupt flag.
//!
//! Such a call runs as a coroutine, on a thread of its own. To stop it, a signal suspends the coroutine, whose stack and
//! large blocks are then freed. It is not unwound, since C code may be in any state. It changes nothing shared,
//! and is never stopped inside the allocator, so nothing else is left half done.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::ffi::{c_int, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{Ordering, compiler_fence};
use std::sync::mpsc::channel;
use std::sync::{Once, OnceLock};
use std::time::Duration;

use corosensei::stack::DefaultStack;
use corosensei::{Coroutine, CoroutineResult, Yielder};
use gmp_mpfr_sys::mpfr;

const STOP_SIGNAL: c_int = libc::SIGUSR2;
const POLLING_INTERVAL: Duration = Duration::from_millis(10);
const STACK_SIZE: usize = 32 << 20;
/// Smaller blocks are not worth listing.
const LARGE_BLOCK: usize = 64 << 10;

#[derive(Debug, PartialEq, Eq)]
pub enum Stopped {
    OnRequest,
    Failed,
}

thread_local! {
    /// The way out of this thread's call, if it has one.
    static EXIT: Cell<*const Yielder<(), Stopped>> = const { Cell::new(std::ptr::null()) };
    /// How many `without_stopping` are under way in that call.
    static HOLDS: Cell<usize> = const { Cell::new(0) };
    /// The signal has come.
    static IS_WANTED: Cell<bool> = const { Cell::new(false) };
    /// The addresses of the large blocks that the C libraries have taken in that call.
    static BLOCKS: RefCell<BTreeSet<usize>> = const { RefCell::new(BTreeSet::new()) };
}

/// Runs `work` unless `should_stop` comes true first. It may read what it borrows, but must change none of it.
pub fn run_stoppably<T: Send>(should_stop: impl Fn() -> bool, work: impl FnOnce() -> T + Send) -> Result<T, Stopped> {
    static HANDLER: Once = Once::new();
    if !EXIT.get().is_null() {
        return Ok(work());
    }
    // SAFETY: the handler only uses thread-locals and switches stacks.
    HANDLER.call_once(|| unsafe { _ = libc::signal(STOP_SIGNAL, on_stop_signal as *const () as libc::sighandler_t) });
    let (identity, (sender, receiver)) = (&OnceLock::new(), channel());
    std::thread::scope(|scope| {
        let run = move || {
            // SAFETY: it has no precondition.
            identity.get_or_init(|| unsafe { libc::pthread_self() });
            sender
                .send(catch_unwind(AssertUnwindSafe(|| run_until_stopped(work))).unwrap_or(Err(Stopped::Failed)))
                .is_ok()
        };
        let _thread = std::thread::Builder::new().spawn_scoped(scope, run).map_err(|_| Stopped::Failed)?;
        loop {
            match (receiver.recv_timeout(POLLING_INTERVAL), identity.get()) {
                (Ok(outcome), _) => return outcome,
                // SAFETY: the thread has been neither joined nor detached.
                (_, Some(thread)) if should_stop() => unsafe { _ = libc::pthread_kill(*thread, STOP_SIGNAL) },
                _ => {}
            }
        }
    })
}

fn run_until_stopped<T>(work: impl FnOnce() -> T) -> Result<T, Stopped> {
    /// Closes the way out, after a panic too.
    struct Ending;
    impl Drop for Ending {
        fn drop(&mut self) {
            EXIT.set(std::ptr::null());
        }
    }
    let stack = DefaultStack::new(STACK_SIZE).map_err(|_| Stopped::Failed)?;
    let body = |exit: &Yielder<(), Stopped>, ()| {
        let _ending = Ending;
        EXIT.set(exit);
        work()
    };
    // SAFETY: the coroutine ends in this function, before anything that it borrows.
    let mut call = unsafe { Coroutine::with_stack_unchecked(stack, body) };
    match call.resume(()) {
        CoroutineResult::Return(value) => {
            // SAFETY: frees this thread's constants, after its last use of MPFR.
            unsafe { mpfr::free_cache2(mpfr::FREE_LOCAL_CACHE) };
            Ok(value)
        }
        CoroutineResult::Yield(reason) => {
            // SAFETY: nothing outside the coroutine points into its stack.
            unsafe { call.force_reset() };
            for address in BLOCKS.take() {
                // SAFETY: only the coroutine knew the block.
                unsafe { libmimalloc_sys::mi_free(std::ptr::with_exposed_provenance_mut(address)) };
            }
            crate::memory::release_free_pages();
            Err(reason)
        }
    }
}

extern "C" fn on_stop_signal(_: c_int) {
    IS_WANTED.set(true);
    leave_if_wanted();
}

fn leave_if_wanted() {
    if IS_WANTED.get() && HOLDS.get() == 0 && !std::thread::panicking() {
        leave(Stopped::OnRequest);
    }
}

/// Inside a stoppable call, ends that call and never returns. Elsewhere it does nothing.
pub fn fail_this_call() {
    leave(Stopped::Failed);
}

fn leave(reason: Stopped) {
    // SAFETY: the pointer is set only while its coroutine runs.
    if let Some(exit) = unsafe { EXIT.replace(std::ptr::null()).as_ref() } {
        exit.suspend(reason);
    }
}

/// For what other threads, or this one's ending, need to find whole.
#[inline(always)]
pub(crate) fn without_stopping<T>(work: impl FnOnce() -> T) -> T {
    #[cold]
    #[inline(never)]
    fn holding<T>(work: impl FnOnce() -> T) -> T {
        HOLDS.set(HOLDS.get() + 1);
        compiler_fence(Ordering::SeqCst);
        let result = work();
        compiler_fence(Ordering::SeqCst);
        HOLDS.set(HOLDS.get() - 1);
        leave_if_wanted();
        result
    }
    if EXIT.get().is_null() { work() } else { holding(work) }
}

/// Runs `exchange`, which gives up the block `old`, if any, and gives one of `size` bytes, if any.
#[inline(always)]
pub(crate) fn exchange_block(old: *mut c_void, size: usize, exchange: impl FnOnce() -> *mut c_void) -> *mut c_void {
    if EXIT.get().is_null() {
        return exchange();
    }
    without_stopping(|| {
        // SAFETY: the block is null or mimalloc's.
        if size < LARGE_BLOCK && unsafe { libmimalloc_sys::mi_usable_size(old) } < LARGE_BLOCK {
            return exchange();
        }
        let new = exchange();
        BLOCKS.with_borrow_mut(|blocks| {
            blocks.remove(&old.expose_provenance());
            blocks.extend((size >= LARGE_BLOCK).then_some(new.expose_provenance()));
        });
        new
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::sync::atomic::AtomicU64;

    #[test]
    fn a_stopped_call_makes_no_more_progress() {
        static STEPS: AtomicU64 = AtomicU64::new(0);
        let endless = || loop {
            STEPS.fetch_add(1, Ordering::Relaxed);
        };
        assert_eq!(run_stoppably::<()>(|| STEPS.load(Ordering::Relaxed) > 0, endless), Err(Stopped::OnRequest));
        let steps = STEPS.load(Ordering::Relaxed);
        assert_eq!(run_stoppably(|| false, || std::thread::sleep(POLLING_INTERVAL * 3)), Ok(()));
        assert_eq!(STEPS.load(Ordering::Relaxed), steps);
    }

    #[test]
    fn a_call_can_fail_from_inside() {
        assert_eq!(run_stoppably(|| false, fail_this_call), Err(Stopped::Failed));
    }
}
