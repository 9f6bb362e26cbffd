//! The formats that store each texel by itself.

use std::array::from_fn;

use image::{Pixel, RgbaImage};
use luxel_rle::{Form, Rows};
use luxel_texture::{Format, Palette64, Texel};
use zerocopy::IntoBytes;

use super::palette::{Indexed, quantise};
use super::{Rgba, texels};

pub fn palette64(levels: &[RgbaImage]) -> Vec<u8> {
    let Indexed { palette, indices } = quantise(levels, Format::Palette64.palette_len());
    let texel = |index: usize| palette.get(index).copied().map_or(Texel::CLEAR, Texel::from_rgba);
    let palette = Palette64 {
        colours: from_fn(|index| texel(index).to_rgb565()),
        alphas: from_fn(|index| texel(index).alpha().into()),
    };
    palette.as_bytes().iter().copied().chain(indices.iter().map(|index| index * 2)).collect()
}

pub fn palette256(levels: &[RgbaImage]) -> Vec<u8> {
    let (palette, indices) = palette_and_indices(levels, Format::Palette256);
    [palette, indices].concat()
}

pub fn rle(levels: &[RgbaImage]) -> Vec<u8> {
    let (mut bytes, indices) = palette_and_indices(levels, Format::Rle);
    let mut offsets = vec![0; indices.len().div_ceil(Format::RLE_STRIP)];
    let mut runs = vec![0; Form::Pcx.max_encoded_len(indices.len())];
    let strips = Rows::encode(Form::Pcx, &indices, Format::RLE_STRIP, &mut offsets, &mut runs)
        .expect("the buffers suit the worst case");
    bytes.extend(strips.offsets().iter().flat_map(|offset| offset.to_le_bytes()));
    bytes.extend(strips.data());
    bytes
}

pub fn grey(levels: &[RgbaImage]) -> Vec<u8> {
    texels(levels).map(|texel| image::Rgba(texel).to_luma()[0]).collect()
}

pub fn rgb565(levels: &[RgbaImage]) -> Vec<u8> {
    texels(levels).flat_map(|texel| Texel::from_rgba(texel).to_rgb565().to_le_bytes()).collect()
}

pub fn rgb888(levels: &[RgbaImage]) -> Vec<u8> {
    texels(levels).flat_map(|[red, green, blue, _]| [blue, green, red]).collect()
}

pub fn rgba8888(levels: &[RgbaImage]) -> Vec<u8> {
    texels(levels).flat_map(stored).collect()
}

/// The whole palette as it is stored, and an index for each texel.
fn palette_and_indices(levels: &[RgbaImage], format: Format) -> (Vec<u8>, Vec<u8>) {
    let Indexed { mut palette, indices } = quantise(levels, format.palette_len());
    palette.resize(format.palette_len(), [0; 4]);
    (palette.into_iter().flat_map(stored).collect(), indices)
}

fn stored(colour: Rgba) -> [u8; 4] {
    Texel::from_rgba(colour).0.to_le_bytes()
}
