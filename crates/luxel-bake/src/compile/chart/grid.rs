//! A rectangle of light, of which only some luxels are ever seen.

use glam::{UVec2, Vec2, Vec3};

use crate::compile::corner_light::{seen_error, usable};

/// What an unseen luxel counts for, so that every fit has an answer.
const UNSEEN: f32 = 1e-3;

/// Passes that move a smaller grid towards the least-squares fit.
const PASSES: usize = 3;

#[derive(Clone)]
pub struct Grid {
    pub size: UVec2,
    /// Row by row.
    pub luxels: Vec<Vec3>,
    weights: Vec<f32>,
}

impl Grid {
    pub fn from_fn(size: UVec2, light: impl Fn(UVec2) -> Vec3) -> Self {
        let places = (0..size.y).flat_map(|y| (0..size.x).map(move |x| UVec2::new(x, y)));
        let luxels: Vec<_> = places.map(|at| usable(light(at))).collect();
        Self { size, weights: vec![1.0; luxels.len()], luxels }
    }

    /// Marks as unseen the luxels that filtering inside `triangles` never reads.
    pub fn show_only(&mut self, triangles: impl Iterator<Item = [Vec2; 3]>) {
        self.weights.fill(UNSEEN);
        for [a, b, c] in triangles {
            let low = a.min(b).min(c).floor().as_uvec2();
            let high = a.max(b).max(c).ceil().as_uvec2().min(self.size - 1);
            let winding = (b - a).perp_dot(c - a).signum();
            for (x, y) in (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| (x, y))) {
                let at = UVec2::new(x, y).as_vec2();
                let is_near = |(from, to): (Vec2, Vec2)| {
                    winding * (to - from).perp_dot(at - from)
                        >= -0.95 * (to - from).abs().element_sum()
                };
                if [(a, b), (b, c), (c, a)].into_iter().all(is_near) {
                    self.weights[(y * self.size.x + x) as usize] = 1.0;
                }
            }
        }
    }

    pub fn shown_like(self, other: &Self) -> Self {
        Self { weights: other.weights.clone(), ..self }
    }

    /// The brightest channel that is seen.
    pub fn peak(&self) -> f32 {
        let seen = self.luxels.iter().zip(&self.weights).filter(|&(_, &weight)| weight > UNSEEN);
        seen.fold(0.0, |peak, (light, _)| light.max_element().max(peak))
    }

    /// The grid of `size`, with its corners on these, that filters to nearly the same light.
    pub fn resampled(&self, size: UVec2) -> Self {
        if size == self.size {
            return self.clone();
        }
        let mut fit = Self::from_fn(size, |_| Vec3::ZERO);
        for _ in 0..PASSES {
            let mut sums = vec![(Vec3::ZERO, 0.0); fit.luxels.len()];
            self.compare(&fit, |difference, weight, taps| {
                for (index, part) in taps {
                    sums[index].0 += difference * (weight * part);
                    sums[index].1 += weight * part;
                }
            });
            for (luxel, (sum, weight)) in fit.luxels.iter_mut().zip(sums) {
                *luxel = (*luxel + sum / weight.max(1e-9)).clamp(Vec3::ZERO, Vec3::splat(2.0));
            }
        }
        fit
    }

    /// The mean square error of showing `other` instead.
    pub fn error_of(&self, other: &Self) -> f32 {
        let (mut sum, mut total, mut luxels) = (0.0, 0.0, self.luxels.iter());
        self.compare(other, |difference, weight, _| {
            sum += weight * luxels.next().map_or(0.0, |&light| seen_error(difference, light));
            total += weight;
        });
        sum / total
    }

    /// Calls `visit` with how much brighter each luxel is than `other` there, its weight, and the
    /// luxels of `other` that it is filtered from.
    fn compare(&self, other: &Self, mut visit: impl FnMut(Vec3, f32, [(usize, f32); 4])) {
        let taps = |from: u32, to: u32| {
            (0..from).map(move |index| {
                let place = (index * (to - 1)) as f32 / (from - 1) as f32;
                (place as usize, (place as usize + 1).min(to as usize - 1), place.fract())
            })
        };
        let columns: Vec<_> = taps(self.size.x, other.size.x).collect();
        let mut own = self.luxels.iter().zip(&self.weights);
        for (upper, lower, down) in taps(self.size.y, other.size.y) {
            let (upper, lower) = (upper * other.size.x as usize, lower * other.size.x as usize);
            for (&(left, right, along), (&light, &weight)) in columns.iter().zip(&mut own) {
                let taps = [
                    (upper + left, (1.0 - along) * (1.0 - down)),
                    (upper + right, along * (1.0 - down)),
                    (lower + left, (1.0 - along) * down),
                    (lower + right, along * down),
                ];
                let filtered: Vec3 =
                    taps.iter().map(|&(index, part)| other.luxels[index] * part).sum();
                visit(light - filtered, weight, taps);
            }
        }
    }
}
