//! What a visitor bumps into, and what moves.

use glam::Vec3;
use luxel_collide::Body;

use super::{Plane, Surface, Viewpoint};

/// How far a standing player's eye is above the floor.
pub const EYE_HEIGHT: f32 = Body::EYE_HEIGHT as f32;

/// Units a second squared, unless [`Play::gravity`] says otherwise.
pub const GRAVITY: f32 = 800.0;

/// Everything about a level that is not its look. With nothing solid, a visitor flies.
///
/// A player is 30 units wide and 56 tall, and climbs steps of 18.
#[derive(Clone, Debug, Default)]
pub struct Play {
    /// Solid volumes. Leave doors out, so that they do not bar the way.
    pub brushes: Vec<Brush>,
    /// Triangles and patches that are solid from both sides. Only the positions of their vertices
    /// and their shapes are read.
    pub surfaces: Vec<Surface>,
    /// Where a player may stand, besides [`Scene::start`](super::Scene::start). The baker explores
    /// the level from these.
    pub spawns: Vec<Viewpoint>,
    /// Volumes that do something to a player who touches them.
    pub triggers: Vec<Trigger>,
    /// In units a second squared. `None` is [`GRAVITY`].
    pub gravity: Option<f32>,
    /// A loop for the camera to fly when there is no input. Without one the baker finds its own.
    pub tour: Vec<Waypoint>,
    /// Models that move by themselves.
    pub movers: Vec<Mover>,
    /// The index of the model that a shot shows. Without one only its light is seen.
    pub shot_model: Option<usize>,
}

/// A convex volume: the points behind all of its planes.
#[derive(Clone, Debug, Default)]
pub struct Brush {
    /// They face outwards. Planes that touch only an edge, or nothing, do no harm.
    pub planes: Vec<Plane>,
}

impl Brush {
    /// The box between two corners.
    pub fn cuboid(min: Vec3, max: Vec3) -> Self {
        let sides = |axis: Vec3| {
            [
                Plane { normal: axis, distance: max.dot(axis) },
                Plane { normal: -axis, distance: -min.dot(axis) },
            ]
        };
        Self { planes: Vec3::AXES.into_iter().flat_map(sides).collect() }
    }
}

/// A box that acts on a player who touches it.
#[derive(Clone, Copy, Debug)]
pub struct Trigger {
    /// The corner with the lowest coordinates.
    pub min: Vec3,
    /// The opposite corner.
    pub max: Vec3,
    /// What it does.
    pub effect: Effect,
}

/// What a [`Trigger`] does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Effect {
    /// A jump pad: throws the player along the arc that starts at the middle of the trigger and
    /// is highest at this point. The baker works out the velocity.
    JumpTo(Vec3),
    /// Moves the player's eye here.
    Teleport(Viewpoint),
    /// Returns the player to the start.
    Fatal,
}

/// A point on the tour. The camera follows a smooth curve through them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Waypoint {
    /// Where the camera is and which way it looks. It turns the shorter way to the next.
    pub view: Viewpoint,
    /// How long it takes from here to the next.
    pub seconds: f32,
    /// Whether the camera fires a shot here.
    pub fires: bool,
}

/// A model that goes round a loop and spins.
#[derive(Clone, Debug, Default)]
pub struct Mover {
    /// An index into [`Scene::models`](super::Scene::models).
    pub model: usize,
    /// Its origin follows a smooth closed curve through these, which are evenly spaced in time.
    /// With one point it stays there, and with two it swings between them.
    pub path: Vec<Vec3>,
    /// The time for one loop.
    pub seconds: f32,
    /// Degrees a second about the vertical. With no spin and three or more points, it faces the
    /// way that it goes.
    pub spin: f32,
}
