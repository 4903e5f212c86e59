//! Reading and turning the joints of several characters that share an armature, side by side.

use std::marker::PhantomData;

use eyeline_math::lanes::{self, Columns, Kernel, LANES};

use super::Armature;
use crate::{GazePose, JointPose, Posture};

struct Reading<'a>(PhantomData<&'a ()>);

impl<'a> Kernel for Reading<'a> {
    type Shared = Armature;
    type Input = (&'a [&'a [JointPose]], &'a [GazePose]);
    type Output = Columns<Posture>;

    #[inline(always)]
    fn run(armature: &Armature, (animated, last): &Self::Input, postures: &mut Self::Output) {
        *postures = armature.rigid_postures(animated, last);
    }
}

struct Turning<'a>(PhantomData<&'a ()>);

impl<'a> Kernel for Turning<'a> {
    type Shared = Armature;
    type Input = [GazePose];
    type Output = [&'a mut [JointPose]];

    #[inline(always)]
    fn run(armature: &Armature, gazes: &[GazePose], poses: &mut Self::Output) {
        armature.turn_rigid_chains::<LANES>(gazes, poses);
        armature.turn_rigid_eyes::<LANES>(gazes, poses);
    }
}

impl Armature {
    /// For up to [`LANES`] characters: reads each one's [`posture`](Self::posture), has `update` make
    /// new `gazes` from those, and [applies](Self::apply) them.
    pub(crate) fn look_together(
        &self,
        poses: &mut [&mut [JointPose]],
        gazes: &mut [GazePose],
        update: impl FnOnce(&[Posture], &mut [GazePose]),
    ) {
        // A character that is not rigid has no joints in the lanes, and is done alone.
        let mut rigid: [&mut [JointPose]; LANES] = Default::default();
        for (pose, rigid) in poses.iter_mut().zip(&mut rigid) {
            if self.is_rigid(pose) && self.has_rigid_eyes(pose) {
                std::mem::swap(pose, rigid);
            }
        }
        let (mut read, mut postures) = (Columns::default(), [Posture::default(); LANES]);
        let has_any = rigid.iter().any(|pose| !pose.is_empty());
        if has_any {
            lanes::run::<Reading<'_>>(self, &(&rigid.each_ref().map(|it| &**it), gazes), &mut read);
        }
        for (lane, (pose, last)) in poses.iter().zip(&*gazes).enumerate().take(LANES) {
            postures[lane] =
                if rigid[lane].is_empty() { self.posture(pose, last) } else { read.get(lane) };
        }
        update(&postures, gazes);
        if has_any {
            lanes::run::<Turning<'_>>(self, gazes, &mut rigid);
        }
        for (pose, gaze) in poses.iter_mut().zip(&*gazes).filter(|(pose, _)| !pose.is_empty()) {
            self.apply(gaze, pose);
        }
    }
}
