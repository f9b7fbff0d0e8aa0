//! Finding a divisor among many monomials.

use super::divides;
use crate::Exponents;

/// Exponents are told apart up to this many classes for each variable.
const CLASSES: usize = 16;
const BLOCK_WORDS: usize = 8;
const BLOCK: usize = 64 * BLOCK_WORDS;

/// For each block of monomials, variable and class, a bit set holds those whose exponent is in no higher class.
pub(super) struct Divisors<'a> {
    monomials: Vec<&'a [i32]>,
    /// For each variable, the place of its sets, its highest class, and the shift that turns an exponent into a class.
    classes: Vec<(usize, usize, u32)>,
    sets_per_block: usize,
    sets: Vec<[u64; BLOCK_WORDS]>,
}

impl<'a> Divisors<'a> {
    /// An empty index, with classes that suit these monomials.
    pub(super) fn suiting(variables: usize, monomials: &[Exponents]) -> Self {
        let (mut classes, mut sets_per_block) = (Vec::new(), 0);
        // A few monomials are just scanned.
        for variable in (0..variables).filter(|_| monomials.len() > 24) {
            let highest = monomials.iter().fold(0, |highest, monomial| highest.max(monomial[variable])) as usize;
            let shift = (highest / CLASSES).checked_ilog2().map_or(0, |bits| bits + 1);
            classes.push((sets_per_block, highest >> shift, shift));
            sets_per_block += highest >> shift;
        }
        Self { monomials: Vec::new(), classes, sets_per_block, sets: Vec::new() }
    }

    pub(super) fn of(variables: usize, monomials: &'a [Exponents]) -> Self {
        let mut index = Self::suiting(variables, monomials);
        monomials.iter().for_each(|monomial| index.insert(monomial));
        index
    }

    pub(super) fn insert(&mut self, monomial: &'a [i32]) {
        let (block, place) = (self.monomials.len() / BLOCK, self.monomials.len() % BLOCK);
        self.sets.resize((block + 1) * self.sets_per_block, [0; BLOCK_WORDS]);
        let sets = &mut self.sets[block * self.sets_per_block..];
        for (&(start, highest, shift), &e) in self.classes.iter().zip(monomial) {
            (e.max(0) as usize >> shift..highest)
                .for_each(|class| sets[start + class][place / 64] |= 1 << (place % 64));
        }
        self.monomials.push(monomial);
    }

    pub(super) fn has_divisor_of(&self, monomial: &[i32]) -> bool {
        self.monomials.chunks(BLOCK).enumerate().any(|(block, members)| {
            let (sets, mut candidates) = (&self.sets[block * self.sets_per_block..], [u64::MAX; BLOCK_WORDS]);
            for (&(start, highest, shift), &e) in self.classes.iter().zip(monomial) {
                let class = e.max(0) as usize >> shift;
                if class < highest {
                    candidates.iter_mut().zip(&sets[start + class]).for_each(|(word, set)| *word &= set);
                }
            }
            members.chunks(64).zip(candidates).any(|(members, word)| {
                let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
                let mut candidates = rests.map_while(|rest| members.get(rest.trailing_zeros() as usize));
                candidates.any(|member| divides(member, monomial))
            })
        })
    }
}
