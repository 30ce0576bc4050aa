//! Memory that outlives a function or is shared between threads.

pub mod allocator;
mod arena;
pub mod cache;
mod header;
pub mod heap;
pub mod locals;

use ferromp_gpu::grid;

/// The alignment of every allocation, which is what clang assumes.
pub const ALIGNMENT: usize = align_of::<Granule>();

/// The calling thread's number in its launch.
#[inline(always)]
fn caller() -> u32 {
    grid::block_id().wrapping_mul(grid::block_size()).wrapping_add(grid::thread_id())
}

/// The unit that memory is handed out in.
#[derive(Clone, Copy)]
#[repr(C, align(16))]
struct Granule([u8; 16]);
