//! Resultants in few variables, from their values on a grid (Collins, "The calculation of multivariate polynomial
//! resultants").

use fastrand::Rng;
use m2k_arith::{Interrupt, Result, Scalar};
use m2k_poly::{Poly, Ring};
use rug::Integer;

use super::dense::{Dense, Modulus, PowerSums, trimmed};
use super::view::{exponent_rows, residue};
use super::{combine, first_modulus};

const LARGEST_GRID: usize = 1 << 22;
/// Interpolation in one variable takes the square of this in time and memory.
const LONGEST_SIDE: usize = 3000;

/// A variable that stays: the numbers of its powers in the two polynomials and in the resultant.
struct Axis {
    variable: usize,
    inputs: [usize; 2],
    output: usize,
}

/// For polynomials without denominators. None if the grid is too large, for memory or for the field.
pub(crate) fn resultant(ring: &Ring, f: &Poly, g: &Poly, main: usize) -> Result<Option<Poly>> {
    let Some((mut modulus, is_integral)) = first_modulus(ring) else { return Ok(None) };
    let rows = [f, g].map(|f| exponent_rows(ring, f));
    let lengths = |v: usize| [0, 1].map(|i| rows[i][v].iter().max().map_or(0, |&e| e as usize) + 1);
    let [m, n] = lengths(main).map(|length| length - 1);
    let axis = |variable: usize| {
        // If the variable has weight 1 and the main one weight 0 or 1, the resultant has at most this weight.
        let bound = |weight: i32| {
            let top = |rows: &Vec<Vec<i32>>| {
                rows[variable]
                    .iter()
                    .zip(&rows[main])
                    .map(|(&e, &k)| e as usize + (weight * k) as usize)
                    .max()
                    .unwrap_or(0)
            };
            n * top(&rows[0]) + m * top(&rows[1]) - weight as usize * m * n
        };
        Axis { variable, inputs: lengths(variable), output: bound(0).min(bound(1)) + 1 }
    };
    let axes: Vec<Axis> =
        (0..ring.variables()).filter(|&v| v != main).map(axis).filter(|a| a.inputs != [1, 1]).collect();
    let size =
        |length: &dyn Fn(&Axis) -> usize| axes.iter().fold(1usize, |size, axis| size.saturating_mul(length(axis)));
    let sizes = [0, 1].map(|i| size(&|axis| axis.inputs[i]).saturating_mul([m, n][i] + 1));
    let cells = size(&|axis| axis.output);
    if cells.max(sizes[0]).max(sizes[1]) > LARGEST_GRID
        || axes.iter().any(|axis| axis.output > LONGEST_SIDE)
        || m.max(n) > LONGEST_SIDE
    {
        return Ok(None);
    }
    let array = |i: usize, modulus: Modulus| {
        let mut array = vec![0; sizes[i]];
        for (term, c) in [f, g][i].coefficients().iter().enumerate() {
            let place = |place, axis: &Axis| place * axis.inputs[i] + rows[i][axis.variable][term] as usize;
            array[axes.iter().rev().fold(rows[i][main][term] as usize, place)] = residue(c, modulus);
        }
        array
    };
    let bits = if is_integral {
        n as f64 * row_bits(f, &rows[0][main]) + m as f64 * row_bits(g, &rows[1][main]) + 2.0
    } else {
        0.0
    };
    let (mut coefficients, mut product) = (vec![Integer::new(); cells], Integer::from(1));
    while f64::from(product.significant_bits() - 1) <= bits {
        let Some(systems) = axes.iter().map(|axis| system(modulus, axis.output)).collect::<Option<Vec<_>>>() else {
            return Ok(None);
        };
        let residues = on_grid(modulus, &[0, 1].map(|i| array(i, modulus)), &axes, &systems, ring.interrupt())?;
        combine(&mut coefficients, &mut product, &residues, modulus);
        modulus = modulus.next();
    }
    let (mut terms, mut exponents) = (ring.terms(0), vec![0; ring.variables()]);
    for (mut place, c) in coefficients.into_iter().enumerate().filter(|(_, c)| *c != 0) {
        for axis in &axes {
            (exponents[axis.variable], place) = ((place % axis.output) as i32, place / axis.output);
        }
        terms.push(ring.domain().reduce(&Scalar::from(c)), &ring.monoid().encode(&exponents)?);
    }
    Ok(Some(ring.collect(terms)))
}

