//! A frame as the panel would show it.

use std::fs::File;
use std::io::{BufReader, Write};
use std::path::Path;

use anyhow::Result;
use luxel_pack::Pack;
use luxel_render::{Renderer, band_lines};
use luxel_walk::Snapshot;

/// The key and the value of the note in each PNG of a frame.
const SIGNATURE: (&str, &str) = ("Software", "Luxel");

/// RGB565 pixels, row by row.
#[derive(Clone)]
pub struct Picture {
    pub width: u16,
    pub height: u16,
    pub pixels: Vec<u16>,
}

impl Picture {
    /// Draws in the firmware's bands, so that the pixels are the board's. Also returns how many
    /// visible surfaces were left out.
    pub fn draw(pack: &Pack, snapshot: &Snapshot) -> Result<(Self, u32)> {
        let screen = snapshot.frame().screen;
        let (line_length, band_lines) = (screen.line_length(), band_lines(pack.chip()));
        let mut memory = vec![0; Renderer::words_needed(line_length, band_lines)];
        let mut renderer = Renderer::new(&mut memory, line_length, band_lines)?;
        let mut lines = vec![0; usize::from(screen.lines()) * usize::from(line_length)];
        let bands = lines.chunks_mut(usize::from(band_lines) * usize::from(line_length));
        let dropped = (0..screen.lines())
            .step_by(band_lines.into())
            .zip(bands)
            .map(|(first, band)| snapshot.draw_band(&mut renderer, pack, first, band).dropped)
            .sum();
        let places = (0..screen.height).flat_map(|y| (0..screen.width).map(move |x| (x, y)));
        let pixels = places.map(|(x, y)| lines[screen.index_of(x, y)]).collect();
        Ok((Self { width: screen.width, height: screen.height, pixels }, dropped))
    }

    /// Red, green and blue bytes, row by row.
    pub fn to_rgb(&self) -> Vec<u8> {
        self.pixels.iter().copied().flat_map(expand).collect()
    }

    pub fn to_png(&self) -> Result<Vec<u8>> {
        let mut file = Vec::new();
        let mut writer = png_encoder(&mut file, self.width, self.height)?.write_header()?;
        writer.write_image_data(&self.to_rgb())?;
        writer.finish()?;
        Ok(file)
    }
}

/// For signed frames in the form of [`Picture::to_rgb`].
pub fn png_encoder<W: Write>(file: W, width: u16, height: u16) -> Result<png::Encoder<'static, W>> {
    let mut encoder = png::Encoder::new(file, width.into(), height.into());
    encoder.set_color(png::ColorType::Rgb);
    encoder.add_text_chunk(SIGNATURE.0.into(), SIGNATURE.1.into())?;
    Ok(encoder)
}

/// Whether a file came from [`png_encoder`].
pub fn is_signed(path: &Path) -> bool {
    let open = || png::Decoder::new(BufReader::new(File::open(path).ok()?)).read_info().ok();
    open().is_some_and(|reader| {
        let notes = &reader.info().uncompressed_latin1_text;
        notes.iter().any(|note| (note.keyword.as_str(), note.text.as_str()) == SIGNATURE)
    })
}

/// The nearest red, green and blue of eight bits each.
pub fn expand(pixel: u16) -> [u8; 3] {
    [(11, 31), (5, 63), (0, 31)]
        .map(|(shift, full)| (((pixel >> shift & full) * 255 + full / 2) / full) as u8)
}
