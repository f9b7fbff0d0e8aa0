//! Elementary and special functions: MPFR for real numbers and for intervals where the shape of the graph is known,
//! and ball arithmetic for the rest.

use crate::interval::Directed;
use crate::{ComplexInterval, Function, Interval, Kind, Number, least_precision};
use m2k_arith::{Error, Interrupt, Result};
use m2k_flint::{ball, interruptibly};
use rug::float::{Constant, Round, Special};
use rug::{Complex, Float};
use std::cmp::Ordering;

/// Exact arguments are rounded with this many bits to spare.
const GUARD_BITS: u32 = 64;

pub struct Evaluator {
    /// The precision of a result whose arguments are all exact.
    pub default_precision: u32,
    pub interrupt: Interrupt,
}

fn real_function(function: Function) -> Option<Directed> {
    Some(match function {
        Function::Sqrt => Float::sqrt_round,
        Function::Exp => Float::exp_round,
        Function::Expm1 => Float::exp_m1_round,
        Function::Log => Float::ln_round,
        Function::Log1p => Float::ln_1p_round,
        Function::Sin => Float::sin_round,
        Function::Cos => Float::cos_round,
        Function::Tan => Float::tan_round,
        Function::Sec => Float::sec_round,
        Function::Csc => Float::csc_round,
        Function::Cot => Float::cot_round,
        Function::Sinh => Float::sinh_round,
        Function::Cosh => Float::cosh_round,
        Function::Tanh => Float::tanh_round,
        Function::Sech => Float::sech_round,
        Function::Csch => Float::csch_round,
        Function::Coth => Float::coth_round,
        Function::Asin => Float::asin_round,
        Function::Acos => Float::acos_round,
        Function::Atan => Float::atan_round,
        Function::Asinh => Float::asinh_round,
        Function::Acosh => Float::acosh_round,
        Function::Atanh => Float::atanh_round,
        Function::Gamma => Float::gamma_round,
        Function::LogGamma => Float::ln_gamma_round,
        Function::Digamma => Float::digamma_round,
        Function::Zeta => Float::zeta_round,
        Function::Erf => Float::erf_round,
        Function::Erfc => Float::erfc_round,
        Function::ExponentialIntegral => Float::eint_round,
        _ => return None,
    })
}

/// Whether the function's value at the real number `x` is not real.
fn leaves_reals(function: Function, x: &Float) -> bool {
    match function {
        Function::Sqrt | Function::Log => *x < 0,
        Function::Log1p => *x < -1,
        Function::Asin | Function::Acos | Function::Atanh => *x.as_abs() > 1,
        Function::Acosh => *x < 1,
        _ => false,
    }
}

fn image(function: Function, x: &Interval) -> Option<Interval> {
    use Function::*;
    let directed = real_function(function)?;
    Some(match function {
        _ if x.is_empty() => x.clone(),
        _ if leaves_reals(function, &x.low) || leaves_reals(function, &x.high) => return None,
        Sqrt | Exp | Expm1 | Log | Log1p | Sinh | Tanh | Asin | Atan | Asinh | Acosh | Atanh | Erf => {
            x.increasing(directed)
        }
        Acos | Erfc => x.decreasing(directed),
        Cosh => x.abs().increasing(directed),
        Sech => x.abs().decreasing(directed),
        Sin => x.wave(directed, 0.5),
        Cos => x.wave(directed, 0.0),
        Tan => x.tangent(),
        Cot => x.cotangent(),
        Sec => image(Cos, x)?.reciprocal(),
        Csc => image(Sin, x)?.reciprocal(),
        Csch => image(Sinh, x)?.reciprocal(),
        Coth => image(Tanh, x)?.reciprocal(),
        Gamma | LogGamma if x.low >= 2 => x.increasing(directed),
        Digamma | ExponentialIntegral if x.low > 0 => x.increasing(directed),
        Zeta if x.low > 1 => x.decreasing(directed),
        _ => return None,
    })
}

impl Evaluator {
    pub fn precision_of(&self, arguments: &[Number]) -> u32 {
        least_precision(arguments).unwrap_or(self.default_precision)
    }

    /// A function of one argument. Where its value at a real number is not real, the result is complex.
    pub fn unary(&self, function: Function, argument: &Number) -> Result<Number> {
        let arguments = std::slice::from_ref(argument);
        let precision = self.precision_of(arguments);
        match (argument, real_function(function)) {
            (Number::Interval(x), _) if let Some(image) = image(function, x) => Ok(image.into()),
            (Number::Interval(x), _) if function == Function::LogGamma && x.low < 0 => {
                self.unary(Function::Log, &self.unary(Function::Gamma, argument)?)
            }
            (_, None) if argument.kind().is_complex() => Err(Error::invalid("expected a real number or interval")),
            (_, None)
                if !argument.kind().is_interval() && argument.abs().compare(&1.into()) == Some(Ordering::Equal) =>
            {
                Ok((argument.to_real(precision) / 0u32).into())
            }
            (_, Some(directed)) if argument.kind() <= Kind::Real => self.real(function, directed, argument, precision),
            (Number::Complex(z), _) if function == Function::Log => Ok((**z).clone().ln().into()),
            (Number::Complex(z), _) if function == Function::Exp => Ok((**z).clone().exp().into()),
            _ => self.by_balls(function, arguments),
        }
    }

