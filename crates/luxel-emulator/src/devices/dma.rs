//! The DMA's registers, triggers and sniffer. `bus::background` moves the data.

use super::{Register, bit, field};
use crate::{Chip, Fault};

/// Bits and fields of a channel's CTRL, in the RP2040's layout.
const INCREMENT_READ: u32 = 4;
const INCREMENT_WRITE: u32 = 5;
const SNIFFED: u32 = 23;
const RING_QUIET_AND_SWAP: u32 = 0xf << 6 | 1 << 21 | 1 << 22;

/// What a channel waits for before each transfer.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Pace {
    #[default]
    Unpaced,
    Spi(usize),
}

#[derive(Clone, Copy, Default)]
pub struct Channel {
    pub read_address: u32,
    pub write_address: u32,
    reload: u32,
    /// CTRL in the RP2040's layout.
    control: u32,
    pub remaining: u32,
    pub pace: Pace,
    /// The first cycle in which it can transfer again.
    pub ready_at: u64,
}

impl Channel {
    #[inline]
    pub fn transfer_bytes(&self) -> u32 {
        1 << field(self.control, 2, 2)
    }

    #[inline]
    pub fn is_enabled(&self) -> bool {
        bit(self.control, 0)
    }

    #[inline]
    fn step(&self, increment: u32) -> u32 {
        field(self.control, increment, 1) * self.transfer_bytes()
    }
}

enum ChannelRegister {
    ReadAddress,
    WriteAddress,
    Count,
    Control,
}

impl ChannelRegister {
    /// The four aliases hold the same registers in different orders. Each one's last is a trigger.
    fn at(offset: u32) -> Self {
        match field(offset, 2, 4) {
            0 | 5 | 10 | 15 => Self::ReadAddress,
            1 | 6 | 11 | 13 => Self::WriteAddress,
            2 | 7 | 9 | 14 => Self::Count,
            _ => Self::Control,
        }
    }
}

pub struct Dma {
    chip: Chip,
    pub channels: [Channel; 16],
    /// The channels that have transfers left, as a mask.
    pub busy: u32,
    raw: u32,
    enabled: [u32; 4],
    sniff_control: u32,
    sniff_data: u32,
}

impl Dma {
    pub fn new(chip: Chip) -> Self {
        let channels = [Channel::default(); 16];
        Self { chip, channels, busy: 0, raw: 0, enabled: [0; 4], sniff_control: 0, sniff_data: 0 }
    }

    /// One bit for each of the DMA's interrupt lines.
    pub fn interrupts(&self) -> u32 {
        (0..4).map(|line| u32::from(self.raw & self.enabled[line] != 0) << line).sum()
    }

    /// Shows the sniffer a value that a channel has read.
    #[inline]
    pub fn sniff(&mut self, index: usize, value: u32) -> Result<(), Fault> {
        const REVERSED_CRC32: u32 = 1;
        let channel = &self.channels[index];
        if !bit(channel.control, SNIFFED)
            || field(self.sniff_control, 0, 5) != (index as u32) << 1 | 1
        {
            return Ok(());
        }
        if field(self.sniff_control, 5, 5) != REVERSED_CRC32 {
            return Err(Fault::Unmodelled("a sniffer mode but CRC-32 of bit-reversed data"));
        }
        let mut digest = CRC32.digest_with_initial(self.sniff_data);
        digest.update(&value.reverse_bits().to_be_bytes()[..channel.transfer_bytes() as usize]);
        self.sniff_data = digest.finalize();
        Ok(())
    }

    /// Counts one transfer, and interrupts after the last.
    #[inline]
    pub fn count(&mut self, index: usize) {
        let channel = &mut self.channels[index];
        channel.read_address = channel.read_address.wrapping_add(channel.step(INCREMENT_READ));
        channel.write_address = channel.write_address.wrapping_add(channel.step(INCREMENT_WRITE));
        channel.remaining -= 1;
        if channel.remaining == 0 {
            self.busy &= !(1 << index);
            self.raw |= 1 << index;
        }
    }

