//! How long the side of a cell may be.

use luxel_math::{divide, divide_signed, keep_rolled};
use luxel_texture::Size;

use crate::geometry::Rays;
use crate::{Gradient, Mapping, Place, Span, Value};

/// The sides that a cell may have besides 2, and the shortest that light can ask for, in pixels.
const LENGTHS: [i32; 5] = [64, 32, 16, 8, 4];
const SHORTEST_FOR_LIGHT: i32 = 8;

/// What perspective and light need for each of those. An error in a large cell spoils more pixels
/// for the cycles that it saves, so these grow faster than the square of the side, and the side.
const FOR_CURVE: [i32; 5] = [6144, 1280, 256, 44, 8];
const FOR_GRAIN: [i32; 3] = [160, 40, 10];

/// Keep the needs from overflowing.
const MOST_CURVE: u32 = (1 << 18) - 1;
const MOST_GRAIN: i32 = (1 << 23) - 1;

/// What, besides perspective, makes cells small.
#[derive(Clone, Copy, Default)]
pub(crate) struct Detail<'a> {
    /// What the light depends on. None of these may change by much more than an eighth over a cell.
    pub grain: &'a [Gradient],
    /// The coordinates of a texture that has no smaller levels, and the logarithms of its sides.
    pub unfiltered: Option<(&'a [Gradient; 2], Size)>,
    /// Whether what is worked out changes evenly, or as `grain` tells.
    pub is_foreseen: bool,
    /// Perspective may be out by 2 to this power half pixels.
    pub stray_log2: u32,
}

/// The nearness that a cell needs, in one direction, for each of [`LENGTHS`].
#[derive(Clone, Copy)]
pub(crate) struct Limit([i32; LENGTHS.len()]);

impl Limit {
    /// For perspective alone. `change` is that of nearness for each pixel, and a side of n pixels
    /// strays by n * n / 4 times the relative change.
    #[inline(always)]
    pub fn new(change: i32, stray_log2: u32) -> Self {
        let curve = (change.unsigned_abs() >> 1 >> stray_log2).min(MOST_CURVE) as i32;
        Self(FOR_CURVE.map(|factor| curve * factor))
    }

    /// Rules out the longest side, for what may change in ways that nothing tells of.
    #[inline(always)]
    pub fn shorten(&mut self) {
        self.0[0] = i32::MAX;
    }

    /// A power of two, in pixels.
    #[inline(always)]
    pub fn length(&self, nearness: i32) -> i32 {
        let (mut length, mut needs) = (LENGTHS[0], self.0.iter());
        while needs.next().is_some_and(|need| nearness < *need) {
            length >>= 1;
        }
        length
    }

    /// Heeds light that needs `grain` of nearness for each pixel, as it changes faster the farther it is.
    #[inline(always)]
    fn heed_light(&mut self, grain: i32, is_thin: bool) {
        const { assert!(LENGTHS[3] == SHORTEST_FOR_LIGHT) };
        let mut heed = |index: usize| self.0[index] = self.0[index].max(grain * FOR_GRAIN[index]);
        heed(0);
        heed(1);
        if !is_thin {
            heed(2);
        }
    }

    /// Lets a cell stray by part of a texel instead of a pixel, down to a 16th of that. A pixel
    /// holds so many `sixteenths` of a texel at `nearness`, and more with the square of the depth.
    #[inline(never)]
    fn heed_texels(&mut self, sixteenths: u32, nearness: i32) {
        let curve = self.0[2] / FOR_CURVE[2];
        self.0 = LENGTHS.map(|length| curve * length * length);
        // The cube of the nearness that the longest side needs, over that of `nearness`, in 4096ths.
        let cube = divide(self.0[0] as u32, nearness as u32 >> 8).min(1 << 16) * sixteenths;
        let mut root = 0_u32;
        for bit in (0..8).rev() {
            if (root | 1 << bit).pow(3) <= cube {
                root |= 1 << bit;
            }
            keep_rolled();
        }
        // In 16ths. Half the side needs the cube root of a quarter as much.
        let mut crowded = (nearness as u32 >> 8) * (root + 1);
        for need in &mut self.0 {
            *need = (crowded.min(*need as u32).min(1 << 26) << 4).max(*need as u32) as i32;
            crowded = (crowded >> 3) * 5;
            keep_rolled();
        }
    }
}

/// A cell strays from the true perspective to one side only. Moving its corners by this many 16ths
/// of a pixel makes it stray to both, and by less. `change` is that of nearness for each pixel.
#[inline(always)]
pub(crate) fn centring(length: i32, change: i32, nearness: i32) -> i32 {
    divide_signed((change >> 6).wrapping_mul(3 * length * length), nearness >> 6).clamp(-24, 24)
}

impl Detail<'_> {
    /// Whether it can make the cells of a polygon smaller.
    #[inline(always)]
    pub fn matters(&self, mapping: &Mapping) -> bool {
        !self.grain.is_empty() && mapping.pixels_across() as i32 >= SHORTEST_FOR_LIGHT * 3 / 2
            || self.unfiltered.is_some() && mapping.flat().is_none()
    }

    /// Tightens the limits along and across the lines, by what it is in the middle of `span`.
    #[inline(never)]
    pub fn tighten(&self, limits: &mut [Limit; 2], mapping: &Mapping, rays: &Rays, span: Span) {
        let ((x, line), nearness) = (span.middle(), mapping.depth.in_middle_of(span));
        let (here, next) =
            (place(rays, x, line), [place(rays, x + 1, line), place(rays, x, line + 1)]);
        for (limit, &next) in limits.iter_mut().zip(&next) {
            if let Some(([u, v], size)) = self.unfiltered {
                let sixteenths = |along: &Gradient, side_log2: u8| {
                    along.change(here, next) >> (Value::FRAC_NBITS - 4 - u32::from(side_log2))
                };
                let most = sixteenths(u, size.width_log2).max(sixteenths(v, size.height_log2));
                limit.heed_texels(most.min(255), nearness);
            }
            // In 256ths of an eighth.
            let most = self.grain.iter().fold(0, |most, grain| grain.change(here, next).max(most))
                >> (Value::FRAC_NBITS - 3 - 8);
            let grain = ((nearness >> 8) * most.min(255) as i32).min(MOST_GRAIN);
            limit.heed_light(grain, mapping.footprint.is_thin());
            keep_rolled();
        }
    }
}

#[inline(never)]
fn place(rays: &Rays, x: i32, line: i32) -> Place {
    rays.place(&rays.row(line), x)
}
