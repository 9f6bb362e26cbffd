//! Filling a small polygon as one cell, straight from its corners.

use super::cell::{Cell, Knot, Lane};
use super::cutter::Cells;
use super::exposure::{GAIN_BITS, Headroom, is_bright};
use super::kernel::Kind;
use super::strip::Strip;
use super::{Blend, Brush, Canvas, Gain, Shape};
use crate::geometry::{Shares, weighted};
use crate::{Corners, Value};

impl Canvas<'_> {
    /// Tells whether it could. It cannot if the shape has perspective, is too large, or has light
    /// that would leave its range in the corners of the cell.
    #[inline(always)]
    pub(super) fn paint_flat(
        &mut self,
        brush: &Brush,
        shape: &Shape,
        uv: &[Corners; 2],
        [a, b, c]: &[Knot; 3],
        headroom: &Headroom,
    ) -> bool {
        let Some(Shares { on_screen: [second, third], .. }) = shape.mapping.flat() else {
            return false;
        };
        let mut rest = shape.spans;
        let Some(strip) = Strip::take(&mut rest, usize::MAX >> 1) else { return true };
        let bounds = strip.bounds();
        let (start, last) = (bounds.left >> 1, (bounds.right - 1) >> 1);
        if !rest.is_empty() || (last - start) as usize >= Cell::MAX_PAIRS {
            return false;
        }
        let (mut filler, Cells { cells: [cell, ..], .. }) = self.filler(brush, shape.mapping);
        (cell.start, cell.end) = (start as u32, last as u32 + 1);
        let origin = [second.at(2 * start, bounds.top), third.at(2 * start, bounds.top)];
        let spread = |first: i32, rises: [i32; 2]| Lane {
            along: weighted(rises, [second.along, third.along]),
            twist: 0,
            origin: first.wrapping_add(weighted(rises, origin)),
            across: weighted(rises, [second.across, third.across]),
        };
        const MORE_BITS: u32 = Value::FRAC_NBITS - Gain::FRAC_NBITS;
        for (lane, [a, b, c]) in cell.lanes[Lane::U..].iter_mut().zip(uv) {
            let rise =
                |to: &Gain| to.wrapping_sub(*a).to_bits() >> (Shares::SCREEN_BITS - MORE_BITS);
            *lane = spread(a.to_bits() << MORE_BITS, [rise(b), rise(c)]);
        }

        let size = [last - start, bounds.bottom - 1 - bounds.top];
        let mut gain = |index: usize, room: i32| {
            let rise =
                |to: &Knot| (to[index] - a[index]) << (Lane::MORE_GAIN_BITS - Shares::SCREEN_BITS);
            let mut lane = spread(a[index] << Lane::MORE_GAIN_BITS, [rise(b), rise(c)]);
            // To the middle of the pair, and a pair at a time.
            (lane.origin, lane.along) =
                (lane.origin.wrapping_add(lane.along >> 1), lane.along << 1);
            cell.lanes[index] = lane;
            extreme(&lane, size, room) >> Lane::MORE_GAIN_BITS
        };
        let mut bits = 0;
        for index in [Lane::RED, Lane::GREEN, Lane::BLUE] {
            bits |= gain(index, headroom.of_lane(index));
        }
        if bits < 0 || brush.blend == Blend::Over && gain(Lane::OPACITY, 0) as u32 > 1 << GAIN_BITS
        {
            return false;
        }
        let kind = Kind { is_bright: is_bright(bits), is_flat: true };
        filler.fill(&strip, core::slice::from_mut(cell), kind);
        true
    }
}

/// For a lane with no twist in a cell of `size`: the most that it reaches, plus `room`, or
/// something negative if it leaves its range.
#[inline(always)]
fn extreme(lane: &Lane, size: [i32; 2], room: i32) -> i32 {
    let (mut least, mut most) = (lane.origin, lane.origin.wrapping_add(room));
    for change in [lane.along.wrapping_mul(size[0]), lane.across.wrapping_mul(size[1])] {
        let end = if change < 0 { &mut least } else { &mut most };
        *end = end.wrapping_add(change);
    }
    most | least >> 31
}
