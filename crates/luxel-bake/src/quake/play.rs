//! What a player starts from, bumps into and sets off.

use anyhow::Result;
use glam::Vec3;

use super::bsp::{Bsp, Face, item, items, vec3};
use super::entities::{Entities, Entity};
use super::geometry;
use super::limits::{self, MAX_BRUSH_SIDES, MAX_TRIGGERS, is_in_range};
use super::parts::{Part, lift_travel};
use crate::scene::{Brush, Effect, Plane, Play, Trigger, Viewpoint};

/// The contents that stop a player: solid, and player clip.
const SOLID: i32 = 0x1 | 0x1_0000;
/// From a player's origin, with the gap that the game leaves under a new arrival.
const EYE_ABOVE_ORIGIN: f32 = 26.0 + 9.0;
/// Classes of the places where players appear, the best start first.
const SPAWN_CLASSES: [&str; 6] = [
    "info_player_start",
    "info_player_deathmatch",
    "team_ctf_redplayer",
    "team_ctf_blueplayer",
    "team_ctf_redspawn",
    "team_ctf_bluespawn",
];

/// The start, and the rest.
pub fn read(bsp: &Bsp, entities: &Entities, parts: &[Part]) -> Result<(Viewpoint, Play)> {
    let mut play = Play {
        spawns: spawns(entities),
        triggers: entities.iter().filter_map(|entity| trigger(bsp, entities, entity)).collect(),
        gravity: entities.world().and_then(|world| world.number("gravity")),
        ..Play::default()
    };
    limits::check(play.triggers.len(), MAX_TRIGGERS, "triggers")?;
    play.gravity = play.gravity.filter(|gravity| (1.0..10_000.0).contains(gravity));
    let mut sides = 0;
    for Part { model, offset, .. } in parts.iter().filter(|part| part.is_solid) {
        let is_solid =
            |shader| item(bsp.shaders, shader, "shader").map(|s| s.contents.get() & SOLID != 0);
        for brush in items(bsp.brushes, model.brushes, "brushes")? {
            let own = items(bsp.brush_sides, brush.sides, "brush sides")?;
            sides += own.len().max(1);
            limits::check(sides, MAX_BRUSH_SIDES, "brush sides")?;
            if is_solid(brush.shader)? && !own.is_empty() {
                let moved = |Plane { normal, distance }| Plane {
                    normal,
                    distance: distance + normal.dot(*offset),
                };
                let planes = own.iter().map(|side| bsp.plane(side.plane).map(moved));
                play.brushes.push(Brush { planes: planes.collect::<Result<_>>()? });
            }
        }
        for face in items(bsp.faces, model.faces, "faces")? {
            if face.kind == Face::PATCH && is_solid(face.shader)? {
                play.surfaces.extend(geometry::read(bsp, face, *offset)?);
            }
        }
    }
    let start =
        if play.spawns.is_empty() { fallback_start(bsp, entities) } else { play.spawns.remove(0) };
    Ok((start, play))
}

fn viewpoint(entity: &Entity) -> Option<Viewpoint> {
    let eye = entity.origin() + Vec3::Z * EYE_ABOVE_ORIGIN;
    is_in_range(eye).then(|| Viewpoint { eye, yaw: entity.angles().y % 360.0, pitch: 0.0 })
}

fn spawns(entities: &Entities) -> Vec<Viewpoint> {
    const INITIAL: u32 = 1;
    let mut spawns: Vec<_> =
        SPAWN_CLASSES.iter().flat_map(|class| entities.of_class(class)).collect();
    spawns.sort_by_key(|spawn| !(spawn.class().starts_with("info") && spawn.has_flag(INITIAL)));
    spawns.into_iter().filter_map(viewpoint).collect()
}

/// Where the scores are shown, or else the middle of the largest open space.
fn fallback_start(bsp: &Bsp, entities: &Entities) -> Viewpoint {
    entities.of_class("info_player_intermission").find_map(viewpoint).unwrap_or_else(|| {
        let rooms = bsp.leaves.iter().filter(|leaf| leaf.cluster >= 0).map(|leaf| {
            let bounds = leaf.bounds.map(|n| n.get() as f32);
            (Vec3::from_slice(&bounds), Vec3::from_slice(&bounds[3..]))
        });
        let volume = |(min, max): &(Vec3, Vec3)| (max - min).element_product();
        let world = (vec3(bsp.models[0].min), vec3(bsp.models[0].max));
        let (min, max) = rooms.max_by(|a, b| volume(a).total_cmp(&volume(b))).unwrap_or(world);
        let eye = Some(min.midpoint(max)).filter(|&eye| is_in_range(eye));
        Viewpoint { eye: eye.unwrap_or_default(), ..Viewpoint::default() }
    })
}

fn trigger(bsp: &Bsp, entities: &Entities, entity: &Entity) -> Option<Trigger> {
    const FOR_SPECTATORS: u32 = 1;
    const STARTS_OFF: u32 = 1;
    const FATAL_DAMAGE: f32 = 50.0;
    /// How far above a lift's top stop its rider is thrown.
    const LIFT_CLEARANCE: f32 = 64.0;
    let model = bsp.models.get(entity.model()?)?;
    let [mut min, mut max] = [model.min, model.max].map(|corner| vec3(corner) + entity.origin());
    let target = entities.target_of(entity);
    let effect = match (entity.class(), target.map(Entity::class)) {
        ("trigger_push", _) => Effect::JumpTo(target?.origin()),
        ("trigger_teleport", _) if !entity.has_flag(FOR_SPECTATORS) => {
            Effect::Teleport(viewpoint(target?)?)
        }
        ("trigger_multiple", Some("target_teleporter")) => {
            Effect::Teleport(viewpoint(entities.target_of(target?)?)?)
        }
        ("trigger_multiple", Some("target_kill")) => Effect::Fatal,
        ("trigger_hurt", _)
            if !entity.has_flag(STARTS_OFF) && entity.number("dmg")? >= FATAL_DAMAGE =>
        {
            Effect::Fatal
        }
        // A lift stands still, so the middle of it is a jump pad.
        ("func_plat", _) => {
            let top = min.midpoint(max).with_z(max.z);
            let (floor, reach) = (top - Vec3::Z * lift_travel(entity, model), (max - min) / 4.0);
            (min, max) = (floor - reach.with_z(0.0), floor + reach.with_z(8.0));
            Effect::JumpTo(top + Vec3::Z * LIFT_CLEARANCE)
        }
        _ => return None,
    };
    let apex = if let Effect::JumpTo(apex) = effect { apex } else { Vec3::ZERO };
    [min, max, apex].into_iter().all(is_in_range).then_some(Trigger { min, max, effect })
}
