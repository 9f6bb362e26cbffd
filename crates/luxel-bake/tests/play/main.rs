//! The baked play section, with the board's own code moving through it.

#[path = "../common/mod.rs"]
mod common;
mod maps;
mod objects;
mod tour;
mod walking;

use luxel_bake::scene::{Brush, EYE_HEIGHT, Scene, Vec3, Viewpoint};
use luxel_bake::{Options, compile};
use luxel_math::{Length, Point, Seconds};
use luxel_pack::{Chip, Pack};
use luxel_render::{Scan, Screen};
use luxel_walk::{App, Input, Mode, Snapshot};
use zerocopy::IntoBytes;

/// A level whose floor is at zero and reaches 512 units each way. It starts in the middle.
fn yard(brushes: impl IntoIterator<Item = Brush>) -> Scene {
    let mut scene = Scene::default();
    scene.play.brushes.push(block([-512, -512, -16], [512, 512, 0]));
    scene.play.brushes.extend(brushes);
    scene.start = standing(0.0, 0.0, 0.0);
    scene
}

fn block(min: [i16; 3], max: [i16; 3]) -> Brush {
    Brush::cuboid(min.map(f32::from).into(), max.map(f32::from).into())
}

fn standing(x: f32, y: f32, yaw: f32) -> Viewpoint {
    Viewpoint { eye: Vec3::new(x, y, EYE_HEIGHT), yaw, pitch: 0.0 }
}

fn float(point: Point) -> Vec3 {
    point.to_array().map(Length::to_num).into()
}

/// A copy that is aligned as a pack must be, and lasts.
fn aligned(bytes: &[u8]) -> &'static [u8] {
    let words = vec![0_u32; bytes.len().div_ceil(4)].leak();
    let copy = &mut words.as_mut_bytes()[..bytes.len()];
    copy.copy_from_slice(bytes);
    copy
}

struct Visit {
    pack: Pack<'static>,
    app: App<'static>,
    frame_rate: u32,
}

impl Visit {
    fn new(scene: &Scene, mode: Mode) -> Self {
        let baked = compile(scene, &Options::for_chip(Chip::Rp2040), &|_| {}).unwrap();
        let pack = Pack::open(aligned(&baked.pack)).unwrap();
        let mut app = App::new(pack, Screen { width: 320, height: 240, scan: Scan::Rows });
        app.set_mode(mode);
        Self { pack, app, frame_rate: 30 }
    }

    fn step(&mut self, input: Input) -> Snapshot {
        self.app.step(input, Seconds::ONE / self.frame_rate)
    }

    /// Where the feet are after each frame, going by the eye.
    fn hold(&mut self, input: Input, seconds: f32) -> Vec<Vec3> {
        let frames = (seconds * self.frame_rate as f32) as usize;
        (0..frames)
            .map(|_| float(self.step(input).frame().camera.eye) - Vec3::Z * EYE_HEIGHT)
            .collect()
    }

    fn feet(&self) -> Vec3 {
        float(self.app.camera().eye) - Vec3::Z * EYE_HEIGHT
    }

    #[track_caller]
    fn assert_at(&self, feet: [f32; 3], tolerance: f32) {
        assert!(self.feet().abs_diff_eq(feet.into(), tolerance), "{} is not {feet:?}", self.feet());
    }
}
