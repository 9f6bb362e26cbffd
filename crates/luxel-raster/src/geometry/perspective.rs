//! Finding where a pixel's ray meets a plane.
//!
//! This works in view space, so it needs none of the corners that clipping makes. Every number is
//! scaled to 15 bits first, so that no product needs more than one multiplication.

use luxel_math::{divide, log2};

use super::lens::{Lens, ViewLength};
use super::ramp::{Ramp, weighted};
use super::rays::Rays;

/// A plane's own coordinates: the two of view space that it is most nearly parallel to.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Perspective {
    left_out: Axis,
    /// The first corner, and the way from it to the other two.
    pub origin: [i32; 2],
    edges: [[i32; 2]; 2],
    area: Reciprocal,
    /// Depth is `dividend` over nearness shifted right by `nearness_shift`.
    dividend: u32,
    nearness_shift: u32,
    /// The first pixel, in half pixels from the screen's centre.
    first_pixel: [i32; 2],
    /// What half a pixel adds to X or Y over depth, with [`Rays::BITS`] fractional bits.
    half_pixel: i32,
}

#[derive(Clone, Copy, Debug)]
#[repr(u32)]
enum Axis {
    X,
    Y,
    Z,
}

/// One over a number is `factor` over 2 to the power `30 + exponent`.
#[derive(Clone, Copy, Debug)]
struct Reciprocal {
    factor: i32,
    exponent: i32,
}

impl Reciprocal {
    #[inline(never)]
    fn of(value: i32) -> Self {
        let place = log2(value.unsigned_abs());
        let size = divide(1 << 30, value.unsigned_abs() << (31 - place) >> 16 | 1 << 15) as i32;
        Self { factor: if value < 0 { -size } else { size }, exponent: place as i32 - 15 }
    }
}

/// `value` over 2 to the power `shift`, rounded.
#[inline(always)]
fn shifted(value: i32, shift: i32) -> i32 {
    if shift > 0 { ((value >> (shift - 1).min(31)) + 1) >> 1 } else { value << (-shift).min(31) }
}

/// Rounds numbers to fit 15 bits and a sign.
#[derive(Clone, Copy)]
struct Narrowing {
    shift: u32,
    half: i32,
}

impl Narrowing {
    /// `sizes` has every bit that is set in the size of any of the numbers.
    #[inline(always)]
    fn new(sizes: u32) -> Self {
        let shift = log2(sizes >> 14);
        Self { shift, half: 1 << shift >> 1 }
    }

    #[inline(always)]
    fn apply(self, value: i32) -> i32 {
        value.wrapping_add(self.half) >> self.shift
    }
}

#[inline(always)]
fn sizes(&[x, y, z]: &[i32; 3]) -> u32 {
    x.unsigned_abs() | y.unsigned_abs() | z.unsigned_abs()
}

#[inline(always)]
fn minor(a: i32, b: i32, c: i32, d: i32) -> i32 {
    a.wrapping_mul(b).wrapping_sub(c.wrapping_mul(d))
}

impl Perspective {
    /// The plane through three points of view space, and its nearness. `None` if it is edge on.
    #[inline(always)]
    pub fn new([first, second, third]: [&[i32; 3]; 3], lens: &Lens) -> Option<(Ramp, Self)> {
        let offset = |to: &[i32; 3]| [to[0] - first[0], to[1] - first[1], to[2] - first[2]];
        let (second, third) = (offset(second), offset(third));
        let narrowing = Narrowing::new(sizes(first) | sizes(&second) | sizes(&third));
        let narrow =
            |&[x, y, z]: &[i32; 3]| [narrowing.apply(x), narrowing.apply(y), narrowing.apply(z)];
        let ([x, y, z], a, b) = (narrow(first), narrow(&second), narrow(&third));
        let fraction_bits = ViewLength::FRAC_NBITS as i32 - narrowing.shift as i32;

        let cross = [
            minor(a[1], b[2], a[2], b[1]),
            minor(a[0], b[2], a[2], b[0]),
            minor(a[0], b[1], a[1], b[0]),
        ];
        let [across_x, across_y, across_z] = cross.map(i32::unsigned_abs);
        let (left_out, origin, edges, area) = if across_z >= across_x && across_z >= across_y {
            (Axis::Z, [x, y], [[a[0], a[1]], [b[0], b[1]]], cross[2])
        } else if across_y >= across_x {
            (Axis::Y, [x, z], [[a[0], a[2]], [b[0], b[2]]], cross[1])
        } else {
            (Axis::X, [y, z], [[a[1], a[2]], [b[1], b[2]]], cross[0])
        };
        let area = Reciprocal::of(area);
        let normal = [cross[0], cross[1].wrapping_neg(), cross[2]]
            .map(|part| shifted(part, area.exponent + 1));
        let quarter_height =
            ((x * normal[0]) >> 2) + ((y * normal[1]) >> 2) + ((z * normal[2]) >> 2);
        let height = Reciprocal::of(quarter_height);

        // Nearness is the ray dotted with the normal, over the height.
        let shift = height.exponent + lens.guard_log2 as i32 - fraction_bits - 4;
        if quarter_height == 0 || shift < 1 {
            return None;
        }
        let per_half_pixel =
            [normal[0], normal[1]].map(|part| shifted(part * height.factor, shift + 1));
        let centre = shifted(normal[2] * height.factor, shift + 4 - lens.guard_log2 as i32);
        let first_pixel = lens.centre.map(|subpixels| (8 - subpixels) >> 3);
        let nearness = Ramp {
            origin: centre.wrapping_add(weighted(per_half_pixel, first_pixel)),
            along: 2 * per_half_pixel[0],
            across: 2 * per_half_pixel[1],
        };
        let plane = Self {
            left_out,
            origin,
            edges,
            area,
            dividend: u32::MAX >> (-fraction_bits).max(0),
            nearness_shift: fraction_bits.max(0) as u32,
            first_pixel,
            half_pixel: 1 << (Rays::BITS + 3 - lens.guard_log2),
        };
        Some((nearness, plane))
    }

    /// How fast a value changes with each coordinate, with `more_bits` more fractional bits, if it
    /// `rises` so much along the two edges.
    #[inline(always)]
    pub fn rates(&self, rises: [i32; 2], more_bits: u32) -> [i32; 2] {
        let narrowing = Narrowing::new(rises[0].unsigned_abs() | rises[1].unsigned_abs());
        let ([first, second], [a, b]) = (rises.map(|rise| narrowing.apply(rise)), &self.edges);
        let Reciprocal { factor, exponent } = self.area;
        let shift = exponent + 14 - (more_bits + narrowing.shift) as i32;
        let over_area =
            |part: i32| shifted((part >> 16) * factor + (((part & 0xffff) * factor) >> 16), shift);
        [over_area(minor(first, b[1], second, a[1])), over_area(minor(second, a[0], first, b[0]))]
    }

    #[inline(always)]
    pub fn rays(&self, nearness: Ramp, least: i32) -> Rays {
        let ([along, across], step) = (self.first_pixel, 2 * self.half_pixel);
        let x = Ramp { origin: along * self.half_pixel, along: step, across: 0 };
        let y = Ramp { origin: across * self.half_pixel, along: 0, across: step };
        let z = Ramp::level(1 << Rays::BITS);
        let ramps = match self.left_out {
            Axis::X => [nearness, y, z],
            Axis::Y => [nearness, x, z],
            Axis::Z => [nearness, x, y],
        };
        Rays { least, dividend: self.dividend, nearness_shift: self.nearness_shift, ramps }
    }
}
