//! The sky: a box round the eye, with layers of cloud projected on it.

use glam::{Affine2, Vec2, Vec3};
use rayon::prelude::*;

use super::images::Images;
use super::materials::Materials;
use super::script::{Colour, Map, Pass, Shader, Sky};
use super::shading::{Draft, Setting, USUAL_DISTANCE, translate};
use crate::scene::{Coordinates, MaterialId, Motion, Scene, Shape, Surface, Vertex};

/// From the eye to the middle of a side.
const DISTANCE: f32 = 1024.0;

/// What the game shows where the image of the box is missing.
const MISSING_BOX: Vec3 = Vec3::splat(32.0 / 255.0);

/// Where a side is cut, from its top or its left. Clouds bend most towards the horizon.
const WHOLE: &[f32] = &[0.0, 1.0];
const QUARTERS: &[f32] = &[0.0, 0.25, 0.5, 0.75, 1.0];
const ABOVE_HORIZON: &[f32] = &[0.0, 0.125, 0.25, 0.375, 0.5];
const BELOW_HORIZON: &[f32] = &[0.5, 0.625, 0.75, 1.0];

/// Fog that hides some of the sky.
#[derive(Clone, Copy)]
pub struct Haze {
    pub colour: Vec3,
    /// Whether it fills the level, or only lies below the horizon.
    pub is_overhead: bool,
}

struct Side {
    /// What the name of its image ends with.
    suffix: &'static str,
    forward: Vec3,
    up: Vec3,
}

const SIDES: [Side; 6] = [
    Side { suffix: "rt", forward: Vec3::X, up: Vec3::Z },
    Side { suffix: "lf", forward: Vec3::NEG_X, up: Vec3::Z },
    Side { suffix: "bk", forward: Vec3::Y, up: Vec3::Z },
    Side { suffix: "ft", forward: Vec3::NEG_Y, up: Vec3::Z },
    Side { suffix: "up", forward: Vec3::Z, up: Vec3::NEG_X },
    Side { suffix: "dn", forward: Vec3::NEG_Z, up: Vec3::X },
];

/// The names of the images of the outer box.
pub fn box_images(sky: &Sky) -> impl Iterator<Item = String> {
    SIDES.iter().filter_map(|side| side.image(sky))
}

/// Gives the scene the sky that `shader` describes.
pub fn add(
    scene: &mut Scene,
    materials: &mut Materials,
    (name, shader): (&str, &Shader),
    haze: Option<Haze>,
    images: &Images,
) {
    let Some(sky) = &shader.sky else { return };
    scene.background = if sky.outer_box.is_some() { MISSING_BOX } else { Vec3::ZERO };
    let painter = Painter { sky, clouds: &shader.passes, images, background: scene.background };
    // Without a box, all sides are alike and must lose the same layers.
    let has_box = box_images(sky).any(|name| images.get(&name).is_some());
    let stages: Vec<_> = match has_box {
        true => SIDES.par_iter().map(|side| painter.stages(std::slice::from_ref(side))).collect(),
        false => vec![painter.stages(&SIDES[..5])],
    };
    let mut material = |drafts: Vec<Draft>| {
        (!drafts.is_empty()).then(|| materials.add(scene, name, &Shader::default(), 0, drafts))
    };
    let looks: Vec<_> = stages.into_iter().map(|stages| stages.map(&mut material)).collect();
    // The game fogs the clouds, so a bare box stays clear.
    let haze = haze.filter(|_| !shader.passes.is_empty());
    let fog = haze.and_then(|haze| {
        material(translate(&[plain(haze.colour)], &Setting::new(images, &[], Vec3::ZERO, 1.0)))
    });

    let (mut boxes, mut clouds) = (Vec::new(), Vec::new());
    for (index, side) in SIDES.iter().enumerate().filter(|(_, side)| has_box || side.has_clouds()) {
        let [on_box, on_clouds] = looks[index % looks.len()];
        let fog = fog.filter(|_| side.has_clouds());
        let [clear, fogged]: [Option<&[f32]>; 2] = match haze.filter(|_| fog.is_some()) {
            Some(Haze { is_overhead: true, .. }) => [None, Some(WHOLE)],
            Some(_) if side.is_upright() => [Some(&[0.0, 0.5]), Some(&[0.5, 1.0])],
            _ => [Some(WHOLE), None],
        };
        // Sides that meet are cut at the same places, so that no cracks open between them.
        let columns = if on_box.is_none() { QUARTERS } else { WHOLE };
        for (material, columns, rows) in [(on_box, WHOLE, clear), (fog, columns, fogged)] {
            let surface = |(material, rows)| side.surface(material, [columns, rows], |uv, _| uv);
            boxes.extend(material.zip(rows).map(surface));
        }
        if let (Some(material), Some(_)) = (on_clouds, clear) {
            let parts = side.cloud_rows().iter().take(if fogged.is_some() { 1 } else { 2 });
            clouds.extend(parts.map(|rows| side.clouds(material, rows, sky)));
        }
    }
    scene.sky = boxes.into_iter().chain(clouds).collect();
}

