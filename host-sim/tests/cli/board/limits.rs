//! What the firmware promises about time and memory. Times are the emulator's, so they repeat.

use std::mem::offset_of;
use std::time::Duration;

use luxel_board::PACK_OFFSET;
use luxel_emulator::{Chip, Panel};
use luxel_pack::Header;
use serde_json::Value;

use super::{CHIPS, Running, card, name};
use crate::Folder;

const FREE_RAM: u64 = 16 * 1024;

/// `pack` with zeros after its last section, up to `length`.
fn padded(mut pack: Vec<u8>, length: usize) -> Vec<u8> {
    pack.resize(length, 0);
    let checksum = crc32fast::hash(&pack[Header::CHECKED_FROM..]);
    for (at, word) in
        [(offset_of!(Header, length), length as u32), (offset_of!(Header, checksum), checksum)]
    {
        pack[at..][..4].copy_from_slice(&word.to_le_bytes());
    }
    pack
}

#[test]
fn a_pack_that_fills_the_flash_is_checked_and_shown_within_a_second() {
    let folder = Folder::new();
    for (chip, mib, miss_cycles) in [(Chip::Rp2040, 2, 50), (Chip::Rp2350, 4, 62)] {
        let full = padded(folder.read("room.lxl"), (mib << 20) - PACK_OFFSET as usize);
        folder.write("full.lxl", &full);
        let mut running =
            Running::new(chip, Panel::PICO_DISPLAY_2, &folder.flash(chip, &["full.lxl"]));
        let frame = running.first_frame();
        assert_eq!(card::message(&frame.picture), "");
        assert!(frame.time < Duration::from_secs(1), "{:?}", frame.time);
        assert_eq!(running.0.rates().flash_miss_cycles, miss_cycles, "continuous quad reads");

        folder.write("full.lxl", &padded(full.clone(), full.len() + 4));
        folder.fail(&["image", "full.lxl", "--chip", name(chip), "-o", "over.uf2"], "has room for");
    }
}

/// The whole soak is `luxel emulate --soak`. It fails by itself on a fault, a hang, a stack
/// overflow or a jump in the animation. Sixty frames last past the second wrap at any speed.
#[test]
fn a_short_soak_passes_both_wraps_and_leaves_ram_free() {
    let folder = Folder::new();
    folder.succeed(&["bake", "-o", "demo.lxl"]);
    for chip in CHIPS {
        let soak =
            ["emulate", "demo.lxl", "--soak", "--frames", "60", "--json", "--chip", name(chip)];
        let report: Value = serde_json::from_str(&folder.succeed(&soak)).unwrap();
        let number = |key: &str| report[key].as_f64().unwrap();
        assert!(number("ram_bytes") as u64 + FREE_RAM <= u64::from(chip.ram_bytes()), "{report}");
        assert!(report["busy_cycles"].as_array().unwrap().iter().all(|busy| busy != 0));
    }
}
