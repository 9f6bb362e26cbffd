//! Execute-in-place: the cache that the cores share, and the one bus to the flash behind it.

use std::ops::Range;

use crate::Chip;

const SETS: usize = 1024;

/// 16 KiB in two ways of 8-byte lines. The RP2350 evicts at random, and the RP2040 the older line.
pub struct Cache {
    chip: Chip,
    /// Each way holds a line's number above one valid bit per word. The newer way is first.
    sets: Box<[[u32; 2]; SETS]>,
    random: fastrand::Rng,
}

impl Cache {
    pub fn new(chip: Chip) -> Self {
        Self { chip, sets: Box::new([[0; 2]; SETS]), random: fastrand::Rng::with_seed(1) }
    }

    /// Bytes that a miss fetches.
    pub fn fill_bytes(&self) -> u32 {
        self.chip.pick(4, 8)
    }

    /// Whether the word at `offset` in flash was there. It is afterwards.
    #[inline]
    pub fn access(&mut self, offset: u32) -> bool {
        let line = offset >> 3;
        let set = &mut self.sets[line as usize % SETS];
        if set[1] >> 2 == line && set[0] >> 2 != line {
            set.swap(0, 1);
        } else if set[0] >> 2 != line {
            let kept = usize::from(self.chip == Chip::Rp2350 && self.random.bool());
            *set = [line << 2, set[kept]];
        }
        let wanted = self.chip.pick(1 << (offset >> 2 & 1), 3);
        let hit = set[0] & wanted != 0;
        set[0] |= wanted;
        hit
    }
}

/// Who has the flash bus, and when.
#[derive(Default)]
pub struct Arbiter {
    latest: Range<u64>,
    /// The core that waits for the latest transfer, and its address. `None` is the DMA.
    owner: Option<(usize, u32)>,
    earlier_end: u64,
    /// Cycles by which the other core's transfer has been put back since this was last taken.
    pub displaced: u64,
}

impl Arbiter {
    /// Cycles since the bus was last in use.
    pub fn pause(&self, now: u64) -> u64 {
        now.saturating_sub(self.latest.end)
    }

    /// Books the bus for `cycles` from `now` or as soon after as it is free, and returns the end.
    pub fn book(&mut self, owner: Option<(usize, u32)>, now: u64, cycles: u32) -> u64 {
        let cycles = u64::from(cycles);
        let start = now.max(self.earlier_end);
        if let (Some((core, _)), Some((other, _))) = (owner, self.owner)
            && core != other
            && start < self.latest.start
        {
            // The other core was emulated first, but asked later, so it is the one to wait.
            self.earlier_end = start + cycles;
            let delay = self.earlier_end.saturating_sub(self.latest.start);
            self.latest = self.latest.start + delay..self.latest.end + delay;
            self.displaced += delay;
            return self.earlier_end;
        }
        let start = now.max(self.latest.end);
        (self.earlier_end, self.latest, self.owner) =
            (self.latest.end, start..start + cycles, owner);
        self.latest.end
    }

    /// When a cache hit at `now` is served: a core's miss holds up the port that it came through.
    /// The RP2040 has one port, and the RP2350 one for even lines and one for odd.
    #[inline]
    pub fn hit_served_at(&self, chip: Chip, address: u32, now: u64) -> u64 {
        let same_port = |(_, missed): (usize, u32)| (missed ^ address) & chip.pick(0, 8) == 0;
        let blocked = self.latest.contains(&now) && self.owner.is_some_and(same_port);
        if blocked { self.latest.end } else { now }
    }
}
