//! Coefficient arithmetic, and the error and interrupt types that the whole engine shares.

mod domain;
mod error;
mod galois;
mod interrupt;
mod scalar;
mod zp;

pub use domain::{Domain, Field, or_unwind};
pub use error::{Error, Result};
pub use galois::GaloisField;
pub use interrupt::{Interrupt, stoppable};
pub use scalar::{FieldElement, Scalar, as_double};
pub use zp::Zp;
