//! The ways to light a stage, from the cheapest that will do.

use fixed::types::I16F16;
use luxel_lightmap::{Formula, Layer, Light, Lightmap, sample_layers};
use luxel_pack::{Chart, LightSource};
use luxel_raster::{
    Blend, Brush, Canvas, Corners, Gain, Gradient, Ink, Place, Shade, Shape, Value,
};

use super::Surroundings;
use super::effects::faded;
use super::face::Face;
use super::fog::Veils;
use super::inks::{blank, ink};
use super::lamps::Lamps;
use crate::Lighting;

/// A polygon this small takes animated light at its corners.
const SMALL_PIXELS: u32 = 10;

type Layers<'a> = heapless::Vec<Layer<'a>, { Chart::MAX_STYLES + 1 }>;

/// One stage of one polygon, short of its light.
pub(super) struct Stroke<'a> {
    pub ink: &'a Ink<'a>,
    pub shape: &'a Shape<'a>,
    pub uv: &'a [Corners; 2],
    pub opacity: Corners,
    /// The fogs that a large see-through polygon fades into.
    pub veils: Option<&'a Veils>,
}

#[inline(always)]
fn lightmap<'a>(chart: &Chart<'a>) -> Option<Lightmap<'a>> {
    Lightmap::new(
        chart.luxels,
        chart.header.width.into(),
        chart.header.height.into(),
        chart.header.peak().into(),
    )
}

