#![doc = include_str!("../README.md")]
#![no_std]

mod direct;
mod geometry;
#[cfg(all(feature = "interpolator", target_arch = "arm"))]
mod interpolator;
mod shading;
mod visibility;

pub use direct::{Corner, Pen, Tint};
pub use geometry::{
    Corners, Facing, Gradient, Lens, Mapping, NEAR, Outline, Outliner, Place, Rect, Subpixel,
    Value, Vertex, ViewLength, ViewPlane, ViewPoint,
};
pub use shading::{
    Blend, Brush, Canvas, Gain, Ink, Mipmaps, Scratch, Shade, Shape, add_saturating,
};
pub use visibility::{DepthBuffer, DepthPlane, Extent, Span, SpanList, Test};
