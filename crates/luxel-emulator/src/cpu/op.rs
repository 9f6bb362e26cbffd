//! A decoded instruction, and the cache that keeps each from being decoded twice.

use super::{is_wide, narrow, wide};
use crate::Chip;
use crate::bus::Bus;
use crate::devices::field;

/// A register that always reads as zero, so that an immediate operand needs no kind of its own.
pub const ZERO: u8 = 16;
/// A register that nothing reads, for the result of a comparison.
pub const DISCARD: u8 = 17;

/// What an instruction does with `a`, which is register `first`, and `b`, which is register
/// `second` plus the immediate, shifted. Loads and stores use the address `a + b`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// It is left to the library's core.
    Other,
    Nothing,
    And,
    AndNot,
    Or,
    OrNot,
    Xor,
    Add,
    AddCarry,
    Subtract,
    SubtractCarry,
    SubtractFrom,
    ShiftLeft,
    ShiftRight,
    ShiftRightSigned,
    Rotate,
    /// `third + a * b`.
    Multiply,
    /// `third - a * b`.
    MultiplySubtract,
    /// `third` plus the product of two signed halves. `amount` has a bit for each that is the top.
    MultiplyHalves,
    /// Into `third` and `result`, which are first added if `amount` is 1.
    MultiplyLong,
    MultiplyLongSigned,
    Divide,
    DivideSigned,
    /// `third + (a << amount >> b)`.
    Extract,
    ExtractSigned,
    /// `a << amount` into the bits of `result` that are set in `b`.
    Insert,
    MoveTop,
    CountZeros,
    SwapBytes,
    /// `b` held to `third` bits.
    Saturate,
    SaturateSigned,
    Load8,
    Load16,
    Load32,
    LoadSigned8,
    LoadSigned16,
    Store8,
    Store16,
    Store32,
    /// Of `result` and `third`.
    LoadPair,
    StorePair,
    /// Of the registers set in `b`, upwards from `a` less `amount`. `result` gets the other end.
    LoadMany,
    StoreMany,
    /// To `b`, which must be odd, leaving the return address in `result`.
    Jump,
    /// To `b`, odd or not.
    JumpComputed,
    /// To `b` if the condition `third` holds, which costs `amount` more cycles.
    JumpIf,
    JumpIfZero,
    JumpIfNotZero,
    /// By a table of bytes or, if `amount` is 1, of halfwords.
    JumpByTable,
    IfThen,
    /// One of the [`Request`](super::Request)s.
    Request,
    /// `ISB`, after which code may have changed.
    Synchronise,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shift {
    Left,
    Right,
    RightSigned,
    Rotate,
}

/// When a load or store writes its address back to `first`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Indexing {
    Never,
    Before,
    After,
}

#[derive(Clone, Copy, Debug)]
pub struct Op {
    pub address: u32,
    pub immediate: u32,
    pub kind: Kind,
    pub result: u8,
    pub first: u8,
    pub second: u8,
    pub third: u8,
    /// Of `b`, by `amount`.
    pub shift: Option<Shift>,
    pub amount: u8,
    pub indexing: Indexing,
    pub sets_flags: bool,
    pub cycles: u8,
    pub length: u8,
}

impl Op {
    /// An instruction of one cycle, whose operands are all zero.
    pub const fn new(kind: Kind) -> Self {
        Self {
            // No instruction is at an odd address.
            address: 1,
            immediate: 0,
            kind,
            result: DISCARD,
            first: ZERO,
            second: ZERO,
            third: ZERO,
            shift: None,
            amount: 0,
            indexing: Indexing::Never,
            sets_flags: false,
            cycles: 1,
            length: 2,
        }
    }

    pub const OTHER: Self = Self::new(Kind::Other).taking(0);

    pub const fn with_register(kind: Kind, result: u8, first: u8, second: u8) -> Self {
        Self { result, first, second, ..Self::new(kind) }
    }

    pub const fn with_immediate(kind: Kind, result: u8, first: u8, immediate: u32) -> Self {
        Self { result, first, immediate, ..Self::new(kind) }
    }

    /// The `width` bits of `source` from bit `low`, extended.
    pub const fn extract(signed: bool, result: u8, source: u8, low: u32, width: u32) -> Self {
        let kind = if signed { Kind::ExtractSigned } else { Kind::Extract };
        let amount = (32 - low - width) as u8;
        Self { amount, ..Self::with_immediate(kind, result, source, 32 - width) }
    }

    /// `LDM` or `STM`, upwards from `base` or ending below it.
    pub fn many(loads: bool, base: u8, list: u32, descends: bool, writes_back: bool) -> Self {
        let (kind, count) =
            (if loads { Kind::LoadMany } else { Kind::StoreMany }, list.count_ones());
        let keeps_loaded_base = loads && list >> base & 1 != 0;
        let result = if writes_back && !keeps_loaded_base { base } else { DISCARD };
        let amount = if descends { 4 * count as u8 } else { 0 };
        Self { amount, ..Self::with_immediate(kind, result, base, list).taking(1 + count as u8) }
    }

    /// A jump by the signed field `offset` of `width` bits, from the instruction at `address`.
    pub const fn jump(kind: Kind, address: u32, offset: u32, width: u32) -> Self {
        let offset = (offset as i32) << (32 - width) >> (32 - width);
        Self {
            immediate: address.wrapping_add(4).wrapping_add_signed(offset) | 1,
            ..Self::new(kind)
        }
    }

    /// The address after it.
    pub fn end(&self) -> u32 {
        self.address.wrapping_add(self.length.into())
    }

    pub const fn taking(self, cycles: u8) -> Self {
        Self { cycles, ..self }
    }

    pub const fn setting_flags(self, sets_flags: bool) -> Self {
        Self { sets_flags, ..self }
    }

    #[cold]
    fn decode(bus: &Bus, address: u32) -> Self {
        /// What an address with no code holds: a `BKPT`, which the scheduler looks into.
        const NO_CODE: u32 = 0xbe00_0000;
        let instruction = if bus.holds_code(address) {
            bus.memory.peek(address).rotate_left(16)
        } else {
            NO_CODE
        };
        let (chip, opcode) = (bus.board.chip, field(instruction, 16, 16));
        if !is_wide(opcode as u16) {
            return Self { address, ..narrow::decode(chip, address, opcode) };
        }
        let op = match (chip, wide::decode(address, instruction)) {
            (Chip::Rp2350, op) => op,
            // BL and the barriers take the same.
            (
                _,
                op @ (Self { kind: Kind::Synchronise, .. }
                | Self { kind: Kind::Jump, result: 14, .. }),
            ) => op.taking(3),
            _ => Self::OTHER,
        };
        Self { address, length: 4, ..op }
    }
}

const CACHED: usize = 1 << 16;

/// The instructions decoded last, by the low bits of their addresses. Both cores share it.
pub struct Code(Box<[Op; CACHED]>);

impl Code {
    pub fn new() -> Self {
        Self(vec![Op::OTHER; CACHED].try_into().expect("the lengths are equal"))
    }

    pub fn forget(&mut self) {
        self.0.iter_mut().for_each(|op| op.address = Op::OTHER.address);
    }

    #[inline(always)]
    pub fn at(&mut self, address: u32, bus: &Bus) -> &Op {
        // Flash starts half way, so that its start does not share places with RAM's.
        let op = &mut self.0[(address >> 1 ^ address >> 13 & 1 << 15) as usize % CACHED];
        if op.address != address {
            *op = Op::decode(bus, address);
        }
        op
    }
}
