//! A strict ST7789 or ILI9341 on a four-wire serial interface. Times are in nanoseconds.

mod commands;
mod fault;
mod glass;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::time::Duration;

use crate::devices::gpio::PINS;
use crate::{Controller, Error, Panel};
use commands::*;
pub use fault::PanelFault;
pub use glass::Picture;
use glass::{COLUMNS, Glass, ROWS, exchanged};

const RESET_PULSE: u64 = 10_000;
const DESELECT_PULSE: u64 = 40;
/// From a reset or a change of sleep mode to any command.
const COMMAND_DELAY: u64 = 5_000_000;
/// From a reset or a change of sleep mode to the next change of sleep mode.
const SLEEP_DELAY: u64 = 120_000_000;
const MADCTL_BGR: u8 = 0x08;

/// The levels of the control pins.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Pins {
    pub selected: bool,
    /// DC, if it is driven.
    pub data: Option<bool>,
    pub reset: bool,
    pub backlight: bool,
}

/// A memory write in progress. Each pair is a column and a row address.
#[derive(Clone, Copy, Default)]
struct Cursor {
    first: [u16; 2],
    last: [u16; 2],
    next: [u16; 2],
    madctl: u8,
    little_endian: bool,
    first_byte: Option<u8>,
}

/// All that a reset clears.
#[derive(Default)]
struct State {
    awake: bool,
    on: bool,
    inversion: bool,
    tearing: bool,
    command: u8,
    received: Vec<u8>,
    /// The last whole set of parameters of each command.
    parameters: BTreeMap<u8, Vec<u8>>,
    cursor: Cursor,
}

pub struct Display {
    panel: Panel,
    pins: Pins,
    state: State,
    glass: Glass,
    /// When RST fell, or else when the last reset or change of sleep mode was.
    disturbed_at: u64,
    deselected_at: Option<u64>,
    frame: Option<(Picture, Duration)>,
}

/// Refuses a description that no module could have.
pub fn check(panel: &Panel) -> Result<(), Error> {
    let wiring = panel.wiring;
    let required = [wiring.clock, wiring.data, wiring.data_command].map(Some);
    let optional = [wiring.chip_select, wiring.reset, wiring.backlight, wiring.tearing];
    if required.iter().chain(&optional).flatten().any(|&pin| usize::from(pin) >= PINS) {
        return Err(Error::Board("a panel pin is past GPIO 29"));
    }
    if wiring.clock % 4 != 2 || wiring.data % 4 != 3 || (wiring.clock ^ wiring.data) & 8 != 0 {
        return Err(Error::Board(
            "the panel's clock and data pins are not SCK and TX of one SPI block",
        ));
    }
    let fits = |axis: usize, count: u16| {
        (1..=count.saturating_sub(panel.glass_offset[axis])).contains(&panel.glass_size[axis])
    };
    if fits(0, COLUMNS) && fits(1, ROWS) {
        Ok(())
    } else {
        Err(Error::Board("the glass does not lie within 240x320"))
    }
}

impl Display {
    /// A panel at power-on, which counts as a reset.
    pub fn new(panel: Panel) -> Self {
        let (pins, state) = Default::default();
        Self {
            panel,
            pins,
            state,
            glass: Glass::new(panel),
            disturbed_at: 0,
            deselected_at: None,
            frame: None,
        }
    }

    pub fn has_frame(&self) -> bool {
        self.frame.is_some()
    }

    pub fn take_frame(&mut self) -> Option<(Picture, Duration)> {
        self.frame.take()
    }

    /// Pixels of the glass written since the last whole frame.
    pub fn covered(&self) -> usize {
        self.glass.covered
    }

    pub fn picture(&self) -> Picture {
        let lit = self.state.awake && self.state.on && self.pins.backlight;
        self.glass.picture(self.state.inversion, self.setting(MADCTL, 0, 0) & MADCTL_BGR != 0, lit)
    }

    pub fn parameters(&self, command: u8) -> Option<&[u8]> {
        self.state.parameters.get(&command).map(Vec::as_slice)
    }

    fn setting(&self, command: u8, index: usize, at_reset: u8) -> u8 {
        self.parameters(command).map_or(at_reset, |parameters| parameters[index])
    }

    /// TE's level and the time of its next edge, while it is wired and switched on.
    pub fn tearing(&self, now: u64) -> Option<(bool, u64)> {
        if !self.state.tearing || !self.state.awake || self.panel.wiring.tearing.is_none() {
            return None;
        }
        // The time of one line, and the lines of both porches, with the porches as at reset.
        let (line, porches) = match self.panel.controller {
            Controller::St7789 => {
                (100 * (250 + 16 * u64::from(self.setting(FRCTRL2, 0, 0x0f) & 0x1f)), 24)
            }
            Controller::Ili9341 => (44_000, 4),
        };
        let (blank, period) = (porches * line, (porches + u64::from(ROWS)) * line);
        let phase = now % period;
        Some((phase < blank, now - phase + if phase < blank { blank } else { period }))
    }

    /// `sending` says that SPI has bits still to send.
    pub fn set_pins(&mut self, pins: Pins, sending: bool, now: u64) -> Result<(), PanelFault> {
        let before = std::mem::replace(&mut self.pins, pins);
        if sending && pins.selected != before.selected {
            return Err(PanelFault::PinMoved("CS"));
        }
        if sending && pins.selected && pins.data != before.data {
            return Err(PanelFault::PinMoved("DC"));
        }
        match (before.selected, pins.selected, self.deselected_at) {
            (true, false, _) => self.deselected_at = Some(now),
            (false, true, Some(at)) if now - at < DESELECT_PULSE => {
                return Err(PanelFault::ShortDeselect(now - at));
            }
            _ => {}
        }
        if pins.reset != before.reset {
            let pulse = now - self.disturbed_at;
            if before.reset && pulse < RESET_PULSE {
                return Err(PanelFault::ShortReset(pulse));
            }
            (self.state, self.disturbed_at) = (State::default(), now);
        }
        Ok(())
    }

