//! A folder of device libraries, and the config files that point the compilers at it.

use std::{fmt, path::PathBuf};

use anyhow::Result;
use clap::ValueEnum;
use ferromp_fetch::replace_file;
use ferromp_target::Vendor;

use crate::{Cuda, Language, Toolkits, openmp_opt};

/// A second config file, for programs that are to run in the simulator.
pub const SIMULATE_CONFIG: &str = "ferromp-simulate.cfg";

const EMBED_IR: &str =
    "# Puts the optimised IR, which the simulator runs, into the image. The machine code is unchanged.
-Xoffload-linker --plugin-opt=-lto-embed-bitcode=optimized
";

const CUDA_OPTION: &str = "--cuda-path=";
const ROCM_OPTION: &str = "--rocm-device-lib-path=";

const HEADER: &str = include_str!("../../../include/ferromp.h");

/// The device link's passes, at every -O level: inline the runtime after OpenMPOpt's first look, then optimise as
/// usual. LLVM's own pipeline has no inliner below -O2, which leaves 255 registers and 3 KB of stack in every NVIDIA
/// kernel; and from -O2, one nested region keeps all kernels from inlining theirs. Functions compiled at -O0 are
/// marked `optnone`, and stay so.
fn pipeline(language: Language) -> String {
    [
        "function(lower-expect),openmp-opt-postlink,globaldce",
        // A region's call has the wrong parameter types until instcombine has seen it.
        "always-inline,function(instcombine<no-verify-fixpoint>)",
        // clang marks what it outlines, and flang does not.
        if language == Language::Fortran { "cgscc(inline)" } else { "always-inline" },
        // Only GVN forwards a thread's own state, and only OpenMPOpt, in the rest, then deletes the stores.
        "require<globals-aa>,function(invalidate<aa>,sroa,simplifycfg,instcombine<no-verify-fixpoint>,gvn)",
        // That has also found the bodies of tasks. With those inlined, their records go.
        "always-inline,function(sroa,instcombine<no-verify-fixpoint>,gvn,instcombine<no-verify-fixpoint>)",
        // LLVM's own passes delete only the shared variables that nothing reads when they start.
        "openmp-opt-postlink,function(instcombine<no-verify-fixpoint>,simplifycfg,gvn)",
        "lto<O3>",
    ]
    .join(",")
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
pub enum RuntimeKind {
    #[default]
    Ferromp,
    /// LLVM's own DeviceRTL, downloaded when first needed
    Upstream,
}

impl fmt::Display for RuntimeKind {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(self.to_possible_value().ok_or(fmt::Error)?.get_name())
    }
}

/// A folder with `<triple>/libompdevice.a` for each vendor, ready to compile against.
#[derive(Clone, Debug)]
pub struct Runtime {
    kind: RuntimeKind,
    folder: PathBuf,
    toolkits: Toolkits,
}

impl Runtime {
    /// Writes the config files and the header into `folder`, beside its libraries.
    pub fn configure(kind: RuntimeKind, folder: PathBuf, toolkits: Toolkits) -> Result<Self> {
        for (name, text) in Self::support_files(kind, &toolkits) {
            replace_file(&folder.join(name), text.as_bytes(), 0o666)?;
        }
        Ok(Self { kind, folder, toolkits })
    }

    /// What `configure` writes, by path in the folder.
    pub fn support_files(kind: RuntimeKind, toolkits: &Toolkits) -> [(&'static str, String); 4] {
        let config = |language| (config_name(language), config(kind, toolkits, language));
        [
            config(Language::C),
            config(Language::Fortran),
            (SIMULATE_CONFIG, EMBED_IR.to_owned()),
            ("include/ferromp.h", HEADER.to_owned()),
        ]
    }

    pub fn toolkits(&self) -> &Toolkits {
        &self.toolkits
    }

    /// The folder of one vendor's libraries.
    pub fn libraries(&self, vendor: Vendor) -> PathBuf {
        self.folder.join(vendor.triple())
    }

    /// What `--config=` takes.
    pub fn config_file(&self, language: Language) -> PathBuf {
        self.folder.join(config_name(language))
    }

    pub(crate) fn simulate_config_file(&self) -> PathBuf {
        self.folder.join(SIMULATE_CONFIG)
    }

    /// Stands for the files that `configure` wrote, in the keys of cached builds.
    pub(crate) fn fingerprint(&self) -> impl fmt::Debug {
        Self::support_files(self.kind, &self.toolkits)
    }
}

pub fn config_name(language: Language) -> &'static str {
    if language == Language::Fortran { "ferromp-flang.cfg" } else { "ferromp.cfg" }
}

