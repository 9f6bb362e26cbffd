//! Brushes, triangles and patches as convex pieces.

use std::collections::BTreeMap;

use glam::Vec3;

use super::polytope::Polytope;
use crate::facet::bounds;
use crate::scene::{Brush, MAX_COORDINATE, Shape, Surface};

/// How far a curve's pieces may be from the curve.
const CURVE_TOLERANCE: f32 = 4.0;
const MAX_CURVE_STEPS: f32 = 8.0;

/// A brush's further planes are ignored, as its cost grows with their square.
const MAX_BRUSH_PLANES: usize = 256;

/// The hull of some points, with the ways that its sides may face.
#[derive(Clone, Default)]
pub struct Piece {
    pub points: Vec<Vec3>,
    /// The normals of its faces.
    pub faces: Vec<Vec3>,
    /// The normals that a box makes by sliding along its edges.
    pub bevels: Vec<Vec3>,
}

impl Piece {
    /// `None` if the brush is empty or open.
    pub fn of_brush(brush: &Brush) -> Option<Self> {
        let planes = &brush.planes[..brush.planes.len().min(MAX_BRUSH_PLANES)];
        let mut piece = Self::default();
        for face in Polytope::new(planes).faces {
            let corners: Vec<_> = face.corners().collect();
            if corners.len() >= 3 {
                add_new(&mut piece.faces, face.plane.normal, 0.001);
                piece.add_outline(&corners);
            }
        }
        piece.is_sound().then_some(piece)
    }

    /// A polygon that is convex and nearly flat.
    fn of_polygon(corners: &[Vec3]) -> Option<Self> {
        let mut piece = Self::default();
        let twice_area: Vec3 =
            corners.windows(2).map(|edge| (edge[0] - corners[0]).cross(edge[1] - corners[0])).sum();
        let normal = twice_area.try_normalize()?;
        piece.faces = vec![normal, -normal];
        piece.add_outline(corners);
        piece.is_sound().then_some(piece)
    }

    fn add_outline(&mut self, corners: &[Vec3]) {
        for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            add_new(&mut self.points, from, 0.1);
            let edge = (to - from).normalize_or_zero();
            for bevel in Vec3::AXES.map(|axis| edge.cross(axis)) {
                if let Some(bevel) = bevel.try_normalize().filter(|n| n.abs().max_element() < 1.0) {
                    add_new(&mut self.bevels, bevel, 0.001);
                    add_new(&mut self.bevels, -bevel, 0.001);
                }
            }
        }
    }

    fn is_sound(&self) -> bool {
        let inside = |point: &Vec3| point.abs().cmple(Vec3::splat(MAX_COORDINATE + 700.0)).all();
        !self.points.is_empty() && self.points.iter().all(inside)
    }

    /// How far it reaches along `direction`.
    pub fn support(&self, direction: Vec3) -> f32 {
        self.points.iter().map(|point| point.dot(direction)).fold(f32::MIN, f32::max)
    }

    pub fn bounds(&self) -> (Vec3, Vec3) {
        bounds(self.points.iter().copied()).unwrap_or_default()
    }

    /// Whether `other` sticks out of it by no more than `tolerance`.
    pub fn holds(&self, other: &Self, tolerance: f32) -> bool {
        let axes = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
        let mut sides = axes.chain(self.faces.iter().chain(&self.bevels).copied());
        sides.all(|side| other.support(side) <= self.support(side) + tolerance)
    }
}

fn add_new(list: &mut Vec<Vec3>, item: Vec3, tolerance: f32) {
    if !list.iter().any(|known| known.abs_diff_eq(item, tolerance)) {
        list.push(item);
    }
}

pub fn of_surface(surface: &Surface) -> Vec<Piece> {
    let points: Vec<_> = surface.vertices.iter().map(|vertex| vertex.position).collect();
    match &surface.shape {
        Shape::Triangles(triangles) => of_triangles(&points, triangles),
        &Shape::Patches { columns } => {
            let starts = |count: usize| (0..count.saturating_sub(2)).step_by(2);
            let rows = points.len().checked_div(columns).unwrap_or(0);
            let corners = starts(rows).flat_map(|y| starts(columns).map(move |x| y * columns + x));
            let control = |corner: usize| [0, 1, 2].map(|y| &points[corner + y * columns..][..3]);
            corners.flat_map(|corner| of_patch(control(corner))).collect()
        }
    }
}

