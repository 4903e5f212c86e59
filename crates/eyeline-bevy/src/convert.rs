//! Between Bevy's glam and eyeline's, which are different versions.

use bevy_math::{Quat, Vec3};
use bevy_transform::components::Transform;
use eyeline::math::{self, Pose};
use eyeline::tracking::JointPose;

pub fn vector(vector: Vec3) -> math::Vec3 {
    vector.to_array().into()
}

pub fn bevy_vector(vector: math::Vec3) -> Vec3 {
    vector.to_array().into()
}

pub fn bevy_rotation(rotation: math::Quat) -> Quat {
    Quat::from_array(rotation.to_array())
}

/// A transform's position and rotation, without its scale.
pub fn pose(transform: &Transform) -> Pose {
    Pose::new(vector(transform.translation), math::Quat::from_array(transform.rotation.to_array()))
}

pub fn joint_pose(transform: &Transform) -> JointPose {
    let Pose { position, rotation } = pose(transform);
    JointPose { translation: position, rotation, scale: vector(transform.scale) }
}
