//! Decoding data that is all at hand.

use crate::words::fill;
use crate::{Error, Form, Run};

/// A place in coded data that is all in memory or flash. Clone it to come back to that place.
///
/// As an iterator it yields runs, with a byte that stands for itself as a run of one.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Reader<'a> {
    pub(crate) data: &'a [u8],
    /// What is left of a run that has been read in part.
    pub(crate) pending: Run,
    pub(crate) form: Form,
}

impl<'a> Reader<'a> {
    /// A reader at the start of `data`.
    #[inline]
    pub const fn new(form: Form, data: &'a [u8]) -> Self {
        Self { data, pending: Run { value: 0, count: 0 }, form }
    }

    /// The coded data after the last run that was begun.
    #[inline]
    pub const fn remaining(&self) -> &'a [u8] {
        self.data
    }

    /// Decodes until `out` is full or the data ends, and returns the number of bytes written.
    pub fn read(&mut self, mut out: &mut [u8]) -> usize {
        let capacity = out.len();
        loop {
            let begun =
                out.split_off_mut(..out.len().min(self.pending.count.into())).unwrap_or_default();
            fill(begun, self.pending.value);
            self.pending.count -= begun.len() as u8;
            out = match self.form {
                Form::Escape => whole_runs::<true>(&mut self.data, out),
                Form::Pcx => whole_runs::<false>(&mut self.data, out),
            };
            match self.form.split_run(self.data) {
                Some(next) if !out.is_empty() => (self.pending, self.data) = next,
                _ => return capacity - out.len(),
            }
        }
    }

    /// Fills all of `out`.
    pub fn read_exact(&mut self, out: &mut [u8]) -> Result<(), Error> {
        if self.read(out) == out.len() { Ok(()) } else { Err(Error::Truncated) }
    }

    /// Decodes one byte.
    #[inline]
    pub fn next_byte(&mut self) -> Option<u8> {
        while self.pending.count == 0 {
            (self.pending, self.data) = self.form.split_run(self.data)?;
        }
        self.pending.count -= 1;
        Some(self.pending.value)
    }

    /// Passes over `len` decoded bytes, a run at a time.
    #[inline]
    pub fn skip_bytes(&mut self, mut len: usize) -> Result<(), Error> {
        let (mut run, mut data) = (self.pending, self.data);
        while len > usize::from(run.count) {
            len -= usize::from(run.count);
            (run, data) = self.form.split_run(data).ok_or(Error::Truncated)?;
        }
        (self.pending, self.data) = (Run { count: run.count - len as u8, ..run }, data);
        Ok(())
    }
}

impl Iterator for Reader<'_> {
    type Item = Run;

    #[inline]
    fn next(&mut self) -> Option<Run> {
        if self.pending.count != 0 {
            return Some(core::mem::take(&mut self.pending));
        }
        let (run, rest) = self.form.split_run(self.data)?;
        self.data = rest;
        Some(run)
    }
}

/// Decodes from the front of `data` while `out` has room for the next run, and returns the room
/// that is left. Out of line, so that each form's loop has every register to itself.
#[inline(never)]
fn whole_runs<'o, const IS_ESCAPE: bool>(data: &mut &[u8], out: &'o mut [u8]) -> &'o mut [u8] {
    let (form, code_len) = if IS_ESCAPE { (Form::Escape, 3) } else { (Form::Pcx, 2) };
    // Unlike a slice, an iterator moves on by changing one register.
    let (mut rest, mut places) = (data.iter(), out.iter_mut());
    while let [byte, ..] = *rest.as_slice() {
        if !form.starts_code(byte) {
            let Some(place) = places.next() else { break };
            *place = byte;
            rest.next();
            continue;
        }
        let Some((Run { value, count }, _)) = form.split_run(rest.as_slice()) else { break };
        // PCX writes a quarter of all values so.
        if !IS_ESCAPE && count == 1 {
            let Some(place) = places.next() else { break };
            *place = value;
        } else if usize::from(count) <= places.len() {
            let (filled, others) = places.into_slice().split_at_mut(count.into());
            fill(filled, value);
            places = others.iter_mut();
        } else {
            break;
        }
        rest.nth(code_len - 1);
    }
    *data = rest.as_slice();
    places.into_slice()
}
