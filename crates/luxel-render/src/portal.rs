//! Mirrors and camera portals.
//!
//! A portal's surface first hides what is behind it, as any other does. Then the stencil is 1
//! everywhere but where that surface shows, and the level is drawn again into the cut-out.

use luxel_math::{Length, Plane};
use luxel_pack::Portal;
use luxel_raster::{Canvas, Extent, Rect, Span};

use crate::band::Band;
use crate::target::{Mask, Purpose};
use crate::view::{Scene, View, rotated, rotated_offset, within_world};

/// Each costs up to a second frame.
const MAX_PORTALS_IN_A_BAND: usize = 8;

impl Band<'_, '_> {
    /// Draws the view through each portal that has been met.
    pub fn draw_portals(&mut self) {
        let mut next = 0;
        for drawn in 0.. {
            let Some(index) = self.work.postponed.portal_from(next) else { return };
            self.draw_portal(index, drawn < MAX_PORTALS_IN_A_BAND);
            next = u32::from(index) + 1;
        }
    }

    #[inline(never)]
    fn draw_portal(&mut self, index: u16, is_allowed: bool) {
        self.target.stencil.clear(true);
        self.draw_portal_surface(index, Purpose::CutOut);
        let mut window = Rect::NOTHING;
        self.each_cut_out(&mut |target, span| {
            window.include(span);
            target.pixels[span.line() * target.line_length..][span.pixels()].fill(0);
        });
        let Scene { pack, frame, view, .. } = self.scene;
        let Some(portal) = pack.portals.get(usize::from(index)) else { return };
        let distance = (view.eye - within_world(portal.entrance.get())).length();
        if window.is_empty() || !frame.settings.mirrors || distance.to_num::<u32>() > portal.range {
            return;
        }
        if !is_allowed {
            self.scene.drop_one();
            return;
        }

        self.each_cut_out(&mut |target, span| target.depth.uncover(span));
        self.target.mask = self.outline_cut_out();
        let scene = self.scene.seen_by(view_through(portal, self.scene, &window));
        let earlier = self.work.postponed.len();
        let mut other = Band { scene: &scene, work: self.work, target: self.target };
        other.draw_opaque(portal.seen_from.get());
        other.draw_blended(earlier);
        self.target.mask = Mask::None;

        // The other view's depths give way to the surface's own again.
        self.each_cut_out(&mut |target, span| target.depth.uncover(span));
        self.draw_portal_surface(index, Purpose::Occluder);
    }

    #[inline(never)]
    fn each_cut_out(&mut self, visit: &mut dyn FnMut(&mut Canvas, Span)) {
        let target = &mut *self.target;
        let lines = self.scene.view.lens.window().bottom as usize;
        for line in 0..lines {
            for run in target.stencil.runs(line, 0..target.canvas.line_length, false) {
                visit(&mut target.canvas, Span::new(line, run));
            }
        }
    }

    /// Finds where the cut-out starts and ends on each line.
    fn outline_cut_out(&mut self) -> Mask {
        let (target, mut mask) = (&mut *self.target, Mask::Whole);
        for (line, extent) in target.cut_out.iter_mut().enumerate() {
            *extent = Extent::default();
            for (index, run) in
                target.stencil.runs(line, 0..target.canvas.line_length, false).enumerate()
            {
                if index == 0 {
                    extent.0[0] = run.start as i16;
                } else {
                    mask = Mask::Broken;
                }
                extent.0[1] = run.end as i16;
            }
        }
        mask
    }
}

fn view_through(portal: &Portal, Scene { view, frame, .. }: &Scene, window: &Rect) -> View {
    let axes = portal.axes.map(|axis| axis.get());
    let exit = within_world(portal.exit.get());
    let eye = exit + rotated_offset(view.eye - within_world(portal.entrance.get()), &axes);
    let normal = -rotated(portal.plane.get().normal, &axes);
    // A little beyond the surface, to leave out whatever lies in it.
    let plane = Plane { normal, distance: exit.along(normal) + Length::ONE / 4 };
    let lens = view.lens.narrowed(window, None);
    View::new(eye, view.axes.map(|axis| rotated(axis, &axes)), frame.screen.scan, lens, Some(plane))
}
