//! Reading one shader. A word that is not known is skipped with its line, and a missing number
//! is zero.

use glam::{Affine2, Vec2, Vec3};

use super::{
    ADD, AlphaTest, BLEND, Colour, FILTER, Facing, Factor, Map, Pass, REPLACE, Shader, Sky, sort,
};
use crate::quake::files::canonical;
use crate::quake::text::{Tokens, number};
use crate::scene::{Coordinates, Deform, Motion, Opacity, Wave, Waveform};

// The game's own limits. What is past them is read and dropped.
const MAX_PASSES: usize = 8;
const MAX_FRAMES: usize = 8;
const MAX_MOTIONS: usize = 4;
const MAX_DEFORMS: usize = 3;

/// No script means a larger number, and products of several must stay finite.
const MAX_NUMBER: f32 = 1e6;

/// Reads from after a shader's opening brace.
pub fn shader(body: &str) -> Shader {
    let text = body.to_ascii_lowercase().replace(['(', ')'], " ");
    let mut words = Words(Tokens::new(&text));
    let mut shader = Shader::default();
    while let Some(keyword) = words.keyword() {
        match keyword {
            "{" => push_up_to(MAX_PASSES, &mut shader.passes, words.pass()),
            "cull" => {
                shader.facing = match words.word() {
                    "none" | "twosided" | "disable" => Facing::Both,
                    "back" | "backside" | "backsided" => Facing::Back,
                    _ => shader.facing,
                }
            }
            "sort" => shader.stated_sort = words.sort(),
            "portal" => shader.stated_sort = Some(sort::PORTAL),
            "polygonoffset" => shader.polygon_offset = true,
            "deformvertexes" => push_up_to(MAX_DEFORMS, &mut shader.deforms, words.deform()),
            "surfaceparm" => shader.holds_fog |= words.word() == "fog",
            "fogparms" => shader.fog = Some((words.vector(), words.number())),
            "skyparms" => {
                let outer_box = Some(canonical(words.word())).filter(|name| name.len() > 1);
                let cloud_height = Some(words.number()).filter(|&height| height > 0.0);
                shader.sky = Some(Sky { outer_box, cloud_height: cloud_height.unwrap_or(512.0) });
            }
            _ => words.0.skip_arguments(),
        }
    }
    shader
}

fn push_up_to<T>(limit: usize, list: &mut Vec<T>, item: Option<T>) {
    list.extend(item.filter(|_| list.len() < limit));
}

struct Words<'t>(Tokens<'t>);

