//! Sizes and mip chains.

/// A texture's width and height, as powers of two.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Size {
    /// The width's base-2 logarithm, at most [`Size::MAX_LOG2`].
    pub width_log2: u8,
    /// The height's base-2 logarithm, at most [`Size::MAX_LOG2`].
    pub height_log2: u8,
}

impl Size {
    /// The longest side is 1,024 texels.
    pub const MAX_LOG2: u8 = 10;

    /// The size of exactly so many texels, if a texture can have it.
    pub const fn new(width: u32, height: u32) -> Option<Self> {
        let size = Self::nearest(width, height);
        if size.width() == width && size.height() == height { Some(size) } else { None }
    }

    /// The size that an image of any width and height is best resized to.
    pub const fn nearest(width: u32, height: u32) -> Self {
        const fn nearest_log2(side: u32) -> u8 {
            let mut log2 = 0;
            // The square root of two, 181/128, divides one power's share from the next's.
            while log2 < Size::MAX_LOG2 && side > (181 << log2) >> 7 {
                log2 += 1;
            }
            log2
        }
        Self { width_log2: nearest_log2(width), height_log2: nearest_log2(height) }
    }

    /// The width in texels.
    #[inline]
    pub const fn width(self) -> u32 {
        1 << self.width_log2
    }

    /// The height in texels.
    #[inline]
    pub const fn height(self) -> u32 {
        1 << self.height_log2
    }

    /// Width times height.
    #[inline]
    pub const fn texels(self) -> usize {
        1 << (self.width_log2 + self.height_log2)
    }

    /// The number of levels in a whole mip chain, which ends at 1x1.
    #[inline]
    pub const fn levels(self) -> u8 {
        1 + if self.width_log2 > self.height_log2 { self.width_log2 } else { self.height_log2 }
    }

    /// The size of mip level `level`: each side is halved that often, down to 1.
    #[inline]
    pub const fn at_level(self, level: u8) -> Self {
        self.in_units_of(Self { width_log2: level, height_log2: level })
    }

    /// How many blocks across and down cover this size.
    #[inline]
    pub(crate) const fn in_units_of(self, block: Self) -> Self {
        Self {
            width_log2: self.width_log2.saturating_sub(block.width_log2),
            height_log2: self.height_log2.saturating_sub(block.height_log2),
        }
    }

    /// The texels in the first `levels` levels, without a loop.
    #[inline]
    pub const fn texels_before(self, levels: u8) -> usize {
        // Multiplying by this divides a multiple of 3 by 3.
        const THIRD: u32 = 0xAAAA_AAAB;
        let (width, height, levels) =
            (self.width_log2 as u32, self.height_log2 as u32, levels as u32);
        let area = 1u32 << (width + height);
        if levels <= width && levels <= height {
            // Each level is a quarter of the last.
            return (4 * (area - (area >> (2 * levels)))).wrapping_mul(THIRD) as usize;
        }
        // Once the short side is 1 each is a half, and once both are, each is 1.
        let (long, ratio_log2) =
            if width < height { (height, height - width) } else { (width, width - height) };
        let down_to_one = (4 * area + (2 << ratio_log2)).wrapping_mul(THIRD) - 1;
        (if levels <= long {
            down_to_one + 1 - (2 << (long - levels))
        } else {
            down_to_one + levels - long - 1
        }) as usize
    }
}

/// The mip level whose texels are nearest in size to a pixel.
///
/// `texels_per_pixel_squared` is the square of how many texels of level 0 one pixel steps over:
/// `du² + dv²`, or the ratio of a polygon's areas in texels and in pixels.
#[inline]
pub const fn level_for(texels_per_pixel_squared: u32) -> u8 {
    // Cortex-M0+ cannot count leading zeros, and small levels are the common ones.
    let (mut level, mut rest) = (0, texels_per_pixel_squared >> 1);
    while rest != 0 {
        (level, rest) = (level + 1, rest >> 2);
    }
    level
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_closed_form_equals_the_sum() {
        for (width_log2, height_log2) in (0..=10).flat_map(|w| (0..=10).map(move |h| (w, h))) {
            let size = Size { width_log2, height_log2 };
            for levels in 0..=11 {
                let sum: usize = (0..levels).map(|level| size.at_level(level).texels()).sum();
                assert_eq!(size.texels_before(levels), sum, "{size:?}, {levels}");
            }
        }
    }

    #[test]
    fn the_level_is_the_rounded_logarithm() {
        let levels = [0, 1, 2, 7, 8, 31, 32, u32::MAX].map(level_for);
        assert_eq!(levels, [0, 0, 1, 1, 2, 2, 3, 16]);
    }

    #[test]
    fn odd_sizes_go_to_the_nearest_power() {
        let widths = [0, 1, 2, 3, 90, 91, 5000].map(|side| Size::nearest(side, 1).width());
        assert_eq!(widths, [1, 1, 2, 4, 64, 128, 1024]);
        assert_eq!(Size::new(64, 3), None);
    }
}
