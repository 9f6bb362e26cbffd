//! What the program writes. A failure leaves the earlier file as it was.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use same_file::is_same_file;
use tempfile::NamedTempFile;

use crate::inputs::{self, has_extension};

/// Files that are only ever read. An output with such a name is a slip that would destroy work.
const SOURCE_EXTENSIONS: [&str; 6] = ["bsp", "elf", "glb", "gltf", "pk3", "toml"];

/// A place to write. Make it before the work, so that a bad path is reported at once.
pub struct Output {
    path: PathBuf,
}

impl Output {
    /// Refuses a path that is one of `inputs`, is named like one, or cannot be written.
    pub fn new(path: &Path, inputs: &[impl AsRef<Path>]) -> Result<Self> {
        let check = || {
            if path.symlink_metadata().is_ok() {
                ensure!(path.is_file(), "it is not a plain file");
                let mut files = inputs.iter().flat_map(|input| inputs::files_of(input.as_ref()));
                // Opening a pipe would wait for ever.
                let is_same =
                    |file: PathBuf| file.is_file() && is_same_file(path, file).is_ok_and(|it| it);
                ensure!(!files.any(is_same), "it is also an input");
                ensure!(!path.metadata()?.permissions().readonly(), "it is read-only");
            }
            // Replace the file that a link leads to, and not the link.
            let output = Self { path: path.canonicalize().unwrap_or_else(|_| path.to_owned()) };
            if let Some(end) = SOURCE_EXTENSIONS.iter().find(|it| has_extension(&output.path, it)) {
                bail!("a .{end} file is something that Luxel reads");
            }
            let folder = output.folder();
            ensure!(folder.is_dir(), "there is no folder {}", folder.display());
            output.draft()?;
            Ok(output)
        };
        check().with_context(|| format!("cannot write {}", path.display()))
    }

    /// Whether both would write one file, which need not be there yet.
    pub fn is_same_as(&self, other: &Self) -> bool {
        self.path.file_name() == other.path.file_name()
            && is_same_file(self.folder(), other.folder()).is_ok_and(|it| it)
    }

    /// Replaces the file in one step.
    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        let replace = || -> std::io::Result<()> {
            let mut file = self.draft()?;
            if let Ok(earlier) = self.path.metadata() {
                // Some file systems have no permissions to set.
                let _ = file.as_file().set_permissions(earlier.permissions());
            }
            file.as_file_mut().write_all(bytes)?;
            file.as_file().sync_all()?;
            file.persist(&self.path)?;
            Ok(())
        };
        replace().with_context(|| format!("cannot write {}", self.path.display()))
    }

    /// An empty file beside it, which goes when it is dropped.
    fn draft(&self) -> std::io::Result<NamedTempFile> {
        // Unlike `tempfile_in`, this gives the file the permissions of any other new one.
        tempfile::Builder::new().make_in(self.folder(), |path| File::create_new(path))
    }

    fn folder(&self) -> &Path {
        self.path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."))
    }
}

/// Prints an error and its causes.
pub fn report(error: &anyhow::Error) {
    eprintln!("error: {error:#}");
}

/// Prints a line. A reader that has gone away, as `head` does, is not an error.
pub fn print(text: &str) -> Result<()> {
    match writeln!(std::io::stdout(), "{text}") {
        Err(error) if error.kind() == std::io::ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot print"),
    }
}
