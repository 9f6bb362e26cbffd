//! What a ray of light meets.

use glam::Vec3;
use image::RgbaImage;

use super::atlas::{Atlas, index_of, is_billboard};
use super::colour::to_linear;
use super::{Finish, Rig};
use crate::facet::{self, Triangle};
use crate::scene::{Blend, Material, Scene};
use crate::trace::{Crossing, Tree};

/// Smaller triangles have no normal worth the name.
const SMALLEST_AREA: f32 = 1e-6;

/// A triangle of the scene.
pub(super) struct Facet {
    pub triangle: Triangle,
    pub normal: Vec3,
    pub finish: Finish,
    /// The share of light that it sends back.
    pub albedo: Vec3,
    /// Whether it has luxels.
    pub lit: bool,
    pub two_sided: bool,
    material: usize,
}

pub(super) struct Hit<'t> {
    pub facet: &'t Facet,
    pub distance: f32,
    /// Whether the ray came from inside something.
    pub from_behind: bool,
    weights: Vec3,
}

impl Hit<'_> {
    /// The index of the nearest luxel, if the side that was hit has any.
    pub fn luxel(&self) -> Option<usize> {
        let weights = self.weights.max(Vec3::ZERO);
        let at = || self.facet.triangle.at(weights / weights.element_sum()).lightmap_uv;
        (self.facet.lit && !self.from_behind).then(|| index_of(at().round().as_ivec2()))
    }
}

pub(super) struct Tracer {
    pub facets: Vec<Facet>,
    tree: Tree,
    /// For each material that has holes, the image whose alpha says where.
    masks: Vec<Option<RgbaImage>>,
}

impl Tracer {
    pub fn new(scene: &Scene, rig: &Rig, atlas: &Atlas) -> Self {
        let albedos: Vec<Vec3> = scene.materials.iter().map(|it| albedo(scene, it)).collect();
        let mask = |material: &Material| {
            let stage = material.stages.first().filter(|stage| stage.blend == Blend::Cutout)?;
            let pixels = &scene.images.get(stage.frames.first()?.0)?.pixels;
            (!pixels.is_empty()).then(|| pixels.clone())
        };
        let masks: Vec<_> = scene.materials.iter().map(mask).collect();

        let (mut facets, mut solid) = (Vec::new(), Vec::new());
        for (surface, &lit) in scene.surfaces.iter().zip(&atlas.lit) {
            let material = surface.material.0;
            let (look, finish) = (&scene.materials[material], rig.finish(surface.material));
            let blocks = finish.casts_shadow && (look.covers() || surface.portal.is_some());
            for triangle in facet::triangles(surface) {
                let (normal, area) = triangle.area_vector().normalize_and_length();
                if area < SMALLEST_AREA || is_billboard(look) {
                    continue;
                }
                solid.extend(blocks.then_some(facets.len()));
                let albedo = albedos[material] * to_linear(triangle.at(Vec3::ONE / 3.0).colour);
                let (albedo, two_sided) = (albedo.min(Vec3::splat(0.95)), look.two_sided);
                facets.push(Facet { triangle, normal, finish, albedo, lit, two_sided, material });
            }
        }

        let tree = Tree::new(solid.into_iter().map(|it| (it, facets[it].triangle.positions())));
        Self { facets, tree, masks }
    }

    /// Whether nothing is within `distance` of `origin` along the unit vector `direction`.
    pub fn is_clear(&self, origin: Vec3, direction: Vec3, distance: f32) -> bool {
        self.tree.is_clear(origin, direction, distance, |it| !self.is_hole(it))
    }

    /// Whether two points see each other.
    pub fn connects(&self, from: Vec3, to: Vec3) -> bool {
        let (direction, distance) = super::lamp::direction_and_length(to - from);
        self.is_clear(from, direction, distance)
    }

    /// The first thing within `distance` of `origin` along the unit vector `direction`.
    pub fn trace(&self, origin: Vec3, direction: Vec3, distance: f32) -> Option<Hit<'_>> {
        let Crossing { triangle, distance, weights, from_behind } =
            self.tree.first(origin, direction, distance, |it| !self.is_hole(it))?;
        let facet = &self.facets[triangle];
        Some(Hit { facet, distance, from_behind: from_behind && !facet.two_sided, weights })
    }

    /// How far from `from` towards `to` a point gets before it would touch something.
    pub fn reach(&self, from: Vec3, to: Vec3) -> Vec3 {
        const CLEARANCE: f32 = 0.25;
        let (direction, distance) = super::lamp::direction_and_length(to - from);
        match self.trace(from, direction, distance + CLEARANCE) {
            Some(hit) => from + direction * (hit.distance - CLEARANCE).clamp(0.0, distance),
            None => to,
        }
    }

    fn is_hole(&self, crossing: &Crossing) -> bool {
        let facet = &self.facets[crossing.triangle];
        self.masks[facet.material].as_ref().is_some_and(|mask| {
            let size = glam::UVec2::from(mask.dimensions());
            let texel = facet.triangle.at(crossing.weights).uv.fract_gl() * size.as_vec2();
            let texel = texel.as_uvec2().min(size - 1);
            mask.get_pixel(texel.x, texel.y)[3] < 128
        })
    }
}

/// The mean linear colour of a material's first stage.
fn albedo(scene: &Scene, material: &Material) -> Vec3 {
    let colour = || {
        let stage = material.stages.first()?;
        let pixels = &scene.images.get(stage.frames.first()?.0)?.pixels;
        Some(super::mean_colour(pixels) * to_linear(stage.tint))
    };
    colour().unwrap_or_default()
}
