//! The bytecode of loaded files, kept on disk under the hash of their text.
//!
//! The cache is disposable. An entry that cannot be read is rebuilt, and one that cannot be written is dropped.

mod format;
mod store;

pub use format::Contents;

use m2k_compiler::Unit;
use m2k_syntax::Position;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

/// A statement that is ready to be linked.
#[derive(Serialize, Deserialize)]
pub struct Compiled {
    pub unit: Unit,
    pub end: Position,
    /// It ends in a semicolon.
    pub silent: bool,
}

/// What is known of one text.
pub struct Entry {
    key: u128,
    contents: Contents,
    changed: bool,
}

impl Entry {
    pub fn open(text: &str) -> Entry {
        let key = format::key(text);
        let contents = store::read(key).and_then(|bytes| Contents::decode(&bytes, key));
        Entry { key, contents: contents.unwrap_or_default(), changed: false }
    }

    /// The text's first statements.
    pub fn statements(&self) -> impl Iterator<Item = Compiled> {
        let mut rest = &self.contents.statements[..];
        std::iter::from_fn(move || {
            let statement;
            (statement, rest) = postcard::take_from_bytes(rest).ok()?;
            Some(statement)
        })
    }

    /// Whether `statements` reaches the end of the text.
    pub fn is_whole(&self) -> bool {
        self.contents.whole
    }

    /// The files that the text loaded when it last ran.
    pub fn loads(&self) -> &[PathBuf] {
        &self.contents.loads
    }

    pub fn push(&mut self, statement: &Compiled) {
        self.contents.statements.extend(postcard::to_vec(statement).expect("a statement can be encoded"));
        self.changed = true;
    }

    pub fn mark_whole(&mut self) {
        (self.contents.whole, self.changed) = (true, true);
    }

    /// A run that loaded nothing new keeps the earlier list, since `needs` skips what is loaded already.
    pub fn save(mut self, loads: Vec<PathBuf>) {
        if loads.iter().any(|file| !self.contents.loads.contains(file)) {
            (self.contents.loads, self.changed) = (loads, true);
        }
        if self.changed
            && let Some(bytes) = self.contents.encode(self.key)
        {
            let _ = store::write(self.key, &bytes);
        }
    }
}
