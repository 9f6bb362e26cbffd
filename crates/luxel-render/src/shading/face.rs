//! Reading what a meshlet says about the three corners of a face or of a patch's cell.

use fixed::types::U8F8;
use luxel_bezier::{Detail, Grid, Patch};
use luxel_lightmap::Light;
use luxel_math::{Direction, Length, Point, divide, keep_rolled};
use luxel_pack::{Attribute, FaceLook, Geometry, Looks, Meshlet, Paint, PatchShape, basis_corners};
use luxel_raster::{Canvas, Corners, Gain};

use super::from_255ths;
use crate::Lighting;
use crate::geometry::{origin, point};
use crate::source::{Owner, Source};
use crate::view::{Scene, rotated_offset};

/// A meshlet that is being drawn.
pub(crate) struct Painted<'a> {
    pub scene: &'a Scene<'a>,
    pub source: Source,
    pub meshlet: &'a Meshlet<'a>,
    pub looks: Looks<'a>,
}

/// The bits of three 16.16 numbers that vary together.
type Triple = [i32; 3];

#[inline(always)]
fn uv(paint: &Paint, attribute: &Attribute) -> Triple {
    let [u, v] = paint.uv(attribute);
    [u.to_bits(), v.to_bits(), 0]
}

#[inline(always)]
fn luxel(attribute: &Attribute) -> Triple {
    let [s, t] = attribute.luxel();
    let place = |part: U8F8| i32::from(part.to_bits()) << (8 - Canvas::LUXEL_SHIFT);
    [place(s), place(t), 0]
}

#[inline(always)]
fn light(&[red, green, blue]: &[u8; 3]) -> Triple {
    [i32::from(red) << 9, i32::from(green) << 9, i32::from(blue) << 9]
}

/// The first two parts of each corner's triple.
#[inline(always)]
fn pairs([a, b, c]: [Triple; 3]) -> [Corners; 2] {
    let corners = |part: usize| {
        [Gain::from_bits(a[part]), Gain::from_bits(b[part]), Gain::from_bits(c[part])]
    };
    [corners(0), corners(1)]
}

impl Painted<'_> {
    /// Whether a face of so many pixels takes its light from its chart.
    #[inline(always)]
    fn uses_chart(&self, paint: &Paint, look: &FaceLook, pixels: u32) -> bool {
        let is_coarse = self.scene.frame.settings.lighting == Lighting::Vertex;
        paint.chart != Paint::NO_CHART
            && !look.limits.allow_corner_light(if is_coarse { 0 } else { pixels })
    }
}

/// A patch's attributes at each of its vertices, worked out when the first cell shows.
pub(crate) struct PatchGrid<'a> {
    shape: &'a PatchShape,
    pub(super) looks: &'a [FaceLook; 3],
    detail: Detail,
    /// About how many pixels the whole patch covers.
    pub(super) pixels: u32,
    /// Texture coordinates, then places in the chart if that is used and otherwise light.
    vertices: [&'a mut [Triple]; 2],
    is_filled: bool,
}

impl<'a> PatchGrid<'a> {
    pub fn new(
        shape: &'a PatchShape,
        looks: &'a [FaceLook; 3],
        detail: Detail,
        pixels: u32,
        vertices: [&'a mut [Triple]; 2],
    ) -> Self {
        Self { shape, looks, detail, pixels, vertices, is_filled: false }
    }

    /// The one copy of this code that positions and attributes share.
    #[inline(never)]
    pub fn tessellate(
        patch: &Patch<Triple>,
        detail: Detail,
        vertices: &mut [Triple],
    ) -> Option<Grid> {
        patch.tessellate(detail, vertices)
    }

    #[inline(never)]
    fn fill(&mut self, paint: &Paint, attributes: &[Attribute], uses_chart: bool) -> Option<()> {
        let mut patches = [Patch([[[0; 3]; 3]; 3]); 2];
        for (row, look) in self.looks.iter().enumerate() {
            for (column, &index) in look.attributes.iter().enumerate() {
                let attribute = attributes.get(usize::from(index))?;
                patches[0].0[row][column] = uv(paint, attribute);
                patches[1].0[row][column] =
                    if uses_chart { luxel(attribute) } else { light(&look.light[column]) };
                keep_rolled();
            }
        }
        for (patch, vertices) in patches.iter().zip(&mut self.vertices) {
            Self::tessellate(patch, self.detail, vertices)?;
        }
        self.is_filled = true;
        Some(())
    }
}

#[derive(Clone, Copy)]
enum Kind<'a> {
    Polygon { look: &'a FaceLook, attributes: [&'a Attribute; 3], corners: &'a [u8] },
    Cell { grid: &'a PatchGrid<'a>, vertices: &'a [u8; 3] },
}

pub(crate) struct Face<'a> {
    painted: &'a Painted<'a>,
    pub(super) paint: &'a Paint,
    pub(super) uses_chart: bool,
    kind: Kind<'a>,
}

