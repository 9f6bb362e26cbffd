//! Lights that move, and the shadows of spheres.

use fixed::types::{I16F16, U0F32, U24F8};
use luxel_math::{Length, Point, Vec3, divide};

use crate::Light;

/// A light that fades as `(1 - distance² / radius²)²`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PointLight {
    /// Where it is.
    pub position: Point,
    /// Where it has faded to nothing. Counts as [`MAX_RADIUS`](Self::MAX_RADIUS) if larger.
    pub radius: Length,
    /// The light at its position.
    pub colour: Light,
}

/// A sphere that casts a soft shadow.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Occluder {
    /// Where it is.
    pub centre: Point,
    /// A ray that passes this far from the centre loses half its light; at 0.71 of it, all; at
    /// 1.22 of it, none. Counts as the light's radius if larger.
    pub radius: Length,
}

impl PointLight {
    /// The farthest that a light reaches.
    pub const MAX_RADIUS: Length = Length::from_bits(2048 << Length::FRAC_NBITS);

    /// The light at `point`.
    #[inline]
    pub fn light_at(&self, point: Point) -> Light {
        self.shadowed_light_at(point, &[])
    }

    /// The light at `point`, less what `occluders` stop on the way. A point inside one is in its
    /// shadow, so leave an object's own sphere out when you light it.
    #[inline(always)]
    pub fn shadowed_light_at(&self, point: Point, occluders: &[Occluder]) -> Light {
        let radius = self.radius.min(Self::MAX_RADIUS).to_bits();
        let offset = (point - self.position).map(Length::to_bits);
        if radius <= 0 || !within(offset, radius) {
            return Light::BLACK;
        }
        let reach = Reach { radius, inverse: U0F32::from_bits(divide(u32::MAX, radius as u32)) };
        let mut strength = reach.falloff(offset);
        for occluder in occluders {
            if strength.is_zero() {
                break;
            }
            let centre = (occluder.centre - self.position).map(Length::to_bits);
            let passing = reach.passing(offset, centre, occluder.radius.to_bits());
            strength = (strength * passing.to_bits() as i32) >> U24F8::FRAC_NBITS;
        }
        self.colour.scaled(strength)
    }
}

/// Measures the bits of a [`Length`] in light radii, so that their squares fit 32 bits.
struct Reach {
    radius: i32,
    /// One over the radius.
    inverse: U0F32,
}

impl Reach {
    /// The strength at an `offset` that is [`within`] the radius.
    #[inline(always)]
    fn falloff(&self, offset: Vec3<i32>) -> I16F16 {
        let parts = offset.map(|part| (part.unsigned_abs() * self.inverse.to_bits()) >> 17);
        let square = parts.x * parts.x + parts.y * parts.y + parts.z * parts.z;
        let rest = (1_u32 << 30).saturating_sub(square) >> 15;
        I16F16::from_bits(((rest * rest) >> 14) as i32)
    }

    /// The share of the light that gets past a sphere on its way to `end`.
    #[inline]
    fn passing(&self, end: Vec3<i32>, centre: Vec3<i32>, radius: i32) -> U24F8 {
        const FRACTION_BITS: u32 = 13;
        let radius = radius.min(self.radius);
        if radius <= 0 || !within(centre, self.radius + radius + (radius >> 2)) {
            return U24F8::ONE;
        }
        let measure =
            |bits: i32| (bits * (self.inverse.to_bits() >> 3) as i32) >> (29 - FRACTION_BITS);
        let (end, centre, radius) = (end.map(measure), centre.map(measure), measure(radius));

        let (along, length) = (dot(centre, end), dot(end, end));
        let nearest = if along <= 0 {
            0
        } else if along >= length {
            1 << FRACTION_BITS
        } else {
            divide((along as u32) << 5, (length as u32 >> (FRACTION_BITS - 5)) + 1) as i32
        };
        let miss = centre.zip(end, |centre, end| centre - ((end * nearest) >> FRACTION_BITS));

        let penumbra = (radius * radius) as u32;
        match (dot(miss, miss) as u32).checked_sub(penumbra / 2) {
            None => U24F8::ZERO,
            Some(out) if out >= penumbra => U24F8::ONE,
            Some(out) => U24F8::from_bits(divide(out << 5, (penumbra >> 3) + 1)),
        }
    }
}

/// Whether `offset` is inside the cube that reaches `limit` each way.
#[inline(always)]
fn within(offset: Vec3<i32>, limit: i32) -> bool {
    let inside = |part: i32| part.unsigned_abs() < limit as u32;
    inside(offset.x) && inside(offset.y) && inside(offset.z)
}

#[inline(always)]
fn dot(a: Vec3<i32>, b: Vec3<i32>) -> i32 {
    a.x * b.x + a.y * b.y + a.z * b.z
}

#[cfg(feature = "defmt")]
impl defmt::Format for PointLight {
    fn format(&self, formatter: defmt::Formatter) {
        let radius = self.radius.to_num::<f32>();
        defmt::write!(formatter, "{} at {} within {}", self.colour, self.position, radius);
    }
}

#[cfg(feature = "defmt")]
impl defmt::Format for Occluder {
    fn format(&self, formatter: defmt::Formatter) {
        defmt::write!(formatter, "Occluder({}, {})", self.centre, self.radius.to_num::<f32>());
    }
}
