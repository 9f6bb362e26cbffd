//! The processor cores.
//!
//! An interpreter runs the common instructions from a cache of decoded ones. It leaves the others,
//! such as floating point, to the cores of `rp2040-emu` and `rp2350-emu`, whose faults are mended
//! from outside, and is tested against them. Sleep, events and interrupts belong to the scheduler.

/// Implements the methods of a core's bus trait that this emulator has no use for.
macro_rules! unused_methods {
    ($(fn $name:ident $parameters:tt $(-> $result:ty)?;)*) => {
        $(#[inline(always)] fn $name $parameters $(-> $result)? { Default::default() })*
    };
}

mod flags;
mod interpreter;
mod m0plus;
mod m33;
mod mend;
mod narrow;
mod op;
#[cfg(test)]
mod tests;
mod wide;

pub use interpreter::Core;
pub use m0plus::M0Plus;
pub use m33::M33;
pub use op::Code;

use crate::Chip;
use crate::bus::Bus;

/// What both cores pass to `set_active_pc` as they take an exception, which can only be a fault.
const ENTERING_EXCEPTION: u32 = 0xffff_fffe;

pub const STACK_POINTER: usize = 13;
pub const LINK: usize = 14;
pub const PC: usize = 15;

/// Whether this is the first halfword of a 32-bit instruction.
#[inline(always)]
pub const fn is_wide(opcode: u16) -> bool {
    opcode >= 0xe800
}

/// An instruction that concerns the scheduler.
#[derive(Clone, Copy, PartialEq)]
pub enum Request {
    WaitForEvent,
    WaitForInterrupt,
    SendEvent,
    Breakpoint(u8),
}

impl Request {
    fn decode(opcode: u16) -> Option<Self> {
        match opcode {
            0xbe00..=0xbeff => Some(Self::Breakpoint(opcode as u8)),
            0xbf20 => Some(Self::WaitForEvent),
            0xbf30 => Some(Self::WaitForInterrupt),
            0xbf40 => Some(Self::SendEvent),
            _ => None,
        }
    }
}

/// A library's core.
pub trait Cpu {
    const CHIP: Chip;
    /// Cycles to enter an interrupt handler. Leaving it is charged the same.
    const INTERRUPT_CYCLES: u64;

    fn new() -> Self;

    /// Runs the instruction at `bus.pc`, and adds its cycles to `bus.now`.
    fn step(&mut self, bus: &mut Bus);

    fn registers(&mut self) -> &mut [u32; 16];

    /// The xPSR.
    fn status(&mut self) -> &mut u32;

    /// Whether PRIMASK holds interrupts back.
    fn masks_interrupts(&self) -> bool;

    /// Saves what an interrupt must keep besides the eight usual words, and returns its bytes.
    fn save_extra_context(&mut self) -> u32 {
        0
    }

    fn restore_extra_context(&mut self) {}

    /// MSPLIM.
    fn stack_limit(&self) -> u32 {
        0
    }

    /// Forgets decoded instructions, after the host has changed memory.
    fn forget_code(&mut self);
}
