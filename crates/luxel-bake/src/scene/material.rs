//! What surfaces look like.

use glam::{Affine2, Vec2, Vec3};
use luxel_math::Waveform;

/// An index into [`Scene::images`](super::Scene::images).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ImageId(pub usize);

/// An index into [`Scene::materials`](super::Scene::materials).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MaterialId(pub usize);

/// A picture of any size.
#[derive(Clone, Debug, Default)]
pub struct Image {
    /// For messages.
    pub name: String,
    /// Colour and alpha, as the [`Blend`] of the stages that use it asks.
    pub pixels: image::RgbaImage,
}

/// A recipe for drawing a surface.
///
/// A material is opaque if its first stage is [`Blend::Replace`]. One with no stages shows only
/// the fog or the portal of its surface.
#[derive(Clone, Debug, Default)]
pub struct Material {
    /// For messages.
    pub name: String,
    /// Drawn in order. Each is a pass over the pixels, so fewer is faster.
    pub stages: Vec<Stage>,
    /// Whether the back is drawn too.
    pub two_sided: bool,
    /// Whether it lies on another surface and must win over it.
    pub decal: bool,
    /// Among materials that are not opaque, a lower number is drawn first at any distance.
    pub order: u8,
    /// How its vertices move.
    pub deform: Option<Deform>,
}

impl Material {
    /// Whether it hides what is behind it, but for any holes that are cut out of it.
    pub(crate) fn covers(&self) -> bool {
        self.stages.first().is_some_and(|it| it.blend.covers())
    }
}

impl Blend {
    /// Whether a material whose first stage is blended so [covers](Material::covers).
    pub(crate) fn covers(self) -> bool {
        matches!(self, Self::Replace | Self::Cutout)
    }
}

/// One pass: texel times light times tint times pulse, blended into the frame.
#[derive(Clone, Debug, PartialEq)]
pub struct Stage {
    /// One image, or the frames of an animation.
    pub frames: Vec<ImageId>,
    /// Frames a second.
    pub frame_rate: f32,
    /// Whether the image's edge continues outside it, instead of the image repeating.
    pub clamp: bool,
    /// Where texture coordinates come from.
    pub coordinates: Coordinates,
    /// Applied to the coordinates in order.
    pub motions: Vec<Motion>,
    /// What lights it.
    pub light: StageLight,
    /// From 0 to 2.
    pub tint: Vec3,
    /// Brightness over time, kept between 0 and 1.
    pub pulse: Option<Wave>,
    /// How much of the stage's effect shows. [`Blend::Over`] and [`Blend::Add`] heed it.
    pub opacity: Opacity,
    /// How it meets what is already there.
    pub blend: Blend,
}

impl Stage {
    /// An opaque, lightmapped stage.
    pub fn new(image: ImageId) -> Self {
        Self {
            frames: vec![image],
            frame_rate: 0.0,
            clamp: false,
            coordinates: Coordinates::Surface,
            motions: Vec::new(),
            light: StageLight::Lightmap,
            tint: Vec3::ONE,
            pulse: None,
            opacity: Opacity::Constant(1.0),
            blend: Blend::Replace,
        }
    }
}

/// How a stage's colour `s` meets the frame's colour `d`. Results stop at white.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Blend {
    /// `s`. The image's alpha is ignored.
    Replace,
    /// `s` where the image's alpha is at least a half. Those pixels hide what is behind.
    Cutout,
    /// `s + d * (1 - alpha)`. The image's colours are already multiplied by its alpha.
    Over,
    /// `s + d`. The image's alpha is ignored.
    Add,
    /// `s * d`, where `s` may reach 2. The image's alpha is ignored.
    Multiply,
}

/// What a stage's texels are multiplied by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StageLight {
    /// Nothing.
    None,
    /// The surface's lightmap.
    Lightmap,
    /// The vertex colours.
    Vertex,
}

/// How strongly a stage shows, from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Opacity {
    /// Always the same.
    Constant(f32),
    /// Changing with time.
    Wave(Wave),
    /// The vertices' alpha.
    Vertex,
    /// One minus the vertices' alpha.
    InverseVertex,
    /// The distance from the eye over this distance.
    Distance(f32),
    /// At each vertex, the fourth power of the cosine between its normal and the way to the eye,
    /// or 0 from behind. With normals that follow reflected light, this is a highlight.
    Facing,
}

/// Where a stage's texture coordinates come from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Coordinates {
    /// [`Vertex::uv`](super::Vertex::uv).
    Surface,
    /// (0.5 + y / 2, 0.5 - z / 2) of the direction to the eye, reflected about the normal.
    Environment,
    /// The dot products of the position with these two vectors.
    Projected([Vec3; 2]),
}

/// A change to texture coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Motion {
    /// Does not change with time.
    Transform(Affine2),
    /// Adds this each second.
    Scroll(Vec2),
    /// Turns about (0.5, 0.5) from u towards v, by this many degrees a second.
    Rotate(f32),
    /// Divides the offset from (0.5, 0.5) by the wave.
    Stretch(Wave),
    /// Adds the wave to u with its phase ahead by (x + z) / 1024, and to v with y / 1024.
    Turbulence(Wave),
}

/// A change to vertex positions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Deform {
    /// Along the normal by the wave, with its phase ahead by `spread * (x + y + z)`.
    Wave {
        /// The distance.
        wave: Wave,
        /// Cycles for each unit.
        spread: f32,
    },
    /// By `offset` times the wave.
    Move {
        /// The factor.
        wave: Wave,
        /// The way to move.
        offset: Vec3,
    },
    /// Every four vertices are a square that turns to face the eye and shows the whole image.
    Sprite,
    /// Every four vertices are a rectangle that turns about its long axis to face the eye.
    Beam,
}

/// `base + amplitude * form(phase + rate * time)`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Wave {
    /// The shape of a cycle.
    pub form: Waveform,
    /// The value where the form is zero.
    pub base: f32,
    /// What the form is multiplied by.
    pub amplitude: f32,
    /// In cycles.
    pub phase: f32,
    /// Cycles a second.
    pub rate: f32,
}
