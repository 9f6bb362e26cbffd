//! Someone who walks.
//!
//! Only the torso collides. It floats one step above the feet, and the feet follow the floor.

use luxel_math::{Angle, Direction, Length, Point, Ratio, Vec3, divide_signed, scale};

use crate::nearby::{Contact, Nearby, STEEPEST_FLOOR};
use crate::records::point;
use crate::{Bounds, Effect, World};

/// In units a second.
const JUMP_SPEED: Length = Length::lit("280");
const TOP_SPEED: Length = Length::lit("4000");
/// In units a second squared.
const AIR_CONTROL: Length = Length::lit("400");
/// The share of the gap to the wanted velocity that the feet close in a second.
const GRIP: i32 = 9;
/// A fall ends this far under the lowest solid.
const ABYSS: Length = Length::lit("256");

/// Moves are made in strides of at most 8 units along each axis, so nothing is passed through.
const STRIDE_BITS: u32 = Length::FRAC_NBITS + 3;
const STRIDES_TO_A_SEARCH: i32 = 8;
const PUSHES_TO_A_STRIDE: usize = 4;

/// The height of the middle of the torso.
const WAIST: Point = Point::from_units(0, 0, Body::STEP + Body::TORSO.z);

/// What a body tries to do.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Intent {
    /// The way to walk, or none to stand.
    pub heading: Option<Angle>,
    /// Whether to jump, if on a floor.
    pub jump: bool,
}

/// Something that the level did to a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Event {
    /// A jump pad threw it.
    Launched,
    /// It is somewhere else, and should face this way.
    Teleported(Angle),
    /// It fell out of the level or touched something fatal.
    Lost,
}

/// A player: an upright box under gravity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Body {
    /// The middle of its underside.
    pub feet: Point,
    /// In units a second.
    pub velocity: Point,
    /// Whether it stands on something.
    pub grounded: bool,
}

impl Body {
    /// Half of its width.
    pub const RADIUS: i16 = 15;
    /// Its height.
    pub const HEIGHT: i16 = 56;
    /// The highest step that it walks up.
    pub const STEP: i16 = 18;
    /// How far its eye is above its feet.
    pub const EYE_HEIGHT: i16 = 50;
    /// From its feet to its eye.
    pub const EYE: Point = Point::from_units(0, 0, Self::EYE_HEIGHT);
    /// Half the size of the part that collides.
    pub const TORSO: Vec3<i16> =
        Vec3::new(Self::RADIUS, Self::RADIUS, (Self::HEIGHT - Self::STEP) / 2);
    /// How fast it walks, in units a second.
    pub const SPEED: Length = Length::lit("280");
    /// The longest time that one call of [`advance`](Self::advance) covers, which bounds its cost.
    pub const LONGEST_ADVANCE: Ratio = Ratio::lit("0.1");

    /// A body at rest.
    pub const fn at(feet: Point) -> Self {
        Self { feet, velocity: Point::ZERO, grounded: false }
    }

    /// A body at full speed towards `heading`.
    pub fn running(feet: Point, heading: Angle) -> Self {
        Self { velocity: level(heading).times(Self::SPEED), ..Self::at(feet) }
    }

    /// Moves on by a fraction of a second.
    pub fn advance(&mut self, world: &World, intent: Intent, seconds: Ratio) -> Option<Event> {
        let seconds = seconds.clamp(Ratio::ZERO, Self::LONGEST_ADVANCE);
        let over = |rate: Length| part_of(rate, seconds);
        self.velocity = self.velocity.map(|speed| speed.clamp(-TOP_SPEED, TOP_SPEED));
        self.steer(intent, over);

        // Half of the gravity before the move and half after gives the same arc at any frame rate.
        let pull = Point { z: over(world.gravity) >> 1, ..Point::ZERO };
        let before = self.feet;
        if !self.grounded {
            self.velocity = self.velocity - pull;
        }
        let sinking = self.velocity.z < 0 && pull.z > 0;
        self.travel(world, self.velocity.map(over));
        if self.grounded {
            self.velocity.z = Length::ZERO;
        } else if sinking && self.feet.z >= before.z && self.velocity.z <= 0 {
            // Wedged between steep slopes: let it jump out.
            self.grounded = true;
        } else {
            self.velocity = self.velocity - pull;
        }
        self.touch_triggers(world, before)
    }

    fn steer(&mut self, intent: Intent, over: impl Fn(Length) -> Length) {
        let way = intent.heading.map(level);
        if self.grounded {
            let gap = way.map_or(Point::ZERO, |way| way.times(Self::SPEED)) - self.velocity;
            self.velocity = self.velocity + gap.map(|gap| over(gap * GRIP));
            if way.is_none() && gap.to_array().iter().all(|gap| gap.abs() < Length::ONE) {
                self.velocity = Point::ZERO;
            }
            self.velocity.z = if intent.jump { JUMP_SPEED } else { Length::ZERO };
            self.grounded = !intent.jump;
        } else if let Some(way) = way.filter(|&way| self.velocity.along(way) < Self::SPEED) {
            // Steering only ever adds speed, so it does not spoil a jump pad's aim.
            self.velocity = self.velocity + way.times(over(AIR_CONTROL));
        }
    }

