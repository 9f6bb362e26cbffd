//! Taking polygons from their vertices to the target.

use luxel_math::Vec3;
use luxel_pack::basis_corners;
use luxel_raster::{Facing, Lens, NEAR, Outliner, Vertex, ViewLength, ViewPoint};

use crate::target::{Painter, Purpose, Target};
use crate::view::Transform;

/// What all the polygons of a meshlet or a mesh share.
pub(super) struct Batch<'a, 't> {
    pub transform: Transform,
    /// Where missing vertices are found. Those of no polygon that is drawn are never read.
    pub positions: &'a [[i16; 3]],
    pub outliner: &'a mut Outliner,
    pub target: &'a mut Target<'t>,
    pub lens: &'a Lens,
    pub facing: Facing,
    pub purpose: Purpose,
}

impl Batch<'_, '_> {
    /// Makes `point` the vertex numbered `index`.
    #[inline(always)]
    pub fn place(&mut self, index: usize, point: ViewPoint) {
        self.outliner.place(index, point, self.lens);
    }

    /// About how many pixels of the whole screen are covered by what lies between `points`, the
    /// bits of [`ViewPoint`]s. `None` if nothing can be seen of it.
    #[inline(never)]
    pub fn sight_hull(&mut self, points: &[[i32; 3]]) -> Option<u32> {
        let (mut low, mut high) = ([0; 3], [0; 3]);
        for (axis, (low, high)) in low.iter_mut().zip(&mut high).enumerate() {
            let widen = |(low, high): (i32, i32), point: &[i32; 3]| {
                luxel_math::keep_rolled();
                (low.min(point[axis]), high.max(point[axis]))
            };
            (*low, *high) = points.iter().fold((i32::MAX, i32::MIN), widen);
        }
        let (low, high) = (Vec3::from(low), Vec3::from(high));
        let units = |bits: i32| bits >> ViewLength::FRAC_NBITS;
        let bounds = self.lens.bounds(low.map(units), high.map(|bits| units(bits) + 1));
        let is_hidden = high.z < NEAR.to_bits()
            || bounds.is_empty()
            || self.target.hides(&bounds, ViewLength::from_bits(low.z), self.purpose);
        (!is_hidden).then(|| curve_pixels(self.lens, low.map(units), high.map(units)))
    }

    /// Draws the convex polygon through the vertices numbered `corners`.
    #[inline(never)]
    pub fn draw(&mut self, corners: &[u8], painter: &mut Painter) {
        let (positions, transform, lens) = (self.positions, &self.transform, self.lens);
        let place_missing = move |vertex: &mut Vertex, index: u8| {
            if let Some(position) = positions.get(usize::from(index)) {
                place(vertex, position, transform, lens);
            }
        };
        if let Some(outline) =
            &self.outliner.outline_lazily(corners, self.facing, lens, place_missing)
        {
            let basis = match corners {
                [a, b, c] | [a, b, c, _] => [*a, *b, *c],
                _ => basis_corners(corners.len())
                    .map(|place| corners.get(place).copied().unwrap_or(0)),
            };
            self.target.draw(outline, basis, self.lens, self.purpose, painter);
        }
    }
}

#[inline(never)]
fn place(vertex: &mut Vertex, position: &[i16; 3], transform: &Transform, lens: &Lens) {
    vertex.place(transform.apply(position), lens);
}

/// About how many pixels a curve covers, given the corners of its box in whole units of view space.
#[inline(always)]
fn curve_pixels(lens: &Lens, low: Vec3<i32>, high: Vec3<i32>) -> u32 {
    let depths = [low.z.max(NEAR.to_num()), high.z.max(NEAR.to_num())];
    let side = |axis: usize, low: i32, high: i32| {
        let [first, end] = lens.pixel_range(axis, [low, high + 1], depths);
        // Less the margin of that range.
        end.abs_diff(first).saturating_sub(3).min(1 << 12)
    };
    // A curve fills about half of its box.
    side(0, low.x, high.x) * side(1, low.y, high.y) / 2
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_level_floor_is_large_though_its_box_has_no_height() {
        let lens = Lens::new([320, 240], 160, 0, 40).unwrap();
        assert!(curve_pixels(&lens, Vec3::new(-60, 30, 50), Vec3::new(60, 30, 400)) > 20_000);
        assert!(curve_pixels(&lens, Vec3::new(-5, 30, 900), Vec3::new(5, 40, 910)) < 16);
    }
}
