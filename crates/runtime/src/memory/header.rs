//! The 16 bytes before an allocation. They name no heap, so a kernel of any image can free the block.
//!
//! ```text
//! bit 127..120   119..112         111..104   103..64            63..48      47..0
//!     state      alignment's log  granule    bytes to the word  allocator   bytes
//! ```
//!
//! A header moves as one value, since each lane's is in a cache line of its own and every access is paid for.

use core::ptr::{self, NonNull};

use super::arena::Claim;

const IN_USE: u8 = 0xa7;

#[derive(Clone, Copy)]
pub struct Header {
    /// At most the heap's size, which is below 2^40.
    pub bytes: usize,
    /// A power of two.
    pub alignment: usize,
    pub allocator: u16,
    /// In the heap's bitmap, which comes before its blocks.
    pub claim: Claim,
}

/// Each of these takes the start of the user's bytes.
///
/// # Safety
///
/// The 16 bytes before it must be readable, and to be written must belong to the caller's block.
impl Header {
    #[inline(always)]
    pub unsafe fn write(self, start: NonNull<u8>) {
        let distance = (start.addr().get() - self.claim.word.expose_provenance()) as u64;
        let low = self.bytes as u64 | u64::from(self.allocator) << 48;
        let top = u32::from_le_bytes([self.claim.granule, self.alignment.trailing_zeros() as u8, IN_USE, 0]);
        let high = distance | u64::from(top) << 40;
        // SAFETY: by the contract above.
        unsafe { start.cast::<u128>().sub(1).write(u128::from(high) << 64 | u128::from(low)) };
    }

    /// `None` where there is none, as far as one byte can tell.
    #[inline(always)]
    pub unsafe fn read(start: NonNull<u8>) -> Option<Self> {
        // SAFETY: by the contract above.
        let bits = unsafe { start.cast::<u128>().sub(1).read() };
        let (low, high) = (bits as u64, (bits >> 64) as u64);
        let word = ptr::with_exposed_provenance(start.addr().get().wrapping_sub((high % (1 << 40)) as usize));
        (high >> 56 == IN_USE.into()).then(|| Self {
            bytes: (low % (1 << 48)) as usize,
            alignment: 1 << (high >> 48) as u8,
            allocator: (low >> 48) as u16,
            claim: Claim { word, granule: (high >> 40) as u8 },
        })
    }

    #[inline(always)]
    pub unsafe fn mark_freed(start: NonNull<u8>) {
        // SAFETY: by the contract above.
        unsafe { start.sub(1).write(0) };
    }
}
