//! Decoding the common 32-bit instructions, with the cycles that `rp2350-emu` charges for them.
//!
//! An instruction is written with its first halfword on top, as in Arm's manual.

use super::op::Kind::*;
use super::op::{DISCARD, Indexing, Op, Shift, ZERO};
use crate::devices::{bit, field};

const PC: u8 = super::PC as u8;

#[derive(Clone, Copy)]
struct Instruction(u32);

pub fn decode(address: u32, bits: u32) -> Op {
    let (instruction, is) = (Instruction(bits), |mask: u32, pattern: u32| bits & mask == pattern);
    let op = match bits >> 24 {
        0xe8 | 0xe9 if !bit(bits, 22) => instruction.many(),
        0xe8 if is(0xf0_ffe0, 0xd0_f000) && !is(0xf, 0xf) => Some(instruction.table(address)),
        0xe8 | 0xe9 => instruction.pair(),
        0xea | 0xeb => instruction.with_shifted_register(),
        0xf0..=0xf7 if bit(bits, 15) => instruction.jump(address),
        0xf0 | 0xf1 | 0xf4 | 0xf5 => instruction.with_modified_immediate(),
        0xf2 | 0xf6 => instruction.with_plain_immediate(address),
        0xf3 => instruction.with_field(),
        0xf8 | 0xf9 => instruction.transfer(address),
        0xfa if is(0xf000, 0xf000) => instruction.with_registers(),
        0xfb => instruction.product(),
        _ => None,
    };
    let uses_pc =
        |op: &Op| op.first == PC || op.second == PC || op.result == PC && op.kind != Load32;
    let writes_twice =
        |op: &Op| op.indexing != Indexing::Never && [op.result, op.third].contains(&op.first);
    op.filter(|op| !uses_pc(op) && !writes_twice(op)).unwrap_or(Op::OTHER)
}

impl Instruction {
    fn field(self, low: u32, width: u32) -> u32 {
        field(self.0, low, width)
    }

    fn bit(self, index: u32) -> bool {
        bit(self.0, index)
    }

    fn register(self, low: u32) -> u8 {
        self.field(low, 4) as u8
    }

    /// A register for which the PC's number means that there is none.
    fn optional_register(self, low: u32) -> u8 {
        if self.register(low) == PC { ZERO } else { self.register(low) }
    }

    fn twelve_bits(self) -> u32 {
        self.field(26, 1) << 11 | self.field(12, 3) << 8 | self.field(0, 8)
    }

    fn five_bits(self) -> u32 {
        self.field(12, 3) << 2 | self.field(6, 2)
    }

    fn many(self) -> Option<Op> {
        let (list, loads, descends) = (self.field(0, 16), self.bit(20), self.bit(24));
        let op = Op::many(loads, self.register(16), list, descends, self.bit(21));
        let is_valid = descends != self.bit(23) && list != 0 && (loads || !self.bit(15));
        is_valid.then(|| op.taking(op.cycles + 3 * self.field(15, 1) as u8))
    }

    fn table(self, address: u32) -> Op {
        let immediate = if self.register(16) == PC { address.wrapping_add(4) } else { 0 };
        let op = Op::with_register(JumpByTable, DISCARD, self.optional_register(16), ZERO);
        Op { immediate, third: self.register(0), amount: self.field(4, 1) as u8, ..op.taking(4) }
    }

    fn pair(self) -> Option<Op> {
        let kind = if self.bit(20) { LoadPair } else { StorePair };
        let offset = signed(self.bit(23), 4 * self.field(0, 8));
        let op = Op::with_immediate(kind, self.register(12), self.register(16), offset).taking(3);
        let (indexing, third) = (indexing(self.bit(24), self.bit(21))?, self.register(8));
        (third != PC).then_some(Op { indexing, third, ..op })
    }

