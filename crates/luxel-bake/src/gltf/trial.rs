//! Finding out that a scene is too large for its pack, before time goes into its light.

use anyhow::Result;
use glam::Vec3;
use image::RgbaImage;

use crate::scene::{Image, Scene, Shape, Surface};
use crate::{Options, compile};

/// What a triangle takes at most, if it shares nothing with its neighbours and is solid.
const MOST_BYTES_TO_A_TRIANGLE: usize = 80;

/// Compiles the least that an unlit `scene` can come to, unless its triangles are sure to fit.
/// Light, textures and visibility only add to that.
pub fn try_to_fit(scene: &Scene, options: &Options) -> Result<()> {
    let models = scene.models.iter().flat_map(|model| &model.surfaces);
    let triangles: usize = scene.surfaces.iter().chain(models).map(triangle_count).sum();
    if triangles * MOST_BYTES_TO_A_TRIANGLE <= options.budget {
        return Ok(());
    }
    let texel = Image { pixels: RgbaImage::new(1, 1), ..Image::default() };
    let mut least = Scene {
        images: vec![texel; scene.images.len()],
        materials: scene.materials.clone(),
        surfaces: scene.surfaces.clone(),
        models: scene.models.clone(),
        portals: scene.portals.clone(),
        start: scene.start,
        play: scene.play.clone(),
        ..Scene::default()
    };
    // Paint goes into the lightmap, where it does not keep triangles from joining.
    let vertices = least.surfaces.iter_mut().flat_map(|surface| &mut surface.vertices);
    vertices.for_each(|vertex| vertex.colour = Vec3::ONE);
    compile(&least, options, &|_| {}).map(drop)
}

fn triangle_count(surface: &Surface) -> usize {
    match &surface.shape {
        Shape::Triangles(triangles) => triangles.len(),
        Shape::Patches { .. } => 0,
    }
}
