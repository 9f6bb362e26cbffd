//! Feeds damaged files to Luxel's parsers and renderer. `fuzz/run` explores with libFuzzer, and
//! the tests try a seeded sample.

mod files;
#[path = "../../crates/luxel-bake/tests/quake/map.rs"]
mod map;
mod mutate;
mod packs;
mod quake;
#[path = "../../crates/luxel-bake/tests/quake/sample.rs"]
mod sample;

pub use mutate::mutate;

/// One kind of input.
pub struct Target {
    /// What `fuzz/run` calls it.
    pub name: &'static str,
    /// Sound inputs to start from.
    pub seeds: fn() -> Vec<Vec<u8>>,
    /// Uses an input as the product would, and says whether it was accepted. A panic is a fault.
    pub run: fn(&[u8]) -> bool,
}

impl Target {
    /// All of them.
    pub const ALL: [Self; 9] = [
        Self { name: "bsp", seeds: quake::maps, run: quake::bsp },
        Self { name: "entities", seeds: quake::entity_texts, run: quake::entities },
        Self { name: "shaders", seeds: quake::scripts, run: quake::shaders },
        Self { name: "pack", seeds: packs::seeds_to_walk, run: packs::open_and_walk },
        Self { name: "renderer", seeds: packs::seeds_with_views, run: packs::draw_view },
        Self { name: "pcx", seeds: files::pcx_seeds, run: files::pcx },
        Self { name: "rle", seeds: files::rle_seeds, run: files::rle },
        Self { name: "dds", seeds: files::dds_seeds, run: files::dds },
        Self { name: "board", seeds: files::board_seeds, run: files::board },
    ];

    /// The one of this name.
    pub fn named(name: &str) -> Option<&'static Self> {
        Self::ALL.iter().find(|target| target.name == name)
    }
}
