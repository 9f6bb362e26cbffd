//! A level in floating point: what every importer makes and the compiler turns into a pack.
//!
//! Z is up and lengths are in Quake's units, about 32 to the metre. Colours are display values,
//! not linear light. A light or a tint of 1 shows a texel as it is, and 2 is the brightest.

mod check;
mod material;
mod play;
mod surface;

pub(crate) use check::check;
pub use glam::{Affine2, Affine3A, Vec2, Vec3};
pub use luxel_math::Waveform;
pub use material::{
    Blend, Coordinates, Deform, Image, ImageId, Material, MaterialId, Motion, Opacity, Stage,
    StageLight, Wave,
};
pub use play::{Brush, EYE_HEIGHT, Effect, GRAVITY, Mover, Play, Trigger, Waypoint};
pub use surface::{LightLayer, Lightmap, LightmapId, Shape, Surface, Vertex};

/// No coordinate may be farther than this from the origin.
pub const MAX_COORDINATE: f32 = 32_000.0;

/// A whole level.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    /// Shown by `luxel info`.
    pub name: String,
    /// What stages draw with. Those that no surface uses are left out of the pack.
    pub images: Vec<Image>,
    /// What surfaces look like.
    pub materials: Vec<Material>,
    /// Pages of light. Surfaces may share a page, and only the parts in use are packed.
    pub lightmaps: Vec<Lightmap>,
    /// The brightness over time of each [`LightLayer::style`].
    pub styles: Vec<Wave>,
    /// Everything that stays where it is.
    pub surfaces: Vec<Surface>,
    /// Drawn in this order, centred on the eye, wherever no other surface is. Keep it between 256
    /// and 2,048 units from the origin.
    pub sky: Vec<Surface>,
    /// What shows where there is no sky either.
    pub background: Vec3,
    /// Meshes that the application places and moves.
    pub models: Vec<Model>,
    /// Fog that fills a volume, named by [`Surface::fog`].
    pub fogs: Vec<FogVolume>,
    /// Fog that is everywhere.
    pub atmosphere: Option<Fog>,
    /// Other views, named by [`Surface::portal`].
    pub portals: Vec<Portal>,
    /// What can be seen from where. Without it everything can.
    pub visibility: Option<Visibility>,
    /// The light that falls on models.
    pub light_grid: Option<LightGrid>,
    /// Where the camera starts.
    pub start: Viewpoint,
    /// What is solid, and what moves.
    pub play: Play,
    /// What the importer could not find or had to change, for the user to read.
    pub notes: Vec<String>,
}

/// A place and a way to look.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Viewpoint {
    /// The eye, not the feet.
    pub eye: Vec3,
    /// Degrees: 0 looks along X and 90 along Y.
    pub yaw: f32,
    /// Degrees downwards.
    pub pitch: f32,
}

/// The points whose dot product with `normal` is `distance`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plane {
    /// Of length one, towards the front.
    pub normal: Vec3,
    /// From the origin.
    pub distance: f32,
}

impl Plane {
    /// How far `point` is in front; negative behind.
    pub fn height_of(&self, point: Vec3) -> f32 {
        self.normal.dot(point) - self.distance
    }
}

/// A mesh round its own origin, facing along X. Its lit stages take the light of its surroundings.
#[derive(Clone, Debug, Default)]
pub struct Model {
    /// What it is made of.
    pub surfaces: Vec<Surface>,
}

/// How fog thickens with distance.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FogCurve {
    /// Evenly.
    #[default]
    Linear,
    /// Quickly at first.
    Exponential,
    /// Slowly at first.
    ExponentialSquared,
    /// As in Quake III.
    SquareRoot,
}

/// A colour that takes over with distance.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fog {
    /// From 0 to 1.
    pub colour: Vec3,
    /// Nothing shows through this much fog.
    pub opaque_at: f32,
    /// What happens before that.
    pub curve: FogCurve,
}

/// Fog with a boundary.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FogVolume {
    /// What fills it.
    pub fog: Fog,
    /// The side that can be seen from outside, facing out of the fog.
    pub surface: Option<Plane>,
}

/// A surface through which the level is drawn again.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Portal {
    /// The surface's plane, facing the viewer.
    pub plane: Plane,
    /// Takes the eye and its axes to the camera that draws the other view. It keeps lengths.
    /// Whatever is on that camera's side of the plane, moved the same way, is left out.
    pub transform: Affine3A,
    /// Where the visible set is looked up for the other view.
    pub seen_from: Vec3,
    /// From farther than this, the other view is not drawn.
    pub range: f32,
}

impl Portal {
    /// A mirror in `plane` whose middle is at `centre`.
    pub fn mirror(plane: Plane, centre: Vec3) -> Self {
        let reflect = |axis: Vec3| axis - 2.0 * plane.normal.dot(axis) * plane.normal;
        let [x, y, z] = Vec3::AXES.map(reflect);
        let origin = 2.0 * plane.distance * plane.normal;
        Self {
            plane,
            transform: Affine3A::from_cols(x.into(), y.into(), z.into(), origin.into()),
            seen_from: centre + 2.0 * plane.normal,
            range: f32::INFINITY,
        }
    }
}

/// Space cut into clusters, and which of them see each other.
#[derive(Clone, Debug, Default)]
pub struct Visibility {
    /// A tree whose root is first. A branch always leads to a later node.
    pub nodes: Vec<Split>,
    /// A row for each cluster, in which bit `n % 8` of byte `n / 8` says that it sees cluster `n`.
    pub rows: Vec<Vec<u8>>,
}

/// A plane that divides space.
#[derive(Clone, Copy, Debug)]
pub struct Split {
    /// The divider.
    pub plane: Plane,
    /// What is in front, then what is behind.
    pub sides: [Branch; 2],
}

/// One side of a [`Split`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Branch {
    /// An index into [`Visibility::nodes`].
    Split(usize),
    /// An index into [`Visibility::rows`].
    Cluster(usize),
    /// Inside a wall or outside the level. A camera here sees everything.
    Solid,
}

/// Light sampled on a regular grid, X varying fastest.
#[derive(Clone, Debug, Default)]
pub struct LightGrid {
    /// The position of the first sample.
    pub origin: Vec3,
    /// The distance between samples along each axis.
    pub spacing: Vec3,
    /// The number of samples along each axis.
    pub size: [usize; 3],
    /// `None` inside walls.
    pub samples: Vec<Option<LightSample>>,
}

/// The light at one point.
#[derive(Clone, Copy, Debug, Default)]
pub struct LightSample {
    /// Falls on every side.
    pub ambient: Vec3,
    /// Falls on the side that faces `towards`.
    pub directed: Vec3,
    /// Points at the light.
    pub towards: Vec3,
}
