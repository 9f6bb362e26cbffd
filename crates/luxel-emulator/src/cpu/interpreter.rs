//! The emulator's inner loop.

use super::flags::Flags;
use super::op::{Code, DISCARD, Indexing, Kind, Op, Shift};
use super::{Cpu, PC, Request, STACK_POINTER};
use crate::bus::Bus;
use crate::devices::{bit, set_bits};
use crate::{Chip, Fault};

/// The xPSR's sticky flag for saturation.
const SATURATED: u32 = 1 << 27;

/// A core that runs the common instructions itself, and leaves the others to the library's `C`.
pub struct Core<C> {
    pub library: C,
    /// As many as a byte can number, so that no index is checked.
    registers: [u32; 256],
    flags: Flags,
    /// The conditions left in an IT block, as the architecture keeps them.
    if_then: u8,
    pub lowest_stack: u32,
}

/// One instruction, while it runs.
struct Step<'a, C> {
    core: &'a mut Core<C>,
    bus: &'a mut Bus,
    op: &'a Op,
    sets_flags: bool,
    /// The address of the instruction to run after it.
    next: u32,
}

impl<C: Cpu> Core<C> {
    const IS_M33: bool = matches!(C::CHIP, Chip::Rp2350);

    pub fn new() -> Self {
        let (library, flags) = (C::new(), Flags::default());
        Self { library, registers: [0; _], flags, if_then: 0, lowest_stack: 0 }
    }

    pub fn registers(&mut self) -> &mut [u32; 16] {
        self.registers.first_chunk_mut().expect("there are more")
    }

    /// The xPSR.
    pub fn status(&mut self) -> u32 {
        self.flags.over(*self.library.status())
    }

    pub fn set_status(&mut self, status: u32) {
        (self.flags, *self.library.status()) = (Flags::of(status), status);
    }

    /// An interrupt waits for an IT block to end.
    pub fn is_interruptible(&self) -> bool {
        self.if_then == 0 && !self.library.masks_interrupts()
    }

    /// Runs at least one instruction, and then on until `bus.limit` or a request.
    #[inline(never)]
    pub fn run(&mut self, bus: &mut Bus, code: &mut Code) -> Option<Request> {
        let mut pc = self.registers[PC];
        let request = loop {
            let (start, op) = (bus.now, code.at(pc, bus));
            bus.pc = pc;
            bus.fetch(pc, op.length);
            // A Cortex-M0+'s few longer instructions say themselves where the next one is.
            let next = pc.wrapping_add(if Self::IS_M33 { op.length.into() } else { 2 });
            let mut step = Step { core: self, bus, op, sets_flags: op.sets_flags, next };
            let runs = !Self::IS_M33 || step.core.if_then == 0 || step.heed_if_then();
            let is_special = runs && !step.run();
            step.bus.now += if runs { op.cycles.into() } else { 1 };
            pc = step.next;
            self.lowest_stack = self.lowest_stack.min(self.registers[STACK_POINTER]);
            if let Some(tally) = &mut bus.tally {
                tally.count(bus.pc, 1, bus.now - start);
            }
            if is_special {
                if op.kind == Kind::Request {
                    break Request::decode(op.immediate as u16);
                }
                pc = op.end();
                code.forget();
                self.library.forget_code();
            }
            if bus.now >= bus.limit {
                break None;
            }
        };
        self.registers[PC] = pc;
        request
    }

    /// Returns the address of the next instruction.
    #[inline(never)]
    fn run_in_library(&mut self, bus: &mut Bus) -> u32 {
        self.registers[PC] = bus.pc;
        (*self.library.registers(), *self.library.status()) = (*self.registers(), self.status());
        self.library.step(bus);
        (*self.registers(), self.flags) =
            (*self.library.registers(), Flags::of(*self.library.status()));
        self.registers[PC]
    }
}

