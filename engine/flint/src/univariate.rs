//! Polynomials in one variable over QQ and ZZ/p, as lists of coefficients with the constant first.

use std::mem::zeroed;

use flint3_sys::*;
use m2k_arith::Scalar;
use rug::Integer;

use crate::integer::Fmpz;
use crate::matrix::take_rational;

/// `[d, a, b]` with `d = a f + b g` the monic greatest common divisor, modulo `prime` or else over QQ.
pub fn extended_gcd(f: &[Scalar], g: &[Scalar], prime: Option<u32>) -> [Vec<Scalar>; 3] {
    if let Some(prime) = prime {
        let [f, g, mut d, mut a, mut b] =
            [f, g, &[], &[], &[]].map(|f| Modular::new(prime.into(), f.iter().map(Scalar::residue)));
        // SAFETY: the polynomials are distinct and have one prime modulus.
        unsafe { nmod_poly_xgcd(&mut d.0, &mut a.0, &mut b.0, &f.0, &g.0) };
        return [d, a, b].map(|f| f.coefficients());
    }
    let [f, g, mut d, mut a, mut b] = [f, g, &[], &[], &[]].map(Rationals::new);
    // SAFETY: the polynomials are distinct.
    unsafe { fmpq_poly_xgcd(&mut d.0, &mut a.0, &mut b.0, &f.0, &g.0) };
    [d, a, b].map(|f| f.coefficients())
}

/// For the entries of a square matrix, row by row, modulo `prime` or else over QQ.
pub fn determinant(entries: &[Vec<Scalar>], prime: Option<u32>) -> Vec<Scalar> {
    let size = entries.len().isqrt() as slong;
    assert_eq!(entries.len(), (size * size) as usize);
    // SAFETY: each matrix is square, and what is initialised here is cleared after its last use.
    unsafe {
        if let Some(prime) = prime.map(u64::from) {
            let (mut matrix, mut found) = (zeroed(), Modular::new(prime, []));
            nmod_poly_mat_init(&mut matrix, size, size, prime);
            for (place, entry) in (0..).zip(entries) {
                let entry = Modular::new(prime, entry.iter().map(Scalar::residue));
                nmod_poly_set(nmod_poly_mat_entry(&matrix, place / size, place % size), &entry.0);
            }
            nmod_poly_mat_det(&mut found.0, &matrix);
            nmod_poly_mat_clear(&mut matrix);
            return found.coefficients();
        }
        let (mut matrix, mut integral, mut found) = (zeroed(), zeroed(), Rationals::new(&[]));
        fmpz_poly_mat_init(&mut matrix, size, size);
        let mut scale = Integer::from(1);
        for (i, row) in (0..).zip(entries.chunks(size.max(1) as usize)) {
            let common = row.iter().flatten().fold(Integer::from(1), |common, c| common.lcm(c.denominator()));
            for (j, entry) in (0..).zip(row) {
                let mut entry = Rationals::new(entry);
                fmpq_poly_scalar_mul_fmpz(&mut entry.0, &entry.0, &Fmpz::new(&common).0);
                fmpq_poly_get_numerator(fmpz_poly_mat_entry(&matrix, i, j), &entry.0);
            }
            scale *= common;
        }
        fmpz_poly_init(&mut integral);
        fmpz_poly_mat_det(&mut integral, &matrix);
        fmpq_poly_set_fmpz_poly(&mut found.0, &integral);
        fmpq_poly_scalar_div_fmpz(&mut found.0, &found.0, &Fmpz::new(&scale).0);
        fmpz_poly_clear(&mut integral);
        fmpz_poly_mat_clear(&mut matrix);
        found.coefficients()
    }
}

/// The minimal polynomial of the primitive roots of unity of a positive order.
pub fn cyclotomic(order: u64) -> Vec<Scalar> {
    let mut found = Rationals::new(&[]);
    // SAFETY: the integer polynomial is initialised first and cleared last.
    unsafe {
        let mut integral = zeroed();
        fmpz_poly_init(&mut integral);
        fmpz_poly_cyclotomic(&mut integral, order);
        fmpq_poly_set_fmpz_poly(&mut found.0, &integral);
        fmpz_poly_clear(&mut integral);
    }
    found.coefficients()
}

pub(crate) struct Modular(pub(crate) nmod_poly_struct);

// SAFETY, for both wrappers: a polynomial is initialised when it is made, and cleared only when it is dropped.
impl Modular {
    pub(crate) fn new(prime: u64, coefficients: impl IntoIterator<Item = u32>) -> Self {
        unsafe {
            let mut raw = zeroed();
            nmod_poly_init(&mut raw, prime);
            (0..).zip(coefficients).for_each(|(i, c)| nmod_poly_set_coeff_ui(&mut raw, i, c.into()));
            Self(raw)
        }
    }

    pub(crate) fn coefficients(&self) -> Vec<Scalar> {
        (0..self.0.length).map(|i| Scalar::Small(unsafe { nmod_poly_get_coeff_ui(&self.0, i) } as i64)).collect()
    }
}

impl Drop for Modular {
    fn drop(&mut self) {
        unsafe { nmod_poly_clear(&mut self.0) }
    }
}

struct Rationals(fmpq_poly_struct);

impl Rationals {
    fn new(coefficients: &[Scalar]) -> Self {
        unsafe {
            let mut raw = zeroed();
            fmpq_poly_init(&mut raw);
            for (i, c) in (0..).zip(coefficients) {
                let (numerator, denominator) = (Fmpz::of(c), Fmpz::new(c.denominator()));
                fmpq_poly_set_coeff_fmpq(&mut raw, i, &fmpq { num: numerator.0, den: denominator.0 });
            }
            Self(raw)
        }
    }

    fn coefficients(&self) -> Vec<Scalar> {
        let at = |i| {
            let mut value = fmpq { num: 0, den: 1 };
            unsafe { fmpq_poly_get_coeff_fmpq(&mut value, &self.0, i) };
            take_rational(&mut value)
        };
        (0..self.0.length).map(at).collect()
    }
}

impl Drop for Rationals {
    fn drop(&mut self) {
        unsafe { fmpq_poly_clear(&mut self.0) }
    }
}
