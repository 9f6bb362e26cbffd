//! From light and opacity to the gains that a kernel multiplies by.

use fixed::types::I16F16;
use luxel_lightmap::Light;

use super::cell::{Knot, Lane};
use super::{Blend, Brush};

/// What a colour channel is multiplied by.
pub type Gain = I16F16;

/// The light on one point of a surface.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shade {
    /// Red, green and blue, from 0. Times the tint, they are held at 2.
    pub light: [Gain; 3],
    /// From 0 to 1. Only [`Blend::Over`] and [`Blend::Add`] heed it.
    pub opacity: Gain,
}

/// The fractional bits of a gain in a [`Knot`]. A lane has more.
pub(crate) const GAIN_BITS: u32 = 10;
const DROPPED_BITS: u32 = Gain::FRAC_NBITS - GAIN_BITS;

/// How far short of one a gain must be, so that no texel can pass white. A grey texel has more
/// range than the fields that it goes to.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Headroom {
    narrow: i32,
    wide: i32,
}

impl Headroom {
    /// Stores red, green and blue gains, held in their range. Returns them as [`is_bright`] takes.
    #[inline(always)]
    pub fn store(&self, [red, green, blue]: [i32; 3], knot: &mut Knot) -> i32 {
        (knot[Lane::RED], knot[Lane::GREEN], knot[Lane::BLUE]) = (red, green, blue);
        let bits = self.bits([red, green, blue]);
        if (bits | red | green | blue) >> (GAIN_BITS + 1) != 0 { self.limit(knot) } else { bits }
    }

    #[inline(never)]
    fn limit(&self, knot: &mut Knot) -> i32 {
        let mut bits = 0;
        for (gain, room) in knot.iter_mut().zip([self.narrow, self.wide, self.narrow]) {
            *gain = (*gain).min((2 << GAIN_BITS) - 1 - room).max(0);
            bits |= *gain + room;
        }
        bits
    }

    /// What [`is_bright`] takes, for gains that are in their range. Others set a higher bit.
    #[inline(always)]
    pub fn bits(&self, [red, green, blue]: [i32; 3]) -> i32 {
        (red + self.narrow) | (green + self.wide) | (blue + self.narrow)
    }
}

/// Whether light can pass white, given all the bits that [`Headroom::store`] returned.
#[inline(always)]
pub(crate) fn is_bright(bits: i32) -> bool {
    bits >> GAIN_BITS != 0
}

/// What turns a [`Shade`] into gains.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Exposure {
    pub headroom: Headroom,
    factors: [i32; 3],
    fades: bool,
}

impl Exposure {
    #[inline(always)]
    pub fn new(brush: &Brush) -> Self {
        // White is just under one. To multiply, it has to come out as the middle of each field
        // whatever the dither.
        let is_grey = brush.is_grey();
        let (narrow, wide) = match (brush.blend == Blend::Multiply, is_grey) {
            (false, false) => (1023, 1023),
            (false, true) => (999, 1015),
            (true, false) => (530, 521),
            (true, true) => (516, 516),
        };
        let factor = |channel: usize, white: i32| {
            brush.tint[channel].to_bits().wrapping_mul(white) >> Gain::FRAC_NBITS
        };
        Self {
            headroom: if is_grey {
                Headroom { narrow: 24, wide: 8 }
            } else {
                Headroom { narrow: 0, wide: 0 }
            },
            factors: [factor(0, narrow), factor(1, wide), factor(2, narrow)],
            fades: matches!(brush.blend, Blend::Over | Blend::Add),
        }
    }

    /// What light is multiplied by, at an opacity from [`Exposure::opacity`].
    #[inline(always)]
    pub fn tint(&self, opacity: i32) -> Light {
        let opacity = if self.fades { opacity } else { 1 << GAIN_BITS };
        let [red, green, blue] = self.factors;
        let part = |factor: i32| {
            Gain::from_bits(factor.wrapping_mul(opacity) >> (GAIN_BITS - DROPPED_BITS))
        };
        Light::new(part(red), part(green), part(blue))
    }

    /// The gains of light that has been multiplied by [`Exposure::tint`].
    #[inline(always)]
    pub fn gains(Light { red, green, blue }: Light) -> [i32; 3] {
        [
            red.to_bits() >> DROPPED_BITS,
            green.to_bits() >> DROPPED_BITS,
            blue.to_bits() >> DROPPED_BITS,
        ]
    }

    /// Stores the gains and the opacity in their lanes of `knot`, as [`Headroom::store`] does.
    #[inline(never)]
    pub fn store(&self, shade: &Shade, knot: &mut Knot) -> i32 {
        let gain = |channel: usize| {
            shade.light[channel].to_bits().wrapping_mul(self.factors[channel]) >> Gain::FRAC_NBITS
        };
        let mut gains = [gain(0), gain(1), gain(2)];
        if self.fades {
            let opacity = Self::opacity(shade.opacity);
            knot[Lane::OPACITY] = opacity;
            gains = gains.map(|gain| (gain * opacity) >> GAIN_BITS);
        }
        self.headroom.store(gains, knot)
    }

    #[inline(always)]
    pub fn opacity(opacity: Gain) -> i32 {
        (opacity.to_bits() >> DROPPED_BITS).clamp(0, 1 << GAIN_BITS)
    }
}
