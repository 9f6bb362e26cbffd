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
    /// Of each corner, as it is stored but with [`Triangle::NEARNESS_BITS`] fractional bits.
    pub nearness: [i32; 3],
    /// The least of those, and how much more the greatest is.
    least: u32,
    rise: u32,
    /// How much the second and the third corner count, from the pixel that holds the first.
    shares: [Ramp; 2],
    /// From that pixel to the start of the top line.
    to_start: [i32; 2],
}

/// The least and the greatest.
#[inline(always)]
pub(super) fn range([a, b, c]: [i32; 3]) -> (i32, i32) {
    let (low, high) = if a <= b { (a, b) } else { (b, a) };
    if c < low { (c, high) } else { (low, high.max(c)) }
}

impl Triangle {
    /// Over this many, rounding moves a value by less than 1/256 of its range.
    pub const MOST_PIXELS: u32 = 48;
    pub const NEARNESS_BITS: u32 = 2;
    /// The fractional bits that a ramp adds to its corners' values.
    pub const SHARE_BITS: u32 = 15;

    /// Finds its area and its size.
    #[inline(always)]
    pub fn measure(&mut self, [a, b, c]: &[&Vertex; 3]) {
        let [second, third] = [b, c].map(|corner| [corner.x - a.x, corner.y - a.y]);
        self.sides = [second, third];
        self.area = second[0] * third[1] - third[0] * second[1];
        let length = |axis: usize| {
            let (least, most) = range([second[axis], third[axis], 0]);
            most - least
        };
        self.pixels = length(0).max(length(1)) as u32 >> 4;
    }

    /// Whether it is so thin that rounding its edges could take light out of its range.
    #[inline(always)]
    pub fn is_sliver(&self) -> bool {
        self.area.unsigned_abs() < 8 * (self.pixels + 2).pow(2)
    }

    /// Finds its nearness. Returns whether that changes little, and is stored in even steps.
    #[inline(always)]
    pub fn sound(&mut self, vertices: &[&Vertex; 3]) -> bool {
        self.nearness = vertices.map(|corner| divide(1 << 31, corner.view[2] as u32) as i32);
        let (least, most) = range(self.nearness);
        (self.least, self.rise) = (least as u32, (most - least) as u32);
        most < KNEE >> (UNSTORED_BITS - Self::NEARNESS_BITS) && 4 * self.rise <= self.least
    }

    /// Whether ignoring perspective moves nothing by more than half a pixel. What it moves by is a
    /// quarter of the triangle's length times the change in depth over the depth.
    #[inline(always)]
    pub fn is_flat(&self) -> bool {
        self.rise * self.pixels <= 2 * self.least
    }

    /// Whether it moves nothing by more than two pixels, nor half of one of the `texels` across it.
    #[inline(always)]
    pub fn is_flat_for(&self, texels: u32) -> bool {
        self.rise * self.pixels <= 8 * self.least && self.rise * texels <= 2 * self.least
    }

    /// Finds the shares of its corners, of which `first` is the first. `top` is its first line.
    #[inline(always)]
    pub fn share_out(&mut self, first: &Vertex, top: usize) {
        self.to_start = [-(first.x >> 4), top as i32 - (first.y >> 4)];
        let to_centre = [8 - (first.x & 15), 8 - (first.y & 15)];
        // Over the area, for a pixel instead of a subpixel.
        const EXCESS: u32 = 30 - Triangle::SHARE_BITS - 4;
        let inverse = divide_signed(1 << 30, self.area);
        let share = |along: i32, across: i32| {
            let [along, across] = [along, across].map(|side| rounded(side * inverse, EXCESS));
            Ramp { origin: weighted([along, across], to_centre) >> 4, along, across }
        };
        let [second, third] = &self.sides;
        self.shares[0] = share(third[1], -third[0]);
        self.shares[1] = share(-second[1], second[0]);
    }

    /// What has these values at the corners. It counts from the pixel that holds the first.
    #[inline(always)]
    pub fn ramp(&self, [a, b, c]: [i32; 3]) -> Ramp {
        let (rises, [second, third]) = ([b - a, c - a], &self.shares);
        let origin = weighted(rises, [second.origin, third.origin]);
        Ramp {
            origin: origin.wrapping_add(a << Self::SHARE_BITS),
            along: weighted(rises, [second.along, third.along]),
            across: weighted(rises, [second.across, third.across]),
        }
    }

    /// The value of such a ramp at pixel 0 of the top line.
    #[inline(always)]
    pub fn at_start(&self, ramp: &Ramp) -> i32 {
        ramp.at(self.to_start[0], self.to_start[1])
    }
}

/// `value` with `fewer` fractional bits.
#[inline(always)]
pub(super) fn rounded(value: i32, fewer: u32) -> i32 {
    value.wrapping_add(1 << (fewer - 1)) >> fewer
}
