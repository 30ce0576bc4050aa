//! Gives rustc's unoptimised IR what Rust cannot spell, and optimises it. docs/build.md lists the marks.

mod callbacks;
mod functions;
mod intrinsics;
mod loops;
mod marks;
mod names;
mod scopes;
mod statics;
#[cfg(test)]
mod tests;

use std::collections::HashMap;

use anyhow::{Result, ensure};

use self::marks::Mark;
pub use self::{functions::GPU_ATTRIBUTES, intrinsics::REFUSAL, statics::SHARED_SPACE};
use crate::llvm::{Linkage, Module, Visibility};

pub fn lower(module: &mut Module) -> Result<()> {
    names::settle_exports(module)?;
    // The input holds all of `core`.
    module.run_passes("globaldce")?;
    names::make_readable(module);

    intrinsics::define_constant_pointers(module)?;
    intrinsics::define_kernel_end(module)?;
    statics::lower(module)?;
    functions::lower(module)?;
    lower_linkage(module)?;
    loops::tag_unrollable(module)?;
    intrinsics::hide_object_size(module)?;
    intrinsics::describe_refusal(module);

    with_opaque_exports(module, |module| {
        scopes::lower(module)?;
        marks::clear(module);
        module.run_passes("lto-pre-link<O3>,globaldce")
    })?;

    intrinsics::reveal_object_size(module);
    callbacks::veil(module);
    intrinsics::outline_amd_traps(module)?;
    loops::forbid_unrolling(module);
    functions::annotate_assembly(module);
    names::drop_unstable(module);
    Ok(())
}

fn lower_linkage(module: &Module) -> Result<()> {
    let mut used = Vec::new();
    for symbol in module.symbols() {
        let marks = marks::of(symbol)?;
        let (weak, protected) = (marks.contains(&Mark::Weak), marks.contains(&Mark::Protected));
        if symbol.is_export() {
            symbol.keep_address();
            symbol.set_visibility(if protected {
                Visibility::LLVMProtectedVisibility
            } else {
                Visibility::LLVMHiddenVisibility
            });
            if weak {
                symbol.set_linkage(Linkage::LLVMWeakAnyLinkage);
            }
        } else {
            ensure!(!weak && !protected, "`{}`: only an export can be `weak` or `protected`", symbol.name());
        }
        if marks.contains(&Mark::Used) {
            used.push(symbol);
        }
    }
    module.retain(&used);
    Ok(())
}

/// Runs `work` with every exported function weak and none `alwaysinline`. LLVM then infers nothing from an
/// export's body, and neither inlines nor deletes a call to one, so OpenMPOpt finds the calls that the source has.
fn with_opaque_exports(module: &mut Module, work: impl FnOnce(&mut Module) -> Result<()>) -> Result<()> {
    let mut saved = HashMap::new();
    for export in module.definitions().into_iter().filter(|function| function.is_export()) {
        saved.insert(export.name(), (export.linkage(), export.has_attribute("alwaysinline")));
        export.set_linkage(Linkage::LLVMWeakAnyLinkage);
        export.remove_attribute("alwaysinline");
    }
    work(module)?;
    for function in module.definitions() {
        let Some((linkage, always_inline)) = saved.remove(&function.name()) else { continue };
        function.set_linkage(linkage);
        if always_inline {
            function.add_attribute("alwaysinline");
        }
    }
    Ok(())
}