/// Joins triangles that follow each other into convex polygons, where they form one.
fn of_triangles(points: &[Vec3], triangles: &[[u32; 3]]) -> Vec<Piece> {
    let corners = |[a, b, c]: [u32; 3]| {
        Some([*points.get(a as usize)?, *points.get(b as usize)?, *points.get(c as usize)?])
    };
    let mut polygons: Vec<Vec<Vec3>> = Vec::new();
    for triangle in triangles.iter().copied().filter_map(corners) {
        if !polygons.last_mut().is_some_and(|polygon| extend(polygon, triangle)) {
            polygons.push(triangle.to_vec());
        }
    }
    polygons.iter().filter_map(|polygon| Piece::of_polygon(polygon)).collect()
}

/// Adds a triangle that shares an edge with `polygon`, if that stays flat and convex.
fn extend(polygon: &mut Vec<Vec3>, [a, b, c]: [Vec3; 3]) -> bool {
    const MAX_CORNERS: usize = 12;
    let count = polygon.len();
    let normal = (b - a).cross(c - a).normalize_or_zero();
    let flat = polygon.iter().all(|&corner| normal.dot(corner - a).abs() < 0.5);
    let at = |index: usize| polygon[index % count];
    let turns_left = |a: Vec3, b: Vec3, c: Vec3| (b - a).cross(c - b).dot(normal) >= 0.0;
    let place = [[a, b, c], [b, c, a], [c, a, b]].into_iter().find_map(|[to, from, tip]| {
        let edge = (0..count).find(|&edge| at(edge) == from && at(edge + 1) == to)?;
        (turns_left(at(edge + count - 1), from, tip) && turns_left(tip, to, at(edge + 2)))
            .then_some((edge + 1, tip))
    });
    let place = place.filter(|_| flat && normal != Vec3::ZERO && count < MAX_CORNERS);
    place.map(|(index, tip)| polygon.insert(index, tip)).is_some()
}

fn of_patch(rows: [&[Vec3]; 3]) -> Vec<Piece> {
    let curve = |[a, b, c]: [Vec3; 3], t: f32| a.lerp(b, t).lerp(b.lerp(c, t), t);
    let columns = [0, 1, 2].map(|x| rows.map(|row| row[x]));
    let rows = rows.map(|row| [row[0], row[1], row[2]]);
    let steps = |curves: [[Vec3; 3]; 3]| {
        let bends = curves.map(|[a, b, c]| {
            // Only the bend across the chord takes the curve away from it.
            let (bend, chord) = ((a + c - 2.0 * b) / 4.0, (c - a).normalize_or_zero());
            bend.reject_from_normalized(chord).length()
        });
        let bend = bends.into_iter().fold(0.0, f32::max);
        (bend / CURVE_TOLERANCE).sqrt().ceil().clamp(1.0, MAX_CURVE_STEPS) as u32
    };
    let (across, up) = (steps(rows), steps(columns));
    let point =
        |x, y| curve(rows.map(|row| curve(row, x as f32 / across as f32)), y as f32 / up as f32);
    let cell = |x, y| {
        let [a, b, c, d] = [point(x, y), point(x + 1, y), point(x + 1, y + 1), point(x, y + 1)];
        let twist = (c - a).cross(d - b).normalize_or_zero().dot(b - a).abs();
        if twist < CURVE_TOLERANCE {
            [Piece::of_polygon(&[a, b, c, d]), None]
        } else {
            [Piece::of_polygon(&[a, b, c]), Piece::of_polygon(&[a, c, d])]
        }
    };
    (0..up).flat_map(|y| (0..across).flat_map(move |x| cell(x, y))).flatten().collect()
}

/// Joins the pieces that are smaller than a cube of side `grain` and are centred in the same one.
pub fn join_small(pieces: &[Piece], grain: f32) -> Vec<Piece> {
    const MAX_SIDES: usize = 24;
    let mut large = Vec::new();
    let mut cubes = BTreeMap::<[i32; 3], Piece>::new();
    for piece in pieces {
        let (min, max) = piece.bounds();
        if (max - min).max_element() > grain {
            large.push(piece.clone());
            continue;
        }
        let cube = (min.midpoint(max) / grain).floor().as_ivec3();
        let joined = cubes.entry(cube.into()).or_default();
        joined.points.extend(&piece.points);
        for (sides, more) in
            [(&mut joined.faces, &piece.faces), (&mut joined.bevels, &piece.bevels)]
        {
            more.iter().for_each(|&side| add_new(sides, side, 0.1));
            sides.truncate(MAX_SIDES);
        }
    }
    large.extend(cubes.into_values());
    large
}
