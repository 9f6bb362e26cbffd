//! Reading any image that `luxel texture` takes.

use std::io::{Cursor, ErrorKind};
use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use embedded_graphics::geometry::{OriginDimensions, Size};
use image::{ImageError, ImageFormat, ImageReader, RgbaImage};
use luxel_bake::texture::{Encoded, decode};
use luxel_rle::Pcx;
use luxel_texture::{Dds, Texel, Texture};
use zerocopy::IntoBytes;

const MAX_PIXELS: u64 = 8192 * 8192;
const MAX_FILE_BYTES: u64 = 300 << 20;

pub struct Input {
    pub image: RgbaImage,
    /// The file's own levels, if it is a texture already.
    pub encoded: Option<Encoded>,
}

impl Input {
    /// Goes by the file's contents, and by its name only for TGA, which has no signature.
    pub fn read(path: &Path) -> Result<Self> {
        let metadata = path.metadata()?;
        ensure!(metadata.is_file(), "it is not a plain file");
        ensure!(metadata.len() <= MAX_FILE_BYTES, "it is over {} MiB", MAX_FILE_BYTES >> 20);
        let bytes = std::fs::read(path)?;
        let is_tga = ImageFormat::from_path(path).is_ok_and(|format| format == ImageFormat::Tga);

        if bytes.starts_with(b"LXT") {
            let mut words = vec![0u32; bytes.len().div_ceil(4)];
            let aligned = &mut words.as_mut_bytes()[..bytes.len()];
            aligned.copy_from_slice(&bytes);
            let texture = Texture::from_lxt(aligned)?;
            Ok(Self { image: decode(&texture.level(0)), encoded: Some(texture.into()) })
        } else if bytes.starts_with(b"DDS ") {
            let dds = Dds::new(&bytes)?;
            let image = collect(dds.width(), dds.height(), dds.texels())?;
            Ok(Self { image, encoded: dds.texture().ok().map(Encoded::from) })
        } else if bytes.starts_with(b"\x0A") && !is_tga {
            let pcx = Pcx::new(&bytes)?;
            let Size { width, height } = pcx.size();
            Ok(Self {
                image: collect(width, height, pcx.pixels().map(Texel::from))?,
                encoded: None,
            })
        } else {
            let format = image::guess_format(&bytes).ok().filter(ImageFormat::reading_enabled);
            ensure!(
                format.is_some() || is_tga,
                "it is not a PNG, JPEG, TGA, PCX, DDS or .lxt file"
            );
            let format = format.unwrap_or(ImageFormat::Tga);
            let reader = || ImageReader::with_format(Cursor::new(&bytes), format);
            let (width, height) = reader().into_dimensions().map_err(explain)?;
            check_size(width, height)?;
            Ok(Self { image: reader().decode().map_err(explain)?.into_rgba8(), encoded: None })
        }
    }
}

fn explain(error: ImageError) -> anyhow::Error {
    match error {
        ImageError::IoError(error) if error.kind() == ErrorKind::UnexpectedEof => {
            anyhow!("the file ends early")
        }
        error => error.into(),
    }
}

fn check_size(width: u32, height: u32) -> Result<()> {
    let allowed = (1..=MAX_PIXELS).contains(&(u64::from(width) * u64::from(height)));
    ensure!(allowed, "it is {width}x{height}, and an image must have 1 to {MAX_PIXELS} pixels");
    Ok(())
}

fn collect(width: u32, height: u32, texels: impl Iterator<Item = Texel>) -> Result<RgbaImage> {
    check_size(width, height)?;
    let mut image = RgbaImage::new(width, height);
    image.pixels_mut().zip(texels).for_each(|(pixel, texel)| pixel.0 = texel.to_rgba());
    Ok(image)
}
