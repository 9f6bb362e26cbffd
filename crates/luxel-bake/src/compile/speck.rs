//! The one colour that a face has from far away.

use std::collections::HashMap;

use glam::{Vec3, Vec4};
use image::RgbaImage;
use luxel_texture::Size;
use rayon::prelude::*;

use super::corner_light::{filtered, limit_for, seen_error};
use super::geometry::{Face, Owner, repeats};
use super::number::rgb565;
use crate::scene::{Blend, Coordinates, ImageId, Opacity, Scene, Stage, StageLight, Vertex};
use crate::texture::{Alpha, resize};

/// Images are averaged down to 2 to this power before they are sampled, and further as they repeat.
const LARGEST_LOG2: u8 = 5;

/// Each triangle is sampled on a grid with this many steps along a side.
const STEPS: u8 = 5;

/// The error, summed over a face's pixels, that is worth the cycles which a texture costs.
const TOLERANCE: f32 = 0.25;

/// Any face is a speck under 16 pixels, and none from 256.
const LIMITS: [u8; 2] = [5, 9];

#[derive(Clone, Copy, Debug, Default)]
pub struct Speck {
    /// RGB565.
    pub colour: u16,
    /// See [`luxel_pack::Limits`].
    pub limit: u8,
}

/// An image at each size from one texel up.
type Small = Vec<RgbaImage>;

/// Gives each face that never changes its colour.
pub fn colour(scene: &Scene, faces: &mut [Face]) {
    let stages = scene.materials.par_iter().flat_map_iter(|material| &material.stages);
    let mut keys: Vec<_> = stages.map(key).collect();
    keys.sort_unstable();
    keys.dedup();
    let shrink = |(id, alpha): (ImageId, Alpha)| {
        let size = |side_log2| Size { width_log2: side_log2, height_log2: side_log2 };
        let largest = resize(&scene.images[id.0].pixels, size(LARGEST_LOG2), alpha);
        ((id, alpha), (0..=LARGEST_LOG2).map(|side| resize(&largest, size(side), alpha)).collect())
    };
    let images: HashMap<_, _> = keys.into_par_iter().map(shrink).collect();
    faces.par_iter_mut().for_each(|face| face.speck = speck(scene, &images, face));
}

fn key(stage: &Stage) -> (ImageId, Alpha) {
    (
        stage.frames[0],
        if stage.blend == Blend::Over { Alpha::Premultiplied } else { Alpha::Ignored },
    )
}

fn channels(texel: &image::Rgba<u8>) -> Vec4 {
    Vec4::from(texel.0.map(f32::from)) / 255.0
}

/// `None` if the face is see-through, or its light or colour depends on time or place.
fn speck(scene: &Scene, images: &HashMap<(ImageId, Alpha), Small>, face: &Face) -> Option<Speck> {
    let stages = &scene.materials[face.look.material.0].stages;
    let is_steady = |stage: &Stage| stage.pulse.is_none() && stage.frames.len() == 1;
    let is_fixed = face.class.owner == Owner::World
        && face.look.fog.is_none()
        && stages.first()?.blend == Blend::Replace
        && stages.iter().all(is_steady);
    // What would show of the texture with the face about eight pixels across.
    let level = (8.0 / repeats(&face.corners)).log2().round().min(LARGEST_LOG2.into()) as usize;
    let (mut sum, mut squares, mut total) = (Vec3::ZERO, Vec3::ZERO, 0.0);
    for (at, area) in face.samples(STEPS).take_while(|_| is_fixed) {
        let mut colour = Vec3::ZERO;
        for stage in stages {
            let light = light(scene, face, stage, &at)?;
            colour =
                blended(colour, stage, &images[&key(stage)][..=level], light, &at)?.min(Vec3::ONE);
        }
        (sum, squares, total) =
            (sum + colour * area, squares + colour * colour * area, total + area);
    }
    let mean = (total > 0.0).then(|| sum / total)?;
    let spread = (squares / total - mean * mean).max(Vec3::ZERO).map(f32::sqrt);
    let limit = limit_for(seen_error(spread, mean), TOLERANCE).clamp(LIMITS[0], LIMITS[1]);
    Some(Speck { colour: rgb565(mean), limit })
}

fn light(scene: &Scene, face: &Face, stage: &Stage, at: &Vertex) -> Option<Vec3> {
    match (stage.light, face.look.lightmap) {
        (StageLight::None, _) => Some(Vec3::ONE),
        (StageLight::Lightmap, Some(page)) => {
            let (light, is_steady) = filtered(&scene.lightmaps[page.0], at.lightmap_uv);
            is_steady.then_some(light)
        }
        _ => Some(at.colour),
    }
}

/// Takes the last of `sizes`, or for coordinates that move the first.
fn blended(
    under: Vec3,
    stage: &Stage,
    sizes: &[RgbaImage],
    light: Vec3,
    at: &Vertex,
) -> Option<Vec3> {
    let is_still = stage.coordinates == Coordinates::Surface && stage.motions.is_empty();
    let image = if is_still { sizes.last() } else { sizes.first() }?;
    let uv = if stage.clamp { at.uv } else { at.uv.fract_gl() };
    let place = (uv * image.width() as f32).as_uvec2().min(glam::UVec2::splat(image.width() - 1));
    let texel = channels(image.get_pixel(place.x, place.y));
    let opacity = match stage.opacity {
        Opacity::Constant(opacity) => opacity,
        Opacity::Vertex => at.alpha,
        Opacity::InverseVertex => 1.0 - at.alpha,
        Opacity::Wave(_) | Opacity::Distance(_) | Opacity::Facing => return None,
    };
    let own = texel.truncate() * stage.tint * light;
    match stage.blend {
        Blend::Replace => Some(own),
        Blend::Over => Some(under + (own - under * texel.w) * opacity),
        Blend::Add => Some(under + own * opacity),
        Blend::Multiply => Some(under * own),
        Blend::Cutout => None,
    }
}
