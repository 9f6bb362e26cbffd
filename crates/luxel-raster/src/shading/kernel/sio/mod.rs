//! The kernels on an RP2040 or RP2350, whose interpolators step the texel's address and two of the
//! gains. For well-formed texels they give the same pixels as [`Filler::fill_span`].
#![allow(unsafe_code)]

mod loops;

use loops::{ADD, COPY, DARKEN, DARKEN_EVENLY, GREY, Loop, PALETTE, REPLACE, RGB565, fill};
use luxel_math::{divide, keep_rolled};
use luxel_texture::{Format, Palette64, Wrap};

use super::{Filler, Kind, Scraps};
use crate::interpolator::control;
use crate::shading::cell::{Cell, Lane};
use crate::shading::strip::Strip;
use crate::{Blend, Brush, Gain, Ink, Mipmaps, Span, Value};

/// What the loops read. They know its layout.
#[repr(C)]
struct Job {
    /// There is at least one.
    first_span: *const Span,
    spans_end: *const Span,
    cells: *const Cell,
    top: usize,
    /// Where the first line would start.
    pixels: *mut u16,
    stride_bytes: usize,
    palette: *const u8,
}

const ALPHAS: usize = core::mem::offset_of!(Palette64, alphas);

/// The loops for one format, by whether light can pass white.
#[derive(Debug)]
struct Loops {
    /// Then by whether the strip is flat.
    replace: [[Loop; 2]; 2],
    add: [Loop; 2],
}

impl Loops {
    #[inline(always)]
    fn replacing(&self, kind: Kind) -> Loop {
        self.replace[usize::from(kind.is_bright)][usize::from(kind.is_flat)]
    }

    const fn of<const TEXELS: u32>() -> Self {
        let dim = [fill::<REPLACE, TEXELS, 0, 0>, fill::<REPLACE, TEXELS, 0, 1>];
        Self {
            replace: [dim, [fill::<REPLACE, TEXELS, 1, 0>; 2]],
            add: [fill::<ADD, TEXELS, 0, 0>, fill::<ADD, TEXELS, 1, 0>],
        }
    }
}

static FOR_PALETTES: Loops = Loops::of::<PALETTE>();
static FOR_GREYS: Loops = Loops::of::<GREY>();
/// These only replace.
static FOR_RGB565: Loops = {
    let replace = Loops::of::<RGB565>().replace;
    Loops { replace, add: replace[1] }
};

/// What stays the same for one brush.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Setup {
    /// `None` unless the texture suits the loops.
    loops: Option<&'static Loops>,
    /// The address where the levels would end if they went on for ever, and the bytes from the
    /// largest to there, times three.
    end: u32,
    thrice_rest: u32,
    /// The controls that keep inside the largest level.
    controls: [u32; 2],
}

impl Setup {
    /// Multiplying by this divides a multiple of 3 by 3.
    const THIRD: u32 = 0xaaaa_aaab;

    /// `levels` counts those of the texture that are two texels across or more.
    #[inline(always)]
    pub fn new(brush: &Brush, levels: u8) -> Self {
        let (loops, unit, palette) = match brush.texture.format() {
            _ if levels == 0 || brush.mipmaps == Mipmaps::Shown => (None, 0, 0),
            Format::Palette64 => (Some(&FOR_PALETTES), 0, size_of::<Palette64>()),
            Format::Grey if brush.blend != Blend::Cutout => (Some(&FOR_GREYS), 0, 0),
            Format::Rgb565 if is_plain(brush) => (Some(&FOR_RGB565), 1, 0),
            _ => (None, 0, 0),
        };
        let size = brush.texture.size();
        let (width, height) =
            (u32::from(size.width_log2.max(1)), u32::from(size.height_log2.max(1)));
        let lane =
            |side: u32, low: u32| control(Value::FRAC_NBITS - side - low, low, low + side - 1);
        // Each level is a quarter of the last. Both thirds wrap, and their difference is right.
        let thrice_rest = 4_u32 << (width + height + unit);
        let start = (brush.texture.bytes().as_ptr().expose_provenance() + palette) as u32;
        let end = start.wrapping_add(thrice_rest.wrapping_mul(Self::THIRD));
        Self { loops, end, thrice_rest, controls: [lane(width, unit), lane(height, unit + width)] }
    }

