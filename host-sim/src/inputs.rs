//! The files that a path on the command line stands for.

use std::path::{Path, PathBuf};

use crate::picture;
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

pub fn is_gltf(path: &Path) -> bool {
    has_extension(path, "gltf") || has_extension(path, "glb")
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}
