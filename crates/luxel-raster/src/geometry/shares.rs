//! A small polygon's plane, found on the screen. That is quicker than finding it in view space.

use luxel_math::{divide, divide_signed};

use super::ramp::{Ramp, weighted};
use super::rays::Rays;
use super::vertex::Vertex;

/// How much the second and the third of three corners count at each pixel.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shares {
    /// As if there were no perspective, with [`Shares::SCREEN_BITS`] fractional bits.
    pub on_screen: [Ramp; 2],
    /// The nearness of each corner, with [`Shares::DROPPED_BITS`] fewer bits than a plane has.
    corners: [i32; 3],
    /// From the first corner to the centre of the band's first pixel, in subpixels.
    to_first_pixel: [i32; 2],
    /// Whether perspective is too slight to heed.
    pub is_flat: bool,
}

impl Shares {
    pub const SCREEN_BITS: u32 = 15;
    /// The fractional bits of a share as a [`Place`](super::Place) holds it.
    pub const BITS: u32 = Self::SCREEN_BITS + Self::DEPTH_BITS - Rays::BITS;
    /// The fractional bits of a depth, as a multiple of the first corner's.
    const DEPTH_BITS: u32 = 10;
    const DROPPED_BITS: u32 = 10;

    /// The corners' mean everywhere.
    pub const EVEN: Self = Self {
        on_screen: [Ramp::level((1 << Self::SCREEN_BITS) / 3); 2],
        corners: [1; 3],
        to_first_pixel: [0; 2],
        is_flat: true,
    };

    /// `area` is twice that of the corners, in subpixels, and no side is longer than half of it.
    /// Also returns the plane's nearness.
    #[inline(always)]
    pub fn new([a, b, c]: [&Vertex; 3], area: i32, is_flat: bool) -> (Ramp, Self) {
        let inverse = divide_signed(i32::MAX, area);
        let to_first_pixel = [8 - a.x, 8 - a.y];
        let share = |along: i32, across: i32| {
            let step = |side: i32| (side * inverse) >> (31 - Self::SCREEN_BITS - 4);
            from_first_corner([step(along), step(across)], to_first_pixel)
        };
        let on_screen = [share(c.y - a.y, a.x - c.x), share(a.y - b.y, b.x - a.x)];
        let nearness = |corner: &Vertex| divide(1 << 31, corner.view[2] as u32) as i32;
        let corners = [nearness(a), nearness(b), nearness(c)];

        // Large rises give up their low bits before they are multiplied, and small ones after.
        const EXCESS: u32 = Shares::SCREEN_BITS - Shares::DROPPED_BITS + 4;
        let (mut rises, mut excess) = ([corners[1] - corners[0], corners[2] - corners[0]], EXCESS);
        if (rises[0].unsigned_abs() | rises[1].unsigned_abs()) >> 12 != 0 {
            (rises, excess) = ([rises[0] >> 4, rises[1] >> 4], EXCESS - 4);
        }
        let [second, third] = &on_screen;
        let per_subpixel = [
            weighted(rises, [second.along, third.along]) >> excess,
            weighted(rises, [second.across, third.across]) >> excess,
        ];
        let ramp = Ramp {
            origin: (corners[0] << Self::DROPPED_BITS)
                .wrapping_add(weighted(per_subpixel, to_first_pixel)),
            along: per_subpixel[0] << 4,
            across: per_subpixel[1] << 4,
        };
        (ramp, Self { on_screen, corners, to_first_pixel, is_flat })
    }

    /// With no perspective.
    #[inline(always)]
    pub fn flat_rays(&self, nearness: i32) -> Rays {
        let ([second, third], nearness) = (self.on_screen, nearness.max(1 << 12));
        let ramps = [Ramp::level(nearness), second, third];
        let dividend = (nearness as u32 >> 12) << Self::DEPTH_BITS;
        Rays { least: nearness, dividend, nearness_shift: 12, ramps }
    }

    /// With the perspective of `nearness`, for corners of which none is twice as far as another.
    #[inline(always)]
    pub fn rays(&self, nearness: Ramp, least: i32) -> Rays {
        const WEIGHT_BITS: u32 = 11;
        let weighed = |corner: usize| {
            let weight =
                divide((self.corners[corner] << WEIGHT_BITS) as u32, self.corners[0] as u32);
            let times = |step: i32| step.wrapping_mul(weight as i32) >> WEIGHT_BITS;
            let Ramp { along, across, .. } = self.on_screen[corner - 1];
            from_first_corner([times(along), times(across)], self.to_first_pixel)
        };
        Rays {
            least,
            dividend: (self.corners[0] as u32) << (Self::DEPTH_BITS + 4),
            nearness_shift: Self::DROPPED_BITS - 4,
            ramps: [nearness, weighed(1), weighed(2)],
        }
    }
}

/// The ramp with these steps that is zero at the first corner.
#[inline(always)]
fn from_first_corner([along, across]: [i32; 2], to_first_pixel: [i32; 2]) -> Ramp {
    Ramp { origin: weighted([along, across], to_first_pixel) >> 4, along, across }
}
