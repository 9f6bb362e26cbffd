//! The flash chip and its serial interface: the RP2040's SSI or the RP2350's QMI.

use super::clocks::check_limit;
use super::{Register, bit, field};
use crate::{Chip, Fault};

/// A W25Q flash chip's fastest clock.
const MAX_CLOCK_HZ: u32 = 133_000_000;
/// The reciprocal of the 10 ns for which it must be deselected between reads.
const MAX_DESELECT_HZ: u32 = 100_000_000;
const QUAD_READ: u32 = 0xeb;
/// System clocks that an RP2040 takes for a miss beyond the transfer itself.
const SSI_OVERHEAD: u32 = 10;
/// System clocks from the QMI's last sample until it has the data.
const QMI_OVERHEAD: u32 = 2;

/// The QMI's M0_TIMING. Times are in system clocks.
#[derive(Clone, Copy)]
struct Timing(u32);

impl Timing {
    fn divisor(self) -> u32 {
        field(self.0.wrapping_sub(1), 0, 8) + 1
    }

    fn sample_delay(self) -> u32 {
        field(self.0, 8, 3).div_ceil(2)
    }

    /// How long chip select stays high.
    fn deselect(self) -> u32 {
        self.divisor().div_ceil(2) + field(self.0, 12, 5)
    }

    /// How long chip select stays low after a read.
    fn cooldown(self) -> u64 {
        (64 * field(self.0, 30, 2) + self.divisor().div_ceil(2)).into()
    }

    /// From one transfer's end to the next one's start.
    fn turnaround(self) -> u32 {
        let (hold, setup) = (1 + field(self.0, 23, 2), field(self.0, 25, 1));
        hold + self.deselect() + setup
    }
}

/// One read as it appears on the wires.
struct Format {
    divisor: u32,
    /// Serial clocks before the data.
    preamble: u32,
    data_lanes: u32,
    sends_command: bool,
    /// Whether the mode bits tell the flash to expect the next read without a command.
    stays_continuous: bool,
}

pub struct Flash {
    chip: Chip,
    cost_percent: u32,
    /// The flash chip is in continuous-read mode.
    continuous: bool,
    /// The SSI's CTRLR0, SSIENR, BAUDR and SPI_CTRLR0.
    ssi: [u32; 4],
    /// The last word written to the SSI's data register.
    last_sent: u32,
    /// The QMI's M0_TIMING, M0_RFMT and M0_RCMD.
    qmi: [u32; 3],
}

impl Flash {
    pub fn new(chip: Chip, cost_percent: u32) -> Self {
        // The RP2350's ROM leaves quad reads with a command each, at a third of the system clock.
        let qmi = [0x6000_7203, 0x0004_92a8, QUAD_READ];
        Self { chip, cost_percent, continuous: false, ssi: [0; 4], last_sent: 0, qmi }
    }

    fn format(&self) -> Format {
        match self.chip {
            Chip::Rp2040 => {
                let [control, _, divisor, spi] = self.ssi;
                let lanes = 1 << field(control, 21, 2);
                let lanes_from = |kind| if field(spi, 0, 2) >= kind { lanes } else { 1 };
                let command_bits = [0, 4, 8, 16][field(spi, 8, 2) as usize];
                let address_clocks = field(spi, 2, 4) * 4 / lanes_from(1);
                Format {
                    divisor: divisor & 0xfffe,
                    preamble: command_bits / lanes_from(2) + address_clocks + field(spi, 11, 5),
                    data_lanes: lanes,
                    sends_command: command_bits != 0,
                    stays_continuous: command_bits == 0 && is_continuous(spi >> 24),
                }
            }
            Chip::Rp2350 => {
                let [timing, format, command] = self.qmi;
                let clocks = |bits: u32, phase: u32| bits >> field(format, 2 * phase, 2);
                let suffix_bits = field(format, 14, 2) * 4;
                Format {
                    divisor: Timing(timing).divisor(),
                    preamble: clocks(field(format, 12, 1) * 8, 0)
                        + clocks(24, 1)
                        + clocks(suffix_bits, 2)
                        + clocks(field(format, 16, 3) * 4, 3),
                    data_lanes: 1 << field(format, 8, 2),
                    sends_command: bit(format, 12),
                    stays_continuous: suffix_bits != 0 && is_continuous(command >> 8),
                }
            }
        }
    }

