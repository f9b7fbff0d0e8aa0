//! The lead monomials of a basis, indexed for questions of divisibility.
//!
//! For each variable and exponent, a bit set marks the leads that exceed it. The divisors of a monomial are
//! then what one set a variable leaves unmarked, found for 256 leads at a time.

use std::ops::{BitAnd, BitOr, Not};

const CHUNK: usize = 256;
const LEVELS: usize = 32;
/// Exponents below this have a level to themselves.
const EXACT_LEVELS: i32 = 24;
/// A component with no more leads than this is searched without an index.
const FEW: usize = 12;

#[inline]
fn level(exponent: i32) -> usize {
    if exponent < EXACT_LEVELS { exponent as usize } else { (20 + exponent.ilog2() as usize).min(LEVELS - 1) }
}

#[derive(Clone, Copy, Default)]
struct Bits([u64; CHUNK / 64]);

impl Bits {
    const ALL: Self = Self([u64::MAX; CHUNK / 64]);

    fn set(&mut self, index: usize) {
        self.0[index / 64] |= 1 << (index % 64);
    }
}

impl BitOr for Bits {
    type Output = Self;
    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl BitAnd for Bits {
    type Output = Self;
    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl Not for Bits {
    type Output = Self;
    #[inline]
    fn not(self) -> Self {
        Self(self.0.map(|word| !word))
    }
}

impl Iterator for Bits {
    type Item = usize;
    #[inline]
    fn next(&mut self) -> Option<usize> {
        let (index, word) = self.0.iter_mut().enumerate().find(|(_, word)| **word != 0)?;
        let bit = word.trailing_zeros() as usize;
        *word &= *word - 1;
        Some(64 * index + bit)
    }
}

/// For each variable and level, the leads of one chunk whose exponent has a higher level.
type Chunk = [[Bits; LEVELS]];

#[derive(Clone, Default)]
struct Component {
    members: Vec<u32>,
    chunks: Vec<Box<Chunk>>,
}

pub struct Leads {
    variables: usize,
    exponents: Vec<i32>,
    component_of: Vec<u32>,
    components: Vec<Component>,
}

impl Leads {
    pub fn new(variables: usize, components: usize) -> Self {
        let components = vec![Component::default(); components];
        Self { variables, exponents: Vec::new(), component_of: Vec::new(), components }
    }

    #[inline]
    pub fn exponents(&self, lead: u32) -> &[i32] {
        &self.exponents[lead as usize * self.variables..][..self.variables]
    }

    #[inline]
    pub fn component(&self, lead: u32) -> usize {
        self.component_of[lead as usize] as usize
    }

    pub fn members(&self, component: usize) -> &[u32] {
        &self.components[component].members
    }

    /// Adds a lead and returns its number.
    pub fn push(&mut self, component: usize, exponents: &[i32]) -> u32 {
        let lead = self.component_of.len() as u32;
        self.exponents.extend_from_slice(exponents);
        self.component_of.push(component as u32);
        let Component { members, chunks } = &mut self.components[component];
        members.push(lead);
        if members.len() > FEW {
            let first = if chunks.is_empty() { 0 } else { members.len() - 1 };
            for (position, &member) in members.iter().enumerate().skip(first) {
                if position % CHUNK == 0 {
                    chunks.push(vec![[Bits::default(); LEVELS]; self.variables].into());
                }
                let exponents = &self.exponents[member as usize * self.variables..];
                for (above, &exponent) in chunks[position / CHUNK].iter_mut().zip(exponents) {
                    above[..level(exponent)].iter_mut().for_each(|bits| bits.set(position % CHUNK));
                }
            }
        }
        lead
    }

    /// The leads that `select` marks in each chunk, or all if there is no index; oldest first, and starting
    /// somewhere before the lead `first`.
    #[inline]
    fn scan(&self, component: usize, first: u32, select: impl Fn(&Chunk) -> Bits) -> impl Iterator<Item = u32> {
        let Component { members, chunks } = &self.components[component];
        let skipped = if first == 0 { 0 } else { members.partition_point(|&member| member < first) / CHUNK };
        members.chunks(CHUNK).enumerate().skip(skipped).flat_map(move |(index, members)| {
            let marked = chunks.get(index).map_or(Bits::ALL, |chunk| select(chunk));
            marked.map_while(|position| members.get(position).copied())
        })
    }

    /// The leads from number `first` on that divide a monomial, oldest first.
    #[inline]
    pub fn divisors(&self, component: usize, exponents: &[i32], first: u32) -> impl Iterator<Item = u32> {
        let select = move |chunk: &Chunk| {
            !chunk.iter().zip(exponents).fold(Bits::default(), |marked, (above, &e)| marked | above[level(e)])
        };
        let candidates = self.scan(component, first, select);
        candidates.filter(move |&lead| lead >= first && divides(self.exponents(lead), exponents))
    }

    pub fn multiples(&self, component: usize, exponents: &[i32]) -> impl Iterator<Item = u32> {
        let select = move |chunk: &Chunk| {
            let present = chunk.iter().zip(exponents).filter(|&(_, &e)| e > 0);
            present.fold(Bits::ALL, |marked, (above, &e)| marked & above[level(e) - 1])
        };
        self.scan(component, 0, select).filter(move |&lead| divides(exponents, self.exponents(lead)))
    }

    /// Some of the `usable` leads, among them all whose lcm with the monomial is minimal.
    ///
    /// Most minimal lcms are the monomial times a variable, and each of those rules out every lead that
    /// exceeds the monomial in that variable.
    pub fn partners(&self, component: usize, exponents: &[i32], usable: impl Fn(u32) -> bool) -> Vec<u32> {
        if self.components[component].chunks.is_empty() || exponents.iter().any(|&e| e >= EXACT_LEVELS - 1) {
            return self.members(component).iter().copied().filter(|&lead| usable(lead)).collect();
        }
        let exceed_once = |chunk: &Chunk| {
            let (mut once, mut twice) = (Bits::default(), Bits::default());
            for (above, &e) in chunk.iter().zip(exponents) {
                twice = twice | (once & above[e as usize]) | above[e as usize + 1];
                once = once | above[e as usize];
            }
            once & !twice
        };
        let mut partners: Vec<u32> = self.scan(component, 0, exceed_once).filter(|&lead| usable(lead)).collect();
        let exceeded = |&lead: &u32| self.exponents(lead).iter().zip(exponents).position(|(a, b)| a > b);
        let mut variables: Vec<usize> = partners.iter().filter_map(exceeded).collect();
        variables.sort_unstable();
        variables.dedup();
        let others = |chunk: &Chunk| {
            !variables.iter().fold(Bits::default(), |marked, &v| marked | chunk[v][exponents[v] as usize])
        };
        partners.extend(self.scan(component, 0, others).filter(|&lead| usable(lead)));
        partners
    }
}

#[inline]
pub fn divides(a: &[i32], b: &[i32]) -> bool {
    a.iter().zip(b).fold(true, |all, (a, b)| all & (a <= b))
}
