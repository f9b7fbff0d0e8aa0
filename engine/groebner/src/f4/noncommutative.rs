//! Multiples of polynomials where multiplying by a monomial does more than shift the terms.

use super::plan::{List, PlannedRow};
use super::store::Store;
use crate::linear::Arithmetic;
use crate::packing::{Packing, Words, difference};
use m2k_arith::{Domain, Result, Scalar};
use m2k_poly::{Exponents, Ring};
use rug::Integer;
use std::iter::repeat_n;

/// The place of the lead term, whose coefficient is one.
const LEAD: u32 = u32::MAX;

/// How the coefficients of a multiple follow from those of the polynomial.
pub enum Recipe {
    /// With skew variables, terms vanish or change sign. For each column, this is twice the place of its
    /// coefficient, plus one if the sign changed.
    Signs(Vec<u32>),
    /// In a Weyl algebra, each coefficient is a sum.
    Sums(Vec<Summand>),
}

/// An integer times the coefficient at a place of the polynomial, which goes to an entry of the row.
pub struct Summand {
    entry: u32,
    place: u32,
    factor: Scalar,
}

impl Recipe {
    pub fn coefficients<A: Arithmetic>(&self, arithmetic: &A, tail: &[A::Value], row: &PlannedRow) -> Vec<A::Value> {
        match self {
            Self::Signs(picks) => {
                let signed = |pick: &u32| {
                    let value = tail[*pick as usize / 2];
                    std::hint::select_unpredictable((pick % 2 == 1) == row.is_negated, value, arithmetic.neg(value))
                };
                picks[..row.length as usize].iter().map(signed).collect()
            }
            Self::Sums(summands) => {
                let mut sums = vec![A::Sum::default(); row.length as usize];
                for Summand { entry, place, factor } in summands {
                    let (sum, value) =
                        (&mut sums[*entry as usize], tail.get(*place as usize).copied().unwrap_or(A::ONE));
                    *sum = arithmetic.accumulate(*sum, value, arithmetic.integer(factor));
                }
                sums.into_iter().map(|sum| arithmetic.settle(sum)).collect()
            }
        }
    }
}

impl List {
    /// How many columns come from a tail of this length.
    pub fn row_length(&self, tail: u32) -> u32 {
        match self.recipe.as_deref() {
            None => tail,
            Some(Recipe::Signs(picks)) => picks.partition_point(|pick| pick / 2 < tail) as u32,
            Some(Recipe::Sums(_)) => self.columns.len() as u32,
        }
    }

    /// Leaves one entry for each column of a Weyl product, which has had one for each summand.
    pub fn merge_columns(&mut self) {
        let Some(Recipe::Sums(summands)) = self.recipe.as_deref_mut() else { return };
        let mut keys: Vec<u64> = self.columns.drain(..).zip(0..).map(|(c, index)| u64::from(c) << 32 | index).collect();
        keys.sort_unstable();
        for same in keys.chunk_by(|a, b| a >> 32 == b >> 32) {
            same.iter().for_each(|&key| summands[key as u32 as usize].entry = self.columns.len() as u32);
            self.columns.push((same[0] >> 32) as u32);
        }
        self.columns.shrink_to_fit();
    }
}

/// The exponents of the monomial that takes one term to another.
pub fn multiplier(packing: &Packing, multiple: &[u64], divisor: &[u64]) -> Result<Exponents> {
    let mut exponents = packing.exponents(multiple)?.1;
    exponents.iter_mut().zip(packing.exponents(divisor)?.1).for_each(|(exponent, own)| *exponent -= own);
    Ok(exponents)
}

/// A bit for each skew variable of a monomial.
fn skew_bits(ring: &Ring, exponents: &[i32]) -> Words {
    let word = |variables: &[usize]| variables.iter().rev().fold(0, |bits, &v| bits << 1 | u64::from(exponents[v] > 0));
    ring.skew_variables().chunks(64).map(word).collect()
}

/// A monomial that multiplies from the left in a ring with skew variables.
pub struct SkewFactor {
    present: Words,
    /// The variables that an odd number of the factor's have to pass.
    odd: Words,
}

impl SkewFactor {
    pub fn new(ring: &Ring, exponents: &[i32]) -> Self {
        let (mut is_odd, mut later) = (Exponents::from_iter(repeat_n(0, exponents.len())), 0);
        for &variable in ring.skew_variables().iter().rev() {
            is_odd[variable] = later;
            later ^= i32::from(exponents[variable] > 0);
        }
        Self { present: skew_bits(ring, exponents), odd: skew_bits(ring, &is_odd) }
    }

