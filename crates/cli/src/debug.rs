//! What `run` adds to a program's flags for debugging: a small module of settings for the device link.

use std::{fs, path::Path, process::Command};

use anyhow::{Context, Result};
use ferromp_target::Vendor;
use ferromp_toolchain::{Llvm, Program, output_of};

const DEBUG_FLAG: &str = "-fopenmp-target-debug";
const TRACING: u32 = 2;
const PROMISES: [&str; 4] =
    ["no-nested-parallelism", "no-thread-state", "teams-oversubscription", "threads-oversubscription"];

/// Sets `program` up for a timeline, if there is to be one, and makes up for what `-nogpulib` leaves out.
pub fn prepare(program: &mut Program, timeline: Option<String>, llvm: &Llvm, folder: &Path) -> Result<()> {
    if timeline.is_some() {
        let features = features(&program.flags)? | TRACING;
        program.flags.push(format!("{DEBUG_FLAG}={features}"));
        // The compilers pass source locations only with debug information. A -g of the user's comes later, and wins.
        // With no -O flag, ptxas would refuse line tables.
        program.flags.insert(0, "-gline-directives-only".into());
    }
    let settings = constants(&program.flags)? + &timeline.unwrap_or_default();
    if !settings.is_empty() {
        let module = assemble(&settings, program.target.vendor, llvm, folder)?;
        program.flags.extend(["-Xoffload-linker".into(), module]);
    }
    Ok(())
}

/// The bits of the last `-fopenmp-target-debug`.
fn features(flags: &[String]) -> Result<u32> {
    match flags.iter().rev().find_map(|flag| flag.strip_prefix(DEBUG_FLAG)) {
        None => Ok(0),
        Some("") => Ok(1),
        Some(value) => (value.strip_prefix('=').and_then(|bits| bits.parse().ok()))
            .with_context(|| format!("{DEBUG_FLAG}{value}: expected a number, such as {DEBUG_FLAG}=3")),
    }
}

/// Under `-nogpulib` the compilers define none of the constants that their flags stand for.
fn constants(flags: &[String]) -> Result<String> {
    if !flags.iter().any(|flag| ["-nogpulib", "--no-offloadlib"].contains(&flag.as_str())) {
        return Ok(String::new());
    }
    let promises = PROMISES.map(|promise| {
        let (on, off) = (format!("-fopenmp-assume-{promise}"), format!("-fno-openmp-assume-{promise}"));
        let is_made = flags.iter().rfind(|flag| **flag == on || **flag == off) == Some(&on);
        (format!("assume_{}", promise.replace('-', "_")), u32::from(is_made))
    });
    let all = promises.into_iter().chain([("debug_kind".into(), features(flags)?)]);
    let define = |(name, value)| format!("@__omp_rtl_{name} = hidden addrspace(1) constant i32 {value}\n");
    Ok(all.filter(|&(_, value)| value != 0).map(define).collect())
}

/// Turns textual IR into a bitcode file, and returns its path.
fn assemble(ir: &str, vendor: Vendor, llvm: &Llvm, folder: &Path) -> Result<String> {
    let (text, module) = (folder.join("settings.ll"), folder.join("settings.bc"));
    fs::write(&text, ir)?;
    let mut clang = Command::new(llvm.tool("clang"));
    clang.arg(format!("--target={}", vendor.triple())).args(["-nogpulib", "-w", "-c", "-emit-llvm"]);
    output_of(clang.arg(text).arg("-o").arg(&module))?;
    module.into_os_string().into_string().ok().context("the temporary folder's name is not UTF-8")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn flags(line: &str) -> Vec<String> {
        line.split(' ').map(String::from).collect()
    }

    #[test]
    fn the_last_debug_flag_counts() {
        assert_eq!(features(&flags("-O2")).unwrap(), 0);
        assert_eq!(features(&flags("-fopenmp-target-debug=4 -fopenmp-target-debug")).unwrap(), 1);
        assert!(features(&flags("-fopenmp-target-debug=all")).unwrap_err().to_string().contains("a number"));
    }

    #[test]
    fn constants_are_supplied_only_where_the_compiler_defines_none() {
        let given = "-fopenmp-target-debug=5 -fopenmp-assume-no-thread-state \
                     -fopenmp-assume-teams-oversubscription -fno-openmp-assume-teams-oversubscription";
        assert_eq!(constants(&flags(given)).unwrap(), "");
        assert_eq!(
            constants(&flags(&format!("-nogpulib {given}"))).unwrap(),
            "@__omp_rtl_assume_no_thread_state = hidden addrspace(1) constant i32 1\n\
             @__omp_rtl_debug_kind = hidden addrspace(1) constant i32 5\n"
        );
    }
}
