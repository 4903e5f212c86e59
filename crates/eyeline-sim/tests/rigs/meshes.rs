//! What is taken from a model's meshes: its height, its floor, and which bones deform.

use eyeline_math::Random;
use eyeline_math::glam::DQuat;
use serde_json::json;

use crate::baked::{Baked, SETTLED};
use crate::figure::{EYES, FEET, Figure, HEAD};
use crate::{bake, load, scenario, seen_at, simulator};

/// A sole 5 cm under the ankle, and a crown 25 cm over the head joint.
const SKIN: [(usize, [f64; 3]); 2] = [(FEET[0], [0.0, -0.05, 0.0]), (HEAD, [0.0, 0.25, 0.0])];

#[track_caller]
fn assert_extent(figure: &Figure, expected: (f32, f32)) {
    let found = figure.model().skeleton().extent();
    assert!((found.0 - expected.0).abs() + (found.1 - expected.1).abs() < 1e-4, "{found:?}");
}

#[test]
fn height_and_floor_are_those_of_the_posed_meshes() {
    let mut figure = Figure::plain().with_skin(&SKIN);
    assert_extent(&figure, (-0.05, 1.78));
    // A skinned mesh's own node does not place it.
    figure.json["nodes"][14]["translation"] = json!([0, 9, 0]);
    // Bowed at the neck, the 33 cm above it count for half.
    figure.json["nodes"][4]["rotation"] = json!(DQuat::from_rotation_x(60_f64.to_radians()));
    assert_extent(&figure, (-0.05, 1.45 + 0.165));

    let mut rigid = Figure::plain();
    rigid.add_mesh(Some(HEAD), "Skull", &[[0.0, 0.3, 0.0]]);
    let shoe = rigid.add_mesh(Some(FEET[1]), "Shoe", &[[0.0, -0.05, 0.0]]);
    rigid.json["nodes"][shoe]["scale"] = json!([2, 2, 2]);
    assert_extent(&rigid, (-0.1, 1.83));
    rigid.json["skins"] = json!([]);
    assert_extent(&rigid, (-0.1, 1.83));

    // A morph that is on at rest counts.
    let taller = rigid.accessor(&[0.0, 0.2, 0.0], 3);
    rigid.json["meshes"][0]["primitives"][0]["targets"] = json!([{ "POSITION": taller }]);
    rigid.json["meshes"][0]["weights"] = json!([0.5]);
    assert_extent(&rigid, (-0.1, 1.93));
}

#[test]
fn a_model_with_only_a_face_drawn_stands_on_its_feet() {
    let mut figure = Figure::plain();
    figure.json["skins"] = json!([]);
    figure.add_mesh(Some(HEAD), "Face", &[[0.0; 3], [0.0, 0.2, 0.0]]);
    assert_extent(&figure, (0.0, 1.73));
    assert_eq!(figure.armature().settings().head.as_deref(), Some("Head"));
}

fn packed_figure() -> Figure {
    let mut figure = Figure::plain().with_skin(&SKIN).with_turn("turn", HEAD, DQuat::IDENTITY);
    // Hundredths can't be exact here, so these are -3/64 and 1/4: a mantissa and a power of two.
    let number = |mantissa: i32, power: i32| (power << 24 | mantissa & 0xff_ffff).to_le_bytes();
    let vertex = |y: [u8; 4]| <[u8; 12]>::try_from([[0; 4], y, [0; 4]].as_flattened()).unwrap();
    figure.compress(0, &[vertex(number(-3, -6)), vertex(number(1, -2))], "EXPONENTIAL");
    // 40 degrees to the right is a y of -sin 20, stored in 12 bits with w, the fourth part, left out.
    let y = (-20_f64.to_radians().sin() * 2_f64.sqrt() * 2047.0).round() as i16;
    let key =
        |y: i16| <[u8; 8]>::try_from([0, y, 0, 2047].map(i16::to_le_bytes).as_flattened()).unwrap();
    figure.compress(4, &[key(0), key(y), key(y)], "QUATERNION");
    let accessor = &mut figure.json["accessors"][4];
    (accessor["componentType"], accessor["normalized"]) = (5122.into(), true.into());
    figure
}

