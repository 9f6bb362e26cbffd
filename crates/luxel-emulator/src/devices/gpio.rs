//! The first 30 GPIOs: their functions, pads, levels and interrupts.

use super::{Register, bit, field};
use crate::{Chip, Fault};

pub const PINS: usize = 30;
pub const FUNCTION_SPI: u32 = 1;
const FUNCTION_SIO: u32 = 5;
const FUNCTION_NONE: u32 = 31;

const PULL_UP: u32 = 3;
const INPUT_ENABLE: u32 = 6;
const OUTPUT_DISABLE: u32 = 7;
const ISOLATED: u32 = 8;

pub struct Gpio {
    chip: Chip,
    functions: [u32; PINS],
    pads: [u32; PINS],
    output: u32,
    output_enable: u32,
    /// Pins that something outside holds low.
    grounded: u32,
    /// Pins that something outside holds high.
    raised: u32,
    /// What the chip reads.
    input: u32,
    /// Four bits a pin, as in the interrupt registers: low, high, fell, rose.
    events: u128,
    enabled: [u128; 2],
}

impl Gpio {
    pub fn new(chip: Chip) -> Self {
        Self {
            chip,
            functions: [FUNCTION_NONE; PINS],
            pads: [chip.pick(0x56, 0x116); PINS],
            output: 0,
            output_enable: 0,
            grounded: 0,
            raised: 0,
            input: 0,
            events: 0,
            enabled: [0; 2],
        }
    }

    pub fn reset(&mut self, bank: bool, pads: bool) {
        let fresh = Self::new(self.chip);
        if bank {
            (self.functions, self.events, self.enabled) = (fresh.functions, 0, fresh.enabled);
        }
        if pads {
            self.pads = fresh.pads;
        }
        self.sample();
    }

    /// Whether `function` reaches the pin.
    #[inline]
    pub fn connects(&self, pin: u8, function: u32) -> bool {
        let pad = self.pads[usize::from(pin)];
        self.functions[usize::from(pin)] == function
            && !bit(pad, OUTPUT_DISABLE)
            && !bit(pad, ISOLATED)
    }

    /// The level that software drives the pin to, if it does.
    pub fn driven(&self, pin: u8) -> Option<bool> {
        let driving = self.connects(pin, FUNCTION_SIO) && bit(self.output_enable, pin.into());
        driving.then(|| bit(self.output, pin.into()))
    }

    pub fn set_grounded(&mut self, pin: u8, grounded: bool) {
        let mask = 1u32.unbounded_shl(pin.into());
        self.grounded = self.grounded & !mask | if grounded { mask } else { 0 };
        self.sample();
    }

    /// Drives the pin from outside.
    pub fn set_level(&mut self, pin: u8, high: bool) {
        if bit(if high { self.raised } else { self.grounded }, pin.into()) {
            return;
        }
        self.raised = self.raised & !(1 << pin) | u32::from(high) << pin;
        self.set_grounded(pin, !high);
    }

    fn sample(&mut self) {
        for (pin, &pad) in (0..).zip(&self.pads) {
            // Erratum RP2350-E9: an input that has been high leaks more than its pull-down takes.
            let is_stuck = self.chip == Chip::Rp2350 && bit(self.input, pin);
            let rests_high = bit(pad, PULL_UP) || is_stuck;
            let outside = !bit(self.grounded, pin) && (bit(self.raised, pin) || rests_high);
            let high = self.driven(pin as u8).unwrap_or(outside) && bit(pad, INPUT_ENABLE);
            let level: u128 = if high { 2 } else { 1 };
            let edge = if high == bit(self.input, pin) { 0 } else { level << 2 };
            self.events = self.events & !(3 << (4 * pin)) | (level | edge) << (4 * pin);
            self.input = self.input & !(1 << pin) | u32::from(high) << pin;
        }
    }

