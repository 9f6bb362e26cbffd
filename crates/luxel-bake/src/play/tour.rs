//! A tour for a level that brings none: a smooth flight along a route, or a turn round the scene.

use glam::Vec3;
use luxel_collide::World;
use rayon::prelude::*;

use super::explore::Ground;
use super::gaze::Gaze;
use super::{route, to_float, to_point};
use crate::facet::bounds;
use crate::scene::{EYE_HEIGHT, Scene, Viewpoint, Waypoint};

/// Paths are smoothed as points this far apart, of which every second is a waypoint.
const SPACING: f32 = 22.0;
const SMOOTHING_PASSES: usize = 30;
const SECONDS_TO_A_WAYPOINT: f32 = 0.28;

/// A shorter path would be a flash between two cuts.
const FEWEST_WAYPOINTS: usize = 6;

/// Empty if there is no room to move. `sights` is what can be seen, solid or not.
pub fn through(
    ground: &Ground,
    solids: &World,
    sights: &World,
    home: (usize, f32),
) -> Vec<Waypoint> {
    let (home, home_yaw) = home;
    let home_eye = ground.places[home].feet + Vec3::Z * EYE_HEIGHT;
    let gaze = Gaze::new(ground, sights);
    let paths = route::plan(ground, sights, home);
    let film = |feet: &Vec<Vec3>| {
        let mut eyes = resample(feet.iter().map(|feet| feet + Vec3::Z * EYE_HEIGHT));
        smooth(&mut eyes, [solids, sights]);
        let eyes: Vec<_> = eyes.into_iter().step_by(2).collect();
        if eyes.len() < FEWEST_WAYPOINTS {
            return Vec::new();
        }
        let views = gaze.along(&eyes, |eye| (eye == home_eye).then_some(home_yaw));
        let seconds = |index| if index + 1 < eyes.len() { SECONDS_TO_A_WAYPOINT } else { 0.0 };
        views
            .enumerate()
            .map(|(index, view)| Waypoint { view, seconds: seconds(index), fires: false })
            .collect()
    };
    let mut tour: Vec<_> = paths.par_iter().flat_map_iter(film).collect();
    if let [first, .., last] = tour[..]
        && first.view.eye == last.view.eye
    {
        tour.pop();
    }
    tour
}

/// An odd number of evenly spaced points, with the same ends.
fn resample(path: impl Iterator<Item = Vec3>) -> Vec<Vec3> {
    let path: Vec<_> = path.collect();
    let length: f32 = path.windows(2).map(|leg| leg[0].distance(leg[1])).sum();
    let count = (length / SPACING / 2.0).ceil() as usize * 2;
    let (mut points, mut covered) = (Vec::new(), 0.0);
    for leg in path.windows(2) {
        let leg_length = leg[0].distance(leg[1]);
        loop {
            let along = points.len() as f32 * length / count as f32 - covered;
            if points.len() >= count || along >= leg_length {
                break;
            }
            points.push(leg[0].lerp(leg[1], along / leg_length));
        }
        covered += leg_length;
    }
    points.extend(path.last());
    points
}

/// Pulls the path tight while the walls push it away. No point moves nearer than it may be.
fn smooth(eyes: &mut [Vec3], worlds: [&World; 2]) {
    const ROOM: [i16; 3] = [34, 34, 22];
    const HEAD: [i16; 3] = [12; 3];
    let push = |eye, half: [i16; 3]| -> [Vec3; 2] {
        worlds.map(|world| world.way_out(to_point(eye), half.into()).map_or(Vec3::ZERO, to_float))
    };
    let squeeze = |eye| push(eye, HEAD).map(Vec3::length);
    for _ in 0..SMOOTHING_PASSES {
        let moved = eyes.par_windows(3).map(|near| {
            let tight = near[1].lerp(near[0].midpoint(near[2]), 0.6);
            let wanted = tight + (push(tight, ROOM)[0] * 0.15).clamp_length_max(2.0);
            let wanted = wanted + push(wanted, HEAD)[0].clamp_length_max(4.0);
            // What is only seen, such as a door, may have to be passed through.
            let wanted = wanted + push(wanted, [20; 3])[1].clamp_length_max(2.0);
            let depth = squeeze(wanted)[0];
            if depth < 2.0 || depth <= squeeze(near[1])[0] { wanted } else { near[1] }
        });
        let moved: Vec<_> = moved.collect();
        eyes.iter_mut().skip(1).zip(moved).for_each(|(eye, moved)| *eye = moved);
    }
}

/// The middle of the scene, if the start is outside it.
pub fn centre_from_outside(scene: &Scene) -> Option<Vec3> {
    let vertices = scene.surfaces.iter().flat_map(|surface| &surface.vertices);
    let ((min, max), eye) = (bounds(vertices.map(|vertex| vertex.position))?, scene.start.eye);
    (eye.clamp(min, max) != eye).then(|| min.midpoint(max))
}

/// Circles the scene if the start is outside it, and otherwise turns on the spot.
pub fn around(scene: &Scene) -> Vec<Waypoint> {
    const WAYPOINTS: u8 = 24;
    let start = scene.start;
    let pivot = centre_from_outside(scene).unwrap_or(start.eye);
    let waypoint = |index| {
        let turn = f32::from(index) * 360.0 / f32::from(WAYPOINTS);
        let eye = pivot + (start.eye - pivot).rotate_z(turn.to_radians());
        Waypoint {
            view: Viewpoint { eye, yaw: start.yaw + turn, ..start },
            seconds: 1.0,
            fires: false,
        }
    };
    (0..WAYPOINTS).map(waypoint).collect()
}
