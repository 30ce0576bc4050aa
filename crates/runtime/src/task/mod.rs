//! Explicit tasks.
//!
//! A task runs at once, on the thread that made it. Its earlier siblings are then all complete, so dependences,
//! `taskwait` and `taskgroup` need nothing, and a task reduction can use the original variable. The one exception
//! is a detached task whose event is not yet fulfilled; [`pending`] has what follows from that.

mod context;
mod pending;
mod record;
mod storage;
pub mod taskloop;

pub use context::{depth, in_explicit_task, in_final, may_use_workers};
use ferromp_gpu::shared;
pub use pending::{Dependence, Event};
pub use record::{Entry, Flags, Record, Task};

use crate::{
    feature::Hook,
    level::{Level, ThreadId},
};

shared! {
    /// Set by the first detached task: waits for the thread's tasks from a level inwards.
    static FINISH_PENDING: Hook;
}

#[inline(always)]
pub fn reset_team() {
    storage::reset_team();
    FINISH_PENDING.reset();
}

#[inline(always)]
pub fn reset_thread() {
    context::reset();
    storage::reset_thread();
}

/// Waits for every task that the calling thread has made in its region at `level`.
#[inline(always)]
pub fn finish_all(level: Level) {
    FINISH_PENDING.run(level);
}

/// For a thread that may make no more tasks in this kernel.
#[inline(always)]
pub fn end_thread(level: Level) {
    finish_all(level);
    storage::release(level);
}

#[inline(always)]
fn any_pending() -> bool {
    FINISH_PENDING.is_set() && storage::is_in_use() && !pending::is_empty()
}

impl Task {
    /// Lets the task stay incomplete after its body, until the event is fulfilled.
    #[inline(always)]
    pub fn detach(self) -> Event {
        extern "C" fn finish_pending(level: Level) {
            if any_pending() {
                pending::wait_for_level(level);
            }
        }

        FINISH_PENDING.set(finish_pending);
        Event::of(self)
    }

    /// Runs a task that has no dependences.
    #[inline(always)]
    pub fn submit(self, level: Level) {
        if !self.resubmit_if_running() {
            self.run(level);
            self.retire(level, &[]);
        }
    }

    /// Runs the task, now or once the tasks that it depends on are complete.
    #[inline(always)]
    pub fn submit_after(self, level: Level, dependences: &[Dependence]) {
        if any_pending() && pending::blocks(level, dependences) {
            pending::defer(self, level, dependences);
        } else {
            self.run(level);
            self.retire(level, dependences);
        }
    }

    /// The compiler runs the body of an undeferred task itself, between this and [`Self::end_inline`].
    #[inline(always)]
    pub fn begin_inline(self, level: Level) {
        self.keep_outer(self.enter(level));
    }

    #[inline(always)]
    pub fn end_inline(self, level: Level) {
        while self.take_resubmission() {
            self.entry()(ThreadId::at(level), self);
        }
        self.leave(level, self.flags(), self.outer());
        self.retire(level, &[]);
    }

    #[inline(always)]
    fn enter(self, level: Level) -> context::Outer {
        self.mark_running();
        context::enter(level, self.flags().contains(Flags::FINAL))
    }

    /// An untied task's body ends at each scheduling point, having submitted its own record again.
    #[inline(always)]
    fn run(self, level: Level) {
        // Read before the body, these are constants wherever the task was made in the same function.
        let (entry, flags, outer) = (self.entry(), self.flags(), self.enter(level));
        call_body(entry, level, self);
        while !flags.contains(Flags::TIED) && self.take_resubmission() {
            entry(ThreadId::at(level), self);
        }
        self.leave(level, flags, outer);
    }

    #[inline(always)]
    fn leave(self, level: Level, flags: Flags, outer: context::Outer) {
        self.destroy_privates(level, flags);
        if any_pending() {
            pending::orphan_children(level);
        }
        outer.restore();
    }

    #[inline(always)]
    fn retire(self, level: Level, dependences: &[Dependence]) {
        if FINISH_PENDING.is_set() && self.awaits_event() {
            pending::keep_until_fulfilled(self, level, dependences);
        } else {
            self.free();
        }
    }
}

#[inline(never)]
#[unsafe(link_section = "ferromp:inlines-target,alwaysinline")]
fn call_body(entry: Entry, level: Level, task: Task) {
    entry(ThreadId::at(level), task);
}

/// `taskwait`.
#[inline(always)]
pub fn wait_for_children(level: Level) {
    if any_pending() {
        pending::wait_for_children(level);
    }
}

/// Waits for the siblings that a task with these dependences would wait for.
#[inline(always)]
pub fn wait_for_dependences(level: Level, dependences: &[Dependence]) {
    if any_pending() {
        pending::wait_for_dependences(level, dependences);
    }
}

/// A task that does nothing, but passes these dependences on.
#[inline(always)]
pub fn submit_empty(level: Level, dependences: &[Dependence]) {
    extern "C" fn nothing(_: ThreadId, _: Task) -> i32 {
        0
    }

    if any_pending() {
        Task::allocate(Flags::TIED, size_of::<Record>(), 0, nothing).submit_after(level, dependences);
    }
}

/// `taskyield`.
#[inline(always)]
pub fn run_ready(level: Level) {
    if any_pending() {
        pending::advance(level);
    }
}

#[inline(always)]
pub fn begin_group(level: Level) {
    if any_pending() {
        pending::begin_group(level);
    }
}

#[inline(always)]
pub fn end_group(level: Level) {
    if any_pending() {
        pending::end_group(level);
    }
}
