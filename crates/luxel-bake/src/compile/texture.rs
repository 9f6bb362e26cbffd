//! How much each size of each texture would add to the picture.

use std::collections::BTreeMap;

use glam::Vec4;
use image::RgbaImage;
use luxel_pack::{Section, TextureEntry};
use luxel_texture::{Format, Size, words_needed};
use rayon::prelude::*;

use super::fit::Rung;
use super::geometry::Face;
use super::hue::{brighten, has_one_hue, take_hue};
use super::writer::Writer;
use crate::scene::{Blend, Coordinates, ImageId, Motion, Scene, Stage, StageLight};
use crate::texture::{Alpha, Encoded, encode, resize};

/// The width of the screen's pixel at this many units from the eye is one unit.
const FOCAL_LENGTH: f32 = 160.0;

/// Half of a usual frame is nearer than this many units.
pub const USUAL_DISTANCE: f32 = 300.0;

/// The width that an environment map seems to have on a surface, in units.
const ENVIRONMENT_WIDTH: f32 = 128.0;

/// No side is made shorter than 2 to this power: the palette would outweigh the texels.
const LEAST_SIDE_LOG2: u8 = 2;

const MAX_ASPECT_LOG2: u8 = 3;

struct Texture<'s> {
    image: &'s RgbaImage,
    alpha: Alpha,
    format: Format,
    /// What its texels are multiplied by, on the whole.
    light: f32,
    /// The size of the first rung. Each later one has half the sides.
    size: Size,
    ladder: Vec<Rung>,
}

/// The images that some face shows.
pub struct Textures<'s> {
    keys: Vec<(ImageId, Alpha)>,
    textures: Vec<Texture<'s>>,
}

/// Where a face shows an image.
#[derive(Clone, Copy)]
struct Showing {
    share: f32,
    /// The side of one repeat, in units.
    width: f32,
    /// The most that its brightest channel is multiplied by there.
    light: f32,
}

fn alpha(blend: Blend) -> Alpha {
    match blend {
        Blend::Cutout => Alpha::Cutout,
        Blend::Over => Alpha::Premultiplied,
        Blend::Replace | Blend::Add | Blend::Multiply => Alpha::Ignored,
    }
}

impl<'s> Textures<'s> {
    pub fn weigh(scene: &'s Scene, faces: &[Face], format: Option<Format>) -> Self {
        let mut showings = BTreeMap::<_, Vec<Showing>>::new();
        for face in faces {
            for stage in &scene.materials[face.look.material.0].stages {
                let share = face.share / stage.frames.len() as f32;
                let showing =
                    Showing { share, width: repeat_width(face, stage), light: light(face, stage) };
                for &image in &stage.frames {
                    showings.entry((image, alpha(stage.blend))).or_default().push(showing);
                }
            }
        }
        let textures = showings.par_iter().map(|(&(image, alpha), showings)| {
            Texture::weigh(&scene.images[image.0].pixels, alpha, format, showings)
        });
        Self { textures: textures.collect(), keys: showings.into_keys().collect() }
    }

    pub fn index(&self, image: ImageId, blend: Blend) -> usize {
        self.keys.partition_point(|key| *key < (image, alpha(blend)))
    }

    pub fn ladders(&self) -> impl Iterator<Item = &[Rung]> {
        self.textures.iter().map(|texture| &texture.ladder[..])
    }

    /// Encodes each texture at its rung, and writes an entry for each of `frames`.
    pub fn write(&self, rungs: &[usize], frames: &[usize], writer: &mut Writer) {
        let encoded = self.textures.par_iter().zip(rungs).map(|(texture, &rung)| {
            let size = drawable(texture.size.at_level(rung as u8));
            let mut image = resize(texture.image, size, texture.alpha);
            let is_opaque = image.pixels().all(|texel| texel[3] == u8::MAX);
            let traits = u8::from(is_opaque) * TextureEntry::OPAQUE
                + smoothness(&image, texture.alpha, texture.light);
            let is_grey = texture.format == Format::Grey && is_opaque;
            let gain_codes = if is_grey { take_hue(&mut image) } else { brighten(&mut image) };
            (gain_codes, traits, encode(&image, size, texture.format, texture.alpha))
        });
        let mut texels = Vec::new();
        let entry = |(gain_codes, traits, encoded): ([u8; 3], u8, Encoded)| {
            texels.extend(&encoded.words);
            TextureEntry {
                start: (texels.len() - encoded.words.len()) as u32,
                words: encoded.words.len() as u32,
                format: encoded.format as u8,
                width_log2: encoded.size.width_log2,
                height_log2: encoded.size.height_log2,
                levels: encoded.levels,
                gain_codes,
                traits,
            }
        };
        let entries: Vec<_> = encoded.collect::<Vec<_>>().into_iter().map(entry).collect();
        writer.set(
            Section::Textures,
            &frames.iter().map(|&index| entries[index]).collect::<Vec<_>>(),
        );
        writer.set::<u32>(Section::Texels, &texels);
    }

    pub fn note(&self, rungs: &[usize]) -> Option<String> {
        let count = |halvings: std::ops::Range<usize>| {
            rungs.iter().filter(|&rung| halvings.contains(rung)).count()
        };
        (count(0..1) < rungs.len()).then(|| {
            format!(
                "of {} textures, {} are at half their width, {} at a quarter and {} smaller",
                rungs.len(),
                count(1..2),
                count(2..3),
                count(3..usize::MAX)
            )
        })
    }
}