impl<'a> Face<'a> {
    #[inline(always)]
    pub fn of_polygon(
        painted: &'a Painted,
        look: &'a FaceLook,
        corners: &'a [u8],
        pixels: u32,
    ) -> Option<Self> {
        let paint = painted.looks.paints.get(usize::from(look.paint))?;
        let attribute =
            |corner: usize| painted.looks.attributes.get(usize::from(look.attributes[corner]));
        let attributes = [attribute(0)?, attribute(1)?, attribute(2)?];
        let uses_chart = painted.uses_chart(paint, look, pixels);
        Some(Self { painted, paint, uses_chart, kind: Kind::Polygon { look, attributes, corners } })
    }

    #[inline(always)]
    pub fn of_cell<'g: 'a>(
        painted: &'a Painted,
        grid: &'a mut PatchGrid<'g>,
        vertices: &'a [u8; 3],
    ) -> Option<Self> {
        let paint = painted.looks.paints.get(usize::from(grid.looks[0].paint))?;
        let uses_chart = painted.uses_chart(paint, &grid.looks[0], grid.pixels);
        if !grid.is_filled {
            grid.fill(paint, painted.looks.attributes, uses_chart)?;
        }
        Some(Self { painted, paint, uses_chart, kind: Kind::Cell { grid, vertices } })
    }

    /// In repeats.
    #[inline(never)]
    pub(super) fn uv(&self) -> [Corners; 2] {
        pairs(match self.kind {
            Kind::Polygon { attributes: [a, b, c], .. } => {
                [uv(self.paint, a), uv(self.paint, b), uv(self.paint, c)]
            }
            Kind::Cell { grid, vertices } => picked(grid.vertices[0], vertices),
        })
    }

    /// Its place in its chart, if it uses that. See [`Canvas::LUXEL_SHIFT`].
    #[inline(always)]
    pub(super) fn luxels(&self) -> [Corners; 2] {
        pairs(match self.kind {
            Kind::Polygon { attributes: [a, b, c], .. } => [luxel(a), luxel(b), luxel(c)],
            Kind::Cell { grid, vertices } => picked(grid.vertices[1], vertices),
        })
    }

    /// The light of its corners.
    #[inline(always)]
    pub(super) fn light(&self) -> [Light; 3] {
        let [a, b, c] = match self.kind {
            Kind::Polygon { look: FaceLook { light: [a, b, c], .. }, .. } => {
                [light(a), light(b), light(c)]
            }
            Kind::Cell { grid, vertices } if !self.uses_chart => picked(grid.vertices[1], vertices),
            Kind::Cell { grid, vertices } => {
                on_patch(grid, vertices, &|row, column| light(&grid.looks[row].light[column]))
            }
        };
        let typed = |[red, green, blue]: Triple| {
            Light::new(Gain::from_bits(red), Gain::from_bits(green), Gain::from_bits(blue))
        };
        [typed(a), typed(b), typed(c)]
    }

    pub(super) fn alphas(&self) -> Corners {
        let alpha = |attribute: &Attribute| [from_255ths(attribute.alpha()).to_bits(); 3];
        pairs(self.extra(&alpha, Gain::ONE))[0]
    }

