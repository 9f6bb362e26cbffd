//! Turns the game's passes into the fewest stages that give the same picture.
//!
//! Each pass becomes a [`Layer`], which takes the frame's colour `d` to `add + keep * d`. Layers
//! that move together are composed into one, a factor such as the lightmap is distributed over the
//! layers under it, and what barely shows is replaced by its mean where that saves a pass.
//!
//! Colours here are the game's, which are half of what the screen shows.

mod layer;
mod mapping;
mod merge;
mod passes;
mod picture;
mod probe;
mod sheet;
mod signal;
mod simplify;
mod stages;

use glam::Vec3;

pub use probe::USUAL_DISTANCE;
pub use signal::Signal;
pub use stages::Draft;

use super::geometry::coarse_triangles;
use super::images::Images;
use super::script::Pass;
use crate::scene::{Blend, Coordinates, Lightmap, Opacity, StageLight, Surface};
use layer::Layer;
use picture::Texel;
use probe::Spot;
use sheet::Sheet;

/// What a shader is drawn with and on.
pub struct Setting<'s> {
    images: &'s Images,
    has_lightmap: bool,
    colour: Signal,
    alpha: Signal,
    lightmap: Signal,
    spots: Vec<Spot>,
    backdrop: Vec3,
    share: f32,
}

impl<'s> Setting<'s> {
    /// The surfaces' lightmap coordinates go from 0 to 1. `backdrop` is about what the screen
    /// shows behind them, and `share` is how much of the level they are.
    pub fn new(
        images: &'s Images,
        surfaces: &[(&Surface, Option<&Lightmap>)],
        backdrop: Vec3,
        share: f32,
    ) -> Self {
        let vertices = surfaces.iter().flat_map(|(surface, _)| &surface.vertices);
        let triangles = surfaces.iter().flat_map(|&(surface, page)| {
            coarse_triangles(surface).map(move |triangle| (triangle, page))
        });
        let spots = probe::spots(&triangles.collect::<Vec<_>>());
        Self {
            images,
            has_lightmap: surfaces.iter().any(|(_, page)| page.is_some()),
            colour: Signal::of(vertices.clone().map(|vertex| vertex.colour / 2.0)),
            alpha: Signal::of(vertices.map(|vertex| Vec3::splat(vertex.alpha))),
            lightmap: probe::light(&spots),
            spots,
            backdrop: backdrop / 2.0,
            share,
        }
    }

    fn light(&self, light: StageLight) -> Signal {
        match light {
            StageLight::None => Signal::ONE,
            StageLight::Vertex => self.colour,
            StageLight::Lightmap => self.lightmap,
        }
    }

    fn opacity(&self, opacity: Option<Opacity>) -> Signal {
        match opacity {
            None => Signal::ONE,
            Some(Opacity::Constant(alpha)) => Signal::of([Vec3::splat(alpha)].into_iter()),
            Some(Opacity::Wave(wave)) => Signal::of_share(wave),
            Some(Opacity::Vertex) => self.alpha,
            Some(Opacity::InverseVertex) => self.alpha.inverse(),
            Some(Opacity::Facing) => Signal::HIGHLIGHT,
            Some(Opacity::Distance(_)) => Signal::of([Vec3::ZERO, Vec3::ONE].into_iter()),
        }
    }
}

/// The stages for `passes`: none if they change next to nothing.
pub fn translate(passes: &[Pass], setting: &Setting) -> Vec<Draft> {
    let mut passes = passes::prepare(passes, setting.has_lightmap);
    let cutter = passes.first().filter(|first| first.writes_depth);
    let mask = cutter.and_then(|first| layer::mask(first, setting));
    let Some(mask) = mask.filter(|mask| mask.most.keep.x > 0.5) else {
        return reduce(&passes, setting).iter().flat_map(stages::drafts).collect();
    };
    passes[0].alpha_test = None;
    let masked = 1 + passes[1..].iter().take_while(|pass| pass.needs_equal_depth).count();
    let mut drafts = cut_out(&passes[..masked], &mask, setting);
    drafts.extend(reduce(&passes[masked..], setting).iter().flat_map(stages::drafts));
    drafts
}

fn reduce(passes: &[Pass], setting: &Setting) -> Vec<Layer> {
    let is_lightmapped =
        passes.iter().any(|pass| pass.coordinates.is_none()) && setting.has_lightmap;
    let layers = passes.iter().filter_map(|pass| Layer::of_pass(pass, setting)).map(|layer| {
        // A stage has one light, and on a reflection the lightmap is the one that shows.
        let is_reflection = layer.sheet.mapping.coordinates == Coordinates::Environment;
        let has_two_lights = is_lightmapped && layer.light == StageLight::Vertex;
        if is_reflection && has_two_lights { simplify::held(&layer, setting) } else { layer }
    });
    let mut layers = simplify::simplify(merge::merge(layers), setting);
    put_darker_first(&mut layers);
    layers
}

/// Our frame stops at white and the game's at twice that, so of two images that vertices fade
/// between, the one that light may take past white must be faded before it reaches the frame.
fn put_darker_first(layers: &mut [Layer]) {
    let [under, over, ..] = layers else { return };
    let inverse = match over.opacity {
        Some(Opacity::Vertex) => Opacity::InverseVertex,
        Some(Opacity::InverseVertex) => Opacity::Vertex,
        _ => return,
    };
    let brightness = |layer: &Layer| layer.sheet.mean().add.max_element();
    if under.is_opaque() && over.sheet.is_opaque() && brightness(under) > brightness(over) {
        std::mem::swap(under, over);
        (under.opacity, over.opacity) = (None, Some(inverse));
    }
}

/// Stages for passes that are drawn only where `mask` keeps less than half.
fn cut_out(passes: &[Pass], mask: &Sheet, setting: &Setting) -> Vec<Draft> {
    if mask.least.keep.x > 0.5 {
        return Vec::new();
    }
    let mut layers = reduce(passes, setting);
    // No stage can light only part of the frame, so the light falls on the layers alone.
    if let [under @ .., last] = &layers[..]
        && !last.is_steady()
        && let Some(lit) = merge::distribute(under, last)
    {
        layers = lit;
    }
    let stages = |layer: &Layer| {
        let is_cutout = layer.is_opaque();
        let cut = |texel: Texel, hole: Texel| match (is_cutout, hole.keep.x > 0.5) {
            (true, _) => Texel { keep: hole.keep, ..texel },
            (false, true) => Texel::CLEAR,
            (false, false) => texel,
        };
        let layer = if layer.is_product() { simplify::held(layer, setting) } else { layer.clone() };
        let flat = || Sheet::uniform(layer.sheet.mean()).combine(mask, cut);
        let sheet = layer.sheet.combine(mask, cut).or_else(flat).expect("a uniform sheet fits any");
        let layer = layer.with_sheet(sheet);
        if is_cutout { vec![stages::draft(&layer, Blend::Cutout)] } else { stages::drafts(&layer) }
    };
    layers.iter().flat_map(stages).collect()
}
