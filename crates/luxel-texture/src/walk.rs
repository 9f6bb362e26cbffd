//! Stepping along a line on a repeating image, with one 64-bit addition a texel.

use crate::{Coordinate, Line, Size, Texel};

/// Where a sample falls: 16 bits of the way across, above 16 of its row, which is not yet wrapped.
#[derive(Clone, Copy)]
pub(crate) struct Place(pub u32);

impl Place {
    #[inline(always)]
    fn of(position: u64) -> Self {
        Self((position >> 32) as u32)
    }

    /// The texel's number, counting row by row. Its bits from `size.texels()` up are to be ignored.
    #[inline(always)]
    pub fn index(self, size: Size) -> usize {
        self.0.rotate_left(size.width_log2.into()) as usize
    }
}

/// A [`Line`], and the texels to fill along it.
pub(crate) struct Walk<'o> {
    /// A [`Place`] above the fraction of its row. The way across wraps by overflowing.
    position: u64,
    step: u64,
    out: &'o mut [Texel],
}

/// Walks, as each format's loop takes them.
pub(crate) trait Walks<'o>: Iterator<Item = Walk<'o>> {}

impl<'o, I: Iterator<Item = Walk<'o>>> Walks<'o> for I {}

impl<'o> Walk<'o> {
    /// The longest walk. A step is less than one repeat, so a [`Place`] has room for its rows.
    pub const MAX_TEXELS: usize = (1 << (16 - Size::MAX_LOG2)) - 1;

    #[inline(always)]
    pub fn new(line: Line, size: Size, out: &'o mut [Texel]) -> Self {
        let packed = |[u, v]: [Coordinate; 2]| {
            let rows = u32::from(v.to_bits() as u16) << size.height_log2;
            u64::from((u.to_bits() as u32) << 16 | rows >> 16) << 32 | u64::from(rows << 16)
        };
        Self { position: packed(line.start), step: packed(line.step), out }
    }

    /// Fills the texels by `fetch`, and returns them.
    #[inline(always)]
    pub fn fill(self, mut fetch: impl FnMut(Place) -> Texel) -> &'o mut [Texel] {
        let Self { mut position, step, out } = self;
        for texel in &mut *out {
            *texel = fetch(Place::of(position));
            position = position.wrapping_add(step);
        }
        out
    }

    /// Fills the texels by `fetch`, and calls `enter` whenever the `tile_bits` of the place change.
    #[inline(always)]
    pub fn fill_by_tiles<T>(
        self,
        tile_bits: u32,
        enter: impl Fn(Place) -> T,
        fetch: impl Fn(&T, Place) -> Texel,
    ) {
        let Self { mut position, step, out } = self;
        let mut texels = out.iter_mut();
        while texels.len() != 0 {
            let current = Place::of(position).0 & tile_bits;
            let tile = enter(Place(current));
            for texel in &mut texels {
                *texel = fetch(&tile, Place::of(position));
                position = position.wrapping_add(step);
                if Place::of(position).0 & tile_bits != current {
                    break;
                }
            }
        }
    }
}
