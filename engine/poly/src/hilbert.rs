//! Hilbert series of monomial ideals and modules, by pivoting (Bigatti, "Computation of
//! Hilbert-Poincaré series"): for a monomial p, N(I) = N(I + p) + t^deg(p) N(I : p).

use std::collections::BTreeMap;
use std::iter::repeat_n;

use m2k_arith::{Domain, Error, Interrupt, Result, Scalar};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::monomial_ideal::{divides, pure_power, support_mask};
use crate::{Degree, Exponents, Matrix, MonomialIdeal, add_degrees};

/// A Laurent polynomial over ZZ: its nonzero terms by ascending exponent.
pub type Numerator = Vec<(Degree, Scalar)>;

/// With this few generators that are not pure powers, they are taken out one at a time.
const FEW_MIXED: usize = 2;

/// The numerator of the Hilbert series of the cokernel of the lead terms of `basis`, over the
/// product of 1 - t^d for the degrees d of all variables.
pub fn numerator(basis: &Matrix) -> Result<Numerator> {
    let (ring, ideals) = (basis.ring(), MonomialIdeal::of_lead_terms(basis));
    module_numerator(ideals.iter().zip(basis.target().degrees()), ring.monoid().degrees(), ring.interrupt())
}

/// The numerator for a direct sum of quotients by monomial ideals, each generated in the degree beside it.
pub fn module_numerator<'a>(
    summands: impl IntoIterator<Item = (&'a MonomialIdeal, &'a Degree)>,
    degrees: &[Degree],
    interrupt: &Interrupt,
) -> Result<Numerator> {
    let mut terms = BTreeMap::<Degree, Scalar>::new();
    for (ideal, shift) in summands {
        let packing = Packing::new(ideal, degrees, shift.len())?;
        let weights = degrees.iter().map(|degree| packing.pack(degree)).collect();
        let mut series = Series { weights, interrupt, leaves: FxHashMap::default() };
        match ideal.variables() {
            0 if ideal.generators().is_empty() => series.add_coprime(&[], 0, 1),
            0 => {}
            _ => series.add_ideal(ideal.generators().concat(), 0, 1)?,
        }
        for (degree, c) in series.expand()? {
            let total = terms.entry(add_degrees(&packing.unpack(degree), shift)).or_default();
            *total = Domain::Integers.add(total, &c);
        }
    }
    Ok(terms.into_iter().filter(|(_, c)| !c.is_zero()).collect())
}

/// The codimension, in the ambient polynomial ring, of the cokernel of the lead terms; none if it is zero.
pub fn codimension(basis: &Matrix) -> Result<Option<usize>> {
    let each = MonomialIdeal::of_lead_terms(basis).into_iter().map(|ideal| ideal.codimension(basis.ring().interrupt()));
    Ok(each.collect::<Result<Vec<_>>>()?.into_iter().flatten().min())
}

/// Multidegrees as single numbers, in a mixed radix with room for every divisor of the lcm of the generators.
struct Packing {
    /// For each entry of a degree, its least value and its number of values.
    ranges: Vec<(i128, i128)>,
}

impl Packing {
    fn new(ideal: &MonomialIdeal, degrees: &[Degree], rank: usize) -> Result<Self> {
        let highest = |variable: usize| ideal.generators().iter().map(|g| i128::from(g[variable])).max().unwrap_or(0);
        let corner: Vec<i128> = (0..degrees.len()).map(highest).collect();
        let range = |i: usize| {
            let steps = corner.iter().zip(degrees).map(|(e, degree)| e * i128::from(degree[i]));
            steps.fold((0, 1), |(least, count), step| (least + step.min(0), count + step.abs()))
        };
        let ranges: Vec<_> = (0..rank).map(range).collect();
        ranges.iter().try_fold(2i128, |room, (_, count)| room.checked_mul(*count)).ok_or(Error::TooLarge)?;
        Ok(Self { ranges })
    }

    /// Linear, so that packed degrees add. A variable that does not occur may wrap.
    fn pack(&self, degree: &[i64]) -> i128 {
        self.ranges.iter().zip(degree).fold(0, |key, ((_, count), &d)| key.wrapping_mul(*count).wrapping_add(d.into()))
    }

    fn unpack(&self, mut key: i128) -> Degree {
        let next = |&(least, count): &(i128, i128)| {
            let entry = (key - least).rem_euclid(count) + least;
            key = (key - entry) / count;
            entry as i64
        };
        let mut degree: Degree = self.ranges.iter().rev().map(next).collect();
        degree.reverse();
        degree
    }
}

type Factors = SmallVec<i128, 12>;

/// Ideals are lists of minimal generators, whose exponents follow one another in one array.
struct Series<'a> {
    weights: Vec<i128>,
    interrupt: &'a Interrupt,
    /// For the sorted degrees d of some coprime generators, the terms that multiply the product of the 1 - t^d.
    leaves: FxHashMap<Factors, FxHashMap<i128, i64>>,
}

fn is_mixed(generator: &[i32]) -> bool {
    generator.iter().filter(|&&e| e > 0).count() > 1
}

