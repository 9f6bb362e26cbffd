//! What the direct kernel is given, and its definition.

use super::triangle::rounded;
use crate::Vertex;
use crate::geometry::{Ramp, crossing};

/// The numbers and formats of the words that change evenly from pixel to pixel.
pub(super) enum Lane {}

impl Lane {
    /// U in the lower half and V in the upper, in repeats.
    pub const UV: usize = 0;
    pub const COORDINATE_BITS: u32 = 16;
    /// Nearness, as it is stored.
    pub const DEPTH: usize = 1;
    pub const DEPTH_BITS: u32 = 17;
    /// Green's gain, which in grey light is every channel's.
    pub const GREEN: usize = 2;
    pub const GREEN_BITS: u32 = 30;
    /// In coloured light, blue's gain in the lower half and red's in the upper.
    pub const BLUE_RED: usize = 3;
    pub const NARROW_BITS: u32 = 15;

    /// Two ramps in the halves of one, each with `fewer` fractional bits.
    #[inline(always)]
    pub fn pair(lower: Ramp, upper: Ramp, fewer: u32) -> Ramp {
        let both = |lower: i32, upper: i32| {
            rounded(lower, fewer).wrapping_add(rounded(upper, fewer) << 16)
        };
        Ramp {
            origin: both(lower.origin, upper.origin),
            along: both(lower.along, upper.along),
            across: both(lower.across, upper.across),
        }
    }
}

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
    pub window: [u32; 2],
    /// What each lane gains from one pixel to the next, and from one line to the next.
    pub steps: [[i32; 2]; 4],
    /// Each lane at pixel 0 of the top line.
    pub starts: [i32; 4],
    /// The lines of the corners, in order. At the middle one, an edge gives way to the `bend`.
    pub top: usize,
    pub middle: usize,
    pub bottom: usize,
    bend: Bend,
}

#[derive(Debug, Default)]
#[repr(C)]
struct Bend {
    side: usize,
    step: i32,
    edge: i32,
}

/// The lines of a band.
pub(super) struct Lines<'a> {
    pub depths: &'a mut [u16],
    pub pixels: &'a mut [u16],
    /// Of the depths and the pixels.
    pub strides: [usize; 2],
}

impl Job {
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

    /// Whether all that it may draw is among `lines`.
    #[inline(always)]
    pub fn fits(&self, Lines { depths, pixels, strides }: &Lines) -> bool {
        let holds = |length: usize, stride: usize| {
            self.window[1] as usize <= stride && self.bottom.wrapping_mul(stride) <= length
        };
        // A line has 16 bits too, so no product wraps.
        (strides[0] | strides[1]) >> 16 == 0
            && self.top <= self.middle
            && self.middle <= self.bottom
            && holds(depths.len(), strides[0])
            && holds(pixels.len(), strides[1])
    }
}

#[cfg(not(all(feature = "interpolator", target_arch = "arm")))]
impl Job {
    /// Draws each pixel that is nearer than what is there. The job must [`fit`](Job::fits).
    pub fn fill(&mut self, sampler: &super::Sampler, is_coloured: bool, lines: Lines) {
        let Lines { depths, pixels, strides } = lines;
        for line in self.top..self.bottom {
            if line == self.middle {
                let Bend { side, step, edge } = self.bend;
                (self.edges[side], self.edge_steps[side]) = (edge, step);
            }
            let [start, end] = self.edges.map(|edge| edge >> 16);
            self.edges = [0, 1].map(|side| self.edges[side].wrapping_add(self.edge_steps[side]));
            let (depths, pixels) =
                (&mut depths[line * strides[0]..], &mut pixels[line * strides[1]..]);
            for x in start.max(self.window[0] as i32)..end.min(self.window[1] as i32) {
                let value = |lane: usize| {
                    let [along, across] = self.steps[lane];
                    let ramp = Ramp { origin: self.starts[lane], along, across };
                    ramp.at(x, (line - self.top) as i32) as u32
                };
                let (x, depth) = (x as usize, (value(Lane::DEPTH) >> Lane::DEPTH_BITS) as u16);
                if depth > depths[x] {
                    depths[x] = depth;
                    pixels[x] = lit(
                        sampler.texel(value(Lane::UV)).into(),
                        value(Lane::GREEN) >> (Lane::GREEN_BITS - 12) & 0x1fff,
                        is_coloured.then(|| value(Lane::BLUE_RED)),
                        DITHERS[(x + line) % 2],
                    );
                }
            }
        }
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
