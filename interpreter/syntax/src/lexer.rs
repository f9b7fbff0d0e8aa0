//! Turns text into tokens, a line at a time and only when the parser asks.

use crate::{Literal, Operator, Position, SyntaxError};
use pest::Parser as _;
use std::collections::VecDeque;

#[derive(pest_derive::Parser)]
#[grammar = "tokens.pest"]
struct Grammar;

/// In bits.
pub const MAX_PRECISION: u32 = 1 << 30;

/// Gives the next line of an interactive source, or `None` at its end.
pub type MoreInput<'a> = &'a mut dyn FnMut() -> Option<String>;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Kind {
    Name(String),
    Literal(Literal),
    Operator(Operator),
    Newline,
    End,
    Invalid(SyntaxError),
}

#[derive(Clone, Debug)]
pub(crate) struct Token {
    pub kind: Kind,
    pub start: Position,
    pub end: Position,
}

pub(crate) struct Lexer {
    text: String,
    offset: usize,
    position: Position,
    pub tokens: VecDeque<Token>,
}

impl Lexer {
    pub fn new(text: &str) -> Lexer {
        let mut lexer = Lexer {
            text: String::new(),
            offset: 0,
            position: Position { line: 1, column: 0 },
            tokens: VecDeque::new(),
        };
        lexer.append(text);
        lexer
    }

    /// A file means the same with CRLF, CR or a byte-order mark, inside its strings too.
    fn append(&mut self, text: &str) {
        let first = self.text.is_empty();
        self.text +=
            &text.strip_prefix('\u{FEFF}').filter(|_| first).unwrap_or(text).replace("\r\n", "\n").replace('\r', "\n");
        if first && self.text.starts_with("#!") {
            self.offset = self.text.find('\n').unwrap_or(self.text.len());
        }
    }

    /// Adds at least one token to `tokens`.
    pub fn read_line(&mut self, more: MoreInput) {
        if self.offset == self.text.len() {
            match more() {
                Some(line) => self.append(&line),
                None => {
                    return self.tokens.push_back(Token { kind: Kind::End, start: self.position, end: self.position });
                }
            }
        }
        loop {
            let (tokens, length, end) = tokenize(&self.text[self.offset..], self.position);
            let unclosed = tokens.iter().any(|token| matches!(&token.kind, Kind::Invalid(error) if error.incomplete));
            if unclosed && let Some(line) = more() {
                self.append(&line);
                continue;
            }
            self.tokens.extend(tokens);
            (self.offset, self.position) = (self.offset + length, end);
            return;
        }
    }
}

/// The tokens of the first line of `text`, with the offset and position of its end.
fn tokenize(text: &str, mut position: Position) -> (Vec<Token>, usize, Position) {
    let line = Grammar::parse(Rule::line, text).ok().and_then(|mut pairs| pairs.next()).expect("every text has a line");
    let mut offset = 0;
    let mut advance = |to: usize| {
        for character in text[offset..to].chars() {
            position = match character {
                '\n' => Position { line: position.line + 1, column: 0 },
                _ => Position { column: position.column + 1, ..position },
            };
        }
        offset = to;
        position
    };
    let tokens = line.into_inner().map(|pair| {
        let (start, end) = (advance(pair.as_span().start()), advance(pair.as_span().end()));
        let kind = classify(pair.as_rule(), pair.as_str()).unwrap_or_else(|message| {
            Kind::Invalid(SyntaxError { message, position: start, incomplete: pair.as_rule() == Rule::unclosed })
        });
        Token { kind, start, end }
    });
    (tokens.collect(), offset, position)
}

fn classify(rule: Rule, text: &str) -> Result<Kind, String> {
    Ok(match rule {
        Rule::word | Rule::string | Rule::raw_string | Rule::stray if text.contains(char::REPLACEMENT_CHARACTER) => {
            return Err("text that is not UTF-8; save the file in that encoding".into());
        }
        Rule::word | Rule::mark | Rule::operator => {
            Operator::find(text).map_or_else(|| Kind::Name(text.into()), Kind::Operator)
        }
        Rule::integer => Kind::Literal(integer(text, 10)),
        Rule::prefixed_integer => Kind::Literal(match &text[1..2] {
            "b" | "B" => integer(&text[2..], 2),
            "o" | "O" => integer(&text[2..], 8),
            _ => integer(&text[2..], 16),
        }),
        Rule::float => Kind::Literal(float(text)?),
        Rule::string => Kind::Literal(Literal::String(unescape(&text[1..text.len() - 1])?)),
        Rule::raw_string => Kind::Literal(Literal::String(undouble_slashes(&text[3..]))),
        Rule::unclosed if text.starts_with('"') => return Err("EOF in string beginning here".into()),
        Rule::unclosed if text.starts_with('/') => return Err("EOF in string /// ... /// beginning here".into()),
        Rule::unclosed => return Err("EOF in block comment -* ... *- beginning here".into()),
        Rule::old_comment => return Err("comments in {* and *} are no longer read; write -* and *- instead".into()),
        Rule::stray => return Err(describe_stray(text)),
        _ => Kind::Newline,
    })
}

