//! Shader scripts: what the game does to draw a surface, in the game's terms.

mod library;
mod parse;

use glam::Vec3;

pub use library::Library;

use crate::scene::{Coordinates, Deform, Motion, Opacity, Wave};

/// Places in the order of drawing, which a script may also give as numbers.
pub mod sort {
    pub const PORTAL: f32 = 1.0;
    pub const SKY: f32 = 2.0;
    pub const OPAQUE: f32 = 3.0;
    pub const DECAL: f32 = 4.0;
    pub const SEE_THROUGH: f32 = 5.0;
    pub const BANNER: f32 = 6.0;
    pub const FOG: f32 = 7.0;
    pub const UNDERWATER: f32 = 8.0;
    pub const BLEND: f32 = 9.0;
    pub const ADDITIVE: f32 = 10.0;
    pub const NEAREST: f32 = 16.0;
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Shader {
    pub passes: Vec<Pass>,
    pub facing: Facing,
    pub stated_sort: Option<f32>,
    pub polygon_offset: bool,
    pub deforms: Vec<Deform>,
    pub sky: Option<Sky>,
    /// The colour, and the distance through which nothing shows.
    pub fog: Option<(Vec3, f32)>,
    /// Whether it is the face of a fog brush.
    pub holds_fog: bool,
}

/// Which side of a surface is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Facing {
    #[default]
    Front,
    Back,
    Both,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Sky {
    /// What the names of the box's six images start with.
    pub outer_box: Option<String>,
    pub cloud_height: f32,
}

/// What a script calls a stage.
#[derive(Clone, Debug, PartialEq)]
pub struct Pass {
    pub map: Map,
    pub clamp: bool,
    /// Whether its images count as white, so that only their alpha is left. No script asks for it.
    pub is_bleached: bool,
    /// `None` for the lightmap's coordinates.
    pub coordinates: Option<Coordinates>,
    pub motions: Vec<Motion>,
    pub colour: Colour,
    pub alpha: Opacity,
    /// What the pass and what the frame are multiplied by before they are added.
    pub blend: (Factor, Factor),
    pub alpha_test: Option<AlphaTest>,
    pub writes_depth: bool,
    /// Whether it is drawn only where an earlier pass wrote depth.
    pub needs_equal_depth: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Map {
    White,
    Lightmap,
    Images { names: Vec<String>, rate: f32 },
}

impl Map {
    pub fn image(name: String) -> Self {
        Self::Images { names: vec![name], rate: 0.0 }
    }

    /// Those of a pass that names none.
    fn coordinates(&self) -> Option<Coordinates> {
        (*self != Self::Lightmap).then_some(Coordinates::Surface)
    }
}

/// What a pass's texels are multiplied by. The frame is shown at twice its values.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Colour {
    Constant(Vec3),
    /// Half the wave, kept between 0 and 1.
    Wave(Wave),
    /// The vertex colours times this.
    Vertex(f32),
    /// Half of one minus the vertex colours.
    InverseVertex,
}

impl Colour {
    pub const IDENTITY: Self = Self::Constant(Vec3::ONE);
    /// Shows a texel as it is.
    pub const IDENTITY_LIGHTING: Self = Self::Constant(Vec3::splat(0.5));
}

/// A blend factor of OpenGL. The frame has no alpha.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Factor {
    Zero,
    One,
    Source,
    InverseSource,
    Alpha,
    InverseAlpha,
    Frame,
    InverseFrame,
}

pub const REPLACE: (Factor, Factor) = (Factor::One, Factor::Zero);
pub const ADD: (Factor, Factor) = (Factor::One, Factor::One);
pub const FILTER: (Factor, Factor) = (Factor::Frame, Factor::Zero);
pub const BLEND: (Factor, Factor) = (Factor::Alpha, Factor::InverseAlpha);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AlphaTest {
    AboveZero,
    BelowHalf,
    AtLeastHalf,
}

impl Pass {
    pub fn new(map: Map) -> Self {
        Self {
            coordinates: map.coordinates(),
            map,
            clamp: false,
            is_bleached: false,
            motions: Vec::new(),
            colour: Colour::IDENTITY,
            alpha: Opacity::Constant(1.0),
            blend: REPLACE,
            alpha_test: None,
            writes_depth: true,
            needs_equal_depth: false,
        }
    }

    pub fn image_names(&self) -> &[String] {
        match &self.map {
            Map::Images { names, .. } => names,
            Map::White | Map::Lightmap => &[],
        }
    }
}

impl Shader {
    /// What the game makes of an image that has no script.
    pub fn plain(map: Map, has_lightmap: bool) -> Self {
        let image = Pass::new(map);
        let passes = if has_lightmap {
            vec![Pass::new(Map::Lightmap), Pass { blend: FILTER, writes_depth: false, ..image }]
        } else {
            vec![Pass { colour: Colour::Vertex(1.0), ..image }]
        };
        Self { passes, ..Self::default() }
    }

    /// Whether it says how to draw anything. Many scripts speak only to the map compiler.
    pub fn is_drawn(&self) -> bool {
        !self.passes.is_empty() || self.sky.is_some() || self.holds_fog
    }

    pub fn is_portal(&self) -> bool {
        self.sort() == sort::PORTAL
    }

    pub fn uses_lightmap(&self) -> bool {
        self.passes.iter().any(|pass| pass.map == Map::Lightmap)
    }

    /// The image that stands for the lightmap, in a script that a map compiler wrote.
    pub fn lightmap_image(&self) -> Option<&String> {
        self.passes.iter().find(|pass| pass.coordinates.is_none())?.image_names().first()
    }

    /// With that image called the lightmap, and without the passes that add light styles to it.
    pub fn with_one_lightmap(&self) -> Self {
        let mut shader = self.clone();
        let mut is_first = true;
        shader.passes.retain_mut(|pass| {
            if pass.coordinates.is_some() || pass.map == Map::White {
                return true;
            }
            let is_style = pass.map != Map::Lightmap || !pass.motions.is_empty();
            pass.map = Map::Lightmap;
            std::mem::take(&mut is_first) || !is_style
        });
        shader
    }

    /// Its place in the order of drawing.
    pub fn sort(&self) -> f32 {
        match (self.passes.first(), self.stated_sort) {
            _ if self.sky.is_some() => sort::SKY,
            (None, _) => sort::FOG,
            (_, Some(stated)) => stated,
            _ if self.polygon_offset => sort::DECAL,
            (Some(first), _) if first.blend == REPLACE => sort::OPAQUE,
            (Some(first), _) if first.writes_depth => sort::SEE_THROUGH,
            _ => sort::BLEND,
        }
    }
}
