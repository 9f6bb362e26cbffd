//! `KHR_lights_punctual`, and light for a scene that has none.

use std::f32::consts::{FRAC_PI_4, PI};

use anyhow::{Context, Result, bail, ensure};
use glam::Vec3;

use super::document::Document;
use super::frame::Frame;
use super::objects::Object;
use super::parts::Part;
use super::schema::entry;
use super::start::Survey;
use crate::light::{FIRE_STYLES, Lamp, MAX_LAMPS, Rig, Source};
use crate::scene::Viewpoint;

/// The light that shows a texel as it is. Blender writes 683 lumens for a watt, and a white
/// surface shows one part in pi of what falls on it.
const LUX: f32 = 683.0 * PI;
/// In units.
const USUAL_RADIUS: f32 = 3.0;

const DAYLIGHT: Vec3 = Vec3::new(0.95, 0.88, 0.76);
const DAY_SKY: Vec3 = Vec3::new(0.24, 0.33, 0.5);
const ROOM_LIGHT: Vec3 = Vec3::new(0.5, 0.47, 0.42);
const MAX_ROOM_LAMPS: usize = 32;

/// Those that flicker take turns at the [`FIRE_STYLES`].
pub fn read(document: &Document, objects: &[Object], frame: &Frame) -> Result<Vec<Lamp>> {
    let (mut lamps, mut styles) = (Vec::new(), (0..FIRE_STYLES.len()).cycle());
    for object in objects {
        let Some(index) = &object.node.extensions.punctual else { continue };
        let (lamp, flicker) =
            lamp(document, object, index.light, frame).with_context(|| object.name())?;
        if flicker < 1.0 {
            lamps.push(Lamp { light: lamp.light * (1.0 - flicker), ..lamp });
        }
        if flicker > 0.0 {
            lamps.push(Lamp { light: lamp.light * flicker, style: styles.next(), ..lamp });
        }
        ensure!(lamps.len() <= MAX_LAMPS, "there are over {MAX_LAMPS} lights");
    }
    lamps.retain(|lamp| lamp.light != Vec3::ZERO);
    Ok(lamps)
}

/// A lamp, and the share of its light that flickers.
fn lamp(document: &Document, object: &Object, index: usize, frame: &Frame) -> Result<(Lamp, f32)> {
    let about = entry(&document.root.extensions.punctual.lights, index, "light")?;
    let marks = object.marks.with(&about.extras, document)?;
    let colour = about.color.map_or(Vec3::ONE, Vec3::from) * about.intensity.unwrap_or(1.0) / LUX;
    let (colour, direction) = (colour.max(Vec3::ZERO), object.forward().as_vec3());
    let bulb = |cone: [f32; 2]| {
        let position = frame.point(object.transform.translation);
        let cone = cone.map(|angle| angle.to_degrees().clamp(0.0, 180.0));
        let radius = marks.radius.map_or(USUAL_RADIUS, |it| frame.length(it).min(4096.0));
        let range = about.range.map(|it| frame.length(it)).filter(|&range| range > 0.0);
        Lamp::spot(position, direction, cone, colour, frame.length(1.0))
            .sized(radius, range.unwrap_or(f32::INFINITY))
    };
    let lamp = match about.kind.as_str() {
        "directional" => Lamp::sun(direction, colour),
        "point" => bulb([f32::MAX; 2]),
        "spot" => {
            bulb([about.spot.inner_cone_angle, about.spot.outer_cone_angle.unwrap_or(FRAC_PI_4)])
        }
        kind => bail!("there is no kind of light called {kind:?}"),
    };
    ensure!(lamp.light.max_element() < 1e30, "it is too bright");
    Ok((lamp, marks.flicker.unwrap_or(0.0)))
}

/// The distance between luxels: the user's choice, or less than usual in a small scene.
pub fn luxel_size(parts: &[Part], chosen: Option<f32>) -> f32 {
    const FEW_LUXELS: f32 = 16_000.0;
    let triangles = parts.iter().flat_map(|part| &part.triangles);
    let area: f32 = triangles.map(|it| it.area_vector().length()).sum();
    let usual = Rig::default().luxel_size;
    chosen.map_or((area / FEW_LUXELS).sqrt().clamp(usual / 2.0, usual), |it| it.clamp(0.5, 1024.0))
}

pub fn positions(lamps: &[Lamp]) -> impl Iterator<Item = Vec3> {
    lamps.iter().filter_map(|lamp| match lamp.source {
        Source::Bulb { position, .. } => Some(position),
        Source::Sun { .. } => None,
    })
}

/// Adds a sky, a sun over the left shoulder of someone at the `start`, and a lamp to each room.
pub fn improvise(rig: &mut Rig, survey: &Survey, start: Viewpoint) {
    let ahead = Vec3::X.rotate_z((start.yaw - 55.0).to_radians());
    rig.sky = DAY_SKY;
    rig.lamps.push(Lamp::sun(ahead - Vec3::Z * 1.4, DAYLIGHT));

    let mut placed: Vec<(Vec3, f32)> = Vec::new();
    let here = survey.is_indoors(start.eye).then_some(start.eye);
    for place in here.into_iter().chain(survey.indoors.iter().copied()) {
        let is_lit = |&(lamp, reach): &(Vec3, f32)| {
            lamp.distance(place) < 2.0 * reach && survey.connects(place, lamp)
        };
        if placed.len() < MAX_ROOM_LAMPS && !placed.iter().any(is_lit) {
            placed.push(survey.middle_of_room(place));
        }
    }
    let lamp = |(place, reach): (Vec3, f32)| {
        Lamp::point(place, ROOM_LIGHT, reach).sized(reach / 8.0, f32::INFINITY)
    };
    rig.lamps.extend(placed.into_iter().map(lamp));
}
