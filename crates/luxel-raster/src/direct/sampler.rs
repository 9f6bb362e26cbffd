//! One level of a texture, as the direct kernel reads it.

use luxel_texture::{Raw, Size, Texture};

use super::Tint;

#[derive(Debug)]
#[repr(C)]
pub(super) struct Sampler<'t> {
    #[cfg(all(feature = "interpolator", target_arch = "arm"))]
    pub chip: super::sio::Setup,
    pub level: u32,
    pub tint: Tint,
    #[cfg(not(all(feature = "interpolator", target_arch = "arm")))]
    size: Size,
    /// The chips' loops read them by address, and need only the borrow.
    #[cfg_attr(all(feature = "interpolator", target_arch = "arm"), allow(dead_code))]
    texels: Texels<'t>,
}

/// As many as the level's size says.
#[derive(Clone, Copy, Debug)]
pub(super) enum Texels<'t> {
    Rgb565(&'t [u16]),
    Palette64 { colours: &'t [u16; 64], offsets: &'t [u8] },
}

impl<'t> Sampler<'t> {
    /// `None` for another format, and for a level that is one texel across.
    #[inline(never)]
    pub fn new(texture: &Texture<'t>, number: u32, tint: Tint) -> Option<Self> {
        let level = texture.level(number as u8);
        let size @ Size { width_log2: 1.., height_log2: 1.. } = level.size() else { return None };
        let all = ..1 << (size.width_log2 + size.height_log2);
        let texels = match level.raw() {
            Raw::Rgb565(texels) => Texels::Rgb565(texels.get(all)?),
            Raw::Palette64 { palette, offsets } => {
                Texels::Palette64 { colours: &palette.colours, offsets: offsets.get(all)? }
            }
            _ => return None,
        };
        Some(Self {
            #[cfg(all(feature = "interpolator", target_arch = "arm"))]
            chip: super::sio::Setup::new(texels, size, tint),
            level: number,
            tint,
            #[cfg(not(all(feature = "interpolator", target_arch = "arm")))]
            size,
            texels,
        })
    }

    /// The RGB565 at a value of [`Lanes::uv`](super::lanes::Lanes::uv).
    #[cfg(not(all(feature = "interpolator", target_arch = "arm")))]
    #[inline(always)]
    pub fn texel(&self, uv: u32) -> u16 {
        let Size { width_log2, height_log2 } = self.size;
        let index =
            (uv >> (32 - height_log2) << width_log2 | uv << 16 >> (32 - width_log2)) as usize;
        match self.texels {
            Texels::Rgb565(texels) => texels[index],
            Texels::Palette64 { colours, offsets } => {
                colours[usize::from(offsets[index] >> 1 & 63)]
            }
        }
    }
}
