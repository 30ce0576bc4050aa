//! The size of a team's chunk in `distribute parallel for` without `dist_schedule`.
//!
//! clang runs a parallel region, reduction and all, for each chunk, and asks for chunks of one iteration for each
//! thread. A kernel that reduces is better served by one long chunk for each team. The request looks like a user's
//! own, but only this one comes right after a call that asks for the block size.

use ferromp_gpu::{PerThread, Uniform, grid, shared};

use super::{Chunking, Count, Iterations, Member};
use crate::kernel;

shared! {
    static ASKED_FOR_BLOCK_SIZE: PerThread<u8>;
    static IDLE_TEAMS: Uniform<u32>;
}

#[inline(always)]
pub fn reset_team() {
    IDLE_TEAMS.set(0);
}

#[inline(always)]
pub fn reset_thread() {
    ASKED_FOR_BLOCK_SIZE.set(0);
}

#[inline(always)]
pub fn note_block_size_query() {
    ASKED_FOR_BLOCK_SIZE.set(1);
}

/// How many teams, from the first, have run any of the user's code. Only the last of those gets the exact number;
/// the others learn just that they are before it, or after.
#[inline(always)]
pub fn busy_teams() -> u32 {
    grid::block_count() - IDLE_TEAMS.get()
}

/// Longer chunks leave the last teams without one.
#[inline(always)]
fn note_idle_teams<N: Count>(span: N, chunk: N, team: N) {
    let teams_after = grid::block_count() - grid::block_id() - 1;
    IDLE_TEAMS.set(match team.checked_mul(&chunk).and_then(|start| span.checked_sub(&start)) {
        None => teams_after + 1,
        Some(rest) if rest < chunk => teams_after,
        Some(_) => 0,
    });
}

/// For the one `distribute` loop of a kernel that is one region. A whole number of blocks keeps accesses aligned.
#[inline(always)]
pub fn improve<N: Count>(chunking: Chunking<N>, iterations: Iterations<N>, team: Member<N>) -> Chunking<N> {
    match chunking {
        Chunking::Of(block) if kernel::reduces_across_teams() && ASKED_FOR_BLOCK_SIZE.get() != 0 => {
            let threads = block.checked_mul(&team.count).unwrap_or(N::max_value());
            // Teams beyond those that the GPU holds at once would add reductions, and no speed.
            let round = grid::most_resident_threads().map_or(threads, |most| threads.min(most.into()));
            if round > iterations.span {
                return chunking;
            }
            let rounds = iterations.span / round.max(N::one()) + N::one();
            let Some(chunk) = block.checked_mul(&rounds) else { return chunking };
            note_idle_teams(iterations.span, chunk, team.id);
            Chunking::Of(chunk)
        }
        _ => chunking,
    }
}
