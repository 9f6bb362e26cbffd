//! Opening a pack, and finding things in it.

use core::ops::Range;

use luxel_math::{Angle, Point};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use crate::{
    About, Camera, Chart, Chip, Effect, Error, Fog, GridSample, Header, MAGIC, MAX_NODES, Material,
    Meshlet, Node, Portal, Run, Section, Split, Stage, StoredWave, TextureEntry, VERSION,
};

/// A level, read in place.
#[derive(Clone, Copy)]
pub struct Pack<'p> {
    /// The trees of boxes.
    pub nodes: &'p [Node],
    meshlets: &'p [u32],
    materials: &'p [Material],
    stages: &'p [Stage],
    /// What stages and deformed meshlets name.
    pub effects: &'p [Effect],
    textures: &'p [TextureEntry],
    texels: &'p [u32],
    lightmaps: &'p [u32],
    /// What there is one of.
    pub about: &'p About,
    /// The brightness of each light style.
    pub styles: &'p [StoredWave],
    splits: &'p [Split],
    /// Volumes and the atmosphere.
    pub fogs: &'p [Fog],
    /// Mirrors and cameras.
    pub portals: &'p [Portal],
    /// The samples of [`About::grid`].
    pub grid: &'p [GridSample],
    bytes: &'p [u8],
}

impl<'p> Pack<'p> {
    /// Checks the pack that `bytes` start with. They must be aligned to four bytes.
    pub fn open(bytes: &'p [u8]) -> Result<Self, Error> {
        Self::open_with(bytes, crc32fast::hash)
    }

    /// Checks the pack that `words` start with.
    pub fn open_words(words: &'p [u32]) -> Result<Self, Error> {
        Self::open(words.as_bytes())
    }

    /// As [`Pack::open`], with the caller's way to compute a CRC-32, such as a DMA engine's.
    pub fn open_with(bytes: &'p [u8], crc32: impl FnOnce(&[u8]) -> u32) -> Result<Self, Error> {
        if !bytes.starts_with(&MAGIC) {
            return Err(Error::NotAPack);
        }
        if !bytes.as_ptr().cast::<Header>().is_aligned() {
            return Err(Error::Misaligned);
        }
        let (header, _) = Header::ref_from_prefix(bytes).map_err(|_| Error::Truncated)?;
        if header.version != VERSION {
            return Err(Error::Version(header.version));
        }
        let bytes = bytes.get(..header.length as usize).ok_or(Error::Truncated)?;
        let whole = bytes.len() >= size_of::<Header>() && bytes.len() % 4 == 0;
        if !whole
            || header.reserved != 0
            || crc32(&bytes[Header::CHECKED_FROM..]) != header.checksum
        {
            return Err(Error::Checksum);
        }
        for section in Section::ALL {
            records::<u8>(bytes, section)?;
        }
        let about = match records::<About>(bytes, Section::About)? {
            [about] if Chip::from_code(about.chip).is_some() => about,
            _ => return Err(Error::Section(Section::About)),
        };
        let nodes = records(bytes, Section::Nodes)?;
        if nodes.len() > MAX_NODES {
            return Err(Error::Section(Section::Nodes));
        }
        Ok(Self {
            nodes,
            meshlets: records(bytes, Section::Meshlets)?,
            materials: records(bytes, Section::Materials)?,
            stages: records(bytes, Section::Stages)?,
            effects: records(bytes, Section::Effects)?,
            textures: records(bytes, Section::Textures)?,
            texels: records(bytes, Section::Texels)?,
            lightmaps: records(bytes, Section::Lightmaps)?,
            about,
            styles: records(bytes, Section::Styles)?,
            splits: records(bytes, Section::Splits)?,
            fogs: records(bytes, Section::Fogs)?,
            portals: records(bytes, Section::Portals)?,
            grid: records(bytes, Section::LightGrid)?,
            bytes,
        })
    }

