//! A `Pen` draws what spans and cells draw.

use fixed::types::{I6F10, U1F7};
use luxel_raster::*;
use luxel_texture::{Size, Texture};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

const SCREEN: [u16; 2] = [74, 100];
const LENGTH: usize = SCREEN[0] as usize;
const FIRST_LINE: u16 = 30;
const LINES: usize = 40;
const TEXTURE_SIDE: u16 = 64;

#[derive(Clone, Copy, Debug)]
struct Point {
    /// In pixels from the screen's centre.
    aside: [f64; 2],
    depth: f64,
    uv: [I6F10; 2],
    light: [U1F7; 3],
}

impl Corner for Point {
    fn uv(&self) -> &[I6F10; 2] {
        &self.uv
    }

    fn light(&self) -> &[U1F7; 3] {
        &self.light
    }
}

/// Small and nearly flat. Light is often black or full, where rounding could take it out of range.
fn triangles(tint: Tint) -> impl Strategy<Value = [Point; 3]> {
    use prop::array::{uniform2, uniform3};
    let gain = prop_oneof![Just(0), Just(128), 0..=128_u8].prop_map(U1F7::from_bits);
    let corner = (uniform2(-1.0..1.0), 1.0..1.03, uniform2(-0.2..0.2_f64), uniform3(gain));
    let whole = (uniform2(-30.0..30.0), 1.0..24.0, 50.0..2000.0, -20.0..20.0_f64);
    (whole, uniform3(corner)).prop_map(move |((centre, size, depth, shift), corners)| {
        corners.map(|(way, farther, uv, light): ([f64; 2], f64, _, _)| Point {
            aside: [0, 1].map(|axis| way[axis].mul_add(size, centre[axis])),
            depth: farther * depth,
            uv: uv.map(|repeats| I6F10::from_num(shift + repeats * size / 24.0)),
            light: if tint == Tint::Grey { [light[0]; 3] } else { light },
        })
    })
}

/// It has no seam, and neighbours differ by a step at most.
fn texels() -> Vec<u16> {
    let wave = |at: u16| (at % TEXTURE_SIDE).abs_diff(TEXTURE_SIDE / 2);
    let texel = |x: u16, y: u16| (31 - wave(x) / 2) << 11 | (63 - wave(y)) << 5 | 31;
    (0..TEXTURE_SIDE.pow(2)).map(|at| texel(at, at / TEXTURE_SIDE)).collect()
}

#[derive(Clone, Copy)]
enum Way {
    Pen(Tint),
    Spans,
}

/// Each pixel that was drawn, or `None` if the pen declined a triangle.
fn draw(triangles: &[(Way, [Point; 3])], facing: Facing) -> Option<Vec<Option<u16>>> {
    let [over_black, over_white] = [0, u16::MAX].map(|under| draw_over(under, triangles, facing));
    Some(over_black?.into_iter().zip(over_white?).map(|(a, b)| (a == b).then_some(a)).collect())
}

fn draw_over(under: u16, triangles: &[(Way, [Point; 3])], facing: Facing) -> Option<Vec<u16>> {
    let lens = Lens::new(SCREEN, 50, FIRST_LINE, LINES as u16).unwrap();
    let lens = &lens.narrowed(&Rect { left: 5, right: 70, top: 1, bottom: 39 }, None);
    let texels = texels();
    let size = Size::nearest(TEXTURE_SIDE.into(), TEXTURE_SIDE.into());
    let ink = &Ink::new(&Brush::new(Texture::from_rgb565(size, &texels).unwrap()));
    let mut pixels = vec![under; LENGTH * LINES];
    let mut depths = [0; DepthBuffer::words_needed(LENGTH, LINES)];
    let depth = DepthBuffer::new(&mut depths, LENGTH, LINES).unwrap();
    let scratch = &mut Scratch::default();
    let canvas = &mut Canvas { pixels: &mut pixels, line_length: LENGTH, depth, scratch };
    for (way, points) in triangles {
        let mut outliner = Outliner::new();
        for (index, Point { aside, depth, .. }) in points.iter().enumerate() {
            let [x, y] = aside.map(|pixels| pixels * depth / f64::from(1 << lens.reach_log2()));
            outliner.place(index, [x, y, *depth].map(ViewLength::from_num).into(), lens);
        }
        if let Way::Pen(tint) = *way {
            let mut pen = Pen::new(ink, tint, facing, lens, canvas).unwrap();
            let vertices = &[0, 1, 2].map(|index| outliner.placed(index));
            pen.draw(canvas, vertices, |index| &points[index]).then_some(())?;
        } else if let Some(outline) = &outliner.outline(&[0, 1, 2], facing, lens) {
            draw_spans(canvas, ink, outline, &outline.mapping([0, 1, 2], lens), points);
        }
    }
    Some(pixels)
}

