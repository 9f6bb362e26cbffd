//! A small game whose one map has something of everything. The fuzzer starts from it too.

use glam::Vec3;

use super::map::{Face, Map, Model, image_file};

pub const SCRIPT: &str = include_str!("sample.shader");

/// Every file but the map and the script.
pub fn images() -> Vec<(&'static str, Vec<u8>)> {
    let file = |(index, name): (u32, &'static str)| {
        let channel = |n: u32| (n * (29 + 8 * index)) as u8;
        let colour = |x, y| [channel(x), channel(y), channel(x ^ y), channel(x * y)];
        (name, image_file(name, [8, 4 + 2 * index], colour))
    };
    let names = ["textures/test/wall.tga", "a.tga", "b.png", "box_rt.tga", "maps/test/lm_0000.tga"];
    (0..).zip(names).map(file).collect()
}

/// Its lightmap is among the [`images`].
pub fn map() -> Map {
    let mut map = Map { lightmaps: Vec::new(), ..Map::wall() };
    let shaders = ["sky", "water", "mirror", "flame", "grate", "shiny", "decal", "portal"];
    for (index, shader) in (0_u8..).zip(shaders) {
        let corner = Vec3::new(120.0 - f32::from(index), 100.0 - 25.0 * f32::from(index), 20.0);
        let corner = if shader == "portal" { corner.with_x(40.0) } else { corner };
        map.faces().push(Face::new(shader, [corner, Vec3::Y * -30.0, Vec3::Z * -40.0]));
    }
    let floor = [Vec3::new(128.0, 128.0, -50.0), Vec3::Y * -256.0, Vec3::X * -256.0];
    map.faces().push(Face { fog: 0, bulge: Some(8.0), ..Face::new("a", floor) });
    map.models[0].brushes.push([Vec3::splat(-128.0), Vec3::new(128.0, 128.0, -60.0)]);
    map.light_grid = (0..5 * 5 * 3).map(|n| [n; 8]).collect();
    map.fogs.push(("water".into(), 0));
    for class in ["func_door", "func_plat", "trigger_push", "trigger_teleport"] {
        let corner = Vec3::new(-64.0, 48.0 * map.models.len() as f32 - 128.0, -60.0);
        let model = format!("*{}", map.models.len());
        map.add_entity(&[("classname", class), ("model", &model), ("target", "eye")]);
        map.models.push(Model {
            faces: vec![Face::new("b", [corner, Vec3::Y * 32.0, Vec3::X * 32.0])],
            brushes: vec![[corner, corner + 32.0]],
        });
    }
    let marker = ("classname", "misc_portal_surface");
    map.add_entity(&[marker, ("origin", "120 0 0")]);
    map.add_entity(&[marker, ("origin", "30 0 0"), ("target", "eye")]);
    map.add_entity(&[
        ("classname", "misc_portal_camera"),
        ("targetname", "eye"),
        ("origin", "8 16 32"),
        ("angles", "10 20 0"),
        ("roll", "180"),
    ]);
    map
}
