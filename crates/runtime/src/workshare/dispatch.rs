//! Loops whose threads ask for one chunk at a time: dynamic, guided, runtime and ordered ones.
//!
//! No thread waits for another to start or leave a loop. The team keeps a ring of loops in progress, so a thread
//! can be several `nowait` loops ahead. A thread signs off a loop when it starts the next, and the last to do so makes
//! the slot ready for another. So a region with one loop only rewinds the ring.

use bitflags::bitflags;
use ferromp_gpu::{
    Atomic, Concurrent, PerThread, Scope, Uniform, clock, shared,
    warp::{self, LaneMask},
};

use super::{Chunk, Count, doacross, last_iteration, tickets};
use crate::{feature::Seen, level::Level, stop::stop, team::Team};

const RING_SIZE: u8 = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Static,
    Dynamic,
    Guided,
}

pub struct Loop<N> {
    pub kind: Kind,
    pub ordered: bool,
    pub first: N,
    /// The last index minus the first, or `None` without iterations.
    pub span: Option<N>,
    /// Zero for the kind's default.
    pub chunk: N,
}

pub enum Next<N> {
    /// Indices, and whether they end the loop.
    Run(Chunk<N>, bool),
    /// Run nothing and ask again. The value is an index above the loop's first.
    AskAgain(N),
    /// A team of one runs the loop in one piece.
    RunAll,
    Done,
}

#[repr(C)]
struct Slot {
    first: Uniform<u64>,
    span: Uniform<u64>,
    chunk: Uniform<u64>,
    next_ticket: Atomic<u32>,
    threads_gone: Atomic<u32>,
    kind: Uniform<u8>,
}

// SAFETY: every field is.
unsafe impl Concurrent for Slot {}

bitflags! {
    #[derive(Clone, Copy)]
    struct Progress: u8 {
        /// The number of loops that the thread has signed off, modulo 8.
        const LOOPS = 0x7;
        /// Has started another since.
        const HAS_SLOT = 0x8;
        /// Alone in a loop that it has not yet run.
        const WHOLE_LOOP_AHEAD = 0x10;
        /// The team's latest loop has no iterations, and no slot.
        const EMPTY = 0x20;
        const ORDERED = 0x40;
        /// Has a ticket whose turn has not come.
        const HOLDING = 0x80;
    }
}

shared! {
    static RING: [Slot; RING_SIZE as usize];
    /// For each slot with an ordered loop, the offset of the iteration that may enter its ordered region.
    static TURNS: [Atomic<u64>; RING_SIZE as usize];
    /// The number of loops that all threads have signed off.
    static LOOPS_DONE: Atomic<u32>;
    static STATIC_SEEN: Seen;
    static GUIDED_SEEN: Seen;
    static ORDERED_SEEN: Seen;
    static PROGRESS: PerThread<u8>;
    /// The thread's last ticket, in static and ordered loops.
    static TICKET: PerThread<u32>;
    /// The offset of the thread's iteration, in ordered loops.
    static ITERATION: PerThread<u64>;
}

impl Progress {
    #[inline(always)]
    fn current() -> Self {
        Self::from_bits_retain(PROGRESS.get())
    }

    #[inline(always)]
    fn make_current(self) {
        PROGRESS.set(self.bits());
    }

    #[inline(always)]
    fn after_loops(count: u8) -> Self {
        Self::from_bits_retain(count) & Self::LOOPS
    }

    #[inline(always)]
    fn slot(self) -> &'static Slot {
        &RING[usize::from(self.bits() % RING_SIZE)]
    }

    #[inline(always)]
    fn turn(self) -> &'static Atomic<u64> {
        &TURNS[usize::from(self.bits() % RING_SIZE)]
    }

    #[inline(always)]
    fn rewind_slot(self) {
        self.turn().set(0);
        self.slot().next_ticket.set(0);
    }

    #[inline(always)]
    fn wait_for_turn(self, iteration: u64) {
        while self.turn().load(Scope::Block) != iteration {
            clock::pause();
        }
        Scope::Block.acquire();
    }

    #[inline(always)]
    fn is_ordered(self) -> bool {
        ORDERED_SEEN.get() && self.contains(Self::ORDERED)
    }
}

