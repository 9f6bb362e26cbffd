//! Every result against floating point, and every function against extreme values.

use embedded_graphics_core::pixelcolor::{Rgb565, RgbColor, raw::RawU16};
use luxel_lightmap::*;
use luxel_math::{Direction, Length, Point, Seconds, Wave, Waveform};
use proptest::prelude::*;

const FULL: [f64; 3] = [31.0, 63.0, 31.0];

fn seeded() -> ProptestConfig {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    ProptestConfig { cases: 2000, rng_seed, failure_persistence: None, ..Default::default() }
}

fn extreme() -> impl Strategy<Value = i32> {
    let sized = (any::<i32>(), 0..32).prop_map(|(bits, shift)| bits >> shift);
    prop_oneof![6 => sized, 1 => Just(i32::MIN), 1 => Just(i32::MAX)]
}

fn three_extremes() -> impl Strategy<Value = [i32; 3]> {
    [extreme(), extreme(), extreme()]
}

fn levels(pixel: u16) -> [f64; 3] {
    [pixel >> 11, (pixel >> 5) & 63, pixel & 31].map(f64::from)
}

fn floats(light: Light) -> [f64; 3] {
    light.to_array().map(Intensity::to_num)
}

fn point(units: [f64; 3]) -> Point {
    units.map(Length::from_num).into()
}

fn dot(a: [f64; 3], b: [f64; 3]) -> f64 {
    (0..3).map(|axis| a[axis] * b[axis]).sum()
}

/// One channel of a 4 by 3 map, from 0 to 1.
fn bilinear(luxels: &[u16; 12], channel: usize, s: f64, t: f64) -> f64 {
    let tent = |at: f64, centre: usize| (1.0 - (at - centre as f64).abs()).max(0.0);
    let (s, t) = (s.clamp(0.0, 3.0), t.clamp(0.0, 2.0));
    let part = |i: usize| tent(s, i % 4) * tent(t, i / 4) * levels(luxels[i])[channel];
    (0..12).map(part).sum::<f64>() / FULL[channel]
}

