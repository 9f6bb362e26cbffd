//! Sampling any block format.

use crate::walk::{Place, Walks};
use crate::{Size, Texel};

/// A decoded 4x4 tile: its few colours, and which of them each texel takes.
pub(crate) trait Tile {
    /// `at` is twice the texel's number, counting row by row. Only its low five bits count.
    fn texel(&self, at: u32) -> Texel;
}

/// Calls `decode(column, row)` only on entering another tile.
#[inline(always)]
pub(crate) fn sample<'o, T: Tile>(
    size: Size,
    walks: impl Walks<'o>,
    decode: impl Fn(usize, usize) -> T,
) {
    let (last_x, last_y) = (size.width() - 1, size.height() - 1);
    let place_of = |x: u32, y: u32| x.rotate_right(size.width_log2.into()) | y;
    // In a level smaller than a tile, only part of the tile is used.
    let (tile_bits, inner_bits) =
        (place_of(last_x & !3, last_y & !3), place_of(last_x & 3, last_y & 3));
    let to_twice_x = 31 - size.width_log2;
    for walk in walks {
        walk.fill_by_tiles(
            tile_bits,
            |Place(place)| decode((place >> to_twice_x >> 3) as usize, (place as u16 >> 2).into()),
            |tile, Place(place)| {
                let inner = place & inner_bits;
                tile.texel(inner << 3 | inner >> to_twice_x)
            },
        );
    }
}
