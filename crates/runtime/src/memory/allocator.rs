//! OpenMP's allocators. Every memory space is the heap, which any thread can reach.
//!
//! ```text
//! | padding | Header | the user's bytes | padding |
//! ```

use core::{
    mem::{offset_of, transmute},
    ptr::NonNull,
};

use ferromp_gpu::{Atomic, Scope};

use super::{ALIGNMENT, Granule, arena::Arena, caller, heap};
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

#[derive(Clone, Copy)]
#[repr(C)]
struct Header {
    bytes: usize,
    /// From the start of the heap's block to the user's bytes.
    offset: u32,
    alignment_log: u8,
    /// [`IN_USE`] until it is freed with assertions on.
    state: u8,
    allocator: Allocator,
}

/// A header moves as this, since each lane's is in a cache line of its own and every access is paid for.
type Words = u128;

const IN_USE: u8 = 0xa7;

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
            unsafe { traits_arena().free(custom.cast(), size_of::<Custom>()) };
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
        let offset = alignment - (block.addr().get() & (alignment - 1));
        let header = Header {
            bytes,
            offset: offset as u32,
            alignment_log: alignment.trailing_zeros() as u8,
            state: IN_USE,
            allocator: self,
        };
        // SAFETY: the offset is from one granule to `alignment`, so the header and the bytes both fit.
        unsafe {
            block.add(offset).cast::<Words>().sub(1).write(transmute::<Header, Words>(header));
            Some(block.add(offset))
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
    fn header(&self) -> Header {
        let (address, state) = (self.0.addr().get(), self.state());
        check::that(
            move || heap::could_hold(address),
            c"a pointer is freed or resized that no device allocator gave out in this image",
        );
        // SAFETY: the pointer is in the heap.
        check::that(
            move || unsafe { state.read() } == IN_USE,
            c"a pointer is freed or resized that has been freed already, or is not the start of its block",
        );
        // SAFETY: `allocate_from_heap` put one before the bytes.
        unsafe { transmute::<Words, Header>(self.0.cast::<Words>().sub(1).read()) }
    }

    #[inline(always)]
    fn state(&self) -> *mut u8 {
        self.0.as_ptr().wrapping_sub(size_of::<Header>() - offset_of!(Header, state))
    }

    #[inline(always)]
    pub fn allocator(&self) -> Allocator {
        if self.is_of_this_image() { self.header().allocator } else { Allocator::DEFAULT_MEMORY }
    }

    /// A shared library's kernels have a heap and allocators of their own, which ours cannot find.
    #[inline(always)]
    fn is_of_this_image(&self) -> bool {
        heap::could_hold(self.0.addr().get())
    }

    #[inline(always)]
    pub fn free(self) {
        let header = self.header();
        if !self.is_of_this_image() {
            return;
        }
        if Features::ASSERTIONS.is_on() {
            // SAFETY: the header is still this allocation's.
            unsafe { self.state().write(0) };
        }
        if let Some(custom) = header.allocator.custom() {
            custom.give_back(header.bytes);
        }
        // SAFETY: this is the block and the size that `allocate_from_heap` asked for.
        unsafe {
            heap::free(
                self.0.sub(header.offset as usize).as_ptr(),
                header.bytes + (1 << header.alignment_log),
            )
        };
    }

    /// Moves the contents to a new allocation. If there is no memory for one, this one stays.
    #[inline(always)]
    pub fn resize(self, bytes: usize, allocator: Allocator) -> Option<NonNull<u8>> {
        let new = allocator.allocate(bytes, 1)?;
        // SAFETY: both are live, distinct and at least this large.
        unsafe { new.copy_from_nonoverlapping(self.0, bytes.min(self.header().bytes)) };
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
