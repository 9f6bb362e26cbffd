//! Getting a pack: from a file, by baking, or the built-in demo.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use indicatif::{ProgressBar, ProgressStyle};
use luxel_bake::light::Quality;
use luxel_bake::scene::Scene;
use luxel_board::{Board, PACK_OFFSET};
use luxel_pack::{Chip, MAGIC, Pack};
use luxel_texture::Format;
use zerocopy::IntoBytes;

/// The most that either chip can address.
const MAX_FLASH: usize = 16 << 20;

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
            let file = PackFile::new(&bytes);
            anyhow::Ok(PackFile { length: file.pack()?.bytes().len(), ..file })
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
        let options = luxel_bake::Options { chip, budget, texture_format: self.texture_format };

        let spinner = ProgressBar::new_spinner().with_finish(indicatif::ProgressFinish::AndClear);
        spinner.set_style(ProgressStyle::with_template("{spinner} {elapsed} {msg}")?);
        spinner.enable_steady_tick(Duration::from_millis(100));
        let progress = |stage: &str| spinner.set_message(stage.to_owned());
        let scene = self.import(quality, &progress)?;
        let baked = luxel_bake::compile(&scene, &options, &progress)?;
        spinner.finish_and_clear();
        baked.notes.iter().for_each(|note| eprintln!("note: {note}"));
        Ok(PackFile::new(&baked.pack))
    }

    fn import(&self, quality: Quality, progress: &dyn Fn(&str)) -> Result<Scene> {
        if !self.paths.is_empty() && !self.has_drafts() {
            progress("reading the map");
            return luxel_bake::quake::import(&self.paths, self.map.as_deref(), self.world_only);
        }
        ensure!(self.map.is_none(), "--map needs a game folder or a .pk3 to look in");
        progress("baking the light");
        match &self.paths[..] {
            [] => Ok(luxel_demo::scene()),
            [path] => luxel_bake::gltf::import(path, quality),
            _ => bail!("a glTF scene is baked alone: name no other source with it"),
        }
    }
}

pub fn is_gltf(path: &Path) -> bool {
    has_extension(path, "gltf") || has_extension(path, "glb")
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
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

pub fn chip_name(chip: Chip) -> &'static str {
    match chip {
        Chip::Rp2040 => "rp2040",
        Chip::Rp2350 => "rp2350",
    }
}

/// Parses the name of one of `values`, and lists them in the help.
pub fn one_of<T: Copy + Send + Sync + 'static, const COUNT: usize>(
    values: [T; COUNT],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(values.map(name)).try_map(move |text| {
        values.into_iter().find(|&value| name(value).eq_ignore_ascii_case(&text)).ok_or("unknown")
    })
}

fn flash_size(text: &str) -> Result<usize, String> {
    let text = text.trim().to_ascii_lowercase();
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let bytes = match (number.trim().parse::<f64>(), unit) {
        (Ok(number), "" | "b") => number,
        (Ok(number), "k" | "kb" | "kib") => number * 1024.0,
        (Ok(number), "m" | "mb" | "mib") => number * 1024.0 * 1024.0,
        _ => return Err("give a size such as 4M or 1536K".into()),
    } as usize;
    if bytes <= PACK_OFFSET as usize || bytes > MAX_FLASH {
        return Err("give a size over 256K, which the firmware takes, and up to 16M".into());
    }
    Ok(bytes)
}

/// A pack's bytes, aligned as they are in flash.
#[derive(Clone)]
pub struct PackFile {
    words: Vec<u32>,
    length: usize,
}

impl PackFile {
    pub fn new(bytes: &[u8]) -> Self {
        let mut words = vec![0; bytes.len().div_ceil(4)];
        words.as_mut_bytes()[..bytes.len()].copy_from_slice(bytes);
        Self { words, length: bytes.len() }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.words.as_bytes()[..self.length]
    }

    pub fn pack(&self) -> Result<Pack<'_>> {
        Ok(Pack::open(self.bytes())?)
    }
}
