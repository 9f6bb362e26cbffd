//! The scheduler: two cores and the devices, kept in step.

use std::time::Duration;

use crate::bus::Bus;
use crate::bus::memory::MAX_FLASH_BYTES;
use crate::cpu::{Code, Cpu, M0Plus, M33};
use crate::devices::mailbox::{Launch, SecondCore};
use crate::log::Log;
use crate::processor::{Processor, State};
use crate::profile::Tally;
use crate::{Board, Chip, Counters, Error, Profile, panel};

/// How many cycles a core may run ahead of the other while it uses only RAM and the SIO.
const MAX_LEAD: u64 = 32;

enum Processors {
    M0Plus(Box<[Processor<M0Plus>; 2]>),
    M33(Box<[Processor<M33>; 2]>),
}

/// Evaluates `$body` with `$pair` as the two processors, of whichever type they are.
macro_rules! with_pair {
    ($processors:expr, $pair:ident => $body:expr) => {
        match $processors {
            Processors::M0Plus($pair) => $body,
            Processors::M33($pair) => $body,
        }
    };
}

pub struct Machine {
    pub bus: Box<Bus>,
    pub log: Log,
    processors: Processors,
    code: Code,
}

impl Machine {
    pub fn new(board: &Board, flash: &[u8]) -> Result<Self, Error> {
        panel::check(&board.panel)?;
        if flash.len() > MAX_FLASH_BYTES as usize {
            return Err(Error::Image("it is larger than 16 MiB"));
        }
        let processors = match board.chip {
            Chip::Rp2040 => Processors::M0Plus(Box::new([Processor::new(), Processor::new()])),
            Chip::Rp2350 => Processors::M33(Box::new([Processor::new(), Processor::new()])),
        };
        Ok(Self {
            bus: Box::new(Bus::new(board, flash)),
            log: Log::default(),
            processors,
            code: Code::new(),
        })
    }

    /// Starts core 0.
    pub fn launch(&mut self, launch: Launch) {
        with_pair!(&mut self.processors, pair => pair[0].launch(launch, &mut self.bus.nvics[0], 0));
    }

    /// Core 0's registers.
    pub fn registers(&mut self) -> &mut [u32; 16] {
        with_pair!(&mut self.processors, pair => pair[0].cpu.registers())
    }

    /// Measures core 0's stack from `top`, and forgets the code that it has run.
    pub fn restart(&mut self, top: u32) {
        with_pair!(&mut self.processors, pair => {
            pair[0].move_stack(top);
            pair[0].cpu.library.forget_code();
        });
        self.code.forget();
    }

    /// Runs until the panel has a frame, or until `deadline` or a little after.
    pub fn run_until(&mut self, deadline: Duration) -> Result<(), Error> {
        let deadline = u64::try_from(deadline.as_nanos()).unwrap_or(u64::MAX);
        while self.bus.nanoseconds() < deadline && !self.bus.panel.has_frame() {
            self.run_to_next_event()?;
        }
        Ok(())
    }

    /// Runs the cores up to the devices' next event, and then the devices.
    pub fn run_to_next_event(&mut self) -> Result<(), Error> {
        let bus = &mut *self.bus;
        with_pair!(&mut self.processors, pair => run_to_next_event(pair, bus, &mut self.code));
        self.log.drain(&mut bus.memory);
        bus.fault
            .take()
            .map_or(Ok(()), |fault| Err(Error::Fault { core: bus.core, pc: bus.pc, fault }))
    }

    pub fn time(&self) -> Duration {
        Duration::from_nanos(self.bus.nanoseconds())
    }

    pub fn timeout(&self, limit: Duration) -> Error {
        let pcs = with_pair!(&self.processors, pair => [pair[0].pc, pair[1].pc]);
        Error::Timeout { limit, pcs, pixels: self.bus.panel.covered() }
    }

    pub fn counters(&self) -> Counters {
        with_pair!(&self.processors, pair => Counters {
            cycles: self.bus.device_time,
            busy_cycles: pair.each_ref().map(|processor| processor.busy_cycles),
            flash_stall_cycles: pair.each_ref().map(|processor| processor.flash_stall_cycles),
            wire_wait_cycles: pair.each_ref().map(|processor| processor.wire_wait_cycles),
            flash_misses: self.bus.flash_misses,
            bank_conflicts: self.bus.banks.conflicts,
            stack_bytes: pair.each_ref().map(Processor::stack_bytes),
        })
    }

    pub fn start_profile(&mut self) {
        self.take_profile();
        self.bus.tally = Some(Tally::new());
    }

    pub fn take_profile(&mut self) -> Profile {
        with_pair!(&mut self.processors, pair => for processor in pair.iter_mut() {
            processor.sleep_until(self.bus.device_time, self.bus.tally.as_mut());
        });
        self.bus.tally.take().map(Tally::into_profile).unwrap_or_default()
    }
}

/// Gives turns to the core that is behind. Returns early on a fault.
fn run_to_next_event<C: Cpu>(pair: &mut [Processor<C>; 2], bus: &mut Bus, code: &mut Code) {
    while bus.fault.is_none() {
        let times = pair
            .each_ref()
            .map(|core| if core.state == State::Running { core.time } else { u64::MAX });
        let core = usize::from(times[1] < times[0]);
        if times[core] >= bus.next_event {
            if bus.is_sending() {
                pair.iter_mut().for_each(|processor| processor.wait_for_wire(bus));
            }
            if let Err(fault) = bus.service(bus.next_event) {
                bus.fail(fault);
            }
            power_second_core(&mut pair[1], bus);
            return wake(pair, bus, bus.device_time);
        }
        (bus.core, bus.other_core_time) = (core, times[core ^ 1]);
        bus.limit = bus.next_event.min(bus.other_core_time.saturating_add(MAX_LEAD));
        pair[core].take_turn(bus, code);
        if bus.arbiter.displaced != 0 {
            pair[core ^ 1].delay(std::mem::take(&mut bus.arbiter.displaced), bus.tally.as_mut());
        }
        wake(pair, bus, bus.now);
    }
}

#[inline]
fn wake<C: Cpu>(pair: &mut [Processor<C>; 2], bus: &mut Bus, now: u64) {
    for (processor, nvic) in pair.iter_mut().zip(&mut bus.nvics) {
        processor.wake_if_due(nvic, now, bus.tally.as_mut());
    }
}

fn power_second_core<C: Cpu>(processor: &mut Processor<C>, bus: &mut Bus) {
    match bus.mailbox.second_core {
        SecondCore::Off | SecondCore::Listening(_) => processor.state = State::Off,
        SecondCore::Launching(launch) => {
            processor.launch(launch, &mut bus.nvics[1], bus.now);
            bus.mailbox.second_core = SecondCore::Running;
        }
        SecondCore::Running => {}
    }
}
