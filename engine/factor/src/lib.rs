//! Greatest common divisors and factoring, and the fields that rest on them: fraction fields and residue fields.

mod algebraic;
mod binomials;
mod bridge;
mod characteristic;
mod determinant;
mod euclid;
mod factor;
mod fractions;
mod gcd;
mod interpolation;
mod modular;
mod number_fields;
mod residues;
mod resultant;
mod roots;

pub use characteristic::characteristic_polynomial;
pub use determinant::univariate_determinant;
pub use euclid::{extended_gcd, pseudo_remainder};
pub use factor::{Factorization, factor};
pub use fractions::{Fractions, Simplifier};
pub use gcd::gcd;
pub use m2k_flint::multivariate::conway_polynomial;
pub use residues::Residues;
pub use resultant::resultant;
pub use roots::roots;
