//! The interpolators of an RP2040 or RP2350. RP2040 datasheet, section 2.3.1.6.
//!
//! Each loop that uses them sets them up, and none leaves anything there.

/// The address of the first. The second follows it.
pub(crate) const INTERPOLATORS: u32 = 0xd000_0080;

/// The bits of a lane's control register: each read steps it, and it yields `input >> shift`
/// within the bits `low..=high`.
pub(crate) const fn control(shift: u32, low: u32, high: u32) -> u32 {
    const ADD_RAW: u32 = 1 << 18;
    ADD_RAW + (high << 10) + (low << 5) + shift
}

/// Whether the core beside them is a Cortex-M33. A Cortex-M0+ has no atomics.
pub(crate) const IS_M33: bool = cfg!(target_has_atomic = "32");
