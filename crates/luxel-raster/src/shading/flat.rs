//! Filling a small polygon as one cell, straight from its corners.

use super::cell::{Cell, Lane};
use super::cutter::{Cells, Sink};
use super::exposure::{GAIN_BITS, is_bright};
use super::kernel::Kind;
use super::strip::Strip;
use super::{Blend, Canvas, Gain, Ink, Scratch, Shape};
use crate::geometry::{Shares, weighted};
use crate::{Corners, Value};

/// The shares of a polygon's second and third corners over a cell, with
/// [`Shares::SCREEN_BITS`] fractional bits.
struct Slopes {
    origin: [i32; 2],
    along: [i32; 2],
    across: [i32; 2],
    /// The steps from the cell's first pair to its last, and from its first line to its last.
    size: [i32; 2],
}

impl Slopes {
    /// `rises` have given up the bits that the shares bring.
    #[inline(always)]
    fn lane(&self, first: i32, rises: [i32; 2]) -> Lane {
        Lane {
            along: weighted(rises, self.along),
            twist: 0,
            origin: first.wrapping_add(weighted(rises, self.origin)),
            across: weighted(rises, self.across),
        }
    }

    #[inline(never)]
    fn spread_coordinate(&self, lane: &mut Lane, [a, b, c]: &Corners) {
        const MORE_BITS: u32 = Value::FRAC_NBITS - Gain::FRAC_NBITS;
        let rise = |to: &Gain| to.wrapping_sub(*a).to_bits() >> (Shares::SCREEN_BITS - MORE_BITS);
        *lane = self.lane(a.to_bits() << MORE_BITS, [rise(b), rise(c)]);
    }

    /// Returns the most that the gain reaches in the cell, or something negative if it leaves its range.
    #[inline(never)]
    fn spread_gain(&self, lane: &mut Lane, a: i32, b: i32, c: i32) -> i32 {
        let rise = |to: i32| (to - a) << (Lane::MORE_GAIN_BITS - Shares::SCREEN_BITS);
        let Lane { along, origin, across, .. } =
            self.lane(a << Lane::MORE_GAIN_BITS, [rise(b), rise(c)]);
        // To the middle of the pair, and a pair at a time.
        *lane =
            Lane { along: along << 1, twist: 0, origin: origin.wrapping_add(along >> 1), across };
        // From the cell's middle to a corner. Giving up low bits first keeps this from overflowing.
        const KEPT: u32 = 8;
        let half =
            |step: i32, steps: i32| (step >> (Lane::MORE_GAIN_BITS - KEPT)) * steps.min(1 << 10);
        let [along, across] = [half(along, self.size[0]), half(across >> 1, self.size[1])];
        let middle = ((lane.origin >> (Lane::MORE_GAIN_BITS - KEPT)) + along + across) >> KEPT;
        // Rounding hides up to two, unless the gain is even.
        let reach = ((along.abs() + across.abs()) >> KEPT) + 2 * i32::from(a != b || a != c);
        if middle < reach { i32::MIN } else { middle + reach }
    }
}

impl Canvas<'_> {
    /// Takes the gains from the scratch, and tells whether it could. It cannot if the shape is too
    /// large, or has light that would leave its range in the corners of the cell.
    #[inline(never)]
    pub(super) fn paint_flat(
        &mut self,
        ink: &Ink,
        shape: &Shape,
        uv: &[Corners; 2],
        shares: &Shares,
    ) -> bool {
        let mut rest = shape.spans;
        let Some(strip) = &Strip::take(&mut rest, usize::MAX >> 1) else { return true };
        let (bounds, [second, third]) = (strip.bounds(), &shares.on_screen);
        let (start, last) = (bounds.left >> 1, (bounds.right - 1) >> 1);
        if !rest.is_empty() || (last - start) as usize >= Cell::MAX_PAIRS {
            return false;
        }
        let slopes = &Slopes {
            origin: [second.at(2 * start, bounds.top), third.at(2 * start, bounds.top)],
            along: [second.along, third.along],
            across: [second.across, third.across],
            size: [last - start, bounds.bottom - 1 - bounds.top],
        };
        let Some(bits) = self.scratch.spread_gains(ink, slopes) else { return false };
        let (mut filler, Cells { cells: [cell, ..], .. }) = self.filler(ink, shape.mapping);
        (cell.start, cell.end) = (start as u32, last as u32 + 1);
        slopes.spread_coordinate(&mut cell.lanes[Lane::U], &uv[0]);
        slopes.spread_coordinate(&mut cell.lanes[Lane::V], &uv[1]);
        filler.take(
            strip,
            core::slice::from_mut(cell),
            Kind { is_bright: is_bright(bits), is_flat: true },
        );
        true
    }
}

impl Scratch {
    /// Fills in the gains of the first cell. Returns them as [`is_bright`] takes.
    #[inline(always)]
    fn spread_gains(&mut self, ink: &Ink, slopes: &Slopes) -> Option<i32> {
        let ([a, b, c], [Cell { lanes, .. }, ..]) = (&self.corners, &mut self.cells.cells);
        let mut spread =
            |index: usize| slopes.spread_gain(&mut lanes[index], a[index], b[index], c[index]);
        let bits = ink.exposure.headroom.bits([
            spread(Lane::RED),
            spread(Lane::GREEN),
            spread(Lane::BLUE),
        ]);
        let is_opacity_in_range =
            ink.brush.blend != Blend::Over || spread(Lane::OPACITY) as u32 <= 1 << GAIN_BITS;
        (bits >> (GAIN_BITS + 1) == 0 && is_opacity_in_range).then_some(bits)
    }
}
