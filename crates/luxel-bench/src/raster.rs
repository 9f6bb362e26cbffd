//! `luxel-raster` alone: triangles in every way that it can fill them.
//!
//! The host fills them with the portable kernels and a chip with its own, so equal outputs show
//! that the kernels are equal.

use core::array::from_fn;

use luxel_raster::{
    Blend, Brush, Canvas, DepthBuffer, Extent, Facing, Gain, Ink, Lens, Mipmaps, Outliner, Shade,
    Shape, Span, ViewLength, ViewPoint,
};
use luxel_texture::{Texture, Wrap};

use crate::{Input, Job, Output, noise, timed};

/// Fills triangles with [`Input::image`], over noise. Only the filling is timed.
pub static RASTER: Job = Job::new("raster", "pixel", draw_tiles);

/// Each triangle has a tile of the output to itself, so that none hides another's faults.
const TILE: [usize; 2] = [48, 5];
const TILE_PIXELS: usize = TILE[0] * TILE[1];
const TILES: usize = size_of::<Output>() / 2 / TILE_PIXELS;

fn draw_tiles(input: &Input, output: &mut Output) -> u32 {
    let tiles: &mut [[u16; TILE_PIXELS]; TILES] = output.filled_with_noise();
    let texture = input.image.texture();
    tiles.iter_mut().enumerate().map(|(number, tile)| draw_tile(number, texture, tile)).sum()
}

/// Returns the number of pixels filled.
fn draw_tile(number: usize, texture: Texture, pixels: &mut [u16; TILE_PIXELS]) -> u32 {
    let mut random = Random(number << 8);
    let size = TILE.map(|side| side as u16);
    let lens = Lens::new(size, size[0] / 2, 0, size[1]).expect("a tile is small");
    let mut outliner = Outliner::new();
    let (distance, slant) = (8 + random.below(200), 1 << random.below(10));
    for (corner, [x, y]) in [[-64, -24], [64, -24], [0, 32]].into_iter().enumerate() {
        let z = ViewLength::from_num(distance + random.below(slant));
        let mut aside = |part: i32| {
            let squeezed = luxel_math::scale(z.to_bits(), lens.squeeze());
            ViewLength::from_bits(squeezed / 64 * (part + random.below(33) - 16))
        };
        outliner.place(corner, ViewPoint::new(aside(x), aside(y), z), &lens);
    }
    let Some(outline) = outliner.outline(&[0, 1, 2], Facing::Either, &lens) else { return 0 };
    let (mut extents, bounds) = ([Extent([0; 2]); TILE[1]], outline.bounds());
    outline.scan(&mut extents);
    let mut spans = heapless::Vec::<Span, { TILE[1] }>::new();
    spans.extend((bounds.top as usize..bounds.bottom as usize).filter_map(|line| {
        let [start, end] = extents[line].0.map(|x| x.clamp(0, TILE[0] as i16) as usize);
        (start < end).then(|| Span::new(line, start..end))
    }));

    let (mapping, ink) =
        (outline.mapping([0, 1, 2], &lens), Ink::new(&brush(number, texture, &mut random)));
    let repeats = 1 << (13 + random.below(8));
    let uv = from_fn(|_| from_fn(|_| Gain::from_bits(random.below(repeats) - repeats / 8)));
    let shades = shades(&mut random);
    let mut memory = [0; DepthBuffer::words_needed(TILE[0], TILE[1])];
    let depth = DepthBuffer::new(&mut memory, TILE[0], TILE[1]).expect("there is room");
    let mut canvas =
        Canvas { pixels, line_length: TILE[0], depth, scratch: &mut Default::default() };
    timed(|| canvas.paint_smooth(&ink, &Shape { mapping: &mapping, spans: &spans }, &uv, &shades));
    spans.iter().map(|span| span.pixels().len() as u32).sum()
}

fn brush<'t>(number: usize, texture: Texture<'t>, random: &mut Random) -> Brush<'t> {
    use Blend::{Add, Cutout, Multiply, Over, Replace};
    Brush {
        blend: [Replace, Cutout, Replace, Over, Replace, Add, Replace, Multiply][number % 8],
        wrap: if random.below(4) == 0 { Wrap::Clamp } else { Wrap::Repeat },
        mipmaps: if random.below(4) == 0 { Mipmaps::Off } else { Mipmaps::On },
        ..Brush::new(texture)
    }
}

/// Light that is coloured or grey, even or not, and too bright for the display or not.
fn shades(random: &mut Random) -> [Shade; 3] {
    let (is_grey, is_even, brightest) =
        (random.below(3) == 0, random.below(4) == 0, 1 << (16 + random.below(2)));
    let shades: [Shade; 3] = from_fn(|_| {
        let light: [Gain; 3] = from_fn(|_| Gain::from_bits(random.below(brightest)));
        let opacity = Gain::from_bits(random.below(3 << 16)).min(Gain::ONE);
        Shade { light: if is_grey { [light[0]; 3] } else { light }, opacity }
    });
    if is_even { [shades[0]; 3] } else { shades }
}

struct Random(usize);

impl Random {
    fn below(&mut self, limit: i32) -> i32 {
        self.0 += 1;
        (noise(self.0) % limit as u32) as i32
    }
}
