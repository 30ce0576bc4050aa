//! `doctor`: what a build needs and whether it is here. It installs and downloads nothing.

use std::{fs, path::Path, process::ExitCode};

use anyhow::{Context, Result, anyhow, ensure};
use ferromp_launch::gpu;
use ferromp_target::{Release, Vendor};
use ferromp_toolchain::{Language, Llvm, Toolkits, config_name, toolkits_in};

use crate::install;

pub fn doctor() -> Result<ExitCode> {
    let llvm = Llvm::find();
    let mut is_usable = show(
        "clang",
        llvm.as_ref().map(|llvm| format!("{}, {}", llvm.tool("clang").display(), llvm.version())),
    );
    if let Ok(llvm) = &llvm {
        show("flang", llvm.find_tool("flang").map(|flang| flang.display().to_string()).as_ref());
        let Toolkits { cuda, rocm_bitcode } = Toolkits::get(llvm, &[])?;
        let toolkit = |path: Option<&Path>, variable| {
            let advice = || format!("`ferromp install` downloads what is needed, or {variable} can name it");
            path.map(|path| path.display().to_string()).with_context(advice)
        };
        let has_cuda = show("CUDA", toolkit(cuda.as_ref().map(|cuda| &*cuda.path), "CUDA_HOME").as_ref());
        let has_rocm = show("ROCm bitcode", toolkit(rocm_bitcode.as_deref(), "ROCM_PATH").as_ref());
        is_usable &= has_cuda || has_rocm;
    }
    for (name, vendor) in [("NVIDIA GPU", Vendor::Nvidia), ("AMD GPU", Vendor::Amd)] {
        show(name, gpus(vendor).map_err(|why| anyhow!("{why:#}; `ferromp run` simulates one")).as_ref());
    }
    if let Some(prefix) = install::own_prefix() {
        is_usable &= show("installation", check_installation(&prefix, llvm.as_ref().ok()).as_ref());
    }
    Ok(if is_usable { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Prints one line, and says whether the thing was found.
fn show(name: &str, found: Result<impl std::fmt::Display, &anyhow::Error>) -> bool {
    match &found {
        Ok(what) => println!("found    {name}: {what}"),
        Err(why) => println!("missing  {name}: {why:#}"),
    }
    found.is_ok()
}

fn gpus(vendor: Vendor) -> Result<String> {
    let describe = |gpu: &gpu::Gpu| {
        let support = if gpu.target().is_some() { "" } else { ", which ferromp does not support" };
        format!("{} ({}{support})", gpu.name, gpu.arch)
    };
    Ok(gpu::find(vendor)?.iter().map(describe).collect::<Vec<_>>().join(", "))
}

fn check_installation(prefix: &Path, llvm: Option<&Llvm>) -> Result<String> {
    let again = || format!("run `ferromp install --prefix {}` again", prefix.display());
    let config = fs::read_to_string(prefix.join(install::LIBRARIES).join(config_name(Language::C)))
        .with_context(again)?;
    for toolkit in toolkits_in(&config) {
        ensure!(toolkit.exists(), "{} is gone; {}", toolkit.display(), again());
    }
    let release: Release =
        fs::read_to_string(prefix.join(install::RELEASE_FILE)).with_context(again)?.trim().parse()?;
    if let Some(llvm) = llvm {
        ensure!(
            llvm.release() == release,
            "it is for LLVM {release}, but clang is {}; {}",
            llvm.version(),
            again()
        );
    }
    Ok(format!("{}, for LLVM {release}", prefix.display()))
}
