//! Numerical integration by the double exponential formulas of Takahasi and Mori (1974).

use rug::float::Constant;
use rug::{Complex, Float};
use std::cell::RefCell;
use std::collections::HashMap;

const GUARD_BITS: u32 = 32;
/// The step is halved at most this often, or a few times more at a high precision.
const LEVELS: u32 = 4;
const MOST_KEPT_BITS: usize = 1 << 23;

/// The point that the parameter `t` stands for, and the derivative of that substitution, for limits at 0 and 1 or at
/// infinity. Between finite limits the point is measured from the nearer one, to stay accurate beside a singularity.
fn standard_node(finite_limits: usize, t: &Float) -> [Float; 2] {
    let half_pi = Float::with_val(t.prec(), Constant::Pi) >> 1u32;
    let (u, speed) = (t.clone().sinh() * &half_pi, t.clone().cosh() * half_pi);
    match finite_limits {
        2 => [((u.clone().abs() << 1u32).exp() + 1u32).recip(), (speed >> 1u32) / u.cosh().square()],
        1 => [u.clone().exp(), speed * u.exp()],
        _ => [u.clone().sinh(), speed * u.cosh()],
    }
}

/// The same for any limits.
fn node(from: &Float, to: &Float, t: f64, precision: u32) -> (Float, Float) {
    // Standard nodes cost more than most integrands do, so those of the latest precision are kept.
    type Nodes = (u32, HashMap<(usize, u64), [Float; 2]>);
    thread_local!(static KNOWN: RefCell<Nodes> = RefCell::default());
    let finite_limits = usize::from(from.is_finite()) + usize::from(to.is_finite());
    let [place, weight] = KNOWN.with_borrow_mut(|(bits, nodes)| {
        if std::mem::replace(bits, precision) != precision || nodes.len() * precision as usize > MOST_KEPT_BITS {
            nodes.clear();
        }
        let make = || standard_node(finite_limits, &Float::with_val(precision.max(53), t));
        nodes.entry((finite_limits, t.to_bits())).or_insert_with(make).clone()
    });
    match (from.is_finite(), to.is_finite()) {
        (true, true) => {
            let length = Float::with_val(precision, to - from);
            (if t < 0.0 { place * &length + from } else { to - place * &length }, weight * length)
        }
        (true, false) => (place + from, weight),
        (false, true) => (to - place, weight),
        (false, false) => (place, weight),
    }
}

/// The integral of `f`, which gets points of the precision of `from`. Either limit may be infinite.
pub fn integrate<E>(f: &mut dyn FnMut(Float) -> Result<Complex, E>, from: &Float, to: &Float) -> Result<Complex, E> {
    let (precision, working) = (from.prec(), from.prec() + GUARD_BITS);
    if from > to {
        return Ok(-integrate(f, to, from)?);
    }
    let size = |z: &Complex| z.real().clone().abs() + &*z.imag().as_abs();
    let reach = f64::from(4 * precision).ln().ceil();
    let (mut sum, mut total_size, mut estimate) = (Complex::new(working), Float::new(working), Complex::new(working));
    for level in 0..=LEVELS + precision.ilog2() {
        let step = 0.5f64.powi(level as i32);
        // Each level adds the points midway between those of the one before.
        let multiples = (0..=(reach / step) as i32).filter(|k| level == 0 || k % 2 == 1);
        for k in multiples.flat_map(|k| if k == 0 { vec![0] } else { vec![k, -k] }) {
            let (point, weight) = node(from, to, f64::from(k) * step, working);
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
