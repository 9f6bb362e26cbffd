//! A face's vertices and how they are joined.

use anyhow::{Result, ensure};
use glam::{Vec2, Vec3};

use super::bsp::{self, Bsp, Face, items, vec2, vec3};
use super::light::brighten;
use super::limits::is_in_range;
use crate::facet::Triangle;
use crate::scene::{MAX_COORDINATE, Shape, Surface, Vertex};

/// Past this many repeats, an `f32` no longer tells one texel from the next.
const MAX_REPEATS: f32 = 32_000.0;

/// The face's geometry, with lightmap coordinates from 0 to 1. `None` if it has no area.
pub fn read(bsp: &Bsp, face: &Face, offset: Vec3) -> Result<Option<Surface>> {
    if !matches!(face.kind.get(), Face::POLYGON | Face::PATCH | Face::MESH) {
        return Ok(None);
    }
    let stored = items(bsp.vertices, face.vertices, "vertices")?;
    let mut vertices: Vec<_> = stored.iter().map(|stored| vertex(stored, offset)).collect();
    for Vertex { position, .. } in &vertices {
        ensure!(
            is_in_range(*position),
            "it has a vertex at {position}, and the limit is {MAX_COORDINATE} from the origin"
        );
    }
    if vertices.iter().any(|vertex| !vertex.uv.abs().cmple(Vec2::splat(MAX_REPEATS)).all()) {
        tame_texture_coordinates(&mut vertices);
    }
    if let (Face::POLYGON, Some(normal)) = (face.kind.get(), vec3(face.normal).try_normalize()) {
        vertices.iter_mut().for_each(|vertex| vertex.normal = normal);
    }
    let shape = match face.kind.get() {
        Face::PATCH => patches(face, vertices.len())?,
        _ => triangles(bsp, face, vertices.len())?,
    };
    Ok(shape.map(|shape| Surface { vertices, shape, ..Surface::default() }))
}

fn vertex(stored: &bsp::Vertex, offset: Vec3) -> Vertex {
    let [red, green, blue, alpha] = stored.colour;
    let lightmap_uv = vec2(stored.lightmap_uv).map(|n| if n.is_nan() { 0.0 } else { n });
    Vertex {
        position: vec3(stored.position) + offset,
        normal: vec3(stored.normal).normalize_or(Vec3::Z),
        uv: vec2(stored.uv),
        lightmap_uv: lightmap_uv.clamp(Vec2::ZERO, Vec2::ONE),
        colour: brighten([red, green, blue]),
        alpha: f32::from(alpha) / 255.0,
    }
}

/// Moves coordinates by whole repeats to near zero, and squeezes a span that is still too wide.
/// The game shows such a face in its image's mean colour, and so will the smallest mip level.
fn tame_texture_coordinates(vertices: &mut [Vertex]) {
    const SQUEEZED_SPAN: f32 = 1000.0;
    let finite = |uv: Vec2| uv.map(|n| if n.is_finite() { n.clamp(-1e30, 1e30) } else { 0.0 });
    let all = || vertices.iter().map(|vertex| finite(vertex.uv));
    let least = all().fold(Vec2::MAX, Vec2::min).floor();
    let span = all().fold(Vec2::MIN, Vec2::max) - least;
    let squeeze = SQUEEZED_SPAN / span.max(Vec2::splat(SQUEEZED_SPAN));
    for vertex in vertices {
        vertex.uv = (finite(vertex.uv) - least) * squeeze;
    }
}

fn patches(face: &Face, vertices: usize) -> Result<Option<Shape>> {
    let [columns, rows] = face.patch_size.map(|side| usize::try_from(side.get()).unwrap_or(0));
    ensure!(
        columns.checked_mul(rows) == Some(vertices),
        "it is damaged: a patch of {columns}x{rows} has {vertices} points"
    );
    let is_whole = [columns, rows].iter().all(|side| side % 2 == 1 && *side >= 3);
    Ok(is_whole.then_some(Shape::Patches { columns }))
}

fn triangles(bsp: &Bsp, face: &Face, vertices: usize) -> Result<Option<Shape>> {
    let indices = items(bsp.indices, face.indices, "indices")?.as_chunks().0;
    // The game's triangles run clockwise.
    let triangles: Vec<_> =
        indices.iter().map(|&[a, b, c]| [a, c, b].map(|n| n.get() as u32)).collect();
    ensure!(
        triangles.as_flattened().iter().all(|&index| (index as usize) < vertices),
        "it is damaged: a triangle uses a vertex that its face does not have"
    );
    Ok((!triangles.is_empty()).then_some(Shape::Triangles(triangles)))
}

/// Makes the back of a surface its front.
pub fn turn_over(surface: &mut Surface) {
    match &mut surface.shape {
        Shape::Triangles(triangles) => triangles.iter_mut().for_each(|corners| corners.swap(1, 2)),
        Shape::Patches { columns } => {
            surface.vertices.chunks_mut(*columns).for_each(<[_]>::reverse)
        }
    }
}

/// A surface's triangles, or triangles between its control points.
pub fn coarse_triangles(surface: &Surface) -> impl Iterator<Item = Triangle> {
    let vertices = &surface.vertices;
    let corners: Vec<_> = match surface.shape {
        Shape::Triangles(ref all) => all.iter().map(|it| it.map(|index| index as usize)).collect(),
        Shape::Patches { columns } => (0..vertices.len() - columns)
            .filter(|index| (index + 1) % columns != 0)
            .flat_map(|n| [[n, n + 1, n + columns], [n + 1, n + columns + 1, n + columns]])
            .collect(),
    };
    corners.into_iter().map(|corners| Triangle(corners.map(|index| vertices[index])))
}

/// About how many triangles a pack needs for a surface. It cuts up those that are very long or that
/// repeat their image very often, so a small file could ask for millions.
pub fn packed_triangles(surface: &Surface) -> f32 {
    const LONG: f32 = 3072.0;
    const SHORT: f32 = 256.0;
    const REPEATS: f32 = 64.0;
    let cuts = |[a, b]: [&Vertex; 2]| {
        let (length, repeats) =
            (a.position.distance(b.position), (a.uv - b.uv).abs().max_element());
        (length / LONG).max((length / SHORT).min(repeats / REPEATS))
    };
    let parts = |Triangle([a, b, c]): &Triangle| {
        [[a, b], [b, c], [c, a]].map(cuts).into_iter().fold(1.0, f32::max)
    };
    coarse_triangles(surface).map(|triangle| parts(&triangle).powi(2)).sum()
}
