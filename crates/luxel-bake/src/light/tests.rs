use std::f32::consts::PI;

use glam::{Vec2, Vec3, vec3};
use image::{Rgba, RgbaImage};

use super::page::{blend, taps};
use super::*;
use crate::facet;
use crate::scene::{Blend, Image, ImageId, Material, Shape, Stage, Surface, Vertex, Wave};

pub fn scene_of(grey: f32, surfaces: Vec<Surface>) -> Scene {
    let level = (to_display(Vec3::splat(grey)).x * 255.0).round() as u8;
    let pixels = RgbaImage::from_pixel(2, 2, Rgba([level, level, level, 255]));
    let material = Material { stages: vec![Stage::new(ImageId(0))], ..Material::default() };
    Scene {
        images: vec![Image { name: "grey".into(), pixels }],
        materials: vec![material; 2],
        surfaces,
        ..Scene::default()
    }
}

/// Faces `across × up`.
fn quad(centre: Vec3, across: Vec3, up: Vec3) -> Surface {
    let normal = across.cross(up).normalize();
    let corner = |(x, y): (f32, f32)| {
        let position = centre + across * x + up * y;
        Vertex { position, normal, uv: (Vec2::new(x, y) + 1.0) / 2.0, ..Vertex::default() }
    };
    let vertices = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(corner).into();
    Surface { vertices, shape: Shape::Triangles(vec![[0, 1, 2], [0, 2, 3]]), ..Surface::default() }
}

fn floor() -> Surface {
    quad(Vec3::ZERO, Vec3::X * 128.0, Vec3::Y * 128.0)
}

/// Faces outwards, or inwards if `half` is negative.
pub fn cuboid(centre: Vec3, half: Vec3) -> Vec<Surface> {
    let [x, y, z] = Vec3::AXES.map(|axis| axis * half);
    let sides = [(x, y, z), (y, z, x), (z, x, y), (-x, z, y), (-y, x, z), (-z, y, x)];
    sides.map(|(out, across, up)| quad(centre + out, across, up)).into()
}

fn baked(mut scene: Scene, rig: &Rig) -> Scene {
    bake(&mut scene, rig, Quality::Final).unwrap();
    scene
}

fn rig(lamp: Lamp) -> Rig {
    Rig { lamps: vec![lamp], ..Rig::default() }
}

/// The lightmap coordinates of the point of a surface that is at `point`.
fn coordinates(surface: &Surface, point: Vec3) -> Vec2 {
    let inside = |triangle: &facet::Triangle| {
        let [a, b, c] = triangle.positions().map(|corner| corner - point);
        let areas = [b.cross(c), c.cross(a), a.cross(b)].map(|it| it.dot(triangle.area_vector()));
        let weights = Vec3::from(areas) / areas.iter().sum::<f32>();
        let vertex = triangle.at(weights);
        (weights.min_element() > -1e-4 && vertex.position.distance(point) < 2.0)
            .then_some(vertex.lightmap_uv)
    };
    facet::triangles(surface).iter().find_map(inside).expect("the point is on the surface")
}

fn light_at(scene: &Scene, surface: usize, point: Vec3) -> Vec3 {
    let at = coordinates(&scene.surfaces[surface], point);
    to_linear(blend(&scene.lightmaps[0].luxels, &taps(at)))
}

#[track_caller]
fn assert_near(found: f32, expected: f32, share: f32) {
    assert!((found - expected).abs() <= expected * share, "{found} is not near {expected}");
}

#[test]
fn a_point_lamp_follows_the_inverse_square_and_cosine_laws() {
    let (position, colour) = (vec3(0.0, 0.0, 64.0), vec3(1.0, 0.5, 0.25));
    let scene = baked(scene_of(0.5, vec![floor()]), &rig(Lamp::point(position, colour, 64.0)));
    for point in [Vec3::ZERO, vec3(37.0, -20.0, 0.0), vec3(-100.0, 90.0, 0.0)] {
        let expected = colour * (64.0 / point.distance(position)).powi(3);
        (0..3).for_each(|i| assert_near(light_at(&scene, 0, point)[i], expected[i], 0.02));
    }
}

#[test]
fn light_past_the_brightest_keeps_its_hue() {
    let rig = Rig { brightest: 1.0, ..rig(Lamp::sun(Vec3::NEG_Z, vec3(4.0, 2.0, 1.0))) };
    let light = light_at(&baked(scene_of(0.0, vec![floor()]), &rig), 0, Vec3::ZERO);
    assert!(light.abs_diff_eq(vec3(1.0, 0.5, 0.25), 0.01), "{light}");
}

