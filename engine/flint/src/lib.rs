//! Every call into FLINT, behind safe functions. FLINT aborts on bad input, so each function checks its own.

pub mod ball;
mod detached;
mod integer;
pub mod matrix;
pub mod multivariate;
pub mod primes;
mod roots;
pub mod univariate;

pub use detached::{interruptibly, share_allocator};
pub use roots::roots;
