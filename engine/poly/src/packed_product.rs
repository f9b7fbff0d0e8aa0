//! Products of large commutative polynomials.
//!
//! Monomials are packed into one word in mixed radix, so that they still compare and multiply as
//! numbers. The product is made one value of the first slot at a time, which keeps the table of
//! partial sums in cache: an array where that slice of the product is dense, a hash table elsewhere.

use std::ops::Range;

use m2k_arith::{Domain, Result, Scalar, Zp};
use rug::{Integer, Rational};
use rustc_hash::FxHashMap;

use crate::monoid::slot;
use crate::{Poly, Ring};

/// The most cells of a dense table.
const DENSE_LIMIT: u64 = 1 << 22;

/// Sums of products of coefficients, with any reduction delayed to the end.
trait Accumulator {
    type Factor;
    type Sum: Default + Clone + PartialEq;
    fn add_product(&self, sum: &mut Self::Sum, a: &Self::Factor, b: &Self::Factor);
    fn finish(&self, sum: Self::Sum) -> Scalar;
}

/// Residues, for primes so small that no sum leaves a word.
struct Words(Zp);

impl Accumulator for Words {
    type Factor = u32;
    type Sum = u64;

    fn add_product(&self, sum: &mut u64, a: &u32, b: &u32) {
        *sum += u64::from(*a) * u64::from(*b);
    }

    fn finish(&self, sum: u64) -> Scalar {
        self.0.reduce(sum).into()
    }
}

struct DoubleWords<'a>(&'a dyn Fn(Scalar) -> Scalar);

impl Accumulator for DoubleWords<'_> {
    type Factor = i64;
    type Sum = i128;

    fn add_product(&self, sum: &mut i128, a: &i64, b: &i64) {
        *sum += i128::from(*a) * i128::from(*b);
    }

    fn finish(&self, sum: i128) -> Scalar {
        self.0(sum.into())
    }
}

struct BigIntegers<'a>(&'a dyn Fn(Scalar) -> Scalar);

impl Accumulator for BigIntegers<'_> {
    type Factor = Integer;
    type Sum = Integer;

    fn add_product(&self, sum: &mut Integer, a: &Integer, b: &Integer) {
        *sum += a * b;
    }

    fn finish(&self, sum: Integer) -> Scalar {
        self.0(sum.into())
    }
}

impl Accumulator for Domain {
    type Factor = Scalar;
    type Sum = Scalar;

    fn add_product(&self, sum: &mut Scalar, a: &Scalar, b: &Scalar) {
        *sum = self.add(sum, &self.mul(a, b));
    }

    fn finish(&self, sum: Scalar) -> Scalar {
        sum
    }
}

/// A factor's monomials: the packed slots after the first, and the runs with one first slot.
struct Packed {
    keys: Vec<u64>,
    runs: Vec<(i32, Range<usize>)>,
}

/// A packed slot of the product.
struct Digit {
    slot: usize,
    least: i32,
    radix: u64,
}

struct Packing<'a> {
    ring: &'a Ring,
    digits: Vec<Digit>,
    cells: u64,
    factors: [Packed; 2],
}

