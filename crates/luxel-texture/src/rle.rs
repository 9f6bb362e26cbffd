//! Run-length coded palette indices, in strips short enough to search.

use luxel_rle::{Form, Reader, Rows};

use crate::walk::Walks;
use crate::{Format, Size, Texel};

/// Samples the level whose first texel is number `first` of all levels'.
#[inline(never)]
pub(crate) fn sample<'o>(
    size: Size,
    first: usize,
    palette: &[Texel; 64],
    strips: Rows,
    walks: impl Walks<'o>,
) {
    let mask = size.texels() - 1;
    let mut run = Cursor { strips, start: usize::MAX, len: 0, index: 0, rest: &[] };
    for walk in walks {
        walk.fill(|place| {
            let wanted = first + (place.index(size) & mask);
            if wanted.wrapping_sub(run.start) >= run.len {
                run.seek(wanted);
            }
            palette[usize::from(run.index & 63)]
        });
    }
}

/// The run that held the last sample.
struct Cursor<'a> {
    strips: Rows<'a>,
    /// The number of its first texel.
    start: usize,
    len: usize,
    /// Its colour's place in the palette.
    index: u8,
    /// The runs after it.
    rest: &'a [u8],
}

impl Cursor<'_> {
    /// Reads on if the texel is later in the same strip, and else from the start of its strip.
    #[inline(always)]
    fn seek(&mut self, wanted: usize) {
        let (strip, within) = (wanted / Format::RLE_STRIP, wanted % Format::RLE_STRIP);
        let (data, mut to_pass) = if self.start <= wanted && self.start >= wanted - within {
            (self.rest, wanted - self.start - self.len)
        } else {
            (self.strips.row(strip).map_or(&[][..], |row| row.remaining()), within)
        };
        let mut runs = Reader::new(Form::Pcx, data);
        for run in &mut runs {
            let count = usize::from(run.count);
            if to_pass < count {
                // Only in damaged data does a run pass the end of its strip.
                let len = count.min(to_pass + Format::RLE_STRIP - within);
                (self.start, self.len, self.index) = (wanted - to_pass, len, run.value);
                self.rest = runs.remaining();
                return;
            }
            to_pass -= count;
        }
        (self.start, self.len, self.index) = (usize::MAX, 0, 0);
    }
}
