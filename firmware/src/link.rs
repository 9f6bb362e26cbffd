//! The SPI controller and the pins that lead to the panel.

use crate::chip::hal::pac;
use crate::gpio::Pin;
use core::convert::Infallible;
use luxel_board::{Pins, SpiClock};
use mipidsi::interface::{Interface, InterfaceKind};
use pac::dma::ch::ch_ctrl_trig::TREQ_SEL_A;

/// `RASET` and `RAMWR`, each after a `NOP`, so that they need no change of word size.
const SET_ROWS: u16 = 0x002b;
const WRITE_PIXELS: u16 = 0x002c;

/// Sends bytes until [`Link::switch_to_pixels`], and 16-bit words after it.
#[derive(Clone, Copy)]
pub struct Link {
    pins: Pins,
}

impl Link {
    pub fn new(pins: &Pins) -> Self {
        Self { pins: *pins }
    }

    /// Starts the controller before it gets its pins, so that the clock makes no stray edge.
    #[allow(unsafe_code)]
    pub fn connect(&self, clock: SpiClock) {
        // SAFETY: `SpiClock` holds an even divider.
        self.spi().sspcpsr().write(|divider| unsafe { divider.cpsdvsr().bits(clock.prescale) });
        self.spi().sspdmacr().write(|requests| requests.txdmae().set_bit());
        self.set_word_size(8);
        let Pins { sck, mosi, dc, cs, reset, backlight, te: _ } = self.pins;
        for (pin, high) in [(cs, true), (reset, true), (Some(dc), true), (backlight, false)] {
            if let Some(pin) = pin {
                Pin(pin).make_output(high);
            }
        }
        Pin(sck).give_to_spi();
        Pin(mosi).give_to_spi();
    }

    /// In 16-bit words a pixel's high byte goes first, as the panel wants.
    pub fn switch_to_pixels(&self) {
        self.set_word_size(16);
    }

    /// Makes the next word the first pixel of these rows of the panel's memory.
    #[inline(always)]
    pub fn begin_rows(&self, [first, last]: [u16; 2]) {
        self.begin_command(SET_ROWS);
        self.send(first);
        self.send(last);
        self.begin_command(WRITE_PIXELS);
    }

    #[inline(always)]
    pub fn light(&self) {
        if let Some(backlight) = self.pins.backlight {
            Pin(backlight).set(true);
        }
    }

    #[allow(unsafe_code)]
    #[inline(always)]
    pub fn send(&self, word: u16) {
        while self.spi().sspsr().read().tnf().bit_is_clear() {}
        // SAFETY: any word is valid.
        self.spi().sspdr().write(|data| unsafe { data.data().bits(word) });
    }

    /// The register that DMA should write, and the request that paces it.
    #[inline(always)]
    pub fn dma_target(&self) -> (*mut u32, TREQ_SEL_A) {
        let request = if self.pins.spi() == 0 { TREQ_SEL_A::SPI0_TX } else { TREQ_SEL_A::SPI1_TX };
        (self.spi().sspdr().as_ptr(), request)
    }

    /// Raising CS first makes the panel count bits afresh, so noise spoils one frame at most.
    #[inline(always)]
    fn begin_command(&self, command: u16) {
        self.drain();
        self.select(false);
        Pin(self.pins.dc).set(false);
        // An ST7789 wants CS high for 40 ns.
        cortex_m::asm::delay(8);
        self.select(true);
        self.send(command);
        self.drain();
        Pin(self.pins.dc).set(true);
    }

    /// DMA is done when the last words are still in the controller's queue.
    #[inline(always)]
    fn drain(&self) {
        while self.spi().sspsr().read().bsy().bit_is_set() {}
    }

    #[inline(always)]
    fn select(&self, selected: bool) {
        if let Some(cs) = self.pins.cs {
            Pin(cs).set(!selected);
        }
    }

    /// Mode 3, since in mode 0 the controller leaves a gap after every word.
    #[allow(unsafe_code)]
    fn set_word_size(&self, bits: u8) {
        self.spi().sspcr1().write(|control| control.sse().clear_bit());
        self.spi().sspcr0().write(|format| {
            // SAFETY: the controller takes 4 to 16 bits.
            unsafe { format.dss().bits(bits - 1) }.spo().set_bit().sph().set_bit()
        });
        self.spi().sspcr1().write(|control| control.sse().set_bit());
    }

    #[allow(unsafe_code)]
    #[inline(always)]
    fn spi(&self) -> &'static pac::spi0::RegisterBlock {
        // SAFETY: the registers are always there, and nothing else uses them.
        unsafe { &*if self.pins.spi() == 0 { pac::SPI0::PTR } else { pac::SPI1::PTR } }
    }
}

impl Interface for Link {
    type Word = u8;
    type Error = Infallible;
    const KIND: InterfaceKind = InterfaceKind::Serial4Line;

    #[inline(never)]
    fn send_command(&mut self, command: u8, arguments: &[u8]) -> Result<(), Infallible> {
        self.begin_command(command.into());
        self.send_pixels(arguments.iter().map(|&byte| [byte]))?;
        self.select(false);
        Ok(())
    }

    fn send_pixels<const N: usize>(
        &mut self,
        pixels: impl IntoIterator<Item = [u8; N]>,
    ) -> Result<(), Infallible> {
        self.select(true);
        pixels.into_iter().flatten().for_each(|byte| self.send(byte.into()));
        self.drain();
        Ok(())
    }

    fn send_repeated_pixel<const N: usize>(
        &mut self,
        pixel: [u8; N],
        count: u32,
    ) -> Result<(), Infallible> {
        self.send_pixels((0..count).map(|_| pixel))
    }
}
