//! Any bytes are read as a cache entry, or refused.

#![no_main]

use m2k_cache::{Compiled, Contents};
use xxhash_rust::xxh3::xxh3_128;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    assert_eq!(Contents::decode(bytes, 0), None);
    // No mutation finds the checksum, so what lies behind it is tried directly.
    let _ = Contents::decode(&[&xxh3_128(bytes).to_le_bytes(), bytes].concat(), 0);
    let mut rest = bytes;
    while let Ok((_, after)) = postcard::take_from_bytes::<Compiled>(rest) {
        rest = after;
    }
});
