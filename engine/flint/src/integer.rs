use flint3_sys::{fmpz, fmpz_clear, fmpz_set_si};
use gmp_mpfr_sys::gmp::mpz_t;
use m2k_arith::Scalar;
use rug::Integer;

unsafe extern "C" {
    fn fmpz_set_mpz(target: *mut fmpz, value: *const mpz_t);
    fn fmpz_get_mpz(target: *mut mpz_t, value: *const fmpz);
}

/// An owned FLINT integer. Its word is a small value or a tagged pointer.
#[derive(Default)]
#[repr(transparent)]
pub(crate) struct Fmpz(pub(crate) fmpz);

impl Fmpz {
    pub(crate) fn new(value: &Integer) -> Self {
        let mut integer = Self::default();
        // SAFETY: both integers are initialised.
        unsafe {
            match value.to_i64() {
                Some(small) => fmpz_set_si(&mut integer.0, small),
                None => fmpz_set_mpz(&mut integer.0, value.as_raw()),
            }
        }
        integer
    }

    /// The numerator of a scalar.
    pub(crate) fn of(scalar: &Scalar) -> Self {
        match scalar {
            Scalar::Small(n) if n.unsigned_abs() < 1 << 62 => Self(*n),
            _ => Self::new(&scalar.numerator()),
        }
    }

    pub(crate) fn to_word(&self) -> u64 {
        // SAFETY: the integer is initialised.
        unsafe { flint3_sys::fmpz_get_ui(&self.0) }
    }

    /// Takes ownership of the integer in `place`, and puts this one there.
    pub(crate) fn swap(mut self, place: &mut fmpz) -> Self {
        std::mem::swap(&mut self.0, place);
        self
    }

    pub(crate) fn to_integer(&self) -> Integer {
        let mut value = Integer::new();
        // SAFETY: both integers are initialised.
        unsafe { fmpz_get_mpz(value.as_raw_mut(), &self.0) };
        value
    }

    pub(crate) fn to_scalar(&self) -> Scalar {
        if self.0.unsigned_abs() < 1 << 62 { Scalar::Small(self.0) } else { self.to_integer().into() }
    }
}

impl Drop for Fmpz {
    fn drop(&mut self) {
        // SAFETY: the integer is initialised, and not used again.
        unsafe { fmpz_clear(&mut self.0) }
    }
}
