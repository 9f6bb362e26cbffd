//! DirectDraw Surface files that hold BC1.

use crate::bc1::Tile;
use crate::blocks::Tile as _;
use crate::{Error, Format, Size, Texel, Texture};

const HAS_FOUR_CC: u32 = 0x4;
const CUBE_OR_VOLUME: u32 = 0x200 | 0x20_0000;
const DX10_BC1: core::ops::RangeInclusive<u32> = 70..=72;
const DX10_TEXTURE_2D: u32 = 3;
const DX10_CUBE: u32 = 0x4;

/// A checked DDS file of BC1 blocks, with a DX9 or a DX10 header. It may have any size and
/// alignment; [`Dds::texture`] needs powers of two.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Dds<'a> {
    width: u32,
    height: u32,
    levels: u8,
    blocks: &'a [u8],
}

impl<'a> Dds<'a> {
    /// The longest side that a file may have, as in Direct3D 11.
    pub const MAX_SIDE: u32 = 16_384;

    /// Reads the header, and checks that every level it promises is there.
    pub fn new(file: &'a [u8]) -> Result<Self, Error> {
        let word = |at: usize| match file.get(at..) {
            Some(&[a, b, c, d, ..]) => Ok(u32::from_le_bytes([a, b, c, d])),
            _ => Err(Error::Truncated),
        };
        if !file.starts_with(b"DDS ") || word(4)? != 124 {
            return Err(Error::NotDds);
        }
        let (header_len, is_bc1, is_flat) = match &word(84)?.to_le_bytes() {
            b"DX10" => {
                let single = word(136)? & DX10_CUBE == 0 && word(140)? <= 1;
                (148, DX10_BC1.contains(&word(128)?), single && word(132)? == DX10_TEXTURE_2D)
            }
            four_cc => (128, four_cc == b"DXT1", true),
        };
        if !is_bc1 || word(80)? & HAS_FOUR_CC == 0 {
            return Err(Error::DdsNotBc1);
        }
        if !is_flat || word(112)? & CUBE_OR_VOLUME != 0 {
            return Err(Error::DdsNotFlat);
        }

        let (width, height, levels) = (word(16)?, word(12)?, word(28)?.max(1));
        if width.min(height) == 0 || width.max(height) > Self::MAX_SIDE {
            return Err(Error::DdsSize);
        }
        if levels > width.max(height).ilog2() + 1 {
            return Err(Error::Levels);
        }
        let blocks_along = |side: u32, level: u32| (side >> level).max(1).div_ceil(4) as usize;
        let len: usize =
            (0..levels).map(|at| 8 * blocks_along(width, at) * blocks_along(height, at)).sum();
        let blocks = file.get(header_len..header_len + len).ok_or(Error::Truncated)?;
        Ok(Self { width, height, levels: levels as u8, blocks })
    }

    /// The width of the largest level.
    pub const fn width(&self) -> u32 {
        self.width
    }

    /// The height of the largest level.
    pub const fn height(&self) -> u32 {
        self.height
    }

    /// The largest level's texels, row by row.
    pub fn texels(&self) -> impl Iterator<Item = Texel> + use<'a> {
        let (width, blocks) = (self.width as usize, self.blocks.as_chunks().0);
        (0..self.height as usize).flat_map(move |y| {
            let tiles = blocks[y / 4 * width.div_ceil(4)..].iter().map(Tile::new);
            tiles
                .flat_map(move |tile| (0..4).map(move |x| tile.texel(8 * y as u32 + 2 * x)))
                .take(width)
        })
    }

    /// The file's levels, to be sampled where they lie.
    pub fn texture(&self) -> Result<Texture<'a>, Error> {
        let size = Size::new(self.width, self.height).ok_or(Error::Size)?;
        Texture::from_aligned(Format::Bc1, size, self.levels, self.blocks)
    }
}

impl<'a> Texture<'a> {
    /// The texture in a DDS file of BC1 blocks. See [`Dds`].
    pub fn from_dds(file: &'a [u8]) -> Result<Self, Error> {
        Dds::new(file)?.texture()
    }
}
