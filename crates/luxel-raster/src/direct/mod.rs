//! The direct path: a small triangle goes from its vertices to its pixels in one step.
//!
//! Spans, strips and cells cost more to set up than such a triangle costs to fill. Here
//! perspective is ignored, and one loop tests depth, reads a texel and lights it.

mod job;
mod sampler;
#[cfg(all(feature = "interpolator", target_arch = "arm"))]
mod sio;
mod triangle;

use fixed::types::{I6F10, U1F7};
use luxel_texture::Wrap;

use crate::geometry::{Ramp, beyond};
use crate::{Blend, Canvas, Extent, Facing, Gain, Ink, Lens, Mipmaps, Value, Vertex};
use job::{Job, Lane};
use sampler::Sampler;
use triangle::{Triangle, range};

/// What a [`Pen`] reads at a triangle's corner.
pub trait Corner {
    /// In repeats of the texture.
    fn uv(&self) -> &[I6F10; 2];
    /// What red, green and blue are multiplied by.
    fn light(&self) -> &[U1F7; 3];
}

/// Draws small opaque triangles, in a third of the time that [`Canvas::paint_smooth`] and the steps
/// before it take. It covers the same pixels, and the two can share a depth buffer.
#[derive(Debug)]
#[repr(C)] // What is read most comes first, where one instruction reaches it.
pub struct Pen<'a> {
    triangle: Triangle,
    /// The sign of the area of a triangle that faces away, or 0.
    unwanted_sign: i32,
    /// The longest side of the box round a triangle that it draws, in pixels.
    most_pixels: u32,
    ink: &'a Ink<'a>,
    /// Those of the triangle.
    is_coloured: bool,
    sampler: Sampler<'a>,
    job: Job,
}

impl<'a> Pen<'a> {
    /// `None` unless `ink` replaces pixels with an untinted, repeating texture, in RGB565 or 64
    /// colours.
    #[inline(never)]
    pub fn new(ink: &'a Ink<'a>, facing: Facing, lens: &Lens) -> Option<Self> {
        let brush = ink.brush();
        if (brush.blend, brush.wrap) != (Blend::Replace, Wrap::Repeat)
            || brush.tint.iter().any(|&gain| gain != Gain::ONE)
            || brush.mipmaps == Mipmaps::Shown
        {
            return None;
        }
        // Across this many pixels, a coordinate of 16 bits drifts by a quarter of a texel at most.
        let size = brush.texture.size();
        let most_pixels = (1 << 14) >> size.width_log2.max(size.height_log2);
        Some(Self {
            triangle: Triangle::default(),
            unwanted_sign: match facing {
                Facing::Clockwise => -1,
                Facing::Anticlockwise => 1,
                Facing::Either => 0,
            },
            most_pixels: Triangle::MOST_PIXELS.min(most_pixels),
            ink,
            is_coloured: false,
            sampler: Sampler::new(&brush.texture, 0)?,
            job: Job::new(lens.window()),
        })
    }

