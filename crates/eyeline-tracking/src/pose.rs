//! Laying a look over the animated pose.

use eyeline_math::glam::{DVec2, DVec3};
use eyeline_math::lanes::{All, Cases};
use eyeline_math::{Angle, Orientation, Quat, Vec3, lane, quat, trig};

use crate::body::{Body, angles_of, bearing_of, level, yaw_pitch};
use crate::conduct::SavedBodyTurn;
use crate::range::Inward;
use crate::resolved::ResolvedSettings;
use crate::{BodyTurn, GazeSettings, Range, Style};

/// The result of a gaze update: the animated pose with the look laid over it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct GazePose {
    /// The point between the eyes, in the world.
    pub position: Vec3,
    /// The unit vector along which the eyes look, in the world.
    pub direction: Vec3,
    /// The character's root rotation: as given, and turned if its `body` turns the root.
    pub root: Quat,
    /// The turn of the whole body, for a character with a `body`.
    pub body: BodyTurn,
    /// The head relative to the root, in place of the posture's.
    pub head: Quat,
    /// The same as yaw, pitch and roll.
    pub head_angles: Orientation,
    /// The direction midway between the eyes, relative to the head. Its roll is only the eyes' offset.
    pub eye: Orientation,
    /// How far the look has turned the spine, on top of the animation.
    pub spine: Orientation,
    /// How far it has turned the neck, on top of that and the animation.
    pub neck: Orientation,
    /// From 0, open, to 1, shut.
    pub blink: f32,
    /// The id of what it attends to.
    pub attending: Option<u64>,
    /// Where that is.
    pub target: Option<Vec3>,
    /// It is looking at a face that looks back.
    pub eye_contact: bool,
    /// Eye contact began or ended in this update.
    pub eye_contact_changed: bool,
    /// The head is at the edge of its range.
    pub head_at_limit: bool,
    /// The eyes are at the edge of theirs.
    pub eyes_at_limit: bool,
    /// Half the eye separation over the distance at which the eyes meet.
    pub(crate) convergence: f32,
    /// From the animation's head to this one.
    pub(crate) turn: Quat,
    /// How far the look has taken over from the animation, and how far it cancels it, from 0 to 1.
    pub(crate) influence: f32,
    pub(crate) steadiness: f32,
    /// For a character whose shoulders join a turn, the factor on the shares of its spine's joints.
    pub(crate) spine_pull: Option<f32>,
}

/// Where a style has brought head and eyes, before the weight is applied.
pub(crate) struct Look {
    pub facing: HeadOnTorso,
    /// In the head.
    pub eye: DVec2,
    /// How far it has taken over from the animation, from 0 to 1.
    pub engagement: f64,
    /// One over the distance at which the eyes meet.
    pub nearness: f64,
    pub blink: f64,
}

/// The head on the torso.
#[derive(Clone, Copy, Debug)]
pub(crate) struct HeadOnTorso {
    pub angles: Orientation,
    pub rotation: Quat,
}

/// How the head meets the edge of its range.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Edge {
    /// It stops there, as in `Smooth`.
    Hard,
    /// It slows toward it, as a person's does.
    Soft,
}

impl HeadOnTorso {
    /// The head once the look's `turn`, a yaw, pitch and roll, is added to the animation's, and the
    /// limits are applied.
    #[inline(always)]
    pub fn new(
        settings: &GazeSettings,
        body: &Body,
        turn: DVec3,
        engagement: f64,
        edge: Edge,
        cases: &mut impl Cases,
    ) -> Self {
        let (kept, offset) = (1.0 - settings.steady * engagement, settings.head.offset);
        let wanted = turn.truncate()
            + (yaw_pitch(body.clip) * kept + yaw_pitch(offset) * engagement)
            + body.gesture;
        let mut range = settings.head_range;
        range.left += Angle::degrees(body.twist);
        range.right += Angle::degrees(body.twist);
        let limited = match edge {
            Edge::Hard => range.clamp(wanted, 1.0),
            Edge::Soft => range.ease_inside(wanted, Inward::Shortest, cases),
        };
        // The limits bind the look, so an animation that goes beyond them plays in full at rest.
        let angles = if limited == wanted || body.clip == Orientation::ZERO {
            limited
        } else {
            wanted + (limited - wanted) * engagement
        };
        let roll = body.clip.roll * kept + offset.roll * engagement + Angle::degrees(turn.z);
        let angles = Orientation { roll, ..level(angles) };
        Self { angles, rotation: angles.rotation() }
    }

