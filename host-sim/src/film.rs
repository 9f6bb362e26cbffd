//! Animated GIFs and PNGs.

use std::path::Path;

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressFinish, ProgressIterator};
use luxel_pack::Pack;
use luxel_walk::Snapshot;
use rayon::prelude::*;

use crate::inputs::has_extension;
use crate::picture::{Picture, png_encoder};

/// A GIF counts time in hundredths of a second, which this divides evenly.
pub const FRAME_RATE: u16 = 25;

/// From 1 to 30: how many pixels the search for a frame's palette steps over at a time.
const PALETTE_SPEED: i32 = 10;
/// How many frames are drawn at a time.
const BATCH: usize = 16;

#[derive(Clone, Copy)]
pub enum FilmKind {
    /// Each frame has its own 256 colours.
    Gif,
    /// Every pixel is exact.
    Png,
}

impl FilmKind {
    pub fn of(path: &Path) -> Result<Self> {
        let kinds = [("gif", Self::Gif), ("png", Self::Png), ("apng", Self::Png)];
        let kind = kinds.into_iter().find(|(extension, _)| has_extension(path, extension));
        Ok(kind.with_context(|| format!("{} must end in .gif or .png", path.display()))?.1)
    }

    pub fn extension(self) -> &'static str {
        match self {
            Self::Gif => "gif",
            Self::Png => "png",
        }
    }
}

/// Draws the frames, `rate` to a second, into a file that loops for ever.
pub fn encode(kind: FilmKind, pack: &Pack, frames: &[Snapshot], rate: u16) -> Result<Vec<u8>> {
    let screen =
        frames.first().context("the recording is too short to have a frame")?.frame().screen;
    let (width, height) = (screen.width, screen.height);
    let draw = |frame| anyhow::Ok(Picture::draw(pack, frame)?.0.to_rgb());
    let progress = ProgressBar::new(frames.len().div_ceil(BATCH) as u64);
    let batches =
        frames.chunks(BATCH).progress_with(progress.with_finish(ProgressFinish::AndClear));
    let mut file = Vec::new();
    match kind {
        FilmKind::Gif => {
            let mut encoder = gif::Encoder::new(&mut file, width, height, &[])?;
            encoder.set_repeat(gif::Repeat::Infinite)?;
            let compress = |frame| {
                let mut frame =
                    gif::Frame::from_rgb_speed(width, height, &draw(frame)?, PALETTE_SPEED);
                frame.make_lzw_pre_encoded();
                Ok(frame)
            };
            // Delays are rounded so that their sum keeps time.
            let hundredths = |frames: usize| frames * 100 / usize::from(rate);
            let mut delays = (0..).map(|index| (hundredths(index + 1) - hundredths(index)) as u16);
            for batch in batches {
                let batch = batch.par_iter().map(compress).collect::<Result<Vec<_>>>()?;
                for (frame, delay) in batch.into_iter().zip(&mut delays) {
                    encoder.write_lzw_pre_encoded_frame(&gif::Frame { delay, ..frame })?;
                }
            }
            encoder.into_inner()?;
        }
        FilmKind::Png => {
            let mut encoder = png_encoder(&mut file, width, height)?;
            encoder.set_animated(frames.len() as u32, 0)?;
            encoder.set_frame_delay(1, rate)?;
            let mut writer = encoder.write_header()?;
            for batch in batches {
                let batch = batch.par_iter().map(draw).collect::<Result<Vec<_>>>()?;
                batch.iter().try_for_each(|pixels| writer.write_image_data(pixels))?;
            }
            writer.finish()?;
        }
    }
    Ok(file)
}
