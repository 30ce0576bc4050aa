//! `dist`: the archive for users, who need no Rust to use it.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::{Command, ExitCode},
};

use anyhow::{Context, Result};
use ferromp_target::Release;
use ferromp_toolchain::output_of;

use crate::{archive::Output, checkout::Checkout};

const NAME: &str = concat!("ferromp-", env!("CARGO_PKG_VERSION"));

const DOCUMENTS: [&str; 4] = ["CHANGELOG.md", "LICENSE-APACHE", "LICENSE-MIT", "README.md"];

#[derive(clap::Args)]
pub struct Args {
    /// The archive to write [default: dist/ferromp-VERSION.tar.xz]
    #[arg(long, value_name = "F")]
    out: Option<PathBuf>,
    /// The LLVM release that the unpacked archive serves as it is. Its command installs for either
    #[arg(long, value_name = "RELEASE", default_value_t)]
    llvm: Release,
    /// Build the command quickly, without optimising it or making it reproducible
    #[arg(long)]
    debug: bool,
}

pub fn dist(args: &Args, checkout: &Checkout) -> Result<ExitCode> {
    fs::create_dir_all(checkout.root.join("dist"))?;
    let path = args.out.clone().unwrap_or_else(|| checkout.root.join(format!("dist/{NAME}.tar.xz")));
    let out = Output::create(&path, NAME)?;

    let mut cargo = checkout.cargo_build("ferromp");
    cargo.env("FERROMP_WORK_DIR", checkout.work(""));
    if !args.debug {
        cargo.arg("--release").env("CARGO_ENCODED_RUSTFLAGS", without_local_paths(&checkout.root)?);
    }
    let command = Checkout::artifact_of(cargo, "ferromp")?;

    // The archive is an installation, so its own command can configure, move or remove it.
    let staging = tempfile::tempdir()?;
    output_of(
        Command::new(command)
            .args(["install", "--portable", "--prefix"])
            .arg(staging.path())
            .arg(format!("--llvm={}", args.llvm)),
    )?;
    copy_documents(&checkout.root, staging.path())?;
    out.finish(staging.path())?;
    println!("{}", path.display());
    Ok(ExitCode::SUCCESS)
}

/// All of docs/, since its pages link to each other.
fn copy_documents(root: &Path, to: &Path) -> Result<()> {
    let mut documents = Vec::from(DOCUMENTS.map(PathBuf::from));
    for page in fs::read_dir(root.join("docs"))? {
        documents.push(Path::new("docs").join(page?.file_name()));
    }
    fs::create_dir(to.join("docs"))?;
    Ok(documents.iter().try_for_each(|file| fs::copy(root.join(file), to.join(file)).map(drop))?)
}

/// rustc's flags that keep the builder's folders out of panic messages.
fn without_local_paths(root: &Path) -> Result<String> {
    let rustc = |flags: &[&str]| output_of(Command::new("rustc").current_dir(root).args(flags));
    let version = rustc(&["-vV"])?;
    let commit = version.lines().find_map(|line| line.strip_prefix("commit-hash: "));
    // Where rustup has the source of `std`, rustc names that folder in place of the one that it was built in.
    let source = Path::new(rustc(&["--print=sysroot"])?.trim_end()).join("lib/rustlib/src/rust");
    let cargo_home =
        env::var_os("CARGO_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cargo")));
    let folders = [
        (cargo_home.context("there is no home folder; set CARGO_HOME")?, "cargo".to_owned()),
        (source, format!("/rustc/{}", commit.context("rustc names no commit")?)),
        (root.to_owned(), "ferromp".to_owned()),
    ];
    Ok(folders.map(|(folder, name)| format!("--remap-path-prefix={}={name}", folder.display())).join("\x1f"))
}
