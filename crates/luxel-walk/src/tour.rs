//! The camera's flight when nobody steers.

use luxel_math::fixed::types::U8F8;
use luxel_math::{Ratio, Seconds, divide};
use luxel_pack::{Camera, Waypoint};

use crate::curve::Leg;
use crate::tick::Tick;

/// A place on a loop of waypoints.
pub struct Tour<'p> {
    waypoints: &'p [Waypoint],
    leg: usize,
    into_leg: Seconds,
    wants_shot: bool,
}

impl<'p> Tour<'p> {
    /// At the first of them.
    pub fn new(waypoints: &'p [Waypoint]) -> Self {
        Self { waypoints, leg: 0, into_leg: Seconds::ZERO, wants_shot: false }
    }

    /// As far into another loop, or at its start if it is shorter than that.
    pub(crate) fn moved_to<'q>(&self, waypoints: &'q [Waypoint]) -> Tour<'q> {
        let is_past_end = self.leg >= waypoints.len() && !waypoints.is_empty();
        let leg = if is_past_end { 0 } else { self.leg };
        Tour { leg, into_leg: self.into_leg, ..Tour::new(waypoints) }
    }

    /// The time that one loop takes.
    pub fn duration(&self) -> Seconds {
        self.waypoints
            .iter()
            .map(|stop| stop.seconds().into())
            .fold(Seconds::ZERO, Seconds::saturating_add)
    }

    /// Flies on, by at most a tenth of a second. `None` if there is no tour.
    pub fn advance(&mut self, elapsed: Seconds) -> Option<Camera> {
        // Enough for the shortest legs that can be stored. It also ends a tour that is all cuts.
        const MOST_LEGS: usize = 32;
        self.into_leg = self.into_leg.saturating_add(Tick::new(elapsed).seconds());
        for _ in 0..MOST_LEGS {
            match self.into_leg.checked_sub(self.waypoints.get(self.leg)?.seconds().into()) {
                Some(rest) => {
                    (self.leg, self.into_leg) = (self.after(self.leg), rest);
                    self.wants_shot |= self.waypoints[self.leg].pitch & Waypoint::FIRES != 0;
                }
                None => return Some(self.camera()),
            }
        }
        self.into_leg = Seconds::ZERO;
        None
    }

    /// Whether it has passed a waypoint that fires, since this was last asked.
    pub(crate) fn take_shot(&mut self) -> bool {
        core::mem::take(&mut self.wants_shot)
    }

    fn after(&self, index: usize) -> usize {
        if index + 1 < self.waypoints.len() { index + 1 } else { 0 }
    }

    fn camera(&self) -> Camera {
        let before = self.leg.checked_sub(1).unwrap_or(self.waypoints.len() - 1);
        let next = self.after(self.leg);
        let [mut a, b, c, mut d] =
            [before, self.leg, next, self.after(next)].map(|i| &self.waypoints[i]);
        let [earlier, time, later] = [a, b, c].map(|stop| Seconds::from(stop.seconds()));
        // The curve does not reach across a cut. It runs out at the leg's own mean speed.
        if earlier == 0 {
            a = b;
        }
        if later == 0 {
            d = c;
        }
        let leg = Leg {
            progress: share(self.into_leg, time),
            shares: [earlier, later].map(|other| share(time, time + other)),
        };
        let cameras = [a, b, c, d].map(Waypoint::camera);
        Camera {
            eye: leg.point(cameras.map(|camera| camera.eye)),
            yaw: leg.angle(cameras.map(|camera| camera.yaw)),
            pitch: leg.angle(cameras.map(|camera| camera.pitch)),
        }
    }
}

/// `part` over `whole`, which is a sum of waypoints' times and so has no finer bits than theirs.
fn share(part: Seconds, whole: Seconds) -> Ratio {
    const UNUSED_BITS: u32 = Seconds::FRAC_NBITS - U8F8::FRAC_NBITS;
    let part = part.to_bits() << (Ratio::FRAC_NBITS - UNUSED_BITS);
    Ratio::from_bits(divide(part, whole.to_bits() >> UNUSED_BITS) as i16)
}
