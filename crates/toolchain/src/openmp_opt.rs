//! The options that keep OpenMPOpt, LLVM's pass for OpenMP, from slowing a kernel down or making it wrong.

use ferromp_target::Vendor;

use crate::Language;

/// It would take a kernel's thread limit for its block size, and so for the size of a team's chunk. The host gives
/// short loops smaller blocks, and most of their teams would then have no work.
const NO_FOLDING: &str = "-openmp-opt-disable-folding";

/// It takes a value of one call of a recursive function for that of another, so `f(x) = done ? x : f(g(x))` gives
/// `g(x)`. With this it does not follow a value far enough to do so.
const ONE_STEP_PER_VALUE: &str = "-attributor-max-potential-values-iterations=1";

/// If its analysis stops at the usual 256 rounds, it may mark a kernel as SPMD without making it so, and every thread
/// then runs the sequential part. Each loop of a kernel takes a round or more. But a recursion that walks along a
/// local array takes every round that there is, in cubic time: 4 seconds a run for this many.
const MORE_ROUNDS: &str = "-openmp-opt-max-iterations=1024";

/// Its late run, function by function, may take any number of rounds, and comes after calls are marked `tail`.
const NO_LATE_RUN: &str = "-opt-disable=openmp-opt-cgscc";

/// It moves a block to the stack even if a call that is marked `tail` uses it. LLVM then holds that the call cannot
/// touch the block, and drops the stores. So no call gets that mark until the link.
const NO_TAIL_MARKS: &str = "-opt-disable=tailcallelim";

/// With any pass disabled, LLVM 23 would print a line for each that it runs.
const NO_PASS_LOG: &str = "-opt-bisect-verbose=false";

/// flang has no options for the device alone, so its calls keep their marks. But its blocks all come from `malloc`.
const NO_MALLOC_TO_STACK: &str = "-max-heap-to-stack-size=0";

/// It crashes as it builds a worker loop for flang's regions, which have no wrapper.
const NO_WORKER_LOOP: &str = "-openmp-opt-disable-state-machine-rewrite";

const EVERYWHERE: [&str; 4] = [ONE_STEP_PER_VALUE, MORE_ROUNDS, NO_LATE_RUN, NO_PASS_LOG];

/// The lines of a config file.
pub fn options(language: Language) -> Vec<String> {
    let mut in_link = [&EVERYWHERE[..], &[NO_FOLDING]].concat();
    let mut lines = Vec::new();
    if language == Language::Fortran {
        lines.extend(EVERYWHERE.map(|option| format!("-mllvm {option}")));
        in_link.extend([NO_MALLOC_TO_STACK, NO_WORKER_LOOP]);
    } else {
        lines.extend(in_link.iter().map(|option| format!("-Xarch_device -mllvm={option}")));
        // That spelling would take this to AMD's link too, which is to turn tail recursion into loops.
        for triple in Vendor::ALL.map(Vendor::triple) {
            lines.extend(
                ["-mllvm", NO_TAIL_MARKS].map(|word| format!("-Xopenmp-target={triple} -Xclang={word}")),
            );
        }
        // Else clang calls NVIDIA's vprintf itself, and OpenMPOpt keeps the team's state for that unknown callee.
        lines.push("-Xarch_device -fno-builtin-printf".to_owned());
    }
    lines.extend(in_link.into_iter().map(|option| format!("-Xoffload-linker --plugin-opt={option}")));
    lines
}
