//! `test --llvm 23`: kernel tests that clang 23 compiles, and that `tests/llvm23` links and launches.

mod packages;

use std::{
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result, anyhow, ensure};
use ferromp_cli::{Product, Setup, options::RuntimeKind};
use ferromp_harness::{Case, Selection, Tally, Workspace};
use ferromp_launch::{Device, Driver, Outcome, Run};
use ferromp_target::{Release, Target};
use ferromp_toolchain::{Language, Llvm, Runtime, Toolkits, captured, output_of};
use rayon::prelude::*;

use crate::{checkout::Checkout, suite};

/// What CI runs: all that differs in this release, and each mode of a kernel. Paths start in `tests/`.
const IN_CI: [&str; 6] = [
    "extensions/indirect_calls.c",
    "llvm23/parts/combined_reduction.c",
    "llvm23/parts/stop.c",
    "llvm23/parts/team_memory.c",
    "optimiser/its_worker_loop.c",
    "programs/two_files.c",
];

const ARCHS_IN_CI: [&str; 2] = ["sm_90", "gfx90a"];

/// Runs the cases that are in C or C++.
pub fn test(cases: &[Case], setup: &Setup, checkout: &Checkout) -> Result<Tally> {
    let cases: Vec<_> = cases.iter().filter(|case| language(case) != Language::Fortran).collect();
    ensure!(!cases.is_empty(), "there is no flang 23 to build these tests with");
    let targets: Vec<_> =
        Target::all().iter().filter(|&one| cases.iter().any(|case| case.target == one)).collect();
    let clang = Clang23::get(Release::Llvm23, &targets, setup, checkout)?;
    let judge = |case: &&Case| {
        let verdict = clang.run(case).and_then(|outcome| {
            ensure!(!outcome.output.contains("BISECT:"), "the link named each pass that it ran");
            let verdict = case.test.directives.expectation.check(&outcome);
            verdict.map_err(|error| anyhow!("{error}\n{}", outcome.excerpt(30)))
        });
        report(&case.to_string(), verdict)
    };
    let passed = cases.par_iter().map(judge).filter(|&passed| passed).count() as u64;
    Ok(Tally { passed, failed: cases.len() as u64 - passed })
}

/// A few tests, and then a program that is linked with LLVM 22's library.
pub fn test_for_ci(setup: &Setup, checkout: &Checkout) -> Result<Tally> {
    let archs: Vec<_> = ARCHS_IN_CI.into_iter().map(Target::find).collect::<Result<_, _>>()?;
    let cases = |files: &[&str]| -> Result<Vec<Case>> {
        let files: Vec<_> =
            files.iter().map(|file| checkout.tests().join(file).display().to_string()).collect();
        let selection = Selection { archs: archs.clone(), ..Selection::default() };
        Ok(suite::find(&files, &[], checkout)?.iter().flat_map(|test| selection.cases(test, &[])).collect())
    };
    let mut tally = test(&cases(&IN_CI)?, setup, checkout)?;

    let clang = Clang23::get(Release::Llvm22, &archs, setup, checkout)?;
    for case in cases(&["programs/saxpy.c"])? {
        let verdict = clang.run(&case).and_then(|outcome| {
            let is_refused = outcome.launches.is_empty()
                && ["the device link failed", "is_for_LLVM_22_only"]
                    .iter()
                    .all(|text| outcome.output.contains(text));
            ensure!(is_refused, "the link did not refuse it\n{}", outcome.excerpt(30));
            Ok(())
        });
        let passed = report(&format!("{case} with LLVM 22's library"), verdict);
        tally += Tally { passed: passed.into(), failed: (!passed).into() };
    }
    Ok(tally)
}

fn report(name: &str, verdict: Result<()>) -> bool {
    match &verdict {
        Ok(()) => println!("test {name} (clang 23) ... ok"),
        Err(error) => println!("test {name} (clang 23) ... FAILED\n{error:#}"),
    }
    verdict.is_ok()
}

fn language(case: &Case) -> Language {
    Language::of(&case.test.source).unwrap_or(Language::C)
}

struct Clang23<'a> {
    prefix: PathBuf,
    runtime: Runtime,
    stand_in: PathBuf,
    /// Links the host's code.
    llvm: &'a Llvm,
    tests: PathBuf,
}

