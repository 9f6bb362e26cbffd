//! The weighted mean of three control values, which is all the arithmetic that a curve needs.

use fixed::types::extra::{LeEqU8, LeEqU16, LeEqU32};
use fixed::{FixedI8, FixedI16, FixedI32, FixedU8, FixedU16, FixedU32};
use luxel_math::{Vec3, keep_rolled};

use crate::{Level, Parameter};

/// Holds the square of a [`Parameter`] exactly.
type Weight = fixed::types::I18F14;
const WEIGHT_BITS: u32 = Weight::FRAC_NBITS;

/// How much each control value counts at one place on a curve.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Weights {
    /// The middle value has the rest.
    start: Weight,
    end: Weight,
}

impl Weights {
    /// The weights at `t`.
    #[inline(always)]
    pub fn at(t: Parameter) -> Self {
        let done = i32::from(t.min(Parameter::ONE).to_bits());
        let left = i32::from(Parameter::ONE.to_bits()) - done;
        Self { start: Weight::from_bits(left * left), end: Weight::from_bits(done * done) }
    }

    /// The weighted differences from the middle value, with [`WEIGHT_BITS`] more bits.
    #[inline(always)]
    fn pull(self, start: i32, middle: i32, end: i32) -> i32 {
        let from_start = (start - middle).wrapping_mul(self.start.to_bits());
        from_start.wrapping_add((end - middle).wrapping_mul(self.end.to_bits()))
    }

    /// The mean of values of up to 16 bits, rounded to the nearest.
    #[inline(always)]
    fn narrow_mean(self, start: i32, middle: i32, end: i32) -> i32 {
        middle + ((self.pull(start, middle, end) + (1 << (WEIGHT_BITS - 1))) >> WEIGHT_BITS)
    }

    /// The mean of any values, rounded to the nearest. Their high bits need no rounding.
    #[inline(always)]
    fn wide_mean(self, start: i32, middle: i32, end: i32) -> i32 {
        const LOW: i32 = (1 << WEIGHT_BITS) - 1;
        let high = self.pull(start >> WEIGHT_BITS, middle >> WEIGHT_BITS, end >> WEIGHT_BITS);
        let low = self.narrow_mean(start & LOW, middle & LOW, end & LOW);
        (middle & !LOW).wrapping_add(high).wrapping_add(low)
    }
}

#[cfg(feature = "defmt")]
impl defmt::Format for Weights {
    fn format(&self, formatter: defmt::Formatter) {
        defmt::write!(formatter, "Weights({})", [self.start, self.end].map(Weight::to_num::<f32>));
    }
}

/// A vertex, or one of its attributes, that can follow a curve.
///
/// Integers and fixed-point numbers of up to 32 bits give the exact mean, rounded once. Arrays,
/// vectors and tuples blend part by part; do the same for a struct of your own.
pub trait Blend: Copy {
    /// The mean of the start, the middle control and the end of a curve.
    fn blend(controls: [Self; 3], weights: Weights) -> Self;

    /// Stores the curve's vertices at `level` in the `part` of each of `out`, which has no more
    /// places than that. The bits are those of [`blend`](Self::blend), found faster where they can.
    #[inline(always)]
    fn sweep<W>(
        controls: [Self; 3],
        level: Level,
        out: &mut [W],
        part: impl Fn(&mut W) -> &mut Self,
    ) {
        let (mut t, step) = (Parameter::ZERO, level.parameter(1));
        for whole in out {
            *part(whole) = Self::blend(controls, Weights::at(t));
            t = t.wrapping_add(step);
            keep_rolled();
        }
    }
}

/// The values along a curve of up to 16 bits, by forward differences. They are exact, since
/// [`WEIGHT_BITS`] hold the square of any level's step.
#[inline(always)]
fn narrow_sweep([start, middle, end]: [i32; 3], level: Level) -> impl FnMut() -> i32 {
    let bits = u32::from(level.get());
    let bend = (start - 2 * middle + end) << (WEIGHT_BITS - 2 * bits);
    let mut step = ((middle - start) << (WEIGHT_BITS + 1 - bits)).wrapping_add(bend);
    let mut next = (start << WEIGHT_BITS) + (1 << (WEIGHT_BITS - 1));
    move || {
        let value = next >> WEIGHT_BITS;
        (next, step) = (next.wrapping_add(step), step.wrapping_add(bend << 1));
        value
    }
}

