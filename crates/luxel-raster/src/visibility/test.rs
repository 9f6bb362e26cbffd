//! Testing a polygon against the depth buffer.

use super::{DepthBuffer, DepthPlane, Extent, Span, SpanList};
use crate::Rect;

/// What to do with the pixels of a polygon.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Test {
    /// Find those that are nearest so far, and store their depth.
    Write,
    /// Only find them.
    Read,
}

impl DepthBuffer<'_> {
    /// Adds the visible parts of a polygon to `spans`, going down `bounds` while the list has room
    /// for a line. Returns the line where it stopped.
    #[inline(always)]
    pub fn test(
        &mut self,
        test: Test,
        plane: &DepthPlane,
        extents: &[Extent],
        bounds: &Rect,
        spans: &mut SpanList,
    ) -> i32 {
        #[cfg(all(feature = "interpolator", target_arch = "arm"))]
        if plane.is_plain
            && let Some(stopped) = super::scan::scan(self, test, plane, extents, bounds, spans)
        {
            return stopped;
        }
        self.test_each_pixel(test, plane, extents, bounds, spans)
    }

    /// The definition of the test.
    #[inline(never)]
    fn test_each_pixel(
        &mut self,
        test: Test,
        plane: &DepthPlane,
        extents: &[Extent],
        bounds: &Rect,
        spans: &mut SpanList,
    ) -> i32 {
        let room = SpanList::room_for_line((bounds.right - bounds.left) as usize);
        for line in bounds.top..bounds.bottom {
            if spans.room() < room {
                return line;
            }
            let Extent([start, end]) = extents.get(line as usize).copied().unwrap_or_default();
            let span = Span::new(
                line as usize,
                bounds.left.max(start.into()) as usize
                    ..bounds.right.min(end.into()).max(0) as usize,
            );
            spans.push_where(plane, span, self.depths(span), |value, depth| {
                let own = plane.store(value);
                let is_nearer = own > u32::from(*depth);
                if is_nearer && test == Test::Write {
                    *depth = own as u16;
                }
                is_nearer
            });
        }
        bounds.bottom
    }
}
