//! Lighting. The obvious loops filter each channel of four luxels, for every texel.

use core::array::from_fn;
use core::hint::black_box;

use luxel_lightmap::{Coordinate, Formula, Grid, Intensity, Light, Lightmap, PointLight, Spacing};
use luxel_math::{Length, Point};

use crate::data::{fields, pixel};
use crate::{Agreement, Job, Output, noise, timed};

pub(super) const SAMPLE: Job = Job::new("lightmap_sample", "sample", |_, output| {
    samples(output, |_, map, [s, t]| map.sample(s, t))
})
.beside(|_, output| samples(output, |luxels, _, at| obvious_sample(luxels, at)), FILTERS_AGREE);

pub(super) const SPAN: Job = Job::new("lightmap_span", "texel", |_, output| {
    rows(output, |_, map, y, row| map.span(SPACING, 0, y).shade(Formula::MultiplyDouble, row))
})
.beside(|_, output| rows(output, obvious_row), Agreement::Colours(1));

pub(super) const POINT_LIGHT: Job =
    Job::new("lightmap_point_light", "sample", |_, output| points(output, PointLight::light_at))
        .beside(|_, output| points(output, obvious_point_light), Agreement::Numbers(2));

pub(super) const POINT_GRID: Job =
    Job::new("lightmap_point_grid", "sample", |_, output| floor(output, PointLight::light_grid))
        .beside(|_, output| floor(output, obvious_point_grid), Agreement::Numbers(2));

/// An eighth of the neutral light is a sixteenth of the map's range.
const FILTERS_AGREE: Agreement = Agreement::Numbers(32);
const SIDE: usize = 17;
const SPACING: Spacing = Spacing::Eight;
const TEXELS: usize = (SIDE - 1) * SPACING.texels() as usize;
const SAMPLES: usize = 1024;
/// What turns a luxel's field into a light of up to 2, with 16 fractional bits.
const BY_31: u32 = (2 << 16) / 31;
const BY_63: u32 = (2 << 16) / 63;

type Place = [Coordinate; 2];
type Luxels = [u16; SIDE * SIDE];

fn with_map<R>(work: impl FnOnce(&Luxels, &Lightmap) -> R) -> R {
    let luxels = from_fn(|index| noise(index) as u16);
    let map = Lightmap::new(&luxels, SIDE as u16, SIDE as u16, Intensity::from_num(2));
    work(&luxels, &map.expect("the sizes agree"))
}

const LAMP: PointLight = PointLight {
    position: Point::from_units(128, 128, 64),
    radius: Length::lit("300"),
    colour: Light::from_f32(1.0, 0.8, 0.5),
};

/// Times `fill`, and keeps its lights with 8 fractional bits.
fn lights(output: &mut Output, fill: impl FnOnce(&mut [Light; SAMPLES])) -> u32 {
    let mut lights = [Light::BLACK; SAMPLES];
    timed(|| fill(&mut lights));
    *output.start_mut() =
        lights.map(|light| light.to_array().map(|channel| (channel.to_bits() >> 8) as u16));
    SAMPLES as u32
}

/// A function of its own, so that the compiler knows that `source` does not change.
#[inline(never)]
fn each<S, P: Copy>(source: &S, places: &[P], out: &mut [Light], light: impl Fn(&S, P) -> Light) {
    out.iter_mut().zip(places).for_each(|(out, &place)| *out = light(source, place));
}

fn samples(output: &mut Output, sample: impl Fn(&Luxels, &Lightmap, Place) -> Light) -> u32 {
    let coordinate =
        |index| Coordinate::from_bits((noise(index) % (256 * (SIDE as u32 - 1))) as i32);
    let places: [_; SAMPLES] = from_fn(|index| [coordinate(2 * index), coordinate(2 * index + 1)]);
    with_map(|luxels, map| {
        lights(output, |out| each(map, &places, out, |map, place| sample(luxels, map, place)))
    })
}

fn rows(output: &mut Output, shade: impl Fn(&Luxels, &Lightmap, u16, &mut [u16])) -> u32 {
    let rows: &mut [[u16; TEXELS]; 32] = output.filled_with_noise();
    with_map(|luxels, map| {
        timed(|| (0..).zip(&mut *rows).for_each(|(y, row)| shade(luxels, map, y, row)));
    });
    rows.as_flattened().len() as u32
}

fn points(output: &mut Output, light_at: impl Fn(&PointLight, Point) -> Light) -> u32 {
    let units = |index| (noise(index) % 256) as i16;
    let places: [_; SAMPLES] =
        from_fn(|index| Point::from_units(units(2 * index), units(2 * index + 1), 0));
    let lamp = black_box(LAMP);
    lights(output, |out| each(&lamp, &places, out, light_at))
}

/// The same square of floor, as 32 rows of 32 luxels.
fn floor(output: &mut Output, light_grid: impl Fn(&PointLight, &Grid, &mut [Light])) -> u32 {
    let (across, down) = (Point::from_units(8, 0, 0), Point::from_units(0, 8, 0));
    let (lamp, grid) = black_box((LAMP, Grid { origin: Point::ZERO, across, down, width: 32 }));
    lights(output, |out| light_grid(&lamp, &grid, out))
}

/// Each field at `s` and `t`. All have 8 fractional bits.
#[inline(always)]
fn filter(luxels: &Luxels, s: usize, t: usize) -> [u32; 3] {
    let first = (t >> 8) * SIDE + (s >> 8);
    let [a, b, c, d] = [0, 1, SIDE, SIDE + 1].map(|offset| fields(luxels[first + offset]));
    let mix =
        |from: u32, to: u32, at: usize| from * (256 - at as u32 % 256) + to * (at as u32 % 256);
    from_fn(|field| mix(mix(a[field], b[field], s), mix(c[field], d[field], s), t) >> 8)
}

#[inline(always)]
fn obvious_sample(luxels: &Luxels, [s, t]: Place) -> Light {
    let [red, green, blue] = filter(luxels, s.to_bits() as usize, t.to_bits() as usize);
    let light = [red * BY_31, green * BY_63, blue * BY_31];
    light.map(|light| Intensity::from_bits(light as i32 >> 8)).into()
}

fn obvious_row(luxels: &Luxels, _: &Lightmap, y: u16, row: &mut [u16]) {
    let step = 256 / usize::from(SPACING.texels());
    for (x, texel) in row.iter_mut().enumerate() {
        let (light, colour) = (filter(luxels, x * step, usize::from(y) * step), fields(*texel));
        let lit = |field: usize, scale: u32, full: u32| {
            ((colour[field] * light[field] * scale + (1 << 23)) >> 24).min(full)
        };
        *texel = pixel([lit(0, BY_31, 31), lit(1, BY_63, 63), lit(2, BY_31, 31)]);
    }
}

#[inline(never)]
fn obvious_point_grid(light: &PointLight, grid: &Grid, out: &mut [Light]) {
    let mut start = grid.origin;
    for row in out.chunks_mut(grid.width) {
        let mut point = start;
        for out in row {
            *out = obvious_point_light(light, point);
            point = point + grid.across;
        }
        start = start + grid.down;
    }
}

#[inline(always)]
fn obvious_point_light(light: &PointLight, point: Point) -> Light {
    let float = |length: Length| length.to_bits() as f32;
    let [x, y, z] = (point - light.position).to_array().map(float);
    let radius = float(light.radius);
    let rest = (1.0 - (x * x + y * y + z * z) / (radius * radius)).max(0.0);
    light
        .colour
        .map(|channel| Intensity::from_bits((channel.to_bits() as f32 * rest * rest) as i32))
}
