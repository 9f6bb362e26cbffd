//! The light baker: lamps in, lightmaps out.
//!
//! Light here is linear, unlike the display values of a [`Scene`]. A light of 1 shows a texel as
//! it is, and about 4.6 doubles it, which is as bright as a lightmap goes.
//!
//! ```no_run
//! use luxel_bake::light::{self, Lamp, Quality, Rig};
//! use luxel_bake::scene::{Scene, Vec3};
//!
//! # let mut scene = Scene::default();
//! let candle = Lamp::point(Vec3::new(0.0, 0.0, 64.0), Vec3::new(1.0, 0.6, 0.3), 48.0);
//! let rig = Rig { lamps: vec![candle], ..Rig::default() };
//! light::bake(&mut scene, &rig, Quality::Final)?;
//! # anyhow::Ok(())
//! ```

mod atlas;
mod bounce;
mod chart;
mod colour;
mod direct;
mod emitters;
mod filter;
mod grid;
mod lamp;
mod page;
mod rays;
mod seams;
mod site;
#[cfg(test)]
pub(crate) mod tests;

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use glam::Vec3;

pub(crate) use colour::mean_colour;
pub use colour::{to_display, to_linear};
pub use lamp::{FIRE_STYLES, Lamp, Source};

use crate::scene::{self, MaterialId, Scene};
use atlas::Atlas;
use emitters::Emitters;
use rays::Tracer;

/// The most lamps in a [`Rig`].
pub const MAX_LAMPS: usize = 1024;

/// How long the baker takes over a scene.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Quality {
    /// Coarse and noisy, for a live view.
    Draft,
    /// With noise that textures hide, for a level that is baked at every run.
    Good,
    /// The best.
    #[default]
    Final,
}

/// Everything that lights a scene.
#[derive(Clone, Debug)]
pub struct Rig {
    /// Points, spots and suns.
    pub lamps: Vec<Lamp>,
    /// The light on a surface that sees nothing but sky.
    pub sky: Vec3,
    /// Added everywhere, so that no corner is black.
    pub ambient: Vec3,
    /// The distance between luxels. It grows in a scene that would have too many.
    pub luxel_size: f32,
    /// What all light is multiplied by. With `None` it is 1, unless the scene would then be nearly
    /// black or burnt out: the baker then picks a factor, and says so in [`Scene::notes`].
    pub exposure: Option<f32>,
    /// The largest display value that lamps light a surface to, at most 2. The renderer is faster
    /// where light does not go over 1.
    pub brightest: f32,
    /// The materials that differ from [`Finish::default`].
    pub finishes: BTreeMap<MaterialId, Finish>,
}

impl Default for Rig {
    fn default() -> Self {
        Self {
            lamps: Vec::new(),
            sky: Vec3::ZERO,
            ambient: Vec3::ZERO,
            luxel_size: 8.0,
            exposure: Some(1.0),
            brightest: page::BRIGHTEST,
            finishes: BTreeMap::new(),
        }
    }
}

/// How a material takes part in lighting.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Finish {
    /// What its front gives off: the light on a surface that sees nothing else.
    pub emission: Vec3,
    /// Whether it stops light. Blended materials and sprites never do.
    pub casts_shadow: bool,
    /// Whether it takes light. If not, it keeps its vertex colours and gets no lightmap.
    pub lit: bool,
    /// Multiplies [`Rig::luxel_size`].
    pub luxel_scale: f32,
    /// Whether lamps' styles show on it. Light that changes costs the renderer time, and without
    /// it a surface gets each style at its base.
    pub flickers: bool,
    /// Whether direct light moves over it in glints, as on water.
    pub glints: bool,
}

impl Default for Finish {
    fn default() -> Self {
        Self {
            emission: Vec3::ZERO,
            casts_shadow: true,
            lit: true,
            luxel_scale: 1.0,
            flickers: true,
            glints: false,
        }
    }
}

impl Rig {
    fn finish(&self, material: MaterialId) -> Finish {
        self.finishes.get(&material).copied().unwrap_or_default()
    }
}

