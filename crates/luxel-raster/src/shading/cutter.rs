//! Cutting spans into cells that are as large as perspective and light allow.

use zerocopy::{FromBytes, IntoBytes, KnownLayout};

use super::cell::{Cell, Share, Side};
use super::exposure::is_bright;
use super::knot::Source;
use super::limit::{Detail, Limit, centring};
use super::strip::Strip;
use crate::geometry::Rays;
use crate::{DepthPlane, Shape, Span};

/// Takes a strip, its cells, and whether their light can pass white.
type Visitor<'a> = dyn FnMut(&Strip, &mut [Cell], bool) + 'a;

/// Room for a strip's cells.
#[derive(Debug, FromBytes, IntoBytes, KnownLayout)]
#[repr(C)]
pub(crate) struct Cells {
    pub cells: [Cell; 14],
    sides: [Side; 2],
}

/// Calls `visit` with strips that together hold a shape. Their cells have the first `lanes` lanes.
#[inline(never)]
pub(crate) fn cut(
    Shape { mapping, spans }: &Shape,
    source: &mut dyn Source,
    detail: &Detail,
    lanes: usize,
    cells: &mut Cells,
    visit: &mut Visitor,
) {
    let (mut spans, plane) = (*spans, &mapping.depth);
    let (Some(&middle), Some(last)) = (spans.get(spans.len() / 2), spans.last()) else { return };
    let rays = source.rays();
    let [along, across] = Limit::both(mapping, rays, detail, middle);
    let (nearness, change) = (plane.in_middle_of(middle), rays.ramps[0]);
    let width = along.length(nearness).min(middle.pixels().len() as i32 * 3 / 2);
    let height = across.length(nearness).min(last.line() as i32 - spans[0].line() as i32);
    rays.nudge([
        centring(width, change.along, nearness),
        centring(height, change.across, nearness),
    ]);

    let rays = *rays;
    let mut cutter = Cutter { source, plane, along, lanes, visit, cells };
    while let Some(&first) = spans.first() {
        let lines = across.length(plane.in_middle_of(first)) as usize;
        let is_last = last.line().wrapping_sub(first.line()) < lines + lines / 4;
        let Some(strip) = Strip::take(&mut spans, if is_last { 2 * lines } else { lines }) else {
            return;
        };
        cutter.cut_strip(&strip, &rays);
    }
}

struct Cutter<'a, 'v> {
    source: &'a dyn Source,
    plane: &'a DepthPlane,
    along: Limit,
    lanes: usize,
    visit: &'a mut Visitor<'v>,
    cells: &'a mut Cells,
}

impl Cutter<'_, '_> {
    #[inline(never)]
    fn cut_strip(&mut self, strip: &Strip, rays: &Rays) {
        let (bounds, Cells { cells, sides }) = (strip.bounds(), &mut *self.cells);
        let lines = (bounds.bottom - 1 - bounds.top).max(1);
        let (rows, across) =
            ([rays.row(bounds.top), rays.row(bounds.top + lines)], Share::one_of(lines));
        let side = |[upper, lower]: &mut Side, pair: i32| {
            self.source.work_out(upper, &rows[0], 2 * pair)
                | self.source.work_out(lower, &rows[1], 2 * pair)
        };
        let (mut pair, last) = (bounds.left >> 1, (bounds.right - 1) >> 1);
        let [mut left, mut right] = sides.each_mut();
        let (mut bits, mut count, mut is_whole) = (side(left, pair), 0, true);
        while let Some(cell) = cells.get_mut(count) {
            let pairs = self.along.length(self.plane.near_polygon(2 * pair, bounds.top)) >> 1;
            let is_last = last - pair <= pairs + (pairs >> 1);
            let next = if is_last { last.max(pair + 1) } else { pair + pairs };
            (cell.start, cell.end) = (pair as u32, (next + i32::from(is_last)) as u32);
            bits |= side(right, next);
            cell.stretch([left, right], self.lanes, [Share::one_of(next - pair), across]);
            count += 1;
            if is_last && is_whole {
                return (self.visit)(strip, &mut cells[..count], is_bright(bits));
            }
            if is_last || count == cells.len() {
                visit_part(strip, &mut cells[..count], is_bright(bits), self.visit);
                (count, is_whole) = (if is_last { usize::MAX } else { 0 }, false);
            }
            (pair, left, right) = (next, right, left);
        }
    }
}

/// Visits only what of a strip is in `cells`.
#[inline(never)]
fn visit_part(strip: &Strip, cells: &mut [Cell], is_bright: bool, visit: &mut Visitor) {
    let (Some(first), Some(last)) = (cells.first(), cells.last()) else { return };
    let pixels = 2 * first.start as usize..2 * last.end as usize;
    for spans in strip.spans().chunks(16) {
        if let Some(part) = strip.part(spans, pixels.clone(), &mut [Span::default(); 16]) {
            visit(&part, cells, is_bright);
        }
    }
}
