//! Factors and greatest common divisors in several variables over ZZ and prime fields, by sparse interpolation of
//! images in one variable. Each result is proved by division. After bad luck there is none, and FLINT is asked.

mod dense;
mod divisors;
mod factors;
mod hensel;
mod recombination;
mod resultants;
#[cfg(test)]
mod tests;
mod view;
mod zippel;

use fastrand::Rng;
use m2k_arith::{Domain, Result, Scalar};
use m2k_poly::{Poly, Ring};
use rug::Integer;

use dense::{Dense, Modulus};
pub(crate) use divisors::gcd;
pub(crate) use factors::irreducibles;
pub(crate) use resultants::resultant;
use view::{Grading, View, exponent_rows, residue};
use zippel::{Interpolation, Lift, Partial};

const ATTEMPTS: u32 = 3;
/// Images are dense, which does not suit very high degrees. This also bounds the length of unreduced sums.
const LARGEST_IMAGE: usize = 60_000;
const FIRST_PRIME: u64 = (1 << 55) - 55;
/// A smaller field has too few good points.
const SMALLEST_PRIME: u64 = 500;

/// The prime to begin with, and whether the coefficients are integers, which may need more primes.
fn first_modulus(ring: &Ring) -> Option<(Modulus, bool)> {
    let (prime, is_integral) = match ring.domain() {
        Domain::Integers | Domain::Rationals => (FIRST_PRIME, true),
        Domain::Prime(_) | Domain::LargePrime(_) => (ring.domain().characteristic().to_u64()?, false),
        _ => return None,
    };
    (SMALLEST_PRIME..=FIRST_PRIME).contains(&prime).then(|| (Modulus::new(prime), is_integral))
}

/// A multiple of `f` that over QQ has integer coefficients.
fn integral(ring: &Ring, f: &Poly) -> Result<Poly> {
    if crate::bridge::is_integral(f) { Ok(f.clone()) } else { ring.normalize(f) }
}

/// Polynomials without monomial factors or denominators, seen through one grading.
struct Problem<'a> {
    ring: &'a Ring,
    grading: Grading,
    views: Vec<View<'a>>,
    modulus: Modulus,
    is_integral: bool,
}

impl<'a> Problem<'a> {
    fn new(ring: &'a Ring, polynomials: &[&'a Poly], random: &mut Rng) -> Option<Self> {
        let (modulus, is_integral) = first_modulus(ring).filter(|_| polynomials.iter().all(|f| f.len() > 1))?;
        let rows: Vec<_> = polynomials.iter().map(|f| exponent_rows(ring, f)).collect();
        let occurs = |&v: &usize| rows.iter().any(|rows| rows[v].iter().any(|&e| e != 0));
        let occurring: Vec<usize> = (0..ring.variables()).filter(occurs).collect();
        if occurring.len() < 2 {
            return None;
        }
        let grading = Grading::find(&rows[0], &occurring, random)?;
        let views: Vec<_> = polynomials.iter().zip(&rows).map(|(f, rows)| View::new(&grading, f, rows)).collect();
        let fits = views.iter().all(|view| view.image_size() <= LARGEST_IMAGE && (view.degree as u64) < modulus.prime);
        fits.then_some(Self { ring, grading, views, modulus, is_integral })
    }

    /// Whether the first polynomial is large and has a good part of all terms that its degrees allow.
    fn is_dense(&self) -> bool {
        let view = &self.views[0];
        let cells: f64 = view.ranges.iter().map(|range| range.len() as f64).product();
        view.levels.len() > 1500 && cells * (view.degree as f64) < 30.0 * view.levels.len() as f64
    }

    fn point(&self, bound: u64, random: &mut Rng) -> Vec<u64> {
        self.grading.kept.iter().map(|_| random.u64(2..bound.min(self.modulus.prime))).collect()
    }

    /// Interpolates the factors whose monic images at `point` are given by `images`, modulo as many primes as their
    /// coefficients need, until `accept` takes them.
    fn recover<T>(
        &self,
        point: &[u64],
        images: impl Fn(Modulus) -> Option<Vec<Dense>>,
        lift: Lift,
        random: &mut Rng,
        accept: impl Fn(Vec<Poly>) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        let (view, mut modulus) = (&self.views[0], self.modulus);
        let (mut shape, mut coefficients, mut product) = (Vec::new(), Vec::<Integer>::new(), Integer::from(1));
        loop {
            let Some(starts) = images(modulus) else { return Ok(None) };
            let interpolation =
                Interpolation { views: &self.views, point, modulus, lift, interrupt: self.ring.interrupt() };
            let Some(mut partials) = interpolation.factors(&starts, random)? else { return Ok(None) };
            // Times the top coefficient of the whole, a monic factor has integer coefficients.
            let scale = residue(&view.coefficients[view.top], modulus);
            let terms = partials.iter_mut().flatten().flatten();
            let residues: Vec<u64> = terms.map(|term| modulus.mul(std::mem::take(&mut term.1), scale)).collect();
            if !self.is_integral {
                return accept(self.polynomials(&partials, residues.iter().map(|&c| Scalar::Small(c as i64)))?);
            }
            if shape.is_empty() {
                (shape, coefficients) = (partials, vec![Integer::new(); residues.len()]);
            } else if shape != partials {
                return Ok(None);
            }
            let changed = combine(&mut coefficients, &mut product, &residues, modulus);
            let bits = coefficients.iter().map(Integer::significant_bits).max().unwrap_or(0);
            if bits + 6 < product.significant_bits()
                && let Some(found) = accept(self.polynomials(&shape, coefficients.iter().map(|c| c.clone().into()))?)?
            {
                return Ok(Some(found));
            }
            if !changed || bits as usize > self.coefficient_bound() {
                return Ok(None);
            }
            modulus = modulus.next();
        }
    }

    /// More bits than a scaled factor can have, after Mignotte.
    fn coefficient_bound(&self) -> usize {
        let view = &self.views[0];
        let bits = view.coefficients.iter().map(|c| c.numerator().significant_bits() as usize).max().unwrap_or(0);
        2 * bits + view.degree + view.ranges.iter().map(|range| range.len()).sum::<usize>() + 128
    }

    fn polynomials(&self, shape: &[Partial], mut coefficients: impl Iterator<Item = Scalar>) -> Result<Vec<Poly>> {
        let polynomial = |partial: &Partial| {
            let places =
                partial.iter().enumerate().flat_map(|(level, terms)| terms.iter().map(move |term| (level, term)));
            let terms: Vec<_> =
                places.zip(&mut coefficients).map(|((level, term), c)| (level, &term.0[..], c)).collect();
            self.ring.normalize(&self.grading.polynomial(self.ring, &terms)?)
        };
        shape.iter().map(polynomial).collect()
    }
}

/// Chinese remaindering, to the integers of least absolute value. Tells whether any changed.
fn combine(known: &mut [Integer], product: &mut Integer, residues: &[u64], modulus: Modulus) -> bool {
    use rug::integer::IntegerExt64;
    let (prime, mut changed) = (modulus.prime, false);
    let inverse = modulus.inverse(product.mod_u64(prime)).unwrap_or(0);
    for (c, &residue) in known.iter_mut().zip(residues) {
        let digit = modulus.mul(modulus.sub(residue, c.mod_u64(prime)), inverse);
        *c += &*product * (digit as i64 - if digit > prime / 2 { prime as i64 } else { 0 });
        changed |= digit != 0;
    }
    *product *= prime;
    changed
}
