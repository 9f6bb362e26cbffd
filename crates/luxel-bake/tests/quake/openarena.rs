//! OpenArena's maps. `LUXEL_OPENARENA` names its `baseoa` folder.

use std::panic::catch_unwind;
use std::path::PathBuf;

use luxel_bake::quake;
use luxel_bake::scene::Viewpoint;

use crate::common::openarena;
use crate::game::Baked;
use crate::speed::Cost;

/// Bakes a map for a 2 MiB Pico, and draws it from every spawn point in four directions.
fn examine(game: &[PathBuf], map: &str) -> (Cost, usize) {
    let (cost, (scene, baked)) = Cost::of(|| {
        let scene = quake::import(game, Some(map), false).unwrap();
        let baked = Baked::new(&scene);
        (scene, baked)
    });
    let spawns = scene.play.spawns.iter().chain([&scene.start]);
    let turns = |&spawn| [0.0, 90.0, 180.0, 270.0].map(|yaw| Viewpoint { yaw, ..spawn });
    let views: Vec<_> = spawns.flat_map(turns).collect();
    for &view in &views {
        let [dark, light] = [0, u16::MAX].map(|stale| baked.draw(view, 4.0, stale));
        assert_eq!(dark.dropped, 0, "{map} drops something from {view:?}");
        assert!(dark.pixels == light.pixels, "{map} leaves pixels unwritten from {view:?}");
    }
    println!("{cost} {:5} KiB {:4} views  {map}", baked.0.len() / 256, views.len());
    (cost, views.len())
}

#[test]
fn some_maps_bake_and_draw() {
    let Some(game) = openarena() else { return };
    for map in ["oa_dm1", "oa_thor", "dm4ish"] {
        examine(&game, map);
    }
}

#[test]
fn real_scripts_give_mirrors_portals_fog_and_sky() {
    let Some(game) = openarena() else { return };
    let [mirror, portal, foggy] =
        ["oa_dm1", "oa_dm5", "oacmpdm1"].map(|map| quake::import(&game, Some(map), true).unwrap());
    assert!(mirror.portals[0].transform.matrix3.determinant() < 0.0);
    assert!(portal.portals[0].transform.matrix3.determinant() > 0.0);
    assert!(foggy.surfaces.iter().any(|surface| surface.fog.is_some()));
    assert!(mirror.sky.is_empty() && !portal.sky.is_empty());
    assert!(mirror.visibility.is_some() && mirror.light_grid.is_some());
}

#[test]
#[ignore = "takes minutes"]
fn every_map_bakes_and_draws() {
    let Some(game) = openarena() else { return };
    let (mut costs, mut views, mut failed) = (Vec::new(), 0, Vec::new());
    for map in quake::map_names(&game).unwrap() {
        match catch_unwind(|| examine(&game, &map)) {
            Ok((cost, count)) => {
                costs.push(cost);
                views += count;
            }
            Err(_) => failed.push(map),
        }
    }
    costs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
    let memory = costs.iter().map(|cost| cost.mebibytes).fold(0.0, f32::max);
    let [median, slowest] = [costs.len() / 2, costs.len() - 1].map(|index| costs[index].seconds);
    println!("{} maps and {views} views pass", costs.len());
    println!("bake: median {median:.1} CPU s, slowest {slowest:.1} s, at most {memory:.0} MiB");
    assert_eq!(failed, [""; 0]);
}
