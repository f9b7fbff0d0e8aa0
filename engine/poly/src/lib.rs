//! Polynomial rings, free modules and matrices.
//!
//! Values do not know their ring: a [`Ring`] interprets the [`Poly`] and [`Vector`] values handed to it.
//! ZZ and the fields are rings without variables, and a tower of rings is one ring with a block order.

mod addition;
mod division;
mod free_module;
mod matrix;
mod monoid;
mod multiplication;
mod order;
mod poly;
mod ring;
mod vector;

pub use free_module::{FreeModule, SchreyerOrder, add_degrees, negate_degree, subtract_degrees};
pub use matrix::Matrix;
pub use monoid::{Degree, Exponents, Monoid, Monomial, MonomialBuf};
pub use order::{Block, MonomialOrder, Position};
pub use poly::{Poly, Terms};
pub use ring::{Commutation, Ring};
pub use vector::{ModuleTerm, Vector};
