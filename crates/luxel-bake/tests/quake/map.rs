//! Writes IBSP 46 files as a map compiler would. The fuzzer's seeds are made with it too.

use std::io::Cursor;

use glam::{Vec2, Vec3};
use image::{DynamicImage, ImageFormat, RgbaImage};

/// The shader of the wall that the start faces.
pub const WALL: &str = "textures/test/wall";
/// A lightmap byte that shows a texel as it is.
pub const FULL_LIGHT: u8 = 64;

#[derive(Clone)]
pub struct Face {
    pub shader: String,
    /// The top left corner, and the ways from it to the top right and the bottom left.
    pub frame: [Vec3; 3],
    /// The texture coordinates of the top left and the bottom right corner.
    pub uv: [Vec2; 2],
    pub colour: [u8; 4],
    pub lightmap: i32,
    pub fog: i32,
    /// Makes it a patch whose middle control point is this far in front.
    pub bulge: Option<f32>,
}

impl Face {
    /// A square that fills the view from the origin along X, `distance` away.
    pub fn across(shader: &str, distance: f32) -> Self {
        let corner = Vec3::splat(distance);
        Self::new(shader, [corner, Vec3::Y * -2.0 * distance, Vec3::Z * -2.0 * distance])
    }

    pub fn new(shader: &str, frame: [Vec3; 3]) -> Self {
        let (uv, colour) = ([Vec2::ZERO, Vec2::ONE], [FULL_LIGHT, FULL_LIGHT, FULL_LIGHT, 255]);
        Self { shader: shader.into(), frame, uv, colour, lightmap: 0, fog: -1, bulge: None }
    }
}

#[derive(Clone, Default)]
pub struct Model {
    pub faces: Vec<Face>,
    /// The lowest and the highest corner of each.
    pub brushes: Vec<[Vec3; 2]>,
}

#[derive(Clone)]
pub struct Map {
    pub entities: Vec<u8>,
    /// The world, then the brush entities.
    pub models: Vec<Model>,
    /// The one colour of each page.
    pub lightmaps: Vec<[u8; 3]>,
    /// Ambient light, directed light and its direction, at each point of the grid.
    pub light_grid: Vec<[u8; 8]>,
    /// Each one's shader, and the brush whose top is its surface.
    pub fogs: Vec<(String, i32)>,
    /// For the clusters at positive and at negative X, a bit for each that it sees.
    pub visibility: Option<[u8; 2]>,
}

/// The parts of a file, which a test may damage.
pub struct Lumps(pub [Vec<u8>; 17]);

impl Map {
    /// A lit wall, and a start at the origin that faces it.
    pub fn wall() -> Self {
        let entities = "{\n\"classname\" \"worldspawn\"\n}\n\
            {\n\"classname\" \"info_player_deathmatch\"\n\"origin\" \"0 0 -35\"\n}\n";
        Self {
            entities: entities.into(),
            models: vec![Model { faces: vec![Face::across(WALL, 128.0)], brushes: Vec::new() }],
            lightmaps: vec![[FULL_LIGHT; 3]],
            light_grid: Vec::new(),
            fogs: Vec::new(),
            visibility: Some([0b11, 0b11]),
        }
    }

    pub fn faces(&mut self) -> &mut Vec<Face> {
        &mut self.models[0].faces
    }

    pub fn add_entity(&mut self, pairs: &[(&str, &str)]) {
        let lines = pairs.iter().map(|(key, value)| format!("\"{key}\" \"{value}\"\n"));
        self.entities.extend(format!("{{\n{}}}\n", lines.collect::<String>()).bytes());
    }

    pub fn bytes(&self) -> Vec<u8> {
        self.lumps().bytes()
    }

    pub fn lumps(&self) -> Lumps {
        let mut lumps = Lumps(Default::default());
        lumps.0[Lumps::ENTITIES] = [&self.entities[..], &[0]].concat();
        let mut shaders = vec![WALL];
        lumps.floats(Lumps::PLANES, [1.0, 0.0, 0.0, 0.0]);
        lumps.integers(Lumps::NODES, [0, -1, -2, 0, 0, 0, 0, 0, 0]);
        for (cluster, left) in [(0, 0), (1, -128)] {
            let bounds = [left, -128, -128, left + 128, 128, 128];
            lumps.integers(Lumps::LEAVES, [&[cluster, 0], &bounds[..], &[0; 4]].concat());
        }
        for Model { faces, brushes } in &self.models {
            let corners = faces
                .iter()
                .flat_map(|Face { frame: [at, right, down], .. }| [*at, *at + *right + *down]);
            let corners = corners.chain(brushes.iter().flatten().copied());
            let min = corners.clone().fold(Vec3::MAX, Vec3::min).to_array();
            lumps.floats(Lumps::MODELS, min);
            lumps.floats(Lumps::MODELS, corners.fold(Vec3::MIN, Vec3::max).to_array());
            let firsts = [lumps.count(Lumps::FACES, 104), lumps.count(Lumps::BRUSHES, 12)];
            let runs = [firsts[0], faces.len() as i32, firsts[1], brushes.len() as i32];
            lumps.integers(Lumps::MODELS, runs);
            for face in faces {
                let shader = shaders.iter().position(|&name| name == face.shader);
                lumps.face(face, shader.unwrap_or(shaders.len()) as i32);
                shaders.extend(shader.is_none().then_some(face.shader.as_str()));
            }
            brushes.iter().for_each(|&corners| lumps.brush(corners));
        }
        for name in shaders {
            const SOLID: i32 = 1;
            lumps.named(Lumps::SHADERS, name, [0, SOLID]);
        }
        for (shader, brush) in &self.fogs {
            const TOP: i32 = 5;
            lumps.named(Lumps::FOGS, shader, [*brush, if *brush < 0 { -1 } else { TOP }]);
        }
        lumps.0[Lumps::LIGHTMAPS] =
            self.lightmaps.iter().flat_map(|colour| colour.repeat(128 * 128)).collect();
        lumps.0[Lumps::LIGHT_GRID] = self.light_grid.concat();
        if let Some(rows) = self.visibility {
            lumps.integers(Lumps::VISIBILITY, [2, 1]);
            lumps.0[Lumps::VISIBILITY].extend(rows);
        }
        lumps
    }
}

