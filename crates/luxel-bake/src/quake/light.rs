//! Light as the game stores it, and the light grid.

use std::f32::consts::TAU;

use glam::Vec3;

use super::bsp::{Bsp, vec3};
use super::entities::Entities;
use crate::scene::{LightGrid, LightSample};

/// Stored light as the game shows it: four times as bright, but kept to 2 without changing hue.
pub fn brighten(stored: [u8; 3]) -> Vec3 {
    let light = Vec3::from(stored.map(f32::from)) * (4.0 / 255.0);
    light * (2.0 / light.max_element().max(2.0))
}

/// `None` if the map has no grid, or one that does not fit its bounds.
pub fn grid(bsp: &Bsp, entities: &Entities) -> Option<LightGrid> {
    let stated = entities.world().and_then(|world| world.vector("gridsize"));
    let spacing = stated.unwrap_or(Vec3::new(64.0, 64.0, 128.0));
    let first = (vec3(bsp.models[0].min) / spacing).ceil();
    let counts = (vec3(bsp.models[0].max) / spacing).floor() - first + 1.0;
    let size = counts.to_array().map(|count| count as usize);
    let total = size.into_iter().try_fold(1, usize::checked_mul)?;
    if total == 0 || total != bsp.light_grid.len() || spacing.min_element() < 1.0 {
        return None;
    }
    let samples = bsp.light_grid.iter().map(|sample| {
        let [tilt, bearing] =
            [sample.from_zenith, sample.bearing].map(|n| f32::from(n) * TAU / 256.0);
        // The game takes 0.6 of the ambient light.
        (sample.ambient != [0; 3] || sample.directed != [0; 3]).then(|| LightSample {
            ambient: brighten(sample.ambient) * 0.6,
            directed: brighten(sample.directed),
            towards: Vec3::new(bearing.cos() * tilt.sin(), bearing.sin() * tilt.sin(), tilt.cos()),
        })
    });
    Some(LightGrid { origin: first * spacing, spacing, size, samples: samples.collect() })
}
