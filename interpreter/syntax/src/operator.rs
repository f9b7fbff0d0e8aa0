//! Operators and keywords, with their binding strengths.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::sync::LazyLock;

/// An operator, bracket or keyword: an index into the table of all of them.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Operator(u8);

/// What an operator does when it follows an expression.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Binary,
    Augmented,
    Postfix,
    /// It starts an expression, which is adjacent to the one before.
    Prefix,
    Closing,
}
use Role::*;

struct Level {
    precedence: u8,
    binary: u8,
    unary: u8,
    role: Role,
    names: &'static [&'static str],
}

const fn level(precedence: u8, binary: u8, unary: u8, role: Role, names: &'static [&'static str]) -> Level {
    Level { precedence, binary, unary, role, names }
}

/// A strength of 0 means that the operator has no such use.
const LEVELS: &[Level] = &[
    level(6, 0, 0, Closing, &[")", "]", "|>", "}"]),
    level(8, 7, 0, Binary, &[";"]),
    level(10, 10, 10, Binary, &[","]),
    level(12, 0, 0, Closing, &["do", "else", "except", "list", "then"]),
    level(14, 13, 0, Binary, &["=", ":=", "<-", "->", "=>", ">>"]),
    level(
        14,
        13,
        0,
        Augmented,
        &[
            "%=", "&=", "**=", "*=", "++=", "+=", "-=", "..<=", "..=", "//=", "/=", "<<=", "<==>=", "===>=", "==>=",
            ">>=", "??=", "@=", "@@=", "@@?=", "\\=", "\\\\=", "^**=", "^=", "^^=", "_=", "|-=", "|=", "|_=", "||=",
            "~=", "·=", "⊠=", "⧢=",
        ],
    ),
    level(16, 0, 0, Closing, &["from", "in", "of", "to", "when"]),
    level(18, 18, 18, Binary, &["<<"]),
    level(20, 19, 20, Binary, &["|-"]),
    level(22, 21, 0, Binary, &["===>"]),
    level(22, 21, 22, Binary, &["<==="]),
    level(24, 23, 0, Binary, &["<==>"]),
    level(26, 25, 0, Binary, &["==>"]),
    level(26, 25, 26, Binary, &["<=="]),
    level(28, 27, 0, Binary, &["or"]),
    level(28, 27, 28, Binary, &["??"]),
    level(30, 29, 0, Binary, &["xor"]),
    level(32, 31, 0, Binary, &["and"]),
    level(34, 0, 34, Prefix, &["not"]),
    level(36, 35, 0, Binary, &["!=", "=!=", "==", "==="]),
    level(36, 35, 36, Binary, &["<", "<=", ">", ">=", "?", "~"]),
    level(38, 38, 0, Binary, &["||"]),
    level(40, 39, 0, Binary, &[":"]),
    level(42, 42, 0, Binary, &["|"]),
    level(44, 44, 0, Binary, &["^^"]),
    level(46, 46, 0, Binary, &["&"]),
    level(48, 48, 0, Binary, &["..", "..<"]),
    level(50, 50, 0, Binary, &["++"]),
    level(50, 50, 50, Binary, &["+", "-"]),
    level(52, 52, 0, Binary, &["·"]),
    level(54, 54, 0, Binary, &["**", "⊠", "⧢"]),
    level(56, 0, 6, Prefix, &["<|", "["]),
    level(58, 57, 0, Binary, &["\\", "\\\\"]),
    level(58, 58, 0, Binary, &["%", "/", "//"]),
    level(58, 58, 58, Binary, &["*"]),
    level(60, 59, 0, Binary, &["@"]),
    level(62, 0, 6, Prefix, &["(", "{"]),
    level(
        62,
        0,
        12,
        Prefix,
        &[
            "break",
            "breakpoint",
            "catch",
            "continue",
            "elapsedTime",
            "elapsedTiming",
            "finish",
            "if",
            "profile",
            "return",
            "shield",
            "step",
            "TEST",
            "throw",
            "time",
            "timing",
            "trap",
            "try",
            "while",
        ],
    ),
    level(62, 0, 16, Prefix, &["for", "new"]),
    level(62, 0, 74, Prefix, &["global", "local", "symbol", "threadLocal"]),
    level(62, 61, 0, Binary, &["SPACE"]),
    level(64, 0, 0, Postfix, &["(*)"]),
    level(66, 66, 0, Binary, &["@@", "@@?"]),
    level(68, 0, 0, Postfix, &["^*", "^~", "_*", "_~"]),
    level(
        70,
        70,
        0,
        Binary,
        &["#?", ".", ".?", "^", "^**", "^<", "^<=", "^>", "^>=", "_", "_<", "_<=", "_>", "_>=", "|_"],
    ),
    level(70, 70, 61, Binary, &["#"]),
    level(72, 0, 0, Postfix, &["!", "^!", "_!"]),
];

