//! Quaternion arithmetic written out, because glam's differs in the last bit between targets.

use glam::{DVec2, Quat, Vec3};

use crate::{Angle, trig};

/// The rotation `second` after `first`; glam writes it `second * first`.
#[must_use]
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn mul(second: Quat, first: Quat) -> Quat {
    let ([ax, ay, az, aw], [bx, by, bz, bw]) = (second.to_array(), first.to_array());
    Quat::from_xyzw(
        (aw * bx - az * by) + (ax * bw + ay * bz),
        (aw * by - ax * bz) + (ay * bw + az * bx),
        (aw * bz - ay * bx) + (az * bw + ax * by),
        (aw * bw - az * bz) - (ax * bx + ay * by),
    )
}

/// `vector` turned by a unit quaternion.
#[must_use]
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn rotate(rotation: Quat, vector: Vec3) -> Vec3 {
    let axis = rotation.xyz();
    let twice = (axis + axis).cross(vector);
    vector + twice * rotation.w + axis.cross(twice)
}

/// `vector` turned back by a unit quaternion.
#[must_use]
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn unrotate(rotation: Quat, vector: Vec3) -> Vec3 {
    rotate(inverse(rotation), vector)
}

/// glam's `conjugate`, for [lanes](crate::lanes).
#[must_use]
#[doc(hidden)]
#[inline(always)]
pub fn inverse(rotation: Quat) -> Quat {
    from_parts(-rotation.xyz(), rotation.w)
}

/// `a == b`, for [lanes](crate::lanes).
#[must_use]
#[doc(hidden)]
#[inline(always)]
pub fn are_same(a: Quat, b: Quat) -> bool {
    (a.x == b.x) & (a.y == b.y) & (a.z == b.z) & (a.w == b.w)
}

/// `if first { a } else { b }`, for [lanes](crate::lanes).
#[must_use]
#[doc(hidden)]
#[inline(always)]
pub fn choose(first: bool, a: Quat, b: Quat) -> Quat {
    let part = |a, b| std::hint::select_unpredictable(first, a, b);
    Quat::from_xyzw(part(a.x, b.x), part(a.y, b.y), part(a.z, b.z), part(a.w, b.w))
}

/// From its x, y and z, and its w.
#[must_use]
#[doc(hidden)]
#[inline(always)]
pub fn from_parts(vector: Vec3, w: f32) -> Quat {
    Quat::from_xyzw(vector.x, vector.y, vector.z, w)
}

/// The four-dimensional dot product.
#[must_use]
#[inline]
pub fn dot(a: Quat, b: Quat) -> f32 {
    a.xyz().dot(b.xyz()) + a.w * b.w
}

/// Scaled to unit length; the identity if it has none.
#[must_use]
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn normalize(rotation: Quat) -> Quat {
    let length = dot(rotation, rotation).sqrt();
    let unit = from_parts(rotation.xyz() / length, rotation.w / length);
    choose((f32::MIN_POSITIVE..f32::INFINITY).contains(&length), unit, Quat::IDENTITY)
}

/// A right-handed turn about any axis; no turn if the axis is zero.
#[must_use]
pub fn about(axis: Vec3, angle: Angle) -> Quat {
    let Some(axis) = axis.try_normalize() else { return Quat::IDENTITY };
    let (sin, cos) = (angle * 0.5).sin_cos();
    let v = axis * sin as f32;
    Quat::from_xyzw(v.x, v.y, v.z, cos as f32)
}

/// A rotation turned to the left about its own up axis. An angle of zero leaves its bits as they are.
#[must_use]
#[inline]
pub fn yawed(rotation: Quat, angle: Angle) -> Quat {
    if angle == Angle::ZERO { rotation } else { normalize(mul(rotation, about(Vec3::Y, angle))) }
}

/// The shortest turn that takes the unit vector `from` to the unit vector `to`.
#[must_use]
#[inline]
pub fn arc(from: Vec3, to: Vec3) -> Quat {
    let (axis, cos) = (from.cross(to), from.dot(to));
    if cos > -0.5 {
        return normalize(Quat::from_xyzw(axis.x, axis.y, axis.z, 1.0 + cos));
    }
    // 1 + cos loses its digits toward the opposite direction, where any perpendicular will do.
    let axis = if axis.length_squared() > 1e-12 { axis } else { from.any_orthonormal_vector() };
    about(axis, Angle::between(from, to))
}

/// The size of the turn from `a` to `b`, from 0 to 180 degrees.
#[must_use]
pub fn angle_between(a: Quat, b: Quat) -> Angle {
    let turn = a.as_dquat().conjugate() * b.as_dquat();
    Angle::atan2(turn.xyz().length(), turn.w.abs()) * 2.0
}

/// A `fraction` of the shortest turn from `from` to `to`, at constant speed.
#[must_use]
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn slerp(from: Quat, to: Quat, fraction: f32) -> Quat {
    let stays = are_same(from, to) || fraction == 0.0;
    Quat::from_array(if stays {
        from.to_array()
    } else {
        slerp_apart(from, to, fraction).to_array()
    })
}

#[inline(always)]
fn slerp_apart(from: Quat, to: Quat, fraction: f32) -> Quat {
    let turn = mul(inverse(from), to);
    let (axis, w) = if turn.w < 0.0 { (-turn.xyz(), -turn.w) } else { (turn.xyz(), turn.w) };
    let sine = axis.length();
    // Over two degrees, a chord is the arc to within rounding.
    let (axis, w) = if sine < 0.017 {
        let part = normalize(from_parts(0.0 + axis * fraction, 1.0 + (w - 1.0) * fraction));
        (part.xyz(), part.w)
    } else {
        let half = trig::atan2(sine, w) * fraction;
        let [sin, cos, ..] = trig::sin_cos_singly(DVec2::splat(half.into()));
        (axis * (sin / sine), cos)
    };
    mul(from, from_parts(axis, w))
}
