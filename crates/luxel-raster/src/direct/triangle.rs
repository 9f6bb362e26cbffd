//! A small triangle on the screen, and how values spread over it if there is no perspective.

use luxel_math::{divide, divide_signed};

use crate::geometry::{Ramp, follow, weighted};
use crate::visibility::{KNEE, UNSTORED_BITS};
use crate::{Extent, Vertex};

/// Each method fills in some of it, in their order. They are small functions with few arguments,
/// so that a Cortex-M0+ can keep their values in registers.
#[derive(Debug, Default)]
#[repr(C)]
pub(super) struct Triangle {
    /// From the first corner to the other two, in subpixels.
    sides: [[i32; 2]; 2],
    /// Twice the signed area, in subpixels.
    area: i32,
    /// The longer side of the box round it.
    pub pixels: u32,
    /// Of each corner, as it is stored but with [`Triangle::NEARNESS_BITS`] fractional bits.
    pub nearness: [i32; 3],
    /// The least of those, and how much more the greatest is.
    least: u32,
    rise: u32,
    /// Its lines in the window.
    pub top: usize,
    pub bottom: usize,
    /// How much the second and the third corner count, from the pixel that holds the first.
    fine: [Ramp; 2],
    coarse: [Ramp; 2],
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
    pub const MOST_PIXELS: u32 = 64;
    pub const NEARNESS_BITS: u32 = 2;
    /// The fractional bits that each kind of ramp adds to its corners' values.
    pub const FINE_BITS: u32 = 22;
    pub const COARSE_BITS: u32 = 15;

    /// Whether it has an area, whose sign is not `unwanted_sign`.
    #[inline(always)]
    pub fn faces(&mut self, a: &Vertex, b: &Vertex, c: &Vertex, unwanted_sign: i32) -> bool {
        self.set_sides(a, b, c);
        self.area != 0 && self.area * unwanted_sign <= 0
    }

    #[inline(never)]
    fn set_sides(&mut self, a: &Vertex, b: &Vertex, c: &Vertex) {
        let [second, third] = [b, c].map(|corner| [corner.x - a.x, corner.y - a.y]);
        self.sides = [second, third];
        self.area = second[0] * third[1] - third[0] * second[1];
        let length = |axis: usize| {
            let (least, most) = range([0, second[axis], third[axis]]);
            most - least
        };
        self.pixels = length(0).max(length(1)) as u32 >> 4;
    }

    /// Returns whether ramps can follow it. They cannot if it is so thin that rounding its edges
    /// would take light out of its range, or so near that depth is stored in coarser steps.
    #[inline(never)]
    pub fn measure(&mut self, a: &Vertex, b: &Vertex, c: &Vertex) -> bool {
        if self.area.unsigned_abs() < 8 * (self.pixels + 2).pow(2) {
            return false;
        }
        let nearness = |corner: &Vertex| divide(1 << 31, corner.view[2] as u32) as i32;
        self.nearness = [nearness(a), nearness(b), nearness(c)];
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

    /// Writes its extent on each of its lines.
    #[inline(always)]
    pub fn scan(&mut self, extents: &mut [Extent], [a, b, c]: [&Vertex; 3]) {
        let (top, next, last) = match () {
            () if a.y <= b.y && a.y <= c.y => (a, b, c),
            () if b.y <= c.y => (b, c, a),
            () => (c, a, b),
        };
        let (middle, bottom, bends_right) = match next.y <= last.y {
            true => (next, last, self.area > 0),
            false => (last, next, self.area < 0),
        };
        (self.top, self.bottom) = (top.line(), bottom.line());
        if bends_right {
            write_edge::<0>(extents, top, bottom);
            write_edge::<1>(extents, top, middle);
            write_edge::<1>(extents, middle, bottom);
        } else {
            write_edge::<1>(extents, top, bottom);
            write_edge::<0>(extents, top, middle);
            write_edge::<0>(extents, middle, bottom);
        }
    }

    /// Works out the shares of the corners, of which `first` is the first.
    #[inline(never)]
    pub fn share_out(&mut self, first: &Vertex) {
        self.to_start = [-(first.x >> 4), self.top as i32 - (first.y >> 4)];
        let to_centre = [8 - (first.x & 15), 8 - (first.y & 15)];
        let inverse = divide_signed(i32::MAX, self.area);
        for (corner, inverse) in [(0, inverse), (1, -inverse)] {
            let [x, y] = self.sides[1 - corner];
            let step = |side: i32| (side * inverse) >> (31 - Self::FINE_BITS - 4);
            let (along, across) = (step(y), step(-x));
            let share = Ramp { origin: weighted([along, across], to_centre) >> 4, along, across };
            self.fine[corner] = share;
            self.coarse[corner] = share.rounded(Self::FINE_BITS - Self::COARSE_BITS);
        }
    }

    /// What has these values at the corners. It counts from the pixel that holds the first.
    #[inline(always)]
    pub fn fine_ramp(&self, values: [i32; 3]) -> Ramp {
        ramp(&self.fine, Self::FINE_BITS, values)
    }

    /// The same, for larger values.
    #[inline(always)]
    pub fn coarse_ramp(&self, values: [i32; 3]) -> Ramp {
        ramp(&self.coarse, Self::COARSE_BITS, values)
    }

    /// The value of such a ramp at pixel 0 of the top line.
    #[inline(always)]
    pub fn at_start(&self, ramp: &Ramp) -> i32 {
        ramp.at(self.to_start[0], self.to_start[1])
    }
}

#[inline(always)]
fn ramp([second, third]: &[Ramp; 2], bits: u32, [a, b, c]: [i32; 3]) -> Ramp {
    let rises = [b - a, c - a];
    Ramp {
        origin: (a << bits).wrapping_add(weighted(rises, [second.origin, third.origin])),
        along: weighted(rises, [second.along, third.along]),
        across: weighted(rises, [second.across, third.across]),
    }
}

#[inline(never)]
fn write_edge<const SIDE: usize>(extents: &mut [Extent], top: &Vertex, bottom: &Vertex) {
    follow(top, bottom, extents, |extent, x| extent.0[SIDE] = x);
}

impl Ramp {
    /// The same with `fewer` fractional bits.
    #[inline(always)]
    pub(super) fn rounded(self, fewer: u32) -> Self {
        let round = |value: i32| ((value >> (fewer - 1)) + 1) >> 1;
        Self { origin: round(self.origin), along: round(self.along), across: round(self.across) }
    }
}
