//! Culling, clipping and scanning convex polygons.

use zerocopy::{FromBytes, IntoBytes, KnownLayout};

use super::clip::{self, CUT_SLOTS, MAX_CORNERS};
use super::edges;
use super::lens::{Lens, Rect, ViewLength, ViewPoint};
use super::mapping::{Depths, Mapping};
use super::vertex::{SLOTS, Slots, Vertex, beyond, first_pixel, slot, slot_mut};
use crate::Extent;

/// Which way round a polygon has to be on the screen, with lines going down, to be drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[allow(missing_docs)]
pub enum Facing {
    Clockwise,
    Anticlockwise,
    Either,
}

/// Projected vertices, which polygons share.
#[derive(FromBytes, IntoBytes, KnownLayout)]
#[repr(C)]
pub struct Outliner {
    slots: Slots,
    cut: [clip::List; 2],
}

/// A polygon that faces the eye and may cover a pixel.
#[repr(C)]
pub struct Outline<'a> {
    bounds: Rect,
    pub(super) depths: Depths,
    /// Twice the signed area, in subpixels.
    pub(super) area: i32,
    /// The longer side of the box round all of it, in the window or not.
    pub(super) pixels_across: u32,
    slots: &'a Slots,
    corners: &'a [u8],
    pub(super) is_clipped: bool,
}

/// The least and the greatest X, Y or depth of four. As a function of its own, it needs no stack.
#[inline(never)]
fn range<const PART: usize>(a: &Vertex, b: &Vertex, c: &Vertex, d: &Vertex) -> (i32, i32) {
    let part = |corner: &Vertex| [corner.x, corner.y, corner.view[2]][PART];
    let (low, high) = if part(a) <= part(b) { (part(a), part(b)) } else { (part(b), part(a)) };
    [c, d].into_iter().fold((low, high), |(low, high), corner| match part(corner) {
        part if part < low => (part, high),
        part => (low, high.max(part)),
    })
}

/// Twice the signed area of four, in subpixels.
#[inline(never)]
fn area_of_four(a: &Vertex, b: &Vertex, c: &Vertex, d: &Vertex) -> i32 {
    (c.x - a.x) * (d.y - b.y) - (d.x - b.x) * (c.y - a.y)
}

/// What a polygon reaches from and to: X, Y and depth.
type Ranges = [(i32, i32); 3];

/// Twice the signed area that the corners after the fourth add, in subpixels.
#[inline(never)]
fn take_in_others(slots: &Slots, corners: &[u8], ranges: &mut Ranges) -> i32 {
    let [first, _, _, last, others @ ..] = corners else { return 0 };
    let (first, mut last, mut area) = (slot(slots, *first), slot(slots, *last), 0_i32);
    for &index in others {
        let next = slot(slots, index);
        (area, last) = (area.wrapping_add(doubled_area([first, last, next])), next);
        for ((low, high), part) in ranges.iter_mut().zip([next.x, next.y, next.view[2]]) {
            (*low, *high) = (part.min(*low), part.max(*high));
        }
    }
    area
}

#[inline(always)]
pub(super) fn doubled_area([a, b, c]: [&Vertex; 3]) -> i32 {
    (b.x - a.x) * (c.y - a.y) - (c.x - a.x) * (b.y - a.y)
}

/// The bits that all of the corners' codes have, and those that any has, after `place` has been
/// called for those that are missing.
#[inline(never)]
fn codes(slots: &mut Slots, corners: &[u8], place: &impl Fn(&mut Vertex, u8)) -> (u32, u32) {
    corners.iter().fold((u32::MAX, 0), |(all, any), &index| {
        let vertex = slot_mut(slots, index);
        if vertex.code == Vertex::MISSING {
            place(vertex, index);
        }
        (all & vertex.code, any | vertex.code)
    })
}

impl Outliner {
    /// How many vertices it holds.
    pub const VERTICES: usize = SLOTS - CUT_SLOTS;

    /// The most corners of a polygon.
    pub const MAX_CORNERS: usize = MAX_CORNERS;

    /// One with every vertex at the band's corner.
    pub fn new() -> Self {
        zerocopy::FromZeros::new_zeroed()
    }

    /// Projects `point` as the vertex numbered `index`.
    #[inline(always)]
    pub fn place(&mut self, index: usize, point: ViewPoint, lens: &Lens) {
        let vertex = &mut self.slots[index % SLOTS];
        vertex.view = point.map(ViewLength::to_bits).to_array();
        vertex.project(lens);
    }

    /// The vertex numbered `index`.
    #[inline(always)]
    pub fn vertex(&mut self, index: u8) -> &mut Vertex {
        slot_mut(&mut self.slots, index)
    }

