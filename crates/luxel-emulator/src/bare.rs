//! One core with no wait states, for benchmarks and for tests of single functions.

use crate::bus::memory::{MAX_RAM_BYTES, RAM};
use crate::cpu::{LINK, PC, STACK_POINTER};
use crate::devices::mailbox::Launch;
use crate::machine::Machine;
use crate::processor::HOST_RETURN;
use crate::{Board, Chip, Error, Fault, Panel, Profile, Program};

/// No call or run between markers may take more cycles than this.
const MAX_CYCLES: u64 = 2_000_000_000;

/// Where a [`BareCore`] stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stop {
    /// The number of the `BKPT` that it met, or `None` if the function returned.
    pub marker: Option<u8>,
    /// Cycles since the call or the last marker. Markers cost none.
    pub cycles: u64,
    /// R0 to R3. A function's result is in the first.
    pub registers: [u32; 4],
    /// Bytes of stack in use.
    pub stack_bytes: u32,
}

/// One core of a chip, with its SIO, free flash and 2 MiB of RAM.
pub struct BareCore {
    machine: Machine,
}

impl BareCore {
    /// The end of RAM, and the top of the stack.
    pub const STACK_TOP: u32 = RAM + MAX_RAM_BYTES;

    /// A core with nothing in its memory.
    pub fn new(chip: Chip) -> Self {
        Self::with_flash(chip, &[]).expect("empty flash fits")
    }

    /// A core with `program` in its memory, initialised statics and code in RAM included.
    pub fn load(chip: Chip, program: &Program) -> Result<Self, Error> {
        let mut core = Self::with_flash(chip, program.flash_image())?;
        program.ram.iter().try_for_each(|(address, bytes)| core.write(*address, bytes))?;
        Ok(core)
    }

    fn with_flash(chip: Chip, flash: &[u8]) -> Result<Self, Error> {
        let mut machine = Machine::new(&Board::new(chip, Panel::PICO_DISPLAY_2), flash)?;
        machine.bus.flash_waits = false;
        machine.bus.memory.ram_bytes = MAX_RAM_BYTES;
        machine.bus.memory.write(RAM, &vec![0; MAX_RAM_BYTES as usize])?;
        machine.launch(Launch { vector_table: 0, stack: Self::STACK_TOP, entry: HOST_RETURN });
        Ok(Self { machine })
    }

    /// Calls the function at `address` on a fresh stack, and runs until it returns or meets a marker.
    ///
    /// # Panics
    /// If there are more than four arguments.
    pub fn call(&mut self, address: u32, arguments: &[u32]) -> Result<Stop, Error> {
        self.machine.restart(Self::STACK_TOP);
        let registers = self.machine.registers();
        registers[..4][..arguments.len()].copy_from_slice(arguments);
        (registers[LINK], registers[PC]) = (HOST_RETURN | 1, address & !1);
        self.resume()
    }

    /// Runs on from a marker, to the next one or to the function's return.
    pub fn resume(&mut self) -> Result<Stop, Error> {
        let (start, started) = (self.machine.counters(), self.machine.time());
        let marker = loop {
            match self.machine.run_to_next_event() {
                Ok(()) if self.machine.bus.device_time < start.cycles + MAX_CYCLES => {}
                Ok(()) => return Err(self.machine.timeout(self.machine.time() - started)),
                Err(Error::Fault { fault: Fault::Breakpoint(number), .. }) => break Some(number),
                Err(Error::Fault { pc: HOST_RETURN, .. }) => break None,
                Err(error) => return Err(error),
            }
        };
        let cycles = self.machine.counters().since(&start).busy_cycles[0];
        let registers = std::array::from_fn(|index| self.machine.registers()[index]);
        let stack_bytes = Self::STACK_TOP.wrapping_sub(self.machine.registers()[STACK_POINTER]);
        Ok(Stop { marker, cycles, registers, stack_bytes })
    }

    /// The deepest that the stack has been since the last call began.
    pub fn stack_bytes(&self) -> u32 {
        self.machine.counters().stack_bytes[0]
    }

    /// Bytes of RAM or flash.
    pub fn read(&self, address: u32, length: usize) -> Result<&[u8], Error> {
        self.machine.bus.memory.bytes(address, length)
    }

    /// Puts bytes in RAM.
    pub fn write(&mut self, address: u32, bytes: &[u8]) -> Result<(), Error> {
        self.machine.bus.memory.write(address, bytes)
    }

    /// Starts counting cycles by address, from zero.
    pub fn start_profile(&mut self) {
        self.machine.start_profile();
    }

    /// Stops counting, and returns what was counted.
    pub fn take_profile(&mut self) -> Profile {
        self.machine.take_profile()
    }
}
