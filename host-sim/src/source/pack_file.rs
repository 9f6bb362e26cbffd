//! A pack in memory.

use anyhow::Result;
use luxel_pack::Pack;
use zerocopy::IntoBytes;

/// A pack's bytes, aligned as they are in flash.
#[derive(Clone)]
pub struct PackFile {
    words: Vec<u32>,
    length: usize,
}

impl PackFile {
    pub fn new(bytes: &[u8]) -> Self {
        let mut words = vec![0; bytes.len().div_ceil(4)];
        words.as_mut_bytes()[..bytes.len()].copy_from_slice(bytes);
        Self { words, length: bytes.len() }
    }

    /// Checks the pack that `bytes` start with, and keeps only that.
    pub(super) fn checked(bytes: &[u8]) -> Result<Self> {
        let file = Self::new(bytes);
        Ok(Self { length: file.pack()?.bytes().len(), ..file })
    }

    pub fn bytes(&self) -> &[u8] {
        &self.words.as_bytes()[..self.length]
    }

    pub fn pack(&self) -> Result<Pack<'_>> {
        Ok(Pack::open(self.bytes())?)
    }
}
