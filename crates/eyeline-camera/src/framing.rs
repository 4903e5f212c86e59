use eyeline_math::settings::{Checked, field, require};
use eyeline_math::{Angle, Orientation, Vec2, Vec3, settings};

settings! {
    /// Where on the screen a subject is kept. The screen runs from -1 to 1, rightward and upward.
    pub struct FramingSettings {
        /// Where on the screen it keeps the subject.
        screen: Vec2 = Vec2::ZERO, with_screen [within(-1.0, 1.0)] in "half screens";
        /// How far the subject may stray from `screen`, sideways and vertically, before the camera turns at
        /// all.
        dead_zone: Vec2 = Vec2::ZERO, with_dead_zone [within(0.0, 2.0)] in "half screens";
        /// The furthest that the subject may stray from `screen`, whatever the smoothing and the speed
        /// limit.
        soft_zone: Option<Vec2> = None, with_soft_zone [within(0.0, 2.0)] in "half screens" try "(0.8, 0.8)";
    }
    checked by zones_are_nested
}

fn zones_are_nested(framing: &FramingSettings) -> Checked {
    let nested = framing.soft_zone.is_none_or(|soft| soft.cmpge(framing.dead_zone).all());
    field("soft_zone", require(nested, || "must be at least as large as `dead_zone`".into()))
}

/// Where a +Y-up direction appears; one from behind is far off screen on its own side.
pub(crate) fn screen_position(angles: Orientation, direction: Vec3, half_size: Vec2) -> Vec2 {
    let local = angles.basis().to_local(direction.normalize_or(angles.forward()));
    if local.z < -1e-3 {
        local.truncate() / (half_size * -local.z)
    } else {
        Vec2::new(1e3_f32.copysign(local.x), local.y / half_size.y)
    }
}

/// The level aim that puts what lies at `centred` at a screen position instead.
pub(crate) fn aim_off_centre(centred: Orientation, screen: Vec2, half_size: Vec2) -> Orientation {
    if screen == Vec2::ZERO {
        return centred;
    }
    let ray = (screen * half_size).extend(1.0).as_dvec3().normalize();
    let upright = (ray.y * ray.y + ray.z * ray.z).sqrt();
    let elevation =
        Angle::radians(libm::asin((centred.pitch.sin_cos().0 / upright).clamp(-1.0, 1.0)));
    let pitch = elevation - Angle::atan2(ray.y, ray.z);
    let (sin, cos) = pitch.sin_cos();
    Orientation::new(
        centred.yaw + Angle::atan2(ray.x, ray.z * cos - ray.y * sin),
        pitch,
        centred.roll,
    )
}
