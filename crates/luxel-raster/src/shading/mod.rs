//! Colouring visible spans.
//!
//! Spans on neighbouring lines make a strip, which is cut into cells. Perspective and light are
//! worked out only at the cells' corners, and a kernel fills the pixels between them.

mod brush;
mod canvas;
mod cell;
mod cutter;
mod exposure;
mod flat;
mod ink;
mod kernel;
mod knot;
mod limit;
mod strip;

pub use brush::{Blend, Brush, Mipmaps};
pub use canvas::{Canvas, Scratch, Shape};
pub use exposure::{Gain, Shade};
pub use ink::Ink;
pub use kernel::add_saturating;
