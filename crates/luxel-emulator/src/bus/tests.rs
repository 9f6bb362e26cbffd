//! What accesses cost, and which are refused. `docs/timing-model.md` gives the source of each figure.

use super::Bus;
use super::memory::{FLASH, RAM};
use crate::{Board, Chip, Fault, Panel};

const SSI: u32 = 0x1800_0000;
const QMI: u32 = 0x400d_0000;

/// An RP2040 as the usual second-stage loader leaves it, or an RP2350 as its ROM does.
fn bus(chip: Chip, flash_cost_percent: u32) -> Bus {
    let board = Board { flash_cost_percent, ..Board::new(chip, Panel::PICO_DISPLAY_2) };
    let mut bus = Bus::new(&board, &[]);
    if chip == Chip::Rp2040 {
        let settings =
            [(0, 0x5f_0300), (0x14, 2), (0x60, 0xeb), (0x60, 0xa0), (0xf4, 0xa000_2022), (8, 1)];
        settings.into_iter().for_each(|(offset, value)| bus.write::<4>(SSI + offset, value));
    }
    bus
}

/// The cycles that each read waits, one after another.
fn waits<const COUNT: usize>(bus: &mut Bus, addresses: [u32; COUNT]) -> [u64; COUNT] {
    addresses.map(|address| {
        let start = bus.now;
        bus.read::<4>(address);
        assert_eq!(bus.fault, None);
        bus.now - start
    })
}

#[test]
fn a_miss_fetches_a_word_on_the_rp2040_and_a_line_on_the_rp2350() {
    let reads = [FLASH, FLASH, FLASH + 4, FLASH + 16];
    assert_eq!(waits(&mut bus(Chip::Rp2040, 100), reads), [50, 0, 50, 50]);
    assert_eq!(waits(&mut bus(Chip::Rp2350, 100), reads), [121, 0, 0, 121]);
}

#[test]
fn a_miss_costs_what_the_firmware_has_configured() {
    let mut rp2350 = bus(Chip::Rp2350, 100);
    rp2350.now += 100;
    rp2350.write::<4>(QMI + 0x0c, 0x4000_1202);
    rp2350.write::<4>(QMI + 0x14, 0xa0eb);
    assert_eq!(waits(&mut rp2350, [FLASH]), [78]);
    rp2350.write::<4>(QMI + 0x10, 0x4_82a8);
    assert_eq!(waits(&mut rp2350, [FLASH + 16]), [62]);
}

#[test]
fn leaving_out_the_command_before_the_flash_expects_that_is_refused() {
    let mut rp2350 = bus(Chip::Rp2350, 100);
    rp2350.write::<4>(QMI + 0x10, 0x4_82a8);
    rp2350.read::<4>(FLASH);
    assert!(matches!(rp2350.fault, Some(Fault::Misuse(_))));
}

#[test]
fn the_cost_of_a_miss_can_be_scaled() {
    assert_eq!(waits(&mut bus(Chip::Rp2040, 150), [FLASH]), [75]);
    assert_eq!(waits(&mut bus(Chip::Rp2350, 150), [FLASH]), [181]);
}

#[test]
fn a_third_line_of_one_set_displaces_the_older_on_the_rp2040_and_either_on_the_rp2350() {
    let [a, b, c] = [0, 1, 2].map(|way| FLASH + way * 8192);
    assert_eq!(waits(&mut bus(Chip::Rp2040, 100), [a, b, a, c, a, b]), [50, 50, 0, 50, 0, 50]);
    let mut rp2350 = bus(Chip::Rp2350, 100);
    let kept = (0..1000)
        .filter(|set| waits(&mut rp2350, [a, b, a, c, a].map(|line| line + 8 * set))[4] == 0);
    assert!((450..550).contains(&kept.count()));
}

#[test]
fn the_cores_take_turns_at_the_flash() {
    let mut bus = bus(Chip::Rp2040, 100);
    let start = bus.now;
    assert_eq!(waits(&mut bus, [FLASH]), [50]);
    (bus.core, bus.now) = (1, start + 10);
    assert_eq!(waits(&mut bus, [FLASH + 64]), [90]);
}

