//! Spans on neighbouring lines, and the cells that they pass through.

use core::ops::Range;

use super::cell::{Cell, Lane};
use crate::{Rect, Span, SpanList};

/// Spans that are known to lie inside a rectangle.
#[derive(Clone, Copy)]
pub(crate) struct Strip<'a> {
    spans: &'a [Span],
    bounds: Rect,
}

impl<'a> Strip<'a> {
    /// Takes spans off the front of `spans` while they are on the `lines` lines from the first's.
    #[inline(always)]
    pub fn take(spans: &mut &'a [Span], lines: usize) -> Option<Self> {
        let top = spans.first()?.line();
        let mut bounds = Rect { top: top as i32, ..Rect::NOTHING };
        let left_over = spread(spans, top + lines, &mut bounds);
        Some(Self { spans: spans.split_off(..spans.len() - left_over)?, bounds })
    }

    /// What of `spans`, which are some of this strip's, is among `pixels`. It is kept in `room`.
    #[inline(always)]
    pub fn part<'b>(
        &self,
        spans: &[Span],
        pixels: Range<usize>,
        room: &'b mut [Span],
    ) -> Option<Strip<'b>> {
        let mut kept = SpanList::new(room);
        for span in spans {
            let (start, end) = (
                span.pixels().start.max(pixels.start),
                span.pixels().end.min(pixels.end).min(self.bounds.right as usize),
            );
            if start < end && (self.bounds.top..self.bounds.bottom).contains(&(span.line() as i32))
            {
                kept.push(Span::new(span.line(), start..end));
            }
        }
        let count = kept.as_slice().len();
        let left = kept.as_slice().iter().map(|span| span.pixels().start as i32).min()?;
        let bounds = Rect { left, right: self.bounds.right.min(pixels.end as i32), ..self.bounds };
        Some(Strip { spans: room.get(..count)?, bounds })
    }

    #[inline(always)]
    pub fn spans(&self) -> &'a [Span] {
        self.spans
    }

    /// Cells count their lines from its top.
    #[inline(always)]
    pub fn bounds(&self) -> &Rect {
        &self.bounds
    }

    /// Calls `visit` for each of `cells` that `span` passes through, with the pairs of pixels
    /// there, and the first value and the step of each of `lanes`.
    ///
    /// Values run on from cell to cell. The chips' kernels do the same.
    #[inline(always)]
    pub fn walk<const N: usize>(
        &self,
        cells: &[Cell],
        span: Span,
        lanes: [usize; N],
        mut visit: impl FnMut(&Cell, Range<usize>, [i32; N], [i32; N]),
    ) {
        let (mut pair, end) = (span.pixels().start / 2, span.pixels().end.div_ceil(2));
        let down = span.line() as i32 - self.bounds.top;
        let mut cells = cells.iter();
        let Some(mut cell) = cells.find(|cell| pair < cell.end as usize) else { return };
        let mut values = lanes.map(|lane| cell.lanes[lane].start(down));
        let mut passed = (pair as i32).wrapping_sub(cell.start as i32);
        let mut steps = lanes.map(|lane| cell.lanes[lane].step(down));
        while pair < end {
            for index in 0..N {
                let count = passed << u32::from(matches!(lanes[index], Lane::U | Lane::V));
                values[index] = values[index].wrapping_add(steps[index].wrapping_mul(count));
            }
            let next = end.min(cell.end as usize);
            steps = lanes.map(|lane| cell.lanes[lane].step(down));
            visit(cell, pair..next, values, steps);
            let Some(following) = cells.next() else { return };
            (cell, passed, pair) = (following, (next - pair) as i32, next);
        }
    }
}

/// Makes `bounds` hold the spans that go down from its top and are above the line `end`, and
/// returns how many follow them.
#[inline(never)]
fn spread(spans: &[Span], end: usize, bounds: &mut Rect) -> usize {
    let (mut line, mut left, mut right) = (bounds.top as usize, usize::MAX, 0);
    let mut rest = spans.iter();
    while let [span, ..] = rest.as_slice()
        && span.line() >= line
        && span.line() < end
    {
        (line, left, right) =
            (span.line(), left.min(span.pixels().start), right.max(span.pixels().end));
        rest.next();
    }
    (bounds.left, bounds.right, bounds.bottom) = (left as i32, right as i32, line as i32 + 1);
    rest.len()
}
