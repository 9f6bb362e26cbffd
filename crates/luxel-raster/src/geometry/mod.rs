//! From points in front of the camera to the pixels that a polygon covers.

mod clip;
mod edges;
mod lens;
mod mapping;
mod outline;
mod perspective;
mod ramp;
mod rays;
mod shares;
mod vertex;

pub(crate) use edges::crossing;
pub use lens::{Lens, NEAR, Rect, Subpixel, ViewLength, ViewPlane, ViewPoint};
pub(crate) use mapping::Depths;
pub use mapping::{Corners, Gradient, Mapping, Place, Value};
pub use outline::{Facing, Outline, Outliner};
pub(crate) use ramp::{Ramp, weighted};
pub(crate) use rays::{Rays, Row};
pub(crate) use shares::Shares;
pub use vertex::Vertex;
pub(crate) use vertex::beyond;
