//! A band's buffers, and what happens to a polygon that reaches them.

use luxel_raster::{
    Canvas, DepthBuffer, DepthPlane, Extent, Lens, Outline, Rect, Shape, Span, SpanList, Test,
    ViewLength,
};
use luxel_stencil::BitStencil;

use crate::{Inspect, inspect};

/// What a polygon is drawn for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// It hides what is behind.
    Opaque,
    /// It hides what is behind, and is not shaded.
    Occluder,
    /// It is shaded wherever it is in front.
    Blended,
    /// The same, winning over what it lies on.
    Decal,
    /// It is shaded wherever nothing else is.
    Sky,
    /// The stencil is set to 0 wherever it is in front.
    CutOut,
}

/// What shows of a polygon.
pub(crate) struct Seen<'a> {
    pub shape: Shape<'a>,
    outline: &'a Outline<'a>,
    basis: [u8; 3],
}

impl Seen<'_> {
    /// How far in front of the eye the corners that carry its attributes are.
    pub fn depths(&self) -> [ViewLength; 3] {
        let ([first, second, third], outline) = (self.basis, self.outline);
        [outline.depth_of(first), outline.depth_of(second), outline.depth_of(third)]
    }
}

/// Colours a polygon. Its attributes are read only now that some of it is known to show.
pub(crate) type Painter<'a> = dyn FnMut(&mut Canvas, &Seen) + 'a;

/// Which pixels may change.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mask {
    /// Any.
    None,
    /// Those whose stencil is 0, of which each line has one run at most.
    Whole,
    /// Those whose stencil is 0.
    Broken,
}

pub(crate) struct Target<'a> {
    pub canvas: Canvas<'a>,
    pub extents: &'a mut [Extent],
    pub spans: SpanList<'a>,
    pub stencil: BitStencil<'a>,
    pub mask: Mask,
    /// On each line, from the first pixel whose stencil is 0 to the last.
    pub cut_out: &'a mut [Extent],
    pub shown: Option<Inspect>,
}

