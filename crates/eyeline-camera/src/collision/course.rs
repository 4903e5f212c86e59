//! How a subject is moving and an arm is turning, as a forecast needs to know.
//!
//! It looks only at each forecast's own instant. Whatever the frames between two of those were, it
//! then comes to the same answer.

use std::f64::consts::LN_2;

use eyeline_math::glam::DVec2;
use eyeline_math::{Decay, Vec3};

use super::forecast::INTERVAL;

const HALF_LIFE: f64 = 0.03;

#[derive(Clone, Debug, Default)]
pub(super) struct Course {
    /// Since the last forecast, in metres and in degrees of yaw and pitch.
    pub moved: Vec3,
    pub turned: DVec2,
    /// How far a follower lags, which is in proportion to the smoothed speed.
    lag: Vec3,
    turn_lag: DVec2,
    /// The same for one that is twice as slow. The two differ by the acceleration.
    slow_lag: Vec3,
}

const PER_SECOND: f64 = -LN_2 / HALF_LIFE;

impl Course {
    /// Takes in what has happened since the last forecast.
    pub fn update(&mut self) {
        let (moved, turned) = (std::mem::take(&mut self.moved), std::mem::take(&mut self.turned));
        let (decay, old) = (Decay::new(HALF_LIFE, INTERVAL), self.turn_lag);
        self.lag = decay.vector(self.lag, moved);
        self.slow_lag = Decay::new(2.0 * HALF_LIFE, INTERVAL).vector(self.slow_lag, moved);
        self.turn_lag = DVec2::new(decay.offset(old.x, turned.x), decay.offset(old.y, turned.y));
    }

    pub fn velocity(&self) -> Vec3 {
        self.lag * PER_SECOND as f32
    }

    pub fn acceleration(&self) -> Vec3 {
        (self.slow_lag / 2.0 - self.lag) * (PER_SECOND * PER_SECOND) as f32
    }

    /// Degrees a second of yaw and pitch.
    pub fn turn_rate(&self) -> DVec2 {
        self.turn_lag * PER_SECOND
    }
}

eyeline_math::saved! {
    struct SavedCourse("Course") for Course {
        moved: Vec3,
        turned: DVec2,
        lag: Vec3,
        turn_lag: DVec2,
        slow_lag: Vec3,
    }
}
