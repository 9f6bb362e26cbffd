//! The contents of RAM and flash, and contention for the SRAM banks.

use crate::{Chip, Error};

pub const RAM: u32 = 0x2000_0000;
pub const FLASH: u32 = 0x1000_0000;
/// The most RAM that any machine has. A power of two, so that a mask replaces a bounds check.
pub const MAX_RAM_BYTES: u32 = 2 << 20;
pub const MAX_FLASH_BYTES: u32 = 16 << 20;
const ERASED: u8 = 0xff;

pub struct Memory {
    ram: Box<[u8; MAX_RAM_BYTES as usize + 4]>,
    pub ram_bytes: u32,
    flash: Vec<u8>,
}

impl Memory {
    /// RAM starts as a pattern, because silicon does not start it as zeros.
    pub fn new(ram_bytes: u32, flash: &[u8]) -> Self {
        let ram = vec![0xa5; MAX_RAM_BYTES as usize + 4].try_into().expect("the lengths are equal");
        Self { ram, ram_bytes, flash: flash.to_vec() }
    }

    #[inline(always)]
    pub fn ram<const BYTES: usize>(&self, offset: u32) -> u32 {
        let mut word = [0; 4];
        word[..BYTES].copy_from_slice(&self.ram[(offset % MAX_RAM_BYTES) as usize..][..BYTES]);
        u32::from_le_bytes(word)
    }

    #[inline(always)]
    pub fn set_ram<const BYTES: usize>(&mut self, offset: u32, value: u32) {
        self.ram[(offset % MAX_RAM_BYTES) as usize..][..BYTES]
            .copy_from_slice(&value.to_le_bytes()[..BYTES]);
    }

    /// The four bytes from `address` on, in any alias of flash.
    #[inline(always)]
    pub fn flash(&self, address: u32) -> u32 {
        let offset = (address % MAX_FLASH_BYTES) as usize;
        u32::from_le_bytes(match self.flash.get(offset..).and_then(<[u8]>::first_chunk) {
            Some(&word) => word,
            None => std::array::from_fn(|byte| *self.flash.get(offset + byte).unwrap_or(&ERASED)),
        })
    }

    /// The four bytes from `address` on, which is in RAM or flash, at no cost.
    #[inline(always)]
    pub fn peek(&self, address: u32) -> u32 {
        if address >= RAM { self.ram::<4>(address) } else { self.flash(address) }
    }

    pub fn bytes(&self, address: u32, length: usize) -> Result<&[u8], Error> {
        let (start, bytes) = match address {
            RAM.. => (RAM, &self.ram[..self.ram_bytes as usize]),
            _ => (FLASH, &self.flash[..]),
        };
        let rest = bytes.get(address.wrapping_sub(start) as usize..);
        rest.and_then(|rest| rest.get(..length)).ok_or(Error::NoMemory { address, length })
    }

    pub fn write(&mut self, address: u32, bytes: &[u8]) -> Result<(), Error> {
        let length = bytes.len();
        let rest =
            self.ram[..self.ram_bytes as usize].get_mut(address.wrapping_sub(RAM) as usize..);
        let target = rest.and_then(|rest| rest.get_mut(..length));
        target.ok_or(Error::NoMemory { address, length })?.copy_from_slice(bytes);
        Ok(())
    }
}

/// More cycles than one core ever runs ahead of the other while it uses RAM.
const HISTORY: usize = 256;

/// Which SRAM bank each core used in each recent cycle.
pub struct Banks {
    striped_bytes: u32,
    /// The low bits of the cycle, above the bank's number.
    claims: [[u32; 2]; HISTORY],
    pub conflicts: u64,
}

impl Banks {
    pub fn new(chip: Chip) -> Self {
        Self {
            striped_bytes: chip.pick(256, 512) * 1024,
            claims: [[u32::MAX; 2]; HISTORY],
            conflicts: 0,
        }
    }

    /// Claims the bank that holds `offset` for one cycle, which is the next if the other core has `cycle`.
    /// Tells whether the core had to wait.
    #[inline(always)]
    pub fn claim(&mut self, core: usize, offset: u32, cycle: u64) -> bool {
        // Each 256 KiB is four banks striped by word. Two banks of 4 KiB follow.
        let within = if offset < self.striped_bytes { offset >> 2 } else { offset >> 12 };
        let bank = offset >> 18 << 2 | within & 3;
        let claim = |cycle: u64| (cycle as u32) << 4 | bank;
        let is_taken = self.claims[cycle as usize % HISTORY][!core & 1] == claim(cycle);
        let mut take = |cycle: u64| self.claims[cycle as usize % HISTORY][core & 1] = claim(cycle);
        if is_taken {
            // As a branch, this keeps the host from waiting for the table before it knows the time.
            std::hint::cold_path();
            take(cycle + 1);
            self.conflicts += 1;
        } else {
            take(cycle);
        }
        is_taken
    }
}
