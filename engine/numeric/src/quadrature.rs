//! Numerical integration by the double exponential formulas of Takahasi and Mori (1974).

use rug::float::Constant;
use rug::{Complex, Float};

const GUARD_BITS: u32 = 32;
/// The step is halved at most this often, or a few times more at a high precision.
const LEVELS: u32 = 4;

/// The point that the parameter `t` stands for, and the derivative of that substitution.
fn node(from: &Float, to: &Float, t: &Float) -> (Float, Float) {
    let half_pi = Float::with_val(t.prec(), Constant::Pi) >> 1u32;
    let (u, speed) = (t.clone().sinh() * &half_pi, t.clone().cosh() * half_pi);
    match (from.is_finite(), to.is_finite()) {
        (true, true) => {
            // Measured from the nearer end, so that it stays accurate beside a singularity there.
            let length = Float::with_val(t.prec(), to - from);
            let gap = length.clone() / ((u.clone().abs() << 1u32).exp() + 1u32);
            (if *t < 0 { gap + from } else { to - gap }, speed * (length >> 1u32) / u.cosh().square())
        }
        (true, false) => (u.clone().exp() + from, speed * u.exp()),
        (false, true) => (to - u.clone().exp(), speed * u.exp()),
        (false, false) => (u.clone().sinh(), speed * u.cosh()),
    }
}

/// The integral of `f`, which gets points of the precision of `from`. Either limit may be infinite.
pub fn integrate<E>(f: &mut dyn FnMut(Float) -> Result<Complex, E>, from: &Float, to: &Float) -> Result<Complex, E> {
    let (precision, working) = (from.prec(), from.prec() + GUARD_BITS);
    if from > to {
        return Ok(-integrate(f, to, from)?);
    }
    let size = |z: &Complex| Float::with_val(working, z.abs_ref());
    let reach = f64::from(4 * precision).ln().ceil();
    let (mut sum, mut total_size, mut estimate) = (Complex::new(working), Float::new(working), Complex::new(working));
    for level in 0..=LEVELS + precision.ilog2() {
        let step = 0.5f64.powi(level as i32);
        // Each level adds the points midway between those of the one before.
        let multiples = (0..=(reach / step) as i32).filter(|k| level == 0 || k % 2 == 1);
        for k in multiples.flat_map(|k| if k == 0 { vec![0] } else { vec![k, -k] }) {
            let (point, weight) = node(from, to, &Float::with_val(working, f64::from(k) * step));
            let point = Float::with_val(precision, point);
            if point == *from || point == *to {
                continue;
            }
            let is_remote = *point.as_abs() > 1e6 && !(from.is_finite() && to.is_finite());
            let term = Complex::with_val(working, f(point)?) * weight;
            // Far out, a quotient of exponentials overflows although it tends to zero.
            if !(is_remote && term.real().is_nan()) {
                total_size += size(&term);
                sum += term;
            }
        }
        let previous = std::mem::replace(&mut estimate, sum.clone() * step);
        if level > 2 && size(&(previous - &estimate)) < (total_size.clone() * step) >> (precision * 3 / 4) {
            break;
        }
    }
    Ok(Complex::with_val(precision, estimate))
}
