//! The address map: which device a register belongs to.

use super::Bus;
use crate::devices::clocks::Pll;
use crate::devices::dma::Dma;
use crate::devices::mailbox::SecondCore;
use crate::devices::spi::Spi;
use crate::devices::timer::Timer;
use crate::devices::{Register, bit};
use crate::{Chip, Fault};

/// Cycles that the APB bridge adds to a read and to a write.
const APB_READ_WAIT: u64 = 2;
const APB_WRITE_WAIT: u64 = 3;
/// Cycles more for an atomic write to a block that has no aliases of its own.
const INTERPOSER_WAIT: u64 = 2;

#[derive(Clone, Copy)]
enum Block {
    Clocks,
    Crystal,
    Pll(usize),
    Regulator,
    Resets,
    PowerStates,
    Watchdog,
    Ticks,
    Timer,
    IoBank,
    Pads,
    FlashPads,
    Spi(usize),
    Dma,
    FlashInterface,
}

impl Block {
    #[inline]
    fn of(chip: Chip, register: Register) -> Result<Self, Fault> {
        Ok(match (chip, register.0 & !0x3fff) {
            (Chip::Rp2040, 0x4000_8000) | (Chip::Rp2350, 0x4001_0000) => Self::Clocks,
            (Chip::Rp2040, 0x4002_4000) | (Chip::Rp2350, 0x4004_8000) => Self::Crystal,
            (Chip::Rp2040, 0x4002_8000) | (Chip::Rp2350, 0x4005_0000) => Self::Pll(0),
            (Chip::Rp2040, 0x4002_c000) | (Chip::Rp2350, 0x4005_8000) => Self::Pll(1),
            (Chip::Rp2040, 0x4006_4000) => Self::Regulator,
            (Chip::Rp2040, 0x4000_c000) | (Chip::Rp2350, 0x4002_0000) => Self::Resets,
            (Chip::Rp2040, 0x4001_0000) | (Chip::Rp2350, 0x4001_8000) => Self::PowerStates,
            (Chip::Rp2040, 0x4005_8000) if register.offset() == 0x2c => Self::Ticks,
            (Chip::Rp2040, 0x4005_8000) | (Chip::Rp2350, 0x400d_8000) => Self::Watchdog,
            (Chip::Rp2350, 0x4010_8000) => Self::Ticks,
            (Chip::Rp2040, 0x4005_4000) | (Chip::Rp2350, 0x400b_0000) => Self::Timer,
            (Chip::Rp2040, 0x4001_4000) | (Chip::Rp2350, 0x4002_8000) => Self::IoBank,
            (Chip::Rp2040, 0x4001_c000) | (Chip::Rp2350, 0x4003_8000) => Self::Pads,
            (Chip::Rp2040, 0x4002_0000) | (Chip::Rp2350, 0x4004_0000) => Self::FlashPads,
            (Chip::Rp2040, 0x4003_c000) | (Chip::Rp2350, 0x4008_0000) => Self::Spi(0),
            (Chip::Rp2040, 0x4004_0000) | (Chip::Rp2350, 0x4008_8000) => Self::Spi(1),
            (_, 0x5000_0000) => Self::Dma,
            (Chip::Rp2040, 0x1800_0000) | (Chip::Rp2350, 0x400d_0000) => Self::FlashInterface,
            _ => return register.unmodelled(),
        })
    }

    /// Its bit in the RESETS block, or zero if it has none.
    #[inline]
    fn reset_mask(self, chip: Chip) -> u32 {
        1 << match self {
            Self::Dma => 2,
            Self::IoBank => chip.pick(5, 6),
            Self::Pads => chip.pick(8, 9),
            Self::Pll(index) => chip.pick(12, 14) + index,
            Self::Spi(index) => chip.pick(16, 18) + index,
            Self::Timer => chip.pick(21, 23),
            _ => return 0,
        }
    }
}

fn all_resets(chip: Chip) -> u32 {
    (1 << chip.pick(25, 29)) - 1
}

/// The reset bits of the flash's pins.
fn flash_resets(chip: Chip) -> u32 {
    0b1001 << chip.pick(6, 7)
}

