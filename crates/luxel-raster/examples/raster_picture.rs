//! Draws the README's picture, `raster.png`, into the current folder.

use image::{ImageResult, Rgb, RgbImage};
use luxel_raster::{
    Brush, Canvas, DepthBuffer, Extent, Facing, Gain, Ink, Lens, Outliner, Scratch, Shade, Shape,
    Span, SpanList, Test, ViewLength,
};
use luxel_texture::{Size, Texel, Texture};

const WIDTH: usize = 320;
const HEIGHT: usize = 160;

const QUADS: [[[i32; 3]; 4]; 3] = [
    [[-40, 12, 45], [40, 12, 45], [40, 12, 300], [-40, 12, 300]],
    [[-30, -16, 60], [34, -16, 130], [34, 20, 130], [-30, 20, 60]],
    [[-44, -24, 140], [28, -10, 56], [28, 20, 56], [-44, 6, 140]],
];

fn main() -> ImageResult<()> {
    let (mut pixels, mut depths) =
        (vec![0; WIDTH * HEIGHT], vec![0; DepthBuffer::words_needed(WIDTH, HEIGHT)]);
    let depth = DepthBuffer::new(&mut depths, WIDTH, HEIGHT).expect("there is room");
    let scratch = &mut Scratch::default();
    let mut canvas = Canvas { pixels: &mut pixels, line_length: WIDTH, depth, scratch };
    let lens =
        Lens::new([WIDTH as u16, HEIGHT as u16], 160, 0, HEIGHT as u16).expect("it is small");
    let chequers = Size::new(2, 2)
        .and_then(|size| Texture::from_rgb565(size, &[0xffff, 0x8410, 0x8410, 0xffff]).ok());
    let ink = Ink::new(&Brush::new(chequers.expect("there are four texels")));

    for (number, quad) in QUADS.into_iter().enumerate() {
        let mut outliner = Outliner::new();
        for (index, corner) in quad.into_iter().enumerate() {
            outliner.place(index, corner.map(ViewLength::from_num).into(), &lens);
        }
        let outline =
            outliner.outline(&[0, 1, 2, 3], Facing::Either, &lens).expect("it is in view");
        let (mut extents, mut room) =
            ([Extent::default(); HEIGHT], vec![Span::default(); 8 * HEIGHT]);
        let (mapping, mut spans) = (outline.mapping([0, 1, 3], &lens), SpanList::new(&mut room));
        outline.scan(&mut extents);
        canvas.depth.test(Test::Write, mapping.depth(), &extents, outline.bounds(), &mut spans);

        let shade = |own: f32, others: f32| Shade {
            light: [0, 1, 2]
                .map(|channel| Gain::from_num(if channel == 2 - number { own } else { others })),
            opacity: Gain::ONE,
        };
        let uv = [[0, 5, 0], [0, 0, 3]].map(|corners| corners.map(Gain::from_num));
        let shape = Shape { mapping: &mapping, spans: spans.as_slice() };
        canvas.paint_smooth(
            &ink,
            &shape,
            &uv,
            &[shade(1.0, 0.7), shade(0.8, 0.4), shade(0.9, 0.4)],
        );
    }
    RgbImage::from_fn(WIDTH as u32, HEIGHT as u32, |x, y| {
        let [red, green, blue, _] =
            Texel::from_rgb565(pixels[y as usize * WIDTH + x as usize]).to_rgba();
        Rgb([red, green, blue])
    })
    .save("raster.png")
}
