//! A shape for each part of a scenario.

use std::collections::BTreeMap;

use bevy::mesh::morph::MorphWeights;
use bevy::prelude::*;
use eyeline_bevy::eyeline::math::{self, Pose};
use eyeline_bevy::eyeline::stage::PartId;
use eyeline_bevy::prelude::*;

use super::{Show, transform};
use crate::figure::Figure;
use crate::model::{Model, placement};
use crate::shapes::Shapes;

#[derive(Component)]
#[require(Transform, Visibility)]
pub struct Shown(PartId);

pub fn spawn(
    mut commands: Commands,
    mut shapes: Shapes,
    show: Res<Show>,
    server: Res<AssetServer>,
) {
    let stage = show.playback.stage();
    for id in stage.ids() {
        let root = commands.spawn(Shown(id)).id();
        if let Some((path, _, armature)) = show.playback.model(id) {
            commands.spawn((Model::load(&server, &path, None), placement(armature), ChildOf(root)));
        } else if stage.gaze(id).is_some() {
            Figure::spawn(&mut commands, &mut shapes, root, 0xd98e32);
        } else if stage.view(id).is_some() {
            commands.spawn((
                shapes.at(Cuboid::new(0.16, 0.12, 0.16), 0x20242a, [0.0, 0.0, 0.14]),
                ChildOf(root),
            ));
            commands
                .spawn((shapes.at(Sphere::new(0.045), 0x8fd0ff, [0.0, 0.0, 0.05]), ChildOf(root)));
        } else {
            commands.spawn((shapes.paint(Sphere::new(0.12), 0x3d6fb4), ChildOf(root)));
        }
    }
}

fn rotation(rotation: math::Quat) -> Quat {
    Quat::from_array(rotation.to_array())
}

pub fn place(
    show: Res<Show>,
    mut parts: Query<(Entity, &Shown, &mut Visibility, Option<&Figure>)>,
    mut transforms: Query<&mut Transform>,
) -> Result {
    let stage = show.playback.stage();
    let screen = show.through.map(|id| stage.pose(id).position);
    for (entity, &Shown(id), mut visibility, figure) in &mut parts {
        let is_in_the_way =
            screen.is_some_and(|screen| screen.distance(stage.pose(id).position) < 0.3);
        visibility.set_if_neq(if stage.is_present(id) && !is_in_the_way {
            Visibility::Inherited
        } else {
            Visibility::Hidden
        });
        let (Some(gaze), Some(posture), Some(Part::Character(settings))) =
            (stage.gaze(id), stage.posture(id), stage.settings(id))
        else {
            *transforms.get_mut(entity)? = transform(stage.pose(id));
            continue;
        };
        let mut root =
            transform(Pose::new(gaze.position, gaze.root)).with_scale(Vec3::splat(settings.scale));
        root.translation = root.transform_point((-posture.eyes).to_array().into());
        if let Some(figure) = figure {
            // A recording may be of a model with any height.
            root.scale *= posture.eyes.y.max(0.01) / 1.6;
            let spine = rotation(posture.torso) * rotation(gaze.spine.rotation());
            let neck = rotation(gaze.neck.rotation());
            let [left, right] = gaze.eye_rotations().map(rotation);
            let head = (spine * neck).inverse() * rotation(gaze.head);
            for (joint, turn) in [
                (figure.spine, spine),
                (figure.neck, neck),
                (figure.head, head),
                (figure.eyes[0], left),
                (figure.eyes[1], right),
            ] {
                transforms.get_mut(joint)?.rotation = turn;
            }
            figure.lower_lids(gaze.lid(), &mut transforms);
        }
        *transforms.get_mut(entity)? = root;
    }
    Ok(())
}

/// Bevy's nodes are matched with the simulator's by name.
pub fn pose_models(
    show: Res<Show>,
    (parts, children): (Query<(Entity, &Shown)>, Query<&Children>),
    mut nodes: Query<(&Name, &mut Transform, Option<&mut MorphWeights>), Without<Mesh3d>>,
    meshes: Res<Assets<Mesh>>,
) {
    for (entity, &Shown(id)) in &parts {
        let Some(((_, model, _), pose)) = show.playback.model(id).zip(show.playback.model_pose(id))
        else {
            continue;
        };
        let skeleton = model.skeleton();
        let joints: BTreeMap<_, _> =
            skeleton.joints().iter().map(|joint| joint.name.as_str()).zip(&pose.joints).collect();
        let morphs: BTreeMap<_, _> = skeleton.morphs().iter().zip(&pose.weights).collect();
        let mut below = nodes.iter_many_mut(children.iter_descendants(entity));
        while let Some((name, mut place, weights)) = below.fetch_next() {
            if let Some(joint) = joints.get(name.replace("GltfNode", "node ").as_str()) {
                *place = transform(Pose::new(joint.translation, joint.rotation))
                    .with_scale(joint.scale.to_array().into());
            }
            let Some(mut weights) = weights else { continue };
            let names = weights
                .first_mesh()
                .and_then(|mesh| meshes.get(mesh)?.try_morph_target_names().ok()?);
            for (weight, name) in weights.weights_mut().iter_mut().zip(names.unwrap_or_default()) {
                *weight = morphs.get(name).map_or(*weight, |weight| **weight);
            }
        }
    }
}
