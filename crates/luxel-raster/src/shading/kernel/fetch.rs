//! Reading the texels along a line.

use luxel_math::keep_rolled;
use luxel_texture::{Coordinate, Level, Raw, Size, Texel, Wrap};

use crate::shading::cell::Cell;
use crate::{Blend, Brush, Mipmaps, Value};

/// What is wanted of each texel.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Part {
    /// RGB565, or the byte of a grey texture.
    Colour,
    /// In 255ths.
    Alpha,
}

/// The bits of [`Value`]s for the first texel, and their steps.
pub(super) type Line = [[i32; 2]; 2];

/// Fills `pairs` from the level `number` of the brush's texture.
#[inline(never)]
pub(super) fn fetch(brush: &Brush, number: u32, part: Part, line: Line, pairs: &mut [u32]) {
    const RAINBOW: [u16; 6] = [0xf904, 0xfd04, 0xffe4, 0x27e4, 0x241f, 0xc11f];
    let out: &mut [u16] = zerocopy::transmute_mut!(pairs);
    let (level, wrap) = (brush.texture.level(number as u8), brush.wrap);
    match level.raw() {
        _ if brush.is_opaque && brush.blend == Blend::Over && part == Part::Alpha => {
            out.fill(u8::MAX.into())
        }
        _ if brush.mipmaps == Mipmaps::Shown && part == Part::Colour => {
            out.fill(RAINBOW[number.min(5) as usize])
        }
        Raw::Palette64 { palette, offsets } => {
            let table = if part == Part::Colour { &palette.colours } else { &palette.alphas };
            in_place(level.size(), wrap, line, out, |index| {
                table[usize::from(offsets.get(index).map_or(0, |offset| offset >> 1 & 63))]
            });
        }
        Raw::Rgb565(texels) if part == Part::Colour => {
            in_place(level.size(), wrap, line, out, |index| {
                texels.get(index).map_or(0, |texel| *texel)
            })
        }
        Raw::Grey(texels) if part == Part::Colour => {
            in_place(level.size(), wrap, line, out, |index| {
                texels.get(index).map_or(0, |texel| (*texel).into())
            })
        }
        _ => decode(&level, wrap, part, line, out),
    }
}

/// The way for the formats that the chips' kernels read, which keeps every bit as they do.
#[inline(never)]
fn in_place(
    size: Size,
    wrap: Wrap,
    [[mut u, mut v], [u_step, v_step]]: Line,
    out: &mut [u16],
    look_up: impl Fn(usize) -> u16,
) {
    let (width, height) = (u32::from(size.width_log2), u32::from(size.height_log2));
    let last = Value::ONE.to_bits() - 1;
    for texel in out {
        let mut within = [u, v];
        if (u | v) as u32 > last as u32 {
            within = within
                .map(|bits| if wrap == Wrap::Clamp { bits.clamp(0, last) } else { bits & last });
        }
        *texel = look_up(
            (within[1] >> (Value::FRAC_NBITS - height) << width
                | within[0] >> (Value::FRAC_NBITS - width)) as usize,
        );
        (u, v) = (u.wrapping_add(u_step), v.wrapping_add(v_step));
        keep_rolled();
    }
}

/// The way for any format.
#[inline(never)]
fn decode(level: &Level, wrap: Wrap, part: Part, line: Line, out: &mut [u16]) {
    let mut texels = [Texel::CLEAR; 2 * Cell::MAX_PAIRS];
    let texels = &mut texels[..out.len().min(2 * Cell::MAX_PAIRS)];
    let [start, step] =
        line.map(|both| both.map(|bits| Coordinate::from_num(Value::from_bits(bits))));
    level.sample_span(start, step, wrap, texels);
    for (out, texel) in out.iter_mut().zip(texels) {
        *out = if part == Part::Colour { texel.to_rgb565() } else { texel.alpha().into() };
        keep_rolled();
    }
}
