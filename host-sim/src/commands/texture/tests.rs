use clap::Parser;
use tempfile::TempDir;

use super::*;

#[derive(Parser)]
struct Line {
    #[command(flatten)]
    command: Texture,
}

/// A folder that holds `in.png`, of 30x17 pixels.
fn folder(alpha: u8) -> TempDir {
    let folder = TempDir::new().unwrap();
    let image = RgbaImage::from_fn(30, 17, |x, y| [x as u8 * 8, y as u8 * 9, 40, alpha].into());
    image.save(folder.path().join("in.png")).unwrap();
    folder
}

/// Words with a dot name files in the folder.
fn convert(folder: &TempDir, line: &str) -> Result<String> {
    let words = ["texture"].into_iter().chain(line.split(' '));
    let words =
        words.map(|word| if word.contains('.') { folder.path().join(word) } else { word.into() });
    Line::try_parse_from(words)?.command.convert()
}

fn image(folder: &TempDir, name: &str) -> RgbaImage {
    Input::read(&folder.path().join(name)).unwrap().image
}

#[test]
fn a_picture_keeps_its_size_and_pixels() {
    let folder = folder(255);
    convert(&folder, "in.png -o out.PCX").unwrap();
    convert(&folder, "out.PCX -o back.png").unwrap();
    assert_eq!(image(&folder, "back.png"), image(&folder, "in.png"));
}

#[test]
fn a_preview_shows_what_the_texture_holds() {
    let folder = folder(255);
    for format in Format::ALL {
        let report = convert(&folder, &format!("in.png --format {format} -o out.lxt")).unwrap();
        assert!(report.starts_with(&format!("{format}, 32x16 (from 30x17), 6 levels")), "{report}");
        convert(&folder, &format!("in.png --format {format} -o out.png")).unwrap();
        assert_eq!(image(&folder, "out.png"), image(&folder, "out.lxt"));
    }
}

#[test]
fn blocks_pass_between_files_unchanged() {
    let folder = folder(255);
    convert(&folder, "in.png --size 8x64 -o first.dds").unwrap();
    assert!(convert(&folder, "first.dds -o out.lxt").unwrap().ends_with("error 0"));
    convert(&folder, "out.lxt --format S3TC -o second.dds").unwrap();
    let bytes = |name| std::fs::read(folder.path().join(name)).unwrap();
    assert_eq!(bytes("first.dds"), bytes("second.dds"));
}

#[test]
fn a_refusal_names_its_cause_and_keeps_the_earlier_file() {
    let folder = folder(100);
    convert(&folder, "in.png --alpha ignored -o out.pcx").unwrap();
    let earlier = std::fs::read(folder.path().join("out.pcx")).unwrap();
    std::fs::write(folder.path().join("cut.pcx"), &earlier[..200]).unwrap();
    std::fs::write(folder.path().join("text.png"), "hello").unwrap();
    std::fs::write(folder.path().join("empty.tga"), "").unwrap();
    for (line, cause) in [
        ("cut.pcx -o out.pcx", "ends early"),
        ("empty.tga -o out.pcx", "ends early"),
        ("text.png -o out.pcx", "not a PNG"),
        ("in.png -o out.pcx", "cannot hold alpha"),
        ("in.png --format rgb565 -o out.pcx", "--alpha ignored"),
        ("in.png --size 100x64 -o out.pcx", "powers of two"),
        ("in.png --format rle -o out.dds", "only bc1"),
        ("in.png -o out.bmp", "end the name in"),
        ("out.pcx -o out.pcx", "also an input"),
    ] {
        let message = format!("{:#}", convert(&folder, line).unwrap_err());
        assert!(message.contains(cause), "{line}: {message}");
    }
    assert_eq!(std::fs::read(folder.path().join("out.pcx")).unwrap(), earlier);
}
