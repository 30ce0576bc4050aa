//! Reductions within a team: a tree of shuffles in each warp, then one over the warps' results.

use ferromp_gpu::{
    grid, shared,
    warp::{self, LaneMask, Shuffle},
};

use crate::{kernel, team::Team};

/// Larger values are not worth a copy of their code for each step of the tree.
const MOST_BYTES_UNROLLED: u64 = 64;
/// What the default block has on NVIDIA, and on AMD with waves of 64.
const FEW_WARPS: u32 = 4;

shared! {
    static WARP_RESULTS: [u64; (grid::MAX_BLOCK_SIZE / warp::MIN_SIZE) as usize];
}

/// The calling thread's copies of the variables being reduced. Each method passes them, a piece at a time, to
/// [`Route::carry`], so all threads on the route must call it.
pub trait Values {
    fn bytes(&self) -> u64;
    /// Combines what arrives into this thread's copies, if `wanted`.
    fn combine(&self, route: Route, wanted: bool);
    /// Replaces this thread's copies by what arrives.
    fn replace(&self, route: Route);
}

/// How values travel between threads.
#[derive(Clone, Copy)]
pub enum Route {
    /// From the lane `distance` above, among the first `lanes` of the warp.
    Down { distance: u32, lanes: u32 },
    /// A [`LaneMask::tree_step`] among the first `lanes` of the warp, which are 32 or 64.
    Tree { step: u32, lanes: u32 },
    /// From the first lane of warp `n` to thread `n` of the team. This moves eight bytes for two barriers, where
    /// the compiler's own copy between warps moves four.
    FromWarps(Team),
}

impl Route {
    /// Sends `piece` and returns what arrives.
    #[inline(always)]
    pub fn carry<T: Shuffle>(self, piece: T) -> T {
        match self {
            Self::Down { distance, lanes } => LaneMask::first(lanes).shuffle_down(piece, distance),
            Self::Tree { step, lanes } => LaneMask::first(lanes).tree_step(piece, step),
            Self::FromWarps(team) => gather_from_warps(team, piece),
        }
    }
}

#[inline(always)]
fn gather_from_warps<T: Shuffle>(team: Team, piece: T) -> T {
    let slot = |index: u32| WARP_RESULTS.as_ptr().cast::<u64>().wrapping_add(index as usize).cast::<T>();
    let thread = grid::thread_id();
    if thread & (warp::size() - 1) == 0 {
        // SAFETY: each warp has its own slot, and the last barrier of the previous piece is past.
        unsafe { slot(thread >> warp::size().trailing_zeros()).write(piece) };
    }
    team.aligned_barrier();
    // SAFETY: that warp wrote its slot before the barrier, and writes again only after the next.
    let arrived = if thread < team.warp_count() { unsafe { slot(thread).read() } } else { piece };
    team.aligned_barrier();
    arrived
}

/// Leaves the result in the first of the warp's first `lanes` lanes, which must all call this.
#[inline(always)]
fn within_lanes(values: &impl Values, lanes: u32) {
    let lane = grid::thread_id() & (warp::size() - 1);
    let mut distance = 1;
    while distance < lanes {
        values.combine(Route::Down { distance, lanes }, lane + distance < lanes);
        distance *= 2;
    }
}

/// The same for 32 or 64 lanes, where no step needs a test. What the other lanes compute is never used.
#[inline(always)]
fn within_32_or_64_lanes(values: &impl Values, lanes: u32) {
    let step = |step| values.combine(Route::Tree { step, lanes }, true);
    step(0);
    step(1);
    step(2);
    step(3);
    step(4);
    if lanes > warp::MIN_SIZE {
        step(5);
    }
}

/// The same for two to four lanes of the first warp, all of which must call this.
#[inline(always)]
fn within_few_lanes(values: &impl Values, lanes: u32) {
    let step = |step| Route::Tree { step, lanes: warp::size() };
    values.combine(step(0), grid::thread_id() + 1 < lanes);
    values.combine(step(1), lanes > 2);
}

/// Every member of the team must call this. Returns true to thread 0, which holds the result.
#[inline(always)]
pub fn within_team(team: Team, values: &impl Values) -> bool {
    if team == Team::ALONE {
        return true;
    }
    let (lanes, unrolls) = (team.lanes_in_own_warp(), values.bytes() <= MOST_BYTES_UNROLLED);
    if unrolls && (lanes == warp::size() || lanes == warp::MIN_SIZE) {
        // The maximum changes nothing, but makes a constant where a warp has 32 lanes.
        within_32_or_64_lanes(values, lanes.max(warp::MIN_SIZE));
    } else {
        within_lanes(values, lanes);
    }
    let warps = team.warp_count();
    if warps > 1 {
        values.replace(Route::FromWarps(team));
        // The first test implies the second, but the optimiser can often decide it.
        if unrolls && (kernel::block_fits_in(FEW_WARPS * warp::size()) || warps <= FEW_WARPS) {
            if team.thread() < warp::size() {
                within_few_lanes(values, warps);
            }
        } else if team.thread() < warps {
            within_lanes(values, warps);
        }
    }
    team.thread() == 0
}
