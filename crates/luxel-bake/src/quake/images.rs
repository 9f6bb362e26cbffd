//! Finding and decoding the images that a map uses.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Cursor;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use image::{ImageFormat, ImageReader, RgbaImage, imageops};
use rayon::prelude::*;

use super::files::{Files, IMAGE_ENDINGS, stem};
use super::limits::{self, MAX_IMAGE_BYTES, MAX_IMAGE_SIDE, MAX_TOTAL_IMAGE_BYTES};

/// Larger images are reduced as they are read, since no pack has room for more.
const KEPT_SIDE: u32 = 512;
/// A map that uses more images than this keeps fewer texels of each, so memory stays bounded.
const USES_AT_KEPT_SIDE: usize = 256;

/// The file that stands for `name`: itself, or one with another extension.
pub fn find(files: &Files, name: &str) -> Option<String> {
    let named = IMAGE_ENDINGS.iter().filter(|&end| name.ends_with(end));
    let mut paths = named.chain(&IMAGE_ENDINGS).map(|end| format!("{}{end}", stem(name)));
    paths.find(|path| files.contains(path))
}

/// Refuses files that are too large, before any is read.
pub fn check_sizes<'p>(files: &Files, paths: impl Iterator<Item = &'p str>) -> Result<()> {
    limits::check(files.size(paths, MAX_IMAGE_BYTES)?, MAX_TOTAL_IMAGE_BYTES, "bytes of images")
}

/// Decodes an image at its full size, by what it holds and not by what it is called.
pub fn decode(path: &str, bytes: &[u8]) -> Result<RgbaImage> {
    let format = image::guess_format(bytes).ok().filter(ImageFormat::reading_enabled);
    let reader =
        || ImageReader::with_format(Cursor::new(bytes), format.unwrap_or(ImageFormat::Tga));
    let damaged = || format!("{path} is damaged");
    let (width, height) = reader().into_dimensions().with_context(damaged)?;
    ensure!(
        [width, height].iter().all(|side| (1..=MAX_IMAGE_SIDE).contains(side)),
        "{path} is {width}x{height}, and the limit is {MAX_IMAGE_SIDE} a side"
    );
    Ok(reader().decode().with_context(damaged)?.into_rgba8())
}

/// Decoded images by the names that scripts and the map call them.
#[derive(Default)]
pub struct Images(BTreeMap<String, Arc<RgbaImage>>);

impl Images {
    /// An image that is missing or cannot be decoded is left out, with a note.
    /// `uses` has a name as often as it is used.
    pub fn load(files: &Files, uses: &[&str], notes: &mut Vec<String>) -> Result<Self> {
        let halvings = uses.len().div_ceil(USES_AT_KEPT_SIDE).next_power_of_two().ilog2();
        let side = (KEPT_SIDE >> halvings.div_ceil(2)).max(1);
        let names: BTreeSet<_> = uses.iter().copied().collect();
        let paths: BTreeSet<_> = names.iter().filter_map(|name| find(files, name)).collect();
        check_sizes(files, paths.iter().map(String::as_str))?;
        let load = |path: String| {
            let image = decode(&path, &files.read(&path, MAX_IMAGE_BYTES)?);
            Ok((path, image.map(|image| Arc::new(reduce(image, side)))))
        };
        let decoded = paths.into_par_iter().map(load).collect::<Result<BTreeMap<_, _>>>()?;
        notes.extend(
            decoded.values().filter_map(|image| Some(format!("{:#}", image.as_ref().err()?))),
        );
        let (mut images, mut missing) = (Self::default(), Vec::new());
        for name in names {
            match find(files, name).map(|path| &decoded[&path]) {
                Some(Ok(image)) => drop(images.0.insert(name.to_owned(), image.clone())),
                Some(Err(_)) => {}
                None => missing.push(name),
            }
        }
        notes.extend(missing_note(&missing));
        Ok(images)
    }

    pub fn get(&self, name: &str) -> Option<&RgbaImage> {
        self.0.get(name).map(Arc::as_ref)
    }
}

fn missing_note(names: &[&str]) -> Option<String> {
    const LISTED: usize = 8;
    match names.len() {
        0 => None,
        1..=LISTED => Some(format!("missing images: {}", names.join(", "))),
        count => Some(format!(
            "{count} images are missing (name the game's folder as a source too): {}, ...",
            names[..LISTED].join(", ")
        )),
    }
}

fn reduce(image: RgbaImage, side: u32) -> RgbaImage {
    let (width, height) = image.dimensions();
    if width.max(height) <= side {
        return image;
    }
    imageops::thumbnail(&image, width.min(side), height.min(side))
}
