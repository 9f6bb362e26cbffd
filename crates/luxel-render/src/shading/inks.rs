//! Getting stages ready to paint, and keeping the last few.

use core::cell::{Ref, RefCell};

use luxel_pack::{LightSource, OpacitySource, Pack, Stage, TextureEntry};
use luxel_raster::{Blend, Brush, Gain, Ink, Mipmaps};
use luxel_texture::{Format, Size, Texture, Wrap};

use super::from_255ths;
use crate::{Inspect, Settings};

/// What a stage says, in RAM and in the rasteriser's terms.
#[repr(C)] // With bytes before it, the ink would be copied a byte at a time.
pub(crate) struct Ready<'a> {
    pub ink: Ink<'a>,
    index: usize,
    pub stage: &'a Stage,
    pub opacity: Gain,
    pub light: LightSource,
    /// Whether it is the same for every face and at every time.
    pub is_steady: bool,
}

/// Hides the lifetime of an [`InkCache`], which could not be shortened.
pub(crate) trait Inks {
    /// The stage at `index` in the pack, or `None` if it cannot be drawn.
    fn ready(&self, index: usize) -> Option<Ref<'_, Ready<'_>>>;
}

/// Each stage has one place here, by its index.
pub(crate) struct InkCache<'a> {
    pack: &'a Pack<'a>,
    settings: &'a Settings,
    places: [RefCell<Option<Ready<'a>>>; 8],
}

impl<'a> InkCache<'a> {
    #[inline(always)]
    pub fn new(pack: &'a Pack<'a>, settings: &'a Settings) -> Self {
        Self { pack, settings, places: [const { RefCell::new(None) }; 8] }
    }

    #[inline(never)]
    fn prepare(&self, place: &RefCell<Option<Ready<'a>>>, index: usize) -> Option<()> {
        let stage = self.pack.stage(index)?;
        let brush = &brush(self.pack, self.settings, stage, 0, Gain::ONE)?;
        let (mut place, light) =
            (place.try_borrow_mut().ok()?, LightSource::from_code(stage.light)?);
        *place = Some(Ready {
            index,
            stage,
            opacity: from_255ths(stage.opacity),
            light,
            is_steady: stage.effects.count == 0
                && stage.opacity_source == OpacitySource::None as u8,
            ink: Ink::new(brush),
        });
        Some(())
    }
}

impl Inks for InkCache<'_> {
    fn ready(&self, index: usize) -> Option<Ref<'_, Ready<'_>>> {
        let place = &self.places[index % self.places.len()];
        if !place.try_borrow().ok()?.as_ref().is_some_and(|ready| ready.index == index) {
            self.prepare(place, index)?;
        }
        Ref::filter_map(place.try_borrow().ok()?, Option::as_ref).ok()
    }
}

#[inline(always)]
pub(super) fn blend(stage: &Stage) -> Option<Blend> {
    Some(match luxel_pack::Blend::from_code(stage.blend)? {
        luxel_pack::Blend::Replace => Blend::Replace,
        luxel_pack::Blend::Cutout => Blend::Cutout,
        luxel_pack::Blend::Over => Blend::Over,
        luxel_pack::Blend::Add => Blend::Add,
        luxel_pack::Blend::Multiply => Blend::Multiply,
    })
}

/// With the texture so many `frames` after its first, and its tint times `pulse`.
#[inline(never)]
pub(super) fn brush<'a>(
    pack: &Pack<'a>,
    settings: &Settings,
    stage: &Stage,
    frames: usize,
    pulse: Gain,
) -> Option<Brush<'a>> {
    let (entry, words) = pack.texture(usize::from(stage.texture) + frames)?;
    let size = Size { width_log2: entry.width_log2, height_log2: entry.height_log2 };
    let tint = |channel: usize| {
        let tint = (i32::from(stage.tint()[channel].to_bits()) * pulse.to_bits()) >> 7;
        Gain::from_bits((tint * i32::from(entry.gain()[channel].to_bits())) >> 8)
    };
    let mut brush = Brush {
        texture: Texture::new(Format::from_code(entry.format)?, size, entry.levels, words).ok()?,
        is_opaque: entry.traits & TextureEntry::OPAQUE != 0,
        stray_log2: entry.smoothness().into(),
        wrap: if stage.clamp == 0 { Wrap::Repeat } else { Wrap::Clamp },
        blend: blend(stage)?,
        tint: [tint(0), tint(1), tint(2)],
        mipmaps: Mipmaps::On,
    };
    adjust(&mut brush, settings);
    Some(brush)
}

/// White.
pub(super) fn blank() -> Option<Texture<'static>> {
    Texture::from_rgb565(Size { width_log2: 1, height_log2: 1 }, &[u16::MAX; 4]).ok()
}

/// Makes a brush heed the settings.
#[inline(always)]
pub(super) fn adjust(brush: &mut Brush, settings: &Settings) {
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

/// The one copy of [`Ink::new`] besides the cache's, which writes in place.
#[inline(never)]
pub(super) fn ink<'t>(brush: &Brush<'t>) -> Ink<'t> {
    Ink::new(brush)
}
