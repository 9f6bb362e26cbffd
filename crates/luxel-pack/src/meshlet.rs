//! A few neighbouring faces that are culled and transformed together.
//!
//! A meshlet is a [`MeshletHeader`], positions, the shapes of its faces, their [`FacePlane`]s and
//! [`FaceLook`]s, [`Paint`]s and [`Attribute`]s, each padded to a word. What decides visibility
//! comes first, so that the rest of a hidden face is never read from flash.

use fixed::types::{I13F3, I16F16, U8F8};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

/// A coordinate relative to a meshlet's origin.
pub type LocalLength = I13F3;

/// A meshlet's origin is a multiple of this many units. Transforming it is then exact, so a
/// vertex lands on the same spot whichever meshlet holds it.
pub const ORIGIN_STEP: i32 = 32;

/// The most positions in a meshlet.
pub const MAX_VERTICES: usize = 64;

/// The most faces in a meshlet.
pub const MAX_FACES: usize = 32;

/// The most corners of a face.
pub const MAX_CORNERS: usize = 16;

/// The three corners, of a face with `count`, that carry its attributes.
#[inline(always)]
pub const fn basis_corners(count: usize) -> [usize; 3] {
    // Thirds, without a division.
    [0, (count * 11) >> 5, (count * 43) >> 6]
}

code! {
    /// How a meshlet's positions and shapes are read.
    pub enum Geometry {
        /// A shape is a count, then that many position indices: a convex polygon, anticlockwise.
        Faces,
        /// A shape is a [`PatchShape`], and has three [`FaceLook`]s.
        Patches,
        /// Faces that an effect moves. Normals, in 4096ths, follow the positions and count as such.
        Deformed,
        /// Faces of four positions each: a centre, then its radius as an X, then two unused.
        Sprites,
        /// The same with two ends of an axis, then half the width as an X, then one unused.
        Beams,
    }
}

code! {
    /// When a meshlet is drawn.
    pub enum Pass {
        /// First, from near to far.
        Opaque,
        /// It hides what is behind it, and then shows another view.
        Portal,
        /// Last, by its order and then from far to near.
        Blended,
    }
}

record! {
    /// What a meshlet starts with.
    pub struct MeshletHeader {
        /// In steps of [`ORIGIN_STEP`].
        pub origin: [i16; 3],
        /// A [`Geometry`].
        pub geometry: u8,
        /// A [`Pass`].
        pub pass: u8,
        /// The number of positions.
        pub positions: u8,
        /// The size of the shapes and the planes, in words.
        pub shape_words: u8,
        /// [`MeshletHeader::TWO_SIDED`], [`MeshletHeader::DECAL`] and [`MeshletHeader::PLANES`].
        pub flags: u8,
        /// Among blended meshlets, lower is drawn first.
        pub order: u8,
        /// The number of [`FaceLook`]s.
        pub looks: u8,
        /// The number of [`Paint`]s.
        pub paints: u8,
        /// The index of its portal, or of the effect that deforms it.
        pub subject: u16,
    }
}

impl MeshletHeader {
    /// The backs of its faces are drawn too.
    pub const TWO_SIDED: u8 = 1;
    /// It wins over the surface that it lies on.
    pub const DECAL: u8 = 2;
    /// It has a [`FacePlane`] for each face.
    pub const PLANES: u8 = 4;
}

record! {
    /// Roughly the plane of a face, which tells from where only its back can be seen.
    pub struct FacePlane {
        /// From the top: the normal's X, Y and Z in 6 bits each, then its distance in 14.
        bits: i32,
    }
}

impl FacePlane {
    /// The length of a normal.
    pub const UNIT: i32 = 31;
    const DISTANCE_SHIFT: u32 = 5;

    /// `normal` is rounded from one of length [`FacePlane::UNIT`]. `distance` is at most the dot
    /// product of that one with any corner, in whole units from the meshlet's origin.
    pub fn new(normal: [i32; 3], distance: i32) -> Self {
        let [x, y, z] = normal.map(|part| part & 63);
        let distance = (distance >> Self::DISTANCE_SHIFT) & 0x3fff;
        Self { bits: x << 26 | y << 20 | z << 14 | distance }
    }

