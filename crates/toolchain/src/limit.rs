//! Stops a compiler that never ends. Processor time, unlike the clock, does not depend on the machine's load.

use std::{
    io,
    os::unix::process::CommandExt,
    process::Command,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};

/// Gives `command` to `run`. The system kills it, or any process that it starts, at `limit`.
pub(crate) fn run_within<T>(
    limit: Duration,
    command: &mut Command,
    run: impl FnOnce(&mut Command) -> Result<T>,
) -> Result<T> {
    let seconds = limit.as_secs();
    // SAFETY: the closure only makes system calls, which is allowed between fork and exec.
    unsafe { command.pre_exec(move || limit_own_time(seconds)) };
    let start = Instant::now();
    match run(command) {
        // The compiler's own report says only that a process was killed.
        result if start.elapsed() >= limit => {
            result.with_context(|| format!("a compiler may take {seconds} s of processor time"))
        }
        result => result,
    }
}

/// A lower limit of the user's stays, since only root may raise one.
fn limit_own_time(seconds: u64) -> io::Result<()> {
    let mut old = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: both pointers are to live locals.
    let failed = unsafe {
        libc::getrlimit(libc::RLIMIT_CPU, &mut old) != 0 || {
            let seconds = seconds.min(old.rlim_cur);
            libc::setrlimit(libc::RLIMIT_CPU, &libc::rlimit { rlim_cur: seconds, rlim_max: seconds }) != 0
        }
    };
    if failed { Err(io::Error::last_os_error()) } else { Ok(()) }
}
