//! Where the ray through each pixel meets a polygon's plane.

use luxel_math::divide;

use super::Place;
use super::ramp::{Ramp, weighted};

/// Each of a plane's two coordinates is a [`Ramp`] times depth, which is one over a third.
#[derive(Clone, Copy, Debug)]
#[repr(C)] // What is read most comes first, where one instruction reaches it.
pub(crate) struct Rays {
    /// Nearness is held above this, for pixels beyond the horizon.
    pub least: i32,
    /// Depth is `dividend` over nearness shifted right by `nearness_shift`.
    pub dividend: u32,
    pub nearness_shift: u32,
    /// Nearness, then the two coordinates over depth.
    pub ramps: [Ramp; 3],
}

/// The values of [`Rays::ramps`] at the start of a line.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Row([i32; 3]);

impl Rays {
    /// The fractional bits of a coordinate over depth.
    pub const BITS: u32 = 12;

    #[inline(always)]
    pub fn row(&self, line: i32) -> Row {
        let [nearness, first, second] = &self.ramps;
        Row([nearness.at(0, line), first.at(0, line), second.at(0, line)])
    }

    /// The nearness of the pixel `x` of `row`.
    #[inline(always)]
    pub fn nearness(&self, row: &Row, x: i32) -> i32 {
        row.0[0].wrapping_add(self.ramps[0].along.wrapping_mul(x)).max(self.least)
    }

    /// Where that pixel lies. It may be a little outside the polygon.
    #[inline(always)]
    pub fn place(&self, row: &Row, x: i32) -> Place {
        let at = |ramp: usize| row.0[ramp].wrapping_add(self.ramps[ramp].along.wrapping_mul(x));
        let nearness = self.nearness(row, x) as u32;
        let depth = divide(self.dividend, nearness >> self.nearness_shift) as i32;
        Place(depth.wrapping_mul(at(1)) >> Self::BITS, depth.wrapping_mul(at(2)) >> Self::BITS)
    }

    /// Moves every ray by so many 16ths of a pixel, along and across the lines.
    #[inline(always)]
    pub fn nudge(&mut self, way: [i32; 2]) {
        let [nearness, first, second] = &mut self.ramps;
        let change = weighted([nearness.along >> 4, nearness.across >> 4], way);
        nearness.origin = nearness.origin.wrapping_add(change);
        for ramp in [first, second] {
            ramp.origin = ramp.origin.wrapping_add(weighted([ramp.along, ramp.across], way) >> 4);
        }
    }
}