fn draw_spans(
    canvas: &mut Canvas,
    ink: &Ink,
    outline: &Outline,
    mapping: &Mapping,
    points: &[Point; 3],
) {
    let mut extents = [Extent::default(); LINES];
    outline.scan(&mut extents);
    let mut room = [Span::default(); LINES * SpanList::room_for_line(LENGTH)];
    let mut spans = SpanList::new(&mut room);
    canvas.depth.test(Test::Write, mapping.depth(), &extents, outline.bounds(), &mut spans);
    let uv = [0, 1].map(|axis| points.map(|point| point.uv[axis].to_num()));
    let shades =
        points.map(|point| Shade { light: point.light.map(Gain::from), opacity: Gain::ONE });
    canvas.paint_smooth(ink, &Shape { mapping, spans: spans.as_slice() }, &uv, &shades);
}

/// Calls `check` with many triangles. It returns whether the pen drew each, as it must for most.
fn check_triangles(check: impl Fn(Tint, [Point; 3]) -> bool) {
    const CASES: usize = 1500;
    let runner = &mut TestRunner::deterministic();
    for tint in [Tint::Grey, Tint::Coloured] {
        let strategy = triangles(tint);
        let cases = (0..CASES).map(|_| strategy.new_tree(runner).unwrap().current());
        let drawn = cases.filter(|&points| check(tint, points)).count();
        assert!(drawn > CASES * 3 / 4, "it drew only {drawn}");
    }
}

fn covered(pixels: &[Option<u16>]) -> Vec<bool> {
    pixels.iter().map(Option::is_some).collect()
}

#[test]
fn it_covers_the_pixels_of_spans() {
    for facing in [Facing::Clockwise, Facing::Anticlockwise, Facing::Either] {
        check_triangles(|tint, points| {
            let Some(direct) = draw(&[(Way::Pen(tint), points)], facing) else { return false };
            let general = draw(&[(Way::Spans, points)], facing).unwrap();
            assert!(covered(&direct) == covered(&general), "{points:?}");
            true
        });
    }
}

/// Cells light two pixels alike, so they are a measure only where light changes slowly.
#[test]
fn its_colours_are_nearly_those_of_spans() {
    check_triangles(|tint, points| {
        let points = points.map(|point| Point { light: points[0].light, ..point });
        let Some(direct) = draw(&[(Way::Pen(tint), points)], Facing::Either) else { return false };
        let general = draw(&[(Way::Spans, points)], Facing::Either).unwrap();
        for (direct, general) in direct.into_iter().flatten().zip(general.into_iter().flatten()) {
            let differences = fields(direct).into_iter().zip(fields(general));
            assert!(differences.into_iter().all(|(a, b)| a.abs_diff(b) <= 2), "{points:?}");
        }
        true
    });
}

fn fields(pixel: u16) -> [u16; 3] {
    [pixel >> 11, pixel >> 5 & 63, pixel & 31]
}

