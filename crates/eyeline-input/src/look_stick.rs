use eyeline_math::glam::DVec2;
use eyeline_math::settings::Checked;
use eyeline_math::{Vec2, settings};

use crate::flick::{Flick, SavedFlick};
use crate::mouse::sign;
use crate::{FlickSettings, MoveStickSettings};

settings! {
    /// How the look stick responds.
    pub struct LookStickSettings {
        /// A deflection smaller than this counts as none. The rest of the stick's travel is rescaled to
        /// start from 0.
        dead_zone: f64 = 0.15, with_dead_zone [within(0.0, 0.95)] in "ratio";
        /// A deflection this near to the rim counts as full.
        outer_dead_zone: f64 = 0.0, with_outer_dead_zone [within(0.0, 0.95)] in "ratio";
        /// A deflection this near to an axis snaps to that axis.
        axial_dead_zone: f64 = 0.0, with_axial_dead_zone [within(0.0, 0.7)] in "ratio";
        /// The deflection is raised to this power; above 1 gives finer aim near the centre.
        curve: f64 = 1.0, with_curve [within(0.1, 10.0)] in "ratio";
        /// The turn rate at full deflection.
        degrees_per_second: f64 = 180.0, with_degrees_per_second [non_negative] in "deg/s";
        /// The vertical rate as a share of the horizontal.
        vertical_scale: f64 = 1.0, with_vertical_scale [non_negative] in "ratio";
        /// Whether pushing right looks left.
        invert_x: bool = false, with_invert_x;
        /// Whether pushing up looks down.
        invert_y: bool = false, with_invert_y;
        /// Turns sideways faster while the stick is held at the rim.
        acceleration: Option<AccelerationSettings> = None, with_acceleration;
        /// Makes it a flick stick, which points where to face and leaves pitch to the gyro.
        flick: Option<FlickSettings> = None, with_flick;
    }
    checked by LookStickSettings::leaves_travel
}

settings! {
    /// Extra sideways turning for a stick held at the rim.
    pub struct AccelerationSettings {
        /// The factor by which the turn rate grows.
        boost: f64 = 2.0, with_boost [within(1.0, 100.0)] in "ratio";
        /// How long the boost takes to build up.
        seconds: f64 = 0.5, with_seconds [within(0.001, 60.0)] in "s";
        /// The deflection, after dead zones and curve, from which the boost builds up.
        threshold: f64 = 0.9, with_threshold [within(0.01, 1.0)] in "ratio";
    }
}

impl LookStickSettings {
    fn response(&self) -> MoveStickSettings {
        let Self { dead_zone, outer_dead_zone, axial_dead_zone, curve, .. } = *self;
        MoveStickSettings { dead_zone, outer_dead_zone, axial_dead_zone, curve }
    }

    fn leaves_travel(&self) -> Checked {
        self.response().leaves_travel()
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct LookStick {
    raw: Vec2,
    /// How long it has been at the rim, on the same side.
    held: f64,
    flick: Flick,
}

impl LookStick {
    /// Returns the degrees of yaw to turn at once.
    pub fn set(&mut self, settings: &LookStickSettings, raw: Vec2) -> f64 {
        if raw.x * self.raw.x <= 0.0 {
            self.held = 0.0;
        }
        self.raw = raw;
        settings.flick.as_ref().map_or(0.0, |flick| self.flick.set(flick, raw))
            * sign(settings.invert_x)
    }

    /// Whether its rate changes by itself as time passes.
    pub fn is_ramping(&self, settings: &LookStickSettings) -> bool {
        match &settings.flick {
            Some(flick) => self.flick.is_turning(flick),
            None => self.boosting(settings).is_some_and(|boost| self.held < boost.seconds),
        }
    }

    fn boosting<'a>(&self, settings: &'a LookStickSettings) -> Option<&'a AccelerationSettings> {
        let at_rim =
            |threshold: f64| settings.response().shape(self.raw).length() >= threshold - 1e-6;
        settings.acceleration.as_ref().filter(|boost| self.raw.x != 0.0 && at_rim(boost.threshold))
    }

    /// The degrees of yaw and pitch turned in `dt`.
    pub fn advance(&mut self, settings: &LookStickSettings, dt: f64) -> DVec2 {
        if let Some(flick) = &settings.flick {
            return DVec2::X * self.flick.advance(flick, dt) * sign(settings.invert_x);
        }
        let extra = match self.boosting(settings) {
            Some(&AccelerationSettings { boost, seconds, .. }) => {
                let area =
                    |t: f64| if t < seconds { t * t / (2.0 * seconds) } else { t - seconds / 2.0 };
                let before = area(self.held);
                self.held += dt;
                (boost - 1.0) * (area(self.held) - before)
            }
            None => {
                self.held = 0.0;
                0.0
            }
        };
        let rate = settings.response().shape(self.raw) * settings.degrees_per_second;
        DVec2::new(
            -rate.x * (dt + extra) * sign(settings.invert_x),
            rate.y * dt * settings.vertical_scale * sign(settings.invert_y),
        )
    }
}

eyeline_math::saved! {
    struct SavedLookStick("LookStick") for LookStick {
        raw: Vec2,
        held: f64,
        flick: SavedFlick,
    }
}
