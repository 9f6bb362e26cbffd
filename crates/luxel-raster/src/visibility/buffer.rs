//! A depth buffer that can tell whether a whole box is hidden.
//!
//! A depth has 15 bits, so one subtraction compares two of them. Tiles remember what such a
//! comparison found, and drawing never has to tell them anything: depths only come nearer.

use core::ops::Range;

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use super::Span;
use super::depth::{DepthPlane, nearest_stored};
use crate::{Rect, SpanList, ViewLength};

const TILE_PAIRS: usize = DepthBuffer::TILE[0] / 2;
const TILE_LINES: usize = DepthBuffer::TILE[1];

/// The spare bit of each depth in a pair.
pub(super) const SPARE: u32 = 0x8000_8000;

#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
struct Tile {
    /// No pixel's nearness is less.
    floor: u16,
    /// The pixel that was last found to be farther than the corners, from the tile's first.
    suspect: u16,
}

/// The nearness of every pixel in a band of lines. Zero is for a pixel that nothing covers.
#[derive(Debug)]
pub struct DepthBuffer<'m> {
    /// In whole tiles, and one more, where a chip's loop can mark the last line's end. What is
    /// outside the band is as near as can be.
    pub(crate) pairs: &'m mut [u32],
    /// Pairs in a line.
    pub(crate) stride: usize,
    tiles: &'m mut [Tile],
}

/// What gives a set [`SPARE`] bit when a depth less than `nearness` is taken from it.
#[inline(always)]
fn gauge(nearness: u32) -> u32 {
    (nearness + 0x7fff) * 0x1_0001
}

impl<'m> DepthBuffer<'m> {
    /// The pixels along a tile, and its lines.
    pub const TILE: [usize; 2] = [16, 8];

    /// The memory that `lines` lines of `line_length` pixels need.
    pub const fn words_needed(line_length: usize, lines: usize) -> usize {
        line_length.div_ceil(2 * TILE_PAIRS)
            * lines.div_ceil(TILE_LINES)
            * (TILE_PAIRS * TILE_LINES + 1)
            + 1
    }

    /// A buffer with nothing covered, or `None` if `memory` is too short or a side passes 32,767.
    #[inline(never)]
    pub fn new(memory: &'m mut [u32], line_length: usize, lines: usize) -> Option<Self> {
        if (line_length | lines) >> 15 != 0 {
            return None;
        }
        let (stride, height) =
            (line_length.next_multiple_of(2 * TILE_PAIRS) / 2, lines.next_multiple_of(TILE_LINES));
        let memory = memory.get_mut(..Self::words_needed(line_length, lines))?;
        let (blocks, rest) = memory.as_chunks_mut::<32>();
        #[cfg(all(feature = "interpolator", target_arch = "arm"))]
        super::scan::clear(blocks);
        #[cfg(not(all(feature = "interpolator", target_arch = "arm")))]
        blocks.fill([0; 32]);
        rest.fill(0);
        let (pairs, tiles) = memory.split_at_mut_checked(stride * height + 1)?;
        for pair in pairs.get_mut(stride * lines..)? {
            *pair = !SPARE;
            luxel_math::keep_rolled();
        }
        let tiles = <[Tile]>::mut_from_bytes(tiles.as_mut_bytes()).ok()?;
        let mut buffer = Self { pairs, stride, tiles };
        for line in if 2 * stride == line_length { lines } else { 0 }..lines {
            buffer.depths(Span::new(line, line_length..2 * stride)).fill(!SPARE as u16);
        }
        Some(buffer)
    }

    #[inline(always)]
    pub(crate) fn depths(&mut self, span: Span) -> &mut [u16] {
        let (first, pixels) = (2 * span.line() * self.stride, span.pixels());
        let depths: &mut [u16] = zerocopy::transmute_mut!(&mut *self.pairs);
        depths.get_mut(first + pixels.start..first + pixels.end).unwrap_or_default()
    }