    /// The normal at each corner in 127ths, in its owner's space.
    pub(super) fn normals(&self) -> [[i8; 3]; 3] {
        self.extra(&|attribute| attribute.normal().map(i32::from), Gain::ZERO)
            .map(|normal| normal.map(|part| part as i8))
    }

    /// What `read` makes of the attribute that has each corner's normal and alpha, if one does.
    #[inline(never)]
    fn extra(&self, read: &dyn Fn(&Attribute) -> Triple, otherwise: Gain) -> [Triple; 3] {
        let is_extended = self.paint.layout & Paint::EXTENDED != 0;
        let attribute = |index: u8| {
            let attribute =
                self.painted.looks.attributes.get(usize::from(index) + usize::from(is_extended));
            let is_there = is_extended || self.paint.chart == Paint::NO_CHART;
            attribute.filter(|_| is_there).map_or([otherwise.to_bits(); 3], read)
        };
        match self.kind {
            Kind::Polygon { look, .. } => look.attributes.map(attribute),
            Kind::Cell { grid, vertices } => on_patch(grid, vertices, &|row, column| {
                attribute(grid.looks[row].attributes[column])
            }),
        }
    }

    /// Where each corner is in its owner's space, before any deformation.
    #[inline(never)]
    pub(super) fn local_positions(&self) -> [Point; 3] {
        let meshlet = self.painted.meshlet;
        let position = |index: u8| {
            meshlet
                .positions
                .get(usize::from(index))
                .map_or(Point::ZERO, point)
                .map(Length::to_bits)
                .to_array()
        };
        let corners = match self.kind {
            Kind::Cell { grid, vertices } => {
                on_patch(grid, vertices, &|row, column| position(grid.shape.controls[row][column]))
            }
            Kind::Polygon { corners, .. } => {
                let is_turned = meshlet.header.geometry > Geometry::Deformed as u8;
                let places = if is_turned { [0; 3] } else { basis_corners(corners.len()) };
                places.map(|place| position(corners.get(place).copied().unwrap_or(0)))
            }
        };
        corners.map(|corner| Point::from(corner.map(Length::from_bits)) + origin(meshlet))
    }

    /// Where each corner is in the level.
    #[inline(never)]
    pub(super) fn positions(&self) -> [Point; 3] {
        let mut corners = self.local_positions();
        if let Some(object) = self.scene().object(self.owner()) {
            let axes = Direction::axes(object.yaw, object.pitch);
            for corner in &mut corners {
                *corner = object.position + rotated_offset(*corner, &axes);
                keep_rolled();
            }
        }
        corners
    }

    #[inline(always)]
    pub(super) fn scene(&self) -> &'a Scene<'a> {
        self.painted.scene
    }

    #[inline(always)]
    pub(super) fn owner(&self) -> Owner {
        self.painted.source.owner
    }

    /// A bit for each point light that may reach it.
    #[inline(always)]
    pub(super) fn lights(&self) -> u8 {
        self.painted.source.lights
    }
}

#[inline(never)]
fn picked(all: &[Triple], vertices: &[u8; 3]) -> [Triple; 3] {
    vertices.map(|vertex| all.get(usize::from(vertex)).copied().unwrap_or_default())
}

/// What is `control` at each row and column of a patch, at three of its vertices.
#[inline(never)]
fn on_patch(
    grid: &PatchGrid,
    vertices: &[u8; 3],
    control: &dyn Fn(usize, usize) -> Triple,
) -> [Triple; 3] {
    let (mut patch, mut corners) = (Patch([[[0; 3]; 3]; 3]), [[0; 3]; 3]);
    for (row, controls) in patch.0.iter_mut().enumerate() {
        for (column, place) in controls.iter_mut().enumerate() {
            *place = control(row, column);
            keep_rolled();
        }
    }
    let columns = grid.detail.grid().map_or(1, |grid| grid.columns());
    for (corner, &vertex) in corners.iter_mut().zip(vertices) {
        let row = divide(vertex.into(), columns as u32) as usize;
        let [u, v] = grid.detail.parameters(usize::from(vertex) - row * columns, row);
        *corner = patch.at(u, v);
        keep_rolled();
    }
    corners
}
