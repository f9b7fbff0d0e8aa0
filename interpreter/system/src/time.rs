//! Clocks, sleep and alarms.

use crate::waiting::wait_for;
use crate::{Attempt, scheduler};
use m2k_builtins::flush_console;
use m2k_runtime::{Result, Vm};
use rustix::time::{ClockId, clock_gettime};
use std::sync::atomic::Ordering;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

pub fn register(vm: &mut Vm) {
    vm.function("currentTime", || clock_gettime(ClockId::Realtime).tv_sec);
    vm.function("cpuTime", || Ok(Duration::try_from(clock_gettime(ClockId::ProcessCPUTime))?.as_secs_f64()));
    vm.function("sleep", |vm: &mut Vm, seconds: u32| sleep(vm, Duration::from_secs(seconds.into())));
    vm.function("nanosleep", |vm: &mut Vm, nanoseconds: usize| sleep(vm, Duration::from_nanos(nanoseconds as u64)));
    vm.function("alarm", alarm);
}

/// Scheduled tasks get the time first.
fn sleep(vm: &mut Vm, duration: Duration) -> Result<i64> {
    let start = Instant::now();
    flush_console(vm)?;
    scheduler::run_until(vm, Some(start + duration), || false)?;
    flush_console(vm)?;
    wait_for(vm, &[], || Ok((start.elapsed() >= duration).then_some(0)))
}

/// Gives the seconds that the previous alarm still had to run.
fn alarm(vm: &mut Vm, seconds: u32) -> Result<i64> {
    let left = vm.pending_alarm.take().map(|(due, _)| due.saturating_duration_since(Instant::now()));
    if seconds > 0 {
        let (delay, (canceller, cancelled)) = (Duration::from_secs(seconds.into()), channel());
        let flags = [vm.alarm.clone(), vm.interrupt.clone()];
        let ring = move || {
            if cancelled.recv_timeout(delay) == Err(RecvTimeoutError::Timeout) {
                flags.iter().for_each(|flag| flag.store(true, Ordering::SeqCst));
            }
        };
        std::thread::Builder::new().spawn(ring).attempt("setting an alarm")?;
        vm.pending_alarm = Some((Instant::now() + delay, canceller));
    }
    Ok(left.unwrap_or_default().as_secs_f64().ceil() as i64)
}
