//! The interpreter against the libraries' cores, which were written apart from it.

use fastrand::Rng;

use super::op::Kind;
use super::{Code, Core, Cpu, M0Plus, M33, PC};
use crate::bus::Bus;
use crate::bus::memory::{FLASH, RAM};
use crate::{Board, Chip, Panel};

/// Each case has this many bytes of flash, so that no core meets one address twice.
const STRIDE: usize = 16;
const NOP: u16 = 0xbf00;

/// Often an address in RAM, a short shift or the edge of a range.
fn operand(random: &mut Rng) -> u32 {
    match random.u8(..8) {
        0..3 => RAM + 0x1_0000 + 4 * random.u32(..0x1000),
        3 | 4 => random.u32(..40),
        5 => [0, 1 << 31, u32::MAX, u32::MAX >> 1][random.usize(..4)],
        _ => random.u32(..),
    }
}

/// Runs each case's first `steps` instructions on both, and returns how many could be compared.
fn compare<C: Cpu>(cases: &[[u16; 3]], steps: usize) -> usize {
    let mut random = Rng::with_seed(1);
    let halfwords = cases.iter().flat_map(|case| case.iter().chain(&[NOP; STRIDE / 2 - 3]));
    let flash: Vec<u8> = halfwords.flat_map(|halfword| halfword.to_le_bytes()).collect();
    let contents: Vec<u8> = (0..0x2_0000).map(|_| random.u8(..) | 1).collect();
    let [mut bus, mut library_bus] = [(); 2].map(|()| {
        let mut bus = Bus::new(&Board::new(C::CHIP, Panel::PICO_DISPLAY_2), &flash);
        bus.flash_waits = false;
        bus.memory.write(RAM, &contents).unwrap();
        bus
    });
    let (mut core, mut code, mut library) = (Core::<C>::new(), Code::new(), C::new());
    let mut compared = 0;
    for (start, case) in (FLASH..).step_by(STRIDE).zip(cases) {
        let kind = code.at(start + 2 * (steps as u32 - 1), &bus).kind;
        if matches!(kind, Kind::Other | Kind::Request | Kind::IfThen | Kind::Synchronise) {
            continue;
        }
        let mut registers: [u32; 16] = std::array::from_fn(|_| operand(&mut random));
        (registers[13], registers[PC]) = (RAM + 0x1_8000, start);
        let status = random.u32(..) & 0xf000_0000 | 1 << 24;
        (*core.registers(), *library.registers(), *library.status()) =
            (registers, registers, status);
        core.set_status(status);
        (bus.now, bus.limit, library_bus.now) = (0, 0, 0);
        (0..steps).for_each(|_| _ = core.run(&mut bus, &mut code));
        let target = core.registers()[PC];
        if bus.fault.take().is_some() || !bus.holds_code(target) {
            library_bus.memory.write(RAM, bus.memory.bytes(RAM, contents.len()).unwrap()).unwrap();
            continue;
        }
        for _ in 0..steps {
            library_bus.pc = library.registers()[PC];
            library.step(&mut library_bus);
        }
        // The library charges this at the target.
        let length = if super::is_wide(case[steps - 1]) { 4 } else { 2 };
        let has_jumped = target.wrapping_sub(start + 2 * (steps as u32 - 1) + length) > 2;
        library_bus.now +=
            u64::from(C::CHIP == Chip::Rp2350 && has_jumped && target & 0x8_000c == 8);
        if library_bus.fault.take().is_some() {
            // It has other devices inside it, and exceptions.
            assert!(registers.iter().any(|&value| value >> 28 >= 0xd), "{case:04x?} faults");
            library = C::new();
            continue;
        }
        assert_eq!(
            (*core.registers(), core.status(), bus.now),
            (*library.registers(), *library.status(), library_bus.now),
            "{case:04x?} on {registers:x?}"
        );
        compared += 1;
    }
    assert!(bus.memory.bytes(RAM, contents.len()) == library_bus.memory.bytes(RAM, contents.len()));
    compared
}

fn every_narrow_instruction() -> Vec<[u16; 3]> {
    (0..0xe800).map(|opcode| [opcode, NOP, NOP]).collect()
}

fn wide_instructions(count: usize) -> Vec<[u16; 3]> {
    let mut random = Rng::with_seed(2);
    let case = |_| {
        // Many encodings need ones or zeros in the second halfword.
        let forced = [0, 0, 0xf000, 0xf080][random.usize(..4)];
        let allowed = [0xffff, 0xffff, 0xff0f, 0xf01f][random.usize(..4)];
        [random.u16(0xe800..0xfc00), random.u16(..) & allowed | forced, NOP]
    };
    (0..count).map(case).collect()
}

#[test]
fn the_m0plus_agrees_with_rp2040_emu() {
    assert!(compare::<M0Plus>(&every_narrow_instruction(), 1) > 30_000);
    assert!(compare::<M0Plus>(&wide_instructions(20_000), 1) > 300);
}

#[test]
fn the_m33_agrees_with_rp2350_emu() {
    assert!(compare::<M33>(&every_narrow_instruction(), 1) > 30_000);
    assert!(compare::<M33>(&wide_instructions(300_000), 1) > 70_000);
}

#[test]
fn the_m33_agrees_with_rp2350_emu_in_it_blocks() {
    let cases = every_narrow_instruction().into_iter().chain(wide_instructions(50_000));
    let conditions = (0..15).cycle().map(|condition| 0xbf08 | condition << 4);
    let cases = cases.zip(conditions).map(|([first, second, _], it)| [it, first, second]);
    assert!(compare::<M33>(&cases.collect::<Vec<_>>(), 2) > 50_000);
}
