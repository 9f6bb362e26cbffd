//! Splitting an image into texels that use their whole range, and gains that undo that.

use glam::Vec3;
use image::{Rgba, RgbaImage};
use luxel_texture::Size;

use crate::texture::{Alpha, resize};

/// What red, green and blue count for in brightness.
const LUMA: Vec3 = Vec3::new(0.299, 0.587, 0.114);

/// A quarter. The palette would spend colours on a channel that is stretched further.
const LEAST_GAIN_CODE: u8 = 63;

/// How far lit texels may stray from one hue, in 255ths: less than a step of RGB565.
const MOST_STRAY: f32 = 7.0;

/// The same for the mean of any one of so many patches.
const MOST_PATCH_STRAY: f32 = 10.0;
const PATCHES: Size = Size { width_log2: 3, height_log2: 3 };

fn colour(&Rgba([red, green, blue, _]): &Rgba<u8>) -> Vec3 {
    Vec3::new(red.into(), green.into(), blue.into())
}

/// The colour, at a brightness of one, that the texels are nearest to being multiples of.
fn hue(image: &RgbaImage) -> Vec3 {
    let weighted = image.pixels().map(colour).map(|colour| (colour * colour.dot(LUMA)).as_dvec3());
    let sum = weighted.sum::<glam::DVec3>().as_vec3() + 1e-3;
    sum / sum.dot(LUMA)
}

/// Whether an opaque image, in `light`, would look the same as grey texels and a tint.
pub fn has_one_hue(image: &RgbaImage, light: f32) -> bool {
    let hue = hue(image);
    let stray = |texel: &Rgba<u8>| {
        let colour = colour(texel);
        (colour - hue * colour.dot(LUMA)).length() / 3_f32.sqrt() * light
    };
    // The fourth power makes a few texels of another colour count.
    let powers = image.pixels().map(|texel| f64::from(stray(texel)).powi(4));
    let overall = (powers.sum::<f64>() / image.pixels().len() as f64).powf(0.25) as f32;
    let patches = resize(image, PATCHES, Alpha::Ignored);
    overall <= MOST_STRAY && patches.pixels().all(|patch| stray(patch) <= MOST_PATCH_STRAY)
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bright_disc_keeps_its_own_hue_over_a_dim_ground() {
        let sky = RgbaImage::from_fn(64, 64, |x, y| match x < 10 && y < 10 {
            true => Rgba([160, 160, 160, 255]),
            false => Rgba([9, 6, 4, 255]),
        });
        let mut grey = sky.clone();
        let gains = take_hue(&mut grey).map(|code| (f32::from(code) + 1.0) / 256.0);
        let disc = Vec3::from(gains) * f32::from(grey.get_pixel(0, 0)[0]);
        assert!(disc.abs_diff_eq(Vec3::splat(160.0), 6.0), "{disc}");
    }

    #[test]
    fn a_small_lamp_keeps_a_grey_wall_in_colour() {
        let wall =
            |lamp: Rgba<u8>| {
                RgbaImage::from_fn(64, 64, |x, y| {
                    if x < 4 && y < 4 { lamp } else { Rgba([90, 90, 90, 255]) }
                })
            };
        assert!(has_one_hue(&wall(Rgba([200, 200, 200, 255])), 1.0));
        assert!(!has_one_hue(&wall(Rgba([200, 60, 60, 255])), 1.0));
    }
}
