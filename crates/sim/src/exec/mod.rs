//! Runs a launch: a few resident teams, whose warps take turns in an order that the seed picks.

mod access;
mod barrier;
mod bulk;
mod collective;
mod compute;
mod control;
mod executor;
mod printf;
mod report;
mod services;
mod team;
mod timed;
mod warp;
mod watchdog;

use std::{collections::BTreeSet, ops::Range, rc::Rc};

use fastrand::Rng;
use ferromp_target::{Target, Vendor};
use rustc_hash::FxHashMap;

pub use self::{report::explain_undefined, watchdog::Watchdog};
use self::{team::Team, warp::FramePool};
use crate::{
    Options,
    code::{Argument, Entry, Pc, Program},
    finding::{Finding, finding},
    memory::{GlobalMemory, Owner},
    model::Model,
    race::Predecessors,
};

/// How many teams are resident under seed 0. Other seeds pick from 1 to twice that.
const RESIDENT_TEAMS: usize = 4;
/// The most turns that the warps of one team take in a row.
const TURNS: u32 = 32;

/// What the host passes with a kernel.
#[derive(Clone, Copy, Default)]
pub struct Launch<'a> {
    /// In teams.
    pub grid: [u32; 3],
    pub block: [u32; 3],
    /// The shared memory whose addresses are fixed in the IR, as AMD's are.
    pub packed_shared_bytes: usize,
    pub dynamic_shared_bytes: usize,
    /// The argument block, with AMD's implicit arguments.
    pub arguments: &'a [u8],
    /// AMD's dispatch packet.
    pub packet: &'a [u8],
    /// How many teams fit on a compute unit, if the launch's cycles are to be modelled.
    pub modelled_teams: Option<u32>,
}

/// What a launch executed.
#[derive(Clone, Debug, Default)]
pub struct Counts {
    /// IR instructions, once for each group of lanes that runs one together.
    pub instructions: u64,
    /// Barriers that a team completed.
    pub barriers: u64,
    /// Atomic read-modify-writes, for each thread.
    pub atomics: u64,
    /// Calls of `malloc` and `free`, for each thread.
    pub heap_calls: u64,
    /// The first argument of each `llvm.pseudoprobe` that was reached.
    pub probes: BTreeSet<u64>,
    /// When the last team ended, if that was modelled.
    pub cycles: Option<u64>,
}

#[derive(Clone, Debug, Default)]
pub struct Outcome {
    pub counts: Counts,
    pub trapped: bool,
}

/// Why a launch ends early.
pub enum Stop {
    Trap,
    Finding(Finding),
}

type Step<T = ()> = Result<T, Box<Stop>>;

impl From<Finding> for Box<Stop> {
    fn from(finding: Finding) -> Self {
        Self::new(Stop::Finding(finding))
    }
}

/// What all launches share.
pub struct Hardware {
    pub target: &'static Target,
    pub options: Options,
    pub memory: GlobalMemory,
    pub random: Rng,
    pub watchdog: Watchdog,
    /// All instructions so far, which is what the device's clocks count.
    pub elapsed: u64,
    /// The race behind each speculative load, to be reported if its value is used.
    pub deferred_races: FxHashMap<Pc, String>,
}

impl Hardware {
    fn is_lock_step(&self) -> bool {
        self.target.vendor == Vendor::Amd
    }
}

/// What stays the same throughout a launch.
struct Shape {
    program: Rc<Program>,
    function: usize,
    kernel_id: u64,
    parameters: Vec<u64>,
    grid: [u32; 3],
    block: [u32; 3],
    wave_size: u32,
    packed_shared_bytes: usize,
    dynamic_shared_bytes: usize,
    arguments: u64,
    implicit_arguments: u64,
    packet: u64,
    teams: Range<u32>,
    predecessors: Rc<Predecessors>,
}

/// A launch in progress.
pub struct Grid {
    shape: Shape,
    pool: FramePool,
    pub counts: Counts,
    unstarted: Range<u32>,
    resident: Vec<Team>,
    model: Option<Model>,
}

