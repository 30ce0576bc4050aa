//! The lowering of small modules that are shaped like rustc's.

use ferromp_target::Vendor::{self, Amd, Nvidia};

use super::lower;
use crate::{check, llvm::Module};

fn lowered(vendor: Vendor, ir: &str) -> Module {
    let mut module = Module::from_text(vendor, ir).unwrap();
    lower(&mut module).unwrap();
    check::is_fit_to_link(&module).unwrap();
    module
}

#[track_caller]
fn assert_holds(text: &str, expected: &[&str]) {
    for part in expected {
        assert!(text.contains(part), "no `{part}` in:\n{text}");
    }
}

#[track_caller]
fn assert_refused(ir: &str, cause: &str) {
    let error = lower(&mut Module::from_text(Nvidia, ir).unwrap()).unwrap_err();
    assert_holds(&format!("{error:#}"), &[cause]);
}

#[test]
fn statics_get_their_address_space_and_linkage() {
    let ir = r#"
        @_RNvNtCs1a_7runtime5state4TEAM = internal global [8 x i8] zeroinitializer, section "ferromp:shared", align 8
        @tail = internal global [0 x i8] undef, section "ferromp:dynamic-shared"
        @environment = global i32 0, section "ferromp:weak,constant,protected,used"
        @debug = global i32 0, section "ferromp:weak,readonly"
        define i32 @f(ptr %out) {
            store volatile ptr @_RNvNtCs1a_7runtime5state4TEAM, ptr %out
            store volatile ptr @tail, ptr %out
            %value = load i32, ptr @environment
            ret i32 %value
        }"#;
    let module = lowered(Nvidia, ir);
    assert_holds(
        &module.to_text(),
        &[
            "@runtime.state.TEAM = internal addrspace(3) global [8 x i8] undef, align 8",
            "= external addrspace(3) global [0 x i8], align 16",
            "@environment = weak protected addrspace(4) externally_initialized global i32 0",
            "@debug = weak hidden local_unnamed_addr constant i32 0",
            "@llvm.used = appending global [1 x ptr] [ptr addrspacecast (ptr addrspace(4) @environment to ptr)]",
            "define hidden i32 @f",
            "load i32",
        ],
    );
}

