//! Stops a compiler that never ends. Processor time, unlike the clock, does not depend on the machine's load.

use std::{
    io,
    os::unix::process::CommandExt,
    process::Command,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use nix::sys::resource::{Resource::RLIMIT_CPU, getrlimit, setrlimit};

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
    let seconds = seconds.min(getrlimit(RLIMIT_CPU)?.0);
    Ok(setrlimit(RLIMIT_CPU, seconds, seconds)?)
}
