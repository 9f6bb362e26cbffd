#![doc = include_str!("../README.md")]
#![no_std]

#[cfg(target_endian = "big")]
compile_error!("textures are read in place, and their words are little-endian");

mod bc1;
mod blocks;
mod dds;
mod error;
mod format;
#[cfg(feature = "fxt1")]
mod fxt1;
mod level;
mod lxt;
mod rle;
mod size;
mod span;
mod texel;
mod texture;
mod walk;

pub use dds::Dds;
pub use error::Error;
pub use format::{Format, words_needed};
pub use level::{Level, Raw};
pub use size::{Size, level_for};
pub use span::{Coordinate, Line, Wrap};
pub use texel::{Palette64, Texel};
pub use texture::Texture;
