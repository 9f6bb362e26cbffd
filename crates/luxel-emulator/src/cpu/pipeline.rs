//! The Cortex-M33's timing, as section 3.7.4.9 of the RP2350 datasheet gives it.
//!
//! Nearly every instruction takes one cycle. One that uses the result of a load, a multiplication
//! or a shifted operand straight after it waits one more, and some 16-bit pairs share a cycle.

use super::op::Kind::*;
use super::op::{DISCARD, Op, Shift, ZERO};
use super::{LINK, PC, STACK_POINTER};
use crate::devices::bit;

/// How an instruction bears on those next to it.
#[derive(Clone, Copy, Debug)]
pub struct Ties {
    /// The registers that it needs in its first cycle, as a mask.
    sources: u16,
    /// The registers whose results come a cycle late.
    late: u16,
    role: Role,
}

impl Ties {
    pub const NONE: Self = Self { sources: 0, late: 0, role: Role::Plain };
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Role {
    #[default]
    Plain,
    /// `PUSH` or `POP`, during which the core fetches far enough ahead for any jump.
    Stack,
    /// Shares a cycle with the instruction after it.
    IfThen,
    /// Shares a cycle with the instruction before it, or else after it.
    Nop,
    /// `B` or `BX LR`, which shares a cycle with the instruction before it.
    Branch,
}

/// What an instruction turned out to do.
#[derive(Clone, Copy)]
pub struct Outcome {
    /// It did not fail the condition of an IT block.
    pub ran: bool,
    pub jumped: bool,
    pub set_flags: bool,
    pub was_conditional: bool,
}

/// What is left of the instruction that ran last.
#[derive(Default)]
pub struct Pipeline {
    late: u16,
    role: Role,
    can_share: bool,
    set_flags: bool,
    jumped: bool,
    /// It jumped, and a target that lies across two words will cost a cycle.
    must_refill: bool,
    /// It jumped, or has a role.
    binds_next: bool,
}

impl Pipeline {
    /// The cycles that `op` adds after the instructions before it.
    #[inline(always)]
    pub fn retire(&mut self, op: &Op, outcome: Outcome) -> u64 {
        if self.binds_next | (op.ties.role != Role::Plain) | outcome.jumped | !outcome.ran {
            return self.retire_bound(op, outcome);
        }
        let awaits_result = self.late & op.ties.sources != 0;
        (self.late, self.can_share) = (op.ties.late, op.length == 2);
        self.set_flags = outcome.set_flags;
        u64::from(op.cycles) + u64::from(awaits_result)
    }

