//! A task's memory.
//!
//! ```text
//! | Header | Record, and the compiler's private variables |        | the pointers to shared variables |
//! ```
//!
//! These are two blocks, since the optimiser gives up on one that holds a pointer to itself.

use core::{mem::MaybeUninit, ptr::NonNull};

use bitflags::bitflags;
use ferromp_gpu::{Atomic, Scope};

use super::{context::Outer, storage};
use crate::level::{Level, ThreadId};

pub type Entry = extern "C" fn(ThreadId, Task) -> i32;

/// The start of what the compiler sees of a task.
#[repr(C)]
pub struct Record {
    shareds: Option<NonNull<u8>>,
    entry: Entry,
    /// Where an untied task resumes.
    part: i32,
    /// Valid with [`Flags::DESTRUCTORS`].
    destructors: MaybeUninit<Entry>,
}

bitflags! {
    /// The low bits are the compiler's.
    #[derive(Clone, Copy)]
    #[repr(transparent)]
    pub struct Flags: u32 {
        const TIED = 1;
        const FINAL = 1 << 1;
        const DESTRUCTORS = 1 << 3;
        const DETACHED = 1 << 6;
        const RUNNING = 1 << 30;
        const RESUBMITTED = 1 << 31;
    }
}

#[repr(C, align(16))]
struct Header {
    bytes: u32,
    /// Zero unless the task has a block of pointers of its own.
    shareds_bytes: u32,
    flags: Flags,
    /// The one field that another thread may touch.
    fulfilled: Atomic<u32>,
    /// Written for an undeferred task.
    outer: MaybeUninit<Outer>,
}

/// A live task of the calling thread.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Task(NonNull<Record>);

impl Task {
    #[inline(always)]
    pub fn allocate(flags: Flags, record_bytes: usize, shareds_bytes: usize, entry: Entry) -> Self {
        let shareds = (shareds_bytes != 0).then(|| storage::take(shareds_bytes));
        let task = Self::with_header(size_of::<Header>() + record_bytes, shareds_bytes, flags);
        // SAFETY: the compiler's record starts with these fields.
        unsafe {
            let record = task.0.as_ptr();
            ((*record).shareds, (*record).entry, (*record).part) = (shareds, entry, 0);
        }
        task
    }

    #[inline(always)]
    fn with_header(bytes: usize, shareds_bytes: usize, flags: Flags) -> Self {
        let header = storage::take(bytes).cast::<Header>();
        // SAFETY: the block is new, and has room for the header and a record.
        let task = Self(unsafe { header.add(1).cast() });
        // SAFETY: likewise.
        unsafe {
            ((*task.header()).bytes, (*task.header()).shareds_bytes) = (bytes as u32, shareds_bytes as u32)
        };
        task.set_flags(flags);
        if flags.contains(Flags::DETACHED) {
            task.fulfilled().set(0);
        }
        task
    }

    /// Room for copies of this task. They use its pointers to shared variables, so they must end first.
    #[inline(always)]
    pub(super) fn spare(self) -> Self {
        Self::with_header(self.bytes(), 0, self.flags())
    }

    /// Makes a [`Self::spare`] of `original` a copy of its bytes.
    #[inline(never)]
    #[unsafe(link_section = "ferromp:alwaysinline,unrollable")]
    pub(super) fn copy_from(self, original: Self) {
        self.set_flags(original.flags());
        for word in 0..(original.bytes() - size_of::<Header>()) / size_of::<u64>() {
            // SAFETY: both have the same size.
            unsafe { *self.field::<MaybeUninit<u64>>(word * 8) = *original.field(word * 8) };
        }
    }

    #[inline(always)]
    pub(super) fn free(self) {
        // SAFETY: these are the blocks that the task took, and each task is freed once.
        unsafe {
            let (shareds, shareds_bytes) = ((*self.0.as_ptr()).shareds, (*self.header()).shareds_bytes);
            storage::give_back(self.0.cast::<Header>().sub(1).cast(), self.bytes());
            if shareds_bytes != 0 {
                storage::give_back(shareds.unwrap_unchecked(), shareds_bytes as usize);
            }
        }
    }

    #[inline(always)]
    pub fn offset_of<T>(self, field: *mut T) -> usize {
        field.addr() - self.0.addr().get()
    }

    /// A place in the compiler's record.
    #[inline(always)]
    pub(super) fn field<T>(self, offset: usize) -> *mut T {
        self.0.as_ptr().wrapping_byte_add(offset).cast()
    }

    #[inline(always)]
    fn header(self) -> *mut Header {
        self.0.as_ptr().cast::<Header>().wrapping_sub(1)
    }

    #[inline(always)]
    fn bytes(self) -> usize {
        // SAFETY: the task is live, and only its own thread touches this field.
        unsafe { (*self.header()).bytes as usize }
    }

    #[inline(always)]
    pub(super) fn flags(self) -> Flags {
        // SAFETY: as in `bytes`.
        unsafe { (*self.header()).flags }
    }

    #[inline(always)]
    fn set_flags(self, flags: Flags) {
        // SAFETY: as in `bytes`.
        unsafe { (*self.header()).flags = flags };
    }

    #[inline(always)]
    pub(super) fn fulfilled(&self) -> &Atomic<u32> {
        // SAFETY: the task is live.
        unsafe { &(*self.header()).fulfilled }
    }

    #[inline(always)]
    pub(super) fn keep_outer(self, outer: Outer) {
        // SAFETY: as in `bytes`.
        unsafe { (*self.header()).outer = MaybeUninit::new(outer) };
    }

    #[inline(always)]
    pub(super) fn outer(self) -> Outer {
        // SAFETY: the compiler pairs the call that keeps it with the one that asks for it.
        unsafe { (*self.header()).outer.assume_init() }
    }

    /// Whether the task is detached and its event not yet fulfilled.
    #[inline(always)]
    pub(super) fn awaits_event(self) -> bool {
        if !self.flags().contains(Flags::DETACHED) {
            return false;
        }
        let awaits = self.fulfilled().load(Scope::Device) == 0;
        Scope::Device.acquire();
        awaits
    }

    #[inline(always)]
    pub(super) fn mark_running(self) {
        self.set_flags(self.flags() | Flags::RUNNING);
    }

    /// Asks for another call of the body, if the task has started.
    #[inline(always)]
    pub(super) fn resubmit_if_running(self) -> bool {
        let running = self.flags().contains(Flags::RUNNING);
        if running {
            self.set_flags(self.flags() | Flags::RESUBMITTED);
        }
        running
    }

    #[inline(always)]
    pub(super) fn take_resubmission(self) -> bool {
        let flags = self.flags();
        self.set_flags(flags - Flags::RESUBMITTED);
        flags.contains(Flags::RESUBMITTED)
    }

    #[inline(always)]
    pub(super) fn entry(self) -> Entry {
        // SAFETY: `allocate` wrote it.
        unsafe { (*self.0.as_ptr()).entry }
    }

    #[inline(always)]
    pub(super) fn destroy_privates(self, level: Level, flags: Flags) {
        if flags.contains(Flags::DESTRUCTORS) {
            // SAFETY: with that flag, the compiler writes it before it submits the task.
            let destructors = unsafe { (*self.0.as_ptr()).destructors.assume_init() };
            destructors(ThreadId::at(level), self);
        }
    }
}