    /// The address of a level that is two texels across or more, and the controls that keep inside it.
    #[inline(always)]
    fn sampler(&self, level: u32) -> [u32; 3] {
        let rest = (self.thrice_rest >> (2 * level)).wrapping_mul(Self::THIRD);
        [
            self.end.wrapping_sub(rest),
            self.controls[0] - level * (control(0, 0, 1) - control(1, 0, 0)),
            self.controls[1] - level * (control(0, 1, 2) - control(2, 0, 0)),
        ]
    }
}

#[inline(always)]
fn is_plain(brush: &Brush) -> bool {
    brush.blend == Blend::Replace && brush.wrap == Wrap::Repeat
}

/// Gives each cell the sampler of its level.
#[inline(never)]
fn choose_samplers(ink: &Ink, cells: &mut [Cell]) {
    for cell in cells {
        cell.sampler = ink.chip.sampler(ink.level(cell));
        keep_rolled();
    }
}

impl Filler<'_, '_> {
    /// Draws nothing, and says so, unless the loops suit, and the strip is among the pixels and
    /// the cells.
    #[inline(always)]
    pub(super) fn fill_on_chip(&mut self, strip: &Strip, cells: &mut [Cell], kind: Kind) -> bool {
        let (Some(loops), Some(last), bounds) = (self.ink.chip.loops, cells.last(), strip.bounds())
        else {
            return false;
        };
        if (self.pixels.as_ptr().addr() | self.line_length << 1) & 3 | self.line_length >> 15 != 0
            || bounds.right as usize > self.line_length
            || bounds.right as u32 > 2 * last.end
            || bounds.bottom as usize * self.line_length > self.pixels.len()
        {
            return false;
        }
        choose_samplers(self.ink, cells);
        if is_plain(&self.ink.brush) {
            // SAFETY: see `job`.
            unsafe { loops.replacing(kind)(&self.job(strip, strip.spans(), cells)) };
        } else {
            self.blend_on_chip(strip, cells, kind, loops);
        }
        true
    }

    /// A job is safe for any loop that suits the texture once `fill_on_chip` has made its checks,
    /// if `spans` are some of the strip's. They are inside its bounds, the samplers keep addresses
    /// inside each level, and offsets reach no further than the first texel. The `interpolator` feature gives
    /// this crate the interpolators.
    #[inline(always)]
    fn job(&mut self, strip: &Strip, spans: &[Span], cells: &[Cell]) -> Job {
        Job {
            first_span: spans.as_ptr(),
            spans_end: spans.as_ptr_range().end,
            cells: cells.as_ptr(),
            top: strip.bounds().top as usize,
            pixels: self.pixels.as_mut_ptr(),
            stride_bytes: 2 * self.line_length,
            palette: self.ink.brush.texture.bytes().as_ptr(),
        }
    }

    /// The texture has a palette, or is grey and not cut out.
    #[inline(never)]
    fn blend_on_chip(&mut self, strip: &Strip, cells: &mut [Cell], kind: Kind, loops: &Loops) {
        if self.ink.brush.wrap == Wrap::Repeat || cells.iter().all(|cell| stays_inside(strip, cell))
        {
            return self.blend_spans(strip, strip.spans(), cells, kind, loops);
        }
        for span in strip.spans() {
            if span_stays_inside(strip, cells, *span) {
                self.blend_spans(strip, core::slice::from_ref(span), cells, kind, loops);
            } else {
                self.fill_span(strip, cells, *span, kind);
            }
        }
    }

