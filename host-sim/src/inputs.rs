//! The files that a path on the command line stands for.

use std::path::{Path, PathBuf};

use crate::picture;
use crate::source::{has_extension, is_gltf};

/// The path itself, and the files that baking it may read.
pub fn files_of(path: &Path) -> Vec<PathBuf> {
    let mut files = if is_gltf(path) {
        luxel_bake::gltf::files(path)
    } else {
        // An earlier shot in a game's folder is no texture, and may be replaced.
        let is_shot = |file: &Path| has_extension(file, "png") && picture::is_signed(file);
        luxel_bake::quake::files(path).into_iter().filter(|file| !is_shot(file)).collect()
    };
    files.extend((!path.is_dir()).then(|| path.to_owned()));
    files
}
