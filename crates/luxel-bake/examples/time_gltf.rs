//! Bakes a glTF scene as a draft and in full, and prints how long each takes.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result};
use luxel_bake::light::Quality;
use luxel_bake::{Chip, Options, compile, gltf};

fn main() -> Result<()> {
    let path = PathBuf::from(std::env::args_os().nth(1).context("name a .gltf or .glb file")?);
    let options = Options::for_chip(Chip::Rp2040);
    for quality in [Quality::Draft, Quality::Final] {
        let start = Instant::now();
        let scene = gltf::import(&path, quality, &options)?;
        let lit = start.elapsed();
        let baked = compile(&scene, &options, &|_| {})?;
        let (total, kib) = (start.elapsed(), baked.pack.len() / 1024);
        println!("{quality:?}: lit in {lit:.1?}, a pack of {kib} KiB in {total:.1?}");
    }
    Ok(())
}
