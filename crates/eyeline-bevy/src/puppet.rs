//! Finding a character's joints and morph targets among the entities below it.

use std::collections::BTreeSet;
use std::sync::Mutex;

use bevy_asset::Assets;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::{Mat4, Vec3};
use bevy_mesh::Mesh;
use bevy_mesh::morph::MorphWeights;
use bevy_mesh::skinning::SkinnedMesh;
use bevy_transform::components::Transform;
use eyeline::math::SettingsError;
use eyeline::tracking::{Armature, ArmatureSettings, Declared, Joint, JointPose, Skeleton};

use crate::Gaze;
use crate::convert::joint_pose;

/// The skeleton and morph targets that were found among the entities below a [`Gaze`].
#[derive(Component, Default)]
pub struct Puppet {
    /// It changes whenever the joints are found anew.
    pub generation: u64,
    /// Every entity that was below it.
    pub joints: Vec<Entity>,
    /// For each morph target: the entity with its weights, and its place there.
    pub morphs: Vec<(Entity, usize)>,
    pub armature: Option<Armature>,
    /// This frame's animated pose. The step reads the world through shared queries, and fills this in.
    pub pose: Mutex<Vec<JointPose>>,
    /// From the character's root, which faces -Z at its feet, to the entity.
    from_root: Transform,
    settings: ArmatureSettings,
    /// How many meshes had yet to load, and so to name their morph targets.
    unloaded: usize,
}

impl Puppet {
    pub fn is_bound(&self) -> bool {
        self.armature.is_some()
    }

    /// Where the character's root is when its entity is at `transform`.
    pub fn root(&self, transform: &Transform) -> Transform {
        if self.is_bound() { *transform * self.from_root } else { *transform }
    }
}

type Node = (
    &'static Transform,
    Option<&'static Name>,
    Option<&'static MorphWeights>,
    Option<&'static SkinnedMesh>,
);

#[derive(SystemParam)]
pub struct Below<'w, 's> {
    children: Query<'w, 's, &'static Children>,
    /// Another character, as one that rides this one, has joints of its own.
    nodes: Query<'w, 's, Node, Without<Gaze>>,
    meshes: Option<Res<'w, Assets<Mesh>>>,
}

/// Runs before animation, so a scene that has just spawned is still in its rest pose.
pub fn bind(
    mut commands: Commands,
    characters: Query<(Entity, Ref<Gaze>, Option<&Puppet>)>,
    below: Below,
    mut found: Local<Vec<(Entity, Option<usize>)>>,
) {
    for (entity, gaze, puppet) in &characters {
        let defaults = ArmatureSettings::default();
        let settings = gaze.settings.rig.as_ref().map_or(&defaults, |rig| &rig.joints);
        let is_current = puppet.is_some_and(|puppet| {
            let is_whole = match &puppet.armature {
                // Props may come and go.
                Some(armature) => {
                    armature.turned_joints().all(|joint| below.nodes.contains(puppet.joints[joint]))
                }
                None => {
                    below.list(entity, &mut found);
                    found.iter().map(|(joint, _)| joint).eq(&puppet.joints)
                }
            };
            is_whole
                && (!gaze.is_changed() || puppet.settings == *settings)
                && (puppet.unloaded == 0 || puppet.unloaded == below.unloaded(&puppet.joints))
        });
        if !is_current {
            below.list(entity, &mut found);
            let generation = puppet.map_or(0, |puppet| puppet.generation + 1);
            commands
                .entity(entity)
                .try_insert(Puppet { generation, ..below.puppet(entity, &found, settings) });
        }
    }
}

impl Below<'_, '_> {
    /// Each entity below `root` with the place of its parent, parents first.
    fn list(&self, root: Entity, found: &mut Vec<(Entity, Option<usize>)>) {
        found.clear();
        let mut place = None;
        while let Some(parent) =
            place.map_or(Some(root), |place: usize| found.get(place).map(|it| it.0))
        {
            let children = self.children.get(parent).into_iter().flatten().copied();
            found.extend(
                children.filter(|child| self.nodes.contains(*child)).map(|child| (child, place)),
            );
            place = Some(place.map_or(0, |place| place + 1));
        }
    }

    fn mesh(&self, weights: &MorphWeights) -> Option<&Mesh> {
        self.meshes.as_ref()?.get(weights.first_mesh()?)
    }

    fn unloaded(&self, joints: &[Entity]) -> usize {
        let weights = self.nodes.iter_many(joints).filter_map(|node| node.2);
        weights.filter(|weights| self.mesh(weights).is_none()).count()
    }

    fn puppet(
        &self,
        entity: Entity,
        found: &[(Entity, Option<usize>)],
        settings: &ArmatureSettings,
    ) -> Puppet {
        let entities: Vec<_> = found.iter().map(|(joint, _)| *joint).collect();
        let skins = self.nodes.iter_many(&entities).filter_map(|node| node.3);
        let skinned: BTreeSet<_> = skins.flat_map(|skin| &skin.joints).collect();
        let (mut joints, mut morphs, mut morph_names) = (Vec::new(), Vec::new(), Vec::new());
        for ((entity, parent), (transform, name, weights, _)) in
            found.iter().zip(self.nodes.iter_many(&entities))
        {
            let label = name.map_or_else(|| entity.to_string(), Name::to_string);
            let names =
                weights.and_then(|weights| self.mesh(weights)?.try_morph_target_names().ok()?);
            for target in 0..weights.map_or(0, |weights| weights.weights().len()) {
                let name = names.and_then(|names| names.get(target).cloned());
                morph_names.push(name.unwrap_or_else(|| format!("{label} {target}")));
                morphs.push((*entity, target));
            }
            let mut joint = Joint::new(label, *parent, joint_pose(transform));
            // Without a skin the body is made of named parts.
            joint.is_bone =
                if skinned.is_empty() { name.is_some() } else { skinned.contains(entity) };
            joints.push(joint);
        }

        // Otherwise any prop would pass for a head.
        let has_head = joints.iter().any(|joint| joint.name.to_lowercase().contains("head"));
        if skinned.is_empty() && !has_head && settings.head.is_none() {
            joints.iter_mut().for_each(|joint| joint.is_bone = false);
        }

        let pose = Mutex::new(joints.iter().map(|joint| joint.rest).collect());
        let armature: Result<_, SettingsError> = Skeleton::new(joints, morph_names)
            .and_then(|skeleton| Armature::new(&skeleton, settings, &Declared::default(), None));
        let is_expected =
            !skinned.is_empty() || (!found.is_empty() && *settings != ArmatureSettings::default());
        if let Some(error) = armature.as_ref().err().filter(|_| is_expected) {
            log::warn!(
                "eyeline can't find the joints below entity {entity}: {error}; say them with `Gaze::with_joints`"
            );
        }
        let placement = armature.as_ref().map(|armature| armature.placement().to_cols_array());
        #[allow(clippy::disallowed_methods, reason = "a journal holds what comes of it")]
        let from_root = placement
            .map(|placement| Transform::from_matrix(Mat4::from_cols_array(&placement).inverse()));
        Puppet {
            generation: 0,
            unloaded: self.unloaded(&entities),
            joints: entities,
            morphs,
            from_root: from_root.unwrap_or_default().with_scale(Vec3::ONE),
            armature: armature.ok(),
            pose,
            settings: settings.clone(),
        }
    }
}
