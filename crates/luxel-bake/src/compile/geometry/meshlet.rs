//! Writing a meshlet.

use glam::{DVec3, IVec3, Vec2, Vec3};
use luxel_pack::{
    Attribute, FaceLook, FacePlane, Geometry, Limits, LocalLength, MeshletHeader, ORIGIN_STEP,
    Paint,
};
use zerocopy::{Immutable, IntoBytes};

use super::bounds::Bounds;
use super::face::{Face, Kind, Needs, Owner, snap};
use super::patch;
use crate::compile::chart::Placement;
use crate::compile::material::Materials;
use crate::compile::number::{small_direction, small_light};
use crate::scene::{Scene, Vertex};

/// A deformed vertex's normal, in 4096ths.
pub fn normal_bits(corner: &Vertex) -> IVec3 {
    (corner.normal * 4096.0).round().as_ivec3()
}

/// The index of `wanted` in `list`, after adding it if need be.
fn intern<T: PartialEq + Copy>(list: &mut Vec<T>, wanted: &[T]) -> u8 {
    let index = list.windows(wanted.len()).position(|known| known == wanted).unwrap_or_else(|| {
        list.extend(wanted);
        list.len() - wanted.len()
    });
    index as u8
}

#[derive(Default)]
struct Parts {
    planes: Vec<FacePlane>,
    /// Each with a normal if it is deformed.
    positions: Vec<(IVec3, IVec3)>,
    shapes: Vec<u8>,
    looks: Vec<FaceLook>,
    paints: Vec<Paint>,
    attributes: Vec<Attribute>,
}

pub fn encode(
    scene: &Scene,
    materials: &Materials,
    faces: &[(&Face, Option<Placement>)],
) -> Vec<u32> {
    let class = faces[0].0.class;
    let centre = Bounds::of(faces.iter().flat_map(|(face, _)| face.positions())).centre();
    let origin = (centre / ORIGIN_STEP as f32).round();
    let local = |position: Vec3| snap(position) - snap(origin * ORIGIN_STEP as f32);
    let has_planes = class.geometry == Geometry::Faces && !class.two_sided;
    let mut parts = Parts::default();
    for &(face, placement) in faces {
        parts.add_shape(face, local);
        if has_planes {
            parts.planes.push(plane(face.positions().map(local)));
        }
        parts.add_look(scene, materials, face, placement);
    }

    let (positions, normals): (Vec<_>, Vec<_>) = parts.positions.into_iter().unzip();
    let normals = normals.into_iter().filter(|_| class.geometry == Geometry::Deformed);
    let positions: Vec<[i16; 3]> =
        positions.into_iter().chain(normals).map(|it| it.as_i16vec3().into()).collect();
    let header = MeshletHeader {
        origin: origin.as_i16vec3().into(),
        geometry: class.geometry as u8,
        pass: class.pass as u8,
        positions: positions.len() as u8,
        shape_words: (parts.shapes.len().div_ceil(4) + parts.planes.len()) as u8,
        flags: (u8::from(class.two_sided) * MeshletHeader::TWO_SIDED)
            | (u8::from(class.decal) * MeshletHeader::DECAL)
            | (u8::from(has_planes) * MeshletHeader::PLANES),
        order: class.order,
        looks: parts.looks.len() as u8,
        paints: parts.paints.len() as u8,
        subject: match (class.portal, class.deformed_by) {
            (Some(portal), _) => portal as u16,
            (None, material) => material.map_or(0, |material| materials.deformation(material)),
        },
    };
    [
        words(&[header]),
        words(&positions),
        words(&parts.shapes),
        words(&parts.planes),
        words(&parts.looks),
        words(&parts.paints),
        words(&parts.attributes),
    ]
    .concat()
}

/// The plane through `corners`, which are the bits of [`LocalLength`]s.
fn plane(corners: impl Iterator<Item = IVec3>) -> FacePlane {
    let unit = f64::from(1 << LocalLength::FRAC_NBITS);
    let corners: Vec<_> = corners.map(|corner| corner.as_dvec3() / unit).collect();
    let edges = corners.iter().zip(corners.iter().cycle().skip(1));
    let area: DVec3 = edges.map(|(from, to)| from.cross(*to)).sum();
    let normal = area.normalize_or_zero() * f64::from(FacePlane::UNIT);
    let distance = corners.iter().map(|corner| corner.dot(normal)).fold(f64::MAX, f64::min);
    FacePlane::new(normal.round().as_ivec3().into(), distance.floor() as i32)
}

fn words<T: IntoBytes + Immutable>(records: &[T]) -> Vec<u32> {
    crate::texture::padded_to_words(records.as_bytes())
}

