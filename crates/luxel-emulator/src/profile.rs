//! Where the cycles go: in all, by function and by instruction.

use std::collections::{BTreeMap, HashMap};
use std::fmt::{self, Write};
use std::ops::{AddAssign, Range};

use crate::Program;
use crate::bus::memory::{FLASH, MAX_FLASH_BYTES, RAM};

/// Running totals for the whole board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counters {
    /// Cycles of the system clock.
    pub cycles: u64,
    /// Cycles in which each core was not asleep.
    pub busy_cycles: [u64; 2],
    /// Those of the busy cycles in which each core waited for flash.
    pub flash_stall_cycles: [u64; 2],
    /// Cycles in which each core was asleep while the panel's SPI block was sending.
    pub wire_wait_cycles: [u64; 2],
    /// The cores' cache misses and uncached reads.
    pub flash_misses: u64,
    /// Cycles lost because both cores wanted one SRAM bank.
    pub bank_conflicts: u64,
    /// The deepest that each core's stack has been.
    pub stack_bytes: [u32; 2],
}

impl Counters {
    /// What was added after `earlier`. The stack depths stay the deepest ever.
    pub fn since(&self, earlier: &Self) -> Self {
        let each = |now: [u64; 2], then: [u64; 2]| [now[0] - then[0], now[1] - then[1]];
        Self {
            cycles: self.cycles - earlier.cycles,
            busy_cycles: each(self.busy_cycles, earlier.busy_cycles),
            flash_stall_cycles: each(self.flash_stall_cycles, earlier.flash_stall_cycles),
            wire_wait_cycles: each(self.wire_wait_cycles, earlier.wire_wait_cycles),
            flash_misses: self.flash_misses - earlier.flash_misses,
            bank_conflicts: self.bank_conflicts - earlier.bank_conflicts,
            stack_bytes: self.stack_bytes,
        }
    }
}

/// What an instruction or a function cost, on both cores together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cost {
    /// Times that it ran. For a function, times that its first instruction did.
    pub runs: u64,
    /// Busy cycles, stalls included and callees not.
    pub cycles: u64,
    /// Those of the cycles spent waiting for flash.
    pub flash_stall_cycles: u64,
    /// Its cache misses and uncached reads, of code or of data.
    pub flash_misses: u64,
    /// Cycles asleep in its `WFE` or `WFI`.
    pub sleep_cycles: u64,
}

impl AddAssign for Cost {
    fn add_assign(&mut self, other: Self) {
        self.runs += other.runs;
        self.cycles += other.cycles;
        self.flash_stall_cycles += other.flash_stall_cycles;
        self.flash_misses += other.flash_misses;
        self.sleep_cycles += other.sleep_cycles;
    }
}

/// One row of a profile.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FunctionCost {
    /// The function's demangled name.
    pub name: String,
    /// See [`Symbol::linker_name`](crate::Symbol::linker_name).
    pub linker_name: String,
    /// Its length in bytes.
    pub size: u32,
    /// Whether it runs from RAM and not from flash.
    pub in_ram: bool,
    /// What it cost.
    pub cost: Cost,
}

/// The cost of every instruction that ran. It displays as one line an address, which the
/// repository's `tools/annotate` lays beside the disassembly.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Profile {
    sites: BTreeMap<u32, Cost>,
    /// By offset into flash.
    misses: BTreeMap<u32, u64>,
}

impl Profile {
    /// Each instruction's address and cost, in order of address.
    pub fn sites(&self) -> impl Iterator<Item = (u32, Cost)> {
        self.sites.iter().map(|(&address, &cost)| (address, cost))
    }

    /// The cores' misses on these offsets into flash.
    pub fn misses_in(&self, offsets: Range<u32>) -> u64 {
        self.misses.range(offsets).map(|(_, count)| count).sum()
    }

