//! A hash table that numbers packed monomials in the order of their arrival.

use m2k_arith::{Error, Result};

const EMPTY: u32 = u32::MAX;

pub struct MonomialTable {
    words: usize,
    monomials: Vec<u64>,
    count: usize,
    /// Open addressing, at most half full.
    buckets: Vec<u32>,
}

impl MonomialTable {
    pub fn new(words: usize) -> Self {
        Self { words, monomials: Vec::new(), count: 0, buckets: Vec::new() }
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

    pub fn contains(&self, monomial: &[u64]) -> bool {
        let start = hash(monomial);
        let probes = (0..self.buckets.len()).map(|step| self.buckets[(start + step) & (self.buckets.len() - 1)]);
        probes.take_while(|&number| number != EMPTY).any(|number| self.get(number) == monomial)
    }

    /// Numbers each of `monomials` plus `shift`. It is an overflow if one of the sums meets `guards`.
    pub fn insert_shifted(&mut self, monomials: &[u64], shift: &[u64], guards: &[u64], out: &mut [u32]) -> Result<()> {
        self.reserve(out.len());
        // Constant lengths let the compiler keep a monomial in registers.
        match self.words {
            1 => self.insert_sums(monomials, shift, guards, out, &mut [0; 1]),
            2 => self.insert_sums(monomials, shift, guards, out, &mut [0; 2]),
            3 => self.insert_sums(monomials, shift, guards, out, &mut [0; 3]),
            4 => self.insert_sums(monomials, shift, guards, out, &mut [0; 4]),
            _ => self.insert_sums(monomials, shift, guards, out, &mut smallvec::SmallVec::<[u64; 16]>::from(shift)),
        }
    }

    #[inline(always)]
    fn insert_sums(
        &mut self,
        monomials: &[u64],
        shift: &[u64],
        guards: &[u64],
        out: &mut [u32],
        sum: &mut [u64],
    ) -> Result<()> {
        let (shift, guards) = (&shift[..sum.len()], &guards[..sum.len()]);
        let mut overflow = 0;
        for (monomial, number) in monomials.chunks_exact(sum.len()).zip(out) {
            for word in 0..sum.len() {
                sum[word] = monomial[word].wrapping_add(shift[word]);
                overflow |= sum[word] & guards[word];
            }
            *number = self.find_or_add(sum);
        }
        if overflow == 0 { Ok(()) } else { Err(Error::MonomialOverflow) }
    }

    #[inline(always)]
    fn find_or_add(&mut self, monomial: &[u64]) -> u32 {
        let (words, mask) = (monomial.len(), self.buckets.len() - 1);
        let mut bucket = hash(monomial) & mask;
        loop {
            let number = self.buckets[bucket];
            if number == EMPTY {
                self.buckets[bucket] = self.count as u32;
                self.monomials.extend_from_slice(monomial);
                self.count += 1;
                return self.buckets[bucket];
            }
            let stored = &self.monomials[number as usize * words..][..words];
            if stored.iter().zip(monomial).fold(0, |differences, (a, b)| differences | (a ^ b)) == 0 {
                return number;
            }
            bucket = (bucket + 1) & mask;
        }
    }

    #[inline]
    fn reserve(&mut self, extra: usize) {
        if 2 * (self.count + extra) >= self.buckets.len() {
            self.grow((4 * (self.count + extra)).next_power_of_two().max(64));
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

    /// All numbers, by ascending monomial.
    pub fn sorted(&self, interrupt: &m2k_arith::Interrupt) -> m2k_arith::Result<Vec<u32>> {
        let head = |monomial: &[u64]| (monomial[0], monomial.get(1).copied().unwrap_or(0));
        let mut keyed: Vec<_> = self.monomials.chunks_exact(self.words).map(head).zip(0..).collect();
        interrupt.sort_by(&mut keyed, |a, b| a.0.cmp(&b.0).then_with(|| self.get(a.1).cmp(self.get(b.1))))?;
        Ok(keyed.into_iter().map(|(_, number)| number).collect())
    }
}

#[inline(always)]
fn hash(monomial: &[u64]) -> usize {
    let mix = |state: u64, word: &u64| {
        let product = u128::from(state ^ word) * 0x9e37_79b9_7f4a_7c15;
        product as u64 ^ (product >> 64) as u64
    };
    (monomial.iter().fold(0, mix).wrapping_mul(0xd6e8_feb8_6659_fd93) >> 32) as usize
}
