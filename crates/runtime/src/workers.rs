//! Generic mode: one main thread runs the kernel and hands its parallel regions to waiting workers.
//!
//! The main thread has the block's last warp to itself, as the lanes of an AMD wave cannot wait for each other.
//! OpenMPOpt may replace [`serve`] by a loop of its own, which fixes the protocol: a block barrier, the region,
//! and another block barrier.

use ferromp_gpu::{barrier, grid, shared, warp};

use crate::{
    debug::trace,
    icv::Icvs,
    invariant,
    level::{Level, ThreadId},
    parallel::{Capture, MAX_CAPTURES},
    task,
    team::Team,
    workshare::dispatch,
};

/// How a worker enters a region. It may be a token that only OpenMPOpt's loop understands, and then must not be
/// called.
pub type Wrapper = unsafe extern "C" fn(unused: u16, thread: ThreadId);

shared! {
    /// `None` ends the workers. The main thread writes these two only while the workers wait for a region.
    static WRAPPER: Option<Wrapper>;
    static CAPTURES: [Capture; MAX_CAPTURES];
}

/// Workers are the first threads of the block. The host adds a warp to the thread limit for the main thread.
#[inline(always)]
pub fn count() -> u32 {
    grid::block_size().saturating_sub(warp::size())
}

#[inline(always)]
pub fn main_thread() -> u32 {
    (grid::block_size() - 1) & !(warp::size() - 1)
}

#[inline(always)]
pub fn is_main_thread() -> bool {
    grid::thread_id() == main_thread()
}

/// The main thread calls this to have `team` run a region, and returns when it has.
#[inline(always)]
pub fn run(team: Team, wrapper: Wrapper, captures: &[Capture]) {
    team.make_outermost();
    Team::prepare_barrier();
    dispatch::rewind_team();
    // SAFETY: the workers are waiting at the barrier below; the caller has checked the number of captures.
    unsafe {
        invariant!(captures.len() <= MAX_CAPTURES);
        WRAPPER.as_ptr().write(Some(wrapper));
        self::captures().copy_from_nonoverlapping(captures.as_ptr(), captures.len());
    }
    barrier::sync_block();
    barrier::sync_block();
}

/// The main thread calls this to end the workers. `last_look` runs just before they see that.
#[inline(always)]
pub fn dismiss(last_look: impl FnOnce()) {
    // SAFETY: the workers are waiting at the barrier below, or have ended.
    unsafe { WRAPPER.as_ptr().write(None) };
    last_look();
    barrier::sync_block();
}

/// A worker calls this after the first barrier. Gives the region, and whether this worker takes part.
#[inline(always)]
pub fn accept() -> Option<(Wrapper, bool)> {
    trace::follow_first_worker();
    // SAFETY: the main thread wrote this before the barrier, and waits until the region ends.
    let wrapper = unsafe { WRAPPER.as_ptr().read() }?;
    dispatch::reset_thread();
    Some((wrapper, Team::at(Level::OUTERMOST).includes_caller()))
}

/// A worker that took part calls this before the second barrier.
#[inline(always)]
pub fn finish_region() {
    task::end_thread(Level::OUTERMOST);
    Icvs::inherit();
    trace::follow_main_thread();
}

/// Where a wrapper finds the captured variables of its region.
#[inline(always)]
pub fn captures() -> *mut Capture {
    CAPTURES.as_ptr().cast()
}

/// A worker's whole life.
#[inline(always)]
pub fn serve() {
    loop {
        barrier::sync_block();
        let Some((wrapper, takes_part)) = accept() else { return };
        if takes_part {
            // SAFETY: wrappers are tokens only in kernels that do not use this loop.
            unsafe { wrapper(0, ThreadId::WORKER) };
            finish_region();
        }
        barrier::sync_block();
    }
}
