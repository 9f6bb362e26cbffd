//! What changes a stage with time or with the view.

use fixed::types::I16F16;
use luxel_math::{
    Angle, Direction, Length, Point, Ratio, Wave, cycle_position, divide_signed, multiply_wide,
    scale,
};
use luxel_pack::{Effect, EffectKind};
use luxel_raster::{Corners, Gain};

use super::face::Face;
use crate::geometry::local_eye;

const ONE: i32 = I16F16::ONE.to_bits();
const HALF: i32 = ONE / 2;

/// A stage as it is in this frame.
pub(super) struct Animated {
    /// How many textures after its first it shows.
    pub frame: usize,
    pub uv: [Corners; 2],
    /// What its tint is multiplied by, from 0 to 1.
    pub pulse: Gain,
    pub opacity: Corners,
}

#[inline(never)]
fn times(a: i32, b: i32) -> i32 {
    (multiply_wide(a, b) >> I16F16::FRAC_NBITS) as i32
}

/// The product of two shares, each held between 0 and 1.
#[inline(always)]
pub(super) fn faded(a: Gain, b: Gain) -> Gain {
    Gain::from_bits(((a.to_bits().clamp(0, ONE) >> 2) * (b.to_bits().clamp(0, ONE) >> 2)) >> 12)
}

impl Animated {
    /// Multiplies the opacity by factors that are held between 0 and 1.
    #[inline(never)]
    pub fn fade(&mut self, factors: Corners) {
        for (opacity, factor) in self.opacity.iter_mut().zip(factors) {
            *opacity = faded(*opacity, factor);
        }
    }

    #[inline(never)]
    pub fn apply(&mut self, face: &Face, effects: &[Effect]) {
        let scene = face.scene();
        let time = scene.frame.time;
        for effect in effects {
            let number = |index: usize| effect.number(index).to_bits();
            let cycle = |index: usize| cycle_position(effect.number(index), time);
            let wave = || effect.wave().at(time).to_bits();
            match EffectKind::from_code(effect.kind as u8) {
                Some(EffectKind::Transform) => self.transform(&effect.number_bits),
                Some(EffectKind::Scroll) => self.shift(|axis, _| cycle(axis).0.into()),
                Some(EffectKind::Rotate) => {
                    let [sin, cos] =
                        [cycle(0).sin(), cycle(0).cos()].map(|part| i32::from(part.to_bits()) << 2);
                    self.transform(&[
                        cos,
                        sin,
                        -sin,
                        cos,
                        HALF - (cos - sin) / 2,
                        HALF - (sin + cos) / 2,
                    ]);
                }
                Some(EffectKind::Stretch) => {
                    let factor = divide_signed(1 << 30, wave() >> 2);
                    self.transform(&[factor, 0, 0, factor, HALF - factor / 2, HALF - factor / 2]);
                }
                Some(EffectKind::Turbulence) => {
                    let (wave, corners) = (effect.wave(), face.local_positions());
                    self.shift(|axis, corner| {
                        let Point { x, y, z } = corners[corner];
                        let ahead = if axis == 0 { x.wrapping_add(z) } else { y };
                        Wave { phase: wave.phase + Angle((ahead.to_bits() >> 6) as u16), ..wave }
                            .at(time)
                            .to_bits()
                    });
                }
                Some(EffectKind::Environment) => self.reflect(face),
                Some(EffectKind::Project) => {
                    let corners = face
                        .local_positions()
                        .map(|corner| corner.map(|part| part.to_bits() >> 4).to_array());
                    let dot = |first: usize, at: [i32; 3]| {
                        (0..3).fold(0_i32, |sum, axis| {
                            sum.wrapping_add(times(at[axis], number(first + axis)))
                        })
                    };
                    self.uv =
                        [0, 3].map(|first| corners.map(|at| I16F16::from_bits(dot(first, at))));
                }
                Some(EffectKind::Animate) => {
                    self.frame +=
                        (usize::from(cycle(0).0) * usize::from((number(1) >> 16) as u8)) >> 16
                }
                Some(EffectKind::Pulse) => self.pulse = faded(self.pulse, Gain::from_bits(wave())),
                Some(EffectKind::Fade) => self.fade([Gain::from_bits(wave()); 3]),
                Some(EffectKind::FadeWhenNear) => {
                    let share = |corner: Point| {
                        divide_signed((corner - scene.view.eye).length().to_bits(), number(0) >> 16)
                            .saturating_mul(16)
                    };
                    self.fade(face.positions().map(|corner| Gain::from_bits(share(corner))));
                }
                Some(EffectKind::FadeWhenTurned) => {
                    self.fade(glances(face).map(|(_, _, facing)| {
                        let facing = Gain::from_num(facing);
                        let square = faded(facing, facing);
                        faded(square, square)
                    }))
                }
                Some(EffectKind::Ripple | EffectKind::Move) | None => {}
            }
        }
    }

    fn shift(&mut self, offset: impl Fn(usize, usize) -> i32) {
        for (axis, values) in self.uv.iter_mut().enumerate() {
            for (corner, value) in values.iter_mut().enumerate() {
                *value = value.wrapping_add(I16F16::from_bits(offset(axis, corner)));
            }
        }
    }

    #[inline(never)]
    fn transform(&mut self, matrix: &[i32; 6]) {
        let [u, v] = self.uv;
        let term = |value: I16F16, factor: i32| {
            if factor == 0 { 0 } else { times(value.to_bits(), factor) }
        };
        for (axis, values) in self.uv.iter_mut().enumerate() {
            for (corner, value) in values.iter_mut().enumerate() {
                let sum =
                    term(u[corner], matrix[axis]).wrapping_add(term(v[corner], matrix[2 + axis]));
                *value = I16F16::from_bits(sum.wrapping_add(matrix[4 + axis]));
            }
        }
    }

    #[inline(never)]
    fn reflect(&mut self, face: &Face) {
        for (corner, (normal, to_eye, facing)) in glances(face).into_iter().enumerate() {
            let twice = 2 * i32::from(facing.to_bits());
            // A `Ratio`'s bits times two are half of it in 16.16.
            let reflected = normal.zip(to_eye, |normal, to_eye| {
                2 * (scale(twice, normal) - i32::from(to_eye.to_bits()))
            });
            self.uv[0][corner] = I16F16::from_bits(HALF + reflected.y);
            self.uv[1][corner] = I16F16::from_bits(HALF - reflected.z);
        }
    }
}

/// At each corner: the normal, the way to the eye, and their dot product.
#[inline(never)]
fn glances(face: &Face) -> [(Direction, Direction, Ratio); 3] {
    let eye = local_eye(face.scene(), face.owner());
    let mut glances = [(Direction::Z, Direction::Z, Ratio::ONE); 3];
    let (positions, normals) = (&face.local_positions(), &face.normals());
    for (glance, (&position, normal)) in glances.iter_mut().zip(positions.iter().zip(normals)) {
        let normal =
            Direction::from(normal.each_ref().map(|&part| Ratio::from_bits(i16::from(part) * 129)));
        let to_eye = (eye - position).direction().unwrap_or(normal);
        *glance = (normal, to_eye, normal.dot(to_eye));
        luxel_math::keep_rolled();
    }
    glances
}

const _: () = assert!(Length::FRAC_NBITS == 12, "the shifts above turn lengths into other formats");
