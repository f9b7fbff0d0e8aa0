//! A polynomial seen as a monic polynomial in one new variable T, whose coefficients are Laurent polynomials.
//!
//! Each variable x becomes x T^w, with weights under which one term is heavier than all others. Every factor then has
//! such a term too, and dividing by it leaves no lead coefficient to be found.

use std::ops::Range;

use fastrand::Rng;
use m2k_arith::{Result, Scalar};
use m2k_poly::{Poly, Ring};

use super::dense::{Dense, Modulus};

/// Weights are drawn from ever wider ranges up to this one.
const LARGEST_WEIGHT: i32 = 12;
const DRAWS_PER_RANGE: usize = 12;

pub(super) struct Grading {
    weights: Vec<i32>,
    /// A variable of weight 1 or -1. It is set to 1, since its exponent follows from the others and that of T.
    dropped: usize,
    /// The other variables that occur.
    pub(super) kept: Vec<usize>,
}

/// The exponents of all terms, a row for each variable.
pub(super) fn exponent_rows(ring: &Ring, f: &Poly) -> Vec<Vec<i32>> {
    (0..ring.variables()).map(|v| f.monomials().map(|m| ring.monoid().exponent(m, v)).collect()).collect()
}

fn weigh(weights: &[i32], rows: &[Vec<i32>]) -> Vec<i64> {
    let mut totals = vec![0; rows[0].len()];
    for (&weight, row) in weights.iter().zip(rows).filter(|(weight, _)| **weight != 0) {
        totals.iter_mut().zip(row).for_each(|(total, &e)| *total += i64::from(weight) * i64::from(e));
    }
    totals
}

fn extremes(totals: &[i64]) -> (i64, i64) {
    totals.iter().fold((i64::MAX, i64::MIN), |(low, high), &total| (low.min(total), high.max(total)))
}

impl Grading {
    /// Weights on the `occurring` variables that make one term the heaviest and keep the degree in T low.
    pub(super) fn find(rows: &[Vec<i32>], occurring: &[usize], random: &mut Rng) -> Option<Self> {
        let spread = |weight: &mut dyn FnMut(usize) -> i32| {
            let mut weights = vec![0; rows.len()];
            occurring.iter().for_each(|&v| weights[v] = weight(v));
            weights
        };
        let mut candidates = vec![spread(&mut |_| 1)];
        candidates.extend(occurring.iter().take(DRAWS_PER_RANGE).map(|&one| spread(&mut |v| i32::from(v == one))));
        for bound in 1..=LARGEST_WEIGHT {
            if let Some((_, weights)) = candidates.into_iter().filter_map(|weights| oriented(weights, rows)).min() {
                let dropped = weights.iter().position(|weight| weight.abs() == 1)?;
                return Some(Self {
                    weights,
                    dropped,
                    kept: occurring.iter().copied().filter(|&v| v != dropped).collect(),
                });
            }
            let draw = |_| {
                let one = occurring[random.usize(..occurring.len())];
                spread(&mut |v| if v == one { 1 } else { random.i32(-bound..=bound) })
            };
            candidates = (0..DRAWS_PER_RANGE).map(draw).collect();
        }
        None
    }

    /// The polynomial without monomial factors that has these terms: a power of T, exponents and a coefficient.
    pub(super) fn polynomial(&self, ring: &Ring, terms: &[(usize, &[i32], Scalar)]) -> Result<Poly> {
        let restore = |(level, kept, _): &(usize, &[i32], Scalar)| {
            let mut exponents = vec![0; ring.variables()];
            self.kept.iter().zip(*kept).for_each(|(&v, &e)| exponents[v] = e);
            let others: i32 = exponents.iter().zip(&self.weights).map(|(e, weight)| e * weight).sum();
            exponents[self.dropped] = (*level as i32 - others) * self.weights[self.dropped];
            exponents
        };
        let mut monomials: Vec<Vec<i32>> = terms.iter().map(restore).collect();
        for v in 0..ring.variables() {
            let least = monomials.iter().map(|exponents| exponents[v]).min().unwrap_or(0);
            monomials.iter_mut().for_each(|exponents| exponents[v] -= least);
        }
        let mut found = ring.terms(terms.len());
        for ((_, _, c), exponents) in terms.iter().zip(&monomials) {
            found.push(c.clone(), &ring.monoid().encode(exponents)?);
        }
        Ok(ring.collect(found))
    }
}

