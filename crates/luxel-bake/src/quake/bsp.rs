//! The records of an IBSP 46 file.

use anyhow::{Context, Result, bail, ensure};
use glam::{Vec2, Vec3};
use zerocopy::little_endian::{F32, I32};
use zerocopy::{FromBytes, Immutable, KnownLayout};

use super::files::canonical;
use super::limits::{self, MAX_ENTITY_BYTES, MAX_FOGS, MAX_GRID_SAMPLES, MAX_NODES, MAX_SHADERS};
use super::text::decode;
use crate::scene;

/// The width and height of a lightmap inside the file.
pub const PAGE_SIDE: usize = 128;

macro_rules! records {
    ($($(#[$doc:meta])* $name:ident { $($(#[$note:meta])* $field:ident: $type:ty,)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, FromBytes, Immutable, KnownLayout)]
        #[repr(C)]
        pub struct $name { $($(#[$note])* pub $field: $type,)* }
    )*};
}

records! {
    /// Consecutive items of another lump.
    Run { first: I32, count: I32, }
    Header { magic: [u8; 4], version: I32, lumps: [Run; 17], }
    Shader { name: [u8; 64], surface_flags: I32, contents: I32, }
    Plane { normal: [F32; 3], distance: F32, }
    Node {
        plane: I32,
        /// In front, then behind. A negative number is the complement of a leaf's index.
        children: [I32; 2],
        bounds: [I32; 6],
    }
    Leaf { cluster: I32, area: I32, bounds: [I32; 6], faces: Run, brushes: Run, }
    /// The world, or the shape of one brush entity.
    Model { min: [F32; 3], max: [F32; 3], faces: Run, brushes: Run, }
    Brush { sides: Run, shader: I32, }
    BrushSide { plane: I32, shader: I32, }
    Vertex {
        position: [F32; 3],
        uv: [F32; 2],
        lightmap_uv: [F32; 2],
        normal: [F32; 3],
        colour: [u8; 4],
    }
    Fog { shader: [u8; 64], brush: I32, visible_side: I32, }
    Face {
        shader: I32,
        fog: I32,
        kind: I32,
        vertices: Run,
        indices: Run,
        lightmap: I32,
        lightmap_placement: [I32; 13],
        normal: [F32; 3],
        patch_size: [I32; 2],
    }
    GridSample { ambient: [u8; 3], directed: [u8; 3], from_zenith: u8, bearing: u8, }
}

impl Face {
    pub const POLYGON: i32 = 1;
    pub const PATCH: i32 = 2;
    pub const MESH: i32 = 3;
}

impl Shader {
    /// In `surface_flags`.
    pub const NO_DRAW: i32 = 0x80;
}

/// A map's lumps. Indices from one to another are checked where they are followed.
pub struct Bsp<'b> {
    pub entities: &'b [u8],
    pub shaders: &'b [Shader],
    pub planes: &'b [Plane],
    pub nodes: &'b [Node],
    pub leaves: &'b [Leaf],
    pub models: &'b [Model],
    pub brushes: &'b [Brush],
    pub brush_sides: &'b [BrushSide],
    pub vertices: &'b [Vertex],
    pub indices: &'b [I32],
    pub fogs: &'b [Fog],
    pub faces: &'b [Face],
    pub lightmaps: &'b [[[u8; 3]; PAGE_SIDE * PAGE_SIDE]],
    pub light_grid: &'b [GridSample],
    pub visibility: &'b [u8],
}

impl<'b> Bsp<'b> {
    pub fn parse(bytes: &'b [u8]) -> Result<Self> {
        check_version(bytes)?;
        let (header, _) = Header::ref_from_prefix(bytes).ok().context("it is cut short")?;
        let bsp = Self {
            entities: header.lump(bytes, 0, "entity")?,
            shaders: header.lump(bytes, 1, "shader")?,
            planes: header.lump(bytes, 2, "plane")?,
            nodes: header.lump(bytes, 3, "node")?,
            leaves: header.lump(bytes, 4, "leaf")?,
            models: header.lump(bytes, 7, "model")?,
            brushes: header.lump(bytes, 8, "brush")?,
            brush_sides: header.lump(bytes, 9, "brush side")?,
            vertices: header.lump(bytes, 10, "vertex")?,
            indices: header.lump(bytes, 11, "index")?,
            fogs: header.lump(bytes, 12, "fog")?,
            faces: header.lump(bytes, 13, "face")?,
            lightmaps: header.lump(bytes, 14, "lightmap")?,
            light_grid: header.lump(bytes, 15, "light grid")?,
            visibility: header.lump(bytes, 16, "visibility")?,
        };
        ensure!(!bsp.models.is_empty(), "it has no world model");
        limits::check(bsp.entities.len(), MAX_ENTITY_BYTES, "bytes of entities")?;
        limits::check(bsp.shaders.len(), MAX_SHADERS, "shaders")?;
        limits::check(bsp.nodes.len(), MAX_NODES, "nodes")?;
        limits::check(bsp.fogs.len(), MAX_FOGS, "fogs")?;
        limits::check(bsp.light_grid.len(), MAX_GRID_SAMPLES, "samples in its light grid")?;
        Ok(bsp)
    }

    pub fn plane(&self, index: I32) -> Result<scene::Plane> {
        let plane = item(self.planes, index, "plane")?;
        let (normal, distance) = (vec3(plane.normal), plane.distance.get());
        let is_sound = (normal.length() - 1.0).abs() < 0.01 && distance.is_finite();
        ensure!(is_sound, "plane {index} is damaged");
        Ok(scene::Plane { normal, distance })
    }
}

impl Header {
    fn lump<'b, T>(&self, bytes: &'b [u8], index: usize, what: &str) -> Result<&'b [T]>
    where
        T: FromBytes + Immutable,
    {
        let lump = items(bytes, self.lumps[index], what)
            .ok()
            .with_context(|| format!("it is cut short or damaged: the {what} lump is missing"))?;
        // Compilers may pad a lump, so bytes after the last whole record are passed over.
        Ok(<[T]>::ref_from_prefix(lump).map_or(&[], |(records, _)| records))
    }
}

fn check_version(bytes: &[u8]) -> Result<()> {
    let ([magic, version], _) =
        <[[u8; 4]; 2]>::read_from_prefix(bytes).ok().context("it is cut short")?;
    let version = i32::from_le_bytes(version);
    let tag = String::from_utf8_lossy(&magic);
    let format = match (&magic, version) {
        (b"IBSP", 46) => return Ok(()),
        (b"IBSP", 38) => "a Quake II map (IBSP 38)".into(),
        (b"IBSP", 47) => "a Quake Live or Wolfenstein map (IBSP 47)".into(),
        (b"IBSP", _) => format!("an IBSP {version} map"),
        (b"RBSP", _) => format!("a Jedi Knight or Soldier of Fortune II map (RBSP {version})"),
        (b"FBSP", _) => format!("a Warsow map (FBSP {version})"),
        (b"VBSP", _) => format!("a Source engine map (VBSP {version})"),
        (b"BSP2" | b"2PSB", _) => format!("a Quake map ({tag})"),
        ([29, 0, 0, 0], _) => "a Quake map (BSP 29)".into(),
        ([30, 0, 0, 0], _) => "a Half-Life map (BSP 30)".into(),
        _ => "not a BSP file".into(),
    };
    bail!("it is {format}, and Luxel reads only Quake III maps (IBSP 46)")
}

/// The item of a lump that `index` names.
pub fn item<'b, T>(lump: &'b [T], index: I32, what: &str) -> Result<&'b T> {
    let found = usize::try_from(index.get()).ok().and_then(|index| lump.get(index));
    found.with_context(|| format!("it is damaged: it uses {what} {index} of {}", lump.len()))
}

/// The items of a lump that `run` names.
pub fn items<'b, T>(lump: &'b [T], run: Run, what: &str) -> Result<&'b [T]> {
    let Run { first, count } = run;
    let found = match (usize::try_from(first.get()), usize::try_from(count.get())) {
        (_, Ok(0)) => Some(&lump[..0]),
        (Ok(first), Ok(count)) => lump.get(first..first + count),
        _ => None,
    };
    found.with_context(|| {
        format!("it is damaged: it uses {count} {what} from number {first} of {}", lump.len())
    })
}

/// The canonical form of a name that is padded with zeros.
pub fn name(padded: &[u8]) -> String {
    canonical(&decode(padded.split(|&byte| byte == 0).next().unwrap_or_default()))
}

pub fn vec2(values: [F32; 2]) -> Vec2 {
    values.map(F32::get).into()
}

pub fn vec3(values: [F32; 3]) -> Vec3 {
    values.map(F32::get).into()
}