impl Parts {
    fn add_shape(&mut self, face: &Face, local: impl Fn(Vec3) -> IVec3) {
        let corners = &face.corners;
        let is_deformed = face.class.geometry == Geometry::Deformed;
        let mut place = |corner: &Vertex| {
            let normal = if is_deformed { normal_bits(corner) } else { IVec3::ZERO };
            intern(&mut self.positions, &[(local(corner.position), normal)])
        };
        match face.kind {
            Kind::Polygon => self
                .shapes
                .extend([corners.len() as u8].into_iter().chain(corners.iter().map(place))),
            Kind::Patch => {
                let controls =
                    [0, 3, 6].map(|row| [0, 1, 2].map(|column| place(&corners[row + column])));
                self.shapes.extend(patch::shape(face, controls).as_bytes());
            }
            Kind::Turning => {
                let [top_left, bottom_left, bottom_right, top_right] =
                    [0, 1, 2, 3].map(|index| corners[index].position);
                let (bottom, top) =
                    (bottom_left.midpoint(bottom_right), top_left.midpoint(top_right));
                let size = |length: f32| snap(Vec3::X * length);
                let given = match face.class.geometry {
                    Geometry::Sprites => {
                        let centre = bottom.midpoint(top);
                        [
                            local(centre),
                            size(centre.distance(top_left) * std::f32::consts::FRAC_1_SQRT_2),
                            IVec3::ZERO,
                            IVec3::ZERO,
                        ]
                    }
                    _ => [local(bottom), local(top), size(top.distance(top_left)), IVec3::ZERO],
                };
                let first = self.positions.len() as u8;
                self.positions.extend(given.map(|position| (position, IVec3::ZERO)));
                self.shapes.extend([4, first, first + 1, first + 2, first + 3]);
            }
        }
    }

    fn add_look(
        &mut self,
        scene: &Scene,
        materials: &Materials,
        face: &Face,
        placement: Option<Placement>,
    ) {
        let (needs, corners) = (Needs::of(scene, &face.look), &face.carriers());
        let has_extra = needs.normals || needs.alpha || matches!(face.class.owner, Owner::Model(_));
        let is_extended = has_extra && placement.is_some();
        let mut paint = Paint {
            material: materials.number(face.look.material),
            fog: face.look.fog.map_or(0, |fog| fog as u8 + 1),
            layout: if is_extended { Paint::EXTENDED } else { 0 },
            chart: placement.map_or(Paint::NO_CHART, |chart| chart.offset),
            uv_origin: [0; 2],
        };
        let (origin, shift) = self.coordinates(&paint, corners);
        (paint.uv_origin, paint.layout) = (origin.as_i16vec2().into(), paint.layout | shift);
        let paint = intern(&mut self.paints, &[paint]);

        let mut attribute = |corner: &Vertex| {
            let [x, y, z] = small_direction(corner.normal).map(i8::cast_unsigned);
            let extra = [x, y, z, (corner.alpha * 255.0).round() as u8];
            let extra = if has_extra { zerocopy::transmute!(extra) } else { [0; 2] };
            let second = placement.map_or(extra, |Placement { corner: from, scale, .. }| {
                ((corner.lightmap_uv - from) * scale * 256.0).round().as_u16vec2().into()
            });
            let first =
                ((corner.uv - origin) * (65536 >> shift) as f32).round().as_i16vec2().into();
            let both = [Attribute { first, second }, Attribute { first: [0; 2], second: extra }];
            intern(&mut self.attributes, &both[..1 + usize::from(is_extended)])
        };
        let speck = face.speck.unwrap_or_default();
        for (row, light) in corners.as_chunks::<3>().0.iter().zip(face.light.corners.as_chunks().0)
        {
            self.looks.push(FaceLook {
                paint,
                attributes: row.each_ref().map(&mut attribute),
                speck: speck.colour,
                limits: Limits::new(speck.limit, face.light.limit),
                light: light.map(small_light),
            });
        }
    }

    /// The origin and shift for the texture coordinates of `corners`. An earlier paint's serve if
    /// they can, so that faces share it and their attributes.
    fn coordinates(&self, paint: &Paint, corners: &[Vertex]) -> (Vec2, u8) {
        /// Steps of a 2,048th of a repeat, within 16 repeats.
        const FINEST_SHIFT: u8 = 5;
        let holds = |&(origin, shift): &(Vec2, u8)| {
            corners.iter().all(|corner| {
                (corner.uv - origin).abs().max_element() * ((65536 >> shift) as f32) < 32767.0
            })
        };
        let alike = self.paints.iter().filter(|it| {
            (it.material, it.fog, it.chart) == (paint.material, paint.fog, paint.chart)
        });
        let earlier =
            alike.map(|it| (Vec2::from(it.uv_origin.map(f32::from)), it.layout & !Paint::EXTENDED));
        let middle = Bounds::of(corners.iter().map(|corner| corner.uv.extend(0.0)))
            .centre()
            .truncate()
            .round();
        let fresh = (FINEST_SHIFT..15).map(|shift| (middle, shift));
        earlier
            .filter(|&(_, shift)| shift == FINEST_SHIFT)
            .chain(fresh)
            .find(holds)
            .unwrap_or((middle, 15))
    }
}