/// The degree in T and the weights, negated if it is the lightest term that stands alone.
fn oriented(weights: Vec<i32>, rows: &[Vec<i32>]) -> Option<(i64, Vec<i32>)> {
    let totals = weigh(&weights, rows);
    let (low, high) = extremes(&totals);
    let is_alone = |end: i64| totals.iter().filter(|&&total| total == end).count() == 1;
    let sign = if is_alone(high) { 1 } else { is_alone(low).then_some(-1)? };
    Some((high - low, weights.into_iter().map(|weight| sign * weight).collect()))
}

/// A polynomial with integer coefficients, divided by the monomial of a heaviest term.
pub(super) struct View<'a> {
    pub(super) coefficients: &'a [Scalar],
    /// The exponent of T in each term, from 0 to `degree`.
    pub(super) levels: Vec<usize>,
    pub(super) degree: usize,
    pub(super) top: usize,
    /// For each kept variable, its exponents and their range.
    pub(super) rows: Vec<Vec<i32>>,
    pub(super) ranges: Vec<Range<i32>>,
}

impl<'a> View<'a> {
    pub(super) fn new(grading: &Grading, f: &'a Poly, rows: &[Vec<i32>]) -> Self {
        let totals = weigh(&grading.weights, rows);
        let (low, high) = extremes(&totals);
        let top = totals.iter().position(|&total| total == high).unwrap_or(0);
        let relative = |&v: &usize| rows[v].iter().map(|e| e - rows[v][top]).collect();
        let rows: Vec<Vec<i32>> = grading.kept.iter().map(relative).collect();
        let range =
            |row: &Vec<i32>| row.iter().fold(0..1, |range, &e| range.start.min(e)..range.end.max(e.saturating_add(1)));
        let ranges = rows.iter().map(range).collect();
        let levels = totals.iter().map(|total| (total - low) as usize).collect();
        Self { coefficients: f.coefficients(), levels, degree: (high - low) as usize, top, rows, ranges }
    }

    /// The size of the largest array for an image in T and one other variable.
    pub(super) fn image_size(&self) -> usize {
        (self.degree + 1).saturating_mul(self.ranges.iter().map(|range| range.len() + 1).max().unwrap_or(1))
    }

    /// Where each term belongs in an image in T and one kept variable.
    pub(super) fn places(&self, variable: usize) -> impl Iterator<Item = usize> {
        let range = &self.ranges[variable];
        self.levels.iter().zip(&self.rows[variable]).map(|(level, e)| level * range.len() + (e - range.start) as usize)
    }

    fn residues(&self, modulus: Modulus) -> Vec<u64> {
        self.coefficients.iter().map(|c| residue(c, modulus)).collect()
    }

    /// Multiplies the value of each term by its power of `base`, which stands for a kept variable.
    pub(super) fn substitute(&self, modulus: Modulus, values: &mut [u64], variable: usize, base: u64) {
        let (powers, start) = (modulus.powers(base, &self.ranges[variable]), self.ranges[variable].start);
        for (value, e) in values.iter_mut().zip(&self.rows[variable]) {
            *value = modulus.mul(*value, powers[(e - start) as usize]);
        }
    }

    /// The values of the terms, with the variables from `first` on set to the coordinates of `point`.
    pub(super) fn values_at(&self, modulus: Modulus, point: &[u64], first: usize) -> Vec<u64> {
        let mut values = self.residues(modulus);
        (first..point.len()).for_each(|v| self.substitute(modulus, &mut values, v, point[v]));
        values
    }

    pub(super) fn image(&self, modulus: Modulus, point: &[u64]) -> Dense {
        let mut image = vec![0; self.degree + 1];
        for (&level, value) in self.levels.iter().zip(self.values_at(modulus, point, 0)) {
            image[level] = modulus.add(image[level], value);
        }
        image
    }
}

pub(super) fn residue(c: &Scalar, modulus: Modulus) -> u64 {
    match c {
        Scalar::Small(n) if *n < 0 => modulus.sub(0, modulus.reduce(n.unsigned_abs().into())),
        Scalar::Small(n) => modulus.reduce(*n as u128),
        _ => rug::integer::IntegerExt64::mod_u64(&*c.numerator(), modulus.prime),
    }
}
