//! Putting the scene together from a map.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use glam::{Vec2, Vec3};
use rayon::prelude::*;

use super::bsp::{self, Bsp};
use super::crop::{self, Outline};
use super::entities::Entities;
use super::faces::{self, Group, Piece};
use super::files::{Files, stem};
use super::images::{self, Images};
use super::limits::{self, MAX_PORTAL_FACES};
use super::materials::{self, Materials};
use super::portals::Portals;
use super::script::{Library, Pass};
use super::shading::{Draft, Setting, translate};
use super::{fog, highlight, light, lightmaps, parts, play, sky, visibility};
use crate::scene::{FogVolume, Lightmap, MAX_COORDINATE, Opacity, Scene, StageLight, Surface};

/// Every limit is checked before the slow work, which is decoding images and translating shaders.
pub fn read(files: &Files, name: &str, bytes: &[u8], world_only: bool) -> Result<Scene> {
    let bsp = Bsp::parse(bytes)?;
    let entities = Entities::parse(bsp.entities);
    let parts = parts::parts(&bsp, &entities, world_only);
    let padded = bsp.shaders.iter().map(|s| &s.name).chain(bsp.fogs.iter().map(|fog| &fog.shader));
    let names: Vec<_> = padded.map(|name| bsp::name(name)).collect();
    let library = Library::load(files, &names.iter().map(|name| stem(name)).collect())?;

    let groups = faces::groups(&bsp, files, name, &library, &parts)?;
    let (skies, mut groups): (Vec<_>, Vec<_>) =
        groups.into_iter().partition(|group| group.shader.sky.is_some());
    let skies = skies.iter().map(|sky| (sky.area(), sky));
    let sky = skies.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, sky)| sky);
    let portal_faces = groups.iter().filter(|it| it.shader.is_portal()).map(|it| it.pieces.len());
    limits::check(portal_faces.sum(), MAX_PORTAL_FACES, "mirror or portal faces")?;

    let (start, play) = play::read(&bsp, &entities, &parts)?;
    let fogs = fog::volumes(&bsp, &library)?;
    let lit = groups.iter_mut().filter(|group| group.shader.uses_lightmap());
    let pieces = lit.flat_map(|group| &mut group.pieces);
    let pages = pieces.filter_map(|Piece { surface, page, .. }| Some((surface, page.as_ref()?)));
    let mut scene = Scene {
        name: name.to_owned(),
        fogs: fogs.iter().flatten().copied().collect(),
        visibility: visibility::read(&bsp)?,
        lightmaps: lightmaps::read(&bsp, files, pages)?,
        light_grid: light::grid(&bsp, &entities),
        start,
        play,
        ..Scene::default()
    };

    let images = load_images(files, &groups, sky, &mut scene.notes)?;
    let area = groups.iter().map(Group::area).sum::<f32>().max(1.0);
    let stages = |group: &mut Group| stages(group, group.area() / area, &images, &scene.lightmaps);
    let drafts: Vec<_> = groups.par_iter_mut().map(stages).collect();
    let orders = materials::orders(&groups, &drafts);
    let mut builder = Builder {
        scene,
        fogs: &fogs,
        materials: Materials::default(),
        portals: Portals::new(&entities),
        surfaces: BTreeMap::new(),
    };
    for ((group, order), drafts) in groups.into_iter().zip(orders).zip(drafts) {
        builder.add_group(group, order, drafts);
    }
    let Builder { mut scene, mut materials, portals, surfaces, .. } = builder;
    if let Some(group @ Group { name, shader, .. }) = sky {
        let haze = fog::haze(group, &fogs, &bsp);
        sky::add(&mut scene, &mut materials, (name, shader), haze, &images);
    }
    ensure!(!surfaces.is_empty() || sky.is_some(), "it has nothing to draw");
    Ok(Scene { surfaces: surfaces.into_values().collect(), portals: portals.found, ..scene })
}

