//! The last level of detail: a face of a few pixels takes the one colour that the baker gave it.

use luxel_lightmap::Formula;
use luxel_pack::FaceLook;
use luxel_raster::{Canvas, Shape};

use super::Painted;

/// Tells whether it painted `shape`, which is a part of a face of so many `pixels`.
#[inline(always)]
pub(super) fn paint(
    canvas: &mut Canvas,
    shape: &Shape,
    painted: &Painted,
    look: &FaceLook,
    pixels: u32,
) -> bool {
    look.limits.allow_speck(pixels) && paint_small(canvas, shape, painted, look.speck)
}

#[inline(never)]
fn paint_small(canvas: &mut Canvas, shape: &Shape, painted: &Painted, colour: u16) -> bool {
    let settings = &painted.scene.frame.settings;
    let is_as_baked = painted.source.lights | painted.scene.pack.about.atmosphere == 0
        && settings.formula == Formula::MultiplyDouble
        && settings.mipmaps
        && settings.inspect.is_none();
    if !is_as_baked {
        return false;
    }
    canvas.fill(shape.spans, colour);
    true
}
