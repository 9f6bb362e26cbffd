//! The ways to fill a polygon's spans.

use luxel_lightmap::Lightmap;
use luxel_math::keep_rolled;
use zerocopy::{FromBytes, IntoBytes, KnownLayout};

use super::cell::{Knot, Lane};
use super::cutter::{Cells, cut};
use super::exposure::{Exposure, GAIN_BITS};
use super::kernel::{Filler, Kind, Scraps};
use super::knot::{Amounts, Even, Knots, Lighting, Mapped, Shaded, Source};
use super::limit::Detail;
use super::{Blend, Brush, Gain, Shade};
use crate::{Corners, DepthBuffer, Gradient, Mapping, Place, Span};

/// The memory that filling works in. It may hold anything.
#[derive(Debug, FromBytes, IntoBytes, KnownLayout)]
#[repr(C)]
pub struct Scratch {
    cells: Cells,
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
    /// Fills a shape whose light is known at its corners. `uv` holds u and then v, in repeats.
    #[inline(never)]
    pub fn paint_smooth(
        &mut self,
        brush: &Brush,
        shape: &Shape,
        uv: &[Corners; 2],
        shades: &[Shade; 3],
    ) {
        let (exposure, mut knots) = (Exposure::new(brush), [[0; 6]; 3]);
        for (knot, shade) in knots.iter_mut().zip(shades) {
            exposure.store(shade, knot);
            keep_rolled();
        }
        if !self.paint_flat(brush, shape, uv, &knots, &exposure.headroom) {
            self.paint_between(brush, shape, uv, &knots, &exposure);
        }
    }

    #[inline(never)]
    fn paint_between(
        &mut self,
        brush: &Brush,
        shape: &Shape,
        uv: &[Corners; 2],
        [a, b, c]: &[Knot; 3],
        exposure: &Exposure,
    ) {
        let spread = |lane: usize| {
            let gain = |knot: &Knot| Gain::from_bits(knot[lane] << (Gain::FRAC_NBITS - GAIN_BITS));
            shape.mapping.gradient(&[gain(a), gain(b), gain(c)])
        };
        let lighting = Even {
            gains: [spread(Lane::RED), spread(Lane::GREEN), spread(Lane::BLUE)],
            headroom: exposure.headroom,
            opacity: (brush.blend == Blend::Over).then(|| spread(Lane::OPACITY)),
        };
        self.paint_lit(brush, shape, uv, &[], lighting);
    }

    /// Fills a shape whose light is in `map`. `luxels` holds the corners' places there: see
    /// [`Canvas::LUXEL_SHIFT`]. The map is read about every second luxel, and every eighth pixel at most.
    #[inline(always)]
    pub fn paint_mapped(
        &mut self,
        brush: &Brush,
        shape: &Shape,
        uv: &[Corners; 2],
        (map, luxels): (Lightmap, &[Corners; 2]),
        opacity: Gain,
    ) {
        let (exposure, opacity) = (Exposure::new(brush), Exposure::opacity(opacity));
        let places = [shape.mapping.gradient(&luxels[0]), shape.mapping.gradient(&luxels[1])];
        let map = map.tinted(exposure.tint(opacity));
        let lighting = Mapped { places, map, headroom: exposure.headroom, opacity };
        self.paint_lit(brush, shape, uv, &places, lighting);
    }

    /// Fills a shape whose light `shade` works out, at places in the polygon or just outside it.
    ///
    /// `grain` is what the light depends on. It is worked out about whenever one of those has
    /// changed by an eighth, but no oftener than every eight pixels.
    #[inline(always)]
    pub fn paint(
        &mut self,
        brush: &Brush,
        shape: &Shape,
        uv: &[Corners; 2],
        grain: &[Gradient],
        shade: impl Fn(Place) -> Shade,
    ) {
        self.paint_lit(brush, shape, uv, grain, Shaded { exposure: Exposure::new(brush), shade });
    }

    #[inline(always)]
    fn paint_lit(
        &mut self,
        brush: &Brush,
        shape: &Shape,
        uv: &[Corners; 2],
        grain: &[Gradient],
        lighting: impl Lighting,
    ) {
        let uv = [shape.mapping.gradient(&uv[0]), shape.mapping.gradient(&uv[1])];
        let knots = &mut Knots { uv, lighting, rays: shape.mapping.rays() };
        self.paint_cells(brush, shape, knots, &uv, grain);
    }

    #[inline(never)]
    fn paint_cells(
        &mut self,
        brush: &Brush,
        shape: &Shape,
        source: &mut dyn Source,
        uv: &[Gradient; 2],
        grain: &[Gradient],
    ) {
        let unfiltered = (brush.texture.levels() == 1).then_some((uv, brush.texture.size()));
        let lanes = Lane::OPACITY + usize::from(brush.blend == Blend::Over);
        let (mut filler, cells) = self.filler(brush, shape.mapping);
        let detail = &Detail { grain, unfiltered, stray_log2: 0 };
        cut(shape, source, detail, lanes, cells, &mut |strip, cells, is_bright| {
            filler.fill(strip, cells, Kind { is_bright, is_flat: false })
        });
    }

    #[inline(always)]
    pub(super) fn filler<'a>(
        &'a mut self,
        brush: &'a Brush,
        mapping: &'a Mapping,
    ) -> (Filler<'a, 'm>, &'a mut Cells) {
        let Scratch { cells, scraps } = self.scratch;
        (
            Filler::new(
                brush,
                &mapping.depth,
                self.pixels,
                self.line_length,
                &mut self.depth,
                scraps,
            ),
            cells,
        )
    }

    /// Cuts a shape into pieces over which `amount` is nearly linear, and calls `visit` with the
    /// pixels of each, the amount at the first, and that after the last. Amounts go from 0 to 1.
    #[inline(always)]
    pub fn wash(
        &mut self,
        shape: &Shape,
        amount: impl Fn(Place) -> Gain,
        mut visit: impl FnMut(&mut [u16], Gain, Gain),
    ) {
        const EXCESS: u32 = GAIN_BITS + Lane::MORE_GAIN_BITS - Gain::FRAC_NBITS;
        let source = &mut Amounts { rays: shape.mapping.rays(), amount };
        let detail = &Detail { stray_log2: 4, ..Detail::default() };
        cut(shape, source, detail, 1, &mut self.scratch.cells, &mut |strip, cells, _| {
            for &span in strip.spans() {
                let Some(line) = self.pixels.get_mut(span.line() * self.line_length..) else {
                    continue;
                };
                strip.walk(cells, span, [0], |_, pairs, [from], [step]| {
                    let (from, change) =
                        (from >> EXCESS, (step >> EXCESS) * (pairs.end - pairs.start) as i32);
                    let pixels = span.pixels().start.max(2 * pairs.start)
                        ..span.pixels().end.min(2 * pairs.end);
                    let to = Gain::from_bits(from + change).clamp(Gain::ZERO, Gain::ONE);
                    if let Some(pixels) = line.get_mut(pixels) {
                        visit(pixels, Gain::from_bits(from), to);
                    }
                });
            }
        });
    }
}
