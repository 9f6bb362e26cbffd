//! Turns a [`Scene`] into a pack that fits its flash.
//!
//! Surfaces become convex `face`s, which are grouped into meshlets under a `tree` of boxes. What
//! flash is left is shared between `texture`s and `chart`s by what each byte adds to the picture.

mod chart;
mod corner_light;
mod fit;
mod geometry;
mod hue;
mod level;
mod material;
mod number;
mod speck;
mod texture;
mod visible;
mod writer;

use anyhow::{Result, ensure};
use luxel_pack::{Chip, Section};
use luxel_texture::Format;
use rayon::prelude::*;

use crate::scene::{self, Scene};
use chart::Charts;
use corner_light::CornerLight;
use geometry::Geometry;
use material::Materials;
use texture::Textures;
use writer::Writer;

/// What a pack is made for.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// The chip that will draw it.
    pub chip: Chip,
    /// The most bytes that it may take.
    pub budget: usize,
    /// How textures are stored. The default is the fastest to draw: grey with a tint for an
    /// image of one hue, and 64 colours for any other.
    pub texture_format: Option<Format>,
}

impl Options {
    /// For a chip's usual flash, less the 256 KiB that the firmware takes.
    pub const fn for_chip(chip: Chip) -> Self {
        let flash = match chip {
            Chip::Rp2040 => 2 << 20,
            Chip::Rp2350 => 4 << 20,
        };
        Self { chip, budget: flash - (256 << 10), texture_format: None }
    }
}

/// A pack, and what the user should know about it.
#[derive(Clone, Debug)]
pub struct Baked {
    /// The bytes to store.
    pub pack: Vec<u8>,
    /// What was missing, changed or given up.
    pub notes: Vec<String>,
}

/// Makes the pack. `progress` is told each step as it starts. The same scene and options always
/// give the same bytes.
///
/// # Errors
/// If the scene refers to something that it does not have, is past a limit of the format, or
/// cannot be made to fit.
pub fn compile(scene: &Scene, options: &Options, progress: &dyn Fn(&str)) -> Result<Baked> {
    scene::check(scene)?;
    let mut notes = scene.notes.clone();
    let mut writer = Writer::default();

    progress("joining polygons and finding what is solid");
    let (geometry, play) =
        rayon::join(|| Geometry::new(scene), || crate::play::encode(scene, options.budget));
    let mut geometry = geometry?;
    geometry.faces.par_iter_mut().for_each(|face| face.light = CornerLight::of(scene, face));
    speck::colour(scene, &mut geometry.faces);
    writer.set(Section::Play, &play?[..]);

    progress("weighing textures and lightmaps");
    let textures = Textures::weigh(scene, &geometry.faces, options.texture_format);
    let charts = Charts::weigh(scene, &geometry.faces);
    let materials = Materials::new(scene, &geometry.faces, &textures)?;
    materials.write(&mut writer);
    visible::write(scene, &geometry, options.budget, &mut writer);
    level::write(scene, options.chip, &geometry, &mut writer);
    // The charts at their largest make the meshlets their largest.
    geometry.write(
        scene,
        &materials,
        &charts.store(&vec![0; charts.ladders().count()]),
        &mut writer,
    );

    progress("fitting the flash");
    let mut spare = options.budget.saturating_sub(writer.length() + materials.entry_bytes());
    loop {
        let ladders: Vec<_> = textures.ladders().chain(charts.ladders()).collect();
        let rungs = fit::choose(&ladders, spare);
        let (texture_rungs, chart_rungs) = rungs.split_at(textures.ladders().count());
        textures.write(texture_rungs, &materials.frames, &mut writer);
        let stored = charts.store(chart_rungs);
        writer.set(Section::Lightmaps, &stored.words[..]);
        geometry.write(scene, &materials, &stored, &mut writer);

        // Some formats take more than was foreseen.
        let excess = writer.length().saturating_sub(options.budget);
        if excess == 0 {
            notes.extend(textures.note(texture_rungs).into_iter().chain(charts.note(chart_rungs)));
            return Ok(Baked { pack: writer.finish(), notes });
        }
        ensure!(
            spare > 0,
            "the level needs at least {} KiB of flash for its pack and there are {} KiB",
            writer.length().div_ceil(1024),
            options.budget / 1024
        );
        spare = spare.saturating_sub(excess.max(spare / 64));
    }
}
