//! Maps as the compilers write them.

use glam::{Vec2, Vec3};
use luxel_bake::quake;
use luxel_bake::scene::{Effect, Viewpoint};

use crate::game::{BROWN, Baked, Game, plain};
use crate::map::{FULL_LIGHT, Face, Map, Model, WALL};
use crate::sample;

const HALF_BROWN: [u8; 3] = [60, 40, 20];
const HALF_LIGHT: u8 = FULL_LIGHT / 2;

#[test]
fn light_can_double_a_texel_and_keeps_its_hue() {
    let lights =
        [([HALF_LIGHT; 3], HALF_BROWN), ([255; 3], [240, 160, 80]), ([255, 128, 0], [240, 80, 0])];
    for (light, colour) in lights {
        Game::with(&Map { lightmaps: vec![light], ..Map::wall() }).shot().assert_middle(colour);
    }
}

#[test]
fn lightmaps_may_be_files_beside_the_map() {
    let mut map = Map { lightmaps: Vec::new(), ..Map::wall() };
    map.faces()[0].lightmap = 3;
    let game = Game::with(&map);
    game.write("maps/test/lm_0003.tga", plain("a.tga", [HALF_LIGHT; 3]));
    game.shot().assert_middle(HALF_BROWN);
}

#[test]
fn a_compilers_script_may_name_the_lightmap() {
    let game = Game::with(&Map { lightmaps: Vec::new(), ..Map::wall() });
    game.write("maps/test/big.tga", plain("a.tga", [FULL_LIGHT; 3]));
    let light = "{ map maps/test/big.tga \n tcGen lightmap \n rgbGen identity }";
    game.write(
        "scripts/a.shader",
        format!("{WALL} {{ {light} {{ map {WALL} \n blendFunc filter }} }}"),
    );
    assert_eq!(game.scene().lightmaps.len(), 1);
    game.shot().assert_middle(HALF_BROWN);
}

#[test]
fn the_directions_of_a_deluxe_map_are_left_out() {
    const DIRECTION: [u8; 3] = [128, 128, 255];
    let lightmaps = vec![[FULL_LIGHT; 3], DIRECTION, [HALF_LIGHT; 3], DIRECTION];
    let mut map = Map { lightmaps, ..Map::wall() };
    map.faces()[0].lightmap = 2;
    assert_eq!(Game::with(&map).scene().lightmaps.len(), 1);
    Game::with(&map).shot().assert_middle(HALF_BROWN);
}

#[test]
fn without_lightmaps_the_vertices_give_the_light() {
    for page in [0, -1, -3] {
        let mut map = Map { lightmaps: Vec::new(), ..Map::wall() };
        (map.faces()[0].lightmap, map.faces()[0].colour) = (page, [HALF_LIGHT; 4]);
        Game::with(&map).shot().assert_middle(HALF_BROWN);
    }
}

#[test]
fn the_light_grid_fills_the_worlds_bounds_or_is_left_out() {
    let mut map = sample::map();
    map.light_grid[1] = [0, 0, 0, FULL_LIGHT, 0, 0, 64, 64];
    let grid = Game::with(&map).scene().light_grid.unwrap();
    assert_eq!((grid.origin, grid.size), (Vec3::splat(-128.0), [5, 5, 3]));
    let (in_wall, lit) = (grid.samples[0], grid.samples[1].unwrap());
    assert!(in_wall.is_none() && lit.directed.abs_diff_eq(Vec3::X, 0.01));
    assert!(lit.towards.abs_diff_eq(Vec3::Y, 0.01));
    map.light_grid.pop();
    assert!(Game::with(&map).scene().light_grid.is_none());
}

#[test]
fn visibility_hides_clusters_and_without_it_all_are_drawn() {
    let view = Viewpoint { eye: Vec3::X * -8.0, ..Viewpoint::default() };
    for (visibility, colour) in [(Some([0b01, 0b10]), [0; 3]), (Some([3, 3]), BROWN), (None, BROWN)]
    {
        let scene = Game::with(&Map { visibility, ..Map::wall() }).scene();
        Baked::new(&scene).shot(view, 0.0).assert_middle(colour);
    }
}

