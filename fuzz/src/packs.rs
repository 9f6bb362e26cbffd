//! Packs that pass the checksum, whatever else is wrong with them.

use luxel_bake::scene::{LightLayer, Model, Mover, Scene, Surface, Vec3, Wave};
use luxel_bake::{Options, compile};
use luxel_lightmap::{Light, PointLight};
use luxel_math::{Angle, Length, Point, Seconds};
use luxel_pack::{Camera, Chip, Header, Pack};
use luxel_render::{Frame, Object, Renderer, Scan, Screen, Shape, band_lines};
use luxel_texture::Format;
use luxel_walk::{App, Input, Mode, Switch};
use zerocopy::{FromBytes, Immutable, IntoBytes};

use crate::{quake, sample};

/// What comes before the pack in an input of the renderer. Zeros are the pack's start.
#[derive(Default, FromBytes, IntoBytes, Immutable)]
#[repr(C)]
struct View {
    eye: [i32; 3],
    light: [i32; 3],
    object: [i32; 3],
    light_radius: i32,
    time: u32,
    angles: [u16; 4],
    size: [u8; 2],
    is_by_rows: u16,
    /// How far each of the menu's switches is turned.
    switches: [i8; 8],
}

pub fn aligned(bytes: &[u8]) -> Vec<u32> {
    let mut words = vec![0_u32; bytes.len().div_ceil(4)];
    words.as_mut_bytes()[..bytes.len()].copy_from_slice(bytes);
    words
}

/// Opens a pack as if its checksum had been worked out again.
fn open(words: &[u32]) -> Option<Pack<'_>> {
    let (header, _) = Header::ref_from_prefix(words.as_bytes()).ok()?;
    Pack::open_with(words.as_bytes(), |_| header.checksum).ok()
}

pub fn draw(pack: &Pack, frame: &Frame) {
    let (length, lines) = (frame.screen.line_length(), band_lines(Chip::Rp2040));
    let mut memory = vec![0; Renderer::words_needed(length, lines)];
    let mut renderer = Renderer::new(&mut memory, length, lines).expect("the size is allowed");
    let mut pixels = vec![0; usize::from(length) * usize::from(lines)];
    for first in (0..frame.screen.lines()).step_by(lines.into()) {
        renderer.draw_band(pack, frame, first, &mut pixels);
    }
}

/// The sample map, with what only other importers make too.
fn scene() -> Scene {
    let scene = quake::import(&sample::map().bytes(), sample::SCRIPT.as_bytes());
    let mut scene = scene.expect("the sample is sound");
    scene.atmosphere = scene.fogs.first().map(|volume| volume.fog);
    scene.styles.push(Wave { base: 0.5, amplitude: 0.5, rate: 1.0, ..Wave::default() });
    let page = &mut scene.lightmaps[0];
    page.layers.push(LightLayer { style: 0, luxels: page.luxels.clone() });
    let mut surface = scene.surfaces[0].clone();
    surface.vertices.iter_mut().for_each(|vertex| vertex.position /= 8.0);
    scene.models.push(Model { surfaces: vec![Surface { lightmap: None, ..surface }] });
    let path = vec![Vec3::X * 32.0, Vec3::splat(48.0)];
    scene.play.movers.push(Mover { model: 0, path, seconds: 2.0, spin: 90.0 });
    scene.play.shot_model = Some(0);
    scene
}

/// A pack that is mostly solids, triggers and a tour.
pub fn seeds_to_walk() -> Vec<Vec<u8>> {
    let Scene { play, start, materials, images, models, .. } = scene();
    let scene = Scene { play, start, materials, images, models, ..Scene::default() };
    vec![compile(&scene, &Options::for_chip(Chip::Rp2040), &|_| {}).expect("it is small").pack]
}

/// A pack for each texture format, and for the chips in turn.
fn seeds() -> Vec<Vec<u8>> {
    let scene = scene();
    let bake = |(format, chip)| {
        let options = Options { texture_format: Some(format), ..Options::for_chip(chip) };
        compile(&scene, &options, &|_| {}).expect("it is small").pack
    };
    Format::ALL.into_iter().zip(Chip::ALL.into_iter().cycle()).map(bake).collect()
}

pub fn open_and_walk(input: &[u8]) -> bool {
    let words = aligned(input);
    let is_intact = Pack::open_words(&words).is_ok();
    let Some(pack) = open(&words) else {
        assert!(!is_intact, "a pack is refused only when its checksum is not asked about");
        return false;
    };
    let mut app = App::new(pack, Screen { width: 320, height: 240, scan: Scan::Rows });
    for mode in [Mode::Tour, Mode::Walk, Mode::Fly] {
        app.set_mode(mode);
        let moves = i8::from(mode != Mode::Tour);
        let input = Input { forward: moves, turn: moves, fire: moves != 0, ..Input::default() };
        for _ in 0..8 {
            app.step(input, Seconds::ONE / 8);
        }
    }
    true
}

pub fn seeds_with_views() -> Vec<Vec<u8>> {
    let lit = View { light_radius: Length::from_num(200).to_bits(), ..View::default() };
    seeds().into_iter().map(|pack| [lit.as_bytes(), &pack].concat()).collect()
}

pub fn draw_view(input: &[u8]) -> bool {
    let Ok((view, bytes)) = View::read_from_prefix(input) else { return false };
    let words = aligned(bytes);
    let Some(pack) = open(&words) else { return false };
    let point = |bits: [i32; 3]| Point::from(bits.map(Length::from_bits));
    let [yaw, pitch, object_yaw, object_pitch] = view.angles.map(Angle);
    let [width, height] = [(view.size[0], 63), (view.size[1], 47)]
        .map(|(change, usual)| u16::from(change ^ usual) + 1);
    let screen = Screen {
        width,
        height,
        scan: if view.is_by_rows == 0 { Scan::Columns } else { Scan::Rows },
    };
    let radius = Length::from_bits(view.light_radius);
    let lights = [PointLight { position: point(view.light), radius, colour: Light::NEUTRAL }];
    let objects = [Object {
        shape: Shape::Model(0),
        position: point(view.object),
        yaw: object_yaw,
        pitch: object_pitch,
    }];
    let mut app = App::new(pack, screen);
    Switch::ALL.into_iter().zip(view.switches).for_each(|(switch, steps)| app.turn(switch, steps));
    let frame = Frame {
        settings: *app.settings_mut(),
        time: Seconds::from_bits(view.time),
        lights: &lights,
        objects: &objects,
        ..Frame::new(screen, Camera { eye: point(view.eye), yaw, pitch })
    };
    draw(&pack, &frame);
    true
}
