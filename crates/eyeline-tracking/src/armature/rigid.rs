//! The common case, several times as fast: where no joint stretches or mirrors, rotations compose
//! as quaternions, and the joints of a chain all turn about one axis.
//!
//! It is written for `N` characters side by side, under the rules in [`eyeline_math::lanes`]. A lone
//! character is the case of `N` being 1.

use eyeline_math::lanes::{Columns, Lane};
use eyeline_math::{Quat, Vec3, quat, trig};

use super::Armature;
use super::sharing::Share;
use crate::pose::{expected_turn, eye_arcs, over_clips_eye};
use crate::{GazePose, JointPose, Posture};

const LONGEST_CHAIN: usize = 8;

/// The same thing of each of up to `N` items.
#[inline(always)]
fn gather<I, T: Lane, const N: usize>(items: &[I], of: impl Fn(&I) -> T) -> Columns<T, N> {
    let mut columns = Columns::default();
    for (lane, item) in items.iter().take(N).enumerate() {
        columns.put(lane, of(item));
    }
    columns
}

/// The same thing of one joint of each character. One with no joints is passed over.
#[inline(always)]
fn of_joint<T: Lane, const N: usize>(
    poses: &[impl AsRef<[JointPose]>],
    joint: usize,
    of: impl Fn(&JointPose) -> T,
) -> Columns<T, N> {
    let mut columns = Columns::default();
    for (lane, pose) in poses.iter().take(N).enumerate() {
        if let Some(joint) = pose.as_ref().get(joint) {
            columns.put(lane, of(joint));
        }
    }
    columns
}

/// Sets the rotation of one joint of each character, where the columns say that it is turned.
#[inline(always)]
fn set_joint<const N: usize>(
    poses: &mut [&mut [JointPose]],
    joint: usize,
    turned: &Columns<(bool, Quat), N>,
) {
    for (lane, pose) in poses.iter_mut().take(N).enumerate() {
        if let (Some(joint), (true, rotation)) = (pose.get_mut(joint), turned.get(lane)) {
            joint.rotation = rotation;
        }
    }
}

/// A turn of up to 180 degrees about a unit axis.
#[inline(always)]
fn about(axis: Vec3, degrees: f32) -> Quat {
    let quarters = degrees * (1.0 / 180.0);
    quat::from_parts(axis * trig::sin_quarters(quarters), trig::sin_quarters(1.0 - quarters))
}

/// The axis of a turn, and its degrees.
#[inline(always)]
fn axis_and_size(turn: Quat) -> (Vec3, f32) {
    let (axis, sine) = (turn.xyz(), turn.xyz().length());
    if sine < 1e-12 {
        return (Vec3::Y, 0.0);
    }
    (axis * (1.0 / sine).copysign(turn.w), 2.0 * trig::atan2(sine, turn.w.abs()))
}

impl Armature {
    #[inline]
    fn are_even(pose: &[JointPose], joints: &[usize]) -> bool {
        let is_even =
            |scale: Vec3| (scale.x - scale.y).abs() + (scale.x - scale.z).abs() < 1e-4 * scale.x;
        joints.iter().all(|joint| is_even(pose[*joint].scale))
    }

    /// Whether `pose` has every joint, and is rigid up to the head.
    #[inline]
    pub(super) fn is_rigid(&self, pose: &[JointPose]) -> bool {
        pose.len() >= self.joint_count
            && (1..=LONGEST_CHAIN).contains(&self.chain.len())
            && Self::are_even(pose, &self.path)
    }

    /// The same from there to the eyes.
    #[inline]
    pub(super) fn has_rigid_eyes(&self, pose: &[JointPose]) -> bool {
        self.eyes.iter().flatten().all(|eye| Self::are_even(pose, &eye.path))
    }

