//! `luxel texture`.

mod input;
#[cfg(test)]
mod tests;

use std::io::Cursor;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use image::{ImageFormat, RgbaImage};
use luxel_bake::texture::{Alpha, Encoded, decode, encode, resize, rms_error, to_dds, to_pcx};
use luxel_texture::{Format, Size};

use crate::output::{Output, print};
use input::Input;

/// Convert an image to a texture or another kind of image, and print its size and error
#[derive(clap::Args)]
pub struct Texture {
    /// A PNG, JPEG, TGA, PCX, DDS or .lxt file
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// How to store the texels [default: bc1 for .dds; else the input's; else palette64 for .lxt]
    #[arg(long, value_parser = format_parser(), ignore_case = true)]
    format: Option<Format>,
    /// The texture's size, in powers of two up to 1024 [default: the nearest to the image's]
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    size: Option<Size>,
    /// What the image's alpha means [default: cutout for bc1 or if it is all 0 or 255, else straight]
    #[arg(long, ignore_case = true)]
    alpha: Option<AlphaName>,
    /// A texture (.lxt or .dds), or a picture of the result (.png or .pcx)
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum AlphaName {
    /// Make every texel opaque
    Ignored,
    /// Keep texels whose alpha is at least a half, and clear the rest
    Cutout,
    /// Opacity, as usual in PNG files
    Straight,
    /// The colours are already multiplied by it
    Premultiplied,
}

#[derive(Clone, Copy, PartialEq)]
enum FileKind {
    Lxt,
    Dds,
    Png,
    Pcx,
}

impl Texture {
    pub fn run(self) -> Result<()> {
        let report = self.convert()?;
        print(&format!("{}: {report}", self.output.display()))
    }

    /// Writes the output and describes it.
    fn convert(&self) -> Result<String> {
        let kind = FileKind::of(&self.output)?;
        let output = Output::new(&self.output, &[&self.input])?;
        let Input { image, encoded } = Input::read(&self.input)
            .with_context(|| format!("cannot read {}", self.input.display()))?;
        let reshaped = self.size.is_some() || self.alpha.is_some();
        let format = self.format.unwrap_or(match (kind, &encoded) {
            (FileKind::Dds, _) => Format::Bc1,
            (_, Some(encoded)) => encoded.format,
            (FileKind::Lxt, None) => Format::default(),
            (FileKind::Png | FileKind::Pcx, None) => Format::Rgba8888,
        });

        let is_picture = matches!(kind, FileKind::Png | FileKind::Pcx);
        if is_picture && self.format.is_none() && self.size.is_none() {
            let picture = self.with_alpha_applied(image);
            let file = kind.picture(&picture)?;
            output.write(&file)?;
            let (width, height) = picture.dimensions();
            return Ok(format!("{width}x{height}, {} bytes, error 0", file.len()));
        }

        let (encoded, ideal) = match encoded {
            // Encoding again would only lose more.
            Some(encoded) if encoded.format == format && !reshaped => (encoded, image.clone()),
            _ => self.encode(&image, format)?,
        };
        let texture = encoded.texture()?;
        let result = decode(&texture.level(0));
        output.write(&match kind {
            FileKind::Lxt => texture.to_lxt().collect(),
            FileKind::Dds => to_dds(&texture)?,
            FileKind::Png | FileKind::Pcx => kind.picture(&result)?,
        })?;
        Ok(describe(&encoded, image.dimensions(), rms_error(&ideal, &result)))
    }

    /// The texture, and what its largest level would be if the format lost nothing.
    fn encode(&self, image: &RgbaImage, format: Format) -> Result<(Encoded, RgbaImage)> {
        let size = self.size.unwrap_or(Size::nearest(image.width(), image.height()));
        let all_or_nothing = || image.pixels().all(|pixel| matches!(pixel[3], 0 | u8::MAX));
        let alpha = match self.alpha {
            Some(AlphaName::Ignored) => Alpha::Ignored,
            Some(AlphaName::Cutout) => Alpha::Cutout,
            Some(AlphaName::Straight) => Alpha::Straight,
            Some(AlphaName::Premultiplied) => Alpha::Premultiplied,
            None if format == Format::Bc1 || all_or_nothing() => Alpha::Cutout,
            None => Alpha::Straight,
        };
        let encoded = encode(image, size, format, alpha);
        ensure!(
            encoded.format == format,
            "{format} cannot hold this image's alpha: use --format {}, or --alpha ignored",
            encoded.format
        );
        Ok((encoded, resize(image, size, alpha)))
    }

    /// `--alpha` for a picture that keeps its size.
    fn with_alpha_applied(&self, mut image: RgbaImage) -> RgbaImage {
        for pixel in image.pixels_mut() {
            match self.alpha {
                Some(AlphaName::Cutout) if pixel[3] < Alpha::CUTOUT_THRESHOLD => pixel.0 = [0; 4],
                Some(AlphaName::Cutout | AlphaName::Ignored) => pixel[3] = u8::MAX,
                _ => {}
            }
        }
        image
    }
}

impl FileKind {
    fn of(path: &Path) -> Result<Self> {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        Ok(match extension.to_str() {
            Some("lxt") => Self::Lxt,
            Some("dds") => Self::Dds,
            Some("png") => Self::Png,
            Some("pcx") => Self::Pcx,
            _ => bail!("cannot write {}: end the name in .lxt, .dds, .png or .pcx", path.display()),
        })
    }

    fn picture(self, image: &RgbaImage) -> Result<Vec<u8>> {
        if self == Self::Pcx {
            return to_pcx(image);
        }
        let mut file = Cursor::new(Vec::new());
        image.write_to(&mut file, ImageFormat::Png)?;
        Ok(file.into_inner())
    }
}

fn describe(encoded: &Encoded, original: (u32, u32), error: f64) -> String {
    let Encoded { format, size, levels, words } = encoded;
    let resized = match original {
        same if same == (size.width(), size.height()) => String::new(),
        (width, height) => format!(" (from {width}x{height})"),
    };
    let error = match error {
        0.0 => "0".to_owned(),
        _ => format!("{error:.2} RMS, {:.1} dB", 20.0 * (255.0 / error).log10()),
    };
    let (width, height, bytes) = (size.width(), size.height(), 4 * words.len());
    let plural = if *levels == 1 { "" } else { "s" };
    format!(
        "{format}, {width}x{height}{resized}, {levels} level{plural}, {bytes} bytes, error {error}"
    )
}

fn format_parser() -> impl TypedValueParser<Value = Format> {
    let names = Format::ALL.map(|format| match format {
        Format::Bc1 => PossibleValue::new(format.name()).aliases(["s3tc", "dxt1"]),
        Format::Grey => PossibleValue::new(format.name()).alias("gray"),
        _ => PossibleValue::new(format.name()),
    });
    PossibleValuesParser::new(names)
        .try_map(|name| Format::from_name(&name).ok_or("unknown format"))
}

fn parse_size(text: &str) -> Result<Size, &'static str> {
    let (width, height) = text.split_once(['x', 'X']).unwrap_or((text, text));
    let sides = width.trim().parse().ok().zip(height.trim().parse().ok());
    sides
        .and_then(|(width, height)| Size::new(width, height))
        .ok_or("give powers of two from 1 to 1024, such as 128x64")
}
