//! Which archives and folders a path stands for, in the order that the game reads them.

use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::{canonical, stem};
use crate::quake::limits::{MAX_FILES, MAX_FOLDER_DEPTH};

/// Files that hide those of the same names in earlier layers.
pub enum Layer {
    Archive(PathBuf),
    /// A file or a folder, and what the game calls it.
    Loose {
        path: PathBuf,
        name: String,
    },
}

impl Layer {
    fn loose(path: &Path, name: &str) -> Self {
        Self::Loose { path: path.to_owned(), name: name.to_owned() }
    }

    /// The files and folders that it has on the disk, in no order.
    pub fn entries(&self) -> impl Iterator<Item = DirEntry> + use<> {
        let (Self::Archive(path) | Self::Loose { path, .. }) = self;
        let is_own = |entry: &DirEntry| entry.depth() == 0 || !has_ending(entry.path(), ".pk3dir");
        walk(WalkDir::new(path).max_depth(MAX_FOLDER_DEPTH + 1), is_own)
    }
}

/// The form of `path` that the other functions take. A link to a file belongs to the folder of the
/// link, so only folders are followed.
pub fn resolve(path: &Path) -> PathBuf {
    let resolved = if path.is_dir() { path.canonicalize() } else { std::path::absolute(path) };
    resolved.unwrap_or_else(|_| path.to_owned())
}

/// `None` for a file that is neither an archive nor a map.
pub fn of_source(path: &Path) -> Option<Vec<Layer>> {
    if !path.is_dir() {
        let is_archive = has_ending(path, ".pk3") || has_ending(path, ".zip");
        let map = || has_ending(path, ".bsp").then(|| of_map(path).into());
        return if is_archive { Some(vec![Layer::Archive(path.to_owned())]) } else { map() };
    }
    if name_of(path) == "maps" {
        return Some(vec![Layer::loose(path, "maps")]);
    }
    let mut layers: Vec<_> = base_folders(path).iter().flat_map(|base| of_game(base)).collect();
    if layers.is_empty() {
        layers = of_game(path);
        let maps = in_order(path, |entry| has_ending(entry.path(), ".bsp"));
        layers.extend(maps.iter().flat_map(|map| of_map(map)));
    }
    Some(layers)
}

/// The archives in order of their names, then the unpacked archives, then the loose files.
pub fn of_game(folder: &Path) -> Vec<Layer> {
    let is_layer = |entry: &DirEntry| {
        entry.file_type().is_file() && has_ending(entry.path(), ".pk3")
            || entry.file_type().is_dir() && has_ending(entry.path(), ".pk3dir")
    };
    let (archives, unpacked): (Vec<_>, Vec<_>) =
        in_order(folder, is_layer).into_iter().partition(|path| has_ending(path, ".pk3"));
    let loose = unpacked.iter().map(PathBuf::as_path).chain([folder]);
    archives.into_iter().map(Layer::Archive).chain(loose.map(|it| Layer::loose(it, ""))).collect()
}

/// The folder of lightmaps that a compiler may leave beside a loose map, and the map.
fn of_map(path: &Path) -> [Layer; 2] {
    let name = format!("maps/{}", name_of(path));
    [Layer::loose(&path.with_extension(""), stem(&name)), Layer::loose(path, &name)]
}

/// The game folders that `path` draws on without naming them, the most general first.
pub fn surroundings(path: &Path) -> Vec<PathBuf> {
    let is_maps = |folder: &&Path| name_of(folder) == "maps";
    let folder = resolve(if path.is_dir() { path } else { path.parent().unwrap_or(path) });
    let game = Some(folder.as_path()).filter(is_maps).and_then(Path::parent).unwrap_or(&folder);
    let mut folders = Vec::new();
    if !is_named_base(game) {
        folders.extend(game.parent().map(base_folders).unwrap_or_default());
    }
    if game != path && is_game_folder(game) {
        folders.push(game.to_owned());
    }
    folders
}

/// The folders such as `baseq3` and `baseoa` in a game's top folder.
fn base_folders(top: &Path) -> Vec<PathBuf> {
    in_order(top, |entry| {
        entry.file_type().is_dir() && is_named_base(entry.path()) && is_game_folder(entry.path())
    })
}

fn is_game_folder(folder: &Path) -> bool {
    children(folder).map(|child| name_of(child.path())).any(|name| {
        matches!(name.as_str(), "textures" | "scripts" | "maps")
            || name.ends_with(".pk3") && (name.starts_with("pak") || is_named_base(folder))
    })
}

fn is_named_base(folder: &Path) -> bool {
    let name = name_of(folder);
    name.starts_with("base") || name == "demoq3"
}

/// The children of `folder` that are wanted, sorted as the game sorts them.
fn in_order(folder: &Path, is_wanted: impl Fn(&DirEntry) -> bool) -> Vec<PathBuf> {
    let mut paths: Vec<_> = children(folder).filter(is_wanted).map(DirEntry::into_path).collect();
    paths.sort_by_cached_key(|path| (name_of(path).to_ascii_uppercase(), path.clone()));
    paths
}

fn children(folder: &Path) -> impl Iterator<Item = DirEntry> {
    walk(WalkDir::new(folder).min_depth(1).max_depth(1), |_| true)
}

/// Passes over broken links, loops of links and folders that are shut, as the game does, and over
/// hidden files, such as macOS leaves. It stops once there are enough to refuse.
fn walk(walk: WalkDir, is_wanted: fn(&DirEntry) -> bool) -> impl Iterator<Item = DirEntry> {
    let is_hidden = |it: &DirEntry| it.depth() > 0 && it.file_name().as_encoded_bytes()[0] == b'.';
    let entries = walk.follow_links(true).into_iter();
    entries.filter_entry(move |it| !is_hidden(it) && is_wanted(it)).flatten().take(MAX_FILES + 1)
}

fn name_of(path: &Path) -> String {
    canonical(&path.file_name().unwrap_or_default().to_string_lossy())
}

/// In any letter case.
pub fn has_ending(path: &Path, ending: &str) -> bool {
    let path = path.as_os_str().as_encoded_bytes();
    path[path.len().saturating_sub(ending.len())..].eq_ignore_ascii_case(ending.as_bytes())
}
