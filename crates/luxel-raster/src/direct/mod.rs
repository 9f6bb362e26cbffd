//! The direct path: a small triangle goes from its vertices to its pixels in one step.
//!
//! Spans, strips and cells cost more to set up than such a triangle costs to fill. Here
//! perspective is ignored, and one loop tests depth, reads a texel and lights it.
//!
//! The steps of setting up are inlined for every core but a Cortex-M0+, which has no atomics and
//! too few registers to gain by it.

mod job;
mod lanes;
mod sampler;
#[cfg(all(feature = "interpolator", target_arch = "arm"))]
mod sio;
mod triangle;

use fixed::types::{I6F10, U1F7};
use luxel_texture::Wrap;

use crate::geometry::beyond;
use crate::{Blend, Canvas, Facing, Gain, Ink, Lens, Mipmaps, Vertex};
use job::Job;
use lanes::Lanes;
use sampler::Sampler;
use triangle::Triangle;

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

/// Draws small opaque triangles, in under half the time that [`Canvas::paint_smooth`] and the steps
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
    /// colours, and the lens's window is inside the lines of `canvas`. It draws on canvases
    /// of that size.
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
    /// `corner` is given 0, 1 or 2, and is called only if some of the triangle may show.
    ///
    /// It declines one that needs clipping, is nearer than 42 units or over 48 pixels across, is a
    /// sliver, shows its perspective, or has light above 1.
    #[inline(always)]
    #[must_use]
    pub fn draw<'c, C: Corner + 'c>(
        &mut self,
        canvas: &mut Canvas,
        vertices: &[&Vertex; 3],
        corner: impl Fn(usize) -> &'c C + Copy,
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
        let Self { triangle, job, .. } = self;
        triangle.measure(vertices);
        if triangle.area == 0 || triangle.area * self.unwanted_sign > 0 {
            return true;
        }
        if triangle.pixels > self.most_pixels
            || triangle.is_sliver()
            || !triangle.sound(vertices, &mut job.lanes.0[Lanes::DEPTH])
            || !job.lanes.take(0, corner(0))
            || !job.lanes.take(1, corner(1))
            || !job.lanes.take(2, corner(2))
            || !triangle.is_flat() && !self.has_few_texels()
        {
            return false;
        }
        let (Self { triangle, job, .. }, first) = (&mut *self, vertices[0]);
        job.outline(vertices, triangle.area > 0);
        job.anchor = first.x >> 4;
        triangle.share_out(8 - (first.x & 15), job.top as i32 * 16 + 8 - first.y);
        job.lanes.spread(triangle);
        if self.ink.has_levels() {
            self.choose_level();
        }
        let Self { triangle, job, sampler, .. } = self;
        job.lanes.finish(job.anchor + job.top as i32);
        (sampler.tint == Tint::Grey
            || job.lanes.add_colour(triangle, [corner(0), corner(1), corner(2)]))
            && self.fill(canvas)
    }

    /// Whether the texture is so magnified that perspective hardly moves it.
    #[inline(never)]
    fn has_few_texels(&self) -> bool {
        let size = self.ink.brush().texture.size();
        self.triangle.is_flat_for(self.job.lanes.texels(size.width_log2, size.height_log2))
    }

    #[inline(never)]
    fn choose_level(&mut self) {
        let level = self.ink.level_for(self.job.lanes.uv_steps());
        if level != self.sampler.level
            && let Some(sampler) = Sampler::new(&self.ink.brush().texture, level, self.sampler.tint)
        {
            self.sampler = sampler;
        }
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
