//! The arguments that choose the picture's size and techniques.

use anyhow::{Result, ensure};
use luxel_pack::Pack;
use luxel_render::{Screen, Settings};
use luxel_walk::{App, Switch};

use crate::source::{Source, chip_name};

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Picture")]
pub struct LookArgs {
    /// In pixels [default: the board's]
    #[arg(long, value_name = "WIDTHxHEIGHT", value_parser = size)]
    size: Option<(u16, u16)>,
    #[command(flatten)]
    switches: SwitchArgs,
}

#[derive(Clone, clap::Args)]
pub struct SwitchArgs {
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = choice, help = switches())]
    #[arg(help_heading = "Picture")]
    choices: Vec<(Switch, String)>,
}

impl LookArgs {
    /// The application as the board would run it, but for these arguments.
    pub fn app<'p>(&self, source: &Source, pack: Pack<'p>) -> Result<App<'p>> {
        let chip = chip_name(pack.chip());
        let is_for_chip = source.chip.is_none_or(|chip| chip == pack.chip());
        ensure!(
            is_for_chip,
            "the pack is baked for the {chip}: leave out --chip, or bake it again"
        );
        let screen = source.board()?.screen();
        let (width, height) = self.size.unwrap_or((screen.width, screen.height));
        let mut app = App::new(pack, Screen { width, height, ..screen });
        *app.settings_mut() = self.switches.settings();
        Ok(app)
    }
}

impl SwitchArgs {
    pub fn settings(&self) -> Settings {
        let mut settings = Settings::default();
        for (switch, value) in &self.choices {
            switch.set(&mut settings, value);
        }
        settings
    }
}

/// The arguments that give these settings, each after a space.
pub fn arguments(mut settings: Settings) -> String {
    let changed = |switch: Switch| {
        let value = switch.turn(&mut settings, 0);
        (switch.steps(settings) != 0).then(|| format!(" --set={}={value}", switch.name()))
    };
    Switch::ALL.into_iter().filter_map(changed).collect()
}

fn size(text: &str) -> Result<(u16, u16), String> {
    let side = |text: &str| text.parse().ok().filter(|side| (1..=Screen::MAX_SIDE).contains(side));
    let sides =
        text.split_once(['x', 'X']).and_then(|(width, height)| side(width).zip(side(height)));
    sides.ok_or_else(|| {
        format!("give a size such as 320x240, with sides up to {}", Screen::MAX_SIDE)
    })
}

fn values(switch: Switch) -> String {
    switch.values().collect::<Vec<_>>().join(", ")
}

fn switches() -> String {
    let lines = Switch::ALL.map(|switch| format!("\n  {}: {}", switch.name(), values(switch)));
    format!("Switch a technique; the first value is the default{}", lines.concat())
}

fn choice(text: &str) -> Result<(Switch, String), String> {
    let (name, value) = text.split_once('=').unwrap_or((text, ""));
    let switch = Switch::ALL.into_iter().find(|switch| switch.name().eq_ignore_ascii_case(name));
    let names = || Switch::ALL.map(Switch::name).join(", ");
    let switch = switch.ok_or_else(|| format!("the names are {}", names()))?;
    if !switch.set(&mut Settings::default(), value) {
        return Err(format!("the values of {} are {}", switch.name(), values(switch)));
    }
    Ok((switch, value.to_owned()))
}
