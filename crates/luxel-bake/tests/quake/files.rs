//! Finding files as the game does, however they were saved.

use std::fs;

use luxel_bake::quake;

use crate::game::{BROWN, Baked, Game, plain};
use crate::map::{Map, image_file};
use crate::sample;

const RED: [u8; 3] = [200, 0, 0];
const GREEN: [u8; 3] = [0, 200, 0];
const IMAGE: &str = "textures/test/wall.tga";

fn without_image() -> Game {
    let game = Game::empty();
    game.archive("pak0.pk3", &[("maps/test.bsp", Map::wall().bytes())]);
    game
}

#[test]
fn later_archives_override_earlier_ones_and_loose_files_override_both() {
    let game = without_image();
    game.archive("PAK2.PK3", &[(IMAGE, plain(IMAGE, GREEN))]);
    game.archive("pak1.pk3", &[(IMAGE, plain(IMAGE, RED))]);
    game.shot().assert_middle(GREEN);
    game.write(IMAGE, plain(IMAGE, BROWN));
    game.shot().assert_middle(BROWN);
}

#[test]
fn a_folder_may_hold_more_archives_than_can_be_open() {
    let game = without_image();
    for number in 0..1100 {
        game.archive(
            &format!("z{number:04}.pk3"),
            &[(&format!("scripts/{number}.shader"), vec![])],
        );
    }
    game.archive("zz.pk3", &[(IMAGE, plain(IMAGE, GREEN))]);
    game.shot().assert_middle(GREEN);
}

#[test]
fn names_ignore_letter_case_and_the_way_that_slashes_lean() {
    let mut map = Map::wall();
    map.faces()[0].shader = r"TEXTURES\Test\WALL".into();
    let game = Game::empty();
    game.archive("pak0.pk3", &[(r"Maps\TEST.BSP", map.bytes())]);
    game.write("Textures/TEST/Wall.TGA", plain(IMAGE, RED));
    game.shot().assert_middle(RED);
}

#[test]
fn an_accent_is_the_same_in_utf_8_and_in_latin_1() {
    for name in ["café".as_bytes(), b"caf\xe9"] {
        let game = without_image();
        game.write("café.tga", plain(IMAGE, GREEN));
        game.write(
            "scripts/a.shader",
            [b"textures/test/wall { { map ", name, b" } } // \xe9"].concat(),
        );
        game.shot().assert_middle(GREEN);
    }
}

#[test]
fn hidden_files_and_unpacked_archives_are_told_from_loose_files() {
    let game = without_image();
    game.write("maps/._test.bsp", "what macOS leaves");
    game.write(&format!("a.pk3dir/{IMAGE}"), plain(IMAGE, GREEN));
    assert_eq!(quake::map_names(&[game.path("")]).unwrap(), ["test"]);
    game.shot().assert_middle(GREEN);
}

#[test]
fn a_changed_byte_in_an_archive_is_found() {
    let (game, map) = (Game::empty(), Map::wall().bytes());
    game.archive("pak0.pk3", &[("maps/test.bsp", map)]);
    let mut zip = fs::read(game.path("pak0.pk3")).unwrap();
    zip[100] ^= 1;
    game.write("pak0.pk3", zip);
    game.assert_refused("pak0.pk3: it is damaged");
}

#[test]
fn the_files_that_a_mod_may_read_include_those_of_its_game() {
    let game = without_image();
    for name in ["../mod/odd/a.JPG", "../mod/level.lxl", "../other/b.tga"] {
        game.write(name, []);
    }
    let expected = ["pak0.pk3", "../mod/odd/a.JPG"].map(|it| game.path(it).canonicalize().unwrap());
    assert_eq!(quake::files(&game.path("../mod")), expected);
}

#[test]
fn an_image_may_have_another_extension_or_the_wrong_one() {
    for (extension, format) in [("jpg", "a.jpg"), ("png", "a.png"), ("tga", "a.jpg")] {
        let game = without_image();
        game.write(&format!("textures/test/wall.{extension}"), plain(format, GREEN));
        game.write("scripts/a.shader", format!("textures/test/wall {{ {{ map {IMAGE} }} }}"));
        game.shot().assert_middle(GREEN);
    }
}

#[test]
fn a_missing_or_damaged_image_is_noted_and_drawn_grey() {
    let game = without_image();
    assert_eq!(game.scene().notes, ["missing images: textures/test/wall"]);
    game.shot().assert_middle([128; 3]);
    game.write(IMAGE, &plain(IMAGE, RED)[..20]);
    assert!(game.scene().notes[0].starts_with("textures/test/wall.tga is damaged"));
    game.shot().assert_middle([128; 3]);
}

