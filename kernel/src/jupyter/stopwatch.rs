//! The measurement behind `%%time`.

use std::time::{Duration, Instant};

use rustix::time::{ClockId, clock_gettime};

pub struct Stopwatch {
    wall: Instant,
    cpu: Duration,
}

impl Stopwatch {
    pub fn start() -> Self {
        Self { wall: Instant::now(), cpu: cpu_time() }
    }

    pub fn report(&self) -> String {
        format!("CPU time: {:.2?}, wall time: {:.2?}\n", cpu_time().saturating_sub(self.cpu), self.wall.elapsed())
    }
}

fn cpu_time() -> Duration {
    clock_gettime(ClockId::ProcessCPUTime).try_into().unwrap_or_default()
}
