//! Measures time and memory. Run these alone, with `--ignored --nocapture --test-threads=1`.

use std::fmt;

use cpu_time::ProcessTime;
use glam::Vec3;
use luxel_bake::quake::limits::{MAX_ENTITY_BYTES, MAX_SCRIPT_BYTES};

use crate::MEMORY;
use crate::game::{Baked, Game};
use crate::limits::{EXCESSES, LARGE_EXCESSES};
use crate::map::{Face, Map, WALL, image_file};

#[derive(Clone, Copy)]
pub struct Cost {
    /// Of all threads together, so that it hardly depends on the cores or on what else they run.
    pub seconds: f32,
    /// The peak of the heap.
    pub mebibytes: f32,
}

impl Cost {
    pub fn of<T>(work: impl FnOnce() -> T) -> (Self, T) {
        MEMORY.reset_peak_usage();
        let start = ProcessTime::now();
        let result = work();
        (
            Self { seconds: start.elapsed().as_secs_f32(), mebibytes: MEMORY.peak_usage_as_mb() },
            result,
        )
    }
}

impl fmt::Display for Cost {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{:5.2} CPU s {:4.0} MiB", self.seconds, self.mebibytes)
    }
}

#[test]
#[ignore = "a benchmark"]
fn refusals_take_at_most_two_seconds_and_a_gibibyte() {
    for (reason, game) in EXCESSES.iter().chain(LARGE_EXCESSES) {
        let game = game();
        let (cost, ()) = Cost::of(|| game.assert_refused(reason));
        println!("{cost}  {reason}");
        assert!(cost.seconds < 2.0 && cost.mebibytes < 1024.0);
    }
}

#[test]
#[ignore = "a benchmark"]
fn the_longest_texts_take_at_most_a_gibibyte() {
    let fill = |start: &str, unit: &str, bytes: usize| {
        format!("{start}{}", unit.repeat((bytes - 1 - start.len()) / unit.len()))
    };
    let script = |start: &str, unit| {
        let game = Game::with(&Map::wall());
        game.write("scripts/a.shader", fill(start, unit, MAX_SCRIPT_BYTES));
        game
    };
    let entities = fill("", "{a}", MAX_ENTITY_BYTES).into();
    let games = [
        ("blocks after one long name", script(&"a".repeat(MAX_SCRIPT_BYTES / 2), "{}")),
        ("stages of one shader", script(&format!("{WALL} {{"), "{map a}")),
        ("entities", Game::with(&Map { entities, ..Map::wall() })),
    ];
    for (what, game) in games {
        let (cost, _) = Cost::of(|| game.scene());
        println!("{cost}  {what}");
        assert!(cost.mebibytes < 1024.0);
    }
}

/// Streets of blocks. At `scale` 1 they have the 9,000 triangles, 14 lightmaps and 4 million texels
/// of a usual map.
fn town(scale: usize) -> Game {
    let (blocks, pages, images) = (900 * scale, 14 * scale, 60 * scale);
    let mut map = Map { lightmaps: (0..pages).map(|n| [40 + n as u8; 3]).collect(), ..Map::wall() };
    let side = blocks.isqrt();
    for index in 0..blocks {
        let min =
            Vec3::new((index % side) as f32 * 160.0, (index / side) as f32 * 160.0, -80.0) + 32.0;
        let [x, y, z] = [Vec3::X * 64.0, Vec3::Y * 64.0, Vec3::Z * (32 + index % 90) as f32];
        let top = min + z;
        let frames =
            [[top, x, -z], [top + x, y, -z], [top + x + y, -x, -z], [top + y, -y, -z], [top, y, x]];
        let lightmap = (index % pages) as i32;
        let face = |frame| Face { lightmap, ..Face::new(&(index % images).to_string(), frame) };
        map.faces().extend(frames.map(face));
        map.models[0].brushes.push([min, top + x + y]);
    }
    let far = Vec3::new(160.0, 160.0, 0.0) * side as f32;
    map.models[0].brushes.push([Vec3::splat(-64.0), far.with_z(-48.0)]);
    let game = Game::with(&map);
    for number in 0..images as u32 {
        let colour = |x: u32, y: u32| [(x * number) as u8, (x ^ y) as u8, (y + number) as u8, 255];
        game.write(&format!("{number}.tga"), image_file("a.tga", [256, 256], colour));
    }
    game
}

#[test]
#[ignore = "a benchmark"]
fn ten_times_the_map_takes_about_ten_times_as_much() {
    let [usual, large] = [1, 10].map(|scale| {
        let game = town(scale);
        let (cost, _) = Cost::of(|| Baked::within(&game.scene(), 16 << 20));
        println!("{cost}  at {scale} times a usual map");
        cost
    });
    assert!(large.seconds < 15.0 * usual.seconds && large.mebibytes < 12.0 * usual.mebibytes);
}
