//! Kernel entry and exit, and the facts that hold for a whole launch.
//!
//! Every thread stores each fact itself, so none needs a barrier before it reads. A kernel stores one constant
//! in each, which the optimiser puts in place of the loads.

use bitflags::bitflags;
use ferromp_gpu::{
    Uniform,
    barrier::{self, WholeBlock},
    grid, shared,
};

use crate::{
    icv::Icvs,
    level::Level,
    memory::locals,
    sync::{critical, lock},
    task, workers, workshare,
};

bitflags! {
    /// Which threads run the code outside parallel regions.
    #[derive(Clone, Copy, PartialEq, Eq)]
    #[repr(transparent)]
    pub struct Mode: u8 {
        /// The kernel was written for one main thread, with the rest waiting for work.
        const GENERIC = 1;
        /// Every thread runs it. With `GENERIC`, the compiler has made thread 0 do its stores.
        const SPMD = 2;
    }
}

shared! {
    static MODE: Uniform<u8>;
    static BLOCK_SIZE_BOUND: Uniform<u32>;
    static REDUCES_ACROSS_TEAMS: Uniform<u8>;
    static LAUNCH: Uniform<*mut ()>;
}

impl Mode {
    #[inline(always)]
    pub fn current() -> Self {
        Self::from_bits_retain(MODE.get())
    }

    #[inline(always)]
    pub fn is_spmd(self) -> bool {
        self.contains(Self::SPMD)
    }

    /// Whether the kernel is one parallel construct, with no code of the user's before or after it. Each thread
    /// then has its own copy of the variables that belong to the team.
    #[inline(always)]
    pub fn is_one_region(self) -> bool {
        self.is_spmd() && !self.contains(Self::GENERIC)
    }
}

/// What the compiler and the host know of a launch.
pub struct Kernel {
    pub mode: Mode,
    /// False where OpenMPOpt has put a loop of its own for the workers into the kernel.
    pub needs_worker_loop: bool,
    /// No block is larger than this.
    pub block_size_bound: u32,
    pub reduces_across_teams: bool,
    /// The host's record for this launch, which the `abi` crate reads.
    pub launch: *mut (),
}

/// What a thread does once it has entered a kernel. With neither, it leaves.
pub struct Role {
    pub runs_user_code: bool,
    /// Waits for parallel regions, in OpenMPOpt's loop.
    pub works: bool,
}

/// Every thread of the block calls this first.
#[inline(always)]
pub fn enter(kernel: Kernel) -> Role {
    // The state that threads change must be ready before any thread goes on. Where the kernel reads none of it,
    // the optimiser deletes the stores and then the barrier, which is why they come before all else.
    workshare::reset_team();
    task::reset_team();
    lock::reset_team();
    // SAFETY: every thread calls this.
    unsafe { WholeBlock::assume() }.sync();

    MODE.set(kernel.mode.bits());
    BLOCK_SIZE_BOUND.set(kernel.block_size_bound);
    REDUCES_ACROSS_TEAMS.set(kernel.reduces_across_teams.into());
    LAUNCH.set(kernel.launch);
    Icvs::inherit();
    workshare::reset_thread();
    task::reset_thread();
    critical::reset_thread();
    // No branch decides the level or the role, so the optimiser knows both on each side of the caller's own.
    let runs_user_code = kernel.mode.is_spmd() | workers::is_main_thread();
    let is_worker = !runs_user_code & (grid::thread_id() < workers::count());
    if runs_user_code { Level::OUTSIDE } else { Level::OUTERMOST }.make_current();
    if runs_user_code {
        Icvs::reset();
        if !kernel.mode.is_spmd() {
            locals::reset();
        }
    }
    if is_worker & kernel.needs_worker_loop {
        workers::serve();
    }
    Role { runs_user_code, works: is_worker & !kernel.needs_worker_loop }
}

/// The threads that ran the user's code call this last. In generic mode it passes `last_look` to [`workers::dismiss`].
#[inline(always)]
pub fn exit(last_look: impl FnOnce()) {
    task::end_thread(Level::OUTSIDE);
    if Mode::current().is_spmd() {
        barrier::mark_kernel_end();
    } else {
        workers::dismiss(last_look);
    }
}

/// OpenMPOpt puts a barrier after each store that it leaves to thread 0, but none before. Without this one, the store
/// in `old = x; x = new;` could overtake the loads of other warps.
#[inline(always)]
pub fn before_guarded_store() {
    if Mode::current().contains(Mode::SPMD | Mode::GENERIC) && Level::current() == Level::OUTSIDE {
        // SAFETY: every thread that has not ended runs the sequential part, with the same values.
        sync_outside(unsafe { WholeBlock::assume() });
    }
}

/// A barrier of the sequential part of an SPMD kernel.
#[inline(always)]
pub fn sync_outside(block: WholeBlock) {
    block.sync();
    // The optimiser forgets the level at a barrier. Told again, it can decide the test above and merge barriers.
    Level::OUTSIDE.make_current();
}

#[inline(always)]
pub fn reduces_across_teams() -> bool {
    REDUCES_ACROSS_TEAMS.get() != 0
}

#[inline(always)]
pub fn launch() -> *mut () {
    LAUNCH.get()
}

#[inline(always)]
pub fn block_size_bound() -> u32 {
    BLOCK_SIZE_BOUND.get()
}

/// Whether a block has at most `threads` threads; decided at link time where the kernel's bound allows.
#[inline(always)]
pub fn block_fits_in(threads: u32) -> bool {
    threads >= block_size_bound() || threads >= grid::block_size()
}

/// The most threads that a parallel region can have.
#[inline(always)]
pub fn thread_limit() -> u32 {
    if Mode::current().is_spmd() { grid::block_size() } else { workers::count().max(1) }
}