    /// Its kind, result, first operand and flags.
    fn arithmetic(self) -> Option<Op> {
        let (result, first) = (self.register(8), self.register(16));
        let compared = if result == PC && self.bit(20) { DISCARD } else { result };
        let (kind, result, first) = match self.field(21, 4) {
            0 => (And, compared, first),
            1 => (AndNot, result, first),
            2 => (Or, result, self.optional_register(16)),
            3 => (OrNot, result, self.optional_register(16)),
            4 => (Xor, compared, first),
            8 => (Add, compared, first),
            10 => (AddCarry, result, first),
            11 => (SubtractCarry, result, first),
            13 => (Subtract, compared, first),
            14 => (SubtractFrom, result, first),
            _ => return None,
        };
        Some(Op::with_register(kind, result, first, ZERO).setting_flags(self.bit(20)))
    }

    fn with_shifted_register(self) -> Option<Op> {
        let (shift, amount) = match (self.field(4, 2), self.five_bits() as u8) {
            (0, amount) => ((amount > 0).then_some(Shift::Left), amount),
            (1, amount) => (Some(Shift::Right), (amount + 31) % 32 + 1),
            (2, amount) => (Some(Shift::RightSigned), (amount + 31) % 32 + 1),
            (_, 0) => return None,
            (_, amount) => (Some(Shift::Rotate), amount),
        };
        let op = Op { second: self.register(0), shift, amount, ..self.arithmetic()? };
        let is_quick = op.first == ZERO || self.field(4, 2) == 0 && amount <= 2;
        Some(op.taking(if is_quick { 1 } else { 2 }))
    }

    fn with_modified_immediate(self) -> Option<Op> {
        let (op, bits) = (self.arithmetic()?, self.twelve_bits());
        Some(match [1, 0x1_0001, 0x100_0100, 0x101_0101].get(bits as usize >> 8) {
            Some(copies) => Op { immediate: copies * self.field(0, 8), ..op },
            None => {
                let (immediate, amount) = (0x80 | bits & 0x7f, (bits >> 7) as u8);
                Op { immediate, shift: Some(Shift::Rotate), amount, ..op.taking(2) }
            }
        })
    }

    fn with_plain_immediate(self, address: u32) -> Option<Op> {
        let (result, sixteen_bits) =
            (self.register(8), self.field(16, 4) << 12 | self.twelve_bits());
        match self.field(20, 4) {
            4 => Some(Op::with_immediate(Add, result, ZERO, sixteen_bits)),
            12 => Some(Op::with_immediate(MoveTop, result, result, sixteen_bits << 16)),
            0 | 10 => Some(self.offset(Op::new(Add), address, !self.bit(23), self.twelve_bits())),
            _ => None,
        }
        .map(|op| Op { result, ..op })
    }

    /// Sets `op`'s operands to a base register, which may be the PC, and a constant offset.
    fn offset(self, op: Op, address: u32, adds: bool, offset: u32) -> Op {
        let base = if self.register(16) == PC { address.wrapping_add(4) & !3 } else { 0 };
        let immediate = base.wrapping_add(signed(adds, offset));
        Op { first: self.optional_register(16), immediate, ..op }
    }

    fn with_field(self) -> Option<Op> {
        let (result, source) = (self.register(8), self.register(16));
        let (low, last) = (self.five_bits(), self.field(0, 5));
        let saturating = |kind, bits: u32| {
            let shift = if self.bit(21) { Shift::RightSigned } else { Shift::Left };
            let op = Op::with_register(kind, result, ZERO, source);
            let op = Op { third: bits as u8, shift: Some(shift), amount: low as u8, ..op };
            // With no shift to the right it saturates halves.
            (low > 0 || shift == Shift::Left).then_some(op)
        };
        match self.field(20, 4) {
            0 | 2 if last < 31 => saturating(SaturateSigned, last + 1),
            8 | 10 => saturating(Saturate, last),
            4 | 12 if low + last < 32 => {
                Some(Op::extract(!self.bit(23), result, source, low, last + 1))
            }
            6 if low <= last => {
                let mask = u32::MAX << low & u32::MAX >> (31 - last);
                let op = Op::with_immediate(Insert, result, self.optional_register(16), mask);
                Some(Op { amount: low as u8, ..op })
            }
            _ => None,
        }
    }