#[test]
fn an_image_of_any_size_covers_one_repeat() {
    for size @ [width, _] in [[100, 37], [6, 1], [1030, 3]] {
        let game = without_image();
        let half = |x, _| if x < width / 2 { [200, 0, 0, 255] } else { [0, 200, 0, 255] };
        game.write(IMAGE, image_file(IMAGE, size, half));
        let shot = game.shot();
        shot.assert_at([80, 100], RED);
        shot.assert_at([240, 100], GREEN);
    }
}

#[test]
fn a_map_or_an_archive_draws_on_the_game_that_it_sits_in() {
    let game = Game::with(&Map::wall());
    game.archive("../mod/other.pk3", &[("maps/other.bsp", Map::wall().bytes())]);
    for (source, name) in [("maps/test.bsp", "test"), ("../mod/other.pk3", "other"), ("..", "test")]
    {
        let scene = quake::import(&[game.path(source)], None, false).unwrap();
        assert_eq!((scene.name.as_str(), scene.notes.len()), (name, 0));
    }
}

#[test]
fn what_cannot_be_found_or_opened_is_named() {
    let game = Game::with(&Map::wall());
    game.write("maps/other.bsp", Map::wall().bytes());
    let message = |source, map| {
        format!("{:#}", quake::import(&[game.path(source)], map, false).map(drop).unwrap_err())
    };
    assert!(message("", Some("third")).ends_with("no map named third; the maps are: other, test"));
    assert!(message("", None).ends_with("choose one with --map: other, test"));
    game.archive("odd.pk3", &[("maps/two\nlines.bsp", vec![])]);
    assert!(message("odd.pk3", None).starts_with("cannot import the map two?lines:"));
    assert!(message("gone.pk3", None).contains("gone.pk3"));

    game.archive("pak0.pk3", &[(IMAGE, plain(IMAGE, RED))]);
    game.write("pak0.pk3", &fs::read(game.path("pak0.pk3")).unwrap()[..60]);
    game.assert_refused("pak0.pk3 is damaged");
}

#[test]
fn names_in_an_archive_lead_nowhere_else() {
    let mut map = Map::wall();
    map.faces()[0].shader = "../beside".into();
    let game = Game::empty();
    game.write("../beside.tga", plain(IMAGE, RED));
    game.archive("pak0.pk3", &[("maps/test.bsp", map.bytes()), ("../written", vec![1])]);
    assert_eq!(game.scene().notes, ["missing images: ../beside"]);
    assert!(!game.path("../written").exists());
}

/// The sample game's pack, with its script and its entities passed through `save`.
fn sample_pack(save: impl Fn(&str) -> Vec<u8>) -> Vec<u32> {
    let (game, mut map) = (Game::empty(), sample::map());
    map.entities = save(str::from_utf8(&map.entities).unwrap());
    game.archive("pak0.pk3", &sample::images());
    game.write("maps/test.bsp", map.bytes());
    game.write("scripts/test.shader", save(sample::SCRIPT));
    let scene = game.scene();
    assert_eq!((scene.portals.len(), scene.play.triggers.len(), &scene.notes[..]), (2, 3, &[][..]));
    Baked::new(&scene).0
}

#[test]
fn text_gives_the_same_pack_however_it_was_saved() {
    let clean = sample_pack(|text| text.into());
    type Save = fn(&str) -> Vec<u8>;
    let ways: [(&str, Save); _] = [
        ("CRLF", |text| text.replace('\n', "\r\n").into()),
        ("CR", |text| text.replace('\n', "\r").into()),
        ("a byte-order mark", |text| {
            format!("\u{feff}{}", text.trim_start_matches("// Something of everything.\n")).into()
        }),
        ("Latin-1", |text| {
            text.lines().flat_map(|it| [it.as_bytes(), b" // \xe9\n"].concat()).collect()
        }),
        ("UTF-16", |text| {
            format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
        }),
        ("upper case", |text| text.to_uppercase().into()),
        ("backslashes", |text| text.replace("textures/test/", r"textures\test\").into()),
    ];
    for (way, save) in ways {
        assert!(sample_pack(save) == clean, "{way} changes the pack");
    }
}

#[test]
fn the_same_input_gives_the_same_bytes_on_any_number_of_threads() {
    let [one, five] = [1, 5].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| sample_pack(|text| text.into()))
    });
    assert!(one == five);
}
