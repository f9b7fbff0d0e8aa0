//! Characteristic polynomials of matrices over QQ and ZZ/p.

use m2k_arith::{Domain, Error, Result, Scalar, Zp};
use m2k_groebner::Primes;
use m2k_groebner::linear::{Arithmetic, Field, Modulus, Span, add_multiples, padded};
use m2k_poly::{Matrix, Poly, Ring};

use crate::bridge::from_coefficients;
use crate::modular::{from_images, modulo, reduced, residues};

/// A column with at most one entry in so many is applied entry by entry.
const SPARSE: usize = 16;

/// For a square matrix of constants, in the first variable of `ring`.
///
/// Over QQ its coefficients are mostly far below their bound, so the result is taken from as few primes as it needs,
/// and confirmed by others.
pub fn characteristic_polynomial(ring: &Ring, matrix: &Matrix) -> Result<Poly> {
    let size = matrix.row_count();
    let entries = matrix.columns().iter().enumerate().flat_map(|(column, vector)| {
        vector.entries().iter().map(move |(row, entry)| Some(((*row, column), entry.as_constant()?)))
    });
    let entries: Option<(Vec<_>, Vec<_>)> = entries.collect();
    let usable = size == matrix.column_count() && ring.variables() > 0 && ring.domain() == matrix.ring().domain();
    let (places, values) =
        entries.filter(|_| usable).ok_or_else(|| Error::invalid("expected a square matrix of constants"))?;
    let over = |field: Zp, values: Vec<Scalar>| {
        let arithmetic = Modulus::new(field.prime());
        let mut columns = vec![Vec::new(); size];
        places.iter().zip(&values).for_each(|(&(row, column), c)| columns[column].push((row, arithmetic.value(c))));
        by_iteration(&modulo(ring, field), Field::of(ring, &arithmetic), &columns)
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

/// Krylov's method. The images of a vector span an invariant subspace modulo the earlier ones, and the first relation
/// among them is the characteristic polynomial there.
fn by_iteration(ring: &Ring, field: Field, columns: &[Vec<(usize, u32)>]) -> Result<Poly> {
    let (arithmetic, size) = (field.arithmetic, columns.len());
    let dense = |entries: &[(usize, u32)]| {
        let mut vector = vec![0; padded(size)];
        entries.iter().for_each(|&(row, value)| vector[row] = value);
        vector
    };
    let long: Vec<_> = columns.iter().map(|column| (column.len() > size / SPARSE).then(|| dense(column))).collect();
    let image = |vector: &[u32]| {
        let (mut sums, mut multiples) = (vec![Default::default(); padded(size)], Vec::new());
        for ((column, long), &value) in columns.iter().zip(&long).zip(vector).filter(|&(_, &value)| value != 0) {
            match long {
                Some(long) => multiples.push((&long[..], value)),
                None => column.iter().for_each(|&(row, c)| sums[row] = arithmetic.accumulate(sums[row], c, value)),
            }
        }
        let mut image = sums.into_iter().map(|sum| arithmetic.settle(sum)).collect();
        add_multiples(field, &mut image, &multiples);
        image
    };
    let (mut span, mut rank, mut product) = (Span::new(field, size), 0, ring.one());
    for start in 0..size {
        let mut vector = dense(&[(start, 1)]);
        let relation = loop {
            match span.insert(&vector)? {
                Some(relation) => break relation,
                None => vector = image(&vector),
            }
        };
        let coefficients = relation[rank..].iter().chain(&[1]).map(|&c| arithmetic.scalar(c)).collect();
        (rank, product) = (relation.len(), ring.mul(&product, &from_coefficients(ring, 0, coefficients)?)?);
        if rank == size {
            break;
        }
    }
    Ok(product)
}

fn height(values: &[Scalar]) -> u32 {
    values.iter().map(|c| c.numerator().significant_bits() + c.denominator().significant_bits()).max().unwrap_or(0)
}
