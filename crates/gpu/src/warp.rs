//! The lanes of one warp (on AMD, one wave).

use crate::vendor;

/// The narrowest warp of any supported GPU.
pub const MIN_SIZE: u32 = 32;

/// Whether a lane that waits also holds up the other lanes of its warp.
pub const LOCK_STEP: bool = vendor::LOCK_STEP;

/// 32 or 64. Known only once the user's link has picked a GPU.
#[inline(always)]
pub fn size() -> u32 {
    vendor::warp_size()
}

#[inline(always)]
pub fn lane_id() -> u32 {
    vendor::lane_id()
}

/// A set of lanes of the calling thread's warp.
///
/// Every lane in the mask must call a collective, with the same mask, and no other lane may.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub struct LaneMask(pub u64);

impl LaneMask {
    /// The lanes that happen to run this instruction together. NVIDIA may split a warp at any point, so
    /// this can be fewer than the lanes that took the same path.
    #[inline(always)]
    pub fn active() -> Self {
        Self(vendor::active_lanes())
    }

    /// Lanes `0..count`, for a count from 1 to the warp size.
    #[inline(always)]
    pub fn first(count: u32) -> Self {
        Self(vendor::first_lanes(count))
    }

    #[inline(always)]
    pub fn count(self) -> u32 {
        self.0.count_ones()
    }

    /// How many of these lanes are below the caller's.
    #[inline(always)]
    pub fn rank(self) -> u32 {
        vendor::rank(self.0)
    }

    /// Gives every lane whether any `vote` is true.
    #[inline(always)]
    pub fn any(self, vote: bool) -> bool {
        self.ballot(vote).0 != 0
    }

    /// The lowest lane.
    #[inline(always)]
    pub fn leader(self) -> u32 {
        self.0.trailing_zeros()
    }

    /// Waits for the lanes and orders their memory accesses.
    #[inline(always)]
    pub fn sync(self) {
        vendor::sync_lanes(self.0);
    }

    /// Gives every lane the set of those whose `vote` is true.
    #[inline(always)]
    pub fn ballot(self, vote: bool) -> Self {
        Self(vendor::ballot(self.0, vote))
    }

    /// Gives every lane the `value` of the lane that it names; unspecified if that one is not in the mask.
    #[inline(always)]
    pub fn shuffle<T: Shuffle>(self, value: T, from: u32) -> T {
        value.by_words(|word| vendor::shuffle(self.0, word, from))
    }

    /// Gives every lane the leader's `value`.
    #[inline(always)]
    pub fn broadcast<T: Shuffle>(self, value: T) -> T {
        value.by_words(|word| vendor::broadcast(self.0, word, self.leader()))
    }

    /// Gives every lane the `value` of the lane `distance` above it; unspecified if that one is not in the mask.
    #[inline(always)]
    pub fn shuffle_down<T: Shuffle>(self, value: T, distance: u32) -> T {
        value.by_words(|word| vendor::shuffle_down(self.0, word, distance))
    }

    /// For the first 32 or 64 lanes: a shuffle down by `2^step` to those whose numbers are multiples of twice that. The
    /// others get some lane's `value`. It is quicker than [`Self::shuffle_down`] where `step` is a constant.
    #[inline(always)]
    pub fn tree_step<T: Shuffle>(self, value: T, step: u32) -> T {
        value.by_words(|word| vendor::tree_step(self.0, word, step))
    }
}

/// A value that moves between lanes, which the hardware does 32 bits at a time.
pub trait Shuffle: Copy {
    fn by_words(self, carry: impl Fn(u32) -> u32) -> Self;
}

impl Shuffle for u32 {
    #[inline(always)]
    fn by_words(self, carry: impl Fn(u32) -> u32) -> Self {
        carry(self)
    }
}

impl Shuffle for u64 {
    #[inline(always)]
    fn by_words(self, carry: impl Fn(u32) -> u32) -> Self {
        Self::from(carry(self as u32)) | Self::from(carry((self >> 32) as u32)) << 32
    }
}
