//! Things that stand in more than one place: fires, windows, banners and crystals.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, vec3};
use luxel_bake::light::{FIRE_STYLES, Lamp};
use luxel_bake::scene::{Model, Mover, Surface};

use crate::art::Palette;
use crate::kit::{Builder, Paint, Wall, flat, lathe};

const FIRELIGHT: Vec3 = Vec3::new(1.0, 0.46, 0.14);
const CRYSTAL_MODEL: usize = 0;

/// Adds the two styles that all fires share, and the models.
pub fn prepare(b: &mut Builder, palette: &Palette) {
    b.scene.styles = FIRE_STYLES.into();

    let waist = |side: u8| (Vec2::from_angle(TAU * f32::from(side) / 6.0) * 13.0).extend(4.0);
    let facets = (0..6).flat_map(|side| {
        let (left, right) = (waist(side), waist((side + 1) % 6));
        [[left, right, Vec3::Z * 20.0], [right, left, Vec3::Z * -22.0]]
    });
    let crystal = facets.map(|corners| flat(palette.crystal, &corners)).collect();
    let shot = vec![card(palette.spark, Vec3::ZERO, Vec2::splat(10.0))];
    b.scene.models = [crystal, shot].map(|surfaces| Model { surfaces }).into();
    b.scene.play.shot_model = Some(1);
}

fn card(paint: Paint, centre: Vec3, half: Vec2) -> Surface {
    let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)];
    flat(paint, &corners.map(|(y, z)| centre + vec3(0.0, y * half.x, z * half.y)))
}

/// A torch in a bracket at this point of `wall`.
pub fn torch(
    b: &mut Builder,
    palette: &Palette,
    wall: Wall,
    along: f32,
    height: f32,
    style: usize,
) {
    let (foot, cup) = (wall.at(along, height - 26.0), wall.proud(14.0).at(along, height));
    let rim = [0.0, 1.0, 2.0].map(|i| cup + wall.normal.rotate_z(TAU * i / 3.0) * 6.0);
    for side in 0..3 {
        b.face(palette.iron, [foot, rim[(side + 1) % 3], rim[side]]);
    }
    b.add(palette.flame, card(palette.flame, cup + Vec3::Z * 12.0, Vec2::new(8.0, 14.0)));
    let lamp = Lamp::point(cup + Vec3::Z * 14.0 + wall.normal * 8.0, FIRELIGHT, 62.0);
    b.rig.lamps.push(Lamp { style: Some(style), ..lamp.sized(5.0, 120.0) });
    b.rig.lamps.push(Lamp { light: lamp.light * 0.75, ..lamp.sized(5.0, 480.0) });
}

/// A bowl of fire on a stem. Its two lamps flicker apart, so its shadow dances.
pub fn brazier(b: &mut Builder, palette: &Palette, foot: Vec3) {
    let profile = [(9.0, 0.0), (2.5, 22.0), (17.0, 38.0)];
    b.add(palette.iron, lathe(palette.iron, foot, &profile, 4));
    let coals =
        (0..4).map(|i| foot + (Vec2::from_angle(TAU * (i as f32 + 0.5) / 4.0) * 17.0).extend(38.0));
    b.face(palette.embers.passable(), coals.collect::<Vec<_>>());
    b.add(palette.flame, card(palette.flame, foot + Vec3::Z * 56.0, Vec2::new(12.0, 20.0)));
    for (style, aside) in [(0, -7.0), (1, 7.0)] {
        let lamp = Lamp::point(foot + vec3(aside, aside, 64.0), FIRELIGHT, 68.0).sized(3.0, 150.0);
        b.rig.lamps.push(Lamp { style: Some(style), ..lamp });
    }
    b.rig.lamps.push(Lamp::point(foot + Vec3::Z * 66.0, FIRELIGHT, 52.0).sized(5.0, 400.0));
}

/// A round window in a ring of stone.
pub fn rose_window(b: &mut Builder, palette: &Palette, wall: Wall, height: f32, radius: f32) {
    let ways = (0..12).map(|corner| Vec2::from_angle(TAU * corner as f32 / 12.0) * radius);
    let corners = ways.map(|way| wall.proud(2.0).at(way.x, height + way.y));
    b.face(palette.rose.passable(), corners.collect::<Vec<_>>());
}

/// A banner with a pointed foot, which hangs from `top`.
pub fn banner(b: &mut Builder, palette: &Palette, wall: Wall, along: f32, top: f32) {
    let outline = [(20.0, 0.0), (-20.0, 0.0), (-20.0, -100.0), (0.0, -120.0), (20.0, -100.0)];
    let corners = outline.map(|(x, z)| wall.proud(4.0).at(along + x, top + z));
    let mut surface = flat(Paint { size: 0.0, ..palette.cloth }, &corners);
    surface.vertices.iter_mut().for_each(|vertex| vertex.uv.y *= 2.5);
    b.add(palette.cloth.passable(), surface);
}

/// A crystal that flies round `path`.
pub fn crystal(b: &mut Builder, path: &[Vec3], seconds: f32) {
    b.scene.play.movers.push(Mover {
        model: CRYSTAL_MODEL,
        path: path.into(),
        seconds,
        spin: 90.0,
    });
}
