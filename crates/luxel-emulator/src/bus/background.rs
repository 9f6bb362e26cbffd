//! What happens while the cores compute: DMA transfers, words on the SPI wire, alarms and the
//! panel's refresh. It is replayed in order whenever something looks.

use super::{Bus, replicate};
use crate::devices::dma::Pace;
use crate::devices::gpio::FUNCTION_SPI;
use crate::devices::{Register, set_bits};
use crate::panel::Pins;
use crate::{Fault, PanelFault};

/// The devices are never more cycles than this behind the cores, so that DMA reads a buffer at
/// about the right time and a race with the renderer shows in the picture.
const MAX_LAG: u64 = 1024;

#[derive(Clone, Copy)]
enum Event {
    WordSent(usize),
    Transfer(usize),
}

impl Bus {
    pub fn nanoseconds(&self) -> u64 {
        self.timebase.nanoseconds_at(self.device_time)
    }

    /// SCK pins alternate between the two SPI blocks in groups of eight.
    pub(super) fn panel_spi(&self) -> usize {
        usize::from(self.board.panel.wiring.clock >> 3 & 1)
    }

    /// Whether bits are on their way to the panel.
    pub fn is_sending(&self) -> bool {
        self.spis[self.panel_spi()].is_busy() && self.reaches_panel(self.panel_spi())
    }

    /// Runs the devices up to `cycle`, latches interrupts, and decides when to do so again.
    pub fn service(&mut self, cycle: u64) -> Result<(), Fault> {
        self.advance(cycle)?;
        self.update_interrupts();
        let wakeups =
            [self.timer.next_alarm(), self.panel.tearing(self.nanoseconds()).map(|(_, edge)| edge)];
        let timed = wakeups.into_iter().flatten().map(|time| self.timebase.cycle_at(time));
        // No channel can end before these times. The estimates close in as they come nearer.
        let channels = set_bits(self.dma.busy).filter_map(|index| {
            let channel = &self.dma.channels[index];
            let soonest = self.transfer_time(index);
            match channel.pace {
                Pace::Spi(spi) if soonest.is_none() => {
                    self.spis[spi].end_of_word(channel.remaining - 1)
                }
                _ => Some(soonest?.max(self.device_time) + u64::from(channel.remaining - 1)),
            }
        });
        let drained = self.spis.iter().filter_map(|spi| spi.idle_at());
        let next = timed.chain(channels).chain(drained).fold(self.device_time + MAX_LAG, u64::min);
        self.next_event = next.max(self.device_time + 1);
        Ok(())
    }

    pub fn update_interrupts(&mut self) {
        let chip = self.board.chip;
        let shared = self.timer.interrupts() | self.dma.interrupts() << chip.pick(11, 10);
        for core in 0..2 {
            let mailboxes = [0, 1].map(|core| u32::from(self.mailbox.interrupts(core)));
            let mailbox = chip.pick(mailboxes[0] << 15 | mailboxes[1] << 16, mailboxes[core] << 25);
            let gpio = u32::from(self.gpio.interrupts(core)) << chip.pick(13, 21);
            self.nvics[core].raise((shared | mailbox | gpio).into());
        }
    }

    /// Lets DMA have the flash bus first, where it asked first.
    #[inline]
    pub(super) fn catch_up_with_flash(&mut self) -> Result<(), Fault> {
        let reads_flash =
            |index: usize| self.flash_alias(self.dma.channels[index].read_address).is_some();
        if set_bits(self.dma.busy).any(reads_flash) {
            self.advance(self.now)?;
        }
        Ok(())
    }

    pub(super) fn advance(&mut self, until: u64) -> Result<(), Fault> {
        while let Some((cycle, event)) = self.first_event(until) {
            self.device_time = self.device_time.max(cycle);
            match event {
                Event::WordSent(spi) => self.send_word(spi)?,
                Event::Transfer(channel) => self.transfer(channel)?,
            }
        }
        self.device_time = self.device_time.max(until);
        let nanoseconds = self.nanoseconds();
        self.timer.advance(nanoseconds);
        if let Some(pin) = self.board.panel.wiring.tearing {
            self.gpio.set_level(pin, self.panel.tearing(nanoseconds).is_some_and(|(high, _)| high));
        }
        Ok(())
    }

