//! Greatest common divisors and factoring, and the fields that rest on them: fraction fields and residue fields.

mod algebraic;
mod bridge;
mod euclid;
mod factor;
mod fractions;
mod gcd;
mod residues;

pub use euclid::{extended_gcd, pseudo_remainder};
pub use factor::{Factorization, factor};
pub use fractions::{Fractions, Simplifier};
pub use gcd::gcd;
pub use m2k_flint::multivariate::conway_polynomial;
pub use residues::Residues;

use m2k_arith::{Domain, Result, Scalar};

/// The prime field of a domain's field of fractions.
fn prime_field(domain: &Domain) -> Domain {
    match domain {
        Domain::Integers => Domain::Rationals,
        Domain::Galois(field) => Domain::Prime(field.prime_field()),
        Domain::Extension(field) => field.prime_field(),
        _ => domain.clone(),
    }
}

fn is_in_prime_field(domain: &Domain, a: &Scalar) -> bool {
    match domain {
        Domain::Galois(field) => a.residue() < field.prime_field().prime(),
        _ => !matches!(a, Scalar::Element(_)),
    }
}

/// Field operations return no errors. Their rings are never interrupted, which leaves exponent
/// overflow; that unwinds, with the engine's error as payload, to the caller of the engine.
fn or_unwind<T>(result: Result<T>) -> T {
    result.unwrap_or_else(|error| std::panic::resume_unwind(Box::new(error)))
}
