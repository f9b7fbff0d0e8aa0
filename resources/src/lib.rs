//! The memory and the processor time that a computation holds: a limit on the one, and a way to take back both.

mod allocator;
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
pub mod gmp_loops;
pub mod memory;
mod stoppable;

pub use allocator::{Allocator, c_allocate, c_allocate_zeroed, c_free, c_reallocate, share_with_gmp};
pub use stoppable::{Stopped, fail_this_call, run_stoppably};
