//! The cells that this kernel has run.

use std::collections::{HashSet, VecDeque};

use jupyter_protocol::{ExecutionCount, HistoryEntry, HistoryReply, HistoryRequest, ReplyStatus};
use wildmatch::WildMatch;

/// The history is not saved, so there is one session. Requests may also call the current one 0.
const SESSION: usize = 1;
/// Beyond this the oldest cells are forgotten.
const MOST_BYTES: usize = 16 << 20;

#[derive(Default)]
pub struct History {
    /// The code and the result of each cell in turn. Strings of their own would pin the allocator's pages.
    text: VecDeque<u8>,
    lengths: VecDeque<[usize; 2]>,
    count: usize,
}

struct Entry<'a> {
    number: usize,
    code: &'a str,
    result: &'a str,
}

impl History {
    /// The number of the latest cell.
    pub fn count(&self) -> ExecutionCount {
        ExecutionCount(self.count)
    }

    pub fn record(&mut self, code: &str, result: &str) {
        self.count += 1;
        while self.text.len() + code.len() + result.len() + size_of::<[usize; 2]>() * self.lengths.len() > MOST_BYTES {
            let Some([code, result]) = self.lengths.pop_front() else { return };
            self.text.drain(..code + result);
        }
        // Its pages are touched only as they fill.
        self.text.reserve_exact(MOST_BYTES - self.text.len());
        self.text.extend(code.as_bytes().iter().chain(result.as_bytes()));
        self.lengths.push_back([code.len(), result.len()]);
    }

    pub fn reply(&mut self, request: &HistoryRequest) -> HistoryReply {
        let mut text = str::from_utf8(self.text.make_contiguous()).expect("only whole strings are added and removed");
        let newest_first = self.lengths.iter().rev().zip((1..=self.count).rev()).map(|(&[code, result], number)| {
            let (earlier, cell) = text.split_at(text.len() - code - result);
            text = earlier;
            Entry { number, code: &cell[..code], result: &cell[code..] }
        });
        let size = |n: &i32| usize::try_from(*n).unwrap_or(0);
        let (found, with_output): (Vec<_>, _) = match request {
            HistoryRequest::Tail { n, output, .. } => (newest_first.take(size(n)).collect(), output),
            HistoryRequest::Range { session, start, stop, output, .. } => {
                let is_current = session.is_none_or(|session| session == 0 || size(&session) == SESSION);
                let range = size(start)..size(stop);
                (newest_first.filter(|entry| is_current && range.contains(&entry.number)).collect(), output)
            }
            HistoryRequest::Search { pattern, unique, n, output, .. } => {
                let (pattern, mut seen) = (WildMatch::new(pattern), HashSet::new());
                let matches = newest_first.filter(|entry| pattern.matches(entry.code));
                (matches.filter(|entry| !unique || seen.insert(entry.code)).take(size(n)).collect(), output)
            }
        };
        let describe = |Entry { number, code, result }| match with_output {
            true => HistoryEntry::InputOutput(SESSION, number, (code.into(), result.into())),
            false => HistoryEntry::Input(SESSION, number, code.into()),
        };
        HistoryReply { history: found.into_iter().rev().map(describe).collect(), status: ReplyStatus::Ok, error: None }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tail(history: &mut History) -> Vec<(usize, usize, String)> {
        let found = history.reply(&HistoryRequest::Tail { n: 99, output: true, raw: true }).history;
        let describe = |entry| match entry {
            HistoryEntry::InputOutput(_, number, (code, result)) => (number, code.len(), result),
            HistoryEntry::Input(..) => panic!("expected the output too"),
        };
        found.into_iter().map(describe).collect()
    }

    #[test]
    fn the_oldest_cells_are_forgotten_whole() {
        let (mut history, code) = (History::default(), "é".repeat(MOST_BYTES / 5));
        (1..=5).for_each(|number| history.record(&code, &number.to_string()));
        assert_eq!(tail(&mut history), [(4, code.len(), "4".into()), (5, code.len(), "5".into())]);
        history.record(&code.repeat(3), "6");
        history.record("x", "7");
        assert_eq!(tail(&mut history), [(7, 1, "7".into())]);
    }
}
