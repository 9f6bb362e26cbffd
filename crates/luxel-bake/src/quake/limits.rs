//! How large a map may be. Each limit is well above what real maps need.

use anyhow::{Result, ensure};
use glam::Vec3;

use crate::scene::MAX_COORDINATE;

/// Files and folders in all the archives and folders together.
pub const MAX_FILES: usize = 500_000;
/// Folders within folders that are searched for loose files.
pub const MAX_FOLDER_DEPTH: usize = 12;
/// Bytes in a map, after unpacking.
pub const MAX_MAP_BYTES: usize = 256 << 20;
/// Bytes in an image file, after unpacking.
pub const MAX_IMAGE_BYTES: usize = 80 << 20;
/// Bytes in all the image files of a map together, after unpacking, and in all its lightmap files.
pub const MAX_TOTAL_IMAGE_BYTES: usize = 2 << 30;
/// Bytes in all the shader scripts together, after unpacking.
pub const MAX_SCRIPT_BYTES: usize = 32 << 20;
/// Bytes of entity text in a map.
pub const MAX_ENTITY_BYTES: usize = 2 << 20;
/// The width or height of an image.
pub const MAX_IMAGE_SIDE: u32 = 4096;
/// Shaders that a map names.
pub const MAX_SHADERS: usize = 4096;
/// Luxels in all of a map's lightmaps.
pub const MAX_LUXELS: usize = 16 << 20;
/// Vertices, and triangles, in all of a map's surfaces. One that is shared counts at each use.
pub const MAX_VERTICES: usize = 1_000_000;
/// Sides of all of a map's brushes. One that is shared counts at each use.
pub const MAX_BRUSH_SIDES: usize = 2_000_000;
/// Samples in the light grid.
pub const MAX_GRID_SAMPLES: usize = 4_000_000;
/// Nodes of the visibility tree.
pub const MAX_NODES: usize = 1_000_000;
/// Visibility clusters.
pub const MAX_CLUSTERS: usize = 16_384;
/// Splits between the root of the visibility tree and a leaf.
pub const MAX_TREE_DEPTH: usize = 1024;
/// Fog volumes.
pub const MAX_FOGS: usize = 254;
/// Faces that are mirrors or portals.
pub const MAX_PORTAL_FACES: usize = 1024;
/// Jump pads, lifts, teleporters and fatal pits.
pub const MAX_TRIGGERS: usize = luxel_pack::Play::MAX_TRIGGERS;

/// Refuses a map that has more than `limit` of something.
pub(super) fn check(count: usize, limit: usize, what: &str) -> Result<()> {
    ensure!(count <= limit, "it has more than {limit} {what}");
    Ok(())
}

/// Whether a level may have a point here.
pub(super) fn is_in_range(point: Vec3) -> bool {
    point.abs().cmple(Vec3::splat(MAX_COORDINATE)).all()
}
