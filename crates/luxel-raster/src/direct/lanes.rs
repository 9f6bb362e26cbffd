//! The words that change evenly over a triangle, from its corners to the kernel's formats.

use fixed::types::{I6F10, U1F7};
use luxel_texture::Size;

use super::Corner;
use super::triangle::{Lane, Nearness, Weights, range, rounded};
use crate::Value;

/// The chips' loops know this layout.
#[derive(Debug, Default)]
#[repr(C)]
pub(super) struct Lanes {
    /// U in the lower half and V in the upper, in repeats.
    pub uv: Lane,
    /// Nearness, as it is stored.
    pub depth: Lane,
    /// Green's gain, which in grey light is every channel's. Its lowest bit chooses the dither.
    pub green: Lane,
    /// In coloured light, blue's gain in the lower half and red's in the upper.
    pub blue_red: Lane,
}

impl Lanes {
    // The fractional bits of each.
    const UV_BITS: u32 = 16;
    pub const DEPTH_BITS: u32 = Nearness::BITS + Weights::BITS;
    pub const GREEN_BITS: u32 = U1F7::FRAC_NBITS + 8 + Weights::BITS;
    const BLUE_RED_BITS: u32 = 15;
}

/// U and V at the corners.
pub(super) struct Coordinates([[i32; 3]; 2]);

impl Coordinates {
    const SPREAD_BITS: u32 = I6F10::FRAC_NBITS + Weights::BITS;

    #[inline(always)]
    pub fn at(corners: [&impl Corner; 3]) -> Self {
        Self([0, 1].map(|axis| corners.map(|corner| corner.uv()[axis].to_bits().into())))
    }

    /// The most texels that the corners are apart.
    #[inline(always)]
    pub fn texels(&self, size: Size) -> u32 {
        let most = (range(self.0[0]) << size.width_log2).max(range(self.0[1]) << size.height_log2);
        (most >> I6F10::FRAC_NBITS) + 1
    }

    /// Their lane, and a way to find the most that each changes by in a pixel, as the bits of
    /// [`Value`]s.
    #[inline(always)]
    pub fn spread(&self, weights: &Weights) -> (Lane, impl Fn() -> [u32; 2] + use<>) {
        let (u, v) = (weights.spread(self.0[0]), weights.spread(self.0[1]));
        let step = |[_, along, across]: Lane| {
            let most = along.unsigned_abs().max(across.unsigned_abs());
            most.saturating_mul(1 << (Value::FRAC_NBITS - Self::SPREAD_BITS))
        };
        (paired(&u, &v, Self::SPREAD_BITS - Lanes::UV_BITS), move || [step(u), step(v)])
    }
}

/// One channel's light at the corners. None is above 1.
///
/// Rounding must not take a gain below 0, nor a texel past white. So in a lane, darkness is raised
/// by a quarter of a field's step, and 1 stays where it is.
pub(super) struct Gains([i32; 3]);

impl Gains {
    const ONE: i32 = U1F7::ONE.to_bits() as i32;

    #[inline(always)]
    pub fn at(corners: [&impl Corner; 3], channel: usize) -> Option<Self> {
        let [a, b, c] = corners.map(|corner| corner.light()[channel].to_bits().into());
        (a <= Self::ONE && b <= Self::ONE && c <= Self::ONE).then_some(Self([a, b, c]))
    }

    /// Green's lane, with the dither in a chequer. The weights count from a pixel whose place and
    /// line add up to `diagonal`.
    #[inline(always)]
    pub fn green(&self, weights: &Weights, diagonal: i32) -> Lane {
        let [origin, along, across] = weights.spread(self.0.map(|gain| 255 * gain + Self::ONE));
        [origin & !1 | diagonal & 1, along | 1, across | 1]
    }

    /// The lane of the other two.
    #[inline(always)]
    pub fn blue_red(blue: &Self, red: &Self, weights: &Weights) -> Lane {
        const BITS: u32 = U1F7::FRAC_NBITS + Weights::BITS;
        // Raised before they were spread, the steps across a thin triangle would overflow.
        let raised = |gains: &Self| {
            let [origin, along, across] = weights.spread(gains.0).map(|part| part - (part >> 7));
            [origin + (1 << (BITS - 7)), along, across]
        };
        paired(&raised(blue), &raised(red), BITS - Lanes::BLUE_RED_BITS)
    }
}

/// Two lanes in the halves of one, each with `fewer` fractional bits.
#[inline(always)]
fn paired(lower: &Lane, upper: &Lane, fewer: u32) -> Lane {
    let both = |at: usize| rounded(lower[at], fewer).wrapping_add(rounded(upper[at], fewer) << 16);
    [both(0), both(1), both(2)]
}