    fn trigger(&mut self, index: usize, now: u64) -> Result<(), Fault> {
        let channel = &mut self.channels[index];
        if !channel.is_enabled() || bit(self.busy, index as u32) {
            return Ok(());
        }
        if channel.reload == 0 || channel.transfer_bytes() > 4 || channel.reload >> 28 != 0 {
            return Err(Fault::Unmodelled("a DMA transfer of no words, or of this size or mode,"));
        }
        if channel.control & RING_QUIET_AND_SWAP != 0
            || field(channel.control, 11, 4) != index as u32
        {
            return Err(Fault::Unmodelled("a DMA channel that chains, wraps, swaps or is quiet"));
        }
        let spi = self.chip.pick(16, 24);
        channel.pace = match field(channel.control, 15, 6) {
            63 => Pace::Unpaced,
            request if request == spi => Pace::Spi(0),
            request if request == spi + 2 => Pace::Spi(1),
            _ => return Err(Fault::Unmodelled("this DMA request")),
        };
        (channel.remaining, channel.ready_at) = (channel.reload, now + 1);
        self.busy |= 1 << index;
        Ok(())
    }

    /// A channel's CTRL register. The RP2350 adds a "reverse" bit after each "increment" bit.
    fn control(&self, index: usize) -> u32 {
        let control = self.channels[index].control | field(self.busy, index as u32, 1) << 24;
        self.chip.pick(control, control & 0x1f | (control & 0x20) << 1 | (control & !0x3f) << 2)
    }

    fn set_control(&mut self, index: usize, value: u32) -> Result<(), Fault> {
        if self.chip == Chip::Rp2350 && value & 0xa0 != 0 {
            return Err(Fault::Unmodelled("DMA in reverse"));
        }
        let packed = value & 0x1f | (value & 0x40) >> 1 | (value & !0xff) >> 2;
        self.channels[index].control = self.chip.pick(value, packed) & 0xff_ffff;
        Ok(())
    }

    /// The offset on an RP2350, where two more interrupt lines come before the other registers.
    fn offset(&self, register: Register) -> u32 {
        match (self.chip, register.offset()) {
            (Chip::Rp2040, 0x300..0x400) => u32::MAX,
            (Chip::Rp2040, offset @ 0x420..) => offset + 0x20,
            (_, offset) => offset,
        }
    }

    pub fn read(&self, register: Register) -> Result<u32, Fault> {
        let offset = self.offset(register);
        let (index, line) = (field(offset, 6, 4) as usize, field(offset, 4, 2) as usize);
        Ok(match (offset, offset & 0xc) {
            (..0x400, _) => match ChannelRegister::at(offset) {
                ChannelRegister::ReadAddress => self.channels[index].read_address,
                ChannelRegister::WriteAddress => self.channels[index].write_address,
                ChannelRegister::Count => self.channels[index].remaining,
                ChannelRegister::Control => self.control(index),
            },
            (..0x440, 0) => self.raw,
            (..0x440, 4) => self.enabled[line],
            (..0x440, 0xc) => self.raw & self.enabled[line],
            (0x454, _) => self.sniff_control,
            (0x458, _) => {
                let data = self.sniff_data;
                let data = if bit(self.sniff_control, 10) { data.reverse_bits() } else { data };
                if bit(self.sniff_control, 11) { !data } else { data }
            }
            _ => return register.unmodelled(),
        })
    }

    pub fn write(&mut self, register: Register, value: u32, now: u64) -> Result<(), Fault> {
        let offset = self.offset(register);
        match (offset, offset & 0xc) {
            (..0x400, _) => return self.write_channel(register, value, now),
            (..0x440, 0 | 0xc) => self.raw &= !value,
            (..0x440, 4) => register.store(&mut self.enabled[field(offset, 4, 2) as usize], value),
            (0x454, _) => register.store(&mut self.sniff_control, value),
            (0x458, _) => register.store(&mut self.sniff_data, value),
            _ => return register.unmodelled(),
        }
        Ok(())
    }

    fn write_channel(&mut self, register: Register, value: u32, now: u64) -> Result<(), Fault> {
        let index = field(register.offset(), 6, 4) as usize;
        let channel = &mut self.channels[index];
        match ChannelRegister::at(register.offset()) {
            ChannelRegister::ReadAddress => register.store(&mut channel.read_address, value),
            ChannelRegister::WriteAddress => register.store(&mut channel.write_address, value),
            ChannelRegister::Count => register.store(&mut channel.reload, value),
            ChannelRegister::Control => {
                let mut control = self.control(index);
                register.store(&mut control, value);
                self.set_control(index, control)?;
            }
        }
        let is_trigger = register.offset() & 0xc == 0xc && value != 0;
        if is_trigger { self.trigger(index, now) } else { Ok(()) }
    }
}

/// The CRC of the sniffer and of the RP2040's second-stage boot loader.
pub static CRC32: crc::Crc<u32> = crc::Crc::<u32>::new(&crc::CRC_32_MPEG_2);
