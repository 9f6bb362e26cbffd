//! Walking and touring OpenArena's maps. `LUXEL_OPENARENA` names its `baseoa` folder.
//!
//! What is solid is judged by the map's own brushes, not by what the baker made of them.

use std::path::PathBuf;
use std::time::Instant;

use luxel_bake::scene::{Brush, Scene, Vec3};
use luxel_bake::{Chip, Options, play, quake};
use luxel_collide::{Body, Event, Intent};
use luxel_math::{Angle, Length, Ratio, Seconds};
use luxel_pack::Play;
use luxel_walk::Tour;

use crate::{aligned, float};

/// For each spawn point: this many runs of a second each, in random directions.
const RUNS: usize = 20;

#[derive(Debug, Default, PartialEq)]
struct Faults {
    /// Frames with the camera in a brush.
    tour_in_walls: usize,
    walk_in_walls: usize,
    /// Spawn points from which a walker got nowhere.
    stuck: usize,
}

fn is_in_wall(scene: &Scene, eye: Vec3) -> bool {
    let holds = |brush: &Brush| brush.planes.iter().all(|plane| plane.height_of(eye) < 0.0);
    scene.play.brushes.iter().any(holds)
}

fn examine(game: &[PathBuf], map: &str) -> Faults {
    let scene = quake::import(game, Some(map), false).unwrap();
    let start = Instant::now();
    let bytes = aligned(&play::encode(&scene, Options::for_chip(Chip::Rp2040).budget).unwrap());
    let (play, bake_seconds) = (Play::parse(bytes).unwrap(), start.elapsed().as_secs_f32());
    let mut tour = Tour::new(play.tour);
    let tour_seconds: f32 = tour.duration().to_num();
    let mut found = Faults::default();
    for _ in 0..(tour_seconds * 15.0) as usize {
        let eye = float(tour.advance(Seconds::ONE / 15).unwrap().eye);
        found.tour_in_walls += usize::from(is_in_wall(&scene, eye));
    }

    let mut random = 1_u32;
    for spawn in scene.play.spawns.iter().chain([&scene.start]) {
        let mut body = Body::at(Into::into(spawn.eye.to_array().map(Length::from_num)));
        body.feet = body.feet - Body::EYE;
        let mut farthest = 0.0_f32;
        'walk: for _ in 0..RUNS {
            random = random.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            let intent =
                Intent { heading: Some(Angle((random >> 16) as u16)), jump: random >> 8 & 3 == 0 };
            for _ in 0..20 {
                if body.advance(&play.world, intent, Ratio::ONE / 20) == Some(Event::Lost) {
                    break 'walk;
                }
                farthest = farthest.max(float(body.feet + Body::EYE).distance(spawn.eye));
            }
            found.walk_in_walls += usize::from(is_in_wall(&scene, float(body.feet + Body::EYE)));
        }
        found.stuck += usize::from(farthest < 60.0);
    }
    let (size, cuts) =
        (bytes.len() / 1024, play.tour.iter().filter(|it| it.seconds() == 0).count());
    println!(
        "{map}: {size} KiB in {bake_seconds:.1} s, tour of {tour_seconds:.0} s with {cuts} cuts, {found:?}"
    );
    found
}

fn check<'a>(game: &[PathBuf], maps: impl IntoIterator<Item = &'a str>) {
    let is_faulty = |map: &&str| examine(game, map) != Faults::default();
    assert_eq!(maps.into_iter().filter(is_faulty).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn some_maps_can_be_walked_and_toured() {
    let Some(game) = crate::common::openarena() else { return };
    check(&game, ["oa_dm1", "oa_dm5", "wrackdm17"]);
}

#[test]
#[ignore = "takes minutes"]
fn every_map_can_be_walked_and_toured() {
    let Some(game) = crate::common::openarena() else { return };
    check(&game, quake::map_names(&game).unwrap().iter().map(String::as_str));
}
