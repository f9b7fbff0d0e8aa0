//! Characteristic polynomials of matrices over QQ and ZZ/p.

use m2k_arith::{Domain, Error, Result, Scalar, Zp};
use m2k_flint::interruptibly;
use m2k_flint::matrix::Dense;
use m2k_groebner::Primes;
use m2k_poly::{Matrix, Poly, Ring};

use crate::bridge::from_coefficients;
use crate::modular::{from_images, modulo, reduced, residues};

/// For a square matrix of constants, in the first variable of `ring`.
///
/// Over QQ its coefficients are mostly far below their bound, so the result is taken from as few primes as it needs,
/// and confirmed by others.
pub fn characteristic_polynomial(ring: &Ring, matrix: &Matrix) -> Result<Poly> {
    let size = matrix.row_count();
    let entries = matrix.columns().iter().enumerate().flat_map(|(column, vector)| {
        vector.entries().iter().map(move |(row, entry)| Some((row * size + column, entry.as_constant()?)))
    });
    let entries: Option<(Vec<usize>, Vec<Scalar>)> = entries.collect();
    let usable = size == matrix.column_count() && ring.variables() > 0 && ring.domain() == matrix.ring().domain();
    let (places, values) =
        entries.filter(|_| usable).ok_or_else(|| Error::invalid("expected a square matrix of constants"))?;
    let over = |field: Zp, values: Vec<Scalar>| {
        let mut dense = Dense::zero(size, size);
        places.iter().zip(values).for_each(|(&place, c)| dense.entries[place] = c);
        let found =
            interruptibly(ring.interrupt(), size > 200, move || dense.characteristic_polynomial(field.prime()))?;
        from_coefficients(&modulo(ring, field), 0, found)
    };
    match ring.domain() {
        Domain::Prime(field) => over(*field, values),
        Domain::Rationals => {
            let image = |field| residues(&values, field).map(|values| over(field, values)).transpose();
            let input_bits = height(&values);
            from_images(ring, image, |found| {
                let mut primes = Primes::default();
                for _ in 0..Primes::confirmations(input_bits + height(found.coefficients())) {
                    let field = Zp::new(primes.draw());
                    if image(field)?.is_none_or(|image| Some(image) != reduced(&found, field)) {
                        return Ok(None);
                    }
                }
                Ok(Some(found))
            })
        }
        _ => Err(Error::unsupported("characteristic polynomials over this field")),
    }
}

fn height(values: &[Scalar]) -> u32 {
    values.iter().map(|c| c.numerator().significant_bits() + c.denominator().significant_bits()).max().unwrap_or(0)
}