impl<C: Cpu> Step<'_, C> {
    const IS_M33: bool = Core::<C>::IS_M33;

    /// Advances the IT block, and tells whether this instruction runs.
    #[inline(always)]
    fn heed_if_then(&mut self) -> bool {
        let state = self.core.if_then;
        self.core.if_then = if state & 7 == 0 { 0 } else { state & 0xe0 | state << 1 & 0x1f };
        self.sets_flags &= self.op.length == 4 || self.op.result == DISCARD;
        self.core.flags.satisfy(state >> 4)
    }

    #[inline(always)]
    fn get(&self, register: u8) -> u32 {
        self.core.registers[usize::from(register)]
    }

    #[inline(always)]
    fn set(&mut self, register: u8, value: u32) {
        self.core.registers[usize::from(register)] = value;
    }

    /// `false` if it is for the caller to act on.
    #[inline(always)]
    fn run(&mut self) -> bool {
        let (op, old_carry) = (self.op, self.core.flags.carry);
        let (a, b) = (self.get(op.first), self.get(op.second).wrapping_add(op.immediate));
        let (b, carry) = match op.shift {
            Some(shift) if Self::IS_M33 => shift.apply(b, op.amount, old_carry),
            _ => (b, old_carry),
        };
        match op.kind {
            Kind::Other => self.next = self.core.run_in_library(self.bus),
            Kind::Nothing => {}
            Kind::And => self.logical((a & b, carry)),
            Kind::AndNot => self.logical((a & !b, carry)),
            Kind::Or => self.logical((a | b, carry)),
            Kind::OrNot => self.logical((a | !b, carry)),
            Kind::Xor => self.logical((a ^ b, carry)),
            Kind::Add => self.sum(a, b, false),
            Kind::AddCarry => self.sum(a, b, old_carry),
            Kind::Subtract => self.sum(a, !b, true),
            Kind::SubtractCarry => self.sum(a, !b, old_carry),
            Kind::SubtractFrom => self.sum(!a, b, true),
            Kind::ShiftLeft => self.logical(Shift::Left.apply(a, b as u8, carry)),
            Kind::ShiftRight => self.logical(Shift::Right.apply(a, b as u8, carry)),
            Kind::ShiftRightSigned => self.logical(Shift::RightSigned.apply(a, b as u8, carry)),
            Kind::Rotate => self.logical(Shift::Rotate.apply(a, b as u8, carry)),
            Kind::Multiply => {
                self.logical((self.get(op.third).wrapping_add(a.wrapping_mul(b)), carry))
            }
            Kind::MultiplySubtract => {
                self.set(op.result, self.get(op.third).wrapping_sub(a.wrapping_mul(b)));
            }
            Kind::MultiplyHalves => {
                let half = |word: u32, top: u8| i64::from((word >> (16 * top)) as i16);
                let product = half(a, op.amount >> 1) * half(b, op.amount & 1);
                let sum = product + i64::from(self.get(op.third) as i32);
                self.saturated(sum, (sum as i32).into());
            }
            Kind::MultiplyLong => self.long_product(u64::from(a) * u64::from(b)),
            Kind::MultiplyLongSigned => {
                self.long_product((i64::from(a as i32) * i64::from(b as i32)) as u64);
            }
            Kind::Divide => self.quotient(a.into(), b.into()),
            Kind::DivideSigned => self.quotient((a as i32).into(), (b as i32).into()),
            Kind::Extract => {
                self.set(op.result, self.get(op.third).wrapping_add(a << op.amount >> b))
            }
            Kind::ExtractSigned => {
                let field = (a as i32) << op.amount >> b;
                self.set(op.result, self.get(op.third).wrapping_add_signed(field));
            }
            Kind::Insert => self.set(op.result, self.get(op.result) & !b | a << op.amount & b),
            Kind::MoveTop => self.set(op.result, a & 0xffff | b),
            Kind::CountZeros => self.set(op.result, b.leading_zeros()),
            Kind::SwapBytes => self.set(op.result, b.swap_bytes()),
            Kind::Saturate => {
                let value = i64::from(b as i32);
                self.saturated(value, value.clamp(0, (1 << op.third) - 1));
            }
            Kind::SaturateSigned => {
                let (value, bound) = (i64::from(b as i32), 1 << (op.third - 1));
                self.saturated(value, value.clamp(-bound, bound - 1));
            }
            Kind::Load8 => self.load::<1>(a, b, |value| value),
            Kind::Load16 => self.load::<2>(a, b, |value| value),
            Kind::Load32 => self.load::<4>(a, b, |value| value),
            Kind::LoadSigned8 => self.load::<1>(a, b, |value| value as i8 as u32),
            Kind::LoadSigned16 => self.load::<2>(a, b, |value| value as i16 as u32),
            Kind::Store8 => self.store::<1>(a, b),
            Kind::Store16 => self.store::<2>(a, b),
            Kind::Store32 => self.store::<4>(a, b),
            Kind::LoadPair => self.pair::<true>(a, b),
            Kind::StorePair => self.pair::<false>(a, b),
            Kind::LoadMany => self.many::<true>(a, b),
            Kind::StoreMany => self.many::<false>(a, b),
            Kind::Jump => {
                self.set(op.result, op.end() | 1);
                self.exchange(b);
            }
            Kind::JumpComputed => self.jump(b),
            Kind::JumpIf => self.jump_if(self.core.flags.satisfy(op.third), b),
            Kind::JumpIfZero => self.jump_if(a == 0, b),
            Kind::JumpIfNotZero => self.jump_if(a != 0, b),
            Kind::JumpByTable => {
                let entry = a.wrapping_add(b).wrapping_add(self.get(op.third) << op.amount);
                let halfwords =
                    [Bus::read::<1>, Bus::read::<2>][usize::from(op.amount)](self.bus, entry);
                self.jump(self.next.wrapping_add(2 * halfwords));
            }
            Kind::IfThen => self.core.if_then = b as u8,
            Kind::Request | Kind::Synchronise => return false,
        }
        true
    }

    #[inline(always)]
    fn logical(&mut self, (result, carry): (u32, bool)) {
        self.set(self.op.result, result);
        if self.sets_flags {
            self.core.flags.set_logical(result, carry);
        }
    }

    #[inline(always)]
    fn sum(&mut self, a: u32, b: u32, carry: bool) {
        self.set(self.op.result, a.wrapping_add(b).wrapping_add(carry.into()));
        if self.sets_flags {
            self.core.flags.set_sum(a, b, carry);
        }
    }

    #[inline(always)]
    fn saturated(&mut self, exact: i64, result: i64) {
        self.set(self.op.result, result as u32);
        *self.core.library.status() |= if result == exact { 0 } else { SATURATED };
    }

    #[inline(always)]
    fn long_product(&mut self, product: u64) {
        let Op { result: high, third: low, amount: accumulates, .. } = *self.op;
        let old = u64::from(self.get(high)) << 32 | u64::from(self.get(low));
        let sum = product.wrapping_add(old * u64::from(accumulates));
        self.set(low, sum as u32);
        self.set(high, (sum >> 32) as u32);
    }

    #[inline(always)]
    fn quotient(&mut self, dividend: i64, divisor: i64) {
        self.set(self.op.result, dividend.checked_div(divisor).unwrap_or(0) as u32);
        let bits = 64 - dividend.unsigned_abs().leading_zeros();
        self.bus.now +=
            if divisor == 0 { 0 } else { u64::from(4 + bits.saturating_sub(20) * 7 / 11) };
    }

    #[inline(always)]
    fn check_alignment(&mut self, address: u32, bytes: usize) {
        if !address.is_multiple_of(bytes as u32) {
            self.bus.fail(Fault::HardFault);
        }
    }

    /// The address of a load or store, which this also writes back.
    #[inline(always)]
    fn address(&mut self, base: u32, offset: u32) -> u32 {
        let sum = base.wrapping_add(offset);
        if Self::IS_M33 && self.op.indexing != Indexing::Never {
            self.set(self.op.first, sum);
        }
        if Self::IS_M33 && self.op.indexing == Indexing::After { base } else { sum }
    }

    #[inline(always)]
    fn load<const BYTES: usize>(&mut self, base: u32, offset: u32, extend: impl Fn(u32) -> u32) {
        let address = self.address(base, offset);
        let value = extend(self.bus.read::<BYTES>(address));
        self.set(self.op.result, value);
        if !Self::IS_M33 {
            self.check_alignment(address, BYTES);
            self.credit_io_port(address);
        } else if BYTES == 4 && usize::from(self.op.result) == PC {
            self.exchange(value);
        }
    }

    #[inline(always)]
    fn store<const BYTES: usize>(&mut self, base: u32, offset: u32) {
        let value = self.get(self.op.result);
        let address = self.address(base, offset);
        self.check_alignment(address, if Self::IS_M33 { 1 } else { BYTES });
        self.bus.write::<BYTES>(address, value);
        self.credit_io_port(address);
    }

    /// One SIO register takes one cycle and not two, but for a Cortex-M33's load.
    #[inline(always)]
    fn credit_io_port(&mut self, address: u32) {
        self.bus.now = self.bus.now.wrapping_sub((address >> 28 == 0xd).into());
    }

    #[inline(always)]
    fn move_word<const LOADS: bool>(&mut self, register: u8, address: u32) {
        if LOADS {
            let value = self.bus.read::<4>(address);
            self.set(register, value);
        } else {
            self.bus.write::<4>(address, self.get(register));
        }
    }

    #[inline(always)]
    fn pair<const LOADS: bool>(&mut self, base: u32, offset: u32) {
        let address = self.address(base, offset);
        self.check_alignment(address, 4);
        self.move_word::<LOADS>(self.op.result, address);
        self.move_word::<LOADS>(self.op.third, address.wrapping_add(4));
    }

    #[inline(always)]
    fn many<const LOADS: bool>(&mut self, base: u32, list: u32) {
        let lowest = base.wrapping_sub(self.op.amount.into());
        self.check_alignment(lowest, 4);
        let mut address = lowest;
        for register in set_bits(list) {
            self.move_word::<LOADS>(register as u8, address);
            address = address.wrapping_add(4);
        }
        self.set(self.op.result, if self.op.amount == 0 { address } else { lowest });
        if LOADS && bit(list, PC as u32) {
            self.exchange(self.core.registers[PC]);
        }
    }

    /// A jump to an even address would leave Thumb state, which these cores cannot do.
    #[inline(always)]
    fn exchange(&mut self, target: u32) {
        self.check_alignment(!target, 2);
        self.jump(target);
    }

    #[inline(always)]
    fn jump_if(&mut self, condition: bool, target: u32) {
        if condition {
            self.bus.now += u64::from(self.op.amount);
            self.jump(target);
        }
    }

    #[inline(always)]
    fn jump(&mut self, target: u32) {
        let target = target & !1;
        // `rp2350-emu` charges a cycle for landing in SRAM bank 2 or 6, also where it is flash.
        let is_slow = target & 0x8_000c == 8 && target.wrapping_sub(self.next) > 2;
        self.bus.now += u64::from(Self::IS_M33 && is_slow);
        self.next = target;
    }
}
