//! Sampling [`Input::image`], in spans of 16 that slant across it at a texel a step.

use embedded_graphics_core::pixelcolor::{IntoStorage, Rgb565};
use luxel_texture::{Coordinate, Line, Texel, Wrap};
use zerocopy::FromBytes;

use crate::{Agreement, Input, Job, Output, noise, timed};

const SPAN: usize = 16;
const SPANS: usize = 256;

type Pair = [Coordinate; 2];

/// The host gives it an image in the format that comes second in its name.
pub(super) const fn job(name: &'static str) -> Job {
    Job::new(name, "texel", |input, output| {
        let level = input.image.texture().level(0);
        spans(output, |start, step, texels| level.sample_span(start, step, Wrap::Repeat, texels))
    })
}

/// The same spans as `texture_palette256`, in one call.
pub(super) const PALETTE256_SPANS: Job =
    Job::new("texture_palette256_spans", "texel", |input, output| {
        let level = input.image.texture().level(0);
        all_spans(output, |starts, step, spans| {
            let spans = starts.iter().zip(spans);
            level.sample_spans(spans.map(move |(&start, out)| (Line { start, step }, out)));
        })
    })
    .beside(obvious_palette256, Agreement::Colours(0));

/// Times `sample`, which fills texels from a start by a step.
pub fn spans(output: &mut Output, mut sample: impl FnMut(Pair, Pair, &mut [Texel])) -> u32 {
    all_spans(output, |starts, step, spans| {
        for (&start, texels) in starts.iter().zip(spans) {
            sample(start, step, core::hint::black_box(texels));
        }
    })
}

fn all_spans(
    output: &mut Output,
    sample: impl FnOnce(&[Pair; SPANS], Pair, &mut [[Texel; SPAN]; SPANS]),
) -> u32 {
    let anywhere = |index| Coordinate::from_bits((noise(index) >> 16) as i32);
    let starts: [_; SPANS] =
        core::array::from_fn(|span| [anywhere(2 * span), anywhere(2 * span + 1)]);
    let step = [0.866 / 64.0, 0.5 / 64.0].map(Coordinate::from_num::<f32>);
    let mut spans = [[Texel::CLEAR; SPAN]; SPANS];
    timed(|| sample(&starts, step, &mut spans));
    for (pixel, &texel) in output.0.iter_mut().zip(spans.as_flattened()) {
        *pixel = Rgb565::from(texel).into_storage();
    }
    (SPAN * SPANS) as u32
}

pub(super) fn obvious_palette256(input: &Input, output: &mut Output) -> u32 {
    let texture = input.image.texture();
    let Ok((palette, indices)) = <[Texel; 256]>::ref_from_prefix(texture.bytes()) else { return 0 };
    let (width, height) = (texture.size().width() as i32, texture.size().height() as i32);
    spans(output, |[mut u, mut v], step, texels| {
        for texel in texels {
            let x = (u * width).to_num::<i32>() & (width - 1);
            let y = (v * height).to_num::<i32>() & (height - 1);
            *texel = palette[usize::from(indices[(y * width + x) as usize])];
            (u, v) = (u + step[0], v + step[1]);
        }
    })
}
