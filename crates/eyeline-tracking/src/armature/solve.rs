//! From an animated pose to a posture, and from a gaze back to joint rotations.

use eyeline_math::glam::Mat3;
use eyeline_math::lanes::Columns;
use eyeline_math::{Angle, Basis, Mat4, Orientation, Quat, Vec3, quat};

use super::sharing::Share;
use super::{Armature, FaceWeights, LocalAxes};
use crate::pose::{expected_turn, over_clips_eye};
use crate::{GazePose, JointPose, Posture};

/// The turn from facing -Z to facing `forward` with `up` on top; `None` if they make no frame.
pub(super) fn frame(forward: Vec3, up: Vec3) -> Option<Quat> {
    let back = -forward.try_normalize()?;
    let right = up.normalize_or_zero().cross(back).try_normalize()?;
    Some(Basis { right, up: back.cross(right), back }.rotation())
}

impl LocalAxes {
    fn frame_in(self, matrix: Mat4) -> Quat {
        frame(matrix.transform_vector3(self.forward), matrix.transform_vector3(self.up))
            .unwrap_or_default()
    }

    /// Turns a joint to have this frame. Both frames are built in the parent's own space, where a
    /// rotation is only a rotation however the parent is stretched or mirrored.
    fn turn(self, joint: &mut JointPose, parent: Mat4, wanted: Quat) {
        let inverse = Mat3::from_mat4(parent).as_dmat3().inverse().as_mat3();
        let goal = frame(
            inverse * quat::rotate(wanted, Vec3::NEG_Z),
            inverse * quat::rotate(wanted, Vec3::Y),
        );
        if let Some((goal, own)) =
            goal.zip(frame(joint.scale * self.forward, joint.scale * self.up))
        {
            joint.rotation = quat::normalize(quat::mul(goal, own.conjugate()));
        }
    }
}

impl Armature {
    fn matrix(&self, animated: &[JointPose], step: usize) -> Mat4 {
        self.path[..=step]
            .iter()
            .fold(self.placement, |matrix, joint| matrix * animated[*joint].matrix())
    }

    /// What the animation does, for [`Gaze::update`](crate::Gaze::update). `animated` has a pose
    /// for each joint of the skeleton; a shorter one gives the default posture.
    ///
    /// Turning the head moves the eyes, so they are placed as the `last` gaze would have them.
    #[must_use]
    pub fn posture(&self, animated: &[JointPose], last: &GazePose) -> Posture {
        let Some(head) = self.chain.last().filter(|_| animated.len() >= self.joint_count) else {
            return Posture::default();
        };
        if self.is_rigid(animated) {
            return self.rigid_postures::<1>(&[animated], std::slice::from_ref(last)).get(0);
        }
        let turned = head.axes.frame_in(self.matrix(animated, head.step));
        let torso = self
            .torso
            .map_or(Quat::IDENTITY, |(step, axes)| axes.frame_in(self.matrix(animated, step)));

        let expected = expected_turn((last.turn, last.head, last.steadiness), turned);
        let matrix = self.turn_chain((expected, last), |joint| animated[joint], |_, _| {});
        Posture::new(matrix.transform_point3(self.eye_point), torso, turned)
    }

    /// Lays a gaze over the same animated pose, changing only rotations, and returns the face's
    /// weights. Start from a freshly animated or rest pose each frame.
    pub fn apply(&self, gaze: &GazePose, pose: &mut [JointPose]) -> FaceWeights {
        if pose.len() < self.joint_count {
            return FaceWeights::default();
        }
        if self.is_rigid(pose) && self.has_rigid_eyes(pose) {
            let (gazes, poses) = (std::slice::from_ref(gaze), &mut [pose]);
            self.turn_rigid_chains::<1>(gazes, poses);
            self.turn_rigid_eyes::<1>(gazes, poses);
            return self.face(gaze);
        }
        let poses = std::cell::Cell::from_mut(&mut *pose).as_slice_of_cells();
        let head = self.turn_chain(
            (gaze.turn, gaze),
            |joint| poses[joint].get(),
            |joint, turned| poses[joint].set(turned),
        );
        if let Some((eyes, chain_head)) =
            self.eyes.as_ref().zip(self.chain.last()).filter(|_| gaze.turns_eyes())
        {
            let facing = chain_head.axes.frame_in(head);
            for (eye, rotation) in eyes.iter().zip(self.eye_rotations(gaze)) {
                let Some((joint, between)) = eye.path.split_last() else { continue };
                let parent =
                    between.iter().fold(head, |matrix, joint| matrix * pose[*joint].matrix());
                let own = quat::mul(
                    facing.conjugate(),
                    eye.axes.frame_in(parent * pose[*joint].matrix()),
                );
                let wanted = quat::mul(facing, over_clips_eye(rotation, own, gaze.influence));
                eye.axes.turn(&mut pose[*joint], parent, wanted);
            }
        }
        self.face(gaze)
    }

    /// Whether each eye does more than take the shortest arc to its direction.
    #[inline]
    pub(super) fn bends_eyes(&self, gaze: &GazePose) -> bool {
        self.bone_maps.is_some() || gaze.eye.roll != Angle::ZERO
    }

    pub(super) fn eye_rotations(&self, gaze: &GazePose) -> [Quat; 2] {
        let Some(maps) = self.bone_maps else { return gaze.eye_rotations() };
        let (yaw, pitch) =
            (gaze.eye.yaw, maps.up.map(gaze.eye.pitch) - maps.down.map(-gaze.eye.pitch));
        [maps.outer.map(yaw) - maps.inner.map(-yaw), maps.inner.map(yaw) - maps.outer.map(-yaw)]
            .map(|yaw| Orientation::degrees(yaw, pitch, 0.0).rotation())
    }

    /// Shares out a turn of the head, reports each turned joint, and returns the head's matrix.
    fn turn_chain(
        &self,
        (turn, gaze): (Quat, &GazePose),
        animated: impl Fn(usize) -> JointPose,
        mut report: impl FnMut(usize, JointPose),
    ) -> Mat4 {
        let size = quat::angle_between(Quat::IDENTITY, turn).to_degrees();
        let (axis, mut so_far) = (turn.xyz() * turn.w.signum(), 0.0);
        let mut share = Columns::<_, 1>::splat(Share::new(size as f32, gaze.spine_pull));
        self.share_out(&mut share);
        let mut links =
            self.chain.iter().map(|it| (it, share.get(0).of(it.link.part()))).peekable();
        let (mut plain, mut turned) = (self.placement, self.placement);
        for (step, joint) in self.path.iter().enumerate() {
            let mut pose = animated(*joint);
            plain *= pose.matrix();
            if let Some((link, angle)) =
                links.next_if(|(link, _)| link.step == step).filter(|(_, angle)| *angle > 0.0)
            {
                so_far += f64::from(angle);
                link.axes.turn(
                    &mut pose,
                    turned,
                    quat::mul(quat::about(axis, Angle::degrees(so_far)), link.axes.frame_in(plain)),
                );
                report(*joint, pose);
            }
            turned *= pose.matrix();
        }
        turned
    }
}
