//! Runs cases on all cores, and judges them.

use std::{
    collections::BTreeMap,
    fmt,
    ops::AddAssign,
    sync::{Arc, Mutex},
    time::Duration,
};

use anyhow::{Context, Result, anyhow, ensure};
use ferromp_cli::{Setup, options::RuntimeKind};
use ferromp_launch::{Device, Driver, Outcome, REPEATS_ON_A_GPU, Run, gpu::Gpu};
use ferromp_toolchain::Executable;
use libtest_mimic::{Arguments, Trial};

use crate::{Builder, Case, Workspace};

const OUTPUT_LINES_SHOWN: usize = 60;

#[derive(Clone, Debug, Default, PartialEq, clap::Args)]
pub struct Options {
    /// Use the simulator even if there is a matching GPU
    #[arg(long)]
    simulate: bool,
    /// Turn the simulator's checks off, for programs that have races of their own
    #[arg(long)]
    no_check: bool,
    /// Simulate, with this choice of how threads and teams interleave
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Simulate with each of N seeds, from --seed or else from 1
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    seeds: Option<u64>,
    /// Each run's time limit [default: 120 in the simulator, 15 on a GPU]
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<u64>,
    /// The processor time that each compiler or linker may take [default: 300]
    #[arg(long, value_name = "SECONDS", value_parser = clap::value_parser!(u64).range(1..))]
    build_timeout: Option<u64>,
    /// How many cases to build and run at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<std::num::NonZeroUsize>,
}

impl Options {
    /// The GPUs to use.
    pub fn gpus(&self) -> Vec<Gpu> {
        if self.simulate || self.seed.is_some() || self.seeds.is_some() { Vec::new() } else { Setup::gpus() }
    }

    fn seeds(&self) -> Vec<Option<u64>> {
        match self.seeds {
            Some(count) => {
                (0..count).map(|offset| Some(self.seed.unwrap_or(1).wrapping_add(offset))).collect()
            }
            None => vec![self.seed],
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub passed: u64,
    pub failed: u64,
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.passed += other.passed;
        self.failed += other.failed;
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} passed, {} failed", self.passed, self.failed)
    }
}

/// Runs each case on one of `gpus` if it can, and else in the simulator.
pub fn run(
    cases: Vec<Case>,
    gpus: &[Gpu],
    options: &Options,
    setup: &Setup,
    workspace: &dyn Workspace,
) -> Result<Tally> {
    let runner = Arc::new(Runner::new(&cases, options, setup, workspace)?);
    let mut places = BTreeMap::<String, usize>::new();
    let mut trials = Vec::new();
    for case in cases {
        let gpu = gpus.iter().find(|gpu| gpu.runs(case.target));
        let mut devices = Vec::new();
        for driver in drivers(&case, gpu.is_some(), options) {
            let place = gpu.filter(|_| matches!(driver, Driver::Vendor { .. }));
            *places
                .entry(place.map_or("in the simulator".to_owned(), |gpu| format!("on {}", gpu.name)))
                .or_default() += 1;
            devices.push(setup.device(case.target, driver)?);
        }
        let runner = runner.clone();
        trials.push(Trial::test(case.to_string(), move || {
            runner.run(&case, &devices).map(drop).map_err(|error| format!("{error:#}").into())
        }));
    }
    for (place, runs) in places {
        println!("{runs} runs {place}");
    }
    let arguments = Arguments { test_threads: options.jobs.map(usize::from), ..Arguments::default() };
    let conclusion = libtest_mimic::run(&arguments, trials);
    Ok(Tally { passed: conclusion.num_passed, failed: conclusion.num_failed })
}

/// One for each time that the case is to run.
fn drivers(case: &Case, has_gpu: bool, options: &Options) -> Vec<Driver> {
    if case.link_only {
        return Vec::new();
    }
    let directives = &case.test.directives;
    let on_gpu = has_gpu && directives.expectation.findings.is_empty();
    let repeats = if directives.repeat { REPEATS_ON_A_GPU } else { 1 };
    let mut drivers = vec![Driver::Vendor { timed: false }; if on_gpu { repeats } else { 0 }];
    // Only the simulator counts what a kernel does.
    if !on_gpu || case.is_reference() && !directives.image.is_empty() {
        // Upstream is compared by its results: it has races of its own, as in its NVIDIA reductions.
        let is_checked = case.runtime != RuntimeKind::Upstream && !options.no_check;
        let check = is_checked || !directives.expectation.findings.is_empty();
        let simulation = |seed| Driver::StandIn { seed, check };
        drivers.extend(options.seeds().into_iter().map(simulation));
    }
    drivers
}

/// Builds, runs and judges one case at a time, and prints nothing.
pub struct Runner {
    builder: Builder,
    options: Options,
    /// A GPU in exclusive mode takes one process at a time.
    one_on_the_gpu: Mutex<()>,
}

impl Runner {
    pub fn new(cases: &[Case], options: &Options, setup: &Setup, workspace: &dyn Workspace) -> Result<Self> {
        let mut builder = Builder::new(setup, workspace, cases)?;
        builder.time_limit = options.build_timeout.map_or(builder.time_limit, Duration::from_secs);
        Ok(Self { builder, options: options.clone(), one_on_the_gpu: Mutex::new(()) })
    }

    /// Gives what happened on each device, or why the case fails.
    pub fn run(&self, case: &Case, devices: &[Device]) -> Result<Vec<Outcome>> {
        let executable = self.builder.build(case)?;
        if case.is_reference() {
            check_remarks(&case.test.directives.remarks, &executable)?;
            for count in &case.test.directives.ir {
                count.check(&executable.diagnostics()?)?;
            }
        }
        devices.iter().map(|device| self.run_once(case, &executable, device)).collect()
    }

    fn run_once(&self, case: &Case, executable: &Executable, device: &Device) -> Result<Outcome> {
        let directives = &case.test.directives;
        let (seed, gpu_turn) = match device.driver {
            Driver::StandIn { seed, .. } => (seed, None),
            Driver::Vendor { .. } => (None, Some(self.one_on_the_gpu.lock())),
        };
        let run = Run {
            device,
            program: &executable.file(),
            arguments: &[],
            environment: &directives.environment,
            modules: &executable.modules(),
        };
        let seconds = self.options.timeout.or(directives.timeout_seconds);
        let outcome = run.captured(seconds.map_or(device.driver.usual_time_limit(), Duration::from_secs))?;

        let mut verdict = directives.expectation.check(&outcome);
        if gpu_turn.is_none() && case.is_reference() {
            verdict = verdict.and_then(|()| check_image(case, &outcome));
        }
        verdict.map_err(|error| {
            anyhow!("{error:#}\n{}Again: {}", outcome.excerpt(OUTPUT_LINES_SHOWN), case.command(seed))
        })?;
        Ok(outcome)
    }
}

fn check_remarks(wanted: &[String], executable: &Executable) -> Result<()> {
    let diagnostics = executable.diagnostics()?;
    for text in wanted {
        let is_made = diagnostics.lines().any(|line| line.contains(text));
        ensure!(is_made, "no remark holds `{text}`\n{diagnostics}");
    }
    Ok(())
}

fn check_image(case: &Case, outcome: &Outcome) -> Result<()> {
    let bounds =
        case.test.directives.image.iter().filter(|bound| bound.arch.is_none_or(|arch| arch == case.target));
    for bound in bounds {
        outcome.launches.iter().try_for_each(|launch| bound.value.check(launch)).context("image")?;
    }
    Ok(())
}
