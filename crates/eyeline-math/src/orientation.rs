use glam::{DVec2, Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::lanes::{All, Cases};
use crate::{Angle, Basis, SettingsError, Validate, trig};

/// Yaw about up, then pitch about right, then roll about the line of sight. Files hold it as
/// `(yaw, pitch, roll)`.
///
/// Its methods work with +Y up; [`Axes`](crate::Axes) carries the result to any other world.
///
/// ```
/// use eyeline_math::{Orientation, Vec3};
///
/// let to_the_left = Orientation::ZERO.facing(Vec3::NEG_X);
/// assert_eq!(to_the_left.yaw.to_degrees(), 90.0);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "(Angle, Angle, Angle)", into = "(Angle, Angle, Angle)")]
pub struct Orientation {
    /// Positive to the left.
    pub yaw: Angle,
    /// Positive upward, 0 when level.
    pub pitch: Angle,
    /// Positive lifts the right side.
    pub roll: Angle,
}

/// Closer to the vertical than this sine, rounding decides the heading.
const POLE: f32 = 1e-6;

/// The angles of three points from the x axis, by whichever way suits the cases.
#[inline(always)]
fn angles_of<C: Cases>(y: Vec3, x: Vec3) -> [Angle; 3] {
    let degrees = if C::ARE_IN_LANES {
        Vec3::new(trig::atan2(y.x, x.x), trig::atan2(y.y, x.y), trig::atan2(y.z, x.z))
    } else {
        trig::four_atan2(y.extend(y.z), x.extend(x.z)).truncate()
    };
    let degrees = degrees.as_dvec3();
    [Angle::degrees(degrees.x), Angle::degrees(degrees.y), Angle::degrees(degrees.z)]
}

impl Orientation {
    /// Level and facing forward.
    pub const ZERO: Self = Self::degrees(0.0, 0.0, 0.0);

    /// From three angles.
    #[must_use]
    pub const fn new(yaw: Angle, pitch: Angle, roll: Angle) -> Self {
        Self { yaw, pitch, roll }
    }

    /// From three angles in degrees.
    #[must_use]
    pub const fn degrees(yaw: f64, pitch: f64, roll: f64) -> Self {
        Self::new(Angle::degrees(yaw), Angle::degrees(pitch), Angle::degrees(roll))
    }

    /// Turned the short way to face `direction`, keeping the roll.
    ///
    /// Straight up or down keeps the yaw; a zero or non-finite direction keeps everything.
    #[must_use]
    #[inline]
    pub fn facing(self, direction: Vec3) -> Self {
        self.facing_in(direction, &mut All)
    }

    /// The same, for [lanes](crate::lanes).
    #[must_use]
    #[doc(hidden)]
    #[inline(always)]
    pub fn facing_in<C: Cases>(self, direction: Vec3, cases: &mut C) -> Self {
        let Vec3 { x, y, z } = direction;
        let level = (x * x + z * z).sqrt();
        let [yaw, pitch, _] = angles_of::<C>(Vec3::new(-x, y, y), Vec3::new(-z, level, level));
        if level > POLE * y.abs() + 1e-9 && level < f32::INFINITY {
            Self::new(yaw.nearest_in(self.yaw, cases), pitch, self.roll)
        } else if (1e-9..f32::INFINITY).contains(&(level + y.abs())) {
            Self { pitch, ..self }
        } else {
            self
        }
    }

    /// The angles of `basis`, with yaw and roll unwrapped to be nearest to those of `near`.
    #[must_use]
    #[inline]
    pub fn from_basis(basis: Basis, near: Self) -> Self {
        Self::from_basis_in(basis, near, &mut All)
    }

    /// The same, for [lanes](crate::lanes).
    #[must_use]
    #[doc(hidden)]
    #[inline(always)]
    pub fn from_basis_in<C: Cases>(basis: Basis, near: Self, cases: &mut C) -> Self {
        let Basis { right, up, back } = basis;
        let level = (back.x * back.x + back.z * back.z).sqrt();
        if cases.is_rare(!(0.1..2.0).contains(&level)) {
            return Self::from_steep_basis(basis, near);
        }
        let [yaw, pitch, roll] =
            angles_of::<C>(Vec3::new(back.x, -back.y, right.y), Vec3::new(back.z, level, up.y));
        Self::new(yaw.nearest_in(near.yaw, cases), pitch, roll.nearest_in(near.roll, cases))
    }

    /// Toward the poles the yaw is uncertain, so the roll must be measured from the yaw that was found.
    #[cold]
    fn from_steep_basis(basis: Basis, near: Self) -> Self {
        let aimed = near.facing(-basis.back);
        let level = Self { roll: Angle::ZERO, ..aimed }.basis();
        let roll = Angle::atan2(basis.right.dot(level.up), basis.right.dot(level.right));
        Self { roll: roll.nearest_to(near.roll), ..aimed }
    }

    /// The angles of `rotation`, each within half a turn of zero.
    #[must_use]
    pub fn from_rotation(rotation: Quat) -> Self {
        Self::from_basis(Basis::from_rotation(rotation), Self::ZERO)
    }

    #[inline(always)]
    fn yaw_and_pitch(self) -> DVec2 {
        DVec2::new(self.yaw.to_degrees(), self.pitch.to_degrees())
    }

    /// The unit vector along the line of sight.
    #[must_use]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn forward(self) -> Vec3 {
        let [sy, cy, sp, cp] = trig::sin_cos_singly(self.yaw_and_pitch());
        Vec3::new(-sy * cp, sp, -cy * cp)
    }

    /// Right, up and back, straight from the angles, so it is as good at the poles as anywhere.
    #[must_use]
    #[inline(always)]
    pub fn basis(self) -> Basis {
        let [sy, cy, sp, cp] = trig::sin_cos(self.yaw_and_pitch()).to_array();
        let right = Vec3::new(cy, 0.0, -sy);
        let (up, back) = (Vec3::new(sy * sp, cp, cy * sp), Vec3::new(sy * cp, -sp, cy * cp));
        if self.roll == Angle::ZERO {
            return Basis { right, up, back };
        }
        let [sr, cr, ..] = trig::sin_cos(DVec2::splat(self.roll.to_degrees())).to_array();
        Basis { right: right * cr + up * sr, up: up * cr - right * sr, back }
    }

    /// As a quaternion.
    #[must_use]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn rotation(self) -> Quat {
        let [sy, cy, sp, cp] = trig::sin_cos_singly(self.yaw_and_pitch() * 0.5);
        let (mut x, mut y, mut z, mut w) = (cy * sp, sy * cp, -(sy * sp), cy * cp);
        if self.roll != Angle::ZERO {
            let [sr, cr, ..] = trig::sin_cos_singly(DVec2::splat(self.roll.to_degrees() * 0.5));
            (x, y, z, w) = (x * cr + y * sr, y * cr - x * sr, z * cr + w * sr, w * cr - z * sr);
        }
        Quat::from_xyzw(x, y, z, w)
    }

    /// Each angle a `fraction` of the way to its twin in `other`, as written: nothing is wrapped.
    #[must_use]
    #[inline]
    pub fn lerp(self, other: Self, fraction: f64) -> Self {
        let mix = |from: Angle, to: Angle| from + (to - from) * fraction;
        Self::new(
            mix(self.yaw, other.yaw),
            mix(self.pitch, other.pitch),
            mix(self.roll, other.roll),
        )
    }
}

impl From<(Angle, Angle, Angle)> for Orientation {
    fn from((yaw, pitch, roll): (Angle, Angle, Angle)) -> Self {
        Self { yaw, pitch, roll }
    }
}

impl From<Orientation> for (Angle, Angle, Angle) {
    fn from(angles: Orientation) -> Self {
        (angles.yaw, angles.pitch, angles.roll)
    }
}

impl Validate for Orientation {
    fn validate(&self) -> Result<(), SettingsError> {
        [self.yaw, self.pitch, self.roll].validate()
    }
}