    /// Uncovers the pixels of `span`.
    #[inline(never)]
    pub fn uncover(&mut self, span: Span) {
        self.depths(span).fill(0);
        let (row, pixels) = (span.line() / TILE_LINES * (self.stride / TILE_PAIRS), span.pixels());
        let columns = row + pixels.start / Self::TILE[0]..row + pixels.end.div_ceil(Self::TILE[0]);
        self.tiles.get_mut(columns).unwrap_or_default().iter_mut().for_each(|tile| tile.floor = 0);
    }

    /// Covers the uncovered pixels of `span` with something as far as can be.
    pub fn cover(&mut self, span: Span) {
        self.depths(span).iter_mut().for_each(|depth| *depth = (*depth).max(1));
    }

    /// Adds the parts of `span` where [`Blend::Cutout`](crate::Blend::Cutout) stored `plane`.
    #[inline(never)]
    pub fn holding(&mut self, plane: &DepthPlane, span: Span, spans: &mut SpanList) {
        spans.push_where(plane, span, self.depths(span), |value, depth| {
            plane.store(value) == u32::from(*depth)
        });
    }

    /// Whether nothing in `bounds` can be seen, at `nearest` or beyond.
    #[inline(always)]
    pub fn hides(&mut self, bounds: &Rect, nearest: ViewLength) -> bool {
        self.first_open_line(bounds, nearest) >= bounds.bottom
    }

    /// A line of `bounds`, or their end, above which nothing can be seen at `nearest` or beyond.
    #[inline(always)]
    pub fn first_open_line(&mut self, bounds: &Rect, nearest: ViewLength) -> i32 {
        self.nearer_until(bounds, nearest_stored(nearest))
    }

    /// Whether every pixel in `bounds` is covered.
    #[inline(always)]
    pub fn is_covered(&mut self, bounds: &Rect) -> bool {
        self.nearer_until(bounds, 1) >= bounds.bottom
    }

    /// The pixels of the first run of tiles that each have an uncovered pixel, among those that
    /// hold `pixels` of `line`.
    #[inline(never)]
    pub fn open_tiles(&self, pixels: Range<i32>, line: i32) -> Option<Range<i32>> {
        let (stride, row) = (self.stride, line as usize / TILE_LINES);
        let (first, end) =
            (pixels.start as usize / Self::TILE[0], (pixels.end as usize).div_ceil(Self::TILE[0]));
        let tiles = self.tiles.get(row * (stride / TILE_PAIRS)..)?.get(first..end)?;
        let mut pairs = self.pairs.get(row * TILE_LINES * stride + first * TILE_PAIRS..)?;
        let mut are_open = tiles.iter().map(|tile| {
            let is_open = tile.floor == 0 && first_short_line(pairs, stride, gauge(1)) < TILE_LINES;
            pairs = pairs.get(TILE_PAIRS..).unwrap_or_default();
            is_open
        });
        let start = first + are_open.position(|is_open| is_open)?;
        let end = start + 1 + are_open.take_while(|&is_open| is_open).count();
        Some((start * Self::TILE[0]) as i32..(end * Self::TILE[0]) as i32)
    }

    /// A line down to which all of `bounds` is at `nearness` or nearer. It may be too early.
    #[inline(always)]
    fn nearer_until(&mut self, bounds: &Rect, nearness: u32) -> i32 {
        // Most of what is not hidden shows in its middle.
        let middle = (bounds.top + bounds.bottom) as usize / 2 * self.stride
            + (bounds.left + bounds.right) as usize / 4;
        match self.pairs.get(middle) {
            Some(pair) if gauge(nearness).wrapping_sub(*pair) & SPARE != 0 => bounds.top,
            _ => self.tiles_nearer_until(bounds, nearness) as i32,
        }
    }

    #[inline(never)]
    fn tiles_nearer_until(&mut self, bounds: &Rect, nearness: u32) -> usize {
        let pairs = bounds.left as usize / 2..(bounds.right as usize).div_ceil(2);
        let (mut line, bottom) = (bounds.top as usize, bounds.bottom as usize);
        if pairs.len() * bottom.saturating_sub(line) <= 16 {
            return if self.is_part_nearer(pairs, line..bottom, nearness) { bottom } else { line };
        }
        while line < bottom {
            let (row, end) = (line / TILE_LINES, bottom.min((line | (TILE_LINES - 1)) + 1));
            let mut column = pairs.start / TILE_PAIRS;
            while column * TILE_PAIRS < pairs.end {
                let Some(tile) = self.tiles.get(row * (self.stride / TILE_PAIRS) + column) else {
                    return line;
                };
                if u32::from(tile.floor) < nearness && !self.is_tile_nearer(column, row, nearness) {
                    let part = pairs.start.max(column * TILE_PAIRS)
                        ..pairs.end.min((column + 1) * TILE_PAIRS);
                    if !self.is_part_nearer(part, line..end, nearness) {
                        return line;
                    }
                }
                column += 1;
            }
            line = end;
        }
        bottom
    }