#[test]
fn a_patch_faces_the_way_that_it_does_in_the_game() {
    let mut map = Map::wall();
    map.faces()[0].bulge = Some(32.0);
    Game::with(&map).shot().assert_middle(BROWN);
}

#[test]
fn brush_entities_are_placed_and_doors_stand_open() {
    let shot = |keys: &[(&str, &str)], world_only| {
        let mut map = Map::wall();
        let panel =
            Face::new("green", [Vec3::new(64.0, 16.0, 16.0), Vec3::Y * -32.0, Vec3::Z * -32.0]);
        let brushes = vec![[Vec3::new(64.0, -16.0, -16.0), Vec3::new(72.0, 16.0, 16.0)]];
        map.models.push(Model { faces: vec![panel], brushes });
        map.add_entity(&[keys, &[("model", "*1")]].concat());
        let game = Game::with(&map);
        game.write("green.tga", plain("a.tga", [0, 200, 0]));
        let scene = quake::import(&[game.path("")], None, world_only).unwrap();
        let shot = Baked::new(&scene).shot(scene.start, 0.0);
        ([120, 60].map(|y| shot.at([160, y])[0] == 0), scene.play.brushes.len())
    };
    let fixed = ("classname", "func_static");
    assert_eq!(shot(&[fixed], false), ([true, false], 1));
    assert_eq!(shot(&[fixed, ("origin", "0 0 24")], false), ([false, true], 1));
    assert_eq!(shot(&[("classname", "func_door"), ("angle", "-1")], false), ([false, true], 0));
    assert_eq!(shot(&[("classname", "trigger_once")], false), ([false, false], 0));
    assert_eq!(shot(&[fixed], true), ([false, false], 0));
}

#[test]
fn jump_pads_and_teleporters_lead_to_their_targets() {
    let triggers = Game::with(&sample::map()).scene().play.triggers;
    assert!(
        matches!(triggers[1].effect, Effect::JumpTo(apex) if apex == Vec3::new(8.0, 16.0, 32.0))
    );
    let arrival = Viewpoint { eye: Vec3::new(8.0, 16.0, 67.0), yaw: 20.0, pitch: 0.0 };
    assert!(matches!(triggers[2].effect, Effect::Teleport(view) if view == arrival));
}

#[test]
fn a_map_with_no_entities_starts_in_open_space() {
    let start = Game::with(&Map { entities: Vec::new(), ..Map::wall() }).scene().start;
    assert_eq!(start.eye.abs(), Vec3::X * 64.0);
}

#[test]
fn texture_coordinates_may_be_large_or_absurd() {
    let ranges = [[4911.0, 4912.0], [0.0, 5000.0], [2.9e9, -2.9e9], [f32::NAN, f32::INFINITY]];
    for range in ranges {
        let mut map = Map::wall();
        map.faces()[0].uv = range.map(Vec2::splat);
        Game::with(&map).shot().assert_middle(BROWN);
    }
}

#[test]
fn another_format_is_refused_by_name() {
    let formats = [
        (b"IBSP\x26\0\0\0", "a Quake II map (IBSP 38)"),
        (b"IBSP\x2f\0\0\0", "(IBSP 47)"),
        (b"IBSP\x3b\0\0\0", "an IBSP 59 map"),
        (b"RBSP\x01\0\0\0", "Jedi Knight"),
        (b"VBSP\x14\0\0\0", "a Source engine map (VBSP 20)"),
        (b"\x1d\0\0\0\0\0\0\0", "a Quake map (BSP 29)"),
        (b"<!DOCTYP", "not a BSP file"),
    ];
    let game = Game::empty();
    for (start, name) in formats {
        game.write("maps/test.bsp", [start, &Map::wall().bytes()[8..]].concat());
        game.assert_refused(name);
    }
}

#[test]
fn a_map_that_is_cut_short_is_refused() {
    let (game, bytes) = (Game::empty(), Map::wall().bytes());
    for length in [0, 6, 100, 400, bytes.len() - 4] {
        game.write("maps/test.bsp", &bytes[..length]);
        game.assert_refused("cut short");
    }
    game.write("maps/test.bsp", Map { models: vec![Model::default()], ..Map::wall() }.bytes());
    game.assert_refused("nothing to draw");
}
