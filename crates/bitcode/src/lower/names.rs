//! Which symbols are exported, and names that people can read and that no build setting changes.

use anyhow::Result;

use super::marks::{self, Mark};
use crate::llvm::{Linkage, Module};

/// What dependencies define for their own use with `no_mangle`: `amdgpu-device-libs` has a `memcmp`.
const DEPENDENCY_EXPORTS: [&str; 1] = ["memcmp"];

/// Hides what dependencies export and what is marked `internal`, and lets a function marked `rename` take the
/// place of its namesake.
pub fn settle_exports(module: &Module) -> Result<()> {
    for function in module.definitions() {
        let marks = marks::of(function)?;
        let is_a_dependencys = marks.is_empty() && DEPENDENCY_EXPORTS.contains(&function.name().as_str());
        if is_a_dependencys || marks.contains(&Mark::Internal) {
            function.set_linkage(Linkage::LLVMInternalLinkage);
        }
        for mark in marks {
            let Mark::Rename(name) = mark else { continue };
            if let Some(namesake) = module.symbol(&name).filter(|&namesake| namesake != function) {
                namesake.set_name("");
                namesake.replace_with(function);
            }
            function.set_name(&name);
        }
    }
    Ok(())
}

/// Turns each mangled name into its path, as in `ferromp_runtime.state.TEAM`.
pub fn make_readable(module: &Module) {
    for symbol in module.symbols() {
        let Ok(path) = rustc_demangle::try_demangle(&symbol.name()).map(|path| format!("{path:#}")) else {
            continue;
        };
        let words = path.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
        symbol.set_name(&words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("."));
    }
}

/// Drops the names that hold a hash or that nobody reads.
pub fn drop_unstable(module: &Module) {
    module.set_name("ferromp");
    let constants =
        module.variables().into_iter().filter(|variable| variable.linkage() == Linkage::LLVMPrivateLinkage);
    for (index, constant) in constants.enumerate() {
        constant.set_name(&format!("ferromp_constant_{index}"));
    }
    for function in module.definitions() {
        function.clear_local_names();
    }
}
