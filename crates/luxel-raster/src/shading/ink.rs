//! What can be worked out from a brush before any polygon is known.

use luxel_math::log2;

use super::cell::{Cell, Lane};
use super::exposure::Exposure;
use super::{Blend, Brush, Mipmaps};
use crate::Value;

/// A [`Brush`] that is ready to paint. Making one takes about as long as filling ten pixels, so
/// keep it for the polygons that share it.
#[derive(Clone, Copy, Debug)]
#[repr(C)] // What is read most comes first, where one instruction reaches it.
pub struct Ink<'t> {
    pub(crate) brush: Brush<'t>,
    pub(crate) exposure: Exposure,
    /// What turns the steps of u and v into 64ths of a texel of the largest level.
    texel_shifts: [u8; 2],
    last_level: u32,
    #[cfg(all(feature = "interpolator", target_arch = "arm"))]
    pub(super) chip: super::kernel::Setup,
}

impl<'t> Ink<'t> {
    /// Gets `brush` ready.
    #[inline(always)]
    pub fn new(brush: &Brush<'t>) -> Self {
        let size = brush.texture.size();
        // No level is drawn that is one texel across, as the chips' kernels cannot.
        let levels = brush.texture.levels().min(size.width_log2).min(size.height_log2);
        let shift = |side_log2: u8| Value::FRAC_NBITS as u8 - 6 - side_log2;
        Self {
            brush: *brush,
            exposure: Exposure::new(brush),
            texel_shifts: [shift(size.width_log2), shift(size.height_log2)],
            last_level: if brush.mipmaps == Mipmaps::Off {
                0
            } else {
                levels.saturating_sub(1).into()
            },
            #[cfg(all(feature = "interpolator", target_arch = "arm"))]
            chip: super::kernel::Setup::new(brush, levels),
        }
    }

    /// The brush that it was made from.
    #[inline(always)]
    pub fn brush(&self) -> &Brush<'t> {
        &self.brush
    }

    /// How many of a cell's lanes it needs.
    #[inline(always)]
    pub(crate) fn lanes(&self) -> usize {
        Lane::OPACITY + usize::from(self.brush.blend == Blend::Over)
    }

    /// The first level whose texels are not much smaller than a pixel of `cell`.
    #[inline(always)]
    pub(crate) fn level(&self, cell: &Cell) -> u32 {
        let step = |lane: &Lane| lane.along.unsigned_abs().max(lane.across.unsigned_abs());
        self.level_for([step(&cell.lanes[Lane::U]), step(&cell.lanes[Lane::V])])
    }

    /// Whether it may draw any level but the largest.
    #[inline(always)]
    pub(crate) fn has_levels(&self) -> bool {
        self.last_level != 0
    }

    /// The level for the most that u and v change by in a pixel, as the bits of [`Value`]s.
    #[inline(always)]
    pub(crate) fn level_for(&self, [u, v]: [u32; 2]) -> u32 {
        let most = (u >> self.texel_shifts[0]).max(v >> self.texel_shifts[1]);
        // Levels change at 78 64ths of a texel to a pixel, and at each double of that.
        log2((most.min(1 << 20) * (2 * 1024 / 78)) >> 10).min(self.last_level)
    }
}
