//! Mixing lit texels into the pixels that are there.

use luxel_math::keep_rolled;

use super::light::DITHERS;
use crate::shading::cell::Lane;
use crate::{DepthPlane, Span};

/// The top bit of each field of two pixels.
pub(super) const TOPS: u32 = 0x8410_8410;
/// A pixel with green moved to the upper half, so that each field has five bits free above it.
pub(super) const SPREAD: u32 = 0x07e0_f81f;
/// Half of what those five bits hold.
pub(super) const HALVES: u32 = 0x0200_8010;

/// The sum of two RGB565 colours, stopped at white.
#[inline(always)]
pub fn add_saturating(a: u16, b: u16) -> u16 {
    let (a, b) = (u32::from(a), u32::from(b));
    let (low, one_top) = ((a & !TOPS) + (b & !TOPS), (a ^ b) & TOPS);
    let carries = a & b & TOPS | low & one_top;
    ((low ^ one_top) | ((carries << 1) - (carries >> 4)) | carries >> 5 & 0x20) as u16
}

#[inline(never)]
pub(super) fn add(pixels: &mut [u16], lit: &[u16]) {
    for (pixel, &lit) in pixels.iter_mut().zip(lit) {
        if lit != 0 {
            *pixel = add_saturating(*pixel, lit);
        }
        keep_rolled();
    }
}

/// The middle of a field of `lit` leaves that of the pixel as it is.
#[inline(never)]
pub(super) fn multiply(pixels: &mut [u16], lit: &[u16]) {
    for (pixel, &lit) in pixels.iter_mut().zip(lit) {
        let (was, lit) = (u32::from(*pixel), u32::from(lit));
        let blue = ((was & 31) * (lit & 31) + 8) >> 4;
        let green = ((was >> 5 & 63) * (lit >> 5 & 63) + 16) >> 5;
        let red = ((was >> 11) * (lit >> 11) + 8) >> 4;
        *pixel = (red.min(31) << 11 | green.min(63) << 5 | blue.min(31)) as u16;
        keep_rolled();
    }
}

/// Alphas that are no farther apart than this, in 255ths, count as one.
pub(super) const ALIKE: u32 = 16;

/// Gives the second alpha of each pair the first, if they are alike. A chip then darkens both
/// pixels at once.
#[inline(never)]
pub(super) fn pair_alike(alphas: &mut [u32]) {
    for pair in alphas {
        let (first, second) = (*pair & 0xffff, *pair >> 16);
        if first.abs_diff(second) <= ALIKE {
            *pair = first * 0x1_0001;
        }
    }
}

/// Takes from the pixels of `span` what their texels hide. Opacity steps once a pair.
#[inline(never)]
pub(super) fn darken(
    pixels: &mut [u16],
    alphas: &[u16],
    span: Span,
    [mut opacity, step]: [i32; 2],
) {
    let rounding = u32::from(DITHERS[span.line() % 2] as u16) << 3;
    for (x, (pixel, &alpha)) in span.pixels().zip(pixels.iter_mut().zip(alphas)) {
        let hidden = ((opacity as u32 >> Lane::MORE_GAIN_BITS) * u32::from(alpha) + rounding) >> 13;
        let fields =
            ((u32::from(*pixel) * 0x1_0001) & SPREAD).wrapping_mul(32_u32.wrapping_sub(hidden));
        let fields = fields.wrapping_add(HALVES) >> 5 & SPREAD;
        *pixel = (fields | fields >> 16) as u16;
        if x % 2 == 1 {
            opacity = opacity.wrapping_add(step);
        }
    }
}

/// Takes the colours and stores the depths of the texels that are there.
#[inline(always)]
pub(super) fn cut_out(
    pixels: &mut [u16],
    lit: &[u16],
    alphas: &[u16],
    depths: &mut [u16],
    plane: &DepthPlane,
    span: Span,
) {
    take_solid(pixels, lit, alphas);
    let first = plane.ramp.at(span.pixels().start as i32, span.line() as i32);
    if plane.is_plain {
        store_solid(depths, alphas, [first, plane.ramp.along], DepthPlane::store_plain);
    } else {
        store_solid(depths, alphas, [first, plane.ramp.along], |value| plane.store(value));
    }
}

#[inline(never)]
fn take_solid(pixels: &mut [u16], lit: &[u16], alphas: &[u16]) {
    for (pixel, (&lit, &alpha)) in pixels.iter_mut().zip(lit.iter().zip(alphas)) {
        if alpha >= 128 {
            *pixel = lit;
        }
        keep_rolled();
    }
}

#[inline(never)]
fn store_solid(
    depths: &mut [u16],
    alphas: &[u16],
    [mut value, step]: [i32; 2],
    store: impl Fn(i32) -> u32,
) {
    for (depth, &alpha) in depths.iter_mut().zip(alphas) {
        if alpha >= 128 {
            *depth = store(value) as u16;
        }
        value = value.wrapping_add(step);
        keep_rolled();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn fields(pixel: u16) -> [(u16, u16); 3] {
        [(11, 31), (5, 63), (0, 31)].map(|(shift, most)| (pixel >> shift & most, most))
    }

    proptest! {
        #[test]
        fn sums_stop_at_white(a: u16, b: u16) {
            let exact = fields(a).into_iter().zip(fields(b)).map(|((a, most), (b, _))| ((a + b).min(most), most));
            prop_assert!(fields(add_saturating(a, b)).into_iter().eq(exact));
        }

        #[test]
        fn darkening_is_within_a_step_and_a_half(pixel: u16, alpha in 0..=255_u16, opacity in 0..=1024, line in 0..2_usize) {
            let mut pixels = [pixel];
            darken(&mut pixels, &[alpha], Span::new(line, 0..1), [opacity << Lane::MORE_GAIN_BITS, 0]);
            let kept = 1.0 - f64::from(alpha) / 255.0 * f64::from(opacity) / 1024.0;
            for ((got, most), (was, _)) in fields(pixels[0]).into_iter().zip(fields(pixel)) {
                prop_assert!((f64::from(got) - f64::from(was) * kept).abs() * 31.0 <= 1.5 * f64::from(most));
            }
        }

        #[test]
        fn the_middle_multiplies_by_one(pixel: u16) {
            let mut pixels = [pixel];
            multiply(&mut pixels, &[TOPS as u16]);
            prop_assert_eq!(pixels, [pixel]);
        }
    }
}
