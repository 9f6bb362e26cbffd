//! Brushes that are filled with fog.

use anyhow::Result;
use glam::Vec3;

use super::bsp::{self, Bsp, item, items};
use super::faces::Group;
use super::geometry::coarse_triangles;
use super::script::{Library, Shader, sort};
use super::sky::Haze;
use crate::scene::{Fog, FogCurve, FogVolume};

/// A volume for each of the map's fogs. `None` for one whose shader describes no fog.
pub fn volumes(bsp: &Bsp, library: &Library) -> Result<Vec<Option<FogVolume>>> {
    let volume = |fog: &bsp::Fog| {
        let Some((colour, depth)) =
            library.get(&bsp::name(&fog.shader)).and_then(|shader| shader.fog)
        else {
            return Ok(None);
        };
        let mut surface = None;
        if fog.visible_side >= 0 && fog.brush >= 0 {
            let sides = items(
                bsp.brush_sides,
                item(bsp.brushes, fog.brush, "brush")?.sides,
                "brush sides",
            )?;
            surface = Some(bsp.plane(item(sides, fog.visible_side, "brush side")?.plane)?);
        }
        let colour = colour.clamp(Vec3::ZERO, Vec3::ONE);
        let fog = Fog { colour, opaque_at: depth.max(1.0), curve: FogCurve::SquareRoot };
        Ok(Some(FogVolume { fog, surface }))
    };
    bsp.fogs.iter().map(volume).collect()
}

/// The scene's number for the fog that a face names, if the game draws it over `shader`.
pub fn number(fogs: &[Option<FogVolume>], named: usize, shader: &Shader) -> Option<usize> {
    let is_covered = shader.sort() <= sort::OPAQUE || shader.holds_fog;
    fogs.get(named)?.filter(|_| is_covered).map(|_| fogs[..named].iter().flatten().count())
}

/// The fog that most of the sky's faces under its surface lie in, if the sky is lost in it.
pub fn haze(sky: &Group, fogs: &[Option<FogVolume>], bsp: &Bsp) -> Option<Haze> {
    // The game draws the sky about this far away.
    let distance = bsp::vec3(bsp.models[0].min).distance(bsp::vec3(bsp.models[0].max)) / 3.0;
    let number = sky.pieces.iter().find_map(|piece| piece.surface.fog)?;
    let FogVolume { fog, surface } = (*fogs.get(number)?)?;
    let mut balance = 0.0;
    for face in sky.pieces.iter().map(|piece| &piece.surface) {
        for triangle in coarse_triangles(face) {
            let centre = triangle.positions().iter().sum::<Vec3>() / 3.0;
            if surface.is_none_or(|plane| plane.height_of(centre) < 0.0) {
                let sign = if face.fog == Some(number) { 1.0 } else { -1.0 };
                balance += sign * triangle.area_vector().length();
            }
        }
    }
    let is_level = surface.is_none_or(|plane| plane.normal.z > 0.9);
    (balance > 0.0 && is_level && 2.0 * distance > fog.opaque_at)
        .then_some(Haze { colour: fog.colour, is_overhead: surface.is_none() })
}
