//! Glowing shots, which light the walls as they fly and flare where they land.

use luxel_collide::World;
use luxel_lightmap::{Light, PointLight};
use luxel_math::fixed::types::I16F16;
use luxel_math::{Angle, Direction, Length, Point, Seconds};
use luxel_pack::Camera;
use luxel_render::{Object, Shape};

use crate::tick::Tick;

/// In units a second. It is slow, so that there is time to watch its light.
const SPEED: Length = Length::lit("440");
const FLIGHT: Seconds = Seconds::lit("3");
const FLARE: Seconds = Seconds::lit("0.5");

const GLOW: Light = Light::from_f32(1.9, 1.2, 0.45);
const GLOW_RADIUS: Length = Length::lit("170");

/// It starts this far under the eye, so that it does not hide its own way.
const MUZZLE_DROP: Length = Length::lit("12");
/// It stops this far short of a wall, which its light would otherwise only graze.
const STANDOFF: Length = Length::lit("12");

#[derive(Clone, Copy)]
pub struct Shot {
    position: Point,
    yaw: Angle,
    pitch: Angle,
    way: Direction,
    /// It flies until only the [`FLARE`] is left.
    life: Seconds,
}

impl Shot {
    /// One that was fired from `camera` so long ago, unless it has gone out by now.
    pub fn aged(camera: Camera, mut age: Seconds, world: &World) -> Option<Self> {
        let Camera { eye, yaw, pitch } = camera;
        let [way, _, up] = Direction::axes(yaw, pitch);
        let position = eye - up.times(MUZZLE_DROP);
        let mut shot = Self { position, yaw, pitch, way, life: FLIGHT + FLARE };
        while age > 0 {
            let step = age.min(Seconds::ONE / 32);
            age -= step;
            if !shot.advance(world, Tick::new(step)) {
                return None;
            }
        }
        Some(shot)
    }

    /// Returns whether it is still there.
    #[inline(never)]
    pub fn advance(&mut self, world: &World, tick: Tick) -> bool {
        if self.is_flying() {
            let range = tick.of(SPEED) + STANDOFF;
            let hit = world.reach(self.position, self.way, range);
            self.position = self.position + self.way.times(hit.unwrap_or(range) - STANDOFF);
            if hit.is_some() {
                self.life = FLARE;
            }
        }
        self.life = self.life.saturating_sub(tick.seconds());
        self.life > 0
    }

    fn is_flying(&self) -> bool {
        self.life > FLARE
    }

    pub fn light(&self) -> PointLight {
        let mut light = PointLight { position: self.position, radius: GLOW_RADIUS, colour: GLOW };
        if !self.is_flying() {
            // From half as bright again down to nothing.
            light.colour = GLOW.scaled(I16F16::wrapping_from_num(self.life) * 3);
        }
        light
    }

    /// What to draw, if it has not burst.
    pub fn object(&self, model: Option<u16>) -> Option<Object<'static>> {
        let shape = Shape::Model(model?);
        let Self { position, yaw, pitch, .. } = *self;
        self.is_flying().then_some(Object { shape, position, yaw, pitch })
    }
}
