//! Cutting a surface into triangles, patches or sprites that a meshlet can hold.

use glam::{Vec2, Vec3};
use luxel_pack::{Geometry, Pass};

use super::bounds::Bounds;
use super::face::{Class, Face, Kind, Look, MAX_EXTENT, MAX_REPEATS, Owner, area_vector, repeats};
use crate::facet::{self, mix};
use crate::scene::{Blend, Deform, Material, Scene, Shape, StageLight, Surface, Vertex, Wave};

/// An edge shorter than this is not halved for its texture's sake.
const SHORTEST_CUT: f32 = 256.0;

/// No vertex is expected to move farther.
const MAX_SWAY: f32 = 512.0;

pub fn faces(scene: &Scene, surface: &Surface, owner: Owner) -> Vec<Face> {
    let material = &scene.materials[surface.material.0];
    if material.stages.is_empty() && surface.fog.is_none() && surface.portal.is_none() {
        return Vec::new();
    }
    let is_mapped = material.stages.iter().any(|stage| stage.light == StageLight::Lightmap);
    let look = Look {
        material: surface.material,
        lightmap: surface.lightmap.filter(|_| is_mapped),
        fog: surface.fog,
    };
    let class = class(material, surface, owner);
    let surface =
        Surface { vertices: surface.vertices.iter().map(usable).collect(), ..surface.clone() };
    let (kind, pieces) = match (class.geometry, &surface.shape) {
        (Geometry::Patches, &Shape::Patches { columns }) => {
            (Kind::Patch, patches(&surface.vertices, columns))
        }
        (Geometry::Sprites | Geometry::Beams, _) => (Kind::Turning, rectangles(&surface)),
        _ => (Kind::Polygon, triangles(&surface)),
    };
    let face = |mut corners: Vec<Vertex>| {
        tame_texture(&mut corners);
        let reach = |wave: Wave| wave.base.abs() + wave.amplitude.abs();
        let sway = match material.deform {
            None => 0.0,
            Some(Deform::Wave { wave, .. }) => reach(wave),
            Some(Deform::Move { wave, offset }) => reach(wave) * offset.length(),
            Some(Deform::Sprite | Deform::Beam) => {
                corners[0].position.distance(corners[2].position) / 2.0
            }
        };
        Face {
            kind,
            corners,
            class,
            look,
            sway: sway.min(MAX_SWAY),
            share: 0.0,
            speck: None,
            light: Default::default(),
        }
    };
    pieces.into_iter().map(face).collect()
}

fn class(material: &Material, surface: &Surface, owner: Owner) -> Class {
    let (pass, order) = match material.stages.first().map(|stage| stage.blend) {
        _ if surface.portal.is_some() => (Pass::Portal, 1),
        Some(Blend::Replace) if !material.decal => (Pass::Opaque, 0),
        Some(Blend::Cutout) if !material.decal => (Pass::Blended, 0),
        _ => (Pass::Blended, material.order.max(1)),
    };
    let geometry = match (material.deform, &surface.shape) {
        (None, Shape::Patches { .. }) => Geometry::Patches,
        (Some(Deform::Sprite), Shape::Triangles(_)) => Geometry::Sprites,
        (Some(Deform::Beam), Shape::Triangles(_)) => Geometry::Beams,
        (Some(Deform::Wave { .. } | Deform::Move { .. }), _) => Geometry::Deformed,
        _ => Geometry::Faces,
    };
    Class {
        owner,
        pass,
        order,
        geometry,
        two_sided: material.two_sided || matches!(geometry, Geometry::Sprites | Geometry::Beams),
        decal: material.decal,
        portal: surface.portal,
        deformed_by: (geometry == Geometry::Deformed).then_some(surface.material),
    }
}

