//! The RP2350's core, with `rp2350-emu`'s own cycle counts.

use std::sync::Arc;

use rp2350_emu::CortexM33;
use rp2350_emu::core::CoreBus;
use rp2350_emu::threaded::CoreAtomics;

use super::mend::{self, Repair, Reservation};
use super::{Cpu, ENTERING_EXCEPTION, is_wide};
use crate::bus::Bus;
use crate::{Chip, Fault};

const FLOATING_POINT_ACTIVE: u32 = 1 << 2;

pub struct M33 {
    core: CortexM33,
    side: Side,
    reservation: Reservation,
    /// The interrupted code's floating-point registers, FPSCR and CONTROL.
    interrupted: ([f32; 32], u32, u32),
}

/// What the core keeps on its bus.
#[derive(Default)]
struct Side {
    atomics: Arc<CoreAtomics>,
    wait_states: u32,
}

impl Cpu for M33 {
    const CHIP: Chip = Chip::Rp2350;
    const INTERRUPT_CYCLES: u64 = 12;

    fn new() -> Self {
        let side = Side::default();
        let core = CortexM33::new(0, Arc::clone(&side.atomics));
        Self { core, side, reservation: None, interrupted: ([0.0; 32], 0, 0) }
    }

    /// Where the core cannot be trusted with an instruction, it sees a `NOP`.
    fn step(&mut self, bus: &mut Bus) {
        let (before, instruction) = (self.core.cycles(), bus.memory.peek(bus.pc).rotate_left(16));
        self.core.step_no_atomics(&mut Port { bus, side: &mut self.side });
        bus.now += self.core.cycles() - before;
        if is_wide((instruction >> 16) as u16) {
            match mend::diagnose(instruction) {
                Repair::Execute(operation) => {
                    operation.execute(instruction, &mut self.core.regs, &mut self.reservation, bus);
                }
                Repair::Refuse => bus.fail(Fault::Instruction(instruction)),
                Repair::None | Repair::Replace(_) => {}
            }
        }
    }

    #[inline(always)]
    fn registers(&mut self) -> &mut [u32; 16] {
        &mut self.core.regs.r
    }

    fn status(&mut self) -> &mut u32 {
        &mut self.core.regs.xpsr
    }

    fn masks_interrupts(&self) -> bool {
        self.core.regs.primask | self.core.regs.faultmask != 0
    }

    fn save_extra_context(&mut self) -> u32 {
        let registers = &self.core.regs;
        self.interrupted = (registers.s, registers.fpscr, registers.control);
        self.reservation = None;
        if registers.control & FLOATING_POINT_ACTIVE != 0 { 72 } else { 0 }
    }

    fn restore_extra_context(&mut self) {
        let registers = &mut self.core.regs;
        (registers.s, registers.fpscr, registers.control) = self.interrupted;
        self.reservation = None;
    }

    #[inline(always)]
    fn stack_limit(&self) -> u32 {
        self.core.regs.msplim
    }

    fn forget_code(&mut self) {
        self.core.invalidate_decode_cache_all();
    }
}

/// The bus as the core wants it.
struct Port<'a> {
    bus: &'a mut Bus,
    side: &'a mut Side,
}

impl Port<'_> {
    /// The halfword at `address` of the instruction that the core is to run in place of the real one.
    #[cold]
    fn mended_halfword(&self, address: u32) -> u16 {
        const WIDE_NOP: u32 = 0xf3af_8000;
        let pc = self.bus.pc;
        let instruction = self.bus.memory.peek(pc).rotate_left(16);
        let mended = match mend::diagnose(instruction) {
            Repair::None => instruction,
            Repair::Replace(equivalent) => equivalent,
            Repair::Execute(_) | Repair::Refuse => WIDE_NOP,
        };
        (if address == pc { mended >> 16 } else { mended }) as u16
    }
}

impl CoreBus for Port<'_> {
    #[inline(always)]
    fn read8(&mut self, address: u32, _: u8) -> u8 {
        self.bus.read::<1>(address) as u8
    }

    #[inline(always)]
    fn read16(&mut self, address: u32, _: u8) -> u16 {
        if self.bus.is_instruction(address) {
            return self.mended_halfword(address);
        }
        self.bus.read::<2>(address) as u16
    }

    #[inline(always)]
    fn read32(&mut self, address: u32, _: u8) -> u32 {
        self.bus.read::<4>(address)
    }

    #[inline(always)]
    fn write8(&mut self, address: u32, value: u8, _: u8) {
        self.bus.write::<1>(address, value.into());
    }

    #[inline(always)]
    fn write16(&mut self, address: u32, value: u16, _: u8) {
        self.bus.write::<2>(address, value.into());
    }

    #[inline(always)]
    fn write32(&mut self, address: u32, value: u32, _: u8) {
        self.bus.write::<4>(address, value);
    }

    #[inline(always)]
    fn set_active_pc(&mut self, pc: u32, _: u8) {
        if pc == ENTERING_EXCEPTION {
            self.bus.fail(Fault::HardFault);
        }
    }

    #[inline(always)]
    fn mmio_trace_enabled(&self) -> bool {
        true
    }

    /// The core has its own interpolators, which are wrong, and its own interrupt controller.
    fn emit_mmio_trace(&mut self, _: char, _: u32, _: u32, _: u32, _: u8) {
        self.bus.fail(Fault::Instruction(self.bus.memory.peek(self.bus.pc).rotate_left(16)));
    }

    fn atomics(&self) -> &Arc<CoreAtomics> {
        &self.side.atomics
    }

    #[inline(always)]
    fn add_extra_wait_states(&mut self, cycles: u32) {
        self.side.wait_states += cycles;
    }

    #[inline(always)]
    fn extra_wait_states(&self) -> u32 {
        self.side.wait_states
    }

    #[inline(always)]
    fn take_extra_wait_states(&mut self) -> u32 {
        std::mem::take(&mut self.side.wait_states)
    }

    #[inline(always)]
    fn reset_extra_wait_states(&mut self) {
        self.side.wait_states = 0;
    }

    /// Every instruction seems to follow the last, since the interpreter charges for jumps.
    #[inline(always)]
    fn last_fetch_addr(&self) -> u32 {
        self.bus.pc.wrapping_sub(2)
    }

    // The GPIO methods serve a coprocessor whose instructions `mend` refuses.
    unused_methods! {
        fn bus_fault(&self, _: u8) -> bool;
        fn bus_fault_addr(&self, _: u8) -> u32;
        fn clear_bus_fault(&mut self, _: u8);
        fn set_last_fetch_addr(&mut self, _: u32);
        fn set_burst_mode(&mut self, _: bool);
        fn gpio_read_in(&self) -> u32;
        fn gpio_read_out(&self) -> u32;
        fn gpio_write_out(&mut self, _: u32);
        fn gpio_set_out(&mut self, _: u32);
        fn gpio_clear_out(&mut self, _: u32);
        fn gpio_xor_out(&mut self, _: u32);
        fn gpio_read_oe(&self) -> u32;
        fn gpio_write_oe(&mut self, _: u32);
        fn gpio_set_oe(&mut self, _: u32);
        fn gpio_clear_oe(&mut self, _: u32);
        fn gpio_xor_oe(&mut self, _: u32);
    }
}
