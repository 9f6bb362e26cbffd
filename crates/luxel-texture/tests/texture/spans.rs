use luxel_texture::{Coordinate, Format, Line, Size, Texel, Texture, Wrap, words_needed};
use proptest::array::uniform2;
use proptest::prelude::*;
use proptest::sample::select;

use crate::random;

/// Steps of a texel or so, of a few repeats, and the extremes.
fn coordinate() -> impl Strategy<Value = Coordinate> {
    let edges = select(vec![i32::MIN, -0x1_0000, -1, 0, 1, 0xFFFF, 0x1_0000, i32::MAX]);
    prop_oneof![-4000..4000, -150_000..150_000, any::<i32>(), edges].prop_map(Coordinate::from_bits)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 4000, ..crate::seeded() })]

    /// The data is random, so this also shows that none can make a sampler panic.
    #[test]
    fn a_span_equals_floating_point_sampling(
        random in random(&Format::ALL),
        level in 0..4u8,
        start in uniform2(coordinate()),
        step in uniform2(coordinate()),
        wrap in select(vec![Wrap::Repeat, Wrap::Clamp]),
        len in 0..140usize,
    ) {
        let level = random.texture().level(level);
        let mut span = vec![Texel(1); len];
        level.sample_span(start, step, wrap, &mut span);
        for (index, texel) in span.into_iter().enumerate() {
            let along = |axis: usize, side: u32| {
                let repeats = start[axis].to_num::<f64>() + step[axis].to_num::<f64>() * index as f64;
                let (place, side) = ((repeats * f64::from(side)).floor(), f64::from(side));
                match wrap {
                    Wrap::Repeat => place.rem_euclid(side) as u32,
                    Wrap::Clamp => place.clamp(0.0, side - 1.0) as u32,
                }
            };
            let (x, y) = (along(0, level.size().width()), along(1, level.size().height()));
            prop_assert_eq!(texel, level.texel(x, y), "sample {}", index);
        }
    }

    #[test]
    fn many_spans_equal_each_alone(
        random in random(&Format::ALL),
        lines in uniform2((uniform2(coordinate()), uniform2(coordinate()))),
    ) {
        let (level, mut spans) = (random.texture().level(0), [[Texel(1); 16]; 2]);
        level.sample_spans(lines.map(|(start, step)| Line { start, step }).into_iter().zip(&mut spans));
        for ((start, step), span) in lines.into_iter().zip(spans) {
            let mut alone = [Texel(1); 16];
            level.sample_span(start, step, Wrap::Repeat, &mut alone);
            prop_assert_eq!(span, alone);
        }
    }
}

/// Stepping up the tallest image is the quickest way for a row's number to run out of bits.
#[test]
fn going_up_never_moves_a_sample_across() {
    let size = Size { width_log2: 3, height_log2: Size::MAX_LOG2 };
    let start = [Coordinate::lit("0.5") - Coordinate::DELTA, Coordinate::MAX];
    let step = [Coordinate::ZERO, -Coordinate::DELTA];
    for format in [Format::Rgba8888, Format::Bc1] {
        let noise = |index| (index as u32).wrapping_mul(0x9E37_79B9);
        let words: Vec<_> = (0..words_needed(format, size, 1)).map(noise).collect();
        let (level, mut span) =
            (Texture::new(format, size, 1, &words).unwrap().level(0), [Texel(1); 300]);
        level.sample_span(start, step, Wrap::Repeat, &mut span);
        for (index, texel) in (0..).zip(span) {
            assert_eq!(texel, level.texel(3, 1023 - index / 64), "{format}, sample {index}");
        }
    }
}
