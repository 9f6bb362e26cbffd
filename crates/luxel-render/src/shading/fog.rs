//! Fog on a polygon: that of its volume, then that which is everywhere.

use embedded_graphics_core::pixelcolor::raw::RawU16;
use fixed::types::I16F16;
use luxel_fog::{Curve, Fog, Opacity, fogged_distance};
use luxel_math::{Length, divide_signed};
use luxel_raster::{Canvas, Corners, Gain, Gradient, Mapping, Place, Shape, Span, SpanList, Value};

use super::distance::Distant;
use super::effects::faded;
use super::face::Face;
use crate::FogSetting;
use crate::target::Seen;
use crate::view::Scene;

/// Over a polygon this small, fog changes evenly between the corners.
pub(super) const SMALL_PIXELS: u32 = 32;

/// One fog as it lies between the eye and one polygon.
pub(super) struct Veil {
    fog: Fog<'static>,
    /// How far the eye is below the fog's surface, if it has one.
    eye_depth: Option<Length>,
    /// The distance from the eye, and the depth below the surface.
    corners: [Corners; 2],
}

/// The fog that the pack numbers `number`, counting from one.
#[inline(never)]
fn numbered<'a>(scene: &Scene<'a>, number: u8) -> Option<(&'a luxel_pack::Fog, Fog<'static>)> {
    let stored = scene.pack.fogs.get(usize::from(number).checked_sub(1)?)?;
    let curve = match scene.frame.settings.fog {
        FogSetting::Off => return None,
        FogSetting::AsBaked => *Curve::ALL.get(usize::from(stored.curve))?,
        FogSetting::Curve(curve) => curve,
    };
    Some((stored, Fog::new(RawU16::new(stored.colour).into(), stored.opaque_at(), curve.table())))
}

/// The fog that is everywhere.
pub(crate) fn atmosphere(scene: &Scene) -> Option<Fog<'static>> {
    numbered(scene, scene.pack.about.atmosphere).map(|(_, fog)| fog)
}

fn gain(opacity: Opacity) -> Gain {
    super::from_255ths(opacity.0)
}

impl Veil {
    #[inline(never)]
    fn new(scene: &Scene, seen: &Seen, face: Option<&Face>, number: u8) -> Option<Self> {
        let (stored, fog) = numbered(scene, number)?;
        let distances = seen.depths().map(|depth| Distant::of(Length::wrapping_from_num(depth)));
        let mut veil = Self { fog, eye_depth: None, corners: [distances; 2] };
        if let Some(face) = face.filter(|_| stored.has_surface != 0) {
            let plane = stored.surface.get();
            veil.eye_depth = Some(plane.height_of(scene.view.eye).wrapping_neg());
            veil.corners[1] =
                face.positions().map(|corner| Distant::of(plane.height_of(corner).wrapping_neg()));
        }
        Some(veil)
    }

    #[inline(never)]
    fn opacity(&self, distance: Value, depth: Value) -> Opacity {
        let distance = Distant::length(distance);
        self.fog.opacity(
            self.eye_depth
                .map_or(distance, |eye| fogged_distance(distance, eye, Distant::length(depth))),
        )
    }

    fn at_corner(&self, corner: usize) -> Opacity {
        let [distance, depth] = self.corners.map(|values| Value::wrapping_from_num(values[corner]));
        self.opacity(distance, depth)
    }

    fn spread(&self, mapping: &Mapping) -> [Gradient; 2] {
        [mapping.gradient(&self.corners[0]), mapping.gradient(&self.corners[1])]
    }

    /// Seen from above, fog closes within a short way below its surface. This is how far each
    /// corner is on that way, in thirds. `None` if the eye is not above, or the polygon is level.
    #[inline(never)]
    fn thickening(&self) -> Option<Corners> {
        let units =
            |steps: I16F16| Distant::length(Value::wrapping_from_num(steps)).to_num::<i32>();
        let [distances, depths] = self.corners.map(|corners| corners.map(units));
        let height = -self.eye_depth?.to_num::<i32>();
        if height <= 0 || depths[0] == depths[1] && depths[0] == depths[2] {
            return None;
        }
        let far = self.fog.far_limit().to_num::<i32>().min(1 << 14);
        let way = divide_signed(height.min(1 << 14) * far, distances[0].max(1)).max(4);
        Some(depths.map(|depth| {
            I16F16::from_bits(divide_signed(depth << 8, 3 * way).clamp(-1 << 14, 1 << 14) << 8)
        }))
    }