    /// Whether the product changes its sign; none if it vanishes.
    #[inline]
    fn negates_bits(&self, bits: &[u64]) -> Option<bool> {
        let meet = |ours: &[u64]| ours.iter().zip(bits).fold(0, |count, (a, b)| count + (a & b).count_ones());
        self.present.iter().zip(bits).all(|(a, b)| a & b == 0).then(|| meet(&self.odd) % 2 == 1)
    }

    pub fn negates(&self, ring: &Ring, packing: &Packing, term: &[u64]) -> Result<bool> {
        Ok(self.negates_bits(&skew_bits(ring, &packing.exponents(term)?.1)) == Some(true))
    }

    /// The terms at these places of a support whose products do not vanish. Their signs are added to `picks`.
    pub fn survivors(
        &self,
        ring: &Ring,
        (store, support): (&Store, u32),
        places: std::ops::Range<usize>,
        picks: &mut Vec<u32>,
    ) -> Result<Vec<u64>> {
        let (support, words) = (&store.supports[support as usize], store.packing.words());
        if support.skew_bits.get().is_none() {
            let mut bits = Vec::new();
            for monomial in support.monomials.chunks_exact(words) {
                bits.extend(skew_bits(ring, &store.packing.exponents(monomial)?.1));
            }
            support.skew_bits.get_or_init(|| bits);
        }
        let (bits, size) = (support.skew_bits.get_or_init(Vec::new), self.present.len());
        let mut survivors = Vec::new();
        for place in places {
            if let Some(is_negated) = self.negates_bits(&bits[place * size..][..size]) {
                survivors.extend_from_slice(&support.monomials[place * words..][..words]);
                picks.push(2 * place as u32 + u32::from(is_negated));
            }
        }
        Ok(survivors)
    }
}

/// The derivatives in a monomial that multiplies from the left in a Weyl algebra. Each has the variable that it
/// acts on, its exponent, and what one commutator takes off a term.
pub struct Derivatives(Vec<(usize, i32, Words)>);

impl Derivatives {
    /// None if the monomial has none.
    pub fn new(
        packing: &Packing,
        pairs: &[(usize, usize)],
        homogenizer: Option<usize>,
        exponents: &[i32],
    ) -> Option<Self> {
        let commutator = |x: usize, d: usize| {
            let both = packing.step(x).iter().zip(packing.step(d)).map(|(x, d)| x.wrapping_add(d)).collect();
            homogenizer.iter().flat_map(|&h| [h, h]).fold(both, |rest: Words, h| difference(&rest, &packing.step(h)))
        };
        let present = pairs.iter().filter(|&&(_, d)| exponents[d] > 0);
        let derivatives: Vec<_> = present.map(|&(x, d)| (x, exponents[d], commutator(x, d))).collect();
        (!derivatives.is_empty()).then_some(Self(derivatives))
    }

    /// The terms of the product without its lead, each less the multiplier, and their summands. By Leibniz's rule,
    /// d^a x^b is the sum over k of k! C(a,k) C(b,k) x^(b-k) d^(a-k).
    pub fn expand(&self, ring: &Ring, store: &Store, polynomial: u32, summands: &mut Vec<Summand>) -> Result<Vec<u64>> {
        let (words, mut exponents) = (store.packing.words(), vec![0; ring.variables()]);
        let mut terms = Vec::new();
        let mut lead = 0;
        for (monomial, place) in store.tail(polynomial).zip(0..).chain([(store.lead(polynomial), LEAD)]) {
            store.packing.exponents_into(monomial, &mut exponents)?;
            let first = summands.len();
            lead = first;
            terms.extend_from_slice(monomial);
            summands.push(Summand { entry: 0, place, factor: Scalar::ONE });
            for (x, a, commutator) in &self.0 {
                let (b, count, mut factor) = (exponents[*x], summands.len() - first, Scalar::ONE);
                for k in 1..=b.min(*a) {
                    ring.interrupt().check()?;
                    factor = next_factor(&factor, i64::from(a - k + 1) * i64::from(b - k + 1), k);
                    for earlier in first..first + count {
                        let factor = Domain::Integers.mul(&summands[earlier].factor, &factor);
                        summands.push(Summand { entry: 0, place, factor });
                        for word in commutator {
                            terms.push(terms[terms.len() - count * words].wrapping_sub(*word));
                        }
                    }
                }
            }
        }
        summands.remove(lead);
        terms.drain(lead * words..(lead + 1) * words);
        Ok(terms)
    }
}

/// `factor · above / below`, which is an integer.
fn next_factor(factor: &Scalar, above: i64, below: i32) -> Scalar {
    match Domain::Integers.mul(factor, &above.into()) {
        Scalar::Small(product) => (product / i64::from(below)).into(),
        product => Integer::from(&*product.numerator() / below).into(),
    }
}
