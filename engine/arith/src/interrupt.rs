use std::cmp;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use m2k_resources::memory::is_interrupted;
use m2k_resources::run_stoppably;

use crate::{Error, Result};

/// The flag that long loops poll. The engine only reads it; its owner sets and clears it.
#[derive(Clone, Debug, Default)]
pub struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    pub fn new(flag: Arc<AtomicBool>) -> Self {
        Self(flag)
    }

    #[inline]
    pub fn is_set(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    #[inline]
    pub fn check(&self) -> Result<()> {
        if self.is_set() { Err(Error::Interrupted) } else { Ok(()) }
    }

    /// An unstable sort. A long slice is split at its median first, to look at the flag in between.
    pub fn sort_by<T>(&self, items: &mut [T], compare: impl Fn(&T, &T) -> cmp::Ordering + Copy) -> Result<()> {
        const QUICK_LENGTH: usize = 1 << 17;
        if items.len() <= QUICK_LENGTH {
            items.sort_unstable_by(compare);
            return Ok(());
        }
        self.check()?;
        let (lower, _, upper) = items.select_nth_unstable_by(items.len() / 2, compare);
        self.sort_by(lower, compare)?;
        self.sort_by(upper, compare)
    }
}

/// Runs arithmetic that GMP or MPFR does in one call. If it is slow, the process's interrupt flag stops it.
#[inline(always)]
pub fn stoppable<T: Send>(is_slow: bool, call: impl FnOnce() -> T + Send) -> Result<T> {
    if !is_slow {
        return Ok(call());
    }
    run_stoppably(is_interrupted, call).map_err(|_| if is_interrupted() { Error::Interrupted } else { Error::TooLarge })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_sort_is_right_or_interrupted() {
        let mut items: Vec<u64> = (0..600_011).map(|i| i * 7919 % 600_011).collect();
        let raised = Interrupt::new(Arc::new(true.into()));
        assert_eq!(raised.sort_by(&mut items, Ord::cmp), Err(Error::Interrupted));
        assert_eq!(Interrupt::default().sort_by(&mut items, Ord::cmp), Ok(()));
        assert!(items.into_iter().eq(0..600_011));
    }
}
