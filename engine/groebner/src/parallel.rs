//! Work that goes to all cores when there is enough of it.

use m2k_arith::{Interrupt, Result};
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::cmp::Ordering;

/// Below this many cycles, waking other threads costs more than it saves.
const PARALLEL_WORK: usize = 300_000;
/// So many items are left to one thread to sort.
const SORTED_AT_ONCE: usize = 1 << 14;

pub fn threads_for(cycles: usize) -> usize {
    if cycles >= PARALLEL_WORK { threads() } else { 1 }
}

/// Makes the calling thread one of the workers, so that it need not hand work over and be woken again, and so that
/// fewer threads keep memory of their own.
pub fn threads() -> usize {
    thread_local!(static POOL: Option<ThreadPool> = ThreadPoolBuilder::new().use_current_thread().build().ok());
    if rayon::current_thread_index().is_none() {
        POOL.with(|_| ());
    }
    rayon::current_num_threads()
}

pub fn map<T: Send, U: Send>(
    is_parallel: bool,
    items: Vec<T>,
    work: impl Fn(T) -> Result<U> + Sync + Send,
) -> Result<Vec<U>> {
    if !is_parallel {
        return items.into_iter().map(work).collect();
    }
    // Items differ in cost, so small pieces are left for an idle thread to take.
    let piece = items.len().div_ceil(16 * rayon::current_num_threads()).max(1);
    let results: Vec<Result<U>> = items.into_par_iter().with_max_len(piece).map(work).collect();
    results.into_iter().collect()
}

pub fn sort<T: Send>(
    is_parallel: bool,
    items: &mut [T],
    interrupt: &Interrupt,
    compare: &(impl Fn(&T, &T) -> Ordering + Sync),
) -> Result<()> {
    interrupt.check()?;
    if !is_parallel || items.len() <= SORTED_AT_ONCE {
        return interrupt.sort_by(items, compare);
    }
    let (low, _, high) = items.select_nth_unstable_by(items.len() / 2, compare);
    let half = |items| sort(is_parallel, items, interrupt, compare);
    let (low, high) = rayon::join(|| half(low), || half(high));
    low.and(high)
}
