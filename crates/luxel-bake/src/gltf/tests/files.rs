use std::fs;

use super::*;

/// A folder whose `scene/scene.gltf` finds its positions at `uri`.
fn with_positions_at(uri: &str) -> (TempDir, PathBuf) {
    let folder = TempDir::new().unwrap();
    fs::create_dir_all(folder.path().join("scene/Données")).unwrap();
    for name in ["scene/Données/My Mesh.bin", "outside.bin"] {
        fs::write(folder.path().join(name), SQUARE.as_bytes()).unwrap();
    }
    let path = folder.path().join("scene/scene.gltf");
    let uri = uri.replace("TOP", folder.path().to_str().unwrap());
    let json = File::new().with("buffers/0/uri", json!(uri)).0;
    fs::write(&path, format!("\u{feff}{json:#}").replace('\n', "\r\n")).unwrap();
    (folder, path)
}

fn error_of(path: &Path) -> String {
    format!("{:#}", Unlit::read(path).err().expect("it is accepted"))
}

fn glb(file: File) -> Vec<u8> {
    let json = file.with("buffers/0", json!({})).0.to_string();
    let header = [2, json.len() + 76, json.len()].map(|it| it as u32);
    let chunks = [b"JSON", json.as_bytes(), 48_u32.as_bytes(), b"BIN\0", SQUARE.as_bytes()];
    [b"glTF", header.as_bytes(), &chunks.concat()].concat()
}

#[test]
fn names_are_read_as_people_write_them() {
    for uri in
        ["Donn%C3%A9es/My%20Mesh.bin", ".\\données\\my mesh.BIN", "Données/../Données/My Mesh.bin"]
    {
        let (_folder, path) = with_positions_at(uri);
        assert_eq!(Unlit::read(&path).unwrap().scene.surfaces.len(), 1);
        assert_eq!(fs::read(&files(&path)[0]).unwrap(), SQUARE.as_bytes());
    }
}

#[test]
fn nothing_outside_the_folder_is_read() {
    for uri in [
        "../outside.bin",
        "%2e%2e%2foutside.bin",
        "Données\\..\\..\\outside.bin",
        "TOP/outside.bin",
        "file://TOP/outside.bin",
    ] {
        let (_folder, path) = with_positions_at(uri);
        assert!(error_of(&path).contains("outside the scene's folder"), "{uri}");
    }
    #[cfg(unix)]
    {
        let (folder, path) = with_positions_at("link.bin");
        std::os::unix::fs::symlink(
            folder.path().join("outside.bin"),
            path.with_file_name("link.bin"),
        )
        .unwrap();
        assert!(error_of(&path).contains("outside the scene's folder"));
    }
}

#[test]
fn a_missing_buffer_is_an_error_and_a_bad_image_is_a_note() {
    File::new().with("buffers/0/uri", json!("gone.bin")).assert_refused("gone.bin is missing");
    let file = File::new().with_image(&RgbaImage::new(1, 1));
    assert_noted(
        &file.clone().with("images/0/uri", json!("gone.png")).unlit().scene,
        "gone.png is missing",
    );
    assert_noted(&file.with("images/0/uri", json!(data_uri(b"no"))).unlit().scene, "damaged");
}

#[test]
fn what_cannot_be_read_is_refused_by_name() {
    for name in
        ["KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_texture_basisu", "NEW_thing"]
    {
        File::new().with("extensionsRequired", json!([name])).assert_refused(name);
        assert_noted(&File::new().with("extensionsUsed", json!([name])).unlit().scene, name);
    }
    File(json!({"asset": {"version": "1.0"}, "nodes": {}})).assert_refused("glTF 1.0");
    File(json!({})).assert_refused("not glTF");
}

