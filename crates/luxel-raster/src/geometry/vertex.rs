//! Projected points, and what they are outside of.

use luxel_math::{divide_signed, scale};
use zerocopy::{FromBytes, IntoBytes, KnownLayout};

use super::lens::{Lens, NEAR, ViewLength, ViewPoint};

/// The sides that a vertex may be beyond, one bit each. Polygons are cut in this order.
pub(crate) mod beyond {
    /// The guard band's sides: where Y is above Z and below minus Z, then the same for X.
    pub const GUARD: [u32; 4] = [1, 2, 4, 8];
    pub const NEAR: u32 = 16;
    /// A vertex that is beyond one of the above has no place on the screen.
    pub const UNPROJECTED: u32 = 31;
    pub const PLANE: u32 = 32;
    /// A polygon that crosses one of the above has to be cut.
    pub const CLIPPED: u32 = 63;
    pub const TOP: u32 = 64;
    pub const BOTTOM: u32 = 128;
    pub const LEFT: u32 = 256;
    pub const RIGHT: u32 = 512;
    pub const ANY: u32 = 0xffff;
}

const LINE_SHIFT: u32 = 16;

#[inline(always)]
pub(crate) fn line_code(line: i32) -> u32 {
    (line as u32) << LINE_SHIFT
}

/// The first pixel whose centre is at or after a position in subpixels.
#[inline(always)]
pub(crate) fn first_pixel(subpixels: i32) -> i32 {
    (subpixels + 7) >> 4
}

/// A projected point.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, KnownLayout)]
#[repr(C)]
pub struct Vertex {
    /// The bits of [`Subpixel`](super::Subpixel)s from the band's corner.
    pub(crate) x: i32,
    pub(crate) y: i32,
    /// The sides that it is [`beyond`], plus the [`line_code`] of [`Vertex::line`].
    pub(crate) code: u32,
    /// The bits of a [`ViewPoint`].
    pub(crate) view: [i32; 3],
}

impl Vertex {
    /// The code of one that has yet to be placed.
    pub(crate) const MISSING: u32 = u32::MAX;

    /// A bit for each side of the view that it is beyond. A polygon whose corners all have one of
    /// them cannot be seen.
    #[inline(always)]
    pub fn outside(&self) -> u16 {
        (self.code & beyond::ANY) as u16
    }

    /// The first line at or below it, held between the window's top and bottom.
    #[inline(always)]
    pub(crate) fn line(&self) -> usize {
        (self.code >> LINE_SHIFT) as usize
    }

    /// [`Vertex::place`] at [`Vertex::view`], out of line.
    #[inline(never)]
    pub(crate) fn project(&mut self, lens: &Lens) {
        self.place(self.view.map(ViewLength::from_bits).into(), lens);
    }

    /// Makes it the projection of `point`.
    #[inline(always)]
    pub fn place(&mut self, point: ViewPoint, lens: &Lens) {
        self.view = point.map(ViewLength::to_bits).to_array();
        let [mut x, mut y, mut z] = self.view;
        let is_guarded = |offset: i32| (offset + z) as u32 <= 2 * z as u32;
        if z < NEAR.to_bits() || !is_guarded(x) || !is_guarded(y) {
            return self.leave_unprojected(lens);
        }
        while z >= lens.plain_below {
            (x, y, z) = (x >> 3, y >> 3, (z >> 3) + 1);
        }
        let (x, y) = (x * lens.guard, y * lens.guard);
        let (x, y) = (divide_signed(x, z), divide_signed(y, z));
        let (x, y) = (x + lens.centre[0], y + lens.centre[1]);
        (self.x, self.y) = (x, y);
        let line = first_pixel(y);
        let mut code = line_code(line);
        if line <= lens.window().top {
            code = lens.outer_codes[0];
        } else if line >= lens.window().bottom {
            code = lens.outer_codes[1];
        }
        if x < lens.limits[0] {
            code += beyond::LEFT;
        } else if x > lens.limits[1] {
            code += beyond::RIGHT;
        }
        self.code = code;
        if lens.plane.is_some() {
            self.mark_behind_plane(lens);
        }
    }

    #[inline(never)]
    fn leave_unprojected(&mut self, lens: &Lens) {
        let [x, y, z] = self.view;
        let side = |height: i32, bit: u32| (height as u32 >> 31) * bit;
        // The window's edges are half a pixel outside its limits, which covers any rounding.
        let &[_, _, top, bottom] = lens.slopes();
        self.code = side(z - y, beyond::GUARD[0])
            | side(z + y, beyond::GUARD[1])
            | side(z - x, beyond::GUARD[2])
            | side(z + x, beyond::GUARD[3])
            | side(z - NEAR.to_bits(), beyond::NEAR)
            | side(y - scale(z, top), beyond::TOP)
            | side(scale(z, bottom) - y, beyond::BOTTOM);
        if lens.plane.is_some() {
            self.mark_behind_plane(lens);
        }
    }

    #[inline(never)]
    fn mark_behind_plane(&mut self, lens: &Lens) {
        if lens.plane.as_ref().is_some_and(|plane| plane.height_of(&self.view) < 0) {
            self.code |= beyond::PLANE;
        }
    }
}

/// How many vertices there is room for.
pub(crate) const SLOTS: usize = 128;

pub(crate) type Slots = [Vertex; SLOTS];

#[inline(always)]
pub(crate) fn slot(slots: &Slots, index: u8) -> &Vertex {
    &slots[usize::from(index) % SLOTS]
}

#[inline(always)]
pub(crate) fn slot_mut(slots: &mut Slots, index: u8) -> &mut Vertex {
    &mut slots[usize::from(index) % SLOTS]
}
