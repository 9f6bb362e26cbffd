//! The renderer and its memory.

use core::cell::Cell;

use embedded_graphics_core::pixelcolor::Rgb565;
use embedded_graphics_core::pixelcolor::raw::RawU16;
use embedded_graphics_core::prelude::{DrawTarget, Pixel, Point, Size};
use embedded_graphics_core::primitives::Rectangle;
use luxel_pack::{Chip, Pack};
use luxel_raster::{Canvas, DepthBuffer, Extent, Lens, Scratch, Span, SpanList};
use luxel_stencil::BitStencil;
use zerocopy::{FromBytes, IntoBytes, KnownLayout};

use crate::band::Band;
use crate::geometry::Workspace;
use crate::shading::InkCache;
use crate::target::{Mask, Target};
use crate::view::{Scene, View};
use crate::{Frame, Scan, Screen};

/// The lines in a band of Luxel's own firmware and simulator. Pixels depend a little on it, since
/// a band decides where spans are cut.
pub const fn band_lines(chip: Chip) -> u16 {
    match chip {
        Chip::Rp2040 => 46,
        Chip::Rp2350 => 112,
    }
}

/// Why a [`Renderer`] cannot be made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Error {
    /// It has less than [`Renderer::words_needed`].
    #[error("the renderer needs {0} words of memory")]
    Memory(usize),
    /// A line or a band is empty or too long.
    #[error("a line must have 1 to {} pixels, and a band as many lines", Screen::MAX_SIDE)]
    Size,
}

/// What became of a band.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Report {
    /// Things left out for lack of room. A band that does not fit the renderer or the screen is
    /// not drawn, and counts as one.
    pub dropped: u32,
}

/// Draws bands of lines. Each core that draws needs its own.
///
/// No band depends on another, so they can be drawn in any order.
pub struct Renderer<'m> {
    memory: &'m mut [u32],
    line_length: u16,
    band_lines: u16,
}

/// How many of each thing the memory is cut into.
struct Plan {
    depth_words: usize,
    stencil_words: usize,
    lines: usize,
    spans: usize,
}

impl Plan {
    const fn new(line_length: u16, band_lines: u16) -> Self {
        let (length, lines) = (line_length as usize, band_lines as usize);
        Self {
            depth_words: DepthBuffer::words_needed(length, lines),
            stencil_words: BitStencil::words_needed(length, lines),
            lines,
            spans: 2 * (SpanList::room_for_line(length) + lines),
        }
    }

    const fn words(&self) -> usize {
        let bytes = size_of::<Workspace>()
            + size_of::<Scratch>()
            + 2 * self.lines * size_of::<Extent>()
            + self.spans * size_of::<Span>();
        bytes / 4 + self.depth_words + self.stencil_words
    }
}

/// Takes `count` values off the front of `memory`.
fn take<'a, T: FromBytes + IntoBytes + KnownLayout>(
    memory: &mut &'a mut [u8],
    count: usize,
) -> Option<&'a mut [T]> {
    let (taken, rest) = <[T]>::mut_from_prefix_with_elems(core::mem::take(memory), count).ok()?;
    *memory = rest;
    Some(taken)
}

impl<'m> Renderer<'m> {
    /// The memory for bands of up to `band_lines` lines of up to `line_length` pixels. Taller
    /// bands are faster, as fewer polygons are met twice.
    pub const fn words_needed(line_length: u16, band_lines: u16) -> usize {
        Plan::new(line_length, band_lines).words()
    }

    /// A renderer that works in `memory`, whatever it holds.
    pub fn new(memory: &'m mut [u32], line_length: u16, band_lines: u16) -> Result<Self, Error> {
        if !(1..=Screen::MAX_SIDE).contains(&line_length)
            || !(1..=Screen::MAX_SIDE).contains(&band_lines)
        {
            return Err(Error::Size);
        }
        let needed = Self::words_needed(line_length, band_lines);
        let memory = memory.get_mut(..needed).ok_or(Error::Memory(needed))?;
        memory.fill(0);
        Ok(Self { memory, line_length, band_lines })
    }

