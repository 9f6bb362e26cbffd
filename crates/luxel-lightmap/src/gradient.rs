//! Light that changes evenly along a row of pixels.

use embedded_graphics_core::pixelcolor::{IntoStorage, raw::RawU16};
use luxel_math::{divide_signed, keep_rolled};

use crate::formula::MAX_GAIN;
use crate::light::saturate;
use crate::{Formula, Intensity, Light, Spacing};

/// Light that changes by equal steps: a span of vertex light.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Gradient {
    light: Light,
    step: Light,
    remaining: u32,
    /// Whether both ends are from zero to [`MAX_GAIN`], so that no product overflows.
    is_moderate: bool,
}

impl Gradient {
    /// Yields `pixels` lights. The first is `from`, and `to` would follow the last, so that spans
    /// join.
    #[inline]
    pub fn new(from: Light, to: Light, pixels: u16) -> Self {
        let step = to.zip(from, |to, from| {
            Intensity::from_bits(divide_signed(to.wrapping_sub(from).to_bits(), pixels.into()))
        });
        Self::stepping(from, to, step, pixels)
    }

    /// [`new`](Self::new) with no division. Its steps are rounded down.
    #[inline(always)]
    pub(crate) fn over(from: Light, to: Light, spacing: Spacing) -> Self {
        let step = to.zip(from, |to, from| to.wrapping_sub(from) >> spacing as u32);
        Self::stepping(from, to, step, spacing.texels())
    }

    #[inline(always)]
    fn stepping(from: Light, to: Light, step: Light, pixels: u16) -> Self {
        let bits = |light: Light| (light.red | light.green | light.blue).to_bits() as u32;
        let is_moderate = bits(from) | bits(to) < MAX_GAIN;
        Self { light: from, step, remaining: pixels.into(), is_moderate }
    }

    /// Passes over `pixels`, which are no more than are left.
    #[inline(always)]
    pub(crate) fn pass(&mut self, pixels: u16) {
        let travel = self.step.map(|step| step.wrapping_mul_int(pixels.into()));
        self.light = self.light.zip(travel, Intensity::wrapping_add);
        self.remaining -= u32::from(pixels);
    }

    /// Lights RGB565 `texels` as [`Formula::shade`] would, for as long as the gradient lasts.
    /// Returns those that are left.
    #[inline]
    pub fn shade<'t>(&mut self, formula: Formula, texels: &'t mut [u16]) -> &'t mut [u16] {
        let (texels, rest) = texels.split_at_mut(texels.len().min(self.remaining as usize));
        match (formula, self.is_moderate) {
            (Formula::MultiplyDouble, true) => multiply::<0>(texels, self),
            (Formula::Multiply, true) => multiply::<1>(texels, self),
            _ => shade_each(texels, self, formula),
        }
        rest
    }
}

/// Out of line, so that the loop has every register to itself.
#[inline(never)]
fn multiply<const HALVINGS: u32>(texels: &mut [u16], lights: &mut Gradient) {
    lights.remaining -= texels.len() as u32;
    let mut light = lights.light;
    for texel in texels {
        // Steps that are rounded down can take a light just under zero, which still rounds to it.
        let channel = |level: u32, light: Intensity, full: i32| {
            let product = level as i32 * (light.to_bits() >> HALVINGS);
            // Where there are atomics there is also an instruction that shifts and saturates.
            if cfg!(target_has_atomic = "32") {
                saturate((product + (1 << 15)) >> 16, full)
            } else {
                (((product >> 15) + 1) >> 1).min(full)
            }
        };
        let fields = u32::from(*texel);
        let blue = channel(fields & 31, light.blue, 31);
        let lower = channel(fields >> 5 & 63, light.green, 63) << 5 | blue;
        *texel = (channel(fields >> 11, light.red, 31) << 11 | lower) as u16;
        keep_rolled();
        light = light.zip(lights.step, Intensity::wrapping_add);
    }
    lights.light = light;
}

#[inline(never)]
fn shade_each(texels: &mut [u16], lights: &mut Gradient, formula: Formula) {
    for (texel, light) in texels.iter_mut().zip(lights) {
        *texel = formula.shade(RawU16::new(*texel).into(), light).into_storage();
    }
}

impl Iterator for Gradient {
    type Item = Light;

    #[inline(always)]
    fn next(&mut self) -> Option<Light> {
        self.remaining = self.remaining.checked_sub(1)?;
        let next = self.light.zip(self.step, Intensity::wrapping_add);
        Some(core::mem::replace(&mut self.light, next))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.remaining as usize, Some(self.remaining as usize))
    }
}

impl ExactSizeIterator for Gradient {}
