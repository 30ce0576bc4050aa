//! Two images on one device. libomptarget answers only the later one.

use std::process::Command;

use ferromp_toolchain::{Language, Llvm};

use crate::{Ran, folder, xtask};

fn run_with_a_library(arch: &str) -> Ran {
    const ABORTED: i32 = 134;

    let folder = folder(&format!("images {arch}"), &[("images.c", include_str!("images.c"))]);
    Ran::of(&mut xtask(&folder, &["build", "--arch", arch])).exits(0);
    let dist = concat!(env!("CARGO_MANIFEST_DIR"), "/../dist/llvm-22");
    for output in [&["-DLIBRARY", "-shared", "-fPIC", "-o", "library.so"][..], &["./library.so"]] {
        let mut clang = Command::new(Llvm::get().unwrap().compiler(Language::C).unwrap());
        clang.args(["ferromp", "ferromp-simulate"].map(|name| format!("--config={dist}/{name}.cfg")));
        clang.args(["-fopenmp", &format!("--offload-arch={arch}"), "-O2", "images.c"]);
        Ran::of(clang.args(output).current_dir(&folder)).exits(0);
    }
    // On a busy machine the check for livelock, which goes by the clock, would end the wait before the runtime does.
    let ran = Ran::of(&mut xtask(&folder, &["run", "a.out", "--simulate", "--no-check"])).exits(ABORTED);
    ran.says("came back 3 times").says("the executable reads 7").says("warning: from the executable")
}

#[test]
fn an_unanswered_image_stops_on_amd() {
    run_with_a_library("gfx90a").says("omp target in make").says("trap");
}

#[test]
fn an_unanswered_image_stops_and_says_why_on_nvidia() {
    run_with_a_library("sm_90").says("libomptarget serves only the last device image");
}
