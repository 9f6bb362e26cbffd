//! Turns images into the mip-mapped textures that `luxel-texture` samples.

mod blocks;
mod files;
mod filter;
mod fxt1;
mod palette;
mod plain;
#[cfg(test)]
mod tests;

use image::RgbaImage;
use luxel_texture::{Coordinate, Format, Level, Size, Texel, Texture, Wrap};
use zerocopy::IntoBytes;

pub use files::{to_dds, to_pcx};
pub use filter::resize;

/// What an image's alpha channel means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Alpha {
    /// Nothing: every texel becomes opaque.
    Ignored,
    /// A texel is there (alpha from 128) or not. Each level keeps at least the share that is there, and
    /// the others become transparent black.
    Cutout,
    /// The colours are already multiplied by alpha, so all four channels are filtered alike.
    /// A colour with no alpha, which adds light, is kept.
    Premultiplied,
    /// Opacity, as in a PNG file. Colours count by their alpha when they are filtered.
    Straight,
}

impl Alpha {
    /// The alpha from which a cut-out's texel is there.
    pub const CUTOUT_THRESHOLD: u8 = 128;
}

/// A texture's description and data.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Encoded {
    /// The format asked for, or the nearest one that can hold the image's alpha.
    pub format: Format,
    /// The size of level 0.
    pub size: Size,
    /// The number of mip levels.
    pub levels: u8,
    /// The data, as [`Texture::new`] takes it.
    pub words: Vec<u32>,
}

impl Encoded {
    /// A view for sampling.
    pub fn texture(&self) -> Result<Texture<'_>, luxel_texture::Error> {
        Texture::new(self.format, self.size, self.levels, &self.words)
    }
}

impl From<Texture<'_>> for Encoded {
    fn from(texture: Texture) -> Self {
        let words = padded_to_words(texture.bytes());
        Self { format: texture.format(), size: texture.size(), levels: texture.levels(), words }
    }
}

pub(crate) fn padded_to_words(bytes: &[u8]) -> Vec<u32> {
    let mut words = vec![0; bytes.len().div_ceil(4)];
    words.as_mut_bytes()[..bytes.len()].copy_from_slice(bytes);
    words
}

/// Resizes `image` to `size`, makes its whole mip chain and stores that in `format`.
///
/// The same input always gives the same words. A side past [`Size::MAX_LOG2`] is cut to that.
pub fn encode(image: &RgbaImage, size: Size, format: Format, alpha: Alpha) -> Encoded {
    let size = Size::nearest(1 << size.width_log2.min(31), 1 << size.height_log2.min(31));
    let levels = filter::mip_chain(image, size, alpha);
    let format = able_to_hold(&levels, format);
    let bytes = match format {
        Format::Palette64 => plain::palette64(&levels),
        Format::Palette256 => plain::palette256(&levels),
        Format::Rgb565 => plain::rgb565(&levels),
        Format::Rgb888 => plain::rgb888(&levels),
        Format::Rgba8888 => plain::rgba8888(&levels),
        Format::Grey => plain::grey(&levels),
        Format::Rle => plain::rle(&levels),
        Format::Bc1 => blocks::bc1(&levels),
        Format::Fxt1 => blocks::fxt1(&levels),
    };
    Encoded { format, size, levels: size.levels(), words: padded_to_words(&bytes) }
}

/// A level as the sampler sees it.
pub fn decode(level: &Level) -> RgbaImage {
    let size = level.size();
    let step = [Coordinate::ONE >> size.width_log2, Coordinate::ZERO];
    let mut row = vec![Texel::CLEAR; size.width() as usize];
    let mut image = RgbaImage::new(size.width(), size.height());
    for (y, pixels) in (0..).zip(image.rows_mut()) {
        let start = [Coordinate::ZERO, (Coordinate::ONE >> size.height_log2) * y];
        level.sample_span(start, step, Wrap::Repeat, &mut row);
        pixels.zip(&row).for_each(|(pixel, texel)| pixel.0 = texel.to_rgba());
    }
    image
}

/// The root mean square difference between two images of one size, in 8-bit steps, over red,
/// green, blue and, unless both are opaque, alpha.
pub fn rms_error(a: &RgbaImage, b: &RgbaImage) -> f64 {
    let pairs = || a.pixels().zip(b.pixels());
    let channels = if pairs().all(|(a, b)| a[3] & b[3] == u8::MAX) { 3 } else { 4 };
    let sum: u64 = pairs().map(|(a, b)| u64::from(palette::distance(a.0, b.0))).sum();
    (sum as f64 / (channels * pairs().len().max(1)) as f64).sqrt()
}

/// `wanted`, or else the format nearest to it in bytes and quality that keeps the alpha.
fn able_to_hold(levels: &[RgbaImage], wanted: Format) -> Format {
    let opaque = || texels(levels).all(|texel| texel[3] == u8::MAX);
    match wanted {
        Format::Rgb565 if !opaque() => Format::Palette256,
        Format::Rgb888 if !opaque() => Format::Rgba8888,
        Format::Grey if !opaque() => Format::Palette64,
        Format::Bc1 if !texels(levels).all(is_cutout) => Format::Palette64,
        _ => wanted,
    }
}

/// Red, green, blue and alpha.
type Rgba = [u8; 4];

const CLEAR: Rgba = [0; 4];

/// Whether one bit of alpha can hold this texel.
fn is_cutout(texel: Rgba) -> bool {
    texel == CLEAR || texel[3] == u8::MAX
}

/// Every texel, in the order of storage.
fn texels(levels: &[RgbaImage]) -> impl Iterator<Item = Rgba> {
    levels.iter().flat_map(|level| level.pixels().map(|pixel| pixel.0))
}
