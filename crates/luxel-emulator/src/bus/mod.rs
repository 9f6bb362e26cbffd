//! Everything outside the cores, and what each access to it costs.

mod background;
mod map;
pub mod memory;
#[cfg(test)]
mod tests;

use crate::cpu::is_wide;
use crate::devices::clocks::{Clocks, Timebase};
use crate::devices::divider::Divider;
use crate::devices::dma::Dma;
use crate::devices::flash::Flash;
use crate::devices::gpio::Gpio;
use crate::devices::interpolator::Interpolator;
use crate::devices::mailbox::Mailbox;
use crate::devices::nvic::Nvic;
use crate::devices::spi::Spi;
use crate::devices::timer::{Ticks, Timer};
use crate::devices::xip::{Arbiter, Cache};
use crate::devices::{Register, field};
use crate::panel::Display;
use crate::profile::Tally;
use crate::{Board, Fault, Rates};
use memory::{Banks, FLASH, Memory, RAM};

const SIO: u32 = 0xd000_0000;

pub struct Bus {
    pub board: Board,
    /// Whether flash and fetching code cost anything. Benchmarks run without.
    pub flash_waits: bool,

    /// The core that is running, its instruction, and its time in cycles.
    pub core: usize,
    pub pc: u32,
    pub now: u64,
    /// When it must stop. Lowered to end its turn early.
    pub limit: u64,
    /// The other core's time if that is awake, or else `u64::MAX`.
    pub other_core_time: u64,
    /// The word that it last fetched instructions from.
    pub fetched_word: u32,
    /// Its cycles spent waiting for flash in this turn.
    pub flash_stall: u64,
    pub fault: Option<Fault>,
    pub flash_misses: u64,
    pub tally: Option<Tally>,

    pub memory: Memory,
    pub banks: Banks,
    cache: Cache,
    pub arbiter: Arbiter,
    flash: Flash,
    interpolators: [[Interpolator; 2]; 2],
    dividers: [Divider; 2],
    pub nvics: [Nvic; 2],
    pub mailbox: Mailbox,

    /// The cycle up to which the devices below have run.
    pub device_time: u64,
    /// The cycle by which they must run again, for interrupts to come on time.
    pub next_event: u64,
    pub timebase: Timebase,
    clocks: Clocks,
    resets: u32,
    forced_off: u32,
    ticks: Ticks,
    timer: Timer,
    /// Registers that hold a value and affect nothing in the model.
    watchdog_scratch: [u32; 8],
    flash_pads: [u32; 7],
    pub gpio: Gpio,
    spis: [Spi; 2],
    dma: Dma,
    pub panel: Display,
}

impl Bus {
    pub fn new(board: &Board, flash: &[u8]) -> Self {
        let chip = board.chip;
        let clocks = Clocks::new(chip);
        Self {
            board: *board,
            flash_waits: true,
            core: 0,
            pc: 0,
            now: 0,
            limit: 0,
            other_core_time: u64::MAX,
            fetched_word: 0,
            flash_stall: 0,
            fault: None,
            flash_misses: 0,
            tally: None,
            memory: Memory::new(chip.ram_bytes(), flash),
            banks: Banks::new(chip),
            cache: Cache::new(chip),
            arbiter: Arbiter::default(),
            flash: Flash::new(chip, board.flash_cost_percent),
            interpolators: [Interpolator::pair(chip); 2],
            dividers: Default::default(),
            nvics: Default::default(),
            mailbox: Mailbox::new(chip),
            device_time: 0,
            next_event: 0,
            timebase: Timebase::new(clocks.system_hz),
            clocks,
            resets: map::resets_at_boot(chip),
            forced_off: 0,
            ticks: Ticks::new(chip),
            timer: Timer::new(chip, board.timer_start),
            watchdog_scratch: [0; 8],
            flash_pads: [0; 7],
            gpio: Gpio::new(chip),
            spis: Default::default(),
            dma: Dma::new(chip),
            panel: Display::new(board.panel),
        }
    }

    pub fn rates(&self) -> Rates {
        Rates {
            system_hz: self.clocks.system_hz,
            peripheral_hz: self.clocks.peripheral_hz,
            spi_hz: self.spis[self.panel_spi()].clock_hz,
            flash_miss_cycles: self.flash.cycles(self.cache.fill_bytes()),
        }
    }

    /// Stops the emulation after this instruction. The first fault is the one reported.
    #[cold]
    pub fn fail(&mut self, fault: Fault) {
        self.fault.get_or_insert(fault);
        self.limit = 0;
    }

    #[inline(always)]
    fn or_fail<T: Default>(&mut self, result: Result<T, Fault>) -> T {
        result.unwrap_or_else(|fault| {
            self.fail(fault);
            T::default()
        })
    }

    /// The offset into RAM of an access that lies wholly inside it.
    #[inline(always)]
    fn ram_offset(&self, address: u32, bytes: u32) -> Option<u32> {
        let offset = address.wrapping_sub(RAM);
        (offset <= self.memory.ram_bytes - bytes).then_some(offset)
    }

    /// Charges for a use of RAM `delay` cycles into the instruction.
    #[inline(always)]
    fn use_ram(&mut self, offset: u32, delay: u64) {
        if self.other_core_time != u64::MAX && self.banks.claim(self.core, offset, self.now + delay)
        {
            self.now += 1;
        }
    }