/// The vertex with a default for whatever is not a number.
fn usable(vertex: &Vertex) -> Vertex {
    let flat = |value: Vec2| {
        if value.is_finite() {
            value.clamp(Vec2::splat(-1e9), Vec2::splat(1e9))
        } else {
            Vec2::ZERO
        }
    };
    Vertex {
        position: vertex.position,
        normal: vertex.normal.normalize_or(Vec3::Z),
        uv: flat(vertex.uv),
        lightmap_uv: flat(vertex.lightmap_uv),
        colour: if vertex.colour.is_finite() { vertex.colour } else { Vec3::ONE },
        alpha: if vertex.alpha.is_finite() { vertex.alpha } else { 1.0 },
    }
}

/// Absurd coordinates show a blur at any scale, so they are brought to one that the device holds.
fn tame_texture(corners: &mut [Vertex]) {
    let scale = (2.0 * MAX_REPEATS / repeats(corners.iter())).min(1.0);
    let first = corners[0].uv;
    if scale < 1.0 || first.abs().max_element() > 30_000.0 {
        corners
            .iter_mut()
            .for_each(|corner| corner.uv = (corner.uv - first) * scale + first.fract_gl());
    }
}

fn halfway(a: Vertex, b: Vertex) -> Vertex {
    mix([a, b, b], Vec3::new(0.5, 0.5, 0.0))
}

fn triangles(surface: &Surface) -> Vec<Vec<Vertex>> {
    let is_long = |ends: [&Vertex; 2]| {
        let length = ends[0].position.distance(ends[1].position);
        length > MAX_EXTENT || length > SHORTEST_CUT && repeats(ends) > MAX_REPEATS
    };
    facet::halve_edges(facet::triangles(surface), is_long).iter().map(|it| it.0.to_vec()).collect()
}

fn patches(controls: &[Vertex], columns: usize) -> Vec<Vec<Vertex>> {
    let corners = (0..controls.len() / columns - 1)
        .step_by(2)
        .flat_map(|row| (0..columns - 1).step_by(2).map(move |column| row * columns + column));
    let patch = |first: usize| {
        [0, 1, 2].map(|row| [0, 1, 2].map(|column| controls[first + row * columns + column]))
    };
    let mut pending: Vec<[[Vertex; 3]; 3]> = corners.map(patch).collect();
    let mut done = Vec::new();
    while let Some(patch) = pending.pop() {
        if Bounds::of(patch.as_flattened().iter().map(|it| it.position)).size().max_element()
            <= MAX_EXTENT
        {
            done.push(patch.as_flattened().to_vec());
            continue;
        }
        let turned = |rows: [[Vertex; 3]; 3]| [0, 1, 2].map(|column| rows.map(|row| row[column]));
        let halves = |rows: [[Vertex; 3]; 3]| {
            let cut = rows.map(|[a, b, c]| {
                [a, halfway(a, b), halfway(halfway(a, b), halfway(b, c)), halfway(b, c), c]
            });
            [0, 2].map(|first| turned(cut.map(|row| [row[first], row[first + 1], row[first + 2]])))
        };
        pending.extend(halves(patch).into_iter().flat_map(halves));
    }
    done
}

/// Every four vertices in order round their middle, starting at the end of a short side.
fn rectangles(surface: &Surface) -> Vec<Vec<Vertex>> {
    let rectangle = |corners: &[Vertex; 4]| {
        let mut corners = corners.to_vec();
        let centre = corners.iter().map(|it| it.position).sum::<Vec3>() / 4.0;
        let normal =
            area_vector([0, 1, 2].map(|index| corners[index].position)).normalize_or(Vec3::Z);
        let (first, second) = normal.any_orthonormal_pair();
        let angle = |it: &Vertex| {
            (it.position - centre).dot(second).atan2((it.position - centre).dot(first))
        };
        corners.sort_by(|a, b| angle(a).total_cmp(&angle(b)));
        let side = |from: usize| corners[from].position.distance(corners[from + 1].position);
        if side(0) < side(1) {
            corners.rotate_left(1);
        }
        corners
    };
    let rectangles = surface.vertices.as_chunks().0.iter().map(rectangle);
    rectangles.filter(|it| it[0].position.distance(it[2].position) <= MAX_EXTENT).collect()
}
