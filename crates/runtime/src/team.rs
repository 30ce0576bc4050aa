//! The threads of a parallel region, and their barrier.

use ferromp_gpu::{
    Atomic, Scope, Uniform,
    barrier::{self, WholeBlock},
    clock, grid, shared,
    warp::{self, LaneMask},
};

use crate::level::Level;

shared! {
    /// The team of the outermost region.
    static OUTERMOST: Uniform<u32>;
    /// The software barrier: its low bits count warps, and its top bit flips when the last arrives.
    static ARRIVALS: Atomic<u32>;
}

const PHASE: u32 = 1 << 31;

/// The first threads of the block, or the calling thread alone. The whole block has a code of its own, so that
/// it is a constant whatever the launch.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Team(u32);

impl Team {
    pub const BLOCK: Self = Self(0);
    pub const ALONE: Self = Self(1);

    /// For a count from one to less than the block size, or to all of a block that is one warp.
    #[inline(always)]
    pub fn first(threads: u32) -> Self {
        Self(threads)
    }

    /// Below 2^11.
    #[inline(always)]
    pub fn code(self) -> u32 {
        self.0
    }

    #[inline(always)]
    pub fn from_code(code: u32) -> Self {
        Self(code)
    }

    #[inline(always)]
    pub fn at(level: Level) -> Self {
        if level == Level::OUTERMOST { Self(OUTERMOST.get()) } else { Self::ALONE }
    }

    #[inline(always)]
    pub fn current() -> Self {
        Self::at(Level::current())
    }

    /// Runs a collective of the current team that has barriers. The optimiser forgets the level and the team at those,
    /// so it is told again; else later calls would have to load them.
    #[inline(always)]
    pub fn meet_at<R>(level: Level, collective: impl FnOnce(Self) -> R) -> R {
        let team = Self::at(level);
        let result = collective(team);
        level.make_current();
        if level == Level::OUTERMOST {
            team.make_outermost();
        }
        result
    }

    /// No thread may still be in an outermost region with another team.
    #[inline(always)]
    pub fn make_outermost(self) {
        OUTERMOST.set(self.0);
    }

    #[inline(always)]
    pub fn size(self) -> u32 {
        if self == Self::BLOCK { grid::block_size() } else { self.0 }
    }

    /// The calling member's number.
    #[inline(always)]
    pub fn thread(self) -> u32 {
        if self == Self::ALONE { 0 } else { grid::thread_id() }
    }

    /// Whether the calling thread is among the first `self.size()` of the block.
    #[inline(always)]
    pub fn includes_caller(self) -> bool {
        self == Self::BLOCK || grid::thread_id() < self.0
    }

    #[inline(always)]
    pub fn warp_count(self) -> u32 {
        (self.size() + warp::size() - 1) >> warp::size().trailing_zeros()
    }

    /// How many members the calling member's warp has; they are its first lanes.
    #[inline(always)]
    pub fn lanes_in_own_warp(self) -> u32 {
        (self.size() - (self.thread() & !(warp::size() - 1))).min(warp::size())
    }

    /// One thread calls this, and a block barrier follows, before a team narrower than its block starts.
    #[inline(always)]
    pub fn prepare_barrier() {
        ARRIVALS.set(0);
    }

    /// Waits for every member, and orders their memory accesses. The rest of the block may be anywhere.
    #[inline(always)]
    pub fn barrier(self) {
        if self == Self::BLOCK {
            barrier::sync_block();
        } else if self != Self::ALONE {
            self.narrow_barrier();
        }
    }

    /// Like [`Self::barrier`], where all members are at the same point of the program.
    #[inline(always)]
    pub fn aligned_barrier(self) {
        // SAFETY: the members are the whole block.
        if self == Self::BLOCK { unsafe { WholeBlock::assume() }.sync() } else { self.barrier() }
    }

    fn narrow_barrier(self) {
        if self.0 <= warp::size() {
            LaneMask::first(self.0).sync();
        } else if !barrier::try_sync_first(self.0) {
            let lanes = LaneMask::first(self.lanes_in_own_warp());
            lanes.sync();
            if warp::lane_id() == 0 {
                self.meet_other_warps();
            }
            lanes.sync();
        }
    }

    #[inline(always)]
    fn meet_other_warps(self) {
        // The shares add up to `PHASE`, so the count is back at zero for the next barrier.
        let share = if grid::thread_id() == 0 { PHASE - (self.warp_count() - 1) } else { 1 };
        Scope::Block.release();
        let before = ARRIVALS.fetch_add(share, Scope::Block);
        while (ARRIVALS.load(Scope::Block) ^ before) & PHASE == 0 {
            clock::pause();
        }
        Scope::Block.acquire();
    }
}
