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
    /// A step is less than one repeat, so a row has room for this many before it must be wrapped.
    const STRETCH: usize = (1 << (16 - Size::MAX_LOG2)) - 1;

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
        const SPARE_BITS: u64 = (Walk::STRETCH as u64) << (32 + Size::MAX_LOG2);
        let Self { mut position, step, out } = self;
        for stretch in out.chunks_mut(Self::STRETCH) {
            for texel in stretch {
                *texel = fetch(Place::of(position));
                position = position.wrapping_add(step);
            }
            position &= !SPARE_BITS;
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
        /// A row that has come this far counts as another tile's, and is wrapped there.
        const HIGH_ROW: u32 = 1 << 15;
        let Self { mut position, step, out } = self;
        let (watched, mut texels) = (tile_bits | HIGH_ROW, out.iter_mut());
        while texels.len() != 0 {
            position &= !(u64::from(HIGH_ROW) << 32);
            let current = Place::of(position).0 & watched;
            let tile = enter(Place(current));
            for texel in &mut texels {
                *texel = fetch(&tile, Place::of(position));
                position = position.wrapping_add(step);
                if Place::of(position).0 & watched != current {
                    break;
                }
            }
        }
    }
}