/// The largest difference in one channel.
fn contrast(luxels: &[u16; 12], channel: usize) -> f64 {
    let values = luxels.map(|luxel| levels(luxel)[channel] / FULL[channel]);
    values.into_iter().fold(0.0, f64::max) - values.into_iter().fold(1.0, f64::min)
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn samples_are_bilinear(luxels: [u16; 12], s in -300..1100, t in -300..800, peak in 0..=8 << 16) {
        let (s, t) = (Coordinate::from_bits(s), Coordinate::from_bits(t));
        let peak = Intensity::from_bits(peak);
        let light = floats(Lightmap::new(&luxels, 4, 3, peak).unwrap().sample(s, t));
        let peak = peak.to_num::<f64>();
        for (channel, light) in light.into_iter().enumerate() {
            let exact = peak * bilinear(&luxels, channel, s.to_num(), t.to_num());
            let bound = peak * contrast(&luxels, channel) / 16.0 + 2.0 / 65536.0;
            prop_assert!((light - exact).abs() <= bound, "{light} for {exact}");
        }
    }

    #[test]
    fn a_luxel_survives_sampling_and_encoding(luxel: u16, peak in 1 << 10..=8 << 16, s in extreme(), t in extreme()) {
        let (luxels, peak) = ([luxel; 4], Intensity::from_bits(peak));
        let map = Lightmap::new(&luxels, 2, 2, peak).unwrap();
        let light = map.sample(Coordinate::from_bits(s), Coordinate::from_bits(t));
        prop_assert_eq!(Lightmap::encode(light, peak), luxel);
    }

    #[test]
    fn shading_a_span_equals_shading_each_texel(
        luxels: [u16; 12], texels: [u16; 30], x in 0..20_u16, ends in [three_extremes(), three_extremes()],
    ) {
        let map = Lightmap::new(&luxels, 4, 3, Intensity::from_num(2)).unwrap();
        let [from, to] = ends.map(|bits| Light::from(bits.map(Intensity::from_bits)));
        for (formula, spacing) in Formula::ALL.into_iter().zip(Spacing::ALL.into_iter().cycle().skip(x.into())) {
            let each = |lights: &mut dyn Iterator<Item = Light>| {
                texels.map(|texel| RawU16::from(formula.shade(RawU16::new(texel).into(), lights.next().unwrap())))
            };
            let (mut span, mut gradient) = (map.span(spacing, x, 3), Gradient::new(from, to, 30));
            let expected = [each(&mut span.clone()), each(&mut gradient.clone())];
            let mut shaded = [texels; 2];
            shaded[0].chunks_mut(11).for_each(|piece| span.shade(formula, piece));
            prop_assert!(gradient.shade(formula, &mut shaded[1]).is_empty());
            prop_assert_eq!(shaded.map(|texels| texels.map(RawU16::new)), expected);
        }
    }

    #[test]
    fn spans_are_bilinear_at_every_spacing(luxels: [u16; 12], x in 0..60_u16, y in 0..40_u16) {
        let map = Lightmap::new(&luxels, 4, 3, Intensity::ONE).unwrap();
        for spacing in Spacing::ALL {
            let texels = f64::from(spacing.texels());
            for (x, light) in (x..70).zip(map.span(spacing, x, y)) {
                for (channel, light) in floats(light).into_iter().enumerate() {
                    let exact = bilinear(&luxels, channel, f64::from(x) / texels, f64::from(y) / texels);
                    prop_assert!((light - exact).abs() < 0.0003, "{light} for {exact}");
                }
            }
        }
    }

    #[test]
    fn gradients_are_straight(from in 0..1 << 17, to in 0..1 << 17, pixels in 0..320_u16) {
        let grey = |bits| Light::grey(Intensity::from_bits(bits));
        let gradient = Gradient::new(grey(from), grey(to), pixels);
        prop_assert_eq!(gradient.clone().count(), usize::from(pixels));
        for (light, index) in gradient.zip(0..) {
            let exact = f64::from(from) + f64::from((to - from) * index) / f64::from(pixels);
            prop_assert!((f64::from(light.green.to_bits()) - exact).abs() <= f64::from(index));
        }
    }

    #[test]
    fn scaling_is_exact(channel in extreme(), factor in extreme()) {
        let [channel, factor] = [channel, factor].map(Intensity::from_bits);
        prop_assert_eq!(Light::grey(channel).scaled(factor), Light::grey(channel.wrapping_mul(factor)));
    }

    #[test]
    fn formulas_round_to_the_nearest_level(texel: u16, bits in [600..1 << 17, 600..1 << 17, 600..1 << 17]) {
        let light = Light::from(bits.map(Intensity::from_bits));
        let colour = Rgb565::from(RawU16::new(texel));
        for formula in Formula::ALL {
            for channel in 0..3 {
                let (a, value) = (levels(texel)[channel] / FULL[channel], floats(light)[channel]);
                let exact = |b: f64| FULL[channel] * match formula {
                    Formula::Multiply => a * b,
                    Formula::MultiplyDouble => 2.0 * a * b,
                    Formula::Add => a + b,
                    Formula::Divide => a / b,
                }.min(1.0);
                let level = |pixel: Rgb565| f64::from([pixel.r(), pixel.g(), pixel.b()][channel]);
                prop_assert!((level(formula.apply(colour, light)) - exact(value)).abs() < 0.7);
                let stored = match formula {
                    Formula::Divide => 3.0 - value,
                    _ => value / 2.0,
                };
                prop_assert!((level(formula.shade(colour, light)) - exact(stored)).abs() < 0.51);
            }
        }
    }

    #[test]
    fn point_lights_fade_and_spheres_shadow(
        radius in 1.0..2048.0_f64,
        end in [-0.7..0.7_f64, -0.7..0.7, -0.7..0.7],
        along in -0.3..1.3_f64,
        aside in [-0.2..0.2_f64, -0.2..0.2, -0.2..0.2],
        size in 0.05..0.4_f64,
    ) {
        let position = Point::from_units(9000, -300, 40);
        let lamp = PointLight { position, radius: Length::from_num(radius), colour: Light::NEUTRAL };
        let place = |offset: [f64; 3]| position + point(offset.map(|part| part * radius));
        let open = (1.0 - dot(end, end)).max(0.0).powi(2);
        prop_assert!((floats(lamp.light_at(place(end)))[0] - open).abs() < 0.002);

        let centre = [0, 1, 2].map(|axis| end[axis] * along + aside[axis]);
        let nearest = (dot(centre, end) / dot(end, end)).clamp(0.0, 1.0);
        let miss = [0, 1, 2].map(|axis| centre[axis] - end[axis] * nearest);
        let exact = open * (dot(miss, miss) / (size * size) - 0.5).clamp(0.0, 1.0);
        let sphere = Occluder { centre: place(centre), radius: Length::from_num(size * radius) };
        let shadowed = floats(lamp.shadowed_light_at(place(end), &[sphere]))[0];
        prop_assert!((shadowed - exact).abs() < 0.02, "{shadowed} for {exact}");
    }

    #[test]
    fn grids_of_any_size_and_place_are_lit(
        radius in 1.0..2048.0_f64,
        centre in [-0.5..0.5_f64, -0.5..0.5, -0.5..0.5],
        sides in [[-3.0..3.0_f64, -3.0..3.0, -3.0..3.0], [-3.0..3.0_f64, -3.0..3.0, -3.0..3.0]],
        [width, height] in [1..70_i32, 1..70],
    ) {
        let position = Point::from_units(9000, -300, 40);
        let lamp = PointLight { position, radius: Length::from_num(radius), colour: Light::NEUTRAL };
        let step = |side: [f64; 3], count: i32| point(side.map(|part| part * radius / f64::from(count)));
        let (across, down) = (step(sides[0], width), step(sides[1], height));
        let travel = |x: i32, y: i32| across.zip(down, |across, down| across * x + down * y);
        let corner = step(centre, 1) - travel(width / 2, height / 2);
        let mut lights = vec![Light::BRIGHTEST; (width * height) as usize];
        lamp.light_grid(&Grid { origin: position + corner, across, down, width: width as usize }, &mut lights);
        for (index, light) in (0..).zip(lights) {
            let offset = corner + travel(index % width, index / width);
            let offset = offset.to_array().map(|part| part.to_num::<f64>() / radius);
            let exact = (1.0 - dot(offset, offset)).max(0.0).powi(2);
            prop_assert!((floats(light)[0] - exact).abs() < 0.003, "{light:?} for {exact}");
        }
    }

    #[test]
    fn cones_fade_between_their_angles(inner in 5.0..60.0_f64, soft in 15.0..60.0_f64, angle in 0.0..180.0_f64) {
        let cone = Cone::new(Direction::Z, inner as f32, (inner + soft) as f32);
        let [inner, outer, cosine] = [inner, inner + soft, angle].map(|angle| angle.to_radians().cos());
        let strength = cone.strength(point([100.0 * angle.to_radians().sin(), 0.0, 100.0 * cosine]));
        let exact = ((cosine - outer) / (inner - outer)).clamp(0.0, 1.0);
        prop_assert!((strength.to_num::<f64>() - exact).abs() < 0.03, "{strength} for {exact}");
    }

    #[test]
    fn no_values_panic_and_shadows_never_brighten(
        a in three_extremes(), b in three_extremes(), c in three_extremes(), angles: [f32; 2], texel: u16,
    ) {
        let [light, other] = [a, b].map(|bits| Light::from(bits.map(Intensity::from_bits)));
        let [a, b, c] = [a, b, c].map(|bits| Point::from(bits.map(Length::from_bits)));
        for formula in Formula::ALL {
            formula.shade(RawU16::new(texel).into(), light + other);
            formula.apply(RawU16::new(texel).into(), light);
        }
        Lightmap::encode(light, other.red);
        Gradient::new(light, other, texel & 3).for_each(drop);
        Span::new(Spacing::Two, texel, texel, |s, _| if s.int() % 2 == 0 { light } else { other }).nth(5);
        Cone::new(Direction::X, angles[0], angles[1]).strength(a);
        prop_assert!(floats(light.clamped()).iter().all(|channel| (0.0..2.0).contains(channel)));

        let lamp = PointLight { position: c, radius: c.x, colour: Light::NEUTRAL };
        let grid = Grid { origin: a + c, across: b, down: a, width: usize::from(texel & 3) };
        PointLight { colour: light, ..lamp }.light_grid(&grid, &mut [light; 7]);
        let shadowed = lamp.shadowed_light_at(a + c, &[Occluder { centre: b + c, radius: c.y }]);
        prop_assert!(0 <= shadowed.red && shadowed.red <= lamp.light_at(a + c).red);
    }
}

