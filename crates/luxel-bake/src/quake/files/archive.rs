//! `.pk3` archives, which are ZIP files.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use flate2::read::DeflateDecoder;
use rawzip::{CompressionMethod, RECOMMENDED_BUFFER_SIZE, ZipArchive, ZipArchiveEntryWayfinder};

/// A file in an archive. It does not hold the archive open, since a game may have thousands.
pub struct Member {
    pub archive: Arc<Path>,
    place: ZipArchiveEntryWayfinder,
    method: CompressionMethod,
    is_encrypted: bool,
}

/// Gives `visit` each entry's name, and its file unless it is a folder. The directory is read only
/// as far as the first error.
pub fn list(path: &Path, mut visit: impl FnMut(&[u8], Option<Member>) -> Result<()>) -> Result<()> {
    let damaged = || format!("{} is damaged or is not a .pk3 archive", path.display());
    let file = File::open(path).with_context(|| format!("cannot open {}", path.display()))?;
    let mut buffer = vec![0; RECOMMENDED_BUFFER_SIZE];
    let zip = ZipArchive::from_file(file, &mut buffer).with_context(damaged)?;
    let (mut entries, archive) = (zip.entries(&mut buffer), Arc::from(path));
    while let Some(entry) = entries.next_entry().with_context(damaged)? {
        let name = entry.file_path().as_bytes();
        let member = (!matches!(name, [.., b'/' | b'\\'])).then(|| Member {
            archive: Arc::clone(&archive),
            place: entry.wayfinder(),
            method: entry.compression_method(),
            is_encrypted: entry.flags().is_encrypted(),
        });
        visit(name, member)?;
    }
    Ok(())
}

impl Member {
    /// What the directory says that it unpacks to.
    pub fn size(&self) -> u64 {
        self.place.uncompressed_size_hint()
    }

    /// Fails as soon as it proves longer than its [`size`](Self::size).
    pub fn unpack(&self) -> Result<Vec<u8>> {
        ensure!(!self.is_encrypted, "it is encrypted");
        let mut buffer = vec![0; RECOMMENDED_BUFFER_SIZE];
        let zip = ZipArchive::from_file(File::open(&self.archive)?, &mut buffer)?;
        let entry = zip.get_entry(self.place)?;
        let unpacked: &mut dyn Read = match self.method {
            CompressionMethod::STORE => &mut entry.reader(),
            CompressionMethod::DEFLATE => &mut DeflateDecoder::new(entry.reader()),
            other => bail!("its compression method is {other}, and the game knows only Deflate"),
        };
        let mut bytes = Vec::with_capacity(self.size() as usize);
        entry.verifying_reader(unpacked).read_to_end(&mut bytes).context("it is damaged")?;
        Ok(bytes)
    }
}