#[test]
fn a_bad_mark_is_an_error() {
    assert_refused(
        r#"@a = global i32 0, section "ferromp:weak,sharde""#,
        "`a`: `sharde` is not a mark for a static",
    );
    assert_refused(r#"define void @f() section "ferromp:shared" { ret void }"#, "not a mark for a function");
    assert_refused(r#"define void @f() section "ferromp:scope=grid" { ret void }"#, "`scope=grid`");
    assert_refused(r#"@a = global i32 0, section "ferromp:shared,constant""#, "two address spaces");
}

/// One helper serves three scopes, as `core`'s atomics do.
const SCOPES: &str = r#"
    define internal void @helper(ptr %p) noinline { store atomic volatile i32 1, ptr %p release, align 4
        ret void }
    define internal void @closure(ptr %p) { call void @helper(ptr %p) noinline
        ret void }
    define internal void @warp(ptr %p) section "ferromp:scope=warp" { call void @closure(ptr %p)
        ret void }
    define internal void @block(ptr %p) section "ferromp:scope=block" { fence acquire
        ret void }
    define internal void @device(ptr %p) section "ferromp:scope=device" { call void @block(ptr %p)
        call void @closure(ptr %p)
        ret void }
    define void @f(ptr %p) { call void @warp(ptr %p)
        call void @device(ptr %p)
        call void @closure(ptr %p)
        ret void }"#;

#[test]
fn atomics_get_the_innermost_scope() {
    for (vendor, [warp, block, device]) in
        [(Amd, ["wavefront", "workgroup", "agent"]), (Nvidia, ["block", "block", "device"])]
    {
        let module = lowered(vendor, SCOPES);
        let body = format!(
            r#"  store atomic volatile i32 1, ptr %0 syncscope("{warp}") release, align 4
  fence syncscope("{block}") acquire
  store atomic volatile i32 1, ptr %0 syncscope("{device}") release, align 4
  store atomic volatile i32 1, ptr %0 release, align 4
  ret void"#
        );
        assert_holds(&module.to_text(), &[&body]);
        assert_eq!(module.definitions().len(), 1);
    }
}

#[test]
fn an_unused_unordered_load_is_deleted() {
    let ir = r#"
        define internal void @s(ptr %p, ptr %q) section "ferromp:scope=unordered" {
            load atomic i32, ptr %p monotonic, align 4
            store atomic i32 1, ptr %q monotonic, align 4
            ret void }
        define void @f(ptr %p, ptr %q) { call void @s(ptr %p, ptr %q) ret void }"#;
    let text = lowered(Amd, ir).to_text();
    assert_holds(&text, &[r#"store atomic i32 1, ptr %1 syncscope("workgroup") unordered"#]);
    assert!(!text.contains("load"), "{text}");
}

#[test]
fn only_marked_loops_are_unrolled_in_the_users_link() {
    let stores_after_link = |section: &str| {
        let ir = format!(
            r#"define internal void @fill(ptr %p) {section} {{
                entry: br label %body
                body: %i = phi i32 [0, %entry], [%next, %body]
                    store volatile i32 %i, ptr %p
                    %next = add i32 %i, 1
                    %more = icmp ult i32 %next, 4
                    br i1 %more, label %body, label %end
                end: ret void }}
            define void @f(ptr %p) {{ call void @fill(ptr %p) ret void }}"#
        );
        let mut module = lowered(Nvidia, &ir);
        module.run_passes("function(loop-unroll<O3>)").unwrap();
        module.to_text().matches("store").count()
    };
    assert_eq!(stores_after_link(""), 1);
    assert_eq!(stores_after_link(r#"section "ferromp:unrollable""#), 4);
    assert_refused(r#"define void @f() section "ferromp:unrollable" { ret void }"#, "no loop of its own");
}

#[test]
fn a_scope_that_cannot_reach_its_atomics_is_an_error() {
    let calling = |callee: &str, rest: &str| {
        format!(
            r#"define void @s(ptr %p) section "ferromp:scope=block" {{ call void {callee}() ret void }} {rest}"#
        )
    };
    assert_refused(&calling("%p", ""), "function pointer");
    assert_refused(&calling("@f", r#"define void @f() section "ferromp:noinline" { ret void }"#), "into `f`");
    assert_refused(&calling("@f", "define void @f() { call void @f() ret void }"), "recursion");
}

/// The docs state this of LLVM 22, and the `gpu` crate relies on it.
#[test]
fn nvptx_gives_every_read_modify_write_device_scope() {
    for scope in ["", r#"syncscope("block")"#, r#"syncscope("device")"#] {
        let ir =
            format!("define void @f(ptr %p) {{ atomicrmw add ptr %p, i32 1 {scope} monotonic\n ret void }}");
        let ptx = lowered(Nvidia, &ir).compile("sm_90").unwrap();
        // With no qualifiers, `atom` is relaxed and has the scope `gpu`.
        assert_holds(&String::from_utf8(ptx).unwrap(), &["atom.add.u32"]);
    }
}

#[test]
fn the_wave_size_and_object_sizes_are_left_to_the_users_link() {
    let ir = r#"
        @object = constant [48 x i8] zeroinitializer
        declare i64 @ferromp.objectsize(ptr, i1, i1, i1)
        define i32 @wave() "target-cpu"="gfx906" { %size = call i32 @llvm.amdgcn.wavefrontsize()
            ret i32 %size }
        define i64 @size(ptr %p) { %size = call i64 @ferromp.objectsize(ptr %p, i1 true, i1 true, i1 false)
            ret i64 %size }
        define i64 @user() { %size = call i64 @size(ptr @object)
            ret i64 %size }"#;
    let mut module = lowered(Amd, ir);
    assert_holds(&module.to_text(), &["call i32 @llvm.amdgcn.wavefrontsize()", "call i64 @llvm.objectsize."]);
    module.run_passes("default<O2>").unwrap();
    assert_holds(&module.to_text(), &["ret i64 48", "ret i64 0"]);
}

#[test]
fn loads_through_a_constant_pointer_are_from_constant_memory() {
    let load = |name: &str| {
        format!(
            "declare ptr @{name}() define i32 @f() {{ %p = call ptr @{name}() %n = load i32, ptr %p ret i32 %n }}"
        )
    };
    let module = lowered(Amd, &load("ferromp.amdgcn.implicitarg.ptr"));
    assert_holds(&module.to_text(), &["@llvm.amdgcn.implicitarg.ptr()", "load i32, ptr addrspace(4)"]);
    assert_refused(&load("ferromp.amdgcn.nonsense.ptr"), "no intrinsic `llvm.amdgcn.nonsense.ptr`");
}

#[test]
fn a_call_to_an_export_survives_even_if_it_looks_dead() {
    let ir = r#"define void @fetch(ptr %out) section "ferromp:alwaysinline" { store i32 1, ptr %out  ret void }
        define void @keep() { %dead = alloca i32  call void @fetch(ptr %dead)  ret void }"#;
    let module = lowered(Nvidia, ir);
    assert_holds(&module.to_text(), &["call void @fetch(", "define hidden void @fetch(ptr %0)"]);
    let fetch = module.symbol("fetch").unwrap();
    assert!(fetch.has_attribute("alwaysinline") && !fetch.has_attribute("memory"));
}

#[test]
fn functions_get_their_attributes() {
    let ir = r#"
        define internal void @barrier() section "ferromp:inline-late,assume=a,assume=b" {
            call void asm sideeffect "bar.sync 0;", ""()
            ret void }
        define void @f(ptr %callback) section "ferromp:weak,alwaysinline,cold,nosync" {
            call void @barrier()
            call void %callback()
            ret void }"#;
    let module = lowered(Nvidia, ir);
    let (barrier, f) = (module.symbol("__kmpc_barrier").unwrap(), module.symbol("f").unwrap());
    assert!(barrier.has_attribute("noinline") && barrier.has_attribute("convergent"));
    assert_eq!(barrier.string_attribute("llvm.assume").unwrap(), "a,b,ompx_no_call_asm");
    assert!(["alwaysinline", "cold", "convergent", "nosync"].iter().all(|keyword| f.has_attribute(keyword)));
    assert_holds(&module.to_text(), &["define weak hidden void @f", "= { convergent }"]);
}

#[test]
fn an_export_can_promise_only_to_read() {
    let ir = r#"define i32 @f(ptr %p) section "ferromp:reads-only" { %n = load i32, ptr %p  ret i32 %n }"#;
    assert_holds(&lowered(Amd, ir).to_text(), &["nounwind willreturn memory(read) }"]);
}

#[test]
fn a_block_that_is_only_written_is_never_allocated() {
    let ir = r#"
        @next = global ptr null
        define internal ptr @take() section "ferromp:allocates" { %p = load volatile ptr, ptr @next  ret ptr %p }
        define internal void @give(ptr %p) section "ferromp:frees" { store volatile ptr %p, ptr @next  ret void }
        define void @f() { %p = call ptr @take()  store i32 1, ptr %p  call void @give(ptr %p)  ret void }"#;
    assert!(lowered(Amd, ir).symbol("f").unwrap().calls().is_empty());
}

#[test]
fn code_after_a_trap_compiles_for_gfx11() {
    let ir = "define amdgpu_kernel void @f(ptr addrspace(1) %p, i64 %n) {
            %bad = icmp ugt i64 %n, 255
            br i1 %bad, label %stop, label %go
        stop: call void @llvm.trap()
            unreachable
        go: %sum = add i64 %n, 81985529216486895
            store i64 %sum, ptr addrspace(1) %p
            ret void }";
    let module = lowered(Amd, ir);
    assert_eq!(module.symbol("f").unwrap().calls()[0].callee().name(), "ferromp.trap");
    module.compile("gfx1100").unwrap();
}

#[test]
fn a_dependencys_memcmp_is_hidden_or_displaced() {
    let theirs = "define i32 @memcmp(ptr, ptr, i64) { ret i32 1 }";
    let ours = r#"define i32 @ours(ptr, ptr, i64) section "ferromp:weak,rename=memcmp" { ret i32 2 }"#;
    assert!(lowered(Amd, theirs).symbols().is_empty());
    for ir in [format!("{theirs} {ours}"), format!("{ours} {theirs}")] {
        let module = lowered(Amd, &ir);
        assert_holds(&module.to_text(), &["define weak hidden i32 @memcmp", "ret i32 2"]);
        assert_eq!(module.symbols().len(), 1);
    }
}
