//! Things that move: the pack's models and the caller's meshes.

use luxel_pack::{Branch, LocalLength, Node, Pack};
use luxel_raster::Facing;
use zerocopy::{FromBytes, IntoBytes};

use super::frustum::Frustum;
use super::polygon::Batch;
use crate::band::Band;
use crate::shading::MeshPainter;
use crate::source::{Owner, Source};
use crate::target::Purpose;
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
        let mut batch = Batch {
            transform: *transform,
            positions: &[],
            outliner: &mut self.work.outliner,
            target: self.target,
            lens: &view.lens,
            facing: if mesh.two_sided { Facing::Either } else { view.front },
            purpose: Purpose::Opaque,
        };
        let Ok((held, _)) = <[u32; CACHED]>::mut_from_prefix(self.work.spare.as_mut_bytes()) else {
            return;
        };
        held.fill(u32::MAX);
        let painter = MeshPainter::new(self.scene, mesh, owner);
        for (bounds, triangles) in
            mesh.bounds.iter().zip(mesh.triangles.chunks(mesh.triangles_per_box))
        {
            if frustum
                .sight(&bounds.0)
                .is_none_or(|seen| batch.target.canvas.depth.hides(&seen.bounds, seen.depth()))
            {
                continue;
            }
            for triangle in triangles {
                let corners = place_corners(&mut batch, held, mesh, triangle);
                batch.draw(&corners, &mut |canvas, seen| painter.paint(canvas, seen, triangle));
            }
        }
    }
}

/// How many of a mesh's vertices are remembered. Each has one place, by its index.
const CACHED: usize = 64;

/// The numbers of a triangle's vertices, after placing those that are not `held`.
#[inline(always)]
fn place_corners(
    batch: &mut Batch,
    held: &mut [u32; CACHED],
    mesh: &Mesh,
    triangle: &[u16; 3],
) -> [u8; 3] {
    let mut corners = [u8::MAX; 3];
    for corner in 0..3 {
        let index = usize::from(triangle[corner]);
        let mut place = index % CACHED;
        if held[place] != index as u32 {
            // A corner that wants the place of an earlier one goes past the cache.
            if corners[..2].contains(&(place as u8)) {
                place = CACHED + corner;
            } else {
                held[place] = index as u32;
            }
            batch.transform(place as u8, &mesh.vertices[index].position.map(LocalLength::to_bits));
        }
        corners[corner] = place as u8;
    }
    corners
}
