//! The pack's play section: collision, the tour and moving objects.
//!
//! Everything solid becomes convex `piece`s and then `solids`. The walker's own code
//! `explore`s them, which shows what to `prune` and gives the `tour` its `route`.

mod explore;
mod gaze;
mod piece;
mod polytope;
mod prune;
mod route;
mod section;
mod solids;
mod tour;

use anyhow::{Context, Result};
use glam::Vec3;
use luxel_math::{Length, Point};
use rayon::prelude::*;

use crate::scene::{EYE_HEIGHT, Material, Scene, Surface, Viewpoint};
use explore::Ground;
use piece::Piece;
use section::Section;
use solids::{Obstacle, Solids};

/// Solids are made coarser until they fit in this share of the pack, or in this many bytes.
const SOLID_SHARE: usize = 14;
const LEAST_SOLID_BYTES: usize = 32 << 10;

/// Each try at fitting is this much coarser than the one before.
const COARSER: f32 = 1.4;
const MAX_TRIES: i32 = 24;

/// The bytes of the section, for a pack of at most `budget` bytes.
pub fn encode(scene: &Scene, budget: usize) -> Result<Vec<u8>> {
    let room = (budget / SOLID_SHARE).max(LEAST_SOLID_BYTES);
    let play = &scene.play;
    let mut section = Section::new(scene)?;
    let mut pieces: Vec<_> = play.brushes.par_iter().filter_map(Piece::of_brush).collect();
    pieces.par_extend(play.surfaces.par_iter().flat_map_iter(piece::of_surface));
    let starts = || std::iter::once(&scene.start).chain(&play.spawns);

    // Exploring is slow and hardly depends on the detail, so it is done once.
    let mut explored = None;
    let solids = coarsen(&pieces, 1.0, |obstacles, solids| {
        let world = section.world(&solids);
        let ground =
            explored.get_or_insert_with(|| Ground::explore(&world, starts().map(|view| view.eye)));
        let mut kept = prune::prune(obstacles, &world, ground, room);
        let bytes: usize = kept.iter().map(Obstacle::bytes).sum();
        (bytes <= room).then(|| Solids::new(&mut kept))?
    })?;
    let ground = explored.unwrap_or_default();

    let mut tour = play.tour.clone();
    let home =
        ground.landings.iter().zip(starts()).find_map(|(place, view)| Some(((*place)?, view)));
    if let Some((place, view)) = home {
        // A camera that looks at the scene from outside, over nothing, goes round it.
        let is_onlooker =
            ground.landings[0].is_none() && tour::centre_from_outside(scene).is_some();
        if tour.is_empty() && !is_onlooker {
            let sights = sights(scene)?;
            tour = tour::through(&ground, &solids.world(), &sights.world(), (place, view.yaw));
        }
        let eye = ground.places[place].feet + Vec3::Z * EYE_HEIGHT;
        section.home = Viewpoint { eye, yaw: view.yaw, pitch: 0.0 };
        section.solids = solids;
    }
    if tour.is_empty() {
        tour = tour::around(scene);
    }
    section.to_bytes(&tour)
}

/// Fits the pieces ever more coarsely, until they can be numbered and `accept` takes them.
fn coarsen(
    pieces: &[Piece],
    finest: f32,
    mut accept: impl FnMut(&[Obstacle], Solids) -> Option<Solids>,
) -> Result<Solids> {
    let attempt = |tries| {
        let mut obstacles = Obstacle::fit_all(pieces, finest * COARSER.powi(tries));
        let solids = Solids::new(&mut obstacles)?;
        accept(&obstacles, solids)
    };
    (0..MAX_TRIES).find_map(attempt).context("the level has too many solid parts")
}

/// What blocks the view, whether it is solid or not.
fn sights(scene: &Scene) -> Result<Solids> {
    let hides = |surface: &&Surface| {
        surface.portal.is_some()
            || scene.materials.get(surface.material.0).is_some_and(Material::covers)
    };
    let surfaces = scene.surfaces.par_iter().filter(hides);
    let pieces: Vec<_> = surfaces.flat_map_iter(piece::of_surface).collect();
    coarsen(&pieces, 2.0, |_, solids| Some(solids))
}

/// The nearest whole units.
fn units(point: Vec3) -> [i16; 3] {
    point.round().as_i16vec3().into()
}

fn to_point(point: Vec3) -> Point {
    let clamp = |part: f32| if part.is_nan() { 0.0 } else { part.clamp(-32_767.0, 32_767.0) };
    point.to_array().map(|part| Length::from_num(clamp(part))).into()
}

fn to_float(point: Point) -> Vec3 {
    point.to_array().map(Length::to_num).into()
}
