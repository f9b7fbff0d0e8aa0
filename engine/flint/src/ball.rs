//! Complex functions, evaluated with Arb's ball arithmetic and so with proved error bounds.

use flint3_sys::{self as flint, acb_struct, arb_struct, slong};
use gmp_mpfr_sys::mpfr::{self, mpfr_t, rnd_t};
use m2k_arith::{Interrupt, Result};
use rug::float::Special;
use rug::{Complex, Float};

// In the library, but not among the generated bindings.
unsafe extern "C" {
    fn arb_set_interval_mpfr(ball: *mut arb_struct, low: *const mpfr_t, high: *const mpfr_t, precision: slong);
    fn arb_get_interval_mpfr(low: *mut mpfr_t, high: *mut mpfr_t, ball: *const arb_struct);
}

pub(crate) const GUARD_BITS: u32 = 24;
/// A ball that is still wide with this many bits beyond eight times the precision sits on a pole or a zero.
const SPARE_BITS: slong = 2048;
/// Arb aborts on a polylogarithm whose order does not fit a machine word.
const MAX_ORDER_BITS: slong = 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    Sqrt,
    Exp,
    Expm1,
    Log,
    Log1p,
    Sin,
    Cos,
    Tan,
    Sec,
    Csc,
    Cot,
    Sinh,
    Cosh,
    Tanh,
    Sech,
    Csch,
    Coth,
    Asin,
    Acos,
    Atan,
    Asinh,
    Acosh,
    Atanh,
    Gamma,
    LogGamma,
    Digamma,
    Zeta,
    Erf,
    Erfc,
    /// Of the real part.
    InverseErf,
    ExponentialIntegral,
    Power,
    Agm,
    BesselJ,
    BesselY,
    Beta,
    Polylog,
    UpperGamma,
    RegularizedGamma,
    /// Of the upper limit and the two parameters.
    RegularizedBeta,
}

/// The lower and upper bounds of the real part, and those of the imaginary part.
pub type Enclosure = [[Float; 2]; 2];

/// An initialised `acb`.
#[repr(transparent)]
pub(crate) struct Ball(acb_struct);

impl Drop for Ball {
    fn drop(&mut self) {
        // SAFETY: it is initialised, and not used again.
        unsafe { flint::acb_clear(&mut self.0) }
    }
}

impl Ball {
    pub(crate) fn zero() -> Ball {
        let mut ball = Ball(acb_struct::default());
        // SAFETY: the memory is ours.
        unsafe { flint::acb_init(&mut ball.0) };
        ball
    }

    pub(crate) fn around(enclosure: &Enclosure) -> Ball {
        let mut ball = Ball::zero();
        for (part, [low, high]) in [&mut ball.0.real, &mut ball.0.imag].into_iter().zip(enclosure) {
            let precision = slong::from(low.prec().max(high.prec()) + GUARD_BITS);
            // SAFETY: all are initialised. Arb aborts on bounds that are out of order, so it gets none.
            unsafe {
                if low <= high {
                    arb_set_interval_mpfr(part, low.as_raw(), high.as_raw(), precision);
                } else {
                    flint::arb_indeterminate(part);
                }
            }
        }
        ball
    }

    /// # Panics
    /// If `function` needs more arguments.
    fn of(function: Function, arguments: &[Ball], precision: slong) -> Ball {
        let (mut result, mut scratch) = (Ball::zero(), Ball::zero());
        let (y, t, x) = (&raw mut result.0, &raw mut scratch.0, |index: usize| &raw const arguments[index].0);
        let unary = |code: unsafe extern "C" fn(*mut acb_struct, *const acb_struct, slong)| {
            // SAFETY: all balls are initialised, and outlive the call.
            unsafe { code(y, x(0), precision) }
        };
        // SAFETY: the same holds here; Arb allows a result to be one of the arguments.
        unsafe {
            let order_is_huge = || flint::arf_cmpabs_2exp_si(&arguments[0].0.real.mid, MAX_ORDER_BITS) > 0;
            match function {
                _ if arguments.iter().any(|ball| flint::acb_is_finite(&ball.0) == 0) => flint::acb_indeterminate(y),
                Function::Polylog if order_is_huge() => flint::acb_indeterminate(y),
                Function::Sqrt => unary(flint::acb_sqrt),
                Function::Exp => unary(flint::acb_exp),
                Function::Expm1 => unary(flint::acb_expm1),
                Function::Log => unary(flint::acb_log),
                Function::Log1p => unary(flint::acb_log1p),
                Function::Sin => unary(flint::acb_sin),
                Function::Cos => unary(flint::acb_cos),
                Function::Tan => unary(flint::acb_tan),
                Function::Sec => unary(flint::acb_sec),
                Function::Csc => unary(flint::acb_csc),
                Function::Cot => unary(flint::acb_cot),
                Function::Sinh => unary(flint::acb_sinh),
                Function::Cosh => unary(flint::acb_cosh),
                Function::Tanh => unary(flint::acb_tanh),
                Function::Sech => unary(flint::acb_sech),
                Function::Csch => unary(flint::acb_csch),
                Function::Coth => unary(flint::acb_coth),
                Function::Asin => unary(flint::acb_asin),
                Function::Acos => unary(flint::acb_acos),
                Function::Atan => unary(flint::acb_atan),
                Function::Asinh => unary(flint::acb_asinh),
                Function::Acosh => unary(flint::acb_acosh),
                Function::Atanh => unary(flint::acb_atanh),
                Function::Gamma => unary(flint::acb_gamma),
                Function::LogGamma => unary(flint::acb_lgamma),
                Function::Digamma => unary(flint::acb_digamma),
                Function::Zeta => unary(flint::acb_zeta),
                Function::Erf => unary(flint::acb_hypgeom_erf),
                Function::Erfc => unary(flint::acb_hypgeom_erfc),
                Function::ExponentialIntegral => unary(flint::acb_hypgeom_ei),
                Function::InverseErf => flint::arb_hypgeom_erfinv(&raw mut (*y).real, &arguments[0].0.real, precision),
                Function::Power => flint::acb_pow(y, x(0), x(1), precision),
                Function::Agm => flint::acb_agm(y, x(0), x(1), precision),
                Function::BesselJ => flint::acb_hypgeom_bessel_j(y, x(0), x(1), precision),
                Function::BesselY => flint::acb_hypgeom_bessel_y(y, x(0), x(1), precision),
                Function::Polylog => flint::acb_polylog(y, x(0), x(1), precision),
                Function::UpperGamma => flint::acb_hypgeom_gamma_upper(y, x(0), x(1), 0, precision),
                Function::RegularizedGamma => flint::acb_hypgeom_gamma_upper(y, x(0), x(1), 1, precision),
                Function::RegularizedBeta => flint::acb_hypgeom_beta_lower(y, x(1), x(2), x(0), 1, precision),
                Function::Beta => {
                    flint::acb_add(y, x(0), x(1), precision);
                    flint::acb_rgamma(y, y, precision);
                    for index in 0..2 {
                        flint::acb_gamma(t, x(index), precision);
                        flint::acb_mul(y, y, t, precision);
                    }
                }
            }
        }
        result
    }

