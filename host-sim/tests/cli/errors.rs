//! Bad input gets one line that says what is wrong, and earlier output stays.

use crate::Folder;

impl Folder {
    /// The command must fail with one line that holds `words`.
    #[track_caller]
    pub fn fail(&self, arguments: &[&str], words: &str) {
        let output = self.luxel(arguments).output().unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(1), "{message}");
        assert!(message.starts_with("error: ") && message.contains(words), "{message}");
        assert_eq!(message.lines().count(), 1, "{message}");
    }

    #[track_caller]
    fn fail_to_bake(&self, sources: &[&str], words: &str) {
        self.write("out.lxl", b"earlier");
        let entries = || self.path("").read_dir().unwrap().count();
        let before = entries();
        self.fail(&[&["bake", "-o", "out.lxl"], sources].concat(), words);
        assert_eq!((self.read("out.lxl"), entries()), (b"earlier".into(), before));
    }
}

#[test]
fn a_missing_file_is_named() {
    let folder = Folder::new();
    folder.fail_to_bake(&["nowhere.pk3"], "cannot read nowhere.pk3");
    folder.fail(&["info", "nowhere.lxl"], "cannot read nowhere.lxl");
    folder.fail(&["shot", "room.lxl", "-o", "no/view.png"], "there is no folder no");
}

#[test]
fn a_missing_map_gets_the_names_that_there_are() {
    let folder = Folder::new();
    folder.write("game/maps/Crypt.bsp", b"");
    folder.write("game/maps/attic.bsp", b"");
    folder.fail_to_bake(&["game", "--map", "cellar"], "attic, crypt");
    folder.fail_to_bake(&["game"], "--map: attic, crypt");
    folder.fail_to_bake(&["game", "--map", "crypt"], "cannot import the map crypt");
}

#[test]
fn an_option_for_maps_is_refused_where_it_would_do_nothing() {
    let folder = Folder::new();
    folder.write_triangle(1.0);
    folder.fail_to_bake(&["scène.gltf", "--map", "crypt"], "--map needs");
    folder.fail_to_bake(&["scène.gltf", "--world-only"], "--world-only needs");
}

#[test]
fn a_damaged_archive_is_named() {
    let folder = Folder::new();
    folder.write("broken.pk3", b"PK\x03\x04 and no more");
    folder.fail_to_bake(&["broken.pk3"], "broken.pk3 is damaged");
}

#[test]
fn a_level_that_cannot_fit_says_how_much_it_needs() {
    Folder::new().fail_to_bake(&["--flash", "257K"], "needs at least");
}

#[test]
fn a_damaged_short_or_newer_pack_is_refused_by_every_command() {
    let folder = Folder::new();
    let good = folder.read("room.lxl");
    let changed = |at: usize| [&good[..at], &[good[at] + 1], &good[at + 1..]].concat();
    let cases = [
        (changed(20), "damaged"),
        (changed(4), "update Luxel"),
        (changed(0), "not a Luxel pack"),
        (good[..good.len() / 2].to_vec(), "cut short"),
        (Vec::new(), "not a Luxel pack"),
    ];
    for (bytes, words) in cases {
        folder.write("bad.lxl", &bytes);
        folder.fail(&["info", "bad.lxl"], words);
        folder.fail(&["shot", "bad.lxl", "-o", "view.png"], words);
        folder.fail(&["record", "bad.lxl", "-o", "tour.gif"], words);
    }
}

#[test]
fn a_pack_is_not_baked_again() {
    let folder = Folder::new();
    folder.fail_to_bake(&["room.lxl"], "is a pack already");
    folder.fail(&["info", "room.lxl", "--map", "crypt"], "baked already");
    folder.fail(&["shot", "room.lxl", "--chip=rp2350", "-o", "view.png"], "baked for the rp2040");
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_display_it_points_to_luxel_shot() {
    let folder = Folder::new();
    folder.fail(&[], "`luxel shot");
    folder.fail(&["view", "room.lxl"], "`luxel shot");
}
