//! Imports a glTF 2.0 scene, as Blender exports it, and lights it.
//!
//! ```no_run
//! use luxel_bake::{Chip, Options, gltf, light::Quality};
//!
//! let options = Options::for_chip(Chip::Rp2040);
//! let scene = gltf::import("room.glb".as_ref(), Quality::Final, &options)?;
//! println!("{} surfaces", scene.surfaces.len());
//! # anyhow::Ok(())
//! ```
//!
//! A metre becomes 32 units, and the axes become Blender's again. Custom properties whose names
//! start with `luxel_` mark mirrors, fog, water, flickering lights and moving objects.

mod accessor;
mod document;
mod fog;
mod frame;
mod images;
mod lamps;
pub mod limits;
mod marks;
mod materials;
mod mesh;
mod movers;
mod objects;
mod parts;
mod schema;
mod sides;
mod start;
mod surfaces;
#[cfg(test)]
mod tests;
mod trial;
mod uri;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use glam::Vec3;

use crate::light::{self, Quality, Rig, to_display};
use crate::scene::Scene;
use crate::{Options, visibility};
use document::Document;
use fog::FogBox;
use limits::MAX_TRIANGLES;
use marks::SceneMarks;
use materials::Materials;
use start::Survey;

/// Stands in for Blender's world, which glTF does not carry.
const AMBIENT: Vec3 = Vec3::splat(0.025);

/// Reads a `.gltf` or `.glb`, and bakes its light. [`Quality::Final`] also works out what can be
/// seen from where. `options` are those that the scene is to be compiled with.
///
/// # Errors
/// If the file is missing or damaged, needs an extension that is not supported, names a file
/// outside its own folder, has no triangles, is past one of the [`limits`], or cannot fit the
/// budget even without light. A missing image is not an error: it is listed in [`Scene::notes`].
pub fn import(path: &Path, quality: Quality, options: &Options) -> Result<Scene> {
    let import = || {
        let Unlit { mut scene, rig, fogs } = Unlit::read(path)?;
        trial::try_to_fit(&scene, options)?;
        light::bake(&mut scene, &rig, quality)?;
        fogs.iter().for_each(|fog| fog.fill(&mut scene));
        if quality == Quality::Final {
            scene.visibility = visibility::find(&scene);
        }
        anyhow::Ok(scene)
    };
    import().with_context(|| format!("cannot import {}", path.display()))
}

/// The other files that [`import`] reads for this scene. Empty if the scene cannot be opened.
pub fn files(path: &Path) -> Vec<PathBuf> {
    Document::open(path).map(|document| document.files()).unwrap_or_default()
}

/// A scene before its light is baked.
struct Unlit {
    scene: Scene,
    rig: Rig,
    /// These cut surfaces, which is best done once they have their lightmaps.
    fogs: Vec<FogBox>,
}

impl Unlit {
    fn read(path: &Path) -> Result<Self> {
        let document = Document::open(path)?;
        let (objects, motions) = objects::flatten(&document)?;
        let about = document.root.scenes.get(document.root.scene);
        let marks = about
            .map_or(Ok(SceneMarks::default()), |it| SceneMarks::read(&it.extras, &document))?;
        let mut materials = Materials::new(&document)?;
        let (mut parts, frame) = parts::read(&document, &objects, &mut materials, marks.scale)?;
        let fogs = fog::take(&mut parts, &frame)?;
        let camera = start::camera(&objects, &frame);
        let mut rig = Rig {
            lamps: lamps::read(&document, &objects, &frame)?,
            sky: marks.sky.unwrap_or_default(),
            ambient: marks.ambient.unwrap_or(AMBIENT),
            luxel_size: lamps::luxel_size(&parts, marks.spacing.map(|it| frame.length(it))),
            exposure: marks.exposure,
            finishes: materials.finishes,
            ..Rig::default()
        };
        let mut scene = Scene {
            name: path.file_stem().unwrap_or_default().to_string_lossy().into(),
            images: materials.images,
            materials: materials.materials,
            styles: light::FIRE_STYLES.into(),
            ..Scene::default()
        };

        scene.play.surfaces = surfaces::solids(&parts, &objects);
        let occupants = camera.map(|view| view.eye).into_iter().chain(lamps::positions(&rig.lamps));
        sides::add_backs(&mut parts, &occupants.collect::<Vec<_>>());
        let count: usize = parts.iter().map(|part| part.triangles.len()).sum();
        ensure!(
            count <= MAX_TRIANGLES,
            "it has {count} triangles with their backs, and the limit is {MAX_TRIANGLES}: \
             tick Backface Culling on its materials"
        );
        surfaces::add(&mut scene, &parts, (&objects, &motions), &frame, &document)?;

        let survey = Survey::new(&scene);
        let interior = survey.interior();
        scene.start = camera.or(interior).unwrap_or_else(|| start::overview(&scene));
        scene.play.spawns.extend(interior.or_else(|| survey.exterior()));
        let glows = rig.finishes.values().any(|finish| finish.emission != Vec3::ZERO);
        let is_lit_by_glow = glows && survey.is_indoors(scene.start.eye);
        if rig.lamps.is_empty() && marks.sky.is_none() && !is_lit_by_glow {
            document.note("the scene has no lights, so it gets some: to export your own, tick Punctual Lights");
            lamps::improvise(&mut rig, &survey, scene.start);
        }
        scene.background = to_display(rig.sky + rig.ambient).saturate();
        scene.atmosphere = marks.fog.map(|it| fog::thickening(scene.background, frame.length(it)));
        scene.notes = document.into_notes();
        Ok(Self { scene, rig, fogs })
    }
}
