//! From surfaces to meshlets in a tree.

mod bounds;
mod cluster;
mod corners;
mod face;
mod merge;
mod meshlet;
mod order;
mod patch;
mod shape;
mod tree;

use anyhow::{Context, Result};
use luxel_pack::{Branch, MAX_NODES, Section};
use rayon::prelude::*;

use super::chart::StoredCharts;
use super::material::Materials;
use super::writer::Writer;
pub use crate::connect::connected;
use crate::scene::{Scene, Surface};
pub use face::{Face, Kind, Needs, Owner, area_vector, repeats};
use tree::{Content, Tree};

/// The share of a frame that the sky, and each model, is taken to fill.
const SKY_SHARE: f32 = 0.15;
const MODEL_SHARE: f32 = 0.02;

pub struct Geometry {
    pub faces: Vec<Face>,
    /// The indices of each meshlet's faces.
    meshlets: Vec<Vec<usize>>,
    pub tree: Tree,
}

impl Geometry {
    pub fn new(scene: &Scene) -> Result<Self> {
        let mut faces = faces_of(scene, &scene.surfaces, Owner::World, 1.0);
        for (index, surface) in scene.sky.iter().enumerate() {
            let share = SKY_SHARE / scene.sky.len() as f32;
            faces.extend(faces_of(scene, std::slice::from_ref(surface), Owner::Sky(index), share));
        }
        for (index, model) in scene.models.iter().enumerate() {
            faces.extend(faces_of(scene, &model.surfaces, Owner::Model(index), MODEL_SHARE));
        }
        let group = |coarseness| {
            let meshlets = cluster::meshlets(&faces, coarseness);
            let tree = Tree::new(&faces, &meshlets, scene.models.len());
            (tree.nodes.len() <= MAX_NODES).then_some((meshlets, tree))
        };
        // A level with too many meshlets gets larger ones. The largest show soonest if none will do.
        let larger = || {
            let largest = group(1e6)?;
            Some([2.0, 5.0, 20.0].into_iter().find_map(group).unwrap_or(largest))
        };
        let (meshlets, tree) = group(1.0).or_else(larger).with_context(|| {
            let count = faces.len();
            format!("the level has {count} polygons, too many for the {MAX_NODES} boxes of a pack")
        })?;
        Ok(Self { faces, meshlets, tree })
    }

    /// Each face of the level, with the nodes on the way to it.
    pub fn paths(&self) -> Vec<(usize, Vec<usize>)> {
        let mut pending: Vec<_> = self.tree.world.range().map(|node| vec![node]).collect();
        let mut paths = Vec::new();
        while let Some(path) = pending.pop() {
            match self.tree.nodes[path[path.len() - 1]].1 {
                Content::Meshlet(meshlet) => {
                    paths.extend(self.meshlets[meshlet].iter().map(|&face| (face, path.clone())))
                }
                Content::Nodes(children) => {
                    pending.extend(children.range().map(|child| [&path[..], &[child]].concat()))
                }
            }
        }
        paths
    }

    pub fn write(
        &self,
        scene: &Scene,
        materials: &Materials,
        charts: &StoredCharts,
        writer: &mut Writer,
    ) {
        let mut words = Vec::new();
        let nodes = self.tree.nodes.iter().map(|(bounds, content)| {
            bounds.node(match *content {
                Content::Nodes(children) => Branch::Nodes(children),
                Content::Meshlet(meshlet) => {
                    let offset = words.len() as u32;
                    let faces = self.meshlets[meshlet]
                        .iter()
                        .map(|&face| (&self.faces[face], charts.placements[face]));
                    words.extend(meshlet::encode(scene, materials, &faces.collect::<Vec<_>>()));
                    Branch::Meshlet(offset)
                }
            })
        });
        writer.set(Section::Nodes, &nodes.collect::<Vec<_>>());
        writer.set(Section::Meshlets, &words);
    }
}

/// The faces of `surfaces`, which together fill `share` of a usual frame.
fn faces_of(scene: &Scene, surfaces: &[Surface], owner: Owner, share: f32) -> Vec<Face> {
    let faces = surfaces.par_iter().flat_map_iter(|surface| shape::faces(scene, surface, owner));
    let mut faces = merge::merged(scene, faces.collect());
    faces.retain(Face::has_area);
    corners::drop_unneeded(&mut faces);
    faces.iter_mut().for_each(Face::arrange);
    // Only part of a large face is ever near the eye.
    faces.iter_mut().for_each(|face| face.share = face.area().powf(0.75));
    let total: f32 = faces.iter().map(|face| face.share).sum();
    faces.iter_mut().for_each(|face| face.share *= share / total.max(f32::MIN_POSITIVE));
    faces
}
