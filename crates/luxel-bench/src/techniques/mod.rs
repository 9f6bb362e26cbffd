//! The technique crates, each alone.

pub mod bezier;
mod fog;
mod lightmap;
mod rle;
mod stencil;
pub mod texture;

use crate::{Agreement, Job, Run};

/// Every job but [`MESH`](crate::MESH) and [`RASTER`](crate::RASTER).
pub static TECHNIQUES: &[Job] = &[
    bezier::CURVE,
    bezier::PATCH,
    lightmap::SAMPLE,
    lightmap::SPAN,
    lightmap::POINT_LIGHT,
    lightmap::POINT_GRID,
    fog::OPACITY,
    fog::SPAN,
    stencil::BIT,
    stencil::BYTE,
    rle::ESCAPE_DECODE,
    rle::PCX_DECODE,
    rle::ENCODE,
    texture::job("texture_grey"),
    texture::job("texture_palette64"),
    texture::job("texture_palette256").beside(texture::obvious_palette256, Agreement::Colours(0)),
    texture::PALETTE256_SPANS,
    texture::job("texture_rgb565"),
    texture::job("texture_rgb888"),
    texture::job("texture_rgba8888"),
    texture::job("texture_rle"),
    Job { peer: Some("bcdec_rs"), agreement: Agreement::Colours(1), ..texture::job("texture_bc1") },
    texture::job("texture_fxt1"),
];

impl Job {
    pub(crate) const fn new(name: &'static str, unit: &'static str, luxel: Run) -> Self {
        Self { name, unit, luxel, obvious: None, peer: None, agreement: Agreement::Numbers(0) }
    }

    const fn beside(self, obvious: Run, agreement: Agreement) -> Self {
        Self { obvious: Some(obvious), agreement, ..self }
    }
}
