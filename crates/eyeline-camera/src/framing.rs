use eyeline_math::glam::Vec4;
use eyeline_math::settings::{Checked, field, require};
use eyeline_math::{Orientation, Vec2, Vec3, settings, trig};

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
#[inline(always)]
pub(crate) fn screen_position(angles: Orientation, direction: Vec3, half_size: Vec2) -> Vec2 {
    let local = angles.basis().to_local(direction);
    if local.z < 0.0 && local.z * local.z > 1e-6 * direction.length_squared() {
        return local.truncate() / (half_size * -local.z);
    }
    let behind = |way: Vec3| Vec2::new(1e3_f32.copysign(way.x), way.y / half_size.y);
    local.try_normalize().map_or(Vec2::ZERO, behind)
}

/// The level aims that put each of four +Y-up directions at a place in the picture, which is given
/// in metres at a distance of one. Returns their yaws from those directions, and their pitches.
#[inline(always)]
pub(crate) fn aims_off_centre([x, y, z]: [Vec4; 3], [right, up]: [Vec4; 2]) -> [Vec4; 2] {
    let (level, upright) = (x * x + z * z, up * up + 1.0);
    // The direction in the upright plane through the line of sight. Near a pole no aim will do.
    let ahead = (upright * level - (y * right) * (y * right)).max(Vec4::ZERO).sqrt();
    let above = y * (upright + right * right).sqrt();
    let yaw = trig::four_atan2(right * (level + y * y).sqrt(), ahead);
    [yaw, trig::four_atan2(above - ahead * up, ahead + above * up)]
}
