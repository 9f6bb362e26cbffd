//! How opacity grows with distance.

use luxel_math::fixed::types::U0F32;
use micromath::F32;

use crate::Opacity;

/// The straight pieces of a table.
pub(crate) const SEGMENT_BITS: u32 = 6;
const SEGMENTS: usize = 1 << SEGMENT_BITS;

/// The opacity as a function of x, the distance as a share of the one at which fog is opaque.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Curve {
    /// x.
    #[default]
    Linear,
    /// 1 − 256<sup>−x</sup>, stretched to end at one: an even mist.
    Exponential,
    /// 1 − 256<sup>−x²</sup>, stretched to end at one: clear close by.
    ExponentialSquared,
    /// √x, as in Quake III.
    SquareRoot,
}

impl Curve {
    /// Every curve, in the order of their discriminants.
    pub const ALL: [Self; 4] =
        [Self::Linear, Self::Exponential, Self::ExponentialSquared, Self::SquareRoot];

    /// A name for menus and command lines.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Linear => "linear",
            Self::Exponential => "exponential",
            Self::ExponentialSquared => "exponential-squared",
            Self::SquareRoot => "square-root",
        }
    }

    /// This curve's table, built at compile time.
    #[inline]
    pub const fn table(self) -> &'static Table {
        match self {
            Self::Linear => const { &Table::new(Self::Linear) },
            Self::Exponential => const { &Table::new(Self::Exponential) },
            Self::ExponentialSquared => const { &Table::new(Self::ExponentialSquared) },
            Self::SquareRoot => const { &Table::new(Self::SquareRoot) },
        }
    }

    const fn at(self, x: f32) -> f32 {
        match self {
            Self::Linear => x,
            Self::Exponential => absorbed(x),
            Self::ExponentialSquared => absorbed(x * x),
            Self::SquareRoot => ((x * (1 << 30) as f32) as u32).isqrt() as f32 / (1 << 15) as f32,
        }
    }
}

/// The exponential curve. Neither `core` nor micromath has an exponential that is `const`.
const fn absorbed(x: f32) -> f32 {
    let power = x * 8.0 * core::f32::consts::LN_2;
    let (mut series, mut term) = (1.0, 24);
    while term > 0 {
        series = 1.0 + series * power / term as f32;
        term -= 1;
    }
    (1.0 - 1.0 / series) * (256.0 / 255.0)
}

/// The nearest 255th. The cast saturates, and makes zero of NaN.
const fn quantise(opacity: f32) -> u8 {
    (opacity * 255.0 + 0.5) as u8
}

/// A curve as opacities at even distances, with straight lines between them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Table {
    entries: [u8; Self::ENTRIES],
}

impl Table {
    /// The opacities in a table, which is also its size in bytes.
    pub const ENTRIES: usize = SEGMENTS + 1;

    /// The table of a built-in curve.
    pub const fn new(curve: Curve) -> Self {
        let (mut entries, mut index) = ([0; Self::ENTRIES], 0);
        while index < Self::ENTRIES {
            entries[index] = quantise(curve.at(index as f32 / SEGMENTS as f32));
            index += 1;
        }
        Self { entries }
    }

    /// The table of your own opacities, in 255ths. The last one holds at any greater distance.
    pub const fn from_entries(entries: [u8; Self::ENTRIES]) -> Self {
        Self { entries }
    }

    /// The table of your own curve, from distance to opacity, both from 0 to 1. [`F32`] brings
    /// powers, roots and sines to `no_std`.
    pub fn from_fn(mut curve: impl FnMut(F32) -> F32) -> Self {
        let entry = |index| quantise(curve(F32(index as f32 / SEGMENTS as f32)).0);
        Self { entries: core::array::from_fn(entry) }
    }

    /// The opacity at `position`, a share of the table's length.
    #[inline(always)]
    pub(crate) const fn at(&self, position: U0F32) -> Opacity {
        let position = position.to_bits();
        let index = (position >> (32 - SEGMENT_BITS)) as usize;
        let part = ((position << SEGMENT_BITS) >> 20) as i32;
        let (from, to) = (self.entries[index] as i32, self.entries[index + 1] as i32);
        Opacity((from + (((to - from) * part + (1 << 11)) >> 12)) as u8)
    }

    #[inline(always)]
    pub(crate) const fn last(&self) -> Opacity {
        Opacity(self.entries[SEGMENTS])
    }

    /// The entry from which all are opaque; one past the end if the last is not.
    pub(crate) fn opaque_from(&self) -> usize {
        self.entries.iter().rposition(|&entry| entry != u8::MAX).map_or(0, |index| index + 1)
    }
}
