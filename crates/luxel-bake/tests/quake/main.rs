//! The Quake III importer, on games that the tests write and on OpenArena.

#[path = "../common/mod.rs"]
mod common;
mod files;
mod game;
mod limits;
mod map;
mod maps;
mod openarena;
mod sample;
mod shaders;
mod speed;

#[global_allocator]
static MEMORY: peak_alloc::PeakAlloc = peak_alloc::PeakAlloc;
