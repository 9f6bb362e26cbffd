//! Runs of pixels along a line.

use core::ops::Range;

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use super::DepthPlane;

/// The first pixel of a polygon on one line, and the first after it.
#[derive(Clone, Copy, Debug, Default, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C, align(4))]
pub struct Extent(pub [i16; 2]);

/// Visible pixels in a row.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, FromBytes, IntoBytes, Immutable, KnownLayout,
)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(C)]
pub struct Span {
    start: u16,
    end: u16,
    line: u16,
}

impl Span {
    /// The `pixels` of `line`, which is counted from the top of the band.
    #[inline(always)]
    pub fn new(line: usize, pixels: Range<usize>) -> Self {
        Self { start: pixels.start as u16, end: pixels.end as u16, line: line as u16 }
    }

    /// Its line.
    #[inline(always)]
    pub fn line(self) -> usize {
        self.line.into()
    }

    /// Its middle pixel, and its line.
    #[inline(always)]
    pub(crate) fn middle(self) -> (i32, i32) {
        ((i32::from(self.start) + i32::from(self.end)) >> 1, self.line.into())
    }

    /// Its pixels.
    #[inline(always)]
    pub fn pixels(self) -> Range<usize> {
        self.start.into()..self.end.into()
    }
}

/// Spans in the caller's memory.
#[derive(Debug)]
pub struct SpanList<'m> {
    pub(super) spans: &'m mut [Span],
    pub(super) length: usize,
}

impl<'m> SpanList<'m> {
    /// An empty list.
    pub fn new(spans: &'m mut [Span]) -> Self {
        Self { spans, length: 0 }
    }

    /// The room that the spans of one line can need.
    pub const fn room_for_line(line_length: usize) -> usize {
        line_length / 2 + 1
    }

    /// What it holds.
    #[inline(always)]
    pub fn as_slice(&self) -> &[Span] {
        self.spans.get(..self.length).unwrap_or_default()
    }

    /// How many more fit.
    #[inline(always)]
    pub fn room(&self) -> usize {
        self.spans.len() - self.length
    }

    /// Adds a span, if there is room.
    #[inline(always)]
    pub fn push(&mut self, span: Span) {
        if let Some(place) = self.spans.get_mut(self.length) {
            *place = span;
            self.length += 1;
        }
    }

    /// Adds the parts of `span` that `passes` says yes to, given the nearness of `plane` and what
    /// `depths` holds at each pixel.
    #[inline(always)]
    pub(super) fn push_where(
        &mut self,
        plane: &DepthPlane,
        span: Span,
        depths: &mut [u16],
        passes: impl Fn(i32, &mut u16) -> bool,
    ) {
        let (line, mut x) = (span.line(), span.pixels().start);
        let (mut value, mut start) = (plane.ramp.at(x as i32, line as i32), x);
        for depth in depths {
            if !passes(value, depth) {
                if start < x {
                    self.push(Span::new(line, start..x));
                }
                start = x + 1;
            }
            (value, x) = (value.wrapping_add(plane.ramp.along), x + 1);
        }
        if start < x {
            self.push(Span::new(line, start..x));
        }
    }

    /// Empties it.
    #[inline(always)]
    pub fn clear(&mut self) {
        self.length = 0;
    }
}
