//! Where on a face the eyes go.

use eyeline_math::Random;
use eyeline_math::glam::DVec2;

/// Both eyes and the mouth, in metres left and up from between the eyes.
const FEATURES: [DVec2; 3] =
    [DVec2::new(0.031, 0.0), DVec2::new(-0.031, 0.0), DVec2::new(0.0, -0.065)];

/// One of the features, and an eye four times in five.
pub(crate) fn feature(random: &mut Random) -> DVec2 {
    FEATURES[(random.bits() % 5 / 2) as usize]
}

/// A step from `from` toward a feature. It often stops short, on the nose or a cheek, so the next
/// step may well go the same way.
pub(crate) fn wander(random: &mut Random, from: DVec2) -> DVec2 {
    let miss = DVec2::new(random.bell(), random.bell()) * 0.009;
    from.lerp(feature(random), random.between(0.3, 1.0)) + miss
}
