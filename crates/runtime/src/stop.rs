//! Ending a kernel that cannot go on. However many threads stop, the first one's message is the only one.
//!
//! Any threads may call these, so OpenMPOpt is told that they are no obstacle to SPMD mode. They stay out of
//! line and take only scalars, so that a kernel pays for no more than a call.

use core::ffi::CStr;

use ferromp_gpu::{Atomic, Scope, clock, driver, grid, warp::LaneMask};

use crate::{host, location::Location, text::Text};

type Message = crate::message::Message<2048>;

/// Fails the launch and tells the user why.
#[inline(always)]
pub fn stop(message: &'static CStr) -> ! {
    /// With nothing to put together, this needs fewer registers than the others.
    #[unsafe(link_section = "ferromp:cold,noinline,nosync,assume=ompx_spmd_amenable")]
    fn stop_plain(message: Text) -> ! {
        fail_for(None, |_| message)
    }

    stop_plain(Text::new(message))
}

/// The message is `what` and then `detail`.
#[unsafe(link_section = "ferromp:cold,noinline,nosync,assume=ompx_spmd_amenable")]
pub fn stop_with(what: Text, detail: Text) -> ! {
    fail(None, |message| message.push(what.bytes()).push(detail.bytes()))
}

/// The message is `what` and then `format`, in which each `%s` and `%zu` takes the next word of `arguments`.
///
/// # Safety
///
/// `arguments` must hold what `format` asks for.
#[unsafe(link_section = "ferromp:cold,noinline,nosync,assume=ompx_spmd_amenable")]
pub unsafe fn stop_formatted(what: Text, format: Text, arguments: *const u8) -> ! {
    // SAFETY: by this function's contract.
    fail(None, |message| unsafe { message.push(what.bytes()).push_formatted(format, arguments.cast()) })
}

#[unsafe(link_section = "ferromp:cold,noinline,nosync,assume=ompx_spmd_amenable")]
pub fn stop_at(location: Location, detail: Text) -> ! {
    fail(None, |message| message.push_place(location).push_str(c"error: ").push(detail.bytes()))
}

#[unsafe(link_section = "ferromp:cold,noinline,nosync,assume=ompx_spmd_amenable")]
pub fn exit(status: i32) -> ! {
    fail(None, |message| message.push_str(c"a kernel called exit(").push_signed(status.into()).push_str(c")"))
}

/// `note` is empty, or says more about the condition.
#[unsafe(link_section = "ferromp:cold,noinline,nosync,assume=ompx_spmd_amenable")]
pub fn assertion_failed(condition: Text, note: Text, file: Text, line: u32, function: Text) -> ! {
    fail(Some(Assertion { file, line, function }), |message| {
        message.push(condition.bytes());
        if note.bytes().next().is_some() { message.push_str(c": ").push(note.bytes()) } else { message }
    })
}

#[derive(Clone, Copy)]
struct Assertion {
    file: Text,
    line: u32,
    function: Text,
}

/// Never cleared: neither vendor's runtime lets a program go on after a trap.
static STOPPED: Atomic<u32> = Atomic::new(0);

/// The first thread to stop has these to itself.
static mut REASON: Message = Message::new();
static mut REPORT: Message = Message::new();

/// Some seconds. Later threads wait this long, as their traps would cut the first one's message off.
const GRACE_PAUSES: u32 = 1 << 26;

#[inline(always)]
fn fail(assertion: Option<Assertion>, compose: impl FnOnce(&mut Message) -> &mut Message) -> ! {
    fail_for(assertion, |reason| compose(reason).as_text())
}

#[inline(always)]
fn fail_for(assertion: Option<Assertion>, describe: impl FnOnce(&'static mut Message) -> Text) -> ! {
    let lanes = LaneMask::active();
    let is_first = STOPPED.swap(1, Scope::Device) == 0;
    // The first thread's own warp must not wait in a loop, which on AMD would hold up that thread too.
    if lanes.ballot(is_first).count() == 0 {
        (0..GRACE_PAUSES).for_each(|_| clock::pause());
    }
    if is_first {
        let (reason, line) = (&raw mut REASON, &raw mut REPORT);
        // SAFETY: only one thread ever gets here.
        let (reason, line) = unsafe { (&mut *reason, &mut *line) };
        report(assertion, describe(reason), line);
    }
    lanes.sync();
    ferromp_gpu::trap()
}

#[inline(always)]
fn report(assertion: Option<Assertion>, reason: Text, report: &mut Message) {
    let runtime = Assertion { file: Text::new(c"ferromp"), line: 0, function: Text::EMPTY };
    let Assertion { file, line, function } = assertion.unwrap_or(runtime);
    // SAFETY: each is a `Text`.
    unsafe { driver::try_abort(reason.as_ptr(), file.as_ptr(), line, function.as_ptr()) };
    report.push(file.bytes());
    if assertion.is_some() {
        report.push_str(c":").push_number(line.into()).push_str(c": ").push(function.bytes());
    }
    report.push_str(c": block ").push_number(grid::block_id().into());
    report.push_str(c", thread ").push_number(grid::thread_id().into());
    if assertion.is_some() {
        report.push_str(c": Assertion `").push(reason.bytes()).push_str(c"` failed.");
    } else {
        report.push_str(c": ").push(reason.bytes());
    }
    host::write_last_words(report.finish_line());
}
