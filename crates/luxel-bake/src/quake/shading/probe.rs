//! Measures how different two stacks of layers look, at places and times spread over a surface.

use glam::{Vec2, Vec3};

use super::layer::Layer;
use super::signal::{Signal, value_at};
use crate::facet::Triangle;
use crate::quake::lightmaps;
use crate::scene::{Coordinates, Lightmap, Opacity, StageLight, Vertex, Wave};

/// How far away a surface is taken to be, in units.
pub const USUAL_DISTANCE: f32 = 300.0;

/// How bright each channel looks.
pub const LUMA: Vec3 = Vec3::new(0.299, 0.587, 0.114);

const SPOTS: usize = 512;
/// Where a spot's points are, in units: a few pixels apart at the usual distance.
const POINTS: [Vec2; 4] =
    [Vec2::new(-7.0, -3.0), Vec2::new(3.0, -7.0), Vec2::new(7.0, 3.0), Vec2::new(-3.0, 7.0)];
/// Times are spread over this many seconds.
const DURATION: f32 = 97.0;
/// Levels on the screen for a whole unit of the game's frame.
const LEVELS: f32 = 2.0 * 255.0;

/// A small piece of a surface at one moment.
pub struct Spot {
    points: [Vertex; POINTS.len()],
    /// The vertex's own attributes, in the middle of the points.
    centre: Vertex,
    light: Vec3,
    time: f32,
    /// Each from 0 to 1: two for the way it is seen from, and one for how bright the backdrop is.
    chance: Vec3,
}

/// Numbers from 0 to 1 that fill a cube evenly as `index` counts up.
fn scattered(index: usize, steps: [f64; 3]) -> Vec3 {
    steps.map(|square| ((index + 1) as f64 * square.sqrt()).fract() as f32).into()
}

/// Spots on `triangles`, by their areas. Lightmap coordinates go from 0 to 1.
pub fn spots(triangles: &[(Triangle, Option<&Lightmap>)]) -> Vec<Spot> {
    let areas = triangles.iter().scan(0.0, |sum, (triangle, _)| {
        *sum += f64::from(triangle.area_vector().length());
        Some(*sum)
    });
    let areas: Vec<_> = areas.collect();
    let total = areas.last().copied().unwrap_or(0.0);
    let spot = |index: usize| {
        let share = (index as f64 + 0.5) / SPOTS as f64;
        let (triangle, page) = triangles.get(areas.partition_point(|&sum| sum < share * total))?;
        let Vec3 { x, y, z: moment } = scattered(index, [2.0, 3.0, 5.0]);
        let weights = Vec3::new(1.0 - x.sqrt(), x.sqrt() * (1.0 - y), x.sqrt() * y);
        let centre = triangle.at(weights);
        let ([a, b, c], normal) = (triangle.positions(), triangle.area_vector());
        let (across, down) = normal.normalize_or(Vec3::Z).any_orthonormal_pair();
        let slopes = [c - b, a - c, b - a]
            .map(|edge| normal.cross(edge) / (2.0 * normal.length_squared()).max(1e-6));
        let point = |offset: Vec2| {
            let offset = across * offset.x + down * offset.y;
            triangle.at(weights + Vec3::from(slopes.map(|slope| slope.dot(offset))))
        };
        let light = page.map_or(centre.colour, |page| {
            let size = lightmaps::size(page);
            let at = (centre.lightmap_uv * size).min(size - 1.0);
            page.luxels[at.y as usize * page.width + at.x as usize]
        });
        Some(Spot {
            points: POINTS.map(point),
            centre,
            light: light / 2.0,
            time: moment * DURATION,
            chance: scattered(index, [7.0, 11.0, 13.0]),
        })
    };
    (0..SPOTS).filter_map(spot).collect()
}

/// The lightmap at the spots.
pub fn light(spots: &[Spot]) -> Signal {
    Signal::of(spots.iter().map(|spot| spot.light))
}

impl Spot {
    fn share(&self, wave: Wave) -> f32 {
        value_at(wave, wave.rate * self.time).clamp(0.0, 1.0)
    }