impl Ring {
    /// The product of polynomials of several terms, unless their monomials do not pack.
    pub(crate) fn mul_packed(&self, f: &Poly, g: &Poly) -> Result<Option<Poly>> {
        let Some(packing) = Packing::new(self, f, g)? else { return Ok(None) };
        let longest_sum = f.len().min(g.len()) as u64;
        let product = match self.domain() {
            Domain::Prime(field) if u64::from(field.prime()).pow(2).checked_mul(longest_sum).is_some() => {
                let [a, b] = [f, g].map(|f| f.coefficients().iter().map(Scalar::residue).collect::<Vec<_>>());
                packing.multiply(&Words(*field), &a, &b)
            }
            Domain::Integers | Domain::Rationals | Domain::Prime(_) | Domain::LargePrime(_) => {
                let [(a, a_denominator), (b, b_denominator)] = [f, g].map(|f| clear_denominators(f.coefficients()));
                let denominator = a_denominator * b_denominator;
                let finish = |sum: Scalar| match denominator == 1 {
                    true => self.domain().reduce(&sum),
                    false => Rational::from((sum.numerator().into_owned(), &denominator)).into(),
                };
                let [a_bits, b_bits] = [&a, &b].map(|a| a.iter().map(Integer::significant_bits).max().unwrap_or(0));
                if a_bits.max(b_bits) < 64 && a_bits + b_bits + longest_sum.ilog2() < 126 {
                    let [a, b] = [a, b].map(|a| a.iter().map(Integer::to_i64_wrapping).collect::<Vec<_>>());
                    packing.multiply(&DoubleWords(&finish), &a, &b)
                } else {
                    packing.multiply(&BigIntegers(&finish), &a, &b)
                }
            }
            domain => packing.multiply(domain, f.coefficients(), g.coefficients()),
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

impl<'a> Packing<'a> {
    fn new(ring: &'a Ring, f: &Poly, g: &Poly) -> Result<Option<Self>> {
        let monoid = ring.monoid();
        let bounds = [f, g].map(|f| {
            let mut bounds = vec![(i32::MAX, i32::MIN); monoid.width()];
            for monomial in f.monomials() {
                bounds.iter_mut().zip(monomial).for_each(|(b, &entry)| *b = (b.0.min(entry), b.1.max(entry)));
            }
            bounds
        });
        let (mut digits, mut cells) = (Vec::new(), 1u64);
        for (index, (a, b)) in bounds[0].iter().zip(&bounds[1]).enumerate() {
            let least = slot(i64::from(a.0) + i64::from(b.0))?;
            let radix = u64::from(slot(i64::from(a.1) + i64::from(b.1))?.abs_diff(least)) + 1;
            if index > 0 && !monoid.is_redundant(index) {
                let Some(more) = cells.checked_mul(radix) else { return Ok(None) };
                cells = more;
                digits.push(Digit { slot: index, least, radix });
            }
        }
        let pack = |f: &Poly, bounds: &[(i32, i32)]| {
            let mut packed = Packed { keys: Vec::with_capacity(f.len()), runs: Vec::new() };
            for (index, monomial) in f.monomials().enumerate() {
                let value = |digit: &Digit| u64::from(monomial[digit.slot].abs_diff(bounds[digit.slot].0));
                packed.keys.push(digits.iter().fold(0, |key, digit| key * digit.radix + value(digit)));
                match packed.runs.last_mut() {
                    Some((first, run)) if *first == monomial[0] => run.end += 1,
                    _ => packed.runs.push((monomial[0], index..index + 1)),
                }
            }
            packed
        };
        let factors = [pack(f, &bounds[0]), pack(g, &bounds[1])];
        Ok(Some(Self { ring, digits, cells, factors }))
    }

    fn multiply<A: Accumulator>(&self, accumulator: &A, a: &[A::Factor], b: &[A::Factor]) -> Result<Poly> {
        let [f, g] = &self.factors;
        let mut product = self.ring.terms(a.len() + b.len());
        let mut monomial = self.ring.monoid().one();
        let (mut array, mut table, mut sums) = (Vec::<A::Sum>::new(), FxHashMap::<u64, A::Sum>::default(), Vec::new());
        // For each run of f, the next run of g to meet it, queued by the first slot of their product.
        let mut queue: std::collections::BinaryHeap<_> =
            (0..f.runs.len()).map(|i| (f.runs[i].0 + g.runs[0].0, i, 0)).collect();
        let mut blocks = Vec::new();
        while let Some(&(first, ..)) = queue.peek() {
            blocks.clear();
            while let Some(&(_, i, j)) = queue.peek().filter(|next| next.0 == first) {
                queue.pop();
                blocks.push((f.runs[i].1.clone(), g.runs[j].1.clone()));
                queue.extend(g.runs.get(j + 1).map(|next| (f.runs[i].0 + next.0, i, j + 1)));
            }
            let work: u64 = blocks.iter().map(|(rows, columns)| (rows.len() * columns.len()) as u64).sum();
            let dense = self.cells <= DENSE_LIMIT.min(8 * work);
            if dense {
                array.resize(self.cells as usize, A::Sum::default());
            }
            for (i, columns) in blocks.iter().flat_map(|(rows, columns)| rows.clone().map(move |i| (i, columns))) {
                self.ring.interrupt().check()?;
                let row = g.keys[columns.clone()].iter().zip(&b[columns.clone()]);
                if dense {
                    let cells = &mut array[f.keys[i] as usize..];
                    row.for_each(|(&key, b)| accumulator.add_product(&mut cells[key as usize], &a[i], b));
                } else {
                    row.for_each(|(key, b)| {
                        accumulator.add_product(table.entry(f.keys[i] + key).or_default(), &a[i], b)
                    });
                }
            }
            if dense {
                let zero = A::Sum::default();
                let filled = array.iter_mut().enumerate().rev().filter(|(_, sum)| **sum != zero);
                sums.extend(filled.map(|(key, sum)| (key as u64, std::mem::take(sum))));
            } else {
                sums.extend(table.drain());
                sums.sort_unstable_by_key(|(key, _)| std::cmp::Reverse(*key));
            }
            monomial[0] = first;
            for (mut key, sum) in sums.drain(..) {
                for digit in self.digits.iter().rev() {
                    monomial[digit.slot] = digit.least.wrapping_add((key % digit.radix) as i32);
                    key /= digit.radix;
                }
                self.ring.monoid().restore_redundant(&mut monomial);
                product.push(accumulator.finish(sum), &monomial);
            }
        }
        Ok(product.finish())
    }
}
