//! Walking the level's tree of boxes from near to far.
//!
//! A box is tested against the depth buffer only when its turn comes, by which time everything
//! nearer has been drawn. Most of a level is rejected so, before its vertices are read.

use luxel_math::{Length, Point};
use luxel_pack::{Branch, MAX_NODES, MAX_TREE_DEPTH, Node, Pack, Run};
use luxel_raster::{Rect, ViewLength};
use luxel_rle::{Form, Reader};
use zerocopy::{FromBytes, IntoBytes, KnownLayout};

use super::frustum::{Frustum, Sighting};
use crate::Frame;
use crate::band::Band;
use crate::source::{Owner, Source};
use crate::target::Purpose;

/// A box that is in the band and has yet to be opened.
#[derive(Clone, Copy, FromBytes, IntoBytes, KnownLayout)]
#[repr(C)]
pub(crate) struct Waiting {
    node: u16,
    nearest: u16,
    bounds: [u16; 4],
}

/// Waiting boxes, and their order.
#[derive(FromBytes, IntoBytes, KnownLayout)]
#[repr(C)]
pub(crate) struct Frontier {
    length: u32,
    /// How many of `boxes` have ever been used.
    used: u32,
    /// A depth in the high half and a place in `boxes` in the low, the least last. The places from
    /// `length` to `used` are free.
    turns: [u32; Frontier::CAPACITY],
    boxes: [Waiting; Frontier::CAPACITY],
}

impl Frontier {
    /// Past this many, new boxes go first whatever their depth, which bounds the growth.
    const SORTED: usize = 64;
    const CAPACITY: usize = Self::SORTED + MAX_TREE_DEPTH * (Node::MAX_CHILDREN - 1) + 1;

    #[inline(always)]
    fn clear(&mut self) {
        (self.length, self.used) = (0, 0);
    }

    /// Gives a box that lies at `depth` its turn, and returns the room for it.
    #[inline(never)]
    fn push(&mut self, depth: u16) -> Option<&mut Waiting> {
        let length = self.length as usize;
        let (mut free, earlier) = self.turns.get_mut(..=length)?.split_last_mut()?;
        let mut place = usize::from(*free as u16);
        if self.length == self.used {
            (place, self.used) = (length, self.used + 1);
        }
        self.length += 1;
        let turn = u32::from(depth) << 16 | place as u32;
        if length < Self::SORTED {
            for other in earlier.iter_mut().rev() {
                if *other > turn {
                    break;
                }
                *free = *other;
                free = other;
            }
        }
        *free = turn;
        self.boxes.get_mut(place)
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<&Waiting> {
        self.length = self.length.checked_sub(1)?;
        self.boxes.get(usize::from(*self.turns.get(self.length as usize)? as u16))
    }
}

/// The nodes that may be seen from one point. Bands mostly ask for the set that was read last.
#[derive(FromBytes, IntoBytes, KnownLayout)]
#[repr(C)]
pub(crate) struct VisibleSet {
    /// The point's bits, then the pack's checksum and its number of nodes.
    source: [u32; 5],
    bits: [u8; MAX_NODES / 8],
}

impl VisibleSet {
    #[inline(never)]
    fn read(&mut self, pack: &Pack, from: Point) {
        let [x, y, z] = from.map(|part| part.to_bits() as u32).to_array();
        let source = [x, y, z, pack.checksum(), pack.nodes.len() as u32];
        if self.source.iter().zip(&source).all(|(old, new)| old == new) {
            return;
        }
        self.source = source;
        let bits = &mut self.bits[..pack.nodes.len().div_ceil(8)];
        let coded = pack.visible_set(from).unwrap_or_default();
        if Reader::new(Form::Escape, coded).read(bits) < bits.len() {
            bits.fill(u8::MAX);
        }
    }