impl Slot {
    #[inline(always)]
    fn is(&self, kind: Kind, seen: &Seen) -> bool {
        seen.get() && self.kind.get() == kind as u8
    }
}

/// Not a loop, which would put the barrier that follows out of the optimiser's sight.
#[inline(always)]
fn for_each_slot(action: impl Fn(Progress)) {
    action(Progress::after_loops(0));
    action(Progress::after_loops(1));
    action(Progress::after_loops(2));
    action(Progress::after_loops(3));
}

#[inline(always)]
pub fn reset_team() {
    for_each_slot(|progress| progress.slot().threads_gone.set(0));
    rewind_team();
    STATIC_SEEN.reset();
    GUIDED_SEEN.reset();
    ORDERED_SEEN.reset();
}

/// Forgets the loops of earlier regions. Call it between two regions' barriers, and [`reset_thread`] in each member.
#[inline(always)]
pub fn rewind_team() {
    for_each_slot(Progress::rewind_slot);
    LOOPS_DONE.set(0);
}

#[inline(always)]
pub fn reset_thread() {
    PROGRESS.set(0);
}

/// Every member of the team calls this with the same loop, and then [`next`] until that gives [`Next::Done`].
#[inline(always)]
pub fn start<N: Count>(level: Level, work: Loop<N>) {
    let (team, mut progress) = (Team::at(level), Progress::current());
    if level == Level::OUTERMOST {
        last_iteration::record(team == Team::ALONE);
    }
    if team == Team::ALONE {
        progress.set(Progress::WHOLE_LOOP_AHEAD, work.span.is_some());
        return progress.make_current();
    }
    let Some(span) = work.span else { return (progress | Progress::EMPTY).make_current() };
    progress =
        if progress.contains(Progress::HAS_SLOT) { move_on(team, progress) } else { Progress::empty() };

    let mut chunk = work.chunk;
    match work.kind {
        Kind::Static => {
            STATIC_SEEN.set();
            let threads = doacross::thread_count(team);
            let thread = doacross::member::<u32>(team).map_or(0, |member| member.id);
            TICKET.set(thread.wrapping_sub(threads));
            if chunk.is_zero() {
                chunk = (span / threads.max(1).into()).saturating_add(N::one());
            }
        }
        Kind::Dynamic => {}
        Kind::Guided => GUIDED_SEEN.set(),
    }
    let slot = progress.slot();
    slot.kind.set(work.kind as u8);
    slot.first.set(work.first.into());
    slot.span.set(span.into());
    slot.chunk.set(tickets::workable_size(span, chunk).into());
    if work.ordered {
        ORDERED_SEEN.set();
    }
    (progress | Progress::HAS_SLOT | if work.ordered { Progress::ORDERED } else { Progress::empty() })
        .make_current();
}

#[inline(always)]
pub fn next<N: Count>(level: Level) -> Next<N> {
    let (team, progress) = (Team::at(level), Progress::current());
    if team == Team::ALONE {
        (progress - Progress::WHOLE_LOOP_AHEAD).make_current();
        return if progress.contains(Progress::WHOLE_LOOP_AHEAD) { Next::RunAll } else { Next::Done };
    }
    if progress.contains(Progress::EMPTY) {
        return Next::Done;
    }
    let slot = progress.slot();
    let (first, span, size) =
        (N::truncate(slot.first.get()), N::truncate(slot.span.get()), N::truncate(slot.chunk.get()));
    let is_guided = slot.is(Kind::Guided, &GUIDED_SEEN);
    let chunk = doacross::member::<u32>(team).and_then(|member| {
        let ticket = take_ticket(progress, member.count);
        if is_guided {
            tickets::guided(span, size, member.count, ticket)
        } else {
            tickets::fixed(span, N::zero(), size, ticket)
        }
    });
    let Some(chunk) = chunk else { return Next::Done };
    let indices = Chunk { first: first.wrapping_add(&chunk.first), last: first.wrapping_add(&chunk.last) };
    if progress.is_ordered() && !admit(progress, chunk.first.into()) {
        return Next::AskAgain(indices.first);
    }
    if chunk.last == span {
        last_iteration::record(true);
    }
    Next::Run(indices, chunk.last == span)
}