    pub fn interrupts(&self, core: usize) -> bool {
        self.events & self.enabled[core] != 0
    }

    /// Which row of interrupt registers this is (raw, then enable, force and status for each
    /// core), and the position of its first bit.
    fn interrupt_register(&self, register: Register) -> Option<(u32, u32)> {
        let (first, words) = self.chip.pick((0xf0, 4), (0x230, 6));
        let index = register.offset().checked_sub(first)? / 4;
        (index % words < 4).then_some((index / words, index % words * 32))
    }

    /// The pin whose control register this is.
    fn controlled_pin(register: Register) -> Option<usize> {
        let offset = register.offset() as usize;
        (offset % 8 == 4 && offset / 8 < PINS).then_some(offset / 8)
    }

    pub fn read_bank(&self, register: Register) -> Result<u32, Fault> {
        if let Some(pin) = Self::controlled_pin(register) {
            return Ok(self.functions[pin]);
        }
        Ok(match self.interrupt_register(register) {
            Some((0, shift)) => self.events >> shift,
            Some((row @ (1 | 4), shift)) => self.enabled[row as usize / 4] >> shift,
            Some((row @ (3 | 6), shift)) => (self.events & self.enabled[row as usize / 4]) >> shift,
            _ => return register.unmodelled(),
        } as u32)
    }

    pub fn write_bank(&mut self, register: Register, value: u32) -> Result<(), Fault> {
        match (Self::controlled_pin(register), self.interrupt_register(register)) {
            (Some(pin), _) => {
                register.store(&mut self.functions[pin], value);
                if ![FUNCTION_SPI, FUNCTION_SIO, FUNCTION_NONE].contains(&self.functions[pin]) {
                    return Err(Fault::Unmodelled(
                        "a GPIO override, or a function but SPI and SIO,",
                    ));
                }
            }
            (_, Some((0, shift))) => self.events &= !(u128::from(value) << shift),
            (_, Some((row @ (1 | 4), shift))) => {
                let enabled = &mut self.enabled[row as usize / 4];
                let mut word = (*enabled >> shift) as u32;
                register.store(&mut word, value);
                *enabled = *enabled & !(0xffff_ffff << shift) | u128::from(word) << shift;
            }
            _ => return register.unmodelled(),
        }
        self.sample();
        Ok(())
    }

    fn pad(register: Register) -> Result<usize, Fault> {
        let pin = (register.offset() as usize / 4).wrapping_sub(1);
        if pin < PINS { Ok(pin) } else { register.unmodelled() }
    }

    pub fn read_pad(&self, register: Register) -> Result<u32, Fault> {
        Ok(self.pads[Self::pad(register)?])
    }

    pub fn write_pad(&mut self, register: Register, value: u32) -> Result<(), Fault> {
        register.store(&mut self.pads[Self::pad(register)?], value);
        self.sample();
        Ok(())
    }

    /// Counts through OUT, its set, clear and XOR registers, and then the same four for OE.
    fn output_register(&self, register: Register) -> Result<u32, Fault> {
        let (offset, stride) = (register.offset().wrapping_sub(0x10), self.chip.pick(4, 8));
        if offset % stride == 0 && offset / stride < 8 {
            Ok(offset / stride)
        } else {
            register.unmodelled()
        }
    }

    pub fn read_sio(&self, register: Register) -> Result<u32, Fault> {
        if register.offset() == 4 {
            return Ok(self.input);
        }
        match self.output_register(register)? {
            0 => Ok(self.output),
            4 => Ok(self.output_enable),
            _ => register.unmodelled(),
        }
    }

    pub fn write_sio(&mut self, register: Register, value: u32) -> Result<(), Fault> {
        let index = self.output_register(register)?;
        let word = if index < 4 { &mut self.output } else { &mut self.output_enable };
        *word = [value, *word | value, *word & !value, *word ^ value][field(index, 0, 2) as usize];
        self.sample();
        Ok(())
    }
}