    /// The whole rule, of which `retire` has the usual case.
    #[inline(always)]
    fn retire_bound(&mut self, op: &Op, outcome: Outcome) -> u64 {
        let Ties { sources, late, role } = if outcome.ran { op.ties } else { Ties::NONE };
        let (is_narrow, is_aligned) = (op.length == 2, op.address.is_multiple_of(4));
        let follows_filler = matches!(self.role, Role::IfThen | Role::Nop);
        let is_paired = self.can_share
            & is_narrow
            & (op.cycles != 0)
            & (follows_filler | matches!(role, Role::Nop | Role::Branch));
        let awaits_flags = outcome.jumped & outcome.was_conditional & self.set_flags;
        // An `IT` or `NOP` with a cycle of its own gives a late result the time that it needs.
        let awaits_result = (self.late & sources != 0) & (is_paired | !follows_filler);
        let is_split = self.must_refill & !is_narrow & !is_aligned;
        let cycles = if outcome.ran { u64::from(op.cycles) } else { 1 }
            + u64::from(outcome.jumped)
            + u64::from(awaits_result)
            + u64::from(is_split)
            - u64::from(is_paired & !awaits_flags);

        let may_be_free = cycles == 0 || matches!(role, Role::IfThen | Role::Nop);
        *self = Self {
            late: if may_be_free { self.late } else { late },
            role,
            can_share: is_narrow & !is_paired & !outcome.jumped & (is_aligned | !self.jumped),
            set_flags: outcome.ran & outcome.set_flags,
            jumped: outcome.jumped,
            must_refill: outcome.jumped & (self.role != Role::Stack),
            binds_next: outcome.jumped | (role != Role::Plain),
        };
        cycles
    }
}

/// The cycles that a division takes beyond the two of every division.
#[inline(always)]
pub fn division_cycles(dividend: u32, divisor: u32) -> u64 {
    match (dividend.checked_ilog2(), divisor.checked_ilog2()) {
        (Some(high), Some(low)) if high >= low => u64::from(2 + (high - low) / 4),
        _ => 0,
    }
}

/// `op` with its ties, and with the cycles that it takes if nothing holds it up and it does not
/// jump. Instructions that the datasheet leaves out keep the cycles of `rp2350-emu`.
pub fn retimed(op: Op) -> Op {
    let mask = |register: u8| 1u16.unbounded_shl(register.into());
    let (result, third) = (mask(op.result), mask(op.third));
    // A jump by a load takes two more than the load, and one more as it jumps.
    let loads_pc = |words: u8| (words + 2, 0);
    let words = op.immediate.count_ones() as u8;
    let (cycles, late) = match op.kind {
        Load32 if usize::from(op.result) == PC => loads_pc(1),
        LoadMany if bit(op.immediate, PC as u32) => loads_pc(words),
        JumpByTable => loads_pc(1),
        Load8 | Load16 | Load32 | LoadSigned8 | LoadSigned16 => (1, result),
        LoadPair => (2, third),
        LoadMany => (words, 1 << op.immediate.ilog2()),
        Store8 | Store16 | Store32 => (1, 0),
        StorePair => (2, 0),
        StoreMany => (words, 0),
        Multiply | MultiplySubtract | MultiplyHalves => (1, result),
        MultiplyLong | MultiplyLongSigned => (1, result | third),
        Divide | DivideSigned => (2, result),
        Jump | JumpComputed | JumpIf | JumpIfZero | JumpIfNotZero => (1, 0),
        _ if has_slow_operand(&op) => {
            if op.sets_flags {
                (2, 0)
            } else {
                (1, result)
            }
        }
        _ if op.shift.is_some() => (1, 0),
        _ => (op.cycles, 0),
    };
    // What is stored or accumulated is not needed until the second cycle.
    let sources = match op.kind {
        Other => u16::MAX,
        Insert => mask(op.first) | result,
        Extract | ExtractSigned | JumpByTable => mask(op.first) | third,
        _ => mask(op.first) | mask(op.second),
    };
    Op { cycles, ties: Ties { sources, late, role: role(&op) }, ..op }
}

fn has_slow_operand(op: &Op) -> bool {
    let is_move = op.kind == Or && op.first == ZERO;
    !is_move && op.shift.is_some_and(|shift| shift != Shift::Left || op.amount > 3)
}

fn role(op: &Op) -> Role {
    let is_return_or_direct = op.second == ZERO || usize::from(op.second) == LINK;
    match op.kind {
        LoadMany | StoreMany if usize::from(op.first) == STACK_POINTER => Role::Stack,
        IfThen => Role::IfThen,
        Nothing => Role::Nop,
        Jump | JumpIf if op.result == DISCARD && is_return_or_direct => Role::Branch,
        _ => Role::Plain,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bus::Bus;
    use crate::bus::memory::RAM;
    use crate::cpu::{Code, Core, M33};
    use crate::{Board, Chip, Panel};

    /// In the other half of RAM from the code, so that they share no bank.
    const DATA: u32 = RAM + 0x4_0000;

    /// Runs `code` from `start` to its end, with R1 as `pointer` and R2 zero.
    fn cycles_at(start: u32, pointer: u32, code: &[u16]) -> u64 {
        let mut bus = Bus::new(&Board::new(Chip::Rp2350, Panel::PICO_DISPLAY_2), &[]);
        let bytes: Vec<_> = code.iter().chain(&[0xbe00]).flat_map(|it| it.to_le_bytes()).collect();
        bus.memory.write(start, &bytes).unwrap();
        let mut core = Core::<M33>::new();
        let registers = core.registers();
        (registers[1], registers[STACK_POINTER], registers[PC]) = (pointer, DATA + 256, start);
        registers[LINK] = start + 2 * code.len() as u32 + 1;
        bus.limit = 1000;
        assert!(core.run(&mut bus, &mut Code::new()).is_some() && bus.fault.is_none());
        bus.now
    }

    #[test]
    fn the_datasheets_delay_loops_take_the_cycles_that_it_gives() {
        let (movs, subs, mov) = (0x2564, 0x1e6d, 0x4611);
        assert_eq!(cycles_at(RAM + 2, 0, &[movs, subs, 0xd1fd]), 299);
        assert_eq!(cycles_at(RAM, 0, &[movs, subs, 0xd1fd]), 300);
        assert_eq!(cycles_at(RAM, 0, &[movs, subs, mov, 0xd1fc]), 300);
    }

    const DOCUMENTED: &[(&str, &[u16], u64)] = &[
        ("ldr r0, [r1]; add.w r1, r0, r2", &[0x6808, 0xeb00, 0x0102], 1 + 1 + 1),
        ("ldr r0, [r1]; mov r3, r4", &[0x6808, 0x4623], 1 + 1),
        ("ldr r0, [r1]; str r0, [r1]", &[0x6808, 0x6008], 1 + 1),
        ("ldm r1!, {r0, r2}; mov r3, r0", &[0xc905, 0x4603], 2 + 1),
        ("ldm r1!, {r0, r2}; mov r3, r2", &[0xc905, 0x4613], 2 + 1 + 1),
        ("stm r1!, {r0, r2, r3}", &[0xc10d], 3),
        ("str.w r0, [r1, r2, lsl #2]", &[0xf841, 0x0022], 1),
        ("and r0, r1, r2, lsl #3; mov r3, r0", &[0xea01, 0x00c2, 0x4603], 1 + 1),
        ("and r0, r1, r2, lsl #4; mov r3, r4", &[0xea01, 0x1002, 0x4623], 1 + 1),
        ("and r0, r1, r2, lsl #4; mov r3, r0", &[0xea01, 0x1002, 0x4603], 1 + 1 + 1),
        ("ands r0, r1, r2, lsl #4; mov r3, r4", &[0xea11, 0x1002, 0x4623], 1 + 1 + 1),
        ("and r0, r1, #0xff00; mov r3, r0", &[0xf401, 0x407f, 0x4603], 1 + 1 + 1),
        ("mov r0, #0xff00; mov r3, r0", &[0xf44f, 0x407f, 0x4603], 1 + 1),
        ("lsr.w r0, r1, #9; mov r3, r0", &[0xea4f, 0x2051, 0x4603], 1 + 1),
        ("ubfx r0, r1, #4, #8; mov r3, r0", &[0xf3c1, 0x1007, 0x4603], 1 + 1),
        ("mla r0, r1, r2, r3; mla r3, r1, r2, r0", &[0xfb01, 0x3002, 0xfb01, 0x0302], 1 + 1),
        ("umlal r0, r1, r4, r5, twice", &[0xfbe4, 0x0105, 0xfbe4, 0x0105], 1 + 1),
        (
            "add r2, r0, r1, lsl #23; mla r3, r4, r5, r2; mov r6, r3",
            &[0xeb00, 0x52c1, 0xfb04, 0x2305, 0x461e],
            4,
        ),
        ("udiv r0, r2, r1, of the smaller by the larger", &[0xfbb2, 0xf0f1], 2),
        ("movs r2, #3; udiv r0, r1, r2; mov r3, r0", &[0x2203, 0xfbb1, 0xf0f2, 0x4603], 1 + 11 + 2),
        ("b", &[0xe7ff], 2),
        ("mov r3, r4; bx lr", &[0x4623, 0x4770], 1 + 1),
        ("bl", &[0xf000, 0xf800], 2),
        ("b; mov.w r0, #0, across two words", &[0xe7ff, 0xf04f, 0x0000], 2 + 1 + 1),
        ("push {r4, lr}; pop {r4, pc}", &[0xb510, 0xbd10], 2 + (2 + 2 + 1)),
        ("beq, four times not taken", &[0xd0ff; 4], 2),
        ("nop; mov r3, r4", &[0xbf00, 0x4623], 1),
        ("it ne; movne r3, r4", &[0xbf18, 0x4623], 1),
        ("it eq; ldmeq r1!, {r0, r2}, which fails", &[0xbf08, 0xc905], 1),
        ("it ne; movne.w r0, #0", &[0xbf18, 0xf04f, 0x0000], 1 + 1),
    ];

    #[test]
    fn instructions_take_the_documented_cycles() {
        for &(text, code, cycles) in DOCUMENTED {
            assert_eq!(cycles_at(RAM, DATA, code), cycles, "{text}");
        }
    }

    #[test]
    fn a_load_waits_for_the_bank_that_code_is_fetched_from_and_for_a_second_word() {
        let cycles = [0x40, 0x44, 0x48, 0x4c, 0x42].map(|at| cycles_at(RAM, RAM + at, &[0x6808]));
        assert_eq!(cycles, [1, 1, 2, 1, 2]);
    }
}