/// A number that distances can be measured in.
pub trait Scalar: Blend {
    /// The number in its smallest steps.
    fn steps(self) -> i32;

    /// So many of its smallest steps, or its largest value.
    fn from_steps(steps: u32) -> Self;
}

macro_rules! narrow_integers {
    ($($bits:ty),*) => {$(
        impl Blend for $bits {
            #[inline(always)]
            fn blend([start, middle, end]: [Self; 3], weights: Weights) -> Self {
                weights.narrow_mean(start.into(), middle.into(), end.into()) as Self
            }

            #[inline(always)]
            fn sweep<W>(controls: [Self; 3], level: Level, out: &mut [W], part: impl Fn(&mut W) -> &mut Self) {
                let [start, middle, end] = controls;
                let mut next = narrow_sweep([start.into(), middle.into(), end.into()], level);
                for whole in out {
                    *part(whole) = next() as Self;
                    keep_rolled();
                }
            }
        }
    )*};
}

narrow_integers!(i8, u8, i16, u16);

impl Blend for i32 {
    #[inline(always)]
    fn blend([start, middle, end]: [Self; 3], weights: Weights) -> Self {
        weights.wide_mean(start, middle, end)
    }
}

macro_rules! scalars {
    ($($bits:ty, $fixed:ident, $limit:ident;)*) => {$(
        impl Scalar for $bits {
            #[inline(always)]
            fn steps(self) -> i32 {
                self.into()
            }

            #[inline(always)]
            fn from_steps(steps: u32) -> Self {
                steps.try_into().unwrap_or(Self::MAX)
            }
        }

        impl<Frac: $limit> Blend for $fixed<Frac> {
            #[inline(always)]
            fn blend([a, b, c]: [Self; 3], weights: Weights) -> Self {
                Self::from_bits(Blend::blend([a.to_bits(), b.to_bits(), c.to_bits()], weights))
            }
        }

        impl<Frac: $limit> Scalar for $fixed<Frac> {
            #[inline(always)]
            fn steps(self) -> i32 {
                self.to_bits().steps()
            }

            #[inline(always)]
            fn from_steps(steps: u32) -> Self {
                Self::from_bits(Scalar::from_steps(steps))
            }
        }
    )*};
}

scalars! {
    i8, FixedI8, LeEqU8;
    u8, FixedU8, LeEqU8;
    i16, FixedI16, LeEqU16;
    u16, FixedU16, LeEqU16;
    i32, FixedI32, LeEqU32;
}

impl Blend for u32 {
    #[inline(always)]
    fn blend(controls: [Self; 3], weights: Weights) -> Self {
        const BIAS: u32 = 1 << 31;
        i32::blend(controls.map(|value| (value ^ BIAS) as i32), weights) as u32 ^ BIAS
    }
}

impl<Frac: LeEqU32> Blend for FixedU32<Frac> {
    #[inline(always)]
    fn blend(controls: [Self; 3], weights: Weights) -> Self {
        Self::from_bits(u32::blend(controls.map(Self::to_bits), weights))
    }
}

impl<T: Blend, const N: usize> Blend for [T; N] {
    #[inline(always)]
    fn blend([mut mean, middle, end]: [Self; 3], weights: Weights) -> Self {
        for index in 0..N {
            mean[index] = T::blend([mean[index], middle[index], end[index]], weights);
        }
        mean
    }

    #[inline(always)]
    fn sweep<W>(
        [a, b, c]: [Self; 3],
        level: Level,
        out: &mut [W],
        part: impl Fn(&mut W) -> &mut Self,
    ) {
        for index in 0..N {
            T::sweep([a[index], b[index], c[index]], level, out, |whole| &mut part(whole)[index]);
        }
    }
}

impl<T: Blend> Blend for Vec3<T> {
    #[inline(always)]
    fn blend([a, b, c]: [Self; 3], weights: Weights) -> Self {
        <[T; 3]>::blend([a.to_array(), b.to_array(), c.to_array()], weights).into()
    }
}

macro_rules! tuples {
    ($(($($part:ident $index:tt),*))*) => {$(
        impl<$($part: Blend),*> Blend for ($($part,)*) {
            #[inline(always)]
            fn blend([a, b, c]: [Self; 3], weights: Weights) -> Self {
                ($($part::blend([a.$index, b.$index, c.$index], weights),)*)
            }
        }
    )*};
}

tuples! { (A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3) }
