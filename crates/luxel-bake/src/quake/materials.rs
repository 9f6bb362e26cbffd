//! Adding translated shaders to the scene.

use std::collections::HashMap;
use std::hash::BuildHasher;

use glam::Vec3;
use image::RgbaImage;

use super::faces::Group;
use super::script::{Facing, Shader};
use super::shading::{Draft, Signal};
use crate::scene::{Blend, Deform, Image, ImageId, Material, MaterialId, Scene, Stage, Surface};

/// Vertices that stray less than this from their mean position are left there.
const LEAST_SWAY: f32 = 1.5;

/// Adds materials to a scene, so that equal images are stored once.
#[derive(Default)]
pub struct Materials {
    images_by_hash: HashMap<u64, ImageId>,
}

impl Materials {
    pub fn add(
        &mut self,
        scene: &mut Scene,
        name: &str,
        shader: &Shader,
        order: u8,
        drafts: Vec<Draft>,
    ) -> MaterialId {
        let stages = drafts.into_iter().map(|Draft { stage, frames }| Stage {
            frames: frames.into_iter().map(|pixels| self.image(scene, name, pixels)).collect(),
            ..stage
        });
        let material = Material {
            name: name.to_owned(),
            stages: stages.collect(),
            two_sided: shader.facing == Facing::Both,
            decal: shader.polygon_offset,
            order,
            deform: main_deform(shader),
        };
        scene.materials.push(material);
        MaterialId(scene.materials.len() - 1)
    }

    fn image(&mut self, scene: &mut Scene, name: &str, pixels: RgbaImage) -> ImageId {
        let (hash, next) =
            (self.images_by_hash.hasher().hash_one(&pixels), ImageId(scene.images.len()));
        let earlier = *self.images_by_hash.entry(hash).or_insert(next);
        if scene.images.get(earlier.0).is_some_and(|image| image.pixels == pixels) {
            return earlier;
        }
        scene.images.push(Image { name: name.to_owned(), pixels });
        next
    }
}

/// Each group's place in the order of drawing. The game goes by the shaders' sort values and then
/// by which it met first, never by distance.
pub fn orders(groups: &[Group], drafts: &[Vec<Draft>]) -> Vec<u8> {
    let blends = |index: usize| drafts[index].iter().map(|draft| draft.stage.blend);
    let is_opaque = |index: usize| {
        blends(index).next().is_some_and(Blend::covers) && !groups[index].shader.polygon_offset
    };
    let adds = |index: usize| !drafts[index].is_empty() && blends(index).all(|it| it == Blend::Add);
    let mut queue: Vec<_> = (0..groups.len()).filter(|&index| !is_opaque(index)).collect();
    queue.sort_by_key(|&index| groups[index].pieces.first().map(|piece| piece.position));
    queue.sort_by(|&a, &b| groups[a].shader.sort().total_cmp(&groups[b].shader.sort()));
    // Sums are the same in any order, and materials that share a place are drawn faster.
    let places: Vec<_> = queue.chunk_by(|&a, &b| adds(a) && adds(b)).collect();
    let mut orders = vec![0; groups.len()];
    for (place, members) in places.iter().enumerate() {
        let order = 1 + place * 255 / places.len().max(255);
        members.iter().for_each(|&index| orders[index] = order as u8);
    }
    orders
}

/// The deformation that shows most, since a material has only one.
fn main_deform(shader: &Shader) -> Option<Deform> {
    let sway = |deform: &Deform| match *deform {
        Deform::Wave { wave, .. } | Deform::Move { wave, .. } if wave.rate == 0.0 => 0.0,
        Deform::Wave { wave, .. } => wave.amplitude.abs(),
        Deform::Move { wave, offset } => wave.amplitude.abs() * offset.length(),
        Deform::Sprite | Deform::Beam => f32::INFINITY,
    };
    let visible = shader.deforms.iter().filter(|deform| sway(deform) > LEAST_SWAY);
    visible.max_by(|a, b| sway(a).total_cmp(&sway(b))).copied()
}

/// Moves the vertices to the mean position of each deformation that the material does not keep.
pub fn settle(surface: &mut Surface, shader: &Shader) {
    let kept = main_deform(shader);
    let mean = |wave| Signal::of_wave(wave, |distance| distance).mean.x;
    for &deform in shader.deforms.iter().filter(|&&deform| Some(deform) != kept) {
        let (outwards, offset) = match deform {
            Deform::Wave { wave, .. } => (mean(wave), Vec3::ZERO),
            Deform::Move { wave, offset } => (0.0, offset * mean(wave)),
            Deform::Sprite | Deform::Beam => continue,
        };
        for vertex in &mut surface.vertices {
            // Rounding keeps a wave about zero from shifting a face off its neighbours' edges.
            vertex.position += ((vertex.normal * outwards + offset) * 8.0).round() / 8.0;
        }
    }
}
