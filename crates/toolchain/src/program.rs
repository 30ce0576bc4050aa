//! Compiles and links one offload program, so that it runs both on a GPU and in the simulator.

use std::{
    env,
    ffi::{OsStr, OsString},
    fs,
    path::{Path, PathBuf},
    process::Command,
    time::Duration,
};

use anyhow::{Context, Result, ensure};
use ferromp_target::{Target, Vendor};

use crate::{Language, Llvm, Runtime, captured, flang, limit};

const LTO: &str = "-foffload-lto";
const NO_LTO: &str = "-fno-offload-lto";

/// The host's version of a reduction over `double complex` calls libatomic.
const HOST_LIBRARIES: [&str; 4] = ["-Wl,--push-state,--as-needed", "-lm", "-latomic", "-Wl,--pop-state"];

#[derive(Clone, Debug)]
pub struct Program {
    /// In the order to compile them, which matters for Fortran modules.
    pub sources: Vec<PathBuf>,
    pub target: &'static Target,
    /// A target id's features, such as `:xnack+`.
    pub target_features: String,
    /// For every compiler and link. Device code is link-time optimised unless they say `-fno-offload-lto`.
    pub flags: Vec<String>,
    /// Where relative paths in `sources` and `flags` start.
    pub directory: PathBuf,
}

/// A folder that holds a built program.
#[derive(Clone, Debug)]
pub struct Executable {
    pub folder: PathBuf,
}

impl Executable {
    pub fn file(&self) -> PathBuf {
        self.folder.join("program")
    }

    /// Each source file's device IR, where it became machine code before the link and so is not in the image.
    pub fn modules(&self) -> Vec<PathBuf> {
        (0..).map(|index| self.module(index)).take_while(|module| module.exists()).collect()
    }

    /// The compilers' warnings and remarks.
    pub fn diagnostics(&self) -> Result<String> {
        Ok(fs::read_to_string(self.diagnostics_file())?)
    }

    fn module(&self, index: usize) -> PathBuf {
        self.folder.join(format!("module{index}.bc"))
    }

    fn diagnostics_file(&self) -> PathBuf {
        self.folder.join("diagnostics")
    }
}

impl Program {
    /// The language whose compiler links the program. Fails on a source that is missing or of no known kind.
    pub fn language(&self) -> Result<Language> {
        let languages: Result<Vec<_>> = self.sources.iter().map(|source| self.language_of(source)).collect();
        languages?.into_iter().max().context("there is no source file")
    }

    fn language_of(&self, source: &Path) -> Result<Language> {
        ensure!(self.directory.join(source).is_file(), "there is no file {}", source.display());
        Language::of(source).with_context(|| {
            format!("{} is not a C, C++ or Fortran source (.c, .cpp, .f90)", source.display())
        })
    }

    fn has_lto(&self) -> bool {
        let choice = self.flags.iter().rfind(|flag| flag.starts_with(LTO) || *flag == NO_LTO);
        choice.is_none_or(|flag| flag != NO_LTO)
    }

    /// All that decides what `build` makes, except the contents of the sources and libraries.
    pub fn recipe(&self, llvm: &Llvm, runtime: &Runtime) -> Result<String> {
        let executable = Executable { folder: PathBuf::new() };
        let build = Build { program: self, llvm, runtime, executable: &executable, scratch: Path::new("") };
        let steps = build.steps()?;
        let words: Vec<Vec<_>> = steps.iter().map(|step| step.command.get_args().collect()).collect();
        let wrapper = steps.iter().any(|step| step.wraps_flang).then_some(flang::SOURCE);
        Ok(format!("{llvm:?} {words:?} {wrapper:?} {:?}", runtime.fingerprint()))
    }

    /// Builds into `folder`, an absolute path. The diagnostics begin with each command if `show_commands`.
    pub fn build(
        &self,
        llvm: &Llvm,
        runtime: &Runtime,
        folder: &Path,
        show_commands: bool,
    ) -> Result<Executable> {
        self.build_by(llvm, runtime, folder, |command| {
            let shown = if show_commands { format!("{command:?}\n") } else { String::new() };
            Ok(shown + &diagnostics_of(command)?)
        })
    }

    /// As `build`, but fails if a compiler or linker needs more processor time than `limit`.
    pub fn build_within(
        &self,
        llvm: &Llvm,
        runtime: &Runtime,
        folder: &Path,
        limit: Duration,
    ) -> Result<Executable> {
        self.build_by(llvm, runtime, folder, |command| limit::run_within(limit, command, diagnostics_of))
    }