    /// Draws the lines of `frame` from `first_line` that `pixels` has room for, as RGB565.
    pub fn draw_band(
        &mut self,
        pack: &Pack,
        frame: &Frame,
        first_line: u16,
        pixels: &mut [u16],
    ) -> Report {
        Report { dropped: self.try_band(pack, frame, first_line, pixels).unwrap_or(1) }
    }

    /// Draws a whole frame to `display`, a band at a time by way of `pixels`.
    pub fn draw<D>(
        &mut self,
        pack: &Pack,
        frame: &Frame,
        pixels: &mut [u16],
        display: &mut D,
    ) -> Result<Report, D::Error>
    where
        D: DrawTarget<Color: From<Rgb565>>,
    {
        let (length, lines) =
            (usize::from(frame.screen.line_length().max(1)), frame.screen.lines());
        let step = (pixels.len() / length).min(self.band_lines.into());
        if step == 0 {
            return Ok(Report { dropped: 1 });
        }
        let mut report = Report::default();
        for first in (0..lines).step_by(step) {
            let count = step.min((lines - first).into());
            let pixels = &mut pixels[..count * length];
            report.dropped += self.draw_band(pack, frame, first, pixels).dropped;
            let colours = pixels.iter().map(|&pixel| Rgb565::from(RawU16::new(pixel)).into());
            match frame.screen.scan {
                Scan::Rows => {
                    let size = Size::new(length as u32, count as u32);
                    display.fill_contiguous(
                        &Rectangle::new(Point::new(0, first.into()), size),
                        colours,
                    )?;
                }
                Scan::Columns => {
                    let column = |x| (0..length as i32).map(move |y| Point::new(x, y));
                    let points = (i32::from(first)..).flat_map(column);
                    display.draw_iter(
                        colours.zip(points).map(|(colour, point)| Pixel(point, colour)),
                    )?;
                }
            }
        }
        Ok(report)
    }

    fn try_band(
        &mut self,
        pack: &Pack,
        frame: &Frame,
        first_line: u16,
        pixels: &mut [u16],
    ) -> Option<u32> {
        let screen = frame.screen;
        let length = usize::from(screen.line_length());
        let lines =
            pixels.len().checked_div(length)?.min(screen.lines().checked_sub(first_line)?.into());
        if length > usize::from(self.line_length) || lines > usize::from(self.band_lines) {
            return None;
        }
        let size = [screen.line_length(), screen.lines()];
        let lens = Lens::new(size, screen.width.div_ceil(2), first_line, lines as u16)?;

        let plan = Plan::new(self.line_length, self.band_lines);
        let memory = &mut self.memory.as_mut_bytes();
        let [work] = take::<Workspace>(memory, 1)? else { return None };
        let [scratch] = take(memory, 1)? else { return None };
        let depth = DepthBuffer::new(take(memory, plan.depth_words)?, length, lines)?;
        let mut target = Target {
            canvas: Canvas {
                pixels: &mut pixels[..lines * length],
                line_length: length,
                depth,
                scratch,
            },
            stencil: BitStencil::new(take(memory, plan.stencil_words)?, length, lines)?,
            extents: take(memory, plan.lines)?,
            cut_out: take(memory, plan.lines)?,
            spans: SpanList::new(take(memory, plan.spans)?),
            shown: frame.settings.inspect,
            mask: Mask::None,
        };
        let (inks, dropped) = (&InkCache::new(pack, &frame.settings), &Cell::new(0));
        let view = View::of_camera(&frame.camera, screen.scan, lens);
        let scene = Scene { pack, frame, inks, dropped, view, surroundings: Cell::new(None) };
        Band { scene: &scene, work, target: &mut target }.draw();
        let excess = frame.objects.len().saturating_sub(Frame::MAX_OBJECTS)
            + frame.lights.len().saturating_sub(Frame::MAX_LIGHTS);
        Some(dropped.get().saturating_add(excess as u32))
    }
}
