//! A point light on a whole grid of luxels, by forward differences.

use core::iter::successors;

use fixed::types::I8F24;
use luxel_math::{Length, Point, Vec3, divide, keep_rolled, multiply_wide};

use crate::light::saturate;
use crate::{Intensity, Light, PointLight};

/// Where the luxels of a flat surface are, row by row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Grid {
    /// The first luxel.
    pub origin: Point,
    /// From one column to the next.
    pub across: Point,
    /// From one row to the next.
    pub down: Point,
    /// Luxels in a row.
    pub width: usize,
}

impl PointLight {
    /// Fills `out` with the light on as many rows of `grid` as it holds. Channels of the colour
    /// count as 8,192 if larger.
    ///
    /// It is several times as fast as [`light_at`](Self::light_at) on up to 64 by 64 luxels that
    /// stay within about six radii of the light. Otherwise it calls that.
    pub fn light_grid(&self, grid: &Grid, out: &mut [Light]) {
        let width = grid.width.max(1);
        let Some(mut paraboloid) = Paraboloid::new(self, grid, out.len().div_ceil(width)) else {
            let from = |start: Point, step| successors(Some(start), move |&at| Some(at + step));
            for (row, start) in out.chunks_mut(width).zip(from(grid.origin, grid.down)) {
                let points = from(start, grid.across);
                row.iter_mut().zip(points).for_each(|(out, point)| *out = self.light_at(point));
            }
            return;
        };
        let colour = self.colour.map(|channel| channel.saturating_mul_int(4));
        for row in out.chunks_mut(width) {
            fill_row(paraboloid.next_row(), &colour, row);
        }
    }
}

/// One less the square of the distance in radii, along a line.
struct Parabola {
    value: I8F24,
    /// What the last step took off it.
    slope: I8F24,
    bend: I8F24,
}

impl Parabola {
    #[inline(always)]
    fn next(&mut self) -> I8F24 {
        let value = self.value;
        self.slope = self.slope.wrapping_add(self.bend);
        self.value = value.wrapping_sub(self.slope);
        value
    }
}

/// The same over a grid.
struct Paraboloid {
    first_column: Parabola,
    /// Of the next row.
    slope: I8F24,
    bend: I8F24,
    /// What each row adds to the slope.
    twist: I8F24,
}

impl Paraboloid {
    /// The error grows with the square of the steps.
    const MAX_SIDE: usize = 64;
    /// In radii along any axis, the farthest that a luxel can be for its square to fit.
    const ROOM: u32 = 6;
    /// Of a distance in radii. The upper word of a product then has those of [`I8F24`].
    const FRACTION_BITS: u32 = (32 + I8F24::FRAC_NBITS) / 2;

    /// `None` if the grid is too large or too far.
    fn new(light: &PointLight, grid: &Grid, height: usize) -> Option<Self> {
        if grid.width > Self::MAX_SIDE || height > Self::MAX_SIDE {
            return None;
        }
        let radius = light.radius.clamp(Length::ZERO, PointLight::MAX_RADIUS).to_bits() as u32;
        let (origin, room) = (grid.origin - light.position, Self::ROOM * radius);
        let travel = |step: Point, count: usize| {
            step.map(|part| part.to_bits().unsigned_abs().min(room) * count.max(1) as u32)
        };
        let reach = travel(origin, 1).zip(travel(grid.across, grid.width), u32::saturating_add);
        let reach = reach.zip(travel(grid.down, height), u32::saturating_add);
        if reach.x.max(reach.y).max(reach.z) >= room {
            return None;
        }

        // In two parts, so that the products fit 32 bits.
        const LOW_BITS: u32 = 32 - Paraboloid::FRACTION_BITS;
        let inverse = divide(u32::MAX, radius);
        let (high, low) = ((inverse >> LOW_BITS) as i32, (inverse % (1 << LOW_BITS)) as i32);
        let in_radii = |part: Length| part.to_bits() * high + ((part.to_bits() * low) >> LOW_BITS);
        let [origin, across, down] = [origin, grid.across, grid.down].map(|it| it.map(in_radii));
        let twice = |value: I8F24| value.wrapping_mul_int(2);
        let slope_and_bend = |step| {
            let square = dot(step, step);
            (twice(dot(&origin, step)).wrapping_sub(square), twice(square))
        };
        let (slope, bend) = slope_and_bend(&down);
        let first_column = Parabola { value: I8F24::ONE - dot(&origin, &origin), slope, bend };
        let (slope, bend) = slope_and_bend(&across);
        Some(Self { first_column, slope, bend, twist: twice(dot(&across, &down)) })
    }

    fn next_row(&mut self) -> Parabola {
        let slope = self.slope;
        self.slope = slope.wrapping_add(self.twist);
        Parabola { value: self.first_column.next(), slope, bend: self.bend }
    }
}

/// Rounded to the nearest.
#[inline(never)]
fn dot(a: &Vec3<i32>, b: &Vec3<i32>) -> I8F24 {
    let sum = multiply_wide(a.x, b.x) + multiply_wide(a.y, b.y) + multiply_wide(a.z, b.z);
    I8F24::from_bits(((sum + (1 << 31)) >> 32) as i32)
}

/// `colour` is four times the light's. Out of line, so that the loop has every register to itself.
#[inline(never)]
fn fill_row(mut parabola: Parabola, colour: &Light, row: &mut [Light]) {
    for light in row {
        let rest = saturate(parabola.next().to_bits() >> 9, i16::MAX.into());
        // In 2.30. Without its low half, Armv6-M needs half the multiplications.
        let strength = (rest * rest) & !0xffff;
        *light = colour.map(|channel| {
            Intensity::from_bits((multiply_wide(channel.to_bits(), strength) >> 32) as i32)
        });
        keep_rolled();
    }
}