fn plain(colour: Vec3) -> Pass {
    Pass { colour: Colour::Constant(colour / 2.0), ..Pass::new(Map::White) }
}

struct Painter<'p> {
    sky: &'p Sky,
    clouds: &'p [Pass],
    images: &'p Images,
    background: Vec3,
}

impl Painter<'_> {
    /// For `sides`, which look alike: the stages that lie on the box, and those on the clouds.
    fn stages(&self, sides: &[Side]) -> [Vec<Draft>; 2] {
        let side = &sides[0];
        let clouds = if side.has_clouds() { self.clouds } else { &[] };
        let axes = [side.forward.cross(side.up), -side.up];
        let on_box = Coordinates::Projected(axes.map(|axis| axis / (2.0 * USUAL_DISTANCE)));
        let outer = match side.image(self.sky).filter(|name| self.images.get(name).is_some()) {
            Some(name) => Pass {
                clamp: true,
                coordinates: Some(on_box),
                motions: vec![Motion::Transform(Affine2::from_translation(Vec2::splat(0.5)))],
                colour: Colour::IDENTITY_LIGHTING,
                ..Pass::new(Map::image(name))
            },
            None if clouds.is_empty() => return Default::default(),
            None => plain(self.background),
        };
        let upper = |side: &Side| side.clouds(MaterialId(0), side.cloud_rows()[0], self.sky);
        let mut seen: Vec<_> = sides.iter().map(upper).collect();
        let vertices = seen.iter_mut().flat_map(|surface| &mut surface.vertices);
        vertices.for_each(|vertex| vertex.position *= USUAL_DISTANCE / DISTANCE);
        let seen: Vec<_> = seen.iter().map(|surface| (surface, None)).collect();
        let setting = Setting::new(self.images, &seen, Vec3::ZERO, 1.0);

        let mut drafts = translate(&[&[outer], clouds].concat(), &setting);
        let is_flat = |draft: &Draft| draft.frames[0].dimensions() == (1, 1);
        let flat =
            drafts.iter().take_while(|d| d.stage.coordinates == on_box || is_flat(d)).count();
        let on_clouds = drafts.split_off(flat);
        for Draft { stage, .. } in &mut drafts {
            (stage.coordinates, stage.motions) = (Coordinates::Surface, Vec::new());
        }
        [drafts, on_clouds]
    }
}

impl Side {
    fn image(&self, sky: &Sky) -> Option<String> {
        Some(format!("{}_{}", sky.outer_box.as_ref()?, self.suffix))
    }

    fn is_upright(&self) -> bool {
        self.up == Vec3::Z
    }

    fn has_clouds(&self) -> bool {
        self.forward != Vec3::NEG_Z
    }

    /// The halves are apart so that the lower, which is seldom seen, is soon passed over.
    fn cloud_rows(&self) -> &[&[f32]] {
        if self.is_upright() { &[ABOVE_HORIZON, BELOW_HORIZON] } else { &[QUARTERS] }
    }

    fn clouds(&self, material: MaterialId, rows: &[f32], sky: &Sky) -> Surface {
        self.surface(material, [QUARTERS, rows], |_, way| cloud_uv(way, sky.cloud_height))
    }

    /// `uv_of` is given the place on the side and the direction from the eye.
    fn surface(
        &self,
        material: MaterialId,
        [columns, rows]: [&[f32]; 2],
        uv_of: impl Fn(Vec2, Vec3) -> Vec2,
    ) -> Surface {
        let (right, stride) = (self.forward.cross(self.up), columns.len());
        let vertex = |index: usize| {
            let place = Vec2::new(columns[index % stride], rows[index / stride]);
            let way =
                self.forward + right * (2.0 * place.x - 1.0) + self.up * (1.0 - 2.0 * place.y);
            let uv = uv_of(place, way.normalize());
            Vertex { position: way * DISTANCE, normal: -self.forward, uv, ..Vertex::default() }
        };
        let triangles = (0..(rows.len() - 1) * stride)
            .filter(|index| (index + 1) % stride != 0)
            .flat_map(|n| [[n, n + stride, n + stride + 1], [n, n + stride + 1, n + 1]]);
        Surface {
            material,
            vertices: (0..stride * rows.len()).map(vertex).collect(),
            shape: Shape::Triangles(triangles.map(|corners| corners.map(|n| n as u32)).collect()),
            ..Surface::default()
        }
    }
}

/// Clouds lie on a sphere round a small planet, on whose top the eye stands. Their coordinates
/// are the angles from the X and Y axes at its centre.
fn cloud_uv(way: Vec3, height: f32) -> Vec2 {
    const PLANET_RADIUS: f32 = 4096.0;
    let rise = way.z * PLANET_RADIUS;
    let reach = (rise * rise + height * (2.0 * PLANET_RADIUS + height)).sqrt() - rise;
    (way * reach + Vec3::Z * PLANET_RADIUS).normalize().truncate().map(f32::acos)
}