#[test]
fn a_full_luxel_gives_exactly_the_peak() {
    for peak in [0.0, 0.25, 1.0, 2.0, 4.0].map(Intensity::from_num) {
        let map = Lightmap::new(&[0xffff; 4], 2, 2, peak).unwrap();
        assert_eq!(map.sample(Coordinate::ZERO, Coordinate::MAX), Light::grey(peak));
    }
}

#[test]
fn one_level_between_dark_luxels_is_crossed_in_32_steps() {
    let map = Lightmap::new(&[0, 1, 0, 1], 2, 2, Intensity::ONE).unwrap();
    let blue = |step: i32| map.sample(Coordinate::from_bits(8 * step), Coordinate::ZERO).blue;
    assert!((0..32).all(|step| blue(step) < blue(step + 1)));
}

#[test]
fn a_span_that_fades_out_of_the_faintest_light_stays_black() {
    let map = Lightmap::new(&[0xffff, 0, 0xffff, 0], 2, 2, Intensity::DELTA).unwrap();
    let mut texels = [0xffff; 16];
    map.span(Spacing::Sixteen, 0, 0).shade(Formula::MultiplyDouble, &mut texels);
    assert_eq!(texels, [0; 16]);
}

#[test]
fn impossible_maps_are_refused() {
    let size = |width, height, peak| {
        let map = Lightmap::new(&[0; 6], width, height, Intensity::from_num(peak))?;
        Some((map.width(), map.height()))
    };
    assert_eq!(size(3, 2, 8), Some((3, 2)));
    for (width, height, peak) in
        [(1, 6, 1), (6, 1, 1), (3, 3, 1), (!0, !0, 1), (2, 2, -1), (2, 2, 9)]
    {
        assert_eq!(size(width, height, peak), None);
    }
    assert_eq!([0, 17, 18].map(|texels| Spacing::Eight.luxels_for(texels)), [2, 3, 4]);
}

#[test]
fn styles_animate_layers() {
    let at = |style: Style, seconds: f64| style.brightness_at(Seconds::from_num(seconds));
    let steps = Style::Pattern(Pattern::new(" aMgy\r\n").unwrap());
    assert_eq!(
        [0.05, 0.15, 0.25, 0.35, 0.45].map(|time| at(steps, time)),
        [0.0, 1.0, 0.5, 2.0, 0.0]
    );
    assert_eq!(["", "m1", "é", &"m".repeat(257)].map(Pattern::new), [None; 4]);

    let one = Intensity::ONE;
    let blink = Wave { form: Waveform::Square, amplitude: one, rate: one, ..Wave::default() };
    assert_eq!([0.25, 0.75].map(|time| at(Style::Wave(blink), time)), [1, 0]);

    let layer =
        |luxels, brightness| Layer { map: Lightmap::new(luxels, 2, 2, one).unwrap(), brightness };
    let layers = [layer(&[0xffff; 4], at(steps, 0.25)), layer(&[0xf800; 4], one)];
    let light = sample_layers(&layers, Coordinate::ZERO, Coordinate::ZERO);
    assert_eq!(light, Light::from_f32(1.5, 0.5, 0.5));
}
