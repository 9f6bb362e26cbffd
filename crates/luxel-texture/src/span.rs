//! Lines of texture coordinates, and clamping them.

use luxel_math::divide;

use crate::Texel;

/// A position across or down a texture, in repeats: 1.0 is the whole image, at every mip level.
pub type Coordinate = fixed::types::I16F16;

/// What lies outside coordinates 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Wrap {
    /// The image again.
    #[default]
    Repeat,
    /// The texels of the nearest edge.
    Clamp,
}

/// Evenly spaced points on an image: `start`, `start + step`, `start + 2 * step` and so on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Line {
    /// Across and down.
    pub start: [Coordinate; 2],
    /// From one point to the next.
    pub step: [Coordinate; 2],
}

impl Line {
    /// What is left after so many `steps`.
    #[inline]
    pub(crate) fn advanced(self, steps: i32) -> Self {
        let along =
            |axis: usize| self.start[axis].wrapping_add(self.step[axis].wrapping_mul_int(steps));
        Self { start: [along(0), along(1)], ..self }
    }

    /// Cuts a clamped line where it crosses an edge of the image. Every piece is a line inside the
    /// image, so that no format needs a second loop, and no texel pays for clamping.
    #[inline]
    pub(crate) fn clamped(self, mut out: &mut [Texel], mut sample: impl FnMut(Line, &mut [Texel])) {
        let mut axes = [0, 1].map(|axis| Axis {
            position: self.start[axis].to_bits(),
            step: self.step[axis].to_bits(),
        });
        while !out.is_empty() {
            let [(u, u_count), (v, v_count)] = axes.map(Axis::next_piece);
            let count = out.len().min(u_count.min(v_count) as usize);
            let (piece, rest) = out.split_at_mut(count);
            let start = [u.position, v.position].map(Coordinate::from_bits);
            sample(Line { start, step: [u.step, v.step].map(Coordinate::from_bits) }, piece);
            axes = axes.map(|axis| axis.advanced(count));
            out = rest;
        }
    }
}

#[cfg(feature = "defmt")]
impl defmt::Format for Line {
    fn format(&self, formatter: defmt::Formatter) {
        let [start, step] = [self.start, self.step].map(|both| both.map(Coordinate::to_num::<f32>));
        defmt::write!(formatter, "Line({} by {})", start, step);
    }
}

/// One coordinate of a clamped line, as the bits of a [`Coordinate`].
#[derive(Clone, Copy)]
struct Axis {
    position: i32,
    step: i32,
}

impl Axis {
    /// The last position inside the image.
    const LAST: i32 = 0xFFFF;

    /// The clamped motion from here, and for how many samples it holds.
    fn next_piece(self) -> (Self, u32) {
        let position = self.position.clamp(0, Self::LAST);
        let inside = position == self.position;
        let room = match self.step.signum() {
            1 if inside => Some(Self::LAST.abs_diff(position)),
            -1 if inside => Some(position.unsigned_abs()),
            1 if self.position < 0 => Some(self.position.abs_diff(-1)),
            -1 if self.position > 0 => Some(self.position.abs_diff(Self::LAST + 1)),
            _ => None,
        };
        let count = room.map_or(u32::MAX, |room| divide(room, self.step.unsigned_abs()) + 1);
        (Self { position, step: if inside { self.step } else { 0 } }, count)
    }

    /// The state `count` samples on, where `count` is within what `next_piece` allowed.
    fn advanced(self, count: usize) -> Self {
        let leaving = if self.step > 0 { self.position > Self::LAST } else { self.position < 0 };
        if leaving {
            return self;
        }
        // Only the last step can truly overflow, and it does so heading away from the image.
        let last = self.position.wrapping_add(self.step.wrapping_mul(count as i32 - 1));
        Self { position: last.saturating_add(self.step), ..self }
    }
}
