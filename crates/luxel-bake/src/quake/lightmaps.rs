//! Pages of light, in the map or beside it.

use std::collections::BTreeMap;

use anyhow::Result;
use glam::{Vec2, Vec3};

use super::bsp::{Bsp, PAGE_SIDE};
use super::files::Files;
use super::images;
use super::light::brighten;
use super::limits::{self, MAX_IMAGE_BYTES, MAX_LUXELS};
use crate::scene::{Lightmap, LightmapId, Surface};

/// Where the luxels of a page are.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Page {
    /// Inside the map.
    Internal(usize),
    /// In a file that stands in for a page of the map.
    External(String),
    /// In a file that a script names, which the game uses as it is.
    Scripted(String),
}

impl Page {
    /// The page that faces call `index`, if there is one.
    pub fn numbered(bsp: &Bsp, files: &Files, map: &str, index: usize) -> Option<Self> {
        if bsp.lightmaps.is_empty() {
            images::find(files, &format!("maps/{map}/lm_{index:04}")).map(Self::External)
        } else {
            (index < bsp.lightmaps.len()).then_some(Self::Internal(index))
        }
    }

    fn file(&self) -> Option<&str> {
        match self {
            Self::Internal(_) => None,
            Self::External(path) | Self::Scripted(path) => Some(path),
        }
    }

    fn read(&self, bsp: &Bsp, files: &Files) -> Result<Lightmap> {
        let (path, scale): (_, fn([u8; 3]) -> Vec3) = match self {
            Self::Internal(index) => {
                let luxels = bsp.lightmaps[*index].iter().copied().map(brighten).collect();
                return Ok(Lightmap { width: PAGE_SIDE, luxels, layers: Vec::new() });
            }
            Self::External(path) => (path, brighten),
            Self::Scripted(path) => {
                (path, |luxel| Vec3::from(luxel.map(f32::from)) * (2.0 / 255.0))
            }
        };
        let image = images::decode(path, &files.read(path, MAX_IMAGE_BYTES)?)?;
        let luxels = image.pixels().map(|luxel| scale([luxel[0], luxel[1], luxel[2]])).collect();
        Ok(Lightmap { width: image.width() as usize, luxels, layers: Vec::new() })
    }
}

/// Reads each page once, and gives each surface the number of its own.
pub fn read<'s>(
    bsp: &Bsp,
    files: &Files,
    uses: impl Iterator<Item = (&'s mut Surface, &'s Page)>,
) -> Result<Vec<Lightmap>> {
    let (mut pages, mut numbers) = (Vec::new(), BTreeMap::new());
    for (surface, page) in uses {
        surface.lightmap = Some(*numbers.entry(page).or_insert_with(|| {
            pages.push(page);
            LightmapId(pages.len() - 1)
        }));
    }
    images::check_sizes(files, pages.iter().filter_map(|page| page.file()))?;
    let mut luxels = 0;
    let read = |page: &Page| {
        let lightmap = page.read(bsp, files)?;
        luxels += lightmap.luxels.len();
        limits::check(luxels, MAX_LUXELS, "luxels").map(|()| lightmap)
    };
    pages.into_iter().map(read).collect()
}

/// In luxels.
pub fn size(page: &Lightmap) -> Vec2 {
    Vec2::new(page.width as f32, (page.luxels.len() / page.width) as f32)
}
