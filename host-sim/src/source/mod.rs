//! Getting a pack: from a file, by baking, or the built-in demo.

mod pack_file;
mod values;

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use luxel_bake::Options;
use luxel_bake::light::Quality;
use luxel_bake::scene::Scene;
use luxel_board::{Board, PACK_OFFSET};
use luxel_pack::{Chip, MAGIC};
use luxel_texture::Format;

use crate::inputs::{has_extension, is_gltf};
pub use pack_file::PackFile;
use values::{MAX_FLASH, flash_size};
pub use values::{chip_name, one_of};

/// The arguments of every command that takes a pack.
#[derive(Clone, Default, clap::Args)]
pub struct Source {
    /// A pack, or what to bake: a game folder, .pk3, .bsp, .gltf or .glb [default: the demo]
    #[arg(value_name = "PACK|SOURCE")]
    pub paths: Vec<PathBuf>,
    /// A name from `luxel boards`, or a board file [default: pico-display-2]
    #[arg(long, value_name = "NAME")]
    pub board: Option<String>,
    /// The Pico's chip, or the Pico 2's [default: the pack's, else rp2040]
    #[arg(long, ignore_case = true, value_parser = one_of(Chip::ALL, chip_name))]
    pub chip: Option<Chip>,
    /// The map to bake, where the sources hold several
    #[arg(long, value_name = "NAME", help_heading = "Baking")]
    map: Option<String>,
    /// The size of the flash, such as 4M or 1536K [default: the board's]
    #[arg(long, value_name = "SIZE", value_parser = flash_size, help_heading = "Baking")]
    pub flash: Option<usize>,
    /// Leave out doors and other brush entities
    #[arg(long, help_heading = "Baking")]
    world_only: bool,
    /// Store every texture in this format
    #[arg(long, value_name = "FORMAT", ignore_case = true, help_heading = "Baking")]
    #[arg(value_parser = one_of(Format::ALL, Format::name))]
    texture_format: Option<Format>,
}

impl Source {
    pub fn board(&self) -> Result<Board> {
        let Some(name) = &self.board else { return Ok(Board::default()) };
        Board::load(name).with_context(|| format!("cannot use the board {name}"))
    }

    /// Every file that is named on the command line, which no output may replace.
    pub fn inputs(&self) -> Vec<&Path> {
        self.paths.iter().map(PathBuf::as_path).chain(self.board.as_ref().map(Path::new)).collect()
    }

    /// Opens the pack, or bakes one and prints the baker's notes.
    pub fn load(&self) -> Result<PackFile> {
        self.load_with(Quality::Final)
    }

    pub fn load_with(&self, quality: Quality) -> Result<PackFile> {
        self.pack_path()?.map_or_else(|| self.bake(quality), |path| self.open(path))
    }

    /// Whether it is a scene whose light is baked here, so that a [`Quality`] makes a difference.
    pub fn has_drafts(&self) -> bool {
        self.paths.iter().any(|path| is_gltf(path))
    }

    /// The first of the paths that is a pack.
    fn pack_path(&self) -> Result<Option<&Path>> {
        for path in &self.paths {
            if is_pack(path).with_context(|| format!("cannot read {}", path.display()))? {
                return Ok(Some(path));
            }
        }
        Ok(None)
    }

    fn open(&self, path: &Path) -> Result<PackFile> {
        let name = path.display();
        ensure!(self.paths.len() == 1, "{name} is a pack, so it cannot be baked with other files");
        ensure!(
            self.map.is_none() && !self.world_only && self.texture_format.is_none(),
            "{name} is baked already, so --map, --world-only and --texture-format cannot change it"
        );
        let read = || {
            let mut bytes = Vec::new();
            File::open(path)?.take(MAX_FLASH as u64).read_to_end(&mut bytes)?;
            PackFile::checked(&bytes)
        };
        read().with_context(|| format!("cannot open {name}"))
    }

    pub fn bake(&self, quality: Quality) -> Result<PackFile> {
        if let Some(path) = self.pack_path()? {
            bail!("{} is a pack already: bake the map or scene that it came from", path.display());
        }
        let (board, chip) = (self.board()?, self.chip.unwrap_or(Chip::Rp2040));
        ensure!(board.carries(chip), "this board cannot carry an {}", chip_name(chip));
        let budget =
            self.flash.map_or(board.pack_capacity(chip), |size| size - PACK_OFFSET as usize);
        let options = Options { chip, budget, texture_format: self.texture_format };

        let spinner = ProgressBar::new_spinner().with_finish(indicatif::ProgressFinish::AndClear);
        spinner.set_style(ProgressStyle::with_template("{spinner} {elapsed} {msg}")?);
        spinner.enable_steady_tick(Duration::from_millis(100));
        let progress = |stage: &str| spinner.set_message(stage.to_owned());
        let scene = self.import(quality, &options, &progress)?;
        let baked = luxel_bake::compile(&scene, &options, &progress)?;
        spinner.finish_and_clear();
        baked.notes.iter().for_each(|note| eprintln!("note: {note}"));
        Ok(PackFile::new(&baked.pack))
    }

    fn import(
        &self,
        quality: Quality,
        options: &Options,
        progress: &dyn Fn(&str),
    ) -> Result<Scene> {
        if !self.paths.is_empty() && !self.has_drafts() {
            progress("reading the map");
            return luxel_bake::quake::import(&self.paths, self.map.as_deref(), self.world_only);
        }
        ensure!(self.map.is_none(), "--map needs a game folder or a .pk3 to look in");
        ensure!(!self.world_only, "--world-only needs a Quake III map");
        progress("baking the light");
        match &self.paths[..] {
            [] => Ok(luxel_demo::scene()),
            [path] => luxel_bake::gltf::import(path, quality, options),
            _ => bail!("a glTF scene is baked alone: name no other source with it"),
        }
    }
}

/// A damaged pack is known by its name, and a renamed one by its start.
fn is_pack(path: &Path) -> std::io::Result<bool> {
    let mut start = Vec::new();
    if path.metadata()?.is_file() {
        File::open(path)?.take(MAGIC.len() as u64).read_to_end(&mut start)?;
        return Ok(start == MAGIC || has_extension(path, "lxl"));
    }
    Ok(false)
}
