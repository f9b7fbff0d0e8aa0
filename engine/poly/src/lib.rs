//! Polynomial rings, free modules and matrices.
//!
//! Values do not know their ring: a [`Ring`] interprets the [`Poly`] and [`Vector`] values handed to it.
//! ZZ and the fields are rings without variables, and a tower of rings is one ring with a block order.

mod accumulators;
mod addition;
mod basis;
mod calculus;
mod coefficients;
mod determinant;
mod division;
mod free_module;
pub mod hilbert;
mod kronecker;
mod matrix;
mod monoid;
mod monomial_ideal;
mod multilinear;
mod multiplication;
mod order;
mod packed_product;
mod poly;
mod ring;
mod ring_map;
mod sums;
mod univariate_division;
mod vector;

pub use basis::BasisRequest;
pub use determinant::subsets;
pub use free_module::{FreeModule, SchreyerOrder, add_degrees, negate_degree, subtract_degrees};
pub use matrix::Matrix;
pub use monoid::{Degree, Exponents, Monoid, Monomial, MonomialBuf};
pub use monomial_ideal::MonomialIdeal;
pub use order::{Block, MonomialOrder, Position};
pub use packed_product::clear_denominators;
pub use poly::{Poly, SharedMonomials, Terms};
pub use ring::{Commutation, Ring};
pub use ring_map::RingMap;
pub use vector::{ModuleTerm, Vector};
