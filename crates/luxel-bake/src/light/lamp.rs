//! Sources of light that have no surface.

use glam::{FloatExt, Vec2, Vec3};

use crate::scene::{Wave, Waveform};
use crate::trace::FAR;
use crate::trace::sampling::on_disc;

/// Styles that flicker like fire. Give neighbouring lamps different ones, to keep them out of step.
pub const FIRE_STYLES: [Wave; 2] = {
    let first = Wave { form: Waveform::Noise, base: 0.6, amplitude: 0.4, phase: 0.0, rate: 0.16 };
    [first, Wave { phase: 0.5, rate: 0.19, ..first }]
};

/// A point, a spot or a sun.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lamp {
    /// Where its light comes from.
    pub source: Source,
    /// The light on a surface that faces it. Unless it is a sun, that is at a distance of one
    /// unit, and falls with the square of the distance.
    pub light: Vec3,
    /// The index in [`Scene::styles`](crate::scene::Scene::styles) of its brightness over time.
    /// Two lamps close together with different styles make shadows dance.
    pub style: Option<usize>,
}

/// The place and shape of a [`Lamp`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Source {
    /// A ball that shines every way, or in a cone.
    Bulb {
        /// Its centre.
        position: Vec3,
        /// A larger one casts softer shadows.
        radius: f32,
        /// Its light has faded to nothing at this distance, which may be infinite.
        range: f32,
        /// The axis of the cone, of length one.
        direction: Vec3,
        /// The light fades between these two angles from the axis, in degrees. 180 is no cone.
        cone: [f32; 2],
    },
    /// Parallel rays from outside the scene.
    Sun {
        /// The way that the light travels, of length one.
        direction: Vec3,
        /// How wide it looks, in degrees. A wider one casts softer shadows.
        width: f32,
    },
}

/// Light on its way to a point, before shadows.
#[derive(Clone, Copy)]
pub(super) struct Arrival {
    pub light: Vec3,
    pub towards: Vec3,
    pub distance: f32,
}

impl Lamp {
    /// A steady bulb that puts `colour` on a surface `distance` away.
    pub fn point(position: Vec3, colour: Vec3, distance: f32) -> Self {
        Self::spot(position, Vec3::NEG_Z, [180.0; 2], colour, distance)
    }

    /// The same in a cone about `direction`, which fades between two angles in degrees.
    pub fn spot(
        position: Vec3,
        direction: Vec3,
        cone: [f32; 2],
        colour: Vec3,
        distance: f32,
    ) -> Self {
        let direction = direction.normalize();
        let source = Source::Bulb { position, radius: 3.0, range: f32::INFINITY, direction, cone };
        Self { source, light: colour * distance * distance, style: None }
    }

    /// A steady sun whose light travels along `direction`.
    pub fn sun(direction: Vec3, light: Vec3) -> Self {
        let source = Source::Sun { direction: direction.normalize(), width: 2.0 };
        Self { source, light, style: None }
    }

    /// This bulb with another radius and range. A sun is unchanged.
    #[must_use]
    pub fn sized(mut self, new_radius: f32, new_range: f32) -> Self {
        if let Source::Bulb { radius, range, .. } = &mut self.source {
            (*radius, *range) = (new_radius, new_range);
        }
        self
    }

    pub(super) fn is_sound(&self) -> bool {
        match self.source {
            Source::Bulb { position, radius, range, direction, cone } => {
                position.length() < 100.0 * FAR
                    && (0.0..FAR).contains(&radius)
                    && range > 0.0
                    && direction.is_normalized()
                    && cone.iter().all(|angle| (0.0..=180.0).contains(angle))
            }
            Source::Sun { direction, width } => {
                direction.is_normalized() && (0.0..=90.0).contains(&width)
            }
        }
    }

    /// What reaches `point` from the part of the lamp that `spot`, in the unit square, picks.
    pub(super) fn arrival(&self, point: Vec3, spot: Vec2) -> Arrival {
        match self.source {
            Source::Sun { direction, width } => {
                let aside = on_disc(direction, spot) * (width / 2.0).to_radians();
                Arrival {
                    light: self.light,
                    towards: (aside - direction).normalize(),
                    distance: FAR,
                }
            }
            Source::Bulb { position, radius, range, direction, cone } => {
                let (axis, apart) = direction_and_length(position - point);
                let window = (1.0 - (apart / range).powi(4)).max(0.0).powi(2);
                let falloff = window / (apart * apart).max(radius * radius).max(1.0);
                let target = position + on_disc(axis, spot) * radius;
                let (towards, distance) = direction_and_length(target - point);
                let light = self.light * falloff * in_cone(cone, -axis.dot(direction));
                Arrival { light, towards, distance }
            }
        }
    }
}

pub(super) fn direction_and_length(vector: Vec3) -> (Vec3, f32) {
    (vector.normalize_or(Vec3::Z), vector.length())
}

fn in_cone([inner, outer]: [f32; 2], cosine: f32) -> f32 {
    if inner >= 180.0 {
        return 1.0;
    }
    let [inner, outer] = [inner, outer].map(|angle| angle.to_radians().cos());
    cosine.smoothstep(outer, inner.max(outer + 1e-4))
}
