//! Colours.

use embedded_graphics_core::pixelcolor::{Rgb565, Rgb888, RgbColor, raw::RawU16};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

/// A colour with alpha, as `0xAARRGGBB`.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    FromBytes,
    IntoBytes,
    Immutable,
    KnownLayout,
)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(transparent)]
pub struct Texel(pub u32);

impl Texel {
    /// Transparent black.
    pub const CLEAR: Self = Self(0);

    /// From red, green, blue and alpha.
    #[inline]
    pub const fn from_rgba([red, green, blue, alpha]: [u8; 4]) -> Self {
        Self((alpha as u32) << 24 | (red as u32) << 16 | (green as u32) << 8 | blue as u32)
    }

    /// Red, green, blue and alpha.
    #[inline]
    pub const fn to_rgba(self) -> [u8; 4] {
        let [blue, green, red, alpha] = self.0.to_le_bytes();
        [red, green, blue, alpha]
    }

    /// An opaque texel. Each channel's top bits fill its low bits, so that white stays white.
    #[inline]
    pub const fn from_rgb565(colour: u16) -> Self {
        let colour = colour as u32;
        let red_blue = (((colour >> 11 << 16 | colour & 31) * 33) >> 2) & 0xFF_00FF;
        let green = ((colour >> 5 & 63) * 65) >> 4;
        Self(0xFF00_0000 | red_blue | green << 8)
    }

    /// The nearest RGB565 colour.
    #[inline]
    pub const fn to_rgb565(self) -> u16 {
        const fn narrow(channel: u8, most: u32) -> u16 {
            ((channel as u32 * most * 257 + 0x8000) >> 16) as u16
        }
        let [red, green, blue, _] = self.to_rgba();
        narrow(red, 31) << 11 | narrow(green, 63) << 5 | narrow(blue, 31)
    }

    /// 0 for transparent, 255 for opaque.
    #[inline]
    pub const fn alpha(self) -> u8 {
        (self.0 >> 24) as u8
    }
}

/// The palette of [`Format::Palette64`](crate::Format::Palette64). What draws an opaque texture
/// reads only its first half.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(C)]
pub struct Palette64 {
    /// RGB565.
    pub colours: [u16; 64],
    /// In 255ths.
    pub alphas: [u16; 64],
}

impl Palette64 {
    /// The texel that is stored as `offset`.
    #[inline]
    pub const fn at(&self, offset: u8) -> Texel {
        let index = (offset >> 1 & 63) as usize;
        Texel(
            Texel::from_rgb565(self.colours[index]).0 << 8 >> 8 | (self.alphas[index] as u32) << 24,
        )
    }
}

impl From<Texel> for Rgb888 {
    fn from(texel: Texel) -> Self {
        let [red, green, blue, _] = texel.to_rgba();
        Self::new(red, green, blue)
    }
}

impl From<Texel> for Rgb565 {
    fn from(texel: Texel) -> Self {
        RawU16::new(texel.to_rgb565()).into()
    }
}

impl From<Rgb888> for Texel {
    fn from(colour: Rgb888) -> Self {
        Self::from_rgba([colour.r(), colour.g(), colour.b(), u8::MAX])
    }
}
