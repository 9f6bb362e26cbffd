//! Culling, clipping and scanning convex polygons.

use zerocopy::{FromBytes, IntoBytes, KnownLayout};

use super::clip::{self, CUT_SLOTS, MAX_CORNERS};
use super::edges;
use super::lens::{Lens, Rect, ViewLength, ViewPoint};
use super::mapping::{Depths, Footprint, Mapping};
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
pub struct Outline<'a> {
    slots: &'a Slots,
    source: &'a [u8],
    corners: &'a [u8],
    /// Twice the signed area, in subpixels.
    area: i32,
    depths: Depths,
    /// The longer side of the box round all of it, in the window or not.
    pixels_across: u32,
    bounds: Rect,
}

/// The least and the greatest of four. As a function of its own, it needs no stack.
#[inline(never)]
fn range_of_four(a: i32, b: i32, c: i32, d: i32) -> (i32, i32) {
    let (a, b) = if a <= b { (a, b) } else { (b, a) };
    (a.min(c).min(d), b.max(c).max(d))
}

/// A polygon's first four corners, of which a triangle repeats its last, and any others.
struct Ring<'a> {
    four: [&'a Vertex; 4],
    others: &'a [u8],
    slots: &'a Slots,
}

impl<'a> Ring<'a> {
    #[inline(always)]
    fn new(slots: &'a Slots, corners: &'a [u8]) -> Option<Self> {
        let [a, b, c, rest @ ..] = corners else { return None };
        let (d, others) = rest.split_first().unwrap_or((c, rest));
        let four = [slot(slots, *a), slot(slots, *b), slot(slots, *c), slot(slots, *d)];
        Some(Self { four, others, slots })
    }

    /// Twice the signed area, in subpixels.
    #[inline(always)]
    fn area(&self) -> i32 {
        let [a, b, c, mut last] = self.four;
        let mut area = (c.x - a.x) * (last.y - b.y) - (last.x - b.x) * (c.y - a.y);
        for &index in self.others {
            let next = slot(self.slots, index);
            (area, last) = (area.wrapping_add(doubled_area(a, last, next)), next);
        }
        area
    }

    #[inline(always)]
    fn range(&self, part: impl Fn(&Vertex) -> i32) -> (i32, i32) {
        let [a, b, c, d] = self.four;
        let (mut low, mut high) = range_of_four(part(a), part(b), part(c), part(d));
        for &index in self.others {
            let other = part(slot(self.slots, index));
            (low, high) = (low.min(other), high.max(other));
        }
        (low, high)
    }
}

#[inline(always)]
fn doubled_area(a: &Vertex, b: &Vertex, c: &Vertex) -> i32 {
    (b.x - a.x) * (c.y - a.y) - (c.x - a.x) * (b.y - a.y)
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
        mut place: impl FnMut(&mut Vertex, u8),
    ) -> Option<Outline<'a>> {
        let (mut all, mut any) = (u32::MAX, 0);
        for &index in corners {
            let vertex = slot_mut(&mut self.slots, index);
            if vertex.code == Vertex::MISSING {
                place(vertex, index);
            }
            (all, any) = (all & vertex.code, any | vertex.code);
        }
        if all & beyond::ANY != 0 {
            return None;
        }
        let (source, mut corners) = (corners, corners);
        if any & beyond::CLIPPED != 0 {
            if any == Vertex::MISSING {
                return None;
            }
            corners = clip::cut(&mut self.slots, &mut self.cut, corners, any, lens)?;
        } else if all ^ any <= beyond::ANY {
            // It lies between two lines.
            return None;
        }
        let (slots, window) = (&self.slots, lens.window());

        let ring = Ring::new(slots, corners)?;
        let area = ring.area();
        let unwanted = if area > 0 { Facing::Anticlockwise } else { Facing::Clockwise };
        if area == 0 || facing == unwanted {
            return None;
        }
        let (low, high) = ring.range(|corner| corner.x);
        let (left, right) =
            (first_pixel(low).max(window.left), first_pixel(high).min(window.right));
        if left >= right {
            return None;
        }
        let width = high - low;
        let (low, high) = ring.range(|corner| corner.y);
        let (top, bottom) =
            (first_pixel(low).max(window.top), first_pixel(high).min(window.bottom));
        if top >= bottom {
            return None;
        }
        let pixels_across = (width.max(high - low) >> 4) as u32;
        let (nearest, farthest) = ring.range(|corner| corner.view[2]);
        let (depths, bounds) = (Depths { nearest, farthest }, Rect { left, right, top, bottom });
        Some(Outline { slots, source, corners, area, depths, pixels_across, bounds })
    }
}

impl Default for Outliner {
    fn default() -> Self {
        Self::new()
    }
}

impl Outline<'_> {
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

    /// How far in front of the eye the corner at `place` in its list is.
    #[inline(always)]
    pub fn depth_of(&self, place: usize) -> ViewLength {
        ViewLength::from_bits(
            slot(self.slots, self.source.get(place).copied().unwrap_or(0)).view[2],
        )
    }

    /// How values spread over it from the corners at the places `basis` in its list.
    #[inline(never)]
    pub fn mapping(&self, basis: [usize; 3], lens: &Lens) -> Mapping {
        let corner = |place: usize| slot(self.slots, self.source.get(place).copied().unwrap_or(0));
        let basis = [corner(basis[0]), corner(basis[1]), corner(basis[2])];
        let area = self.area.unsigned_abs();
        let footprint = Footprint { across: self.pixels_across, pixels: area >> 9 };
        if core::ptr::eq(self.source, self.corners) {
            let part = doubled_area(basis[0], basis[1], basis[2]);
            // A small part would magnify the rounding of its corners.
            if part.unsigned_abs() > area / 4
                && let Some(mapping) = Mapping::on_screen(basis, part, self.depths, footprint)
            {
                return mapping;
            }
        }
        let corners = basis.map(|corner| &corner.view);
        Mapping::in_perspective(corners, self.depths, footprint, &self.bounds, lens)
    }
}
