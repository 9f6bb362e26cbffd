//! Maps, entity text and shader scripts, from the game's folder to a frame.

use std::fs::{self, File};
use std::io::Write;

use anyhow::Result;
use glam::Vec3;
use luxel_bake::scene::Scene;
use luxel_bake::{Chip, Options, compile, quake};
use luxel_pack::Pack;
use luxel_render::{Frame, Scan, Screen, Seconds};
use tempfile::TempDir;

use crate::map::{Face, Lumps, Map, image_file};
use crate::{packs, sample};

const PLAIN_SCRIPT: &str = include_str!("plain.shader");
/// What the map of the `shaders` target calls its shader.
const SHADER: &str = "tried";

thread_local! {
    static GAME: TempDir = game().expect("a temporary folder can be written");
}

fn game() -> Result<TempDir> {
    let game = TempDir::new()?;
    for folder in ["textures/test", "maps/test", "scripts"] {
        fs::create_dir_all(game.path().join(folder))?;
    }
    let dot =
        image_file("dot.tga", [8, 8], |x, y| [if x / 2 == 2 && y / 2 == 2 { 200 } else { 0 }; 4]);
    for (name, bytes) in sample::images().into_iter().chain([("dot.tga", dot)]) {
        fs::write(game.path().join(name), bytes)?;
    }
    Ok(game)
}

pub fn import(map: &[u8], script: &[u8]) -> Result<Scene> {
    let game = GAME.with(|game| game.path().to_owned());
    for (name, bytes) in [("maps/test.bsp", map), ("scripts/test.shader", script)] {
        // Emptying a file before writing it would make some file systems wait for the disk.
        let mut file =
            File::options().write(true).create(true).truncate(false).open(game.join(name))?;
        file.write_all(bytes)?;
        file.set_len(bytes.len() as u64)?;
    }
    quake::import(&[game], None, false)
}

fn bake_and_draw(map: &[u8], script: &[u8]) -> bool {
    let bake = |scene| compile(&scene, &Options::for_chip(Chip::Rp2040), &|_| {});
    let Ok(baked) = import(map, script).and_then(bake) else { return false };
    let words = packs::aligned(&baked.pack);
    let pack = Pack::open_words(&words).expect("what was baked can be opened");
    let screen = Screen { width: 48, height: 36, scan: Scan::Columns };
    packs::draw(&pack, &Frame { time: Seconds::ONE / 3, ..Frame::new(screen, pack.start()) });
    true
}

/// The sample map, all in fog. Its floor is one step wide, or the tour would take most of the time.
fn cramped() -> Map {
    let mut map = sample::map();
    map.models[0].brushes[0] = [Vec3::new(-8.0, -8.0, -128.0), Vec3::new(8.0, 8.0, -60.0)];
    map.faces().iter_mut().for_each(|face| face.fog = 0);
    map
}

pub fn maps() -> Vec<Vec<u8>> {
    let mut bare = Map { visibility: None, lightmaps: Vec::new(), ..Map::wall() };
    bare.models[0].brushes.push([Vec3::splat(-64.0), Vec3::new(16.0, 16.0, -60.0)]);
    let mut deep = Map { lightmaps: Vec::new(), ..Map::wall() }.lumps();
    deep.0[Lumps::NODES].clear();
    for [front, back] in [[1, 2], [-1, -2], [-2, -1]] {
        deep.integers(Lumps::NODES, [0, front, back, 0, 0, 0, 0, 0, 0]);
    }
    vec![cramped().bytes(), bare.bytes(), deep.bytes(), Map::wall().bytes()]
}

pub fn bsp(input: &[u8]) -> bool {
    bake_and_draw(input, PLAIN_SCRIPT.as_bytes())
}

pub fn entity_texts() -> Vec<Vec<u8>> {
    vec![sample::map().entities, include_bytes!("rare.entities").into()]
}

pub fn entities(input: &[u8]) -> bool {
    let mut map = Map { entities: input.to_vec(), ..cramped() };
    map.faces().retain(|face| ["mirror", "portal"].contains(&face.shader.as_str()));
    bsp(&map.bytes())
}

/// A script for each shader.
pub fn scripts() -> Vec<Vec<u8>> {
    let scripts = [sample::SCRIPT, include_str!("rare.shader")];
    let shaders = scripts.iter().flat_map(|script| script.split_inclusive("\n}\n"));
    let bodies = shaders.filter_map(|shader| shader.split_once("\n{\n"));
    bodies.map(|(_, body)| format!("{SHADER}\n{{\n{body}").into()).collect()
}

/// The shader is on a polygon with a lightmap and on faces without, and is the fog round them.
pub fn shaders(input: &[u8]) -> bool {
    let mut map = Map { lightmaps: Vec::new(), fogs: vec![(SHADER.into(), -1)], ..Map::wall() };
    let pane = |left| {
        let frame = [Vec3::new(64.0, left, 32.0), Vec3::Y * -64.0, Vec3::Z * -64.0];
        Face { fog: 0, ..Face::new(SHADER, frame) }
    };
    let patch = Face { bulge: Some(8.0), lightmap: -1, colour: [20, 30, 40, 99], ..pane(0.0) };
    map.faces().extend([pane(64.0), Face { lightmap: -1, ..pane(128.0) }, patch]);
    map.add_entity(&[("classname", "misc_portal_surface"), ("origin", "60 0 0")]);
    bake_and_draw(&map.bytes(), input)
}
