//! A rectangle of pixels over which everything changes bilinearly.

use luxel_math::{divide, keep_rolled};
use zerocopy::{FromBytes, IntoBytes, KnownLayout};

/// One value over a cell. It steps once a line across the cell. Along it a gain steps once a pair
/// of pixels, and a texture coordinate once a pixel.
#[derive(Clone, Copy, Debug, Default, FromBytes, IntoBytes, KnownLayout)]
#[repr(C)]
pub(crate) struct Lane {
    pub along: i32,
    /// What each line adds to `along`.
    pub twist: i32,
    pub origin: i32,
    pub across: i32,
}

impl Lane {
    // The gains are below 2, and the texture's coordinates are the bits of `Value`s.
    pub const RED: usize = 0;
    pub const GREEN: usize = 1;
    pub const BLUE: usize = 2;
    pub const U: usize = 3;
    pub const V: usize = 4;
    pub const OPACITY: usize = 5;

    /// A lane holds a gain with this many more fractional bits than a [`Knot`] does.
    pub const MORE_GAIN_BITS: u32 = 20;

    /// Its step along the line `down` from the cell's first.
    #[inline(always)]
    pub fn step(&self, down: i32) -> i32 {
        self.along.wrapping_add(self.twist.wrapping_mul(down))
    }

    /// Its value at the start of that line.
    #[inline(always)]
    pub fn start(&self, down: i32) -> i32 {
        self.origin.wrapping_add(self.across.wrapping_mul(down))
    }
}

/// One step's part of the way across a cell, rounded down.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Share(i32);

impl Share {
    const BITS: u32 = 13;

    pub const WHOLE: Self = Self(1 << Self::BITS);

    #[inline(always)]
    pub fn one_of(steps: i32) -> Self {
        Self(divide(1 << Self::BITS, steps as u32) as i32)
    }
}

/// Each lane's value at a corner of a cell, in the middle of a pair of pixels. Stretching a
/// cell moves the texture coordinates of its knots back to the first pixel.
pub(crate) type Knot = [i32; 6];

/// The knots on a cell's first and last lines, at one of its ends.
pub(crate) type Side = [Knot; 2];

/// How a cell lies between its sides.
pub(crate) struct Stretching {
    pub along: Share,
    pub across: Share,
    /// How many of its lanes are wanted: 1, 5 or 6.
    pub lanes: usize,
    /// Whether its left side has not been the right of another.
    pub is_first: bool,
}

/// The chips' kernels know this layout.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, KnownLayout)]
#[repr(C)]
pub(crate) struct Cell {
    /// In pairs of pixels. Each cell of a strip starts where the one before it ends.
    pub end: u32,
    pub start: u32,
    /// How a chip's interpolator finds the texels of its level.
    pub sampler: [u32; 3],
    pub lanes: [Lane; 6],
}

impl Cell {
    /// No cell has more pairs of pixels.
    pub const MAX_PAIRS: usize = 50;

    /// Stretches its lanes between two sides. The shares are rounded down, and a gain starts half a
    /// step up for the rounding of its twist, so it cannot leave its range.
    #[inline(never)]
    pub fn stretch(&mut self, left: &mut Side, right: &mut Side, stretching: &Stretching) {
        let &Stretching { along, across, lanes: count, is_first } = stretching;
        let mut gain = |index: usize| {
            const SPARE: u32 = Lane::MORE_GAIN_BITS - Share::BITS;
            let (lane, first) = (&mut self.lanes[index], left[0][index]);
            let (down, upper) = (left[1][index] - first, right[0][index] - first);
            lane.origin = (2 * first + 1) << (Lane::MORE_GAIN_BITS - 1);
            lane.across = (down * across.0) << SPARE;
            lane.along = (upper * along.0) << SPARE;
            let twist = (right[1][index] - first - down - upper) * along.0;
            lane.twist = (twist >> (Share::BITS - SPARE)).wrapping_mul(across.0);
            keep_rolled();
        };
        // Spelt out, so that every offset is a constant.
        gain(Lane::RED);
        if count == 1 {
            return;
        }
        gain(Lane::GREEN);
        gain(Lane::BLUE);
        if count > Lane::OPACITY {
            gain(Lane::OPACITY);
        }
        let mut coordinate = |index: usize| {
            let step = |from: i32, to: i32| (to.wrapping_sub(from) >> (Share::BITS + 1)) * along.0;
            let half_pixel = step(left[0][index], right[0][index]) >> 1;
            let go_back = |[upper, lower]: &mut Side| {
                upper[index] = upper[index].wrapping_sub(half_pixel);
                lower[index] = lower[index].wrapping_sub(half_pixel);
            };
            go_back(right);
            if is_first {
                go_back(left);
            }
            keep_rolled();
            let (first, below) = (left[0][index], left[1][index]);
            let (upper, lower) = (step(first, right[0][index]), step(below, right[1][index]));
            self.lanes[index] = Lane {
                along: upper,
                twist: (lower.wrapping_sub(upper) >> 7).wrapping_mul(across.0) >> (Share::BITS - 7),
                origin: first,
                across: (below.wrapping_sub(first) >> Share::BITS).wrapping_mul(across.0),
            };
            keep_rolled();
        };
        coordinate(Lane::U);
        coordinate(Lane::V);
    }
}
