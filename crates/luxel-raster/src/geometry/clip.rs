//! Cutting a polygon at the guard band, the near plane and a mirror's plane.
//!
//! Two polygons that share an edge cut it at the same points, because the sides come in one order
//! and an edge is always followed from inside to outside.

use luxel_math::divide;

use super::lens::{Lens, NEAR};
use super::vertex::{SLOTS, Slots, Vertex, beyond, slot, slot_mut};

/// The most corners that a polygon has before it is cut.
pub(crate) const MAX_CORNERS: usize = 16;

/// The last slots hold the corners that cutting makes: two for each of six sides, and more where
/// rounding has dented the polygon.
pub(crate) const CUT_SLOTS: usize = 28;

/// Room for the numbers of a cut polygon's corners.
pub(crate) type List = [u8; 32];

/// The corners of what is inside every side, in one of `lists`. `any` is the sum of the sides that
/// some corner is beyond. `None` if nothing is left in the window.
#[inline(never)]
pub(crate) fn cut<'a>(
    slots: &mut Slots,
    [first, second]: &'a mut [List; 2],
    corners: &[u8],
    mut any: u32,
    lens: &Lens,
) -> Option<&'a [u8]> {
    if any == Vertex::MISSING {
        return None;
    }
    let (mut list, mut spare) = (first, second);
    let (mut length, mut free) = (0, (SLOTS - CUT_SLOTS) as u8);
    while any & beyond::CLIPPED != 0 {
        let side = any.isolate_lowest_one();
        let polygon = if length == 0 { corners } else { list.get(..length)? };
        let mut previous = *polygon.last()?;
        let mut all = u32::MAX;
        (length, any) = (0, 0);
        for &index in polygon {
            let code = slot(slots, index).code;
            if (code ^ slot(slots, previous).code) & side != 0 {
                if usize::from(free) == SLOTS {
                    return None;
                }
                let ends = if code & side == 0 { [index, previous] } else { [previous, index] };
                let view = crossing(slot(slots, ends[0]), slot(slots, ends[1]), side, lens);
                let code = place_crossing(slot_mut(slots, free), &view, side, lens);
                *spare.get_mut(length)? = free;
                (all, any, length, free) = (all & code, any | code, length + 1, free + 1);
            }
            if code & side == 0 {
                *spare.get_mut(length)? = index;
                (all, any, length) = (all & code, any | code, length + 1);
            }
            previous = index;
        }
        if all & beyond::ANY != 0 {
            return None;
        }
        core::mem::swap(&mut list, &mut spare);
    }
    list.get(..length)
}

/// How far inside `side` a vertex is.
#[inline(always)]
fn height(vertex: &Vertex, side: u32, lens: &Lens) -> i32 {
    let [x, y, z] = vertex.view;
    if side < beyond::NEAR {
        let offset = if side < beyond::GUARD[2] { y } else { x };
        if side & (beyond::GUARD[0] | beyond::GUARD[2]) != 0 { z - offset } else { z + offset }
    } else if side == beyond::NEAR {
        z - NEAR.to_bits()
    } else {
        lens.plane.as_ref().map_or(0, |plane| plane.height_of(&vertex.view))
    }
}

#[inline(never)]
fn crossing(inside: &Vertex, outside: &Vertex, side: u32, lens: &Lens) -> [i32; 3] {
    // Rounding can leave an earlier crossing a little outside.
    let mut part = height(inside, side, lens).max(0) as u32;
    let mut whole = part + height(outside, side, lens).unsigned_abs().max(1);
    while whole >> 20 != 0 {
        (part, whole) = (part >> 2, whole >> 2);
    }
    // Long division in two steps gives 24 bits, enough for the longest edge.
    let high = divide(part << 12, whole);
    let low = divide(((part << 12) - high * whole) << 12, whole);
    let (high, low) = (high as i32, low as i32);
    let along = |axis: usize| {
        let way = outside.view[axis] - inside.view[axis];
        let (coarse, fine) = (way >> 12, way & 0xfff);
        inside.view[axis] + coarse * high + ((coarse * low + fine * high + 0xfff) >> 12)
    };
    [along(0), along(1), along(2)]
}

/// Projects a point on `side`, which counts as inside that and every earlier side. Returns its code.
#[inline(always)]
fn place_crossing(vertex: &mut Vertex, view: &[i32; 3], side: u32, lens: &Lens) -> u32 {
    let settled = 2 * side - 1;
    vertex.view = *view;
    if side < beyond::NEAR {
        let z = view[2];
        let offset = if side & (beyond::GUARD[0] | beyond::GUARD[2]) != 0 { z } else { -z };
        vertex.view[usize::from(side < beyond::GUARD[2])] = offset;
    }
    vertex.project(lens);
    let outside = vertex.code & beyond::UNPROJECTED;
    if outside != 0 && outside <= settled {
        // Only rounding keeps it from having a place on the screen.
        let [x, y, z] = vertex.view;
        let z = z.max(NEAR.to_bits());
        vertex.view = [x.max(-z).min(z), y.max(-z).min(z), z];
        vertex.project(lens);
    }
    vertex.code &= !settled;
    vertex.code
}
