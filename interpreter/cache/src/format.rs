//! An entry as bytes: a checksum of all the rest, a header, and the statements.

use serde::{Deserialize, Serialize};
use std::path::PathBuf;
use xxhash_rust::xxh3::{Xxh3, xxh3_128};

const VERSION: u32 = 1;
const BUILD: &str = env!("BUILD_IDENTITY");

#[derive(Default, Debug, PartialEq)]
pub struct Contents {
    pub(crate) loads: Vec<PathBuf>,
    pub(crate) whole: bool,
    /// Each `Compiled`, one after another.
    pub(crate) statements: Vec<u8>,
}

#[derive(Serialize, Deserialize)]
struct Header<'a> {
    version: u32,
    build: &'a str,
    key: u128,
    loads: Vec<PathBuf>,
    whole: bool,
}

/// The build is part of it, so that two installed versions do not keep replacing each other's entries.
pub fn key(text: &str) -> u128 {
    let mut hash = Xxh3::new();
    hash.update(BUILD.as_bytes());
    hash.update(text.as_bytes());
    hash.digest128()
}

impl Contents {
    pub(crate) fn encode(self, key: u128) -> Option<Vec<u8>> {
        let header = Header { version: VERSION, build: BUILD, key, loads: self.loads, whole: self.whole };
        let checked = [postcard::to_vec(&header).ok()?, self.statements].concat();
        Some([&xxh3_128(&checked).to_le_bytes()[..], &checked].concat())
    }

    /// The machine runs bytecode unchecked, so anything but what `encode` wrote for this key is refused.
    pub fn decode(bytes: &[u8], key: u128) -> Option<Contents> {
        let (_, checked) = bytes.split_first_chunk().filter(|(sum, rest)| **sum == xxh3_128(rest).to_le_bytes())?;
        let (header, statements) = postcard::take_from_bytes::<Header>(checked).ok()?;
        let current = (header.version, header.build, header.key) == (VERSION, BUILD, key);
        current.then(|| Contents { loads: header.loads, whole: header.whole, statements: statements.to_vec() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample() -> Contents {
        Contents { loads: vec!["/a/é.m2".into()], whole: true, statements: (0..=255).collect() }
    }

    #[test]
    fn only_the_exact_bytes_under_the_right_key_are_accepted() {
        let bytes = sample().encode(7).unwrap();
        assert_eq!(Contents::decode(&bytes, 7), Some(sample()));
        assert_eq!(Contents::decode(&bytes, 8), None);
        for place in 0..bytes.len() {
            let mut damaged = bytes.clone();
            damaged[place] ^= 1 << (place % 8);
            assert_eq!(Contents::decode(&damaged, 7), None);
            assert_eq!(Contents::decode(&bytes[..place], 7), None);
        }
    }
}
