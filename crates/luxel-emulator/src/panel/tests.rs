//! What the panel refuses, and how wrong settings look.

use super::*;
use crate::Wiring;

const MILLISECOND: u64 = 1_000_000;
const HZ: u32 = 62_500_000;
const RED: u16 = 0xf800;
const IDLE: Pins = Pins { selected: true, data: Some(false), reset: false, backlight: true };

/// A panel, and the time at which it is next spoken to.
struct Driver {
    display: Display,
    now: u64,
}

impl Driver {
    fn new(panel: Panel) -> Self {
        let mut display = Display::new(panel);
        display.set_pins(IDLE, false, 0).unwrap();
        Self { display, now: 0 }
    }

    /// Awake, and set up as its glass needs.
    fn started(panel: Panel) -> Self {
        let mut driver = Self::new(panel);
        driver.wait(120).send(SLPOUT, &[]).unwrap();
        driver.wait(5).send(COLMOD, &[0x55]).unwrap();
        driver.send(MADCTL, &[panel.upright_madctl]).unwrap();
        driver.send(INVON, &[]).and_then(|()| driver.send(DISPON, &[])).unwrap();
        driver
    }

    fn wait(&mut self, milliseconds: u64) -> &mut Self {
        self.now += milliseconds * MILLISECOND;
        self
    }

    fn send(&mut self, command: u8, data: &[u8]) -> Result<(), PanelFault> {
        for (is_data, bytes) in [(false, &[command][..]), (true, data)] {
            self.display.set_pins(Pins { data: Some(is_data), ..IDLE }, false, self.now)?;
            bytes
                .iter()
                .try_for_each(|&byte| self.display.receive(byte.into(), 8, 3, HZ, self.now))?;
        }
        Ok(())
    }

    /// Fills a window with black, but for a red first pixel.
    fn fill(&mut self, first: [u16; 2], size: [u16; 2]) -> Result<(), PanelFault> {
        for (axis, command) in [CASET, RASET].into_iter().enumerate() {
            let range = [first[axis], first[axis] + size[axis] - 1];
            self.send(command, range.map(u16::to_be_bytes).as_flattened())?;
        }
        let mut pixels = vec![0; 2 * usize::from(size[0]) * usize::from(size[1])];
        pixels[..2].copy_from_slice(&RED.to_be_bytes());
        self.send(RAMWR, &pixels)
    }

    fn frame(&mut self, size: [u16; 2]) -> Picture {
        self.fill([0, 0], size).unwrap();
        self.display.take_frame().expect("the glass was covered").0
    }
}

fn started() -> Driver {
    Driver::started(Panel::PICO_DISPLAY_2)
}

#[test]
fn the_right_settings_show_an_upright_picture() {
    let Picture { width, height, pixels, lit } = started().frame([320, 240]);
    assert_eq!((width, height, lit, &pixels[..2]), (320, 240, true, &[RED, 0][..]));
}

#[test]
fn a_command_must_wait_5_ms_after_a_reset_or_waking() {
    let too_soon = Err(PanelFault::TooSoon { command: COLMOD, early_us: 1000 });
    assert_eq!(Driver::new(Panel::PICO_DISPLAY_2).wait(4).send(COLMOD, &[0x55]), too_soon);
    for command in [SWRESET, SLPIN, SLPOUT] {
        let mut driver = started();
        driver.wait(120).send(command, &[]).unwrap();
        assert_eq!(driver.wait(4).send(COLMOD, &[0x55]), too_soon);
    }
}

#[test]
fn waking_must_wait_120_ms_after_a_reset() {
    let mut driver = started();
    driver.send(SWRESET, &[]).unwrap();
    let too_soon = PanelFault::TooSoon { command: SLPOUT, early_us: 1000 };
    assert_eq!(driver.wait(119).send(SLPOUT, &[]), Err(too_soon));
}

#[test]
fn a_reset_pulse_must_last_10_us_and_hear_nothing() {
    for (length, result) in [(9_999, Err(PanelFault::ShortReset(9_999))), (10_000, Ok(()))] {
        let Driver { mut display, now } = started();
        display.set_pins(Pins { reset: true, ..IDLE }, false, now).unwrap();
        assert_eq!(display.receive(0, 8, 3, HZ, now), Err(PanelFault::InReset));
        assert_eq!(display.set_pins(IDLE, false, now + length), result);
        assert_eq!(display.parameters(COLMOD), None);
    }
}

#[test]
fn the_clock_the_mode_and_the_word_must_suit() {
    let Driver { mut display, now } = started();
    let too_fast = PanelFault::TooFast { hz: HZ + 1, limit: HZ };
    display.set_pins(IDLE, false, now).unwrap();
    assert_eq!(display.receive(0, 8, 3, HZ + 1, now), Err(too_fast));
    assert_eq!(display.receive(0, 8, 1, HZ, now), Err(PanelFault::SpiMode(1)));
    assert_eq!(display.receive(0, 9, 3, HZ, now), Err(PanelFault::WordSize(9)));
    assert_eq!(display.receive(0, 8, 0, HZ, now), Ok(()));

    let wiring = Wiring { chip_select: None, ..Panel::PICO_DISPLAY_2.wiring };
    let Driver { mut display, now } = Driver::started(Panel { wiring, ..Panel::PICO_DISPLAY_2 });
    assert_eq!(display.receive(0, 8, 0, HZ, now), Err(PanelFault::SpiMode(0)));
}

