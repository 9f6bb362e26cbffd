//! The RP2040's core against Arm's cycle counts and against `rp2040js`.

use luxel_emulator::{BareCore, Chip, Error, Fault, Stop};

const CODE: u32 = 0x2000_2000;
const DATA: u32 = 0x2000_0000;
const SIO: u32 = 0xd000_0000;
const BKPT: u16 = 0xbe00;

fn run(chip: Chip, code: &[u16], arguments: &[u32]) -> Result<Stop, Error> {
    let mut core = BareCore::new(chip);
    let bytes: Vec<_> = code.iter().chain(&[BKPT]).flat_map(|code| code.to_le_bytes()).collect();
    core.write(CODE, &bytes)?;
    core.call(CODE, arguments)
}

/// From section 2.4.3.3 of the RP2040 datasheet. R0 points at RAM, R1 at the SIO and R2 after a halfword
/// of code; R3 is zero.
const DOCUMENTED: &[(&str, &[u16], u64)] = &[
    ("movs r0, #1", &[0x2001], 1),
    ("mov r8, r0", &[0x4680], 1),
    ("mov pc, r2", &[0x4697], 2),
    ("adds r0, r1, r2", &[0x1888], 1),
    ("add pc, r3", &[0x449f, 0], 2),
    ("sub sp, #8", &[0xb082], 1),
    ("muls r0, r1", &[0x4348], 1),
    ("lsls r0, r1", &[0x4088], 1),
    ("sxth r0, r1", &[0xb208], 1),
    ("rev16 r0, r1", &[0xba48], 1),
    ("ldr r0, [r0]", &[0x6800], 2),
    ("ldrsh r0, [r0, r3]", &[0x5ec0], 2),
    ("ldr r0, [pc]", &[0x4800], 2),
    ("strb r0, [r0]", &[0x7000], 2),
    ("ldr r0, [r1], from the I/O port", &[0x6808], 1),
    ("adds r1, #128; str r0, [r1], to the I/O port", &[0x3180, 0x6008], 1 + 1),
    ("ldm r0!, {r1-r3}", &[0xc80e], 1 + 3),
    ("stm r0!, {r1-r7}", &[0xc0fe], 1 + 7),
    ("push {r4, lr}", &[0xb510], 1 + 2),
    ("push {r4, r5}; pop {r4, r5}", &[0xb430, 0xbc30], 3 + 3),
    ("adds r2, #4; push {r1, r2}; pop {r1, pc}", &[0x3204, 0xb406, 0xbd02], 1 + 3 + (3 + 2)),
    ("cmp r0, r0; bne, not taken", &[0x4280, 0xd1ff], 1 + 1),
    ("cmp r0, r0; beq, taken", &[0x4280, 0xd0ff], 1 + 2),
    ("b", &[0xe7ff], 2),
    ("bl", &[0xf000, 0xf800], 3),
    ("bx r2", &[0x4710], 2),
    ("blx r2", &[0x4790], 2),
    ("cpsid i", &[0xb672], 1),
    ("mrs r0, primask", &[0xf3ef, 0x8010], 3),
    ("msr primask, r3", &[0xf383, 0x8810], 3),
    ("dmb", &[0xf3bf, 0x8f5f], 3),
    ("isb", &[0xf3bf, 0x8f6f], 3),
    ("sev; wfe", &[0xbf40, 0xbf20], 1 + 2),
    ("nop", &[0xbf00], 1),
];

#[test]
fn instructions_take_the_documented_cycles() {
    for &(text, code, cycles) in DOCUMENTED {
        let stop = run(Chip::Rp2040, code, &[DATA, SIO, CODE + 3, 0]);
        assert_eq!(stop.map(|stop| stop.cycles), Ok(cycles), "{text}");
    }
}

#[test]
fn random_programs_give_the_cycles_and_results_that_rp2040js_recorded() {
    let lines: Vec<_> = include_str!("rp2040js/recorded.txt").lines().skip(1).collect();
    for line in &lines {
        let numbers = |field: &str| -> Vec<u32> {
            field.split_whitespace().map(|hex| u32::from_str_radix(hex, 16).unwrap()).collect()
        };
        let [before, code, cost, after] = &line.split('|').map(numbers).collect::<Vec<_>>()[..]
        else {
            panic!("{line} does not have four fields");
        };
        let code: Vec<_> = code.iter().map(|&halfword| halfword as u16).collect();
        let stop = run(Chip::Rp2040, &code, before).unwrap();
        // Unlike Arm's table, it does not count LR or PC as an element of a list.
        let cycles = u64::from(cost[0] + cost[1]);
        assert_eq!((stop.cycles, &stop.registers[..]), (cycles, &after[..]), "{line}");
    }
    assert_eq!(lines.len(), 64);
}

fn fault(chip: Chip, code: &[u16], arguments: &[u32]) -> Option<Fault> {
    match run(chip, code, arguments) {
        Err(Error::Fault { fault, .. }) => Some(fault),
        _ => None,
    }
}

#[test]
fn the_divider_must_be_given_8_cycles() {
    // Stores R0 and R1 as the operands, waits, and loads the quotient.
    let code = |waits| [&[0x6610, 0x6651][..], &vec![0xbf00; waits], &[0x6f10]].concat();
    assert_eq!(run(Chip::Rp2040, &code(8), &[100, 7, SIO]).unwrap().registers[0], 14);
    assert!(matches!(fault(Chip::Rp2040, &code(7), &[100, 7, SIO]), Some(Fault::Misuse(_))));
}

#[test]
fn what_would_fault_on_silicon_faults() {
    let (ldr, ldm, bx, udiv) = ([0x6800], [0xc802], [0x4700], [0xfbb0, 0xf0f1]);
    assert_eq!(fault(Chip::Rp2040, &ldr, &[DATA + 2]), Some(Fault::HardFault));
    assert_eq!(fault(Chip::Rp2350, &ldr, &[DATA + 2]), None);
    assert_eq!(fault(Chip::Rp2350, &ldm, &[DATA + 2]), Some(Fault::HardFault));
    assert_eq!(fault(Chip::Rp2350, &bx, &[CODE + 2]), Some(Fault::HardFault));
    assert_eq!(fault(Chip::Rp2040, &udiv, &[]), Some(Fault::HardFault));
}

#[test]
fn the_upper_double_registers_can_be_saved() {
    // vmov s16, r0; vpush {d8}; pop {r1, r2}, after switching the FPU on.
    let code = [0x601a, 0xee08, 0x0a10, 0xed2d, 0x8b02, 0xbc06];
    let stop = run(Chip::Rp2350, &code, &[77, 0, 0xf << 20, 0xe000_ed88]).unwrap();
    assert_eq!(stop.registers[1], 77);
}
