//! Smallest sets of variables that meet every generator, by branch and bound.

use m2k_arith::{Interrupt, Result};

use super::MonomialIdeal;

struct Search<'a> {
    /// The length of a bit set of variables.
    words: usize,
    wants_all: bool,
    chosen: Vec<usize>,
    found: Vec<Vec<usize>>,
    interrupt: &'a Interrupt,
}

impl MonomialIdeal {
    /// The least number of variables that meet every generator; none for the unit ideal.
    pub fn codimension(&self, interrupt: &Interrupt) -> Result<Option<usize>> {
        Ok(self.smallest_covers(false, interrupt)?.first().map(Vec::len))
    }

    /// All such sets of that size, or one that tends to have early variables.
    pub fn smallest_covers(&self, wants_all: bool, interrupt: &Interrupt) -> Result<Vec<Vec<usize>>> {
        let (words, radical) = (self.variables / 64 + 1, self.radical());
        let mut sets = vec![0; words * radical.generators.len()];
        for (set, generator) in sets.chunks_mut(words).zip(&radical.generators) {
            generator.iter().enumerate().for_each(|(v, &e)| set[v / 64] |= u64::from(e > 0) << (v % 64));
        }
        let mut search = Search { words, wants_all, chosen: Vec::new(), found: Vec::new(), interrupt };
        search.cover(sets)?;
        Ok(search.found)
    }
}

fn members(set: &[u64]) -> impl Iterator<Item = usize> {
    set.iter().enumerate().flat_map(|(i, &word)| {
        let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
        rests.take_while(|&rest| rest != 0).map(move |rest| 64 * i + rest.trailing_zeros() as usize)
    })
}

impl Search<'_> {
    /// One of the variables of a smallest set is in the cover, and the ones tried before it are not.
    fn cover(&mut self, mut sets: Vec<u64>) -> Result<()> {
        self.interrupt.check()?;
        let mut by_size: Vec<&[u64]> = sets.chunks(self.words).collect();
        by_size.sort_by_key(|set| set.iter().map(|word| word.count_ones()).sum::<u32>());
        let Some(smallest) = by_size.first() else {
            if self.found.first().is_some_and(|best| best.len() > self.chosen.len()) {
                self.found.clear();
            }
            self.found.push(self.chosen.clone());
            return Ok(());
        };
        // Pairwise disjoint sets each need a variable of their own.
        let (mut used, mut needed) = (vec![0; self.words], self.chosen.len());
        for set in &by_size {
            if used.iter().zip(*set).all(|(a, b)| a & b == 0) {
                used.iter_mut().zip(*set).for_each(|(a, b)| *a |= b);
                needed += 1;
            }
        }
        for variable in members(smallest).collect::<Vec<_>>() {
            if self.found.first().is_some_and(|best| needed >= best.len() + usize::from(self.wants_all)) {
                break;
            }
            let (word, bit) = (variable / 64, 1 << (variable % 64));
            self.chosen.push(variable);
            self.cover(sets.chunks(self.words).filter(|set| set[word] & bit == 0).flatten().copied().collect())?;
            self.chosen.pop();
            sets.chunks_mut(self.words).for_each(|set| set[word] &= !bit);
        }
        Ok(())
    }
}