#[test]
fn a_core_waits_a_cycle_for_a_bank_that_the_other_is_using() {
    let mut bus = bus(Chip::Rp2040, 100);
    bus.other_core_time = bus.now;
    assert_eq!(waits(&mut bus, [RAM]), [0]);
    bus.core = 1;
    assert_eq!(waits(&mut bus, [RAM + 4, RAM + 16]), [0, 1]);
}

#[test]
fn a_register_that_is_not_modelled_is_a_fault() {
    const PIO: u32 = 0x5020_0000;
    let mut bus = bus(Chip::Rp2040, 100);
    bus.read::<4>(PIO);
    assert_eq!(bus.fault, Some(Fault::Address(PIO)));
}

/// The fault of the last of these writes, which are `pause` cycles apart. The others must work.
fn last_fault(mut bus: Bus, pause: u64, writes: &[(u32, u32)]) -> Option<Fault> {
    for &(address, value) in writes {
        assert_eq!(bus.fault, None);
        bus.now += pause;
        bus.write::<4>(address, value);
    }
    bus.fault
}

#[test]
fn the_rp2040_reaches_200_mhz_only_a_millisecond_after_its_core_is_raised() {
    const PLL: u32 = 0x4002_8000;
    let (crystal, resets) = ([(0x4002_400c, 0), (0x4002_4000, 0xfab << 12)], [(0x4000_c000, 0)]);
    let pll = [(PLL + 8, 100), (PLL + 12, 0x6_1000), (PLL + 4, 0)];
    let (raise, leave, switch) = ((0x4006_4000, 0xc1), (0x4006_4000, 0xb1), (0x4000_803c, 1));
    for (regulator, pause, works) in
        [(leave, 7000, false), (raise, 6000, false), (raise, 7000, true)]
    {
        let writes = [&crystal[..], &resets, &pll, &[regulator, switch]].concat();
        match last_fault(bus(Chip::Rp2040, 100), pause, &writes) {
            Some(Fault::Clock { hz: 200_000_000, .. }) => assert!(!works),
            fault => assert_eq!((fault, works), (None, true)),
        }
    }
}

#[test]
fn spi_must_be_off_while_its_format_changes() {
    const SPI: u32 = 0x4003_c000;
    let writes = [(0x4000_c000, 0), (SPI, 7), (SPI + 4, 2), (SPI, 15)];
    assert!(matches!(last_fault(bus(Chip::Rp2040, 100), 0, &writes), Some(Fault::Misuse(_))));
}

#[test]
fn a_pull_down_cannot_lower_an_rp2350s_input() {
    const PULLED_UP: u32 = 0x4a;
    const PULLED_DOWN: u32 = 0x46;
    for (chip, resets, pad, level) in
        [(Chip::Rp2040, 0x4000_c000, 0x4001_c004, 0), (Chip::Rp2350, 0x4002_0000, 0x4003_8004, 1)]
    {
        let mut bus = bus(chip, 100);
        for (address, value) in [(resets, 0), (pad, PULLED_UP), (pad, PULLED_DOWN)] {
            bus.write::<4>(address, value);
        }
        assert_eq!(bus.read::<4>(0xd000_0004) & 1, level);
    }
}

#[test]
fn the_qmi_must_be_idle_for_new_timing_and_deselect_the_flash_for_10_ns() {
    let retime = |pause| last_fault(bus(Chip::Rp2350, 100), pause, &[(QMI + 0x0c, 0x4000_1202)]);
    assert!(matches!((retime(60), retime(70)), (Some(Fault::Misuse(_)), None)));

    for (timing, works) in [(0x4000_0202, false), (0x4000_1202, true)] {
        let mut flash = bus(Chip::Rp2350, 100).flash;
        flash.write(super::Register(QMI + 0x0c), timing, 100).unwrap();
        assert_eq!(flash.transfer(8, 150_000_000).is_ok(), works);
    }
}
