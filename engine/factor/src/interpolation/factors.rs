//! Irreducible factors. They are lifted from those of an image: in T over ZZ, and in T and one more variable over a
//! finite field, where images in T alone split too much. A divisor with an irreducible image is irreducible.

use fastrand::Rng;
use m2k_arith::{Result, Scalar};
use m2k_poly::{Poly, Ring};
use rug::Integer;

use super::dense::{Dense, Modulus};
use super::view::residue;
use super::zippel::Bivariate;
use super::{ATTEMPTS, Problem, hensel, integral, recombination};
use crate::bridge::{exact_quotient, from_coefficients, plain_ring, to_coefficients};
use crate::factor::factor;

/// Small coordinates keep the coefficients of an image short, and large ones are less often special.
const FIRST_BOUND: u64 = 200;
/// FLINT often sees from the exponents alone that fewer terms make an irreducible polynomial.
const FEW_TERMS: usize = 12;

/// For a polynomial without monomial factors.
pub(crate) fn irreducibles(ring: &Ring, f: &Poly) -> Result<Option<Vec<(Poly, u64)>>> {
    if f.len() < FEW_TERMS {
        return Ok(None);
    }
    let (f, mut random) = (&integral(ring, f)?, Rng::with_seed(0));
    let Some(problem) = Problem::new(ring, &[f], &mut random) else { return Ok(None) };
    if !problem.is_integral && u32::try_from(problem.modulus.prime).is_err() {
        return Ok(None);
    }
    for attempt in 0..ATTEMPTS {
        let point =
            problem.point(if problem.is_integral { FIRST_BOUND << (7 * attempt) } else { u64::MAX }, &mut random);
        let found = match problem.is_squarefree_at(&point) {
            true => problem.squarefree_factors(f, &point, &mut random)?,
            false => problem.repeated_factors(f)?,
        };
        if found.is_some() {
            return Ok(found);
        }
    }
    Ok(None)
}

impl Problem<'_> {
    fn is_squarefree_at(&self, point: &[u64]) -> bool {
        let image = self.views[0].image(self.modulus, point);
        let derivative = image.iter().zip(0..).skip(1).map(|(&c, level)| self.modulus.mul(c, level)).collect();
        self.modulus.monic(image).and_then(|image| self.modulus.gcd(image, derivative)).is_some_and(|d| d.len() == 1)
    }

    /// Factors the smaller of the repeated and the squarefree part, and then what is left.
    fn repeated_factors(&self, f: &Poly) -> Result<Option<Vec<(Poly, u64)>>> {
        let (ring, domain) = (self.ring, self.ring.domain());
        let terms = f.coefficients().iter().zip(&self.views[0].levels);
        let derivative = f.with_coefficients(terms.map(|(c, &k)| domain.mul(c, &domain.integer(k as i64))).collect());
        let repeated = crate::gcd(ring, f, &derivative)?;
        let Some(squarefree) = exact_quotient(ring, f, &repeated)?.filter(|_| repeated.len() > 1) else {
            return Ok(None);
        };
        let (part, mut rest) =
            if repeated.len() < squarefree.len() { (repeated, squarefree) } else { (squarefree, repeated) };
        let mut found = factor(ring, &part)?.factors;
        for (irreducible, count) in &mut found {
            while let Some(quotient) = exact_quotient(ring, &rest, irreducible)? {
                (rest, *count) = (quotient, *count + 1);
            }
        }
        found.extend(factor(ring, &rest)?.factors);
        Ok(Some(found))
    }

    fn squarefree_factors(&self, f: &Poly, point: &[u64], random: &mut Rng) -> Result<Option<Vec<(Poly, u64)>>> {
        let starts =
            if self.is_integral { Some(self.integer_factors(point)?) } else { self.modular_factors(point, random)? };
        let Some(mut starts) = starts else { return Ok(None) };
        if starts.len() == 1 {
            return Ok(Some(vec![(f.clone(), 1)]));
        }
        // The largest factor is left to a division, unless it is dense, where a product is much faster.
        starts.sort_by_key(Vec::len);
        let lifts_all = self.is_dense();
        starts.truncate(starts.len() - usize::from(!lifts_all));
        let images = |modulus: Modulus| {
            starts.iter().map(|start| modulus.monic(start.iter().map(|c| residue(c, modulus)).collect())).collect()
        };
        self.recover(point, images, &hensel::lift, random, |found| {
            if lifts_all {
                let product = found.iter().try_fold(self.ring.one(), |product, g| self.ring.mul(&product, g))?;
                return Ok((product == self.ring.normalize(f)?).then(|| found.into_iter().map(|g| (g, 1)).collect()));
            }
            let mut rest = f.clone();
            for divisor in found.iter().rev() {
                let Some(quotient) = exact_quotient(self.ring, &rest, divisor)? else { return Ok(None) };
                rest = quotient;
            }
            Ok(Some(found.into_iter().chain([rest]).map(|irreducible| (irreducible, 1)).collect()))
        })
    }

    /// The factors of the image in T, as lists of coefficients.
    fn integer_factors(&self, point: &[u64]) -> Result<Vec<Vec<Scalar>>> {
        let view = &self.views[0];
        let powers = |(&x, range): (&u64, &std::ops::Range<i32>)| {
            let powers = std::iter::successors(Some(Integer::from(1)), |power| Some(Integer::from(power * x)));
            powers.take(range.len()).collect()
        };
        let powers: Vec<Vec<Integer>> = point.iter().zip(&view.ranges).map(powers).collect();
        let (mut image, mut value) = (vec![Integer::new(); view.degree + 1], Integer::new());
        for (index, (c, &level)) in view.coefficients.iter().zip(&view.levels).enumerate() {
            self.ring.interrupt().check()?;
            value.clone_from(&c.numerator());
            (0..point.len()).for_each(|v| value *= &powers[v][(view.rows[v][index] - view.ranges[v].start) as usize]);
            image[level] += &value;
        }
        self.univariate_factors(image.into_iter().map(Scalar::from).collect())
    }

    /// The factors of the image in T and the first variable, with that variable set too.
    fn modular_factors(&self, point: &[u64], random: &mut Rng) -> Result<Option<Vec<Vec<Scalar>>>> {
        let (view, modulus) = (&self.views[0], self.modulus);
        let scalars = |f: Dense| f.into_iter().map(|c| Scalar::Small(c as i64)).collect();
        let factors = self.univariate_factors(scalars(view.image(modulus, point)))?;
        if factors.len() == 1 {
            return Ok(Some(factors));
        }
        let factors: Vec<Dense> = factors.iter().map(|f| f.iter().map(|c| residue(c, modulus)).collect()).collect();
        let range = view.ranges[0].clone();
        let mut entries = vec![0; (view.degree + 1) * range.len()];
        for (place, value) in view.places(0).zip(view.values_at(modulus, point, 1)) {
            entries[place] = modulus.add(entries[place], value);
        }
        let combined = recombination::combined(modulus, &Bivariate { range, entries }, point[0], &factors, random);
        Ok(combined.map(|products| products.into_iter().map(scalars).collect()))
    }

    fn univariate_factors(&self, coefficients: Vec<Scalar>) -> Result<Vec<Vec<Scalar>>> {
        let line = plain_ring(self.ring.domain().clone(), 1, self.ring);
        let found = factor(&line, &from_coefficients(&line, 0, coefficients)?)?.factors;
        Ok(found.iter().map(|(f, _)| to_coefficients(&line, f, 0)).collect())
    }
}