    /// Tries to raise a tile's floor to `nearness` or more. The farthest pixel of a tile is nearly
    /// always a corner, so that is the floor to try.
    #[inline(never)]
    fn is_tile_nearer(&mut self, column: usize, row: usize, nearness: u32) -> bool {
        let stride = self.stride;
        let (Some(tile), Some(pairs)) = (
            self.tiles.get_mut(row * (stride / TILE_PAIRS) + column),
            self.pairs.get(row * TILE_LINES * stride + column * TILE_PAIRS..),
        ) else {
            return false;
        };
        let depths: &[u16] = zerocopy::transmute_ref!(pairs);
        let (Some(first), Some(last), Some(&suspect)) = (
            depths.first_chunk::<{ 2 * TILE_PAIRS }>(),
            depths
                .get(2 * (TILE_LINES - 1) * stride..)
                .and_then(<[u16]>::first_chunk::<{ 2 * TILE_PAIRS }>),
            depths.get(usize::from(tile.suspect)),
        ) else {
            return false;
        };
        let ends =
            |[first, .., last]: &[u16; 2 * TILE_PAIRS]| u32::from(*first).min((*last).into());
        let farthest = ends(first).min(ends(last)).min(suspect.into());
        if farthest < nearness {
            return false;
        }
        // A little lower, for the sake of small steps in the surface.
        let floor = (farthest - farthest / 8).max(nearness);
        match first_farther(pairs, stride, gauge(floor)) {
            Some(pair) => {
                tile.suspect =
                    (2 * pair + usize::from(u32::from(depths[2 * pair]) >= floor)) as u16;
                false
            }
            None => {
                tile.floor = floor as u16;
                true
            }
        }
    }

    #[inline(never)]
    fn is_part_nearer(&self, pairs: Range<usize>, lines: Range<usize>, nearness: u32) -> bool {
        let (gauge, count) = (gauge(nearness), pairs.len());
        let (mut first, end) = (lines.start * self.stride + pairs.start, lines.end * self.stride);
        while first < end {
            let Some(line) = self.pairs.get(first..first + count) else { return false };
            if shortfalls(line, gauge) != 0 {
                return false;
            }
            first += self.stride;
        }
        true
    }
}

#[inline(always)]
fn shortfalls(pairs: &[u32], gauge: u32) -> u32 {
    pairs.iter().fold(0, |any, pair| any | gauge.wrapping_sub(*pair)) & SPARE
}

/// The first pair that falls short of `gauge` in the tile that `pairs` start with.
#[inline(always)]
fn first_farther(pairs: &[u32], stride: usize, gauge: u32) -> Option<usize> {
    let line = first_short_line(pairs, stride, gauge);
    (line < TILE_LINES).then(|| line * stride + first_short(&pairs[line * stride..], gauge))
}

/// The line that holds it, or else [`TILE_LINES`].
#[inline(always)]
fn first_short_line(pairs: &[u32], stride: usize, gauge: u32) -> usize {
    #[cfg(all(feature = "interpolator", target_arch = "arm"))]
    return super::scan::first_short_line(pairs, stride, gauge);
    #[cfg(not(all(feature = "interpolator", target_arch = "arm")))]
    (pairs.chunks(stride).take(TILE_LINES))
        .take_while(|line| shortfalls(&line[..TILE_PAIRS], gauge) == 0)
        .count()
}

#[inline(never)]
fn first_short(line: &[u32], gauge: u32) -> usize {
    line.iter().take_while(|&&pair| shortfalls(&[pair], gauge) == 0).count()
}
