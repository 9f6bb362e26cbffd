//! Things that move: the pack's models and the caller's meshes.

use luxel_pack::{Branch, LocalLength, Node, Pack};
use luxel_raster::{Facing, Pen};
use zerocopy::{FromBytes, IntoBytes};

use super::frustum::Frustum;
use super::polygon::Batch;
use crate::band::Band;
use crate::shading::MeshPainter;
use crate::source::{Owner, Source};
use crate::target::{Mask, Purpose};
use crate::view::Transform;
use crate::{Frame, Mesh, MeshVertex, Shape};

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
        let Ok((held, _)) = <[u32; CACHED]>::mut_from_prefix(self.work.spare.as_mut_bytes()) else {
            return;
        };
        held.fill(u32::MAX);
        let painter = &MeshPainter::new(self.scene, mesh, owner);
        let mut pen = painter.pen(batch.facing).filter(|_| batch.target.mask == Mask::None);
        let mut drawing =
            MeshDrawing { held, vertices: mesh.vertices, pen: pen.as_mut(), painter, batch };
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

/// How many of a mesh's vertices are remembered. Each has one place, by its index.
const CACHED: usize = 64;

#[repr(C)] // What is read most comes first, where one instruction reaches it.
struct MeshDrawing<'a, 'p, 't> {
    /// The index of the vertex in each place.
    held: &'a mut [u32; CACHED],
    vertices: &'a [MeshVertex],
    pen: Option<&'a mut Pen<'p>>,
    painter: &'a MeshPainter<'a>,
    batch: Batch<'a, 't>,
}

impl MeshDrawing<'_, '_, '_> {
    #[inline(never)]
    fn draw(&mut self, triangles: &[[u16; 3]]) {
        for triangle in triangles {
            let [a, b, c] = triangle.map(usize::from);
            let places = match () {
                () if self.hold(a, b, c) => [a, b, c].map(|index| (index % CACHED) as u8),
                () => self.place_apart(triangle),
            };
            let Batch { outliner, target, .. } = &mut self.batch;
            let placed = places.map(|place| outliner.placed(place));
            let corners = || triangle.map(|index| &self.vertices[usize::from(index)]);
            if !(self.pen.as_mut())
                .is_some_and(|pen| pen.draw(&mut target.canvas, target.extents, placed, corners))
            {
                self.draw_in_spans(places, triangle);
            }
        }
    }

    /// Puts three vertices in their places, and tells whether each stayed there.
    #[inline(always)]
    fn hold(&mut self, a: usize, b: usize, c: usize) -> bool {
        let mut has_changed = false;
        for index in [a, b, c] {
            if !self.holds(index) {
                self.load(index);
                has_changed = true;
            }
        }
        !has_changed || self.holds(a) && self.holds(b)
    }

    #[inline(always)]
    fn holds(&self, index: usize) -> bool {
        self.held[index % CACHED] == index as u32
    }

    #[inline(never)]
    fn load(&mut self, index: usize) {
        self.held[index % CACHED] = index as u32;
        self.place((index % CACHED) as u8, index);
    }

    /// Corners that want the same place go past the cache.
    #[cold]
    #[inline(never)]
    fn place_apart(&mut self, triangle: &[u16; 3]) -> [u8; 3] {
        core::array::from_fn(|corner| {
            let place = (CACHED + corner) as u8;
            self.place(place, triangle[corner].into());
            place
        })
    }

    #[inline(always)]
    fn place(&mut self, place: u8, index: usize) {
        self.batch.transform(place, &self.vertices[index].position.map(LocalLength::to_bits));
    }

    #[inline(never)]
    fn draw_in_spans(&mut self, places: [u8; 3], triangle: &[u16; 3]) {
        self.batch.draw(&places, &mut |canvas, seen| self.painter.paint(canvas, seen, triangle));
    }
}
