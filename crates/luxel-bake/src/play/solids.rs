//! Convex pieces as the records that a walker reads: boxes with a few cuts, in a tree.

use std::collections::HashMap;

use glam::Vec3;
use luxel_collide::{Body, Bounds, Cut, Node, Normal, Solid, World};
use luxel_math::fixed::types::I15F1;
use luxel_math::{Direction, Ratio};
use rayon::prelude::*;

use super::piece::{Piece, join_small};
use super::polytope::Polytope;
use super::units;
use crate::facet::bounds;
use crate::scene::{Brush, Plane};

const SOLIDS_TO_A_LEAF: usize = 6;

/// Pieces no larger than this are joined with their neighbours. A player is 30 units wide.
const GRAIN: f32 = 28.0;

/// A piece, and the box and planes that stand for it.
#[derive(Clone)]
pub struct Obstacle {
    pub piece: Piece,
    pub bounds: Bounds,
    cuts: Vec<(Normal, I15F1)>,
}

impl Obstacle {
    /// Fits every piece. A `coarseness` of one is as exact as a player can tell.
    pub fn fit_all(pieces: &[Piece], coarseness: f32) -> Vec<Self> {
        let joined = join_small(pieces, GRAIN * coarseness);
        joined.into_par_iter().map(|piece| Self::fit(piece, coarseness)).collect()
    }

    /// Starts from the piece's bounds, and makes only the cuts that let a player get nearer.
    fn fit(piece: Piece, coarseness: f32) -> Self {
        let (min, max) = piece.bounds();
        let (min, max) = (min.round(), max.round());
        let (centre, half) = (min.midpoint(max), (max - min) / 2.0);
        let torso = Vec3::from(Body::TORSO.map(f32::from).to_array());
        let mut grown = None;
        let mut cuts = Vec::new();
        for (sides, care) in [(&piece.faces, 1.0), (&piece.bevels, 2.5)] {
            let sides = sides.iter().filter(|side| side.abs().max_element() < 1.0).map(|&side| {
                let tolerance = tolerance(side) * care * coarseness;
                let normal = snap(side, tolerance / half.length().max(1.0));
                let distance = piece.support(normal) - centre.dot(normal);
                (Plane { normal, distance }, tolerance)
            });
            let mut sides: Vec<_> = sides.collect();
            while !sides.is_empty() && cuts.len() < Solid::MAX_CUTS {
                let grown = grown.get_or_insert_with(|| {
                    Polytope::new(&Brush::cuboid(-half - torso, half + torso).planes)
                });
                let grow = |Plane { normal, distance }| Plane {
                    normal,
                    distance: distance + normal.abs().dot(torso),
                };
                let corners: Vec<_> = grown.corners().collect();
                let mut best = None;
                sides.retain(|&(side, tolerance)| {
                    let heights = corners.iter().map(|&corner| grow(side).height_of(corner));
                    let gain = heights.fold(0.0, f32::max) / tolerance;
                    if gain > best.map_or(1.0, |(most, _)| most) {
                        best = Some((gain, side));
                    }
                    gain > 1.0
                });
                if let Some((_, side)) = best {
                    grown.cut(grow(side));
                    let normal = Direction::from(side.normal.to_array().map(Ratio::from_num));
                    cuts.push((normal.into(), I15F1::saturating_from_num(side.distance)));
                }
            }
        }
        Self { piece, bounds: Bounds { min: units(min), max: units(max) }, cuts }
    }

    /// About what it adds to the pack.
    pub fn bytes(&self) -> usize {
        let share_of_tree = 2 * size_of::<Node>() / (SOLIDS_TO_A_LEAF - 1);
        let cut = size_of::<Cut>() + size_of::<Normal>() / 4;
        size_of::<Solid>() + share_of_tree + self.cuts.len() * cut
    }
}

/// How far a side may be from where it should be. Floors are felt the most.
fn tolerance(normal: Vec3) -> f32 {
    match normal.z {
        0.6.. => 1.25,
        ..-0.6 => 6.0,
        _ => 2.5,
    }
}

/// A normal within about `angle` radians, from a grid that is coarse enough for cuts to share them.
fn snap(normal: Vec3, angle: f32) -> Vec3 {
    let steps = ((1.0 / angle) as u32).clamp(4, 1 << 14).next_power_of_two() as f32;
    (normal / normal.abs().max_element() * steps).round().normalize()
}

