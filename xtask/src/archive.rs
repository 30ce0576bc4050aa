//! A .tar.xz file made of parts that are compressed one by one, so that the slow parts can be cached.
//!
//! xz streams may follow each other in a file, and so may tar archives that lack their end marker.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::{self, Seek},
    os::unix::fs::{MetadataExt, PermissionsExt},
    path::{self, Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result, ensure};
use ferromp_fetch::{apt, cache};
use tempfile::NamedTempFile;
use walkdir::WalkDir;

const END_MARKER_BYTES: u64 = 1024;

/// For libraries, which are compressed once and are mostly x86 code.
const TIGHT: &[&str] = &["--x86", "--lzma2=preset=6"];

/// For programs, which mostly repeat one another: a long memory packs them as small, in a fifth of the time.
const QUICK: &[&str] = &["--lzma2=preset=1,dict=16MiB"];

/// An archive that appears under its name only when it is whole.
pub struct Output {
    file: NamedTempFile,
    path: PathBuf,
    /// The folder that everything unpacks into.
    top: &'static Path,
}

impl Output {
    pub fn create(path: &Path, top: &'static str) -> Result<Self> {
        let path = path::absolute(path)?;
        ensure!(!path.is_dir(), "cannot write {}: it is a folder", path.display());
        let file = tempfile::Builder::new()
            .permissions(fs::Permissions::from_mode(0o666))
            .tempfile_in(path.parent().unwrap_or(&path))
            .with_context(|| format!("cannot write {}", path.display()))?;
        // Now, and not after minutes of building.
        if which::which("xz").is_err() {
            apt::install(&["xz-utils"])?;
        }
        Ok(Self { file, path, top: Path::new(top) })
    }

    /// Adds files that seldom change, each given with its path in the archive.
    pub fn append_cached(&mut self, files: &BTreeMap<PathBuf, PathBuf>) -> Result<()> {
        for (name, file) in files {
            let name = self.top.join(name);
            let metadata = fs::metadata(file)?;
            let key = cache::key([format!("{name:?} {file:?} {} {}", metadata.len(), metadata.mtime())]);
            let entry = cache::entry(&cache::root()?.join("packed"), &key, |folder| {
                eprintln!("Compressing {}", file.display());
                let mut tar = new_tar()?;
                tar.append_path_with_name(file, &name)?;
                let tar = tar.into_inner()?;
                tar.set_len(tar.metadata()?.len() - END_MARKER_BYTES)?;
                compress(TIGHT, tar, File::create(folder.join("part"))?)
            })?;
            io::copy(&mut File::open(entry.join("part"))?, &mut self.file)?;
        }
        Ok(())
    }

    /// Adds all that is in `folder`, and gives the archive's size.
    pub fn finish(self, folder: &Path) -> Result<u64> {
        let mut tar = new_tar()?;
        tar.follow_symlinks(false);
        for entry in WalkDir::new(folder).sort_by_file_name() {
            let entry = entry?;
            tar.append_path_with_name(entry.path(), self.top.join(entry.path().strip_prefix(folder)?))?;
        }
        compress(QUICK, tar.into_inner()?, self.file.as_file().try_clone()?)?;
        Ok(self.file.persist(&self.path)?.metadata()?.len())
    }
}

fn new_tar() -> io::Result<tar::Builder<File>> {
    let mut tar = tar::Builder::new(tempfile::tempfile()?);
    // No owners, times or private modes: the same files give the same archive.
    tar.mode(tar::HeaderMode::Deterministic);
    tar.sparse(false);
    Ok(tar)
}

fn compress(method: &[&str], mut input: File, output: File) -> Result<()> {
    input.rewind()?;
    let status = Command::new("xz")
        .args(["--stdout", "--threads=0"])
        .args(method)
        .stdin(input)
        .stdout(output)
        .status()?;
    ensure!(status.success(), "xz ended with {status}");
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::time::{Duration, UNIX_EPOCH};

    use super::*;

    #[test]
    fn only_names_and_contents_reach_the_archive() {
        let pack = |names: [&str; 3], mode, seconds| {
            let (folder, out) = (tempfile::tempdir().unwrap(), tempfile::NamedTempFile::new().unwrap());
            for name in names {
                fs::write(folder.path().join(name), name).unwrap();
                let file = File::open(folder.path().join(name)).unwrap();
                file.set_permissions(fs::Permissions::from_mode(mode)).unwrap();
                file.set_modified(UNIX_EPOCH + Duration::from_secs(seconds)).unwrap();
            }
            Output::create(out.path(), "top").unwrap().finish(folder.path()).unwrap();
            fs::read(out.path()).unwrap()
        };
        assert_eq!(pack(["a", "b", "c"], 0o644, 1), pack(["c", "a", "b"], 0o600, 2));
        assert_ne!(pack(["a", "b", "c"], 0o644, 1), pack(["a", "b", "d"], 0o644, 1));
    }
}
