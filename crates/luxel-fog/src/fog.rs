//! A fog of one colour and density.

use embedded_graphics_core::pixelcolor::{IntoStorage, Rgb565};
use luxel_math::fixed::types::U0F32;
use luxel_math::{Length, divide};

use crate::table::SEGMENT_BITS;
use crate::{Opacity, Table, blend};

/// A colour that hides things by their distance.
#[derive(Clone, Copy, Debug)]
pub struct Fog<'t> {
    table: &'t Table,
    /// The bits of the distance at which the table ends, at least one.
    end: u32,
    /// A distance without its `shift` low bits, times `scale`, is a position in the table.
    shift: u32,
    scale: U0F32,
    colour: Rgb565,
}

impl<'t> Fog<'t> {
    /// A fog whose `table` is stretched from the eye to `opaque_at`.
    #[inline]
    pub fn new(colour: Rgb565, opaque_at: Length, table: &'t Table) -> Self {
        let end = opaque_at.to_bits().max(1) as u32;
        // Leaves both factors of a position with 14 bits or more. Armv6-M cannot count zeros.
        let mut shift = 0;
        while end >> shift >= 1 << 18 {
            shift += 4;
        }
        let scale = U0F32::from_bits(divide(u32::MAX, end >> shift));
        Self { table, end, shift, scale, colour }
    }

    /// What opaque fog looks like.
    pub const fn colour(&self) -> Rgb565 {
        self.colour
    }

    /// The opacity of `distance` of this fog. Less than none counts as none.
    #[inline(always)]
    pub fn opacity(&self, distance: Length) -> Opacity {
        let distance = distance.to_bits().max(0) as u32;
        if distance >= self.end {
            return self.table.last();
        }
        self.table.at(self.scale * (distance >> self.shift))
    }

    /// The distance from which everything is hidden and need not be drawn. `Length::MAX` if the
    /// table does not end opaque.
    pub fn far_limit(&self) -> Length {
        if self.table.last() != Opacity::OPAQUE {
            return Length::MAX;
        }
        let segment = (self.end >> SEGMENT_BITS) + 1;
        let rounding = self.end >> 12;
        let limit = segment * self.table.opaque_from() as u32 + rounding;
        Length::from_bits(limit.min(self.end) as i32)
    }

    /// Mixes RGB565 `pixels` towards the fog's colour, to the nearest 32nd of the way. The first
    /// pixel has the opacity `from`, and the one after the last would have `to`, so that spans
    /// join.
    #[inline]
    pub fn blend_span(&self, pixels: &mut [u16], from: Opacity, to: Opacity) {
        blend::blend_span(pixels, self.colour.into_storage(), from, to);
    }
}

#[cfg(feature = "defmt")]
impl defmt::Format for Fog<'_> {
    fn format(&self, formatter: defmt::Formatter) {
        let end = Length::from_bits(self.end as i32).to_num::<f32>();
        defmt::write!(formatter, "Fog({=u16:#06x} at {})", self.colour.into_storage(), end);
    }
}
