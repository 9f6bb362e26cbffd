//! Walking a polygon's edges down the lines.
//!
//! A pixel belongs to a polygon if its centre is inside, or on a top or left edge. An edge is
//! always walked from its top, so the polygons on its two sides agree about every pixel.

use luxel_math::divide_signed;

use super::lens::Rect;
use super::vertex::{Slots, Vertex, slot};
use crate::Extent;

/// Writes where each line of `bounds` enters and leaves the polygon. `extents` starts at line 0.
#[inline(always)]
pub(crate) fn walk(
    slots: &Slots,
    corners: &[u8],
    clockwise: bool,
    bounds: &Rect,
    extents: &mut [Extent],
) {
    let Some(&last) = corners.last() else { return };
    let (mut previous, mut lines) = (slot(slots, last), 2 * (bounds.top - bounds.bottom));
    let mut sides = Sides { extents, clockwise };
    for &index in corners {
        let corner = slot(slots, index);
        if corner.line() != previous.line() {
            lines += sides.write(previous, corner);
        }
        previous = corner;
    }
    if lines != 0 {
        walk_dented(slots, corners, sides.extents, bounds);
    }
}

struct Sides<'a> {
    extents: &'a mut [Extent],
    clockwise: bool,
}

impl Sides<'_> {
    /// Returns how many lines the edge crosses.
    #[inline(never)]
    fn write(&mut self, from: &Vertex, to: &Vertex) -> i32 {
        let (top, bottom, side) = match from.y < to.y {
            true => (from, to, self.clockwise),
            false => (to, from, !self.clockwise),
        };
        if side {
            follow(top, bottom, self.extents, |extent, x| extent.0[1] = x);
        } else {
            follow(top, bottom, self.extents, |extent, x| extent.0[0] = x);
        }
        bottom.line() as i32 - top.line() as i32
    }
}

/// Rounding can dent an edge so that a line crosses it twice. Taking the outermost crossings
/// leaves no crack.
#[cold]
#[inline(never)]
fn walk_dented(slots: &Slots, corners: &[u8], extents: &mut [Extent], bounds: &Rect) {
    let Some(&last) = corners.last() else { return };
    for extent in extents.get_mut(bounds.top as usize..bounds.bottom as usize).unwrap_or_default() {
        *extent = Extent([i16::MAX, i16::MIN]);
        luxel_math::keep_rolled();
    }
    let mut previous = slot(slots, last);
    for &index in corners {
        let corner = slot(slots, index);
        let (top, bottom) =
            if corner.y > previous.y { (previous, corner) } else { (corner, previous) };
        previous = corner;
        follow(top, bottom, extents, |Extent([start, end]), x| {
            (*start, *end) = (x.min(*start), x.max(*end));
        });
    }
}

/// Calls `visit` with each line that an edge crosses, and the first pixel after it there.
#[inline(always)]
fn follow(top: &Vertex, bottom: &Vertex, extents: &mut [Extent], visit: impl Fn(&mut Extent, i16)) {
    let first = top.line();
    let Some(extents @ [_, ..]) = extents.get_mut(first..bottom.line()) else { return };
    let (mut x, step) = crossing(top, bottom);
    for extent in extents {
        visit(extent, (x >> 16) as i16);
        x = x.wrapping_add(step);
    }
}

/// The first pixel after an edge on its first line, and what each line adds. Both have 16
/// fractional bits.
#[inline(always)]
pub(crate) fn crossing(top: &Vertex, bottom: &Vertex) -> (i32, i32) {
    let step = divide_signed((bottom.x - top.x) << 16, bottom.y - top.y);
    let to_first = step.wrapping_mul(top.line() as i32 * 16 + 8 - top.y) >> 4;
    ((top.x << 12) + to_first + 0x7fff, step)
}