    /// Takes a word whose last bit arrives at `now`.
    #[inline]
    pub fn receive(
        &mut self,
        word: u16,
        bits: u32,
        mode: u8,
        hz: u32,
        now: u64,
    ) -> Result<(), PanelFault> {
        if !self.pins.selected {
            return Ok(());
        }
        if hz > self.panel.max_clock_hz {
            return Err(PanelFault::TooFast { hz, limit: self.panel.max_clock_hz });
        }
        if mode != 3 && (mode != 0 || self.panel.wiring.chip_select.is_none()) {
            return Err(PanelFault::SpiMode(mode));
        }
        match bits {
            8 => {}
            16 => self.receive_byte((word >> 8) as u8, now)?,
            _ => return Err(PanelFault::WordSize(bits)),
        }
        self.receive_byte(word as u8, now)
    }

    #[inline]
    fn receive_byte(&mut self, byte: u8, now: u64) -> Result<(), PanelFault> {
        match (self.pins.data, self.state.command) {
            _ if self.pins.reset => Err(PanelFault::InReset),
            (None, _) => Err(PanelFault::FloatingDataCommand),
            (Some(true), RAMWR | RAMWRC) => self.receive_pixel_byte(byte, now),
            (Some(true), _) => self.receive_parameter(byte),
            (Some(false), _) => self.receive_command(byte, now),
        }
    }

    fn expected_parameters(&self) -> usize {
        parameter_count(self.panel.controller, self.state.command).unwrap_or(0)
    }

    fn receive_command(&mut self, command: u8, now: u64) -> Result<(), PanelFault> {
        if self.state.received.len() != self.expected_parameters()
            || self.state.cursor.first_byte.is_some()
        {
            return Err(PanelFault::ParameterCount(self.state.command));
        }
        parameter_count(self.panel.controller, command)
            .ok_or(PanelFault::UnknownCommand(command))?;
        let delay = if matches!(command, SLPIN | SLPOUT) { SLEEP_DELAY } else { COMMAND_DELAY };
        if now < self.disturbed_at + delay {
            return Err(PanelFault::TooSoon {
                command,
                early_us: (self.disturbed_at + delay - now).div_ceil(1000),
            });
        }
        match command {
            SWRESET => (self.state, self.disturbed_at) = (State::default(), now),
            SLPIN | SLPOUT => (self.state.awake, self.disturbed_at) = (command == SLPOUT, now),
            INVOFF | INVON => self.state.inversion = command == INVON,
            DISPOFF | DISPON => self.state.on = command == DISPON,
            TEOFF | TEON => self.state.tearing = command == TEON,
            RAMWR => self.state.cursor = self.open_window()?,
            RAMWRC if self.parameters(RAMWR).is_none() => self.state.cursor = self.open_window()?,
            _ => {}
        }
        self.state.command = command;
        self.state.received.clear();
        self.keep_whole_parameters();
        Ok(())
    }

    fn receive_parameter(&mut self, byte: u8) -> Result<(), PanelFault> {
        if self.state.received.len() == self.expected_parameters() {
            return Err(PanelFault::ParameterCount(self.state.command));
        }
        self.state.received.push(byte);
        self.keep_whole_parameters();
        Ok(())
    }

    fn keep_whole_parameters(&mut self) {
        if self.state.received.len() == self.expected_parameters() {
            self.state.parameters.insert(self.state.command, self.state.received.clone());
        }
    }

    fn open_window(&self) -> Result<Cursor, PanelFault> {
        let colour_mode = self.setting(COLMOD, 0, 0x66);
        if colour_mode & 7 != 5 {
            return Err(PanelFault::ColourMode(colour_mode));
        }
        let madctl = self.setting(MADCTL, 0, 0);
        let [columns, rows] = exchanged(madctl, [COLUMNS, ROWS]);
        let range = |command, axis, at_reset: u16, count| {
            let (first, last) = match self.parameters(command) {
                Some(&[a, b, c, d]) => (u16::from_be_bytes([a, b]), u16::from_be_bytes([c, d])),
                _ => (0, at_reset - 1),
            };
            let valid = first <= last && last < count;
            valid.then_some((first, last)).ok_or(PanelFault::Window { axis, first, last, count })
        };
        let (left, right) = range(CASET, "columns", COLUMNS, columns)?;
        let (top, bottom) = range(RASET, "rows", ROWS, rows)?;
        let little_endian = self.setting(RAMCTRL, 1, 0) & 0x08 != 0;
        Ok(Cursor {
            first: [left, top],
            last: [right, bottom],
            next: [left, top],
            madctl,
            little_endian,
            first_byte: None,
        })
    }

    #[inline]
    fn receive_pixel_byte(&mut self, byte: u8, now: u64) -> Result<(), PanelFault> {
        let cursor = &mut self.state.cursor;
        let Some(first_byte) = cursor.first_byte.take() else {
            cursor.first_byte = Some(byte);
            return Ok(());
        };
        let [column, row] = cursor.next;
        if row > cursor.last[1] {
            return Err(PanelFault::WindowOverrun);
        }
        cursor.next =
            if column < cursor.last[0] { [column + 1, row] } else { [cursor.first[0], row + 1] };
        let pixel = u16::from_be_bytes(if cursor.little_endian {
            [byte, first_byte]
        } else {
            [first_byte, byte]
        });
        if self.glass.write(cursor.madctl, [column, row], pixel) {
            self.frame = Some((self.picture(), Duration::from_nanos(now)));
        }
        Ok(())
    }
}
