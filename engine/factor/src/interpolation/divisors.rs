//! Greatest common divisors. No common divisor has a higher degree in T than that of two images, so one of that
//! degree is the greatest.

use fastrand::Rng;
use m2k_arith::Result;
use m2k_poly::{Poly, Ring};

use super::dense::{Dense, Modulus, PowerSums};
use super::zippel::{Bivariate, Request};
use super::{ATTEMPTS, Problem, integral};
use crate::bridge::exact_quotient;

/// For polynomials without monomial factors.
pub(crate) fn gcd(ring: &Ring, f: &Poly, g: &Poly) -> Result<Option<Poly>> {
    let (f, g) = if f.len() <= g.len() { (f, g) } else { (g, f) };
    let (f, g) = (&integral(ring, f)?, &integral(ring, g)?);
    let mut random = Rng::with_seed(0);
    let Some(problem) = Problem::new(ring, &[f, g], &mut random) else { return Ok(None) };
    for _ in 0..ATTEMPTS {
        let point = problem.point(u64::MAX, &mut random);
        let images_at = |modulus| [0, 1].map(|i| problem.views[i].image(modulus, &point));
        let first = images_at(problem.modulus);
        let Some(common) = wanted_part(problem.modulus, first.clone(), false) else { break };
        if common.len() == 1 {
            return Ok(Some(ring.one()));
        }
        // Of the divisor and its cofactor in f, the one of lower degree is likely to have fewer terms.
        let is_cofactor = 2 * common.len() > first[0].len() + 1;
        let length = if is_cofactor { first[0].len() + 1 - common.len() } else { common.len() };
        // FLINT's dense interpolation needs no division, but it is slow to find a small part of something large.
        if problem.is_dense() && 4 * length > first[0].len() {
            break;
        }
        let accept = |found: Vec<Poly>| {
            let Some(other) = exact_quotient(ring, f, &found[0])? else { return Ok(None) };
            let divisor = if is_cofactor { ring.normalize(&other)? } else { found[0].clone() };
            Ok(exact_quotient(ring, g, &divisor)?.map(|_| divisor))
        };
        let images = |modulus: Modulus| {
            let images = if modulus.prime == problem.modulus.prime { first.clone() } else { images_at(modulus) };
            wanted_part(modulus, images, is_cofactor).filter(|part| part.len() == length).map(|part| vec![part])
        };
        let found = match length {
            1 => accept(vec![ring.one()])?,
            _ => problem.recover(
                &point,
                images,
                &|request, random| lift(request, is_cofactor, random),
                &mut random,
                accept,
            )?,
        };
        if found.is_some() {
            return Ok(found);
        }
    }
    Ok(None)
}

/// None if the prime divides the top coefficient of `f`.
fn wanted_part(modulus: Modulus, [f, g]: [Dense; 2], is_cofactor: bool) -> Option<Dense> {
    let f = modulus.monic(f)?;
    let common = modulus.gcd(f.clone(), g)?;
    Some(if is_cofactor { modulus.divide(&f, &common).0 } else { common })
}

/// Interpolates the variable x densely, from its values at the powers of a random number.
fn lift(request: &Request, is_cofactor: bool, random: &mut Rng) -> Option<Vec<Bivariate>> {
    let (modulus, length) = (request.modulus, request.starts[0].len());
    let step = random.u64(2..modulus.prime);
    let system = PowerSums::new(modulus, &modulus.powers(step, &request.range))?;
    let nodes = [0, 1].map(|i| modulus.powers(step, &request.images[i].range));
    // The first value is known, where x is the base.
    let mut powers = [0, 1].map(|i| modulus.powers(request.base, &request.images[i].range));
    let mut sums: Vec<Dense> = request.starts[0].iter().map(|&c| vec![c]).collect();
    for _ in 0..request.range.len() {
        for (power, &node) in powers.iter_mut().flatten().zip(nodes.iter().flatten()) {
            *power = modulus.mul(*power, node);
        }
        let images = [0, 1].map(|i| request.images[i].contract(modulus, &powers[i]));
        let part = wanted_part(modulus, images, is_cofactor).filter(|part| part.len() == length)?;
        sums.iter_mut().zip(part).for_each(|(sums, c)| sums.push(c));
    }
    let scales = modulus.powers(modulus.mul(step, modulus.inverse(request.base)?), &request.range);
    let mut entries = Vec::new();
    for sums in &sums {
        entries.extend(system.solve(sums)?.iter().zip(&scales).map(|(&c, &scale)| modulus.mul(c, scale)));
    }
    Some(vec![Bivariate { range: request.range.clone(), entries }])
}
