//! Light at the corners of a face, which stands for its lightmap while the face is small.

use glam::{Vec2, Vec3};

use super::geometry::{Face, Kind, Needs, area_vector};
use crate::scene::{Lightmap, Scene};

/// A layer of animated light that is nowhere brighter than this is left out.
pub const FAINTEST_LAYER: f32 = 0.02;

/// The error, summed over a face's pixels, that is worth the cycles which a lightmap costs.
const TOLERANCE: f32 = 1.0;

/// Below this limit, which is 32 pixels, a lightmap is hardly sampled more finely.
const LEAST_LIMIT: u8 = 6;

/// The most points along a side that the fit looks at.
const MAX_STEPS: f32 = 12.0;

#[derive(Clone, Debug, Default)]
pub struct CornerLight {
    /// At each of the face's carriers.
    pub corners: Vec<Vec3>,
    /// The mean [`seen_error`] against its lightmap.
    pub error: f32,
    /// See [`luxel_pack::Limits`]. It is zero unless this light can stand for a lightmap.
    pub limit: u8,
}

/// The square of a difference from `light`. It shows more in the dark.
pub fn seen_error(difference: Vec3, light: Vec3) -> f32 {
    difference.length_squared() / (3.0 * (0.3 + light.max_element()))
}

/// Light as the device can show it.
pub fn usable(light: Vec3) -> Vec3 {
    if light.is_finite() { light.clamp(Vec3::ZERO, Vec3::splat(2.0)) } else { Vec3::ZERO }
}

/// The greatest of [`luxel_pack::Limits`] under which `error` in each pixel adds up to `tolerance`.
pub fn limit_for(error: f32, tolerance: f32) -> u8 {
    (2.0 * tolerance / error.max(f32::MIN_POSITIVE)).log2().round() as u8
}

/// The light of a page at a place, and whether it is steady there.
pub fn filtered(page: &Lightmap, place: Vec2) -> (Vec3, bool) {
    let last = Vec2::new(page.width as f32, (page.luxels.len() / page.width) as f32) - 1.0;
    let place = place.clamp(Vec2::ZERO, last);
    let taps = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(|step| {
        let at = (place.floor() + step).min(last).as_usizevec2();
        (at.y * page.width + at.x, (1.0 - step - place.fract()).abs().element_product())
    });
    let mix = |luxels: &[Vec3]| taps.iter().map(|&(at, part)| usable(luxels[at]) * part).sum();
    let is_faint = |light: Vec3| light.max_element() < FAINTEST_LAYER;
    (mix(&page.luxels), page.layers.iter().all(|layer| is_faint(mix(&layer.luxels))))
}

/// A point of a face.
struct Sample {
    /// How much each carrier counts there.
    parts: Vec<f32>,
    place: Vec2,
    area: f32,
}

impl CornerLight {
    pub fn of(scene: &Scene, face: &Face) -> Self {
        let carriers = face.carriers();
        let own =
            Self { corners: carriers.iter().map(|it| it.colour).collect(), ..Self::default() };
        let page = face.look.lightmap.filter(|_| !Needs::of(scene, &face.look).vertex_light);
        let Some(page) = page.map(|page| &scene.lightmaps[page.0]) else { return own };
        let samples = samples(face);
        let (lights, are_steady): (Vec<_>, Vec<_>) =
            samples.iter().map(|sample| filtered(page, sample.place)).unzip();
        let corners = fit(&samples, &lights, carriers.len());
        let errors = samples.iter().zip(&lights).map(|(sample, &light)| {
            let fitted: Vec3 = sample.parts.iter().zip(&corners).map(|(part, it)| part * it).sum();
            sample.area * seen_error(light - fitted, light)
        });
        let error = errors.sum::<f32>() / samples.iter().map(|sample| sample.area).sum::<f32>();
        let limit = limit_for(error, TOLERANCE).max(LEAST_LIMIT);
        Self { corners, error, limit: if are_steady.contains(&false) { 0 } else { limit } }
    }
}

/// About one for each luxel.
fn samples(face: &Face) -> Vec<Sample> {
    let (carriers, first) = (face.carriers(), face.corners[0].lightmap_uv);
    let reach = face.corners.iter().map(|it| it.lightmap_uv.distance(first)).fold(0.0, f32::max);
    let steps = (reach + 2.0).clamp(4.0, MAX_STEPS) as u8;
    if face.kind == Kind::Patch {
        let curve = |step: u8| {
            let t = (f32::from(step) + 0.5) / f32::from(steps);
            [(1.0 - t) * (1.0 - t), 2.0 * t * (1.0 - t), t * t]
        };
        let sample = |(row, column)| {
            let parts = curve(row).map(|down| curve(column).map(|along| down * along)).concat();
            let place = parts.iter().zip(&carriers).map(|(part, it)| part * it.lightmap_uv).sum();
            Sample { parts, place, area: 1.0 }
        };
        return (0..steps)
            .flat_map(|row| (0..steps).map(move |it| (row, it)))
            .map(sample)
            .collect();
    }
    let [a, b, c] = [0, 1, 2].map(|index| carriers[index].position);
    let normal = area_vector([a, b, c]);
    let share = |part| area_vector(part).dot(normal) / normal.length_squared().max(1e-12);
    let samples = face.samples(steps).map(|(at, area)| {
        let (second, third) = (share([a, at.position, c]), share([a, b, at.position]));
        let parts = vec![1.0 - second - third, second, third];
        Sample { parts, place: at.lightmap_uv, area: area.max(1e-6) }
    });
    samples.collect()
}

/// The `count` lights, each within its range, that mix to nearly `lights` at `samples`.
fn fit(samples: &[Sample], lights: &[Vec3], count: usize) -> Vec<Vec3> {
    const PASSES: usize = 24;
    let (mut products, mut sums) = (vec![vec![0.0; count]; count], vec![Vec3::ZERO; count]);
    for (Sample { parts, area, .. }, &light) in samples.iter().zip(lights) {
        for ((row, sum), part) in products.iter_mut().zip(&mut sums).zip(parts) {
            row.iter_mut().zip(parts).for_each(|(product, other)| *product += area * part * other);
            *sum += area * part * light;
        }
    }
    let mut corners = vec![lights.iter().sum::<Vec3>() / lights.len() as f32; count];
    for index in (0..count).cycle().take(PASSES * count) {
        let reached: Vec3 =
            products[index].iter().zip(&corners).map(|(it, light)| it * light).sum();
        let step = (sums[index] - reached) / products[index][index].max(f32::MIN_POSITIVE);
        corners[index] = usable(corners[index] + step);
    }
    corners
}