/// The arrays of a [`World`].
#[derive(Default)]
pub struct Solids {
    pub nodes: Vec<Node>,
    pub solids: Vec<Solid>,
    pub cuts: Vec<Cut>,
    pub normals: Vec<Normal>,
}

impl Solids {
    /// Sorts `obstacles` into the order of the solids. `None` if there is too much to number.
    pub fn new(obstacles: &mut [Obstacle]) -> Option<Self> {
        u16::try_from(obstacles.len()).ok()?;
        let mut solids = Self::default();
        if !obstacles.is_empty() {
            solids.add_branch(obstacles, 0)?;
        }
        let mut numbers = HashMap::new();
        for obstacle in obstacles {
            let first_cut = solids.cuts.len() as u16;
            solids.solids.push(Solid { bounds: obstacle.bounds, first_cut });
            for &(normal, distance) in &obstacle.cuts {
                let number = *numbers.entry(normal).or_insert_with(|| {
                    solids.normals.push(normal);
                    solids.normals.len() - 1
                });
                solids.cuts.push(Cut::new(number as u16, distance));
            }
            u16::try_from(solids.cuts.len()).ok()?;
        }
        Some(solids)
    }

    /// With no triggers and no gravity.
    pub fn world(&self) -> World<'_> {
        let Self { nodes, solids, cuts, normals } = self;
        World { nodes, solids, cuts, normals, ..World::default() }
    }

    fn add_branch(&mut self, obstacles: &mut [Obstacle], first: usize) -> Option<()> {
        let (min, max) = bounds(obstacles.iter().flat_map(corners))?;
        let bounds = Bounds { min: units(min), max: units(max) };
        let node = self.nodes.len();
        self.nodes.push(Node { bounds, after: 0, first_solid: first as u16 });
        if obstacles.len() > SOLIDS_TO_A_LEAF {
            let count = divide(obstacles);
            let (before, after) = obstacles.split_at_mut(count);
            self.add_branch(before, first)?;
            self.add_branch(after, first + count)?;
        }
        self.nodes[node].after = u16::try_from(self.nodes.len()).ok()?;
        Some(())
    }
}

fn corners(obstacle: &Obstacle) -> [Vec3; 2] {
    [obstacle.bounds.min, obstacle.bounds.max].map(|corner| corner.map(f32::from).into())
}

/// Sorts the obstacles by place or by size, and says where to part them so that a search is
/// likely to test the fewest.
fn divide(obstacles: &mut [Obstacle]) -> usize {
    let key = |bounds: &Bounds, way: usize| match way {
        3 => -bounds.girth(),
        axis => i32::from(bounds.min[axis]) + i32::from(bounds.max[axis]),
    };
    let count = obstacles.len();
    let best_part = |way: usize| {
        let mut sorted: Vec<_> = obstacles.iter().collect();
        sorted.sort_by_key(|obstacle| key(&obstacle.bounds, way));
        let (before, after) = (costs(sorted.iter().copied()), costs(sorted.iter().copied().rev()));
        let least = (count / 32).max(SOLIDS_TO_A_LEAF / 2);
        (least..=count - least)
            .map(|part| ((before[part - 1] + after[count - part - 1]) as u64, way, part))
            .min()
    };
    let (_, way, part) = (0..4).filter_map(best_part).min().unwrap_or((0, 0, count / 2));
    obstacles.sort_by_cached_key(|obstacle| key(&obstacle.bounds, way));
    part
}

/// For the first one, the first two and so on: their number times the room in which a search
/// meets their bounds.
fn costs<'a>(obstacles: impl Iterator<Item = &'a Obstacle>) -> Vec<f32> {
    const SEARCH_WIDTH: f32 = 80.0;
    let (mut min, mut max) = (Vec3::MAX, Vec3::MIN);
    let cost = |(before, [low, high]): (usize, [Vec3; 2])| {
        (min, max) = (min.min(low), max.max(high));
        (before + 1) as f32 * ((max - min) / SEARCH_WIDTH + 1.0).element_product()
    };
    obstacles.map(corners).enumerate().map(cost).collect()
}
