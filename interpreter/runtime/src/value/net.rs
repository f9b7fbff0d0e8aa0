//! Strings, and nets: rectangles of text with a baseline.

use super::Value;
use smallvec::SmallVec;
use std::borrow::Cow;
use std::rc::Rc;
use unicode_width::UnicodeWidthChar;

/// The bytes of a string, which need not be UTF-8.
#[derive(Clone)]
pub struct Text(Rc<SmallVec<u8, 24>>);

impl Text {
    pub fn new(bytes: &[u8]) -> Text {
        Text(Rc::new(SmallVec::from(bytes)))
    }

    pub fn as_str(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(self)
    }
}

impl From<Vec<u8>> for Text {
    fn from(bytes: Vec<u8>) -> Text {
        Text(Rc::new(SmallVec::from_vec(bytes)))
    }
}

impl std::ops::Deref for Text {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl std::fmt::Display for Text {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(&self.as_str())
    }
}

/// The number of terminal columns that `bytes` take.
pub fn display_width(bytes: &[u8]) -> usize {
    if bytes.is_ascii() {
        return bytes.len();
    }
    String::from_utf8_lossy(bytes).chars().map(|character| character.width().unwrap_or(1)).sum()
}

/// Rows may be shorter than `width`. `height` rows lie above the baseline, and a string's one row does.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Net {
    pub height: i64,
    pub width: usize,
    pub rows: Vec<Vec<u8>>,
}

impl Net {
    pub fn from_rows(rows: Vec<Vec<u8>>, height: i64) -> Net {
        Net { height, width: rows.iter().map(|row| display_width(row)).max().unwrap_or(0), rows }
    }

    /// A row for each line, with tabs expanded.
    pub fn from_text(text: impl AsRef<[u8]>) -> Net {
        let rows = text.as_ref().split(|byte| *byte == b'\n').map(|line| {
            let mut row = Vec::with_capacity(line.len());
            for (index, part) in line.split(|byte| *byte == b'\t').enumerate() {
                if index > 0 {
                    row.resize(row.len() + 8 - display_width(&row) % 8, b' ');
                }
                row.extend(part);
            }
            row
        });
        Net::from_rows(rows.collect(), 1)
    }

    pub fn depth(&self) -> i64 {
        self.rows.len() as i64 - self.height
    }

    pub fn raised(mut self, by: i64) -> Net {
        self.height += by;
        self
    }

    /// The nets side by side, on one baseline.
    pub fn join<N: std::borrow::Borrow<Net>>(nets: &[N]) -> Net {
        let nets = nets.iter().map(N::borrow);
        let height = nets.clone().map(|net| net.height).max().unwrap_or(0);
        let depth = nets.clone().map(Net::depth).max().unwrap_or(0);
        let mut rows = vec![Vec::new(); (height + depth).max(0) as usize];
        let mut filled = vec![0; rows.len()];
        let mut width = 0;
        for net in nets {
            for (index, text) in ((height - net.height) as usize..).zip(&net.rows).filter(|(_, text)| !text.is_empty())
            {
                rows[index].extend(std::iter::repeat_n(b' ', width - filled[index]).chain(text.iter().copied()));
                filled[index] = width + display_width(text);
            }
            width += net.width;
        }
        Net { height, width, rows }
    }

    /// The nets one below another, with the baseline of the first.
    pub fn stack(nets: impl IntoIterator<Item = Net>) -> Net {
        let stacked = nets.into_iter().reduce(|mut above, below| {
            above.width = above.width.max(below.width);
            above.rows.extend(below.rows);
            above
        });
        stacked.unwrap_or_default()
    }

    /// The rows, separated by newlines.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.rows.join(&b'\n')
    }
}

impl std::fmt::Display for Net {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(&String::from_utf8_lossy(&self.to_bytes()))
    }
}

impl From<&str> for Net {
    fn from(text: &str) -> Net {
        Net::from_text(text)
    }
}

impl From<Net> for Value {
    fn from(net: Net) -> Value {
        Value::Net(Rc::new(net))
    }
}