impl Target<'_> {
    /// Whether nothing that is drawn for `purpose` in `bounds`, at `nearest` or beyond, can show.
    #[inline(always)]
    pub fn hides(&mut self, bounds: &Rect, nearest: ViewLength, purpose: Purpose) -> bool {
        self.first_open_line(bounds, nearest, purpose) >= bounds.bottom
    }

    /// The same, telling from which line of `bounds` something may show.
    #[inline(always)]
    fn first_open_line(&mut self, bounds: &Rect, nearest: ViewLength, purpose: Purpose) -> i32 {
        match purpose {
            Purpose::Opaque | Purpose::Occluder | Purpose::Blended => {
                self.canvas.depth.first_open_line(bounds, nearest)
            }
            Purpose::Sky if self.canvas.depth.is_covered(bounds) => bounds.bottom,
            _ => bounds.top,
        }
    }

    /// Draws a polygon whose attributes are at its corners `basis`.
    #[inline(never)]
    pub fn draw(
        &mut self,
        outline: &Outline,
        basis: [u8; 3],
        lens: &Lens,
        purpose: Purpose,
        painter: &mut Painter,
    ) {
        let mut bounds = *outline.bounds();
        bounds.top = self.first_open_line(&bounds, outline.nearest(), purpose);
        if bounds.top >= bounds.bottom {
            return;
        }
        outline.scan(self.extents);
        let mapping = &outline.mapping(basis, lens);
        while bounds.top < bounds.bottom {
            self.spans.clear();
            bounds.top = match purpose {
                Purpose::Opaque if self.mask == Mask::None => {
                    self.test(Test::Write, mapping.depth(), &bounds)
                }
                _ => self.find_spans(mapping.depth(), &bounds, purpose),
            };
            let spans = self.spans.as_slice();
            if spans.is_empty() || purpose == Purpose::Occluder {
                continue;
            }
            if purpose == Purpose::CutOut {
                cut_out(&mut self.stencil, spans);
                continue;
            }
            let canvas = &mut self.canvas;
            if self.shown == Some(Inspect::Overdraw) {
                inspect::count_overdraw(canvas, spans);
                continue;
            }
            painter(canvas, &Seen { shape: Shape { mapping, spans }, outline, basis });
            if self.shown == Some(Inspect::Wireframe) {
                inspect::trace_edges(canvas, spans);
            }
        }
    }

    /// Adds spans down `bounds` while there is room, and returns the line where it stopped.
    #[inline(never)]
    fn find_spans(&mut self, plane: &DepthPlane, bounds: &Rect, purpose: Purpose) -> i32 {
        let (test, plane) = &match purpose {
            Purpose::Opaque | Purpose::Occluder => (Test::Write, *plane),
            Purpose::Blended => (Test::Read, *plane),
            Purpose::Decal | Purpose::CutOut => (Test::Read, plane.pulled_forward()),
            Purpose::Sky => (Test::Read, DepthPlane::FARTHEST),
        };
        let lines = bounds.top as usize..bounds.bottom as usize;
        if self.mask != Mask::None {
            for (Extent([start, end]), Extent([first, last])) in
                self.extents[lines.clone()].iter_mut().zip(&self.cut_out[lines.clone()])
            {
                (*start, *end) = ((*start).max(*first), (*end).min(*last));
            }
        }
        if self.mask != Mask::Broken {
            return self.test(*test, plane, bounds);
        }
        for line in lines {
            // Twice the room, so that the test of each run still finds enough.
            if self.spans.room() < 2 * SpanList::room_for_line(self.canvas.line_length) {
                return line as i32;
            }
            let Extent([start, end]) = self.extents[line];
            let mut pixels = bounds.left.max(start.into()) as usize
                ..bounds.right.min(end.into()).max(0) as usize;
            while let Some(run) = { self.stencil.runs(line, pixels.clone(), false).next() } {
                pixels.start = run.end;
                let (left, right, top) = (run.start as i32, run.end as i32, line as i32);
                self.test(*test, plane, &Rect { left, right, top, bottom: top + 1 });
            }
        }
        bounds.bottom
    }

    #[inline(never)]
    fn test(&mut self, test: Test, plane: &DepthPlane, bounds: &Rect) -> i32 {
        self.canvas.depth.test(test, plane, self.extents, bounds, &mut self.spans)
    }

    /// Gives every uncovered pixel of `window` `colour`, and returns the box round them.
    #[inline(never)]
    pub fn fill_background(&mut self, window: &Rect, colour: u16) -> Rect {
        let mut open = Rect::NOTHING;
        let [width, height] = DepthBuffer::TILE.map(|side| side as i32);
        for top in (window.top & -height..window.bottom).step_by(height as usize) {
            let mut left = window.left & -width;
            while let Some(run) = self.canvas.depth.open_tiles(left..window.right, top) {
                let bounds = Rect { left: run.start, right: run.end, top, bottom: top + height };
                self.fill_uncovered(window.intersection(&bounds), colour, &mut open);
                left = run.end + width;
            }
        }
        open
    }

    /// A single pixel between two covered ones is a pinhole where a corner meets the middle of an
    /// edge. It takes its neighbour's colour instead.
    #[inline(never)]
    fn fill_uncovered(&mut self, mut bounds: Rect, colour: u16, open: &mut Rect) {
        while !bounds.is_empty() {
            self.extents[bounds.top as usize..bounds.bottom as usize].fill(Extent([0, i16::MAX]));
            self.spans.clear();
            bounds.top = self.find_spans(&DepthPlane::FARTHEST, &bounds, Purpose::Sky);
            self.canvas.fill(self.spans.as_slice(), colour);
            let Canvas { pixels, line_length, depth, .. } = &mut self.canvas;
            for &span in self.spans.as_slice() {
                let run = span.pixels();
                if run.len() == 1 && run.start > 0 && run.end < *line_length {
                    let at = span.line() * *line_length + run.start;
                    pixels[at] = pixels[at - 1];
                    depth.cover(span);
                } else {
                    open.include(span);
                }
            }
        }
    }
}

#[inline(never)]
fn cut_out(stencil: &mut BitStencil, spans: &[Span]) {
    spans.iter().for_each(|span| stencil.fill_span(span.line(), span.pixels(), false));
}
