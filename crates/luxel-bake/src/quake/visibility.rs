//! The map's tree and its potentially visible sets.

use anyhow::{Context, Result, ensure};
use zerocopy::FromBytes;
use zerocopy::little_endian::{I32, U32};

use super::bsp::{Bsp, item};
use super::limits::{self, MAX_CLUSTERS, MAX_TREE_DEPTH};
use crate::scene::{Branch, Split, Visibility};

/// `None` for a map that was compiled without visibility.
pub fn read(bsp: &Bsp) -> Result<Option<Visibility>> {
    let Ok((sizes, bits)) = <[U32; 2]>::read_from_prefix(bsp.visibility) else { return Ok(None) };
    let [clusters, stride] = sizes.map(|size| size.get() as usize);
    if clusters == 0 || bsp.nodes.is_empty() {
        return Ok(None);
    }
    limits::check(clusters, MAX_CLUSTERS, "clusters")?;
    let width = clusters.div_ceil(8);
    let row = |cluster: usize| Some(bits.get(cluster * stride..)?.get(..width)?.to_vec());
    let rows = (0..clusters).map(row).collect::<Option<Vec<_>>>().filter(|_| stride >= width);
    let rows = rows.context("it is damaged: the visibility lump is too short")?;
    let mut tree = Tree { bsp, clusters, nodes: Vec::new() };
    tree.branch(I32::ZERO, 0)?;
    Ok(Some(Visibility { nodes: tree.nodes, rows }))
}

struct Tree<'b> {
    bsp: &'b Bsp<'b>,
    clusters: usize,
    nodes: Vec<Split>,
}

impl Tree<'_> {
    fn branch(&mut self, child: I32, depth: usize) -> Result<Branch> {
        if child.get() < 0 {
            let cluster = item(self.bsp.leaves, !child, "leaf")?.cluster.get();
            let known = usize::try_from(cluster).ok().filter(|&cluster| cluster < self.clusters);
            return Ok(known.map_or(Branch::Solid, Branch::Cluster));
        }
        let index = self.nodes.len();
        ensure!(index < self.bsp.nodes.len(), "it is damaged: its tree has a cycle");
        ensure!(depth < MAX_TREE_DEPTH, "its tree has a cycle or is over {MAX_TREE_DEPTH} deep");
        let node = item(self.bsp.nodes, child, "node")?;
        self.nodes.push(Split { plane: self.bsp.plane(node.plane)?, sides: [Branch::Solid; 2] });
        for (side, child) in node.children.into_iter().enumerate() {
            self.nodes[index].sides[side] = self.branch(child, depth + 1)?;
        }
        Ok(Branch::Split(index))
    }
}