    #[inline(never)]
    fn blend_spans(
        &mut self,
        strip: &Strip,
        spans: &[Span],
        cells: &mut [Cell],
        kind: Kind,
        loops: &Loops,
    ) {
        let (brush, add) = (&self.ink.brush, loops.add[usize::from(kind.is_bright)]);
        let job = &self.job(strip, spans, cells);
        // SAFETY: see `job`.
        unsafe {
            match brush.blend {
                Blend::Replace => loops.replacing(kind)(job),
                Blend::Add => add(job),
                Blend::Over => {
                    let darken: Loop = if brush.is_opaque || brush.is_grey() {
                        fill::<DARKEN_EVENLY, RGB565, 0, 0>
                    } else {
                        fill::<DARKEN, PALETTE, 0, 0>
                    };
                    swap_opacity(cells);
                    darken(&Job {
                        palette: job.palette.wrapping_add(ALPHAS),
                        ..self.job(strip, spans, cells)
                    });
                    swap_opacity(cells);
                    if brush.tint != [Gain::ZERO; 3] {
                        add(&self.job(strip, spans, cells));
                    }
                }
                Blend::Multiply | Blend::Cutout => {
                    self.blend_by_scraps(strip, spans, cells, kind, loops)
                }
            }
        }
    }

    /// Lights as many lines at a time as fit the scraps, and blends them from there.
    #[inline(never)]
    fn blend_by_scraps(
        &mut self,
        strip: &Strip,
        mut spans: &[Span],
        cells: &[Cell],
        kind: Kind,
        loops: &Loops,
    ) {
        let left = strip.bounds().left as usize & !1;
        let width = (strip.bounds().right as usize).next_multiple_of(2).saturating_sub(left);
        let lines = divide(Scraps::PIXELS as u32, width as u32) as usize;
        while let Some(first) = spans.first() {
            let count = spans
                .iter()
                .take_while(|span| span.line().wrapping_sub(first.line()) < lines)
                .count();
            let Some(some @ [_, ..]) = spans.split_off(..count) else {
                // Not even one line fits.
                return spans.iter().for_each(|&span| self.fill_span(strip, cells, span, kind));
            };
            let (job, skipped) = (self.job(strip, some, cells), first.line() * width + left);
            let into = |scrap: &mut [u32], palette: *const u8| Job {
                pixels: scrap.as_mut_ptr().cast::<u16>().wrapping_sub(skipped),
                stride_bytes: 2 * width,
                palette,
                ..job
            };
            // SAFETY: see `job`. These spans lie in so many `lines` of `width` from `left`.
            unsafe {
                loops.replacing(kind)(&into(&mut self.scraps.colours, job.palette));
                if self.ink.brush.blend == Blend::Cutout {
                    fill::<COPY, PALETTE, 0, 0>(&into(
                        &mut self.scraps.alphas,
                        job.palette.wrapping_add(ALPHAS),
                    ));
                }
            }
            for &span in some {
                self.blend_scraps(
                    span,
                    span.line() * width + span.pixels().start - skipped,
                    [0; 2],
                );
            }
        }
    }
}

/// The loops that darken take opacity from blue's lane.
#[inline(never)]
fn swap_opacity(cells: &mut [Cell]) {
    cells.iter_mut().for_each(|cell| cell.lanes.swap(Lane::BLUE, Lane::OPACITY));
}

/// Whether all of a cell is well within the texture's first repeat, where wrapping is clamping.
#[inline(never)]
fn stays_inside(strip: &Strip, cell: &Cell) -> bool {
    /// More than a coordinate drifts as it runs on from cell to cell.
    const MARGIN: i32 = 1 << (Value::FRAC_NBITS - 7);
    let (pairs, lines) =
        ((cell.end - cell.start) as i32, strip.bounds().bottom - 1 - strip.bounds().top);
    let is_inside = |bits: i32| (MARGIN..Value::ONE.to_bits() - MARGIN).contains(&bits);
    cell.lanes[Lane::U..=Lane::V].iter().all(|lane| {
        [0, lines].into_iter().all(|down| {
            is_inside(lane.start(down))
                && is_inside(lane.start(down).wrapping_add(lane.step(down).wrapping_mul(2 * pairs)))
        })
    })
}

/// The same for the pixels of one span, from the start of its first pair.
#[inline(never)]
fn span_stays_inside(strip: &Strip, cells: &[Cell], span: Span) -> bool {
    let mut all = 0;
    strip.walk(cells, span, [Lane::U, Lane::V], |_, pairs, uv, steps| {
        let last = (span.pixels().end.min(2 * pairs.end) - 1 - 2 * pairs.start) as i32;
        for (start, step) in uv.into_iter().zip(steps) {
            all |= start | start.wrapping_add(step.wrapping_mul(last));
        }
    });
    all >> Value::FRAC_NBITS == 0
}
