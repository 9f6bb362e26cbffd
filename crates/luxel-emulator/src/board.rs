//! What the emulated board is made of.

/// The microcontroller.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Chip {
    /// Two Cortex-M0+ cores and 264 KiB of RAM.
    Rp2040,
    /// Two Cortex-M33 cores and 520 KiB of RAM.
    Rp2350,
}

impl Chip {
    /// Bytes of SRAM.
    pub const fn ram_bytes(self) -> u32 {
        self.pick(264, 520) * 1024
    }

    /// The one of two facts that holds for this chip.
    pub(crate) const fn pick<T: Copy>(self, rp2040: T, rp2350: T) -> T {
        match self {
            Self::Rp2040 => rp2040,
            Self::Rp2350 => rp2350,
        }
    }
}

/// A chip with a 12 MHz crystal, quad SPI flash and a panel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Board {
    /// The microcontroller.
    pub chip: Chip,
    /// The display.
    pub panel: Panel,
    /// Scales the cost of every flash transfer: 100 is the model, 150 is half as much again.
    pub flash_cost_percent: u32,
    /// The microsecond timer's first value. Start it near 2³² to test wrapping.
    pub timer_start: u64,
}

impl Board {
    /// A board timed by the standard model.
    pub const fn new(chip: Chip, panel: Panel) -> Self {
        Self { chip, panel, flash_cost_percent: 100, timer_start: 0 }
    }
}

/// A display module: facts about the hardware, which the firmware's settings must suit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Panel {
    /// The controller chip.
    pub controller: Controller,
    /// The GPIOs that it is connected to.
    pub wiring: Wiring,
    /// Columns and rows of the glass, in the controller's own portrait 240x320 memory.
    pub glass_size: [u16; 2],
    /// The first column and row of that memory that the glass shows.
    pub glass_offset: [u16; 2],
    /// How the glass is mounted: a MADCTL value that gives an upright picture. Only its MY, MX and
    /// MV bits count.
    pub upright_madctl: u8,
    /// The glass shows true colours only with inversion on.
    pub inverted: bool,
    /// The glass shows true colours only with MADCTL's BGR bit set.
    pub bgr: bool,
    /// The fastest SPI clock that it accepts.
    pub max_clock_hz: u32,
}

impl Panel {
    /// Pimoroni's Pico Display Pack 2.0.
    pub const PICO_DISPLAY_2: Self = Self {
        controller: Controller::St7789,
        wiring: Wiring {
            clock: 18,
            data: 19,
            chip_select: Some(17),
            data_command: 16,
            reset: None,
            backlight: Some(20),
            tearing: None,
        },
        glass_size: [240, 320],
        glass_offset: [0, 0],
        upright_madctl: 0x70,
        inverted: true,
        bgr: false,
        max_clock_hz: 62_500_000,
    };
}

/// A display controller.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Controller {
    /// Sitronix ST7789.
    St7789,
    /// Ilitek ILI9341.
    Ili9341,
}

/// The GPIO number of each of the panel's signals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Wiring {
    /// SCK. It also decides which SPI block reaches the panel.
    pub clock: u8,
    /// MOSI.
    pub data: u8,
    /// CS, or `None` if it is tied low.
    pub chip_select: Option<u8>,
    /// DC.
    pub data_command: u8,
    /// RST, or `None` if the panel resets only at power-on.
    pub reset: Option<u8>,
    /// The backlight's switch, or `None` if it is always on.
    pub backlight: Option<u8>,
    /// TE, which the panel drives high between refreshes.
    pub tearing: Option<u8>,
}
