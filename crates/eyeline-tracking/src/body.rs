use eyeline_math::glam::DVec2;
use eyeline_math::lanes::{Cases, Common};
use eyeline_math::saved::check;
use eyeline_math::{Basis, Orientation, Pose, Quat, Vec3, lane, quat, settings};
use serde::Serialize;

use crate::Range;

settings! {
    /// A character's build. The default is an adult.
    #[derive(Copy)]
    pub struct Rig {
        /// The distance between the eyes.
        eye_separation: f32 = 0.063, with_eye_separation(f32) [non_negative] in "m";
        /// Whether the model's eyes can turn. If not, the head does all the aiming.
        moves_eyes: bool = true, with_moves_eyes;
        /// How far the model can show its eyes turning, if that is less than the gaze's `eye_range`. The
        /// head aims the rest of the way.
        eye_range: Option<Range> = None, with_eye_range;
        /// The spine's part of a head turn of 70 degrees. It takes less of a smaller one.
        spine_share: f64 = 0.25, with_spine_share [within(0.0, 1.0)] in "ratio";
        /// The neck's part of what the spine leaves.
        neck_share: f64 = 0.5, with_neck_share [within(0.0, 1.0)] in "ratio";
    }
}

/// What the animation alone does this frame, relative to the character's root.
///
/// Rotations are from facing forward (-Z, with +Y up), whatever the axes of the bones. The default
/// is an adult standing still with eyes 1.6 m up.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Posture {
    /// The point between the eyes.
    pub eyes: Vec3,
    /// How the torso is turned.
    pub torso: Quat,
    /// How the head is turned.
    pub head: Quat,
}

eyeline_math::readable_struct!(Posture("Posture"), skips unknown: true, {
    eyes, torso, head,
});

impl Default for Posture {
    fn default() -> Self {
        Self::new([0.0, 1.6, 0.0], Quat::IDENTITY, Quat::IDENTITY)
    }
}

impl Posture {
    /// From the point between the eyes and the turns of torso and head.
    #[must_use]
    #[inline]
    pub fn new(eyes: impl Into<Vec3>, torso: Quat, head: Quat) -> Self {
        Self { eyes: eyes.into(), torso, head }
    }

    /// A `fraction` of the way to `other`; exactly `other` from 1 on.
    #[must_use]
    #[inline(always)]
    pub fn lerp(&self, other: &Self, fraction: f32) -> Self {
        let head =
            Pose::new(self.eyes, self.head).lerp(Pose::new(other.eyes, other.head), fraction);
        let torso =
            Pose::new(self.eyes, self.torso).lerp(Pose::new(other.eyes, other.torso), fraction);
        Self::new(head.position, torso.rotation, head.rotation)
    }

    /// Whether the position is finite and the rotations are unit quaternions.
    #[must_use]
    #[inline]
    pub fn is_valid(&self) -> bool {
        Pose::new(self.eyes, self.head).is_valid() && Pose::new(self.eyes, self.torso).is_valid()
    }
}

/// A root and a posture, as a game gives them.
pub(crate) type Stance = (Pose, Posture);

/// The animated character at one instant.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Body {
    pub root: Pose,
    pub posture: Posture,
    /// In the world.
    pub eyes: Vec3,
    pub torso: Quat,
    /// The animation's head on the torso.
    pub clip: Orientation,
    /// The part of the torso's own turn that counts as the animation's head motion.
    pub sway: DVec2,
    /// What a nod or a shake adds to the head.
    pub gesture: DVec2,
    /// The degrees that the head still reaches beyond its range, after standing up twisted.
    pub twist: f64,
}

/// Up to this many degrees a torso sways and takes the head along. Beyond, it is a stance, which a
/// look makes up for.
const SWAY: f64 = 10.0;

impl Body {
    #[inline(always)]
    pub fn new((root, posture): Stance, cases: &mut impl Cases) -> Self {
        let clip = if quat::are_same(posture.head, posture.torso) {
            Orientation::ZERO
        } else {
            angles_of(quat::mul(quat::inverse(posture.torso), posture.head), cases)
        };
        let sway = if quat::are_same(posture.torso, Quat::IDENTITY) {
            DVec2::ZERO
        } else {
            // What the clip's head does against the torso's turn cancels it at any size.
            let (torso, head) =
                (bearing_of(quat::rotate(posture.torso, Vec3::NEG_Z)), yaw_pitch(clip));
            torso.clamp((-head).min(DVec2::ZERO) - SWAY, (-head).max(DVec2::ZERO) + SWAY)
        };
        Self {
            sway,
            gesture: DVec2::ZERO,
            twist: 0.0,
            root,
            posture,
            eyes: root.to_world(posture.eyes),
            torso: quat::mul(root.rotation, posture.torso),
            clip,
        }
    }

    /// The degrees of yaw and pitch on the torso of a direction in the world.
    #[inline(always)]
    pub fn bearing(&self, direction: Vec3) -> DVec2 {
        bearing_of(quat::unrotate(self.torso, direction))
    }

    /// The inverse of [`bearing`](Self::bearing).
    pub fn direction(&self, bearing: DVec2) -> Vec3 {
        quat::rotate(self.torso, level(bearing).forward())
    }
}

/// The degrees of yaw and pitch of a direction.
#[inline(always)]
pub(crate) fn bearing_of(direction: Vec3) -> DVec2 {
    // The one rare case is a yaw more than half a turn from the first, which from 0 can't be.
    yaw_pitch(Orientation::ZERO.facing_in(direction, &mut Common::default()))
}

#[inline(always)]
pub(crate) fn angles_of(rotation: Quat, cases: &mut impl Cases) -> Orientation {
    Orientation::from_basis_in(Basis::from_rotation(rotation), Orientation::ZERO, cases)
}

#[inline(always)]
pub(crate) fn yaw_pitch(angles: Orientation) -> DVec2 {
    DVec2::new(angles.yaw.to_degrees(), angles.pitch.to_degrees())
}

#[inline(always)]
pub(crate) fn level(yaw_pitch: DVec2) -> Orientation {
    Orientation::degrees(yaw_pitch.x, yaw_pitch.y, 0.0)
}

lane!(struct for Posture { eyes: Vec3, torso: Quat, head: Quat });

eyeline_math::saved! {
    as they are {
        Posture => |it| check("eyes", it.eyes).and(check("torso", it.torso)).and(check("head", it.head));
    }
}
