//! The definition of the lighting kernel.
//!
//! The two pixels of a pair share their light, so one multiplication lights a channel of both. A
//! 2 by 2 ordered dither hides the bands that RGB565 would leave in the dark.

use luxel_math::keep_rolled;

use crate::shading::cell::Lane;
use crate::shading::exposure::GAIN_BITS;

/// Where red and blue are multiplied, in both halves of a word.
pub(super) const NARROW: u32 = 0x001f_001f;
/// Where green is. It is doubled, so that this also makes any byte an offset in a palette.
pub(super) const WIDE: u32 = 0x007e_007e;
/// What a product has set when it is past white.
const PAST_WHITE: u32 = 0x8000_8000;

/// What red and blue get before they are rounded down, on even and odd lines. Green gets half.
pub(super) const DITHERS: [u32; 2] = [0x0280_0080, 0x0180_0380];

/// Green's gain has two bits less, as it has two more itself.
pub(super) const GAIN_SHIFTS: [u32; 3] =
    [Lane::MORE_GAIN_BITS, Lane::MORE_GAIN_BITS + 2, Lane::MORE_GAIN_BITS];

/// What a grey texel's gains are shifted by, so that a product fills its half of a word. Light
/// that can pass white leaves the top bit free.
pub(super) const fn grey_gain_shift(is_bright: bool) -> u32 {
    Lane::MORE_GAIN_BITS + 2 + is_bright as u32
}

/// Lights pairs of texels on `line`, from each lane's first value and step. They are RGB565, or
/// if `is_grey` bytes.
#[inline(never)]
pub(super) fn light(
    pairs: &mut [u32],
    [values, steps]: [&[i32; 6]; 2],
    line: usize,
    is_grey: bool,
    is_bright: bool,
) {
    let (mut gains, dither) =
        ([values[Lane::RED], values[Lane::GREEN], values[Lane::BLUE]], DITHERS[line % 2]);
    for pair in pairs {
        *pair = lit(*pair, gains, dither, is_grey, is_bright);
        gains = [0, 1, 2].map(|channel| gains[channel].wrapping_add(steps[channel]));
        keep_rolled();
    }
}

#[inline(always)]
fn lit(texels: u32, gains: [i32; 3], dither: u32, is_grey: bool, is_bright: bool) -> u32 {
    let (fields, shifts, higher) = match is_grey {
        true => ([texels; 3], [grey_gain_shift(is_bright); 3], u32::from(!is_bright)),
        false => ([texels >> 11 & NARROW, texels >> 4 & WIDE, texels & NARROW], GAIN_SHIFTS, 0),
    };
    let product = |channel: usize, dither: u32| {
        let gain = gains[channel] as u32 >> shifts[channel];
        fields[channel].wrapping_mul(gain).wrapping_add(dither << higher) >> higher
    };
    let mut products = [product(0, dither), product(1, dither >> 1), product(2, dither)];
    if (products[0] | products[1] | products[2]) & PAST_WHITE != 0 && is_bright {
        products = products
            .map(|product| product | ((product & PAST_WHITE) - ((product & PAST_WHITE) >> 15)));
    }
    let [red, green, blue] = products;
    (red >> GAIN_BITS & NARROW) << 11
        | (green >> (GAIN_BITS - 2) & WIDE) << 4
        | blue >> GAIN_BITS & NARROW
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn each_field_is_its_product_to_within_the_dither(texels: u32, gains in [0..2048, 0..2048, 0..2048], line in 0..2_usize) {
            let is_bright = gains.iter().any(|&gain| gain >= 1024);
            let pair = lit(texels, gains.map(|gain| gain << Lane::MORE_GAIN_BITS), DITHERS[line], false, is_bright);
            for (half, (gain, (shift, most))) in [0, 16].into_iter().flat_map(|half| gains.into_iter().zip([(11, 31), (5, 63), (0, 31)]).map(move |field| (half, field))) {
                let field = |word: u32| f64::from(word >> (half + shift) & most);
                let exact = (field(texels) * f64::from(gain) / 1024.0).min(most.into());
                prop_assert!((field(pair) - exact).abs() < 1.1);
            }
        }

        #[test]
        fn so_is_each_of_a_grey_texel(texels: [u8; 2], gains in [0..2024_i32, 0..2040, 0..2024], line in 0..2_usize) {
            let is_bright = gains[0].max(gains[2]) >= 1000 || gains[1] >= 1016;
            let both = u32::from(texels[0]) | u32::from(texels[1]) << 16;
            let pair = lit(both, gains.map(|gain| gain << Lane::MORE_GAIN_BITS), DITHERS[line], true, is_bright);
            for (half, texel) in [0, 16].into_iter().zip(texels) {
                for (gain, (shift, most)) in gains.into_iter().zip([(11, 31), (5, 63), (0, 31)]) {
                    let exact = f64::from(texel) / 256.0 * f64::from(gain) / 1024.0 * f64::from(most + 1);
                    prop_assert!((f64::from(pair >> (half + shift) & most) - exact.min(most.into())).abs() < 1.4);
                }
            }
        }
    }
}