fn config(kind: RuntimeKind, toolkits: &Toolkits, language: Language) -> String {
    let path_option = |option: &str, path: &PathBuf| quoted(&format!("{option}{}", path.display()));
    let mut lines = Vec::new();
    if language == Language::Fortran {
        lines.push("# ferromp wrap flang --config=THIS_FILE -fopenmp --offload-arch=ARCH".to_owned());
        // flang takes no --cuda-path, but its device linker does.
        if let Some(Cuda { path, ptx_feature }) = &toolkits.cuda {
            let options = [path_option(CUDA_OPTION, path), format!("--plugin-opt=-mattr={ptx_feature}")];
            lines.extend(
                options.map(|option| format!("-Xoffload-linker-{} {option}", Vendor::Nvidia.triple())),
            );
        }
    } else {
        lines.push("# clang --config=THIS_FILE -fopenmp --offload-arch=ARCH".to_owned());
        lines.push("-foffload-lto".to_owned());
        lines.push("-idirafter <CFGDIR>/include".to_owned());
        lines.push(format!("--libomptarget-nvptx-bc-path=<CFGDIR>/{}", Vendor::Nvidia.triple()));
        lines.extend(toolkits.cuda.iter().map(|cuda| path_option(CUDA_OPTION, &cuda.path)));
    }
    lines.extend(toolkits.rocm_bitcode.iter().map(|rocm| path_option(ROCM_OPTION, rocm)));
    lines.extend(library_options(kind, language));
    if kind == RuntimeKind::Ferromp {
        lines.push(format!("-Xoffload-linker --lto-newpm-passes={}", pipeline(language)));
        lines.extend(openmp_opt::options(language));
    }
    lines.join("\n") + "\n"
}

/// Links this folder's runtime, also where LLVM has its own.
///
/// The driver adds `-lompdevice`, and searches LLVM's folders for it before any that we can name. So our
/// definitions have to come earlier on the device's link line, and `-Xoffload-linker` only appends to that.
fn library_options(kind: RuntimeKind, language: Language) -> Vec<String> {
    let triples = Vendor::ALL.map(Vendor::triple);
    let mut options = vec!["-L<CFGDIR>".to_owned(), "-Xoffload-linker -L<CFGDIR>".to_owned()];
    options.extend(triples.map(|triple| format!("-Xoffload-linker-{triple} -L<CFGDIR>/{triple}")));
    if language != Language::Fortran {
        options.extend(triples.map(|triple| {
            let arch = triple.split('-').next().unwrap_or(triple);
            format!("-Xarch_{arch} -Wl,-l:{triple}/libompdevice.a")
        }));
    } else if kind == RuntimeKind::Ferromp {
        // flang has no -Xarch, but device code from a host library comes first too. `$` means only when linking.
        options.push("$-lomptarget.devicertl".to_owned());
    }
    options
}

/// The toolkits' folders that a config file names.
pub fn toolkits_in(config: &str) -> Vec<PathBuf> {
    let path = |word: &String| {
        [CUDA_OPTION, ROCM_OPTION].iter().find_map(|option| word.strip_prefix(option).map(PathBuf::from))
    };
    shlex::split(config).unwrap_or_default().iter().filter_map(path).collect()
}

/// One word of a config file, which is split as a GNU response file is.
fn quoted(word: &str) -> String {
    format!("\"{}\"", word.replace('\\', "\\\\").replace('"', "\\\""))
}
