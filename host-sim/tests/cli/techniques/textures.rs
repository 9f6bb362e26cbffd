//! Mip levels and texel formats.

use luxel_pack::Section;
use luxel_texture::Format;

use super::*;

#[test]
fn mip_levels_keep_distant_walls_from_sparkling() {
    let sparkle = |mipmaps| {
        let frame = with(view("nave"), |it| it.mipmaps = mipmaps);
        let turned = Camera { yaw: frame.camera.yaw + Angle::from_degrees(0.1), ..frame.camera };
        DEMO.draw(frame).distance(&DEMO.draw(Frame { camera: turned, ..frame }))
    };
    above(sparkle(false), 1.2 * sparkle(true));
}

#[test]
fn every_format_is_drawn_from_as_few_bytes_as_it_should_take() {
    // One wall's texture is enough, and much quicker to encode.
    let mut scene =
        Scene { play: Default::default(), sky: Vec::new(), models: Vec::new(), ..SCENE.clone() };
    let walls = scene.surfaces.iter().map(|surface| surface.material);
    let wall = walls.clone().max_by_key(|&look| walls.clone().filter(|&it| it == look).count());
    scene.surfaces.retain(|surface| Some(surface.material) == wall);
    let [palette64, palette256, rgb565, rgb888, exact, rle, bc1, fxt1, grey] =
        Format::ALL.map(|format| {
            let level = Level::of(&scene, Options { texture_format: Some(format), ..OPTIONS });
            assert_eq!(level.pack().texture(0).unwrap().0.format, format as u8);
            let bytes = level.pack().section(Section::Texels).len() - 4 * format.palette_len();
            (bytes as f32, level.draw(view("gate")))
        });
    let bits = [
        (palette64, 8),
        (palette256, 8),
        (rgb565, 16),
        (rgb888, 24),
        (rle, 10),
        (bc1, 4),
        (fxt1, 4),
        (grey, 8),
    ];
    for ((bytes, picture), bits) in bits {
        above(1.15 * exact.0 * bits as f32 / 32.0, bytes);
        above(0.012, picture.distance(&exact.1));
    }
}
