//! Colouring a visible polygon: each stage of its material, then its fog.

mod distance;
mod effects;
mod face;
mod fog;
mod lamps;
mod light;
mod mesh;
mod speck;
mod surroundings;

pub(crate) use face::{Painted, PatchGrid};
pub(crate) use fog::atmosphere;
use luxel_pack::{FaceLook, LightSource, OpacitySource, Stage};
use luxel_raster::{Blend, Brush, Canvas, Gain, Mipmaps, Shape};
use luxel_texture::{Format, Size, Texture, Wrap};
pub(crate) use mesh::MeshPainter;
pub(crate) use surroundings::Surroundings;

use crate::Inspect;
use crate::source::Owner;
use crate::target::Seen;
use crate::view::Scene;
use effects::Animated;
use face::Face;
use fog::Veils;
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
fn paint_in_fog(canvas: &mut Canvas, seen: &Seen, face: &Face, stages: &[Stage]) {
    let (veils, first_blend) =
        (Veils::new(face.scene(), seen, Some(face)), stages.first().and_then(blend));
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
fn blend(stage: &Stage) -> Option<Blend> {
    Some(match luxel_pack::Blend::from_code(stage.blend)? {
        luxel_pack::Blend::Replace => Blend::Replace,
        luxel_pack::Blend::Cutout => Blend::Cutout,
        luxel_pack::Blend::Over => Blend::Over,
        luxel_pack::Blend::Add => Blend::Add,
        luxel_pack::Blend::Multiply => Blend::Multiply,
    })
}

#[inline(always)]
fn paint_stage(
    canvas: &mut Canvas,
    shape: &Shape,
    face: &Face,
    stage: &Stage,
    veils: Option<&Veils>,
) -> Option<()> {
    if stage.effects.count != 0
        || stage.opacity_source != OpacitySource::None as u8
        || veils.is_some()
    {
        return paint_animated(canvas, shape, face, stage, veils);
    }
    let brush =
        brush(face.scene(), stage, stage.texture.into(), &stage.tint().map(Gain::from_num))?;
    let stroke = Stroke {
        brush: &brush,
        shape,
        uv: &face.uv(),
        opacity: [from_255ths(stage.opacity); 3],
        veils: None,
    };
    stroke.paint(canvas, face, LightSource::from_code(stage.light)?);
    Some(())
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
    stage: &Stage,
    mut veils: Option<&Veils>,
) -> Option<()> {
    let scene = face.scene();
    let mut animated = Animated {
        texture: stage.texture.into(),
        uv: face.uv(),
        tint: stage.tint().map(Gain::from_num),
        opacity: [from_255ths(stage.opacity); 3],
    };
    if stage.opacity_source != OpacitySource::None as u8 {
        let is_inverse = stage.opacity_source == OpacitySource::InverseVertex as u8;
        animated
            .fade(face.alphas().map(|alpha| if is_inverse { Gain::ONE - alpha } else { alpha }));
    }
    animated.apply(face, scene.pack.stage_effects(stage));
    if let Some(veils) = veils.take_if(|_| shape.mapping.pixels_across() <= fog::SMALL_PIXELS) {
        animated.fade(veils.clearness());
    }
    if matches!(blend(stage)?, Blend::Over | Blend::Add)
        && animated.opacity.iter().all(|&opacity| opacity < FAINTEST)
    {
        return None;
    }
    let brush = &brush(scene, stage, animated.texture, &animated.tint)?;
    Stroke { brush, shape, uv: &animated.uv, opacity: animated.opacity, veils }.paint(
        canvas,
        face,
        LightSource::from_code(stage.light)?,
    );
    Some(())
}

#[inline(never)]
fn brush<'a>(
    scene: &Scene<'a>,
    stage: &Stage,
    texture: usize,
    tint: &[Gain; 3],
) -> Option<Brush<'a>> {
    let (entry, words) = scene.pack.texture(texture)?;
    let size = Size { width_log2: entry.width_log2, height_log2: entry.height_log2 };
    let tint = |channel: usize| {
        Gain::from_bits((tint[channel].to_bits() * i32::from(entry.gain()[channel].to_bits())) >> 8)
    };
    let mut brush = Brush {
        texture: Texture::new(Format::from_code(entry.format)?, size, entry.levels, words).ok()?,
        is_opaque: entry.is_opaque != 0,
        wrap: if stage.clamp == 0 { Wrap::Repeat } else { Wrap::Clamp },
        blend: blend(stage)?,
        tint: [tint(0), tint(1), tint(2)],
        mipmaps: Mipmaps::On,
    };
    adjust(&mut brush, scene);
    Some(brush)
}

/// White.
fn blank() -> Option<Texture<'static>> {
    Texture::from_rgb565(Size { width_log2: 1, height_log2: 1 }, &[u16::MAX; 4]).ok()
}

/// Makes a brush heed the settings.
#[inline(always)]
fn adjust(brush: &mut Brush, scene: &Scene) {
    let settings = &scene.frame.settings;
    if !settings.mipmaps {
        brush.mipmaps = Mipmaps::Off;
    }
    if let Some(shown) = settings.inspect {
        inspect(brush, shown);
    }
}

#[cold]
#[inline(never)]
fn inspect(brush: &mut Brush, shown: Inspect) {
    match (shown, blank()) {
        _ if brush.blend != Blend::Replace => {}
        (Inspect::MipLevels, _) => (brush.mipmaps, brush.tint) = (Mipmaps::Shown, [Gain::ONE; 3]),
        (Inspect::Lightmaps, Some(blank)) => {
            *brush = Brush { tint: [Gain::ONE / 2; 3], ..Brush::new(blank) }
        }
        _ => {}
    }
}