/// The logarithm of a bound on the length of a row of Sylvester's matrix, where all variables have absolute value 1.
fn row_bits(f: &Poly, levels: &[i32]) -> f64 {
    let mut sums = std::collections::BTreeMap::<i32, Integer>::new();
    f.coefficients()
        .iter()
        .zip(levels)
        .for_each(|(c, &level)| *sums.entry(level).or_default() += &*c.numerator().as_abs());
    let (mantissa, exponent) = sums.into_values().map(Integer::square).sum::<Integer>().to_f64_exp();
    (mantissa.log2() + f64::from(exponent)) / 2.0 + 1e-6
}

/// A number with `count` distinct powers, and the way to interpolate at them.
fn system(modulus: Modulus, count: usize) -> Option<(u64, PowerSums)> {
    let mut random = Rng::with_seed(0);
    let powers = |step: u64| modulus.powers(step, &(0..count as i32));
    let step = (0..20).map(|_| random.u64(2..modulus.prime)).find(|&step| !powers(step)[1..].contains(&1))?;
    Some((step, PowerSums::new(modulus, &powers(step))?))
}

/// The coefficients of the resultant. In all arrays, the exponent of the first axis varies fastest.
fn on_grid(
    modulus: Modulus,
    arrays: &[Vec<u64>; 2],
    axes: &[Axis],
    systems: &[(u64, PowerSums)],
    interrupt: &Interrupt,
) -> Result<Vec<u64>> {
    interrupt.check()?;
    let Some(((axis, (step, system)), more)) = axes.first().zip(systems.first()).map(|first| (first, &axes[1..]))
    else {
        return Ok(vec![of_univariate(modulus, &arrays[0], &arrays[1])]);
    };
    let (mut x, mut values) = (1, Vec::new());
    for _ in 0..axis.output {
        x = modulus.mul(x, *step);
        let powers = modulus.powers(x, &(0..axis.inputs[0].max(axis.inputs[1]) as i32));
        let at_x = |i: usize| arrays[i].chunks_exact(axis.inputs[i]).map(|row| modulus.dot(row, &powers)).collect();
        values.push(on_grid(modulus, &[0, 1].map(at_x), more, &systems[1..], interrupt)?);
    }
    let mut coefficients = Vec::new();
    for place in 0..values[0].len() {
        interrupt.check()?;
        let sums: Vec<u64> = values.iter().map(|value| value[place]).collect();
        coefficients.extend(system.solve(&sums).unwrap_or_default());
    }
    Ok(coefficients)
}

/// The degrees are the formal ones that the lengths give: last coefficients may be zero.
fn of_univariate(modulus: Modulus, f: &[u64], g: &[u64]) -> u64 {
    let (mut m, mut n, mut result) = (f.len() - 1, g.len() - 1, 1);
    let (mut f, mut g): (Dense, Dense) = (trimmed(f.to_vec()), trimmed(g.to_vec()));
    let signed = |value: u64, swaps: usize| if swaps % 2 == 1 { modulus.sub(0, value) } else { value };
    if g.len() <= n {
        (f, g, m, n, result) = (g, f, n, m, signed(1, m * n));
    }
    while g.len() > n && n > 0 && !f.is_empty() {
        // The resultant of g and f is a power of g's lead coefficient times that of g and the remainder.
        let remainder = modulus.divide(&f, &g).1;
        let degree = remainder.len().saturating_sub(1);
        result = signed((degree..m).fold(result, |result, _| modulus.mul(result, g[n])), m * n);
        (f, g, m, n) = (g, remainder, n, degree);
    }
    if n > 0 || g.is_empty() { 0 } else { (0..m).fold(result, |result, _| modulus.mul(result, g[0])) }
}
