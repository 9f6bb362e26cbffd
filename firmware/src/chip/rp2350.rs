//! The RP2350.

pub use rp235x_hal as hal;

use hal::block::ImageDef;
use hal::pac;
use hal::pll::{PLLConfig, common_configs::PLL_SYS_150MHZ};

pub const CHIP: luxel_pack::Chip = luxel_pack::Chip::Rp2350;

/// How many bands can be in hand or waiting for the wire.
pub const BAND_BUFFERS: usize = 4;

pub const SYSTEM_PLL: PLLConfig = PLL_SYS_150MHZ;

/// DMA, IO_BANK0, PADS_BANK0, SPI0, SPI1 and TIMER0, as bits of `RESETS`.
pub const PERIPHERALS: u32 = 1 << 2 | 1 << 6 | 1 << 9 | 1 << 18 | 1 << 19 | 1 << 23;

pub const ALARM_INTERRUPT: pac::Interrupt = pac::Interrupt::TIMER0_IRQ_0;

#[allow(unsafe_code)]
#[unsafe(link_section = ".start_block")]
#[used]
static IMAGE_DEFINITION: ImageDef = ImageDef::secure_exe();

const QUAD_READ: u8 = 0xeb;

pub fn timer() -> pac::TIMER0 {
    super::registers().TIMER0
}

/// Halves the cost of a flash miss, with the settings of the Pico SDK's `boot2_w25q080`.
///
/// A flash for which the boot ROM found no quad read is left as the ROM set it up.
pub fn prepare_for_full_speed() {
    let registers = super::registers();
    if registers.QMI.m0_rcmd().read().prefix().bits() != QUAD_READ {
        defmt::warn!("the flash has no quad read, so frames will be slow");
        return;
    }
    let pads = registers.PADS_QSPI;
    pads.gpio_qspi_sclk().modify(|_, pad| pad.drive()._8m_a().slewfast().set_bit());
    pads.gpio_qspi_sd0().modify(|_, pad| pad.schmitt().clear_bit());
    pads.gpio_qspi_sd1().modify(|_, pad| pad.schmitt().clear_bit());
    pads.gpio_qspi_sd2().modify(|_, pad| pad.schmitt().clear_bit());
    pads.gpio_qspi_sd3().modify(|_, pad| pad.schmitt().clear_bit());
    start_continuous_read();
}

/// Has the flash expect an address, with no command before it, at half the system clock.
#[allow(unsafe_code)]
#[unsafe(link_section = ".hot")]
#[inline(never)]
fn start_continuous_read() {
    const COOLDOWN_1_RX_DELAY_2_DIVIDER_2: u32 = 1 << 30 | 2 << 8 | 2;
    /// The SDK's setting leaves chip select high for 6.7 ns, and the flash needs 10.
    const DESELECT_1_LONGER: u32 = 1 << 12;
    /// Longer than a fetch and the cooldown after it, as the timing may change only while idle.
    const TURNS_UNTIL_IDLE: u32 = 1024;
    const STAY_IN_THIS_MODE: u32 = 0xa0 << 8;
    /// Address, 8 mode bits, 16 dummy bits and data, all four bits wide.
    const FORMAT: u32 = 2 << 2 | 2 << 4 | 2 << 6 | 2 << 8 | 2 << 14 | 4 << 16;
    const WITH_COMMAND: u32 = 1 << 12;
    const UNCACHED_FLASH: u32 = 0x1400_0000;
    // SAFETY: the flash must see no other read until this ends. It is assembly in RAM, core 1 is
    // off, no interrupt is enabled, and the loop outlasts any fetch that is under way.
    unsafe {
        core::arch::asm!(
            "2: subs {turns}, #1",
            "bne 2b",
            "str {timing}, [{qmi}, #0x0c]",
            "str {command}, [{qmi}, #0x14]",
            "str {first_format}, [{qmi}, #0x10]",
            "dsb",
            "ldr {flash}, [{flash}]",
            "dsb",
            "str {format}, [{qmi}, #0x10]",
            "dsb", "isb",
            turns = inout(reg) TURNS_UNTIL_IDLE => _,
            qmi = in(reg) pac::QMI::PTR,
            timing = in(reg) COOLDOWN_1_RX_DELAY_2_DIVIDER_2 | DESELECT_1_LONGER,
            command = in(reg) STAY_IN_THIS_MODE | u32::from(QUAD_READ),
            first_format = in(reg) FORMAT | WITH_COMMAND,
            format = in(reg) FORMAT,
            flash = inout(reg) UNCACHED_FLASH => _,
            options(nostack),
        );
    }
}

/// A pad starts isolated from its GPIO, with its input off.
pub fn connect_pad(pad: &pac::pads_bank0::GPIO) {
    pad.modify(|_, pad| pad.iso().clear_bit());
}

/// Makes this core fault when its stack pointer passes `end`.
#[allow(unsafe_code)]
pub fn guard_stack(end: u32) {
    // SAFETY: the stack pointer is above it.
    unsafe { cortex_m::register::msplim::write(end) };
}
