#![doc = include_str!("../README.md")]
#![no_std]

mod app;
mod curve;
mod hud;
mod input;
mod label;
mod menu;
mod mover;
mod player;
mod shot;
mod snapshot;
mod switch;
mod tick;
mod tour;
mod turns;

pub use app::{App, Mode};
pub use input::{Buttons, Input, Layout, Legend, MenuKey};
pub use snapshot::Snapshot;
pub use switch::Switch;
pub use tour::Tour;