#[inline(always)]
fn take_ticket(progress: Progress, threads: u32) -> u32 {
    if progress.is_ordered() && progress.contains(Progress::HOLDING) {
        return TICKET.get();
    }
    let is_static = progress.slot().is(Kind::Static, &STATIC_SEEN);
    let ticket = if is_static { TICKET.get().wrapping_add(threads) } else { draw_ticket(progress) };
    if is_static || progress.is_ordered() {
        TICKET.set(ticket);
    }
    ticket
}

/// The lanes that are here together and in the same loop, so that one atomic serves them all.
#[inline(always)]
fn companions(progress: Progress) -> LaneMask {
    let lanes = LaneMask::active();
    if warp::LOCK_STEP {
        return lanes;
    }
    // On NVIDIA, lanes that are in different loops can meet here. Each loop in progress has its own slot.
    let agreeing_on = |bit: u8| {
        let own = progress.bits() & bit != 0;
        lanes.ballot(own).0 as u32 ^ if own { 0 } else { lanes.0 as u32 }
    };
    LaneMask((agreeing_on(1) & agreeing_on(2)).into())
}

/// Neighbouring lanes get neighbouring chunks.
#[inline(always)]
fn draw_ticket(progress: Progress) -> u32 {
    let lanes = companions(progress);
    let first = if lanes.rank() == 0 {
        progress.slot().next_ticket.fetch_add(lanes.count(), Scope::Block)
    } else {
        0
    };
    lanes.broadcast(first) + lanes.rank()
}

/// Signs off the thread's last loop, and waits until the next slot is free.
#[inline(always)]
fn move_on(team: Team, progress: Progress) -> Progress {
    let (slot, lanes) = (progress.slot(), companions(progress));
    lanes.sync();
    if lanes.rank() == 0 {
        Scope::Block.release();
        if slot.threads_gone.fetch_add(lanes.count(), Scope::Block) + lanes.count() == team.size() {
            Scope::Block.acquire();
            slot.threads_gone.set(0);
            progress.rewind_slot();
            Scope::Block.release();
            LOOPS_DONE.fetch_add(1, Scope::Block);
        }
    }
    let loops = progress.bits().wrapping_add(1);
    while Progress::after_loops(loops.wrapping_sub(LOOPS_DONE.load(Scope::Block) as u8)).bits() >= RING_SIZE {
        clock::pause();
    }
    Scope::Block.acquire();
    Progress::after_loops(loops)
}

/// Whether the thread may start its chunk of an ordered loop. A lane in lock step must not wait inside the loop's
/// body for another of its wave, so it holds its ticket until its turn has come.
#[inline(always)]
fn admit(progress: Progress, iteration: u64) -> bool {
    ITERATION.set(iteration);
    let admitted = !warp::LOCK_STEP || progress.turn().load(Scope::Block) == iteration;
    if admitted { progress - Progress::HOLDING } else { progress | Progress::HOLDING }.make_current();
    admitted
}

/// Waits until all earlier iterations of the ordered loop have ended.
#[inline(always)]
pub fn enter_ordered(level: Level) {
    if Team::at(level) != Team::ALONE {
        let progress = Progress::current();
        if !progress.is_ordered() {
            stop(
                c"an ordered region is in a loop that was compiled without its ordered clause, as flang does",
            );
        }
        progress.wait_for_turn(ITERATION.get());
    }
}

/// Ends an iteration of an ordered loop, whether or not it entered an ordered region.
#[inline(always)]
pub fn end_iteration(level: Level) {
    let progress = Progress::current();
    if Team::at(level) != Team::ALONE && progress.is_ordered() {
        let iteration = ITERATION.get();
        progress.wait_for_turn(iteration);
        Scope::Block.release();
        progress.turn().store(iteration + 1, Scope::Block);
        ITERATION.set(iteration + 1);
    }
}
