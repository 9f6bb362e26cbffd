//! The ways to fill a polygon's spans.

use luxel_lightmap::Lightmap;
use zerocopy::{FromBytes, IntoBytes, KnownLayout};

use super::cell::{Cell, Knot, Lane};
use super::cutter::{Cells, Cutter, Sink};
use super::exposure::{Exposure, GAIN_BITS};
use super::kernel::{Filler, Kind, Scraps};
use super::knot::{Amounts, Even, Knots, Mapped, Shaded, Source};
use super::limit::Detail;
use super::strip::Strip;
use super::{Blend, Gain, Ink, Shade};
use crate::{Corners, DepthBuffer, Gradient, Mapping, Place, Span};

/// The memory that filling works in. It may hold anything.
#[derive(Debug, FromBytes, IntoBytes, KnownLayout)]
#[repr(C)]
pub struct Scratch {
    /// The gains at the corners of a polygon.
    pub(super) corners: [Knot; 3],
    pub(super) cells: Cells,
    scraps: Scraps,
}

impl Default for Scratch {
    fn default() -> Self {
        zerocopy::FromZeros::new_zeroed()
    }
}

/// The RGB565 pixels of a band of lines, and their depths.
#[derive(Debug)]
pub struct Canvas<'m> {
    /// Line after line. Filling is fastest when every line starts on a word.
    pub pixels: &'m mut [u16],
    /// Pixels in a line.
    pub line_length: usize,
    /// What [`Blend::Cutout`] writes to.
    pub depth: DepthBuffer<'m>,
    /// Memory to work in.
    pub scratch: &'m mut Scratch,
}

/// What can be seen of a polygon.
#[derive(Clone, Copy, Debug)]
pub struct Shape<'a> {
    /// Its plane.
    pub mapping: &'a Mapping,
    /// Its pixels, going down the lines.
    pub spans: &'a [Span],
}

impl<'m> Canvas<'m> {
    /// Gives `spans` one RGB565 colour.
    #[inline(never)]
    pub fn fill(&mut self, spans: &[Span], colour: u16) {
        for span in spans {
            let (first, pixels) = (span.line() * self.line_length, span.pixels());
            let pixels =
                self.pixels.get_mut(first + pixels.start..first + pixels.end).unwrap_or_default();
            if pixels.len() >= 16 {
                fill_long(pixels, colour);
                continue;
            }
            for pixel in pixels {
                *pixel = colour;
                luxel_math::keep_rolled();
            }
        }
    }

    /// Fills a shape whose light is known at its corners. `uv` holds u and then v, in repeats.
    #[inline(never)]
    pub fn paint_smooth(
        &mut self,
        ink: &Ink,
        shape: &Shape,
        uv: &[Corners; 2],
        shades: &[Shade; 3],
    ) {
        for (knot, shade) in self.scratch.corners.iter_mut().zip(shades) {
            ink.exposure.store(shade, knot);
        }
        if !shape.mapping.flat().is_some_and(|shares| self.paint_flat(ink, shape, uv, shares)) {
            self.paint_between(ink, shape, uv);
        }
    }

    #[inline(never)]
    fn paint_between(&mut self, ink: &Ink, shape: &Shape, uv: &[Corners; 2]) {
        let [a, b, c] = &self.scratch.corners;
        let spread = |lane: usize| {
            let gain = |knot: &Knot| Gain::from_bits(knot[lane] << (Gain::FRAC_NBITS - GAIN_BITS));
            shape.mapping.gradient(&[gain(a), gain(b), gain(c)])
        };
        let knots = Knots::new(shape.mapping, uv, || Even {
            gains: [spread(Lane::RED), spread(Lane::GREEN), spread(Lane::BLUE)],
            headroom: ink.exposure.headroom,
            opacity: (ink.brush.blend == Blend::Over).then(|| spread(Lane::OPACITY)),
        });
        // Far outside a large polygon, light that changes much would be negative, so it limits cells.
        let [a, b, c] = [a, b, c].map(|knot| knot[Lane::GREEN]);
        let is_steep =
            shape.mapping.pixels_across() > 48 && a.max(b).max(c) * 2 > a.min(b).min(c) * 3;
        let grain = is_steep.then(|| knots.lighting.gains[Lane::GREEN].halved());
        self.paint_cells(ink, shape, &knots, &knots.uv, Some(grain.as_slice()));
    }

    /// Fills a shape whose light is in `map`. `luxels` holds the corners' places there: see
    /// [`Canvas::LUXEL_SHIFT`]. The map is read about every second luxel, and every eighth pixel at most.
    #[inline(always)]
    pub fn paint_mapped(
        &mut self,
        ink: &Ink,
        shape: &Shape,
        uv: &[Corners; 2],
        (map, luxels): (Lightmap, &[Corners; 2]),
        opacity: Gain,
    ) {
        let (mapping, opacity) = (shape.mapping, Exposure::opacity(opacity));
        let knots = Knots::new(mapping, uv, || Mapped {
            places: [mapping.gradient(&luxels[0]), mapping.gradient(&luxels[1])],
            map: map.tinted(ink.exposure.tint(opacity)),
            headroom: ink.exposure.headroom,
            opacity,
        });
        self.paint_cells(ink, shape, &knots, &knots.uv, Some(&knots.lighting.places));
    }

