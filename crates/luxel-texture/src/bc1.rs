//! S3TC's first form: two RGB565 colours, and two bits a texel to choose among their mixtures.

use crate::walk::Walks;
use crate::{Size, Texel, blocks};

pub(crate) type Block = [u8; 8];

pub(crate) struct Tile {
    colours: [Texel; 4],
    /// Two bits for each texel, row by row.
    selectors: u32,
}

/// The low byte of each half of a word. Two values of a channel are worked on at once.
const HALVES: u32 = 0x00FF_00FF;

impl Tile {
    /// Only a processor with atomics has the registers to take this into its loop.
    #[cfg_attr(target_has_atomic = "32", inline(always))]
    #[cfg_attr(not(target_has_atomic = "32"), inline(never))]
    pub fn new(block: &Block) -> Self {
        let [ends, selectors]: [u32; 2] = zerocopy::transmute!(*block);
        let widen = |low: u32, bits: u32| {
            let fields = ends >> low & (((1 << bits) - 1) * 0x1_0001);
            ((fields << bits) + fields) >> (2 * bits - 8) & HALVES
        };
        let (red, green, blue) = (widen(11, 5), widen(5, 6), widen(0, 5));
        let [from, to] = opaque_pair(red, green, blue);
        let [third, fourth] = if ends & 0xFFFF > ends >> 16 {
            opaque_pair(thirds(red), thirds(green), thirds(blue))
        } else {
            [halfway(from, to), Texel::CLEAR]
        };
        Self { colours: [from, to, third, fourth], selectors }
    }
}

impl blocks::Tile for Tile {
    #[inline(always)]
    fn texel(&self, at: u32) -> Texel {
        self.colours[self.selectors.rotate_right(at) as usize & 3]
    }
}

/// The texels in the lower and in the upper [`HALVES`].
#[inline(always)]
fn opaque_pair(red: u32, green: u32, blue: u32) -> [Texel; 2] {
    let (low, high) = (green << 8 | blue, red | !HALVES);
    [Texel(high << 16 | low & 0xFFFF), Texel(high & !0xFFFF | low >> 16)]
}

/// Each of two [`HALVES`], moved a third of the way to the other and rounded down.
#[inline(always)]
fn thirds(halves: u32) -> u32 {
    // A third is 85/255, and 1/255 is 1/256 + 1/256² and a little, which the ones make up for.
    let scaled = (2 * halves + halves.rotate_left(16) + 0x1_0001) * 85;
    (scaled + (scaled >> 8 & HALVES)) >> 8 & HALVES
}

/// The mean of each channel, rounded down.
#[inline(always)]
pub(crate) fn halfway(from: Texel, to: Texel) -> Texel {
    Texel((from.0 & to.0) + ((from.0 ^ to.0) >> 1 & 0x7F7F_7F7F))
}

#[inline(never)]
pub(crate) fn sample<'o>(size: Size, bytes: &[u8], walks: impl Walks<'o>) {
    let (blocks, columns_log2) = (bytes.as_chunks().0, size.width_log2.saturating_sub(2));
    blocks::sample(size, walks, |column, row| {
        Tile::new(&blocks.get((row << columns_log2) + column).copied().unwrap_or_default())
    });
}
