//! Sets of small numbers.

use smallvec::SmallVec;

/// The last word is never zero, so equality is structural.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Bits(SmallVec<u64, 2>);

impl Bits {
    pub fn insert(&mut self, index: usize) {
        if self.0.len() <= index / 64 {
            self.0.resize(index / 64 + 1, 0);
        }
        self.0[index / 64] |= 1 << (index % 64);
    }

    #[inline]
    pub fn contains(&self, index: usize) -> bool {
        self.0.get(index / 64).is_some_and(|word| word >> (index % 64) & 1 == 1)
    }

    #[inline]
    pub fn count(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    #[inline]
    pub fn is_subset(&self, other: &Self) -> bool {
        self.0.len() <= other.0.len() && self.0.iter().zip(&other.0).all(|(a, b)| a & !b == 0)
    }

    pub fn meet(&self, other: &Self) -> Self {
        let mut words: SmallVec<_, _> = self.0.iter().zip(&other.0).map(|(a, b)| a & b).collect();
        while words.last() == Some(&0) {
            words.pop();
        }
        Self(words)
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> + '_ {
        self.0.iter().enumerate().flat_map(|(place, &word)| {
            let nonzero = |word: u64| (word != 0).then_some(word);
            std::iter::successors(nonzero(word), move |rest| nonzero(rest & (rest - 1)))
                .map(move |rest| 64 * place + rest.trailing_zeros() as usize)
        })
    }
}

impl FromIterator<usize> for Bits {
    fn from_iter<I: IntoIterator<Item = usize>>(indices: I) -> Self {
        let mut bits = Self::default();
        indices.into_iter().for_each(|index| bits.insert(index));
        bits
    }
}

/// The places of the sets that no other contains, in order. Of equal sets the first counts.
pub fn maximal(sets: &[Bits]) -> Vec<usize> {
    let sizes: Vec<usize> = sets.iter().map(Bits::count).collect();
    let mut by_size: Vec<usize> = (0..sets.len()).collect();
    by_size.sort_by_key(|&place| std::cmp::Reverse(sizes[place]));
    let (mut kept, mut seen) = (Vec::<usize>::new(), rustc_hash::FxHashSet::default());
    for place in by_size {
        let mut larger = kept.iter().take_while(|&&other| sizes[other] > sizes[place]);
        if !larger.any(|&other| sets[place].is_subset(&sets[other])) && seen.insert(&sets[place]) {
            kept.push(place);
        }
    }
    kept.sort_unstable();
    kept
}
