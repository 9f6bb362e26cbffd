//! Cutting spans into cells that are as large as perspective and light allow.

use zerocopy::{FromBytes, IntoBytes, KnownLayout};

use super::cell::{Cell, Share, Side, Stretching};
use super::exposure::is_bright;
use super::kernel::Kind;
use super::knot::Source;
use super::limit::{Detail, Limit, centring};
use super::strip::Strip;
use crate::geometry::{Rays, Row};
use crate::{DepthPlane, Shape, Span};

/// What is done with each strip and its cells.
pub(crate) trait Sink {
    fn take(&mut self, strip: &Strip, cells: &mut [Cell], kind: Kind);
}

/// Room for a strip's cells.
#[derive(Debug, FromBytes, IntoBytes, KnownLayout)]
#[repr(C)]
pub(crate) struct Cells {
    pub sides: [Side; 2],
    pub cells: [Cell; 14],
}

#[repr(C)] // What is read most comes first, where one instruction reaches it.
pub(crate) struct Cutter<'a> {
    source: &'a dyn Source,
    sink: &'a mut dyn Sink,
    plane: &'a DepthPlane,
    stretching: Stretching,
    /// Along and across the lines.
    limits: [Limit; 2],
    /// The strip's first and last lines.
    rows: [Row; 2],
    rays: Rays,
}

impl<'a> Cutter<'a> {
    /// Gives `sink` strips that together hold `shape`. Their cells have the first `lanes` lanes.
    #[inline(always)]
    pub fn cut(
        shape: &Shape<'a>,
        source: &'a dyn Source,
        detail: &Detail,
        lanes: usize,
        cells: &mut Cells,
        sink: &'a mut dyn Sink,
    ) {
        let (mapping, change) = (shape.mapping, &shape.mapping.depth.ramp);
        let Some(&middle) = shape.spans.get(shape.spans.len() / 2) else { return };
        let stray_log2 = match mapping.flat() {
            Some(_) => 29,
            None if mapping.footprint.is_thin() => detail.stray_log2 + 2,
            None => detail.stray_log2,
        };
        let mut cutter = Self {
            source,
            sink,
            plane: &mapping.depth,
            stretching: Stretching {
                along: Share::WHOLE,
                across: Share::WHOLE,
                lanes,
                is_first: true,
            },
            limits: [Limit::new(change.along, stray_log2), Limit::new(change.across, stray_log2)],
            rows: Default::default(),
            rays: mapping.rays(),
        };
        if detail.matters(mapping) {
            detail.tighten(&mut cutter.limits, mapping, &cutter.rays, middle);
        }
        if !detail.is_foreseen {
            cutter.limits.iter_mut().for_each(Limit::shorten);
        }
        // Half a pixel leads to the middle of a pair, whose light both of its pixels have.
        cutter.rays.nudge([8, 0]);
        if stray_log2 <= 1 && detail.unfiltered.is_none() {
            cutter.centre(middle, shape.spans.len());
        }
        cutter.cut_strips(shape.spans, cells);
    }

    /// Halves how far cells stray, for a shape of about so many lines. See [`centring`].
    #[inline(never)]
    fn centre(&mut self, middle: Span, lines: usize) {
        let (nearness, change) = (self.plane.in_middle_of(middle), &self.plane.ramp);
        let width = self.limits[0].length(nearness).min((middle.pixels().len() * 3 / 2) as i32);
        let height = self.limits[1].length(nearness).min(lines as i32);
        self.rays.nudge([
            centring(width, change.along, nearness),
            centring(height, change.across, nearness),
        ]);
    }

    #[inline(never)]
    fn cut_strips(&mut self, mut spans: &[Span], cells: &mut Cells) {
        while let (Some(&first), Some(last)) = (spans.first(), spans.last()) {
            let lines = self.limits[1].length(self.plane.in_middle_of(first)) as usize;
            let is_last = last.line().wrapping_sub(first.line()) < lines + lines / 4;
            let Some(strip) = &Strip::take(&mut spans, if is_last { 2 * lines } else { lines })
            else {
                return;
            };
            let (top, lines) =
                (strip.bounds().top, (strip.bounds().bottom - 1 - strip.bounds().top).max(1));
            self.rows = [self.rays.row(top), self.rays.row(top + lines)];
            self.stretching.across = Share::one_of(lines);
            self.cut_strip(strip, cells);
        }
    }

    #[inline(never)]
    fn cut_strip(&mut self, strip: &Strip, Cells { cells, sides: [left, right] }: &mut Cells) {
        let (mut pair, last) = (strip.bounds().left >> 1, (strip.bounds().right - 1) >> 1);
        let (mut left, mut right, mut is_whole) = (left, right, true);
        let mut bits = self.side(left, pair);
        self.stretching.is_first = true;
        while pair <= last {
            let mut count = 0;
            for cell in &mut *cells {
                let pairs = self.limits[0].length(self.rays.nearness(&self.rows[0], 2 * pair)) >> 1;
                let (next, end) = match last - pair <= pairs + (pairs >> 1) {
                    true => (last.max(pair + 1), last.max(pair + 1) + 1),
                    false => (pair + pairs, pair + pairs),
                };
                (cell.start, cell.end) = (pair as u32, end as u32);
                self.stretching.along = Share::one_of(next - pair);
                bits |= self.side(right, next);
                cell.stretch(left, right, &self.stretching);
                self.stretching.is_first = false;
                (pair, left, right, count) = (end, right, left, count + 1);
                if pair > last {
                    break;
                }
            }
            let (cells, kind) =
                (&mut cells[..count], Kind { is_bright: is_bright(bits), is_flat: false });
            if is_whole && pair > last {
                return self.sink.take(strip, cells, kind);
            }
            take_part(self.sink, strip, cells, kind);
            is_whole = false;
        }
    }

    #[inline(never)]
    fn side(&self, [upper, lower]: &mut Side, pair: i32) -> i32 {
        self.source.work_out(upper, self.rays.place(&self.rows[0], 2 * pair))
            | self.source.work_out(lower, self.rays.place(&self.rows[1], 2 * pair))
    }
}

/// Gives `sink` only what of a strip is in `cells`.
#[inline(never)]
fn take_part(sink: &mut dyn Sink, strip: &Strip, cells: &mut [Cell], kind: Kind) {
    let (Some(first), Some(last)) = (cells.first(), cells.last()) else { return };
    let pixels = 2 * first.start as usize..2 * last.end as usize;
    for spans in strip.spans().chunks(16) {
        if let Some(part) = strip.part(spans, pixels.clone(), &mut [Span::default(); 16]) {
            sink.take(&part, cells, kind);
        }
    }
}
