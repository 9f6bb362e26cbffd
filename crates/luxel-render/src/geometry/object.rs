//! Things that move: the pack's models and the caller's meshes.

use luxel_pack::{Branch, Node, Pack};
use luxel_raster::Facing;

use super::frustum::Frustum;
use super::mesh::MeshDrawing;
use super::polygon::Batch;
use crate::band::Band;
use crate::shading::MeshPainter;
use crate::source::{Owner, Source};
use crate::target::{Mask, Purpose};
use crate::view::Transform;
use crate::{Frame, Mesh, Shape};

/// The box round a model, whose children are its meshlets.
pub(crate) fn model<'p>(pack: &Pack<'p>, index: u16) -> Option<&'p Node> {
    pack.nodes.get(pack.about.models.range())?.get(usize::from(index))
}

impl Band<'_, '_> {
    #[inline(never)]
    pub fn draw_objects(&mut self) {
        let (pack, view) = (self.scene.pack, &self.scene.view);
        for (index, object) in self.scene.frame.objects.iter().take(Frame::MAX_OBJECTS).enumerate()
        {
            let owner = Owner(index as u8);
            let transform = view.transform_of(object);
            let frustum = Frustum::new(&transform, None, &view.lens);
            match object.shape {
                Shape::Mesh(mesh) => self.draw_mesh(mesh, &transform, &frustum, owner),
                Shape::Model(index) => {
                    let Some(Branch::Nodes(parts)) = model(pack, index).map(Node::branch) else {
                        continue;
                    };
                    for node in pack.nodes.get(parts.range()).unwrap_or_default() {
                        if let Some(sighting) = frustum.sight(node)
                            && !self.target.canvas.depth.hides(&sighting.bounds, sighting.depth())
                            && let Branch::Meshlet(offset) = node.branch()
                        {
                            self.meet_meshlet(
                                &transform,
                                &Source { offset, owner, lights: 0 },
                                &|| sighting.nearest,
                            );
                        }
                    }
                }
            }
        }
    }

    #[inline(never)]
    fn draw_mesh(&mut self, mesh: &Mesh, transform: &Transform, frustum: &Frustum, owner: Owner) {
        let view = &self.scene.view;
        let batch = Batch {
            transform: *transform,
            positions: &[],
            outliner: &mut self.work.outliner,
            target: self.target,
            lens: &view.lens,
            facing: if mesh.two_sided { Facing::Either } else { view.front },
            purpose: Purpose::Opaque,
        };
        let painter = &MeshPainter::new(self.scene, mesh, owner);
        let mut pen = painter
            .pen(batch.facing, &batch.target.canvas)
            .filter(|_| batch.target.mask == Mask::None);
        let mut drawing = MeshDrawing::new(batch, mesh, painter, pen.as_mut());
        for (bounds, triangles) in
            mesh.bounds.iter().zip(mesh.triangles.chunks(mesh.triangles_per_box))
        {
            if let Some(seen) = frustum.sight(&bounds.0)
                && !drawing.batch.target.canvas.depth.hides(&seen.bounds, seen.depth())
            {
                drawing.draw(triangles);
            }
        }
    }
}
