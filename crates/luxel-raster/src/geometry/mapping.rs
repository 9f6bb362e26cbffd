//! How values that are given at three corners spread over a polygon.

use fixed::types::{I6F26, I16F16};

use super::lens::{Lens, ViewLength};
use super::outline::{Outline, doubled_area};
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
pub struct Place(pub(crate) i32, pub(crate) i32);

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
        Value::from_bits(self.base.wrapping_add(weighted(self.rates, [place.0, place.1])))
    }

    #[inline(always)]
    pub(crate) fn halved(&self) -> Self {
        Self { base: self.base >> 1, rates: [self.rates[0] >> 1, self.rates[1] >> 1] }
    }

    /// How much it differs between two places.
    #[inline(always)]
    pub(crate) fn change(&self, from: Place, to: Place) -> u32 {
        weighted(self.rates, [to.0.wrapping_sub(from.0), to.1.wrapping_sub(from.1)]).unsigned_abs()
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
    #[inline(always)]
    fn of(outline: &Outline) -> Self {
        Self { across: outline.pixels_across, pixels: outline.area.unsigned_abs() >> 9 }
    }

    /// Whether it is so narrow that errors along it hardly show.
    #[inline(always)]
    pub fn is_thin(&self) -> bool {
        self.pixels < 4 * self.across.min(48)
    }
}

/// What a [`Place`] counts in.
#[derive(Clone, Copy, Debug)]
#[repr(u32)]
enum Space {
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
    /// Over fewer pixels, one depth and one colour will do.
    const LEAST_SLOPED: u32 = 2;
    /// From here on, nearness is stored as it is.
    const NEAREST_SHARED: i32 = 40 << ViewLength::FRAC_NBITS;

    /// Each way is a function of its own, so that it writes its result in place.
    #[inline(never)]
    pub(crate) fn new(outline: &Outline, basis: &[&Vertex; 3], lens: &Lens) -> Self {
        let (Depths { nearest, farthest }, across) = (outline.depths, outline.pixels_across);
        if across <= Self::MOST_SHARED
            && nearest >= Self::NEAREST_SHARED
            && farthest >> 1 <= nearest
            && !outline.is_clipped
        {
            let (area, footprint) = (doubled_area(*basis), Footprint::of(outline));
            let (size, whole) = (area.unsigned_abs(), outline.area.unsigned_abs());
            // A small part would magnify the rounding of its corners.
            if size > whole / 4 {
                // Across a sliver, the steps would overflow.
                if size < 32 * (across + 1) || across < Self::LEAST_SLOPED {
                    return Self::level(outline);
                }
                // Ignoring perspective moves nothing by more than about half a pixel, or two if it is thin.
                let mut stray = ((farthest - nearest) >> 6) * (2 + across as i32);
                if footprint.is_thin() {
                    stray >>= 2;
                }
                let is_flat = stray <= (nearest >> 7) * 5;
                // With perspective, so would the shares in the corners of the box round it.
                if is_flat || size >= 16 * across * across {
                    return Self::on_screen(outline, basis, area, is_flat);
                }
            }
        }
        Self::in_perspective(outline, basis, lens)
    }

    /// `area` is twice that of `basis`, in subpixels.
    #[inline(never)]
    fn on_screen(outline: &Outline, basis: &[&Vertex; 3], area: i32, is_flat: bool) -> Self {
        let (ramp, shares) = Shares::new(*basis, area, is_flat);
        let (depth, space) = (DepthPlane::new(ramp, outline.depths), Space::Shares(shares));
        Self { footprint: Footprint::of(outline), depth, space }
    }

    #[inline(never)]
    fn in_perspective(outline: &Outline, basis: &[&Vertex; 3], lens: &Lens) -> Self {
        match Perspective::new(basis.map(|corner| &corner.view), lens) {
            Some((ramp, perspective)) => Self {
                footprint: Footprint::of(outline),
                depth: DepthPlane::new(ramp, outline.depths).within(outline.bounds()),
                space: Space::Perspective(perspective),
            },
            None => Self::level(outline),
        }
    }

    /// For what is too thin to have a slope: the corners' mean everywhere.
    #[inline(never)]
    fn level(outline: &Outline) -> Self {
        let (depth, space) = (DepthPlane::level(outline.depths), Space::Shares(Shares::EVEN));
        Self { footprint: Footprint::of(outline), depth, space }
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
        match &self.space {
            Space::Shares(shares) if shares.is_flat => Some(shares),
            _ => None,
        }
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
            Space::Shares(shares) if shares.is_flat => {
                shares.flat_rays(self.depth.least.midpoint(self.depth.most))
            }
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
