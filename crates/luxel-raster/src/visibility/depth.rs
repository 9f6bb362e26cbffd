//! Depth as nearness: a reciprocal, which is linear across the screen.

use luxel_math::divide;

use crate::geometry::{Depths, Ramp};
use crate::{NEAR, Rect, Span, ViewLength};

/// A plane's nearness is 2^32 over the depth in units. This many low bits are not stored.
pub(crate) const UNSTORED_BITS: u32 = 12;

/// That leaves 18 bits at the near plane. Above this value, about 40 units from the eye, nearness
/// is stored in coarser steps so as to fit in 15.
pub(crate) const KNEE: i32 = 25360 << UNSTORED_BITS;
const COARSE_BITS: u32 = 5;

/// The nearness of the bits of a [`ViewLength`], to the steps that are stored.
#[inline(always)]
fn nearness(depth: i32) -> i32 {
    (divide(1 << 29, depth as u32) << UNSTORED_BITS) as i32
}

#[inline(always)]
pub(crate) fn stored(nearness: i32) -> u32 {
    let bent = if nearness < KNEE { nearness } else { KNEE + ((nearness - KNEE) >> COARSE_BITS) };
    DepthPlane::store_plain(bent)
}

/// The stored value that nothing at `depth` or beyond can exceed.
#[inline(always)]
pub(crate) fn nearest_stored(depth: ViewLength) -> u32 {
    stored(nearness(depth.max(NEAR).to_bits()))
}

/// The depth of a polygon at every pixel.
#[derive(Clone, Copy, Debug)]
pub struct DepthPlane {
    pub(crate) ramp: Ramp,
    /// The polygon's own range of nearness. Its rounded edges take in pixels just outside that.
    pub(crate) least: i32,
    pub(crate) most: i32,
    /// Whether every pixel's nearness can be stored as it is.
    pub(crate) is_plain: bool,
}

impl DepthPlane {
    /// What shows only where nothing is covered.
    pub const FARTHEST: Self = {
        const LEAST: i32 = 1 << UNSTORED_BITS;
        Self { ramp: Ramp::level(LEAST), least: LEAST, most: LEAST, is_plain: true }
    };

    #[inline(always)]
    pub(crate) fn new(ramp: Ramp, depths: Depths) -> Self {
        Self::between(ramp, nearness(depths.farthest), nearness(depths.nearest))
    }

    #[inline(always)]
    fn between(ramp: Ramp, least: i32, most: i32) -> Self {
        // No edge is rounded by as much as a quarter of a pixel.
        let slack = (ramp.steepness() / 4).saturating_add(2 << UNSTORED_BITS);
        let is_plain = slack < least as u32 && most + (slack as i32) < KNEE;
        Self { ramp, least, most, is_plain }
    }

    pub(crate) fn level(depths: Depths) -> Self {
        let middle = nearness(depths.nearest.midpoint(depths.farthest));
        Self::between(Ramp::level(middle), middle, middle)
    }

    /// The same, knowing that only the pixels of `bounds` count.
    #[inline(always)]
    pub(crate) fn within(self, bounds: &Rect) -> Self {
        let Ramp { along, across, .. } = self.ramp;
        if self.ramp.steepness() >= 1 << 20 {
            return self;
        }
        let corner = self.ramp.at(bounds.left, bounds.top);
        let (along, across) =
            (along * (bounds.right - bounds.left), across * (bounds.bottom - bounds.top));
        let most = corner.wrapping_add(along.max(0) + across.max(0)).max(self.least).min(self.most);
        let least = corner.wrapping_add(along.min(0) + across.min(0)).max(self.least).min(most);
        Self::between(self.ramp, least, most)
    }

    /// The plane moved towards the eye by just more than rounding can move any other.
    #[inline(never)]
    pub fn pulled_forward(&self) -> Self {
        let steepness = (self.ramp.steepness() >> 2).min(1 << 24) as i32;
        let margin = steepness + (self.most >> 9) + (3 << UNSTORED_BITS);
        let ramp = Ramp { origin: self.ramp.origin.wrapping_add(margin), ..self.ramp };
        Self::between(ramp, self.least + margin, (self.most + margin).min(1 << 30))
    }

    /// The nearness of a pixel that may be outside the polygon, even beyond its horizon.
    #[inline(always)]
    pub(crate) fn near_polygon(&self, x: i32, line: i32) -> i32 {
        self.ramp.at(x, line).max(self.least >> 1)
    }

    #[inline(always)]
    pub(crate) fn in_middle_of(&self, span: Span) -> i32 {
        let (x, line) = span.middle();
        self.near_polygon(x, line)
    }

    /// What is stored for a value of the ramp.
    #[inline(always)]
    pub(crate) fn store(&self, value: i32) -> u32 {
        if self.is_plain {
            Self::store_plain(value)
        } else {
            stored(value.max(self.least).min(self.most))
        }
    }

    /// The same for a plane that is plain. It has 15 bits even if that is wrong, as it can be for
    /// a polygon that is not flat.
    #[inline(always)]
    pub(crate) fn store_plain(value: i32) -> u32 {
        value as u32 >> UNSTORED_BITS & 0x7fff
    }
}