    #[inline(always)]
    pub(super) fn rigid_postures<const N: usize>(
        &self,
        animated: &[impl AsRef<[JointPose]>],
        last: &[GazePose],
    ) -> Columns<Posture, N> {
        // The way to the first joint of the chain, then from each to the next, and on to the eyes.
        let (mut legs, mut leg) = ([Columns::<Vec3, N>::default(); LONGEST_CHAIN + 1], 0);
        let (mut placed, mut torsos) =
            (Columns::<_, N>::splat(self.standing), Columns::<_, N>::splat(Quat::IDENTITY));
        for (step, joint) in self.path.iter().enumerate() {
            let joints =
                of_joint::<_, N>(animated, *joint, |it| (it.translation, it.rotation, it.scale.x));
            let way = &mut legs[leg];
            for lane in 0..N {
                let ((rotation, scale), (offset, turn, size)) =
                    (placed.get(lane), joints.get(lane));
                way.put(lane, way.get(lane) + quat::rotate(rotation, offset * scale));
                placed.put(lane, (quat::mul(rotation, turn), scale * size));
            }
            leg += usize::from(self.chain[leg].step == step);
            if let Some((_, axes)) = self.torso.filter(|torso| torso.0 == step) {
                for lane in 0..N {
                    torsos.put(lane, quat::mul(placed.get(lane).0, axes.frame));
                }
            }
        }

        let looks =
            gather::<_, _, N>(last, |it| ((it.turn, it.head, it.steadiness), it.spine_pull));
        let (mut postures, mut axes, mut shares) =
            <(Columns<_, N>, Columns<_, N>, Columns<_, N>)>::default();
        let (facing, origin) = (self.chain[leg - 1].axes.frame, self.placement.w_axis.truncate());
        let (first_leg, mut last_leg) = (legs[0], Columns::default());
        for lane in 0..N {
            let ((rotation, scale), (look, spine_pull)) = (placed.get(lane), looks.get(lane));
            let head = quat::mul(rotation, facing);
            let (axis, size) = axis_and_size(expected_turn(look, head));
            last_leg.put(lane, quat::rotate(rotation, self.eye_point * scale));
            postures.put(lane, Posture::new(origin + first_leg.get(lane), torsos.get(lane), head));
            axes.put(lane, axis);
            shares.put(lane, Share::new(size, spine_pull));
        }
        legs[leg] = last_leg;
        self.share_out(&mut shares);

        let mut so_far = Columns::<f32, N>::default();
        for (joint, way) in self.chain.iter().zip(&legs[1..]) {
            let link = joint.link.part();
            for lane in 0..N {
                let (degrees, posture) =
                    (so_far.get(lane) + shares.get(lane).of(link), postures.get(lane));
                let eyes =
                    posture.eyes + quat::rotate(about(axes.get(lane), degrees), way.get(lane));
                so_far.put(lane, degrees);
                postures.put(lane, Posture { eyes, ..posture });
            }
        }
        postures
    }

    #[inline(always)]
    pub(super) fn turn_rigid_chains<const N: usize>(
        &self,
        gazes: &[GazePose],
        poses: &mut [&mut [JointPose]],
    ) {
        let looks = gather::<_, _, N>(gazes, |it| (it.turn, it.spine_pull));
        // The axis, in the space of each joint's parent in turn.
        let (mut axes, mut shares) = <(Columns<_, N>, Columns<_, N>)>::default();
        for lane in 0..N {
            let (turn, spine_pull) = looks.get(lane);
            let (axis, size) = axis_and_size(turn);
            axes.put(lane, quat::unrotate(self.standing.0, axis));
            shares.put(lane, Share::new(size, spine_pull));
        }
        self.share_out(&mut shares);

        let mut chain = self.chain.iter().peekable();
        for (step, joint) in self.path.iter().enumerate() {
            let rotations = of_joint::<_, N>(poses, *joint, |it| it.rotation);
            if let Some(link) = chain.next_if(|it| it.step == step).map(|it| it.link.part()) {
                let mut turned = Columns::<_, N>::default();
                for lane in 0..N {
                    let degrees = shares.get(lane).of(link);
                    let rotation = quat::mul(about(axes.get(lane), degrees), rotations.get(lane));
                    turned.put(lane, (degrees > 0.0, rotation));
                }
                set_joint(poses, *joint, &turned);
            }
            for lane in 0..N {
                axes.put(lane, quat::unrotate(rotations.get(lane), axes.get(lane)));
            }
        }
    }

    #[inline(always)]
    pub(super) fn turn_rigid_eyes<const N: usize>(
        &self,
        gazes: &[GazePose],
        poses: &mut [&mut [JointPose]],
    ) {
        let Some((eyes, head)) = self.eyes.as_ref().zip(self.chain.last()) else { return };
        let looks = gather::<_, _, N>(gazes, |it| (it.eye, it.convergence));
        let influences = gather::<_, _, N>(gazes, |it| (it.influence, it.turns_eyes()));
        let mut wanted = [Columns::<Quat, N>::default(); 2];
        for lane in 0..N {
            let (eye, convergence) = looks.get(lane);
            let [left, right] = eye_arcs(eye, convergence);
            wanted[0].put(lane, left);
            wanted[1].put(lane, right);
        }
        for (lane, gaze) in gazes.iter().enumerate().filter(|(_, it)| self.bends_eyes(it)) {
            wanted
                .iter_mut()
                .zip(self.eye_rotations(gaze))
                .for_each(|(side, it)| side.put(lane, it));
        }

        for (eye, wanted) in eyes.iter().zip(&wanted) {
            let Some((joint, between)) = eye.path.split_last() else { continue };
            let (mut facings, frame) = (Columns::<_, N>::splat(head.axes.frame), eye.axes.frame);
            for joint in between {
                let rotations = of_joint::<_, N>(poses, *joint, |it| it.rotation);
                for lane in 0..N {
                    facings.put(
                        lane,
                        quat::mul(quat::inverse(rotations.get(lane)), facings.get(lane)),
                    );
                }
            }
            let (rotations, mut turned) =
                (of_joint::<_, N>(poses, *joint, |it| it.rotation), Columns::<_, N>::default());
            for lane in 0..N {
                let (facing, (influence, turns)) = (facings.get(lane), influences.get(lane));
                let own = quat::mul(quat::inverse(facing), quat::mul(rotations.get(lane), frame));
                let wanted = over_clips_eye(wanted.get(lane), own, influence);
                turned
                    .put(lane, (turns, quat::mul(facing, quat::mul(wanted, quat::inverse(frame)))));
            }
            set_joint(poses, *joint, &turned);
        }
    }
}
