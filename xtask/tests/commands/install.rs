//! Both ways of getting ferromp, each used from outside the checkout as docs/install.md says.

use std::{
    ffi::OsStr,
    fs,
    os::unix::fs::{PermissionsExt, symlink},
    path::{Path, PathBuf},
    process::Command,
};

use ferromp_launch::loaded_libraries;
use ferromp_toolchain::{Language, Llvm, Toolkits, upstream};

use crate::{Ran, SUM, copy_sources, folder, read_json, root, xtask};

/// Someone with clang and no Rust, who works in `home`.
struct User {
    home: PathBuf,
    llvm: Llvm,
}

impl User {
    fn new(name: &str) -> Self {
        let tools = ["cmake", "git", "make"];
        if tools.iter().any(|tool| which::which(tool).is_err()) {
            ferromp_fetch::apt::install(&tools).unwrap();
        }
        Self { home: folder(name, &[("sum.c", SUM)]), llvm: Llvm::get().unwrap() }
    }

    fn command(&self, program: impl AsRef<OsStr>, arguments: &[&str]) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.home).args(arguments).env_remove("LD_LIBRARY_PATH");
        command.env("HOME", &self.home).env("RUSTUP_HOME", "/nonexistent");
        // The cache is shared only so that CUDA is not downloaded again.
        command.env("FERROMP_CACHE", ferromp_fetch::cache::root().unwrap());
        command
    }

    #[track_caller]
    fn runs(&self, program: impl AsRef<OsStr>, arguments: &[&str]) -> Ran {
        Ran::of(&mut self.command(program, arguments)).exits(0)
    }

    fn prefix(&self) -> PathBuf {
        self.home.join("my prefix")
    }

    #[track_caller]
    fn ferromp(&self, arguments: &[&str]) -> Ran {
        self.runs(self.prefix().join("bin/ferromp"), arguments)
    }

    fn installs(&self, command: &Path) {
        let loaded = loaded_libraries(command, OsStr::new("")).unwrap();
        assert!(
            !loaded.keys().any(|library| library.contains("LLVM") || library.contains("rustc")),
            "{loaded:?}"
        );
        self.runs(command, &["install", "--prefix", "my prefix"]);
        self.ferromp(&["doctor"]).says("found    clang").says("found    installation");

        let no_reader = std::io::pipe().unwrap().1;
        assert_eq!(Ran::of(self.command(command, &["doctor"]).stdout(no_reader)).stderr, "");
    }

    fn builds_the_cmake_example(&self, option: &str) {
        let mut cmake = self.command("cmake", &["-B", "my build", "-DCMAKE_BUILD_TYPE=Release", option]);
        cmake.arg("-S").arg(root().join("examples/cmake")).env("CMAKE_PREFIX_PATH", self.prefix());
        cmake.args(["-DFERROMP_ARCHS=sm_90;gfx90a", "-DFERROMP_SIMULATE=ON"]);
        cmake.env("CXX", self.llvm.tool("clang++")).env("FC", self.llvm.compiler(Language::Fortran).unwrap());
        Ran::of(&mut cmake).exits(0);
        self.runs("cmake", &["--build", "my build"]);
        for arch in ["sm_90", "gfx90a"] {
            self.ferromp(&["run", "my build/solve", "--arch", arch]).says("Solved after");
            self.ferromp(&["run", "my build/integrate", "--arch", arch]).says("3.141592653");
        }
    }

    fn uninstalls(&self) {
        self.ferromp(&["uninstall", "--prefix", "my prefix"]);
        assert!(!self.prefix().exists());
        fs::remove_dir_all(&self.home).unwrap();
    }
}

