//! What the commands write, and where they refuse to.

use std::io::Cursor;

use crate::Folder;

#[test]
fn a_shot_has_the_size_of_the_board_unless_told() {
    let folder = Folder::new();
    let size = |arguments: &[&str]| {
        folder.succeed(&[&["shot", "room.lxl", "-o", "la vue é.png"], arguments].concat());
        image::image_dimensions(folder.path("la vue é.png")).unwrap()
    };
    assert_eq!(size(&[]), (320, 240));
    assert_eq!(size(&["--board", "picosystem"]), (240, 240));
    assert_eq!(size(&["--size", "101x37"]), (101, 37));
}

#[test]
fn a_source_gives_the_same_picture_as_its_pack() {
    let folder = Folder::new();
    folder.succeed(&["bake", "-o", "démo 1.lxl"]);
    folder.succeed(&["shot", "démo 1.lxl", "--yaw=-20", "--time=3", "-o", "pack.png"]);
    folder.succeed(&["shot", "--yaw=-20", "--time=3", "-o", "source.png"]);
    assert!(folder.read("pack.png") == folder.read("source.png"));
}

#[test]
fn info_accounts_for_the_bytes() {
    let folder = Folder::new();
    let text = folder.succeed(&["info", "room.lxl", "--json"]);
    let info: serde_json::Value = serde_json::from_str(&text).unwrap();
    let size = folder.read("room.lxl").len() as u64;
    assert_eq!((info["name"].as_str(), info["bytes"].as_u64()), (Some("room"), Some(size)));
    let sections = info["sections"].as_object().unwrap().values();
    let listed: u64 = sections.map(|bytes| bytes.as_u64().unwrap()).sum();
    assert!(size - listed < 200, "only the header and padding are left: {listed} of {size}");
}

#[test]
fn an_output_never_replaces_an_input() {
    let folder = Folder::new();
    let refusal = "it is also an input";
    std::fs::hard_link(folder.path("room.lxl"), folder.path("link.png")).unwrap();
    folder.fail(&["shot", "room.lxl", "-o", "./room.lxl"], refusal);
    folder.fail(&["shot", "room.lxl", "-o", "link.png"], refusal);
    for name in ["game/pak0.pk3", "game/maps/crypt.bsp", "game/Textures/old/wall.png"] {
        folder.write(name, b"mine");
        for source in ["game", "game/maps/crypt.bsp", "game/extra.pk3", "."] {
            folder.fail(&["shot", source, "-o", name], refusal);
        }
        assert_eq!(folder.read(name), b"mine");
    }
    for name in ["mod/crypt.bsp", "mod/odd/wall.png", "baseq3/pak0.pk3"] {
        folder.write(name, b"mine");
        folder.fail(&["bake", "mod", "-o", name], refusal);
    }
    folder.succeed(&["shot", "room.lxl", "-o", "mod/shot.png"]);
    folder.fail(&["shot", "mod", "-o", "mod/shot.png"], "pak0.pk3 is damaged");
    folder.write_triangle(1.0);
    folder.fail(&["bake", "scène.gltf", "-o", "corners.bin"], refusal);
    folder.fail(&["shot", "room.lxl", "-o", "game"], "not a plain file");
}

#[test]
fn a_source_that_is_named_as_the_output_by_mistake_is_kept() {
    let folder = Folder::new();
    for name in ["scene.glb", "map.PK3", "firmware/rp2040.elf"] {
        folder.write(name, b"mine");
        folder.fail(&["bake", "-o", name], "something that Luxel reads");
        assert_eq!(folder.read(name), b"mine");
    }
}

#[cfg(unix)]
#[test]
fn links_and_permissions_outlast_an_output() {
    use std::fs::{Permissions, set_permissions};
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = Folder::new();
    let shot = |name| ["shot", "room.lxl", "-o", name];
    let set_mode = |mode| set_permissions(folder.path("own.png"), Permissions::from_mode(mode));
    symlink("own.png", folder.path("link.png")).unwrap();
    folder.fail(&shot("link.png"), "not a plain file");
    folder.write("own.png", b"earlier");
    set_mode(0o400).unwrap();
    folder.fail(&shot("link.png"), "read-only");
    set_mode(0o600).unwrap();
    folder.succeed(&shot("link.png"));
    assert!(folder.path("link.png").is_symlink() && folder.read("own.png") != b"earlier");
    assert_eq!(folder.path("own.png").metadata().unwrap().permissions().mode() & 0o777, 0o600);

    symlink("room.lxl", folder.path("input.png")).unwrap();
    folder.fail(&shot("input.png"), "it is also an input");
}

#[test]
fn a_recording_is_a_gif_or_a_png_that_moves() {
    let folder = Folder::new();
    let record = ["record", "room.lxl", "--seconds=1", "--fps=15", "--size=64x48", "-o"];
    folder.succeed(&[&record[..], &["tour.gif"]].concat());
    let decoder = gif::Decoder::new(Cursor::new(folder.read("tour.gif"))).unwrap();
    let frames: Vec<_> = decoder.into_iter().map(Result::unwrap).collect();
    assert_eq!((frames.len(), frames.iter().map(|frame| frame.delay).sum()), (15, 100));
    assert!(frames[0].buffer != frames[14].buffer);

    folder.succeed(&[&record[..], &["tour.PNG"]].concat());
    let mut reader = png::Decoder::new(Cursor::new(folder.read("tour.PNG"))).read_info().unwrap();
    assert_eq!(reader.info().animation_control.unwrap().num_frames, 15);
    let mut frames = vec![vec![0; 64 * 48 * 3]; 15];
    for frame in &mut frames {
        reader.next_frame(frame).unwrap();
    }
    assert!(frames[0] != frames[14]);

    folder.fail(&[&record[..], &["tour.mp4"]].concat(), "must end in .gif or .png");
}
