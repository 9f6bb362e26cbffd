//! Mixing spans of RGB565 pixels with a colour.

use luxel_math::fixed::types::I8F24;
use luxel_math::{divide, divide_signed, keep_rolled};

use crate::Opacity;

/// In a word of two pixels: blue and red of the lower one, and green of the upper. Each has
/// [`WEIGHT_BITS`] free above it, so one multiplication weights all three.
const SPREAD: u32 = 0x07e0_f81f;
/// The other three channels, moved down to have as much room. Weighting moves them back.
const OTHERS: u32 = !SPREAD >> WEIGHT_BITS;

const WEIGHT_BITS: u32 = 5;
const WHOLE: u32 = 1 << WEIGHT_BITS;

/// A pixel's weight, up to [`WHOLE`], as it is stepped along a span.
type Weight = I8F24;

/// Runs of one weight repay their set-up when they are this long. It costs more on Armv6-M, which
/// is the target with no atomics.
const SHORTEST_RUN: i32 = if cfg!(target_has_atomic = "32") { 12 } else { 24 };

/// Darkens RGB565 `pixels` as a black fog would. Fog does this to a surface that is added to the
/// picture. See [`Fog::blend_span`](crate::Fog::blend_span).
#[inline]
pub fn fade_span(pixels: &mut [u16], from: Opacity, to: Opacity) {
    blend_span(pixels, 0, from, to);
}

/// Every path gives the same bits, wherever in memory the pixels start.
#[inline]
pub(crate) fn blend_span(pixels: &mut [u16], colour: u16, from: Opacity, to: Opacity) {
    let (from, to) = (visibility(from), visibility(to));
    if whole(from) == whole(to) {
        return blend_evenly(pixels, colour, whole(from));
    }
    let count = pixels.len().min(i32::MAX as usize) as i32;
    let step = Weight::from_bits(divide_signed((to - from).to_bits(), count));
    if step.abs() > Weight::ONE / SHORTEST_RUN {
        blend_each(pixels, colour, from, step);
    } else {
        blend_runs(pixels, colour, from, step);
    }
}

/// The weight of the pixel, plus a half so that dropping the fraction rounds it.
#[inline(always)]
fn visibility(opacity: Opacity) -> Weight {
    const UNIT: Weight = Weight::from_bits((WHOLE << Weight::FRAC_NBITS) as i32 / 255);
    UNIT * i32::from(!opacity.0) + (Weight::ONE >> 1)
}

#[inline(always)]
fn whole(weight: Weight) -> u32 {
    weight.to_bits() as u32 >> Weight::FRAC_NBITS
}

#[inline(never)]
fn blend_runs(mut pixels: &mut [u16], colour: u16, mut weight: Weight, step: Weight) {
    while !pixels.is_empty() {
        let room = if step.is_negative() { weight } else { !weight }.frac().to_bits() as u32;
        let length = divide(room, step.to_bits().unsigned_abs()).saturating_add(1) as usize;
        let (run, rest) = pixels.split_at_mut(length.min(pixels.len()));
        blend_evenly(run, colour, whole(weight));
        weight = weight.wrapping_add(step.wrapping_mul_int(run.len() as i32));
        pixels = rest;
    }
}

#[inline(never)]
fn blend_each(pixels: &mut [u16], colour: u16, mut weight: Weight, step: Weight) {
    let colour = doubled(colour) & SPREAD;
    let base = (colour << WEIGHT_BITS) + half_levels(SPREAD);
    for pixel in pixels {
        // Channels borrow from each other in the difference, and pay it back in the sum.
        let difference = (doubled(*pixel) & SPREAD).wrapping_sub(colour);
        *pixel = folded(unweighted(difference.wrapping_mul(whole(weight)).wrapping_add(base)));
        weight = weight.wrapping_add(step);
        keep_rolled();
    }
}

#[inline(never)]
fn blend_evenly(pixels: &mut [u16], colour: u16, weight: u32) {
    match weight {
        WHOLE => return,
        0 => {
            for pixel in pixels {
                *pixel = colour;
                keep_rolled();
            }
            return;
        }
        _ => {}
    }
    let base = weighted(doubled(colour), SPREAD, WHOLE - weight);
    let other_base = weighted(doubled(colour) >> WEIGHT_BITS, OTHERS, WHOLE - weight);
    let (base, other_base) = (base + half_levels(SPREAD), other_base + half_levels(OTHERS));

    let (head, pairs, tail) = bytemuck::pod_align_to_mut::<u16, u32>(pixels);
    let mix = |pixel: &mut u16| {
        *pixel = folded(unweighted(weighted(doubled(*pixel), SPREAD, weight) + base))
    };
    head.iter_mut().for_each(mix);
    tail.iter_mut().for_each(mix);
    blend_pairs(pairs, weight, base, other_base);
}

/// Out of line, so that the loop has every register to itself.
#[inline(never)]
fn blend_pairs(pairs: &mut [u32], weight: u32, base: u32, other_base: u32) {
    for pair in pairs {
        let others = weighted(*pair >> WEIGHT_BITS, OTHERS, weight) + other_base;
        *pair = unweighted(weighted(*pair, SPREAD, weight) + base) | others & !SPREAD;
        keep_rolled();
    }
}

#[inline(always)]
fn weighted(word: u32, channels: u32, weight: u32) -> u32 {
    (word & channels) * weight
}

/// Rounds each of `channels` once it is weighted.
const fn half_levels(channels: u32) -> u32 {
    (channels & !(channels << 1)) * (WHOLE / 2)
}

#[inline(always)]
fn doubled(pixel: u16) -> u32 {
    u32::from(pixel) << 16 | u32::from(pixel)
}

#[inline(always)]
fn unweighted(channels: u32) -> u32 {
    (channels >> WEIGHT_BITS) & SPREAD
}

/// One pixel from its [`SPREAD`] channels.
#[inline(always)]
fn folded(channels: u32) -> u16 {
    (channels >> 16 | channels) as u16
}
