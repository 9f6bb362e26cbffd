//! Cameras, and the way from the level into view space.

use core::cell::Cell;

use luxel_math::{Direction, Length, Plane, Point, Ratio, Vec3};
use luxel_pack::{Camera, Node, ORIGIN_STEP, Pack};
use luxel_raster::{Facing, Lens, ViewLength, ViewPlane, ViewPoint};

use crate::shading::{Inks, Surroundings};
use crate::source::Owner;
use crate::{Frame, Object, Scan};

/// What stays the same while one view of a band is drawn.
pub(crate) struct Scene<'a> {
    pub pack: &'a Pack<'a>,
    pub frame: &'a Frame<'a>,
    pub inks: &'a dyn Inks,
    /// Counts what is left out.
    pub dropped: &'a Cell<u32>,
    pub view: View,
    /// The light on the object that was shaded last.
    pub surroundings: Cell<Option<(u8, Surroundings)>>,
}

impl<'a> Scene<'a> {
    /// The same things, seen another way.
    pub fn seen_by(&self, view: View) -> Self {
        Self { view, surroundings: Cell::new(None), ..*self }
    }

    pub fn drop_one(&self) {
        self.dropped.update(|count| count.saturating_add(1));
    }

    /// `None` for the level and the sky.
    #[inline(always)]
    pub fn object(&self, owner: Owner) -> Option<&'a Object<'a>> {
        self.frame.objects.get(usize::from(owner.0)).filter(|_| owner.0 < Owner::SKY.0)
    }
}

/// Keeps a position where no later sum can overflow.
pub(crate) fn within_world(point: Point) -> Point {
    let limit = Length::from_num(i16::MAX);
    point.map(|part| part.clamp(-limit, limit))
}

/// `vector` in the frame whose X, Y and Z point along `axes`.
pub(crate) fn rotated(vector: Direction, axes: &[Direction; 3]) -> Direction {
    let [x, y, z] = *axes;
    let row = |part: fn(Direction) -> Ratio| vector.dot(Direction::new(part(x), part(y), part(z)));
    Direction::new(row(|axis| axis.x), row(|axis| axis.y), row(|axis| axis.z))
}

/// `offset` in the frame whose X, Y and Z point along `axes`.
pub(crate) fn rotated_offset(offset: Point, [x, y, z]: &[Direction; 3]) -> Point {
    x.times(offset.x) + y.times(offset.y) + z.times(offset.z)
}

fn view_length(length: Length) -> i32 {
    length.to_bits() >> (Length::FRAC_NBITS - ViewLength::FRAC_NBITS)
}

/// A camera, a mirror's image of one, or a portal's.
#[derive(Clone, Copy)]
pub(crate) struct View {
    pub eye: Point,
    /// Forward, left and up.
    pub axes: [Direction; 3],
    pub lens: Lens,
    /// How the front of a polygon is wound on the screen.
    pub front: Facing,
    /// Nothing behind it is drawn.
    pub plane: Option<Plane>,
    /// From the level into view space.
    pub transform: Transform,
}

impl View {
    pub fn of_camera(camera: &Camera, scan: Scan, lens: Lens) -> Self {
        Self::new(camera.eye, Direction::axes(camera.yaw, camera.pitch), scan, lens, None)
    }

    pub fn new(
        eye: Point,
        axes: [Direction; 3],
        scan: Scan,
        lens: Lens,
        plane: Option<Plane>,
    ) -> Self {
        let eye = within_world(eye);
        let axes = axes.map(|axis| axis.map(|part| part.clamp(-Ratio::ONE, Ratio::ONE)));
        let [forward, left, up] = axes;
        let [along, across] = if scan == Scan::Rows { [-left, -up] } else { [-up, -left] };
        let squeezed = |axis: Direction| axis.map(|part| part * lens.squeeze());
        let mut transform = Transform::new([squeezed(along), squeezed(across), forward]);
        transform.translation = transform.rows().map(|row| -view_length(eye.along(row)));
        let view_plane = plane.map(|plane| ViewPlane {
            normal: Direction::new(
                plane.normal.dot(along),
                plane.normal.dot(across),
                plane.normal.dot(forward).saturating_mul(lens.squeeze()),
            ),
            distance: ViewLength::from_bits(-luxel_math::scale(
                view_length(plane.height_of(eye)),
                lens.squeeze(),
            )),
        });
        let cross = |a: Ratio, b: Ratio, c: Ratio, d: Ratio| (a * b).saturating_sub(c * d);
        let normal = Direction::new(
            cross(along.y, across.z, along.z, across.y),
            cross(along.z, across.x, along.x, across.z),
            cross(along.x, across.y, along.y, across.x),
        );
        let front = if normal.dot(forward) > 0 { Facing::Anticlockwise } else { Facing::Clockwise };
        Self { eye, axes, lens: lens.narrowed(lens.window(), view_plane), front, plane, transform }
    }

