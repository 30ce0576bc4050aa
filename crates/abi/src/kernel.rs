//! Kernel entry and exit, and the calls of the worker loop that OpenMPOpt generates.
//!
//! No function that OpenMPOpt adds calls to is traced. If one shared a callee with other code, OpenMPOpt would
//! analyse it while it still has no caller, find that no store reaches its loads, and delete its body.

use core::{hint::select_unpredictable, mem::MaybeUninit, ptr};

use ferromp_gpu::{barrier, grid};
use ferromp_runtime::{
    debug::{notice, trace},
    kernel::{self, Kernel, Mode},
    parallel::{self, Capture},
    workers::{self, Wrapper},
};

use crate::{
    release::{self, EnvironmentTail},
    types::{Location, ThreadId},
};

/// The constant that the compiler makes for each kernel, and that OpenMPOpt rewrites.
#[repr(C)]
pub struct KernelEnvironment {
    needs_worker_loop: u8,
    may_nest: u8,
    mode: Mode,
    min_threads: i32,
    /// Zero or negative if unknown.
    max_threads: i32,
    min_teams: i32,
    pub tail: EnvironmentTail,
}

export! {
    /// Returns -1 to the threads that run the user's code. OpenMPOpt's loop keeps those of the others whose
    /// result is below the number of workers, and passes it on as their thread id.
    #[trace(off)]
    fn __kmpc_target_init(environment: &KernelEnvironment, launch: *mut ()) -> ThreadId {
        #[cfg(feature = "llvm-23")]
        crate::reduce::SLOT_BYTES.set(environment.tail.reduction_slot_bytes.cast_unsigned());
        trace::start_kernel(environment.mode);
        trace!(
            __kmpc_target_init, environment.tail.location,
            mode = environment.mode, teams = grid::block_count(), threads = grid::block_size()
        );
        notice::kernel_mode(environment.tail.location, ptr::from_ref(environment).addr(), environment.mode);
        let role = kernel::enter(Kernel {
            mode: environment.mode,
            needs_worker_loop: environment.needs_worker_loop != 0,
            block_size_bound: if environment.max_threads > 0 {
                environment.max_threads.cast_unsigned()
            } else {
                grid::MAX_BLOCK_SIZE
            },
            reduces_across_teams: environment.tail.reduction_slot_bytes != 0,
            launch,
        });
        // Any earlier, this costs some kernels an instruction.
        release::check(environment);
        let worker = if role.works { ThreadId::WORKER } else { ThreadId::IDLE };
        select_unpredictable(role.runs_user_code, ThreadId::MAIN, worker)
    }

    fn __kmpc_target_deinit() {
        // OpenMPOpt analyses a kernel before it adds its loop. Without a call that reads the region, it would
        // delete the main thread's stores. This one finds the workers dismissed, and does nothing.
        kernel::exit(|| _ = __kmpc_kernel_parallel(&mut MaybeUninit::uninit()));
    }

    fn __kmpc_is_spmd_exec_mode() -> i8 {
        Mode::current().is_spmd().into()
    }

    #[trace(off)]
    fn __kmpc_kernel_parallel(wrapper: &mut MaybeUninit<Option<Wrapper>>) -> bool {
        let region = workers::accept();
        wrapper.write(region.map(|(wrapper, _)| wrapper));
        region.is_some_and(|(_, takes_part)| takes_part)
    }

    #[trace(off)]
    fn __kmpc_kernel_end_parallel() {
        workers::finish_region();
    }

    /// Lets the main thread fill in what `__kmpc_get_shared_variables` gives.
    fn __kmpc_begin_sharing_variables(captures: &mut MaybeUninit<*mut Capture>, count: usize) {
        parallel::check_capture_count(count);
        captures.write(workers::captures());
    }

    /// The captures are in static memory, so there is nothing to end. `export_stateful!` calls this, and needs a call
    /// that OpenMPOpt cannot delete. Unlike `black_box`, this one leaves the optimiser what it knows of memory.
    #[trace(off)]
    fn __kmpc_end_sharing_variables() {
        ferromp_gpu::side_effect();
    }

    fn __kmpc_get_shared_variables(captures: &mut MaybeUninit<*mut Capture>) {
        captures.write(workers::captures());
    }

    #[trace(off)]
    fn __kmpc_barrier_simple_generic(_: Location, _: ThreadId) {
        barrier::sync_block();
    }

    #[trace(off)]
    fn __kmpc_barrier_simple_spmd(_: Location, _: ThreadId) {
        // SAFETY: OpenMPOpt places this call where all threads of an SPMD kernel pass.
        kernel::sync_outside(unsafe { barrier::WholeBlock::assume() });
    }
}
