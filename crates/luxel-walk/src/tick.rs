//! The time that one frame moves things by.

use luxel_collide::Body;
use luxel_math::fixed::traits::FixedSigned;
use luxel_math::{Ratio, Seconds, scale};

/// A frame's time, cut short after a stall so that nothing leaps.
#[derive(Clone, Copy)]
pub struct Tick(pub Ratio);

impl Tick {
    pub fn new(elapsed: Seconds) -> Self {
        Self(Ratio::saturating_from_num(elapsed).min(Body::LONGEST_ADVANCE))
    }

    pub fn seconds(self) -> Seconds {
        Seconds::wrapping_from_num(self.0)
    }

    /// What a rate for each second comes to.
    pub fn of<T: FixedSigned<Bits = i32>>(self, rate: T) -> T {
        T::from_bits(scale(rate.to_bits(), self.0))
    }

    /// Closes the gap to `target` at `pace` times its size a second, which must be at most ten.
    pub fn ease<T: FixedSigned<Bits = i32>>(self, value: T, target: T, pace: i32) -> T {
        let gap = (target - value).abs();
        let step = gap.min(self.of(gap * pace) + T::DELTA);
        if target < value { value - step } else { value + step }
    }
}