    /// A level with nothing in it, for drawing only meshes.
    pub const fn empty() -> Pack<'static> {
        static NOTHING: About = zerocopy::transmute!([0_u8; size_of::<About>()]);
        Pack {
            nodes: &[],
            meshlets: &[],
            materials: &[],
            stages: &[],
            effects: &[],
            textures: &[],
            texels: &[],
            lightmaps: &[],
            about: &NOTHING,
            styles: &[],
            splits: &[],
            fogs: &[],
            portals: &[],
            grid: &[],
            bytes: &[],
        }
    }

    /// The whole pack, without whatever followed it.
    pub fn bytes(&self) -> &'p [u8] {
        self.bytes
    }

    /// What tells it from another pack.
    #[inline(always)]
    pub fn checksum(&self) -> u32 {
        Header::ref_from_prefix(self.bytes).map_or(0, |(header, _)| header.checksum)
    }

    /// The bytes of one section.
    pub fn section(&self, which: Section) -> &'p [u8] {
        records(self.bytes, which).unwrap_or_default()
    }

    /// The chip that it was fitted to.
    pub fn chip(&self) -> Chip {
        Chip::from_code(self.about.chip).unwrap_or(Chip::Rp2040)
    }

    /// The level's name.
    pub fn name(&self) -> &'p str {
        str::from_utf8(&self.about.name).unwrap_or_default().trim_end_matches('\0')
    }

    /// Where the camera starts.
    pub fn start(&self) -> Camera {
        let About { eye, yaw, pitch, .. } = *self.about;
        Camera { eye: eye.get(), yaw: Angle(yaw), pitch: Angle(pitch) }
    }

    /// The meshlet at `offset` words.
    #[inline(always)]
    pub fn meshlet(&self, offset: u32) -> Option<Meshlet<'p>> {
        Meshlet::at(self.meshlets.get(offset as usize..)?)
    }

    /// The chart at `offset` words.
    #[inline(always)]
    pub fn chart(&self, offset: u32) -> Option<Chart<'p>> {
        Chart::at(self.lightmaps.get(offset as usize..)?)
    }

    /// The indices of a material's stages.
    #[inline(always)]
    pub fn stages(&self, material: u16) -> Range<usize> {
        self.materials.get(usize::from(material)).map_or(0..0, |run| few(*run))
    }

    /// The stage at `index`.
    #[inline(always)]
    pub fn stage(&self, index: usize) -> Option<&'p Stage> {
        self.stages.get(index)
    }

    /// The effects of a stage.
    #[inline(always)]
    pub fn stage_effects(&self, stage: &Stage) -> &'p [Effect] {
        self.effects.get(few(stage.effects)).unwrap_or_default()
    }

    /// A texture's layout and data.
    #[inline(always)]
    pub fn texture(&self, index: usize) -> Option<(&'p TextureEntry, &'p [u32])> {
        let entry = self.textures.get(index)?;
        Some((entry, self.texels.get(entry.start as usize..)?.get(..entry.words as usize)?))
    }

    /// Bytes that start with the coded set of nodes visible from `point`. `None` means all.
    pub fn visible_set(&self, point: Point) -> Option<&'p [u8]> {
        let mut index = 0;
        loop {
            let split = self.splits.get(index as usize)?;
            let side = split.sides[usize::from(split.plane.get().height_of(point) < 0)];
            if side & Split::SET != 0 {
                return self.section(Section::VisibleSets).get((side ^ Split::SET) as usize..);
            }
            index = (side > index).then_some(side)?;
        }
    }
}

impl Pack<'_> {
    /// The most stages of a material, and the most effects of a stage.
    pub const MAX_RUN: usize = 16;
}

/// The indices of a short run. A longer one would let a pack make a frame take without end.
#[inline(always)]
fn few(run: Run) -> Range<usize> {
    Run { count: run.count.min(Pack::MAX_RUN as u16), ..run }.range()
}

fn records<T>(bytes: &[u8], section: Section) -> Result<&[T], Error>
where
    T: FromBytes + Immutable + KnownLayout,
{
    let find = || {
        let extent = Header::ref_from_prefix(bytes).ok()?.0.sections[section as usize];
        let start = (extent.start % 4 == 0).then_some(extent.start as usize)?;
        <[T]>::ref_from_bytes(bytes.get(start..)?.get(..extent.length as usize)?).ok()
    };
    find().ok_or(Error::Section(section))
}

impl core::fmt::Debug for Pack<'_> {
    fn fmt(&self, formatter: &mut core::fmt::Formatter) -> core::fmt::Result {
        write!(formatter, "Pack({:?}, {} bytes)", self.name(), self.bytes.len())
    }
}