    /// Draws `layer` on the spot's points.
    fn draw(&self, layer: &Layer, colours: &mut [Vec3; POINTS.len()]) {
        let light = match layer.light {
            StageLight::None => Vec3::ONE,
            StageLight::Lightmap => self.light,
            StageLight::Vertex => self.centre.colour / 2.0,
        };
        let gain = light * layer.pulse.map_or(1.0, |wave| self.share(wave));
        let opacity = match layer.opacity.unwrap_or(Opacity::Constant(1.0)) {
            Opacity::Constant(opacity) => opacity,
            Opacity::Wave(wave) => self.share(wave),
            Opacity::Vertex => self.centre.alpha,
            Opacity::InverseVertex => 1.0 - self.centre.alpha,
            Opacity::Distance(_) => self.chance.x,
            Opacity::Facing => (2.0 * self.chance.x - 1.0).max(0.0).powi(4),
        };
        for ((colour, point), offset) in colours.iter_mut().zip(&self.points).zip(POINTS) {
            let uv = match layer.sheet.mapping.coordinates {
                Coordinates::Surface => point.uv,
                Coordinates::Environment => {
                    self.chance.truncate() + offset / (2.0 * USUAL_DISTANCE)
                }
                Coordinates::Projected(axes) => axes.map(|axis| axis.dot(point.position)).into(),
            };
            let texel = layer.sheet.seen_at(uv, point.position, self.time);
            let effect = layer.effect(texel, gain, opacity);
            *colour = (effect.add + effect.keep * *colour).min(Vec3::ONE);
        }
    }
}

/// What the screen shows at each point of each spot, in levels of 255.
pub struct Look(Vec<[Vec3; POINTS.len()]>);

/// How one [`Look`] departs from another.
pub struct Difference {
    /// The mean share of the detail that is lost or false, as structural similarity counts it.
    pub structure: f32,
    /// The root mean square, in levels.
    pub spread: f32,
    /// The largest change in the mean of a channel, in levels.
    pub shift: f32,
}

impl Look {
    /// `backdrop` is about what lies behind layers that are not opaque.
    pub fn of(layers: &[Layer], spots: &[Spot], backdrop: Vec3) -> Self {
        const GRAIN: [f32; POINTS.len()] = [0.9, 1.1, 0.95, 1.05];
        let shown = |spot: &Spot| {
            let mut colours = GRAIN.map(|grain| backdrop * (0.5 + spot.chance.z) * grain);
            layers.iter().for_each(|layer| spot.draw(layer, &mut colours));
            colours.map(|colour| (colour * LEVELS).min(Vec3::splat(255.0)))
        };
        Self(spots.iter().map(shown).collect())
    }

    pub fn difference(&self, other: &Self) -> Difference {
        /// Detail of less variance than this is hardly seen.
        const FAINT: f32 = 58.5;
        let variance = |colours: [Vec3; POINTS.len()]| {
            let lumas = colours.map(|colour| colour.dot(LUMA));
            let mean = lumas.iter().sum::<f32>() / POINTS.len() as f32;
            lumas.iter().map(|luma| (luma - mean).powi(2)).sum::<f32>() / (POINTS.len() - 1) as f32
        };
        let (mut structure, mut squares, mut sum) = (0.0, 0.0, Vec3::ZERO);
        for (&ours, &theirs) in self.0.iter().zip(&other.0) {
            let errors = std::array::from_fn(|point| ours[point] - theirs[point]);
            structure += variance(errors) / (variance(ours) + variance(theirs) + FAINT);
            squares += errors.iter().map(|error| error.length_squared()).sum::<f32>() / 3.0;
            sum += errors.iter().sum::<Vec3>();
        }
        let spots = self.0.len().max(1) as f32;
        let points = spots * POINTS.len() as f32;
        Difference {
            structure: structure / spots,
            spread: (squares / points).sqrt(),
            shift: sum.abs().max_element() / points,
        }
    }
}
