//! Static loops: clang's, which ask for their bounds, and flang's, which pass their body.

use core::ffi::c_void;

use ferromp_gpu::grid;
use ferromp_runtime::{
    debug::check,
    team::Team,
    workshare::{self, Chunking, Count, Iterations, Member, Share, driven},
};

use crate::{
    index::{
        Index,
        schedule::{self, ACROSS_TEAMS, DISTRIBUTE_STATIC, MODIFIERS, STATIC},
    },
    types::{Location, ThreadId},
};

/// The variables of a compiled loop: all its iterations on the way in, and the caller's share on the way out. The
/// compilers always count up by one.
struct Bounds<'a, T> {
    runs_last: &'a mut i32,
    lower: &'a mut T,
    upper: &'a mut T,
    stride: &'a mut T,
}

impl<T: Index> Bounds<'_, T> {
    #[inline(always)]
    fn narrow(
        self,
        schedule: i32,
        chunk: T,
        share: impl FnOnce(Iterations<T::Bits>, Chunking<T::Bits>, &mut i32) -> Share<T::Bits>,
    ) {
        let (lower, upper) = (*self.lower, *self.upper);
        let iterations =
            Iterations { first: lower.to_bits(), span: upper.above(lower), headroom: T::MAX.above(upper) };
        let chunking = match schedule & !MODIFIERS {
            STATIC | DISTRIBUTE_STATIC => Chunking::Even,
            _ => Chunking::Of(chunk.to_count()),
        };
        let share = share(iterations, chunking, self.runs_last);
        *self.stride = T::from_bits(share.stride);
        // The compilers never pass an empty loop. Chunks of one would start past its end, so they need no test.
        if lower <= upper || chunking == Chunking::Of(1.into()) {
            (*self.lower, *self.upper) = (T::from_bits(share.lower), T::from_bits(share.upper));
        }
        if lower > upper {
            *self.runs_last = 0;
        }
    }
}

/// How many chunks of `size` the iterations from `lower` to `upper` make.
#[inline(always)]
fn chunks<T: Into<i128>>((lower, upper): (T, T), size: T) -> u64 {
    let count = |number: i128, least| number.clamp(least, u64::MAX.into()) as u64;
    count(upper.into() - lower.into() + 1, 0).div_ceil(count(size.into(), 1))
}

/// The calling thread's share of a loop with the schedule [`ACROSS_TEAMS`].
#[inline(always)]
fn across_teams<N: Count>(
    team: Team,
    iterations: Iterations<N>,
    chunking: Chunking<N>,
    runs_last: &mut i32,
) -> Share<N> {
    // A grid may have more threads than the index type counts. Those beyond it get no iterations.
    let threads_before = |teams: u32, more: u32| {
        N::truncate((u64::from(teams) * u64::from(team.size()) + u64::from(more)).min(N::max_value().into()))
    };
    let thread =
        Member::new(threads_before(grid::block_id(), team.thread()), threads_before(grid::block_count(), 0));
    let share =
        if thread.id < thread.count { iterations.share(chunking, thread) } else { iterations.nothing() };
    *runs_last = share.last_chunk.is_some().into();
    share
}

type Body<T> = extern "C" fn(index: T, argument: *mut c_void);