pub fn resets_at_boot(chip: Chip) -> u32 {
    all_resets(chip) & !flash_resets(chip)
}

impl Bus {
    pub(super) fn read_as_core(&mut self, register: Register) -> Result<u32, Fault> {
        let core = self.core;
        match (register.0 >> 12, register.offset(), self.board.chip) {
            (0xd_0000, 0, _) => Ok(core as u32),
            (0xd_0000, 0x60..0x80, Chip::Rp2040) => self.dividers[core].read(register, self.now),
            (0xd_0000, 0x50.., _) => self.mailbox.read(register, core),
            (0xd_0000, ..) => self.advance(self.now).and_then(|()| self.gpio.read_sio(register)),
            (0xe_000e, ..) => {
                self.advance(self.now)?;
                self.update_interrupts();
                self.nvics[core].read(register)
            }
            _ => {
                self.now += if register.0 >> 28 == 4 { APB_READ_WAIT } else { 0 };
                self.advance(self.now)?;
                self.read_register(register)
            }
        }
    }

    pub(super) fn write_as_core(&mut self, register: Register, value: u32) -> Result<(), Fault> {
        let (core, chip) = (self.core, self.board.chip);
        match (register.0 >> 12, register.offset(), chip) {
            (0xd_0000, 0x60..0x80, Chip::Rp2040) => {
                return self.dividers[core].write(register, value, self.now);
            }
            (0xd_0000, 0x100.., _) => return self.mailbox.write(register, value, core),
            (0xd_0000, 0x50.., _) => {
                // The ROM on core 1 signals each of its answers.
                self.nvics[0].event |= matches!(self.mailbox.second_core, SecondCore::Listening(_));
                self.mailbox.write(register, value, core)?;
            }
            (0xd_0000, ..) => {
                self.advance(self.now)?;
                self.gpio.write_sio(register, value)?;
                self.drive_panel_pins()?;
            }
            (0xe_000e, ..) => self.nvics[core].write(chip, register, value)?,
            _ => {
                let interposed =
                    matches!(Block::of(chip, register)?, Block::Spi(_)) && register.0 & 0x3000 != 0;
                self.now += if register.0 >> 28 == 4 { APB_WRITE_WAIT } else { 0 };
                self.now += if interposed { INTERPOSER_WAIT } else { 0 };
                self.advance(self.now)?;
                self.write_register(register, value)?;
            }
        }
        // Have the scheduler look at the devices again before anything else runs.
        (self.limit, self.next_event) = (0, self.device_time);
        Ok(())
    }

    #[inline]
    fn block(&self, register: Register) -> Result<Block, Fault> {
        let block = Block::of(self.board.chip, register)?;
        match self.resets & block.reset_mask(self.board.chip) {
            0 => Ok(block),
            _ => Err(Fault::Misuse("a peripheral was used while it was held in reset")),
        }
    }

    /// A register that only holds its value.
    fn inert(&mut self, block: Block, register: Register) -> Result<&mut u32, Fault> {
        let index = register.offset() as usize / 4;
        let word = match block {
            Block::Watchdog => self.watchdog_scratch.get_mut(index.wrapping_sub(3)),
            _ => self.flash_pads.get_mut(index),
        };
        word.ok_or(Fault::Address(register.0))
    }

    pub(super) fn read_register(&mut self, register: Register) -> Result<u32, Fault> {
        const REGULATION_OK: u32 = 1 << 12;
        let nanoseconds = self.nanoseconds();
        match (self.block(register)?, register.offset()) {
            (Block::Clocks, _) => self.clocks.read(register),
            (Block::Crystal, _) => self.clocks.read_crystal(register, nanoseconds),
            (Block::Pll(index), _) => self.clocks.plls[index].read(register),
            (Block::Regulator, 0) => Ok(self.clocks.regulator | REGULATION_OK),
            (Block::Resets, 0) => Ok(self.resets),
            (Block::Resets, 8) => Ok(!self.resets & all_resets(self.board.chip)),
            (Block::PowerStates, 4) => Ok(self.forced_off),
            (block @ (Block::Watchdog | Block::FlashPads), _) => {
                self.inert(block, register).copied()
            }
            (Block::Ticks, _) => self.ticks.register(register).copied(),
            (Block::Timer, _) => self.timer.read(register, nanoseconds),
            (Block::IoBank, _) => self.gpio.read_bank(register),
            (Block::Pads, _) => self.gpio.read_pad(register),
            (Block::Spi(index), _) => self.spis[index].read(register),
            (Block::Dma, _) => self.dma.read(register),
            (Block::FlashInterface, _) => self.flash.read(register),
            _ => register.unmodelled(),
        }
    }

