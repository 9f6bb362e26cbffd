//! A small triangle on the screen, and how values spread over it if there is no perspective.

use luxel_math::{divide, divide_signed};

use crate::Vertex;
use crate::geometry::{Ramp, weighted};
use crate::visibility::{KNEE, UNSTORED_BITS};

/// Each method fills in some of it, in their order.
#[derive(Debug, Default)]
#[repr(C)]
pub(super) struct Triangle {
    /// Twice the signed area, in subpixels.
    pub area: i32,
    /// The longer side of the box round it.
    pub pixels: u32,
    /// From the first corner to the other two, in subpixels.
    sides: [[i32; 2]; 2],
    /// The nearness of the first corner, and the range of all three.
    nearness: u32,
    rise: u32,
    /// How much the second and the third corner count.
    shares: [Ramp; 2],
}

/// The range of three values, given how much greater two are than the other.
#[inline(always)]
pub(super) fn range(second: i32, third: i32) -> u32 {
    // Going round all three crosses it twice.
    (second.unsigned_abs() + third.unsigned_abs() + (second - third).unsigned_abs()) / 2
}

impl Triangle {
    /// Over this many, rounding moves a value by less than 1/256 of its range.
    pub const MOST_PIXELS: u32 = 48;
    pub const NEARNESS_BITS: u32 = 2;
    /// The fractional bits that a ramp adds to its corners' values.
    pub const SHARE_BITS: u32 = 15;

    /// Finds its area and its size.
    #[cfg_attr(target_has_atomic = "32", inline(always))]
    #[cfg_attr(not(target_has_atomic = "32"), inline(never))]
    pub fn measure(&mut self, [a, b, c]: &[&Vertex; 3]) {
        let (second, third) = ([b.x - a.x, b.y - a.y], [c.x - a.x, c.y - a.y]);
        self.sides = [second, third];
        self.area = second[0] * third[1] - third[0] * second[1];
        self.pixels = range(second[0], third[0]).max(range(second[1], third[1])) >> 4;
    }

    /// Whether it is so thin that rounding its edges could take light out of its range.
    #[inline(always)]
    pub fn is_sliver(&self) -> bool {
        self.area.unsigned_abs() < 8 * (self.pixels + 2).pow(2)
    }

    /// Writes each corner's `nearness`, as it is stored but with [`Triangle::NEARNESS_BITS`]
    /// fractional bits. Returns whether that changes little, and is stored in even steps.
    #[cfg_attr(target_has_atomic = "32", inline(always))]
    #[cfg_attr(not(target_has_atomic = "32"), inline(never))]
    pub fn sound(&mut self, [a, b, c]: &[&Vertex; 3], nearness: &mut [i32; 3]) -> bool {
        const MOST: u32 = KNEE as u32 >> (UNSTORED_BITS - Triangle::NEARNESS_BITS);
        let of = |corner: &Vertex| divide(1 << 31, corner.view[2] as u32) as i32;
        let [a, b, c] = [of(a), of(b), of(c)];
        *nearness = [a, b, c];
        (self.nearness, self.rise) = (a as u32, range(b - a, c - a));
        self.nearness + self.rise < MOST && 4 * self.rise <= self.nearness
    }

    /// Whether ignoring perspective moves nothing by more than half a pixel. What it moves by is a
    /// quarter of the triangle's length times the change in depth over the depth.
    #[inline(always)]
    pub fn is_flat(&self) -> bool {
        self.rise * self.pixels <= 2 * self.nearness
    }

    /// Whether it moves nothing by more than two pixels, nor half of one of the `texels` across it.
    #[inline(always)]
    pub fn is_flat_for(&self, texels: u32) -> bool {
        self.rise * self.pixels <= 8 * self.nearness && self.rise * texels <= 2 * self.nearness
    }

    /// Finds the shares of its corners. They count from the point that is `right` and `down` of the
    /// first corner, in subpixels.
    #[cfg_attr(target_has_atomic = "32", inline(always))]
    #[cfg_attr(not(target_has_atomic = "32"), inline(never))]
    pub fn share_out(&mut self, right: i32, down: i32) {
        // Over the area, for a pixel instead of a subpixel.
        const EXCESS: u32 = 30 - Triangle::SHARE_BITS - 4;
        let inverse = divide_signed(1 << 30, self.area);
        let share = |along: i32, across: i32| {
            let [along, across] = [along, across].map(|side| rounded(side * inverse, EXCESS));
            Ramp { origin: weighted([along, across], [right, down]) >> 4, along, across }
        };
        let [second, third] = &self.sides;
        self.shares[0] = share(third[1], -third[0]);
        self.shares[1] = share(-second[1], second[0]);
    }

    /// Turns the values at its corners into the origin, the step along and the step across of
    /// their ramp.
    #[inline(always)]
    pub fn spread(&self, values: &mut [i32; 3]) {
        let ([a, b, c], [second, third]) = (*values, &self.shares);
        let rises = [b - a, c - a];
        values[0] =
            weighted(rises, [second.origin, third.origin]).wrapping_add(a << Self::SHARE_BITS);
        values[1] = weighted(rises, [second.along, third.along]);
        values[2] = weighted(rises, [second.across, third.across]);
    }
}

/// `value` with `fewer` fractional bits.
#[inline(always)]
pub(super) fn rounded(value: i32, fewer: u32) -> i32 {
    value.wrapping_add(1 << (fewer - 1)) >> fewer
}
