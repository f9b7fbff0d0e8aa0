//! mimalloc for all memory: Rust's, and that of GMP's and MPFR's digits.

use std::ffi::c_void;

use libmimalloc_sys::{mi_free, mi_malloc, mi_realloc};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Must come before any number is made.
pub fn share_with_gmp() {
    // SAFETY: GMP has allocated nothing yet, so each block that it frees will be mimalloc's.
    unsafe { gmp_mpfr_sys::gmp::set_memory_functions(Some(allocate), Some(reallocate), Some(free)) }
}

/// GMP cannot be told of a failure.
fn checked(block: *mut c_void) -> *mut c_void {
    if block.is_null() {
        eprintln!("m2k: error: out of memory");
        std::process::abort();
    }
    block
}

extern "C" fn allocate(size: usize) -> *mut c_void {
    // SAFETY: any size is allowed.
    checked(unsafe { mi_malloc(size) })
}

unsafe extern "C" fn reallocate(block: *mut c_void, _: usize, size: usize) -> *mut c_void {
    // SAFETY: the block came from `allocate`.
    checked(unsafe { mi_realloc(block, size) })
}

unsafe extern "C" fn free(block: *mut c_void, _: usize) {
    // SAFETY: the block came from `allocate`.
    unsafe { mi_free(block) }
}