    fn parts(&self) -> [&arb_struct; 2] {
        [&self.0.real, &self.0.imag]
    }

    /// A part that may be zero is taken to be.
    pub(crate) fn center(&self, precision: u32) -> Complex {
        let [real, imaginary] = self.enclosure(precision + GUARD_BITS).map(|[low, high]| match low <= 0 && high >= 0 {
            true => Float::new(precision),
            false => Float::with_val(precision, (low >> 1u32) + (high >> 1u32)),
        });
        (real, imaginary).into()
    }

    pub(crate) fn midpoint(&self) -> Ball {
        let mut result = Ball::zero();
        // SAFETY: both are initialised.
        unsafe { flint::acb_get_mid(&mut result.0, &self.0) };
        result
    }

    /// In bits, relative to the larger part.
    pub(crate) fn accuracy(&self) -> slong {
        // SAFETY: it is initialised.
        unsafe { flint::acb_rel_accuracy_bits(&self.0) }
    }

    fn enclosure(&self, precision: u32) -> Enclosure {
        self.parts().map(|part| bounds(part, precision))
    }
}

/// Arb widens MPFR's range of exponents and leaves it so, which would let numbers grow beyond what rug can handle.
pub(crate) fn keeping_exponent_range<T>(call: impl FnOnce() -> T) -> T {
    // SAFETY: the range is this thread's own, and gets back the values that it had.
    unsafe {
        let (least, greatest) = (mpfr::get_emin(), mpfr::get_emax());
        let result = call();
        mpfr::set_emin(least);
        mpfr::set_emax(greatest);
        result
    }
}

fn bounds(ball: &arb_struct, precision: u32) -> [Float; 2] {
    let [mut low, mut high] = [Special::NegInfinity, Special::Infinity].map(|end| Float::with_val(precision, end));
    // SAFETY: all are initialised.
    unsafe {
        if flint::arb_is_finite(ball) != 0 {
            keeping_exponent_range(|| arb_get_interval_mpfr(low.as_raw_mut(), high.as_raw_mut(), ball));
            mpfr::check_range(low.as_raw_mut(), 0, rnd_t::RNDD);
            mpfr::check_range(high.as_raw_mut(), 0, rnd_t::RNDU);
        }
    }
    [low, high]
}

/// Bounds on the values that `function` takes within `arguments`.
pub fn enclose(function: Function, arguments: &[Enclosure], precision: u32) -> Enclosure {
    let balls: Vec<_> = arguments.iter().map(Ball::around).collect();
    keeping_exponent_range(|| Ball::of(function, &balls, (precision + GUARD_BITS).into())).enclosure(precision)
}

/// The value within one unit in the last place of its larger part, or NaN at a pole.
pub fn approximate(
    function: Function,
    arguments: &[Complex],
    precision: u32,
    interrupt: &Interrupt,
) -> Result<Complex> {
    let point = |z: &Complex| Ball::around(&[z.real(), z.imag()].map(|part| [part.clone(), part.clone()]));
    let balls: Vec<_> = arguments.iter().map(point).collect();
    let wanted = slong::from(precision + GUARD_BITS);
    let mut working = wanted + slong::from(GUARD_BITS);
    loop {
        let ball = keeping_exponent_range(|| Ball::of(function, &balls, working));
        // SAFETY: the ball is initialised.
        let (parts_are_accurate, is_accurate) = unsafe {
            let parts = ball.parts().map(|part| flint::arb_rel_accuracy_bits(part) >= wanted);
            (parts == [true; 2], ball.accuracy() >= wanted)
        };
        let is_last = working > 8 * wanted + SPARE_BITS;
        if parts_are_accurate || is_last && is_accurate {
            return Ok(ball.center(precision));
        }
        if is_last {
            return Ok(Complex::with_val(precision, (Special::Nan, 0)));
        }
        interrupt.check()?;
        working *= 2;
    }
}