    /// The inverse of [`new`](Self::new), by which one style takes over from another with no step.
    pub fn turn(&self, settings: &GazeSettings, body: &Body, engagement: f64, edge: Edge) -> DVec3 {
        let all = |angles: Orientation| yaw_pitch(angles).extend(angles.roll.to_degrees());
        let kept = 1.0 - settings.steady * engagement;
        let wanted = match edge {
            Edge::Hard => all(self.angles),
            Edge::Soft => settings
                .head_range
                .before_easing(yaw_pitch(self.angles), Inward::Shortest)
                .extend(self.angles.roll.to_degrees()),
        };
        let first = wanted - (all(body.clip) * kept + all(settings.head.offset) * engagement);
        // That is exact unless the limits bind only in part, over a clip. There the head answers
        // weakly across the edge and fully along it, which calls for Newton's method.
        let miss = |turn: DVec2| {
            let head = Self::new(settings, body, turn.extend(first.z), engagement, edge, &mut All);
            yaw_pitch(self.angles) - yaw_pitch(head.angles)
        };
        let (mut turn, mut stride) = (first.truncate(), 1.0);
        for _ in 0..64 {
            let left = miss(turn);
            if left.length() < 1e-9 {
                break;
            }
            let [yaw, pitch] = DVec2::AXES.map(|axis| (left - miss(turn + axis * 1e-4)) / 1e-4);
            let way = DVec2::new(left.perp_dot(pitch), yaw.perp_dot(left));
            let tried =
                turn + (way / yaw.perp_dot(pitch).max(1e-6)).clamp_length_max(10.0) * stride;
            let helps = miss(tried).length() < left.length();
            (turn, stride) = if helps { (tried, 1.0) } else { (turn, stride / 2.0) };
        }
        turn.extend(first.z)
    }

    /// The eye angles, before any limit, that look along a bearing on the torso.
    #[inline(always)]
    pub fn eye_toward(
        &self,
        settings: &GazeSettings,
        bearing: DVec2,
        engagement: f64,
        cases: &mut impl Cases,
    ) -> DVec2 {
        // Unwrapped through the front, so the eyes lead the way that the head has to go.
        let rough = level(bearing - yaw_pitch(self.angles));
        yaw_pitch(rough.facing_in(quat::unrotate(self.rotation, level(bearing).forward()), cases))
            + yaw_pitch(settings.eyes.offset) * engagement
    }

    /// The same for a direction on the torso. These angles never jump, however the direction moves.
    #[inline(always)]
    pub fn eye_along(&self, settings: &GazeSettings, direction: Vec3, engagement: f64) -> DVec2 {
        let angles = bearing_of(quat::unrotate(self.rotation, direction));
        without_flips(angles, &settings.eye_range) + yaw_pitch(settings.eyes.offset) * engagement
    }

    /// The inverse of [`eye_along`](Self::eye_along).
    pub fn direction_of(&self, settings: &GazeSettings, eye: DVec2, engagement: f64) -> Vec3 {
        let angles = eye - yaw_pitch(settings.eyes.offset) * engagement;
        quat::rotate(self.rotation, level(angles).forward())
    }
}

/// Beyond this yaw or pitch, a direction is so far out of the eyes' reach that they give up on it.
const HOPELESS: DVec2 = DVec2::new(125.0, 65.0);

/// A direction's yaw flips straight behind the head, and straight above or below it. This fades the
/// yaw out toward those places.
#[inline(always)]
fn without_flips(angles: DVec2, range: &Range) -> DVec2 {
    if angles.abs().cmple(HOPELESS).all() {
        return angles;
    }
    let (edge, ends) = (range.saturation(angles), DVec2::new(180.0, 90.0));
    let room = ends - HOPELESS.max(edge);
    let fade = ((ends - angles.abs()) / room).min(DVec2::ONE);
    let fade = DVec2::select(room.cmpgt(DVec2::ZERO), fade, DVec2::ONE);
    DVec2::new(angles.clamp(-edge, edge).x * fade.x * fade.y, angles.y)
}

