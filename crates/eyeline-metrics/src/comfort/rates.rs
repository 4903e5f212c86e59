use eyeline_math::{Pose, Vec3};

use super::change;
use crate::Measure;
use crate::measure::{Mean, raise};

/// Speed, acceleration and jerk. They are taken at one fixed rate, since differences of single
/// frames would measure the frame rate and the rounding more than the motion.
#[derive(Clone, Debug, Default)]
pub(super) struct Rates {
    frame: Option<(f64, Pose)>,
    start: f64,
    ticks: u64,
    pose: Option<Pose>,
    /// The first is for movement, and the second for turning.
    velocity: Option<[Vec3; 2]>,
    acceleration: Option<[Vec3; 2]>,
    peak_speed: [Option<f64>; 2],
    peak_acceleration: [Option<f64>; 2],
    jerk: Mean,
}

const RATE: f64 = 30.0;

/// A longer gap between frames is a break in the recording.
const LONGEST_FRAME: f64 = 2.0;

impl Rates {
    pub fn restart(&mut self) {
        (self.frame, self.pose, self.velocity, self.acceleration) = (None, None, None, None);
    }

    pub fn push(&mut self, time: f64, pose: Pose) {
        if self.frame.is_none_or(|(then, _)| time - then > LONGEST_FRAME) {
            self.restart();
            (self.start, self.ticks) = (time, 0);
        }
        let (then, before) = self.frame.replace((time, pose)).unwrap_or((time, pose));
        loop {
            let due = self.ticks as f64 / RATE;
            if due > time - self.start + 1e-9 {
                return;
            }
            let fraction =
                if time > then { (due - (then - self.start)) / (time - then) } else { 1.0 };
            self.tick(before.lerp(pose, fraction as f32));
            self.ticks += 1;
        }
    }

    fn tick(&mut self, pose: Pose) {
        let per_second = |change: [Vec3; 2]| change.map(|part| part * RATE as f32);
        let rate_of = |before: &mut Option<[Vec3; 2]>, now: [Vec3; 2]| {
            before.replace(now).map(|before| per_second([now[0] - before[0], now[1] - before[1]]))
        };
        let note = |peaks: &mut [Option<f64>; 2], values: [Vec3; 2]| {
            (0..2).for_each(|part| raise(&mut peaks[part], values[part].length().into()))
        };

        let Some(velocity) = self.pose.replace(pose).map(|before| per_second(change(before, pose)))
        else {
            return;
        };
        note(&mut self.peak_speed, velocity);
        let Some(acceleration) = rate_of(&mut self.velocity, velocity) else { return };
        note(&mut self.peak_acceleration, acceleration);
        let Some(jerk) = rate_of(&mut self.acceleration, acceleration) else { return };
        self.jerk.add(jerk[0].length_squared().into(), 1.0);
    }

    pub fn measures(&self) -> Vec<Measure> {
        vec![
            Measure::plain("peak_speed", "m/s", self.peak_speed[0]),
            Measure::plain("peak_acceleration", "m/s2", self.peak_acceleration[0]),
            Measure::plain("peak_turn_rate", "deg/s", self.peak_speed[1]),
            Measure::plain("peak_turn_acceleration", "deg/s2", self.peak_acceleration[1]),
            Measure::plain("jerk", "m/s3", self.jerk.get().map(f64::sqrt)),
        ]
    }
}
