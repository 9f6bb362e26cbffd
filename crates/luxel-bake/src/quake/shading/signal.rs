//! Summaries of factors that vary over time or over a surface.

use glam::Vec3;
use luxel_math::Angle;

use crate::scene::Wave;

/// The value of `wave` after this many of its cycles.
pub fn value_at(wave: Wave, cycles: f32) -> f32 {
    let position = wave.phase + if wave.rate == 0.0 { 0.0 } else { cycles };
    let form = wave.form.at(Angle((position.rem_euclid(1.0) * 65536.0) as u32 as u16));
    wave.base + wave.amplitude * form.to_num::<f32>()
}

/// A factor's mean, and how far it strays from it.
#[derive(Clone, Copy, Debug)]
pub struct Signal {
    pub mean: Vec3,
    pub variance: f32,
    pub peak: f32,
}

impl Signal {
    pub const ONE: Self = Self { mean: Vec3::ONE, variance: 0.0, peak: 1.0 };
    /// Of [`Opacity::Facing`](crate::scene::Opacity::Facing), over all the ways to see it.
    pub const HIGHLIGHT: Self = Self { mean: Vec3::splat(0.1), variance: 0.045, peak: 1.0 };

    pub fn of(values: impl Iterator<Item = Vec3> + Clone) -> Self {
        let count = values.clone().count().max(1) as f64;
        let mean = (values.clone().map(|n| n.as_dvec3()).sum::<glam::DVec3>() / count).as_vec3();
        let squares: f64 = values.clone().map(|n| f64::from(n.distance_squared(mean))).sum();
        let peak = values.map(Vec3::max_element).fold(0.0, f32::max);
        Self { mean, variance: (squares / count / 3.0) as f32, peak }
    }

    /// Of what `shape` makes of a wave.
    pub fn of_wave(wave: Wave, shape: impl Fn(f32) -> f32 + Copy) -> Self {
        const STEPS: u8 = 64;
        let value = move |step| shape(value_at(wave, f32::from(step) / f32::from(STEPS)));
        Self::of((0..STEPS).map(value).map(Vec3::splat))
    }

    /// Of a wave that is kept between 0 and 1.
    pub fn of_share(wave: Wave) -> Self {
        Self::of_wave(wave, |value| value.clamp(0.0, 1.0))
    }

    /// Of one minus this.
    pub fn inverse(self) -> Self {
        Self { mean: 1.0 - self.mean, variance: self.variance, peak: 1.0 }
    }

    pub fn is_steady(&self) -> bool {
        self.variance < 1e-5
    }
}
