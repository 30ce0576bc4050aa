//! OpenMP's allocators. Every memory space is the heap, which any thread can reach.
//!
//! ```text
//! | padding | Header | the user's bytes | padding |
//! ```

use core::ptr::NonNull;

use ferromp_gpu::{Atomic, Scope};

use super::{ALIGNMENT, Granule, arena::Arena, caller, header::Header, heap};
use crate::{
    debug::{Features, check},
    icv,
    stop::stop,
};

/// Handles below this are predefined. The rest are places in [`TRAITS_MEMORY`].
const FIRST_CUSTOM: u16 = 1024;
const TRAITS_GRANULES: usize = 1 << 15;

/// Room for some 16,000 allocators at a time.
static mut TRAITS_MEMORY: [Granule; TRAITS_GRANULES] = [Granule([0; _]); _];

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Allocator(u16);

/// What an allocator does when it has no memory to give.
#[derive(Clone, Copy)]
pub enum Fallback {
    Null,
    Abort,
    To(Allocator),
}

#[derive(Clone, Copy)]
pub struct Traits {
    /// A power of two.
    pub alignment: usize,
    pub pool_bytes: u64,
    pub fallback: Fallback,
}

impl Default for Traits {
    fn default() -> Self {
        Self { alignment: 1, pool_bytes: u64::MAX, fallback: Fallback::To(Allocator::DEFAULT_MEMORY) }
    }
}

struct Custom {
    traits: Traits,
    bytes_used: Atomic<u64>,
}

#[inline(always)]
fn traits_arena() -> Arena<'static> {
    // SAFETY: the memory is used only here.
    unsafe { Arena::new((&raw mut TRAITS_MEMORY).cast(), TRAITS_GRANULES * ALIGNMENT) }
}

impl Allocator {
    pub const DEFAULT_MEMORY: Self = Self(1);

    /// The null handle means the task's default. One that the host made is a pointer that we cannot follow.
    #[inline(always)]
    pub fn from_handle(handle: usize) -> Self {
        match u16::try_from(handle) {
            Ok(0) => Self(icv::default_allocator().max(Self::DEFAULT_MEMORY.0)),
            Ok(handle) => Self(handle),
            Err(_) => Self::DEFAULT_MEMORY,
        }
    }

    #[inline(always)]
    pub fn handle(self) -> usize {
        self.0.into()
    }

    #[inline(always)]
    pub fn make_default(self) {
        icv::set_default_allocator(self.0);
    }

    /// Returns `None` if there are too many.
    pub fn create(traits: Traits) -> Option<Self> {
        let block = traits_arena().allocate(size_of::<Custom>(), caller())?;
        // SAFETY: the block is new, and large and aligned enough.
        unsafe { block.cast().write(Custom { traits, bytes_used: Atomic::new(0) }) };
        Some(Self(
            FIRST_CUSTOM + ((block.addr().get() - (&raw const TRAITS_MEMORY).addr()) / ALIGNMENT) as u16,
        ))
    }

    pub fn destroy(self) {
        if let Some(custom) = self.place() {
            // SAFETY: `create` allocated it, and a program may not use an allocator that it has destroyed.
            unsafe { traits_arena().claim_of(custom.cast()).free(size_of::<Custom>()) };
        }
    }

    #[inline(always)]
    fn place(self) -> Option<*mut Custom> {
        let granule = self.0.checked_sub(FIRST_CUSTOM)?;
        Some((&raw mut TRAITS_MEMORY).cast::<Granule>().wrapping_add(granule.into()).cast())
    }

    #[inline(always)]
    fn custom(&self) -> Option<&Custom> {
        // SAFETY: `create` wrote it.
        self.place().map(|custom| unsafe { &*custom })
    }

    /// `alignment` is a power of two.
    #[inline(always)]
    pub fn allocate(mut self, bytes: usize, mut alignment: usize) -> Option<NonNull<u8>> {
        while let Some(custom) = self.custom() {
            alignment = alignment.max(custom.traits.alignment);
            if custom.reserve(bytes) {
                if let Some(block) = self.allocate_from_heap(bytes, alignment) {
                    return Some(block);
                }
                custom.give_back(bytes);
            }
            self = match custom.traits.fallback {
                Fallback::Null => return None,
                Fallback::Abort => stop(c"an allocator with the abort_fb trait is out of memory"),
                Fallback::To(other) => other,
            };
        }
        self.allocate_from_heap(bytes, alignment)
    }

