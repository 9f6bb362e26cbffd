//! Bezier patches, cut into polygons as finely as their distance asks.

use luxel_bezier::{Detail, Level, Patch};
use luxel_math::Point;
use luxel_pack::PatchShape;
use luxel_raster::ViewLength;

use super::deform::{local_eye, origin};
use super::polygon::Batch;
use crate::Settings;
use crate::shading::{Painted, PatchGrid, paint_cell};

const MAX_LEVEL: u8 = 3;
pub(super) const MAX_VERTICES: usize = ((1 << MAX_LEVEL) + 1) * ((1 << MAX_LEVEL) + 1);

/// Draws the patches of a meshlet.
#[inline(never)]
pub(super) fn draw(
    painted: &Painted,
    batch: &mut Batch,
    spare: &mut [[[i32; 3]; MAX_VERTICES]; 2],
) {
    let Painted { scene, meshlet, source, looks } = painted;
    let eye = local_eye(scene, source.owner) - origin(meshlet);
    let mut patch = Patch([[[0; 3]; 3]; 3]);
    for (shape, looks) in meshlet.patches().iter().zip(looks.faces.as_chunks::<3>().0) {
        for (in_view, &index) in
            patch.0.as_flattened_mut().iter_mut().zip(shape.controls.as_flattened())
        {
            let position = control(meshlet.positions, index);
            *in_view = batch.transform.apply(position).map(ViewLength::to_bits).to_array();
            luxel_math::keep_rolled();
        }
        let Some(pixels) = batch.sight_hull(patch.0.as_flattened()) else { continue };
        let detail = detail(shape, meshlet.positions, eye, scene.frame.settings.curve_detail);
        let [first, second] = spare;
        let Some(grid) = PatchGrid::tessellate(&patch, detail, first) else { continue };
        for (index, vertex) in first.iter().take(detail.vertices()).enumerate() {
            batch.place(index, vertex.map(ViewLength::from_bits).into());
        }
        let mut attributes = PatchGrid::new(shape, looks, detail, pixels, [first, second]);
        let mut draw = |corners: &[u8]| {
            batch.draw(corners, &mut |canvas, seen| {
                paint_cell(
                    canvas,
                    seen,
                    painted,
                    &mut attributes,
                    [corners[0], corners[1], corners[2]],
                );
            });
        };
        let is_even = detail.edges == [detail.across, detail.across, detail.down, detail.down];
        let columns = grid.columns() as u8;
        for row in 0..grid.rows() as u8 - 1 {
            for a in row * columns..(row + 1) * columns - 1 {
                let (b, c, d) = (a + 1, a + columns + 1, a + columns);
                if is_even && shape.flat_cells != 0 {
                    draw(&[a, b, c, d]);
                } else {
                    draw(&[a, b, d]);
                    draw(&[c, d, b]);
                }
            }
        }
    }
}

#[inline(always)]
fn control(positions: &[[i16; 3]], index: u8) -> &[i16; 3] {
    positions.get(usize::from(index)).unwrap_or(&[0; 3])
}

/// An edge's level depends only on its own bend and middle control point, so the patches on its
/// two sides agree. Turning the camera changes nothing.
#[inline(never)]
fn detail(shape: &PatchShape, positions: &[[i16; 3]], eye: Point, curve_detail: u8) -> Detail {
    /// The middle control point of each curve in [`PatchShape::bend_codes`].
    const MIDDLES: [u8; 6] = [1, 7, 3, 5, 4, 4];
    let eye = eye.map(|part| part.to_bits() >> 9).to_array();
    let mut levels = [Level::MIN; 6];
    for ((level, &bend_code), &middle) in levels.iter_mut().zip(&shape.bend_codes).zip(&MIDDLES) {
        let middle = control(positions, shape.controls.as_flattened()[usize::from(middle)]);
        let apart = |axis: usize| eye[axis].abs_diff(middle[axis].into());
        let (x, y, z) = (apart(0), apart(1), apart(2));
        let eighths = (x.max(y).max(z) + x + y + z) / 2;
        // In 64ths of a unit, like the bend. Close up, 192 units set the limit.
        let tolerance =
            (eighths.max(192 * 8) * 3 / 4) >> (2 * curve_detail.min(Settings::MAX_CURVE_DETAIL));
        if curve_detail != 0 {
            *level = Level::for_error(i32::from(bend_code).pow(2), tolerance as i32)
                .min(Level::new(MAX_LEVEL));
        }
        luxel_math::keep_rolled();
    }
    let [edges @ .., any_row, any_column] = levels;
    Detail::new(any_row, any_column, edges)
}
