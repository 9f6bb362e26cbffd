//! Writes two packs of a maze. The second keeps the red square's visible set wherever the camera
//! goes, so that the set can be looked at from outside.

use anyhow::{Context, Result, bail};
use glam::IVec2;
use luxel_bake::scene::*;
use luxel_bake::{Chip, Options, compile, visibility};

const PLAN: [&str; 11] = [
    "###############",
    "#...#.....#...#",
    "#.#.#.###.#.#.#",
    "#.#...#...#.#.#",
    "#.#####.###.#.#",
    "#.#...#.....#.#",
    "#.#.#.#######.#",
    "#...#.#...#...#",
    "#####.#.#.#.###",
    "#@......#.....#",
    "###############",
];
/// The side of a square of the plan.
const SIDE: f32 = 256.0;

fn main() -> Result<()> {
    let paths: Vec<_> = std::env::args_os().skip(1).collect();
    let [whole, part] = &paths[..] else { bail!("name the two packs to write") };
    let write = |path, scene: &Scene| {
        let baked = compile(scene, &Options::for_chip(Chip::Rp2040), &|_| {})?;
        Ok(std::fs::write(path, baked.pack)?)
    };
    let mut scene = maze();
    write(whole, &scene)?;
    let sets = visibility::find(&scene).context("the maze has no walls")?;
    scene.visibility = Some(locked(sets, scene.start.eye)?);
    write(part, &scene)
}

/// Every cluster sees what the one at `eye` does, and so does all that is outside the level.
fn locked(Visibility { mut nodes, rows }: Visibility, eye: Vec3) -> Result<Visibility> {
    let mut branch = Branch::Split(0);
    while let Branch::Split(index) = branch {
        branch = nodes[index].sides[usize::from(nodes[index].plane.height_of(eye) < 0.0)];
    }
    let Branch::Cluster(cluster) = branch else { bail!("the place is in a wall") };
    let sides = nodes.iter_mut().flat_map(|split| &mut split.sides);
    sides.filter(|it| **it == Branch::Solid).for_each(|it| *it = Branch::Cluster(rows.len()));
    Ok(Visibility { nodes, rows: vec![[&rows[cluster][..], &[0]].concat(); rows.len() + 1] })
}

/// Centred on the origin. Its walls face inwards, so from above it is seen through its ceiling.
fn maze() -> Scene {
    let pixels = image::RgbaImage::from_pixel(1, 1, [255; 4].into());
    let stage = Stage { light: StageLight::Vertex, ..Stage::new(ImageId(0)) };
    let mut scene = Scene {
        images: vec![Image { pixels, ..Image::default() }],
        materials: vec![Material { stages: vec![stage], ..Material::default() }],
        ..Scene::default()
    };
    let size = IVec2::new(PLAN[0].len() as i32, PLAN.len() as i32);
    let mark = |at: IVec2| PLAN[(size.y - 1 - at.y) as usize].as_bytes()[at.x as usize];
    let squares = (0..size.y).flat_map(|y| (0..size.x).map(move |x| IVec2::new(x, y)));
    for square in squares.filter(|&square| mark(square) != b'#') {
        let centre = (square - size / 2).as_vec2().extend(0.0) * SIDE;
        let is_start = mark(square) == b'@';
        if is_start {
            scene.start.eye = centre;
        }
        let floor = if is_start { Vec3::X } else { Vec3::new(0.85, 0.8, 0.7) };
        for normal in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
            if normal.z != 0.0 || mark(square - normal.truncate().as_ivec2()) == b'#' {
                let colour = if normal == Vec3::Z { floor } else { Vec3::new(0.3, 0.4, 0.6) };
                scene.surfaces.push(side_of(centre, normal, colour));
            }
        }
    }
    scene
}

/// The side of a square's cube that faces `normal`, inwards.
fn side_of(centre: Vec3, normal: Vec3, colour: Vec3) -> Surface {
    let (across, up) = normal.any_orthonormal_pair();
    let vertices = [-across - up, across - up, across + up, up - across].map(|corner| {
        let position = centre + (corner - normal) * SIDE / 2.0;
        Vertex { position, normal, colour, ..Vertex::default() }
    });
    let shape = Shape::Triangles(vec![[0, 1, 2], [0, 2, 3]]);
    Surface { vertices: vertices.into(), shape, ..Surface::default() }
}