/// Other spellings, each with the operator that it stands for.
pub const SYNONYMS: &[(&str, &str)] = &[
    ("→", "->"),
    ("←", "<-"),
    ("⇒", "=>"),
    ("≠", "!="),
    ("≤", "<="),
    ("≥", ">="),
    ("≪", "<<"),
    ("≫", ">>"),
    ("⊕", "++"),
    ("⊗", "**"),
    ("⊢", "|-"),
    ("∧", "and"),
    ("∨", "or"),
    ("threadVariable", "threadLocal"),
];

static OPERATORS: LazyLock<Vec<(&str, &Level)>> =
    LazyLock::new(|| LEVELS.iter().flat_map(|level| level.names.iter().map(move |name| (*name, level))).collect());

static BY_NAME: LazyLock<FxHashMap<&str, Operator>> = LazyLock::new(|| {
    let synonyms = SYNONYMS.iter().map(|(synonym, name)| (*synonym, Operator::named(name)));
    Operator::all().map(|operator| (operator.name(), operator)).chain(synonyms).collect()
});

impl Operator {
    pub const SPACE: Operator = Operator::named("SPACE");

    /// For constants: an unknown name stops the build.
    pub const fn named(name: &str) -> Operator {
        let (mut level, mut index) = (0, 0);
        loop {
            let mut names = LEVELS[level].names;
            while let [first, rest @ ..] = names {
                if same_bytes(first.as_bytes(), name.as_bytes()) {
                    return Operator(index);
                }
                (names, index) = (rest, index + 1);
            }
            level += 1;
        }
    }

    pub fn find(name: &str) -> Option<Operator> {
        BY_NAME.get(name).copied()
    }

    pub fn all() -> impl Iterator<Item = Operator> {
        (0..OPERATORS.len()).map(|index| Operator(index as u8))
    }

    pub fn index(self) -> usize {
        self.0.into()
    }

    pub fn name(self) -> &'static str {
        OPERATORS[self.index()].0
    }

    pub fn precedence(self) -> u8 {
        self.level().precedence
    }

    pub fn binary_strength(self) -> Option<u8> {
        Some(self.level().binary).filter(|strength| *strength > 0)
    }

    pub fn unary_strength(self) -> Option<u8> {
        Some(self.level().unary).filter(|strength| *strength > 0)
    }

    pub fn is_postfix(self) -> bool {
        self.role() == Postfix
    }

    /// `+` for `+=`.
    pub fn augments(self) -> Option<Operator> {
        self.name().strip_suffix('=').filter(|_| self.role() == Augmented).and_then(Operator::find)
    }

    pub(crate) fn role(self) -> Role {
        self.level().role
    }

    fn level(self) -> &'static Level {
        OPERATORS[self.index()].1
    }
}

const fn same_bytes(left: &[u8], right: &[u8]) -> bool {
    match (left, right) {
        ([a, left @ ..], [b, right @ ..]) => *a == *b && same_bytes(left, right),
        _ => left.is_empty() && right.is_empty(),
    }
}

impl std::fmt::Debug for Operator {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(self.name())
    }
}
