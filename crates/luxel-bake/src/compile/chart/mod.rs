//! Cutting lightmap pages into charts, each at the resolution that its light needs.

mod grid;

use std::collections::HashMap;

use glam::{UVec2, Vec2, Vec3};
use luxel_pack::{ChartHeader, Paint};
use rayon::prelude::*;
use zerocopy::IntoBytes;

use super::corner_light::FAINTEST_LAYER;
use super::fit::Rung;
use super::geometry::{Face, connected};
use super::number::rgb565;
use crate::scene::{Lightmap, Scene};
use grid::Grid;

/// The square of a usual texel, weighted for how much more errors in light show than in textures.
const TEXEL_SQUARED: f32 = 0.15;

const MAX_SIDE: u32 = 255;

/// The light on some connected faces.
struct Chart {
    /// Where its first luxel is on the page.
    corner: Vec2,
    /// The steady light, whose weights say which luxels the faces show.
    steady: Grid,
    layers: Vec<(usize, Grid)>,
    /// The size of each rung. At zero the faces' corner light does instead.
    sizes: Vec<UVec2>,
    ladder: Vec<Rung>,
}

pub struct Charts {
    charts: Vec<Chart>,
    of_face: Vec<Option<usize>>,
}

/// The chart at `offset`, where a page's coordinates are `(uv - corner) * scale`.
#[derive(Clone, Copy)]
pub struct Placement {
    pub offset: u32,
    pub corner: Vec2,
    pub scale: Vec2,
}

pub struct StoredCharts {
    pub words: Vec<u32>,
    /// One for each face that has a chart.
    pub placements: Vec<Option<Placement>>,
}

impl Charts {
    pub fn weigh(scene: &Scene, faces: &[Face]) -> Self {
        let groups = connected(faces.iter().map(|face| {
            let place = move |page, uv: Vec2| (page, (uv * 16.0).round().as_ivec2());
            face.look.lightmap.into_iter().flat_map(move |page| {
                face.corners.iter().map(move |it| place(page, it.lightmap_uv))
            })
        }));
        let (mut of_face, mut lit) = (vec![None; faces.len()], Vec::new());
        for group in groups {
            if let Some(page) = faces[group[0]].look.lightmap {
                group.iter().for_each(|&face| of_face[face] = Some(lit.len()));
                lit.push((
                    &scene.lightmaps[page.0],
                    group.iter().map(|&face| &faces[face]).collect::<Vec<_>>(),
                ));
            }
        }
        Self {
            charts: lit.par_iter().map(|(page, faces)| Chart::weigh(page, faces)).collect(),
            of_face,
        }
    }

    pub fn ladders(&self) -> impl Iterator<Item = &[Rung]> {
        self.charts.iter().map(|chart| &chart.ladder[..])
    }

    /// Each chart at its rung. Those that come out the same are stored once.
    pub fn store(&self, rungs: &[usize]) -> StoredCharts {
        let encoded =
            self.charts.par_iter().zip(rungs).map(|(chart, &rung)| chart.encode(chart.sizes[rung]));
        let (mut words, mut offsets) = (Vec::new(), HashMap::new());
        let place = |chart: Option<(Placement, Vec<u32>)>| {
            let (placement, data) = chart?;
            let offset = *offsets.entry(data).or_insert_with_key(|data| {
                words.extend(data);
                (words.len() - data.len()) as u32
            });
            Some(Placement { offset, ..placement })
        };
        let placed: Vec<_> = encoded.collect::<Vec<_>>().into_iter().map(place).collect();
        let placements = self.of_face.iter().map(|chart| placed[(*chart)?]);
        StoredCharts { words, placements: placements.collect() }
    }

    pub fn note(&self, rungs: &[usize]) -> Option<String> {
        let luxels = |size: UVec2| u64::from(size.element_product());
        let whole: u64 = self.charts.iter().map(|chart| luxels(chart.steady.size)).sum();
        let kept: u64 =
            self.charts.iter().zip(rungs).map(|(chart, &rung)| luxels(chart.sizes[rung])).sum();
        (kept < whole).then(|| {
            format!("lightmaps keep {kept} of {whole} luxels, most where the light changes most")
        })
    }
}

