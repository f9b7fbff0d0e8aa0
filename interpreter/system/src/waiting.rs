//! Waiting without going deaf: interrupts are noticed, and the output of child programs is passed on.

use crate::Attempt;
use m2k_builtins::{Channel, Console};
use m2k_runtime::{Result, Stream, Vm};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use std::cell::RefCell;
use std::io::{PipeReader, PipeWriter, Read};
use std::os::fd::{AsFd, BorrowedFd};
use std::time::Duration;

const FIRST_PAUSE: Duration = Duration::from_micros(50);
const LONGEST_PAUSE: Duration = Duration::from_millis(10);
/// As much as a pipe holds.
pub const CHUNK: usize = 1 << 16;

/// Pipes from child programs to the session's own output, which in a notebook is no file that they could inherit.
#[derive(Default)]
struct Relays(RefCell<Vec<(PipeReader, Stream)>>);

pub fn register(vm: &mut Vm) {
    vm.set_state(Relays::default());
}

/// What is written to the pipe appears on `stream` whenever the session waits.
pub fn relay_to(vm: &Vm, stream: Stream) -> Result<PipeWriter> {
    let (reader, writer) = std::io::pipe().attempt("making a pipe")?;
    vm.state::<Relays>().0.borrow_mut().push((reader, stream));
    Ok(writer)
}

/// Whether reading or writing would go ahead at once, if only to fail.
pub fn is_ready(descriptor: impl AsFd, event: PollFlags) -> bool {
    poll(&mut [PollFd::new(&descriptor, event)], Some(&Timespec::default())).is_ok_and(|count| count > 0)
}

pub fn pass_on_output(vm: &mut Vm) -> Result<()> {
    let relays = vm.state::<Relays>();
    let mut arrived = Vec::new();
    relays.0.borrow_mut().retain_mut(|(pipe, stream)| {
        if !is_ready(&pipe, PollFlags::IN) {
            return true;
        }
        let mut bytes = vec![0; CHUNK];
        let count = pipe.read(&mut bytes).unwrap_or(0);
        bytes.truncate(count);
        arrived.push((Console(*stream), bytes));
        count > 0
    });
    arrived.iter().try_for_each(|(console, bytes)| console.write(vm, bytes).and_then(|()| console.flush(vm)))
}

/// Asks `check` until it has an answer, and sooner whenever one of the `watched` events happens.
pub fn wait_for<T>(
    vm: &mut Vm,
    watched: &[(BorrowedFd, PollFlags)],
    mut check: impl FnMut() -> Result<Option<T>>,
) -> Result<T> {
    let mut pause = FIRST_PAUSE;
    loop {
        let answer = check()?;
        pass_on_output(vm)?;
        if let Some(answer) = answer {
            return Ok(answer);
        }
        vm.poll()?;
        let relays = vm.state::<Relays>();
        let relays = relays.0.borrow();
        let events = relays.iter().map(|(pipe, _)| (pipe.as_fd(), PollFlags::IN)).chain(watched.iter().copied());
        let mut events: Vec<_> =
            events.map(|(descriptor, event)| PollFd::from_borrowed_fd(descriptor, event)).collect();
        // A signal ends the pause early, which is as good as a timeout.
        let _ = poll(&mut events, Some(&pause.try_into()?));
        pause = LONGEST_PAUSE.min(2 * pause);
    }
}

pub fn wait_until_ready(vm: &mut Vm, descriptor: impl AsFd, event: PollFlags) -> Result<()> {
    wait_for(vm, &[(descriptor.as_fd(), event)], || Ok(is_ready(&descriptor, event).then_some(())))
}

/// For a call that may block and has no descriptor to watch. After an interrupt its result is dropped.
pub fn wait_for_call<T: Send + 'static>(vm: &mut Vm, call: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    let (sender, receiver) = std::sync::mpsc::channel();
    std::thread::Builder::new().spawn(move || sender.send(call()).is_ok()).attempt("starting a thread")?;
    wait_for(vm, &[], || Ok(receiver.try_recv().ok()))
}
