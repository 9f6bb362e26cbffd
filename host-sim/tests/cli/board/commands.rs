//! `luxel image`, `flash`, `emulate` and `boards`.

use luxel_emulator::Chip;
use serde_json::Value;

use super::{CAMERA, CHIPS, firmware_path, name};
use crate::Folder;

impl Folder {
    /// Makes a folder that looks like a Pico's drive.
    fn plug_in(&self, drive: &str, board_id: &str) {
        let info = format!("UF2 Bootloader v3.0\nModel: Raspberry Pi\nBoard-ID: {board_id}\n");
        self.write(&format!("{drive}/INFO_UF2.TXT"), info.as_bytes());
    }
}

#[test]
fn emulating_a_uf2_file_gives_the_shot_and_the_figures() {
    let folder = Folder::new();
    for chip in CHIPS {
        folder.bake_room_for(chip);
        folder.succeed(&[&["shot", "room.lxl", "-o", "shot.png"][..], &CAMERA].concat());
        folder.succeed(&["image", "room.lxl", "--chip", name(chip), "-o", "ROOM.UF2"]);
        let emulate = ["emulate", "ROOM.UF2", "--json", "-o", "panel.png"];
        let report = folder.succeed(&[&emulate[..], &CAMERA].concat());
        assert!(folder.read("panel.png") == folder.read("shot.png"));

        let report: Value = serde_json::from_str(&report).unwrap();
        let wire_ms = 320.0 * 240.0 * 16.0 / 62.5e3;
        assert!(report["frame_ms"].as_f64().unwrap() >= wire_ms - 0.01, "{report}");
        assert!(report["flash_misses"].is_u64() && report["dropped"] == 0, "{report}");
    }
}

#[test]
fn a_profile_names_functions_and_finds_the_drawing_in_ram() {
    let text = Folder::new().succeed(&["emulate", "room.lxl", "--profile"]);
    let busiest = text.lines().skip_while(|line| !line.ends_with("function")).nth(1).unwrap();
    assert!(busiest.contains(" RAM ") && busiest.contains("luxel_"), "{text}");
}

#[test]
fn a_panel_that_is_driven_too_fast_stops_the_emulation() {
    let folder = Folder::new();
    folder.succeed(&["image", "--test-card", "--board", "st7789", "-o", "card.uf2"]);
    let output = folder.luxel(&["emulate", "card.uf2", "--board", "ili9341"]).output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(!output.status.success() && message.contains("its limit is 40000000 Hz"), "{message}");
}

#[test]
fn flash_copies_the_image_for_the_chip_that_is_plugged_in() {
    let folder = Folder::new();
    for (chip, board_id) in CHIPS.into_iter().zip(["RPI-RP2", "RP2350"]) {
        folder.plug_in("pico", board_id);
        folder.succeed(&["flash", "room.lxl", "--drive", "pico"]);
        folder.succeed(&["image", "room.lxl", "--chip", name(chip), "-o", "room.uf2"]);
        assert!(folder.read("pico/luxel.uf2") == folder.read("room.uf2"));
    }
}

#[test]
fn flash_writes_nothing_to_the_wrong_drive() {
    let folder = Folder::new();
    folder.plug_in("pico", "RP2350");
    folder.plug_in("other", "SAMD21G18A-Feather-v0");
    let flash = |more: &[&str], words| folder.fail(&[&["flash", "room.lxl"], more].concat(), words);
    flash(&["--drive", "other"], "is not a Pico's drive");
    flash(&["--drive", "pico", "--chip", "rp2040"], "not an RP2040");
    flash(&["--drive", "pico", "--board", "picosystem"], "has an RP2040");
    for drive in ["pico", "other"] {
        assert_eq!(folder.path(drive).read_dir().unwrap().count(), 1);
    }
}

#[test]
fn a_wrong_board_or_firmware_is_explained_and_leaves_the_earlier_image() {
    let folder = Folder::new();
    folder.write("out.uf2", b"earlier");
    let image = |more: &[&str], words| {
        folder.fail(&[&["image", "room.lxl", "-o", "out.uf2"], more].concat(), words);
    };
    image(&["--board", "pico"], "the boards are pico-display-2, picosystem");
    for (file, words) in [
        ("base = 'st7789'\npins.sck = 5", "`sck` is GPIO 5, which carries no SPI clock"),
        ("base = 'st7789'\npins.dc = 34", "give the GP number"),
        ("base = 'st7789'\nbuttons.a = 10", "`sck` and `a` are both on GPIO 10"),
        ("base = 'st7789'\npins.clk = 2", "unknown field `clk`"),
        ("base = 'st7789'\npins.dc = 'GP4'", "pins.dc"),
        ("base = 'st7789'\n[pins\ndc = 4", "line 2"),
    ] {
        folder.write("board.toml", file.as_bytes());
        image(&["--board", "board.toml"], words);
    }
    image(&["--firmware", "room.lxl"], "cannot use room.lxl as firmware");
    image(&["--firmware", firmware_path(Chip::Rp2350).to_str().unwrap()], "not for the RP2040");
    assert_eq!(folder.read("out.uf2"), b"earlier");

    folder.fail(&["image", "room.lxl", "-o", "room.lxl"], "it is also an input");
    folder.fail(&["emulate", "room.lxl", "-o", "x", "--histogram", "./x"], "the same file");
    folder.fail(&["emulate", "out.uf2"], "it is not a UF2 file");
}

#[test]
fn a_printed_board_is_a_board_file() {
    let folder = Folder::new();
    folder.write("copy.toml", folder.succeed(&["boards", "PicoSystem"]).as_bytes());
    let image = |board| folder.flash(Chip::Rp2040, &["--test-card", "--board", board]);
    assert!(image("copy.toml") == image("picosystem"));
}
