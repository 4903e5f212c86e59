//! Gaze on a scene as Bevy's glTF loader spawns it: odd bone axes, centimetres, and facing +Z.

use bevy_app::AnimationSystems;
use bevy_app::prelude::*;
use bevy_asset::{Assets, RenderAssetUsages};
use bevy_ecs::prelude::*;
use bevy_math::prelude::*;
use bevy_mesh::morph::MorphWeights;
use bevy_mesh::skinning::SkinnedMesh;
use bevy_mesh::{Mesh, PrimitiveTopology};
use bevy_time::Time;
use bevy_transform::prelude::*;
use eyeline_bevy::eyeline::math::{Random, quat};
use eyeline_bevy::prelude::*;

use crate::replay::Tape;
use crate::{Game, degrees_between, rig};

/// Each with its parent and its place in the model, in centimetres.
const BONES: [(&str, usize, [f32; 3]); 8] = [
    ("Hips", 0, [0.0, 95.0, 0.0]),
    ("Spine", 0, [0.0, 110.0, 0.0]),
    ("Neck", 1, [0.0, 145.0, 0.0]),
    ("Head", 2, [0.0, 155.0, 0.0]),
    ("LeftEye", 3, [3.0, 162.0, 8.0]),
    ("RightEye", 3, [-3.0, 162.0, 8.0]),
    ("LeftFoot", 0, [10.0, 0.0, 0.0]),
    ("RightFoot", 0, [-10.0, 0.0, 0.0]),
];

/// How a bone's axes lie in the model.
fn twist(bone: usize) -> Quat {
    Quat::from_euler(EulerRot::XYZ, bone as f32, 0.7 * bone as f32 + 0.3, -1.1)
}

struct Model {
    scene: Entity,
    bones: Vec<Entity>,
    face: Entity,
}

impl Model {
    fn spawn(game: &mut Game, character: Entity) -> Self {
        let scene = game.spawn((Transform::default(), ChildOf(character)));
        let armature = game.spawn((
            Name::new("Armature"),
            Transform::from_scale(Vec3::splat(0.01)),
            ChildOf(scene),
        ));
        let placed = |bone: usize| {
            GlobalTransform::from(
                Transform::from_translation(BONES[bone].2.into()).with_rotation(twist(bone)),
            )
        };
        let mut bones = Vec::new();
        for (bone, (name, parent, _)) in BONES.into_iter().enumerate() {
            let (parent, above) = bones
                .get(parent)
                .map_or((armature, GlobalTransform::IDENTITY), |it| (*it, placed(parent)));
            bones.push(game.spawn((
                Name::new(name),
                placed(bone).reparented_to(&above),
                ChildOf(parent),
            )));
        }
        let names = ["smile", "eyeBlinkLeft", "eyeBlinkRight"].map(String::from).to_vec();
        let mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::all())
            .with_morph_target_names(names);
        let mesh = game.0.world_mut().get_resource_or_init::<Assets<Mesh>>().add(mesh);
        let weights = MorphWeights::new(vec![0.25, 0.0, 0.0], Some(mesh)).unwrap();
        let face =
            game.spawn((Name::new("Head mesh"), Transform::default(), weights, ChildOf(armature)));
        game.spawn((
            SkinnedMesh { joints: bones.clone(), ..Default::default() },
            Transform::default(),
            ChildOf(face),
        ));
        Self { scene, bones, face }
    }

    /// Which way a bone has the model's +Z, by Bevy's own propagation.
    fn facing(&self, game: &Game, bone: usize) -> Vec3 {
        game.get::<GlobalTransform>(self.bones[bone])
            .affine()
            .transform_vector3(twist(bone).inverse() * Vec3::Z)
    }

    /// It sways the spine and nods the head, and leaves the neck and the eyes alone.
    fn animate(&self, game: &mut Game) {
        let keyed =
            [1, 3].map(|bone| (self.bones[bone], game.get::<Transform>(self.bones[bone]).rotation));
        let clip = move |time: Res<Time>, mut transforms: Query<&mut Transform>| {
            for ((bone, rest), axis) in keyed.into_iter().zip([Vec3::X, Vec3::Y]) {
                let turn = Quat::from_axis_angle(axis, 0.15 * (time.elapsed_secs() * 2.0).sin());
                transforms.get_mut(bone).unwrap().rotation = rest * turn;
            }
        };
        game.0.add_systems(PostUpdate, clip.in_set(AnimationSystems));
    }
}

fn smooth() -> Gaze {
    "(gaze: (style: Smooth))".parse().unwrap()
}

