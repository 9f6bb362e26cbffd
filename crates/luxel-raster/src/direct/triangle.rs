//! A small triangle on the screen, and how values spread over it if there is no perspective.

use luxel_math::{divide, divide_signed};

use crate::Vertex;
use crate::geometry::weighted;
use crate::visibility::{KNEE, UNSTORED_BITS};

/// A value at one pixel, what it gains from a pixel to the next, and from a line to the next.
pub(super) type Lane = [i32; 3];

/// How far apart the least and the greatest are.
#[inline(always)]
pub(super) fn range([a, b, c]: [i32; 3]) -> u32 {
    // Going round all three covers it twice.
    ((b - a).unsigned_abs() + (c - a).unsigned_abs() + (b - c).unsigned_abs()) / 2
}

/// `value` with `fewer` fractional bits.
#[inline(always)]
pub(super) fn rounded(value: i32, fewer: u32) -> i32 {
    value.wrapping_add(1 << (fewer - 1)) >> fewer
}

pub(super) struct Triangle {
    /// Twice the signed area, in subpixels.
    pub area: i32,
    /// The longer side of the box round it.
    pub pixels: u32,
    /// From the first corner to the other two, in subpixels.
    sides: [[i32; 2]; 2],
}

impl Triangle {
    /// Over this many, rounding moves a value by less than 1/256 of its range.
    pub const MOST_PIXELS: u32 = 48;

    #[inline(always)]
    pub fn new([a, b, c]: &[&Vertex; 3]) -> Self {
        let (second, third) = ([b.x - a.x, b.y - a.y], [c.x - a.x, c.y - a.y]);
        Self {
            area: second[0] * third[1] - third[0] * second[1],
            pixels: range([0, second[0], third[0]]).max(range([0, second[1], third[1]])) >> 4,
            sides: [second, third],
        }
    }

    /// Whether it is so thin that rounding its edges could take light out of its range.
    #[inline(always)]
    pub fn is_sliver(&self) -> bool {
        self.area.unsigned_abs() < 8 * (self.pixels + 2).pow(2)
    }

    /// Its weights, from the point that is `offset` subpixels from the first corner.
    #[inline(always)]
    pub fn weights(&self, offset: [i32; 2]) -> Weights {
        // Over the area, for a pixel instead of a subpixel.
        const EXCESS: u32 = 30 - Weights::BITS - 4;
        let inverse = divide_signed(1 << 30, self.area);
        let weight = |along: i32, across: i32| {
            let [along, across] = [along, across].map(|side| rounded(side * inverse, EXCESS));
            [weighted([along, across], offset) >> 4, along, across]
        };
        let [second, third] = &self.sides;
        Weights([weight(third[1], -third[0]), weight(-second[1], second[0])])
    }
}

/// How much the second and the third corner count.
pub(super) struct Weights([Lane; 2]);

impl Weights {
    pub const BITS: u32 = 15;

    /// What has these values at the corners, with [`Weights::BITS`] more fractional bits.
    #[inline(always)]
    pub fn spread(&self, [a, b, c]: [i32; 3]) -> Lane {
        let [second, third] = &self.0;
        let part = |at: usize| weighted([b - a, c - a], [second[at], third[at]]);
        [part(0).wrapping_add(a << Self::BITS), part(1), part(2)]
    }
}

/// A triangle's nearness, as it is stored but with [`Nearness::BITS`] fractional bits.
pub(super) struct Nearness {
    pub corners: [i32; 3],
    range: u32,
}

impl Nearness {
    pub const BITS: u32 = 2;

    /// `None` unless it changes little, and is stored in even steps.
    #[inline(always)]
    pub fn of([a, b, c]: &[&Vertex; 3]) -> Option<Self> {
        const MOST: u32 = KNEE as u32 >> (UNSTORED_BITS - Nearness::BITS);
        let at = |corner: &Vertex| divide(1 << 31, corner.view[2] as u32) as i32;
        let corners = [at(a), at(b), at(c)];
        let (first, range) = (corners[0] as u32, range(corners));
        (first + range < MOST && 4 * range <= first).then_some(Self { corners, range })
    }

    /// Whether ignoring perspective moves nothing by more than about `halves` halves of a unit, in
    /// a triangle that is `length` units across. It moves things by up to a quarter of the length,
    /// times the change in depth over the depth.
    #[inline(always)]
    pub fn strays_within(&self, halves: u32, length: u32) -> bool {
        self.range * length <= 2 * halves * self.corners[0] as u32
    }
}