    #[inline(always)]
    fn first_event(&self, until: u64) -> Option<(u64, Event)> {
        let mut first = None;
        let mut before = until + 1;
        let mut consider = |cycle: Option<u64>, event| {
            if let Some(cycle) = cycle.filter(|&cycle| cycle < before) {
                (before, first) = (cycle, Some((cycle, event)));
            }
        };
        for (index, spi) in self.spis.iter().enumerate() {
            consider(spi.end_of_word(0), Event::WordSent(index));
        }
        for channel in set_bits(self.dma.busy) {
            consider(self.transfer_time(channel), Event::Transfer(channel));
        }
        first
    }

    /// When a busy channel can next transfer, unless it waits for another event.
    #[inline(always)]
    fn transfer_time(&self, index: usize) -> Option<u64> {
        let channel = &self.dma.channels[index];
        let is_requested = match channel.pace {
            Pace::Unpaced => true,
            Pace::Spi(spi) => self.spis[spi].requests_dma(),
        };
        (is_requested && channel.is_enabled()).then_some(channel.ready_at)
    }

    fn book_flash(&mut self, bytes: u32) -> Result<u64, Fault> {
        let cycles =
            if self.flash_waits { self.flash.transfer(bytes, self.clocks.system_hz)? } else { 1 };
        Ok(self.arbiter.book(None, self.device_time, cycles))
    }

    fn transfer(&mut self, index: usize) -> Result<(), Fault> {
        let channel = self.dma.channels[index];
        let (from, to, bytes) =
            (channel.read_address, channel.write_address, channel.transfer_bytes());
        if (from | to) % bytes != 0 {
            return Err(Fault::Misuse("a DMA address is not aligned to the transfer size"));
        }
        let mut ready_at = self.device_time + 1;
        let word = if let Some(offset) = self.ram_offset(from, bytes) {
            self.memory.ram::<4>(offset)
        } else if let Some(cached) = self.flash_alias(from) {
            if !cached {
                ready_at = self.book_flash(4)?;
            } else if !self.cache.access(from - super::FLASH) {
                ready_at = self.book_flash(self.cache.fill_bytes())?;
            }
            self.memory.flash(from)
        } else {
            self.read_register(Register(from & !3))? >> (8 * (from & 3))
        };
        let value = word & u32::MAX >> (32 - 8 * bytes);
        self.dma.sniff(index, value)?;
        self.dma.channels[index].ready_at = ready_at;
        self.dma.count(index);
        match (self.ram_offset(to, bytes), bytes) {
            (Some(offset), 1) => self.memory.set_ram::<1>(offset, value),
            (Some(offset), 2) => self.memory.set_ram::<2>(offset, value),
            (Some(offset), _) => self.memory.set_ram::<4>(offset, value),
            (None, _) => self.write_register(Register(to & !3), replicate(value, bytes))?,
        }
        Ok(())
    }

    fn send_word(&mut self, index: usize) -> Result<(), Fault> {
        let word = self.spis[index].finish_word();
        if !self.reaches_panel(index) {
            return Ok(());
        }
        let (spi, now) = (&self.spis[index], self.nanoseconds());
        Ok(self.panel.receive(word, spi.word_bits(), spi.mode(), spi.clock_hz, now)?)
    }

    #[inline]
    fn reaches_panel(&self, spi: usize) -> bool {
        let wiring = &self.board.panel.wiring;
        spi == self.panel_spi()
            && [wiring.clock, wiring.data].iter().all(|&pin| self.gpio.connects(pin, FUNCTION_SPI))
    }

    pub(super) fn drive_panel_pins(&mut self) -> Result<(), Fault> {
        let wiring = self.board.panel.wiring;
        let is = |pin: u8, level| self.gpio.driven(pin) == Some(level);
        let pins = Pins {
            selected: wiring
                .chip_select
                .is_none_or(|pin| is(pin, false) || self.gpio.connects(pin, FUNCTION_SPI)),
            data: self.gpio.driven(wiring.data_command),
            reset: wiring.reset.is_some_and(|pin| is(pin, false)),
            backlight: wiring.backlight.is_none_or(|pin| is(pin, true)),
        };
        self.panel.set_pins(pins, self.is_sending(), self.nanoseconds()).map_err(PanelFault::into)
    }
}