/// One test, since both builds of the command go to the same file.
#[test]
fn ferromp_installs_from_the_archive_and_from_git() {
    let user = User::new("from the archive");
    Ran::of(&mut xtask(&user.home, &["dist", "--debug", "--out", "ferromp.tar.xz"])).exits(0);
    user.runs("tar", &["-xf", "ferromp.tar.xz", "--one-top-level=unpacked", "--strip-components=1"]);
    for page in ["README.md", "docs/install.md", "docs/simulator.md"] {
        assert!(user.home.join("unpacked").join(page).is_file(), "the archive lacks {page}");
    }
    user.installs(&user.home.join("unpacked/bin/ferromp"));
    fs::remove_dir_all(user.home.join("unpacked")).unwrap();
    user.builds_the_cmake_example("-DBUILD_SHARED_LIBS=OFF");
    builds_with_make(&user);
    installs_into_llvm(&user);
    let libraries = follows_the_release_of_clang(&user);
    user.uninstalls();

    let user = User::new("from git");
    let repository = user.home.join("ferromp.git");
    copy_sources(&repository);
    for words in [&["init"][..], &["add", "."], &["commit", "--no-gpg-sign", "--message=Working tree"]] {
        let identity = ["-C", "ferromp.git", "-c", "user.name=Tester", "-c", "user.email=tester@example.com"];
        user.runs("git", &[&identity, words].concat());
    }
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(&user.home).args(["install", "--locked", "--debug", "--root", "cargo root", "ferromp"]);
    cargo
        .arg(format!("--git=file://{}", repository.display()))
        .arg("--target-dir")
        .arg(root().join("target"));
    Ran::of(cargo.env("FERROMP_WORK_DIR", root().join("target"))).exits(0);
    user.installs(&user.home.join("cargo root/bin/ferromp"));
    user.builds_the_cmake_example("-DBUILD_SHARED_LIBS=ON");
    user.ferromp(&["run", "sum.c"]).says("4950");
    assert!(
        follows_the_release_of_clang(&user) == libraries,
        "the libraries depend on where they were built"
    );
    user.uninstalls();
}

/// Changes the installation to LLVM 23 and back. Gives each release's library.
fn follows_the_release_of_clang(user: &User) -> [Vec<u8>; 2] {
    let (clang_22, clang_23) = (user.llvm.tool("clang"), user.home.join("clang 23"));
    let script = format!(
        "#!/bin/sh\n[ \"$1\" = -dumpversion ] && exec echo 23.1.3\nexec '{}' \"$@\"\n",
        clang_22.display()
    );
    fs::write(&clang_23, script).unwrap();
    fs::set_permissions(&clang_23, fs::Permissions::from_mode(0o755)).unwrap();

    [(clang_23, 23, 22), (clang_22, 22, 23)].map(|(clang, release, before)| {
        let ferromp = |arguments: &[&str]| {
            Ran::of(user.command(user.prefix().join("bin/ferromp"), arguments).env("FERROMP_CLANG", &clang))
        };
        ferromp(&["doctor"]).exits(1).says(&format!("it is for LLVM {before}, but clang is {release}."));
        ferromp(&["install", "--prefix", "my prefix"]).exits(0).says(&format!("for LLVM {release}"));
        ferromp(&["doctor"]).exits(0);
        let library = fs::read(user.prefix().join("lib/ferromp/libomptarget.devicertl.a")).unwrap();
        assert!(String::from_utf8_lossy(&library).contains(&format!("is_for_LLVM_{release}_only")));
        library
    })
}

fn builds_with_make(user: &User) {
    let makefile = "sum: sum.c\n\t\"$(CC)\" $(shell \"$(FERROMP)\" flags --simulate --arch $(ARCH)) -O2 sum.c -o sum $(MORE)\n";
    fs::write(user.home.join("Makefile"), makefile).unwrap();
    for (arch, more) in [
        ("sm_90", "-ffast-math -lomptarget.devicertl"),
        ("gfx90a", "-fno-offload-lto -lomptarget.devicertl"),
        ("gfx90a:xnack+", ""),
    ] {
        let mut make =
            user.command("make", &["--always-make", &format!("ARCH={arch}"), &format!("MORE={more}")]);
        Ran::of(make.env("CC", user.llvm.tool("clang")).env("FERROMP", user.prefix().join("bin/ferromp")))
            .exits(0);
        user.ferromp(&["run", "sum", "--", "word"]).says("4950 word").says(arch);
    }
    let mut race = user.command(user.prefix().join("bin/ferromp"), &["run", "sum", "--simulate"]);
    Ran::of(race.env("THEN", "race")).exits(86).says("race");
    Ran::of(race.args(["--arch", "sm_80"])).refuses("sum was not built for sm_80");
}

