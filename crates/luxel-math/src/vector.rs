//! Points, directions and planes.

use core::num::NonZero;
use core::ops::{Add, Neg, Sub};

use crate::{Angle, Length, Ratio, multiply_wide, scale};

/// Three coordinates. Z is up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Vec3<T> {
    pub x: T,
    pub y: T,
    pub z: T,
}

/// A position, or the offset between two.
pub type Point = Vec3<Length>;

/// A vector of length one.
pub type Direction = Vec3<Ratio>;

impl<T: Copy> Vec3<T> {
    /// The vector with these coordinates.
    pub const fn new(x: T, y: T, z: T) -> Self {
        Self { x, y, z }
    }

    /// Applies `change` to each coordinate.
    #[inline(always)]
    pub fn map<U: Copy>(self, mut change: impl FnMut(T) -> U) -> Vec3<U> {
        Vec3::new(change(self.x), change(self.y), change(self.z))
    }

    /// Joins each coordinate with the same one of `other`.
    #[inline(always)]
    pub fn zip<U: Copy, V: Copy>(self, other: Vec3<U>, mut join: impl FnMut(T, U) -> V) -> Vec3<V> {
        Vec3::new(join(self.x, other.x), join(self.y, other.y), join(self.z, other.z))
    }

    /// X, Y and Z in that order.
    #[inline(always)]
    pub const fn to_array(self) -> [T; 3] {
        [self.x, self.y, self.z]
    }
}

impl<T> From<[T; 3]> for Vec3<T> {
    #[inline(always)]
    fn from([x, y, z]: [T; 3]) -> Self {
        Self { x, y, z }
    }
}

impl Point {
    /// The origin.
    pub const ZERO: Self = Self::from_units(0, 0, 0);

    /// The point with these whole coordinates.
    #[inline(always)]
    pub const fn from_units(x: i16, y: i16, z: i16) -> Self {
        const fn length(units: i16) -> Length {
            Length::from_bits((units as i32) << Length::FRAC_NBITS)
        }
        Self::new(length(x), length(y), length(z))
    }

    /// How far this offset reaches along `direction`: their dot product.
    pub fn along(self, direction: Direction) -> Length {
        let parts = self.zip(direction, |length, ratio| scale(length.to_bits(), ratio));
        Length::from_bits(parts.x.wrapping_add(parts.y).wrapping_add(parts.z))
    }

    /// The distance from the origin.
    pub fn length(self) -> Length {
        let squares = self.map(|part| multiply_wide(part.to_bits(), part.to_bits()) as u64);
        let root = (squares.x + squares.y + squares.z).isqrt();
        Length::from_bits(root.min(i32::MAX as u64) as i32)
    }

    /// The way this offset points, unless it is zero.
    pub fn direction(self) -> Option<Direction> {
        let sizes = self.map(|part| part.to_bits().unsigned_abs());
        let all = NonZero::new(sizes.x | sizes.y | sizes.z)?;
        // Fifteen bits each leave room for the sum of the squares.
        let excess = crate::log2(all.get()) as i32 - 14;
        let parts = self.map(|part| (part.to_bits() >> excess.max(0)) << (-excess).max(0));
        let (squares, sizes) =
            (parts.map(|part| (part * part) as u32), parts.map(i32::unsigned_abs));
        // This guess is within a tenth, and two of Newton's steps are much faster than `isqrt`.
        let guess =
            (sizes.x.max(sizes.y).max(sizes.z) * 11 + (sizes.x + sizes.y + sizes.z) * 5) >> 4;
        let better =
            |root: u32| (root + crate::divide(squares.x + squares.y + squares.z, root)) >> 1;
        let length = better(better(guess)) as i32;
        Some(parts.map(|part| {
            Ratio::from_bits(crate::divide_signed(part << Ratio::FRAC_NBITS, length) as i16)
        }))
    }
}

impl Add for Point {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.zip(other, Length::wrapping_add)
    }
}

impl Sub for Point {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self.zip(other, Length::wrapping_sub)
    }
}

impl Neg for Point {
    type Output = Self;
    fn neg(self) -> Self {
        self.map(Length::wrapping_neg)
    }
}

impl Direction {
    /// East.
    pub const X: Self = Self::new(Ratio::ONE, Ratio::ZERO, Ratio::ZERO);
    /// North.
    pub const Y: Self = Self::new(Ratio::ZERO, Ratio::ONE, Ratio::ZERO);
    /// Up.
    pub const Z: Self = Self::new(Ratio::ZERO, Ratio::ZERO, Ratio::ONE);

    /// Forward, left and up for something that faces `yaw` (zero along X, a quarter turn along Y)
    /// and looks down by `pitch`.
    pub fn axes(yaw: Angle, pitch: Angle) -> [Self; 3] {
        let (sin_yaw, cos_yaw) = (yaw.sin(), yaw.cos());
        let (sin_pitch, cos_pitch) = (pitch.sin(), pitch.cos());
        [
            Self::new(cos_pitch * cos_yaw, cos_pitch * sin_yaw, -sin_pitch),
            Self::new(-sin_yaw, cos_yaw, Ratio::ZERO),
            Self::new(sin_pitch * cos_yaw, sin_pitch * sin_yaw, cos_pitch),
        ]
    }

    /// The cosine of the angle between two directions.
    pub fn dot(self, other: Self) -> Ratio {
        let parts = self.zip(other, |a, b| i32::from(a.to_bits()) * i32::from(b.to_bits()));
        let sum = parts.x.wrapping_add(parts.y).wrapping_add(parts.z);
        Ratio::from_bits((sum.wrapping_add(1 << 13) >> Ratio::FRAC_NBITS) as i16)
    }

    /// The offset of `length` in this direction.
    pub fn times(self, length: Length) -> Point {
        self.map(|ratio| Length::from_bits(scale(length.to_bits(), ratio)))
    }
}

impl Neg for Direction {
    type Output = Self;
    fn neg(self) -> Self {
        self.map(Ratio::wrapping_neg)
    }
}

/// The points that reach `distance` along `normal`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Plane {
    /// Points to the front.
    pub normal: Direction,
    /// From the origin, along the normal.
    pub distance: Length,
}

impl Plane {
    /// How far `point` is in front; negative behind.
    pub fn height_of(&self, point: Point) -> Length {
        point.along(self.normal).wrapping_sub(self.distance)
    }
}

#[cfg(feature = "defmt")]
impl<T: fixed::traits::Fixed> defmt::Format for Vec3<T> {
    fn format(&self, formatter: defmt::Formatter) {
        let [x, y, z] = self.to_array().map(T::to_num::<f32>);
        defmt::write!(formatter, "({}, {}, {})", x, y, z);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn direction_and_length_agree_with_floating_point(bits: [i32; 3], shift in 1..30) {
            let point = Point::from(bits.map(|part| Length::from_bits(part >> shift)));
            let exact = point.to_array().map(Length::to_num::<f64>);
            let length = exact.iter().map(|part| part * part).sum::<f64>().sqrt();
            prop_assert!((point.length().to_num::<f64>() - length).abs() < 0.001);
            prop_assert_eq!(point.direction().is_none(), length == 0.0);
            for (ratio, part) in point.direction().into_iter().flat_map(Vec3::to_array).zip(exact) {
                prop_assert!((ratio.to_num::<f64>() - part / length).abs() < 0.0003);
            }
        }
    }
}
