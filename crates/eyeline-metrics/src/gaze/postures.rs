//! What needs no event: the time covered, and ten glimpses a second of the eyes.

use eyeline_math::{Angle, Vec3, quat};

use super::Observations;
use super::signal::Point;
use crate::bands::Quantity;

/// Seconds between glimpses.
const GLIMPSE: f64 = 0.0999;

#[derive(Clone, Debug)]
pub(super) struct Postures {
    /// The seconds that a sample stands for.
    dt: f64,
    first_gaze: Option<Vec3>,
    next_glimpse: f64,
}

impl Postures {
    pub fn new(rate: f64) -> Self {
        Self { dt: 1.0 / rate, first_gaze: None, next_glimpse: f64::MIN }
    }

    #[inline]
    pub fn push(
        &mut self,
        point: &Point,
        has_lids: bool,
        vergence: impl FnOnce() -> Option<(Angle, f32)>,
        found: &mut Observations,
    ) {
        let is_seen = point.rotation.is_finite() && point.eye.is_finite();
        found.seconds += self.dt;
        found.eye_seconds += if is_seen { self.dt } else { 0.0 };
        found.lid_seconds += if has_lids { self.dt } else { 0.0 };
        if is_seen && point.time >= self.next_glimpse {
            self.next_glimpse = point.time + GLIMPSE;
            self.glimpse(point, vergence(), found);
        }
    }

    fn glimpse(&mut self, point: &Point, vergence: Option<(Angle, f32)>, found: &mut Observations) {
        let gaze = quat::rotate(point.rotation, point.eye);
        let roamed = Angle::between(*self.first_gaze.get_or_insert(gaze), gaze);
        found.roamed = found.roamed.max(roamed.to_degrees());
        found.note(Quantity::EyeAngle, 0.0, Angle::between(point.eye, Vec3::NEG_Z).to_degrees());
        // Only a near target calls for enough vergence to tell right from none.
        let near = point.target.filter(|target| (0.1..3.0).contains(&target.length()));
        if let Some((target, (vergence, separation))) = near.zip(vergence) {
            let (ahead, aside) =
                (quat::unrotate(point.rotation, target), Vec3::X * separation / 2.0);
            let error = vergence - Angle::between(ahead - aside, ahead + aside);
            found.note(Quantity::VergenceError, 0.0, error.abs().to_degrees());
        }
    }
}
