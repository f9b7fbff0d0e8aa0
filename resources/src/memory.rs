//! The limit on memory. An allocation cannot fail, so passing the limit interrupts the computation at its next poll.

use std::cell::Cell;
use std::ffi::{c_long, c_void};
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use libmimalloc_sys::{
    mi_free, mi_malloc, mi_option_arena_max_object_size, mi_option_arena_reserve, mi_option_set, mi_option_t,
};
use rustix::process::{Resource, getrlimit};
use sysinfo::{MemoryRefreshKind, Pid, Process, ProcessRefreshKind, ProcessesToUpdate, RefreshKind, System};

/// A thread looks at the process's memory each time that it has asked for this much.
const STRIDE: usize = 32 << 20;
/// It also does before each request of this size.
const LARGE_REQUEST: usize = 4 << 20;
/// Below this, the pages that the allocator keeps are not worth giving back.
const MODEST: usize = 100 << 20;
/// A smaller process does without huge pages: it would touch little of each, and in a virtual machine a new one can
/// take milliseconds.
const WORTH_HUGE_PAGES: usize = 48 << 20;
/// The program and the stacks of its lesser threads, which count against `ulimit` without being touched.
const RESERVED_ADDRESSES: u64 = 512 << 20;
/// Address space only: pages are touched as deep recursion reaches them.
const LARGEST_STACK: u64 = 1 << 30;
/// Small enough to be cut from what a failed computation has freed.
const SPARE_PIECE: usize = 6 << 20;
/// Under `ulimit`, in kilobytes.
const LARGEST_IN_ARENA: c_long = 16 << 10;

static LIMIT: AtomicUsize = AtomicUsize::new(usize::MAX);
static PEAK: AtomicUsize = AtomicUsize::new(MODEST);
static EXCEEDED: AtomicBool = AtomicBool::new(false);
static SPARE: [AtomicPtr<c_void>; 16] = [const { AtomicPtr::new(std::ptr::null_mut()) }; 16];
static INTERRUPT: OnceLock<Arc<AtomicBool>> = OnceLock::new();

thread_local! {
    static REQUESTED: Cell<usize> = const { Cell::new(0) };
    /// On the interpreter's thread, the lowest address of its stack and one near the highest.
    static STACK: Cell<(usize, usize)> = const { Cell::new((0, 0)) };
}

/// `None` leaves room, below what the machine, the container and the process allow, for a computation to be stopped.
pub fn set_limit(bytes: Option<u64>) {
    LIMIT.store(bytes.unwrap_or_else(default_limit).try_into().unwrap_or(usize::MAX), Relaxed);
    renew_spare();
}

fn default_limit() -> u64 {
    let resident = available_memory().unwrap_or(u64::MAX);
    let left = |all: u64| all.saturating_sub(RESERVED_ADDRESSES + stack_size() as u64).max(all / 4);
    // An array that fills the limit may double its room before it can be stopped.
    address_limit().map_or(u64::MAX, |all| left(all) / 3).min(resident / 4 * 3)
}

/// That of the machine, or of this process's control group: a container, or a job on a cluster.
fn available_memory() -> Option<u64> {
    let wanted = RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram());
    let (mut system, pid) = (System::new_with_specifics(wanted).ok()?, Pid::from_u32(std::process::id()));
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, ProcessRefreshKind::nothing());
    let group = system.process(pid).and_then(Process::cgroup_limits).or_else(|| system.cgroup_limits());
    Some(group.map_or(system.total_memory(), |group| group.total_memory))
}

fn address_limit() -> Option<u64> {
    [Resource::As, Resource::Data].into_iter().filter_map(|resource| getrlimit(resource).current).min()
}

/// Must come before any allocation.
pub extern "C" fn prepare() {
    allow_huge_pages(false);
    economize_addresses();
}

fn allow_huge_pages(_is_allowed: bool) {
    // SAFETY: it only sets a hint.
    #[cfg(target_os = "linux")]
    unsafe {
        libc::prctl(libc::PR_SET_THP_DISABLE, usize::from(!_is_allowed), 0usize, 0usize, 0usize)
    };
}

/// Under `ulimit`, has mimalloc give back the addresses of large blocks, which it would keep.
fn economize_addresses() {
    const KILOBYTES: [(mi_option_t, c_long); 2] =
        [(mi_option_arena_reserve, 64 << 10), (mi_option_arena_max_object_size, LARGEST_IN_ARENA)];
    if address_limit().is_some() {
        // SAFETY: no other thread exists yet.
        KILOBYTES.into_iter().for_each(|(option, size)| unsafe { mi_option_set(option, size) });
        // SAFETY: as above. The C library would reserve 64 MB for each thread.
        #[cfg(target_env = "gnu")]
        unsafe {
            libc::mallopt(libc::M_ARENA_MAX, 1)
        };
    }
}

