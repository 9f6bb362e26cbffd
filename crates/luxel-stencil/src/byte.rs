//! Eight bits for each pixel.

use core::ops::Range;

use luxel_rle::run_length;

use crate::{Operation, Stencil, Test};

/// A one in each byte.
const ONES: u32 = 0x0101_0101;

/// A stencil of one byte a pixel, for counting overlaps and nesting cut-outs.
#[derive(Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct ByteStencil<'a> {
    bytes: &'a mut [u8],
    width: usize,
    height: usize,
}

impl<'a> ByteStencil<'a> {
    /// The memory that a stencil of this size takes.
    pub const fn bytes_needed(width: usize, height: usize) -> usize {
        width.saturating_mul(height)
    }

    /// A stencil with what `bytes` holds now, or `None` if they are too few.
    pub fn new(bytes: &'a mut [u8], width: usize, height: usize) -> Option<Self> {
        Some(Self { bytes: bytes.get_mut(..Self::bytes_needed(width, height))?, width, height })
    }

    /// Sets every pixel to `value`.
    pub fn clear(&mut self, value: u8) {
        self.bytes.fill(value);
    }

    /// Row `y`. Empty outside the stencil.
    #[inline]
    pub fn row(&self, y: usize) -> &[u8] {
        self.bytes.get(self.indices(y, 0..self.width)).unwrap_or_default()
    }

    /// Where the part of `span` inside the stencil is stored.
    #[inline(always)]
    fn indices(&self, y: usize, span: Range<usize>) -> Range<usize> {
        let end = span.end.min(self.width);
        if y >= self.height || span.start >= end {
            return 0..0;
        }
        y * self.width + span.start..y * self.width + end
    }
}

/// Applies `operation` to `bytes`, and `quickly` to each word for which that has an answer.
#[inline(always)]
fn change(bytes: &mut [u8], operation: Operation, quickly: impl Fn(u32) -> Option<u32>) {
    let each = |byte: u8| operation.applied_to(byte, u8::MAX);
    let (head, words, tail) = bytemuck::pod_align_to_mut::<u8, u32>(bytes);
    head.iter_mut().take(3).for_each(|byte| *byte = each(*byte));
    tail.iter_mut().take(3).for_each(|byte| *byte = each(*byte));
    for word in words {
        *word = quickly(*word).unwrap_or_else(|| {
            core::hint::cold_path();
            u32::from_ne_bytes(word.to_ne_bytes().map(each))
        });
    }
}

impl Stencil for ByteStencil<'_> {
    const MAX: u8 = u8::MAX;

    #[inline]
    fn width(&self) -> usize {
        self.width
    }

    #[inline]
    fn height(&self) -> usize {
        self.height
    }

    #[inline]
    fn first_run(&self, y: usize, span: Range<usize>) -> Option<(u8, usize)> {
        let bytes = self.bytes.get(self.indices(y, span.clone()))?;
        Some((*bytes.first()?, span.start + run_length(bytes)))
    }

    #[inline]
    fn passing(
        &self,
        y: usize,
        span: Range<usize>,
        test: Test,
    ) -> impl Iterator<Item = Range<usize>> {
        let row = self.row(y);
        let (row, mut at) = (&row[..span.end.min(row.len())], span.start);
        core::iter::from_fn(move || {
            let mut start = at;
            while let Some(&value) = row.get(at) {
                let passes = test.passes(value);
                if !passes && start < at {
                    break;
                }
                at += run_length(&row[at..]);
                start = if passes { start } else { at };
            }
            (start < at).then_some(start..at)
        })
    }

    #[inline]
    fn apply(&mut self, y: usize, span: Range<usize>, operation: Operation) {
        const TOPS: u32 = ONES << 7;
        let indices = self.indices(y, span);
        let bytes = self.bytes.get_mut(indices).unwrap_or_default();
        match operation {
            Operation::Keep => {}
            Operation::Zero => bytes.fill(0),
            Operation::Replace(value) => bytes.fill(value),
            Operation::Invert => change(bytes, Operation::Invert, |word| Some(!word)),
            Operation::Increment | Operation::IncrementWrap => {
                change(bytes, operation, |word| (word & TOPS == 0).then(|| word + ONES));
            }
            Operation::Decrement | Operation::DecrementWrap => change(bytes, operation, |word| {
                Some(word.wrapping_sub(ONES)).filter(|less| less & TOPS == 0)
            }),
        }
    }

    #[inline]
    fn write(&mut self, y: usize, span: Range<usize>, value: u8) {
        let indices = self.indices(y, span);
        self.bytes.get_mut(indices).unwrap_or_default().fill(value);
    }

    #[inline]
    fn get(&self, x: usize, y: usize) -> Option<u8> {
        self.row(y).get(x).copied()
    }
}
