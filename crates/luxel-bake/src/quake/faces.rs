//! The faces that are drawn, grouped by how they look.

use std::collections::BTreeMap;

use anyhow::Result;

use super::bsp::{self, Bsp, Face, item, items};
use super::files::Files;
use super::geometry::{self, coarse_triangles};
use super::lightmaps::Page;
use super::limits::{self, MAX_VERTICES};
use super::parts::Part;
use super::script::{Facing, Library, Map, Shader};
use super::{highlight, images};
use crate::scene::Surface;

/// A face as the map has it.
pub struct Piece {
    /// Its place among the map's faces.
    pub position: usize,
    /// Its lightmap coordinates go from 0 to 1, and its fog is the map's number for it.
    pub surface: Surface,
    pub page: Option<Page>,
}

/// Faces that will share a material.
pub struct Group {
    pub name: String,
    pub shader: Shader,
    pub pieces: Vec<Piece>,
}

impl Group {
    pub fn area(&self) -> f32 {
        let triangles = self.pieces.iter().flat_map(|piece| coarse_triangles(&piece.surface));
        triangles.map(|triangle| triangle.area_vector().length()).sum()
    }
}

fn check_size(bsp: &Bsp, parts: &[Part]) -> Result<()> {
    let mut size = 0;
    for part in parts {
        for face in items(bsp.faces, part.model.faces, "faces")? {
            size += face.vertices.count.get().max(face.indices.count.get() / 3).max(1) as usize;
            limits::check(size, MAX_VERTICES, "vertices or triangles")?;
        }
    }
    Ok(())
}

pub fn groups(
    bsp: &Bsp,
    files: &Files,
    map: &str,
    library: &Library,
    parts: &[Part],
) -> Result<Vec<Group>> {
    check_size(bsp, parts)?;
    let (mut groups, mut position, mut triangles) = (BTreeMap::new(), 0, 0.0);
    for part in parts {
        for face in items(bsp.faces, part.model.faces, "faces")? {
            let stored = item(bsp.shaders, face.shader, "shader")?;
            if stored.surface_flags.get() & bsp::Shader::NO_DRAW != 0 {
                continue;
            }
            let Some(mut surface) = geometry::read(bsp, face, part.offset)? else { continue };
            triangles += f64::from(geometry::packed_triangles(&surface));
            limits::check(triangles as usize, MAX_VERTICES, "triangles once they are cut up")?;
            let name = bsp::name(&stored.name);
            let script = library.get(&name).filter(|shader| shader.is_drawn());
            // The game lights a mesh by its vertices, whatever page it names.
            let index =
                usize::try_from(face.lightmap.get()).ok().filter(|_| face.kind != Face::MESH);
            let scripted = script.and_then(|shader| images::find(files, shader.lightmap_image()?));
            let page =
                scripted.map(Page::Scripted).or_else(|| Page::numbered(bsp, files, map, index?));
            let has_lightmap = page.is_some();
            let is_dull = script.is_some_and(|shader| highlight::misses(&surface, shader));
            let group = groups.entry((name.clone(), has_lightmap, is_dull)).or_insert_with(|| {
                let image = Map::image(name.clone());
                let mut shader = script
                    .map_or_else(|| Shader::plain(image, has_lightmap), Shader::with_one_lightmap);
                highlight::hold(&mut shader, is_dull);
                Group { name, shader, pieces: Vec::new() }
            });
            if group.shader.facing == Facing::Back {
                geometry::turn_over(&mut surface);
            }
            surface.fog = usize::try_from(face.fog.get()).ok();
            group.pieces.push(Piece { position, surface, page });
            position += 1;
        }
    }
    Ok(groups.into_values().collect())
}