    /// From an object's own space into view space.
    pub fn transform_of(&self, object: &Object) -> Transform {
        let [x, y, z] = Direction::axes(object.yaw, object.pitch);
        let rows = self.transform.rows();
        let offset = within_world(object.position) - self.eye;
        Transform {
            translation: rows.map(|row| view_length(offset.along(row))),
            ..Transform::new(rows.map(|row| Direction::new(row.dot(x), row.dot(y), row.dot(z))))
        }
    }

    /// Whether all of a box of the level is behind the view's plane.
    #[inline(never)]
    pub fn excludes(&self, node: &Node) -> bool {
        self.plane.is_some_and(|plane| {
            let toward = |axis: usize, part: Ratio| match part > 0 {
                true => node.centre[axis].saturating_add(node.reach[axis]),
                false => node.centre[axis].saturating_sub(node.reach[axis]),
            };
            let Vec3 { x, y, z } = plane.normal;
            plane.height_of(Point::from_units(toward(0, x), toward(1, y), toward(2, z))) < 0
        })
    }
}

/// A rotation, squeezed by the lens, and then a shift.
#[derive(Clone, Copy)]
pub(crate) struct Transform {
    /// The bits of [`Ratio`]s, widened so that loading one is one instruction.
    pub rows: [[i32; 3]; 3],
    /// The bits of [`ViewLength`]s.
    pub translation: [i32; 3],
}

#[inline(always)]
pub(crate) fn dot(row: &[i32; 3], vector: &[i32; 3]) -> i32 {
    row[0] * vector[0] + row[1] * vector[1] + row[2] * vector[2]
}

impl Transform {
    fn new(rows: [Direction; 3]) -> Self {
        let widen = |part: Ratio| i32::from(part.clamp(-Ratio::ONE, Ratio::ONE).to_bits());
        Self { rows: rows.map(|row| row.map(widen).to_array()), translation: [0; 3] }
    }

    fn rows(&self) -> [Direction; 3] {
        self.rows.map(|row| row.map(|bits| Ratio::from_bits(bits as i16)).into())
    }

    /// The same for things that go wherever the eye goes.
    pub fn centred(&self) -> Self {
        Self { translation: [0; 3], ..*self }
    }

    /// The same for positions that count from a meshlet's origin.
    #[inline(always)]
    pub fn moved_to(&self, origin: [i16; 3]) -> Self {
        const LIMIT: i32 = 32768 / ORIGIN_STEP;
        let origin = origin.map(|steps| i32::from(steps).clamp(-LIMIT, LIMIT));
        // A step times a `Ratio` is a whole number of `ViewLength` bits, so nothing is rounded.
        let shifted = |axis: usize| self.translation[axis] + dot(&self.rows[axis], &origin);
        Self { rows: self.rows, translation: [shifted(0), shifted(1), shifted(2)] }
    }

    /// Takes the bits of three [`LocalLength`](luxel_pack::LocalLength)s.
    #[inline(always)]
    pub fn apply(&self, position: &[i16; 3]) -> ViewPoint {
        let position = [position[0].into(), position[1].into(), position[2].into()];
        let part = |axis: usize| {
            ViewLength::from_bits((dot(&self.rows[axis], &position) >> 8) + self.translation[axis])
        };
        ViewPoint::new(part(0), part(1), part(2))
    }
}
