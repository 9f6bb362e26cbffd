//! `luxel emulate`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use luxel_board::{ButtonPins, Program, Settings};

use crate::camera::CameraArgs;
use crate::device::emulated::{self, Emulated};
use crate::device::firmware::{self, Firmware};
use crate::device::image::{Image, ImageArgs};
use crate::device::measure::{self, Plan};
use crate::device::profile::tables;
use crate::device::soak::{self, Masher};
use crate::device::{pass, uf2};
use crate::look::SwitchArgs;
use crate::output::{Output, print};
use crate::source::PackFile;

const CAMERA: [&str; 6] = ["eye", "yaw", "pitch", "time", "fired", "choices"];

/// Boot the board's image on an emulated chip, and model its speed
///
/// It takes a UF2 file as well as a pack. The camera moves for seven frames and passes through the
/// given view at the fifth, which is the picture. The figures are the mean of the last four.
#[derive(clap::Args)]
pub struct Emulate {
    /// Write what the panel received
    #[arg(short, long, value_name = "PNG")]
    output: Option<PathBuf>,
    /// Print the figures as JSON
    #[arg(long)]
    json: bool,
    /// Print the cycles that each function takes, and the flash misses in each part of the pack
    #[arg(long)]
    profile: bool,
    /// Write the cycles spent at each address
    #[arg(long, value_name = "FILE")]
    histogram: Option<PathBuf>,
    /// Make every flash miss cost this many times as much
    #[arg(long, value_name = "FACTOR", default_value = "1", value_parser = percent)]
    flash_miss_scale: u32,
    /// Run the board's own program, tour and menu included, and picture the last of N frames
    #[arg(long, value_name = "N", conflicts_with_all = CAMERA)]
    #[arg(value_parser = clap::value_parser!(u16).range(2..))]
    frames: Option<u16>,
    /// Hold these buttons down: up, down, left, right, a, b, x, y
    #[arg(long, value_name = "BUTTONS", value_delimiter = ',', requires = "frames")]
    hold: Vec<String>,
    /// Press buttons at random, with every clock about to wrap [default: for 2000 frames]
    #[arg(long, conflicts_with_all = CAMERA, conflicts_with_all = ["hold", "test_card"])]
    soak: bool,
    #[command(flatten)]
    image: ImageArgs,
    #[command(flatten)]
    camera: CameraArgs,
    #[command(flatten)]
    switches: SwitchArgs,
}

pub fn percent(text: &str) -> Result<u32, &'static str> {
    let factor = text.parse().ok().filter(|factor| (0.1..=10.0).contains(factor));
    factor.map(|factor: f32| (factor * 100.0).round() as u32).ok_or("give a number from 0.1 to 10")
}

impl Emulate {
    pub fn run(self) -> Result<()> {
        let inputs = self.image.inputs();
        let output = |path: &Option<PathBuf>| path.as_ref().map(|path| Output::new(path, &inputs));
        let (png, histogram) =
            (output(&self.output).transpose()?, output(&self.histogram).transpose()?);
        let is_one_file = png.iter().zip(&histogram).any(|(png, other)| png.is_same_as(other));
        ensure!(!is_one_file, "--output and --histogram name the same file");

        let (mut image, firmware) = match &self.image.source.paths[..] {
            [path] if uf2::is_named_so(path) => self.read_uf2(path)?,
            _ => self.image.build()?,
        };
        let mut settings = image.settings().context("the image has no board settings")?;
        let plan = self.direct(&mut settings, &image);
        image.set_settings(&settings);

        // A UF2 file can be tried on a board that it was not made for.
        let is_board_named = self.image.source.board.is_some();
        let wiring = if is_board_named { self.image.source.board()? } else { settings.board };
        let mut hardware = emulated::hardware(&wiring, image.chip);
        hardware.flash_cost_percent = self.flash_miss_scale;
        hardware.timer_start = if self.soak { soak::TIMER_START } else { 0 };
        let mut board = Emulated::boot(&hardware, &image, &firmware)?;
        for name in &self.hold {
            board.emulator.set_button(button(&wiring.buttons, name)?, true);
        }
        let mut masher = self.soak.then(|| Masher::new(wiring.buttons));
        let outcome = measure::run(&mut board, &plan, |board| {
            masher.iter_mut().for_each(|masher| masher.press(&mut board.emulator));
        })?;

        eprint!("{}", board.log()?);
        png.map_or(Ok(()), |file| file.write(&outcome.picture.to_png()?))?;
        let mut text = match self.json {
            true => serde_json::to_string(&outcome.report)?,
            false => outcome.report.to_string(),
        };
        if let Some(profile) = &outcome.profile {
            let (frames, table) = (plan.measured.len(), tables(profile, &firmware, image.pack()));
            let table = format!("\n\nBoth cores, over {frames} frames:\n{}", table.trim_end());
            match (self.profile, self.json) {
                (true, true) => eprintln!("{}", table.trim_start()),
                (true, false) => text += &table,
                (false, _) => {}
            }
            histogram.map_or(Ok(()), |file| file.write(profile.to_string().as_bytes()))?;
        }
        print(&text)
    }

    /// The firmware's ELF file is needed too, to read its log and counters.
    fn read_uf2(&self, path: &Path) -> Result<(Image, Firmware)> {
        let image = uf2::read(path)?;
        let name = path.display();
        let is_for_chip = self.image.source.chip.is_none_or(|chip| chip == image.chip);
        ensure!(is_for_chip, "{name} is for the other chip");
        let firmware = firmware::load(self.image.firmware.as_deref(), image.chip)?;
        ensure!(
            image.flash.starts_with(firmware.flash_image()),
            "{name} holds other firmware: make it again with `luxel image`, or give its ELF file \
             with --firmware"
        );
        Ok((image, firmware))
    }

    /// Chooses the program, and the frames to run. A test card or a damaged pack is left to show.
    fn direct(&self, settings: &mut Settings, image: &Image) -> Plan {
        let profile = self.profile || self.histogram.is_some();
        let is_level = settings.program != Program::TestCard;
        let start = PackFile::new(image.pack()).pack().ok().map(|pack| pack.start());
        let start = start.filter(|_| is_level);
        let frames = self.frames.or(self.soak.then_some(soak::FRAMES));
        match (start, frames) {
            (Some(start), None) => {
                let CameraArgs { time, fired, .. } = self.camera;
                settings.program =
                    pass::through(self.camera.or(start), time, self.switches.settings(), fired);
                Plan { profile, ..pass::PLAN }
            }
            (_, frames) => {
                if self.soak && is_level {
                    settings.program = soak::PROGRAM;
                }
                let frames = usize::from(frames.unwrap_or(2));
                let in_real_time = self.soak && start.is_some();
                Plan { measured: 1..frames, pictured: frames - 1, profile, in_real_time }
            }
        }
    }
}

fn button(pins: &ButtonPins, name: &str) -> Result<u8> {
    let wired = pins.named().into_iter().filter_map(|(name, gpio)| Some((name, gpio?)));
    let wired: Vec<_> = wired.collect();
    match wired.iter().find(|(known, _)| known.eq_ignore_ascii_case(name.trim())) {
        Some(&(_, gpio)) => Ok(gpio),
        None => {
            let names: Vec<_> = wired.iter().map(|&(name, _)| name).collect();
            bail!("the board has no button `{name}`, only [{}]", names.join(", "))
        }
    }
}
