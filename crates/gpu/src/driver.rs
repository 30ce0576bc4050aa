//! What the vendor's driver does for a kernel. NVIDIA's prints; AMD's wakes the host's threads.

use core::ffi::c_char;

use crate::{Atomic, Scope, vendor};

/// Has the driver print to the host's standard output. Returns `None` where it cannot.
///
/// # Safety
///
/// `format` and `arguments` must be what C's `vprintf` takes.
#[inline(always)]
pub unsafe fn try_print(format: *const c_char, arguments: *const u8) -> Option<i32> {
    // SAFETY: by this function's contract.
    unsafe { vendor::try_print(format, arguments) }
}

/// Has the driver report a failed assertion and fail the launch. Returns only where it cannot.
///
/// # Safety
///
/// All three strings must end in a NUL.
#[inline(always)]
pub unsafe fn try_abort(message: *const c_char, file: *const c_char, line: u32, function: *const c_char) {
    // SAFETY: by this function's contract.
    unsafe { vendor::try_abort(message, file, line, function) }
}

/// Adds one to the work that is `pending`, and if there was none, wakes the host's thread that waits for `event`. The
/// driver gives the event's mailbox, and only AMD's has events.
#[inline(always)]
pub fn ring_doorbell(pending: &Atomic<u64>, mailbox: Option<&Atomic<u64>>, event: u32) {
    if pending.fetch_add(1, Scope::System) == 0
        && let Some(mailbox) = mailbox
    {
        mailbox.store(event.into(), Scope::System);
        Scope::System.release();
        vendor::interrupt_host(event);
    }
}
