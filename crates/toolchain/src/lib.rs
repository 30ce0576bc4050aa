//! Finds clang, flang, CUDA and ROCm, gets what is missing, and builds OpenMP offload programs with them.

pub mod flang;
mod language;
mod limit;
mod llvm;
mod openmp_opt;
mod program;
mod runtime;
mod toolkits;
pub mod upstream;

use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

pub use crate::{
    language::Language,
    llvm::Llvm,
    program::{Executable, Program},
    runtime::{Runtime, RuntimeKind, SIMULATE_CONFIG, config_name, toolkits_in},
    toolkits::{Cuda, Toolkits},
};

/// Runs a tool and returns what it printed on stdout. If it fails, the error holds its stderr.
pub fn output_of(command: &mut Command) -> Result<String> {
    Ok(captured(command)?.0)
}

/// A successful tool's stdout and stderr.
pub fn captured(command: &mut Command) -> Result<(String, String)> {
    let tool = command.get_program().display().to_string();
    let output = command.stdin(Stdio::null()).output().with_context(|| format!("cannot run {tool}"))?;
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    ensure!(
        output.status.success(),
        "{tool} failed ({}):\n{}",
        output.status,
        text(&output.stderr).trim_end()
    );
    Ok((text(&output.stdout), text(&output.stderr)))
}