/// Makes a request for which the system has no addresses left among those that freed small blocks still hold.
pub(crate) fn in_any_arena<T>(allocate: impl FnOnce() -> T) -> T {
    // SAFETY: the option is only a hint, and any thread may see either value.
    let set_largest = |kilobytes| unsafe { mi_option_set(mi_option_arena_max_object_size, kilobytes) };
    if address_limit().is_none() {
        return allocate();
    }
    set_largest(1 << 20);
    let block = allocate();
    set_largest(LARGEST_IN_ARENA);
    block
}

/// For the interpreter's thread.
pub fn stack_size() -> usize {
    address_limit().map_or(LARGEST_STACK, |all| LARGEST_STACK.min(all / 8)) as usize
}

/// Under `ulimit`, sets addresses aside, so that a computation that has taken all the others can still be stopped.
fn renew_spare() {
    if address_limit().is_some() {
        for piece in SPARE.iter().filter(|piece| piece.load(Relaxed).is_null()) {
            // SAFETY: any size is allowed. The old block is null, unless another thread was faster.
            unsafe { mi_free(piece.swap(mi_malloc(SPARE_PIECE), Relaxed)) };
        }
    }
}

/// Makes what room it can after the system has refused a request, and stops the computation.
#[cold]
pub(crate) fn note_refusal() {
    raise();
    // SAFETY: each block is null or mimalloc's, and nothing else points to it.
    SPARE.iter().for_each(|piece| unsafe { mi_free(piece.swap(std::ptr::null_mut(), Relaxed)) });
    release_free_pages();
}

pub fn limit() -> usize {
    LIMIT.load(Relaxed)
}

/// To be called on the interpreter's thread, with the flag to set when the limit is passed. A process has one.
pub fn interrupt_with(flag: &Arc<AtomicBool>) {
    let top = stack_position();
    STACK.set((top - stacker::remaining_stack().unwrap_or(0), top));
    INTERRUPT.get_or_init(|| flag.clone());
}

/// Whether that flag is set, for code that is not handed it.
pub fn is_interrupted() -> bool {
    INTERRUPT.get().is_some_and(|flag| flag.load(Relaxed))
}

/// Whether the limit has caused an interrupt since this was last asked.
pub fn take_exceeded() -> bool {
    EXCEEDED.swap(false, Relaxed)
}

/// Whether there is room for so many more bytes. If not, the limit counts as passed.
#[inline]
pub fn ask_for_room(bytes: usize) -> bool {
    let has_room = bytes < STRIDE || is_within_limit(bytes);
    if !has_room {
        raise();
    }
    has_room
}

/// Returns free pages to the system.
pub fn release_free_pages() {
    // SAFETY: it has no precondition.
    unsafe { libmimalloc_sys::mi_collect(true) };
    release_stack();
}

/// The pages that deep recursion once touched.
fn release_stack() {
    const MARGIN: usize = 1 << 20;
    let ((floor, top), here) = (STACK.get(), stack_position());
    let [start, end] = [floor + MARGIN, here - 2 * MARGIN].map(|address| address.next_multiple_of(MARGIN));
    if start < end && here <= top {
        // SAFETY: the range lies in this thread's stack, well below every frame.
        unsafe { libc::madvise(std::ptr::without_provenance_mut(start), end - start, libc::MADV_DONTNEED) };
    }
}

#[inline(always)]
fn stack_position() -> usize {
    let marker = 0u8;
    (&raw const marker).addr()
}

#[cold]
fn is_within_limit(more: usize) -> bool {
    resident_with(more) <= limit() || {
        release_free_pages();
        resident_with(more) <= limit()
    }
}

fn resident_with(more: usize) -> usize {
    memory_stats::memory_stats().map_or(0, |used| used.physical_mem.saturating_add(more))
}

/// Free pages are costly to take again, so they go back only when the process would be larger than ever.
fn keep_peak_low(more: usize) {
    // SAFETY: it has no precondition.
    unsafe { libmimalloc_sys::mi_arenas_purge() };
    PEAK.fetch_max(resident_with(more).min(limit()), Relaxed);
}

/// Zeroed pages take no room until they are written, so they are not `filled`.
#[inline(always)]
pub(crate) fn note_request(bytes: usize, filled: bool) {
    let total = REQUESTED.get().wrapping_add(bytes);
    if total < STRIDE && bytes < LARGE_REQUEST { REQUESTED.set(total) } else { look(if filled { bytes } else { 0 }) }
}

#[cold]
#[inline(never)]
fn look(more: usize) {
    REQUESTED.set(0);
    let resident = resident_with(more);
    if resident > WORTH_HUGE_PAGES {
        allow_huge_pages(true);
    }
    if resident > PEAK.load(Relaxed) {
        keep_peak_low(more);
    }
    if !is_within_limit(more) {
        raise();
    } else if !is_interrupted() {
        renew_spare();
    }
}

fn raise() {
    if let Some(interrupt) = INTERRUPT.get() {
        EXCEEDED.store(true, Relaxed);
        interrupt.store(true, Relaxed);
    }
}
