//! Stored light and its bilinear filter.

use luxel_math::divide;

use crate::light::clamp_to;
use crate::{Coordinate, Intensity, Light};

/// The filter's weights have this many bits: all the room that [`spread`] leaves.
const WEIGHT_BITS: u32 = 5;
const WHOLE_WEIGHT: u32 = 1 << WEIGHT_BITS;

/// The fraction bits of [`Lightmap::steps`].
const STEP_BITS: u32 = 11;

/// A grid of RGB565 light samples (luxels), read in place.
#[derive(Clone, Copy, Debug)]
pub struct Lightmap<'a> {
    /// Exactly `width` by height luxels, both at least two.
    luxels: &'a [u16],
    width: usize,
    /// The bits of the last coordinates that have a further column and row to blend towards.
    last_s: u32,
    last_t: u32,
    /// The bits of [`Intensity`] for each unit of weighted red, green and blue.
    steps: [u32; 3],
}

impl<'a> Lightmap<'a> {
    /// The most light that a full channel can stand for.
    pub const MAX_PEAK: Intensity = Intensity::from_bits(8 << 16);

    /// A view of `luxels`, row by row, in which a full channel stands for `peak`. A low peak
    /// keeps the precision of a dark map.
    ///
    /// `None` if a side is under 2, `luxels` is too short, or `peak` is negative or above
    /// [`MAX_PEAK`](Self::MAX_PEAK).
    #[inline]
    pub const fn new(luxels: &'a [u16], width: u16, height: u16, peak: Intensity) -> Option<Self> {
        let peak = peak.to_bits() as u32;
        let count = width as u32 * height as u32;
        if width < 2 || height < 2 || peak > Self::MAX_PEAK.to_bits() as u32 {
            return None;
        }
        if count as u64 > luxels.len() as u64 {
            return None;
        }
        // 64/31 and 64/63 of the peak, rounded up so that a full channel reaches it.
        let narrow_step = 2 * peak + ((peak * 2114) >> 15) + 2;
        let wide_step = peak + ((peak * 4161) >> 18) + 1;
        Some(Self {
            luxels: luxels.split_at(count as usize).0,
            width: width as usize,
            last_s: ((width as u32 - 1) << Coordinate::FRAC_NBITS) - 1,
            last_t: ((height as u32 - 1) << Coordinate::FRAC_NBITS) - 1,
            steps: [narrow_step, wide_step, narrow_step],
        })
    }

    /// The same map with red, green and blue multiplied by `tint`, which costs a sample nothing.
    /// Each factor is held between 0 and 2, and counts in 1,024ths.
    #[inline(always)]
    pub fn tinted(self, tint: Light) -> Self {
        let step = |channel: usize, factor: Intensity| {
            self.steps[channel].wrapping_mul(clamp_to(factor.to_bits() >> 6, 2 << 10)) >> 10
        };
        Self { steps: [step(0, tint.red), step(1, tint.green), step(2, tint.blue)], ..self }
    }

    /// Luxels in a row.
    pub const fn width(&self) -> u16 {
        self.width as u16
    }

    /// The number of rows.
    pub const fn height(&self) -> u16 {
        (self.last_t >> Coordinate::FRAC_NBITS) as u16 + 2
    }

    /// The light at column `s` and row `t`, blended from the four nearest luxels in steps of
    /// 1/32 luxel. Coordinates outside the map are clamped to its edges.
    #[inline(always)]
    pub fn sample(&self, s: Coordinate, t: Coordinate) -> Light {
        let (column, right) = split(s, self.last_s);
        let (row, down) = split(t, self.last_t);
        #[allow(unsafe_code)]
        // SAFETY: `split` keeps the column and the row short of the last ones, and `new` checked
        // that the slice holds every row.
        let (upper, lower) = unsafe {
            let first = self.luxels.as_ptr().add(row * self.width + column);
            (&*first.cast::<[u16; 2]>(), &*first.add(self.width).cast::<[u16; 2]>())
        };

        // Channels borrow from each other in the differences, and pay it back in the sum.
        let corner = spread(upper[0]);
        let across = spread(upper[1]).wrapping_sub(corner);
        let below = spread(lower[0]);
        let twist = spread(lower[1]).wrapping_sub(below).wrapping_sub(across);
        let sum = (corner << WEIGHT_BITS)
            .wrapping_add(across.wrapping_mul(right))
            .wrapping_add(below.wrapping_sub(corner).wrapping_mul(down))
            .wrapping_add(twist.wrapping_mul((right * down + WHOLE_WEIGHT / 2) >> WEIGHT_BITS));
        self.light(sum)
    }

    /// [`sample`](Self::sample) for one `t` and whole columns from zero, which takes only two luxels.
    #[inline(always)]
    pub(crate) fn columns_at(&self, t: Coordinate) -> impl Fn(Coordinate) -> Light + Clone {
        let (row, down) = split(t, self.last_t);
        let (upper, lower) = self.luxels[row * self.width..][..2 * self.width].split_at(self.width);
        move |s| {
            let column = s.to_num::<usize>().min(upper.len() - 1);
            let (above, below) = (spread(upper[column]), spread(lower[column]));
            self.light(above * (WHOLE_WEIGHT - down) + below * down)
        }
    }

    /// The light of [`spread`] channels whose weights add up to [`WHOLE_WEIGHT`].
    #[inline(always)]
    fn light(&self, sum: u32) -> Light {
        let channel = |value: u32, step: u32| {
            Intensity::from_bits((value.wrapping_mul(step) >> STEP_BITS) as i32)
        };
        Light {
            red: channel((sum << 11) >> 22, self.steps[0]),
            green: channel(sum >> 21, self.steps[1]),
            blue: channel((sum << 22) >> 22, self.steps[2]),
        }
    }

    /// The luxel nearest to `light` in a map with this `peak`.
    pub fn encode(light: Light, peak: Intensity) -> u16 {
        let peak = peak.clamp(Intensity::DELTA, Self::MAX_PEAK).to_bits() as u32;
        let level = |channel: Intensity, full: u32| {
            divide(clamp_to(channel.to_bits(), peak) * full + peak / 2, peak) as u16
        };
        level(light.red, 31) << 11 | level(light.green, 63) << 5 | level(light.blue, 31)
    }
}

/// The luxel before `coordinate`, and the weight of the one after it.
#[inline(always)]
fn split(coordinate: Coordinate, last: u32) -> (usize, u32) {
    const DROPPED: u32 = Coordinate::FRAC_NBITS - WEIGHT_BITS;
    let bits = clamp_to(coordinate.to_bits(), last);
    let weight = (u32::from(bits as u8) + (1 << (DROPPED - 1))) >> DROPPED;
    ((bits >> Coordinate::FRAC_NBITS) as usize, weight)
}

/// Moves green to the upper half of a word, so that one multiplication weights three channels.
#[inline(always)]
fn spread(luxel: u16) -> u32 {
    (u32::from(luxel) << 16 | u32::from(luxel)) & 0x07e0_f81f
}

#[cfg(feature = "defmt")]
impl defmt::Format for Lightmap<'_> {
    fn format(&self, formatter: defmt::Formatter) {
        defmt::write!(formatter, "Lightmap({}x{})", self.width(), self.height());
    }
}
