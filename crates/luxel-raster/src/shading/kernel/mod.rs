//! The innermost loops.

mod blend;
mod fetch;
mod light;
#[cfg(all(feature = "interpolator", target_arch = "arm"))]
mod sio;

pub use blend::add_saturating;
use fetch::Part;
use zerocopy::{FromBytes, IntoBytes, KnownLayout};

use super::cell::{Cell, Lane};
use super::strip::Strip;
use super::{Blend, Brush, Mipmaps};
use crate::{DepthBuffer, DepthPlane, Span};

/// Lit texels and their alphas on their way to a line, in pairs.
#[derive(Debug, FromBytes, IntoBytes, KnownLayout)]
#[repr(C)]
pub struct Scraps {
    colours: [u32; 128],
    alphas: [u32; 128],
}

/// What lets a kernel skip work.
#[derive(Clone, Copy)]
pub(crate) struct Kind {
    /// Light may pass white.
    pub is_bright: bool,
    /// There is one cell, and it has no twist.
    #[cfg_attr(not(all(feature = "interpolator", target_arch = "arm")), allow(dead_code))]
    pub is_flat: bool,
}

/// Fills strips with one brush.
pub(crate) struct Filler<'a, 'm> {
    brush: &'a Brush<'a>,
    plane: &'a DepthPlane,
    pixels: &'a mut [u16],
    line_length: usize,
    depth: &'a mut DepthBuffer<'m>,
    scraps: &'a mut Scraps,
    /// The logarithms of the texture's sides.
    size: [u32; 2],
    last_level: u32,
    #[cfg(all(feature = "interpolator", target_arch = "arm"))]
    chip: sio::Setup,
}

impl<'a, 'm> Filler<'a, 'm> {
    #[inline(always)]
    pub fn new(
        brush: &'a Brush,
        plane: &'a DepthPlane,
        pixels: &'a mut [u16],
        line_length: usize,
        depth: &'a mut DepthBuffer<'m>,
        scraps: &'a mut Scraps,
    ) -> Self {
        let size =
            [brush.texture.size().width_log2, brush.texture.size().height_log2].map(u32::from);
        // No level is drawn that is one texel across, as the chips' kernels cannot.
        let levels = u32::from(brush.texture.levels()).min(size[0]).min(size[1]);
        Self {
            #[cfg(all(feature = "interpolator", target_arch = "arm"))]
            chip: sio::Setup::new(brush, pixels, line_length, levels),
            brush,
            plane,
            pixels,
            line_length,
            depth,
            scraps,
            size,
            last_level: if brush.mipmaps == Mipmaps::Off { 0 } else { levels.saturating_sub(1) },
        }
    }

    #[inline(always)]
    pub fn fill(&mut self, strip: &Strip, cells: &mut [Cell], kind: Kind) {
        #[cfg(all(feature = "interpolator", target_arch = "arm"))]
        if self.fill_on_chip(strip, cells, kind) {
            return;
        }
        self.fill_anywhere(strip, cells, kind);
    }

    #[inline(never)]
    fn fill_anywhere(&mut self, strip: &Strip, cells: &mut [Cell], kind: Kind) {
        for cell in cells.iter_mut() {
            cell.level = cell.level(self.size, self.last_level);
        }
        for &span in strip.spans() {
            self.fill_span(strip, cells, span, kind);
        }
    }

    /// The definition of every kernel.
    #[inline(never)]
    fn fill_span(&mut self, strip: &Strip, cells: &[Cell], span: Span, kind: Kind) {
        let (brush, line) = (self.brush, span.line());
        strip.walk(cells, span, [0, 1, 2, 3, 4, 5], |cell, pairs, values, steps| {
            let piece = Span::new(
                line,
                span.pixels().start.max(2 * pairs.start)..span.pixels().end.min(2 * pairs.end),
            );
            let uv = [[values[Lane::U], values[Lane::V]], [steps[Lane::U], steps[Lane::V]]];
            let count = pairs.len().min(Cell::MAX_PAIRS);
            let (colours, alphas) =
                (&mut self.scraps.colours[..count], &mut self.scraps.alphas[..count]);
            fetch::fetch(brush, cell, Part::Colour, uv, colours);
            light::light(colours, [&values, &steps], line, brush.is_grey(), kind.is_bright);
            if matches!(brush.blend, Blend::Over | Blend::Cutout) {
                fetch::fetch(brush, cell, Part::Alpha, uv, alphas);
            }
            self.blend_scraps(piece, [values[Lane::OPACITY], steps[Lane::OPACITY]]);
        });
    }

    /// Blends the scraps, which start with the first pair of `span`, into its pixels.
    #[inline(never)]
    fn blend_scraps(&mut self, span: Span, opacity: [i32; 2]) {
        let (first, skipped) = (span.line() * self.line_length, span.pixels().start % 2);
        let Some(pixels) =
            self.pixels.get_mut(first + span.pixels().start..first + span.pixels().end)
        else {
            return;
        };
        let (colours, alphas): (&[u16], &[u16]) = (
            zerocopy::transmute_ref!(&self.scraps.colours[..]),
            zerocopy::transmute_ref!(&self.scraps.alphas[..]),
        );
        let (colours, alphas) = (&colours[skipped..], &alphas[skipped..]);
        match self.brush.blend {
            Blend::Replace => pixels.iter_mut().zip(colours).for_each(|(pixel, lit)| *pixel = *lit),
            Blend::Add => blend::add(pixels, colours),
            Blend::Multiply => blend::multiply(pixels, colours),
            Blend::Over => {
                blend::darken(pixels, alphas, span, opacity);
                blend::add(pixels, colours);
            }
            Blend::Cutout => {
                blend::cut_out(pixels, colours, alphas, self.depth.depths(span), self.plane, span)
            }
        }
    }
}
