use base64::Engine;
use gumption_mesh::{Area, Geometry, MeshOptions, NavMesh};
use proptest::prelude::*;
use serde_json::{Value, json};

/// An L, whose fan from the first corner would cover the notch.
const OBJ: &str = "mtllib none.mtl\no floor\nv 8 0 4\nv 4 0 4\nv 4 0 8\nv 0 0 8\nv 0 0 0\nv 8 0 0\nf 1 2 3 4 5 6\n";

fn buffer() -> Vec<u8> {
    let corners = [0.0_f32, 0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 0.0, 0.0, 1.0, 0.0, 1.0];
    corners.iter().flat_map(|part| part.to_le_bytes()).chain([0, 1, 2, 2, 1, 3]).collect()
}

/// A unit square, scaled by its node and moved by that node's parent.
fn gltf(uri: Option<String>) -> Value {
    json!({
        "asset": { "version": "2.0" },
        "extensionsRequired": ["KHR_texture_transform"],
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "name": "Level", "children": [1], "translation": [10, 3, 0] }, { "mesh": 0, "scale": [8, 1, 8] }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "indices": 1, "material": 0 }] }],
        "materials": [{ "name": "Mud" }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3" },
            { "bufferView": 0, "byteOffset": 48, "componentType": 5121, "count": 6, "type": "SCALAR" },
        ],
        "bufferViews": [{ "buffer": 0, "byteLength": 54 }],
        "buffers": [{ "byteLength": 54, "uri": uri }],
    })
}

fn glb() -> Vec<u8> {
    let chunk = |kind: &[u8], mut data: Vec<u8>, padding| {
        data.resize(data.len().next_multiple_of(4), padding);
        [&(data.len() as u32).to_le_bytes(), kind, &data].concat()
    };
    let chunks = [chunk(b"JSON", gltf(None).to_string().into(), b' '), chunk(b"BIN\0", buffer(), 0)].concat();
    [b"glTF", &2_u32.to_le_bytes(), &(chunks.len() as u32 + 12).to_le_bytes(), &chunks[..]].concat()
}

fn bake(bytes: impl AsRef<[u8]>, options: &MeshOptions) -> Result<NavMesh, String> {
    let read = |name: &str| match name {
        "maps/level" => Ok(bytes.as_ref().to_vec()),
        "maps/my level.bin" => Ok(buffer()),
        _ => Err("there is no such file"),
    };
    Geometry::read("maps/level", read)
        .and_then(|level| NavMesh::bake(&level, options))
        .map_err(|error| error.to_string())
}

#[test]
fn an_obj_file_reads_alike_however_it_was_saved() {
    let clean = bake(OBJ, &MeshOptions::default()).unwrap();
    assert_eq!([[2.0, 1.0, 6.0], [6.5, 0.0, 6.5]].map(|at| clean.locate(at)), [Some([2.0, 0.0, 6.0]), None]);
    let utf16 = Vec::from_iter(format!("\u{feff}{OBJ}").encode_utf16().flat_map(u16::to_le_bytes));
    let latin = [b"# caf\xe9\n", OBJ.as_bytes()].concat();
    for bytes in [
        OBJ.replace('\n', "\r\n").into(),
        OBJ.replace('\n', "\r").into(),
        format!("\u{feff}{OBJ}").into(),
        OBJ.replace('\n', " # note\nusemtl\n").replace("o floor # note", "o floor").into(),
        OBJ.replace("f ", "f \\\n").into(),
        utf16,
        latin,
    ] {
        assert_eq!(bake(bytes, &MeshOptions::default()).unwrap().digest(), clean.digest());
    }
}

#[test]
fn gltf_reads_from_each_kind_of_buffer_with_its_transforms_and_names() {
    let mut options = MeshOptions::default();
    options.areas.push(Area::new("Mud"));
    let embedded =
        format!("data:application/octet-stream;base64,{}", base64::prelude::BASE64_STANDARD.encode(buffer()));
    for bytes in
        [glb(), gltf(Some(embedded)).to_string().into(), gltf(Some("my%20level.bin".into())).to_string().into()]
    {
        let mesh = bake(bytes, &options).unwrap();
        assert_eq!(mesh.locate([16.0, 3.5, 6.0]), Some([16.0, 3.0, 6.0]));
        assert!(mesh.polygons().all(|(_, area)| area == Some(0)));
    }
}

#[test]
fn a_broken_file_is_named_with_its_cause() {
    let with = |path: &str, value: Value| {
        let mut file = gltf(Some("my%20level.bin".into()));
        *file.pointer_mut(path).unwrap() = value;
        file.to_string().into_bytes()
    };
    for (bytes, wanted) in [
        (OBJ.replace("v 4 0 8", "v 4,5 0 8").into(), "maps/level:5: a vertex needs three numbers"),
        ((OBJ.replace("f 1", "f 9") + "# end\n").into(), "maps/level:9: this face names a vertex"),
        (OBJ.replace("v 4 0 8", "v nan 0 8").into(), "a vertex of `floor` is at [NaN, 0.0, 8.0]"),
        (Vec::new(), "it has no faces"),
        (b"Kaydara FBX Binary  \0".into(), "this is not OBJ, glTF or GLB"),
        (b"version https://git-lfs.github.com/spec/v1".into(), "Git LFS pointer"),
        (glb()[..99].into(), "it is cut short"),
        (with("/buffers/0/uri", json!("gone.bin")), "its buffer maps/gone.bin: cannot be read"),
        (with("/accessors/0/count", json!(5)), "accessor 0 reaches past the end"),
        (with("/meshes/0/primitives/0/indices", json!(7)), "it has no accessor 7"),
        (with("/nodes/0/children", json!([0])), "node 0 is in the scene twice"),
        (with("/extensionsRequired", json!(["KHR_draco_mesh_compression"])), "export it without that"),
    ] {
        let error = bake(bytes, &MeshOptions::default()).unwrap_err();
        assert!(error.starts_with("maps/level") && error.contains(wanted), "{error}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_damaged_file_gives_geometry_or_an_error_that_names_it(is_obj: bool, at: prop::sample::Index, byte in prop::sample::select(&b"0189 -\0\xff"[..])) {
        let mut bytes = if is_obj { OBJ.into() } else { glb() };
        *at.get_mut(&mut bytes) = byte;
        let error = Geometry::read("level", |_| Ok::<_, String>(bytes.clone())).err();
        prop_assert!(error.is_none_or(|error| error.to_string().starts_with("level:")));
    }
}