impl<'s> Texture<'s> {
    fn weigh(
        image: &'s RgbaImage,
        alpha: Alpha,
        format: Option<Format>,
        showings: &[Showing],
    ) -> Self {
        let size = drawable(Size::nearest(image.width(), image.height()));
        let rungs = size.levels().saturating_sub(LEAST_SIDE_LOG2).max(1);
        let (mut ladder, mut error) = (Vec::new(), 0.0);
        let mut larger = resize(image, size, alpha);
        let sum = |part: fn(&Showing) -> f32| showings.iter().map(part).sum::<f32>();
        let light = (sum(|it| it.share * it.light * it.light)
            / sum(|it| it.share).max(f32::MIN_POSITIVE))
        .sqrt();
        let format = format.unwrap_or_else(|| fastest_format(&larger, alpha, light));
        for rung in 0..rungs {
            let size = drawable(size.at_level(rung));
            ladder.push(Rung { bytes: 4 * words_needed(format, size, size.levels()), error });
            let smaller = resize(&larger, drawable(size.at_level(1)), alpha);
            let texels_across = (size.texels() as f32).sqrt();
            let share = showings.iter().map(|it| it.share * near_enough(it.width / texels_across));
            error += share.sum::<f32>() * lost_detail(&larger, &smaller);
            larger = smaller;
        }
        Self { image, alpha, format, light, size, ladder }
    }
}

fn fastest_format(image: &RgbaImage, alpha: Alpha, light: f32) -> Format {
    let is_opaque = alpha != Alpha::Cutout && image.pixels().all(|texel| texel[3] == u8::MAX);
    // A frame seldom shows finer detail.
    let seen =
        || resize(image, Size::nearest(image.width().min(128), image.height().min(128)), alpha);
    if is_opaque && has_one_hue(&seen(), light) { Format::Grey } else { Format::Palette64 }
}

fn light(face: &Face, stage: &Stage) -> f32 {
    let falling = match stage.light {
        StageLight::None => 1.0,
        _ => face.light.corners.iter().fold(0.0, |most, light| light.max_element().max(most)),
    };
    falling * stage.tint.max_element()
}

/// The share of a frame that is near enough to show texels `width` units wide.
fn near_enough(width: f32) -> f32 {
    let ratio = (USUAL_DISTANCE / (FOCAL_LENGTH * width)).powi(2);
    1.0 / (1.0 + ratio)
}

fn repeat_width(face: &Face, stage: &Stage) -> f32 {
    let width = match stage.coordinates {
        Coordinates::Surface => (face.area() / face.area_in(|corner| corner.uv.extend(0.0))).sqrt(),
        Coordinates::Environment => ENVIRONMENT_WIDTH,
        Coordinates::Projected([u, v]) => u.cross(v).length().sqrt().recip(),
    };
    let scaled = stage.motions.iter().fold(width, |width, motion| match motion {
        Motion::Transform(transform) => width / transform.matrix2.determinant().abs().sqrt(),
        _ => width,
    });
    if scaled.is_finite() { scaled * face.magnification() } else { 0.0 }
}

/// See [`TextureEntry::smoothness`].
fn smoothness(image: &RgbaImage, alpha: Alpha, light: f32) -> u8 {
    /// The most detail that any level may have for a smoothness of 1 and of 2, where white is 1.
    const DETAILS: [f32; 2] = [5.0 / 255.0, 2.5 / 255.0];
    let halved = |image: &RgbaImage| {
        let size = Size::nearest(image.width(), image.height());
        (size.texels() > 16).then(|| resize(image, size.at_level(1), alpha))
    };
    let levels: Vec<_> = std::iter::successors(Some(image.clone()), halved).collect();
    let details = levels.array_windows().map(|[larger, smaller]| lost_detail(larger, smaller));
    // Alpha shows whatever the light.
    let light = if alpha == Alpha::Ignored { light } else { light.max(1.0) };
    let detail = details.fold(0.0, f32::max).sqrt() * light;
    DETAILS.into_iter().filter(|&most| detail <= most).count() as u8
}

/// The mean square difference between an image and its half.
fn lost_detail(larger: &RgbaImage, smaller: &RgbaImage) -> f32 {
    const WEIGHTS: Vec4 = Vec4::new(0.3, 0.6, 0.1, 0.1);
    let colour = |pixel: &image::Rgba<u8>| Vec4::from(pixel.0.map(f32::from)) / 255.0;
    let differences = larger.enumerate_pixels().map(|(x, y, pixel)| {
        let difference = colour(pixel)
            - colour(smaller.get_pixel(
                x * smaller.width() / larger.width(),
                y * smaller.height() / larger.height(),
            ));
        f64::from((difference * difference).dot(WEIGHTS))
    });
    (differences.sum::<f64>() / larger.pixels().len() as f64) as f32
}

/// The renderer draws no level that is one texel across, so neither side starts as that, and a
/// narrow texture is widened so as to have small levels.
fn drawable(size: Size) -> Size {
    let least = size.width_log2.max(size.height_log2).saturating_sub(MAX_ASPECT_LOG2).max(1);
    Size { width_log2: size.width_log2.max(least), height_log2: size.height_log2.max(least) }
}
