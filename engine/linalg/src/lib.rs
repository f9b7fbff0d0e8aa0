//! Linear algebra on matrices whose entries are constants.

mod dense;
mod doubles;
mod elimination;
mod finite;
mod lattice;
mod mutable;
mod numerical;
mod rational;
mod smith;
mod sparse;

pub use elimination::{Decomposition, determinant, echelon_form, kernel, lu, pivot_columns, product, solve};
pub use lattice::{lll, lll_kernel};
pub use mutable::{Line, MutableMatrix};
pub use numerical::{eigenvalues, eigenvectors, least_squares, qr, svd};
pub use smith::elementary_divisors;