/// The stages of a group's material. Its faces lose the parts where those show nothing.
fn stages(group: &mut Group, share: f32, images: &Images, lightmaps: &[Lightmap]) -> Vec<Draft> {
    const USUAL_BACKDROP: Vec3 = Vec3::splat(0.25);
    let Group { shader, pieces, .. } = group;
    let surfaces = pieces.iter().map(|piece| &piece.surface);
    let lit: Vec<_> = surfaces.map(|it| (it, it.lightmap.map(|page| &lightmaps[page.0]))).collect();
    let fog = shader.fog.filter(|_| shader.holds_fog);
    let backdrop = fog.map_or(USUAL_BACKDROP, |(colour, _)| colour.clamp(Vec3::ZERO, Vec3::ONE));
    let mut drafts = translate(&shader.passes, &Setting::new(images, &lit, backdrop, share));
    if shader.deforms.is_empty() && !shader.holds_fog && !shader.is_portal() {
        if let Some(outline) = Outline::of(&drafts) {
            pieces.iter_mut().for_each(|piece| outline.crop(&mut piece.surface));
            pieces.retain(|piece| !piece.surface.vertices.is_empty());
        }
        for draft in &mut drafts {
            crop::unclamp(draft, pieces.iter().map(|piece| &piece.surface));
        }
    }
    drafts
}

fn load_images(
    files: &Files,
    groups: &[Group],
    sky: Option<&Group>,
    notes: &mut Vec<String>,
) -> Result<Images> {
    let passes = groups.iter().chain(sky).flat_map(|group| &group.shader.passes);
    let mut names: Vec<_> = passes.flat_map(Pass::image_names).map(String::as_str).collect();
    let outer_box: Vec<_> =
        sky.iter().flat_map(|sky| &sky.shader.sky).flat_map(sky::box_images).collect();
    // Scripts with clouds often name a box that never existed, and nothing is lost.
    let has_clouds = sky.is_some_and(|sky| !sky.shader.passes.is_empty());
    let matters = |name: &&str| !has_clouds || images::find(files, name).is_some();
    names.extend(outer_box.iter().map(String::as_str).filter(matters));
    Images::load(files, &names, notes)
}

struct Builder<'b> {
    scene: Scene,
    /// By the map's numbers for them.
    fogs: &'b [Option<FogVolume>],
    materials: Materials,
    portals: Portals<'b>,
    /// By their places in the map.
    surfaces: BTreeMap<usize, Surface>,
}

impl Builder<'_> {
    fn add_group(&mut self, Group { name, shader, pieces }: Group, order: u8, drafts: Vec<Draft>) {
        let is_lit = drafts.iter().any(|draft| draft.stage.light == StageLight::Lightmap);
        let is_shiny = drafts.iter().any(|draft| draft.stage.opacity == Opacity::Facing);
        let has_stages = !drafts.is_empty();
        let material = self.materials.add(&mut self.scene, &name, &shader, order, drafts);
        for Piece { position, mut surface, .. } in pieces {
            surface.material = material;
            surface.fog = surface.fog.and_then(|named| fog::number(self.fogs, named, &shader));
            if shader.is_portal() {
                surface.portal = self.portals.number(&surface, &shader);
            }
            let shows_fog = shader.holds_fog && surface.fog.is_some();
            if !(has_stages || shows_fog || surface.portal.is_some()) {
                continue;
            }
            materials::settle(&mut surface, &shader);
            if is_shiny {
                surface.vertices.iter_mut().for_each(highlight::aim_normal);
            }
            surface.lightmap = surface.lightmap.filter(|_| is_lit);
            let page = surface.lightmap.map(|id| &self.scene.lightmaps[id.0]);
            let (luxels, reach) = (page.map_or(Vec2::ONE, lightmaps::size), MAX_COORDINATE);
            for vertex in &mut surface.vertices {
                vertex.lightmap_uv =
                    (vertex.lightmap_uv * luxels - 0.5).clamp(Vec2::ZERO, luxels - 1.0);
                vertex.position = vertex.position.clamp(Vec3::splat(-reach), Vec3::splat(reach));
            }
            self.surfaces.insert(position, surface);
        }
    }
}
