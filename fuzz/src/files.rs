//! PCX, run-length, DDS and board files.

use std::hint::black_box;

use embedded_graphics::mock_display::MockDisplay;
use embedded_graphics::prelude::{ImageDrawable, OriginDimensions, Point};
use embedded_graphics::primitives::Rectangle;
use image::RgbaImage;
use luxel_bake::texture::{Alpha, decode, encode, to_dds, to_pcx};
use luxel_board::{Board, BuiltIn};
use luxel_rle::{Decoder, Form, Pcx, Reader, Rows};
use luxel_texture::{Dds, Format, Size};

const FORMS: [Form; 2] = [Form::Escape, Form::Pcx];

fn picture(colours: u32) -> RgbaImage {
    RgbaImage::from_fn(32, 16, |x, y| {
        let shade = (y * 32 + x) % colours;
        [shade as u8, (shade / 4) as u8, 200, 255].into()
    })
}

pub fn pcx_seeds() -> Vec<Vec<u8>> {
    let mut seeds =
        [16, 512].map(|colours| to_pcx(&picture(colours)).expect("it is small")).to_vec();
    for (bits, planes) in [(1, 1), (1, 4), (2, 1), (4, 1)] {
        let mut file = vec![0; 128];
        // Four rows of four pixels, with two bytes to a plane.
        file[..12].copy_from_slice(&[0x0a, 5, 1, bits, 0, 0, 0, 0, 3, 0, 3, 0]);
        file[65..67].copy_from_slice(&[planes, 2]);
        file.extend([0xc2, 0x5a].repeat(4 * usize::from(planes)));
        seeds.push(file);
    }
    seeds
}

pub fn pcx(input: &[u8]) -> bool {
    let Ok(image) = Pcx::new(input) else { return false };
    let size = image.size();
    assert_eq!(image.pixels().map(black_box).count() as u32, size.width * size.height);
    // The display panics on a pixel that is outside it or is drawn twice.
    let mut display = MockDisplay::new();
    let part = Rectangle::new(Point::new(2, 1), (9, 9).into());
    let Ok(()) = image.draw_sub_image(&mut display, &part);
    assert_eq!(
        display.get_pixel(Point::zero()),
        image.rows().nth(1).and_then(|mut row| row.nth(2))
    );
    true
}

pub fn rle_seeds() -> Vec<Vec<u8>> {
    vec![b"ab!\0\x0a!!\x01\xc5\xffzzzzzz".to_vec()]
}

/// Every way to decode must agree, and the input must survive being encoded.
pub fn rle(input: &[u8]) -> bool {
    let mut is_sound = false;
    for form in FORMS {
        let mut coded = vec![0; form.max_encoded_len(input.len())];
        let length = form.encode(input, &mut coded).expect("the room is what it asked for");
        let mut copy = vec![0; input.len()];
        assert_eq!(form.decode(&coded[..length], &mut copy), Ok(input.len()));
        assert_eq!(copy, input);

        let step = 1 + usize::from(input.first().copied().unwrap_or(0) % 16);
        let (mut decoder, mut streamed) = (Decoder::new(form), Vec::new());
        for mut piece in input.chunks(step) {
            let (mut out, mut written) = ([0; 37], 37);
            while written == out.len() {
                written = decoder.decode(&mut piece, &mut out);
                streamed.extend(&out[..written]);
            }
        }
        let length = decoder.finish().map(|()| streamed.len());
        let mut whole = vec![0; streamed.len()];
        assert_eq!(form.decoded_len(input), length);
        assert_eq!(form.decode(input, &mut whole).ok(), length.ok());
        assert!(length.is_err() || whole == streamed);
        is_sound |= length.is_ok();

        if let Ok(rows) = Rows::index(form, input, step, &mut [0; 3]) {
            let third = rows.row(2).and_then(|mut row| row.next_byte());
            assert_eq!(third, Some(streamed[2 * step]));
        }
        let mut read = vec![0; streamed.len()];
        assert_eq!(Reader::new(form, input).read_exact(&mut read), Ok(()));
        assert_eq!(read, streamed);
    }
    is_sound
}

pub fn dds_seeds() -> Vec<Vec<u8>> {
    let encoded = encode(&picture(64), Size::nearest(16, 8), Format::Bc1, Alpha::Ignored);
    let file = to_dds(&encoded.texture().expect("it is sound")).expect("it is BC1");
    let extension = [71_u32, 3, 0, 1, 0].map(u32::to_le_bytes).concat();
    let extended = [&file[..84], b"DX10", &file[88..128], &extension, &file[128..]].concat();
    vec![file, extended]
}

pub fn dds(input: &[u8]) -> bool {
    let Ok(image) = Dds::new(input) else { return false };
    assert_eq!(image.texels().map(black_box).count() as u32, image.width() * image.height());
    if let Ok(texture) = image.texture() {
        (0..texture.levels()).for_each(|level| drop(black_box(decode(&texture.level(level)))));
    }
    true
}

pub fn board_seeds() -> Vec<Vec<u8>> {
    let based = format!("base = \"{}\"\n", BuiltIn::ALL[0].name);
    BuiltIn::ALL.iter().map(|it| it.board.to_toml()).chain([based]).map(Vec::from).collect()
}

pub fn board(input: &[u8]) -> bool {
    let board = Board::from_toml(input).map_err(|error| error.to_string());
    if let Ok(board) = &board {
        assert_eq!(Board::from_toml(board.to_toml().as_bytes()).ok().as_ref(), Some(board));
    }
    board.is_ok()
}