    /// `run` runs one command, and gives its diagnostics.
    fn build_by(
        &self,
        llvm: &Llvm,
        runtime: &Runtime,
        folder: &Path,
        run: impl Fn(&mut Command) -> Result<String>,
    ) -> Result<Executable> {
        let executable = Executable { folder: folder.to_owned() };
        let scratch = tempfile::tempdir_in(folder)?;
        let build = Build { program: self, llvm, runtime, executable: &executable, scratch: scratch.path() };
        let mut diagnostics = String::new();
        let mut run = |command: &mut Command| {
            diagnostics += &run(command)?;
            Ok(())
        };
        for Step { mut command, wraps_flang } in build.steps()? {
            if wraps_flang {
                flang::run_with_lto(
                    &mut command,
                    |_| runtime.toolkits().cuda.clone().context("there is no CUDA"),
                    &mut run,
                )?;
            } else {
                run(&mut command)?;
            }
        }
        fs::write(executable.diagnostics_file(), diagnostics)?;
        Ok(executable)
    }
}

fn diagnostics_of(command: &mut Command) -> Result<String> {
    // lld prints its remarks to standard output.
    let (remarks, messages) = captured(command)?;
    Ok(without_host_noise(&messages) + &remarks)
}

/// flang hands the device's PTX version to its host passes too, which say that they ignore it.
fn without_host_noise(diagnostics: &str) -> String {
    diagnostics.split_inclusive('\n').filter(|line| !line.starts_with("'+ptx")).collect()
}

struct Step {
    command: Command,
    wraps_flang: bool,
}

impl From<Command> for Step {
    fn from(command: Command) -> Self {
        Self { command, wraps_flang: false }
    }
}

struct Build<'a> {
    program: &'a Program,
    llvm: &'a Llvm,
    runtime: &'a Runtime,
    executable: &'a Executable,
    scratch: &'a Path,
}

impl Build<'_> {
    fn steps(&self) -> Result<Vec<Step>> {
        let mut steps = Vec::new();
        let mut objects = Vec::new();
        for (index, source) in self.program.sources.iter().enumerate() {
            let object = self.scratch.join(format!("{index}.o"));
            steps.extend(self.compile(index, source, &object)?);
            objects.push(object);
        }
        let mut link = self.driver(self.program.language()?, &objects, &self.executable.file())?;
        link.arg(joined("--config=", &self.runtime.simulate_config_file())).args(HOST_LIBRARIES);
        if self.program.language()? == Language::Fortran
            && self.program.sources.iter().any(|source| Language::of(source) == Some(Language::Cxx))
        {
            link.arg("-lstdc++");
        }
        steps.push(link.into());
        Ok(steps)
    }

    fn compile(&self, index: usize, source: &Path, object: &Path) -> Result<Vec<Step>> {
        let language = self.program.language_of(source)?;
        let compile = |output: &Path, flags: &[&str]| -> Result<Command> {
            let mut command = self.driver(language, &[source], output)?;
            command.arg("-c").args(flags);
            Ok(command)
        };
        Ok(match (self.program.target.vendor, self.program.has_lto()) {
            (Vendor::Nvidia, false) => {
                let module =
                    compile(&self.executable.module(index), &["--offload-device-only", "-emit-llvm", "-w"])?;
                vec![compile(object, &[])?.into(), module.into()]
            }
            (vendor, _) => {
                let wraps_flang = (vendor, language) == (Vendor::Nvidia, Language::Fortran);
                vec![Step { command: compile(object, &[])?, wraps_flang }]
            }
        })
    }

    fn driver(&self, language: Language, inputs: &[impl AsRef<Path>], output: &Path) -> Result<Command> {
        let Program { target, target_features, flags, directory, .. } = self.program;
        let mut command = Command::new(self.llvm.compiler(language)?);
        command.current_dir(directory).env("TMPDIR", self.scratch);
        command.arg(joined("--config=", &self.runtime.config_file(language)));
        command.args([
            "-fopenmp",
            "-Qunused-arguments",
            &format!("--offload-arch={}{target_features}", target.cpu),
        ]);
        command.args(inputs.iter().map(|input| not_an_option(input.as_ref()))).arg("-o").arg(output);
        if language != Language::Fortran {
            command.args(flags);
            return Ok(command);
        }
        command.args(flags.iter().filter_map(|flag| for_flang(flag)));
        command.arg("-module-dir").arg(self.scratch);
        // Unwrapped, flang runs the ptxas that it finds on PATH.
        if let Some(cuda) = &self.runtime.toolkits().cuda {
            let inherited = env::var_os("PATH").unwrap_or_default();
            let path = [cuda.path.join("bin")].into_iter().chain(env::split_paths(&inherited));
            command.env("PATH", env::join_paths(path)?);
        }
        Ok(command)
    }
}

/// What flang takes in place of one of clang's flags.
fn for_flang(flag: &str) -> Option<&str> {
    match flag {
        "-gline-directives-only" => Some("-gline-tables-only"),
        _ => (!flag.starts_with(LTO) && flag != NO_LTO).then_some(flag),
    }
}

fn joined(option: &str, path: &Path) -> OsString {
    [OsStr::new(option), path.as_os_str()].into_iter().collect()
}

/// A file whose name begins like an option or a response file must still be read as a file.
fn not_an_option(file: &Path) -> PathBuf {
    match file.as_os_str().as_encoded_bytes().first() {
        Some(b'-' | b'@') => Path::new(".").join(file),
        _ => file.to_owned(),
    }
}
