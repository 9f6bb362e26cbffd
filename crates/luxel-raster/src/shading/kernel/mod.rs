//! The innermost loops.

mod blend;
mod fetch;
mod light;
#[cfg(all(feature = "interpolator", target_arch = "arm"))]
mod sio;

pub use blend::add_saturating;
use fetch::Part;
#[cfg(all(feature = "interpolator", target_arch = "arm"))]
pub(super) use sio::Setup;
use zerocopy::{FromBytes, IntoBytes, KnownLayout};

use super::cell::{Cell, Lane};
use super::cutter::Sink;
use super::strip::Strip;
use super::{Blend, Ink};
use crate::{DepthBuffer, DepthPlane, Span};

/// Lit texels and their alphas on their way to a line, in pairs.
#[derive(Debug, FromBytes, IntoBytes, KnownLayout)]
#[repr(C)]
pub struct Scraps {
    colours: [u32; Scraps::PIXELS / 2],
    alphas: [u32; Scraps::PIXELS / 2],
}

impl Scraps {
    const PIXELS: usize = 256;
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

/// Fills strips with one ink.
pub(crate) struct Filler<'a, 'm> {
    pub ink: &'a Ink<'a>,
    pub plane: &'a DepthPlane,
    pub pixels: &'a mut [u16],
    pub line_length: usize,
    pub depth: &'a mut DepthBuffer<'m>,
    pub scraps: &'a mut Scraps,
}

impl Sink for Filler<'_, '_> {
    #[inline(never)]
    fn take(&mut self, strip: &Strip, cells: &mut [Cell], kind: Kind) {
        #[cfg(all(feature = "interpolator", target_arch = "arm"))]
        if self.fill_on_chip(strip, cells, kind) {
            return;
        }
        for &span in strip.spans() {
            self.fill_span(strip, cells, span, kind);
        }
    }
}

impl Filler<'_, '_> {
    /// The definition of every kernel.
    #[inline(never)]
    fn fill_span(&mut self, strip: &Strip, cells: &[Cell], span: Span, kind: Kind) {
        let (brush, line) = (&self.ink.brush, span.line());
        strip.walk(cells, span, [0, 1, 2, 3, 4, 5], |cell, pairs, values, steps| {
            let piece = Span::new(
                line,
                span.pixels().start.max(2 * pairs.start)..span.pixels().end.min(2 * pairs.end),
            );
            let uv = [[values[Lane::U], values[Lane::V]], [steps[Lane::U], steps[Lane::V]]];
            let count = pairs.len().min(Cell::MAX_PAIRS);
            let (colours, alphas) =
                (&mut self.scraps.colours[..count], &mut self.scraps.alphas[..count]);
            let level = self.ink.level(cell);
            fetch::fetch(brush, level, Part::Colour, uv, colours);
            light::light(colours, [&values, &steps], line, brush.is_grey(), kind.is_bright);
            if matches!(brush.blend, Blend::Over | Blend::Cutout) {
                fetch::fetch(brush, level, Part::Alpha, uv, alphas);
            }
            if brush.blend == Blend::Over {
                blend::pair_alike(alphas);
            }
            self.blend_scraps(
                piece,
                piece.pixels().start % 2,
                [values[Lane::OPACITY], steps[Lane::OPACITY]],
            );
        });
    }

    /// Blends the scraps, after the `skipped` ones, into the pixels of `span`.
    #[inline(never)]
    fn blend_scraps(&mut self, span: Span, skipped: usize, opacity: [i32; 2]) {
        let first = span.line() * self.line_length;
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
        match self.ink.brush.blend {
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