impl Grid {
    /// The teams get the ids from `predecessors.below` on.
    pub fn start(
        program: Rc<Program>,
        entry: &Entry,
        launch: &Launch,
        predecessors: Predecessors,
        hardware: &mut Hardware,
    ) -> Result<Self, Finding> {
        let end = launch
            .grid
            .into_iter()
            .try_fold(1, u32::checked_mul)
            .and_then(|n| predecessors.below.checked_add(n));
        let teams =
            predecessors.below..end.ok_or_else(|| finding!("unsupported: 2^32 teams in one process"))?;
        if launch.arguments.len() < entry.argument_bytes() {
            return Err(finding!("refused: a launch has fewer argument bytes than its kernel takes"));
        }
        let mut constant = |name: &str, bytes: &[u8]| {
            let region = hardware.memory.allocate(Owner::Constant(name.to_owned()), bytes.len(), 64);
            let region = region.expect("arguments are small");
            region.contents().copy_from_slice(bytes);
            region.address()
        };
        let (arguments, packet) =
            (constant("kernel arguments", launch.arguments), constant("packet", launch.packet));
        let parameter = |argument: &Argument| match *argument {
            Argument::Address { offset } => arguments + offset as u64,
            Argument::Value { offset, bytes } => {
                launch.arguments[offset..][..bytes].iter().rfold(0, |word, byte| word << 8 | u64::from(*byte))
            }
        };
        let shape = Shape {
            function: entry.function,
            kernel_id: entry.id,
            parameters: entry.arguments.iter().map(parameter).collect(),
            grid: launch.grid,
            block: launch.block,
            wave_size: hardware.target.wave_size,
            packed_shared_bytes: launch.packed_shared_bytes,
            dynamic_shared_bytes: launch.dynamic_shared_bytes,
            arguments,
            implicit_arguments: arguments + entry.argument_bytes().next_multiple_of(8) as u64,
            packet,
            teams: teams.clone(),
            predecessors: Rc::new(predecessors),
            program,
        };

        let model = launch.modelled_teams.map(|per_unit| shape.model(per_unit, hardware));
        let room = if let Some(model) = &model {
            model.places()
        } else if hardware.options.seed == 0 {
            RESIDENT_TEAMS
        } else {
            hardware.random.usize(1..=2 * RESIDENT_TEAMS)
        };
        let mut pool = FramePool::new(&shape.program);
        let mut unstarted = teams;
        let resident =
            unstarted.by_ref().take(room).map(|id| Team::new(id, &shape, &mut pool, hardware)).collect();
        Ok(Self { shape, pool, counts: Counts::default(), unstarted, resident, model })
    }

    pub fn teams(&self) -> Range<u32> {
        self.shape.teams.clone()
    }

    pub fn is_done(&self) -> bool {
        self.resident.is_empty()
    }

    /// Gives one team some turns.
    pub fn step(&mut self, hardware: &mut Hardware) -> Step {
        if self.is_done() {
            return Ok(());
        }
        if self.model.is_some() {
            return self.step_in_time(hardware);
        }
        let index = hardware.random.usize(..self.resident.len());
        let team = &mut self.resident[index];
        for _ in 0..hardware.random.u32(1..=TURNS) {
            team.take_turn(&self.shape, &mut self.pool, &mut self.counts, hardware)?;
            if team.is_done() {
                match self.unstarted.next() {
                    Some(id) => team.restart(id, &self.shape, &mut self.pool),
                    None => drop(self.resident.swap_remove(index)),
                }
                break;
            }
        }
        Ok(())
    }

    pub fn finish(self, memory: &mut GlobalMemory) -> Counts {
        memory.discard(self.shape.arguments);
        memory.discard(self.shape.packet);
        self.counts
    }

    /// Whether every warp that can run is only waiting for memory to change.
    pub fn is_spinning(&self, watchdog: &Watchdog) -> bool {
        self.resident.iter().flat_map(Team::ready_warps).all(|warp| watchdog.is_spinning(&warp.idleness))
    }
}