    fn timing(&self) -> Timing {
        Timing(self.qmi[0])
    }

    /// System clocks that a read of `bytes` takes.
    pub fn cycles(&self, bytes: u32) -> u32 {
        let (Format { divisor, preamble, data_lanes, .. }, timing) = (self.format(), self.timing());
        let on_rp2350 = timing.turnaround() + timing.sample_delay() + QMI_OVERHEAD;
        let cycles =
            (preamble + 8 * bytes / data_lanes) * divisor + self.chip.pick(SSI_OVERHEAD, on_rp2350);
        (u64::from(cycles) * u64::from(self.cost_percent) / 100) as u32
    }

    /// Checks that a read would work now, and returns its cost.
    pub fn transfer(&mut self, bytes: u32, system_hz: u32) -> Result<u32, Fault> {
        let format = self.format();
        if self.chip == Chip::Rp2040 && (!bit(self.ssi[1], 0) || format.divisor == 0) {
            return Err(Fault::Misuse("flash was read while the SSI was off"));
        }
        check_limit("the flash clock", system_hz / format.divisor, MAX_CLOCK_HZ)?;
        if self.chip == Chip::Rp2350 {
            let limit = MAX_DESELECT_HZ.saturating_mul(self.timing().deselect());
            check_limit("clk_sys, with the flash deselected so briefly,", system_hz, limit)?;
        }
        if format.sends_command == self.continuous {
            return Err(Fault::Misuse(
                "the flash chip and its interface disagree about continuous reads",
            ));
        }
        self.continuous = format.stays_continuous;
        Ok(self.cycles(bytes))
    }

    fn ssi_index(register: Register) -> Option<usize> {
        [0x00, 0x08, 0x14, 0xf4].iter().position(|&offset| offset == register.offset())
    }

    pub fn read(&self, register: Register) -> Result<u32, Fault> {
        Ok(match (self.chip, register.offset(), Self::ssi_index(register)) {
            (Chip::Rp2040, _, Some(index)) => self.ssi[index],
            // Commands take no time: the transmit FIFO is always empty.
            (Chip::Rp2040, 0x28, _) => 0b110,
            // Either status register of the flash: quad mode is enabled, and it is not busy.
            (Chip::Rp2040, 0x60, _) => 0b10,
            (Chip::Rp2350, offset @ 0x0c..=0x14, _) => self.qmi[offset as usize / 4 - 3],
            _ => return register.unmodelled(),
        })
    }

    /// `pause` is the system clocks since the last read ended.
    pub fn write(&mut self, register: Register, value: u32, pause: u64) -> Result<(), Fault> {
        match (self.chip, register.offset(), Self::ssi_index(register)) {
            (Chip::Rp2040, 0x00 | 0x14 | 0xf4, _) if bit(self.ssi[1], 0) => {
                return Err(Fault::Misuse("the SSI ignores new settings while it is enabled"));
            }
            (Chip::Rp2040, _, Some(index)) => self.ssi[index] = value,
            // The frame count and the sample delay do not change the time of a read.
            (Chip::Rp2040, 0x04 | 0xf0, _) => {}
            (Chip::Rp2040, 0x60, _) => {
                self.continuous |= self.last_sent == QUAD_READ && is_continuous(value);
                self.last_sent = value;
            }
            (Chip::Rp2350, 0x0c, _)
                if pause < self.timing().cooldown() && (value ^ self.qmi[0]) >> 8 != 0 =>
            {
                return Err(Fault::Misuse("the QMI's timing changed while it was not idle"));
            }
            (Chip::Rp2350, 0x10, _) if bit(value, 28) => {
                return Err(Fault::Unmodelled("flash at double transfer rate"));
            }
            (Chip::Rp2350, offset @ 0x0c..=0x14, _) => {
                register.store(&mut self.qmi[offset as usize / 4 - 3], value);
            }
            _ => return register.unmodelled(),
        }
        Ok(())
    }
}

fn is_continuous(mode_bits: u32) -> bool {
    field(mode_bits, 4, 2) == 0b10
}
