use std::ops::Range;

use eyeline_math::glam::{Mat3, Mat4};
use eyeline_math::{Basis, Quat, SettingsError, Vec3, is_position, quat};
use serde::Serialize;

/// A joint's place in its parent.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct JointPose {
    /// Applied last.
    pub translation: Vec3,
    /// A unit quaternion.
    pub rotation: Quat,
    /// Applied first. It may be uneven or negative.
    pub scale: Vec3,
}

eyeline_math::readable_struct!(JointPose("JointPose"), skips unknown: true, {
    translation, rotation, scale,
});

impl Default for JointPose {
    fn default() -> Self {
        Self { translation: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE }
    }
}

impl JointPose {
    /// The parent-from-joint matrix.
    #[must_use]
    pub fn matrix(&self) -> Mat4 {
        let Basis { right, up, back } = Basis::from_rotation(self.rotation);
        let [x, y, z] = [right * self.scale.x, up * self.scale.y, back * self.scale.z]
            .map(|axis| axis.extend(0.0));
        Mat4::from_cols(x, y, z, self.translation.extend(1.0))
    }

    /// A `fraction` of the way to `other`.
    #[must_use]
    pub fn lerp(&self, other: &Self, fraction: f32) -> Self {
        Self {
            translation: self.translation + (other.translation - self.translation) * fraction,
            rotation: quat::slerp(self.rotation, other.rotation, fraction),
            scale: self.scale + (other.scale - self.scale) * fraction,
        }
    }
}

/// One node of a skeleton.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Joint {
    /// As the artist named it.
    pub name: String,
    /// Its place in the skeleton's list.
    pub parent: Option<usize>,
    /// With no animation.
    pub rest: JointPose,
    /// `false` for a mesh, a prop or a grouping node, which is never guessed to be a body part.
    pub is_bone: bool,
    /// What it moves of the model's surface, leaving its children aside.
    pub drawn: Drawn,
    /// The morph targets of its mesh, by their places in the skeleton's list, where that is known.
    pub morphs: Range<usize>,
}

/// What a joint moves of a model's surface. It tells a deforming bone from a control of the same name.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Drawn {
    /// The meshes have not been looked at.
    #[default]
    Unknown,
    /// No vertex follows it.
    Nothing,
    /// Skin, whose middle at rest is here in the model.
    Skin(Vec3),
    /// A rigid mesh, whose middle at rest is here in the model.
    Mesh(Vec3),
}

impl Drawn {
    pub(crate) fn middle(self) -> Option<Vec3> {
        match self {
            Self::Skin(middle) | Self::Mesh(middle) => Some(middle),
            Self::Unknown | Self::Nothing => None,
        }
    }
}

impl Joint {
    /// A bone.
    #[must_use]
    pub fn new(name: impl Into<String>, parent: Option<usize>, rest: JointPose) -> Self {
        Self { name: name.into(), parent, rest, is_bone: true, drawn: Drawn::Unknown, morphs: 0..0 }
    }
}

/// The joints and morph targets of a model from any engine, with +Y up.
#[derive(Clone, Debug, PartialEq)]
pub struct Skeleton {
    joints: Vec<Joint>,
    morphs: Vec<String>,
    /// Each joint's model-from-joint matrix at rest.
    rest: Vec<Mat4>,
    children: Vec<Vec<usize>>,
    extent: (f32, f32),
}

const DEEPEST: usize = 512;

