//! The game's view of its files: archives and folders laid over each other.

mod archive;
mod layers;
mod sources;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

pub use sources::{Sources, files};

use super::limits::MAX_FILES;
use super::text::decode;
use archive::Member;
use layers::Layer;

/// In the order that the game tries them.
pub const IMAGE_ENDINGS: [&str; 4] = [".tga", ".jpg", ".jpeg", ".png"];

/// A name in the one form in which names are compared: lower case, with single forward slashes.
pub fn canonical(name: &str) -> String {
    let parts = name.trim().split(['/', '\\']).filter(|part| !matches!(*part, "" | "."));
    // Names are printed in messages, which they must not break up or colour.
    parts.collect::<Vec<_>>().join("/").replace(char::is_control, "?").to_ascii_lowercase()
}

/// `name` without the extension of its last part.
pub fn stem(name: &str) -> &str {
    name.rsplit_once('.').filter(|(_, end)| !end.contains('/')).map_or(name, |(stem, _)| stem)
}

enum Location {
    Loose(PathBuf),
    Packed(Member),
}

struct Entry {
    location: Location,
    /// Which layer it came from, counting from 1.
    layer: usize,
    /// Counts up through the files of a layer.
    position: usize,
}

/// Files by their [`canonical`] names. One that is added later hides an earlier one.
#[derive(Default)]
pub struct Files {
    entries: BTreeMap<String, Entry>,
    layers: usize,
    /// Files and folders, hidden by later ones or not.
    counted: usize,
}

impl Files {
    fn add(&mut self, layers: &[Layer]) -> Result<()> {
        for layer in layers {
            self.layers += 1;
            match layer {
                Layer::Archive(path) => archive::list(path, |name, member| {
                    self.count(1)?;
                    if let Some(member) = member {
                        self.insert(&decode(name), Location::Packed(member), self.counted);
                    }
                    Ok(())
                })?,
                Layer::Loose { path, name } => {
                    let mut found: Vec<_> = layer.entries().collect();
                    self.count(found.len())?;
                    found.retain(|entry| entry.file_type().is_file());
                    found.sort_by(|a, b| a.path().as_os_str().cmp(b.path().as_os_str()));
                    for (position, entry) in found.into_iter().enumerate() {
                        let below = entry.path().strip_prefix(path)?.as_os_str();
                        let name = format!("{name}/{}", decode(below.as_encoded_bytes()));
                        self.insert(&name, Location::Loose(entry.into_path()), position);
                    }
                }
            }
        }
        Ok(())
    }

    fn count(&mut self, more: usize) -> Result<()> {
        self.counted += more;
        ensure!(self.counted <= MAX_FILES, "the sources hold more than {MAX_FILES} files");
        Ok(())
    }

    fn insert(&mut self, name: &str, location: Location, position: usize) {
        self.entries.insert(canonical(name), Entry { location, layer: self.layers, position });
    }

    /// Whether there is a file of this canonical name.
    pub fn contains(&self, name: &str) -> bool {
        self.entries.contains_key(name)
    }

    /// The names that begin and end so, among the files added after the first `layers` layers.
    /// They are in the game's order: the last layer first, and each layer from its start.
    pub fn list(&self, start: &str, end: &str, layers: usize) -> Vec<&str> {
        let mut found: Vec<_> = (self.entries.range(start.to_owned()..))
            .take_while(|(name, _)| name.starts_with(start))
            .filter(|(name, entry)| name.ends_with(end) && entry.layer > layers)
            .collect();
        found.sort_by_key(|(_, entry)| (Reverse(entry.layer), entry.position));
        found.into_iter().map(|(name, _)| name.as_str()).collect()
    }

    /// The bytes in all these files, of which each may have at most `limit`. None is read.
    pub fn size<'n>(
        &self,
        names: impl IntoIterator<Item = &'n str>,
        limit: usize,
    ) -> Result<usize> {
        names.into_iter().try_fold(0_usize, |sum, name| {
            let size = match self.location(name)? {
                Location::Loose(path) => path.metadata().with_context(|| unreadable(path))?.len(),
                Location::Packed(member) => member.size(),
            };
            ensure!(size <= limit as u64, "{name} has {size} bytes, and the limit is {limit}");
            Ok(sum.saturating_add(size as usize))
        })
    }

    /// The contents of a file of at most `limit` bytes.
    pub fn read(&self, name: &str, limit: usize) -> Result<Vec<u8>> {
        self.size([name], limit)?;
        match self.location(name)? {
            Location::Loose(path) => fs::read(path).with_context(|| unreadable(path)),
            Location::Packed(member) => (member.unpack())
                .with_context(|| format!("cannot unpack {name} from {}", member.archive.display())),
        }
    }

    fn location(&self, name: &str) -> Result<&Location> {
        Ok(&self.entries.get(name).with_context(|| format!("there is no {name}"))?.location)
    }
}

fn unreadable(path: &Path) -> String {
    format!("cannot read {}", path.display())
}
