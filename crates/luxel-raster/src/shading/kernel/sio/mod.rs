//! The kernels on an RP2040 or RP2350, whose interpolators step the texel's address and two of the
//! gains. They give the same pixels as [`Filler::fill_span`].
//!
//! RP2040 datasheet, section 2.3.1.6.
#![allow(unsafe_code)]

mod loops;

use loops::{ADD, COPY, DARKEN, DARKEN_EVENLY, GREY, Loop, PALETTE, REPLACE, RGB565, fill};
use luxel_texture::{Format, Palette64, Wrap};

use super::{Filler, Kind};
use crate::shading::cell::{Cell, Lane};
use crate::shading::strip::Strip;
use crate::{Blend, Brush, Gain, Mipmaps, Span, Value};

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

/// The bits of a lane's control register: each read steps it, and it yields `input >> shift`
/// within the bits `low..=high`.
const fn control(shift: u32, low: u32, high: u32) -> u32 {
    const ADD_RAW: u32 = 1 << 18;
    ADD_RAW + (high << 10) + (low << 5) + shift
}

const ALPHAS: usize = core::mem::offset_of!(Palette64, alphas);

/// The loops for one format, by whether light can pass white.
struct Loops {
    /// Then by whether the strip is flat.
    replace: [[Loop; 2]; 2],
    add: [Loop; 2],
}

impl Loops {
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

/// What stays the same for one brush and one canvas.
pub(super) struct Setup {
    /// `None` unless the texture and the pixels suit the loops.
    loops: Option<&'static Loops>,
    /// The last level that was wanted, and its sampler.
    level: u32,
    sampler: [u32; 3],
}

impl Setup {
    /// `levels` counts those of the texture that are two texels across or more.
    #[inline(always)]
    pub fn new(brush: &Brush, pixels: &[u16], line_length: usize, levels: u32) -> Self {
        let is_aligned =
            (pixels.as_ptr().addr() | line_length << 1).is_multiple_of(4) && line_length >> 15 == 0;
        let loops = match brush.texture.format() {
            _ if !is_aligned || levels == 0 || brush.mipmaps == Mipmaps::Shown => None,
            Format::Palette64 => Some(&FOR_PALETTES),
            Format::Grey if brush.blend != Blend::Cutout => Some(&FOR_GREYS),
            Format::Rgb565 if is_plain(brush) => Some(&FOR_RGB565),
            _ => None,
        };
        Self { loops, level: u32::MAX, sampler: [0; 3] }
    }
}

#[inline(always)]
fn is_plain(brush: &Brush) -> bool {
    brush.blend == Blend::Replace && brush.wrap == Wrap::Repeat
}

impl Filler<'_, '_> {
    /// Draws nothing, and says so, unless the loops suit, and the strip is among the pixels and
    /// the cells.
    #[inline(never)]
    pub(super) fn fill_on_chip(&mut self, strip: &Strip, cells: &mut [Cell], kind: Kind) -> bool {
        let (Some(loops), Some(last), bounds) = (self.chip.loops, cells.last(), strip.bounds())
        else {
            return false;
        };
        if bounds.right as usize > self.line_length
            || bounds.right as u32 > 2 * last.end
            || bounds.bottom as usize * self.line_length > self.pixels.len()
        {
            return false;
        }
        for cell in cells.iter_mut() {
            self.choose_sampler(cell);
        }
        let replace = loops.replace[usize::from(kind.is_bright)][usize::from(kind.is_flat)];
        if is_plain(self.brush) {
            // SAFETY: see `job`.
            unsafe { replace(&self.job(strip, strip.spans(), cells)) };
        } else {
            self.blend_on_chip(
                strip,
                cells,
                kind,
                [replace, loops.add[usize::from(kind.is_bright)]],
            );
        }
        true
    }

    /// Gives a cell its level, the address of that, and the controls that keep inside it.
    #[inline(always)]
    fn choose_sampler(&mut self, cell: &mut Cell) {
        cell.level = if self.last_level == 0 { 0 } else { cell.level(self.size, self.last_level) };
        if cell.level != self.chip.level {
            self.change_level(cell.level);
        }
        cell.sampler = self.chip.sampler;
    }

