//! Sums of products of large commutative polynomials.
//!
//! Monomials are packed in mixed radix, so that they still compare and multiply as numbers. The result is made one
//! value of the outer digits at a time, which keeps the table of partial sums in cache: an array where that slice of
//! the result is dense, a hash table elsewhere.

use std::collections::BinaryHeap;
use std::ops::Range;

use m2k_arith::{Domain, Result, Scalar};
use rug::{Integer, Rational};
use rustc_hash::FxHashMap;

use crate::accumulators::{Accumulator, BigIntegers, DoubleWords, Words};
use crate::monoid::slot;
use crate::{Monomial, Poly, Ring, Terms, kronecker};

/// The most cells of a dense table.
const DENSE_LIMIT: u64 = 1 << 22;
/// A table of this many cells stays in cache.
const CACHED_CELLS: u64 = 1 << 16;
/// Queueing a pair of runs costs about as much as this many pairs of terms.
const RUN_COST: u64 = 16;

/// A packed slot of the product.
struct Digit {
    slot: usize,
    /// Its least value in the left factors, and in the right ones.
    least: [i32; 2],
    radix: u64,
}

/// The monomials of all the left factors, or of all the right ones.
#[derive(Default)]
struct Packed {
    /// The inner digits of each.
    keys: Vec<u64>,
    /// The stretches of one factor's terms that agree in the outer digits.
    runs: Vec<(u64, Range<usize>)>,
    /// The runs of each factor.
    factors: Vec<Range<usize>>,
}

struct Packing<'a> {
    ring: &'a Ring,
    pairs: &'a [[&'a Poly; 2]],
    digits: Vec<Digit>,
    /// The number of pairs of terms.
    work: u64,
}

impl Ring {
    /// The sum of the products of pairs of nonzero polynomials, unless their monomials do not pack.
    pub(crate) fn packed_products(&self, pairs: &[[&Poly; 2]]) -> Result<Option<Poly>> {
        let packing = Packing::new(self, pairs)?;
        let Some(outer) = packing.outer_digits() else { return Ok(None) };
        let longest_sum: u64 = pairs.iter().map(|[f, g]| f.len().min(g.len()) as u64).sum();
        let coefficients = |side: usize| pairs.iter().flat_map(move |pair| pair[side].coefficients());
        let product = match self.domain() {
            Domain::Prime(field)
                if u64::from(field.prime()).pow(2).checked_mul(longest_sum).is_some() && !packing.suits_gmp(1, 1) =>
            {
                let [a, b] = [0, 1].map(|side| coefficients(side).map(Scalar::residue).collect::<Vec<_>>());
                packing.multiply(outer, &Words(*field), &a, &b)
            }
            Domain::Integers | Domain::Rationals | Domain::Prime(_) | Domain::LargePrime(_) => {
                let [a, b] = [0, 1].map(|side| coefficients(side).cloned().collect::<Vec<_>>());
                packing.multiply_exact(outer, &a, &b, longest_sum)
            }
            domain => {
                let [a, b] = [0, 1].map(|side| coefficients(side).cloned().collect::<Vec<_>>());
                packing.multiply(outer, domain, &a, &b)
            }
        };
        product.map(Some)
    }
}

/// Rational numbers as numerators over their least common denominator.
pub fn clear_denominators(values: &[Scalar]) -> (Vec<Integer>, Integer) {
    let common = values.iter().fold(Integer::from(1), |common, value| common.lcm(value.denominator()));
    let numerator = |value: &Scalar| match common == 1 {
        true => value.numerator().into_owned(),
        false => Integer::from(common.div_exact_ref(value.denominator())) * &*value.numerator(),
    };
    (values.iter().map(numerator).collect(), common)
}

/// The values as words, if they are integers whose products add up within two words.
fn as_words(sides: [&[Scalar]; 2], longest_sum: u64) -> Option<[Vec<i64>; 2]> {
    let word = |value: &Scalar| if let Scalar::Small(n) = value { Some(*n) } else { None };
    let [a, b] = sides.map(|side| side.iter().map(word).collect::<Option<Vec<i64>>>());
    let words = [a?, b?];
    let bits = |side: &Vec<i64>| side.iter().fold(1, |all, n| all | n.unsigned_abs()).ilog2() + 1;
    (words.iter().map(bits).sum::<u32>() + longest_sum.ilog2() < 126).then_some(words)
}

fn cells(digits: &[Digit]) -> Option<u64> {
    digits.iter().try_fold(1u64, |cells, digit| cells.checked_mul(digit.radix))
}

fn pack(digits: &[Digit], side: usize, monomial: &Monomial) -> u64 {
    digits.iter().fold(0, |key, digit| key * digit.radix + u64::from(monomial[digit.slot].abs_diff(digit.least[side])))
}

fn unpack(digits: &[Digit], mut key: u64, monomial: &mut Monomial) {
    for digit in digits.iter().rev() {
        monomial[digit.slot] = (digit.least[0] + digit.least[1]).wrapping_add((key % digit.radix) as i32);
        key /= digit.radix;
    }
}

