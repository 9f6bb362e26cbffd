//! The room: five textured walls that fill the screen, drawn as plain triangles.

use anyhow::{Context, Result};
use glam::Vec3;
use luxel_bench::{Entrant, Input, MESH, Vertex, noise};
use luxel_texture::{Format, Size, Texture};
use zerocopy::FromZeros;

use super::figures::{Figure, Findings};
use super::program::{BenchProgram, Timing, on_host};
use super::reference::{self, TEXTURE_SIDE};
use super::techniques::bricks;

/// The rooms that are timed, and the quads along each side of their walls.
pub const ROOMS: [(&str, u16); 2] = [("room_fill", 1), ("room_geometry", 14)];

/// A model with its texture.
pub struct Room {
    pub input: Box<Input>,
    pub texels: Vec<u16>,
}

impl Room {
    pub fn new(quads: u16, texel: fn(u16, u16) -> u16) -> Self {
        const SIDE: u16 = TEXTURE_SIDE as u16;
        let texels: Vec<_> = (0..SIDE * SIDE).map(|at| texel(at % SIDE, at / SIDE)).collect();
        let mut room = Self { input: Box::new(Input::new_zeroed()), texels };
        let texture = Texture::from_rgb565(Size::nearest(SIDE.into(), SIDE.into()), &room.texels);
        room.input.image.set(&texture.expect("the size is that of the texels"));

        let (x, y, z) = (Vec3::X * 3.99, Vec3::Y * 2.99, Vec3::Z * 4.0);
        // Each wall's centre, and half of each of its sides.
        let middle = -2.0 * z;
        let walls = [
            [middle - x, -z, y],
            [middle + x, z, y],
            [middle - y, x, -z],
            [middle + y, x, z],
            [middle - z, x, y],
        ];
        walls.into_iter().for_each(|wall| room.add_wall(wall, quads));
        room
    }

    fn add_wall(&mut self, [centre, right, up]: [Vec3; 3], quads: u16) {
        let grid = |side: u16| (0..side).flat_map(move |y| (0..side).map(move |x| [x, y]));
        let corner = |place: [u16; 2]| {
            let [u, v] = place.map(|steps| 2.0 * f32::from(steps) / f32::from(quads));
            vertex(centre + right * (u - 1.0) + up * (v - 1.0), [u, v])
        };
        let quad = |[x, y]: [u16; 2]| {
            let (low, high) = (y * (quads + 1) + x, (y + 1) * (quads + 1) + x);
            [[low, low + 1, high + 1], [low, high + 1, high]]
        };
        let vertices: Vec<_> = grid(quads + 1).map(corner).collect();
        self.input.model.add(&vertices, &grid(quads).flat_map(quad).collect::<Vec<_>>());
    }

    /// Adds three triangles that pass through each other and through the walls.
    pub fn with_crossing_triangles(mut self) -> Self {
        let triangles = [
            [[-3.0, -2.0, -5.0], [3.5, -1.0, -10.0], [-1.0, 2.5, -7.0]],
            [[-3.5, -1.5, -10.0], [3.0, -2.0, -5.5], [1.0, 2.0, -6.0]],
            [[-2.0, -4.5, -6.0], [6.0, 0.5, -8.0], [-2.5, 1.5, -13.0]],
        ];
        for corners in triangles {
            let uvs = [[0.0, 0.0], [1.0, 0.0], [0.5, 1.0]];
            let vertices = [0, 1, 2].map(|index| vertex(corners[index].into(), uvs[index]));
            self.input.model.add(&vertices, &[[0, 1, 2]]);
        }
        self
    }

    /// Gives each channel its own light.
    fn with_coloured_light(self) -> Self {
        self.rebuilt(|vertices, _| {
            for Vertex { light: [red, _, blue], .. } in vertices {
                (*red, *blue) = (red.sqrt(), *blue * *blue);
            }
        })
    }

    /// Makes the walls reach past the screen's edges, and draws the last triangles first so that
    /// they hide parts of the rest.
    fn widened_and_reversed(self) -> Self {
        self.rebuilt(|vertices, triangles| {
            for Vertex { position: [x, y, _], .. } in vertices {
                (*x, *y) = (*x * 1.25, *y * 1.25);
            }
            triangles.reverse();
        })
    }