    /// A bit for each of `planes` that certainly faces away from `eye`, which is in whole units
    /// from the meshlet's origin, rounded down. The first plane has the lowest bit.
    #[inline(never)]
    pub fn backs(planes: &[Self], &[x, y, z]: &[i32; 3]) -> u32 {
        // What rounding the normal and the eye can have cost.
        let margin = ((x.abs() + y.abs() + z.abs()) >> 1) + 2 * Self::UNIT;
        planes.iter().rfold(0, |backs, &Self { bits }| {
            let height = (bits >> 26) * x + (bits << 6 >> 26) * y + (bits << 12 >> 26) * z;
            let distance = (bits << 18 >> 18) << Self::DISTANCE_SHIFT;
            backs << 1 | (height + margin - distance) as u32 >> 31
        })
    }
}

record! {
    /// A biquadratic patch.
    pub struct PatchShape {
        /// Position indices, row by row.
        pub controls: [[u8; 3]; 3],
        /// Eight times the square root of how far, in units, a curve's middle is from its chord:
        /// first row, last row, first column, last column, any row, any column.
        pub bend_codes: [u8; 6],
        /// Whether each cell of its grid is flat enough to be one polygon.
        pub flat_cells: u8,
    }
}

record! {
    /// How a face is painted.
    pub struct FaceLook {
        /// The index of its [`Paint`].
        pub paint: u8,
        /// The index of the [`Attribute`] of each of its [`basis_corners`], or of a patch's row.
        pub attributes: [u8; 3],
        /// Its mean lit colour as RGB565, for when it is small.
        pub speck: u16,
        /// How small it has to be for that, and for `light` in place of a chart.
        pub limits: Limits,
        /// Red, green and blue light at those corners, in 128ths. For a face with a chart it is
        /// the nearest fit to that, unless a stage wants the light of the vertices.
        pub light: [[u8; 3]; 3],
    }
}

record! {
    /// The areas on the screen below which a face can be drawn more simply. Each is a power of
    /// two in half pixels, and zero means never.
    pub struct Limits {
        /// The power for one colour in the low four bits, and that for corner light in the high.
        powers: u8,
    }
}

impl Limits {
    /// The greatest power.
    pub const MOST: u8 = 15;

    /// Each is held at [`Limits::MOST`].
    pub fn new(speck: u8, corner_light: u8) -> Self {
        Self { powers: corner_light.min(Self::MOST) << 4 | speck.min(Self::MOST) }
    }

    /// Whether [`FaceLook::speck`] will do for a face of so many whole pixels.
    #[inline(always)]
    pub fn allow_speck(self, pixels: u32) -> bool {
        pixels < 1 << (self.powers & 15) >> 1
    }

    /// Whether [`FaceLook::light`] will do in place of its chart.
    #[inline(always)]
    pub fn allow_corner_light(self, pixels: u32) -> bool {
        pixels < 1 << (self.powers >> 4) >> 1
    }
}

record! {
    /// What faces share.
    pub struct Paint {
        /// The index of the material.
        pub material: u16,
        /// One more than the index of the fog volume that the faces lie in, or zero.
        pub fog: u8,
        /// How far left to shift [`Attribute::first`] for 16.16, plus [`Paint::EXTENDED`].
        pub layout: u8,
        /// The offset of the chart in words, or [`Paint::NO_CHART`].
        pub chart: u32,
        /// Whole repeats to add to the texture coordinates.
        pub uv_origin: [i16; 2],
    }
}

impl Paint {
    /// The faces have only their [`FaceLook::light`].
    pub const NO_CHART: u32 = u32::MAX;
    /// Each corner has a second attribute, for what its lightmap coordinates leave no room for.
    pub const EXTENDED: u8 = 0x80;

