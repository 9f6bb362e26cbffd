//! Taking a mesh's triangles to the target, and placing each vertex about once.

use luxel_pack::LocalLength;
use luxel_raster::Pen;

use super::polygon::Batch;
use crate::shading::MeshPainter;
use crate::{Mesh, MeshVertex};

/// How many vertices are remembered. Each has one place, by its index.
const CACHED: usize = 64;

/// The places for corners that want the same one.
const PAST_CACHE: [usize; 3] = [CACHED, CACHED + 1, CACHED + 2];

#[inline(always)]
fn place_of(index: usize) -> u8 {
    (index % CACHED) as u8
}

/// The index of the vertex in a place, above the sides that it is outside of.
#[derive(Clone, Copy)]
struct Tag(u32);

impl Tag {
    #[inline(always)]
    fn new(index: usize, outside: u16) -> Self {
        Self((index as u32) << 16 | u32::from(outside))
    }

    #[inline(always)]
    fn index(self) -> usize {
        (self.0 >> 16) as usize
    }
}

#[repr(C)] // What is read most comes first, where one instruction reaches it.
pub(super) struct MeshDrawing<'a, 'p, 't> {
    pub batch: Batch<'a, 't>,
    vertices: &'a [MeshVertex],
    pen: Option<&'a mut Pen<'p>>,
    painter: &'a MeshPainter<'a>,
    tags: [Tag; CACHED],
}

impl<'a, 'p, 't> MeshDrawing<'a, 'p, 't> {
    #[inline(always)]
    pub fn new(
        batch: Batch<'a, 't>,
        mesh: &'a Mesh,
        painter: &'a MeshPainter,
        pen: Option<&'a mut Pen<'p>>,
    ) -> Self {
        // Each place starts with an index that belongs elsewhere.
        let tags = core::array::from_fn(|place| Tag::new(place + 1, 0));
        Self { batch, vertices: mesh.vertices, pen, painter, tags }
    }

    #[inline(never)]
    pub fn draw(&mut self, triangles: &[[u16; 3]]) {
        for triangle @ [a, b, c] in triangles {
            if (self.tag(*a).0 & self.tag(*b).0 & self.tag(*c).0) as u16 == 0 {
                self.draw_triangle(triangle);
            }
        }
    }

    /// Places the vertex first, unless it is remembered.
    #[inline(always)]
    fn tag(&mut self, index: u16) -> Tag {
        let index = usize::from(index);
        let tag = self.tags[index % CACHED];
        if tag.index() == index { tag } else { self.remember(index) }
    }

    #[inline(never)]
    fn remember(&mut self, index: usize) -> Tag {
        let tag = Tag::new(index, self.place(place_of(index), index));
        self.tags[index % CACHED] = tag;
        tag
    }

    /// Returns the sides that the vertex is outside of.
    #[inline(always)]
    fn place(&mut self, place: u8, index: usize) -> u16 {
        self.batch.transform(place, &self.vertices[index].position.map(LocalLength::to_bits));
        self.batch.outliner.placed(place).outside()
    }

    #[inline(never)]
    fn draw_triangle(&mut self, triangle: &[u16; 3]) {
        let mut places @ [a, b, c] = triangle.map(|index| place_of(index.into()).into());
        if a == b || b == c || c == a {
            self.place_past_cache(triangle);
            places = PAST_CACHE;
        }
        let Batch { outliner, target, .. } = &mut self.batch;
        let placed = &places.map(|place: usize| outliner.placed(place as u8));
        let corners = &triangle.map(|index| &self.vertices[usize::from(index)]);
        if !self.pen.as_mut().is_some_and(|pen| pen.draw(&mut target.canvas, placed, corners)) {
            self.draw_in_spans(places[0] as u8, places[1] as u8, places[2] as u8, triangle);
        }
    }

    #[cold]
    #[inline(never)]
    fn place_past_cache(&mut self, triangle: &[u16; 3]) {
        for (place, &index) in PAST_CACHE.into_iter().zip(triangle) {
            self.place(place as u8, index.into());
        }
    }

    #[inline(never)]
    fn draw_in_spans(&mut self, a: u8, b: u8, c: u8, triangle: &[u16; 3]) {
        self.batch.draw(&[a, b, c], &mut |canvas, seen| self.painter.paint(canvas, seen, triangle));
    }
}
