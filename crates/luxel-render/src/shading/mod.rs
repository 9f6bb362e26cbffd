//! Colouring a visible polygon: each stage of its material, then its fog.

mod distance;
mod effects;
mod face;
mod fog;
mod inks;
mod lamps;
mod light;
mod mesh;
mod speck;
mod surroundings;

use core::ops::Range;

pub(crate) use face::{Painted, PatchGrid};
pub(crate) use fog::atmosphere;
pub(crate) use inks::{InkCache, Inks};
use luxel_pack::{FaceLook, OpacitySource};
use luxel_raster::{Blend, Canvas, Gain, Shape};
pub(crate) use mesh::MeshPainter;
pub(crate) use surroundings::Surroundings;

use crate::source::Owner;
use crate::target::Seen;
use effects::Animated;
use face::Face;
use fog::Veils;
use inks::Ready;
use light::Stroke;

/// A stage that is nowhere more opaque than this is skipped.
const FAINTEST: Gain = Gain::from_bits(Gain::ONE.to_bits() / 64);

#[inline(always)]
pub(crate) fn paint_polygon(
    canvas: &mut Canvas,
    seen: &Seen,
    painted: &Painted,
    look: &FaceLook,
    corners: &[u8],
) {
    let pixels = seen.shape.mapping.pixels();
    if !speck::paint(canvas, &seen.shape, painted, look, pixels)
        && let Some(face) = Face::of_polygon(painted, look, corners, pixels)
    {
        paint_face(canvas, seen, &face);
    }
}

/// Paints the cell of a patch that has the grid's `vertices` as corners.
#[inline(always)]
pub(crate) fn paint_cell(
    canvas: &mut Canvas,
    seen: &Seen,
    painted: &Painted,
    grid: &mut PatchGrid,
    vertices: [u8; 3],
) {
    if !speck::paint(canvas, &seen.shape, painted, &grid.looks[0], grid.pixels)
        && let Some(face) = Face::of_cell(painted, grid, &vertices)
    {
        paint_face(canvas, seen, &face);
    }
}

#[inline(never)]
fn paint_face(canvas: &mut Canvas, seen: &Seen, face: &Face) {
    let pack = face.scene().pack;
    let stages = pack.stages(face.paint.material);
    if face.paint.fog | pack.about.atmosphere != 0 && face.owner() != Owner::SKY {
        return paint_in_fog(canvas, seen, face, stages);
    }
    for stage in stages {
        paint_stage(canvas, &seen.shape, face, stage, None);
    }
}

#[inline(never)]
fn paint_in_fog(canvas: &mut Canvas, seen: &Seen, face: &Face, stages: Range<usize>) {
    let veils = Veils::new(face.scene(), seen, Some(face));
    let first_blend =
        stages.clone().next().and_then(|first| inks::blend(face.scene().pack.stage(first)?));
    // Fog cannot be laid over what is see-through, so that fades instead.
    let fades = !matches!(first_blend, None | Some(Blend::Replace | Blend::Cutout));
    for stage in stages {
        paint_stage(canvas, &seen.shape, face, stage, fades.then_some(&veils));
    }
    if !fades {
        veils.lay_over(canvas, &seen.shape, first_blend == Some(Blend::Cutout));
    }
}

#[inline(always)]
fn paint_stage(
    canvas: &mut Canvas,
    shape: &Shape,
    face: &Face,
    stage: usize,
    veils: Option<&Veils>,
) {
    let scene = face.scene();
    let Some(ready) = &scene.inks.ready(stage) else { return scene.drop_one() };
    if !ready.is_steady || veils.is_some() {
        return paint_animated(canvas, shape, face, ready, veils);
    }
    let (ink, opacity) = (&ready.ink, [ready.opacity; 3]);
    Stroke { ink, shape, uv: &face.uv(), opacity, veils: None }.paint(canvas, face, ready.light);
}

#[inline(always)]
fn from_255ths(share: u8) -> Gain {
    Gain::from_bits(i32::from(share) * 257 + i32::from(share >> 7))
}

#[inline(never)]
fn paint_animated(
    canvas: &mut Canvas,
    shape: &Shape,
    face: &Face,
    ready: &Ready,
    mut veils: Option<&Veils>,
) {
    let (scene, stage) = (face.scene(), ready.stage);
    let mut animated =
        Animated { uv: face.uv(), opacity: [ready.opacity; 3], frame: 0, pulse: Gain::ONE };
    if stage.opacity_source != OpacitySource::None as u8 {
        let is_inverse = stage.opacity_source == OpacitySource::InverseVertex as u8;
        animated
            .fade(face.alphas().map(|alpha| if is_inverse { Gain::ONE - alpha } else { alpha }));
    }
    animated.apply(face, scene.pack.stage_effects(stage));
    if let Some(veils) = veils.take_if(|_| shape.mapping.pixels_across() <= fog::SMALL_PIXELS) {
        animated.fade(veils.clearness());
    }
    let Animated { uv, opacity, frame, pulse } = &animated;
    if matches!(ready.ink.brush().blend, Blend::Over | Blend::Add)
        && opacity.iter().all(|&opacity| opacity < FAINTEST)
    {
        return;
    }
    let changed;
    let mut ink = &ready.ink;
    if *frame != 0 || *pulse != Gain::ONE {
        let Some(brush) = &inks::brush(scene.pack, &scene.frame.settings, stage, *frame, *pulse)
        else {
            return scene.drop_one();
        };
        changed = inks::ink(brush);
        ink = &changed;
    }
    Stroke { ink, shape, uv, opacity: *opacity, veils }.paint(canvas, face, ready.light);
}