#[test]
fn its_light_is_the_mean_of_the_corners_by_area() {
    check_triangles(|tint, points| {
        // At whole subpixels and one depth, so that the corners are where they were put.
        let points = points.map(|point| Point {
            aside: point.aside.map(|pixels| (pixels * 16.0).round() / 16.0),
            depth: 256.0,
            uv: [I6F10::from_num(0.5); 2],
            ..point
        });
        let Some(pixels) = draw(&[(Way::Pen(tint), points)], Facing::Either) else { return false };
        for (at, pixel) in pixels.into_iter().enumerate() {
            let Some(pixel) = pixel else { continue };
            let x = (at % LENGTH) as f64 + 0.5 - f64::from(SCREEN[0] / 2);
            let y = (at / LENGTH) as f64 + 0.5 - f64::from(SCREEN[1] / 2 - FIRST_LINE);
            let areas = [[1, 2], [2, 0], [0, 1]].map(|others| {
                let [[ax, ay], [bx, by]] = others.map(|corner| points[corner].aside);
                (ax - x) * (by - y) - (bx - x) * (ay - y)
            });
            for (channel, white) in [31.0, 63.0, 31.0].into_iter().enumerate() {
                let part = |corner: usize| areas[corner] * f64::from(points[corner].light[channel]);
                let exact = white * (0..3).map(part).sum::<f64>() / areas.iter().sum::<f64>();
                assert!((f64::from(fields(pixel)[channel]) - exact).abs() < 1.3, "{points:?}");
            }
        }
        true
    });
}

#[test]
fn the_nearer_triangle_wins_whichever_way_each_is_drawn() {
    check_triangles(|tint, points| {
        let alone = |way: Way, points| draw(&[(way, points)], Facing::Either);
        let moved = |factor: f64| {
            points.map(|point| Point {
                depth: point.depth * factor,
                light: [U1F7::ZERO; 3],
                ..point
            })
        };
        let Some(direct) = alone(Way::Pen(tint), points) else { return false };
        for factor in [0.98, 1.02] {
            let (own, other) = ((Way::Pen(tint), points), (Way::Spans, moved(factor)));
            let general = alone(other.0, other.1).unwrap();
            let nearest = |(direct, general): (&Option<u16>, &Option<u16>)| {
                if factor > 1.0 { direct.or(*general) } else { general.or(*direct) }
            };
            let expected: Vec<_> = direct.iter().zip(&general).map(nearest).collect();
            for order in [[own, other], [other, own]] {
                assert!(draw(&order, Facing::Either).unwrap() == expected, "{points:?} {factor}");
            }
        }
        true
    });
}

#[test]
fn it_declines_what_it_would_draw_wrongly() {
    let point = |aside| Point { aside, depth: 100.0, uv: [I6F10::ZERO; 2], light: [U1F7::ONE; 3] };
    let plain = [[0.0, 0.0], [20.0, 0.0], [0.0, 20.0]].map(point);
    let is_drawn = |first: Point| {
        draw(&[(Way::Pen(Tint::Coloured), [first, plain[1], plain[2]])], Facing::Either).is_some()
    };
    assert!(is_drawn(plain[0]));
    assert!(!is_drawn(point([-40.0, 0.0])), "too large");
    assert!(!is_drawn(point([9.9, 9.9])), "a sliver");
    assert!(!is_drawn(Point { depth: 1.0, ..plain[0] }), "clipped");
    assert!(!is_drawn(Point { depth: 200.0, ..plain[0] }), "in perspective");
    assert!(is_drawn(Point { depth: 120.0, ..plain[0] }), "a magnified texel");
    assert!(!is_drawn(Point { depth: 120.0, uv: [I6F10::ONE; 2], ..plain[0] }), "many texels");
    for channel in 0..3 {
        let mut bright = plain[0];
        bright.light[channel] += U1F7::DELTA;
        assert!(!is_drawn(bright), "past white");
    }
    let near = plain.map(|point| Point { depth: 30.0, ..point });
    assert!(draw(&[(Way::Pen(Tint::Grey), near)], Facing::Either).is_none(), "too near");
}
