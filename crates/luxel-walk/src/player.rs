//! Steering the camera: on foot, or flying through everything.

use luxel_collide::{Body, Bounds, Event, Intent, World};
use luxel_math::{Angle, Direction, Length, Point};
use luxel_pack::{Camera, Play};

use crate::Input;
use crate::tick::Tick;
use crate::turns::{Turns, bearing, signed, wrapped};

/// In turns a second.
const TURN_RATE: Turns = signed(Angle::from_degrees(150.0));
const TILT_RATE: Turns = signed(Angle::from_degrees(80.0));
const STEEPEST_LOOK: Turns = signed(Angle::from_degrees(88.0));

/// In units a second.
const FLYING_SPEED: Length = Length::lit("360");
const FARTHEST: Length = Length::lit("32000");

pub struct Player {
    body: Body,
    yaw: Angle,
    pitch: Angle,
    /// It builds up, so that a tap on a button turns a little.
    turn_rate: Turns,
    /// How far the eye trails under its place after a step up.
    sag: Length,
}

impl Player {
    pub fn at(camera: Camera) -> Self {
        let Camera { eye, yaw, pitch } = camera;
        Self {
            body: Body::at(eye - Body::EYE),
            yaw,
            pitch,
            turn_rate: Turns::ZERO,
            sag: Length::ZERO,
        }
    }

    pub fn camera(&self) -> Camera {
        let eye = self.body.feet + Body::EYE - Point { z: self.sag, ..Point::ZERO };
        Camera { eye, yaw: self.yaw, pitch: self.pitch }
    }

    /// Whether the whole level is off to one side, so that a walker could only fall.
    pub fn is_beside(&self, world: &World) -> bool {
        let feet = self.body.feet.to_array();
        world.nodes.first().is_some_and(|root| {
            let Bounds { min, max } = root.bounds;
            (0..2).any(|axis| {
                feet[axis] < Length::from(min[axis]) || feet[axis] > Length::from(max[axis])
            })
        })
    }

    pub fn walk(&mut self, play: &Play, input: &Input, tick: Tick) {
        self.look(input, tick);
        let (before, eye) = (self.body, self.camera().eye);
        let heading = heading(input).map(|heading| self.yaw + heading);
        match self.body.advance(&play.world, Intent { heading, jump: input.rise > 0 }, tick.0) {
            Some(Event::Lost) => *self = Self::at(play.home),
            Some(Event::Teleported(yaw)) => {
                (self.yaw, self.pitch, self.sag) = (yaw, Angle(0), Length::ZERO);
            }
            Some(Event::Launched) | None => {
                // Neither a step nor a landing on a ledge should jolt the eye.
                let climb = (self.body.feet - before.feet).z;
                let rising = before.velocity.z.max(self.body.velocity.z).max(Length::ZERO);
                let jolt = if before.grounded && self.body.grounded {
                    climb
                } else {
                    (climb - tick.of(rising)).max(Length::ZERO)
                };
                let most = Length::from(Body::STEP);
                self.sag = tick.ease(self.sag + jolt, Length::ZERO, 10).clamp(-most, most * 2);
                self.follow_slope(input, self.camera().eye - eye, tick);
            }
        }
    }

    pub fn fly(&mut self, input: &Input, tick: Tick) {
        self.look(input, tick);
        let pitch = if input.automatic_tilt { Angle(0) } else { self.pitch };
        let [forward, left, _] = Direction::axes(self.yaw, pitch);
        let push = |way: Direction, axis: i8| way.times(FLYING_SPEED * i32::from(axis.signum()));
        let wanted = push(forward, input.forward)
            + push(left, input.strafe)
            + push(Direction::Z, input.rise);
        let velocity = self.body.velocity.zip(wanted, |now, wanted| tick.ease(now, wanted, 8));
        let offset = velocity.map(|speed| tick.of(speed));
        let feet = (self.body.feet + offset).map(|part| part.clamp(-FARTHEST, FARTHEST));
        self.body = Body { feet, velocity, grounded: false };
        self.follow_slope(input, offset, tick);
    }

    fn look(&mut self, input: &Input, tick: Tick) {
        self.turn_rate = match i32::from(input.turn.signum()) {
            0 => Turns::ZERO,
            way => tick.ease(self.turn_rate, TURN_RATE * way, 6),
        };
        self.yaw = self.yaw + input.look.0 + wrapped(tick.of(self.turn_rate));
        let tilt = signed(input.look.1) + tick.of(TILT_RATE) * i32::from(input.tilt.signum());
        self.pitch = wrapped((signed(self.pitch) + tilt).clamp(-STEEPEST_LOOK, STEEPEST_LOOK));
    }

    /// Looks part of the way up or down the line that the eye has just moved along.
    fn follow_slope(&mut self, input: &Input, moved: Point, tick: Tick) {
        if input.automatic_tilt {
            let run = tick.of(Body::SPEED);
            let drop = if input.forward < 0 { moved.z } else { -moved.z };
            let slope = if drop == 0 { None } else { bearing(run, drop) };
            let wanted = slope.map_or(Turns::ZERO, signed) / 2;
            self.pitch = wrapped(tick.ease(signed(self.pitch), wanted, 2));
        }
    }
}

/// The way to walk, from straight ahead.
fn heading(input: &Input) -> Option<Angle> {
    let left = input.strafe.signum();
    let eighths = match input.forward.signum() {
        0 if left == 0 => return None,
        0 => 2 * left,
        1 => left,
        _ => 4 - left,
    };
    Some(wrapped(Turns::from(eighths) / 8))
}
