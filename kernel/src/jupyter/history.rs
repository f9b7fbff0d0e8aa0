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
    entries: VecDeque<Entry>,
    count: usize,
    bytes: usize,
}

struct Entry {
    number: usize,
    code: String,
    result: String,
}

impl Entry {
    fn size(&self) -> usize {
        size_of::<Self>() + self.code.capacity() + self.result.capacity()
    }
}

impl History {
    /// The number of the latest cell.
    pub fn count(&self) -> ExecutionCount {
        ExecutionCount(self.count)
    }

    pub fn record(&mut self, code: String, result: Option<String>) {
        self.count += 1;
        let entry = Entry { number: self.count, code, result: result.unwrap_or_default() };
        self.bytes += entry.size();
        self.entries.push_back(entry);
        while let Some(oldest) = self.entries.pop_front_if(|_| self.bytes > MOST_BYTES) {
            self.bytes -= oldest.size();
        }
    }

    pub fn reply(&self, request: &HistoryRequest) -> HistoryReply {
        let newest_first = self.entries.iter().rev();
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
                let matches = newest_first.filter(|entry| pattern.matches(&entry.code));
                (matches.filter(|entry| !unique || seen.insert(&entry.code)).take(size(n)).collect(), output)
            }
        };
        let describe = |Entry { number, code, result }: &Entry| match with_output {
            true => HistoryEntry::InputOutput(SESSION, *number, (code.clone(), result.clone())),
            false => HistoryEntry::Input(SESSION, *number, code.clone()),
        };
        HistoryReply { history: found.into_iter().rev().map(describe).collect(), status: ReplyStatus::Ok, error: None }
    }
}