    #[inline(always)]
    fn holds(&self, node: usize) -> bool {
        self.bits[node % MAX_NODES / 8] >> (node % 8) & 1 != 0
    }
}

#[inline(always)]
fn saturated(depth: i32) -> u16 {
    if depth >> 16 == 0 { depth as u16 } else { u16::MAX }
}

/// The depth at which a box is taken to lie. A meshlet's is past its middle, so that a floor comes
/// after most of what stands on it.
#[inline(always)]
fn turn(node: &Node, &Sighting { nearest, farthest, .. }: &Sighting) -> u16 {
    let depth = match node.branch() {
        Branch::Nodes(_) => nearest,
        Branch::Meshlet(_) => nearest + (((farthest - nearest) * 5) >> 3),
    };
    saturated(depth)
}

impl Band<'_, '_> {
    /// Draws what is visible from `seen_from` and no more than `far_limit` units away.
    #[inline(never)]
    pub fn draw_level(&mut self, seen_from: Point, far_limit: i32) {
        let (pack, view) = (self.scene.pack, &self.scene.view);
        if pack.about.world.count == 0 {
            return;
        }
        self.work.visible.read(pack, seen_from);
        let eye = view.eye.map(Length::to_num).to_array();
        let frustum = Frustum::new(&view.transform, Some(eye), &view.lens);
        self.work.frontier.clear();
        self.open(pack.about.world, &frustum);
        // A tree has each node once. Whatever has more turns is damaged.
        for _ in 0..pack.nodes.len() {
            let Some(waiting) = self.work.frontier.pop() else { return };
            let (index, nearest) = (usize::from(waiting.node), i32::from(waiting.nearest));
            let [left, right, top, bottom] = waiting.bounds.map(i32::from);
            let bounds = Rect { left, right, top, bottom };
            let depth = ViewLength::from_bits(nearest << ViewLength::FRAC_NBITS);
            if nearest > far_limit || self.target.canvas.depth.hides(&bounds, depth) {
                continue;
            }
            let Some(node) = pack.nodes.get(index) else { return };
            match node.branch() {
                Branch::Nodes(children) => self.open(children, &frustum),
                Branch::Meshlet(offset) => {
                    let lights = lights_reaching(node, self.scene.frame);
                    let source = Source { offset, owner: Owner::WORLD, lights };
                    self.meet_meshlet(&view.transform, &source, &|| frustum.nearest(node));
                }
            }
        }
    }

    #[inline(never)]
    fn open(&mut self, children: Run, frustum: &Frustum) {
        let (view, mut index) = (&self.scene.view, usize::from(children.first));
        let children = Run { count: children.count.min(Node::MAX_CHILDREN as u16), ..children };
        for node in self.scene.pack.nodes.get(children.range()).unwrap_or_default() {
            if self.work.visible.holds(index)
                && let Some(sighting) = &frustum.sight(node)
                && !(view.plane.is_some() && view.excludes(node))
            {
                let Rect { left, right, top, bottom } = sighting.bounds;
                match self.work.frontier.push(turn(node, sighting)) {
                    Some(room) => {
                        let bounds = [left as u16, right as u16, top as u16, bottom as u16];
                        *room = Waiting {
                            node: index as u16,
                            nearest: saturated(sighting.nearest),
                            bounds,
                        };
                    }
                    None => self.scene.drop_one(),
                }
            }
            index += 1;
        }
    }

    /// Draws the sky on the uncovered pixels, all of which are in `open`.
    #[inline(never)]
    pub fn draw_sky(&mut self, open: &Rect) {
        let (pack, view) = (self.scene.pack, &self.scene.view);
        let (transform, lens) = (view.transform.centred(), view.lens.narrowed(open, None));
        let frustum = Frustum::new(&transform, None, &lens);
        for node in pack.nodes.get(pack.about.sky.range()).unwrap_or_default() {
            if let Some(sighting) = frustum.sight(node)
                && !self.target.canvas.depth.is_covered(&sighting.bounds)
                && let Branch::Meshlet(offset) = node.branch()
                && let Some(meshlet) = pack.meshlet(offset)
            {
                self.draw_meshlet(
                    &meshlet,
                    &transform,
                    &lens,
                    &Source { offset, owner: Owner::SKY, lights: 0 },
                    Purpose::Sky,
                );
            }
        }
    }
}

/// A bit for each light whose cube touches the box.
#[inline(always)]
fn lights_reaching(node: &Node, frame: &Frame) -> u8 {
    let mut reaching = 0;
    for (index, light) in frame.lights.iter().take(Frame::MAX_LIGHTS).enumerate() {
        let position = light.position.map(Length::to_num::<i32>).to_array();
        let gap = |axis: usize| {
            (position[axis] - i32::from(node.centre[axis])).abs() - i32::from(node.reach[axis])
        };
        reaching |=
            u8::from(gap(0).max(gap(1)).max(gap(2)) <= light.radius.to_num::<i32>()) << index;
        luxel_math::keep_rolled();
    }
    reaching
}