    fn travel(&mut self, world: &World, offset: Point) {
        let sizes = offset.map(|part| part.to_bits().abs());
        let mut strides = (sizes.x.max(sizes.y).max(sizes.z) >> STRIDE_BITS) + 1;
        let mut stride =
            offset.map(|part| Length::from_bits(divide_signed(part.to_bits(), strides)));
        while strides > 0 {
            let count = strides.min(STRIDES_TO_A_SEARCH);
            // A slide can turn the move, and a ramp can lift or lower it by as much as its length.
            let ahead = stride.map(|part| part * count);
            let spare = (ahead.x.abs() + ahead.y.abs() + ahead.z.abs()).to_num::<i16>() / 2 + 2;
            let rise = Self::HEIGHT / 2 + Self::STEP + if self.grounded { spare } else { 0 };
            let half = Vec3::new(Self::RADIUS + spare, Self::RADIUS + spare, rise);
            let middle = self.feet + Point::from_units(0, 0, Self::HEIGHT / 2);
            let nearby = Nearby::new(world, &Bounds::swept(middle, middle + ahead, half));
            for _ in 0..count {
                self.take_stride(&nearby, &mut stride);
            }
            strides -= count;
        }
    }

    fn take_stride(&mut self, nearby: &Nearby, stride: &mut Point) {
        let depth_at = |feet: Point| {
            nearby.deepest(feet + WAIST, Self::TORSO).map_or(Length::ZERO, |contact| contact.depth)
        };
        let before = *self;
        self.feet = self.feet + *stride;
        let mut clear = false;
        for _ in 0..PUSHES_TO_A_STRIDE {
            let contact = nearby.deepest(self.feet + WAIST, Self::TORSO);
            clear = contact.is_none();
            let Some(contact) = contact else { break };
            let Contact { normal, depth } = if self.grounded { upright(contact) } else { contact };
            self.feet = self.feet + normal.times(depth);
            self.velocity = slide(self.velocity, normal);
            *stride = slide(*stride, normal);
        }

        // The sole is narrower than the torso, so that a seam in a wall is not a ledge.
        let floor = nearby.floor(self.feet, Self::RADIUS - 2, Self::STEP);
        let floor = floor.filter(|&height| self.grounded || height >= 0);
        self.grounded = floor.is_some() && (self.grounded || self.velocity.z <= 0);
        let rise = floor.unwrap_or(Length::ZERO);
        self.feet.z = self.feet.z.wrapping_add(rise);
        if self.grounded {
            stride.z = Length::ZERO;
        }

        // Refuse a stride into a gap that is too small, unless it is the way out of a worse one.
        let squeeze = if clear && rise == 0 { Length::ZERO } else { depth_at(self.feet) };
        if squeeze > Length::ONE && squeeze > depth_at(before.feet) {
            if rise < 0 {
                (self.feet.z, self.grounded) = (self.feet.z.wrapping_sub(rise), false);
            } else {
                *self = Self { velocity: Point::ZERO, ..before };
                *stride = Point::ZERO;
            }
        }
    }

    fn touch_triggers(&mut self, world: &World, before: Point) -> Option<Event> {
        let half = Vec3::new(Self::RADIUS, Self::RADIUS, Self::HEIGHT / 2);
        let middle = Point::from_units(0, 0, half.z);
        let swept = Bounds::swept(before + middle, self.feet + middle, half);
        let lowest = world.nodes.first().map_or(0, |root| root.bounds.min[2]);
        let trigger = world.triggers.iter().find(|trigger| trigger.bounds.touches(&swept));
        match trigger.map(|trigger| trigger.effect()) {
            Some(Effect::Launch { velocity }) => {
                (self.velocity, self.grounded) = (point(velocity), false);
                Some(Event::Launched)
            }
            Some(Effect::Teleport { feet, yaw }) => {
                *self = Self::running(point(feet), yaw);
                Some(Event::Teleported(yaw))
            }
            Some(Effect::Fatal) => Some(Event::Lost),
            None => (self.feet.z < Length::from(lowest) - ABYSS).then_some(Event::Lost),
        }
    }
}

fn part_of(length: Length, share: Ratio) -> Length {
    Length::from_bits(scale(length.to_bits(), share))
}

fn level(heading: Angle) -> Direction {
    Direction::new(heading.cos(), heading.sin(), Ratio::ZERO)
}

/// Makes a leaning wall push straight sideways, so that it neither lifts nor sinks a walker.
fn upright(contact: Contact) -> Contact {
    let Contact { normal, depth } = contact;
    if normal.z == 0 || normal.z.saturating_abs() >= STEEPEST_FLOOR {
        return contact;
    }
    let sideways = Point { z: Length::ZERO, ..normal.times(Length::ONE) };
    sideways.direction().map_or(contact, |outwards| {
        // The depth over the cosine c of the lean. This is within 1% of that for c over 0.7.
        let shortfall = Ratio::ONE.wrapping_sub(outwards.dot(normal));
        let once = part_of(depth, shortfall);
        let twice = part_of(once, shortfall);
        let extra = once.wrapping_add(twice).wrapping_add(twice >> 1);
        Contact { normal: outwards, depth: depth.wrapping_add(extra) }
    })
}

/// What is left of `motion` once the part that goes into a surface is gone.
fn slide(motion: Point, normal: Direction) -> Point {
    let slid = motion - normal.times(motion.along(normal).min(Length::ZERO));
    // Only a damaged normal could make it longer.
    let limit = motion.to_array().iter().fold(Length::ZERO, |sum, part| sum + part.abs());
    let limit = limit.min(TOP_SPEED);
    slid.map(|part| part.clamp(-limit, limit))
}
