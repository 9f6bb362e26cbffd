//! What the device draws as one: a convex polygon, a patch or a sprite.

use glam::{IVec3, Vec2, Vec3};
use luxel_pack::{Geometry, LocalLength, Pass, basis_corners};

use super::bounds::Bounds;
use crate::compile::corner_light::CornerLight;
use crate::compile::speck::Speck;
use crate::compile::texture::USUAL_DISTANCE;
use crate::facet::mix;
use crate::scene::{
    Coordinates, LightmapId, MaterialId, Motion, Opacity, Scene, StageLight, Vertex,
};

/// No face is longer than this along an axis, so that it fits a meshlet with room to move.
pub const MAX_EXTENT: f32 = 3072.0;

/// No face spans more repeats of its texture, so that its texels stay where they are.
pub const MAX_REPEATS: f32 = 64.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Owner {
    World,
    /// The index of the sky's surface.
    Sky(usize),
    Model(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// The corners go anticlockwise.
    Polygon,
    /// They are three rows of three control points.
    Patch,
    /// They are the top left, bottom left, bottom right and top right of a sprite or a beam.
    Turning,
}

/// What all the faces of a meshlet share.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Class {
    pub owner: Owner,
    pub pass: Pass,
    pub order: u8,
    pub geometry: Geometry,
    pub two_sided: bool,
    pub decal: bool,
    pub portal: Option<usize>,
    /// The material whose effect moves the vertices.
    pub deformed_by: Option<MaterialId>,
}

/// How a face is painted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Look {
    pub material: MaterialId,
    /// `None` also where no stage wants it.
    pub lightmap: Option<LightmapId>,
    pub fog: Option<usize>,
}

/// What a look reads from vertices.
pub struct Needs {
    pub vertex_light: bool,
    pub alpha: bool,
    pub normals: bool,
    /// Whether anything is worked out at each vertex that is not linear across the face.
    pub every_vertex: bool,
}

impl Needs {
    pub fn of(scene: &Scene, look: &Look) -> Self {
        let material = &scene.materials[look.material.0];
        let stages = || material.stages.iter();
        let normals = stages().any(|stage| {
            stage.coordinates == Coordinates::Environment || stage.opacity == Opacity::Facing
        });
        let is_turbulent =
            stages().flat_map(|stage| &stage.motions).any(|it| matches!(it, Motion::Turbulence(_)));
        Self {
            vertex_light: stages().any(|stage| match stage.light {
                StageLight::None => false,
                StageLight::Lightmap => look.lightmap.is_none(),
                StageLight::Vertex => true,
            }),
            alpha: stages()
                .any(|stage| matches!(stage.opacity, Opacity::Vertex | Opacity::InverseVertex)),
            normals,
            every_vertex: normals || is_turbulent || material.deform.is_some(),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Face {
    pub kind: Kind,
    pub corners: Vec<Vertex>,
    pub class: Class,
    pub look: Look,
    /// How far its corners may move.
    pub sway: f32,
    /// How much of a usual frame it fills.
    pub share: f32,
    /// What stands for it when it is small.
    pub speck: Option<Speck>,
    pub light: CornerLight,
}

/// A position as the bits of [`LocalLength`]s from the level's origin.
pub fn snap(position: Vec3) -> IVec3 {
    (position * (1 << LocalLength::FRAC_NBITS) as f32).round().as_ivec3()
}

impl Face {
    pub fn positions(&self) -> impl Iterator<Item = Vec3> {
        self.corners.iter().map(|corner| corner.position)
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::of(self.positions()).grown(self.sway)
    }

    /// The corners whose attributes are stored.
    pub fn carriers(&self) -> Vec<Vertex> {
        match self.kind {
            Kind::Patch => self.corners.clone(),
            _ => basis_corners(self.corners.len()).map(|index| self.corners[index]).to_vec(),
        }
    }

    /// Puts the corners as they are stored. A polygon's start where its basis is largest.
    pub fn arrange(&mut self) {
        let (corners, count) = (&self.corners, self.corners.len());
        if self.kind == Kind::Polygon {
            let area = |first: usize| {
                let basis = basis_corners(count).map(|index| corners[(first + index) % count]);
                area_vector(basis.map(|corner| corner.position)).length()
            };
            let first = (0..count).max_by(|&a, &b| area(a).total_cmp(&area(b))).unwrap_or(0);
            self.corners.rotate_left(first);
        } else if self.class.geometry == Geometry::Sprites {
            let first = corners[0];
            for (corner, uv) in
                self.corners.iter_mut().zip([Vec2::ZERO, Vec2::Y, Vec2::ONE, Vec2::X])
            {
                *corner = Vertex { uv, position: corner.position, ..first };
            }
        }
    }

    /// Points spread evenly over its triangles, `steps` along each side, with the area of each.
    pub fn samples(&self, steps: u8) -> impl Iterator<Item = (Vertex, f32)> {
        self.triangles().flat_map(move |triangle| {
            let area = area_vector(triangle.map(|corner| corner.position)).length();
            let places = (0..steps).flat_map(move |row| (0..steps - row).map(move |it| [row, it]));
            places.map(move |place| {
                let [second, third] =
                    place.map(|step| (f32::from(step) + 1.0 / 3.0) / f32::from(steps));
                let weights = Vec3::new(1.0 - second - third, second, third);
                (mix(triangle.map(|corner| *corner), weights), area)
            })
        })
    }

    /// Triangles that cover it, or for a patch its control net.
    pub fn triangles(&self) -> impl Iterator<Item = [&Vertex; 3]> {
        let is_patch = self.kind == Kind::Patch;
        let net =
            [0, 1, 3, 4].into_iter().flat_map(|at| [[at, at + 1, at + 4], [at, at + 4, at + 3]]);
        let fan = (2..self.corners.len()).map(|last| [0, last - 1, last]);
        let chosen = net.filter(move |_| is_patch).chain(fan.filter(move |_| !is_patch));
        chosen.map(|triangle| triangle.map(|corner| &self.corners[corner]))
    }

    /// The normal, as long as the face is large.
    pub fn area_vector(&self) -> Vec3 {
        self.triangles().map(|triangle| area_vector(triangle.map(|it| it.position))).sum()
    }

    pub fn area(&self) -> f32 {
        self.area_in(|corner| corner.position)
    }

    /// Its area where `place` puts its corners.
    pub fn area_in(&self, place: impl Fn(&Vertex) -> Vec3) -> f32 {
        self.triangles().map(|triangle| area_vector(triangle.map(&place)).length()).sum()
    }

    pub fn has_area(&self) -> bool {
        self.area_in(|corner| snap(corner.position).as_vec3()) > 0.0
    }

    /// How much larger it looks than a face of the level usually does.
    pub fn magnification(&self) -> f32 {
        match self.class.owner {
            Owner::Sky(_) => USUAL_DISTANCE / self.bounds().centre().length().max(1.0),
            _ => 1.0,
        }
    }
}

pub fn area_vector([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a) / 2.0
}

/// The most repeats of the texture between any two of `corners`.
pub fn repeats<'a>(corners: impl IntoIterator<Item = &'a Vertex>) -> f32 {
    Bounds::of(corners.into_iter().map(|corner| corner.uv.extend(0.0))).size().max_element()
}
