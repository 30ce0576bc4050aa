//! Mutual exclusion and broadcast.

pub mod copyprivate;
pub mod critical;
pub mod lock;
mod mutex;
pub mod sections;

use crate::{level::Level, task, team::Team};

/// OpenMP's barrier, which also waits for the team's tasks.
#[inline(always)]
pub fn barrier(level: Level) {
    task::finish_all(level);
    Team::meet_at(level, Team::barrier);
}
