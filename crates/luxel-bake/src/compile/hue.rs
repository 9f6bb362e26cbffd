//! Splitting an image into texels that use their whole range, and gains that undo that.

use glam::Vec3;
use image::{Rgba, RgbaImage};

/// What red, green and blue count for in brightness.
const LUMA: Vec3 = Vec3::new(0.299, 0.587, 0.114);

/// A quarter. The palette would spend colours on a channel that is stretched further.
const LEAST_GAIN_CODE: u8 = 63;

/// How far lit texels may stray from one hue, in 255ths: less than a step of RGB565.
const MOST_STRAY: f32 = 7.0;

fn colour(&Rgba([red, green, blue, _]): &Rgba<u8>) -> Vec3 {
    Vec3::new(red.into(), green.into(), blue.into())
}

/// The mean colour, at a brightness of one.
fn hue(image: &RgbaImage) -> Vec3 {
    let sum = image.pixels().map(|texel| colour(texel).as_dvec3()).sum::<glam::DVec3>().as_vec3();
    (sum + 1e-3) / (sum + 1e-3).dot(LUMA)
}

/// Whether an opaque image, in `light`, would look the same as grey texels and a tint.
pub fn has_one_hue(image: &RgbaImage, light: f32) -> bool {
    let hue = hue(image);
    // The fourth power makes a small patch of another colour count.
    let strays = image
        .pixels()
        .map(colour)
        .map(|colour| f64::from((colour - hue * colour.dot(LUMA)).length_squared() / 3.0).powi(2));
    let stray = (strays.sum::<f64>() / image.pixels().len() as f64).powf(0.25) as f32;
    stray * light <= MOST_STRAY
}

/// Makes the texels grey, over their whole range, and gives the codes of the gains that undo that.
pub fn take_hue(image: &mut RgbaImage) -> [u8; 3] {
    let hue = hue(image);
    let brightest = image.pixels().map(|texel| colour(texel).dot(LUMA)).fold(1.0, f32::max);
    // No gain is over one, so the brightest texels of a strong hue stop at white.
    let white = brightest.min(255.0 / hue.max_element());
    for texel in image.pixels_mut() {
        let grey = (colour(texel).dot(LUMA) * 255.0 / white).round() as u8;
        texel.0[..3].fill(grey);
    }
    (hue * white * (256.0 / 255.0) - 1.0).round().to_array().map(|code| code as u8)
}

/// Stretches each channel to its whole range, and gives the codes of the gains that undo that.
pub fn brighten(image: &mut RgbaImage) -> [u8; 3] {
    [0, 1, 2].map(|channel| {
        let code =
            image.pixels().map(|texel| texel[channel]).max().unwrap_or(0).max(LEAST_GAIN_CODE);
        let gain = u32::from(code) + 1;
        for texel in image.pixels_mut() {
            texel[channel] = ((u32::from(texel[channel]) * 256 + gain / 2) / gain).min(255) as u8;
        }
        code
    })
}