/// The factor on the spine's share when the shoulders join a turn to the side. They stay put for
/// the first few degrees, and so start after the head. Then they take half of what is added.
#[inline(always)]
fn with_shoulders(turn: DVec2, usual: f64) -> f64 {
    let squared = turn.length_squared();
    let joined = 2.0 * (1.0 - 15.0 / (squared + 15.0 * 15.0).sqrt());
    usual + (joined - usual) * turn.x * turn.x / squared.max(1e-12)
}

impl GazePose {
    /// The eye separation is given apart, so that characters of different sizes can share lanes.
    #[inline(always)]
    pub(crate) fn new(
        ResolvedSettings { settings, rig, .. }: &ResolvedSettings,
        eye_separation: f32,
        body: &Body,
        look: &Look,
        cases: &mut impl Cases,
    ) -> Self {
        let weight = settings.weight;
        let (on_torso, rotation) = if weight == 1.0 {
            (look.facing.angles, look.facing.rotation.to_array())
        } else {
            let angles = body.clip.lerp(look.facing.angles, weight);
            (angles, angles.rotation().to_array())
        };
        let is_turned = on_torso != body.clip;
        let turned = quat::mul(body.posture.torso, Quat::from_array(rotation));
        let head = quat::choose(is_turned, turned, body.posture.head);
        let eye = Orientation {
            roll: settings.eyes.offset.roll * look.engagement * weight,
            ..level(look.eye * weight)
        };
        let turn = yaw_pitch(on_torso) - yaw_pitch(body.clip);
        let usual = (turn.length() * (1.0 / 70.0)).min(1.0);
        let has_shoulders = settings.style == Style::Lifelike || settings.body.is_some();
        let joined = if has_shoulders { Some(with_shoulders(turn, usual)) } else { None };
        let spine = turn * (rig.spine_share * joined.unwrap_or(usual)).min(1.0);
        Self {
            position: body.eyes,
            direction: quat::rotate(quat::mul(body.root.rotation, head), eye.forward()),
            root: body.root.rotation,
            head,
            // Taken as they are where possible: through a quaternion they could round past a limit.
            head_angles: if quat::are_same(body.posture.torso, Quat::IDENTITY) {
                on_torso
            } else {
                angles_of(head, cases)
            },
            eye,
            spine: level(spine),
            neck: level((turn - spine) * rig.neck_share),
            blink: (look.blink * weight) as f32,
            head_at_limit: weight > 0.0
                && look.engagement > 0.5
                && settings.head_range.is_reached(yaw_pitch(look.facing.angles)),
            eyes_at_limit: weight > 0.0 && settings.eye_range.is_reached(look.eye),
            convergence: (look.nearness * weight) as f32 * eye_separation / 2.0,
            turn: quat::choose(
                is_turned,
                quat::mul(head, quat::inverse(body.posture.head)),
                Quat::IDENTITY,
            ),
            influence: (look.engagement * weight) as f32,
            steadiness: (look.engagement * weight * settings.steady) as f32,
            // An armature weighs its joints against each other, and a spine starts from a quarter.
            spine_pull: joined.map(|factor| (3.0 * factor / (4.0 - factor)) as f32),
            ..Self::default()
        }
    }

    /// The left and the right eye relative to the head. Each takes the shortest arc from rest, as
    /// Listing's law has it.
    #[must_use]
    #[inline]
    pub fn eye_rotations(&self) -> [Quat; 2] {
        let arcs = eye_arcs(self.eye, self.convergence);
        if self.eye.roll == Angle::ZERO {
            return arcs;
        }
        arcs.map(|arc| quat::mul(arc, quat::about(Vec3::Z, self.eye.roll)))
    }

    /// The angle between the two eyes' lines of sight.
    #[must_use]
    pub fn vergence(&self) -> Angle {
        let [left, right] = eye_directions(self.eye, self.convergence);
        Angle::degrees(trig::atan2(left.cross(right).length(), left.dot(right)).into())
    }

