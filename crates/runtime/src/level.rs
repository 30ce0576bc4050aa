//! How deep in parallel regions a thread is.

use ferromp_gpu::{PerThread, shared};

use crate::team::Team;

shared! {
    static LEVEL: PerThread<u16>;
}

/// The number of enclosing parallel regions. Only the outermost can have more than one thread.
///
/// The compiler carries this for us, in the thread id that it hands back to most entry points. The copy in shared
/// memory is for the calls that take no id, and is deleted from a kernel that makes none.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd)]
#[repr(transparent)]
pub struct Level(pub u16);

impl Level {
    pub const OUTSIDE: Self = Self(0);
    pub const OUTERMOST: Self = Self(1);

    #[inline(always)]
    pub fn current() -> Self {
        Self(LEVEL.get())
    }

    #[inline(always)]
    pub fn make_current(self) {
        LEVEL.set(self.0);
    }

    /// No GPU has the stack for 2^16 levels.
    #[inline(always)]
    pub fn deeper(self) -> Self {
        Self(self.0.saturating_add(1))
    }

    /// The team of the enclosing region at `depth`, if there is one.
    #[inline(always)]
    pub fn ancestor(self, depth: i32) -> Option<Team> {
        u16::try_from(depth).ok().map(Self).filter(|&ancestor| ancestor <= self).map(Team::at)
    }

    /// Whether an enclosing region has more than one thread.
    #[inline(always)]
    pub fn is_active(self) -> bool {
        self != Self::OUTSIDE && Team::at(Self::OUTERMOST).size() > 1
    }
}

/// What the compiler takes for a thread's id. It only ever hands the value back, so we keep the [`Level`] in its low
/// half. That counts down, so that the optimiser finds [`Level::OUTERMOST`] in each result of `__kmpc_target_init`.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct ThreadId(i32);

impl ThreadId {
    /// The result for a thread that runs the user's code, which never passes it on.
    pub const MAIN: Self = Self(-1);
    /// A worker's, which is below any worker count that OpenMPOpt's loop may compare it with.
    pub const WORKER: Self = Self(i32::MIN | Self::at(Level::OUTERMOST).0);
    /// The result for a thread with nothing to do, which is above any such count.
    pub const IDLE: Self = Self(i32::MAX);

    #[inline(always)]
    pub const fn at(level: Level) -> Self {
        Self(level.0.wrapping_neg() as i32)
    }

    #[inline(always)]
    pub fn level(self) -> Level {
        Level((self.0 as u16).wrapping_neg())
    }
}