    #[inline(always)]
    fn allocate_from_heap(self, bytes: usize, alignment: usize) -> Option<NonNull<u8>> {
        let alignment = alignment.max(ALIGNMENT);
        let block = heap::try_allocate(bytes.checked_add(alignment)?)?;
        // SAFETY: the offset is from one granule to `alignment`, so the header and the bytes both fit.
        unsafe {
            let start = block.add(alignment - (block.addr().get() & (alignment - 1)));
            Header { bytes, alignment, allocator: self.0, claim: heap::claim_of(block.as_ptr()) }
                .write(start);
            Some(start)
        }
    }
}

impl Custom {
    #[inline(always)]
    fn reserve(&self, bytes: usize) -> bool {
        if self.traits.pool_bytes == u64::MAX {
            return true;
        }
        let mut used = 0;
        while bytes as u64 <= self.traits.pool_bytes - used {
            match self.bytes_used.compare_exchange(used, used + bytes as u64, Scope::Device) {
                Ok(_) => return true,
                Err(now) => used = now,
            }
        }
        false
    }

    #[inline(always)]
    fn give_back(&self, bytes: usize) {
        if self.traits.pool_bytes != u64::MAX {
            self.bytes_used.fetch_sub(bytes as u64, Scope::Device);
        }
    }
}

/// Memory that an [`Allocator`] has given out and that has not been freed.
#[repr(transparent)]
pub struct Allocation(NonNull<u8>);

impl Allocation {
    #[inline(always)]
    fn header(&self) -> Option<Header> {
        let start = self.0;
        check::that(
            move || heap::could_hold(start.addr().get()),
            c"a pointer is freed or resized that no device allocator gave out in this image",
        );
        // SAFETY: the pointer is in the heap.
        check::that(
            move || unsafe { Header::read(start) }.is_some(),
            c"a pointer is freed or resized that has been freed already, or is not the start of its block",
        );
        // SAFETY: `allocate_from_heap` wrote one.
        unsafe { Header::read(start) }
    }

    /// A shared library's kernels have a heap and allocators of their own, which ours cannot find.
    #[inline(always)]
    fn is_of_this_image(&self) -> bool {
        heap::could_hold(self.0.addr().get())
    }

    #[inline(always)]
    pub fn allocator(&self) -> Allocator {
        let header = self.header().filter(|_| self.is_of_this_image());
        header.map_or(Allocator::DEFAULT_MEMORY, |header| Allocator(header.allocator))
    }

    #[inline(always)]
    pub fn free(self) {
        let Some(header) = self.header() else { return };
        // The handle first, so that the predefined allocators skip the test of the image.
        if let Some(custom) = Allocator(header.allocator).place().filter(|_| self.is_of_this_image()) {
            // SAFETY: `create` wrote it, and a program may not destroy an allocator whose memory is in use.
            unsafe { &*custom }.give_back(header.bytes);
        }
        // SAFETY: the header is still this allocation's, and has the size that `allocate_from_heap` asked for.
        unsafe {
            if Features::ASSERTIONS.is_on() {
                Header::mark_freed(self.0);
            }
            header.claim.free(header.bytes + header.alignment);
        }
    }

    /// Moves the contents to a new allocation. If there is no memory for one, this one stays.
    #[inline(always)]
    pub fn resize(self, bytes: usize, allocator: Allocator) -> Option<NonNull<u8>> {
        let kept = bytes.min(self.header()?.bytes);
        let new = allocator.allocate(bytes, 1)?;
        // SAFETY: both are live, distinct and at least this large.
        unsafe { new.copy_from_nonoverlapping(self.0, kept) };
        self.free();
        Some(new)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded(200))]

        #[test]
        fn a_pool_gives_aligned_memory_up_to_its_size(
            sizes in prop::collection::vec(1..3000usize, 1..20),
            alignment_log in 0..13u32,
            pool_bytes in 1..20_000u64,
        ) {
            let alignment = 1 << alignment_log;
            let pool = Allocator::create(Traits { alignment, pool_bytes, fallback: Fallback::Null }).unwrap();
            let (mut live, mut used) = (Vec::new(), 0);
            for bytes in sizes {
                let block = pool.allocate(bytes, 1);
                prop_assert_eq!(block.is_some(), used + bytes as u64 <= pool_bytes);
                if let Some(block) = block {
                    prop_assert_eq!(block.addr().get() % alignment, 0);
                    // SAFETY: the block has this size. A header in the way would show when it is freed.
                    unsafe { block.write_bytes(0xff, bytes) };
                    used += bytes as u64;
                    live.push(Allocation(block));
                }
            }
            live.into_iter().for_each(Allocation::free);
            Allocation(pool.allocate(pool_bytes as usize, 1).unwrap()).free();
            pool.destroy();
        }
    }
}
