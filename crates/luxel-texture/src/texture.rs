//! A whole texture, checked once.

use zerocopy::IntoBytes;

use crate::{Error, Format, Level, Size};

/// An image and its mip levels, borrowed from wherever they are stored.
///
/// Making one checks lengths and reads no texel. Whatever the data holds, sampling it is safe and
/// never panics.
#[derive(Clone, Copy)]
pub struct Texture<'a> {
    /// Long enough for every level, and aligned as the format's texels or palette need.
    bytes: &'a [u8],
    format: Format,
    size: Size,
    levels: u8,
}

impl<'a> Texture<'a> {
    /// A texture of `levels` mip levels, laid out as [`Format`] describes. Spare words are ignored.
    #[inline]
    pub fn new(format: Format, size: Size, levels: u8, words: &'a [u32]) -> Result<Self, Error> {
        Self::from_aligned(format, size, levels, words.as_bytes())
    }

    /// A plain RGB565 image, row by row, with no mip levels.
    pub fn from_rgb565(size: Size, texels: &'a [u16]) -> Result<Self, Error> {
        Self::from_aligned(Format::Rgb565, size, 1, texels.as_bytes())
    }

    #[inline]
    pub(crate) fn from_aligned(
        format: Format,
        size: Size,
        levels: u8,
        bytes: &'a [u8],
    ) -> Result<Self, Error> {
        if size.width_log2 > Size::MAX_LOG2 || size.height_log2 > Size::MAX_LOG2 {
            Err(Error::Size)
        } else if levels == 0 || levels > size.levels() {
            Err(Error::Levels)
        } else if format == Format::Fxt1 && !cfg!(feature = "fxt1") {
            Err(Error::Fxt1Disabled)
        } else if bytes.len() < format.bytes_before(size, levels) {
            Err(Error::Truncated)
        } else {
            Ok(Self { bytes, format, size, levels })
        }
    }

    /// How the texels are stored.
    #[inline]
    pub const fn format(&self) -> Format {
        self.format
    }

    /// The size of level 0.
    #[inline]
    pub const fn size(&self) -> Size {
        self.size
    }

    /// The number of mip levels, at least 1.
    #[inline]
    pub const fn levels(&self) -> u8 {
        self.levels
    }

    /// The data that the texture was made from.
    #[inline]
    pub const fn bytes(&self) -> &'a [u8] {
        self.bytes
    }

    /// Mip level `level`, or the smallest if there are not so many. Level 0 is the largest.
    #[inline]
    pub fn level(&self, level: u8) -> Level<'a> {
        Level::new(self, level.min(self.levels - 1))
    }
}

impl core::fmt::Debug for Texture<'_> {
    fn fmt(&self, formatter: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        let (width, height) = (self.size.width(), self.size.height());
        write!(formatter, "Texture({}, {width}x{height}, {} levels)", self.format, self.levels)
    }
}

#[cfg(feature = "defmt")]
impl defmt::Format for Texture<'_> {
    fn format(&self, formatter: defmt::Formatter) {
        defmt::write!(formatter, "Texture({}, {}, {} levels)", self.format, self.size, self.levels);
    }
}