fn describe_stray(character: &str) -> String {
    match character {
        "\u{A0}" => "invalid character: a no-break space; use a plain space".into(),
        "\u{FEFF}" | "\u{200B}" => "invalid character: an invisible zero-width space; delete it".into(),
        "“" | "”" | "‘" | "’" => format!("invalid character: a curly quote {character}; use a straight one"),
        _ => format!("invalid character: {}", character.escape_debug()),
    }
}

fn integer(digits: &str, radix: u8) -> Literal {
    i64::from_str_radix(digits, radix.into())
        .map_or_else(|_| Literal::Integer { digits: digits.into(), radix }, Literal::Small)
}

fn float(text: &str) -> Result<Literal, String> {
    let (number, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (mantissa, bits) = number.split_once('p').map_or((number, None), |(mantissa, bits)| (mantissa, Some(bits)));
    let allowed = |bits: &str| bits.parse().ok().filter(|bits| *bits < MAX_PRECISION);
    let precision =
        bits.map(|bits| allowed(bits).ok_or("precision too large in floating point constant")).transpose()?;
    let zero = if mantissa.starts_with('.') { "0" } else { "" };
    Ok(Literal::Float { decimal: format!("{zero}{mantissa}e{exponent}"), precision })
}

fn unescape(text: &str) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::with_capacity(text.len());
    let mut rest = text;
    while let Some((plain, escape)) = rest.split_once('\\') {
        bytes.extend(plain.bytes());
        let letter = escape.chars().next().unwrap_or('\\');
        let hexadecimal = |count: usize| {
            let digits = escape.get(1..=count).filter(|digits| digits.bytes().all(|digit| digit.is_ascii_hexdigit()));
            let code = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok());
            code.ok_or(format!("expected {count} hex digits after \\{letter}"))
        };
        let mut length = 1;
        match letter {
            'u' => {
                let character = char::from_u32(hexadecimal(4)?).ok_or("invalid code point after \\u")?;
                bytes.extend(character.encode_utf8(&mut [0; 4]).bytes());
                length = 5;
            }
            'x' => {
                bytes.push(hexadecimal(2)? as u8);
                length = 3;
            }
            '0'..='7' => {
                length = escape.bytes().take(3).take_while(|digit| matches!(digit, b'0'..=b'7')).count();
                bytes.push(escape[..length].bytes().fold(0, |code: u8, digit| code.wrapping_mul(8) + (digit - b'0')));
            }
            _ => {
                let index = "nrtfbaeEv\"\\".find(letter).ok_or(format!("unknown escape sequence: \\{letter}"))?;
                bytes.push(b"\n\r\t\x0c\x08\x07\x1b\x1b\x0b\"\\"[index]);
            }
        }
        rest = &escape[length..];
    }
    bytes.extend(rest.bytes());
    Ok(bytes)
}

/// `text` still has its closing slashes. In a run of four or more, a leading pair stands for one slash.
fn undouble_slashes(mut text: &str) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(text.len());
    while let Some(run) = text.find("////") {
        bytes.extend(text[..=run].bytes());
        text = &text[run + 2..];
    }
    bytes.extend(text[..text.len() - 3].bytes());
    bytes
}

/// Where each token of `text` starts, with its kind and its text.
pub fn tokens(text: &str) -> Result<Vec<(Position, &'static str, String)>, SyntaxError> {
    let (mut lexer, mut found) = (Lexer::new(text), Vec::new());
    loop {
        lexer.read_line(&mut || None);
        for token in lexer.tokens.drain(..) {
            let (kind, text) = match token.kind {
                Kind::Name(name) => ("name", name),
                Kind::Literal(literal @ Literal::String(_)) => ("string", literal.to_string()),
                Kind::Literal(literal) => ("number", literal.to_string()),
                Kind::Operator(operator) => ("operator", operator.name().into()),
                Kind::Newline => ("newline", String::new()),
                Kind::Invalid(error) => return Err(error),
                Kind::End => return Ok(found),
            };
            let ends = text == "end" && token.start.column == 0;
            found.push((token.start, kind, text));
            if ends {
                return Ok(found);
            }
        }
    }
}