    /// The texture coordinates of a corner, in repeats.
    #[inline(always)]
    pub fn uv(&self, corner: &Attribute) -> [I16F16; 2] {
        [0, 1].map(|axis| {
            let offset = i32::from(corner.first[axis]) << (self.layout & 15);
            I16F16::from_bits((i32::from(self.uv_origin[axis]) << 16).wrapping_add(offset))
        })
    }
}

record! {
    /// What varies across a face.
    ///
    /// A corner's attribute holds its texture coordinates, then its lightmap coordinates if it has
    /// a chart, and otherwise its normal and alpha.
    pub struct Attribute {
        /// See [`Paint::uv`].
        pub first: [i16; 2],
        /// See [`Attribute::luxel`], [`Attribute::normal`] and [`Attribute::alpha`].
        pub second: [u16; 2],
    }
}

impl Attribute {
    /// Lightmap coordinates.
    #[inline(always)]
    pub fn luxel(&self) -> [U8F8; 2] {
        self.second.map(U8F8::from_bits)
    }

    /// The normal in 127ths.
    pub fn normal(&self) -> [i8; 3] {
        let [x, y, z, _]: [i8; 4] = zerocopy::transmute!(self.second);
        [x, y, z]
    }

    /// Alpha in 255ths.
    pub fn alpha(&self) -> u8 {
        self.second[1].to_be_bytes()[0]
    }
}

/// The part of a meshlet that decides visibility.
#[derive(Clone, Copy, Debug)]
pub struct Meshlet<'p> {
    /// Its counts and kind.
    pub header: &'p MeshletHeader,
    /// One for each face, or none.
    pub planes: &'p [FacePlane],
    /// The bits of a [`LocalLength`] for each axis.
    pub positions: &'p [[i16; 3]],
    /// See [`Geometry`]. Padded with zeros.
    pub shapes: &'p [u8],
    rest: &'p [u32],
}

/// The part of a meshlet that only visible faces need.
#[derive(Clone, Copy, Debug, Default)]
pub struct Looks<'p> {
    /// In the order of the shapes.
    pub faces: &'p [FaceLook],
    /// What the faces name.
    pub paints: &'p [Paint],
    /// What the faces name, and then whatever follows the meshlet.
    pub attributes: &'p [Attribute],
}

/// `count` records from the start of `words`, and the words after them.
#[inline(always)]
fn take<T: FromBytes + Immutable + KnownLayout>(
    words: &[u32],
    count: usize,
) -> Option<(&[T], &[u32])> {
    let (taken, rest) = words.split_at_checked((count * size_of::<T>()).div_ceil(4))?;
    Some((<[T]>::ref_from_prefix_with_elems(taken.as_bytes(), count).ok()?.0, rest))
}

impl<'p> Meshlet<'p> {
    #[inline(always)]
    pub(crate) fn at(words: &'p [u32]) -> Option<Self> {
        let ([header], words) = take::<MeshletHeader>(words, 1)? else { return None };
        let (positions, words) = take(words, header.positions.into())?;
        let (shapes, rest) = words.split_at_checked(header.shape_words.into())?;
        let planes = if header.flags & MeshletHeader::PLANES == 0 { 0 } else { header.looks };
        let (shapes, planes) = shapes.split_at(shapes.len().checked_sub(planes.into())?);
        let planes = zerocopy::transmute_ref!(planes);
        Some(Self { header, planes, positions, shapes: shapes.as_bytes(), rest })
    }

    /// The shapes of [`Geometry::Patches`].
    pub fn patches(&self) -> &'p [PatchShape] {
        <[PatchShape]>::ref_from_bytes(self.shapes).unwrap_or_default()
    }

    /// How its faces are painted.
    #[inline(always)]
    pub fn looks(&self) -> Option<Looks<'p>> {
        let (faces, words) = take(self.rest, self.header.looks.into())?;
        let (paints, words) = take(words, self.header.paints.into())?;
        let (attributes, _) = take(words, (words.len() / 2).min(256))?;
        Some(Looks { faces, paints, attributes })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn basis_corners_are_thirds() {
        for count in 3..=MAX_CORNERS {
            assert_eq!(basis_corners(count), [0, count / 3, 2 * count / 3]);
        }
    }
}
