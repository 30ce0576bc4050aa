//! The device's heap: zeroed memory in the image, which the linker drops from a program that never allocates.

use core::{ffi::CStr, ptr::NonNull};

use super::{
    ALIGNMENT, Granule,
    arena::{Arena, Claim},
    caller,
};
use crate::stop::stop;

/// Some 300 bytes for each thread of a default grid on NVIDIA.
const DEFAULT_BYTES: usize = 128 << 20;

pub const HEAP_IS_FULL: &CStr =
    c"the device heap is full; raise it with FERROMP_HEAP_SIZE(bytes) from <ferromp.h> in one source file";

/// A program replaces this pair with `FERROMP_HEAP_SIZE`.
#[unsafe(export_name = "__ferromp_heap")]
#[unsafe(link_section = "ferromp:weak")]
static mut MEMORY: [Granule; DEFAULT_BYTES / ALIGNMENT] = [Granule([0; _]); _];

#[unsafe(export_name = "__ferromp_heap_bytes")]
#[unsafe(link_section = "ferromp:weak,readonly")]
static mut BYTES: usize = DEFAULT_BYTES;

#[inline(always)]
fn arena() -> Arena<'static> {
    // SAFETY: the pair is defined together and used only here, and nothing writes `BYTES`.
    unsafe { Arena::new((&raw mut MEMORY).cast(), BYTES) }
}

/// A block's place in the heap, in half the bits of a pointer. It is never zero.
#[inline(always)]
pub fn compress(block: *mut u8) -> u32 {
    ((block.addr() - (&raw const MEMORY).addr()) / ALIGNMENT) as u32
}

#[inline(always)]
pub fn expand<T>(place: u32) -> *mut T {
    (&raw mut MEMORY).cast::<Granule>().wrapping_add(place as usize).cast()
}

/// For lists, where zero stands for no block.
#[inline(always)]
pub fn block_at<T>(place: u32) -> Option<*mut T> {
    (place != 0).then(|| expand(place))
}

/// Whether an allocation could start at `address`, with a header before it.
#[inline(always)]
pub fn could_hold(address: usize) -> bool {
    let offset = address.wrapping_sub((&raw const MEMORY).addr());
    // SAFETY: nothing writes it.
    (ALIGNMENT..=unsafe { BYTES }).contains(&offset) && offset.is_multiple_of(ALIGNMENT)
}

/// Returns `None` if the heap is full.
pub fn try_allocate(bytes: usize) -> Option<NonNull<u8>> {
    arena().allocate(bytes, caller())
}

/// For the runtime's own needs, where no caller could handle a failure.
#[inline(always)]
pub fn allocate(bytes: usize) -> NonNull<u8> {
    try_allocate(bytes).unwrap_or_else(|| stop(HEAP_IS_FULL))
}

#[inline(always)]
pub fn claim_of(block: *mut u8) -> Claim {
    arena().claim_of(block)
}

/// # Safety
///
/// `block` must have been allocated here with the same `bytes`, and not be used again.
pub unsafe fn free(block: *mut u8, bytes: usize) {
    // SAFETY: by this function's contract.
    unsafe { claim_of(block).free(bytes) }
}
