//! The two codes, and encoding.

use crate::{Error, Reader, run_length};

const ESCAPE: u8 = b'!';
/// PCX marks a count by its top two bits.
const PCX_COUNT: u8 = 0xC0;

/// A way to write runs. In both, any byte that does not start a run's code stands for itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Form {
    /// `!`, value, count, for up to 255 bytes. A `!` in the data is written as a run.
    Escape,
    /// 192 + count, value, for up to 63 bytes. A value from 192 is written as a run.
    Pcx,
}

/// One byte, repeated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Run {
    /// The byte.
    pub value: u8,
    /// How often. The encoder never writes 0, but others do, and it stands for nothing.
    pub count: u8,
}

impl Form {
    /// A length of buffer into which any `len` bytes can be encoded.
    pub const fn max_encoded_len(self, len: usize) -> usize {
        match self {
            // Every second byte is a `!`, and so are the first and last.
            Self::Escape => len.saturating_mul(2).saturating_add(len % 2),
            Self::Pcx => len.saturating_mul(2),
        }
    }

    /// Encodes `input` into the start of `out` and returns the length.
    ///
    /// Pieces that are encoded one after another decode as one, so this also encodes a stream.
    pub fn encode(self, input: &[u8], out: &mut [u8]) -> Result<usize, Error> {
        let left = match self {
            Self::Escape => encode::<true>(input, out),
            Self::Pcx => encode::<false>(input, out),
        };
        Ok(out.len() - left.ok_or(Error::OutputFull)?)
    }

    /// Decodes all of `input` into the start of `out` and returns the length.
    pub fn decode(self, input: &[u8], out: &mut [u8]) -> Result<usize, Error> {
        let mut reader = Reader::new(self, input);
        let written = reader.read(out);
        match (reader.next_byte(), reader.remaining()) {
            (Some(_), _) => Err(Error::OutputFull),
            (None, []) => Ok(written),
            (None, _) => Err(Error::Truncated),
        }
    }

    /// The length that `input` decodes to.
    pub fn decoded_len(self, input: &[u8]) -> Result<usize, Error> {
        let mut reader = Reader::new(self, input);
        let len = reader.by_ref().try_fold(0usize, |len, run| len.checked_add(run.count.into()));
        let len = len.ok_or(Error::OutputFull)?;
        if reader.remaining().is_empty() { Ok(len) } else { Err(Error::Truncated) }
    }

    #[inline(always)]
    pub(crate) const fn starts_code(self, byte: u8) -> bool {
        match self {
            Self::Escape => byte == ESCAPE,
            Self::Pcx => byte >= PCX_COUNT,
        }
    }

    /// The first run and what follows it, unless the data is empty or ends inside the code.
    #[inline(always)]
    pub(crate) const fn split_run(self, data: &[u8]) -> Option<(Run, &[u8])> {
        match (self, data) {
            (_, &[value, ref rest @ ..]) if !self.starts_code(value) => {
                Some((Run { value, count: 1 }, rest))
            }
            (Self::Escape, &[_, value, count, ref rest @ ..]) => Some((Run { value, count }, rest)),
            (Self::Pcx, &[count, value, ref rest @ ..]) => {
                Some((Run { value, count: count - PCX_COUNT }, rest))
            }
            _ => None,
        }
    }
}

/// Returns the room that is left. Out of line, so that each form's loop has every register to itself.
#[inline(never)]
fn encode<const IS_ESCAPE: bool>(mut input: &[u8], mut out: &mut [u8]) -> Option<usize> {
    let (form, shortest, longest) =
        if IS_ESCAPE { (Form::Escape, 3, u8::MAX) } else { (Form::Pcx, 2, !PCX_COUNT) };
    while let [mut value, ref rest @ ..] = *input {
        let mut singles = 0;
        for (&next, place) in rest.iter().zip(&mut *out) {
            if next == value || form.starts_code(value) {
                break;
            }
            (*place, value) = (value, next);
            singles += 1;
        }
        (input, out) = (input.get(singles..)?, out.get_mut(singles..)?);

        let mut count = run_length(input);
        input = input.get(count..)?;
        let code = |out, count: u8| match form {
            Form::Escape => put(out, [ESCAPE, value, count]),
            Form::Pcx => put(out, [PCX_COUNT | count, value]),
        };
        while count > longest.into() {
            core::hint::cold_path();
            (count, out) = (count - usize::from(longest), code(out, longest)?);
        }
        out = match count {
            _ if count >= shortest || form.starts_code(value) => code(out, count as u8)?,
            1 => put(out, [value])?,
            _ => put(out, [value; 2])?,
        };
    }
    Some(out.len())
}

/// Returns the room after `bytes`.
#[inline(always)]
fn put<const N: usize>(out: &mut [u8], bytes: [u8; N]) -> Option<&mut [u8]> {
    let (place, rest) = out.split_first_chunk_mut::<N>()?;
    (0..N).for_each(|index| place[index] = bytes[index]);
    Some(rest)
}
