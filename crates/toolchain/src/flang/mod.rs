//! Makes flang keep its NVIDIA device code as bitcode until the link, as clang's `-foffload-lto` does.
//!
//! Left alone, flang turns each file into a cubin, into which the runtime cannot be inlined, and it links no
//! maths library. No option changes that, so flang is asked which jobs it would run, and we run them, with
//! the two that make a cubin replaced.

mod names;

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result};
use ferromp_target::{Target, Vendor};

use crate::{Cuda, captured, output_of};

/// Stands for what this module does, in the keys of cached builds.
pub(crate) const SOURCE: [&str; 2] = [include_str!("mod.rs"), include_str!("names.rs")];

/// A program and its arguments.
struct Job(Vec<String>);

impl Job {
    fn value_of(&self, option: &str) -> Option<&str> {
        self.0.windows(2).rfind(|pair| pair[0] == option).map(|pair| pair[1].as_str())
    }

    fn program(&self) -> &Path {
        Path::new(&self.0[0])
    }

    fn is_ptxas(&self) -> bool {
        self.program().ends_with("ptxas")
    }
}

/// Does what the `flang` command would, giving each process to `run`. `cuda` is called only for NVIDIA code.
pub fn run_with_lto(
    flang: &mut Command,
    cuda: impl Fn(&'static Target) -> Result<Cuda>,
    mut run: impl FnMut(&mut Command) -> Result<()>,
) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let directory = flang.get_current_dir().map_or_else(|| PathBuf::from("."), Path::to_owned);
    let command = |program: &Path| {
        let mut command = Command::new(program);
        command.current_dir(&directory).env("TMPDIR", scratch.path());
        command
    };
    // If the driver objects to its arguments, it says so again below.
    let listing = captured(command(flang.get_program().as_ref()).args(flang.get_args()).arg("-###"));
    let jobs = listing.map_or(Ok(Vec::new()), |(_, listing)| jobs(&listing))?;
    if !jobs.iter().any(Job::is_ptxas) {
        return run(flang);
    }

    for job in jobs.iter().filter(|job| !job.is_ptxas()) {
        let ptx = job.value_of("-o");
        let assembles_it =
            |other: &&Job| other.is_ptxas() && other.0.iter().any(|word| Some(word.as_str()) == ptx);
        let Some(ptxas) = jobs.iter().find(assembles_it) else {
            run(command(job.program()).args(&job.0[1..]))?;
            continue;
        };
        let target = Target::find(job.value_of("-target-cpu").context("flang names no arch")?)?;
        let cuda = cuda(target)?;
        let tool = |name| command(&job.program().with_file_name(name));

        let ir = scratch.path().join("device.ll");
        let arguments = job.0[1..].iter().map(|word| match word.as_str() {
            "-S" => "-emit-llvm",
            // flang takes no --cuda-path, so it may have guessed.
            feature if feature.starts_with("+ptx") => &cuda.ptx_feature,
            other => other,
        });
        run(command(job.program()).args(arguments).arg("-o").arg(&ir))?;

        let libdevice =
            output_of(tool("llvm-nm").args(["--defined-only", "--just-symbol-name"]).arg(cuda.libdevice()))?;
        let mut module = names::for_nvidia(&fs::read_to_string(&ir)?, &libdevice.lines().collect());
        let level = job.0.iter().rfind(|word| word.starts_with("-O"));
        for kind in refused_debug_kinds(level.map(String::as_str)) {
            module = module.replace(&format!("emissionKind: {kind}"), "emissionKind: DebugDirectivesOnly");
        }
        fs::write(&ir, module)?;

        let mut clang = tool("clang");
        clang.args(["-cc1", "-triple", Vendor::Nvidia.triple(), "-emit-llvm-bc", "-flto=full"]);
        clang.args(["-target-cpu", &target.cpu, "-target-feature", &cuda.ptx_feature]);
        // flang has run OpenMPOpt already, with the options that it needs.
        clang.args(level).args(["-mllvm", "-openmp-opt-disable"]);
        clang.arg("-mlink-builtin-bitcode").arg(cuda.libdevice());
        run(clang.args(["-o", ptxas.value_of("--output-file").context("ptxas has no output")?]).arg(&ir))?;
    }
    Ok(())
}

/// ptxas refuses DWARF in optimised code, and takes only the line directives, as from clang.
fn refused_debug_kinds(level: Option<&str>) -> &'static [&'static str] {
    match level {
        Some("-O0") => &[],
        // The link then optimises, unless there is a full -g.
        None => &["LineTablesOnly"],
        Some(_) => &["FullDebug", "LineTablesOnly"],
    }
}

/// Reads the output of `-###`.
fn jobs(listing: &str) -> Result<Vec<Job>> {
    let job = |line| shlex::split(line).map(Job).with_context(|| format!("cannot read flang's job {line}"));
    listing.lines().filter(|line| line.starts_with(" \"")).map(job).collect()
}