impl Stroke<'_> {
    #[inline(never)]
    pub fn paint(&self, canvas: &mut Canvas, face: &Face, source: LightSource) {
        let scene = face.scene();
        let settings = &scene.frame.settings;
        let is_plain = self.veils.is_none()
            && (source == LightSource::None
                || face.lights() == 0 && settings.formula == Formula::MultiplyDouble);
        let is_mapped = face.uses_chart && source == LightSource::Lightmap;
        let chart = if is_mapped { scene.pack.chart(face.paint.chart) } else { None };
        let Some(chart) = chart else {
            let mut light = [Light::grey(Gain::ONE); 3];
            if source != LightSource::None {
                light = face.light();
                if scene.object(face.owner()).is_some() {
                    Surroundings::of(scene, face.owner()).light(&mut light, &face.normals());
                }
            }
            return if is_plain {
                self.paint_smooth(canvas, &light)
            } else {
                self.paint_anyhow(canvas, face, Base::Corners(light), source)
            };
        };

        let is_even = self.opacity[0] == self.opacity[1] && self.opacity[0] == self.opacity[2];
        if !is_plain
            || chart.header.next_style != 0
            || !is_even
            || settings.lighting == Lighting::Vertex
        {
            self.paint_layered(canvas, face, chart, is_plain);
        } else if let Some(map) = lightmap(&chart) {
            canvas.paint_mapped(
                self.ink,
                self.shape,
                self.uv,
                (map, &face.luxels()),
                self.opacity[0],
            );
        }
    }

    /// With light that is known at the corners.
    #[inline(always)]
    pub fn paint_smooth(&self, canvas: &mut Canvas, light: &[Light; 3]) {
        let shade = |corner: usize| Shade {
            light: light[corner].to_array(),
            opacity: self.opacity[corner],
        };
        canvas.paint_smooth(self.ink, self.shape, self.uv, &[shade(0), shade(1), shade(2)]);
    }

    /// With a lightmap that has animated layers, or that is not all there is.
    #[inline(never)]
    fn paint_layered(&self, canvas: &mut Canvas, face: &Face, chart: Chart, is_plain: bool) {
        let scene = face.scene();
        let style = |index: usize| {
            scene
                .pack
                .styles
                .get(index)
                .map_or(I16F16::ZERO, |wave| wave.get().at(scene.frame.time))
        };
        let charts = core::iter::successors(Some((I16F16::ONE, chart)), |(_, chart)| {
            chart.next_layer().map(|(index, next)| (style(index), next))
        });
        let layers: Layers = charts
            .take(Chart::MAX_STYLES + 1)
            .filter_map(|(brightness, chart)| Some(Layer { map: lightmap(&chart)?, brightness }))
            .collect();
        let luxels = face.luxels();
        let is_small = self.shape.mapping.pixels_across() < SMALL_PIXELS;
        if !is_small && scene.frame.settings.lighting == Lighting::Lightmap {
            let places =
                [self.shape.mapping.gradient(&luxels[0]), self.shape.mapping.gradient(&luxels[1])];
            return self.paint_anyhow(
                canvas,
                face,
                Base::Layers(&layers, places),
                LightSource::Lightmap,
            );
        }
        let at = |corner: usize| {
            sum_of(&layers, luxels.map(|axis| Value::wrapping_from_num(axis[corner]))).clamped()
        };
        let light = [at(0), at(1), at(2)];
        if is_plain {
            self.paint_smooth(canvas, &light)
        } else {
            self.paint_anyhow(canvas, face, Base::Corners(light), LightSource::Lightmap)
        }
    }

    /// With point lights, any formula, fog and opacity that varies.
    #[inline(never)]
    fn paint_anyhow(&self, canvas: &mut Canvas, face: &Face, base: Base, source: LightSource) {
        let mapping = self.shape.mapping;
        let is_lit = source != LightSource::None;
        let formula =
            if is_lit { face.scene().frame.settings.formula } else { Formula::MultiplyDouble };
        let lamps = if is_lit && face.lights() != 0 { Lamps::on(face, mapping) } else { None };
        let (mut channels, mut grain) = ([Gradient::default(); 3], &[][..]);
        match &base {
            Base::Layers(_, places) => grain = places,
            Base::Corners(light) => {
                channels = [0, 1, 2]
                    .map(|channel| mapping.gradient(&light.map(|light| light.to_array()[channel])))
            }
        }
        if let Some(lamps) = lamps.as_ref().filter(|lamps| grain.is_empty() || lamps.cast_shadows())
        {
            grain = &lamps.offsets;
        }
        let (opacity, clearness) = (
            mapping.gradient(&self.opacity),
            self.veils.map(|veils| veils.clearness_over(mapping)),
        );
        let shade = |place: Place, is_offset: bool| {
            let mut light = match &base {
                Base::Layers(layers, [s, t]) => sum_of(layers, [s.at(place), t.at(place)]),
                Base::Corners(_) => {
                    channels.each_ref().map(|channel| Gain::from_num(channel.at(place))).into()
                }
            };
            if let Some(lamps) = &lamps {
                light = light + lamps.light_at(place);
            }
            light = light.clamped();
            if formula != Formula::MultiplyDouble {
                light = term(formula, light, is_offset);
            }
            let opacity = Gain::from_num(opacity.at(place));
            Shade {
                light: light.to_array(),
                opacity: clearness
                    .as_ref()
                    .map_or(opacity, |clearness| faded(opacity, clearness(place))),
            }
        };
        // A formula that adds light takes a second pass, with no texture.
        let offset_ink = blank()
            .filter(|_| formula == Formula::Add && self.ink.brush().blend == Blend::Replace)
            .map(|blank| ink(&Brush { blend: Blend::Add, ..Brush::new(blank) }));
        for (pass, ink) in [self.ink].into_iter().chain(&offset_ink).enumerate() {
            canvas.paint(ink, self.shape, self.uv, grain, |place| shade(place, pass == 1));
        }
    }
}

/// The light that was baked.
enum Base<'a> {
    Corners([Light; 3]),
    /// With the place in them.
    Layers(&'a [Layer<'a>], [Gradient; 2]),
}

#[inline(never)]
fn sum_of(layers: &[Layer], [s, t]: [Value; 2]) -> Light {
    let (s, t) = (Canvas::luxel(s), Canvas::luxel(t));
    match layers {
        [steady] => steady.map.sample(s, t),
        _ => sample_layers(layers, s, t),
    }
}

/// What a formula multiplies a texel by, or what it then adds.
#[inline(never)]
fn term(formula: Formula, light: Light, is_offset: bool) -> Light {
    let (factor, offset) = formula.terms(light);
    if is_offset { offset } else { factor }.clamped()
}
