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

use crate::geometry::beyond;
use crate::{Blend, Canvas, Facing, Gain, Ink, Lens, Mipmaps, Value, Vertex};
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

/// What a [`Pen`] may expect of the light at every corner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Tint {
    /// Red and blue are the same as green, which is faster.
    Grey,
    /// Nothing.
    Coloured,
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
    sampler: Sampler<'a>,
    job: Job,
}

impl<'a> Pen<'a> {
    /// `None` unless `ink` replaces pixels with an untinted, repeating texture, in RGB565 or 64
    /// colours.
    #[inline(never)]
    pub fn new(
        ink: &'a Ink<'a>,
        tint: Tint,
        facing: Facing,
        lens: &Lens,
        canvas: &Canvas,
    ) -> Option<Self> {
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
            sampler: Sampler::new(&brush.texture, 0, tint)?,
            job: Job::new(lens.window(), [2 * canvas.depth.stride, canvas.line_length])?,
        })
    }

    /// Draws whatever shows of a triangle, or else returns `false` and leaves the canvas alone.
    ///
    /// It declines one that needs clipping, is nearer than 42 units or over 48 pixels across, is a
    /// sliver, shows its perspective, or has light above 1.
    #[inline(always)]
    #[must_use]
    pub fn draw<C: Corner>(
        &mut self,
        canvas: &mut Canvas,
        vertices: &[&Vertex; 3],
        corners: &[&C; 3],
    ) -> bool {
        let [a, b, c] = vertices.map(|vertex| vertex.code);
        let (all, any) = (a & b & c, a | b | c);
        if any & beyond::CLIPPED != 0 {
            return false;
        }
        if all & beyond::ANY != 0 || all ^ any <= beyond::ANY {
            // It is outside the window, or lies between two lines.
            return true;
        }
        let triangle = &mut self.triangle;
        triangle.measure(vertices);
        if triangle.area == 0 || triangle.area * self.unwanted_sign > 0 {
            return true;
        }
        if triangle.pixels > self.most_pixels
            || triangle.is_sliver()
            || !triangle.sound(vertices, &mut self.job.lanes[Lane::DEPTH])
            || !triangle.is_flat() && !self.has_few_texels(corners)
        {
            return false;
        }
        self.job.outline(vertices, self.triangle.area > 0);
        let first = vertices[0];
        self.job.anchor = first.x >> 4;
        self.triangle.share_out(8 - (first.x & 15), self.job.top as i32 * 16 + 8 - first.y);
        const _: () = assert!(Triangle::NEARNESS_BITS + Triangle::SHARE_BITS == Lane::DEPTH_BITS);
        self.triangle.spread(&mut self.job.lanes[Lane::DEPTH]);
        self.spread_texture(corners);
        self.spread_light(corners) && self.fill(canvas)
    }

    /// Whether the texture is so magnified that perspective hardly moves it.
    #[inline(never)]
    fn has_few_texels<C: Corner>(&self, corners: &[&C; 3]) -> bool {
        let texels = |axis: usize, side_log2: u8| {
            let [a, b, c] = coordinates(corners, axis);
            range(b - a, c - a) << side_log2 >> I6F10::FRAC_NBITS
        };
        let size = self.ink.brush().texture.size();
        self.triangle.is_flat_for(texels(0, size.width_log2).max(texels(1, size.height_log2)) + 1)
    }

    #[inline(always)]
    fn spread_texture<C: Corner>(&mut self, corners: &[&C; 3]) {
        let (u, v) = (&mut self.job.lanes[Lane::UV], &mut coordinates(corners, 1));
        *u = coordinates(corners, 0);
        self.triangle.spread(u);
        self.triangle.spread(v);
        if self.ink.has_levels() {
            self.choose_level(v);
        }
        Lane::pair::<{ UV_BITS - Lane::COORDINATE_BITS }>(&mut self.job.lanes[Lane::UV], v);
    }

    /// U's ramp is still alone in its lane.
    #[inline(never)]
    fn choose_level(&mut self, v: &[i32; 3]) {
        let step = |[_, along, across]: &[i32; 3]| {
            let most = along.unsigned_abs().max(across.unsigned_abs());
            most.saturating_mul(1 << (Value::FRAC_NBITS - UV_BITS))
        };
        let level = self.ink.level_for([step(&self.job.lanes[Lane::UV]), step(v)]);
        if level != self.sampler.level
            && let Some(sampler) = Sampler::new(&self.ink.brush().texture, level, self.sampler.tint)
        {
            self.sampler = sampler;
        }
    }

    /// Returns whether the light is at most 1.
    ///
    /// Rounding must not take a gain below 0, nor a texel past white. So darkness is raised by a
    /// quarter of a field's step, and 1 stays where it is.
    #[inline(always)]
    fn spread_light<C: Corner>(&mut self, corners: &[&C; 3]) -> bool {
        const _: () = assert!(U1F7::FRAC_NBITS + 8 + Triangle::SHARE_BITS == Lane::GREEN_BITS);
        let (gains, lane) = (gains(corners, 1), &mut self.job.lanes[Lane::GREEN]);
        if !is_dim(gains) {
            return false;
        }
        *lane = gains.map(|gain| 255 * gain + FULL);
        self.triangle.spread(lane);
        self.job.chequer();
        self.sampler.tint == Tint::Grey || self.spread_red_and_blue(corners)
    }

    #[inline(never)]
    fn spread_red_and_blue<C: Corner>(&mut self, corners: &[&C; 3]) -> bool {
        const BITS: u32 = U1F7::FRAC_NBITS + Triangle::SHARE_BITS;
        let (blue, red) = (&mut self.job.lanes[Lane::BLUE_RED], &mut gains(corners, 0));
        *blue = gains(corners, 2);
        if !is_dim(*red) || !is_dim(*blue) {
            return false;
        }
        // Scaled before they were spread, the steps across a thin triangle would overflow.
        let spread = |lane: &mut [i32; 3]| {
            self.triangle.spread(lane);
            *lane = lane.map(|value| value - (value >> 7));
            lane[0] += 1 << (BITS - 7);
        };
        spread(red);
        spread(blue);
        Lane::pair::<{ BITS - Lane::NARROW_BITS }>(blue, red);
        true
    }

    /// Returns whether the triangle is inside the canvas.
    #[inline(always)]
    fn fill(&mut self, canvas: &mut Canvas) -> bool {
        let depths: &mut [u16] = zerocopy::transmute_mut!(&mut *canvas.depth.pairs);
        if !self.job.fits(depths, canvas.pixels) {
            return false;
        }
        self.job.fill(&self.sampler, depths, canvas.pixels);
        true
    }
}

/// The fractional bits of a texture coordinate's ramp.
const UV_BITS: u32 = I6F10::FRAC_NBITS + Triangle::SHARE_BITS;

/// The bits of a gain of 1.
const FULL: i32 = U1F7::ONE.to_bits() as i32;

#[inline(always)]
fn is_dim([a, b, c]: [i32; 3]) -> bool {
    a <= FULL && b <= FULL && c <= FULL
}

#[inline(always)]
fn coordinates<C: Corner>(corners: &[&C; 3], axis: usize) -> [i32; 3] {
    corners.map(|corner| corner.uv()[axis].to_bits().into())
}

#[inline(always)]
fn gains<C: Corner>(corners: &[&C; 3], channel: usize) -> [i32; 3] {
    corners.map(|corner| corner.light()[channel].to_bits().into())
}
