//! The `critical` construct.
//!
//! clang asks which lanes of the warp have come to it, then for the thread's number and the block's size, and counts
//! up to that size, letting each thread in at its own number. We answer with the place in line and the line's length,
//! so that no turn is empty and the line queues once for the whole device. flang does none of this.

use core::num::NonZero;

use bitflags::bitflags;
use ferromp_gpu::{Atomic, PerThread, Scope, Shared, Uniform, clock, shared, warp::LaneMask};

use super::sections::lanes_would_block_each_other;
use crate::{invariant, stop::stop};

/// For each line ahead in the queue. A line takes several times as long, so a waiter does not sleep past its turn.
const PAUSES_PER_LINE: u32 = 2;

bitflags! {
    #[derive(Clone, Copy)]
    struct Place: u8 {
        const AFTER_ANOTHER = 1;
        const BEFORE_ANOTHER = 2;
        /// The place is for the construct that the thread entered last, and has not left.
        const TAKEN = 4;
    }
}

shared! {
    /// Empty but from [`line_up`] until the thread leaves a construct.
    static PLACE: PerThread<u8>;
    /// The answers that clang is about to ask for, counted from one. Kept apart from the place, they are optimised away.
    static TURN: PerThread<u8>;
    static TURNS: PerThread<u8>;
}

impl Place {
    #[inline(always)]
    fn current() -> Self {
        Self::from_bits_retain(PLACE.get())
    }
}

#[inline(always)]
pub fn reset_thread() {
    PLACE.set(0);
    TURN.set(0);
    TURNS.set(0);
}

/// Returns the lanes that will take turns with the caller.
#[inline(always)]
pub fn line_up() -> LaneMask {
    let lanes = LaneMask::active();
    let (turn, turns) = (lanes.rank() + 1, lanes.count());
    // SAFETY: the caller is one of the lanes, and a warp has at most 64.
    unsafe { invariant!(turn <= 64 && turns > 0) };
    let mut place = Place::empty();
    place.set(Place::AFTER_ANOTHER, turn > 1);
    place.set(Place::BEFORE_ANOTHER, turn < turns);
    PLACE.set(place.bits());
    TURN.set(turn as u8);
    TURNS.set(turns as u8);
    lanes
}

#[inline(always)]
fn take(answer: &Shared<PerThread<u8>>) -> Option<u32> {
    let value = NonZero::new(answer.get())?;
    answer.set(0);
    Some(value.get().into())
}

/// The caller's place in line, from zero, if it has just lined up.
#[inline(always)]
pub fn take_turn() -> Option<u32> {
    take(&TURN).map(|turn| turn - 1)
}

/// The length of the caller's line, if it has just lined up.
#[inline(always)]
pub fn take_turns() -> Option<u32> {
    take(&TURNS)
}

/// The start of the 32 zeroed bytes that the compiler makes for each name. Lines go in in the order of their tickets.
#[repr(C)]
pub struct Critical {
    next_ticket: Atomic<u32>,
    ticket_inside: Atomic<u32>,
    /// That of the thread that is inside. A construct nested in this one wipes the thread's own copy.
    place: Uniform<u8>,
}

impl Critical {
    #[inline(always)]
    pub fn enter(&self) {
        let place =
            Some(Place::current()).filter(|place| !place.contains(Place::TAKEN)).unwrap_or(Place::empty());
        reset_thread();
        if !place.contains(Place::AFTER_ANOTHER) {
            self.queue();
        }
        self.place.set(place.bits());
        PLACE.set((place | Place::TAKEN).bits());
    }

    #[inline(always)]
    fn queue(&self) {
        if lanes_would_block_each_other() {
            stop(
                c"several lanes of one AMD wave enter a critical construct together, and would wait for ever",
            );
        }
        let ticket = self.next_ticket.fetch_add(1, Scope::Device);
        while let Some(ahead) =
            NonZero::new(ticket.wrapping_sub(self.ticket_inside.load_acquire(Scope::Device)))
        {
            for _ in 0..(ahead.get() - 1) * PAUSES_PER_LINE {
                clock::pause();
            }
        }
    }

    #[inline(always)]
    pub fn leave(&self) {
        let own = Place::current();
        let place = if own.contains(Place::TAKEN) { own } else { Place::from_bits_retain(self.place.get()) };
        PLACE.set(0);
        if !place.contains(Place::BEFORE_ANOTHER) {
            Scope::Device.release();
            self.ticket_inside.fetch_add(1, Scope::Device);
        }
    }
}
