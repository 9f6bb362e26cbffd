#![doc = include_str!("../README.md")]
#![no_std]

/// Declares a structure that is stored exactly as it lies in memory.
macro_rules! record {
    ($(#[$meta:meta])* pub struct $name:ident { $($fields:tt)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        #[derive(zerocopy::FromBytes, zerocopy::IntoBytes, zerocopy::Immutable, zerocopy::KnownLayout)]
        #[repr(C)]
        pub struct $name { $($fields)* }
    };
}

/// Declares an enumeration that is stored as a byte.
macro_rules! code {
    ($(#[$meta:meta])* pub enum $name:ident { $($(#[$doc:meta])* $variant:ident,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[cfg_attr(feature = "defmt", derive(defmt::Format))]
        #[repr(u8)]
        pub enum $name { $($(#[$doc])* $variant,)* }

        impl $name {
            /// Every value, in the order of their codes.
            pub const ALL: [Self; [$(Self::$variant),*].len()] = [$(Self::$variant),*];

            /// The value that is stored as `code`.
            #[inline(always)]
            pub const fn from_code(code: u8) -> Option<Self> {
                $(if code == Self::$variant as u8 { return Some(Self::$variant); })*
                None
            }
        }
    };
}

mod chart;
mod header;
mod level;
mod material;
mod meshlet;
mod pack;
mod play;
mod stored;

pub use chart::{Chart, ChartHeader};
pub use header::{Chip, Error, Extent, Header, MAGIC, Section, VERSION};
pub use level::{
    About, Branch, Camera, Fog, GridSample, LightGrid, MAX_NODES, MAX_TREE_DEPTH, Node, Portal,
    Run, Split,
};
pub use material::{
    Blend, Effect, EffectKind, LightSource, Material, OpacitySource, Stage, TextureEntry,
};
pub use meshlet::{
    Attribute, FaceLook, FacePlane, Geometry, Limits, LocalLength, Looks, MAX_CORNERS, MAX_FACES,
    MAX_VERTICES, Meshlet, MeshletHeader, ORIGIN_STEP, Paint, Pass, PatchShape, basis_corners,
};
pub use pack::Pack;
pub use play::{Mover, Play, PlayHeader, Waypoint};
pub use stored::{StoredDirection, StoredPlane, StoredPoint, StoredWave};

/// Builds a pack's file into the program, aligned, and opens it as [`Pack::open`] does.
///
/// The path is as for [`include_bytes!`].
#[macro_export]
macro_rules! include_pack {
    ($path:expr) => {{
        #[repr(C, align(4))]
        struct Aligned<Bytes: ?Sized>(Bytes);
        static FILE: &Aligned<[u8]> = &Aligned(*include_bytes!($path));
        $crate::Pack::open(&FILE.0)
    }};
}

const _: () = assert!(cfg!(target_endian = "little"), "packs are little-endian and read in place");
