//! `alphaGen lightingSpecular`: the gleam of one light that the game fixes in every map.

use glam::Vec3;

use super::script::{Facing, Shader};
use super::shading::Signal;
use crate::scene::{Coordinates, Opacity, Surface, Vertex};

const LIGHT: Vec3 = Vec3::new(-960.0, 1980.0, 96.0);

/// Points the normal the way that the light leaves, which is what [`Opacity::Facing`] asks about.
pub fn aim_normal(vertex: &mut Vertex) {
    vertex.normal = (vertex.position - LIGHT).normalize_or(Vec3::Z).reflect(vertex.normal);
}

/// Whether the light is so far behind a surface that it gleams only when seen edge on.
pub fn misses(surface: &Surface, shader: &Shader) -> bool {
    let is_behind = |it: &Vertex| (it.position - LIGHT).normalize_or_zero().dot(it.normal) > 0.7;
    shader.facing == Facing::Front
        && shader.passes.iter().any(|pass| pass.alpha == Opacity::Facing)
        && !needs_true_normals(shader)
        && surface.vertices.iter().all(is_behind)
}

/// Holds the highlight at zero if it [`misses`], and at its mean if it cannot have the normals.
pub fn hold(shader: &mut Shader, misses: bool) {
    if misses || needs_true_normals(shader) {
        let strength = if misses { 0.0 } else { Signal::HIGHLIGHT.mean.x };
        for pass in shader.passes.iter_mut().filter(|pass| pass.alpha == Opacity::Facing) {
            pass.alpha = Opacity::Constant(strength);
        }
    }
}

fn needs_true_normals(shader: &Shader) -> bool {
    let reflects = shader.passes.iter().any(|it| it.coordinates == Some(Coordinates::Environment));
    reflects || !shader.deforms.is_empty()
}
