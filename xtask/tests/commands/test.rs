use std::fs;

use crate::{Ran, folder, root, with_directives, xtask};

const ONE_CASE: [&str; 6] = ["test", ".", "--arch=gfx90a", "-O3", "--simulate", "--jobs=1"];

#[test]
fn a_folder_of_programs_passes() {
    let files = [
        ("plain.c", with_directives(&["prints 4950", "image registers >= 1"])),
        ("fails.c", with_directives(&["env THEN=fail", "fails 4950"])),
        ("traps.c", with_directives(&["env THEN=trap", "fails 4950"])),
        ("races.c", with_directives(&["env THEN=race", "finding race"])),
    ];
    let folder = folder("passing", &files.each_ref().map(|(name, text)| (*name, text.as_str())));
    let ran = Ran::of(&mut xtask(&folder, &ONE_CASE)).exits(0);
    assert!(ran.stdout.ends_with("\n4 passed, 0 failed\n"), "{ran:?}");
}

#[test]
fn the_folder_of_examples_passes() {
    Ran::of(&mut xtask(&root().join("examples"), &ONE_CASE)).exits(0).says("examples/dot.c");
}

#[test]
fn each_way_to_fail_is_caught() {
    let failures = [
        ("status.c", with_directives(&["env THEN=fail"]), "it failed (exit status: 7)"),
        ("host.c", with_directives(&["env THEN=stay"]), "it launched no kernel on the device"),
        ("hang.c", with_directives(&["env THEN=hang", "timeout 1"]), "still running after 1 s"),
        ("race.c", with_directives(&["env THEN=race", "fails 4950"]), "the simulator stopped it"),
        ("image.c", with_directives(&["image registers <= 1"]), "`registers <= 1` does not hold"),
        ("remark.c", with_directives(&["remark OMP999"]), "no remark holds `OMP999`"),
        ("broken.c", "int main() { return undeclared; }".to_owned(), "use of undeclared"),
    ];
    let folder = folder("failing", &failures.each_ref().map(|(name, text, _)| (*name, text.as_str())));
    let ran = Ran::of(&mut xtask(&folder, &ONE_CASE)).exits(1).says("\n0 passed, 7 failed\n");
    failures.iter().fold(ran, |ran, (.., complaint)| ran.says(complaint));
}

#[test]
fn a_build_that_never_ends_is_stopped() {
    let source = "// test: flags -fconstexpr-steps=4000000000\n\
                  constexpr int spin(int n) { while (n) {} return n; }\n\
                  constexpr int never = spin(1);\nint main() {}";
    let folder = folder("endless build", &[("spin.cpp", source)]);
    let ran = Ran::of(xtask(&folder, &ONE_CASE).arg("--build-timeout=1")).exits(1);
    ran.says("a compiler may take 1 s of processor time").says("Killed").says("\n0 passed, 1 failed\n");
}

#[test]
fn an_unknown_directive_refuses() {
    let folder = folder("directive", &[("typo.c", &with_directives(&["level O3"]))]);
    Ran::of(&mut xtask(&folder, &ONE_CASE)).refuses("typo.c: line 1: unknown directive `level`");
}

#[test]
fn a_changed_header_rebuilds_the_program() {
    let source = "#include \"status.h\"\nint main() {\n#pragma omp target\n;\nreturn STATUS; }";
    let folder = folder("header", &[("main.c", source)]);
    for status in [0, 1] {
        fs::write(folder.join("status.h"), format!("#define STATUS {status}\n")).unwrap();
        Ran::of(&mut xtask(&folder, &ONE_CASE)).exits(status);
    }
}
