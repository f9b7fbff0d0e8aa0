//! mimalloc for all memory, Rust's and that of the C libraries, with an eye on the limit.

use std::alloc::{GlobalAlloc, Layout};
use std::ffi::c_void;

use libmimalloc_sys::{mi_free, mi_malloc, mi_realloc, mi_zalloc};
use mimalloc::MiMalloc;

use crate::memory::{in_any_arena, note_refusal, note_request};
use crate::stoppable::{exchange_block, fail_this_call, without_stopping};

pub struct Allocator;

// SAFETY: each call goes to mimalloc unchanged.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        obtain(layout.size(), true, move || unsafe { MiMalloc.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        obtain(layout.size(), false, move || unsafe { MiMalloc.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        obtain(size, true, move || unsafe { MiMalloc.realloc(block, layout, size) })
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        without_stopping(move || unsafe { MiMalloc.dealloc(block, layout) })
    }
}

/// Neither Rust's collections nor the C libraries can be told of a failure, so the block is never null.
#[inline(always)]
fn obtain<T>(size: usize, filled: bool, allocate: impl Fn() -> *mut T + Copy) -> *mut T {
    let block = without_stopping(move || {
        note_request(size, filled);
        allocate()
    });
    if block.is_null() { obtain_after_refusal(allocate) } else { block }
}

#[cold]
#[inline(never)]
fn obtain_after_refusal<T>(allocate: impl Fn() -> *mut T) -> *mut T {
    let block = without_stopping(|| {
        let block = in_any_arena(&allocate);
        if !block.is_null() {
            return block;
        }
        note_refusal();
        in_any_arena(&allocate)
    });
    if block.is_null() {
        fail_this_call();
        eprintln!("m2k: error: out of memory");
        std::process::abort();
    }
    block
}

/// Must come before any number is made.
pub fn share_with_gmp() {
    unsafe extern "C" fn reallocate(block: *mut c_void, _: usize, size: usize) -> *mut c_void {
        // SAFETY: the block came from `c_allocate`.
        unsafe { c_reallocate(block, size) }
    }
    unsafe extern "C" fn free(block: *mut c_void, _: usize) {
        // SAFETY: as above.
        unsafe { c_free(block) }
    }
    // SAFETY: GMP has allocated nothing yet, so each block that it frees will be mimalloc's.
    unsafe { gmp_mpfr_sys::gmp::set_memory_functions(Some(c_allocate), Some(reallocate), Some(free)) }
}

#[inline]
fn obtain_for_c(old: *mut c_void, size: usize, allocate: impl Fn() -> *mut c_void + Copy) -> *mut c_void {
    exchange_block(old, size, move || obtain(size, true, allocate))
}

pub extern "C" fn c_allocate(size: usize) -> *mut c_void {
    // SAFETY: any size is allowed.
    obtain_for_c(std::ptr::null_mut(), size, || unsafe { mi_malloc(size) })
}

pub extern "C" fn c_allocate_zeroed(count: usize, size: usize) -> *mut c_void {
    let total = count.saturating_mul(size);
    // SAFETY: any size is allowed.
    obtain_for_c(std::ptr::null_mut(), total, || unsafe { mi_zalloc(total) })
}

/// # Safety
/// The block is null, or came from one of these functions.
pub unsafe extern "C" fn c_reallocate(block: *mut c_void, size: usize) -> *mut c_void {
    obtain_for_c(block, size, || unsafe { mi_realloc(block, size) })
}

/// # Safety
/// As for `c_reallocate`.
pub unsafe extern "C" fn c_free(block: *mut c_void) {
    exchange_block(block, 0, || {
        unsafe { mi_free(block) };
        std::ptr::null_mut()
    });
}
