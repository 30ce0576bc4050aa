//! Heap blocks that a thread has freed and keeps for its next need, so that a run of tasks makes one heap call.

use core::ptr::NonNull;

use ferromp_gpu::{PerThread, shared};

use super::{ALIGNMENT, heap};

const MOST_BLOCKS: u32 = 16;
const LARGEST_BLOCK: usize = 1024;

shared! {
    /// The compressed address of the block freed last, or zero.
    static NEWEST: PerThread<u32>;
}

/// The start of a block in the cache.
#[derive(Clone, Copy)]
#[repr(C)]
struct Entry {
    older: u32,
    bytes: u32,
    /// At least the number of blocks from here on.
    count: u32,
}

/// A thread calls this before its first use in a kernel, and [`release`] after its last.
#[inline(always)]
pub fn reset() {
    NEWEST.set(0);
}

#[inline(always)]
pub fn allocate(bytes: usize) -> NonNull<u8> {
    let bytes = bytes.next_multiple_of(ALIGNMENT);
    let (mut newer, mut place) = (None::<*mut Entry>, NEWEST.get());
    while let Some(block) = heap::block_at::<Entry>(place) {
        // SAFETY: blocks in the list are this thread's, and start with an entry.
        unsafe {
            place = (*block).older;
            if (*block).bytes as usize == bytes {
                newer.map_or_else(|| NEWEST.set(place), |newer| (*newer).older = place);
                return NonNull::new_unchecked(block.cast());
            }
        }
        newer = Some(block);
    }
    heap::allocate(bytes)
}

/// # Safety
///
/// `block` must come from [`allocate`] with the same `bytes`, and not be used again.
#[inline(always)]
pub unsafe fn free(block: NonNull<u8>, bytes: usize) {
    let (bytes, older) = (bytes.next_multiple_of(ALIGNMENT), NEWEST.get());
    // SAFETY: blocks in the list start with an entry, for which the caller's has room too.
    unsafe {
        let count = heap::block_at::<Entry>(older).map_or(0, |older| (*older).count) + 1;
        if count > MOST_BLOCKS || bytes > LARGEST_BLOCK {
            return heap::free(block.as_ptr(), bytes);
        }
        // The optimiser takes a task's block for gone once it is freed, and would delete a store through `block`.
        let place = heap::compress(block.as_ptr());
        heap::expand::<Entry>(place).write(Entry { older, bytes: bytes as u32, count });
        NEWEST.set(place);
    }
}

#[inline(always)]
pub fn release() {
    while let Some(block) = heap::block_at::<Entry>(NEWEST.get()) {
        // SAFETY: the entry says how large its block is.
        unsafe {
            NEWEST.set((*block).older);
            heap::free(block.cast(), (*block).bytes as usize);
        }
    }
}
