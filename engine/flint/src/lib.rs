//! Every call into FLINT, behind safe functions. FLINT aborts on bad input, so each function checks its own.

mod detached;
mod integer;
pub mod matrix;
pub mod multivariate;

pub use detached::interruptibly;
