//! How values that are given at three corners spread over a polygon.

use fixed::types::{I6F26, I16F16};

use super::lens::{Lens, Rect, ViewLength};
use super::perspective::Perspective;
use super::ramp::weighted;
use super::rays::Rays;
use super::shares::Shares;
use super::vertex::Vertex;
use crate::DepthPlane;

/// Something at each of the three corners that a [`Mapping`] was made from.
pub type Corners = [I16F16; 3];

/// Something at one pixel, such as a texture coordinate in repeats. It wraps round.
pub type Value = I6F26;

/// Where a pixel lies in a polygon's plane.
#[derive(Clone, Copy, Debug)]
pub struct Place(pub(crate) [i32; 2]);

/// Something that changes linearly over a polygon's plane.
#[derive(Clone, Copy, Debug, Default)]
pub struct Gradient {
    base: i32,
    rates: [i32; 2],
}

impl Gradient {
    /// Its value at a place from the same [`Mapping`].
    #[inline(always)]
    pub fn at(&self, place: Place) -> Value {
        Value::from_bits(self.base.wrapping_add(weighted(self.rates, place.0)))
    }

    /// How much it differs between two places.
    #[inline(always)]
    pub(crate) fn change(&self, Place(from): Place, Place(to): Place) -> u32 {
        weighted(self.rates, [to[0].wrapping_sub(from[0]), to[1].wrapping_sub(from[1])])
            .unsigned_abs()
    }
}

/// The bits of the least and the greatest [`ViewLength`] in a polygon.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Depths {
    pub nearest: i32,
    pub farthest: i32,
}

/// How large a whole polygon is on the screen, inside the band or not.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Footprint {
    /// The longer side of the box round it, in whole pixels.
    pub across: u32,
    /// Its area, in whole pixels.
    pub pixels: u32,
}

impl Footprint {
    /// Whether it is so narrow that errors along it hardly show.
    #[inline(always)]
    pub fn is_thin(&self) -> bool {
        self.pixels < 4 * self.across.min(48)
    }
}

/// What a [`Place`] counts in.
#[derive(Clone, Copy, Debug)]
enum Space {
    /// Where perspective is too slight to heed.
    Flat(Shares),
    Shares(Shares),
    Perspective(Perspective),
}

/// The plane of a polygon: its depth at every pixel, and where each pixel lies in it.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Mapping {
    pub(crate) footprint: Footprint,
    pub(crate) depth: DepthPlane,
    space: Space,
}

impl Mapping {
    /// Over more pixels, the steps of [`Shares`] would be too coarse.
    const MOST_SHARED: u32 = 96;
    /// From here on, nearness is stored as it is.
    const NEAREST_SHARED: i32 = 40 << ViewLength::FRAC_NBITS;

    /// `None` unless the polygon is small enough. `area` is twice that of `corners`, in subpixels.
    #[inline(always)]
    pub(crate) fn on_screen(
        corners: [&Vertex; 3],
        area: i32,
        depths: Depths,
        footprint: Footprint,
    ) -> Option<Self> {
        let (Depths { nearest, farthest }, across) = (depths, footprint.across);
        if across > Self::MOST_SHARED || nearest < Self::NEAREST_SHARED || farthest >> 1 > nearest {
            return None;
        }
        // Across a sliver, the steps would overflow.
        if area.unsigned_abs() < 32 * (across + 1) {
            return Some(Self::level(depths, footprint));
        }
        // Ignoring perspective moves nothing by more than about half a pixel, or two if it is thin.
        let stray = ((farthest - nearest) >> 6) * (2 + across as i32);
        let is_flat = stray >> (2 * u32::from(footprint.is_thin())) <= (nearest >> 7) * 5;
        // So would the shares, in the corners of the box round it.
        if !is_flat && area.unsigned_abs() < 16 * across * across {
            return None;
        }
        let (ramp, shares) = Shares::new(corners, area);
        let space = if is_flat { Space::Flat(shares) } else { Space::Shares(shares) };
        Some(Self { depth: DepthPlane::new(ramp, depths), space, footprint })
    }

    /// `corners` are in view space, and `bounds` holds the pixels that will be drawn.
    #[inline(never)]
    pub(crate) fn in_perspective(
        corners: [&[i32; 3]; 3],
        depths: Depths,
        footprint: Footprint,
        bounds: &Rect,
        lens: &Lens,
    ) -> Self {
        match Perspective::new(corners, lens) {
            Some((ramp, perspective)) => Self {
                depth: DepthPlane::new(ramp, depths).within(bounds),
                space: Space::Perspective(perspective),
                footprint,
            },
            None => Self::level(depths, footprint),
        }
    }

    /// For what is too thin to have a slope: the corners' mean everywhere.
    #[inline(never)]
    fn level(depths: Depths, footprint: Footprint) -> Self {
        Self { depth: DepthPlane::level(depths), space: Space::Flat(Shares::EVEN), footprint }
    }

    /// Its depth.
    #[inline(always)]
    pub fn depth(&self) -> &DepthPlane {
        &self.depth
    }

    /// The longer side of the box round the whole polygon, in whole pixels.
    #[inline(always)]
    pub fn pixels_across(&self) -> u32 {
        self.footprint.across
    }

    /// The area of the whole polygon, in whole pixels.
    #[inline(always)]
    pub fn pixels(&self) -> u32 {
        self.footprint.pixels
    }

    /// Its shares, if they change evenly from pixel to pixel.
    #[inline(always)]
    pub(crate) fn flat(&self) -> Option<&Shares> {
        if let Space::Flat(shares) = &self.space { Some(shares) } else { None }
    }

    /// What has the values `corners`. They must differ by less than 256.
    #[inline(never)]
    pub fn gradient(&self, corners: &Corners) -> Gradient {
        const MORE_BITS: u32 = Value::FRAC_NBITS - I16F16::FRAC_NBITS;
        let (first, [second, third]) = rises(corners);
        let Space::Perspective(perspective) = &self.space else {
            let rates = [second >> (Shares::BITS - MORE_BITS), third >> (Shares::BITS - MORE_BITS)];
            return Gradient { base: first << MORE_BITS, rates };
        };
        let rates = perspective.rates([second, third], MORE_BITS);
        let base = (first << MORE_BITS).wrapping_sub(weighted(rates, perspective.origin));
        Gradient { base, rates }
    }

    #[inline(never)]
    pub(crate) fn rays(&self) -> Rays {
        let (nearness, least) = (self.depth.ramp, self.depth.least >> 1);
        match &self.space {
            Space::Flat(shares) => shares.flat_rays(),
            Space::Shares(shares) => shares.rays(nearness, least),
            Space::Perspective(perspective) => perspective.rays(nearness, least),
        }
    }
}

/// The bits of the first value, and of how much greater the other two are.
#[inline(always)]
fn rises([a, b, c]: &Corners) -> (i32, [i32; 2]) {
    (a.to_bits(), [b.wrapping_sub(*a).to_bits(), c.wrapping_sub(*a).to_bits()])
}