/// What a [`Quality`] spends.
#[derive(Clone, Copy)]
struct Effort {
    luxels: usize,
    /// Rays to a lamp from a luxel on the edge of its shadow.
    shadow_rays: usize,
    /// Rays from all luxels together into the scene. Half as many go to glowing surfaces.
    gather_rays: usize,
    /// The fewest of those that a luxel gets.
    least_rays: usize,
    grid_samples: usize,
}

impl From<Quality> for Effort {
    fn from(quality: Quality) -> Self {
        let (luxels, shadow_rays, gather_rays, least_rays, grid_samples) = match quality {
            Quality::Draft => (20_000, 6, 300_000, 8, 256),
            Quality::Good => (60_000, 16, 1_000_000, 24, 1024),
            Quality::Final => (120_000, 24, 12_000_000, 48, 2048),
        };
        Self { luxels, shadow_rays, gather_rays, least_rays, grid_samples }
    }
}

/// Lights [`Scene::surfaces`] and fills [`Scene::light_grid`]. The same input gives the same
/// result, on any number of threads.
///
/// Every surface with a lit stage gets a lightmap, coordinates in it and vertex light. The vertex
/// colours that it had are taken as paint, and multiply both.
///
/// # Errors
/// If an index leads nowhere, or a number is not finite or is out of range.
pub fn bake(scene: &mut Scene, rig: &Rig, quality: Quality) -> Result<()> {
    scene::check(scene)?;
    check(scene, rig)?;
    let effort = Effort::from(quality);
    let atlas = Atlas::unwrap(scene, rig, effort.luxels);
    let tracer = Tracer::new(scene, rig, &atlas);
    let emitters = Emitters::new(&tracer);
    let sites = site::place(&atlas, &tracer);

    let direct = direct::light(&sites, &tracer, rig, effort);
    let at_rest = direct.at_rest(&scene.styles);
    let indirect = bounce::light(&sites, &tracer, &emitters, rig, &at_rest, effort);
    let total: Vec<Vec3> = at_rest.iter().zip(&indirect.light).map(|(a, b)| a + b).collect();

    let exposure = rig.exposure.unwrap_or_else(|| page::exposure_for(&sites, &total));
    if rig.exposure.is_none() && exposure != 1.0 {
        let fault = if exposure > 1.0 { "dim" } else { "bright" };
        scene.notes.push(format!("the lights are too {fault}: multiplied them by {exposure:.2e}"));
    }
    scene.light_grid = grid::sample(&tracer, &emitters, rig, &total, exposure, effort);
    let repairs = filter::Repairs::find(&sites, &tracer, indirect.buried, &total);
    let mut page = page::develop(scene, rig, &sites, direct, &indirect.light, exposure, &repairs);
    seams::stitch(&tracer.facets, &mut page, rig.brightest);
    page::attach(scene, &atlas, page);
    Ok(())
}

fn check(scene: &Scene, rig: &Rig) -> Result<()> {
    let is_light = |light: Vec3| light.is_finite() && light.min_element() >= 0.0;
    let count = rig.lamps.len();
    ensure!(count <= MAX_LAMPS, "there are {count} lamps, and the limit is {MAX_LAMPS}");
    for (index, lamp) in rig.lamps.iter().enumerate() {
        ensure!(is_light(lamp.light) && lamp.is_sound(), "lamp {index} has an impossible value");
        let has_style = lamp.style.is_none_or(|style| style < scene.styles.len());
        ensure!(has_style, "lamp {index} names a style that the scene lacks");
    }
    let mut lights = rig.finishes.values().map(|it| it.emission).chain([rig.sky, rig.ambient]);
    ensure!(lights.all(is_light), "the sky, the ambient light or an emission is impossible");
    let mut scales = rig.finishes.values().map(|it| it.luxel_scale).chain([1.0]);
    let sizes = 0.25..=4096.0;
    let sized = scales.all(|scale| sizes.contains(&(scale * rig.luxel_size)));
    ensure!(sized, "luxels must be from {} to {} units apart", sizes.start(), sizes.end());
    let exposed = rig.exposure.is_none_or(|exposure| exposure.is_finite() && exposure > 0.0);
    ensure!(exposed, "the exposure must be above zero");
    let is_capped = rig.brightest > 0.0 && rig.brightest <= page::BRIGHTEST;
    ensure!(is_capped, "the brightest light must be above zero and at most 2");
    Ok(())
}