impl<'a> Clang23<'a> {
    fn get(
        library: Release,
        targets: &[&'static Target],
        setup: &'a Setup,
        checkout: &Checkout,
    ) -> Result<Self> {
        let (libraries, toolkits) =
            (checkout.libraries(library, targets)?, Toolkits::get(&setup.llvm, targets)?);
        // Built with the driver, it shares that one's build of the simulator.
        let mut cargo = checkout.cargo_build("ferromp-llvm23");
        cargo.args(["--package", "ferromp-driver"]);
        Ok(Self {
            prefix: packages::CLANG_23.install()?,
            runtime: Runtime::configure(RuntimeKind::Ferromp, libraries, toolkits)?,
            stand_in: Checkout::artifact_of(cargo, "libferromp_llvm23.so")?,
            llvm: &setup.llvm,
            tests: checkout.tests(),
        })
    }

    fn run(&self, case: &Case) -> Result<Outcome> {
        let (folder, directives) = (tempfile::tempdir()?, &case.test.directives);
        let (program, libraries) = (folder.path().join("program"), self.prefix.join("lib"));
        let mut link = Command::new(self.llvm.compiler(language(case))?);
        // The runtime is first, as in lld, which puts off the modules that have a summary. The inliner depends on it.
        let mut modules = vec![self.runtime.libraries(case.target.vendor).join("ferromp.bc")];
        for (index, source) in directives.with.iter().chain([&case.test.source]).enumerate() {
            let [object, module] = ["o", "bc"].map(|kind| folder.path().join(format!("{index}.{kind}")));
            output_of(self.driver(case, source).args(["-c", "--offload-host-only", "-o"]).arg(&object))?;
            let (_, noise) = captured(
                self.driver(case, source)
                    .args(["-c", "--offload-device-only", "-emit-llvm", "-o"])
                    .arg(&module),
            )?;
            ensure!(noise.is_empty(), "the compile printed {:?}", noise.lines().next());
            link.arg(object);
            modules.push(module);
        }

        link.arg("-xc").arg(self.tests.join("llvm23/parts/register.c")).arg("-xnone").arg(&self.stand_in);
        link.args(["libLLVM.so.23.1", "libomp.so"].map(|library| libraries.join(library)));
        output_of(link.args(["-Wl,--allow-shlib-undefined", "-lm", "-latomic", "-o"]).arg(&program))?;

        let driver = Driver::StandIn { seed: None, check: true };
        let limit = driver.usual_time_limit();
        let device = Device {
            target: case.target,
            target_features: String::new(),
            library_folders: vec![libraries],
            driver,
        };
        let mut environment = directives.environment.clone();
        environment.push(("FERROMP_LINK_OPTIONS".to_owned(), self.link_options(case)?.join("\n")));
        Run {
            device: &device,
            program: &program,
            arguments: &[],
            environment: &environment,
            modules: &modules,
        }
        .captured(limit)
    }

    fn driver(&self, case: &Case, source: &Path) -> Command {
        let mut clang = Command::new(self.prefix.join("bin/clang-23"));
        clang
            .current_dir(case.test.folder())
            .arg(format!("--config={}", self.runtime.config_file(Language::C).display()));
        // Its own default is the C library of conda's sysroot.
        clang.args(["--target=x86_64-pc-linux-gnu", "-fopenmp", "-w", "-Qunused-arguments"]);
        clang.arg(format!("--offload-arch={}", case.target.cpu)).arg("-I").arg(self.tests.join("include"));
        clang.args(case.level.flag()).args(&case.test.directives.flags).args(&case.flags).arg(source);
        clang
    }

    /// What clang 23 makes of the config file, and would have its linker wrapper hand to the device's linker.
    fn link_options(&self, case: &Case) -> Result<Vec<String>> {
        let jobs = self.driver(case, &case.test.source).arg("-###").output()?.stderr;
        let jobs = String::from_utf8_lossy(&jobs);
        let words = jobs.lines().last().and_then(shlex::split).context("clang 23 names no link")?;
        let options: Vec<_> =
            words.iter().filter_map(|word| Some(word.strip_prefix("--device-linker=")?.to_owned())).collect();
        ensure!(
            options.iter().any(|option| option.starts_with("--lto-newpm-passes=")),
            "no pass list in {jobs}"
        );
        Ok(options)
    }
}
