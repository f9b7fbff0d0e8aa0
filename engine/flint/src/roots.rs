//! The complex roots of a polynomial, by Arb's Durand-Kerner iteration.

use flint3_sys::{self as flint, acb_struct, slong};
use m2k_arith::Scalar;
use rug::Complex;

use crate::ball::{Ball, GUARD_BITS, keeping_exponent_range};

/// For coefficients with the constant first, of which the first and the last are not zero, and all are finite.
///
/// Simple roots are proved to `precision` bits. A multiple one is as close as the iteration gets.
pub fn roots(coefficients: &[Scalar], precision: u32) -> Vec<Complex> {
    assert!([coefficients.first(), coefficients.last()].iter().all(|end| end.is_some_and(|c| !c.is_zero())));
    let (degree, wanted) = (coefficients.len() - 1, precision + GUARD_BITS);
    let is_exact = coefficients.iter().all(|c| c.as_rational().is_some());
    let mut roots: Vec<Ball> = (0..degree).map(|_| Ball::zero()).collect();
    for round in (0..).take_while(|_| degree > 0) {
        let working = (wanted + GUARD_BITS) << round;
        let polynomial: Vec<Ball> = coefficients.iter().map(|c| ball(c, working)).collect();
        let (found, steps) = (roots.as_mut_ptr().cast::<acb_struct>(), 2 * degree as slong + slong::from(working));
        let start = if round == 0 { std::ptr::null() } else { found.cast_const() };
        // SAFETY: a `Ball` is an `acb`, there is one for each root, and the lead coefficient is not zero.
        let isolated = keeping_exponent_range(|| unsafe {
            let length = polynomial.len() as slong;
            flint::_acb_poly_find_roots(found, polynomial.as_ptr().cast(), start, length, steps, working.into())
        });
        if isolated == degree as slong && roots.iter().all(|root| root.accuracy() >= slong::from(wanted)) {
            return roots.iter().map(|root| root.center(precision)).collect();
        }
        if !is_exact && working as usize > 2 * wanted as usize + 64 * degree {
            break;
        }
    }
    roots.iter().map(|root| root.midpoint().center(precision)).collect()
}

fn ball(c: &Scalar, precision: u32) -> Ball {
    let value = c.to_complex(precision);
    let [mut low, mut high] = [value.real().clone(), value.real().clone()];
    if c.as_rational().is_some_and(|exact| low != *exact) {
        low.next_down();
        high.next_up();
    }
    Ball::around(&[[low, high], [value.imag().clone(), value.imag().clone()]])
}
