//! Maps that are past a stated limit.

use std::fs;

use glam::{Vec2, Vec3};
use luxel_bake::quake::limits::*;

use crate::game::{Game, plain};
use crate::map::{Face, Lumps, Map, WALL, image_file};

/// What the refusal says, and the game that earns it.
pub type Excess = (&'static str, fn() -> Game);

fn changed(change: impl FnOnce(&mut Map)) -> Game {
    let mut map = Map::wall();
    change(&mut map);
    Game::with(&map)
}

fn damaged(map: &Map, change: impl FnOnce(&mut Lumps)) -> Game {
    let (game, mut lumps) = (Game::with(map), map.lumps());
    change(&mut lumps);
    game.write("maps/test.bsp", lumps.bytes());
    game
}

/// With a small archive whose directory says that each of `names` unpacks to `size` bytes.
fn claiming(map: &Map, names: &[impl AsRef<str>], size: usize) -> Game {
    let game = Game::empty();
    let files: Vec<_> = names.iter().map(|name| (name.as_ref(), vec![0; 100_000])).collect();
    game.archive("pak0.pk3", &[("maps/test.bsp", map.bytes())]);
    game.archive("pak1.pk3", &files);
    let mut zip = fs::read(game.path("pak1.pk3")).unwrap();
    for entry in 0..zip.len() {
        if zip[entry..].starts_with(b"PK\x01\x02") {
            zip[entry + 24..][..4].copy_from_slice(&(size as u32).to_le_bytes());
        }
    }
    game.write("pak1.pk3", zip);
    game
}

/// A face for each page of light.
fn on_pages(pages: usize) -> Vec<Face> {
    (0..pages as i32).map(|lightmap| Face { lightmap, ..Face::across(WALL, 128.0) }).collect()
}

fn padded(lump: usize, bytes: usize) -> Game {
    damaged(&Map::wall(), |lumps| lumps.0[lump].resize(bytes, 0))
}

fn numbered(count: usize, name: fn(usize) -> String) -> Vec<String> {
    (0..count).map(name).collect()
}

/// Empty files, shared evenly between archives.
fn crowded(files: usize, archives: usize) -> Game {
    let (game, names) = (Game::empty(), numbered(files, |n| format!("textures/test/{n}.tga")));
    for (number, names) in names.chunks(files.div_ceil(archives)).enumerate() {
        let files: Vec<_> = names.iter().map(|name| (name.as_str(), vec![])).collect();
        game.archive(&format!("pak{number}.pk3"), &files);
    }
    game
}

fn tree(children: impl Iterator<Item = [i32; 2]>) -> Game {
    damaged(&Map::wall(), |lumps| {
        lumps.0[Lumps::NODES].clear();
        children.for_each(|[a, b]| lumps.integers(Lumps::NODES, [0, a, b, 0, 0, 0, 0, 0, 0]));
    })
}

/// Repeats the first record of a lump, and sets the count that the world has at `offset`.
fn multiply(lumps: &mut Lumps, lump: usize, offset: usize, count: usize) {
    lumps.0[lump] = lumps.0[lump].repeat(count);
    lumps.0[Lumps::MODELS][offset..][..4].copy_from_slice(&(count as i32).to_le_bytes());
}

/// Enough of the largest image files to pass the limit on them all.
const IMAGES: usize = MAX_TOTAL_IMAGE_BYTES / MAX_IMAGE_BYTES + 1;

pub const EXCESSES: &[Excess] = &[
    ("the limit is 268435456", || claiming(&Map::wall(), &["maps/test.bsp"], MAX_MAP_BYTES + 1)),
    ("cannot unpack maps/test.bsp", || claiming(&Map::wall(), &["maps/test.bsp"], 1000)),
    ("the limit is 83886080", || {
        claiming(&Map::wall(), &["textures/test/wall.tga"], MAX_IMAGE_BYTES + 1)
    }),
    ("bytes of images", || {
        let (mut map, names) = (Map::wall(), numbered(IMAGES, |n| format!("{n}.tga")));
        *map.faces() = names.iter().map(|name| Face::across(name, 128.0)).collect();
        claiming(&map, &names, MAX_IMAGE_BYTES)
    }),
    ("bytes of images", || {
        let mut map = Map { lightmaps: Vec::new(), ..Map::wall() };
        *map.faces() = on_pages(IMAGES);
        claiming(&map, &numbered(IMAGES, |n| format!("maps/test/lm_{n:04}.tga")), MAX_IMAGE_BYTES)
    }),
    ("bytes of shader scripts", || {
        claiming(&Map::wall(), &["scripts/a.shader", "scripts/b.shader"], MAX_SCRIPT_BYTES / 2 + 1)
    }),
    ("bytes of entities", || changed(|map| map.entities = vec![b'{'; MAX_ENTITY_BYTES])),
    ("4096 shaders", || padded(Lumps::SHADERS, 72 * (MAX_SHADERS + 1))),
    ("nodes", || padded(Lumps::NODES, 36 * (MAX_NODES + 1))),
    ("light grid", || padded(Lumps::LIGHT_GRID, 8 * (MAX_GRID_SAMPLES + 1))),
    ("triggers", || {
        changed(|map| {
            map.models.push(map.models[0].clone());
            let pit = [("classname", "trigger_hurt"), ("model", "*1"), ("dmg", "999")];
            (0..=MAX_TRIGGERS).for_each(|_| map.add_entity(&pit));
        })
    }),
    ("fogs", || changed(|map| map.fogs = vec![(WALL.into(), -1); MAX_FOGS + 1])),
    ("from the origin", || changed(|map| map.faces().push(Face::across(WALL, 32_001.0)))),
    ("from the origin", || changed(|map| map.faces().push(Face::across(WALL, f32::NAN)))),
    ("cycle", || tree([[1, -1], [0, -1]].into_iter())),
    ("cycle", || tree((1..60).map(|next| [next; 2]).chain([[-1; 2]]))),
    ("deep", || tree((1..=MAX_TREE_DEPTH as i32).map(|next| [next, -1]).chain([[-1; 2]]))),
    ("clusters", || {
        let count = (MAX_CLUSTERS as i32 + 1).to_le_bytes();
        damaged(&Map::wall(), |lumps| lumps.0[Lumps::VISIBILITY][..4].copy_from_slice(&count))
    }),
    ("vertices or triangles", || {
        damaged(&Map::wall(), |lumps| multiply(lumps, Lumps::FACES, 28, MAX_VERTICES / 4 + 1))
    }),
    ("cut up", || {
        let face = Face { uv: [Vec2::ZERO, Vec2::splat(30_000.0)], ..Face::across(WALL, 30_000.0) };
        changed(|map| *map.faces() = vec![face; 100])
    }),
    ("sides", || {
        let mut map = Map::wall();
        map.models[0].brushes.push([Vec3::ZERO, Vec3::ONE]);
        damaged(&map, |lumps| multiply(lumps, Lumps::BRUSHES, 36, MAX_BRUSH_SIDES / 6 + 1))
    }),
    ("mirror or portal faces", || {
        let game =
            changed(|map| *map.faces() = vec![Face::across(WALL, 9.0); MAX_PORTAL_FACES + 1]);
        game.write("scripts/a.shader", format!("{WALL} {{ portal {{ map {WALL} }} }}"));
        game
    }),
];

/// Those that take seconds to write.
pub const LARGE_EXCESSES: &[Excess] = &[
    ("luxels", || {
        let pages = MAX_LUXELS / (128 * 128) + 1;
        changed(|map| (map.lightmaps, *map.faces()) = (vec![[0; 3]; pages], on_pages(pages)))
    }),
    ("luxels", || {
        let game = changed(|map| (map.lightmaps, *map.faces()) = (Vec::new(), on_pages(2)));
        let page = image_file("a.tga", [MAX_IMAGE_SIDE; 2], |x, y| [(x ^ y) as u8; 4]);
        (0..2).for_each(|number| game.write(&format!("maps/test/lm_{number:04}.tga"), &page));
        game
    }),
    // The largest map has to be unpacked before its counts are known.
    ("4096 shaders", || {
        let (game, mut lumps) = (Game::empty(), Map::wall().lumps());
        lumps.0[Lumps::SHADERS].resize(MAX_MAP_BYTES - 100_000, 0);
        game.archive("pak0.pk3", &[("maps/test.bsp", lumps.bytes())]);
        game
    }),
    ("500000 files", || crowded(MAX_FILES + 1, 1)),
    ("500000 files", || crowded(MAX_FILES + 1, 100)),
    ("500000 files", || {
        let game = Game::with(&Map::wall());
        for name in numbered(MAX_FILES, |n| format!("{n}.tga")) {
            fs::write(game.path(&name), []).unwrap();
        }
        game
    }),
];

#[test]
fn each_excess_is_refused_with_its_reason() {
    for (reason, game) in EXCESSES {
        game().assert_refused(reason);
    }
    assert!(crate::MEMORY.peak_usage() < 1 << 30);
}

#[test]
fn a_name_is_cut_where_the_game_cuts_it() {
    let game = Game::with(&Map::wall());
    game.write("scripts/a.shader", format!("{WALL} {{ {{ map {} }} }}", "é".repeat(100_000)));
    assert_eq!(game.scene().notes, [format!("missing images: {}", "é".repeat(511))]);
}

#[test]
fn an_image_that_is_too_large_is_left_out_unread() {
    let game = Game::with(&Map::wall());
    let mut file = plain("a.tga", [0; 3]);
    file[12..16].fill(0xff);
    game.write("textures/test/wall.tga", file);
    assert_eq!(
        game.scene().notes,
        ["textures/test/wall.tga is 65535x65535, and the limit is 4096 a side"]
    );
}

#[test]
fn a_map_with_very_many_images_keeps_fewer_texels_of_each() {
    let names: Vec<_> = (0..300).map(|number| format!("{number}.tga")).collect();
    let game =
        changed(|map| *map.faces() = names.iter().map(|it| Face::across(it, 128.0)).collect());
    game.write(&names[0], image_file("a.tga", [512, 8], |x, _| [x as u8; 4]));
    assert_eq!(game.scene().images[0].pixels.dimensions(), (256, 8));
}