    pub(super) fn write_register(&mut self, register: Register, value: u32) -> Result<(), Fault> {
        let (cycle, nanoseconds) = (self.device_time, self.nanoseconds());
        match (self.block(register)?, register.offset()) {
            (Block::Spi(index), _) => {
                return self.spis[index].write(register, value, &self.clocks, cycle);
            }
            (Block::Dma, _) => return self.dma.write(register, value, cycle),
            (Block::Timer, _) => return self.timer.write(register, value, nanoseconds),
            (Block::FlashInterface, _) => {
                return self.flash.write(register, value, self.arbiter.pause(cycle));
            }
            (Block::Clocks, _) => self.clocks.write(register, value)?,
            (Block::Crystal, _) => self.clocks.write_crystal(register, value, nanoseconds)?,
            (Block::Pll(index), _) => self.clocks.plls[index].write(register, value)?,
            (Block::Regulator, 0) => self.clocks.write_regulator(register, value, nanoseconds),
            (Block::Resets, 0) => self.write_resets(register, value)?,
            (Block::PowerStates, 4) => self.write_forced_off(register, value)?,
            // The watchdog's CTRL, while it leaves the watchdog off.
            (Block::Watchdog, 0) if value >> 30 == 0 => {}
            (block @ (Block::Watchdog | Block::FlashPads), _) => {
                register.store(self.inert(block, register)?, value)
            }
            (Block::Ticks, _) => register.store(self.ticks.register(register)?, value),
            (Block::IoBank, _) => self.gpio.write_bank(register, value)?,
            (Block::Pads, _) => self.gpio.write_pad(register, value)?,
            _ => return register.unmodelled(),
        }
        self.derive_clocks()?;
        self.drive_panel_pins()
    }

    fn derive_clocks(&mut self) -> Result<(), Fault> {
        let (before, nanoseconds) = (self.clocks.system_hz, self.nanoseconds());
        self.clocks.derive(nanoseconds)?;
        if self.clocks.system_hz != before {
            self.timebase.retune(self.device_time, self.clocks.system_hz);
        }
        let held = self.resets & Block::Timer.reset_mask(self.board.chip) != 0;
        let hz = if held { 0 } else { self.ticks.timer_hz(self.clocks.reference_hz) };
        self.timer.set_rate(hz, nanoseconds);
        Ok(())
    }

    fn write_resets(&mut self, register: Register, value: u32) -> Result<(), Fault> {
        let (chip, before) = (self.board.chip, self.resets);
        register.store(&mut self.resets, value & all_resets(chip));
        let asserted = self.resets & !before;
        if asserted & flash_resets(chip) != 0 {
            return Err(Fault::Misuse("the flash's pins were reset"));
        }
        let hit = |block: Block| asserted & block.reset_mask(chip) != 0;
        for index in 0..2 {
            if hit(Block::Pll(index)) {
                self.clocks.plls[index] = Pll::RESET;
            }
            if hit(Block::Spi(index)) {
                self.spis[index] = Spi::default();
            }
        }
        if hit(Block::Dma) {
            self.dma = Dma::new(chip);
        }
        if hit(Block::Timer) {
            self.timer = Timer::new(chip, self.board.timer_start);
        }
        self.gpio.reset(hit(Block::IoBank), hit(Block::Pads));
        Ok(())
    }

    fn write_forced_off(&mut self, register: Register, value: u32) -> Result<(), Fault> {
        let second_core = self.board.chip.pick(16, 24);
        register.store(&mut self.forced_off, value);
        if self.forced_off & !(1 << second_core) != 0 {
            return Err(Fault::Unmodelled("powering off anything but core 1"));
        }
        self.mailbox.power_second_core(!bit(self.forced_off, second_core));
        Ok(())
    }
}