impl Chart {
    fn weigh(page: &Lightmap, faces: &[&Face]) -> Self {
        let last = UVec2::new(page.width as u32, (page.luxels.len() / page.width) as u32) - 1;
        let places = faces.iter().flat_map(|face| &face.corners).map(|it| it.lightmap_uv);
        let (low, high) =
            places.fold((Vec2::MAX, Vec2::MIN), |(low, high), at| (low.min(at), high.max(at)));
        // Coordinates that rounding has put just past a luxel do not need the next.
        let low = (low + 0.02).floor().as_uvec2().min(last);
        let size =
            ((high - 0.02).ceil().as_uvec2().min(last).max(low) - low + 1).max(UVec2::splat(2));
        let cut = |luxels: &[Vec3]| {
            Grid::from_fn(size, |at| {
                let at = (low + at).min(last);
                luxels[at.y as usize * page.width + at.x as usize]
            })
        };
        let mut steady = cut(&page.luxels);
        let corner = low.as_vec2();
        steady.show_only(
            faces
                .iter()
                .flat_map(|face| face.triangles())
                .map(|it| it.map(|it| it.lightmap_uv - corner)),
        );

        let layers =
            page.layers.iter().map(|layer| (layer.style, cut(&layer.luxels).shown_like(&steady)));
        let mut layers: Vec<_> = layers.filter(|(_, grid)| grid.peak() > FAINTEST_LAYER).collect();
        layers.sort_by(|(_, a), (_, b)| b.peak().total_cmp(&a.peak()));
        layers.truncate(luxel_pack::Chart::MAX_STYLES);

        let mut chart = Self { corner, steady, layers, sizes: Vec::new(), ladder: Vec::new() };
        let share: f32 = faces.iter().map(|face| face.share).sum();
        chart.descend(share * TEXEL_SQUARED);
        if faces.iter().all(|face| face.light.limit != 0) {
            let error: f32 = faces.iter().map(|face| face.share * face.light.error).sum();
            chart.sizes.push(UVec2::ZERO);
            chart.ladder.push(Rung { bytes: 0, error: error * TEXEL_SQUARED });
        }
        chart
    }

    fn grids(&self) -> impl Iterator<Item = &Grid> {
        std::iter::once(&self.steady).chain(self.layers.iter().map(|(_, grid)| grid))
    }

    /// Makes the ladder, each step shortening whichever side loses less.
    fn descend(&mut self, weight: f32) {
        let error = |size: UVec2| {
            self.grids().map(|grid| grid.error_of(&grid.resampled(size))).sum::<f32>()
        };
        let size = self.steady.size.min(UVec2::splat(MAX_SIDE));
        let steps = std::iter::successors(Some((size, 0.0)), |&(size, _)| {
            let shorter = |side: u32| (side * 5 / 8).max(2);
            let sizes = [size.with_x(shorter(size.x)), size.with_y(shorter(size.y))];
            let choices =
                sizes.into_iter().filter(|&other| other != size).map(|size| (size, error(size)));
            choices.min_by(|a, b| a.1.total_cmp(&b.1))
        });
        let rung = |(size, error): (UVec2, f32)| {
            let layer =
                size_of::<ChartHeader>() + 4 * (size.element_product() as usize).div_ceil(2);
            let bytes = size_of::<Paint>() + layer * self.grids().count();
            (size, Rung { bytes, error: error * weight })
        };
        (self.sizes, self.ladder) = steps.map(rung).unzip();
    }

    fn encode(&self, size: UVec2) -> Option<(Placement, Vec<u32>)> {
        if size == UVec2::ZERO {
            return None;
        }
        let mut words = Vec::new();
        for (index, grid) in self.grids().enumerate() {
            let grid = grid.resampled(size);
            let peak_code = ((grid.peak() * 128.0).ceil() - 1.0) as u8;
            let next_style = self.layers.get(index).map_or(0, |(style, _)| *style as u8 + 1);
            let header =
                ChartHeader { width: size.x as u8, height: size.y as u8, peak_code, next_style };
            words.push(zerocopy::transmute!(header));
            let peak = header.peak().to_num::<f32>();
            let luxels: Vec<_> = grid.luxels.iter().map(|&light| rgb565(light / peak)).collect();
            let start = words.len();
            words.resize(start + luxels.len().div_ceil(2), 0);
            words[start..].as_mut_bytes()[..2 * luxels.len()].copy_from_slice(luxels.as_bytes());
        }
        let scale = (size - 1).as_vec2() / (self.steady.size - 1).as_vec2();
        Some((Placement { offset: 0, corner: self.corner, scale }, words))
    }
}
