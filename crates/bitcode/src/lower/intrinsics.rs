//! Intrinsics that need help. Those that Rust cannot call itself, the device crates declare as `ferromp.…`.

use anyhow::{Context, Result, ensure};
use ferromp_target::Vendor;

use super::statics::CONSTANT_SPACE;
use crate::llvm::{Linkage, Module, Value};

const OBJECT_SIZE: &str = "ferromp.objectsize";
/// How the name of the function begins that is left undefined, to fail a link under the wrong LLVM release.
pub const REFUSAL: &str = "this_ferromp_library_is_for_";
const KERNEL_END: &str = "ferromp.kernel_end";

/// Defines each `ferromp.X` as `llvm.X`, which returns a pointer to constant memory, cast to a generic one.
pub fn define_constant_pointers(module: &mut Module) -> Result<()> {
    let declarations = module.functions().into_iter().filter(|function| function.is_declaration());
    let wanted: Vec<_> = declarations.map(|function| (function.name(), function.value_type())).collect();
    for (name, signature) in wanted {
        let is_other = name == KERNEL_END || name == OBJECT_SIZE;
        let Some(rest) = name.strip_prefix("ferromp.").filter(|_| !is_other) else { continue };
        ensure!(signature == "ptr ()", "`{name}` must take nothing and return a pointer");
        define(
            module,
            &name,
            &format!(
                "declare ptr addrspace({CONSTANT_SPACE}) @llvm.{rest}()
            define ptr @{name}() alwaysinline nounwind {{
                %constant = call ptr addrspace({CONSTANT_SPACE}) @llvm.{rest}()
                %generic = addrspacecast ptr addrspace({CONSTANT_SPACE}) %constant to ptr
                ret ptr %generic
            }}"
            ),
        )?;
        let known = module.symbol(&format!("llvm.{rest}")).is_some_and(|intrinsic| intrinsic.is_intrinsic());
        ensure!(known, "`{name}`: LLVM has no intrinsic `llvm.{rest}`");
    }
    Ok(())
}

/// Defines `ferromp.kernel_end` as no instruction at all, which OpenMPOpt takes for an aligned barrier.
pub fn define_kernel_end(module: &mut Module) -> Result<()> {
    if module.symbol(KERNEL_END).is_some() {
        module.link(&format!(
            r#"define void @{KERNEL_END}() alwaysinline convergent nounwind {{
                call void asm sideeffect "", ""() convergent nounwind "llvm.assume"="ompx_aligned_barrier"
                ret void
            }}"#
        ))?;
        module
            .symbol(KERNEL_END)
            .context("linking lost a definition")?
            .set_linkage(Linkage::LLVMInternalLinkage);
    }
    Ok(())
}

/// Our optimisation sees no caller, and would answer `llvm.objectsize` with "unknown". So it stays an unknown function
/// until that is over, though one with the intrinsic's freedom from effects.
pub fn hide_object_size(module: &Module) -> Result<()> {
    const TYPE: &str = "i64 (ptr, i1, i1, i1)";
    let Some(stand_in) = module.symbol(OBJECT_SIZE) else { return Ok(()) };
    ensure!(stand_in.value_type() == TYPE, "`{OBJECT_SIZE}` must have the type `{TYPE}`");
    stand_in.forbid_writes(false);
    for keyword in ["nocallback", "nofree", "nosync", "nounwind", "willreturn"] {
        stand_in.add_attribute(keyword);
    }
    Ok(())
}

pub fn reveal_object_size(module: &Module) {
    let Some(stand_in) = module.symbol(OBJECT_SIZE) else { return };
    stand_in.set_name("llvm.objectsize.i64.p0");
    // Else OpenMPOpt no longer folds loads from the object.
    let calls = module.definitions().into_iter().flat_map(Value::calls);
    calls.filter(|call| call.callee() == stand_in).for_each(Value::ignore_first_pointer);
}

/// The function that fails a link must not stand in the optimiser's way in the links that drop its call.
pub fn describe_refusal(module: &Module) {
    for refusal in module.functions().into_iter().filter(|function| function.name().starts_with(REFUSAL)) {
        refusal.forbid_all_but_hidden_effects();
        for keyword in ["cold", "nocallback", "nofree", "nosync", "nounwind", "willreturn"] {
            refusal.add_attribute(keyword);
        }
        refusal.set_string_attribute("llvm.assume", "ompx_spmd_amenable,omp_no_openmp,omp_no_parallelism");
    }
}

/// For gfx11, LLVM 22 leaves the blocks that follow a trap half compiled, and then crashes on them. In a function
/// of its own a trap has none after it, whatever the user's link does.
pub fn outline_amd_traps(module: &mut Module) -> Result<()> {
    const OUTLINED: &str = "ferromp.trap";
    let Some(trap) = module.symbol("llvm.trap").filter(|_| module.vendor() == Vendor::Amd) else {
        return Ok(());
    };
    trap.set_name(OUTLINED);
    define(
        module,
        OUTLINED,
        &format!(
            "define void @{OUTLINED}() cold noinline noreturn nounwind {{ call void @llvm.trap() unreachable }}"
        ),
    )
}

/// Gives the declaration `name` the body that `ir` has for it, for this module's use alone.
fn define(module: &mut Module, name: &str, ir: &str) -> Result<()> {
    module.link(ir)?;
    module.symbol(name).context("linking lost a definition")?.set_linkage(Linkage::LLVMInternalLinkage);
    Ok(())
}
