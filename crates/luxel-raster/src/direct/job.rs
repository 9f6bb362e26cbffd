//! What the direct kernel is given, and its definition.

use crate::geometry::Ramp;
use crate::{Extent, Rect};

/// The numbers and formats of the words that change evenly from pixel to pixel.
pub(super) enum Lane {}

impl Lane {
    /// U in the lower half and V in the upper, in repeats.
    pub const UV: usize = 0;
    pub const COORDINATE_BITS: u32 = 16;
    /// Nearness, as it is stored.
    pub const DEPTH: usize = 1;
    pub const DEPTH_BITS: u32 = 17;
    /// Green's gain, which in grey light is every channel's.
    pub const GREEN: usize = 2;
    pub const GREEN_BITS: u32 = 29;
    /// In coloured light, blue's gain in the lower half and red's in the upper.
    pub const BLUE_RED: usize = 3;
    pub const NARROW_BITS: u32 = 15;

    /// What is added to green's gain and to the others, so that rounding cannot take them below 0.
    /// Twice as much would still not take a texel past white. Both have [`Lane::GREEN_BITS`].
    pub const GREEN_MARGIN: i32 = 1 << (Self::GREEN_BITS - 9);
    pub const NARROW_MARGIN: i32 = 1 << (Self::GREEN_BITS - 8);

    /// Two ramps in the halves of one, each with `fewer` fractional bits.
    #[inline(always)]
    pub fn pair(lower: Ramp, upper: Ramp, fewer: u32) -> Ramp {
        let (lower, upper) = (lower.rounded(fewer), upper.rounded(fewer));
        let both = |lower: i32, upper: i32| lower.wrapping_add(upper << 16);
        Ramp {
            origin: both(lower.origin, upper.origin),
            along: both(lower.along, upper.along),
            across: both(lower.across, upper.across),
        }
    }
}

/// Red's and blue's fields, which one multiplication can light with a gain of six fractional bits.
pub(super) const RED_AND_BLUE: u32 = 0xf81f;

/// A quarter and three quarters, in a chequer. They stand below bit 17, and again below bit 6.
pub(super) const DITHERS: [u32; 2] = [0x8010, 0x1_8030];

/// The chips' loops know this layout.
#[derive(Debug)]
#[repr(C)]
pub(super) struct Job {
    /// The pixels that may be drawn. Neither is negative.
    left: i32,
    pub right: i32,
    /// What each lane gains from one pixel to the next, and from one line to the next.
    pub steps: [[i32; 2]; 4],
    /// Each lane at pixel 0 of the top line.
    pub starts: [i32; 4],
}

/// A triangle's lines. There is at least one, and each stride reaches [`Job::right`].
pub(super) struct Lines<'a> {
    pub depths: &'a mut [u16],
    pub pixels: &'a mut [u16],
    /// Of the depths and the pixels.
    pub strides: [usize; 2],
    pub extents: &'a [Extent],
    /// The number of the first.
    pub top: usize,
}

impl Job {
    pub fn new(window: &Rect) -> Self {
        let (left, right) = (window.left.max(0), window.right.max(0));
        Self { left, right, steps: [[0; 2]; 4], starts: [0; 4] }
    }
}

#[cfg(not(all(feature = "interpolator", target_arch = "arm")))]
impl Job {
    /// Draws each pixel of `lines` that is nearer than what is there.
    pub fn fill(&self, sampler: &super::Sampler, is_coloured: bool, lines: Lines) {
        let Lines { depths, pixels, strides, extents, top } = lines;
        for (down, &Extent([start, end])) in extents.iter().enumerate() {
            let (depths, pixels) =
                (&mut depths[down * strides[0]..], &mut pixels[down * strides[1]..]);
            for x in self.left.max(start.into())..self.right.min(end.into()) {
                let value = |lane: usize| {
                    let [along, across] = self.steps[lane];
                    Ramp { origin: self.starts[lane], along, across }.at(x, down as i32) as u32
                };
                let (x, depth) = (x as usize, (value(Lane::DEPTH) >> Lane::DEPTH_BITS) as u16);
                if depth > depths[x] {
                    depths[x] = depth;
                    pixels[x] = lit(
                        sampler.texel(value(Lane::UV)).into(),
                        value(Lane::GREEN) >> (Lane::GREEN_BITS - 12) & 0x1fff,
                        is_coloured.then(|| value(Lane::BLUE_RED)),
                        DITHERS[(x + top + down) % 2],
                    );
                }
            }
        }
    }
}

/// `green` has 12 fractional bits.
#[cfg(not(all(feature = "interpolator", target_arch = "arm")))]
#[inline(always)]
fn lit(texel: u32, green: u32, blue_red: Option<u32>, dither: u32) -> u16 {
    let narrow = |field: u32, gain: u32| (4 * field * gain + dither) >> 17;
    let others = match blue_red {
        Some(gains) => narrow(texel >> 11, gains >> 16) << 11 | narrow(texel & 31, gains & 0xffff),
        None => ((texel & RED_AND_BLUE) * ((green + 32) >> 6) + dither) >> 6 & RED_AND_BLUE,
    };
    (((texel & !RED_AND_BLUE) * green + dither) >> 17 << 5 | others) as u16
}
