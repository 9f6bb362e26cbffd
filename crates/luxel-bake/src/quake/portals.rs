//! Mirrors and camera portals.

use std::f32::consts::GOLDEN_RATIO;

use glam::{Affine3A, Mat3, Quat, Vec3};

use super::entities::{Entities, Entity};
use super::geometry::coarse_triangles;
use super::script::Shader;
use crate::scene::{Opacity, Plane, Portal, Surface};

/// A marker belongs to a surface if it is this near its plane.
const MARKER_REACH: f32 = 64.0;

/// The portals of a map, as its surfaces ask for them.
pub struct Portals<'e> {
    entities: &'e Entities,
    /// With their origins.
    markers: Vec<(Vec3, &'e Entity)>,
    pub found: Vec<Portal>,
}

impl<'e> Portals<'e> {
    pub fn new(entities: &'e Entities) -> Self {
        let markers = entities.of_class("misc_portal_surface").map(|it| (it.origin(), it));
        Self { entities, markers: markers.collect(), found: Vec::new() }
    }

    /// The number of what shows in a surface whose shader is a portal. `None` if no entity marks
    /// it. Faces in one plane that show the same view share a number.
    pub fn number(&mut self, surface: &Surface, shader: &Shader) -> Option<usize> {
        let area: Vec3 = coarse_triangles(surface).map(|triangle| triangle.area_vector()).sum();
        let (normal, corner) = (area.try_normalize()?, coarse_triangles(surface).next()?.0[0]);
        let plane = Plane { normal, distance: normal.dot(corner.position) };
        let is_near = |(origin, _): &&(Vec3, _)| plane.height_of(*origin).abs() <= MARKER_REACH;
        let portal = view(self.entities, self.markers.iter().find(is_near)?.1, plane, shader)?;
        let earlier = self.found.iter().position(|other| {
            other.transform.abs_diff_eq(portal.transform, 0.01)
                && other.plane.normal.abs_diff_eq(normal, 0.01)
        });
        Some(earlier.unwrap_or_else(|| {
            self.found.push(portal);
            self.found.len() - 1
        }))
    }
}

/// A mirror, or the view from the camera that `marker` targets.
fn view(entities: &Entities, marker: &Entity, plane: Plane, shader: &Shader) -> Option<Portal> {
    let normal = plane.normal;
    if marker.text("target").is_none() {
        // Looking from the marker lets all the faces of one mirror share a portal.
        return Some(Portal {
            seen_from: marker.origin(),
            ..Portal::mirror(plane, marker.origin())
        });
    }
    let camera = entities.target_of(marker)?;
    let centre = marker.origin() - normal * plane.height_of(marker.origin());
    let across = perpendicular(normal);
    let entry = Mat3::from_cols(normal, across, normal.cross(across));
    let turn = Affine3A::from_mat3(camera_axes(entities, camera) * entry.transpose());
    let range = shader.passes.iter().find_map(|pass| match pass.alpha {
        Opacity::Distance(range) => Some(range),
        _ => None,
    });
    Some(Portal {
        plane,
        transform: Affine3A::from_translation(camera.origin())
            * turn
            * Affine3A::from_translation(-centre),
        seen_from: camera.origin(),
        range: range.unwrap_or(f32::INFINITY),
    })
}

/// Backwards, sideways and a third axis, which are what the surface's own axes turn into.
fn camera_axes(entities: &Entities, camera: &Entity) -> Mat3 {
    let aim =
        entities.target_of(camera).and_then(|aim| (aim.origin() - camera.origin()).try_normalize());
    let forward = nearest_coded_direction(aim.unwrap_or_else(|| camera.direction()));
    let roll = camera.number("roll").unwrap_or(0.0).to_radians();
    let across = Quat::from_axis_angle(-forward, roll) * perpendicular(forward);
    Mat3::from_cols(-forward, across, across.cross(forward))
}

/// The game's choice of a direction across `normal`: towards the first axis that is least along it.
fn perpendicular(normal: Vec3) -> Vec3 {
    Vec3::AXES[normal.abs().min_position()].reject_from(normal).normalize()
}

/// The game sends a direction as one of 162: the points of an icosahedron with its edges cut in four.
fn nearest_coded_direction(direction: Vec3) -> Vec3 {
    let signs = [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)];
    let mut corners: Vec<_> = (signs.into_iter().map(|(short, long)| (short, long * GOLDEN_RATIO)))
        .flat_map(|(short, long)| [[short, 0.0, long], [0.0, long, short], [long, short, 0.0]])
        .map(Vec3::from)
        .collect();
    // The three nearest corners are those of the face that the direction passes through.
    corners.sort_by(|a, b| b.dot(direction).total_cmp(&a.dot(direction)));
    let face = Mat3::from_cols(corners[0], corners[1], corners[2]);
    let weights =
        (0..=4u8).flat_map(|a| (0..=4 - a).map(move |b| [a, b, 4 - a - b].map(f32::from)));
    let points = weights.map(|weights| (face * Vec3::from(weights)).normalize());
    points.max_by(|a, b| a.dot(direction).total_cmp(&b.dot(direction))).unwrap_or(direction)
}