#[test]
fn limits_are_kept_before_the_work_is_done() {
    let zeros = |count: usize| json!({"type": "SCALAR", "componentType": 5125, "count": count});
    File::new().with("accessors/2", zeros(usize::MAX)).assert_refused("the limit is 100000");
    let twice = File::new().with("accessors/2", zeros(240_000)).with_node(json!({"mesh": 0}));
    twice.assert_refused("over 100000 triangles");
    File::new()
        .with("accessors/3", zeros(1 << 30))
        .with("nodes/0/extensions/EXT_mesh_gpu_instancing/attributes/SCALE", json!(3))
        .assert_refused("over 100000 objects");
    File::new().with_image(&RgbaImage::new(8193, 1)).assert_refused("8193x1");
    let mut backed = File::new().with("materials/0/doubleSided", json!(true));
    let indices = backed.accessor("SCALAR", 5121, 180_000, &[0, 1, 2].repeat(60_000));
    backed.with("meshes/0/primitives/0/indices", json!(indices)).assert_refused("120000 triangles");
    let mut gallery = File::new().with_image(&RgbaImage::new(512, 512));
    for index in 1..=256 {
        gallery.push("images", gallery.0["images"][0].clone());
        gallery.push("textures", json!({"source": index}));
        gallery.push("materials", json!({"emissiveTexture": {"index": index}}));
    }
    gallery.assert_refused("texels");
    let looped =
        File::new().with("scenes", json!([{"nodes": [0]}])).with("nodes/0/children", json!([0]));
    looped.assert_refused("in the tree twice");
}

#[test]
fn a_scene_is_refused_before_its_light_only_if_it_cannot_fit() {
    let at = |index: u32| json!([index % 12 * 3, index / 12 % 3 * 3, index / 36 * 3]);
    let cube = |file: File, index| file.with_node(json!({"mesh": 1, "translation": at(index)}));
    let cubes = (0..400).fold(File::new(), cube);
    let lit = cubes.lit();
    let fits = |budget| crate::compile(&lit, &Options { budget, ..OPTIONS }, &|_| {}).is_ok();
    let least = 4096 * accessor::partition_point(100, |steps| !fits(4096 * steps));
    let import_into = |budget| {
        cubes.saved(|path| import(path, Quality::Draft, &Options { budget, ..OPTIONS }).map(drop))
    };
    import_into(least).unwrap();
    assert!(format!("{:#}", import_into(least / 2).unwrap_err()).contains("needs at least"));
}

#[test]
fn a_glb_that_is_cut_short_is_refused() {
    let folder = TempDir::new().unwrap();
    let (path, bytes) = (folder.path().join("scene.glb"), glb(File::new()));
    for length in (4..bytes.len()).step_by(7) {
        fs::write(&path, &bytes[..length]).unwrap();
        assert!(error_of(&path).contains("cut short"));
    }
    fs::write(&path, bytes).unwrap();
    assert_eq!(Unlit::read(&path).unwrap().scene.surfaces.len(), 1);
}

/// The paths of all the numbers in `value`.
fn numbers(value: &Value, path: &str) -> Vec<String> {
    let below = |key: &dyn std::fmt::Display, value| numbers(value, &format!("{path}/{key}"));
    match value {
        Value::Number(_) => vec![path[1..].to_owned()],
        Value::Array(list) => {
            list.iter().enumerate().flat_map(|(key, it)| below(&key, it)).collect()
        }
        Value::Object(map) => map.iter().flat_map(|(key, it)| below(key, it)).collect(),
        _ => Vec::new(),
    }
}

#[test]
fn any_number_in_any_place_gives_a_pack_or_an_error() {
    let marks = json!({"luxel_spacing": 1, "luxel_sky": 1, "luxel_scale": 1, "luxel_exposure": 1});
    let light = json!({"type": "spot", "intensity": 1, "range": 9, "spot": {"innerConeAngle": 0}});
    let cube = json!({"mesh": 1, "scale": [1, 1, 1], "extras": {"luxel_move": [0, 0, 1]}});
    let file = File::new()
        .with_image(&RgbaImage::new(2, 2))
        .with("materials/0/emissiveFactor", json!([0, 0, 0]))
        .with("nodes/0", json!({"mesh": 0, "scale": [1, 1, 1], "rotation": [0, 0, 0, 1]}))
        .with_node(cube)
        .with_node(json!({"camera": 0, "translation": [1, 1, 3]}))
        .with_light(light, json!({"translation": [1, 1, 1]}))
        .with("scenes", json!([{"nodes": [0, 1, 2, 3], "extras": marks}]));
    let bake =
        |path: &Path| crate::compile(&import(path, Quality::Draft, &OPTIONS)?, &OPTIONS, &|_| {});
    file.saved(bake).unwrap();
    let mut refused = 0;
    for path in numbers(&file.0, "") {
        for number in
            [json!(0), json!(3), json!(-1e30), json!(1e-30), json!(u64::MAX), json!(1e300)]
        {
            println!("{path} = {number}");
            refused += usize::from(file.clone().with(&path, number).saved(bake).is_err());
        }
    }
    assert!(refused > 100);
}
