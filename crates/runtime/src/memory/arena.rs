//! A lock-free allocator over zeroed memory, with one bit for every 16 bytes.
//!
//! ```text
//! | bitmap: one word for each page | page 0 | page 1 | ...                        | last page |
//!                                   small blocks start here ->       <- large blocks start here
//! ```
//!
//! A small block lies within one page and is claimed with one compare-exchange; a large one is whole pages. Each
//! thread looks first in a place of its own, so that threads seldom meet.

use core::{ptr::NonNull, slice};

use ferromp_gpu::{Atomic, Scope, clock};

use super::ALIGNMENT;

const PAGE: usize = ALIGNMENT * u64::BITS as usize;

/// How many places an allocation tries before it gives up. With 2% of them free, one in 10^9 gives up.
const TRIES: u32 = 1024;

/// The first tries keep to one half of the arena, so that small blocks do not break up the room for large ones.
const TRIES_IN_OWN_HALF: u32 = 16;

#[derive(Clone, Copy)]
pub struct Arena<'a> {
    bitmap: &'a [Atomic<u64>],
    pages: *mut u8,
}

impl Arena<'_> {
    /// # Safety
    ///
    /// `memory` must be aligned to [`ALIGNMENT`], `bytes` long, zero at first, and used by nothing but arenas made
    /// with these same arguments.
    #[inline(always)]
    pub unsafe fn new(memory: *mut u8, bytes: usize) -> Self {
        // An even count keeps the pages aligned.
        let count = (bytes / (PAGE + size_of::<u64>())) & !1;
        // SAFETY: the bitmap and the pages together fit in `bytes`.
        unsafe {
            Self {
                bitmap: slice::from_raw_parts(memory.cast(), count),
                pages: memory.add(count * size_of::<u64>()),
            }
        }
    }

    /// `caller` is any number that differs between threads. Returns `None` if the arena is full.
    #[inline(always)]
    pub fn allocate(self, bytes: usize, caller: u32) -> Option<NonNull<u8>> {
        // Page numbers have 32 bits, which saves registers in a kernel that allocates.
        let count = self.bitmap.len() as u32;
        let offset = if bytes <= PAGE {
            search(count, caller, |page| self.claim_within(page, granules(bytes)))
        } else {
            let pages = u32::try_from(bytes.div_ceil(PAGE)).ok()?;
            search(count / pages, caller, |place| self.claim_pages(count - (place + 1) * pages, pages))
        }?;
        // SAFETY: the offset is within the pages.
        Some(unsafe { NonNull::new_unchecked(self.pages.add(offset)) })
    }

    /// `block` must come from [`Self::allocate`].
    #[inline(always)]
    pub fn claim_of(self, block: *mut u8) -> Claim {
        let offset = block.addr() - self.pages.addr();
        Claim {
            word: self.bitmap.as_ptr().wrapping_add(offset / PAGE),
            granule: (offset % PAGE / ALIGNMENT) as u8,
        }
    }

    #[inline(always)]
    fn word(&self, page: u32) -> &Atomic<u64> {
        // SAFETY: pages come from `search`, which stays below the count.
        unsafe { self.bitmap.get_unchecked(page as usize) }
    }

    #[inline(always)]
    fn claim_within(self, page: u32, granules: u32) -> Option<usize> {
        // Guessing that the page is empty saves a load when it is, and a failed exchange serves as one.
        let (mut taken, mut start) = (0, 0);
        while let Err(now) = self.word(page).compare_exchange_acquire(
            taken,
            taken | low_bits(granules) << start,
            Scope::Device,
        ) {
            (taken, start) = (now, first_run(!now, granules)?);
        }
        Some(page as usize * PAGE + start as usize * ALIGNMENT)
    }

    #[inline(always)]
    fn claim_pages(self, first: u32, count: u32) -> Option<usize> {
        let is_claimed = |page| self.word(page).compare_exchange_acquire(0, u64::MAX, Scope::Device).is_ok();
        let Some(claimed) = (0..count).find(|index| !is_claimed(first + index)) else {
            return Some(first as usize * PAGE);
        };
        // SAFETY: the pages were claimed just now.
        unsafe { clear_pages(self.word(first), claimed) };
        None
    }
}

/// Where a block's bits start in the bitmap, which is all that freeing it needs of its arena.
#[derive(Clone, Copy)]
pub struct Claim {
    pub word: *const Atomic<u64>,
    pub granule: u8,
}

impl Claim {
    /// # Safety
    ///
    /// The block must have been allocated with the same `bytes`, and not be used again.
    #[inline(always)]
    pub unsafe fn free(self, bytes: usize) {
        Scope::Device.release();
        // SAFETY: the block's words are in the bitmap.
        unsafe {
            if bytes <= PAGE {
                (*self.word).fetch_and(!(low_bits(granules(bytes)) << self.granule), Scope::Device);
            } else {
                clear_pages(self.word, bytes.div_ceil(PAGE) as u32);
            }
        }
    }
}

