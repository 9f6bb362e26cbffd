//! Refusing a scene that later steps could not trust.

use anyhow::{Context, Result, ensure};
use luxel_pack::Pack;

use super::{Branch, MAX_COORDINATE, Material, Scene, Shape, Surface, Visibility};

/// The most fog volumes. A byte numbers them, with none and the atmosphere.
const MAX_FOGS: usize = 254;
const MAX_STYLES: usize = 255;
const MAX_FRAMES: usize = 255;

/// A stage may have this many effects besides its motions.
const OTHER_EFFECTS: usize = 4;

pub fn check(scene: &Scene) -> Result<()> {
    ensure!(scene.fogs.len() <= MAX_FOGS, "the level has over {MAX_FOGS} fog volumes");
    ensure!(scene.styles.len() <= MAX_STYLES, "the level has over {MAX_STYLES} light styles");
    ensure!(scene.portals.len() < usize::from(u16::MAX), "the level has too many portals");
    for material in &scene.materials {
        check_material(scene, material)
            .with_context(|| format!("the material {}", material.name))?;
    }
    for (index, page) in scene.lightmaps.iter().enumerate() {
        let is_whole = !page.luxels.is_empty() && page.luxels.len().is_multiple_of(page.width);
        let has_whole_layers = page.layers.iter().all(|layer| {
            layer.luxels.len() == page.luxels.len() && layer.style < scene.styles.len()
        });
        ensure!(is_whole && has_whole_layers, "lightmap {index} has a wrong size or style");
    }
    let models = scene.models.iter().flat_map(|model| &model.surfaces);
    for (index, surface) in scene.surfaces.iter().chain(&scene.sky).chain(models).enumerate() {
        check_surface(scene, surface).with_context(|| format!("surface {index}"))?;
    }
    if let Some(grid) = &scene.light_grid {
        let samples = grid.size.into_iter().try_fold(1, usize::checked_mul);
        ensure!(samples == Some(grid.samples.len()), "the light grid has a wrong size");
    }
    scene.visibility.as_ref().map_or(Ok(()), check_visibility)
}

fn check_material(scene: &Scene, material: &Material) -> Result<()> {
    ensure!(material.stages.len() <= Pack::MAX_RUN, "it has over {} stages", Pack::MAX_RUN);
    for stage in &material.stages {
        let most = Pack::MAX_RUN - OTHER_EFFECTS;
        ensure!(stage.motions.len() <= most, "a stage has over {most} motions");
        ensure!(
            (1..=MAX_FRAMES).contains(&stage.frames.len()),
            "a stage needs 1 to {MAX_FRAMES} images"
        );
        for frame in &stage.frames {
            let image = scene.images.get(frame.0).context("it names a missing image")?;
            ensure!(!image.pixels.is_empty(), "its image {} is empty", image.name);
        }
    }
    Ok(())
}

fn check_surface(scene: &Scene, surface: &Surface) -> Result<()> {
    let is_known = |index: Option<usize>, count: usize| index.is_none_or(|index| index < count);
    ensure!(
        surface.material.0 < scene.materials.len()
            && is_known(surface.lightmap.map(|page| page.0), scene.lightmaps.len())
            && is_known(surface.fog, scene.fogs.len())
            && is_known(surface.portal, scene.portals.len()),
        "it names a missing material, lightmap, fog or portal"
    );
    let count = surface.vertices.len();
    match &surface.shape {
        Shape::Triangles(triangles) => ensure!(
            triangles.as_flattened().iter().all(|&corner| (corner as usize) < count),
            "it names a missing vertex"
        ),
        Shape::Patches { columns } => {
            let is_side = |side: usize| side >= 3 && side % 2 == 1;
            ensure!(
                is_side(*columns) && count.is_multiple_of(*columns) && is_side(count / columns),
                "its patches need an odd number of rows and of columns, at least three"
            );
        }
    }
    for vertex in &surface.vertices {
        ensure!(
            vertex.position.abs().cmple(glam::Vec3::splat(MAX_COORDINATE)).all(),
            "a vertex is more than {MAX_COORDINATE} units from the origin"
        );
    }
    Ok(())
}

fn check_visibility(Visibility { nodes, rows }: &Visibility) -> Result<()> {
    let mut is_reached = vec![false; nodes.len()];
    for (index, node) in nodes.iter().enumerate() {
        for side in node.sides {
            let is_sound = match side {
                Branch::Split(next) => {
                    (index + 1..nodes.len()).contains(&next)
                        && !std::mem::replace(&mut is_reached[next], true)
                }
                Branch::Cluster(cluster) => cluster < rows.len(),
                Branch::Solid => true,
            };
            ensure!(is_sound, "split {index} of the visibility tree has a wrong branch");
        }
    }
    ensure!(
        rows.iter().all(|row| row.len() >= rows.len().div_ceil(8)),
        "a row of the visibility is too short"
    );
    Ok(())
}