impl<'t> Words<'t> {
    /// `None` at the end of a block.
    fn keyword(&mut self) -> Option<&'t str> {
        self.0.next().filter(|&word| word != "}")
    }

    fn word(&mut self) -> &'t str {
        self.0.argument().unwrap_or_default()
    }

    fn number(&mut self) -> f32 {
        number(self.word()).clamp(-MAX_NUMBER, MAX_NUMBER)
    }

    fn pair(&mut self) -> Vec2 {
        Vec2::new(self.number(), self.number())
    }

    fn vector(&mut self) -> Vec3 {
        self.pair().extend(self.number())
    }

    fn wave(&mut self) -> Wave {
        let form = match self.word() {
            "triangle" => Waveform::Triangle,
            "square" => Waveform::Square,
            "sawtooth" => Waveform::Sawtooth,
            "inversesawtooth" => Waveform::InverseSawtooth,
            "noise" => Waveform::Noise,
            _ => Waveform::Sine,
        };
        self.wave_of(form)
    }

    fn wave_of(&mut self, form: Waveform) -> Wave {
        let [base, amplitude, phase, rate] = std::array::from_fn(|_| self.number());
        // The game's noise takes a new value once a cycle, and ours 64 times.
        let rate = if form == Waveform::Noise { rate / 64.0 } else { rate };
        Wave { form, base, amplitude, phase, rate }
    }

    fn sort(&mut self) -> Option<f32> {
        Some(match self.word() {
            "portal" => sort::PORTAL,
            "sky" => sort::SKY,
            "opaque" => sort::OPAQUE,
            "decal" => sort::DECAL,
            "seethrough" => sort::SEE_THROUGH,
            "banner" => sort::BANNER,
            "underwater" => sort::UNDERWATER,
            "additive" => sort::ADDITIVE,
            "nearest" => sort::NEAREST,
            word => return Some(number(word)).filter(|&sort| sort != 0.0),
        })
    }

    fn deform(&mut self) -> Option<Deform> {
        match self.word() {
            "autosprite" => Some(Deform::Sprite),
            "autosprite2" => Some(Deform::Beam),
            "wave" => {
                let length = self.number();
                let spread = if length.abs() < 0.01 { 100.0 } else { 1.0 / length };
                Some(Deform::Wave { spread, wave: self.wave() })
            }
            "move" => Some(Deform::Move { offset: self.vector(), wave: self.wave() }),
            _ => {
                self.0.skip_arguments();
                None
            }
        }
    }

    fn motion(&mut self) -> Option<Motion> {
        let motion = match self.word() {
            "scale" => Some(Motion::Transform(Affine2::from_scale(self.pair()))),
            "transform" => {
                Some(Motion::Transform(Affine2::from_cols(self.pair(), self.pair(), self.pair())))
            }
            "scroll" => Some(Motion::Scroll(self.pair())),
            "rotate" => Some(Motion::Rotate(-self.number())),
            "stretch" => Some(Motion::Stretch(self.wave())),
            "turb" => Some(Motion::Turbulence(Wave { base: 0.0, ..self.wave_of(Waveform::Sine) })),
            _ => None,
        };
        self.0.skip_arguments();
        motion
    }

    fn blend(&mut self) -> (Factor, Factor) {
        // The game takes `gl_one` for a factor that it does not know or allow on that side.
        let factor = |word, is_source: bool| match word {
            "gl_zero" | "gl_one_minus_dst_alpha" => Factor::Zero,
            "gl_src_alpha" => Factor::Alpha,
            "gl_one_minus_src_alpha" => Factor::InverseAlpha,
            "gl_dst_color" if is_source => Factor::Frame,
            "gl_one_minus_dst_color" if is_source => Factor::InverseFrame,
            "gl_src_color" if !is_source => Factor::Source,
            "gl_one_minus_src_color" if !is_source => Factor::InverseSource,
            _ => Factor::One,
        };
        match self.word() {
            "add" => ADD,
            "filter" => FILTER,
            "blend" => BLEND,
            source => (self.0.argument())
                .map_or(REPLACE, |frame| (factor(source, true), factor(frame, false))),
        }
    }

    fn colour(&mut self) -> Option<Colour> {
        match self.word() {
            "identity" => Some(Colour::IDENTITY),
            "identitylighting" => Some(Colour::IDENTITY_LIGHTING),
            "const" => Some(Colour::Constant(self.vector().clamp(Vec3::ZERO, Vec3::ONE))),
            "wave" => {
                let wave = self.wave();
                // Noise is the one wave that the game does not halve.
                let gain = if wave.form == Waveform::Noise { 2.0 } else { 1.0 };
                let [base, amplitude] = [wave.base, wave.amplitude].map(|n| n * gain);
                Some(Colour::Wave(Wave { base, amplitude, ..wave }))
            }
            "oneminusvertex" => Some(Colour::InverseVertex),
            "vertex" => Some(Colour::Vertex(0.5)),
            "exactvertex" | "lightingdiffuse" => Some(Colour::Vertex(1.0)),
            // The world is an entity whose colour is black.
            "entity" => Some(Colour::Constant(Vec3::ZERO)),
            "oneminusentity" => Some(Colour::IDENTITY),
            _ => None,
        }
    }

    fn alpha(&mut self) -> Option<Opacity> {
        match self.word() {
            "const" => Some(Opacity::Constant(self.number().clamp(0.0, 1.0))),
            "wave" => Some(Opacity::Wave(self.wave())),
            "vertex" => Some(Opacity::Vertex),
            "oneminusvertex" => Some(Opacity::InverseVertex),
            "lightingspecular" => Some(Opacity::Facing),
            "portal" => {
                Some(Opacity::Distance(Some(self.number()).filter(|&n| n > 0.0).unwrap_or(256.0)))
            }
            "entity" => Some(Opacity::Constant(0.0)),
            _ => None,
        }
    }

    fn map(&mut self) -> Map {
        match self.word() {
            "$lightmap" => Map::Lightmap,
            "$whiteimage" | "*white" => Map::White,
            name => Map::image(canonical(name)),
        }
    }

    /// Reads from after a stage's opening brace. `None` if it names no image.
    fn pass(&mut self) -> Option<Pass> {
        let mut pass = Pass::new(Map::White);
        let (mut map, mut coordinates, mut colour, mut alpha) = (None, None, None, None);
        let mut asks_for_depth = false;
        while let Some(keyword) = self.keyword() {
            match keyword {
                "map" | "clampmap" => (map, pass.clamp) = (Some(self.map()), keyword != "map"),
                "animmap" => {
                    let rate = self.number();
                    let names = std::iter::from_fn(|| self.0.argument()).map(canonical);
                    let names: Vec<_> = names.take(MAX_FRAMES).collect();
                    map = (!names.is_empty()).then_some(Map::Images { names, rate });
                }
                "blendfunc" => pass.blend = self.blend(),
                "rgbgen" => colour = self.colour().or(colour),
                "alphagen" => alpha = self.alpha().or(alpha),
                "tcgen" | "texgen" => {
                    coordinates = Some(match self.word() {
                        "lightmap" => None,
                        "environment" => Some(Coordinates::Environment),
                        "vector" => Some(Coordinates::Projected([self.vector(), self.vector()])),
                        _ => Some(Coordinates::Surface),
                    });
                }
                "tcmod" => push_up_to(MAX_MOTIONS, &mut pass.motions, self.motion()),
                "alphafunc" => {
                    pass.alpha_test = match self.word() {
                        "gt0" => Some(AlphaTest::AboveZero),
                        "lt128" => Some(AlphaTest::BelowHalf),
                        "ge128" => Some(AlphaTest::AtLeastHalf),
                        _ => None,
                    }
                }
                "depthwrite" => asks_for_depth = true,
                "depthfunc" => pass.needs_equal_depth = self.word() == "equal",
                "detail" => {}
                _ => self.0.skip_arguments(),
            }
        }
        pass.map = map?;
        pass.coordinates = coordinates.unwrap_or(pass.map.coordinates());
        pass.writes_depth = asks_for_depth || pass.blend == REPLACE;
        pass.colour = colour.unwrap_or(match pass.blend.0 {
            Factor::One | Factor::Alpha => Colour::IDENTITY_LIGHTING,
            _ => Colour::IDENTITY,
        });
        // `rgbGen vertex` brings the vertices' alpha with it.
        let has_vertex_alpha = pass.colour == Colour::Vertex(0.5);
        pass.alpha = alpha.unwrap_or(if has_vertex_alpha { Opacity::Vertex } else { pass.alpha });
        Some(pass)
    }
}
