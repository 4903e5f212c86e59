use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::quat;

/// Whether a point is finite and near enough (10^12 m) that its square is finite too.
#[must_use]
#[inline]
pub fn is_position(point: Vec3) -> bool {
    point.x.abs() + point.y.abs() + point.z.abs() < 1e12
}

/// Where something is and how it is turned. It faces its local -Z, with +Y on top.
///
/// ```
/// use eyeline_math::{Orientation, Pose, Vec3};
///
/// // A cart that faces -X, and a point 2 m in front of it.
/// let cart = Pose::new([5.0, 0.0, 0.0], Orientation::degrees(90.0, 0.0, 0.0).rotation());
/// assert!(cart.to_world(Vec3::NEG_Z * 2.0).abs_diff_eq(Vec3::X * 3.0, 1e-5));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pose {
    /// In metres.
    pub position: Vec3,
    /// A unit quaternion.
    pub rotation: Quat,
}

impl Pose {
    /// At the origin and not turned.
    pub const IDENTITY: Self = Self { position: Vec3::ZERO, rotation: Quat::IDENTITY };

    /// From a position and a unit quaternion.
    #[must_use]
    #[inline]
    pub fn new(position: impl Into<Vec3>, rotation: Quat) -> Self {
        Self { position: position.into(), rotation }
    }

    /// At a position and not turned.
    #[must_use]
    #[inline]
    pub fn at(position: impl Into<Vec3>) -> Self {
        Self::new(position, Quat::IDENTITY)
    }

    /// The direction it faces.
    #[must_use]
    pub fn forward(&self) -> Vec3 {
        quat::rotate(self.rotation, Vec3::NEG_Z)
    }

    /// A point of this frame, in the outer frame.
    #[must_use]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn to_world(&self, point: Vec3) -> Vec3 {
        self.position + quat::rotate(self.rotation, point)
    }

    /// A point of the outer frame, in this frame.
    #[must_use]
    #[inline]
    pub fn to_local(&self, point: Vec3) -> Vec3 {
        quat::unrotate(self.rotation, point - self.position)
    }

    /// Where `child`, placed in this frame, is in the outer frame.
    #[must_use]
    pub fn carry(&self, child: Self) -> Self {
        Self::new(self.to_world(child.position), quat::mul(self.rotation, child.rotation))
    }

    /// A `fraction` of the way to `other`; exactly `other` from 1 on.
    #[must_use]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn lerp(&self, other: Self, fraction: f32) -> Self {
        let (position, rotation) = if fraction >= 1.0 {
            (other.position, other.rotation.to_array())
        } else {
            (
                self.position + (other.position - self.position) * fraction,
                quat::slerp(self.rotation, other.rotation, fraction).to_array(),
            )
        };
        Self::new(position, Quat::from_array(rotation))
    }

    /// Whether the position is finite and the rotation is a unit quaternion.
    #[must_use]
    #[inline]
    pub fn is_valid(&self) -> bool {
        is_position(self.position) && (quat::dot(self.rotation, self.rotation) - 1.0).abs() < 0.01
    }
}

impl From<Vec3> for Pose {
    fn from(position: Vec3) -> Self {
        Self::at(position)
    }
}

impl From<[f32; 3]> for Pose {
    fn from(position: [f32; 3]) -> Self {
        Self::at(position)
    }
}
