use luxel_texture::{Error, Format, Raw, Size, Texel, Texture};
use proptest::prelude::*;

use crate::{random, texels};

#[test]
fn names_and_codes_lead_back() {
    for format in Format::ALL {
        assert_eq!(Format::from_name(&format.name().to_uppercase()), Some(format));
        assert_eq!(Format::from_code(format as u8), Some(format));
    }
    assert_eq!(Format::from_code(Format::ALL.len() as u8), None);
}

#[test]
fn narrowing_to_rgb565_takes_the_nearest_level() {
    for grey in 0..=u8::MAX {
        let level = |full: f64| (f64::from(grey) * full / 255.0).round() as u16;
        let expected = level(31.0) << 11 | level(63.0) << 5 | level(31.0);
        assert_eq!(Texel::from_rgba([grey; 4]).to_rgb565(), expected);
    }
}

#[test]
fn bad_descriptions_are_refused() {
    let refusal = |width_log2, levels, len| {
        let size = Size { width_log2, height_log2: 0 };
        Texture::new(Format::Rgba8888, size, levels, &[0; 8][..len]).err()
    };
    assert_eq!(refusal(2, 3, 7), None);
    assert_eq!(refusal(2, 3, 6), Some(Error::Truncated));
    assert_eq!(refusal(2, 4, 8), Some(Error::Levels));
    assert_eq!(refusal(2, 0, 8), Some(Error::Levels));
    assert_eq!(refusal(255, 1, 8), Some(Error::Size));
}

#[test]
fn a_plain_rgb565_slice_is_a_texture() {
    let texture =
        Texture::from_rgb565(Size::new(2, 1).unwrap(), &[0, 0xF800, 0x07FF][1..]).unwrap();
    assert_eq!(texels(texture.level(9)), [Texel(0xFFFF_0000), Texel(0xFF00_FFFF)]);
    assert!(matches!(texture.level(0).raw(), Raw::Rgb565([0xF800, 0x07FF])));
}

#[cfg(feature = "fxt1")]
#[test]
fn fxt1_equals_mesa_in_every_mode() {
    let (blocks, _) = include_bytes!("mesa/fxt1.blocks").as_chunks();
    let (expected, _) = include_bytes!("mesa/fxt1.rgba").as_chunks();
    let words: Vec<_> = blocks.iter().copied().map(u32::from_le_bytes).collect();
    let texture = Texture::new(Format::Fxt1, Size::new(128, 32).unwrap(), 1, &words).unwrap();
    let expected: Vec<_> = expected.iter().copied().map(Texel::from_rgba).collect();
    assert_eq!(texels(texture.level(0)), expected);
}

#[cfg(not(feature = "fxt1"))]
#[test]
fn fxt1_needs_its_feature() {
    let refusal = Texture::new(Format::Fxt1, Size::default(), 1, &[0; 4]).err();
    assert_eq!(refusal, Some(Error::Fxt1Disabled));
}

const PLAIN: &[Format] = {
    use Format::*;
    &[Palette64, Palette256, Rgb565, Rgb888, Rgba8888, Grey]
};

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn plain_formats_meet_their_definitions(random in random(PLAIN)) {
        let bytes = random.bytes();
        let mut data = bytes[4 * random.format.palette_len()..].iter().map(|&byte| u32::from(byte));
        let mut take = |len| (0..len).map(|at| data.next().unwrap() << (8 * at)).sum::<u32>();
        for level in 0..random.size.levels() {
            for texel in texels(random.texture().level(level)) {
                let expected = match random.format {
                    Format::Palette64 => {
                        let at = take(1) as usize & 0x7e;
                        let colour = Texel::from_rgb565(u16::from_le_bytes([bytes[at], bytes[at + 1]]));
                        colour.0 & 0xFF_FFFF | u32::from(bytes[128 + at]) << 24
                    }
                    Format::Palette256 => random.words[take(1) as usize],
                    Format::Rgb888 => 0xFF00_0000 | take(3),
                    Format::Rgba8888 => take(4),
                    Format::Grey => 0xFF00_0000 | (take(1) * 0x01_0101),
                    _ => {
                        let bits = take(2);
                        let share = |at: u32, max| f64::from(bits >> at & max) / f64::from(max);
                        let exact = [share(11, 31u32), share(5, 63), share(0, 31), 1.0];
                        let exact = exact.map(|share| share * 255.0);
                        let near = |(got, exact): (u8, f64)| (f64::from(got) - exact).abs() < 0.8;
                        prop_assert!(texel.to_rgba().into_iter().zip(exact).all(near));
                        continue;
                    }
                };
                prop_assert_eq!(texel, Texel(expected));
            }
        }
    }

    #[test]
    fn raw_data_is_what_is_sampled(random in random(&[Format::Palette64]), level in 0..12u8) {
        let level = random.texture().level(level);
        let Raw::Palette64 { palette, offsets } = level.raw() else { panic!("not raw") };
        let raw: Vec<_> = offsets.iter().map(|&offset| palette.at(offset)).collect();
        prop_assert_eq!(raw, texels(level));
    }

    #[test]
    fn bc1_equals_texpresso(random in random(&[Format::Bc1])) {
        let bytes = random.bytes();
        let mut blocks = bytes.chunks(8).map(|block| texpresso::Format::Bc1.decompress_block(block));
        for level in (0..random.size.levels()).map(|level| random.texture().level(level)) {
            let (width, height) = (level.size().width(), level.size().height());
            for top in (0..height).step_by(4) {
                for left in (0..width).step_by(4) {
                    for (place, expected) in (0..).zip(blocks.next().unwrap()) {
                        let (x, y) = (left + place % 4, top + place / 4);
                        if x < width && y < height {
                            prop_assert_eq!(level.texel(x, y).to_rgba(), expected);
                        }
                    }
                }
            }
        }
    }
}
