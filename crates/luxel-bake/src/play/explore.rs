//! Finding where a player can go, by walking and jumping there with the board's own code.

use std::collections::HashMap;

use glam::{IVec3, Vec3};
use luxel_collide::{Body, Event, Intent, World};
use luxel_math::Angle;
use rayon::prelude::*;

use super::{to_float, to_point};

/// One place is kept for each cube of this size. Grown by a player's width, no wall fits in one.
const SPACING: f32 = 28.0;

/// The search stops when it has found this many places.
const MAX_PLACES: usize = 40_000;

/// A longer flight than this many tenths of a second leads nowhere.
const MAX_FLIGHT: usize = 80;

/// Somewhere to stand.
pub struct Place {
    pub feet: Vec3,
    pub ways: Vec<Way>,
}

/// A move from one place to another.
pub struct Way {
    pub to: usize,
    pub kind: WayKind,
    /// Where the feet pass in the air.
    pub flight: Vec<Vec3>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum WayKind {
    Walk,
    Fall,
    Jump,
    Launch,
    Teleport,
}

/// The places that can be reached, and the ways between them.
#[derive(Default)]
pub struct Ground {
    pub places: Vec<Place>,
    /// Where a player lands from each start, in their order.
    pub landings: Vec<Option<usize>>,
    cubes: HashMap<IVec3, usize>,
}

impl Ground {
    pub fn explore(world: &World, starts: impl Iterator<Item = Vec3>) -> Self {
        let mut ground = Self::default();
        for eye in starts {
            let landing = travel(world, Body::at(to_point(eye) - Body::EYE), Intent::default());
            let free = |feet| world.way_out(to_point(feet) + Body::EYE, [4; 3].into()).is_none();
            let landing = landing.filter(|trip| free(trip.feet));
            let place = landing.map(|trip| ground.place_at(trip.feet));
            ground.landings.push(place);
        }
        let mut done = 0;
        while done < ground.places.len() && ground.places.len() < MAX_PLACES {
            let frontier = &ground.places[done..];
            let found: Vec<_> = frontier.par_iter().map(|place| trips(world, place.feet)).collect();
            for trips in found {
                for Trip { feet, kind, flight } in trips {
                    let to = ground.place_at(feet);
                    ground.places[done].ways.push(Way { to, kind, flight });
                }
                done += 1;
            }
        }
        ground
    }

    /// Everywhere that the feet were.
    pub fn footprints(&self) -> impl Iterator<Item = Vec3> {
        self.places.iter().flat_map(|place| {
            place.ways.iter().flat_map(|way| &way.flight).copied().chain([place.feet])
        })
    }

    fn place_at(&mut self, feet: Vec3) -> usize {
        *self.cubes.entry(cube(feet)).or_insert_with(|| {
            self.places.push(Place { feet, ways: Vec::new() });
            self.places.len() - 1
        })
    }
}

fn cube(feet: Vec3) -> IVec3 {
    (feet / SPACING).floor().as_ivec3()
}

struct Trip {
    feet: Vec3,
    kind: WayKind,
    flight: Vec<Vec3>,
}

/// Runs off in eight directions, and jumps in four where running does not get far.
fn trips(world: &World, feet: Vec3) -> Vec<Trip> {
    let mut trips = Vec::new();
    for eighth in 0..8 {
        let heading = Angle(eighth << 13);
        let body = Body { grounded: true, ..Body::running(to_point(feet), heading) };
        let go = |jump| {
            let trip = travel(world, body, Intent { heading: Some(heading), jump });
            trip.filter(|trip| cube(trip.feet) != cube(feet))
        };
        let run = go(false);
        let simple =
            |trip: &Trip| trip.kind == WayKind::Walk && trip.feet.distance(feet) > SPACING * 0.75;
        if eighth % 2 == 0 && !run.as_ref().is_some_and(simple) {
            trips.extend(go(true));
        }
        trips.extend(run);
    }
    trips
}

/// Goes on until the body stands in another cube, or it is clear that it will not.
fn travel(world: &World, mut body: Body, mut intent: Intent) -> Option<Trip> {
    let from = cube(to_float(body.feet));
    let mut kind = if intent.jump { WayKind::Jump } else { WayKind::Walk };
    let mut flight = Vec::new();
    for step in 0..MAX_FLIGHT {
        let event = body.advance(world, intent, Body::LONGEST_ADVANCE);
        let feet = to_float(body.feet);
        intent.jump = false;
        match event {
            Some(Event::Lost) => return None,
            Some(Event::Teleported(_)) => (kind, intent.heading) = (WayKind::Teleport, None),
            Some(Event::Launched) => kind = kind.max(WayKind::Launch),
            None if !body.grounded => kind = kind.max(WayKind::Fall),
            None if step > 0 || cube(feet) != from => return Some(Trip { feet, kind, flight }),
            None => continue,
        }
        // A pad that throws sideways is aimed already. One that throws straight up needs steering.
        if event.is_some() && to_float(body.velocity).truncate().length() > 200.0 {
            intent.heading = None;
        }
        flight.push(feet);
    }
    None
}
