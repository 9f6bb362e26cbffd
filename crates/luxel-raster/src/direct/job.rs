//! What the direct kernel is given, and its definition.

use super::lanes::Lanes;
use crate::geometry::crossing;
use crate::{Rect, Vertex};

/// Red's and blue's fields, which one multiplication can light with a gain of six fractional bits.
pub(super) const RED_AND_BLUE: u32 = 0xf81f;

/// A quarter and three quarters, in a chequer. They stand below bit 17, and again below bit 6.
pub(super) const DITHERS: [u32; 2] = [0x8010, 0x1_8030];

/// The chips' loops know this layout.
#[derive(Debug, Default)]
#[repr(C)]
pub(super) struct Job {
    /// What each line adds to the left and the right edge, and where they are on the top line. All
    /// are in pixels, with 16 fractional bits.
    edge_steps: [i32; 2],
    edges: [i32; 2],
    /// The first pixel of a line that may be drawn, and the end.
    window: [i32; 2],
    /// They count from the pixel `anchor` of the top line.
    pub lanes: Lanes,
    pub anchor: i32,
    /// The lines of the corners, in order. At the middle one, an edge gives way to the `bend`.
    pub top: usize,
    middle: usize,
    bottom: usize,
    bend: Bend,
    /// From a line of depths to the next, and from a line of pixels. Both reach the window's end.
    strides: [usize; 2],
}

#[derive(Debug, Default)]
#[repr(C)]
struct Bend {
    side: usize,
    step: i32,
    edge: i32,
}

impl Job {
    /// `None` if `window` is outside such lines.
    pub fn new(window: &Rect, strides: [usize; 2]) -> Option<Self> {
        let holds = |stride: usize| (window.right as usize..1 << 16).contains(&stride);
        (window.left as u32 <= window.right as u32 && holds(strides[0]) && holds(strides[1]))
            .then(|| Self { window: [window.left, window.right], strides, ..Self::default() })
    }

    /// Takes its lines and edges from a triangle's corners.
    #[inline(always)]
    pub fn outline(&mut self, &[a, b, c]: &[&Vertex; 3], is_clockwise: bool) {
        let (top, next, last) = match () {
            () if a.y <= b.y && a.y <= c.y => (a, b, c),
            () if b.y <= c.y => (b, c, a),
            () => (c, a, b),
        };
        let (middle, bottom, bends_right) = match next.y <= last.y {
            true => (next, last, is_clockwise),
            false => (last, next, !is_clockwise),
        };
        (self.top, self.middle, self.bottom) = (top.line(), middle.line(), bottom.line());
        let side = usize::from(bends_right);
        self.bend.side = side;
        (self.edges[1 - side], self.edge_steps[1 - side]) = crossing(top, bottom);
        if self.top != self.middle {
            (self.edges[side], self.edge_steps[side]) = crossing(top, middle);
        }
        if self.middle != self.bottom {
            (self.bend.edge, self.bend.step) = crossing(middle, bottom);
        }
    }

    /// Whether its lines are among these.
    #[inline(always)]
    pub fn fits(&self, depths: &[u16], pixels: &[u16]) -> bool {
        // A line has 16 bits, as a stride does, so no product wraps.
        self.top <= self.middle
            && self.middle <= self.bottom
            && self.bottom * self.strides[0] <= depths.len()
            && self.bottom * self.strides[1] <= pixels.len()
    }
}

#[cfg(not(all(feature = "interpolator", target_arch = "arm")))]
impl Job {
    /// Draws each pixel that is nearer than what is there. Draws nothing, and says so, unless the
    /// job [`fits`](Job::fits).
    pub fn fill(
        &mut self,
        sampler: &super::Sampler,
        depths: &mut [u16],
        pixels: &mut [u16],
    ) -> Option<()> {
        self.fits(depths, pixels).then_some(())?;
        let (strides, lanes) = (self.strides, &self.lanes);
        for line in self.top..self.bottom {
            if line == self.middle {
                let Bend { side, step, edge } = self.bend;
                (self.edges[side], self.edge_steps[side]) = (edge, step);
            }
            let [start, end] = self.edges.map(|edge| edge >> 16);
            self.edges = [0, 1].map(|side| self.edges[side].wrapping_add(self.edge_steps[side]));
            let (depths, pixels) =
                (&mut depths[line * strides[0]..], &mut pixels[line * strides[1]..]);
            for x in start.max(self.window[0])..end.min(self.window[1]) {
                let value = |[origin, along, across]: super::triangle::Lane| {
                    let down = (line - self.top) as i32;
                    crate::geometry::Ramp { origin, along, across }.at(x - self.anchor, down) as u32
                };
                let (x, depth) = (x as usize, (value(lanes.depth) >> Lanes::DEPTH_BITS) as u16);
                if depth > depths[x] {
                    depths[x] = depth;
                    pixels[x] = lit(
                        sampler.texel(value(lanes.uv)).into(),
                        value(lanes.green) >> (Lanes::GREEN_BITS - 12) & 0x1fff,
                        (sampler.tint == super::Tint::Coloured).then(|| value(lanes.blue_red)),
                        DITHERS[value(lanes.green) as usize % 2],
                    );
                }
            }
        }
        Some(())
    }
}

/// `green` has 12 fractional bits.
#[cfg(not(all(feature = "interpolator", target_arch = "arm")))]
#[inline(always)]
fn lit(texel: u32, green: u32, blue_red: Option<u32>, dither: u32) -> u16 {
    let narrow = |field: u32, gain: u32| (4 * field * gain + dither) >> 17;
    let others = match blue_red {
        Some(gains) => narrow(texel >> 11, gains >> 16) << 11 | narrow(texel & 31, gains & 0xffff),
        None => ((texel & RED_AND_BLUE) * ((green + 32) >> 6) + dither) >> 6 & RED_AND_BLUE,
    };
    (((texel & !RED_AND_BLUE) * green + dither) >> 17 << 5 | others) as u16
}
