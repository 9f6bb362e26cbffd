//! 3dfx's FXT1: 128 bits for two 4x4 tiles, side by side, in one of four modes.
//!
//! Selectors start at bit 0, the left tile's first. Colours are 15 bits, blue lowest.
//!
//! | Bits 127-125 | Mode | Selectors | Colours |
//! |---|---|---|---|
//! | `00x` | high | 3 bits | two from bit 96: seven steps, and clear |
//! | `010` | chroma | 2 bits | four from bit 64 |
//! | `011` | alpha | 2 bits | three from bit 64, and their alphas from bit 109 |
//! | `1xx` | mixed | 2 bits | a pair for each tile, from bit 64 |

use crate::bc1::halfway;
use crate::walk::Walks;
use crate::{Size, Texel, blocks};

struct Tile {
    colours: [Texel; 8],
    rows: [u16; 4],
    selector_bits: usize,
}

impl blocks::Tile for Tile {
    #[inline(always)]
    fn texel(&self, at: u32) -> Texel {
        let (x, y) = (at as usize >> 1 & 3, at as usize >> 3 & 3);
        // With two bits, the upper four colours repeat the lower four.
        self.colours[usize::from(self.rows[y]) >> (x * self.selector_bits) & 7]
    }
}

impl Tile {
    /// `side` is 0 for the left tile and 1 for the right.
    #[inline(never)]
    fn new(block: &[u32; 4], side: usize) -> Self {
        let top = block[3];
        if top >> 30 == 0 {
            return Self::high(block, side);
        }
        let selectors = block[side];
        let colour = |index| match index {
            0 => block[2],
            1 => block[2] >> 15,
            2 => block[2] >> 30 | top << 2,
            _ => top >> 13,
        };
        let with_alpha = |index: usize| {
            Texel(opaque(colour(index)).0 & (widen5(top >> (13 + 5 * index)) << 24 | 0xFF_FFFF))
        };
        let flag = top >> 28 & 1 == 1;
        let colours = match top >> 29 {
            0b010 => [0, 1, 2, 3].map(|index| opaque(colour(index))),
            0b011 if flag => four_steps(with_alpha(2 * side), with_alpha(1)),
            0b011 => [with_alpha(0), with_alpha(1), with_alpha(2), Texel::CLEAR],
            _ => {
                let (from, low_green) = (colour(2 * side), top >> (29 + side));
                let to = opaque_with_low_green(colour(2 * side + 1), low_green);
                if flag {
                    [opaque(from), halfway(opaque(from), to), to, Texel::CLEAR]
                } else {
                    // Swapping the ends would flip the first selector's top bit, so it is free to
                    // carry one more bit of green.
                    four_steps(opaque_with_low_green(from, low_green ^ selectors >> 1), to)
                }
            }
        };
        let [a, b, c, d] = colours;
        let rows = selectors.to_le_bytes().map(u16::from);
        Self { colours: [a, b, c, d, a, b, c, d], rows, selector_bits: 2 }
    }

    fn high(block: &[u32; 4], side: usize) -> Self {
        let (from, to) = (opaque(block[3]), opaque(block[3] >> 15));
        let mut colours = [from, from, from, from, from, from, to, Texel::CLEAR];
        (1..6).for_each(|step| colours[step as usize] = sixths(from, to, step));
        let (upper, lower) = match side {
            0 => (block[0], block[0] >> 24 | block[1] << 8),
            _ => (block[1] >> 16 | block[2] << 16, block[2] >> 8),
        };
        let rows = [upper, upper >> 12, lower, lower >> 12].map(|row| row as u16);
        Self { colours, rows, selector_bits: 3 }
    }
}

/// The low five bits times 255/31, rounded.
#[inline(always)]
fn widen5(bits: u32) -> u32 {
    ((bits & 31) * 527 + 23) >> 6
}

#[inline(never)]
fn opaque(colour: u32) -> Texel {
    Texel((0xFF00 + widen5(colour >> 10)) << 16 | widen5(colour >> 5) << 8 | widen5(colour))
}

fn opaque_with_low_green(colour: u32, low_green: u32) -> Texel {
    let green = ((colour >> 4 & 62 | low_green & 1) * 259 + 33) >> 6;
    Texel(opaque(colour).0 & !0xFF00 | green << 8)
}

fn four_steps(from: Texel, to: Texel) -> [Texel; 4] {
    [from, sixths(from, to, 2), sixths(from, to, 4), to]
}

/// So many sixths of the way, rounded. Two channels share each multiply.
#[inline(never)]
fn sixths(from: Texel, to: Texel, step: u32) -> Texel {
    let pair = |from: u32, to: u32| {
        let sums = (from & 0xFF_00FF) * (6 - step) + (to & 0xFF_00FF) * step + 0x3_0003;
        let sixth = |sum: u32| (sum * 683) >> 12;
        sixth(sums >> 16) << 16 | sixth(sums & 0xFFFF)
    };
    Texel(pair(from.0 >> 8, to.0 >> 8) << 8 | pair(from.0, to.0))
}

#[inline(never)]
pub(crate) fn sample<'o>(size: Size, blocks: &[[u32; 4]], walks: impl Walks<'o>) {
    let columns_log2 = size.width_log2.saturating_sub(3);
    blocks::sample(size, walks, |column, row| {
        Tile::new(blocks.get((row << columns_log2) + column / 2).unwrap_or(&[0; 4]), column % 2)
    });
}
