//! Parallel regions.

use core::{ffi::c_void, mem::MaybeUninit};

use ferromp_gpu::{barrier::WholeBlock, grid, warp};

use crate::{
    icv::{self, Icvs},
    kernel::{self, Mode},
    level::Level,
    stop::stop,
    task,
    team::Team,
    workers::{self, Wrapper},
    workshare::{dispatch, last_iteration},
};

/// A variable that a region uses: its address, or its value if that is small.
pub type Capture = MaybeUninit<*mut c_void>;

/// 128 variables, and room for the loop bounds and array sizes that the compiler adds.
pub const MAX_CAPTURES: usize = 136;

#[inline(always)]
pub fn check_capture_count(count: usize) {
    if count > MAX_CAPTURES {
        stop(c"a parallel region captures more than 136 variables; gather some in a struct");
    }
}

/// The code of a region.
pub trait Body {
    fn call(self, level: Level, captures: &[Capture]);
}

pub struct Region<'a, B> {
    /// The `if` clause.
    pub parallel: bool,
    pub num_threads: Option<u32>,
    pub body: B,
    /// flang gives none, and keeps its captures on the stack, where no other thread can read them.
    pub wrapper: Option<Wrapper>,
    /// At most [`MAX_CAPTURES`].
    pub captures: &'a [Capture],
}

impl<B: Body> Region<'_, B> {
    /// Runs the region. At [`Level::OUTSIDE`], every thread that runs the user's code must call this.
    #[inline(always)]
    pub fn run(self, level: Level) {
        let mode = Mode::current();
        let mut takes_part = true;
        let mut block = None;
        if level == Level::OUTSIDE && mode.is_spmd() {
            let team = team_in_block(self.wanted_threads());
            takes_part = team.includes_caller();
            // flang also gives this mode to kernels with code around their loop. It never passes two captures, and
            // clang's combined loops always do.
            block = start_in_block(team, mode.is_one_region() && self.captures.len() > 1);
            team.make_outermost();
        } else if level == Level::OUTSIDE {
            let threads = self.wanted_threads().min(workers::count());
            match self.wrapper {
                Some(wrapper) if threads > 1 && task::may_use_workers() => {
                    return workers::run(Team::first(threads), wrapper, self.captures);
                }
                _ => Team::ALONE.make_outermost(),
            }
        }
        // One call of the body serves every case, so that it is inlined once.
        if takes_part {
            let icvs = Icvs::current();
            let inner = level.deeper();
            inner.make_current();
            self.body.call(inner, self.captures);
            task::finish_all(inner);
            level.make_current();
            icvs.make_current();
        }
        if let Some(block) = block {
            kernel::sync_outside(block);
        }
    }

    #[inline(always)]
    fn wanted_threads(&self) -> u32 {
        if self.parallel && icv::max_active_levels() > 0 {
            self.num_threads.or_else(icv::requested_threads).unwrap_or(grid::MAX_BLOCK_SIZE)
        } else {
            1
        }
    }
}

/// A team within one warp counts as narrow even if it turns out to fill its block, so that its barriers need no test.
#[inline(always)]
fn team_in_block(wanted: u32) -> Team {
    if wanted <= warp::size() && wanted < kernel::block_size_bound() {
        Team::first(wanted.min(grid::block_size()).max(1))
    } else if kernel::block_fits_in(wanted) {
        Team::BLOCK
    } else {
        Team::first(wanted)
    }
}

/// Starts an outermost region in SPMD mode. Returns the barrier that must end it, if any: a region that is the
/// whole kernel and has the whole block has nothing to wait for on either side.
#[inline(always)]
fn start_in_block(team: Team, is_whole_kernel: bool) -> Option<WholeBlock> {
    if team != Team::BLOCK {
        last_iteration::record(false);
        if grid::thread_id() == 0 {
            Team::prepare_barrier();
        }
    } else if is_whole_kernel {
        return None;
    }
    // SAFETY: in SPMD mode all threads run the code outside parallel regions, with the same values.
    let block = unsafe { WholeBlock::assume() };
    dispatch::rewind_team();
    block.sync();
    dispatch::reset_thread();
    Some(block)
}
