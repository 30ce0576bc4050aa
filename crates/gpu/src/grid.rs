//! Where the calling thread is in its launch.

use crate::vendor;

/// The largest block that any supported GPU launches.
pub const MAX_BLOCK_SIZE: u32 = 1024;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Axis {
    X,
    Y,
    Z,
}

impl Axis {
    #[inline(always)]
    pub fn thread_id(self) -> u32 {
        vendor::thread_id(self)
    }

    #[inline(always)]
    pub fn block_size(self) -> u32 {
        vendor::block_size(self)
    }

    #[inline(always)]
    pub fn block_id(self) -> u32 {
        vendor::block_id(self)
    }

    #[inline(always)]
    pub fn block_count(self) -> u32 {
        vendor::block_count(self)
    }
}

/// The thread's number within its block. OpenMP launches have one axis, as have the functions below.
#[inline(always)]
pub fn thread_id() -> u32 {
    Axis::X.thread_id()
}

#[inline(always)]
pub fn block_size() -> u32 {
    Axis::X.block_size()
}

#[inline(always)]
pub fn block_id() -> u32 {
    Axis::X.block_id()
}

#[inline(always)]
pub fn block_count() -> u32 {
    Axis::X.block_count()
}

/// No more threads than this run on the GPU at once. `None` where a kernel cannot tell.
#[inline(always)]
pub fn most_resident_threads() -> Option<u32> {
    vendor::most_resident_threads()
}
