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
use crate::{Blend, Canvas, Facing, Gain, Ink, Lens, Mipmaps, Value, Vertex};
use job::{Job, Lane, Lines};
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
    /// Whether the triangle's light is.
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
        let mut job = Job::default();
        job.window = [lens.window().left, lens.window().right]
            .map(|side| side.clamp(0, Lens::MAX_SIDE.into()) as u32);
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
            job,
        })
    }

    /// Draws whatever shows of a triangle, or else returns `false` and leaves the canvas alone.
    ///
    /// It declines one that needs clipping, is nearer than 42 units or over 48 pixels across, is a
    /// sliver, shows its perspective, or has light above 1.
    #[inline(never)]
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
            || !triangle.sound(vertices)
            || !triangle.is_flat() && !self.has_few_texels(corners)
        {
            return false;
        }
        self.outline(vertices);
        self.share_out(vertices);
        self.spread_texture(corners);
        self.spread_light(corners) && self.fill(canvas)
    }

    /// Whether the texture is so magnified that perspective hardly moves it.
    #[inline(never)]
    fn has_few_texels<C: Corner>(&self, corners: &[&C; 3]) -> bool {
        let texels = |axis: usize, side_log2: u8| {
            let (least, most) = range(coordinates(corners, axis));
            ((most - least) as u32) << side_log2 >> I6F10::FRAC_NBITS
        };
        let size = self.ink.brush().texture.size();
        self.triangle.is_flat_for(texels(0, size.width_log2).max(texels(1, size.height_log2)) + 1)
    }

    #[inline(never)]
    fn outline(&mut self, vertices: &[&Vertex; 3]) {
        self.job.outline(vertices, self.triangle.area > 0);
    }

    #[inline(never)]
    fn share_out(&mut self, vertices: &[&Vertex; 3]) {
        const _: () = assert!(Triangle::NEARNESS_BITS + Triangle::SHARE_BITS == Lane::DEPTH_BITS);
        self.triangle.share_out(vertices[0], self.job.top);
        self.set_lane(Lane::DEPTH, self.triangle.ramp(self.triangle.nearness));
    }

    #[inline(never)]
    fn spread_texture<C: Corner>(&mut self, corners: &[&C; 3]) {
        const BITS: u32 = I6F10::FRAC_NBITS + Triangle::SHARE_BITS;
        let [u, v] = [0, 1].map(|axis| self.triangle.ramp(coordinates(corners, axis)));
        self.set_lane(Lane::UV, Lane::pair(u, v, BITS - Lane::COORDINATE_BITS));
        if self.ink.has_levels() {
            let step = |ramp: &Ramp| {
                (ramp.along.unsigned_abs().max(ramp.across.unsigned_abs()))
                    .saturating_mul(1 << (Value::FRAC_NBITS - BITS))
            };
            self.choose_level(step(&u), step(&v));
        }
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
    ///
    /// Rounding must not take a gain below 0, nor a texel past white. So darkness is raised by a
    /// quarter of a field's step, and 1 stays where it is.
    #[inline(never)]
    fn spread_light<C: Corner>(&mut self, corners: &[&C; 3]) -> bool {
        const _: () = assert!(U1F7::FRAC_NBITS + 8 + Triangle::SHARE_BITS == Lane::GREEN_BITS);
        let green = gains(corners, 1);
        if !is_dim(green) {
            return false;
        }
        self.set_lane(Lane::GREEN, self.triangle.ramp(green.map(|gain| 255 * gain + FULL)));
        self.is_coloured = !corners.iter().all(|corner| {
            let [red, green, blue] = corner.light();
            red == green && blue == green
        });
        !self.is_coloured || self.spread_red_and_blue(corners)
    }

    #[inline(never)]
    fn spread_red_and_blue<C: Corner>(&mut self, corners: &[&C; 3]) -> bool {
        const BITS: u32 = U1F7::FRAC_NBITS + Triangle::SHARE_BITS;
        let (red, blue) = (gains(corners, 0), gains(corners, 2));
        let ramp = |gains: [i32; 3]| {
            let Ramp { origin, along, across } = self.triangle.ramp(gains);
            let less = |value: i32| value - (value >> 7);
            Ramp {
                origin: less(origin) + (1 << (BITS - 7)),
                along: less(along),
                across: less(across),
            }
        };
        self.set_lane(Lane::BLUE_RED, Lane::pair(ramp(blue), ramp(red), BITS - Lane::NARROW_BITS));
        is_dim(red) && is_dim(blue)
    }

    #[inline(always)]
    fn set_lane(&mut self, lane: usize, ramp: Ramp) {
        self.job.steps[lane] = [ramp.along, ramp.across];
        self.job.starts[lane] = self.triangle.at_start(&ramp);
    }

    /// Returns whether the triangle is inside the canvas.
    #[inline(always)]
    fn fill(&mut self, canvas: &mut Canvas) -> bool {
        let lines = Lines {
            strides: [2 * canvas.depth.stride, canvas.line_length],
            depths: zerocopy::transmute_mut!(&mut *canvas.depth.pairs),
            pixels: canvas.pixels,
        };
        if !self.job.fits(&lines) {
            return false;
        }
        #[cfg(all(feature = "interpolator", target_arch = "arm"))]
        sio::fill(&mut self.job, &self.sampler, self.is_coloured, lines);
        #[cfg(not(all(feature = "interpolator", target_arch = "arm")))]
        self.job.fill(&self.sampler, self.is_coloured, lines);
        true
    }
}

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
