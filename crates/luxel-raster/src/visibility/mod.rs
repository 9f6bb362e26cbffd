//! Which pixels of a polygon can be seen.

mod buffer;
mod depth;
#[cfg(all(feature = "interpolator", target_arch = "arm"))]
mod scan;
mod span;
mod test;

pub use buffer::DepthBuffer;
pub use depth::DepthPlane;
pub(crate) use depth::{KNEE, UNSTORED_BITS};
pub use span::{Extent, Span, SpanList};
pub use test::Test;
