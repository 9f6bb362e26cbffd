//! The crystal, the PLLs, the clock generators and the core voltage.

use fixed::types::U96F32;

use super::{Register, bit, field};
use crate::{Chip, Fault};

const CRYSTAL_HZ: u32 = 12_000_000;
const REFERENCE: usize = 4;
const SYSTEM: usize = 5;
const PERIPHERAL: usize = 6;
const ENABLE: u32 = 11;
const FROM_RING_OSCILLATOR: u32 = 2 << 5 | 1;
const VOLTS_1_15: u32 = 0b1100;
/// What the Pico SDK gives the regulator.
const SETTLING_NANOSECONDS: u64 = 1_000_000;

/// Converts between system clock cycles and nanoseconds, across changes of frequency.
pub struct Timebase {
    cycle: u64,
    nanoseconds: u64,
    /// Nanoseconds per cycle, rounded up.
    period: U96F32,
}

impl Timebase {
    pub fn new(hz: u32) -> Self {
        let period = (U96F32::lit("1e9") - U96F32::DELTA) / u128::from(hz) + U96F32::DELTA;
        Self { cycle: 0, nanoseconds: 0, period }
    }

    pub fn retune(&mut self, cycle: u64, hz: u32) {
        *self = Self { cycle, nanoseconds: self.nanoseconds_at(cycle), ..Self::new(hz) };
    }

    pub fn nanoseconds_at(&self, cycle: u64) -> u64 {
        self.nanoseconds
            + (self.period * u128::from(cycle.saturating_sub(self.cycle))).wrapping_to_num::<u64>()
    }

    /// The first cycle that is not before `nanoseconds`.
    pub fn cycle_at(&self, nanoseconds: u64) -> u64 {
        let elapsed = U96F32::from(nanoseconds.saturating_sub(self.nanoseconds));
        self.cycle.saturating_add(elapsed.to_bits().div_ceil(self.period.to_bits()) as u64)
    }
}

/// A PLL's CS, PWR, FBDIV_INT and PRIM registers.
#[derive(Clone, Copy)]
pub struct Pll([u32; 4]);

impl Pll {
    pub const RESET: Self = Self([1, 0x2d, 0, 0x7_7000]);

    fn oscillator_hz(&self) -> u64 {
        let [status, power, feedback, _] = self.0;
        let powered = !bit(power, 0) && !bit(power, 5);
        let reference = CRYSTAL_HZ / field(status, 0, 6).max(1);
        if powered { u64::from(reference) * u64::from(field(feedback, 0, 12)) } else { 0 }
    }

    fn output_hz(&self) -> u32 {
        let [_, power, _, dividers] = self.0;
        let divisor = field(dividers, 16, 3) * field(dividers, 12, 3);
        if bit(power, 3) {
            return 0;
        }
        self.oscillator_hz().checked_div(divisor.into()).unwrap_or(0) as u32
    }

    pub fn read(&self, register: Register) -> Result<u32, Fault> {
        match register.offset() {
            0 => Ok(self.0[0] | u32::from(self.oscillator_hz() != 0) << 31),
            offset @ 4..=0xc => Ok(self.0[offset as usize / 4]),
            _ => register.unmodelled(),
        }
    }

    pub fn write(&mut self, register: Register, value: u32) -> Result<(), Fault> {
        match register.offset() {
            0 if bit(value, 8) => return Err(Fault::Unmodelled("a bypassed PLL")),
            0 => register.store(&mut self.0[0], value & 0x3f),
            offset @ 4..=0xc => register.store(&mut self.0[offset as usize / 4], value),
            _ => return register.unmodelled(),
        }
        match self.oscillator_hz() {
            0 | 750_000_000..=1_600_000_000 => Ok(()),
            _ => Err(Fault::Misuse("a PLL's oscillator is outside 750 to 1600 MHz")),
        }
    }
}

#[derive(Clone, Copy)]
struct Generator {
    control: u32,
    divisor: u32,
}

pub struct Clocks {
    chip: Chip,
    generators: [Generator; 10],
    /// The system PLL and the USB PLL.
    pub plls: [Pll; 2],
    crystal_control: u32,
    crystal_startup: u32,
    /// When the crystal is stable, in nanoseconds, once it has been enabled.
    crystal_stable_at: Option<u64>,
    /// The RP2040's VREG register.
    pub regulator: u32,
    /// When the core's supply reaches 1.15 V, in nanoseconds, while it is set that high.
    raised_at: Option<u64>,
    pub reference_hz: u32,
    pub system_hz: u32,
    pub peripheral_hz: u32,
}

impl Clocks {
    pub fn new(chip: Chip) -> Self {
        let mut generators = [Generator { control: 0, divisor: 1 << chip.pick(8, 16) }; 10];
        if chip == Chip::Rp2350 {
            // As the ROM of A3 and later leaves them, but with the slower ring oscillator of A2.
            generators[SYSTEM].control = FROM_RING_OSCILLATOR;
            generators[REFERENCE].divisor *= 5;
        }
        Self {
            chip,
            generators,
            plls: [Pll::RESET; 2],
            crystal_control: 0,
            crystal_startup: 0xc4,
            crystal_stable_at: None,
            regulator: 0xb1,
            raised_at: None,
            reference_hz: ring_oscillator_hz(chip),
            system_hz: ring_oscillator_hz(chip),
            peripheral_hz: 0,
        }
    }

    fn resuscitation_offset(&self) -> u32 {
        self.chip.pick(0x78, 0x84)
    }

