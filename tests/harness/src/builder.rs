//! Builds cases, and keeps each one's latest build for as long as what went into it stays the same.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, Result};
use ferromp_cli::{Setup, options::RuntimeKind};
use ferromp_fetch::{cache, sha256_of};
use ferromp_target::{Target, Vendor};
use ferromp_toolchain::{Executable, Llvm, Program, Runtime};
use indicatif::ProgressBar;
use rayon::prelude::*;

use crate::{Case, includes, ir_count::PRINT_IR};

const REMARK_FLAGS: [&str; 6] = [
    "-Rpass=openmp-opt",
    "-Rpass-missed=openmp-opt",
    "-Rpass-analysis=openmp-opt",
    "-fno-caret-diagnostics",
    // clang passes those on to the device link for NVIDIA only.
    "-Xoffload-linker-amdgcn-amd-amdhsa",
    "--plugin-opt=-pass-remarks=openmp-opt",
];

/// Far longer than any test takes to build.
const USUAL_TIME_LIMIT: Duration = Duration::from_secs(300);

/// What the harness needs of the checkout.
pub trait Workspace {
    /// The folder of the project's own tests.
    fn tests(&self) -> PathBuf;
    /// Where built programs are kept.
    fn programs(&self) -> PathBuf;
    /// The library of Rust kernels that the tests in `units/` launch.
    fn unit_kernels(&self, vendor: Vendor) -> Result<PathBuf>;
}

pub struct Builder {
    llvm: Llvm,
    tests: PathBuf,
    programs: PathBuf,
    runtimes: BTreeMap<RuntimeKind, Runtime>,
    /// Stands for the contents of a runtime's libraries.
    library_keys: BTreeMap<(RuntimeKind, Vendor), String>,
    unit_kernels: BTreeMap<Vendor, PathBuf>,
    /// The processor time that each compiler or linker may take.
    pub(crate) time_limit: Duration,
}

impl Builder {
    /// Gets ready the compilers and libraries that `cases` need.
    pub fn new(setup: &Setup, workspace: &dyn Workspace, cases: &[Case]) -> Result<Self> {
        let mut builder = Self {
            llvm: setup.llvm.clone(),
            tests: workspace.tests(),
            programs: workspace.programs(),
            runtimes: BTreeMap::new(),
            library_keys: BTreeMap::new(),
            unit_kernels: BTreeMap::new(),
            time_limit: USUAL_TIME_LIMIT,
        };
        for kind in cases.iter().map(|case| case.runtime).collect::<BTreeSet<_>>() {
            let is_used =
                |target: &&Target| cases.iter().any(|case| (case.runtime, case.target) == (kind, target));
            let targets: Vec<_> = Target::all().iter().filter(is_used).collect();
            let runtime = setup.runtime(kind, &targets)?;
            for vendor in targets.iter().map(|target| target.vendor).collect::<BTreeSet<_>>() {
                builder.library_keys.insert((kind, vendor), library_key(&runtime.libraries(vendor))?);
            }
            builder.runtimes.insert(kind, runtime);
        }
        let units = cases.iter().filter(|case| builder.is_unit(case));
        for vendor in units.map(|case| case.target.vendor).collect::<BTreeSet<_>>() {
            builder.unit_kernels.insert(vendor, workspace.unit_kernels(vendor)?);
        }
        Ok(builder)
    }

    /// Builds on all cores, and shows how far it has got.
    pub fn build_all(&self, cases: &[Case]) -> Vec<Result<Executable>> {
        eprintln!("Building {} programs", cases.len());
        let progress = ProgressBar::new(cases.len() as u64);
        let built = cases.par_iter().map(|case| self.build(case).with_context(|| case.to_string()));
        built.inspect(|_| progress.inc(1)).collect()
    }

    pub fn build(&self, case: &Case) -> Result<Executable> {
        let (program, runtime) = (self.program(case), &self.runtimes[&case.runtime]);
        let recipe = program.recipe(&self.llvm, runtime)?;
        let inputs = includes::inputs(&program)?;
        let library_key = &self.library_keys[&(case.runtime, case.target.vendor)];
        let key = cache::key(
            [recipe.as_bytes(), library_key.as_bytes()].into_iter().chain(inputs.values().map(Vec::as_slice)),
        );

        let slot = self.programs.join(cache::key([case.command(None)]));
        let folder = cache::entry(&slot, &key, |folder| {
            remove_all_but(&slot, &key)?;
            program.build_within(&self.llvm, runtime, folder, self.time_limit).map(drop)
        })?;
        Ok(Executable { folder })
    }

    fn program(&self, case: &Case) -> Program {
        let directives = &case.test.directives;
        let mut flags = vec![format!("-I{}", self.tests.join("include").display())];
        flags.extend(case.level.flag());
        flags.extend(directives.flags.iter().chain(&case.flags).cloned());
        if case.is_reference() && !directives.remarks.is_empty() {
            flags.extend(REMARK_FLAGS.map(String::from));
        }
        if case.is_reference() && !directives.ir.is_empty() {
            flags.extend(PRINT_IR.map(String::from));
        }
        if self.is_unit(case) {
            let kernels = self.unit_kernels[&case.target.vendor].display().to_string();
            flags.extend(["-fopenmp-extensions".to_owned(), "-Xoffload-linker".to_owned(), kernels]);
        }
        Program {
            // The parts come first, since they hold the modules that a Fortran program uses.
            sources: directives
                .with
                .iter()
                .cloned()
                .chain(case.test.source.file_name().map(PathBuf::from))
                .collect(),
            target: case.target,
            target_features: String::new(),
            flags,
            directory: case.test.folder().to_owned(),
        }
    }

    fn is_unit(&self, case: &Case) -> bool {
        case.test.source.starts_with(self.tests.join("units"))
    }
}

/// Only the libraries that the compilers read count; the others come and go with the archs that were built.
fn library_key(folder: &Path) -> Result<String> {
    let libraries = ["libompdevice.a", "libomptarget-nvptx.bc"].map(|name| folder.join(name));
    let hashes = libraries.iter().filter(|library| library.exists()).map(|library| sha256_of(library));
    Ok(cache::key(hashes.collect::<Result<Vec<_>, _>>()?))
}

fn remove_all_but(slot: &Path, key: &str) -> Result<()> {
    for entry in fs::read_dir(slot)? {
        let path = entry?.path();
        if path.file_stem().is_some_and(|stem| stem != key) {
            if path.is_dir() { fs::remove_dir_all(path)? } else { fs::remove_file(path)? }
        }
    }
    Ok(())
}