    /// Charges for `length` bytes of code. Cores fetch a word at a time.
    #[inline(always)]
    pub fn fetch(&mut self, address: u32, length: u8) {
        if !self.flash_waits {
            return;
        }
        let (first, last) = (address & !3, address.wrapping_add(u32::from(length) - 2) & !3);
        if self.fetched_word != first {
            self.fetch_word(first);
        }
        if last != first {
            self.fetch_word(last);
        }
        self.fetched_word = last;
    }

    #[inline(always)]
    fn fetch_word(&mut self, address: u32) {
        if let Some(offset) = self.ram_offset(address, 4) {
            self.use_ram(offset, 0);
        } else if self.flash_alias(address) == Some(true) {
            self.use_cached_flash(address);
        }
    }

    pub fn holds_code(&self, address: u32) -> bool {
        self.ram_offset(address, 2).is_some() || self.flash_alias(address) == Some(true)
    }

    /// Whether a library's core that reads this halfword is decoding its instruction, which `fetch` has
    /// already charged for, and not loading data.
    #[inline(always)]
    pub fn is_instruction(&self, address: u32) -> bool {
        address == self.pc
            || address == self.pc.wrapping_add(2) && is_wide(self.memory.peek(self.pc) as u16)
    }

    #[inline(always)]
    pub fn read<const BYTES: usize>(&mut self, address: u32) -> u32 {
        match self.ram_offset(address, BYTES as u32) {
            Some(offset) => {
                self.use_ram(offset, 1);
                self.memory.ram::<BYTES>(offset)
            }
            None => self.read_elsewhere(address, BYTES as u32) & u32::MAX >> (32 - 8 * BYTES),
        }
    }

    #[inline(always)]
    pub fn write<const BYTES: usize>(&mut self, address: u32, value: u32) {
        match self.ram_offset(address, BYTES as u32) {
            Some(offset) => {
                self.use_ram(offset, 1);
                self.memory.set_ram::<BYTES>(offset, value);
            }
            None => self.write_elsewhere(address, replicate(value, BYTES as u32)),
        }
    }

    #[inline(always)]
    fn interpolator(&mut self, address: u32) -> Option<&mut Interpolator> {
        let pair = &mut self.interpolators[self.core & 1];
        (address & !0x7f == SIO + 0x80).then(|| &mut pair[field(address, 6, 1) as usize])
    }

    /// Reads anything but RAM. The bytes asked for are the lowest of the result.
    fn read_elsewhere(&mut self, address: u32, bytes: u32) -> u32 {
        let word = if let Some(interpolator) = self.interpolator(address) {
            interpolator.read(address)
        } else if let Some(cached) = self.flash_alias(address) {
            let use_flash = if cached { Self::use_cached_flash } else { Self::use_uncached_flash };
            use_flash(self, address);
            if (address & 3) + bytes > 4 {
                use_flash(self, address + 3);
            }
            return self.memory.flash(address);
        } else {
            let word = self.read_as_core(Register(address & !3));
            self.or_fail(word)
        };
        word >> (8 * (address & 3))
    }

    fn write_elsewhere(&mut self, address: u32, word: u32) {
        if let Some(interpolator) = self.interpolator(address) {
            interpolator.write(address, word);
        } else {
            let result = self.write_as_core(Register(address & !3), word);
            self.or_fail(result);
        }
    }

    /// Whether `address` goes through the cache, if it is in a modelled alias of flash.
    #[inline(always)]
    fn flash_alias(&self, address: u32) -> Option<bool> {
        match address >> 24 {
            0x10 => Some(true),
            window => (window == self.board.chip.pick(0x13, 0x14)).then_some(false),
        }
    }

    #[inline(never)]
    fn use_cached_flash(&mut self, address: u32) {
        if !self.flash_waits {
            return;
        }
        if self.cache.access(address - FLASH) {
            self.wait_for_flash(self.arbiter.hit_served_at(self.board.chip, address, self.now));
        } else {
            self.miss(address, self.cache.fill_bytes());
        }
    }

    fn use_uncached_flash(&mut self, address: u32) {
        if self.flash_waits {
            self.miss(address, 4);
        }
    }

    fn miss(&mut self, address: u32, bytes: u32) {
        let cycles = self
            .catch_up_with_flash()
            .and_then(|()| self.flash.transfer(bytes, self.clocks.system_hz));
        let cycles = self.or_fail(cycles);
        self.flash_misses += 1;
        if let Some(tally) = &mut self.tally {
            tally.miss(self.pc, address);
        }
        let end = self.arbiter.book(Some((self.core, address)), self.now, cycles);
        self.wait_for_flash(end);
    }

    #[inline(always)]
    fn wait_for_flash(&mut self, until: u64) {
        if let Some(tally) = &mut self.tally {
            tally.site(self.pc).flash_stall_cycles += until - self.now;
        }
        self.flash_stall += until - self.now;
        self.now = until;
        // The order of the cores' flash accesses matters, so neither runs ahead past one.
        self.limit = self.limit.min(self.other_core_time);
    }
}

/// Registers see a narrow write on all their byte lanes.
#[inline(always)]
pub fn replicate(value: u32, bytes: u32) -> u32 {
    match bytes {
        1 => (value & 0xff) * 0x0101_0101,
        2 => (value & 0xffff) * 0x1_0001,
        _ => value,
    }
}