#[test]
fn a_spot_lights_only_its_cone() {
    let lamp = Lamp::spot(vec3(0.0, 0.0, 100.0), Vec3::NEG_Z, [20.0, 30.0], Vec3::ONE, 100.0);
    let scene = baked(scene_of(0.5, vec![floor()]), &rig(lamp));
    assert_near(light_at(&scene, 0, Vec3::ZERO).x, 1.0, 0.02);
    assert_eq!(light_at(&scene, 0, vec3(80.0, 0.0, 0.0)), Vec3::ZERO);
}

#[test]
fn a_wider_lamp_casts_a_softer_shadow() {
    let penumbra = |radius: f32| {
        let shade = quad(vec3(-100.0, 0.0, 100.0), Vec3::X * 100.0, Vec3::Y * 200.0);
        let lamp =
            Lamp::point(vec3(0.0, 0.0, 200.0), Vec3::ONE, 200.0).sized(radius, f32::INFINITY);
        let scene = baked(scene_of(0.0, vec![floor(), shade]), &rig(lamp));
        let levels = (-60..60).map(|x| light_at(&scene, 0, Vec3::X * x as f32).x);
        levels.filter(|level| (0.1..0.8).contains(level)).count()
    };
    assert!(penumbra(0.0) < 14 && penumbra(40.0) > 35, "{} {}", penumbra(0.0), penumbra(40.0));
}

/// In a closed room whose walls all give off `e` and send back `a`, the light is `e / (1 - a)`.
#[test]
fn bounces_add_up_as_in_a_furnace() {
    let finish = Finish { emission: Vec3::splat(0.4), ..Finish::default() };
    let rig = Rig { finishes: [(MaterialId(0), finish)].into(), ..Rig::default() };
    let scene = baked(scene_of(0.5, cuboid(Vec3::ZERO, Vec3::splat(-64.0))), &rig);
    assert_near(light_at(&scene, 2, vec3(10.0, 5.0, -64.0)).x, 0.8, 0.08);
}

#[test]
fn a_small_panel_agrees_with_its_form_factor() {
    let panel = quad(vec3(0.0, 0.0, 100.0), Vec3::Y * 5.0, Vec3::X * 5.0);
    let finish = Finish { emission: Vec3::splat(300.0), ..Finish::default() };
    let rig = Rig { finishes: [(MaterialId(1), finish)].into(), ..Rig::default() };
    let surfaces = vec![floor(), Surface { material: MaterialId(1), ..panel }];
    let scene = baked(scene_of(0.0, surfaces), &rig);
    assert_near(light_at(&scene, 0, Vec3::ZERO).x, 300.0 * 100.0 / (PI * 1e4), 0.04);
}

#[test]
fn a_wall_hides_half_of_the_sky_from_its_foot() {
    let wall = quad(vec3(128.0, 0.0, 2000.0), Vec3::Z * 2000.0, Vec3::Y * 4000.0);
    let scene =
        baked(scene_of(0.0, vec![floor(), wall]), &Rig { sky: Vec3::ONE, ..Rig::default() });
    assert_near(light_at(&scene, 0, vec3(100.0, 0.0, 0.0)).x, 0.5, 0.05);
}

#[test]
fn no_sun_leaks_into_a_closed_hut_whatever_its_walls() {
    for (thickness, shift) in [(0.5, 0.0), (3.0, 2.5), (6.0, 5.0), (12.0, 1.0)] {
        let centre = vec3(shift, shift, 0.0);
        let inner = cuboid(centre, Vec3::splat(-40.0));
        let outer = cuboid(centre, Vec3::splat(40.0 + thickness));
        let surfaces = [vec![floor()], inner, outer].concat();
        let scene =
            baked(scene_of(0.5, surfaces), &rig(Lamp::sun(vec3(1.0, 0.5, -1.0), Vec3::ONE)));
        assert!(light_at(&scene, 0, vec3(-100.0, 0.0, 0.0)).x > 0.6);
        for along in -39..=39 {
            for point in [vec3(-39.9, along as f32, 0.0), vec3(along as f32, -39.9, 0.0)] {
                let light = light_at(&scene, 0, centre + point).x;
                assert!(light < 0.002, "{light} at {point} behind {thickness} units");
            }
        }
    }
}

