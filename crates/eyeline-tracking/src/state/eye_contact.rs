//! When a look at a face counts as eye contact.

use eyeline_math::{Pose, Vec3, quat, trig};

use crate::GazePose;

/// A face looks back while it points within this many degrees of the character.
const FACING_BACK: f32 = 35.0;
/// The gaze is on a face within this many metres of its eyes, or within `LEAST_FACE` degrees.
const FACE_RADIUS: f32 = 0.12;
const LEAST_FACE: f32 = 3.0;

/// Whether the gaze is on a face that looks back. Eyes that `have_met` are given some slack.
#[inline(always)]
pub(super) fn meets(gaze: &GazePose, face: Pose, have_met: bool) -> bool {
    let (sight, slack) = (face.position - gaze.position, if have_met { 1.25 } else { 1.0 });
    let size = trig::atan2(FACE_RADIUS, sight.length()).max(LEAST_FACE);
    degrees_between(quat::rotate(face.rotation, Vec3::Z), sight) < FACING_BACK * slack
        && degrees_between(gaze.direction, sight) < size * slack
}

#[inline(always)]
fn degrees_between(a: Vec3, b: Vec3) -> f32 {
    trig::atan2(a.cross(b).length(), a.dot(b))
}