/// Builds and runs a program. Gives the count of instructions that it took, which tells one runtime from another.
#[track_caller]
fn instructions(user: &User, compiler: &Path, arch: &str, flags: &[&str]) -> u64 {
    let common = ["-fopenmp", "-O2", "--config=my prefix/ferromp-simulate.cfg", "-o", "sum"];
    user.runs(compiler, &[&common[..], &[&format!("--offload-arch={arch}")], flags].concat());
    user.ferromp(&["run", "sum", "--simulate", "--report", "r.json"]);
    read_json(&user.home.join("r.json"))[0]["instructions"].as_u64().unwrap()
}

/// With a copy of LLVM: first beside upstream's runtime, and then in its place.
fn installs_into_llvm(user: &User) {
    let llvm = user.home.join("my llvm");
    for folder in ["bin", "lib"] {
        fs::create_dir_all(llvm.join(folder)).unwrap();
        for entry in fs::read_dir(user.llvm.prefix().join(folder)).unwrap().map(Result::unwrap) {
            let (name, copy) =
                (entry.file_name().into_string().unwrap(), llvm.join(folder).join(entry.file_name()));
            // These look for the rest beside their own file.
            if ["clang", "clang-linker-wrapper", "clang-nvlink-wrapper", "flang"].contains(&name.as_str())
                && folder == "bin"
            {
                fs::copy(entry.path(), copy).unwrap();
            } else if !["amdgcn-amd-amdhsa", "nvptx64-nvidia-cuda"].contains(&name.as_str()) {
                symlink(entry.path(), copy).unwrap();
            }
        }
    }
    let clang = llvm.join("bin/clang");
    let ferromp = |action| {
        let mut ferromp = user.command(user.prefix().join("bin/ferromp"), &[action, "--into-llvm"]);
        Ran::of(ferromp.env("FERROMP_CLANG", &clang))
    };
    let (flang, fortran) = (llvm.join("bin/flang"), root().join("examples/cmake/integrate.f90"));
    let with_config = || {
        [
            instructions(user, &clang, "gfx90a", &["sum.c", "--config=my prefix/ferromp.cfg"]),
            instructions(user, &clang, "sm_90", &["sum.c", "--config=my prefix/ferromp.cfg"]),
            instructions(
                user,
                &flang,
                "gfx90a",
                &[fortran.to_str().unwrap(), "--config=my prefix/ferromp-flang.cfg"],
            ),
        ]
    };

    let rocm = Toolkits::get(&user.llvm, &[]).unwrap().rocm_bitcode.unwrap();
    let with_no_flag = || {
        instructions(
            user,
            &clang,
            "gfx90a",
            &["sum.c", &format!("--rocm-device-lib-path={}", rocm.display())],
        )
    };

    let alone = with_config();
    let triples = ["amdgcn-amd-amdhsa", "nvptx64-nvidia-cuda"];
    for triple in triples {
        symlink(upstream::libraries(&user.llvm).unwrap().join(triple), llvm.join("lib").join(triple))
            .unwrap();
    }
    let upstreams = with_no_flag();
    assert_eq!(with_config(), alone);
    assert_ne!(alone[0], upstreams);
    ferromp("install").refuses("is in the way, and ferromp did not write it");

    triples.iter().for_each(|triple| fs::remove_file(llvm.join("lib").join(triple)).unwrap());
    ferromp("install").exits(0);
    assert_ne!(with_no_flag(), upstreams);
    ferromp("uninstall").exits(0);
    assert!(!llvm.join("lib").join(triples[0]).exists());
}
