use eyeline_math::glam::{DVec2, DVec3};
use eyeline_math::settings::{Checked, field, require};
use eyeline_math::{Validate, settings};
use serde::{Deserialize, Serialize};

use crate::Button;
use crate::mouse::sign;

settings! {
    /// Aiming by turning the gamepad.
    pub struct GyroSettings {
        /// Which turn of the pad is a turn sideways.
        space: GyroSpace = GyroSpace::Player, with_space;
        /// How many degrees the view turns for each degree that the pad turns.
        sensitivity: f64 = 1.0, with_sensitivity [non_negative] in "ratio";
        /// Whether tilting the pad up looks down.
        invert_y: bool = false, with_invert_y;
        /// If this is given, the gyro aims only while this button is down.
        button: Option<Button> = None, with_button;
        /// Learns the sensor's drift whenever the pad lies still.
        calibration: Option<CalibrationSettings> = None, with_calibration;
    }
}

eyeline_math::choices! {
    /// Which turn of the pad is a turn sideways.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
    #[non_exhaustive]
    pub enum GyroSpace {
        /// About the pad's own up axis: right for a handheld with a screen.
        Local,
        /// About the room's up, however the pad is held. It uses `PadUpright` events.
        Player,
    }
}

impl Validate for GyroSpace {}

settings! {
    /// When a gyro counts as lying still.
    pub struct CalibrationSettings {
        /// How long the reading must be steady for the pad to count as still.
        seconds: f64 = 2.0, with_seconds [within(0.01, 3600.0)] in "s";
        /// How far a reading may wander and still count as steady.
        noise: f64 = 0.5, with_noise [non_negative] in "deg/s";
        /// The largest believable drift. A steady turn that is faster than this is taken for aiming.
        max_drift: f64 = 3.0, with_max_drift [non_negative] in "deg/s";
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Gyro {
    /// `None` until the pad reports, so that a known drift is not taken from a silent sensor.
    reading: Option<DVec3>,
    up: Option<DVec3>,
    pub drift: DVec3,
    still: Option<Stillness>,
}

#[derive(Clone, Copy, Debug)]
struct Stillness {
    since: f64,
    first: DVec3,
    turned: DVec3,
}

impl Gyro {
    pub fn set(&mut self, settings: &GyroSettings, now: f64, reading: DVec3) {
        self.reading = Some(reading);
        let calibration =
            settings.calibration.as_ref().filter(|limits| reading.length() <= limits.max_drift);
        self.still = calibration.map(|limits| {
            let unbroken = self.still.filter(|still| still.first.distance(reading) <= limits.noise);
            unbroken.unwrap_or(Stillness { since: now, first: reading, turned: DVec3::ZERO })
        });
    }

    pub fn set_up(&mut self, up: DVec3) {
        self.up = up.try_normalize().or(self.up);
    }

    pub fn release(&mut self) {
        (self.reading, self.still) = (None, None);
    }

    /// Whether a gyro that was loaded at the time `now` can be as it says.
    pub fn check(&self, now: f64) -> Checked {
        let is_possible =
            self.still.is_none_or(|still| self.reading.is_some() && still.since <= now);
        field(
            "still",
            require(is_possible, || "needs a reading, and must have begun already".into()),
        )
    }

    /// When the pad will have been still for long enough.
    pub fn calibrates_at(&self, settings: &GyroSettings) -> f64 {
        self.still
            .zip(settings.calibration.as_ref())
            .map_or(f64::INFINITY, |(still, limits)| still.since + limits.seconds)
    }

    /// The degrees of yaw and pitch turned between two times.
    pub fn advance(&mut self, settings: &GyroSettings, from: f64, to: f64) -> DVec2 {
        let Some(reading) = self.reading else { return DVec2::ZERO };
        let rate = reading - self.drift;
        let calibrated = to >= self.calibrates_at(settings);
        if let Some(still) = &mut self.still {
            still.turned += reading * (to - from);
            if calibrated {
                self.drift = still.turned / (to - still.since);
                self.still = None;
            }
        }
        let yaw = match settings.space {
            GyroSpace::Local => rate.y,
            GyroSpace::Player => {
                // Any mix of the pad's yaw and roll within 45 degrees of the vertical counts in full.
                let up = self.up.unwrap_or(DVec3::Y);
                let whole = DVec2::new(rate.y, rate.z).length();
                ((rate.y * up.y + rate.z * up.z) * std::f64::consts::SQRT_2).clamp(-whole, whole)
            }
        };
        DVec2::new(yaw, rate.x * sign(settings.invert_y)) * settings.sensitivity * (to - from)
    }
}

eyeline_math::saved! {
    struct SavedGyro("Gyro") for Gyro {
        reading: Option<DVec3>,
        up: Option<DVec3>,
        drift: DVec3,
        still: Option<SavedStillness>,
    }

    struct SavedStillness("Stillness") for Stillness {
        since: f64,
        first: DVec3,
        turned: DVec3,
    }
}