#[test]
fn meshopt_meshes_and_clips_are_read_from_placeholder_buffers() {
    let figure = packed_figure();
    assert_extent(&figure, (-3.0 / 64.0, 1.78));
    let baked = bake(&figure.bytes(), seen_at(0.0, 0.0, 3.0), r#"clip: "turn""#, "weight: 0");
    let (yaw, pitch) = baked.bearing("Head", SETTLED);
    assert!((yaw + 40.0).abs() < 0.03 && pitch.abs() < 0.01, "{yaw} {pitch}");
}

#[test]
fn damaged_meshopt_data_is_said_and_never_panics() {
    let mut random = Random::new(1, "damage");
    let mut complaints = 0;
    for round in 0..600 {
        let (mode, header) =
            [("ATTRIBUTES", 0xa0), ("TRIANGLES", 0xe1), ("INDICES", 0xd1)][round % 3];
        let length = random.bits() % 60;
        let noise = (0..length).map(|_| random.bits() as u8 | if round % 2 == 0 { 128 } else { 0 });
        let mut figure = packed_figure();
        let mut place = figure.store(&Vec::from_iter([header].into_iter().chain(noise)));
        (place["mode"], place["count"]) = (mode.into(), (random.bits() % 14).into());
        place["byteStride"] = [0, 2, 4, 8, 4][round % 5].into();
        let views = figure.json["bufferViews"].as_array_mut().unwrap();
        views.last_mut().unwrap()["extensions"]["EXT_meshopt_compression"] = place;
        let error = figure.model().clip(0).err();
        complaints += usize::from(error.is_some_and(|it| it.to_string().contains("meshopt")));
    }
    assert!(complaints > 550, "{complaints}");
}

#[test]
fn a_draco_mesh_gives_its_stated_bounds_and_says_so() {
    let mut figure = Figure::plain().with_skin(&SKIN);
    figure.json["accessors"][0] = json!({ "componentType": 5126, "count": 2, "type": "VEC3", "min": [0, -0.1, 0], "max": [0, 1.9, 0] });
    figure.json["meshes"][0]["primitives"][0]["extensions"] =
        json!({ "KHR_draco_mesh_compression": {} });
    assert_extent(&figure, (-0.1, 1.9));
    assert!(
        figure.model().notes()[0]
            .contains("only estimated, since meshes[0] is compressed with Draco")
    );
}

#[test]
fn a_deforming_bone_is_chosen_over_a_control() {
    // A control of the same name comes first in the file.
    let mut figure = Figure::plain();
    let deforming = figure.add_bone(4, "Head", [0.0, 0.08, 0.0]);
    let mut figure = figure.with_skin(&[SKIN[0], (deforming, [0.0, 0.25, 0.0])]);
    let given = eyeline::tracking::ArmatureSettings::default().with_head("Head");
    for armature in [figure.armature(), figure.model().armature(&given, None).unwrap()] {
        assert_eq!(armature.turned_joints().last(), Some(deforming));
    }
    // In a whole Rigify export, only the control is called head.
    figure.json["nodes"][deforming]["name"] = "DEF-spine.006".into();
    assert_eq!(figure.armature().turned_joints().last(), Some(deforming));
}

#[test]
fn eye_bones_that_nothing_follows_leave_the_aiming_to_the_head() {
    let markers = Figure::plain().with_skin(&SKIN).armature();
    assert!(!markers.rig().moves_eyes);
    assert!(markers.settings().eye_offset.unwrap().abs_diff_eq([0.0, 0.07, 0.08].into(), 1e-5));
    let eyeballs = EYES.map(|eye| (eye, [0.0; 3]));
    assert!(Figure::plain().with_skin(&[SKIN, eyeballs].concat()).armature().rig().moves_eyes);
}

#[test]
fn a_model_with_no_skeleton_turns_as_one_piece_or_is_told_so() {
    let statue = |is_grouped: bool| {
        let mut figure = Figure::empty();
        let top = is_grouped.then(|| figure.add_node(None, json!({ "name": "Statue" })));
        for (name, low, high) in [("Body", 0.0, 1.5), ("Head", 1.5, 2.0), ("Arm_L", 1.0, 1.4)] {
            let part = figure.add_node(top, json!({ "name": name }));
            figure.add_mesh(Some(part), "Object", &[[0.0, low, 0.0], [0.0, high, 0.0]]);
        }
        figure.bytes()
    };
    let target = eyeline_math::glam::DVec3::new(-1e4, 1.8, -1e4);
    let grouped = scenario(&statue(true), target, "", "").unwrap();
    assert_eq!(grouped.notes(), ["model: it has no skeleton, so it turns as one piece"]);
    let baked = Baked::new(&grouped.bake(None).unwrap());
    assert!(
        ["Body", "Head"].iter().all(|part| (baked.bearing(part, SETTLED).0 - 45.0).abs() < 0.01)
    );
    let problem = scenario(&statue(false), target, "", "").unwrap_err();
    assert!(problem.message.contains("the model has no skeleton"), "{problem}");
}

#[test]
fn a_rigid_mesh_that_is_named_head_and_has_a_pivot_is_the_head() {
    let mut figure = Figure::empty();
    let torso = figure.add_mesh(None, "torso", &[[0.0; 3], [0.0, 1.0, 0.0]]);
    let head = figure.add_mesh(Some(torso), "head", &[[0.0; 3], [0.0, 0.5, 0.0]]);
    figure.json["nodes"][head]["translation"] = json!([0, 1, 0]);
    figure.add_node(None, json!({ "name": "Light", "translation": [4, 6, 0] }));
    assert_eq!(figure.armature().turned_joints().last(), Some(head));
    assert_extent(&figure, (0.0, 1.5));
}

#[test]
fn only_the_default_scene_counts() {
    let mut figure = Figure::plain();
    let copies = figure.json["nodes"].as_array().cloned().unwrap();
    for mut node in copies {
        for child in node.get_mut("children").into_iter().flat_map(|it| it.as_array_mut().unwrap())
        {
            *child = (child.as_u64().unwrap() + 14).into();
        }
        figure.add_node(None, node);
    }
    figure.add_mesh(Some(0), "Pole", &[[0.0; 3], [0.0, 9.0, 0.0]]);
    figure.json["scenes"] = json!([{ "nodes": [0] }, { "nodes": [14] }]);
    figure.json["scene"] = 1.into();
    for skins in [
        json!([]),
        json!([{ "joints": Vec::from_iter(0..14) }, { "joints": Vec::from_iter(14..28) }]),
    ] {
        figure.json["skins"] = skins;
        assert!(figure.armature().turned_joints().all(|joint| joint >= 14));
        assert_extent(&figure, (0.0, 1.6));
    }
}

#[test]
fn a_git_lfs_pointer_is_named_wherever_it_stands() {
    let pointer = b"version https://git-lfs.github.com/spec/v1\r\noid sha256:00\r\nsize 9\r\n";
    let scenarios = [
        r#"characters: { "a": (rig: (file: "model")) }"#,
        r#"obstacles: [Mesh(file: "model")]"#,
        r#"targets: { "a": Recorded(file: "model") }"#,
        r#"recording: (file: "model")"#,
    ];
    let mut figure = Figure::plain().with_skin(&SKIN);
    figure.json["buffers"][0]["uri"] = "big.bin".into();
    let beside = eyeline_gltf::Model::parse(&figure.bytes(), &|_| Ok(pointer.to_vec()));
    let problems =
        scenarios.map(|text| load(pointer, &format!("(duration: 1, {text})")).unwrap_err().message);
    let others =
        [beside.unwrap_err().to_string(), simulator(pointer).load("model").unwrap_err().message];
    for message in problems.iter().chain(&others) {
        assert!(message.contains("is a Git LFS pointer"), "{message}");
    }
}

#[test]
fn an_accessor_without_its_count_is_refused_and_not_read_as_empty() {
    let mut figure = Figure::plain().with_skin(&SKIN);
    figure.json["accessors"][0].as_object_mut().unwrap().remove("count");
    let read = eyeline_gltf::Model::parse(figure.json.to_string().as_bytes(), &|_| Ok(Vec::new()));
    assert!(read.unwrap_err().to_string().contains("missing field `count` at line 1"));
}
