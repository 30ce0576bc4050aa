//! The hardware queries and warp operations that generated code uses.
//!
//! The runtime never calls these names: OpenMPOpt replaces the block size by the kernel's bound, which a launch
//! need not reach.
//!
//! OpenMPOpt adds calls to the queries, so they are not traced; `kernel.rs` says why.

use ferromp_gpu::{
    grid,
    warp::{self, LaneMask},
};
use ferromp_runtime::{kernel, sync::critical, workshare::default_chunk};

export! {
    /// clang calls this for a critical construct. In a kernel's sequential part, any other call is OpenMPOpt's, to leave
    /// a store to thread 0.
    #[trace(off)]
    fn __kmpc_get_hardware_thread_id_in_block() -> u32 {
        if let Some(turn) = critical::take_turn() {
            return turn;
        }
        kernel::before_guarded_store();
        grid::thread_id()
    }

    #[trace(off)]
    fn __kmpc_get_hardware_num_threads_in_block() -> u32 {
        if let Some(turns) = critical::take_turns() {
            return turns;
        }
        default_chunk::note_block_size_query();
        grid::block_size()
    }

    #[trace(off)]
    fn __kmpc_get_warp_size() -> u32 {
        warp::size()
    }

    /// The compiler calls this only before a critical construct.
    fn __kmpc_warp_active_thread_mask() -> LaneMask {
        critical::line_up()
    }

    fn __kmpc_syncwarp(lanes: LaneMask) {
        lanes.sync();
    }
}