#[test]
fn a_pillar_leaves_no_stain_on_its_sunny_side() {
    // The second has its faces on rows of luxels.
    for (shift, half) in [(3.0, 30.0), (0.0, 32.0)] {
        let surfaces = [vec![floor()], cuboid(Vec3::X * shift, Vec3::splat(half))].concat();
        let sun = Lamp::sun(vec3(3.0, 0.0, -4.0), Vec3::ONE);
        let scene = baked(scene_of(0.0, surfaces), &rig(sun));
        assert_near(light_at(&scene, 0, Vec3::X * (shift - half - 0.5)).x, 0.8, 0.02);
    }
}

#[test]
fn the_dark_under_a_lid_does_not_stain_the_wall_above_it() {
    let mut surfaces = cuboid(vec3(0.0, 0.0, 100.0), vec3(-64.0, -64.0, -100.0));
    let lid = [Vec3::X * 70.0, Vec3::Y * 70.0];
    surfaces.extend([quad(Vec3::Z * 10.0, lid[0], lid[1]), quad(Vec3::Z * 10.0, lid[1], lid[0])]);
    let lamp = Lamp::point(vec3(0.0, 0.0, 40.0), Vec3::ONE, 64.0);
    let scene = baked(scene_of(0.0, surfaces), &rig(lamp));
    assert_near(light_at(&scene, 0, vec3(-64.0, 0.0, 11.0)).x, 0.78, 0.1);
}

#[test]
fn a_surface_that_does_not_flicker_gets_a_style_at_its_base() {
    let lamp = Lamp { style: Some(0), ..Lamp::point(vec3(0.0, 0.0, 60.0), Vec3::ONE, 60.0) };
    let mut scene = scene_of(0.5, vec![floor()]);
    scene.styles.push(Wave { base: 0.5, amplitude: 0.3, ..Wave::default() });
    let finish = Finish { flickers: false, ..Finish::default() };
    let scene = baked(scene, &Rig { finishes: [(MaterialId(0), finish)].into(), ..rig(lamp) });
    assert!(scene.lightmaps[0].layers.is_empty());
    assert_near(to_display(light_at(&scene, 0, Vec3::ZERO)).x, 0.5, 0.02);
}

#[test]
fn neighbours_in_a_plane_have_no_seam() {
    let left = quad(vec3(-47.0, 0.0, 0.0), Vec3::X * 50.0, Vec3::Y * 50.0);
    let right = quad(vec3(53.0, 7.0, 0.0), Vec3::X * 50.0, Vec3::Y * 70.0);
    let lamp = Lamp::point(vec3(10.0, 0.0, 20.0), Vec3::ONE, 20.0);
    let scene = baked(scene_of(0.5, vec![left, right]), &rig(lamp));
    for point in (-45..45).map(|y| vec3(3.0, y as f32, 0.0)) {
        assert_near(light_at(&scene, 0, point).x, light_at(&scene, 1, point).x, 0.01);
    }
}

#[test]
fn a_smooth_column_has_no_seam() {
    let corner = |index: u32| {
        let normal = Vec2::from_angle((index / 2) as f32 * PI / 8.0).extend(0.0);
        let position = normal * 30.0 + Vec3::Z * (index % 2 * 50) as f32;
        Vertex { position, normal, ..Vertex::default() }
    };
    let sides = (0..32).step_by(2).flat_map(|i| [[i, i + 2, i + 3], [i, i + 3, i + 1]]);
    let shape = Shape::Triangles(sides.map(|it| it.map(|index| index % 32)).collect());
    let column = Surface { vertices: (0..32).map(corner).collect(), shape, ..Surface::default() };
    let rig = Rig { sky: Vec3::splat(0.2), ..rig(Lamp::sun(Vec3::X, Vec3::ONE)) };
    let vertices = &baked(scene_of(0.5, vec![column]), &rig).surfaces[0].vertices;
    assert!(vertices.len() > 32, "it is cut into charts");
    for a in vertices {
        for b in vertices.iter().filter(|b| b.position == a.position) {
            assert!(a.colour.abs_diff_eq(b.colour, 0.015), "{} {}", a.colour, b.colour);
        }
    }
}

#[test]
fn a_patch_is_lit_by_its_curve() {
    let control = |index: usize| {
        let (x, y) = ((index % 3) as f32 - 1.0, (index / 3) as f32 - 1.0);
        let position = vec3(x * 64.0, y * 64.0, 64.0 - x.abs() * 64.0);
        Vertex { position, normal: vec3(x, 0.0, 1.0), ..Vertex::default() }
    };
    let vertices = (0..9).map(control).collect();
    let hump = Surface { vertices, shape: Shape::Patches { columns: 3 }, ..Surface::default() };
    let scene = baked(scene_of(0.0, vec![hump]), &rig(Lamp::sun(Vec3::NEG_Z, Vec3::ONE)));
    assert_near(light_at(&scene, 0, vec3(0.0, 0.0, 32.0)).x, 1.0, 0.02);
    assert_near(light_at(&scene, 0, vec3(32.0, 0.0, 24.0)).x, 0.8_f32.sqrt(), 0.02);
}

