//! Decoding a stream.

use crate::{Error, Form, Reader, Run};

/// Decodes data that arrives in pieces, cut anywhere, into buffers of any length.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Decoder {
    form: Form,
    pending: Run,
    /// The start of a code that the end of a piece cut off.
    cut: [u8; 3],
    cut_len: u8,
}

impl Decoder {
    /// A decoder at the start of a stream.
    pub const fn new(form: Form) -> Self {
        Self { form, pending: Run { value: 0, count: 0 }, cut: [0; 3], cut_len: 0 }
    }

    /// Decodes from the front of `input`, which it advances, and returns the bytes written.
    ///
    /// Call it until it returns less than `out.len()`: `input` is then used up.
    pub fn decode(&mut self, input: &mut &[u8], out: &mut [u8]) -> usize {
        while self.cut_len != 0 {
            let Some(&byte) = input.split_off_first() else { return 0 };
            self.cut[usize::from(self.cut_len)] = byte;
            self.cut_len += 1;
            if let Some((run, _)) = self.form.split_run(&self.cut[..self.cut_len.into()]) {
                (self.pending, self.cut_len) = (run, 0);
            }
        }
        let mut reader = Reader { data: input, pending: self.pending, form: self.form };
        let written = reader.read(out);
        (self.pending, *input) = (reader.pending, reader.data);
        if written < out.len() {
            let cut = core::mem::take(input);
            self.cut[..cut.len()].copy_from_slice(cut);
            self.cut_len = cut.len() as u8;
        }
        written
    }

    /// Checks that the stream ended between runs, and that every byte was taken out.
    pub const fn finish(self) -> Result<(), Error> {
        match (self.cut_len, self.pending.count) {
            (0, 0) => Ok(()),
            (0, _) => Err(Error::OutputFull),
            _ => Err(Error::Truncated),
        }
    }
}
