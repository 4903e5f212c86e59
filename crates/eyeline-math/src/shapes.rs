use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::tree::Bounds;
use crate::{Contact, Pose, Scene, quat};

/// A box or a sphere: enough of a [`Scene`] for tests, the simulator and simple games.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Solid {
    pose: Pose,
    half_size: Vec3,
    rounding: f32,
}

/// A sweep this near to a surface has touched it.
pub(crate) const TOUCH: f32 = 1e-5;

impl Solid {
    /// A box between two opposite corners.
    #[must_use]
    pub fn cuboid(min: impl Into<Vec3>, max: impl Into<Vec3>) -> Self {
        let (min, max) = (min.into(), max.into());
        Self {
            pose: Pose::at((min + max) * 0.5),
            half_size: (max - min).abs() * 0.5,
            rounding: 0.0,
        }
    }

    /// A sphere.
    #[must_use]
    pub fn sphere(center: impl Into<Vec3>, radius: f32) -> Self {
        Self { pose: Pose::at(center), half_size: Vec3::ZERO, rounding: radius }
    }

    /// The same solid, placed in the frame of `parent`.
    #[must_use]
    pub fn carried_by(self, parent: Pose) -> Self {
        Self { pose: parent.carry(self.pose), ..self }
    }

    /// Its pose, half its size and its radius, for drawing it.
    #[must_use]
    pub fn shape(&self) -> (Pose, Vec3, f32) {
        (self.pose, self.half_size, self.rounding)
    }

    /// The signed distance from `point`, and the way out.
    #[must_use]
    pub fn contact(&self, point: Vec3) -> Contact {
        let Contact { distance, normal } = self.local_contact(self.pose.to_local(point));
        Contact { distance, normal: quat::rotate(self.pose.rotation, normal) }
    }

    /// The distance of [`contact`](Self::contact), without the work of finding the way out.
    #[doc(hidden)]
    #[must_use]
    pub fn distance(&self, point: Vec3) -> f32 {
        self.local_contact(self.pose.to_local(point)).distance
    }

    pub(crate) fn bounds(&self) -> Bounds {
        let reach = self.half_size + self.rounding.max(0.0);
        bounds_in(self.pose, -reach, reach)
    }

    #[inline(always)]
    fn local_contact(&self, point: Vec3) -> Contact {
        let beyond = point.abs() - self.half_size;
        let outside = Vec3::select(beyond.cmpgt(Vec3::ZERO), beyond, Vec3::ZERO);
        let (distance, normal) = match outside.try_normalize() {
            Some(normal) => (outside.length(), normal),
            None => (beyond.max_element(), Vec3::AXES[beyond.max_position()]),
        };
        Contact { distance: distance - self.rounding, normal: normal * point.signum() }
    }
}

impl Scene for Solid {
    fn sweep(&self, from: Vec3, to: Vec3, radius: f32) -> Option<f32> {
        let (direction, length) =
            quat::unrotate(self.pose.rotation, to - from).normalize_and_length();
        let from = self.pose.to_local(from);
        sweep_convex(direction, length, radius, |travelled| {
            self.local_contact(from + direction * travelled)
        })
    }

    fn nearest(&self, point: Vec3, reach: f32) -> Option<Contact> {
        Some(self.contact(point)).filter(|contact| contact.distance <= reach)
    }

    fn solids_near(&self, point: Vec3, reach: f32, found: &mut dyn FnMut(Solid)) -> bool {
        if self.nearest(point, reach).is_some() {
            found(*self);
        }
        true
    }
}

/// How far a sphere gets toward a convex shape, given the `contact` after each distance travelled.
pub(crate) fn sweep_convex(
    direction: Vec3,
    length: f32,
    radius: f32,
    contact: impl Fn(f32) -> Contact,
) -> Option<f32> {
    // Distance to a convex shape is convex along a line, so Newton's steps never pass the hit.
    let mut travelled = 0.0;
    for _ in 0..32 {
        let contact = contact(travelled);
        let (gap, closing) = (contact.distance - radius, -contact.normal.dot(direction));
        if gap < -TOUCH || (gap < TOUCH && closing > 0.0) {
            break;
        }
        if closing <= 0.0 || gap > closing * (length - travelled) {
            return None;
        }
        travelled += gap / closing;
    }
    Some(travelled)
}

/// The bounds in the world of a box that has these corners in the frame of `pose`.
pub(crate) fn bounds_in(pose: Pose, min: Vec3, max: Vec3) -> Bounds {
    let (middle, half) = (pose.to_world(min.midpoint(max)), (max - min) * 0.5);
    let turned = |edge: Vec3| quat::rotate(pose.rotation, edge * half).abs();
    // A game's rotation may be a little off unit length, which stretches what it carries.
    let slack = 1.0 + 8.0 * (quat::dot(pose.rotation, pose.rotation) - 1.0).abs();
    let reach = (turned(Vec3::X) + turned(Vec3::Y) + turned(Vec3::Z)) * slack;
    Bounds { min: middle - reach, max: middle + reach }.padded()
}
