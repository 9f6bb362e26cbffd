//! The formats, and the room that each takes.

use crate::Size;

/// How texels are stored.
///
/// A texture's data is its palette, if it has one, then its levels from largest to smallest with
/// no padding between them. Texels and blocks go row by row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(u8)]
pub enum Format {
    /// A [`Palette64`](crate::Palette64), then a byte for each texel: its colour's index times two.
    /// That is a byte offset, which saves the sampler a shift. The top and bottom bits are zero.
    #[default]
    Palette64,
    /// A palette of 256 texels, then a byte for each texel: its colour's index.
    Palette256,
    /// 16 bits, red in the top five. Opaque.
    Rgb565,
    /// Three bytes: blue, green, red. Opaque.
    Rgb888,
    /// A [`Texel`](crate::Texel) each.
    Rgba8888,
    /// A palette of 64 texels, then the indices of all levels, run-length coded in PCX's form in
    /// strips of [`Format::RLE_STRIP`]. A word for each strip, giving its offset, comes first.
    Rle,
    /// S3TC's first form, also called DXT1: 4x4 texels in 8 bytes, with 1-bit alpha.
    Bc1,
    /// 3dfx's FXT1: 8x4 texels in 16 bytes, with 5-bit alpha. Sampling needs the `fxt1` feature.
    Fxt1,
    /// A byte of brightness. Opaque.
    Grey,
}

impl Format {
    /// Every format, in the order of their codes.
    pub const ALL: [Self; 9] = [
        Self::Palette64,
        Self::Palette256,
        Self::Rgb565,
        Self::Rgb888,
        Self::Rgba8888,
        Self::Rle,
        Self::Bc1,
        Self::Fxt1,
        Self::Grey,
    ];

    /// The texels in one strip of [`Format::Rle`], and so the most that one sample reads past.
    pub const RLE_STRIP: usize = 32;

    /// The name in lower case.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Palette64 => "palette64",
            Self::Palette256 => "palette256",
            Self::Rgb565 => "rgb565",
            Self::Rgb888 => "rgb888",
            Self::Rgba8888 => "rgba8888",
            Self::Rle => "rle",
            Self::Bc1 => "bc1",
            Self::Fxt1 => "fxt1",
            Self::Grey => "grey",
        }
    }

    /// The format of that name, in any letter case. `s3tc` and `dxt1` mean [`Format::Bc1`], and
    /// `gray` means [`Format::Grey`].
    pub fn from_name(name: &str) -> Option<Self> {
        let names = Self::ALL.into_iter().map(|format| (format.name(), format));
        names
            .chain([("s3tc", Self::Bc1), ("dxt1", Self::Bc1), ("gray", Self::Grey)])
            .find_map(|(known, format)| known.eq_ignore_ascii_case(name).then_some(format))
    }

    /// The inverse of `format as u8`.
    #[inline]
    pub const fn from_code(code: u8) -> Option<Self> {
        // A match compiles to one comparison, where indexing `ALL` would read a table in flash.
        Some(match code {
            0 => Self::Palette64,
            1 => Self::Palette256,
            2 => Self::Rgb565,
            3 => Self::Rgb888,
            4 => Self::Rgba8888,
            5 => Self::Rle,
            6 => Self::Bc1,
            7 => Self::Fxt1,
            8 => Self::Grey,
            _ => return None,
        })
    }

    /// The number of texels in the palette.
    #[inline]
    pub const fn palette_len(self) -> usize {
        match self {
            Self::Palette64 | Self::Rle => 64,
            Self::Palette256 => 256,
            _ => 0,
        }
    }

    /// The bytes that the palette and the first `levels` levels take.
    #[inline(always)]
    pub(crate) const fn bytes_before(self, size: Size, levels: u8) -> usize {
        // The usual formats' sums are short and stay in line.
        match self {
            Self::Grey => size.texels_before(levels),
            Self::Palette64 => 4 * self.palette_len() + size.texels_before(levels),
            _ => self.bytes_before_in_any_format(size, levels),
        }
    }

    #[inline(never)]
    const fn bytes_before_in_any_format(self, size: Size, levels: u8) -> usize {
        let (units, unit_bytes) = match self {
            Self::Palette64 | Self::Palette256 | Self::Rle | Self::Grey => (size, 1),
            Self::Rgb565 => (size, 2),
            Self::Rgb888 => (size, 3),
            Self::Rgba8888 => (size, 4),
            Self::Bc1 => (size.in_units_of(Size { width_log2: 2, height_log2: 2 }), 8),
            Self::Fxt1 => (size.in_units_of(Size { width_log2: 3, height_log2: 2 }), 16),
        };
        let bytes = units.texels_before(levels) * unit_bytes;
        4 * self.palette_len()
            + if let Self::Rle = self { 4 * bytes.div_ceil(Self::RLE_STRIP) } else { bytes }
    }
}

impl core::fmt::Display for Format {
    fn fmt(&self, formatter: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        formatter.pad(self.name())
    }
}

/// The words of data in a texture of a valid size.
///
/// For [`Format::Rle`] it counts the palette and the strips' offsets, and the runs come on top.
pub const fn words_needed(format: Format, size: Size, levels: u8) -> usize {
    format.bytes_before(size, levels).div_ceil(4)
}