    /// Clears what began or ended in its update, so that a pose that is held tells of that only once.
    #[inline]
    pub(crate) fn forget_news(&mut self) {
        (self.eye_contact_changed, self.body.began, self.body.ended) = (false, false, false);
    }

    /// Whether it has any say in where the eyes point.
    #[inline]
    pub(crate) fn turns_eyes(&self) -> bool {
        self.influence > 0.0 || self.eye != Orientation::ZERO
    }

    /// How far the upper lids are lowered: 0 when looking ahead, 1 when shut, and negative when
    /// looking up. They follow the eyes' pitch, and blink.
    #[must_use]
    pub fn lid(&self) -> f32 {
        // A lid turns about as far as the eye does, and is shut some 55 degrees down.
        let following = (-self.eye.pitch.to_degrees() / 55.0).clamp(-0.5, 0.85) as f32;
        following + (1.0 - following) * self.blink
    }

    /// The angle between the gaze and what it attends to.
    #[must_use]
    pub fn error(&self) -> Option<Angle> {
        self.target.map(|target| Angle::between(self.direction, target - self.position))
    }
}

/// The left and the right eye's line of sight in the head, not of unit length.
#[inline(always)]
fn eye_directions(eye: Orientation, convergence: f32) -> [Vec3; 2] {
    let (middle, inward) = (eye.forward(), Vec3::X * convergence);
    [middle + inward, middle - inward]
}

/// The shortest arcs from rest to those.
#[inline(always)]
pub(crate) fn eye_arcs(eye: Orientation, convergence: f32) -> [Quat; 2] {
    #[inline(always)]
    fn arc(Vec3 { x, y, z }: Vec3) -> Quat {
        quat::normalize(Quat::from_xyzw(y, -x, 0.0, (x * x + y * y + z * z).sqrt() - z))
    }
    let [left, right] = eye_directions(eye, convergence);
    [arc(left), arc(right)]
}

/// The turn that a look, given by those three fields of its pose, would give a head that is now `animated` so.
#[inline(always)]
pub(crate) fn expected_turn((turn, head, steadiness): (Quat, Quat, f32), animated: Quat) -> Quat {
    let steadied = quat::slerp(quat::mul(turn, animated), head, steadiness);
    quat::choose(steadiness == 0.0, turn, quat::mul(steadied, quat::inverse(animated)))
}

/// An eye's `rotation`, with the clip's `own` giving way as the look's `influence` grows.
#[inline(always)]
pub(crate) fn over_clips_eye(rotation: Quat, own: Quat, influence: f32) -> Quat {
    let mixed = quat::mul(rotation, quat::slerp(own, Quat::IDENTITY, influence));
    quat::choose(influence >= 1.0, rotation, mixed)
}

lane!(struct for HeadOnTorso { angles: Orientation, rotation: Quat });
lane!(struct for GazePose {
    position: Vec3, direction: Vec3, root: Quat, head: Quat, head_angles: Orientation,
    eye: Orientation, spine: Orientation, neck: Orientation, blink: f32, eye_contact: bool, head_at_limit: bool,
    eyes_at_limit: bool, convergence: f32, turn: Quat, influence: f32, steadiness: f32,
    spine_pull: Option<f32>,
} ..Self::default());

eyeline_math::saved! {
    stored struct SavedGazePose("GazePose") for GazePose {
        position: Vec3,
        direction: Vec3,
        root: Quat,
        head: Quat,
        head_angles: Orientation,
        eye: Orientation,
        spine: Orientation,
        neck: Orientation,
        blink: f32,
        attending: Option<u64>,
        target: Option<Vec3>,
        eye_contact: bool,
        eye_contact_changed: bool,
        head_at_limit: bool,
        eyes_at_limit: bool,
        convergence: f32,
        turn: Quat,
        influence: f32,
        steadiness: f32,
        #[optional]
        body: SavedBodyTurn,
        #[optional]
        spine_pull: Option<f32>,
    }

    struct SavedHeadOnTorso("Facing") for HeadOnTorso {
        angles: Orientation,
        rotation: Quat,
    }
}
