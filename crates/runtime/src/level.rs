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

    /// The low half of a thread id. It counts down, so that the outermost level has the bits of the -1 that
    /// `__kmpc_target_init` gives the main thread; the optimiser then knows a worker's level whatever that call chose.
    #[inline(always)]
    pub const fn thread_id(self) -> u16 {
        self.0.wrapping_neg()
    }

    #[inline(always)]
    pub fn of_thread_id(id: u16) -> Self {
        Self(id.wrapping_neg())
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
