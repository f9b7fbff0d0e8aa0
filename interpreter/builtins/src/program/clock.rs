//! `time`, `timing`, `elapsedTime` and `elapsedTiming`.

use super::write_error;
use m2k_runtime::{Handle, Native, Result, Value, Vm};
use rustix::time::{ClockId, clock_gettime};

/// In seconds.
struct Clocks {
    process: f64,
    thread: f64,
    wall: f64,
}

impl Native for Clocks {}

fn now() -> Clocks {
    let clocks = [ClockId::ProcessCPUTime, ClockId::ThreadCPUTime, ClockId::Monotonic].map(clock_gettime);
    let [process, thread, wall] = clocks.map(|time| time.tv_sec as f64 + time.tv_nsec as f64 * 1e-9);
    Clocks { process, thread, wall }
}

pub fn register(vm: &mut Vm) {
    for keyword in ["time", "timing", "elapsedTime", "elapsedTiming"] {
        vm.private_function(&format!("before {keyword}"), |vm: &mut Vm| Value::object(&vm.classes.thing, now()));
        vm.private_function(&format!("after {keyword}"), move |vm: &mut Vm, start: Handle<Clocks>, value: Value| {
            stop_clock(vm, keyword, &start, value)
        });
    }
}

fn stop_clock(vm: &mut Vm, keyword: &str, start: &Clocks, value: Value) -> Result {
    let end = now();
    let (process, thread, wall) = (end.process - start.process, end.thread - start.thread, end.wall - start.wall);
    let text = match keyword {
        "time" => format!(" -- used {process:.6}s (cpu); {thread:.6}s (thread); 0s (gc)\n"),
        "elapsedTime" => format!(" -- {}s elapsed\n", format!("{wall:.6}").trim_start_matches('0')),
        "timing" => return Ok(vm.list_of_class(&vm.classes.time, vec![process.into(), value])),
        _ => return Ok(vm.list_of_class(&vm.classes.time, vec![wall.into(), value])),
    };
    write_error(vm, &text).map(|()| value)
}