/// A swap, not a store, so that the next owner still synchronises with the last one that used the page.
///
/// # Safety
///
/// The caller must own `count` pages, whose words start at `first`.
#[inline(always)]
unsafe fn clear_pages(first: *const Atomic<u64>, count: u32) {
    for page in 0..count as usize {
        // SAFETY: by this function's contract.
        unsafe { (*first.add(page)).swap(0, Scope::Device) };
    }
}

#[inline(always)]
fn granules(bytes: usize) -> u32 {
    bytes.div_ceil(ALIGNMENT).max(1) as u32
}

#[inline(always)]
fn low_bits(count: u32) -> u64 {
    u64::MAX >> (u64::BITS - count)
}

/// Where the lowest run of `length` set bits starts.
#[inline(always)]
fn first_run(mut bits: u64, length: u32) -> Option<u32> {
    let mut proven = 1;
    while proven < length {
        let step = proven.min(length - proven);
        bits &= bits >> step;
        proven += step;
    }
    (bits != 0).then(|| bits.trailing_zeros())
}

/// Tries the caller's own place, then all the others if they are few, or else some at random.
#[inline(always)]
fn search(places: u32, caller: u32, claim: impl Fn(u32) -> Option<usize>) -> Option<usize> {
    if places == 0 {
        return None;
    }
    let half = places.div_ceil(2);
    let (mut place, mut state, mut tries) = (caller % half, caller, 0);
    loop {
        if let Some(offset) = claim(place) {
            return Some(offset);
        }
        tries += 1;
        if tries == places.min(TRIES) {
            return None;
        }
        place = if places <= TRIES {
            if place + 1 < places { place + 1 } else { 0 }
        } else {
            // The clock keeps a thread that allocates many blocks from retracing its steps.
            state =
                (state ^ state >> 15 ^ clock::ticks() as u32).wrapping_add(tries).wrapping_mul(0x9e37_79b1);
            let range = if tries < TRIES_IN_OWN_HALF { half } else { places };
            ((u64::from(state) * u64::from(range)) >> 32) as u32
        };
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn with_arena<R>(pages: usize, test: impl FnOnce(Arena) -> R) -> R {
        let bytes = pages * (PAGE + size_of::<u64>());
        let mut memory = vec![0u128; bytes / size_of::<u128>()];
        // SAFETY: the vector is zeroed, aligned, and outlives the arena.
        test(unsafe { Arena::new(memory.as_mut_ptr().cast(), bytes) })
    }

    proptest! {
        #![proptest_config(crate::seeded(200))]

        #[test]
        fn live_blocks_never_overlap_and_all_memory_comes_back(
            steps in prop::collection::vec((prop_oneof![0..200usize, 0..9000usize], any::<u32>(), any::<bool>()), 1..200),
        ) {
            with_arena(64, |arena| {
                let mut live: Vec<(*mut u8, usize)> = Vec::new();
                for (bytes, caller, frees) in steps {
                    if frees && !live.is_empty() {
                        let (block, bytes) = live.swap_remove(caller as usize % live.len());
                        // SAFETY: the block is live.
                        unsafe { arena.claim_of(block).free(bytes) };
                    }
                    let Some(block) = arena.allocate(bytes, caller).map(NonNull::as_ptr) else { continue };
                    let (start, end) = (block.addr(), block.addr() + bytes.max(1));
                    assert!(start % ALIGNMENT == 0 && start >= arena.pages.addr());
                    assert!(end <= arena.pages.addr() + 64 * PAGE);
                    assert!(live.iter().all(|&(other, size)| end <= other.addr() || other.addr() + size.max(1) <= start));
                    live.push((block, bytes));
                }
                for (block, bytes) in live {
                    // SAFETY: the block is live.
                    unsafe { arena.claim_of(block).free(bytes) };
                }
                assert!(arena.allocate(64 * PAGE, 0).is_some());
            });
        }
    }

    #[test]
    fn one_caller_can_fill_the_arena() {
        for (pages, at_least) in [(64, 64 * 8), (4096, 4096 * 8 * 95 / 100)] {
            let blocks =
                with_arena(pages, |arena| (0..).take_while(|_| arena.allocate(128, 7).is_some()).count());
            assert!((at_least..=pages * 8).contains(&blocks), "{blocks} blocks in {pages} pages");
        }
    }

    #[test]
    fn a_block_larger_than_the_arena_is_refused() {
        with_arena(64, |arena| {
            assert!(arena.allocate(64 * PAGE + 1, 0).is_none() && arena.allocate(usize::MAX, 0).is_none());
        });
    }
}
