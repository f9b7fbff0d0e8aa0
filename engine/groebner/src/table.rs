//! A hash table that numbers packed monomials in the order of their arrival.

use crate::parallel;
use m2k_arith::{Error, Interrupt, Result};

const EMPTY: u32 = u32::MAX;

pub struct MonomialTable {
    words: usize,
    monomials: Vec<u64>,
    count: usize,
    /// Open addressing, at most a quarter full, since a collision costs a mispredicted branch.
    buckets: Vec<u32>,
}

/// Monomials that a search did not find, with the places that their numbers are to take.
#[derive(Default)]
pub struct Misses {
    places: Vec<u32>,
    monomials: Vec<u64>,
}

impl MonomialTable {
    pub fn new(words: usize) -> Self {
        Self { words, monomials: Vec::new(), count: 0, buckets: vec![EMPTY; 64] }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.count
    }

    #[inline]
    pub fn get(&self, number: u32) -> &[u64] {
        &self.monomials[number as usize * self.words..][..self.words]
    }

    #[inline]
    pub fn insert(&mut self, monomial: &[u64]) -> u32 {
        self.reserve(1);
        self.find_or_add(monomial)
    }

    #[inline]
    pub fn contains(&self, monomial: &[u64]) -> bool {
        self.buckets[self.bucket(monomial)] != EMPTY
    }

    /// Numbers each of `monomials` plus `shift`. It is an overflow if one of the sums meets `guards`.
    pub fn insert_shifted(&mut self, monomials: &[u64], shift: &[u64], guards: &[u64], out: &mut [u32]) -> Result<()> {
        self.reserve(out.len());
        for_each_sum(
            monomials,
            shift,
            guards,
            out,
            #[inline(always)]
            |_, sum| self.find_or_add(sum),
        )
    }

    /// The same in two steps, of which the first can run on many threads.
    pub fn find_shifted(&self, monomials: &[u64], shift: &[u64], guards: &[u64], out: &mut [u32]) -> Result<Misses> {
        let mut misses = Misses::default();
        for_each_sum(
            monomials,
            shift,
            guards,
            out,
            #[inline(always)]
            |place, sum| {
                let number = self.buckets[self.bucket(sum)];
                if number == EMPTY {
                    misses.places.push(place as u32);
                    misses.monomials.extend_from_slice(sum);
                }
                number
            },
        )?;
        Ok(misses)
    }

    pub fn insert_misses(&mut self, misses: &Misses, out: &mut [u32]) {
        for (&place, monomial) in misses.places.iter().zip(misses.monomials.chunks_exact(self.words)) {
            out[place as usize] = self.insert(monomial);
        }
    }

    /// The bucket that holds the monomial, or else the empty one that would.
    #[inline(always)]
    fn bucket(&self, monomial: &[u64]) -> usize {
        let (words, mask) = (monomial.len(), self.buckets.len() - 1);
        let mut bucket = hash(monomial) & mask;
        loop {
            let number = self.buckets[bucket];
            if number == EMPTY {
                return bucket;
            }
            let stored = &self.monomials[number as usize * words..][..words];
            if stored.iter().zip(monomial).fold(0, |differences, (a, b)| differences | (a ^ b)) == 0 {
                return bucket;
            }
            bucket = (bucket + 1) & mask;
        }
    }

    #[inline(always)]
    fn find_or_add(&mut self, monomial: &[u64]) -> u32 {
        let bucket = self.bucket(monomial);
        if self.buckets[bucket] == EMPTY {
            self.buckets[bucket] = self.count as u32;
            self.monomials.extend_from_slice(monomial);
            self.count += 1;
        }
        self.buckets[bucket]
    }

    #[inline]
    fn reserve(&mut self, extra: usize) {
        if 4 * (self.count + extra) > self.buckets.len() {
            self.grow((4 * (self.count + extra)).next_power_of_two());
        }
    }

    #[cold]
    fn grow(&mut self, size: usize) {
        self.buckets = vec![EMPTY; size];
        for (monomial, number) in self.monomials.chunks_exact(self.words).zip(0..) {
            let mut bucket = hash(monomial) & (size - 1);
            while self.buckets[bucket] != EMPTY {
                bucket = (bucket + 1) & (size - 1);
            }
            self.buckets[bucket] = number;
        }
    }

    pub fn into_monomials(self) -> Vec<u64> {
        self.monomials
    }

    /// All numbers, by ascending monomial.
    pub fn sorted(&self, is_parallel: bool, interrupt: &Interrupt) -> Result<Vec<u32>> {
        let head = |monomial: &[u64]| (monomial[0], monomial.get(1).copied().unwrap_or(0));
        let mut keyed: Vec<(_, u32)> = self.monomials.chunks_exact(self.words).map(head).zip(0..).collect();
        parallel::sort(is_parallel, &mut keyed, interrupt, &|a, b| {
            a.0.cmp(&b.0).then_with(|| self.get(a.1).cmp(self.get(b.1)))
        })?;
        Ok(keyed.iter().map(|&(_, number)| number).collect())
    }
}

/// Fills `out` with what `number` makes of the place of each monomial and its sum with `shift`.
#[inline(always)]
fn for_each_sum(
    monomials: &[u64],
    shift: &[u64],
    guards: &[u64],
    out: &mut [u32],
    number: impl FnMut(usize, &[u64]) -> u32,
) -> Result<()> {
    #[inline(always)]
    fn run(
        (monomials, shift, guards): (&[u64], &[u64], &[u64]),
        out: &mut [u32],
        sum: &mut [u64],
        mut number: impl FnMut(usize, &[u64]) -> u32,
    ) -> Result<()> {
        let (shift, guards) = (&shift[..sum.len()], &guards[..sum.len()]);
        let mut overflow = 0;
        for (place, (monomial, entry)) in monomials.chunks_exact(sum.len()).zip(out).enumerate() {
            for word in 0..sum.len() {
                sum[word] = monomial[word].wrapping_add(shift[word]);
                overflow |= sum[word] & guards[word];
            }
            *entry = number(place, sum);
        }
        if overflow == 0 { Ok(()) } else { Err(Error::MonomialOverflow) }
    }
    let input = (monomials, shift, guards);
    // Constant lengths let the compiler keep a monomial in registers.
    match shift.len() {
        1 => run(input, out, &mut [0; 1], number),
        2 => run(input, out, &mut [0; 2], number),
        3 => run(input, out, &mut [0; 3], number),
        4 => run(input, out, &mut [0; 4], number),
        _ => run(input, out, &mut smallvec::SmallVec::<u64, 16>::from(shift), number),
    }
}

/// The products of the words do not wait for one another.
#[inline(always)]
fn hash(monomial: &[u64]) -> usize {
    let mix = |state: u64, word: &u64| {
        let product = u128::from(*word) * 0x9e37_79b9_7f4a_7c15;
        state.rotate_left(23).wrapping_add(product as u64 ^ (product >> 64) as u64)
    };
    (monomial.iter().fold(0, mix).wrapping_mul(0xd6e8_feb8_6659_fd93) >> 32) as usize
}
