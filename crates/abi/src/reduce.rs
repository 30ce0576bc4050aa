//! Reductions.
//!
//! The compiler's shuffle callback passes its `offset` argument on to `__kmpc_shuffle_int32` and `_int64` for each
//! piece of the variables. We put a whole [`Route`] in it, so that this one callback moves values of any type
//! between lanes, under an exact mask, and between warps.

use core::ffi::c_void;

use ferromp_gpu::{
    Atomic,
    warp::{LaneMask, Shuffle},
};
use ferromp_runtime::{
    level::Level,
    reduce::{self, Route, Slots, Values},
    team::Team,
};

use crate::{release::LaunchEnvironment, types::Location};

/// An array of pointers to the calling thread's copies of the variables.
type List = *mut c_void;
type ShuffleCallback = extern "C" fn(List, lane: i16, offset: Offset, algorithm: i16);
type SlotCallback = extern "C" fn(buffer: *mut c_void, slot: u32, List);
/// The compiler's copy between warps, which [`Route::FromWarps`] replaces.
type Unused = *const c_void;

/// With this algorithm the callback copies if `lane` is at least `offset`, as unsigned numbers.
const COPY_IN_HIGH_LANES: i16 = 1;
/// With this one it combines if `lane` is even and `offset` is positive.
const COMBINE_IN_EVEN_LANES: i16 = 2;

/// ```text
/// bit 15  14  13..7  6  5..0
///     0   0   0      0  distance   a plain shuffle among the active lanes
///     0   1   lanes  0  distance   Route::Down
///     0   1   lanes  1  step       Route::Tree
///     1   0   the team's code      Route::FromWarps
/// ```
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Offset(i16);

const FROM_WARPS: i16 = 1 << 15;
const EXACT_LANES: i16 = 1 << 14;
const FIELDS: i16 = EXACT_LANES - 1;
const TREE: u32 = 1 << 6;

impl Offset {
    #[inline(always)]
    fn encode(route: Route) -> Self {
        Self(match route {
            Route::Down { distance, lanes } => (lanes << 7 | distance & !TREE) as i16 & FIELDS | EXACT_LANES,
            Route::Tree { step, lanes } => (lanes << 7 | TREE | step) as i16 & FIELDS | EXACT_LANES,
            Route::FromWarps(team) => team.code() as i16 & FIELDS | FROM_WARPS,
        })
    }

    #[inline(always)]
    fn carry<T: Shuffle>(self, piece: T) -> T {
        let bits = u32::from((self.0 & FIELDS).cast_unsigned());
        let (lanes, distance) = (bits >> 7, bits & 0x7f);
        if self.0 & FROM_WARPS != 0 {
            Route::FromWarps(Team::from_code(bits)).carry(piece)
        } else if self.0 & EXACT_LANES == 0 {
            LaneMask::active().shuffle_down(piece, distance)
        } else if distance & TREE != 0 {
            Route::Tree { step: distance - TREE, lanes }.carry(piece)
        } else {
            Route::Down { distance, lanes }.carry(piece)
        }
    }
}

struct Variables {
    list: List,
    bytes: u64,
    shuffle: ShuffleCallback,
}

impl Values for Variables {
    #[inline(always)]
    fn bytes(&self) -> u64 {
        self.bytes
    }

    #[inline(always)]
    fn combine(&self, route: Route, wanted: bool) {
        (self.shuffle)(self.list, (!wanted).into(), Offset::encode(route), COMBINE_IN_EVEN_LANES);
    }

    #[inline(always)]
    fn replace(&self, route: Route) {
        (self.shuffle)(self.list, -1, Offset::encode(route), COPY_IN_HIGH_LANES);
    }
}

struct Buffer {
    list: List,
    memory: *mut c_void,
    slots: u32,
    write_to: SlotCallback,
    /// LLVM 23 has none, as it gives each team a slot.
    combine_into: Option<SlotCallback>,
    combine_from: SlotCallback,
}

