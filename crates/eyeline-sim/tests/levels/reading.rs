//! The triangles that files give, and what a broken one says.

use base64::prelude::*;
use eyeline_math::{Mesh, Scene, Vec3};
use serde_json::{Value, json};

use crate::{ROOM, with_files};

fn read(name: &str, bytes: impl AsRef<[u8]>) -> Result<Mesh, String> {
    with_files(&[(name, bytes.as_ref())]).mesh(name).map_err(|problem| problem.to_string())
}

/// A file whose one mesh is the triangle (0, 0, 0), (1, 0, 0), (0, 1, 0), with these fields added.
/// Its second accessor has a fourth corner, (1, 1, 0).
fn gltf(fields: Value) -> Result<Mesh, String> {
    let numbers = [0.0_f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 1.0, 1.0, 0.0];
    let data = BASE64_STANDARD.encode(numbers.map(f32::to_le_bytes).concat());
    let corners =
        |count| json!({ "bufferView": 0, "componentType": 5126, "type": "VEC3", "count": count });
    let mut file = json!({
        "asset": { "version": "2.0" },
        "buffers": [{ "byteLength": 48, "uri": format!("data:application/octet-stream;base64,{data}") }],
        "bufferViews": [{ "buffer": 0, "byteLength": 48 }],
        "accessors": [corners(3), corners(4)],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        "nodes": [{ "mesh": 0 }],
    });
    file.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    read("level.gltf", file.to_string())
}

fn corners(mesh: Result<Mesh, String>) -> Vec<[[f32; 3]; 3]> {
    mesh.unwrap().triangles().iter().map(|it| it.map(Into::into)).collect()
}

#[test]
fn only_the_default_scene_counts_and_a_mirrored_copy_keeps_its_front() {
    let mesh = gltf(json!({
        "scene": 1,
        "scenes": [{ "nodes": [0] }, { "nodes": [1] }],
        "nodes": [
            { "mesh": 0, "translation": [9, 9, 9] },
            { "mesh": 0, "translation": [0, 0, 5], "children": [2] },
            { "mesh": 0, "scale": [-2, 1, 1] },
        ],
    }));
    assert_eq!(
        corners(mesh),
        [
            [[0.0, 0.0, 5.0], [1.0, 0.0, 5.0], [0.0, 1.0, 5.0]],
            [[0.0, 0.0, 5.0], [0.0, 1.0, 5.0], [-2.0, 0.0, 5.0]]
        ]
    );
}

#[test]
fn instances_strips_and_fans_are_read_and_lines_are_not() {
    let copies = json!({ "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": 1 } } });
    let instanced = corners(gltf(json!({ "nodes": [{ "mesh": 0, "extensions": copies }] })));
    assert_eq!((instanced.len(), instanced[3][1]), (4, [2.0, 1.0, 0.0]));

    let of_mode = |mode| {
        gltf(
            json!({ "meshes": [{ "primitives": [{ "attributes": { "POSITION": 1 }, "mode": mode }] }] }),
        )
    };
    assert_eq!(corners(of_mode(5))[1], [[1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0]]);
    assert_eq!(corners(of_mode(6))[1], [[0.0, 1.0, 0.0], [1.0, 1.0, 0.0], [0.0, 0.0, 0.0]]);
    assert!(of_mode(1).unwrap_err().contains("has no triangles"));
}

#[test]
fn a_wall_of_one_face_keeps_its_doorway_whichever_corner_comes_first() {
    let points = "v 0 0 0\nv 1 0 0\nv 1 2 0\nv 2 2 0\nv 2 0 0\nv 3 0 0\nv 3 3 0\nv 0 3 0\nf";
    for first in 0..16 {
        let order = (0..8).map(|at| if first < 8 { first + at } else { first - at } % 8 + 1);
        let wall =
            read("wall.obj", order.fold(points.to_owned(), |text, it| format!("{text} {it}")))
                .unwrap();
        for (x, y) in (0..15).flat_map(|x| (0..15).map(move |y| (x, y))) {
            let at = Vec3::new(x as f32 * 0.2 + 0.1, y as f32 * 0.2 + 0.1, 0.0);
            let is_doorway = (5..10).contains(&x) && y < 10;
            assert_eq!(
                wall.sweep(at + Vec3::Z, at - Vec3::Z, 0.0).is_none(),
                is_doorway,
                "{first}: {at}"
            );
        }
    }
}

#[test]
fn an_obj_reads_the_same_however_it_was_saved() {
    let clean = read("a.obj", ROOM).unwrap();
    let exported = ROOM
        .replace("f 1 2 3 4", "usemtl stone\nvt 0 0\nvn 0 1 0\nf 1/1/1 2/1/1 \\\n 3//1 4/1 # floor")
        .replace("f 5 6 7 8", "g wall\n\tf\t-4 -3 -2 -1")
        .replace("v 9 0 9", "v 9.0e0 -0 +9 0.5 0.5 0.5");
    let wide = Vec::from_iter(format!("\u{feff}{ROOM}").encode_utf16().flat_map(u16::to_le_bytes));
    let windows = format!("\u{feff}{}", exported.replace('\n', "\r\n"));
    for bytes in [exported.as_bytes(), windows.as_bytes(), &wide, clean.to_obj().as_bytes()] {
        assert_eq!(read("A.OBJ", bytes).unwrap().content(), clean.content());
    }
}

#[test]
fn a_broken_file_says_where_and_why() {
    let obj = |end: &str| read("a.obj", format!("v 0 0 0\nv 1 0 0\n{end}"));
    let primitive = |primitive| gltf(json!({ "meshes": [{ "primitives": [primitive] }] }));
    let accessor = |count: u32| json!([{ "bufferView": 0, "componentType": 5126, "type": "VEC3", "count": count }]);
    let many = json!({ "accessors": accessor(3_000_000), "nodes": vec![json!({ "mesh": 0 }); 11] });
    for (result, expected) in [
        (obj("f 1 2 3"), "line 3 uses vertex 3"),
        (obj("f 0 1 2"), "line 3 uses vertex 0"),
        (obj("f 1 2"), "line 3 has a face with fewer than three"),
        (obj("v 1,5 0 0"), "line 3 has 1,5 where a number belongs"),
        (obj("v nan 0 0"), "line 3 has a vertex that is not finite"),
        (obj(""), "has no triangles"),
        (read("a.fbx", "Kaydara FBX Binary"), "a level is glTF, GLB or OBJ"),
        (read("a.glb", "version https://git-lfs.github.com/spec/v1"), "git lfs pull"),
        (gltf(json!({ "nodes": [{ "mesh": 4 }] })), "meshes[4]"),
        (gltf(json!({ "scenes": [{ "nodes": [0] }], "nodes": [{ "children": [0] }] })), "cycle"),
        (gltf(json!({ "accessors": accessor(6) })), "accessors[0]"),
        (gltf(json!({ "nodes": [{ "mesh": 0, "scale": [1e30, 1, 1] }] })), "beyond 1e12"),
        (primitive(json!({ "attributes": { "POSITION": 1 } })), "meshes[0] has 4 corners"),
        (primitive(json!({ "attributes": { "POSITION": 0 }, "indices": 0 })), "SCALAR"),
        (gltf(many), "limit of 10000000 triangles"),
    ] {
        let error = result.unwrap_err();
        assert!(error.contains(expected), "{error}");
    }
}
