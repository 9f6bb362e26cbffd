//! Scenes are written here as JSON. Blender's own exports are tested with the program.

mod files;
mod geometry;
mod looks;
mod marks;

use base64::Engine;
use glam::{Vec3, vec3};
use image::RgbaImage;
use serde_json::{Value, json};
use tempfile::TempDir;
use zerocopy::IntoBytes;

use super::*;
use crate::facet::{self, Triangle, bounds};

/// A square of 4 metres that faces glTF's +Z.
const SQUARE: [[f32; 3]; 4] = [[0.0, 0.0, 0.0], [4.0, 0.0, 0.0], [4.0, 4.0, 0.0], [0.0, 4.0, 0.0]];

const OPTIONS: Options = Options::for_chip(crate::Chip::Rp2040);

fn data_uri(bytes: &[u8]) -> String {
    format!(
        "data:application/octet-stream;base64,{}",
        base64::prelude::BASE64_STANDARD.encode(bytes)
    )
}

fn png(image: &RgbaImage) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

/// A file under construction.
#[derive(Clone)]
struct File(Value);

impl File {
    /// Node 0 shows mesh 0, the square, in material 0. Mesh 1 is a cube from -1 to 1.
    fn new() -> Self {
        let mut file = Self(json!({
            "asset": {"version": "2.0"},
            "nodes": [{"mesh": 0}],
            "materials": [{}],
        }));
        let positions = file.floats("VEC3", &SQUARE);
        let uvs = file.floats("VEC2", &[[0.0, 1.0], [1.0, 1.0], [1.0, 0.0], [0.0, 0.0]]);
        let indices = file.accessor("SCALAR", 5121, 6, &[0, 1, 2, 0, 2, 3]);
        file.mesh(json!({"POSITION": positions, "TEXCOORD_0": uvs}), indices);

        let corner = |bits: u8| [1, 2, 4].map(|bit| if bits & bit == 0 { -1.0 } else { 1.0 });
        let positions = file.floats("VEC3", &[0, 1, 2, 3, 4, 5, 6, 7].map(corner));
        let sides =
            [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
        let indices = sides.map(|[a, b, c, d]| [a, b, c, a, c, d]);
        let indices = file.accessor("SCALAR", 5121, 36, indices.as_flattened());
        file.mesh(json!({"POSITION": positions}), indices);
        file
    }

    /// Returns its index.
    fn push(&mut self, list: &str, entry: Value) -> usize {
        let mut entries = self.0[list].as_array().cloned().unwrap_or_default();
        entries.push(entry);
        self.0[list] = entries.into();
        self.0[list].as_array().unwrap().len() - 1
    }

    fn view(&mut self, bytes: &[u8]) -> usize {
        let buffer = self.push("buffers", json!({"uri": data_uri(bytes)}));
        self.push("bufferViews", json!({"buffer": buffer, "byteLength": bytes.len()}))
    }

    fn accessor(&mut self, shape: &str, component: u32, count: usize, bytes: &[u8]) -> usize {
        let view = self.view(bytes);
        let accessor =
            json!({"bufferView": view, "type": shape, "componentType": component, "count": count});
        self.push("accessors", accessor)
    }

    fn floats<const N: usize>(&mut self, shape: &str, values: &[[f32; N]]) -> usize {
        self.accessor(shape, 5126, values.len(), values.as_bytes())
    }

    fn mesh(&mut self, attributes: Value, indices: usize) {
        let primitive = json!({"attributes": attributes, "indices": indices, "material": 0});
        self.push("meshes", json!({"primitives": [primitive]}));
    }

    /// Sets the value at a path such as `nodes/0/scale`, making objects on the way.
    fn with(mut self, path: &str, value: Value) -> Self {
        let mut place = &mut self.0;
        for key in path.split('/') {
            place = match key.parse::<usize>() {
                Ok(index) => &mut place[index],
                Err(_) => &mut place[key],
            };
        }
        *place = value;
        self
    }

    fn with_node(mut self, node: Value) -> Self {
        self.push("nodes", node);
        self
    }

    fn with_light(mut self, light: Value, mut node: Value) -> Self {
        self.0["extensions"] = json!({"KHR_lights_punctual": {"lights": [light]}});
        node["extensions"] = json!({"KHR_lights_punctual": {"light": 0}});
        self.with_node(node)
    }

    /// Material 0 gets `image` as its base colour.
    fn with_image(self, image: &RgbaImage) -> Self {
        self.with("images", json!([{"uri": data_uri(&png(image))}]))
            .with("textures", json!([{"source": 0}]))
            .with("materials/0/pbrMetallicRoughness/baseColorTexture/index", json!(0))
    }

    fn saved<T>(&self, read: impl Fn(&Path) -> T) -> T {
        let folder = TempDir::new().unwrap();
        let path = folder.path().join("scene.gltf");
        std::fs::write(&path, self.0.to_string()).unwrap();
        read(&path)
    }

    #[track_caller]
    fn unlit(&self) -> Unlit {
        self.saved(Unlit::read).unwrap()
    }

    #[track_caller]
    fn lit(&self) -> Scene {
        self.saved(|path| import(path, Quality::Draft, &OPTIONS)).unwrap()
    }

    #[track_caller]
    fn triangles(&self) -> Vec<Triangle> {
        self.unlit().scene.surfaces.iter().flat_map(facet::triangles).collect()
    }

    #[track_caller]
    fn assert_refused(&self, words: &str) {
        let error = format!("{:#}", self.saved(Unlit::read).err().expect("it is accepted"));
        assert!(error.contains(words), "{error}");
    }
}

fn extent(triangles: &[Triangle]) -> (Vec3, Vec3) {
    bounds(triangles.iter().flat_map(Triangle::positions)).unwrap()
}

#[track_caller]
fn assert_near(found: Vec3, expected: Vec3) {
    assert!(found.abs_diff_eq(expected, 0.02), "{found} is not near {expected}");
}

#[track_caller]
fn assert_noted(scene: &Scene, words: &str) {
    assert!(scene.notes.iter().any(|note| note.contains(words)), "{:?}", scene.notes);
}
