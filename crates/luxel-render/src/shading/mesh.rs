//! Colouring the triangles of the caller's meshes.

use fixed::types::I16F16;
use luxel_lightmap::Light;
use luxel_raster::{Brush, Canvas, Facing, Gain, Ink, Pen};

use super::Surroundings;
use super::fog::Veils;
use super::inks::adjust;
use super::light::Stroke;
use crate::source::Owner;
use crate::target::Seen;
use crate::view::Scene;
use crate::{Mesh, MeshLight};

pub(crate) struct MeshPainter<'a> {
    scene: &'a Scene<'a>,
    mesh: &'a Mesh<'a>,
    owner: Owner,
    ink: Ink<'a>,
}

impl<'a> MeshPainter<'a> {
    pub fn new(scene: &'a Scene<'a>, mesh: &'a Mesh<'a>, owner: Owner) -> Self {
        let mut brush = Brush::new(mesh.texture);
        adjust(&mut brush, &scene.frame.settings);
        Self { scene, mesh, owner, ink: Ink::new(&brush) }
    }

    /// What draws its small triangles, if their corners alone decide their colours.
    pub fn pen(&self, facing: Facing, canvas: &Canvas) -> Option<Pen<'_>> {
        let scene = self.scene;
        let is_plain = self.mesh.light == MeshLight::Vertices
            && scene.pack.about.atmosphere == 0
            && scene.frame.settings.inspect.is_none();
        is_plain.then(|| Pen::new(&self.ink, self.mesh.tint, facing, &scene.view.lens, canvas))?
    }

    #[inline(always)]
    pub fn paint(&self, canvas: &mut Canvas, seen: &Seen, triangle: &[u16; 3]) {
        let corners = triangle.map(|index| &self.mesh.vertices[usize::from(index)]);
        let uv = [0, 1].map(|axis| corners.map(|corner| I16F16::from_num(corner.uv[axis])));
        let mut light = corners.map(|corner| Light::from(corner.light.map(Gain::from_num)));
        if self.mesh.light == MeshLight::Surroundings {
            let normals = corners.map(|corner| corner.normal.map(|part| part.to_bits()));
            Surroundings::of(self.scene, self.owner).light(&mut light, &normals);
        }
        Stroke {
            ink: &self.ink,
            shape: &seen.shape,
            uv: &uv,
            opacity: [Gain::ONE; 3],
            veils: None,
        }
        .paint_smooth(canvas, &light);
        if self.scene.pack.about.atmosphere != 0 {
            Veils::new(self.scene, seen, None).lay_over(canvas, &seen.shape, false);
        }
    }
}
