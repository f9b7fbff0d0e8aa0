//! Breaking a wide net into pieces that are stacked.

use m2k_runtime::{Arguments, Net, Result, Value, Vm, bail, display_width};
use std::ops::Range;

pub fn register(vm: &mut Vm) {
    vm.function("wrap", |vm: &mut Vm, Arguments(arguments): Arguments| -> Result<Net> {
        let (width, rule, net) = match &arguments[..] {
            [net] => (vm.setting("printWidth")?, None, net),
            [Value::Int(width), net] => (*width, None, net),
            [rule @ Value::String(_), net] => (vm.setting("printWidth")?, Some(rule.to()?), net),
            [Value::Int(width), rule @ Value::String(_), net] => (*width, Some(rule.to()?), net),
            _ => bail!("expected a width, optionally a separator, and a net"),
        };
        Ok(wrap(width.max(0) as usize, rule.as_ref().and_then(|rule: &String| rule.chars().next()), net.to()?))
    });
}

/// A row, and where in it each terminal column starts.
struct Columns<'a> {
    text: &'a [u8],
    /// Empty for ASCII, where columns are bytes.
    starts: Vec<usize>,
}

impl<'a> Columns<'a> {
    fn new(text: &'a [u8]) -> Columns<'a> {
        let mut starts = Vec::new();
        if !text.is_ascii() {
            let mut start = 0;
            for character in text.chunk_by(|_, next| next & 0xC0 == 0x80) {
                starts.extend(std::iter::repeat_n(start, display_width(character)));
                start += character.len();
            }
        }
        Columns { text, starts }
    }

    fn offset(&self, column: usize) -> usize {
        match self.starts.get(column) {
            Some(start) => *start,
            None if self.starts.is_empty() => column.min(self.text.len()),
            None => self.text.len(),
        }
    }

    fn first_byte(&self, column: usize) -> u8 {
        self.text.get(self.offset(column)).copied().unwrap_or(b' ')
    }

    /// Whether a break before `column` splits no word, number or run of signs.
    fn starts_token(&self, column: usize) -> bool {
        let pair = [self.first_byte(column - 1), self.first_byte(column)];
        let in_word = |byte: &u8| byte.is_ascii_alphanumeric() || !byte.is_ascii() || b"$'".contains(byte);
        let in_number = |byte: &u8| byte.is_ascii_digit() || *byte == b'.';
        pair.contains(&b' ') || in_word(&pair[0]) != in_word(&pair[1]) && !pair.iter().all(in_number)
    }

    fn slice(&self, columns: &Range<usize>) -> &'a [u8] {
        &self.text[self.offset(columns.start)..self.offset(columns.end)]
    }
}

/// Breaks at a column that is blank in every row, or else between tokens, unless that fills less than a third
/// of the width.
fn wrap(width: usize, rule: Option<char>, net: Net) -> Net {
    if width == 0 || net.width <= width {
        return net;
    }
    let rows: Vec<Columns> = net.rows.iter().map(|row| Columns::new(row)).collect();
    let blank = |column: usize| rows.iter().all(|row| row.first_byte(column) == b' ');
    let (mut wrapped, mut start) = (Vec::new(), 0);
    while start < net.width {
        let limit = start + width;
        let mut end = if limit >= net.width {
            net.width
        } else {
            let mut ends = (start + (width / 3).max(1)..=limit).rev();
            let between_tokens = |end: &usize| rows.iter().all(|row| row.starts_token(*end));
            let at_blank = ends.clone().find(|end| blank(*end) || blank(end - 1));
            at_blank.or_else(|| ends.find(between_tokens)).unwrap_or(limit)
        };
        let next = (end..net.width).find(|column| !blank(*column)).unwrap_or(net.width);
        while end > start && blank(end - 1) {
            end -= 1;
        }
        if start > 0 {
            wrapped.extend(rule.map(|rule| rule.to_string().repeat(width).into_bytes()));
        }
        let piece: Vec<&[u8]> = rows.iter().map(|row| row.slice(&(start..end))).collect();
        let first = piece.iter().position(|row| !row.is_empty()).unwrap_or(0);
        let last = piece.iter().rposition(|row| !row.is_empty()).map_or(0, |last| last + 1);
        wrapped.extend(piece[first..last].iter().map(|row| row.to_vec()));
        start = next;
    }
    Net::from_rows(wrapped, net.height)
}
