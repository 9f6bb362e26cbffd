//! How long the side of a cell may be.

use luxel_math::{divide, divide_signed};
use luxel_texture::Size;

use crate::geometry::Rays;
use crate::{Gradient, Mapping, Place, Span, Value};

/// The longest side, and the shortest that light can ask for, in pixels.
const LONGEST: i32 = 32;
const SHORTEST_FOR_LIGHT: i32 = 8;

/// Keeps [`Limit::length`] from overflowing.
const MOST_CURVE: i32 = (1 << 20) - 1;

/// What, besides perspective, makes cells small.
#[derive(Clone, Copy, Default)]
pub(crate) struct Detail<'a> {
    /// What the light depends on. None of these may change by more than an eighth over a cell.
    pub grain: &'a [Gradient],
    /// The coordinates of a texture that has no smaller levels, and the logarithms of its sides.
    pub unfiltered: Option<(&'a [Gradient; 2], Size)>,
    /// Perspective may be out by 2 to this power half pixels.
    pub stray_log2: u32,
}

/// What shortens cells in one direction.
#[derive(Clone, Copy, Default)]
pub(crate) struct Limit {
    /// The change of nearness for each pixel, over four times the pixels that a cell may stray by.
    /// A side of n pixels strays by n * n / 4 times the relative change.
    curve: i32,
    /// The nearness that each pixel of a side needs. Light changes faster the farther it is.
    grain: i32,
    /// The shortest side that light can ask for.
    shortest: i32,
    /// Where a texture has no smaller levels, a cell may stray by part of a texel instead. This is
    /// the 16ths of a texel in a pixel at some nearness, and that nearness.
    texels: (u32, u32),
}

impl Limit {
    /// The limits along and across the lines, as they are in the middle of `span`.
    #[inline(always)]
    pub fn both(mapping: &Mapping, rays: &Rays, detail: &Detail, span: Span) -> [Self; 2] {
        let looser = u32::from(mapping.footprint.is_thin());
        let limit = |change: i32| {
            let curve = change.unsigned_abs() >> (1 + detail.stray_log2 + 2 * looser);
            let curve = curve.min(MOST_CURVE as u32) as i32;
            Self { curve, shortest: SHORTEST_FOR_LIGHT << looser, ..Self::default() }
        };
        let mut limits = [limit(rays.ramps[0].along), limit(rays.ramps[0].across)];
        let is_divisible = mapping.pixels_across() as i32 >= limits[0].shortest * 3 / 2;
        if is_divisible && !detail.grain.is_empty() || detail.unfiltered.is_some() {
            probe(&mut limits, rays, detail, span, mapping.depth.in_middle_of(span));
        }
        limits
    }

    /// A power of two, in pixels.
    #[inline(always)]
    pub fn length(&self, nearness: i32) -> i32 {
        let curve = if self.texels.0 == 0 { self.curve } else { self.crowded(nearness) };
        let (mut length, mut need) = (LONGEST, curve * LONGEST * LONGEST);
        while nearness < need && length > 2 {
            (length, need) = (length >> 1, need >> 2);
        }
        while nearness < length * self.grain && length > self.shortest {
            length >>= 1;
        }
        length
    }

    /// Texels crowd with the square of the depth.
    #[inline(never)]
    fn crowded(&self, nearness: i32) -> i32 {
        let farther = divide(self.texels.1, nearness as u32 >> 4).min(255);
        let sixteenths = ((self.texels.0 * farther * farther) >> 8).clamp(16, 256);
        ((self.curve * sixteenths as i32) >> 4).min(MOST_CURVE)
    }
}

/// A cell strays from the true perspective to one side only. Moving its corners by this many 16ths
/// of a pixel makes it stray to both, and by less. `change` is that of nearness for each pixel.
#[inline(always)]
pub(crate) fn centring(length: i32, change: i32, nearness: i32) -> i32 {
    divide_signed((change >> 6).wrapping_mul(3 * length * length), nearness >> 6).clamp(-24, 24)
}

#[inline(never)]
fn probe(limits: &mut [Limit; 2], rays: &Rays, detail: &Detail, span: Span, nearness: i32) {
    let (x, line) = span.middle();
    let here = place(rays, x, line);
    for (axis, limit) in (0..).zip(limits) {
        let next = place(rays, x + 1 - axis, line + axis);
        // In 256ths of what a cell may span.
        let most = detail.grain.iter().fold(0, |most, grain| grain.change(here, next).max(most))
            >> (Value::FRAC_NBITS - 3 - 8);
        limit.grain = ((nearness >> 8) * most.min(255) as i32).min((1 << 26) - 1);
        if let Some(([u, v], size)) = detail.unfiltered {
            let sixteenths = |along: &Gradient, side_log2: u8| {
                along.change(here, next) >> (Value::FRAC_NBITS - 4 - u32::from(side_log2))
            };
            let most = sixteenths(u, size.width_log2).max(sixteenths(v, size.height_log2));
            limit.texels = (most.min(255), nearness as u32);
        }
    }
}

#[inline(never)]
fn place(rays: &Rays, x: i32, line: i32) -> Place {
    rays.place(&rays.row(line), x)
}