impl Slots for Buffer {
    #[inline(always)]
    fn count(&self) -> u32 {
        self.slots
    }

    #[inline(always)]
    fn teams_done(&self) -> &Atomic<u32> {
        // SAFETY: a `Buffer` exists only in a reduction across teams.
        &unsafe { LaunchEnvironment::current() }.teams_done
    }

    #[inline(always)]
    fn write_to(&self, slot: u32) {
        (self.write_to)(self.memory, slot, self.list);
    }

    #[inline(always)]
    fn combine_into(&self, slot: u32) {
        match self.combine_into {
            Some(combine_into) => combine_into(self.memory, slot, self.list),
            None => {
                self.combine_from(slot);
                self.write_to(slot);
            }
        }
    }

    #[inline(always)]
    fn combine_from(&self, slot: u32) {
        (self.combine_from)(self.memory, slot, self.list);
    }
}

export! {
    /// Returns 1 to the thread that is to combine its copies into the original variables.
    #[trace(bytes)]
    fn __kmpc_nvptx_parallel_reduce_nowait_v2(
        _: Location, bytes: u64, list: List, shuffle: ShuffleCallback, _: Unused,
    ) -> i32 {
        let variables = Variables { list, bytes, shuffle };
        Team::meet_at(Level::current(), |team| reduce::within_team(team, &variables)).into()
    }

    fn __kmpc_shuffle_int32(piece: u32, offset: Offset, _warp_size: i16) -> u32 {
        offset.carry(piece)
    }

    fn __kmpc_shuffle_int64(piece: u64, offset: Offset, _warp_size: i16) -> u64 {
        offset.carry(piece)
    }
}

#[cfg(not(feature = "llvm-23"))]
export! {
    /// Returns 1 to the thread that is to combine its copies into the original variables.
    #[trace(bytes)]
    fn __kmpc_nvptx_teams_reduce_nowait_v2(
        _: Location, memory: *mut c_void, slots: u32, bytes: u64, list: List, shuffle: ShuffleCallback, _: Unused,
        write_to: SlotCallback, combine_into: SlotCallback, _read_from: SlotCallback, combine_from: SlotCallback,
    ) -> i32 {
        let buffer = Buffer { list, memory, slots, write_to, combine_into: Some(combine_into), combine_from };
        let variables = Variables { list, bytes, shuffle };
        Team::meet_at(Level::current(), |_| reduce::across_teams(&variables, &buffer)).into()
    }

    /// OpenMPOpt would keep the kernel generic if it thought that this might write.
    #[marks = "alwaysinline,reads-only"]
    fn __kmpc_reduction_get_fixed_buffer() -> *mut c_void {
        // SAFETY: the compiler calls this only in a reduction across teams.
        unsafe { LaunchEnvironment::current() }.reduction_buffer
    }
}

#[cfg(feature = "llvm-23")]
ferromp_gpu::shared! {
    /// The size of the variables, which LLVM 23 tells only `__kmpc_target_init`.
    pub static SLOT_BYTES: ferromp_gpu::Uniform<u32>;
}

#[cfg(feature = "llvm-23")]
export! {
    /// Returns 1 to the thread that is to combine its copies into the original variables.
    fn __kmpc_gpu_xteam_reduce_nowait(
        _: Location, list: List, shuffle: ShuffleCallback, _: Unused,
        write_to: SlotCallback, _read_from: SlotCallback, combine_from: SlotCallback,
    ) -> i32 {
        // SAFETY: this is a reduction across teams.
        let memory = unsafe { LaunchEnvironment::current() }.reduction_buffer;
        let slots = ferromp_gpu::grid::block_count();
        let buffer = Buffer { list, memory, slots, write_to, combine_into: None, combine_from };
        reduce::across_teams(&Variables { list, bytes: SLOT_BYTES.get().into(), shuffle }, &buffer).into()
    }
}