#[test]
fn light_passes_through_the_holes_of_a_cutout() {
    let grate = quad(vec3(0.0, 0.0, 40.0), Vec3::X * 128.0, Vec3::Y * 128.0);
    let mut scene = scene_of(0.0, vec![floor(), Surface { material: MaterialId(1), ..grate }]);
    scene.materials[1].stages[0].blend = Blend::Cutout;
    scene.images[0].pixels.put_pixel(0, 0, Rgba([0; 4]));
    let scene = baked(scene, &rig(Lamp::sun(Vec3::NEG_Z, Vec3::ONE)));
    assert_near(light_at(&scene, 0, vec3(-64.0, -64.0, 0.0)).x, 1.0, 0.01);
    assert_eq!(light_at(&scene, 0, vec3(64.0, -64.0, 0.0)), Vec3::ZERO);
}

#[test]
fn a_styled_lamp_at_full_strength_equals_a_steady_one() {
    let lamp = Lamp::point(vec3(0.0, 0.0, 30.0), Vec3::ONE, 30.0).sized(2.0, 100.0);
    let mut scene = scene_of(0.5, vec![floor()]);
    scene.styles.push(Wave { base: 1.0, amplitude: 0.3, ..Wave::default() });
    let steady = baked(scene.clone(), &rig(lamp)).lightmaps.remove(0);
    let styled = baked(scene, &rig(Lamp { style: Some(0), ..lamp })).lightmaps.remove(0);
    let layer = &styled.layers[0].luxels;
    assert!(steady.layers.is_empty() && layer.iter().any(|luxel| luxel.x > 0.9));
    for (index, expected) in steady.luxels.iter().enumerate() {
        assert!(expected.abs_diff_eq(styled.luxels[index] + layer[index], 1e-4));
    }
}

#[test]
fn the_grid_points_at_the_lamp_and_is_empty_in_walls() {
    let room = cuboid(Vec3::ZERO, Vec3::splat(-200.0));
    let surfaces = [room, cuboid(Vec3::splat(-130.0), Vec3::splat(69.0))].concat();
    let lamp = Lamp::point(Vec3::splat(190.0), Vec3::ONE, 200.0);
    let rig = Rig { luxel_size: 32.0, ..rig(lamp) };
    let grid = baked(scene_of(0.3, surfaces), &rig).light_grid.unwrap();
    assert!(grid.samples[0].is_none());
    let sample = grid.samples[grid.size[0] - 1].unwrap();
    let position = grid.origin + grid.spacing * Vec3::X * (grid.size[0] - 1) as f32;
    assert!(sample.towards.dot((190.0 - position).normalize()) > 0.999);
    assert!(sample.directed.x > 0.1 && sample.ambient.x > 0.1);
}

#[test]
fn the_result_does_not_depend_on_the_threads() {
    let on = |threads| {
        let surfaces = [vec![floor()], cuboid(Vec3::ZERO, Vec3::splat(30.0))].concat();
        let rig = Rig { sky: Vec3::ONE, ..rig(Lamp::sun(vec3(1.0, 2.0, -3.0), Vec3::ONE)) };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        format!("{:?}", pool.install(|| baked(scene_of(0.5, surfaces), &rig)))
    };
    assert!(on(1) == on(3));
}

#[test]
fn impossible_input_is_refused_and_an_empty_scene_is_not() {
    let try_with = |mut scene: Scene, rig: Rig| bake(&mut scene, &rig, Quality::Draft);
    let sun = Lamp::sun(Vec3::NEG_Z, Vec3::ONE);
    assert!(try_with(Scene::default(), rig(sun)).is_ok());
    assert!(try_with(Scene::default(), rig(Lamp { light: Vec3::NAN, ..sun })).is_err());
    assert!(try_with(Scene::default(), rig(Lamp { style: Some(0), ..sun })).is_err());
    assert!(try_with(Scene::default(), Rig { luxel_size: 0.0, ..rig(sun) }).is_err());
    assert!(try_with(scene_of(0.5, vec![quad(Vec3::NAN, Vec3::X, Vec3::Y)]), rig(sun)).is_err());
}
