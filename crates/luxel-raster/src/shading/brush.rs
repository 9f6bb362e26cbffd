//! What spans are filled with.

use luxel_texture::{Format, Texture, Wrap};

use super::Gain;

/// How a lit texel `s` meets the pixel `d`. Results stop at white.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Blend {
    /// `s`.
    Replace,
    /// `s` where the texel's alpha is at least a half, and there its depth is stored.
    Cutout,
    /// `(s - d * alpha) * opacity + d`, for texels that are already multiplied by their alpha.
    Over,
    /// `s * opacity + d`.
    Add,
    /// `s * d`, where `s` stops at 2.
    Multiply,
}

/// Which mip level is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Mipmaps {
    /// Always the largest.
    Off,
    /// The one whose texels are about a pixel each.
    On,
    /// A flat colour that tells which that is: red for the largest, then through the rainbow.
    Shown,
}

/// A texture and how it is laid on.
#[derive(Clone, Copy, Debug)]
#[repr(C)] // With bytes between its words, it would be copied a byte at a time.
pub struct Brush<'t> {
    /// What red, green and blue are multiplied by, at most 2.
    pub tint: [Gain; 3],
    /// The texels.
    pub texture: Texture<'t>,
    /// Texels may be out of place by 2 to this power half pixels, up to 4. More is faster, and
    /// does not show in a smooth texture.
    pub stray_log2: u32,
    /// Whether [`Blend::Over`] may take every texel's alpha for 1, which is faster.
    pub is_opaque: bool,
    /// What lies outside the texture.
    pub wrap: Wrap,
    /// How it meets the pixels.
    pub blend: Blend,
    /// Which level is drawn.
    pub mipmaps: Mipmaps,
}

impl<'t> Brush<'t> {
    /// An opaque, repeating, mip-mapped brush.
    pub const fn new(texture: Texture<'t>) -> Self {
        Self {
            texture,
            stray_log2: 0,
            is_opaque: false,
            wrap: Wrap::Repeat,
            blend: Blend::Replace,
            tint: [Gain::ONE; 3],
            mipmaps: Mipmaps::On,
        }
    }

    /// Whether the kernels light a byte for each texel, instead of RGB565.
    #[inline(always)]
    pub(crate) fn is_grey(&self) -> bool {
        self.texture.format() == Format::Grey && self.mipmaps != Mipmaps::Shown
    }
}