macro_rules! for_index_types {
    ($($index:ty: $for_init:ident $distribute_init:ident $for:ident $distribute:ident $combined:ident;)*) => {$(
        export! {
            #[trace(
                schedule = schedule::Named(schedule), lower = *lower, upper = *upper,
                chunk = schedule::has_chunks(schedule).then_some(chunk)
            )]
            fn $for_init(
                location: Location, thread: ThreadId, schedule: i32, runs_last: &mut i32,
                lower: &mut $index, upper: &mut $index, stride: &mut $index, _step: $index, chunk: $index,
            ) {
                let whole = (*lower, *upper);
                if cfg!(feature = "llvm-23") && schedule & !MODIFIERS == ACROSS_TEAMS {
                    let team = Team::at(thread.level());
                    check::chunks_per_team(location, move || chunks(whole, 1).div_ceil(team.size().max(1).into()));
                    let bounds = Bounds { runs_last, lower, upper, stride };
                    return bounds.narrow(schedule, chunk, |all, chunking, last| across_teams(team, all, chunking, last));
                }
                check::iterations_per_thread(location, move || chunks(whole, 1));
                Bounds { runs_last, lower, upper, stride }.narrow(schedule, chunk, |iterations, chunking, runs_last| {
                    workshare::for_static(thread.level(), iterations, chunking, runs_last)
                });
            }

            #[trace(
                schedule = schedule::Named(schedule), lower = *lower, upper = *upper,
                chunk = schedule::has_chunks(schedule).then_some(chunk)
            )]
            fn $distribute_init(
                location: Location, thread: ThreadId, schedule: i32, runs_last: &mut i32,
                lower: &mut $index, upper: &mut $index, stride: &mut $index, _step: $index, chunk: $index,
            ) {
                let whole = (*lower, *upper);
                check::chunks_per_team(location, move || chunks(whole, if schedule::has_chunks(schedule) { chunk } else { 1 }));
                Bounds { runs_last, lower, upper, stride }.narrow(schedule, chunk, |iterations, chunking, runs_last| {
                    workshare::distribute(thread.level(), iterations, chunking, runs_last)
                });
            }

            /// The last argument promises at most one iteration for each thread. It is not always kept.
            #[trace(trips)]
            fn $for(
                location: Location, body: Body<$index>, argument: *mut c_void,
                trips: $index, _threads: $index, chunk: $index, _: u8,
            ) {
                check::iterations_per_thread(location, move || trips as u64);
                let thread = Member::of_team(Team::current());
                driven::run(trips.to_count(), chunk.to_count(), thread, |index| body(index as $index, argument));
            }

            #[trace(trips)]
            fn $distribute(
                location: Location, body: Body<$index>, argument: *mut c_void, trips: $index, chunk: $index, _: u8,
            ) {
                check::chunks_per_team(location, move || trips as u64);
                let team = Member::of_league();
                driven::run(trips.to_count(), chunk.to_count(), team, |index| body(index as $index, argument));
            }

            #[trace(trips)]
            fn $combined(
                location: Location, body: Body<$index>, argument: *mut c_void,
                trips: $index, _threads: $index, team_chunk: $index, thread_chunk: $index, _: u8,
            ) {
                let chunks = move || (trips as u64).div_ceil(Team::current().size().max(1).into());
                check::chunks_per_team(location, chunks);
                let team = (team_chunk.to_count(), Member::of_league());
                let thread = (thread_chunk.to_count(), Member::of_team(Team::current()));
                driven::run_combined(trips.to_count(), team, thread, |index| body(index as $index, argument));
            }
        }
    )*};
}

for_index_types! {
    i32: __kmpc_for_static_init_4 __kmpc_distribute_static_init_4
        __kmpc_for_static_loop_4 __kmpc_distribute_static_loop_4 __kmpc_distribute_for_static_loop_4;
    u32: __kmpc_for_static_init_4u __kmpc_distribute_static_init_4u
        __kmpc_for_static_loop_4u __kmpc_distribute_static_loop_4u __kmpc_distribute_for_static_loop_4u;
    i64: __kmpc_for_static_init_8 __kmpc_distribute_static_init_8
        __kmpc_for_static_loop_8 __kmpc_distribute_static_loop_8 __kmpc_distribute_for_static_loop_8;
    u64: __kmpc_for_static_init_8u __kmpc_distribute_static_init_8u
        __kmpc_for_static_loop_8u __kmpc_distribute_static_loop_8u __kmpc_distribute_for_static_loop_8u;
}

export! {
    fn __kmpc_for_static_fini(_: Location, _: ThreadId) {}

    fn __kmpc_distribute_static_fini(_: Location, _: ThreadId) {
        workshare::end_distribute();
    }
}