    #[inline(never)]
    fn change_level(&mut self, level: u32) {
        let texture = &self.brush.texture;
        let (unit, palette) = match texture.format() {
            Format::Palette64 => (0, size_of::<Palette64>()),
            Format::Grey => (0, 0),
            _ => (1, 0),
        };
        let before = texture.size().texels_before(level as u8);
        let start = texture.bytes().as_ptr().expose_provenance() + palette + (before << unit);
        let lane =
            |side: u32, low: u32| control(Value::FRAC_NBITS - side - low, low, low + side - 1);
        let (width, height) = (self.size[0] - level, self.size[1] - level);
        (self.chip.level, self.chip.sampler) =
            (level, [start as u32, lane(width, unit), lane(height, unit + width)]);
    }

    /// A job is safe for any loop that suits the texture once `fill_on_chip` has made its checks,
    /// if `spans` are some of the strip's. They are inside its bounds, the samplers keep addresses
    /// inside each level, and offsets stay inside the palette. The `interpolator` feature gives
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
            palette: self.brush.texture.bytes().as_ptr(),
        }
    }

    /// The texture has a palette, or is grey and not cut out.
    #[inline(never)]
    fn blend_on_chip(
        &mut self,
        strip: &Strip,
        cells: &mut [Cell],
        kind: Kind,
        [replace, add]: [Loop; 2],
    ) {
        let brush = self.brush;
        let is_fused = !matches!(brush.blend, Blend::Multiply | Blend::Cutout);
        let repeats =
            brush.wrap == Wrap::Repeat || cells.iter().all(|cell| stays_inside(strip, cell));
        for spans in strip.spans().chunks(if is_fused && repeats { usize::MAX } else { 1 }) {
            let span = spans[0];
            let fits = is_fused || span.pixels().len() + 2 <= size_of_val(&self.scraps.colours) / 2;
            if !fits || !repeats && !span_stays_inside(strip, cells, span) {
                self.fill_span(strip, cells, span, kind);
                continue;
            }
            let job = self.job(strip, spans, cells);
            let into = |scrap: &mut [u32], palette: *const u8| Job {
                pixels: scrap.as_mut_ptr().wrapping_sub(span.pixels().start / 2).cast(),
                stride_bytes: 0,
                palette,
                ..job
            };
            let alphas = job.palette.wrapping_add(ALPHAS);
            // SAFETY: see `job`. A span that goes to a scrap fits it.
            unsafe {
                match brush.blend {
                    Blend::Replace => replace(&job),
                    Blend::Add => add(&job),
                    Blend::Over => {
                        let darken: Loop = if brush.is_opaque || brush.is_grey() {
                            fill::<DARKEN_EVENLY, RGB565, 0, 0>
                        } else {
                            fill::<DARKEN, PALETTE, 0, 0>
                        };
                        swap_opacity(cells);
                        darken(&Job { palette: alphas, ..self.job(strip, spans, cells) });
                        swap_opacity(cells);
                        if brush.tint != [Gain::ZERO; 3] {
                            add(&self.job(strip, spans, cells));
                        }
                    }
                    Blend::Multiply | Blend::Cutout => {
                        replace(&into(&mut self.scraps.colours, job.palette));
                        if brush.blend == Blend::Cutout {
                            fill::<COPY, PALETTE, 0, 0>(&into(&mut self.scraps.alphas, alphas));
                        }
                        self.blend_scraps(span, [0; 2]);
                    }
                }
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

/// The same for the pixels of one span, exactly.
#[inline(never)]
fn span_stays_inside(strip: &Strip, cells: &[Cell], span: Span) -> bool {
    let mut all = 0;
    strip.walk(cells, span, [Lane::U, Lane::V], |_, pairs, uv, steps| {
        let first = span.pixels().start.saturating_sub(2 * pairs.start) as i32;
        let last = (span.pixels().end.min(2 * pairs.end) - 1 - 2 * pairs.start) as i32;
        for (start, step) in uv.into_iter().zip(steps) {
            all |= start.wrapping_add(step.wrapping_mul(first))
                | start.wrapping_add(step.wrapping_mul(last));
        }
    });
    all >> Value::FRAC_NBITS == 0
}