#[test]
fn cs_and_dc_must_hold_still_while_bits_are_sent() {
    let data = Pins { data: Some(true), ..IDLE };
    for (pins, name) in [(Pins { selected: false, ..data }, "CS"), (IDLE, "DC")] {
        let Driver { mut display, now } = started();
        assert_eq!(display.set_pins(data, true, now), Ok(()));
        assert_eq!(display.set_pins(pins, true, now), Err(PanelFault::PinMoved(name)));
    }
}

#[test]
fn cs_must_stay_high_for_40_ns() {
    for (length, result) in [(39, Err(PanelFault::ShortDeselect(39))), (40, Ok(()))] {
        let Driver { mut display, now } = started();
        display.set_pins(Pins { selected: false, ..IDLE }, false, now).unwrap();
        assert_eq!(display.set_pins(IDLE, false, now + length), result);
    }
}

#[test]
fn dc_must_be_driven_and_an_unselected_panel_hears_nothing() {
    let Driver { mut display, now } = started();
    display.set_pins(Pins { data: None, ..IDLE }, false, now).unwrap();
    assert_eq!(display.receive(0, 8, 3, HZ, now), Err(PanelFault::FloatingDataCommand));
    display.set_pins(Pins { selected: false, ..IDLE }, false, now).unwrap();
    display.receive(DISPOFF.into(), 8, 3, HZ, now).unwrap();
    assert!(display.picture().lit);
}

#[test]
fn commands_must_be_known_and_whole() {
    let ili9341 = Panel { controller: Controller::Ili9341, ..Panel::PICO_DISPLAY_2 };
    let unknown = Err(PanelFault::UnknownCommand(RAMCTRL));
    assert_eq!(Driver::started(ili9341).send(RAMCTRL, &[0, 0xc0]), unknown);
    assert_eq!(started().send(MADCTL, &[0, 0]), Err(PanelFault::ParameterCount(MADCTL)));

    let mut driver = started();
    driver.send(CASET, &[0, 0, 0]).unwrap();
    assert_eq!(driver.send(NOP, &[]), Err(PanelFault::ParameterCount(CASET)));
    let mut driver = started();
    driver.fill([0, 0], [1, 1]).and_then(|()| driver.send(RAMWR, &[0])).unwrap();
    assert_eq!(driver.send(NOP, &[]), Err(PanelFault::ParameterCount(RAMWR)));
}

#[test]
fn pixels_need_the_16_bit_colour_mode() {
    let mut driver = Driver::new(Panel::PICO_DISPLAY_2);
    assert_eq!(driver.wait(5).fill([0, 0], [1, 1]), Err(PanelFault::ColourMode(0x66)));
}

#[test]
fn a_window_must_fit_the_memory_as_madctl_turns_it_and_hold_its_pixels() {
    let mut driver = started();
    driver.send(MADCTL, &[0]).unwrap();
    let too_wide = PanelFault::Window { axis: "columns", first: 0, last: 319, count: 240 };
    assert_eq!(driver.fill([0, 0], [320, 240]), Err(too_wide));

    let mut driver = started();
    driver.fill([0, 0], [2, 1]).unwrap();
    assert_eq!(driver.send(RAMWR, &[0; 6]), Err(PanelFault::WindowOverrun));
}

#[test]
fn wrong_madctl_and_inversion_show_in_the_picture() {
    let seen = |command, data: &[u8]| {
        let mut driver = started();
        driver.send(command, data).unwrap();
        driver.frame([320, 240]).pixels
    };
    assert_eq!(seen(MADCTL, &[0xf0])[319], RED, "mirrored");
    assert_eq!(seen(MADCTL, &[0x30])[239 * 320], RED, "upside down");
    assert_eq!(seen(MADCTL, &[0x78])[0], 0x001f, "blue for red");
    assert_eq!(seen(INVOFF, &[])[..2], [!RED, 0xffff]);
    assert_eq!(seen(RAMCTRL, &[0, 0xc8])[0], RED.swap_bytes());
}

#[test]
fn a_window_that_ignores_the_offset_leaves_the_glass_uncovered() {
    let glass = Panel {
        glass_size: [240, 240],
        glass_offset: [0, 80],
        upright_madctl: 0,
        ..Panel::PICO_DISPLAY_2
    };
    let mut driver = Driver::started(glass);
    driver.fill([0, 0], [240, 240]).unwrap();
    assert_eq!((driver.display.has_frame(), driver.display.covered()), (false, 160 * 240));
    driver.fill([0, 80], [240, 240]).unwrap();
    assert_eq!(driver.display.take_frame().unwrap().0.pixels[0], RED);
}

#[test]
fn it_is_dark_unless_awake_switched_on_and_backlit() {
    for command in [SLPIN, DISPOFF] {
        let mut driver = started();
        driver.wait(120).send(command, &[]).unwrap();
        assert!(!driver.display.picture().lit);
    }
    let Driver { mut display, now } = started();
    display.set_pins(Pins { backlight: false, ..IDLE }, false, now).unwrap();
    assert!(!display.picture().lit);
}
