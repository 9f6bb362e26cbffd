//! A PL022 SPI block as a master that only sends.

use std::collections::VecDeque;

use super::clocks::{Clocks, check_limit};
use super::{Register, bit, field};
use crate::Fault;

const FIFO_DEPTH: usize = 8;

/// A word seldom takes a whole number of system clocks.
type Cycles = fixed::types::U48F16;

#[derive(Default)]
pub struct Spi {
    format: u32,
    control: u32,
    prescale: u32,
    dma_control: u32,
    fifo: VecDeque<u16>,
    /// Words in the receive FIFO. Nothing drives MISO, so they are all zero.
    received: usize,
    shifting: Option<u16>,
    /// When the word in the shifter ends, and how long a word takes.
    word_end: Cycles,
    word_time: Cycles,
    pub clock_hz: u32,
}

impl Spi {
    #[inline]
    pub fn word_bits(&self) -> u32 {
        field(self.format, 0, 4) + 1
    }

    /// The SPI mode, 0 to 3.
    #[inline]
    pub fn mode(&self) -> u8 {
        u8::from(bit(self.format, 6)) << 1 | u8::from(bit(self.format, 7))
    }

    fn enabled(&self) -> bool {
        bit(self.control, 1)
    }

    pub fn is_busy(&self) -> bool {
        self.shifting.is_some() || !self.fifo.is_empty()
    }

    #[inline]
    pub fn requests_dma(&self) -> bool {
        self.fifo.len() < FIFO_DEPTH && bit(self.dma_control, 1)
    }

    /// The cycle in which the word in the shifter ends, and `more` words after it.
    #[inline]
    pub fn end_of_word(&self, more: u32) -> Option<u64> {
        let end = self.word_end + self.word_time * u64::from(more);
        self.shifting.map(|_| end.ceil().to_num())
    }

    pub fn idle_at(&self) -> Option<u64> {
        self.end_of_word(self.fifo.len() as u32)
    }

    /// Takes the word that has just left, and starts the next.
    #[inline]
    pub fn finish_word(&mut self) -> u16 {
        self.received = (self.received + 1).min(FIFO_DEPTH);
        self.word_end += self.word_time;
        std::mem::replace(&mut self.shifting, self.fifo.pop_front()).unwrap_or(0)
    }

    fn start(&mut self, clocks: &Clocks, now: u64) -> Result<(), Fault> {
        if self.shifting.is_some() || self.fifo.is_empty() || !self.enabled() {
            return Ok(());
        }
        if field(self.format, 4, 2) != 0 || self.control & !2 != 0 {
            return Err(Fault::Unmodelled("an SPI block that is not a Motorola master"));
        }
        let divisor = self.prescale * (field(self.format, 8, 8) + 1);
        if divisor == 0 || clocks.peripheral_hz == 0 {
            return Err(Fault::Misuse(
                "SPI has no clock: clk_peri is off or the prescaler is zero",
            ));
        }
        check_limit(
            "clk_peri, which SPI needs at or below clk_sys,",
            clocks.peripheral_hz,
            clocks.system_hz,
        )?;
        // With clock phase 0 the block pulses its frame signal between words.
        let half_bits = 2 * self.word_bits() + if bit(self.format, 7) { 0 } else { 3 };
        let scaled =
            (u128::from(half_bits * divisor) * u128::from(clocks.system_hz)) << Cycles::FRAC_NBITS;
        self.word_time =
            Cycles::from_bits(scaled.div_ceil(2 * u128::from(clocks.peripheral_hz)) as u64);
        self.clock_hz = clocks.peripheral_hz / divisor;
        self.word_end = Cycles::from_num(now) + self.word_time;
        self.shifting = self.fifo.pop_front();
        Ok(())
    }

    pub fn read(&mut self, register: Register) -> Result<u32, Fault> {
        Ok(match register.offset() {
            0x00 => self.format,
            0x04 => self.control,
            0x08 => {
                self.received = self.received.saturating_sub(1);
                0
            }
            0x0c => {
                u32::from(self.fifo.is_empty())
                    | u32::from(self.fifo.len() < FIFO_DEPTH) << 1
                    | u32::from(self.received > 0) << 2
                    | u32::from(self.received == FIFO_DEPTH) << 3
                    | u32::from(self.is_busy()) << 4
            }
            0x10 => self.prescale,
            0x24 => self.dma_control,
            _ => return register.unmodelled(),
        })
    }

    #[inline]
    pub fn write(
        &mut self,
        register: Register,
        value: u32,
        clocks: &Clocks,
        now: u64,
    ) -> Result<(), Fault> {
        match register.offset() {
            0x00 | 0x04 | 0x10 if self.shifting.is_some() => {
                return Err(Fault::Misuse("SPI was reconfigured while it was sending"));
            }
            0x00 | 0x10 if self.enabled() => {
                return Err(Fault::Misuse("SPI was reconfigured while it was enabled"));
            }
            0x00 => register.store(&mut self.format, value),
            0x04 => register.store(&mut self.control, value),
            0x08 if self.fifo.len() == FIFO_DEPTH => {
                return Err(Fault::Misuse("a word was lost: the SPI FIFO was full"));
            }
            0x08 => self.fifo.push_back(value as u16),
            0x10 => register.store(&mut self.prescale, value & 0xfe),
            // Clears the overrun flag, which nothing here can read.
            0x20 => {}
            0x24 => register.store(&mut self.dma_control, value),
            _ => return register.unmodelled(),
        }
        self.start(clocks, now)
    }
}
