//! The lead monomials of a basis, indexed for questions of divisibility.
//!
//! For each variable and exponent, a bit set marks the leads that exceed it. The divisors of a monomial are
//! then what one set a variable leaves unmarked, found for 256 leads at a time.

use smallvec::SmallVec;
use std::ops::{BitAnd, BitOr, Not};

const CHUNK: usize = 256;
const LEVELS: usize = 32;
/// Exponents below this have a level to themselves.
const EXACT_LEVELS: i32 = 24;
/// A component with no more leads than this is searched without an index.
const FEW: usize = 12;
/// So many neighbouring variables that are all absent from a monomial are handled at once.
const GROUP: usize = 8;

#[inline]
fn level(exponent: i32) -> usize {
    if exponent < EXACT_LEVELS { exponent as usize } else { (20 + exponent.ilog2() as usize).min(LEVELS - 1) }
}

#[derive(Clone, Copy, Default)]
struct Bits([u64; CHUNK / 64]);

impl Bits {
    const ALL: Self = Self([u64::MAX; CHUNK / 64]);

    #[inline]
    fn is_empty(self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) == 0
    }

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

/// For each level and variable, the leads of one chunk whose exponent has a higher level.
#[derive(Clone)]
struct Chunk {
    /// Level by level, up to one whose sets are all empty.
    sets: Vec<Bits>,
    variables: usize,
    last_level: usize,
    /// For each group of variables, the leads in which one of them occurs.
    groups: Vec<Bits>,
    members: Bits,
}

impl Chunk {
    fn new(variables: usize) -> Self {
        let [sets, groups] = [variables, variables / GROUP].map(|count| vec![Bits::default(); count]);
        Self { sets, variables, last_level: 0, groups, members: Bits::default() }
    }

    fn insert(&mut self, position: usize, exponents: &[i32]) {
        self.members.set(position);
        for (variable, &exponent) in exponents.iter().enumerate().filter(|&(_, &exponent)| exponent > 0) {
            self.last_level = self.last_level.max(level(exponent));
            self.sets.resize((self.last_level + 1) * self.variables, Bits::default());
            (0..level(exponent)).for_each(|level| self.sets[level * self.variables + variable].set(position));
            self.groups.get_mut(variable / GROUP).into_iter().for_each(|group| group.set(position));
        }
    }

    #[inline]
    fn above(&self, variable: usize, level: usize) -> Bits {
        self.sets[level.min(self.last_level) * self.variables + variable]
    }

    /// The leads that exceed the monomial in some variable.
    #[inline]
    fn exceeding(&self, exponents: &[i32]) -> Bits {
        let mark = |marked: Bits, first: usize, exponents: &[i32]| {
            exponents.iter().zip(first..).fold(marked, |marked, (&e, variable)| marked | self.above(variable, level(e)))
        };
        if exponents.len() < 3 * GROUP {
            return mark(Bits::default(), 0, exponents);
        }
        let (groups, rest) = exponents.as_chunks::<GROUP>();
        let mut marked = mark(Bits::default(), GROUP * groups.len(), rest);
        for (index, (group, &occurring)) in groups.iter().zip(&self.groups).enumerate() {
            let is_absent = group.iter().fold(0, |all, e| all | e) == 0;
            marked = if is_absent { marked | occurring } else { mark(marked, GROUP * index, group) };
            if (!marked).is_empty() {
                break;
            }
        }
        marked
    }
}

#[derive(Clone, Default)]
struct Component {
    members: Vec<u32>,
    chunks: Vec<Chunk>,
}

pub struct Leads {
    variables: usize,
    exponents: Vec<i32>,
    component_of: Vec<u32>,
    components: Vec<Component>,
    /// The greatest exponent in a lead.
    greatest: i32,
}

impl Leads {
    pub fn new(variables: usize, components: usize) -> Self {
        let components = vec![Component::default(); components];
        Self { variables, exponents: Vec::new(), component_of: Vec::new(), components, greatest: 0 }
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
        self.greatest = exponents.iter().copied().fold(self.greatest, i32::max);
        self.component_of.push(component as u32);
        let Component { members, chunks } = &mut self.components[component];
        members.push(lead);
        if members.len() > FEW {
            let first = if chunks.is_empty() { 0 } else { members.len() - 1 };
            for (position, &member) in members.iter().enumerate().skip(first) {
                if position % CHUNK == 0 {
                    chunks.push(Chunk::new(self.variables));
                }
                let exponents = &self.exponents[member as usize * self.variables..][..self.variables];
                chunks[position / CHUNK].insert(position % CHUNK, exponents);
            }
        }
        lead
    }

    /// The leads that `select` marks in each chunk, or all if there is no index; oldest first, and starting
    /// somewhere before the lead `first`.
    #[inline]
    fn scan(&self, component: usize, first: u32, select: impl Fn(&Chunk) -> Bits) -> impl Iterator<Item = u32> {
        let Component { members, chunks } = &self.components[component];
        let mut next = if first == 0 { 0 } else { members.partition_point(|&member| member < first) / CHUNK };
        let (mut marked, mut start) = (Bits::default(), 0);
        if chunks.is_empty() {
            marked.0[0] = (1 << members.len()) - 1;
        }
        std::iter::from_fn(move || {
            while marked.is_empty() {
                let chunk = chunks.get(next)?;
                (marked, start) = (select(chunk) & chunk.members, next * CHUNK);
                next += 1;
            }
            marked.next().map(|position| members[start + position])
        })
    }

    /// The leads from number `first` on that divide a monomial, oldest first.
    #[inline]
    pub fn divisors(&self, component: usize, exponents: &[i32], first: u32) -> impl Iterator<Item = u32> {
        let is_exact = self.greatest < EXACT_LEVELS && !self.components[component].chunks.is_empty();
        let candidates = self.scan(component, first, move |chunk| !chunk.exceeding(exponents));
        candidates.filter(move |&lead| lead >= first && (is_exact || divides(self.exponents(lead), exponents)))
    }

    pub fn multiples(&self, component: usize, exponents: &[i32]) -> impl Iterator<Item = u32> {
        let present: SmallVec<_, 16> = exponents.iter().enumerate().filter(|&(_, &e)| e > 0).collect();
        let select = move |chunk: &Chunk| {
            present.iter().fold(Bits::ALL, |marked, &(variable, &e)| marked & chunk.above(variable, level(e) - 1))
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
            for (variable, &e) in exponents.iter().enumerate() {
                let above = chunk.above(variable, e as usize);
                twice = twice | (once & above) | chunk.above(variable, e as usize + 1);
                once = once | above;
            }
            once & !twice
        };
        let mut partners: Vec<u32> = self.scan(component, 0, exceed_once).filter(|&lead| usable(lead)).collect();
        let exceeded = |&lead: &u32| self.exponents(lead).iter().zip(exponents).position(|(a, b)| a > b);
        let mut variables: Vec<usize> = partners.iter().filter_map(exceeded).collect();
        variables.sort_unstable();
        variables.dedup();
        let others = |chunk: &Chunk| {
            !variables.iter().fold(Bits::default(), |marked, &v| marked | chunk.above(v, exponents[v] as usize))
        };
        partners.extend(self.scan(component, 0, others).filter(|&lead| usable(lead)));
        partners
    }
}

#[inline]
pub fn divides(a: &[i32], b: &[i32]) -> bool {
    a.iter().zip(b).fold(true, |all, (a, b)| all & (a <= b))
}