#[test]
fn an_animated_rig_replays_within_a_twentieth_of_a_degree() {
    replay_an_animated_rig(Gaze::default());
    replay_an_animated_rig("(gaze: (style: Lifelike))".parse().unwrap());
}

fn replay_an_animated_rig(gaze: Gaze) {
    let mut game = Game::new();
    let player = game.spawn((rig("FirstPerson()"), Transform::from_xyz(1.0, 1.7, 3.0)));
    let place = Transform::from_xyz(0.5, 0.0, 0.0)
        .with_rotation(Quat::from_rotation_y(0.3))
        .with_scale(Vec3::splat(1.1));
    let guide = game.spawn((Name::new("guide"), gaze.looking_at(player), place));
    let (tape, mut random) = (Tape::start(&mut game), Random::new(1, "frames"));
    // The scene is still loading as the recording begins.
    let mut played = vec![None; 10];
    game.run(0.2);
    let model = Model::spawn(&mut game, guide);
    model.animate(&mut game);
    for frame in 0..400 {
        game.key(bevy_input::keyboard::KeyCode::KeyA, frame % 200 < 50);
        game.frame(random.between(0.003, 0.05));
        let weights = game.get::<MorphWeights>(model.face).weights().to_vec();
        played.push(Some(([3, 4, 5].map(|bone| model.facing(&game, bone)), weights)));
    }

    let (mut worst, mut shut) = (0.0_f32, 0.0_f32);
    tape.compare(&played, |stage, played| {
        let Some((facings, weights)) = played else { return };
        let gaze = stage.gaze(stage.id("guide").unwrap()).unwrap();
        let (head, [left, right]) = (quat::mul(gaze.root, gaze.head), gaze.eye_rotations());
        for (turn, facing) in
            [head, quat::mul(head, left), quat::mul(head, right)].into_iter().zip(facings)
        {
            worst = worst
                .max(degrees_between(Quat::from_array(turn.to_array()) * Vec3::NEG_Z, *facing));
        }
        let lid = gaze.lid().max(0.0);
        assert!(weights[0] == 0.25 && (weights[1] - lid).abs() < 1e-6 && weights[1] == weights[2]);
        shut = shut.max(lid);
    });
    println!("the bones are within {worst} degrees of the replay");
    assert!(worst < 0.05 && shut > 0.8, "{worst} degrees, and lids at most {shut}");
}

#[test]
fn eyes_meet_their_target_and_nothing_piles_up_on_bones_that_no_clip_resets() {
    let mut game = Game::new();
    let target = game.spawn(Transform::from_xyz(-1.5, 1.2, 2.0));
    let guide = game.spawn((smooth().looking_at(target), Transform::from_scale(Vec3::splat(0.8))));
    let model = Model::spawn(&mut game, guide);
    let rotations = |game: &Game| {
        model.bones.iter().map(|bone| game.get::<Transform>(*bone).rotation).collect::<Vec<_>>()
    };
    let rest = rotations(&game);
    game.run(10.0);
    for eye in [4, 5] {
        let error = degrees_between(
            model.facing(&game, eye),
            game.position(target) - game.position(model.bones[eye]),
        );
        assert!(error < 0.05, "{error}");
    }
    let between = game.position(model.bones[4]).midpoint(game.position(model.bones[5]));
    assert!(game.get::<GazeState>(guide).position.abs_diff_eq(between, 1e-4));

    game.0.world_mut().entity_mut(guide).remove::<Gaze>();
    game.frame(0.02);
    assert_eq!(rotations(&game), rest);
    assert_eq!(game.get::<MorphWeights>(model.face).weights(), [0.25, 0.0, 0.0]);
}

#[test]
fn a_scene_may_load_late_and_be_replaced() {
    let mut game = Game::new();
    let target = game.spawn(Transform::from_xyz(1.0, 1.6, 2.0));
    let guide = game.spawn(smooth().looking_at(target));
    game.spawn((Name::new("torch"), Transform::from_xyz(0.0, 1.0, 0.0), ChildOf(guide)));
    for _ in 0..2 {
        game.run(1.0);
        assert!(!game.get::<GazeState>(guide).is_rigged);
        let model = Model::spawn(&mut game, guide);
        game.frame(0.02);
        // From where it stands, without a sweep from the stand-in's facing.
        assert!(
            game.get::<GazeState>(guide).is_rigged
                && degrees_between(model.facing(&game, 3), Vec3::Z) < 7.0
        );
        game.run(2.0);
        assert!(degrees_between(model.facing(&game, 3), Vec3::new(1.0, 0.0, 2.0)) < 2.0);
        game.0.world_mut().despawn(model.scene);
    }
}