    /// Its one opacity all over a small polygon, if the corners' differ by less than a step.
    #[inline(never)]
    fn even(&self, mapping: &Mapping) -> Option<Opacity> {
        const STEP: u8 = 8;
        if mapping.pixels_across() > SMALL_PIXELS {
            return None;
        }
        let [a, b, c] = [0, 1, 2].map(|corner| self.at_corner(corner).0);
        let (least, most) = (a.min(b).min(c), a.max(b).max(c));
        (most - least < STEP).then(|| Opacity(least.midpoint(most)))
    }

    #[inline(never)]
    fn draw(&self, canvas: &mut Canvas, shape: &Shape) {
        if let Some(opacity) = self.even(shape.mapping) {
            for span in shape.spans {
                self.blend(
                    &mut canvas.pixels[span.line() * canvas.line_length..][span.pixels()],
                    opacity,
                    opacity,
                );
            }
            return;
        }
        let [distance, depth] = self.spread(shape.mapping);
        let opacity = |gain: Gain| Opacity(((gain.to_bits() * 255 + 0x8000) >> 16) as u8);
        let grain = self.thickening().map(|corners| shape.mapping.gradient(&corners));
        canvas.wash(
            shape,
            grain.as_slice(),
            |place| gain(self.opacity(distance.at(place), depth.at(place))),
            |pixels, from, to| self.blend(pixels, opacity(from), opacity(to)),
        );
    }

    #[inline(never)]
    fn blend(&self, pixels: &mut [u16], from: Opacity, to: Opacity) {
        self.fog.blend_span(pixels, from, to);
    }
}

/// The fogs in front of a polygon.
pub(super) struct Veils([Option<Veil>; 2]);

impl Veils {
    #[inline(never)]
    pub fn new(scene: &Scene, seen: &Seen, face: Option<&Face>) -> Self {
        let veil =
            |number: u8| if number == 0 { None } else { Veil::new(scene, seen, face, number) };
        Self([veil(face.map_or(0, |face| face.paint.fog)), veil(scene.pack.about.atmosphere)])
    }

    /// Mixes them into a shape, or for a cut-out into the pixels of it that it kept.
    #[inline(never)]
    pub fn lay_over(&self, canvas: &mut Canvas, shape: &Shape, is_cut_out: bool) {
        const PIECE: usize = 32;
        for veil in self.0.iter().flatten() {
            if !is_cut_out {
                veil.draw(canvas, shape);
                continue;
            }
            let mut room = [Span::default(); 2 * SpanList::room_for_line(PIECE)];
            let mut kept = SpanList::new(&mut room);
            for span in shape.spans {
                for start in span.pixels().step_by(PIECE) {
                    let piece = Span::new(span.line(), start..span.pixels().end.min(start + PIECE));
                    canvas.depth.holding(shape.mapping.depth(), piece, &mut kept);
                    if kept.room() < SpanList::room_for_line(PIECE) {
                        veil.draw(canvas, &Shape { spans: kept.as_slice(), ..*shape });
                        kept.clear();
                    }
                }
            }
            veil.draw(canvas, &Shape { spans: kept.as_slice(), ..*shape });
        }
    }

    /// How much shows through them at the corners.
    #[inline(never)]
    pub fn clearness(&self) -> Corners {
        let clear = |corner: usize| {
            self.0.iter().flatten().fold(Gain::ONE, |clear, veil| {
                faded(clear, Gain::ONE - gain(veil.at_corner(corner)))
            })
        };
        [0, 1, 2].map(clear)
    }

    /// How much shows through them at any place.
    #[inline(always)]
    pub fn clearness_over(&self, mapping: &Mapping) -> impl Fn(Place) -> Gain {
        let spread =
            self.0.each_ref().map(|veil| veil.as_ref().map(|veil| (veil, veil.spread(mapping))));
        move |place| {
            spread.iter().flatten().fold(Gain::ONE, |clear, (veil, [distance, depth])| {
                faded(clear, Gain::ONE - gain(veil.opacity(distance.at(place), depth.at(place))))
            })
        }
    }
}
