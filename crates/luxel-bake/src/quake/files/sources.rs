//! From the paths that the user names to the files and the maps that they stand for.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::layers::{self, has_ending};
use super::{Files, IMAGE_ENDINGS, canonical};

/// The files of the sources and of the games that they sit in.
#[derive(Default)]
pub struct Sources {
    pub files: Files,
    /// The maps of each source that has any.
    maps: Vec<BTreeSet<String>>,
}

impl Sources {
    /// Each source overrides those before it, and all override the games that they sit in.
    pub fn open(paths: &[PathBuf]) -> Result<Self> {
        let resolved: Vec<_> = paths.iter().map(|path| layers::resolve(path)).collect();
        let layers_of = |(path, resolved): (&PathBuf, &PathBuf)| {
            let name = path.display();
            let found = path.metadata().with_context(|| format!("cannot open {name}"))?;
            let layers = layers::of_source(resolved).filter(|_| found.is_file() || found.is_dir());
            layers.with_context(|| format!("{name} is not a game folder, a .pk3 or a .bsp"))
        };
        let named: Vec<_> = paths.iter().zip(&resolved).map(layers_of).collect::<Result<_>>()?;

        let mut sources = Self::default();
        let mut seen: BTreeSet<_> = resolved.iter().cloned().collect();
        for folder in resolved.iter().flat_map(|path| layers::surroundings(path)) {
            if seen.insert(folder.clone()) {
                sources.files.add(&layers::of_game(&folder))?;
            }
        }
        for layers in named {
            let before = sources.files.layers;
            sources.files.add(&layers)?;
            let found = sources.files.list("maps/", ".bsp", before);
            let maps: BTreeSet<_> = found.into_iter().map(map_name).collect();
            sources.maps.extend((!maps.is_empty()).then_some(maps));
        }
        Ok(sources)
    }

    /// The names of the maps, sorted.
    pub fn map_names(&self) -> Vec<String> {
        self.maps.iter().flatten().cloned().collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// The map that `wanted` names, or without it the only map of the last source that has any.
    pub fn choose_map(&self, wanted: Option<&str>) -> Result<String> {
        let names = self.map_names().join(", ");
        match (wanted.map(map_name), self.maps.last()) {
            (Some(name), _) if self.files.contains(&format!("maps/{name}.bsp")) => Ok(name),
            (_, None) => bail!("there is no map here: expected maps/*.bsp, loose or in a .pk3"),
            (Some(name), _) => bail!("there is no map named {name}; the maps are: {names}"),
            (None, Some(maps)) if maps.len() == 1 => Ok(maps.iter().cloned().collect()),
            (None, _) => bail!("there are several maps, so choose one with --map: {names}"),
        }
    }
}

fn map_name(path: &str) -> String {
    let path = canonical(path);
    let name = path.strip_prefix("maps/").unwrap_or(&path);
    name.strip_suffix(".bsp").unwrap_or(name).to_owned()
}

/// The archives, maps, scripts and images on the disk that importing `source` may read, sorted.
/// Those of the game that it sits in are among them. No file is opened.
pub fn files(source: &Path) -> Vec<PathBuf> {
    let source = layers::resolve(source);
    let Some(own) = layers::of_source(&source) else { return Vec::new() };
    let around = layers::surroundings(&source).into_iter().flat_map(|game| layers::of_game(&game));
    let entries = around.chain(own).flat_map(|layer| layer.entries());
    let is_read = |path: &PathBuf| {
        let mut endings = [".pk3", ".zip", ".bsp", ".shader"].iter().chain(&IMAGE_ENDINGS);
        endings.any(|ending| has_ending(path, ending))
    };
    let paths = entries.filter(|entry| entry.file_type().is_file()).map(|entry| entry.into_path());
    paths.filter(is_read).collect::<BTreeSet<_>>().into_iter().collect()
}