    /// Fills a shape whose light `shade` works out, at places in the polygon or just outside it.
    ///
    /// `grain` is what the light depends on. It is worked out about whenever one of those has
    /// changed by an eighth, but no oftener than every eight pixels.
    #[inline(always)]
    pub fn paint(
        &mut self,
        ink: &Ink,
        shape: &Shape,
        uv: &[Corners; 2],
        grain: &[Gradient],
        shade: impl Fn(Place) -> Shade,
    ) {
        let knots = Knots::new(shape.mapping, uv, || Shaded { exposure: ink.exposure, shade });
        self.paint_cells(
            ink,
            shape,
            &knots,
            &knots.uv,
            Some(grain).filter(|grain| !grain.is_empty()),
        );
    }

    /// With no `grain`, the light may change in any way.
    #[inline(never)]
    fn paint_cells(
        &mut self,
        ink: &Ink,
        shape: &Shape,
        source: &dyn Source,
        uv: &[Gradient; 2],
        grain: Option<&[Gradient]>,
    ) {
        let texture = &ink.brush.texture;
        let unfiltered = (texture.levels() == 1).then_some((uv, texture.size()));
        let (mut filler, cells) = self.filler(ink, shape.mapping);
        let detail = &Detail {
            grain: grain.unwrap_or_default(),
            unfiltered,
            is_foreseen: grain.is_some(),
            stray_log2: ink.brush.stray_log2.min(4),
        };
        Cutter::cut(shape, source, detail, ink.lanes(), cells, &mut filler);
    }

    #[inline(always)]
    pub(super) fn filler<'a>(
        &'a mut self,
        ink: &'a Ink,
        mapping: &'a Mapping,
    ) -> (Filler<'a, 'm>, &'a mut Cells) {
        let (Scratch { cells, scraps, .. }, line_length) = (&mut *self.scratch, self.line_length);
        let (pixels, depth, plane) = (&mut *self.pixels, &mut self.depth, &mapping.depth);
        (Filler { ink, plane, pixels, line_length, depth, scraps }, cells)
    }

    /// Cuts a shape into pieces over which `amount` is nearly linear, and calls `visit` with the
    /// pixels of each, the amount at the first, and that after the last. Amounts go from 0 to 1.
    /// `grain` is as for [`Canvas::paint`].
    #[inline(always)]
    pub fn wash(
        &mut self,
        shape: &Shape,
        grain: &[Gradient],
        amount: impl Fn(Place) -> Gain,
        visit: impl FnMut(&mut [u16], Gain, Gain),
    ) {
        let washer = &mut Washer { pixels: self.pixels, line_length: self.line_length, visit };
        let detail = &Detail { grain, stray_log2: 4, ..Detail::default() };
        Cutter::cut(shape, &Amounts(amount), detail, 1, &mut self.scratch.cells, washer);
    }
}

/// Stores four words at a time.
#[inline(never)]
fn fill_long(pixels: &mut [u16], colour: u16) {
    let (head, blocks, tail) = bytemuck::pod_align_to_mut::<u16, [u32; 4]>(pixels);
    blocks.fill([u32::from(colour) * 0x1_0001; 4]);
    for pixel in head.iter_mut().chain(tail) {
        *pixel = colour;
        luxel_math::keep_rolled();
    }
}

struct Washer<'a, F> {
    pixels: &'a mut [u16],
    line_length: usize,
    visit: F,
}

impl<F: FnMut(&mut [u16], Gain, Gain)> Sink for Washer<'_, F> {
    fn take(&mut self, strip: &Strip, cells: &mut [Cell], _: Kind) {
        const EXCESS: u32 = GAIN_BITS + Lane::MORE_GAIN_BITS - Gain::FRAC_NBITS;
        for &span in strip.spans() {
            let Some(line) = self.pixels.get_mut(span.line() * self.line_length..) else {
                continue;
            };
            strip.walk(cells, span, [0], |_, pairs, [from], [step]| {
                let (from, change) =
                    (from >> EXCESS, (step >> EXCESS) * (pairs.end - pairs.start) as i32);
                let pixels =
                    span.pixels().start.max(2 * pairs.start)..span.pixels().end.min(2 * pairs.end);
                let to = Gain::from_bits(from + change).clamp(Gain::ZERO, Gain::ONE);
                if let Some(pixels) = line.get_mut(pixels) {
                    (self.visit)(pixels, Gain::from_bits(from), to);
                }
            });
        }
    }
}
