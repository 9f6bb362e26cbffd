//! Reaching any row.

use crate::{Error, Form, Reader};

/// Coded rows with a table of where each starts, so that any row is reached in one step.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Rows<'a> {
    form: Form,
    offsets: &'a [u32],
    data: &'a [u8],
}

impl<'a> Rows<'a> {
    /// Rows that were encoded earlier. Nothing is read until a row is.
    #[inline]
    pub const fn new(form: Form, offsets: &'a [u32], data: &'a [u8]) -> Self {
        Self { form, offsets, data }
    }

    /// Encodes `input` in rows of `row_len` bytes. The last row may be shorter.
    ///
    /// `offsets` needs a place for each row, and `out` at most [`Form::max_encoded_len`] for each.
    pub fn encode(
        form: Form,
        input: &[u8],
        row_len: usize,
        offsets: &'a mut [u32],
        out: &'a mut [u8],
    ) -> Result<Self, Error> {
        if row_len == 0 {
            return Err(Error::Rows);
        }
        let offsets = offsets.get_mut(..input.len().div_ceil(row_len)).ok_or(Error::OutputFull)?;
        let mut written = 0;
        for (row, offset) in input.chunks(row_len).zip(&mut *offsets) {
            *offset = u32::try_from(written).map_err(|_| Error::OutputFull)?;
            written += form.encode(row, &mut out[written..])?;
        }
        Ok(Self::new(form, offsets, &out[..written]))
    }

    /// Builds the table for coded data that has none, filling all of `offsets`.
    /// No run may cross from one row into the next.
    pub fn index(
        form: Form,
        data: &'a [u8],
        row_len: usize,
        offsets: &'a mut [u32],
    ) -> Result<Self, Error> {
        let mut reader = Reader::new(form, data);
        for offset in &mut *offsets {
            let start = data.len() - reader.remaining().len();
            *offset = u32::try_from(start).map_err(|_| Error::OutputFull)?;
            reader.skip_bytes(row_len)?;
            if reader.pending.count != 0 {
                return Err(Error::Rows);
            }
        }
        Ok(Self::new(form, offsets, data))
    }

    /// A reader at the start of row `row`. It goes on into the rows that follow.
    #[inline]
    pub fn row(&self, row: usize) -> Option<Reader<'a>> {
        let start = *self.offsets.get(row)? as usize;
        Some(Reader::new(self.form, self.data.get(start..)?))
    }

    /// Where each row starts in [`Rows::data`].
    pub const fn offsets(&self) -> &'a [u32] {
        self.offsets
    }

    /// The coded bytes.
    pub const fn data(&self) -> &'a [u8] {
        self.data
    }
}
