#![doc = include_str!("../README.md")]
#![no_std]

mod formula;
mod gradient;
mod grid;
mod light;
mod map;
mod point;
mod span;
mod spot;
mod style;

pub use formula::Formula;
pub use gradient::Gradient;
pub use grid::Grid;
pub use light::Light;
pub use map::Lightmap;
pub use point::{Occluder, PointLight};
pub use span::{Spacing, Span};
pub use spot::Cone;
pub use style::{Layer, Pattern, Style, sample_layers};

/// The strength of one colour of light. One shows a texel as it is.
pub type Intensity = fixed::types::I16F16;

/// A position on a [`Lightmap`], in luxels. The centre of the first is at zero.
pub type Coordinate = fixed::types::I24F8;