    /// Draws whatever shows of a triangle, or else returns `false` and leaves the canvas alone.
    ///
    /// It declines one that needs clipping, is nearer than 42 units or over 64 pixels across, is a
    /// sliver, shows its perspective, or has light above 1. `extents` is room for one on each line.
    #[inline(always)]
    #[must_use]
    pub fn draw<'c, C: Corner + 'c>(
        &mut self,
        canvas: &mut Canvas,
        extents: &mut [Extent],
        [a, b, c]: [&Vertex; 3],
        corners: impl FnOnce() -> [&'c C; 3],
    ) -> bool {
        let all = a.code & b.code & c.code;
        if all & beyond::ANY != 0 {
            return true;
        }
        let any = a.code | b.code | c.code;
        if any & beyond::CLIPPED != 0 {
            return false;
        }
        let is_between_lines = all ^ any <= beyond::ANY;
        if is_between_lines || !self.triangle.faces(a, b, c, self.unwanted_sign) {
            return true;
        }
        if !self.triangle.measure(a, b, c) || self.triangle.pixels > self.most_pixels {
            return false;
        }
        let [first, second, third] = corners();
        if !self.triangle.is_flat() && !self.has_few_texels(first, second, third) {
            return false;
        }
        self.triangle.scan(extents, [a, b, c]);
        self.triangle.share_out(a);
        self.spread_depth();
        self.spread_texture(first, second, third);
        self.spread_light(first, second, third) && self.fill(canvas, extents)
    }

    /// Whether the texture is so magnified that perspective hardly moves it.
    #[inline(never)]
    fn has_few_texels<C: Corner>(&self, a: &C, b: &C, c: &C) -> bool {
        let texels = |axis: usize, side_log2: u8| {
            let (least, most) = range([a, b, c].map(|corner| coordinate(corner, axis)));
            ((most - least) as u32) << side_log2 >> I6F10::FRAC_NBITS
        };
        let size = self.ink.brush().texture.size();
        self.triangle.is_flat_for(texels(0, size.width_log2).max(texels(1, size.height_log2)) + 1)
    }

    #[inline(never)]
    fn spread_depth(&mut self) {
        const _: () = assert!(Triangle::NEARNESS_BITS + Triangle::COARSE_BITS == Lane::DEPTH_BITS);
        let ramp = self.triangle.coarse_ramp(self.triangle.nearness);
        self.set_lane(Lane::DEPTH, ramp);
    }

    #[inline(never)]
    fn spread_texture<C: Corner>(&mut self, a: &C, b: &C, c: &C) {
        const BITS: u32 = I6F10::FRAC_NBITS + Triangle::COARSE_BITS;
        let ramp = |axis: usize| {
            self.triangle.coarse_ramp([a, b, c].map(|corner| coordinate(corner, axis)))
        };
        let (u, v) = (ramp(0), ramp(1));
        if self.ink.has_levels() {
            let step = |ramp: &Ramp| {
                (ramp.along.unsigned_abs().max(ramp.across.unsigned_abs()))
                    .saturating_mul(1 << (Value::FRAC_NBITS - BITS))
            };
            self.choose_level(step(&u), step(&v));
        }
        self.set_lane(Lane::UV, Lane::pair(u, v, BITS - Lane::COORDINATE_BITS));
    }

    #[inline(never)]
    fn choose_level(&mut self, u_step: u32, v_step: u32) {
        let level = self.ink.level_for([u_step, v_step]);
        if level != self.sampler.level
            && let Some(sampler) = Sampler::new(&self.ink.brush().texture, level)
        {
            self.sampler = sampler;
        }
    }

    /// Returns whether the light is at most 1.
    #[inline(never)]
    fn spread_light<C: Corner>(&mut self, a: &C, b: &C, c: &C) -> bool {
        let tint =
            |corner: &C| (gain(corner, 0) ^ gain(corner, 1)) | (gain(corner, 2) ^ gain(corner, 1));
        self.is_coloured = tint(a) | tint(b) | tint(c) != 0;
        let Some(green) = self.gain_ramp([a, b, c], 1, Lane::GREEN_MARGIN) else { return false };
        self.set_lane(Lane::GREEN, green);
        !self.is_coloured || self.spread_red_and_blue(a, b, c)
    }

    #[inline(never)]
    fn spread_red_and_blue<C: Corner>(&mut self, a: &C, b: &C, c: &C) -> bool {
        let ramp = |channel: usize| self.gain_ramp([a, b, c], channel, Lane::NARROW_MARGIN);
        let (Some(red), Some(blue)) = (ramp(0), ramp(2)) else { return false };
        self.set_lane(Lane::BLUE_RED, Lane::pair(blue, red, Lane::GREEN_BITS - Lane::NARROW_BITS));
        true
    }

    /// A channel's gain plus `margin`, with [`Lane::GREEN_BITS`], unless it passes 1.
    #[inline(always)]
    fn gain_ramp<C: Corner>(&self, corners: [&C; 3], channel: usize, margin: i32) -> Option<Ramp> {
        const _: () = assert!(U1F7::FRAC_NBITS + Triangle::FINE_BITS == Lane::GREEN_BITS);
        let gains = corners.map(|corner| gain(corner, channel));
        gains.iter().all(|&gain| gain <= i32::from(U1F7::ONE.to_bits())).then(|| {
            let ramp = self.triangle.fine_ramp(gains);
            Ramp { origin: ramp.origin.wrapping_add(margin), ..ramp }
        })
    }

    #[inline(always)]
    fn set_lane(&mut self, lane: usize, ramp: Ramp) {
        self.job.steps[lane] = [ramp.along, ramp.across];
        self.job.starts[lane] = self.triangle.at_start(&ramp);
    }

    /// Returns whether the triangle's lines are among those of the canvas and the extents.
    #[inline(never)]
    fn fill(&mut self, canvas: &mut Canvas, extents: &[Extent]) -> bool {
        let (top, bottom) = (self.triangle.top, self.triangle.bottom);
        let strides = [2 * canvas.depth.stride, canvas.line_length];
        let depths: &mut [u16] = zerocopy::transmute_mut!(&mut *canvas.depth.pairs);
        let lines = |stride: usize| top * stride..bottom * stride;
        let (Some(depths), Some(pixels), Some(extents @ [_, ..])) = (
            depths.get_mut(lines(strides[0])),
            canvas.pixels.get_mut(lines(strides[1])),
            extents.get(top..bottom),
        ) else {
            return false;
        };
        let right = self.job.right as usize;
        if right > strides[0] || right > strides[1] || (strides[0] | strides[1]) >> 15 != 0 {
            return false;
        }
        let lines = job::Lines { depths, pixels, strides, extents, top };
        #[cfg(all(feature = "interpolator", target_arch = "arm"))]
        sio::fill(&mut self.job, &self.sampler, self.is_coloured, lines);
        #[cfg(not(all(feature = "interpolator", target_arch = "arm")))]
        self.job.fill(&self.sampler, self.is_coloured, lines);
        true
    }
}

#[inline(always)]
fn coordinate(corner: &impl Corner, axis: usize) -> i32 {
    corner.uv()[axis].to_bits().into()
}

#[inline(always)]
fn gain(corner: &impl Corner, channel: usize) -> i32 {
    corner.light()[channel].to_bits().into()
}