impl Skeleton {
    /// Joints may be in any order. A cycle, a parent out of range or a pose that is not finite is an error.
    pub fn new(joints: Vec<Joint>, morphs: Vec<String>) -> Result<Self, SettingsError> {
        let (mut rest, mut children) =
            (vec![Mat4::NAN; joints.len()], vec![Vec::new(); joints.len()]);
        let fail = |joint: usize, problem: &str| {
            Err(SettingsError::new(problem).within(&joints[joint].name))
        };
        let mut waiting = Vec::new();
        for (index, joint) in joints.iter().enumerate() {
            match joint.parent.map(|parent| children.get_mut(parent)) {
                Some(Some(siblings)) => siblings.push(index),
                Some(None) => return fail(index, "has a parent that is not in the skeleton"),
                None => waiting.push((index, Mat4::IDENTITY, 0)),
            }
        }
        while let Some((index, above, depth)) = waiting.pop() {
            rest[index] = above * joints[index].rest.matrix();
            if depth > DEEPEST {
                return fail(index, "is beyond the limit of 512 joints deep");
            }
            if !rest[index].is_finite() || !is_position(rest[index].w_axis.truncate()) {
                return fail(index, "has a transform that is not finite");
            }
            waiting.extend(children[index].iter().map(|child| (*child, rest[index], depth + 1)));
        }
        if let Some(unreached) = rest.iter().position(Mat4::is_nan) {
            return fail(unreached, "is in a cycle of parents, or under one");
        }
        let heights = joints
            .iter()
            .zip(&rest)
            .filter(|(joint, _)| joint.is_bone)
            .map(|(_, matrix)| matrix.w_axis.y);
        let extent = heights
            .map(|height| (height, height))
            .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
            .unwrap_or_default();
        Ok(Self { joints, morphs, rest, children, extent })
    }

    /// With the heights of the soles and the crown, from the mesh. Otherwise those of the lowest and
    /// highest bone stand for them.
    #[must_use]
    pub fn with_extent(self, soles: f32, crown: f32) -> Self {
        if soles < crown && (crown - soles).is_finite() {
            Self { extent: (soles, crown), ..self }
        } else {
            self
        }
    }

    /// The heights of the soles and the crown.
    #[must_use]
    pub fn extent(&self) -> (f32, f32) {
        self.extent
    }

    /// In the order given.
    #[must_use]
    pub fn joints(&self) -> &[Joint] {
        &self.joints
    }

    /// The names of the morph targets, in the order given.
    #[must_use]
    pub fn morphs(&self) -> &[String] {
        &self.morphs
    }

    /// Every joint's rest pose, to start an animated pose from.
    #[must_use]
    pub fn rest_pose(&self) -> Vec<JointPose> {
        self.joints.iter().map(|joint| joint.rest).collect()
    }

    /// A joint's model-from-joint matrix at rest.
    #[must_use]
    pub fn rest_matrix(&self, joint: usize) -> Option<Mat4> {
        self.rest.get(joint).copied()
    }

    pub(crate) fn position(&self, joint: usize) -> Vec3 {
        self.rest[joint].w_axis.truncate()
    }

    pub(crate) fn axes(&self, joint: usize) -> Mat3 {
        Mat3::from_mat4(self.rest[joint])
    }

    /// From its parent up to the root.
    pub(crate) fn ancestors(&self, joint: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.joints[joint].parent, |above| self.joints[*above].parent)
    }

    pub(crate) fn bones(&self) -> impl Iterator<Item = usize> {
        (0..self.joints.len()).filter(|joint| self.joints[*joint].is_bone)
    }

    pub(crate) fn bones_of(&self, joint: usize) -> Vec<usize> {
        self.children[joint].iter().copied().filter(|child| self.joints[*child].is_bone).collect()
    }

    /// For each joint, whether turning it moves anything that is drawn.
    pub(crate) fn moves_surface(&self) -> Vec<bool> {
        let mut moves = vec![false; self.joints.len()];
        for joint in (0..moves.len()).filter(|joint| self.joints[*joint].drawn != Drawn::Nothing) {
            for above in [joint].into_iter().chain(self.ancestors(joint)) {
                if std::mem::replace(&mut moves[above], true) {
                    break;
                }
            }
        }
        moves
    }

    pub(crate) fn is_under(&self, joint: usize, ancestor: usize) -> bool {
        self.ancestors(joint).any(|above| above == ancestor)
    }
}
