use m2k_arith::{Error, Result};
use m2k_flint::interruptibly;
use m2k_poly::{Poly, Ring};
use rug::Complex;

use crate::bridge::to_coefficients;

/// Far enough below the limit on precision for the iteration to double it several times.
const MOST_BITS: u32 = 1 << 24;

/// The complex roots of a polynomial in one variable, which must be squarefree if its coefficients are exact.
pub fn roots(ring: &Ring, f: &Poly, precision: u32) -> Result<Vec<Complex>> {
    let [variable] = ring.support(f)[..] else { return Err(Error::invalid("expected a polynomial in one variable")) };
    if f.monomials().any(|monomial| ring.monoid().exponent(monomial, variable) < 0) {
        return Err(Error::invalid("expected a polynomial without negative exponents"));
    }
    if !(2..=MOST_BITS).contains(&precision) {
        return Err(Error::invalid(format!("expected a precision from 2 to {MOST_BITS}")));
    }
    let is_finite = |z: Complex| z.real().is_finite() && z.imag().is_finite();
    if !f.coefficients().iter().all(|c| is_finite(c.to_complex(2))) {
        return Err(Error::invalid("expected finite coefficients"));
    }
    let coefficients = to_coefficients(ring, f, variable);
    let zeros = coefficients.iter().take_while(|c| c.is_zero()).count();
    let is_large = coefficients.len() > 12 || precision > 1000;
    let mut found =
        interruptibly(ring.interrupt(), is_large, move || m2k_flint::roots(&coefficients[zeros..], precision))?;
    found.extend(std::iter::repeat_n(Complex::new(precision), zeros));
    Ok(found)
}
