//! Smooth shapes, each made from a grid of points. Seen from the front with the first row at the
//! bottom, a row runs from left to right.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, vec2};
use luxel_bake::scene::{Shape, Surface, Vertex};

use super::Paint;

/// Bezier patches with these rows of control points.
pub fn patches(paint: Paint, rows: &[Vec<Vec3>]) -> Surface {
    paint.on(grid(paint, rows), Shape::Patches { columns: rows[0].len() })
}

/// A profile of radius and height, from the bottom up, turned about the vertical through `centre`.
pub fn lathe(paint: Paint, centre: Vec3, profile: &[(f32, f32)], sides: usize) -> Surface {
    let ring = |&(radius, height): &(f32, f32)| {
        circle(sides).map(|way| centre + (way * radius).extend(height)).collect()
    };
    mesh(paint, &profile.iter().map(ring).collect::<Vec<_>>())
}

/// A tube along a quadratic curve, which tapers to a point.
pub fn tube(paint: Paint, [from, bend, to]: [Vec3; 3], radius: f32, pieces: usize) -> Surface {
    let across = (bend - from).cross(to - bend).normalize();
    let ring = |piece: usize| {
        let t = piece as f32 / pieces as f32;
        let (before, after) = (from.lerp(bend, t), bend.lerp(to, t));
        let up = (after - before).normalize().cross(across);
        let point = |way: Vec2| (across * way.x + up * way.y) * radius * (1.0 - t * t);
        circle(3).map(|way| before.lerp(after, t) + point(way)).collect()
    };
    mesh(paint, &(0..=pieces).map(ring).collect::<Vec<_>>())
}

/// The first point comes again at the end.
fn circle(sides: usize) -> impl Iterator<Item = Vec2> {
    (0..=sides)
        .map(move |side| Vec2::from_angle(TAU * ((side % sides) as f32 + 0.5) / sides as f32))
}

fn mesh(paint: Paint, rows: &[Vec<Vec3>]) -> Surface {
    let vertices = grid(paint, rows);
    let columns = rows[0].len() as u32;
    let cells = (0..vertices.len() as u32 - columns).filter(|at| at % columns != columns - 1);
    let halves = |at: u32| [[at, at + 1, at + columns + 1], [at, at + columns + 1, at + columns]];
    let has_area = |corners: &[u32; 3]| {
        let [a, b, c] = corners.map(|index| vertices[index as usize].position);
        (b - a).cross(c - a).length() > 0.01
    };
    let triangles = cells.flat_map(halves).filter(has_area).collect();
    paint.on(vertices, Shape::Triangles(triangles))
}

/// Normals follow the neighbouring points, and the image the length of the longest row and column.
fn grid(paint: Paint, rows: &[Vec<Vec3>]) -> Vec<Vertex> {
    let (width, height) = (rows[0].len(), rows.len());
    let across = |x: usize| {
        let length = |row: &Vec<Vec3>| (0..x).map(|i| row[i].distance(row[i + 1])).sum();
        rows.iter().map(length).fold(0.0, f32::max)
    };
    let up = |y: usize| {
        let length = |x: usize| (0..y).map(|j| rows[j][x].distance(rows[j + 1][x])).sum();
        (0..width).map(length).fold(0.0, f32::max)
    };
    let whole = vec2(across(width - 1), up(height - 1));
    let size = if paint.size == 0.0 { whole } else { Vec2::splat(paint.size) };
    let is_ring = rows.iter().all(|row| row[0] == row[width - 1]);
    let tangent = |row: &Vec<Vec3>, x: usize| match x {
        _ if is_ring && (x == 0 || x == width - 1) => row[1] - row[width - 2],
        _ => row[(x + 1).min(width - 1)] - row[x.saturating_sub(1)],
    };
    let vertex = |index: usize| {
        let (x, y) = (index % width, index / width);
        let (below, above) = (&rows[y.saturating_sub(1)], &rows[(y + 1).min(height - 1)]);
        // A row may shrink to a point, and has no direction of its own there.
        let right = tangent(&rows[y], x) + 0.01 * (tangent(below, x) + tangent(above, x));
        let normal = right.cross(above[x] - below[x]).normalize();
        let uv = vec2(across(x), whole.y - up(y)) / size;
        Vertex { position: rows[y][x], normal, uv, ..Vertex::default() }
    };
    (0..width * height).map(vertex).collect()
}
