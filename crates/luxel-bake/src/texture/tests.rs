use luxel_rle::Pcx;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::*;

const SIZE: Size = Size { width_log2: 6, height_log2: 5 };

/// Coloured waves with grain, and alpha that goes from clear to opaque and back.
fn waves(width: u32, height: u32, seed: u32) -> RgbaImage {
    RgbaImage::from_fn(width, height, |x, y| {
        let grain = (x * 7919 + y * 104_729 + seed).wrapping_mul(0x9E37_79B1) >> 28;
        let wave =
            |rate: f32| ((x as f32 * rate + y as f32 * 0.11 + seed as f32).sin() + 1.0) / 2.0;
        let [red, green, blue] = [0.1, 0.12, 0.07].map(|rate| (wave(rate) * 200.0) as u8);
        [red + grain as u8, green + grain as u8, blue, (wave(0.2) * 400.0 - 70.0) as u8].into()
    })
}

fn decoded_levels(encoded: &Encoded) -> Vec<RgbaImage> {
    let texture = encoded.texture().unwrap();
    (0..texture.levels()).map(|level| decode(&texture.level(level))).collect()
}

fn mean(image: &RgbaImage, channel: usize) -> f64 {
    image.pixels().map(|pixel| f64::from(pixel[channel])).sum::<f64>() / image.pixels().len() as f64
}

#[test]
fn each_format_keeps_within_its_error() {
    let image = waves(64, 32, 1);
    let bounds = [9.0, 5.0, 2.2, 0.0, 0.0, 9.0, 4.5, 5.0];
    let grey = image::DynamicImage::from(image.clone()).grayscale().into_rgba8();
    let encoded = encode(&grey, SIZE, Format::Grey, Alpha::Ignored);
    assert_eq!(decoded_levels(&encoded)[0], resize(&grey, SIZE, Alpha::Ignored));
    for (format, bound) in Format::ALL.into_iter().zip(bounds) {
        let encoded = encode(&image, SIZE, format, Alpha::Ignored);
        let error = rms_error(&decoded_levels(&encoded)[0], &resize(&image, SIZE, Alpha::Ignored));
        assert_eq!(encoded.format, format);
        assert!(error <= bound, "{format}: {error}");
    }
}

#[test]
fn graded_alpha_is_kept_or_the_format_gives_way() {
    use Format::*;
    let image = waves(64, 32, 2);
    let stored =
        [Palette64, Palette256, Palette256, Rgba8888, Rgba8888, Rle, Palette64, Fxt1, Palette64];
    for (wanted, stored) in Format::ALL.into_iter().zip(stored) {
        let encoded = encode(&image, SIZE, wanted, Alpha::Premultiplied);
        let error = rms_error(&decoded_levels(&encoded)[0], &image);
        assert_eq!(encoded.format, stored);
        assert!(error < 14.0, "{wanted}: {error}");
    }
}

#[test]
fn a_palette_keeps_the_mean_colour_at_every_level() {
    let image = waves(64, 32, 3);
    let levels = decoded_levels(&encode(&image, SIZE, Format::Palette64, Alpha::Ignored));
    for (level, channel) in (0..levels.len()).flat_map(|level| [0, 1, 2].map(|c| (level, c))) {
        let drift = (mean(&levels[level], channel) - mean(&image, channel)).abs();
        assert!(drift < if level < 2 { 1.0 } else { 8.0 }, "level {level}: {drift}");
    }
}

#[test]
fn a_fine_grating_keeps_its_coverage_and_its_colour() {
    let grating = |x, _| if x % 4 == 0 { [200, 0, 0, 255] } else { [0, 255, 0, 0] }.into();
    let levels = filter::mip_chain(&RgbaImage::from_fn(64, 32, grating), SIZE, Alpha::Cutout);
    for level in &levels[..5] {
        assert_eq!(mean(level, 3), 255.0 / 4.0);
        assert!(level.pixels().all(|pixel| [CLEAR, [200, 0, 0, 255]].contains(&pixel.0)));
    }
}

#[test]
fn straight_alpha_survives_at_the_same_size() {
    let mut image = waves(64, 32, 4);
    image.pixels_mut().filter(|pixel| pixel[3] == 0).for_each(|pixel| pixel.0 = CLEAR);
    assert_eq!(resize(&image, SIZE, Alpha::Straight), image);
}

#[test]
fn runs_shrink_flat_images() {
    let image = RgbaImage::from_fn(64, 32, |x, _| [(x / 32 * 99) as u8, 0, 0, 255].into());
    let words = |format| encode(&image, SIZE, format, Alpha::Ignored).words.len();
    assert!(words(Format::Rle) * 3 < words(Format::Palette64));
}

#[test]
fn written_files_read_back() {
    let encoded = encode(&waves(64, 32, 5), SIZE, Format::Bc1, Alpha::Cutout);
    let dds = to_dds(&encoded.texture().unwrap()).unwrap();
    assert_eq!(Texture::from_dds(&dds).unwrap().bytes(), encoded.texture().unwrap().bytes());

    for (width, bits) in [(7, 8), (65, 24)] {
        let mut image = waves(width, 9, 6);
        assert!(to_pcx(&image).is_err());
        image.pixels_mut().for_each(|pixel| pixel[3] = u8::MAX);
        let file = to_pcx(&image).unwrap();
        let pcx = Pcx::new(&file).unwrap();
        assert_eq!(pcx.bits_per_pixel(), bits);
        assert!(pcx.pixels().map(|c| Texel::from(c).to_rgba()).eq(texels(&[image])));
    }
}

#[test]
fn an_empty_image_is_black() {
    let encoded = encode(&RgbaImage::new(0, 0), SIZE, Format::Palette64, Alpha::Ignored);
    assert!(texels(&decoded_levels(&encoded)).all(|texel| texel == [0, 0, 0, 255]));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 96,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_format_keeps_a_cutout_exactly(
        format in select(Format::ALL.to_vec()),
        (width, height, seed) in (1..50u32, 1..50u32, 0..99u32),
        (width_log2, height_log2) in (0..6u8, 0..6u8),
    ) {
        let (image, size) = (waves(width, height, seed), Size { width_log2, height_log2 });
        let alphas = |levels: &[RgbaImage]| texels(levels).map(|t| t[3]).collect::<Vec<_>>();
        let levels = decoded_levels(&encode(&image, size, format, Alpha::Cutout));
        prop_assert_eq!(alphas(&levels), alphas(&filter::mip_chain(&image, size, Alpha::Cutout)));
    }

    #[test]
    fn filtering_keeps_the_mean(
        (width, height, seed) in (1..50u32, 1..50u32, 0..99u32),
        (width_log2, height_log2) in (0..6u8, 0..6u8),
    ) {
        let (image, size) = (waves(width, height, seed), Size { width_log2, height_log2 });
        for level in filter::mip_chain(&image, size, Alpha::Premultiplied) {
            prop_assert!((0..4).all(|c| (mean(&level, c) - mean(&image, c)).abs() <= 0.501));
        }
    }

    #[test]
    fn runs_hold_the_same_texels_as_the_plain_palette(seed in 0..99u32, width_log2 in 0..7u8) {
        let (image, size) = (waves(20, 20, seed), Size { width_log2, height_log2: 3 });
        let levels = |format| decoded_levels(&encode(&image, size, format, Alpha::Straight));
        let narrow = |format| -> Vec<_> {
            texels(&levels(format)).map(|it| (Texel::from_rgba(it).to_rgb565(), it[3])).collect()
        };
        prop_assert_eq!(narrow(Format::Rle), narrow(Format::Palette64));
    }
}