    /// The vertex numbered `index`, to read.
    #[inline(always)]
    pub fn placed(&self, index: u8) -> &Vertex {
        slot(&self.slots, index)
    }

    /// Marks the first `count` vertices as missing, for [`Outliner::outline_lazily`].
    #[inline(always)]
    pub fn forget(&mut self, count: usize) {
        for vertex in &mut self.slots[..count.min(SLOTS)] {
            vertex.code = Vertex::MISSING;
            luxel_math::keep_rolled();
        }
    }

    /// The outline of the convex polygon through the vertices numbered `corners`.
    #[inline(always)]
    pub fn outline<'a>(
        &'a mut self,
        corners: &'a [u8],
        facing: Facing,
        lens: &Lens,
    ) -> Option<Outline<'a>> {
        self.outline_lazily(corners, facing, lens, |_, _| ())
    }

    /// The same, calling `place` with each of those vertices that is missing, and its number.
    #[inline(always)]
    pub fn outline_lazily<'a>(
        &'a mut self,
        corners: &'a [u8],
        facing: Facing,
        lens: &Lens,
        place: impl Fn(&mut Vertex, u8),
    ) -> Option<Outline<'a>> {
        let (all, any) = codes(&mut self.slots, corners, &place);
        if all & beyond::ANY != 0 {
            return None;
        }
        let (mut corners, is_clipped) = (corners, any & beyond::CLIPPED != 0);
        if is_clipped {
            corners = clip::cut(&mut self.slots, &mut self.cut, corners, any, lens)?;
        } else if all ^ any <= beyond::ANY {
            // It lies between two lines.
            return None;
        }
        Outline::measure(&self.slots, corners, is_clipped, facing, lens.window())
    }
}

impl Default for Outliner {
    fn default() -> Self {
        Self::new()
    }
}

impl<'a> Outline<'a> {
    #[inline(always)]
    fn measure(
        slots: &'a Slots,
        corners: &'a [u8],
        is_clipped: bool,
        facing: Facing,
        window: &Rect,
    ) -> Option<Self> {
        // A triangle repeats its last corner.
        let [a, b, c, rest @ ..] = corners else { return None };
        let [a, b, c, d] = [a, b, c, rest.first().unwrap_or(c)].map(|&index| slot(slots, index));
        let mut area = area_of_four(a, b, c, d);
        let mut ranges = [range::<0>(a, b, c, d), range::<1>(a, b, c, d), range::<2>(a, b, c, d)];
        if corners.len() > 4 {
            area = area.wrapping_add(take_in_others(slots, corners, &mut ranges));
        }
        let unwanted = if area > 0 { Facing::Anticlockwise } else { Facing::Clockwise };
        if area == 0 || facing == unwanted {
            return None;
        }
        let [across, down, (nearest, farthest)] = ranges;
        let left = first_pixel(across.0).max(window.left);
        let right = first_pixel(across.1).min(window.right);
        if left >= right {
            return None;
        }
        let top = first_pixel(down.0).max(window.top);
        let bottom = first_pixel(down.1).min(window.bottom);
        let pixels_across = ((across.1 - across.0).max(down.1 - down.0) >> 4) as u32;
        let (bounds, depths) = (Rect { left, right, top, bottom }, Depths { nearest, farthest });
        (top < bottom).then_some(Self {
            bounds,
            depths,
            area,
            pixels_across,
            slots,
            corners,
            is_clipped,
        })
    }

    /// The pixels round it.
    #[inline(always)]
    pub fn bounds(&self) -> &Rect {
        &self.bounds
    }

    /// Its least depth.
    #[inline(always)]
    pub fn nearest(&self) -> ViewLength {
        ViewLength::from_bits(self.depths.nearest)
    }

    /// Writes its extent on each line of its bounds. `extents` has one for each line of the band.
    /// An extent may reach beyond the bounds.
    #[inline(never)]
    pub fn scan(&self, extents: &mut [Extent]) {
        edges::walk(self.slots, self.corners, self.area > 0, &self.bounds, extents);
    }

    /// How far in front of the eye the vertex numbered `index` is.
    #[inline(always)]
    pub fn depth_of(&self, index: u8) -> ViewLength {
        ViewLength::from_bits(slot(self.slots, index).view[2])
    }

    /// How values spread over it from three of the vertices that it was made from.
    #[inline(always)]
    pub fn mapping(&self, basis: [u8; 3], lens: &Lens) -> Mapping {
        Mapping::new(self, &basis.map(|index| slot(self.slots, index)), lens)
    }
}
