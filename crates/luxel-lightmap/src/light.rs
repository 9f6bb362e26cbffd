//! Coloured light.

use core::hint::select_unpredictable;
use core::ops::Add;

use fixed::types::I16F16;

use crate::Intensity;

/// The light that falls on a point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
#[allow(missing_docs)]
pub struct Light {
    pub red: Intensity,
    pub green: Intensity,
    pub blue: Intensity,
}

impl Light {
    /// No light.
    pub const BLACK: Self = Self::grey(Intensity::ZERO);
    /// The light that shows a texel as it is.
    pub const NEUTRAL: Self = Self::grey(Intensity::ONE);
    /// Just under twice [`NEUTRAL`](Self::NEUTRAL): the most that [`clamped`](Self::clamped) gives.
    pub const BRIGHTEST: Self = Self::grey(Intensity::from_bits((2 << 16) - 1));

    /// The light with these channels.
    #[inline(always)]
    pub const fn new(red: Intensity, green: Intensity, blue: Intensity) -> Self {
        Self { red, green, blue }
    }

    /// White light of one strength.
    #[inline(always)]
    pub const fn grey(intensity: Intensity) -> Self {
        Self::new(intensity, intensity, intensity)
    }

    /// The nearest light to these channels. Meant for set-up code and constants.
    pub const fn from_f32(red: f32, green: f32, blue: f32) -> Self {
        const fn intensity(value: f32) -> Intensity {
            Intensity::from_bits((value * 65536.0 + 0.5_f32.copysign(value)) as i32)
        }
        Self::new(intensity(red), intensity(green), intensity(blue))
    }

    /// Applies `change` to each channel.
    #[inline(always)]
    pub fn map(self, mut change: impl FnMut(Intensity) -> Intensity) -> Self {
        Self::new(change(self.red), change(self.green), change(self.blue))
    }

    /// Joins each channel with the same one of `other`.
    #[inline(always)]
    pub fn zip(self, other: Self, mut join: impl FnMut(Intensity, Intensity) -> Intensity) -> Self {
        Self::new(
            join(self.red, other.red),
            join(self.green, other.green),
            join(self.blue, other.blue),
        )
    }

    /// Red, green and blue in that order.
    #[inline(always)]
    pub const fn to_array(self) -> [Intensity; 3] {
        [self.red, self.green, self.blue]
    }

    /// Each channel held between [`BLACK`](Self::BLACK) and [`BRIGHTEST`](Self::BRIGHTEST).
    #[inline(always)]
    pub fn clamped(self) -> Self {
        self.map(|channel| {
            Intensity::from_bits(
                clamp_to(channel.to_bits(), Self::BRIGHTEST.red.to_bits() as u32) as i32
            )
        })
    }

    /// Each channel times `factor`, rounded down. Wraps past 32,768.
    #[inline(always)]
    pub fn scaled(self, factor: I16F16) -> Self {
        // Armv7-M and later multiply to 64 bits in one instruction.
        if cfg!(all(target_arch = "arm", target_has_atomic = "32")) {
            return self.map(|channel| channel.wrapping_mul(factor));
        }
        let (whole, part) = (factor.to_bits() >> 16, factor.to_bits() & 0xffff);
        self.map(|channel| {
            let bits = channel.to_bits();
            let low = ((bits as u32 & 0xffff) * part as u32) >> 16;
            let high = bits.wrapping_mul(whole).wrapping_add((bits >> 16) * part);
            Intensity::from_bits(high.wrapping_add_unsigned(low))
        })
    }
}

/// `value` held between zero and `limit`. One comparison clears a value that is in range.
#[inline(always)]
pub(crate) const fn clamp_to(value: i32, limit: u32) -> u32 {
    if value as u32 <= limit {
        value as u32
    } else {
        core::hint::cold_path();
        limit & !(value >> 31) as u32
    }
}

/// [`clamp_to`] for values that are often out of range. With no branch in it, and a `limit` one
/// short of a power of two, it is one instruction from Armv7-M on.
#[inline(always)]
pub(crate) fn saturate(value: i32, limit: i32) -> i32 {
    let value = select_unpredictable(value < 0, 0, value);
    select_unpredictable(value > limit, limit, value)
}

impl From<[Intensity; 3]> for Light {
    #[inline(always)]
    fn from([red, green, blue]: [Intensity; 3]) -> Self {
        Self { red, green, blue }
    }
}

/// Saturates.
impl Add for Light {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.zip(other, Intensity::saturating_add)
    }
}

#[cfg(feature = "defmt")]
impl defmt::Format for Light {
    fn format(&self, formatter: defmt::Formatter) {
        let [red, green, blue] = self.to_array().map(Intensity::to_num::<f32>);
        defmt::write!(formatter, "Light({}, {}, {})", red, green, blue);
    }
}