    fn jump(self, address: u32) -> Option<Op> {
        let (sign, low) = (self.field(26, 1), self.field(0, 11) << 1);
        let (upper, lower) = (self.field(13, 1), self.field(11, 1));
        if self.bit(12) {
            let top = sign << 2 | (upper ^ sign ^ 1) << 1 | lower ^ sign ^ 1;
            let op = Op::jump(Jump, address, top << 22 | self.field(16, 10) << 12 | low, 25);
            Some(Op { result: if self.bit(14) { super::LINK as u8 } else { DISCARD }, ..op })
        } else if !self.bit(14) && self.register(22) < 14 {
            let offset = sign << 20 | lower << 19 | upper << 18 | self.field(16, 6) << 12 | low;
            Some(Op { third: self.register(22), ..Op::jump(JumpIf, address, offset, 21) })
        } else {
            (self.0 == 0xf3bf_8f6f).then_some(Op::new(Synchronise))
        }
    }

    fn transfer(self, address: u32) -> Option<Op> {
        let kind = match self.field(20, 5) & !8 {
            0 => Store8,
            1 => Load8,
            2 => Store16,
            3 => Load16,
            4 => Store32,
            5 => Load32,
            17 => LoadSigned8,
            19 => LoadSigned16,
            _ => return None,
        };
        let (result, first) = (self.register(12), self.register(16));
        let op =
            Op::with_register(kind, result, first, ZERO).taking(if result == PC { 5 } else { 2 });
        if first == PC || self.bit(23) {
            Some(self.offset(op, address, self.bit(23), self.field(0, 12)))
        } else if self.bit(11) {
            let (immediate, indexing) =
                (signed(self.bit(9), self.field(0, 8)), indexing(self.bit(10), self.bit(8))?);
            Some(Op { immediate, indexing, ..op })
        } else {
            let amount = self.field(4, 2) as u8;
            let shift = (amount > 0).then_some(Shift::Left);
            Some(Op { second: self.register(0), shift, amount, ..op })
        }
    }

    fn with_registers(self) -> Option<Op> {
        let (result, second) = (self.register(8), self.register(0));
        match (self.field(20, 4), self.field(4, 4)) {
            (operation @ 0..=7, 0) => {
                let kind =
                    [ShiftLeft, ShiftRight, ShiftRightSigned, Rotate][operation as usize / 2];
                let op = Op::with_register(kind, result, self.register(16), second);
                Some(op.setting_flags(self.bit(20)))
            }
            (0 | 1, 8..11) | (4 | 5, 8..12) => {
                let (low, width) = (8 * self.field(4, 2), 16 >> self.field(22, 1));
                let op = Op::extract(!self.bit(20), result, second, low, width);
                let third = self.optional_register(16);
                Some(Op { third, ..op.taking(if third == ZERO { 1 } else { 2 }) })
            }
            (9, 8) => Some(Op::with_register(SwapBytes, result, ZERO, second)),
            (11, 8) => Some(Op::with_register(CountZeros, result, ZERO, second)),
            _ => None,
        }
    }

    fn product(self) -> Option<Op> {
        let op = |kind, third, amount: u32| {
            let op = Op::with_register(kind, self.register(8), self.register(16), self.register(0));
            (third != PC).then_some(Op { third, amount: amount as u8, ..op.taking(2) })
        };
        match (self.field(20, 4), self.field(4, 4)) {
            (0, 0) => op(Multiply, self.optional_register(12), 0),
            (0, 1) => op(MultiplySubtract, self.register(12), 0),
            (1, halves @ 0..4) => op(MultiplyHalves, self.optional_register(12), halves),
            (8 | 12, 0) => op(MultiplyLongSigned, self.register(12), self.field(22, 1)),
            (10 | 14, 0) => op(MultiplyLong, self.register(12), self.field(22, 1)),
            (9, 15) => op(DivideSigned, ZERO, 0).map(|op| op.taking(1)),
            (11, 15) => op(Divide, ZERO, 0).map(|op| op.taking(1)),
            _ => None,
        }
    }
}

fn signed(is_positive: bool, size: u32) -> u32 {
    if is_positive { size } else { size.wrapping_neg() }
}

fn indexing(adds_first: bool, writes_back: bool) -> Option<Indexing> {
    match (adds_first, writes_back) {
        (true, false) => Some(Indexing::Never),
        (true, true) => Some(Indexing::Before),
        (false, true) => Some(Indexing::After),
        (false, false) => None,
    }
}
