//! The look-at that games usually write with glam, which gaze is timed against.

use eyeline_math::{Quat, Vec3};

use crate::people::{Joints, Moment};

/// A head and the point between its eyes, each eased toward the target.
#[derive(Clone, Copy, Default)]
pub struct LookAt {
    head: Quat,
    eye: Quat,
}

/// The shares of the way that head and eyes go in a frame of `dt` seconds.
pub fn shares(dt: f32) -> [f32; 2] {
    [0.12, 0.04].map(|half_life| 1.0 - (-dt / half_life).exp2())
}

/// Is it in range, and then a slerp toward it.
fn ease(rotation: Quat, sight: Vec3, range: f32, share: f32) -> Quat {
    let direction = sight.normalize();
    let in_range = direction.dot(Vec3::NEG_Z).acos() < range;
    let goal =
        if in_range { Quat::from_rotation_arc(Vec3::NEG_Z, direction) } else { Quat::IDENTITY };
    rotation.slerp(goal, share)
}

impl LookAt {
    /// Looks along `sight`, which is relative to the animated head.
    fn toward(&mut self, sight: Vec3, shares: [f32; 2]) {
        self.head = ease(self.head, sight, 1.2, shares[0]);
        self.eye = ease(self.eye, self.head.conjugate() * sight, 0.8, shares[1]);
    }

    /// Returns the head on the root, and the eyes in the head.
    pub fn update(&mut self, now: &Moment<'_>, shares: [f32; 2]) -> [Quat; 2] {
        let target = now.root.rotation.conjugate() * (now.target.position - now.root.position);
        self.toward(now.posture.head.conjugate() * (target - now.posture.eyes), shares);
        [now.posture.head * self.head, self.eye]
    }

    /// Turns the four joints from the spine to the head, and aims each eye, in the animated `joints`.
    pub fn update_rigged(&mut self, now: &Moment<'_>, shares: [f32; 2], joints: &mut Joints) {
        // The model faces +Z.
        let about = Quat::from_xyzw(0.0, 1.0, 0.0, 0.0);
        let target = now.root.rotation.conjugate() * (now.target.position - now.root.position);
        let (mut position, mut rotations) = (Vec3::ZERO, [about; 6]);
        for (index, joint) in joints[..5].iter().enumerate() {
            position += rotations[index] * joint.translation;
            rotations[index + 1] = rotations[index] * joint.rotation;
        }
        let facing = rotations[5] * about.conjugate();
        let eyes = position + rotations[5] * joints[5].translation.midpoint(joints[6].translation);
        let sight = facing.conjugate() * (target - eyes);
        self.toward(sight, shares);

        let turn = facing * self.head * facing.conjugate();
        for (index, share) in [(1, 0.1), (2, 0.15), (3, 0.375), (4, 0.375)] {
            let (parent, part) = (rotations[index], Quat::IDENTITY.slerp(turn, share));
            joints[index].rotation = parent.conjugate() * part * parent * joints[index].rotation;
        }
        let point = self.eye * Vec3::NEG_Z * sight.length();
        for eye in &mut joints[5..7] {
            let direction = (point + Vec3::X * eye.translation.x).normalize();
            eye.rotation = Quat::from_rotation_arc(Vec3::Z, about * direction);
        }
    }
}
