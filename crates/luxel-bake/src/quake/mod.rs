//! Imports a Quake III map from a game folder, a `.pk3` or a `.bsp`.
//!
//! ```no_run
//! let scene = luxel_bake::quake::import(&["baseoa".into()], Some("oa_dm1"), false)?;
//! println!("{} surfaces", scene.surfaces.len());
//! # anyhow::Ok(())
//! ```
//!
//! `files` finds the map and `bsp`, `entities` and `script` parse it. `faces` groups what is drawn
//! by shader, `shading` turns each shader into stages, and `world` puts the scene together.

mod bsp;
mod crop;
mod entities;
mod faces;
mod files;
mod fog;
mod geometry;
mod highlight;
mod images;
mod light;
mod lightmaps;
pub mod limits;
mod materials;
mod parts;
mod play;
mod portals;
mod script;
mod shading;
mod sky;
mod text;
mod visibility;
mod world;

use std::path::PathBuf;

use anyhow::{Context, Result};

pub use files::files;

use crate::scene::Scene;
use files::Sources;

/// The names of the maps in `sources`, sorted.
///
/// # Errors
/// If a source is missing, or an archive is damaged.
pub fn map_names(sources: &[PathBuf]) -> Result<Vec<String>> {
    Ok(Sources::open(sources)?.map_names())
}

/// Reads the map called `map`, or without a name the only map of the last source that has any.
///
/// Each source is a game's folder, a `.pk3` or a `.bsp`, and overrides those before it. With
/// `world_only`, doors and other brush entities are left out.
///
/// # Errors
/// If a source or the map is missing, damaged, of another format or past one of the [`limits`].
/// A missing image is not an error: it is listed in [`Scene::notes`].
pub fn import(sources: &[PathBuf], map: Option<&str>, world_only: bool) -> Result<Scene> {
    let sources = Sources::open(sources)?;
    let name = sources.choose_map(map)?;
    let bytes = sources.files.read(&format!("maps/{name}.bsp"), limits::MAX_MAP_BYTES)?;
    world::read(&sources.files, &name, &bytes, world_only)
        .with_context(|| format!("cannot import the map {name}"))
}
