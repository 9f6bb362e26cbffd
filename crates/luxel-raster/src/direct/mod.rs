//! The direct path: a small triangle goes from its vertices to its pixels in one step.
//!
//! Spans, strips and cells cost more to set up than such a triangle costs to fill. Here
//! perspective is ignored, and one loop tests depth, reads a texel and lights it.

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
use lanes::{Coordinates, Gains};
use sampler::Sampler;
use triangle::{Nearness, Triangle};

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
    job: Job,
    /// The sign of the area of a triangle that faces away, or 0.
    unwanted_sign: i32,
    /// The longest side of the box round a triangle that it draws, in pixels.
    most_pixels: u32,
    ink: &'a Ink<'a>,
    sampler: Sampler<'a>,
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
        corner: impl Fn(usize) -> &'c C,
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
        let triangle = Triangle::new(vertices);
        if triangle.area == 0 || triangle.area * self.unwanted_sign > 0 {
            return true;
        }
        self.draw_facing(canvas, vertices, &triangle, corner).is_some()
    }

    #[inline(always)]
    fn draw_facing<'c, C: Corner + 'c>(
        &mut self,
        canvas: &mut Canvas,
        vertices: &[&Vertex; 3],
        triangle: &Triangle,
        corner: impl Fn(usize) -> &'c C,
    ) -> Option<()> {
        if triangle.pixels > self.most_pixels || triangle.is_sliver() {
            return None;
        }
        let nearness = Nearness::of(vertices)?;
        let corners = [corner(0), corner(1), corner(2)];
        // Things may stray by half a pixel, or by two if that is under half a texel.
        let texels = || Coordinates::at(corners).texels(self.ink.brush().texture.size());
        if !(nearness.strays_within(1, triangle.pixels)
            || nearness.strays_within(4, triangle.pixels) && nearness.strays_within(1, texels()))
        {
            return None;
        }

        let (job, first) = (&mut self.job, vertices[0]);
        job.outline(vertices, triangle.area > 0);
        job.anchor = first.x >> 4;
        let weights = &triangle.weights([8 - (first.x & 15), job.top as i32 * 16 + 8 - first.y]);
        job.lanes.depth = weights.spread(nearness.corners);
        job.lanes.green = Gains::at(corners, 1)?.green(weights, job.anchor + job.top as i32);
        if self.sampler.tint == Tint::Coloured {
            job.lanes.blue_red =
                Gains::blue_red(&Gains::at(corners, 2)?, &Gains::at(corners, 0)?, weights);
        }
        let steps;
        (job.lanes.uv, steps) = Coordinates::at(corners).spread(weights);
        if self.ink.has_levels() {
            self.choose_level(steps());
        }

        let depths: &mut [u16] = zerocopy::transmute_mut!(&mut *canvas.depth.pairs);
        let Self { job, sampler, .. } = self;
        job.fill(sampler, depths, canvas.pixels)
    }

    #[inline(never)]
    fn choose_level(&mut self, steps: [u32; 2]) {
        let level = self.ink.level_for(steps);
        if level != self.sampler.level
            && let Some(sampler) = Sampler::new(&self.ink.brush().texture, level, self.sampler.tint)
        {
            self.sampler = sampler;
        }
    }
}