impl Series<'_> {
    /// Adds sign * t^shift times the numerator of an ideal.
    fn add_ideal(&mut self, mut ideal: Vec<i32>, mut shift: i128, sign: i64) -> Result<()> {
        let width = self.weights.len();
        loop {
            self.interrupt.check()?;
            let (mut uses, mut pure) =
                (Exponents::from_iter(repeat_n(0, width)), Exponents::from_iter(repeat_n(0, width)));
            let (mut mixed, mut last_mixed) = (0, 0);
            for (index, generator) in ideal.chunks_exact(width).enumerate() {
                let counts = if is_mixed(generator) {
                    (mixed, last_mixed) = (mixed + 1, index);
                    &mut uses
                } else {
                    &mut pure
                };
                counts.iter_mut().zip(generator).for_each(|(count, &e)| *count += i32::from(e > 0));
            }
            if uses.iter().zip(&pure).all(|(a, b)| a + b <= 1) {
                self.add_coprime(&ideal, shift, sign);
                return Ok(());
            }
            if mixed <= FEW_MIXED {
                // N(J + m) = N(J) - t^deg(m) N(J : m).
                let monomial: Exponents = ideal.drain(last_mixed * width..(last_mixed + 1) * width).collect();
                self.add_ideal(colon(&ideal, &monomial), shift + self.degree(&monomial), -sign)?;
                continue;
            }
            let variable = (0..width).max_by_key(|&variable| uses[variable]).unwrap_or(0);
            let candidates = ideal.chunks_exact(width).filter(|g| g[variable] > 0 && is_mixed(g));
            let mut exponents: Exponents = candidates.map(|g| g[variable]).collect();
            let middle = (exponents.len() - 1) / 2;
            let exponent = *exponents.select_nth_unstable(middle).1;
            let mut sum = Vec::with_capacity(ideal.len());
            ideal.chunks_exact(width).filter(|g| g[variable] < exponent).for_each(|g| sum.extend_from_slice(g));
            sum.extend_from_slice(&pure_power(width, variable, exponent));
            self.add_ideal(sum, shift, sign)?;
            ideal = colon_by_power(&ideal, width, variable, exponent);
            shift += self.weights[variable] * i128::from(exponent);
        }
    }

    fn degree(&self, monomial: &[i32]) -> i128 {
        monomial.iter().zip(&self.weights).filter(|(e, _)| **e > 0).map(|(&e, weight)| i128::from(e) * weight).sum()
    }

    fn add_coprime(&mut self, ideal: &[i32], shift: i128, sign: i64) {
        let mut factors: Factors = ideal.chunks_exact(self.weights.len().max(1)).map(|g| self.degree(g)).collect();
        factors.sort_unstable();
        *self.leaves.entry(factors).or_default().entry(shift).or_default() += sign;
    }

    /// Multiplies out, one factor at a time, so that products which begin alike share the rest of the work.
    fn expand(self) -> Result<FxHashMap<i128, Scalar>> {
        let widen = |terms: FxHashMap<i128, i64>| terms.into_iter().map(|(degree, c)| (degree, c.into())).collect();
        let mut pending: BTreeMap<Factors, FxHashMap<i128, Scalar>> =
            self.leaves.into_iter().map(|(factors, terms)| (factors, widen(terms))).collect();
        while let Some((mut factors, terms)) = pending.pop_last() {
            self.interrupt.check()?;
            let Some(step) = factors.pop() else { return Ok(terms) };
            let product = pending.entry(factors).or_default();
            for (degree, c) in terms.into_iter().filter(|(_, c)| !c.is_zero()) {
                let raised = product.entry(degree + step).or_default();
                *raised = Domain::Integers.sub(raised, &c);
                let kept = product.entry(degree).or_default();
                *kept = Domain::Integers.add(kept, &c);
            }
        }
        Ok(FxHashMap::default())
    }
}

/// The minimal generators of the colon ideal of a few generators.
fn colon(ideal: &[i32], monomial: &[i32]) -> Vec<i32> {
    let width = monomial.len();
    let lowered: Vec<i32> = ideal.iter().zip(monomial.iter().cycle()).map(|(a, b)| (a - b).max(0)).collect();
    let generators = || lowered.chunks_exact(width).enumerate();
    let mut minimal = Vec::with_capacity(lowered.len());
    for (i, g) in generators() {
        if !generators().any(|(j, other)| j != i && divides(other, g) && (j < i || other != g)) {
            minimal.extend_from_slice(g);
        }
    }
    minimal
}

/// The minimal generators of the colon ideal. Only those that lose the variable can newly divide
/// others, and only those that had a lower power of it can be newly divisible.
fn colon_by_power(ideal: &[i32], width: usize, variable: usize, exponent: i32) -> Vec<i32> {
    let (mut result, mut losing) = (Vec::with_capacity(ideal.len()), Vec::new());
    for generator in ideal.chunks_exact(width) {
        if generator[variable] > exponent {
            result.extend_from_slice(generator);
            let place = result.len() - width + variable;
            result[place] -= exponent;
        } else {
            losing.push(generator);
        }
    }
    losing.sort_unstable_by_key(|generator| std::cmp::Reverse(generator[variable]));
    let (start, mut masks) = (result.len(), Vec::new());
    for run in losing.chunk_by(|a, b| a[variable] == b[variable]) {
        let earlier = masks.len();
        for generator in run {
            let place = result.len();
            result.extend_from_slice(generator);
            result[place + variable] = 0;
            let (kept, new) = result[start..].split_at(place - start);
            let mask = support_mask(new);
            if masks[..earlier]
                .iter()
                .zip(kept.chunks_exact(width))
                .any(|(m, other)| m & !mask == 0 && divides(other, new))
            {
                result.truncate(place);
            } else {
                masks.push(mask);
            }
        }
    }
    result
}
