//! Taking a mesh's triangles to the target, and placing each vertex about once.

use luxel_pack::LocalLength;
use luxel_raster::{Lens, Pen, Vertex};

use super::polygon::Batch;
use crate::shading::MeshPainter;
use crate::view::Transform;
use crate::{Mesh, MeshVertex};

/// How many vertices are remembered. Each has one place, by its index.
const CACHED: usize = 64;

/// The places for corners that want the same one.
const PAST_CACHE: [usize; 3] = [CACHED, CACHED + 1, CACHED + 2];

/// `None` if two corners want the same one.
#[inline(always)]
fn places(triangle: &[u16; 3]) -> Option<[usize; 3]> {
    let [a, b, c] = triangle.map(|index| usize::from(index) % CACHED);
    (a != b && b != c && c != a).then_some([a, b, c])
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

    #[inline(always)]
    fn remember(&mut self, index: usize) -> Tag {
        let tag = Tag::new(index, self.place(index % CACHED, index));
        self.tags[index % CACHED] = tag;
        tag
    }

    /// Returns the sides that the vertex is outside of.
    #[inline(always)]
    fn place(&mut self, place: usize, index: usize) -> u16 {
        let Batch { outliner, transform, lens, .. } = &mut self.batch;
        project(outliner.vertex(place as u8), &self.vertices[index], transform, lens)
    }

    #[inline(always)]
    fn draw_triangle(&mut self, triangle: &[u16; 3]) {
        let places = places(triangle).unwrap_or_else(|| {
            self.place_past_cache(triangle);
            PAST_CACHE
        });
        let Batch { outliner, target, .. } = &mut self.batch;
        let placed = &places.map(|place| outliner.placed(place as u8));
        let corner = |corner: usize| &self.vertices[usize::from(triangle[corner])];
        if !self.pen.as_mut().is_some_and(|pen| pen.draw(&mut target.canvas, placed, corner)) {
            self.draw_in_spans(triangle);
        }
    }

    #[cold]
    #[inline(never)]
    fn place_past_cache(&mut self, triangle: &[u16; 3]) {
        for (place, &index) in PAST_CACHE.into_iter().zip(triangle) {
            self.place(place, index.into());
        }
    }

    #[inline(never)]
    fn draw_in_spans(&mut self, triangle: &[u16; 3]) {
        let places = &places(triangle).unwrap_or(PAST_CACHE).map(|place| place as u8);
        self.batch.draw(places, &mut |canvas, seen| self.painter.paint(canvas, seen, triangle));
    }
}

#[inline(never)]
fn project(vertex: &mut Vertex, source: &MeshVertex, transform: &Transform, lens: &Lens) -> u16 {
    vertex.place(transform.apply(&source.position.map(LocalLength::to_bits)), lens);
    vertex.outside()
}
