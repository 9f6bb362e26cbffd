//! The caller's own triangles.

use fixed::types::{I1F7, I6F10, U1F7};
use luxel_pack::{Branch, LocalLength, Node};
use luxel_raster::{Corner, Tint};
use luxel_texture::Texture;

/// A corner of a [`Mesh`]'s triangles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MeshVertex {
    /// From the mesh's origin, within 4,096 units.
    pub position: [LocalLength; 3],
    /// In repeats of the texture, from its top left corner.
    pub uv: [I6F10; 2],
    /// What red, green and blue are multiplied by.
    pub light: [U1F7; 3],
    /// Only [`MeshLight::Surroundings`] needs it.
    pub normal: [I1F7; 3],
}

impl MeshVertex {
    /// At whole units and whole repeats of the texture, in full light.
    pub const fn new([x, y, z]: [i16; 3], [u, v]: [i16; 2]) -> Self {
        Self {
            position: [
                LocalLength::const_from_int(x),
                LocalLength::const_from_int(y),
                LocalLength::const_from_int(z),
            ],
            uv: [I6F10::const_from_int(u), I6F10::const_from_int(v)],
            light: [U1F7::ONE; 3],
            normal: [I1F7::ZERO; 3],
        }
    }
}

impl Corner for MeshVertex {
    #[inline(always)]
    fn uv(&self) -> &[I6F10; 2] {
        &self.uv
    }

    #[inline(always)]
    fn light(&self) -> &[U1F7; 3] {
        &self.light
    }
}

/// What lights a [`Mesh`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum MeshLight {
    /// [`MeshVertex::light`] alone.
    #[default]
    Vertices,
    /// That, times the light of the level and of point lights where the mesh is.
    Surroundings,
}

/// Room for the box round some of a [`Mesh`]'s triangles.
#[derive(Clone, Copy, Debug, Default)]
pub struct Bounds(pub(crate) Node);

impl Bounds {
    /// For filling an array.
    pub const EMPTY: Self = Self(zerocopy::transmute!([0_u32; 4]));
}

/// Why triangles are not a [`Mesh`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum MeshError {
    /// This triangle names a vertex that is not there.
    #[error("triangle {0} names a vertex that the mesh does not have")]
    MissingVertex(usize),
    /// There is no room for any [`Bounds`].
    #[error("a mesh needs room for at least one box")]
    NoBounds,
}

/// Opaque, textured triangles, anticlockwise as seen from the front.
#[derive(Clone, Copy, Debug)]
pub struct Mesh<'a> {
    pub(crate) vertices: &'a [MeshVertex],
    pub(crate) triangles: &'a [[u16; 3]],
    pub(crate) bounds: &'a [Bounds],
    pub(crate) triangles_per_box: usize,
    /// From the origin to the farthest vertex, in whole units.
    pub(crate) radius: i16,
    pub(crate) tint: Tint,
    /// It repeats.
    pub texture: Texture<'a>,
    /// What lights it.
    pub light: MeshLight,
    /// Whether the backs of its triangles are drawn too.
    pub two_sided: bool,
}

impl<'a> Mesh<'a> {
    /// Checks the triangles and shares them out, in order, among `bounds`.
    ///
    /// A band skips the triangles whose box is hidden or elsewhere. One box is enough for a small
    /// mesh; a large one is fastest with a box for every 8 to 32 neighbouring triangles.
    pub fn new(
        vertices: &'a [MeshVertex],
        triangles: &'a [[u16; 3]],
        texture: Texture<'a>,
        bounds: &'a mut [Bounds],
    ) -> Result<Self, MeshError> {
        let is_missing = |corners: &[u16; 3]| {
            corners.iter().any(|&corner| usize::from(corner) >= vertices.len())
        };
        if let Some(index) = triangles.iter().position(is_missing) {
            return Err(MeshError::MissingVertex(index));
        }
        if bounds.is_empty() {
            return Err(MeshError::NoBounds);
        }
        let triangles_per_box = triangles.len().div_ceil(bounds.len()).max(1);
        for (bounds, triangles) in bounds.iter_mut().zip(triangles.chunks(triangles_per_box)) {
            let (mut low, mut high) = ([i16::MAX; 3], [i16::MIN; 3]);
            for &corner in triangles.as_flattened() {
                let position =
                    vertices[usize::from(corner)].position.map(LocalLength::to_num::<i16>);
                low = [0, 1, 2].map(|axis| low[axis].min(position[axis]));
                high = [0, 1, 2].map(|axis| high[axis].max(position[axis] + 1));
            }
            let centre = [0, 1, 2].map(|axis| (low[axis] + high[axis]) >> 1);
            let reach = [0, 1, 2].map(|axis| high[axis] - centre[axis]);
            *bounds = Bounds(Node::new(centre, reach, Branch::Meshlet(0)));
        }
        let square = |vertex: &MeshVertex| {
            vertex.position.iter().map(|part| (part.to_num::<i32>().abs() + 1).pow(2)).sum::<i32>()
        };
        let radius = vertices.iter().map(square).max().unwrap_or(0).isqrt() as i16 + 1;
        let is_grey = |vertex: &MeshVertex| vertex.light == [vertex.light[0]; 3];
        Ok(Self {
            vertices,
            triangles,
            bounds,
            triangles_per_box,
            radius,
            tint: if vertices.iter().all(is_grey) { Tint::Grey } else { Tint::Coloured },
            texture,
            light: MeshLight::Vertices,
            two_sided: false,
        })
    }
}