    fn real(&self, function: Function, directed: Directed, argument: &Number, precision: u32) -> Result<Number> {
        let mut x = with_guard_bits(argument, precision).into_real_imag().0;
        if leaves_reals(function, &x) {
            return self.by_balls(function, std::slice::from_ref(argument));
        }
        if function == Function::LogGamma && x < 0 && x.is_finite() && !x.is_integer() {
            let (size, sign) = x.ln_abs_gamma();
            let angle = Float::with_val(precision, Constant::Pi);
            return Ok(match sign {
                Ordering::Less => Complex::with_val(precision, (size, angle)).into(),
                _ => Float::with_val(precision, size).into(),
            });
        }
        let is_slow = may_be_slow(std::slice::from_ref(argument), precision);
        let evaluate = move || {
            directed(&mut x, Round::Nearest);
            Float::with_val(precision, x)
        };
        Ok(interruptibly(&self.interrupt, is_slow, evaluate)?.into())
    }

    /// Any function. The result is real if it and all the arguments are.
    pub fn by_balls(&self, function: Function, arguments: &[Number]) -> Result<Number> {
        let precision = self.precision_of(arguments);
        let kind = arguments.iter().map(Number::kind).fold(Kind::Real, Kind::join);
        let is_slow = may_be_slow(arguments, precision);
        let result: Number = if kind.is_interval() {
            let enclose = |x: &Number| x.to_complex_interval(precision + GUARD_BITS).into();
            let enclosures: Vec<_> = arguments.iter().map(enclose).collect();
            ComplexInterval::from(interruptibly(&self.interrupt, is_slow, move || {
                ball::enclose(function, &enclosures, precision)
            })?)
            .into()
        } else {
            let points: Vec<_> = arguments.iter().map(|x| with_guard_bits(x, precision)).collect();
            let interrupt = self.interrupt.clone();
            interruptibly(&self.interrupt, is_slow, move || {
                ball::approximate(function, &points, precision, &interrupt)
            })??
            .into()
        };
        // On its right-hand cut Macaulay2 takes atanh from above, and Arb from below.
        let is_on_cut = |x: &Number| x.imaginary_part().is_zero() && Number::from(1).is_at_most(x);
        let result = if function == Function::Atanh && is_on_cut(&arguments[0]) { result.conjugate() } else { result };
        Ok(if !kind.is_complex() && result.imaginary_part().is_zero() { result.real_part() } else { result })
    }

    pub fn logarithm(&self, base: &Number, x: &Number) -> Result<Number> {
        let precision = self.precision_of(&[base.clone(), x.clone()]);
        let log =
            |y: &Number| self.unary(Function::Log, &y.convert(y.kind().join(Kind::Real), precision + GUARD_BITS)?);
        let quotient = log(x)?.over(&log(base)?)?;
        quotient.convert(quotient.kind(), precision)
    }

    pub fn atan2(&self, y: &Number, x: &Number) -> Result<Number> {
        let precision = self.precision_of(&[y.clone(), x.clone()]);
        match y.kind().join(x.kind()) {
            Kind::Complex | Kind::ComplexInterval => Err(Error::invalid("expected real numbers or intervals")),
            Kind::Interval => Ok(y.to_interval(precision).atan2(&x.to_interval(precision)).into()),
            _ => Ok(y.to_real(precision).atan2(&x.to_real(precision)).into()),
        }
    }

    /// Inverts the regularized gamma function in its second argument, or the beta function in its first:
    /// `arguments` holds the wanted value in that place.
    pub fn inverse(&self, function: Function, arguments: &[Number]) -> Result<Number> {
        if arguments.iter().any(|x| x.kind() > Kind::Real) {
            return Err(Error::unsupported("this inverse function, for complex numbers and intervals"));
        }
        let precision = self.precision_of(arguments);
        let working = precision + GUARD_BITS;
        let is_gamma = function == Function::RegularizedGamma;
        let (place, top) = if is_gamma { (1, f64::INFINITY) } else { (0, 1.0) };
        let mut points: Vec<_> = arguments.iter().map(|x| x.to_complex(working)).collect();
        let target = points[place].real().clone();
        let is_valid = |(index, z): (usize, &Complex)| {
            if index == place { *z.real() >= 0 && *z.real() <= 1 } else { *z.real() > 0 }
        };
        if !points.iter().enumerate().all(is_valid) {
            return Ok(Float::with_val(precision, Special::Nan).into());
        }
        if target.is_integer() {
            return Ok(Float::with_val(precision, if target.is_zero() == is_gamma { top } else { 0.0 }).into());
        }
        // Bisects geometrically, so that a root of any size is found to full relative precision.
        const RANGE: i32 = 1 << 24;
        let mut low = Float::with_val(working, 1) >> RANGE;
        let mut high = Float::with_val(working, 1) << if is_gamma { 256 } else { 0 };
        for _ in 0..precision + 48 {
            let middle = Float::with_val(working, &low * &high).sqrt();
            points[place] = middle.clone().into();
            let value = ball::approximate(function, &points, working, &self.interrupt)?;
            match value.real().partial_cmp(&target) {
                None => return Err(Error::invalid("the inverse could not be computed to full precision")),
                Some(order) if order.is_lt() != is_gamma => low = middle,
                Some(_) => high = middle,
            }
            self.interrupt.check()?;
        }
        Ok(Float::with_val(precision, high).into())
    }
}

fn with_guard_bits(x: &Number, precision: u32) -> Complex {
    let exact_bits = u32::try_from(x.exact_bits()).unwrap_or(u32::MAX).min(crate::MAX_PRECISION);
    x.to_complex(x.precision().unwrap_or(precision + GUARD_BITS + exact_bits.min(16 * precision)))
}

/// The cost of a special function grows with the size of its arguments as well as with the precision.
fn may_be_slow(arguments: &[Number], precision: u32) -> bool {
    let is_large = |x: &Number| x.exact_bits() > 32 || !x.all_floats(|part| part.get_exp() < Some(32));
    precision > 2000
        || arguments.len() > 1 && arguments.iter().any(|x| x.abs().to_real(2) > 1000)
        || arguments.iter().any(is_large)
}
