//! Sharing a loop's iterations among the threads of a team, or among teams.

pub mod default_chunk;
pub mod dispatch;
pub mod doacross;
pub mod driven;
pub mod last_iteration;
mod partition;
mod tickets;

use ferromp_gpu::{grid, shared};
pub use partition::{Chunking, Count, Iterations, Member, Share};
pub use tickets::Chunk;

use crate::{feature::Seen, kernel::Mode, level::Level, team::Team};

shared! {
    /// A `distribute` inside a parallel region, which OpenMP forbids and clang compiles.
    static NESTED_DISTRIBUTE_SEEN: Seen;
}

/// Every thread calls this at the start of a kernel, and a barrier follows.
#[inline(always)]
pub fn reset_team() {
    NESTED_DISTRIBUTE_SEEN.reset();
    default_chunk::reset_team();
    dispatch::reset_team();
    doacross::reset_team();
}

#[inline(always)]
pub fn reset_thread() {
    default_chunk::reset_thread();
    dispatch::reset_thread();
}

impl<N: Count> Member<N> {
    #[inline(always)]
    pub fn of_team(team: Team) -> Self {
        Self::new(team.thread().into(), team.size().into())
    }

    #[inline(always)]
    pub fn of_league() -> Self {
        Self::new(grid::block_id().into(), grid::block_count().into())
    }
}

/// The calling thread's share of a `for` loop with a static schedule. Sets `runs_last` if it has the last iteration.
#[inline(always)]
pub fn for_static<N: Count>(
    level: Level,
    iterations: Iterations<N>,
    chunking: Chunking<N>,
    runs_last: &mut i32,
) -> Share<N> {
    let team = Team::at(level);
    let mut share = iterations.share(chunking, Member::of_team(team));
    if level != Level::OUTERMOST && !NESTED_DISTRIBUTE_SEEN.get() {
        // One chunk makes a loop that LLVM can unroll. But that of a `distribute parallel for` ignores the chunk's end.
        share = iterations.all();
    } else if doacross::needs_one_lane_per_warp(team) {
        share = doacross::member(team).map_or(iterations.nothing(), |warp| iterations.share(chunking, warp));
    } else if chunking == Chunking::Of(N::one()) {
        // The same stride again, in 16 bits. LLVM then keeps one index, not two: 9 VGPRs for saxpy, not 11.
        let threads: u64 = iterations.headroom.min(team.size().into()).into();
        share.stride = u32::from((threads as u16).max(1)).into();
    }
    *runs_last = share.last_chunk.is_some().into();
    if level == Level::OUTERMOST && !last_iteration::is_guessed(team, chunking) {
        last_iteration::record(share.last_chunk.is_some());
    }
    share
}

/// The calling team's share of a `distribute` loop. `runs_last` is final only after [`end_distribute`].
#[inline(always)]
pub fn distribute<N: Count>(
    level: Level,
    iterations: Iterations<N>,
    chunking: Chunking<N>,
    runs_last: &mut i32,
) -> Share<N> {
    if level != Level::OUTSIDE {
        NESTED_DISTRIBUTE_SEEN.set();
    }
    let (team, is_one_region) = (Member::of_league(), Mode::current().is_one_region());
    let chunking = if is_one_region { default_chunk::improve(chunking, iterations, team) } else { chunking };
    let share = iterations.share(chunking, team);
    if is_one_region {
        last_iteration::guess(share.last_chunk, runs_last);
    } else {
        *runs_last = share.last_chunk.is_some().into();
    }
    share
}

#[inline(always)]
pub fn end_distribute() {
    if Mode::current().is_one_region() {
        last_iteration::correct_guess();
    }
}
