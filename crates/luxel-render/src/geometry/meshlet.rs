//! Transforming a meshlet and drawing its faces.

use luxel_math::Length;
use luxel_pack::{
    FacePlane, Geometry, MAX_CORNERS, MAX_VERTICES, Meshlet, MeshletHeader, ORIGIN_STEP, Pass,
};
use luxel_raster::{Facing, Lens};
use zerocopy::{FromBytes, IntoBytes};

use super::polygon::Batch;
use super::{deform, patch};
use crate::band::Band;
use crate::shading::{Painted, paint_polygon};
use crate::source::{Owner, Source};
use crate::target::Purpose;
use crate::view::{Scene, Transform};

impl Band<'_, '_> {
    /// Draws a meshlet whose box is visible, or postpones it. `nearest` gives the box's depth.
    #[inline(never)]
    pub(super) fn meet_meshlet(
        &mut self,
        transform: &Transform,
        source: &Source,
        nearest: &dyn Fn() -> i32,
    ) {
        let Some(meshlet) = &self.scene.pack.meshlet(source.offset) else { return };
        let lens = &self.scene.view.lens;
        let pass = Pass::from_code(meshlet.header.pass);
        if pass == Some(Pass::Opaque) {
            return self.draw_meshlet(meshlet, transform, lens, source, Purpose::Opaque);
        }
        // A portal that is seen in another shows only its own stages, over the background.
        if pass == Some(Pass::Portal) {
            self.draw_meshlet(meshlet, transform, lens, source, Purpose::Occluder);
        }
        if self.work.postponed.push(meshlet.header, source, nearest()).is_none() {
            self.scene.drop_one();
        }
    }

    #[inline(never)]
    pub(super) fn draw_meshlet(
        &mut self,
        meshlet: &Meshlet,
        transform: &Transform,
        lens: &Lens,
        source: &Source,
        purpose: Purpose,
    ) {
        let (scene, header) = (self.scene, meshlet.header);
        let backs = backs(scene, meshlet, source.owner);
        if backs.wrapping_add(1).unbounded_shr(header.looks.into()) != 0 {
            return;
        }
        let Some(looks) = meshlet.looks() else { return };
        let painted = Painted { scene, source: *source, meshlet, looks };
        let two_sided = header.flags & MeshletHeader::TWO_SIDED != 0;
        let mut batch = Batch {
            transform: transform.moved_to(header.origin),
            positions: meshlet.positions,
            outliner: &mut self.work.outliner,
            target: self.target,
            lens,
            facing: if two_sided { Facing::Either } else { scene.view.front },
            purpose,
        };
        match Geometry::from_code(header.geometry) {
            Some(Geometry::Faces) => {}
            Some(Geometry::Patches) => {
                return patch::draw(&painted, &mut batch, &mut self.work.spare);
            }
            Some(geometry) => {
                let Ok((moved, _)) =
                    <[[i16; 3]; MAX_VERTICES]>::mut_from_prefix(self.work.spare.as_mut_bytes())
                else {
                    return;
                };
                batch.positions = deform::apply(scene, meshlet, geometry, source.owner, moved);
            }
            None => return,
        }
        draw_faces(&painted, &mut batch, backs);
    }
}

/// A bit for each face that is turned away.
#[inline(always)]
fn backs(scene: &Scene, meshlet: &Meshlet, owner: Owner) -> u32 {
    let moved;
    let eye = if owner == Owner::WORLD {
        &scene.view.eye
    } else {
        moved = deform::local_eye(scene, owner);
        &moved
    };
    let from_origin = |part: Length, axis: usize| {
        part.to_num::<i32>() - i32::from(meshlet.header.origin[axis]) * ORIGIN_STEP
    };
    let eye = [from_origin(eye.x, 0), from_origin(eye.y, 1), from_origin(eye.z, 2)];
    FacePlane::backs(meshlet.planes, &eye)
}

#[inline(never)]
fn draw_faces(painted: &Painted, batch: &mut Batch, mut backs: u32) {
    batch.outliner.forget(batch.positions.len());
    let mut shapes = painted.meshlet.shapes;
    for look in painted.looks.faces {
        let Some((&count, rest)) = shapes.split_first() else { return };
        let Some((corners, rest)) = rest.split_at_checked(count.into()) else { return };
        if backs & 1 == 0 && corners.len() <= MAX_CORNERS {
            batch.draw(corners, &mut |canvas, seen| {
                paint_polygon(canvas, seen, painted, look, corners)
            });
        }
        (shapes, backs) = (rest, backs >> 1);
    }
}
