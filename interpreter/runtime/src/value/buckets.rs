//! A chained hash table whose order of iteration is Macaulay2's, since programs see it.
//!
//! It starts with four buckets, chosen by the low bits of the hash. A new key goes to the front of its chain.
//!
//! Some keys, such as lists with one sum, agree in those bits. A large table of them gets an index for its searches.

use super::Value;
use hashbrown::HashTable;

const NONE: u32 = u32::MAX;
const FIRST_SIZE: usize = 4;
const FEWEST_INDEXED: usize = 256;

#[derive(Clone)]
pub(super) struct Entry {
    pub key: Value,
    pub value: Value,
    pub hash: u64,
    next: u32,
}

#[derive(Clone, Default)]
pub(super) struct Buckets {
    heads: Vec<u32>,
    pub entries: Vec<Entry>,
    /// The places of the entries, by their mixed hashes.
    index: Option<Box<HashTable<u32>>>,
}

fn mixed(hash: u64) -> u64 {
    let product = u128::from(hash) * 0x9E37_79B9_7F4A_7C15;
    product as u64 ^ (product >> 64) as u64
}

impl Buckets {
    /// A table that has not allocated its buckets yet counts as having the first four.
    pub fn count(&self) -> usize {
        self.heads.len().max(FIRST_SIZE)
    }

    fn bucket(&self, hash: u64) -> usize {
        hash as usize & (self.heads.len().wrapping_sub(1))
    }

    fn chain(&self, head: u32) -> impl Iterator<Item = usize> {
        let valid = |index: u32| (index != NONE).then_some(index as usize);
        std::iter::successors(valid(head), move |index| valid(self.entries[*index].next))
    }

    #[inline]
    pub fn find(&self, key: &Value, hash: u64) -> Option<usize> {
        if let Some(index) = &self.index {
            return self.find_in(index, key, hash);
        }
        let mut index = *self.heads.get(self.bucket(hash))? as usize;
        loop {
            let entry = self.entries.get(index)?;
            if entry.hash == hash && entry.key == *key {
                return Some(index);
            }
            index = entry.next as usize;
        }
    }

    #[inline(never)]
    fn find_in(&self, index: &HashTable<u32>, key: &Value, hash: u64) -> Option<usize> {
        let is_wanted = |entry: &Entry| entry.hash == hash && entry.key == *key;
        index.find(mixed(hash), |&place| is_wanted(&self.entries[place as usize])).map(|&place| place as usize)
    }

    fn enter_in_index(&mut self, place: usize) {
        let hash_at = |&place: &u32| mixed(self.entries[place as usize].hash);
        if let Some(index) = &mut self.index {
            index.insert_unique(hash_at(&(place as u32)), place as u32, hash_at);
        }
    }

    fn strike_from_index(&mut self, place: usize) {
        if let Some(index) = &mut self.index
            && let Ok(found) = index.find_entry(mixed(self.entries[place].hash), |&other| other as usize == place)
        {
            found.remove();
        }
    }

    fn index_if_crowded(&mut self) {
        let (count, chains) = (self.entries.len(), || self.heads.iter().filter(|&&head| head != NONE).count());
        if count >= FEWEST_INDEXED && self.index.is_none() && count > 2 * chains() {
            self.index = Some(Box::new(HashTable::with_capacity(2 * count)));
            (0..count).for_each(|place| self.enter_in_index(place));
        }
    }

    /// Adds a key that is not there yet.
    pub fn add(&mut self, key: Value, value: Value, hash: u64) {
        if self.heads.is_empty() {
            self.heads = vec![NONE; FIRST_SIZE];
        } else if 4 * self.entries.len() == 3 * self.heads.len() {
            self.resize(2 * self.heads.len());
            self.index_if_crowded();
        }
        let bucket = self.bucket(hash);
        self.entries.push(Entry { key, value, hash, next: self.heads[bucket] });
        self.heads[bucket] = self.entries.len() as u32 - 1;
        self.enter_in_index(self.entries.len() - 1);
    }

    pub fn remove(&mut self, index: usize) -> Entry {
        let last = self.entries.len() - 1;
        *self.link_to(index) = self.entries[index].next;
        self.strike_from_index(index);
        if index != last {
            *self.link_to(last) = index as u32;
            self.strike_from_index(last);
        }
        let entry = self.entries.swap_remove(index);
        if index != last {
            self.enter_in_index(index);
        }
        if 8 * self.entries.len() == 3 * self.heads.len() {
            self.resize(self.heads.len() / 2);
        }
        entry
    }

    fn link_to(&mut self, index: usize) -> &mut u32 {
        let bucket = self.bucket(self.entries[index].hash);
        match self.chain(self.heads[bucket]).take_while(|other| *other != index).last() {
            Some(previous) => &mut self.entries[previous].next,
            None => &mut self.heads[bucket],
        }
    }

    /// Visits the keys in order and pushes each to the front, so at an unchanged size it reverses every chain.
    pub fn resize(&mut self, size: usize) {
        for mut index in std::mem::replace(&mut self.heads, vec![NONE; size]) {
            while let Some(entry) = self.entries.get_mut(index as usize) {
                let head = &mut self.heads[entry.hash as usize & (size - 1)];
                index = std::mem::replace(&mut entry.next, std::mem::replace(head, index));
            }
        }
    }

    pub fn reverse_chains(&mut self) {
        self.resize(self.heads.len());
    }

    /// Reverses each chain after its second entry.
    pub fn reverse_tails(&mut self) {
        for bucket in 0..self.heads.len() {
            let Some(second) = self.chain(self.heads[bucket]).nth(1) else { continue };
            let mut rest = std::mem::replace(&mut self.entries[second].next, NONE);
            while rest != NONE {
                let reversed = std::mem::replace(&mut self.entries[second].next, rest);
                rest = std::mem::replace(&mut self.entries[rest as usize].next, reversed);
            }
        }
    }

    pub fn order(&self) -> impl Iterator<Item = usize> {
        self.heads.iter().flat_map(|head| self.chain(*head))
    }
}