    /// Each function's cost, the busiest first.
    pub fn functions(&self, program: &Program) -> Vec<FunctionCost> {
        let mut rows = BTreeMap::new();
        for (address, cost) in self.sites() {
            let function = program.function_at(address);
            let start = function.map(|function| function.address);
            let row = rows.entry(start).or_insert_with(|| FunctionCost {
                name: function.map_or("(no symbol)", |function| &function.name).into(),
                linker_name: function.map_or_default(|function| function.linker_name.clone()),
                size: function.map_or(0, |function| function.size),
                in_ram: address >= RAM,
                cost: Cost::default(),
            });
            row.cost += Cost { runs: if start == Some(address) { cost.runs } else { 0 }, ..cost };
        }
        let mut rows: Vec<_> = rows.into_values().collect();
        rows.sort_by_key(|row| std::cmp::Reverse(row.cost.cycles));
        rows
    }

    /// A table of the `rows` busiest functions.
    pub fn report(&self, program: &Program, rows: usize) -> String {
        let functions = self.functions(program);
        let total: u64 = functions.iter().map(|row| row.cost.cycles).sum();
        let mut text = String::from(
            " share      cycles  flash stalls   misses     calls  bytes  in     function\n",
        );
        for FunctionCost { name, size, in_ram, cost, .. } in functions.iter().take(rows) {
            let Cost { runs, cycles, flash_stall_cycles: stalls, flash_misses: misses, .. } = cost;
            let share = 100.0 * *cycles as f64 / total.max(1) as f64;
            let place = if *in_ram { "RAM" } else { "flash" };
            writeln!(
                text,
                "{share:5.1}% {cycles:11} {stalls:13} {misses:8} {runs:9} {size:6}  {place:5}  {name}"
            )
            .expect("a string takes any text");
        }
        text
    }
}

impl AddAssign for Profile {
    fn add_assign(&mut self, other: Self) {
        for (address, cost) in other.sites {
            *self.sites.entry(address).or_default() += cost;
        }
        for (offset, count) in other.misses {
            *self.misses.entry(offset).or_default() += count;
        }
    }
}

impl fmt::Display for Profile {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        writeln!(formatter, " address        runs      cycles flash stalls")?;
        self.sites.iter().try_for_each(
            |(address, Cost { runs, cycles, flash_stall_cycles, .. })| {
                writeln!(formatter, "{address:08x}: {runs:10} {cycles:11} {flash_stall_cycles:12}")
            },
        )
    }
}

/// Halfwords of code whose costs are allocated together.
const PAGE: usize = 256;
/// Pages of flash, and then as many of RAM. Code past them is counted with the code a multiple of
/// 1 MiB below it.
const PAGES: usize = (1 << 19) / PAGE;

/// A profile while it is being counted.
pub(crate) struct Tally {
    pages: Box<[Option<Box<[Cost; PAGE]>>; 2 * PAGES]>,
    misses: HashMap<u32, u64>,
}

impl Tally {
    pub fn new() -> Self {
        Self { pages: Box::new([const { None }; _]), misses: HashMap::new() }
    }

    #[inline(always)]
    pub fn site(&mut self, pc: u32) -> &mut Cost {
        #[cold]
        fn new_page() -> Box<[Cost; PAGE]> {
            Box::new([Cost::default(); PAGE])
        }
        let halfword = pc as usize / 2;
        let page = &mut self.pages[halfword / PAGE % PAGES + usize::from(pc >= RAM) * PAGES];
        &mut page.get_or_insert_with(new_page)[halfword % PAGE]
    }

    #[inline(always)]
    pub fn count(&mut self, pc: u32, runs: u64, cycles: u64) {
        // Returns from interrupts and to the host stop at addresses that hold no code.
        if cycles != 0 {
            let site = self.site(pc);
            site.runs += runs;
            site.cycles += cycles;
        }
    }

    pub fn miss(&mut self, pc: u32, address: u32) {
        self.site(pc).flash_misses += 1;
        *self.misses.entry(address % MAX_FLASH_BYTES).or_default() += 1;
    }

    pub fn into_profile(self) -> Profile {
        let starts = [FLASH, RAM].into_iter().flat_map(|at| (at..).step_by(2 * PAGE).take(PAGES));
        let pages =
            starts.zip(&*self.pages).filter_map(|(start, page)| Some((start, **page.as_ref()?)));
        let sites = pages.flat_map(|(start, costs)| (start..).step_by(2).zip(costs));
        Profile {
            sites: sites.filter(|(_, cost)| *cost != Cost::default()).collect(),
            misses: self.misses.into_iter().collect(),
        }
    }
}
