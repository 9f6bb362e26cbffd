//! Working out the corners of cells exactly.

use luxel_lightmap::{Coordinate, Lightmap};

use super::cell::{Knot, Lane};
use super::exposure::{Exposure, GAIN_BITS, Headroom};
use super::{Gain, Shade};
use crate::{Canvas, Corners, Gradient, Mapping, Place, Value};

pub(crate) trait Source {
    /// Fills in the knot at a place. Returns what [`Headroom::store`] does.
    fn work_out(&self, knot: &mut Knot, place: Place) -> i32;
}

/// What gives a knot everything but its texture coordinates.
pub(crate) trait Lighting {
    fn store(&self, place: Place, knot: &mut Knot) -> i32;
}

/// Everything is held by value, so that one register reaches it all.
#[repr(C)]
pub(crate) struct Knots<L> {
    pub uv: [Gradient; 2],
    pub lighting: L,
}

impl<L> Knots<L> {
    /// `lighting` is called last, so that what it makes is written in place.
    #[inline(always)]
    pub fn new(mapping: &Mapping, [u, v]: &[Corners; 2], lighting: impl FnOnce() -> L) -> Self {
        Self { uv: [mapping.gradient(u), mapping.gradient(v)], lighting: lighting() }
    }
}

impl<L: Lighting> Source for Knots<L> {
    fn work_out(&self, knot: &mut Knot, place: Place) -> i32 {
        knot[Lane::U] = self.uv[0].at(place).to_bits();
        knot[Lane::V] = self.uv[1].at(place).to_bits();
        self.lighting.store(place, knot)
    }
}

/// Light from a map that has been multiplied by [`Exposure::tint`].
#[repr(C)]
pub(crate) struct Mapped<'a> {
    pub places: [Gradient; 2],
    pub map: Lightmap<'a>,
    pub headroom: Headroom,
    pub opacity: i32,
}

impl Lighting for Mapped<'_> {
    #[inline(always)]
    fn store(&self, place: Place, knot: &mut Knot) -> i32 {
        knot[Lane::OPACITY] = self.opacity;
        let [s, t] = &self.places;
        let light = self.map.sample(Canvas::luxel(s.at(place)), Canvas::luxel(t.at(place)));
        self.headroom.store(Exposure::gains(light), knot)
    }
}

impl Canvas<'_> {
    /// A place in a lightmap counts 2 to this power luxels, so that it fits a [`Value`].
    pub const LUXEL_SHIFT: u32 = 4;

    /// The coordinate of such a place.
    #[inline(always)]
    pub fn luxel(place: Value) -> Coordinate {
        const EXCESS: u32 = Value::FRAC_NBITS - Canvas::LUXEL_SHIFT - Coordinate::FRAC_NBITS;
        Coordinate::from_bits(place.to_bits() >> EXCESS)
    }
}

/// Gains that change evenly over the polygon's plane.
#[repr(C)]
pub(crate) struct Even {
    pub gains: [Gradient; 3],
    pub headroom: Headroom,
    pub opacity: Option<Gradient>,
}

impl Lighting for Even {
    #[inline(always)]
    fn store(&self, place: Place, knot: &mut Knot) -> i32 {
        let at = |gain: &Gradient| gain.at(place).to_bits() >> (Value::FRAC_NBITS - GAIN_BITS);
        if let Some(opacity) = &self.opacity {
            knot[Lane::OPACITY] = at(opacity).clamp(0, 1 << GAIN_BITS);
        }
        let [red, green, blue] = &self.gains;
        self.headroom.store([at(red), at(green), at(blue)], knot)
    }
}

/// Light that the caller works out.
pub(crate) struct Shaded<F> {
    pub exposure: Exposure,
    pub shade: F,
}

impl<F: Fn(Place) -> Shade> Lighting for Shaded<F> {
    #[inline(always)]
    fn store(&self, place: Place, knot: &mut Knot) -> i32 {
        self.exposure.store(&(self.shade)(place), knot)
    }
}

/// One amount, which goes in the first lane.
pub(crate) struct Amounts<F>(pub F);

impl<F: Fn(Place) -> Gain> Source for Amounts<F> {
    fn work_out(&self, knot: &mut Knot, place: Place) -> i32 {
        knot[0] = Exposure::opacity(self.0(place));
        0
    }
}