    fn rebuilt(mut self, change: impl FnOnce(&mut [Vertex], &mut [[u16; 3]])) -> Self {
        let model = &mut self.input.model;
        let (mut vertices, mut triangles) = (model.vertices().to_vec(), model.triangles().to_vec());
        change(&mut vertices, &mut triangles);
        model.zero();
        model.add(&vertices, &triangles);
        self
    }

    /// Draws it on the chip, and checks the frame against the host's.
    fn run(&self, name: &str, program: &BenchProgram, findings: &mut Findings) -> Result<Timing> {
        let timing = program.run(&MESH, Entrant::Luxel, &self.input)?;
        let timing = timing.context("the program cannot draw a mesh")?;
        if timing.output != on_host(&MESH, &self.input) {
            findings.faults.push(format!("{name}: the chip's pixels are not the host's"));
        }
        findings.add_frame(name, &timing.output);
        Ok(timing)
    }

    /// The same, and against the floating-point one too.
    fn draw(&self, name: &str, program: &BenchProgram, findings: &mut Findings) -> Result<Timing> {
        let timing = self.run(name, program, findings)?;
        let wrong = reference::wrong_pixels(&self.input.model, &self.texels, &timing.output);
        if let Some(first) = wrong.first() {
            findings.faults.push(format!(
                "{name}: {} pixels disagree with the floating-point rendering, from {first:?} on",
                wrong.len()
            ));
        }
        Ok(timing)
    }
}

fn vertex(position: Vec3, uv: [f32; 2]) -> Vertex {
    let light = 0.1 + 0.9 * (-position.normalize()).dot(Vec3::new(0.48, 0.36, 0.8)).max(0.0);
    Vertex { position: position.into(), uv, light: [light; 3] }
}

pub fn pattern(x: u16, y: u16) -> u16 {
    let k = x ^ y;
    (16 + k / 4) << 11 | (32 + k / 2) << 5 | if k & 8 != 0 { 31 } else { 8 }
}

/// Unlike the pattern's, these texels can be told from their neighbours.
pub fn speckles(x: u16, y: u16) -> u16 {
    noise(usize::from(y << 8 | x)) as u16
}

/// Times one of [`ROOMS`], and then checks it with harder textures and with crossing triangles.
pub fn measure(
    (name, quads): (&str, u16),
    program: &BenchProgram,
    with_rivals: bool,
    findings: &mut Findings,
) -> Result<()> {
    let room = Room::new(quads, pattern);
    let timing = room.draw(name, program, findings)?;
    let mut figure = Figure::new(name, timing.cycles_per_unit, "cycles a pixel");
    figure.code_bytes = Some(program.code_bytes(&timing));
    if let Some(peer) = MESH.peer.filter(|_| with_rivals)
        && let Some(theirs) = program.run(&MESH, Entrant::Peer, &room.input)?
    {
        figure.rivals.push((peer, theirs.cycles_per_unit));
        findings.add_frame(format!("{name}_{peer}"), &theirs.output);
    }
    let kibibytes = f64::from(timing.working_bytes) / 1024.0;
    findings.figures.extend([figure, Figure::new(format!("{name}_ram"), kibibytes, "KiB")]);
    program.add_profile(name, timing.profile, findings);

    let crossed = Room::new(quads, speckles).with_crossing_triangles();
    crossed.draw(&format!("{name}_crossed"), program, findings)?;

    let coloured = format!("{name}_coloured");
    let timing = room.with_coloured_light().draw(&coloured, program, findings)?;
    findings.figures.push(Figure::new(coloured, timing.cycles_per_unit, "cycles a pixel"));
    compare_loops((name, quads), program, findings)
}

/// Compares the chip with the host in each loop that can draw it: for two formats with their mip
/// levels, in grey and in coloured light.
fn compare_loops(
    (name, quads): (&str, u16),
    program: &BenchProgram,
    findings: &mut Findings,
) -> Result<()> {
    for format in [Format::Rgb565, Format::Palette64] {
        let mut room = Room::new(quads, pattern).with_crossing_triangles().widened_and_reversed();
        room.input.image = bricks(format)?.image;
        room.run(&format!("{name}_{format}"), program, findings)?;
        room.with_coloured_light().run(&format!("{name}_{format}_coloured"), program, findings)?;
    }
    Ok(())
}
