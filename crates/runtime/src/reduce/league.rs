//! Reductions across teams, through a buffer of slots that the host gives each launch.
//!
//! ```text
//! feeders     0, 1, 2, ...   each adds its value to slot `team % slots`, after the team before it there
//! combiners   the last few   wait for the feeders and fold the slots; the very last holds the result
//! idle teams  any after      ran none of the user's code, and take no part
//! ```
//!
//! A team of many threads folds the slots in parallel, and is the only combiner. Where each team has one thread to
//! offer, several teams share that work. A team waits only for teams with lower numbers, which have started.

use ferromp_gpu::{Atomic, Scope, clock, grid};

use super::{Values, within_team};
use crate::{
    kernel::{self, Mode},
    level::Level,
    team::Team,
    workshare::default_chunk,
};

/// The square root of the 1024 slots that the compilers ask for, which makes the two folds equally long.
const MOST_COMBINERS: u32 = 32;
/// Folding this many slots takes about as long as handing a result to another team.
const TEAMS_PER_COMBINER: u32 = 16;

/// Four slots of larger values would set the kernel's register count.
const MOST_BYTES_BY_FOURS: u64 = 16;

/// The launch's buffer, seen from the calling thread's copies of the variables.
pub trait Slots {
    fn count(&self) -> u32;
    /// How many teams have written their slot; zero at the start of the launch.
    fn teams_done(&self) -> &Atomic<u32>;
    fn write_to(&self, slot: u32);
    fn combine_into(&self, slot: u32);
    fn combine_from(&self, slot: u32);
}

/// Every thread that runs the code at the current level must call this, in every team. Returns true to the one
/// thread that holds the result.
#[inline(always)]
pub fn across_teams(values: &impl Values, slots: &impl Slots) -> bool {
    // Thread 0 is about to fold into the team's copy, which the other threads may still be reading.
    kernel::before_guarded_store();
    let mode = Mode::current();
    let team = if mode.is_one_region() {
        // Each thread has its own copies. flang calls this inside the region, and clang after it.
        if Level::current() == Level::OUTSIDE { Team::BLOCK } else { Team::current() }
    } else if mode.is_spmd() && grid::thread_id() != 0 {
        return false;
    } else {
        Team::ALONE
    };
    let (own, slot_count) = (grid::block_id(), slots.count().max(1));
    let (teams, combiners) = if team == Team::ALONE {
        // Each of several combiners would need the exact number of busy teams, so all teams take part.
        let teams = grid::block_count();
        (teams, (teams / TEAMS_PER_COMBINER).clamp(1, MOST_COMBINERS).min(slot_count))
    } else {
        (default_chunk::busy_teams(), 1)
    };
    if own >= teams {
        return false;
    }
    let feeders = teams - combiners;
    let is_last = own == teams - 1;

    if own >= feeders {
        wait_for(slots, feeders);
        let (first, stride) = (own - feeders + team.thread(), combiners * team.size());
        fold(values, slots, first, stride, feeders.min(slot_count));
    }
    if is_last && combiners > 1 {
        wait_for(slots, teams - 1);
        fold(values, slots, 0, 1, combiners - 1);
    }
    let holds_result = within_team(team, values);
    if holds_result && !is_last {
        if own >= feeders {
            slots.write_to(own - feeders);
        } else if own < slot_count {
            slots.write_to(own);
        } else {
            // No team passes this until all earlier rounds over the slots are done, so the count proves that they are.
            wait_for(slots, own - own % slot_count);
            slots.combine_into(own % slot_count);
        }
        Scope::Device.release();
        slots.teams_done().fetch_add(1, Scope::Device);
    }
    holds_result && is_last
}

#[inline(always)]
fn wait_for(slots: &impl Slots, teams: u32) {
    while slots.teams_done().load_acquire(Scope::Device) < teams {
        clock::pause();
    }
}

/// Has four loads in flight where the values are small.
#[inline(always)]
fn fold(values: &impl Values, slots: &impl Slots, mut slot: u32, stride: u32, end: u32) {
    while values.bytes() <= MOST_BYTES_BY_FOURS && slot + 3 * stride < end {
        slots.combine_from(slot);
        slots.combine_from(slot + stride);
        slots.combine_from(slot + 2 * stride);
        slots.combine_from(slot + 3 * stride);
        slot += 4 * stride;
    }
    while slot < end {
        slots.combine_from(slot);
        slot += stride;
    }
}