    pub fn read(&self, register: Register) -> Result<u32, Fault> {
        let (index, offset) = (register.offset() as usize / 12, register.offset() % 12);
        let Some(&Generator { control, divisor }) = self.generators.get(index) else {
            let resuscitation = register.offset() == self.resuscitation_offset();
            return if resuscitation { Ok(0) } else { register.unmodelled() };
        };
        Ok(match (offset, index) {
            (0, _) => control | self.chip.pick(0, u32::from(bit(control, ENABLE)) << 28),
            (4, _) => divisor,
            (_, REFERENCE | SYSTEM) => 1 << field(control, 0, 2),
            _ => 1,
        })
    }

    pub fn write(&mut self, register: Register, value: u32) -> Result<(), Fault> {
        let (index, offset) = (register.offset() as usize / 12, register.offset() % 12);
        if register.offset() == self.resuscitation_offset() && !bit(value, 8) {
            return Ok(());
        }
        match (self.generators.get_mut(index), offset) {
            (Some(Generator { control, .. }), 0) => {
                let old = *control;
                register.store(control, value & !(1 << 28));
                if index == SYSTEM && bit(old, 0) && field(old ^ *control, 5, 3) != 0 {
                    return Err(Fault::Misuse("clk_sys glitches: its source changed while in use"));
                }
            }
            (Some(Generator { divisor, .. }), 4) => register.store(divisor, value),
            _ => return register.unmodelled(),
        }
        Ok(())
    }

    pub fn read_crystal(&self, register: Register, now: u64) -> Result<u32, Fault> {
        match register.offset() {
            0 => Ok(self.crystal_control),
            4 => Ok(self.crystal_stable_at.map_or(0, |at| 1 << 12 | u32::from(now >= at) << 31)),
            0xc => Ok(self.crystal_startup),
            _ => register.unmodelled(),
        }
    }

    pub fn write_crystal(&mut self, register: Register, value: u32, now: u64) -> Result<(), Fault> {
        match register.offset() {
            0 => register.store(&mut self.crystal_control, value),
            0xc => register.store(&mut self.crystal_startup, value),
            _ => return register.unmodelled(),
        }
        let periods = field(self.crystal_startup, 0, 14)
            << if bit(self.crystal_startup, 20) { 10 } else { 8 };
        let stable_at = now + u64::from(periods) * 1_000_000_000 / u64::from(CRYSTAL_HZ);
        let enabled = field(self.crystal_control, 12, 12) == 0xfab;
        self.crystal_stable_at = enabled.then(|| self.crystal_stable_at.unwrap_or(stable_at));
        Ok(())
    }

    pub fn write_regulator(&mut self, register: Register, value: u32, now: u64) {
        register.store(&mut self.regulator, value);
        let is_raised = field(self.regulator, 4, 4) >= VOLTS_1_15;
        self.raised_at = is_raised.then(|| self.raised_at.unwrap_or(now + SETTLING_NANOSECONDS));
    }

    /// Works out the frequencies from the registers, and checks them against the ratings.
    pub fn derive(&mut self, now: u64) -> Result<(), Fault> {
        let running = self.crystal_stable_at.is_some_and(|at| now >= at);
        let [crystal, system_pll, usb_pll] =
            [CRYSTAL_HZ, self.plls[0].output_hz(), self.plls[1].output_hz()]
                .map(|hz| if running { hz } else { 0 });
        let ring = ring_oscillator_hz(self.chip);
        let auxiliary = |index: usize, sources: &[u32]| {
            let source = field(self.generators[index].control, 5, 3) as usize;
            sources.get(source).copied().ok_or(Fault::Unmodelled("a clock from a GPIO"))
        };
        let reference = match field(self.generators[REFERENCE].control, 0, 2) {
            0 => ring,
            1 => auxiliary(REFERENCE, &[usb_pll])?,
            2 => crystal,
            _ => return Err(Fault::Unmodelled("the low-power oscillator")),
        };
        let reference = self.divided(REFERENCE, reference);
        let system = match bit(self.generators[SYSTEM].control, 0) {
            false => reference,
            true => auxiliary(SYSTEM, &[system_pll, usb_pll, ring, crystal])?,
        };
        let system = self.divided(SYSTEM, system);
        let peripheral = match bit(self.generators[PERIPHERAL].control, ENABLE) {
            false => 0,
            true => auxiliary(PERIPHERAL, &[system, system_pll, usb_pll, ring, crystal])?,
        };
        // Only the RP2350 can divide clk_peri.
        self.peripheral_hz = self.chip.pick(peripheral, self.divided(PERIPHERAL, peripheral));
        if system == 0 {
            return Err(Fault::Misuse("clk_sys has stopped: its source is not running"));
        }
        (self.reference_hz, self.system_hz) = (reference, system);
        self.check_rating(now)
    }

    fn divided(&self, index: usize, hz: u32) -> u32 {
        let scaled = u64::from(hz) << self.chip.pick(8, 16);
        scaled.checked_div(self.generators[index].divisor.into()).unwrap_or(0) as u32
    }

    fn check_rating(&self, now: u64) -> Result<(), Fault> {
        let (what, limit) = match self.chip {
            Chip::Rp2040 if self.raised_at.is_none_or(|at| now < at) => {
                ("clk_sys before the core has settled at 1.15 V", 133_000_000)
            }
            chip => ("clk_sys", chip.pick(200_000_000, 150_000_000)),
        };
        check_limit(what, self.system_hz, limit)
    }
}

pub fn check_limit(what: &'static str, hz: u32, limit: u32) -> Result<(), Fault> {
    if hz <= limit { Ok(()) } else { Err(Fault::Clock { what, hz, limit }) }
}

/// The nominal rate. Silicon varies by a factor of several.
const fn ring_oscillator_hz(chip: Chip) -> u32 {
    chip.pick(6_500_000, 11_000_000)
}
