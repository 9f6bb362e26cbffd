//! The RP2040.

pub use rp2040_hal as hal;

use hal::fugit::HertzU32;
use hal::pac::{self, vreg_and_chip_reset::vreg::VSEL_A};
use hal::pll::PLLConfig;

pub const CHIP: luxel_pack::Chip = luxel_pack::Chip::Rp2040;

/// How many bands can be in hand or waiting for the wire.
pub const BAND_BUFFERS: usize = 4;

/// 200 MHz.
pub const SYSTEM_PLL: PLLConfig =
    PLLConfig { vco_freq: HertzU32::MHz(1200), refdiv: 1, post_div1: 6, post_div2: 1 };

/// DMA, IO_BANK0, PADS_BANK0, SPI0, SPI1 and TIMER, as bits of `RESETS`.
pub const PERIPHERALS: u32 = 1 << 2 | 1 << 5 | 1 << 8 | 1 << 16 | 1 << 17 | 1 << 21;

pub const ALARM_INTERRUPT: pac::Interrupt = pac::Interrupt::TIMER_IRQ_0;

/// Sets up continuous quad reads at half the system clock: 100 MHz, for flash rated at 133.
#[allow(unsafe_code)]
#[unsafe(link_section = ".boot2")]
#[used]
static BOOT2: [u8; 256] = rp2040_boot2::BOOT_LOADER_W25Q080;

pub fn timer() -> pac::TIMER {
    super::registers().TIMER
}

/// Raises the core to the 1.15 V that 200 MHz needs. The system clock must be the crystal's.
pub fn prepare_for_full_speed() {
    const SETTLING_CYCLES: u32 = crate::clocks::CRYSTAL.to_Hz() / 1000;
    hal::vreg::set_voltage(&mut super::registers().VREG_AND_CHIP_RESET, VSEL_A::VOLTAGE1_15);
    cortex_m::asm::delay(SETTLING_CYCLES);
}

/// The pads need no waking on this chip.
pub fn connect_pad(_: &pac::pads_bank0::GPIO) {}

/// Makes this core fault on touching the kibibyte at `end`, which must be aligned to one. A
/// smaller guard could be stepped over by one function's locals.
#[allow(unsafe_code)]
pub fn guard_stack(end: u32) {
    const VALID_REGION_0: u32 = 1 << 4;
    const NO_ACCESS_TO_1_KIB: u32 = 1 << 28 | 9 << 1 | 1;
    const ENABLE_OVER_DEFAULT_MAP: u32 = 0b101;
    // SAFETY: each core has its own MPU, and the region holds nothing.
    unsafe {
        let mpu = &*cortex_m::peripheral::MPU::PTR;
        mpu.rbar.write(end | VALID_REGION_0);
        mpu.rasr.write(NO_ACCESS_TO_1_KIB);
        mpu.ctrl.write(ENABLE_OVER_DEFAULT_MAP);
    }
}