impl<'a> Packing<'a> {
    fn new(ring: &'a Ring, pairs: &'a [[&'a Poly; 2]]) -> Result<Self> {
        let monoid = ring.monoid();
        let bounds = [0, 1].map(|side| {
            let mut bounds = vec![(i32::MAX, i32::MIN); monoid.width()];
            for monomial in pairs.iter().flat_map(|pair| pair[side].monomials()) {
                bounds.iter_mut().zip(monomial).for_each(|(b, &entry)| *b = (b.0.min(entry), b.1.max(entry)));
            }
            bounds
        });
        let mut digits = Vec::new();
        for (index, (a, b)) in bounds[0].iter().zip(&bounds[1]).enumerate() {
            let least = slot(i64::from(a.0) + i64::from(b.0))?;
            let radix = u64::from(slot(i64::from(a.1) + i64::from(b.1))?.abs_diff(least)) + 1;
            if !monoid.is_redundant(index) && (radix > 1 || least != 0) {
                digits.push(Digit { slot: index, least: [a.0, b.0], radix });
            }
        }
        Ok(Self { ring, pairs, digits, work: pairs.iter().map(|[f, g]| f.len() as u64 * g.len() as u64).sum() })
    }

    /// How many digits to count as outer ones: enough for a small table, while the runs stay long.
    fn outer_digits(&self) -> Option<usize> {
        let is_large = |outer: usize| cells(&self.digits[outer..]).is_none_or(|cells| cells > CACHED_CELLS);
        if !is_large(0) {
            return Some(0);
        }
        let mut run_pairs = vec![0; self.digits.len() + 1];
        for pair in self.pairs {
            let [a, b] = pair.map(|f| self.run_counts(f));
            run_pairs.iter_mut().zip(a.iter().zip(b)).for_each(|(total, (a, b))| *total += a * b);
        }
        let stops = |&outer: &usize| !is_large(outer) || run_pairs[outer + 1] * RUN_COST > self.work;
        let outer = (0..=self.digits.len()).find(stops)?;
        let fits = |&outer: &usize| cells(&self.digits[..outer]).and(cells(&self.digits[outer..])).is_some();
        (0..=outer).rev().find(fits)
    }

    /// For each number of outer digits, into how many runs `f` falls.
    fn run_counts(&self, f: &Poly) -> Vec<u64> {
        let mut counts = vec![0; self.digits.len() + 1];
        counts[0] = 1;
        for (m, n) in f.monomials().zip(f.monomials().skip(1)) {
            if let Some(first) = self.digits.iter().position(|digit| m[digit.slot] != n[digit.slot]) {
                counts[first + 1] += 1;
            }
        }
        (1..counts.len()).for_each(|outer| counts[outer] += counts[outer - 1]);
        counts
    }

    fn packed(&self, outer: usize, side: usize) -> Packed {
        let (outer, inner) = self.digits.split_at(outer);
        let mut packed = Packed::default();
        for pair in self.pairs {
            let first = packed.runs.len();
            for monomial in pair[side].monomials() {
                let (index, key) = (packed.keys.len(), pack(outer, side, monomial));
                packed.keys.push(pack(inner, side, monomial));
                match packed.runs[first..].last_mut() {
                    Some((last, run)) if *last == key => run.end += 1,
                    _ => packed.runs.push((key, index..index + 1)),
                }
            }
            packed.factors.push(first..packed.runs.len());
        }
        packed
    }

    /// Whether one product of integers beats multiplying term by term, when a coefficient of the result takes `limbs`
    /// and a product of two coefficients `pair_cost`, in the unit of a product of words.
    fn suits_gmp(&self, limbs: u64, pair_cost: u64) -> bool {
        const LIMB_COST: u64 = 200;
        let size = cells(&self.digits).and_then(|cells| cells.checked_mul(limbs));
        let cost = size.filter(|&size| size < kronecker::MOST_LIMBS).map(|size| size * LIMB_COST);
        self.pairs.len() == 1 && cost.is_some_and(|cost| cost < self.work.saturating_mul(pair_cost))
    }

    /// Over ZZ, QQ or residues, with one division or reduction for each term of the result.
    fn multiply_exact(&self, outer: usize, a: &[Scalar], b: &[Scalar], longest_sum: u64) -> Result<Poly> {
        let domain = self.ring.domain();
        if let Some([a, b]) = as_words([a, b], longest_sum).filter(|_| !self.suits_gmp(2, 2)) {
            return self.multiply(outer, &DoubleWords(&|sum| domain.reduce(&sum)), &a, &b);
        }
        let [(a, a_denominator), (b, b_denominator)] = [a, b].map(clear_denominators);
        let denominator = a_denominator * b_denominator;
        let finish = |sum: Scalar| match denominator == 1 {
            true => domain.reduce(&sum),
            false => Rational::from((sum.numerator().into_owned(), &denominator)).into(),
        };
        let [a_bits, b_bits] = [&a, &b].map(|a| a.iter().map(|n| u64::from(n.significant_bits())).max().unwrap_or(0));
        let bits = a_bits + b_bits + u64::from(longest_sum.ilog2()) + 2;
        let are_words = a_bits.max(b_bits) < 64 && bits < 128;
        if self.suits_gmp(bits.div_ceil(64), if are_words { 2 } else { 20 + a_bits / 64 * (b_bits / 64) }) {
            let [f, g] = [0, 1].map(|side| self.packed(0, side).keys);
            let sums = kronecker::product([(&f, &a), (&g, &b)], bits.div_ceil(64) as usize)?;
            let mut product = self.ring.terms(sums.len());
            self.push_sums(&mut product, (0, 0), sums.into_iter().rev().map(|(key, sum)| (key, finish(sum.into()))));
            Ok(product.finish())
        } else if are_words {
            let [a, b] = [a, b].map(|a| a.iter().map(Integer::to_i64_wrapping).collect::<Vec<_>>());
            self.multiply(outer, &DoubleWords(&finish), &a, &b)
        } else {
            self.multiply(outer, &BigIntegers(&finish), &a, &b)
        }
    }

    fn multiply<A: Accumulator>(&self, outer: usize, with: &A, a: &[A::Factor], b: &[A::Factor]) -> Result<Poly> {
        let [f, g] = [0, 1].map(|side| self.packed(outer, side));
        let mut product = self.ring.terms(0);
        let (mut array, mut table, mut sums) = (Vec::<A::Sum>::new(), FxHashMap::<u64, A::Sum>::default(), Vec::new());
        // For each run of a left factor, the runs that it has yet to meet, by the outer digits of the next product.
        let entry = |i: usize, j: usize, end: usize| (f.runs[i].0 + g.runs[j].0, i, j, end);
        let starts = f.factors.iter().zip(&g.factors);
        let mut queue: BinaryHeap<_> =
            starts.flat_map(|(left, right)| left.clone().map(|i| entry(i, right.start, right.end))).collect();
        let mut blocks = Vec::new();
        while let Some(&(slice, ..)) = queue.peek() {
            blocks.clear();
            let (mut work, mut lowest, mut highest) = (0, u64::MAX, 0);
            while let Some(&(_, i, j, end)) = queue.peek().filter(|next| next.0 == slice) {
                queue.pop();
                queue.extend((j + 1 < end).then(|| entry(i, j + 1, end)));
                let (rows, columns) = (f.runs[i].1.clone(), g.runs[j].1.clone());
                work += rows.len() as u64 * columns.len() as u64;
                highest = highest.max(f.keys[rows.start] + g.keys[columns.start]);
                lowest = lowest.min(f.keys[rows.end - 1] + g.keys[columns.end - 1]);
                blocks.push((rows, columns));
            }
            let dense = highest < DENSE_LIMIT && highest - lowest < 8 * work && highest < 8 * self.work;
            if dense && array.len() <= highest as usize {
                array.resize(highest as usize + 1, A::Sum::default());
            }
            for (i, columns) in blocks.iter().flat_map(|(rows, columns)| rows.clone().map(move |i| (i, columns))) {
                self.ring.interrupt().check()?;
                let row = g.keys[columns.clone()].iter().zip(&b[columns.clone()]);
                if dense {
                    let cells = &mut array[f.keys[i] as usize..];
                    row.for_each(|(&key, b)| with.add_product(&mut cells[key as usize], &a[i], b));
                } else {
                    row.for_each(|(key, b)| with.add_product(table.entry(f.keys[i] + key).or_default(), &a[i], b));
                }
            }
            if dense {
                let zero = A::Sum::default();
                let cells = array[lowest as usize..=highest as usize].iter_mut().enumerate().rev();
                let filled = cells.filter(|(_, sum)| **sum != zero);
                sums.extend(filled.map(|(offset, sum)| (lowest + offset as u64, std::mem::take(sum))));
            } else {
                sums.extend(table.drain());
                sums.sort_unstable_by_key(|(key, _)| std::cmp::Reverse(*key));
            }
            self.push_sums(&mut product, (outer, slice), sums.drain(..).map(|(key, sum)| (key, with.finish(sum))));
        }
        Ok(product.finish())
    }

    /// Appends terms whose `outer` digits are `slice`.
    fn push_sums(&self, to: &mut Terms, (outer, slice): (usize, u64), sums: impl Iterator<Item = (u64, Scalar)>) {
        let mut monomial = self.ring.monoid().one();
        unpack(&self.digits[..outer], slice, &mut monomial);
        for (key, sum) in sums {
            unpack(&self.digits[outer..], key, &mut monomial);
            self.ring.monoid().restore_redundant(&mut monomial);
            to.push(sum, &monomial);
        }
    }
}
