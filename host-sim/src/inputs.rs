//! The files that a path on the command line stands for.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use crate::source::{has_extension, is_gltf};

/// The folders in which Quake III keeps images.
const IMAGE_FOLDERS: [&str; 6] = ["env", "gfx", "maps", "models", "sprites", "textures"];

/// The path itself, and the files that baking it may read.
pub fn files_of(path: &Path) -> Vec<PathBuf> {
    let mut files = if is_gltf(path) {
        luxel_bake::gltf::files(path)
    } else {
        luxel_bake::quake::files(path).into_iter().filter(|file| !is_shot(file)).collect()
    };
    files.extend((!path.is_dir()).then(|| path.to_owned()));
    files
}

/// A PNG anywhere else in a game's folder is taken for an earlier output, which may be replaced.
fn is_shot(file: &Path) -> bool {
    let is_for_images =
        |part| IMAGE_FOLDERS.iter().any(|name| OsStr::eq_ignore_ascii_case(part, name));
    has_extension(file, "png") && !file.iter().any(is_for_images)
}
