//! Dense linear algebra over QQ and ZZ/p.

use std::mem::zeroed;

use flint3_sys::*;
use m2k_arith::Scalar;
use rug::Rational;

use crate::integer::Fmpz;

/// A matrix, row by row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dense {
    pub rows: usize,
    pub columns: usize,
    pub entries: Vec<Scalar>,
}

impl Dense {
    fn places(&self) -> impl Iterator<Item = (slong, slong)> + use<> {
        let columns = self.columns as slong;
        (0..self.rows as slong).flat_map(move |row| (0..columns).map(move |column| (row, column)))
    }

    pub fn zero(rows: usize, columns: usize) -> Self {
        Self { rows, columns, entries: vec![Scalar::ZERO; rows * columns] }
    }

    /// The reduced row echelon form, modulo `prime` or else over QQ.
    pub fn echelon_form(self, prime: Option<u32>) -> Self {
        // SAFETY: both functions allow their argument to be overwritten.
        unsafe {
            if let Some(prime) = prime {
                let mut a = Modular::new(&self, prime);
                nmod_mat_rref(&mut a.0);
                return a.read(self);
            }
            let (a, mut reduced) = (Rationals::new(&self), Rationals::new(&Self::zero(self.rows, self.columns)));
            fmpq_mat_rref(&mut reduced.0, &a.0);
            reduced.read(self)
        }
    }

    pub fn determinant(&self, prime: Option<u32>) -> Scalar {
        assert_eq!(self.rows, self.columns);
        // SAFETY: the matrix is square.
        unsafe {
            if let Some(prime) = prime {
                return (nmod_mat_det(&Modular::new(self, prime).0) as u32).into();
            }
            let mut value = fmpq { num: 0, den: 1 };
            fmpq_mat_det(&mut value, &Rationals::new(self).0);
            take_rational(&mut value)
        }
    }

    pub fn product(&self, other: &Self, prime: Option<u32>) -> Self {
        assert_eq!(self.columns, other.rows);
        let result = Self::zero(self.rows, other.columns);
        // SAFETY: the shapes fit.
        unsafe {
            if let Some(prime) = prime {
                let mut product = Modular::new(&result, prime);
                nmod_mat_mul(&mut product.0, &Modular::new(self, prime).0, &Modular::new(other, prime).0);
                return product.read(result);
            }
            let mut product = Rationals::new(&result);
            fmpq_mat_mul(&mut product.0, &Rationals::new(self).0, &Rationals::new(other).0);
            product.read(result)
        }
    }
}

pub(crate) fn take_rational(value: &mut fmpq) -> Scalar {
    let (numerator, denominator) = (Fmpz(0).swap(&mut value.num), Fmpz(1).swap(&mut value.den));
    if denominator.0 == 1 {
        return numerator.to_scalar();
    }
    // SAFETY: FLINT keeps fractions in lowest terms, with positive denominators.
    unsafe { Rational::from_canonical(numerator.to_integer(), denominator.to_integer()) }.into()
}

struct Modular(nmod_mat_struct);

// SAFETY, for both wrappers: a matrix is initialised with the shape of the `Dense` whose places are then used.
impl Modular {
    fn new(matrix: &Dense, prime: u32) -> Self {
        unsafe {
            let mut raw = zeroed();
            nmod_mat_init(&mut raw, matrix.rows as slong, matrix.columns as slong, prime.into());
            matrix
                .places()
                .zip(&matrix.entries)
                .for_each(|((i, j), c)| nmod_mat_set_entry(&mut raw, i, j, c.residue().into()));
            Self(raw)
        }
    }

    fn read(self, shape: Dense) -> Dense {
        let entries =
            shape.places().map(|(i, j)| (unsafe { nmod_mat_get_entry(&self.0, i, j) } as u32).into()).collect();
        Dense { entries, ..shape }
    }
}

impl Drop for Modular {
    fn drop(&mut self) {
        unsafe { nmod_mat_clear(&mut self.0) }
    }
}

struct Rationals(fmpq_mat_struct);

impl Rationals {
    fn new(matrix: &Dense) -> Self {
        unsafe {
            let mut raw = zeroed();
            fmpq_mat_init(&mut raw, matrix.rows as slong, matrix.columns as slong);
            for ((i, j), c) in matrix.places().zip(&matrix.entries) {
                let entry = &mut *fmpq_mat_entry(&raw, i, j);
                Fmpz::new(&c.numerator()).swap(&mut entry.num);
                Fmpz::new(c.denominator()).swap(&mut entry.den);
            }
            Self(raw)
        }
    }

    fn read(self, shape: Dense) -> Dense {
        let entries =
            shape.places().map(|(i, j)| take_rational(unsafe { &mut *fmpq_mat_entry(&self.0, i, j) })).collect();
        Dense { entries, ..shape }
    }
}

impl Drop for Rationals {
    fn drop(&mut self) {
        unsafe { fmpq_mat_clear(&mut self.0) }
    }
}