impl Lumps {
    pub const ENTITIES: usize = 0;
    pub const SHADERS: usize = 1;
    pub const PLANES: usize = 2;
    pub const NODES: usize = 3;
    pub const LEAVES: usize = 4;
    pub const MODELS: usize = 7;
    pub const BRUSHES: usize = 8;
    pub const BRUSH_SIDES: usize = 9;
    pub const VERTICES: usize = 10;
    pub const INDICES: usize = 11;
    pub const FOGS: usize = 12;
    pub const FACES: usize = 13;
    pub const LIGHTMAPS: usize = 14;
    pub const LIGHT_GRID: usize = 15;
    pub const VISIBILITY: usize = 16;

    pub fn bytes(&self) -> Vec<u8> {
        let mut file = [*b"IBSP", 46_i32.to_le_bytes()].concat();
        let mut start = 8 + 8 * self.0.len();
        for lump in &self.0 {
            file.extend([start, lump.len()].into_iter().flat_map(|n| (n as i32).to_le_bytes()));
            start += lump.len().next_multiple_of(4);
        }
        for lump in &self.0 {
            file.extend(lump);
            file.resize(file.len().next_multiple_of(4), 0);
        }
        file
    }

    pub fn integers(&mut self, lump: usize, values: impl IntoIterator<Item = i32>) {
        self.0[lump].extend(values.into_iter().flat_map(i32::to_le_bytes));
    }

    fn floats(&mut self, lump: usize, values: impl IntoIterator<Item = f32>) {
        self.0[lump].extend(values.into_iter().flat_map(f32::to_le_bytes));
    }

    fn count(&self, lump: usize, record_bytes: usize) -> i32 {
        (self.0[lump].len() / record_bytes) as i32
    }

    fn named(&mut self, lump: usize, name: &str, values: [i32; 2]) {
        self.0[lump].extend(name.bytes().chain(std::iter::repeat(0)).take(64));
        self.integers(lump, values);
    }

    fn face(&mut self, face: &Face, shader: i32) {
        let ([corner, right, down], [first, last]) = (face.frame, face.uv);
        let normal = down.cross(right).normalize_or_zero();
        let (kind, side, indices) = match face.bulge {
            Some(_) => (2, 3, &[][..]),
            None => (1, 2, &[0, 1, 3, 0, 3, 2][..]),
        };
        let runs = [self.count(Self::VERTICES, 44), side * side, self.count(Self::INDICES, 4)];
        self.integers(Self::FACES, [[shader, face.fog, kind], runs].concat());
        self.integers(Self::FACES, [indices.len() as i32, face.lightmap]);
        self.integers(Self::FACES, [0; 13]);
        self.floats(Self::FACES, normal.to_array());
        self.integers(Self::FACES, [side; 2]);
        self.integers(Self::INDICES, indices.iter().copied());
        for index in 0..side * side {
            let mut place = Vec2::new((index % side) as f32, (index / side) as f32);
            place /= (side - 1) as f32;
            // A patch's rows go up.
            place.y = if face.bulge.is_some() { 1.0 - place.y } else { place.y };
            let bulge = face.bulge.filter(|_| index == 4).unwrap_or(0.0);
            let position = corner + right * place.x + down * place.y + normal * bulge;
            self.floats(Self::VERTICES, position.to_array());
            self.floats(Self::VERTICES, (first + (last - first) * place).to_array());
            self.floats(Self::VERTICES, ((place * 8.0 + 0.5) / 128.0).to_array());
            self.floats(Self::VERTICES, normal.to_array());
            self.0[Self::VERTICES].extend(face.colour);
        }
    }

    fn brush(&mut self, [min, max]: [Vec3; 2]) {
        self.integers(Self::BRUSHES, [self.count(Self::BRUSH_SIDES, 8), 6, 0]);
        for (normal, corner) in Vec3::AXES.into_iter().flat_map(|way| [(-way, min), (way, max)]) {
            self.integers(Self::BRUSH_SIDES, [self.count(Self::PLANES, 16), 0]);
            self.floats(Self::PLANES, normal.extend(normal.dot(corner)).to_array());
        }
    }
}

/// An image file of the format that `name` ends in, with `colour` at each column and row.
pub fn image_file(name: &str, size: [u32; 2], colour: impl Fn(u32, u32) -> [u8; 4]) -> Vec<u8> {
    let format = ImageFormat::from_path(name).expect("the extension is an image's");
    let image =
        DynamicImage::from(RgbaImage::from_fn(size[0], size[1], |x, y| colour(x, y).into()));
    let image = if format == ImageFormat::Jpeg { image.into_rgb8().into() } else { image };
    let mut file = Cursor::new(Vec::new());
    image.write_to(&mut file, format).expect("memory takes any write");
    file.into_inner()
}
